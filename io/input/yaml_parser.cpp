#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <optional>
#include <sstream>
#include <utility>

#include "io/input/document.hpp"
#include "io/input/limits.hpp"
#include "io/input/text.hpp"
#include "mesh/errors.hpp"

namespace bladerow::input {
namespace {

constexpr auto npos = std::string_view::npos;

struct Fault {
  int line = 0;
  std::string message;
};

std::string too_deep() {
  return fmt::format("lists and maps are nested over the limit of {} deep.", limits::nesting);
}

std::string too_many() {
  return fmt::format("the case has passed the limit of {} values. Put long lists in files.",
                     limits::case_values);
}

/// Builds the tree straight from the parser's events, so that an alias or a repeated key cannot pass unseen.
class Builder final : public YAML::EventHandler {
 public:
  Value root;

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (!std::exchange(started_, true)) return;
    throw Fault{
        mark.line + 1,
        "the case seems to end before this line. Keep one document in a file, start each top-level key in "
        "the first column, and remove any stray `---` or comma."};
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t) override { add(mark, Value::Kind::empty); }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t) override {
    throw Fault{mark.line + 1, "YAML aliases (*name) are not read. Write the value out in full."};
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t,
                const std::string& text) override {
    Value& value = add(mark, Value::Kind::scalar);
    value.text = as_utf8(text);
    value.quoted = tag == "!";
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t,
                       YAML::EmitterStyle::value) override {
    open(mark, Value::Kind::list);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t,
                  YAML::EmitterStyle::value) override {
    open(mark, Value::Kind::map);
  }
  void OnSequenceEnd() override { open_.pop_back(); }
  void OnMapEnd() override { open_.pop_back(); }

 private:
  Value& add(const YAML::Mark& mark, Value::Kind kind) {
    const int line = mark.line + 1;
    if (++values_ > limits::case_values) throw Fault{line, too_many()};
    if (open_.empty()) return root = {.kind = kind, .line = line};
    if (open_.back()->is_list()) return open_.back()->items.emplace_back(Value{.kind = kind, .line = line});
    if (!key_) {
      if (kind != Value::Kind::scalar) throw Fault{line, "a key is missing here. Write `key: value`."};
      return key_.emplace(Value{.line = line});
    }
    // An empty value's own mark is on whatever follows it, so an entry takes its key's line.
    Value& entry =
        open_.back()->items.emplace_back(Value{.kind = kind, .key = key_->text, .line = key_->line});
    key_.reset();
    return entry;
  }

  void open(const YAML::Mark& mark, Value::Kind kind) {
    if (open_.size() == limits::nesting) throw Fault{mark.line + 1, too_deep()};
    open_.push_back(&add(mark, kind));
  }

  std::vector<Value*> open_;
  std::optional<Value> key_;  // read, and waiting for its value
  std::size_t values_ = 0;
  bool started_ = false;
};

/// The length of the quoted text that starts `rest`, with both quotes; npos if the line ends first.
std::size_t quoted_length(std::string_view rest) {
  for (std::size_t at = 1; at < rest.size(); ++at) {
    if (rest[0] == '"' ? rest[at] == '\\' : rest.substr(at).starts_with("''")) {
      ++at;
    } else if (rest[at] == rest[0]) {
      return at + 1;
    }
  }
  return npos;
}

