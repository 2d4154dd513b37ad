#include "io/input/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "io/input/text.hpp"

namespace bladerow::input {
namespace {

constexpr std::size_t longest_shown = 40;  // lines of a table or a list

std::string scalar_text(const Value& value) {
  const std::string& text = value.text;
  const auto is_word = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; };
  const auto is_safe = [&](char c) {
    return is_word(c) || std::string_view("_.+-/% ").find(c) != std::string::npos;
  };
  const std::size_t first = text.find_first_not_of("+-./");
  if (!value.quoted && first < text.size() && is_word(text[first]) && text.back() != ' ' &&
      lower_case(text) != "null" && std::all_of(text.begin(), text.end(), is_safe)) {
    return text;
  }
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += is_control(c) ? fmt::format("\\x{:02X}", static_cast<int>(c)) : std::string(1, c);
  }
  return quoted + '"';
}

class Writer {
 public:
  explicit Writer(Tables tables) : tables_(tables) {}

  std::string text;

  /// The first entry of a map in a list shares the line of its dash.
  void write_entries(const Value& map, const std::string& indent, bool after_dash) {
    for (const Value& entry : map.items) {
      if (!std::exchange(after_dash, false)) text += indent;
      if (entry.key == "table" && entry.is_scalar()) {
        write_table(entry, indent + "  ");
      } else {
        text += entry.key + ":";
        write_value(entry, indent + "  ");
      }
    }
  }

 private:
  void write_value(const Value& value, const std::string& indent) {
    const bool flat =
        std::all_of(value.items.begin(), value.items.end(), [](const Value& v) { return v.is_scalar(); });
    if (value.is_scalar()) {
      text += " " + scalar_text(value) + "\n";
    } else if (value.is_list() && flat) {
      text += " [";
      for (const Value& item : value.items)
        text += (&item == value.items.data() ? "" : ", ") + scalar_text(item);
      text += "]\n";
    } else if (value.is_list()) {
      text += '\n';
      write_items(value, indent);
    } else if (value.items.empty()) {
      text += " {}\n";
    } else {
      text += '\n';
      write_entries(value, indent, false);
    }
  }

  void write_items(const Value& list, const std::string& indent) {
    for (std::size_t n = 0; n < list.items.size(); ++n) {
      const Value& item = list.items[n];
      if (item.is_list() && cut_short(n, list.items.size(), indent)) return;
      text += indent + "-";
      if (item.is_map() && !item.items.empty()) {
        text += ' ';
        write_entries(item, indent + "  ", true);
      } else {
        write_value(item, indent + "  ");
      }
    }
  }

  void write_table(const Value& table, const std::string& indent) {
    if (tables_ == Tables::named && !table.origin.empty()) {
      text += "file: " + scalar_text({.text = table.origin}) + "\n";
      return;
    }
    text += "table: |2\n";  // the 2 keeps a first line's own indentation
    const std::string_view whole = table.text;
    const auto lines = split(whole.substr(0, whole.find_last_not_of(" \t\n") + 1), '\n');
    for (std::size_t n = 0; n < lines.size() && !cut_short(n, lines.size(), indent); ++n) {
      text.append(indent).append(lines[n]) += '\n';
    }
  }

  bool cut_short(std::size_t written, std::size_t count, const std::string& indent) {
    if (tables_ == Tables::whole || count <= longest_shown || written < 5) return false;
    text += fmt::format("{}# and {} more lines\n", indent, count - written);
    return true;
  }

  Tables tables_;
};

}  // namespace

Value* Value::find(std::string_view name) {
  const auto found =
      std::find_if(items.begin(), items.end(), [&](const Value& item) { return item.key == name; });
  return is_map() && found != items.end() ? &*found : nullptr;
}

Value& Value::add(std::string name, Kind item_kind, std::string item_text) {
  return items.emplace_back(
      Value{.kind = item_kind, .key = std::move(name), .text = std::move(item_text), .line = line});
}

void Value::expand_file_name() {
  kind = Kind::map;
  add("file", Kind::scalar, std::exchange(text, {}));
}

std::string write_yaml(const Value& root, Tables tables) {
  Writer writer(tables);
  writer.write_entries(root, "", false);
  return std::move(writer.text);
}

}  // namespace bladerow::input
