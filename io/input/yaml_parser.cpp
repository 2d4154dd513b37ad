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

struct Fault {
  int line = 0;
  std::string message;
};

/// Builds the tree straight from the parser's events, so that an alias or a repeated key cannot pass unseen.
class Builder final : public YAML::EventHandler {
 public:
  Value root;
  int last_line = 1;  ///< of the last key or value

  int open_line() const { return open_.empty() ? last_line : open_.back()->line; }

  /// Notes commas and brackets that have been read and not yet reported. Those of a table are only text.
  void expect(std::size_t count) {
    if (!key_ || key_->text != "table") require_few_enough(expected_ += count);
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (!std::exchange(started_, true)) return;
    throw Fault{
        mark.line + 1,
        "the case seems to end before this line. Keep one document in a file, start each top-level key in "
        "the first column, and remove any stray `---` or comma."};
  }
  void OnDocumentEnd() override {
    if (keyless_line_ > 0) throw Fault{keyless_line_, "a key is missing here. Write `key: value`."};
  }
  void OnNull(const YAML::Mark& mark, YAML::anchor_t) override { add(mark, Value::Kind::empty); }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t) override {
    throw Fault{mark.line + 1, "YAML aliases (*name) are not read. Write the value out in full."};
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t,
                const std::string& text) override {
    Value& value = add(mark, Value::Kind::scalar);
    value.quoted = tag == "!";
    value.text = value.quoted ? as_utf8(text) : text;  // the escapes \_ and \N come as single bytes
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
  void require_few_enough(std::size_t count) const {
    if (count <= limits::case_values) return;
    throw Fault{last_line, fmt::format("the case has passed the limit of {} values. Put long lists in files.",
                                       limits::case_values)};
  }

  Value& add(const YAML::Mark& mark, Value::Kind kind) {
    const int line = last_line = mark.line + 1;
    expected_ = 0;
    require_few_enough(++values_);
    if (open_.empty()) return root = {.kind = kind, .line = line};
    if (open_.back()->is_list()) return open_.back()->items.emplace_back(Value{.kind = kind, .line = line});
    if (!key_) {
      key_.emplace(Value{.line = line});
      if (kind == Value::Kind::scalar) return *key_;
      if (keyless_line_ == 0) keyless_line_ = line;
    }
    // An empty value's own mark is on whatever follows it, so an entry takes its key's line.
    Value& entry =
        open_.back()->items.emplace_back(Value{.kind = kind, .key = key_->text, .line = key_->line});
    key_.reset();
    return entry;
  }

  void open(const YAML::Mark& mark, Value::Kind kind) {
    if (open_.size() == limits::nesting)
      throw Fault{mark.line + 1,
                  fmt::format("lists and maps are nested over the limit of {} deep.", limits::nesting)};
    open_.push_back(&add(mark, kind));
  }

  std::vector<Value*> open_;
  std::optional<Value> key_;  // read, and waiting for its value
  std::size_t values_ = 0;
  std::size_t expected_ = 0;
  int keyless_line_ = 0;  // told last, since a bracket left open also looks like this
  bool started_ = false;
};

/// yaml-cpp holds a whole bracketed list in memory before it reports any of it, so it is fed only as much of
/// one as the limit allows.
class Feed final : public std::stringbuf {
 public:
  Feed(const std::string& text, Builder& builder) : std::stringbuf(text), builder_(builder) {}

 private:
  std::streamsize xsgetn(char* piece, std::streamsize most) override {
    const std::streamsize count = std::stringbuf::xsgetn(piece, most);
    builder_.expect(
        std::count_if(piece, piece + count, [](char c) { return c == ',' || c == '[' || c == '{'; }));
    return count;
  }

  Builder& builder_;
};

Fault explain(const YAML::Exception& error, std::string_view text, const Builder& builder) {
  namespace said = YAML::ErrorMsg;
  const int line = std::max(error.mark.line + 1, 1);
  int above = 0;
  for (const std::string_view words : split(text, '\n')) {
    if (++above > line) break;
    if (words.starts_with('\t') && !trimmed(words).empty())
      return {above, "the line is indented with a tab. Use spaces."};
    if (trimmed(words).starts_with("\u00A0") || words.find(":\u00A0") != std::string_view::npos)
      return {above,
              "the line holds a no-break space, as text pasted from a page may. Type an ordinary one."};
    if (words.starts_with("```"))
      return {above, "the line is a Markdown fence, not a part of the case. Delete it."};
    if (above == builder.last_line && above < line && std::ranges::count(words, '"') % 2 == 1)
      return {above, "the quote is not closed on its line."};
  }
  if (error.msg == said::EOF_IN_SCALAR)
    return {builder.last_line, "a quote that opens here is never closed."};
  if (error.msg == said::FLOW_END) return {line, "a bracket here does not match the one that is open."};
  if (error.msg == said::END_OF_SEQ_FLOW || error.msg == said::END_OF_MAP_FLOW)
    return {builder.open_line(),
            "a bracket that opens here is never closed, or a comma is missing inside it."};
  if (error.msg.starts_with(said::INVALID_ESCAPE) || error.msg == said::INVALID_HEX)
    return {line, "a backslash inside double quotes starts an escape. Use single quotes or forward slashes."};
  return {line,
          fmt::format(
              "this is not valid YAML ({}). Check the indentation, close any quote or bracket above, put a "
              "space after each key's colon, and quote any text that holds a colon.",
              excerpt(error.msg))};
}

Value build(const std::string& text) {
  Builder builder;
  // With a last newline, yaml-cpp lets an open quote swallow the rest of the file.
  Feed feed(text.substr(0, text.find_last_not_of(" \t\n") + 1), builder);
  std::istream stream(&feed);
  try {
    YAML::Parser parser(stream);
    if (parser.HandleNextDocument(builder)) parser.HandleNextDocument(builder);
  } catch (const YAML::Exception& error) {
    throw explain(error, text, builder);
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