/// A rough pass over the lines. yaml-cpp scans a whole bracketed list before it reports any of it, so the
/// limits are tried here first; and it notices an open quote or bracket late or never, so their lines are
/// noted.
class Survey {
 public:
  explicit Survey(std::string_view text) {
    std::size_t literal_indent = npos;  // of the key above a `|` block
    for (int line = 1; !text.empty(); ++line) {
      const std::string_view whole = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(whole.size() + 1, text.size()));
      const std::size_t indent = whole.find_first_not_of(' ');
      if (indent == npos || (literal_indent != npos && indent > literal_indent)) continue;
      if (!slip_) note_slip(whole.substr(indent), line);
      literal_indent = starts_literal(whole, line) ? whole.find_first_not_of(" -") : npos;
    }
  }

  /// A likelier cause than the parser's own for a failure at this line.
  std::optional<Fault> cause(int line) const {
    if (slip_ && slip_->line <= line) return slip_;
    if (!bracket_lines_.empty() && bracket_lines_.back() <= line) {
      return Fault{bracket_lines_.back(), "a bracket that opens on this line is never closed."};
    }
    return std::nullopt;
  }

 private:
  void note_slip(std::string_view text, int line) {
    if (text.starts_with('\t') && !trimmed(text).empty()) {
      slip_ = {line, "the line is indented with a tab. Use spaces."};
    } else if (text.starts_with("\u00A0") || text.find(":\u00A0") != npos) {
      slip_ = {line,
               "the line holds a no-break space, as text pasted from a page may. Type an ordinary one."};
    } else if (text.starts_with("```")) {
      slip_ = {line, "the line is a Markdown fence, not a part of the case. Delete it."};
    }
  }

  bool starts_literal(std::string_view text, int line) {
    char before = ':';  // the last character that was not blank
    for (std::size_t at = 0; at < text.size(); ++at) {
      const char c = text[at];
      const bool starts_value = std::string_view(":-,[{").find(before) != npos;
      if (c == '#' && (at == 0 || is_blank(text[at - 1]))) break;
      if (c == '|' && before == ':' && bracket_lines_.empty()) return true;
      if ((c == '"' || c == '\'') && starts_value) {
        const std::size_t length = quoted_length(text.substr(at));
        if (length == npos && !slip_) slip_ = {line, "the quote is not closed on its line."};
        if (length == npos) break;
        at += length - 1;
      } else if ((c == '[' || c == '{') && starts_value) {
        bracket_lines_.push_back(line);
        if (bracket_lines_.size() > limits::nesting) throw Fault{line, too_deep()};
      } else if ((c == ']' || c == '}') && !bracket_lines_.empty()) {
        bracket_lines_.pop_back();
      } else if (c == ',' && !bracket_lines_.empty() && ++commas_ > limits::case_values) {
        throw Fault{line, too_many()};
      }
      if (!is_blank(c)) before = c;
    }
    return false;
  }

  std::optional<Fault> slip_;  // the first
  std::vector<int> bracket_lines_;
  std::size_t commas_ = 0;
};

std::string explain(const std::string& message) {
  if (message.find("escape") != npos || message.find("hex") != npos) {
    return "a backslash inside double quotes starts an escape. Use single quotes or forward slashes.";
  }
  return fmt::format(
      "this is not valid YAML ({}). Check the indentation, put a space after each key's colon, and "
      "quote any text that holds a colon.",
      excerpt(message));
}

Value build(const std::string& text) {
  const Survey survey(text);
  // With a last newline, yaml-cpp lets an open quote swallow the rest of the file.
  std::istringstream stream(text.substr(0, text.find_last_not_of(" \t\n") + 1));
  Builder builder;
  try {
    YAML::Parser parser(stream);
    if (parser.HandleNextDocument(builder)) parser.HandleNextDocument(builder);
  } catch (const YAML::Exception& error) {
    const int line = std::max(error.mark.line + 1, 1);
    throw survey.cause(line).value_or(Fault{line, explain(error.msg)});
  }
  return std::move(builder.root);
}

}  // namespace

Value parse_yaml(const std::string& text, const std::string& name) {
  if (text.size() > limits::case_bytes) {
    throw InputError(fmt::format("{}: the case holds {} MiB, over the limit of {} MiB.", name,
                                 text.size() / limits::mebibyte + 1, limits::case_bytes / limits::mebibyte));
  }
  try {
    return build(decode_text(text, name));
  } catch (const Fault& fault) {
    const bool is_setting = name.starts_with("--set");
    throw InputError(
        fmt::format("{}{}: {}", name, is_setting ? "" : fmt::format(":{}", fault.line), fault.message));
  }
}

}  // namespace bladerow::input
