#pragma once

#include <string>
#include <string_view>
#include <vector>

// A case file as a tree of text, before any meaning is given to it.
namespace bladerow::input {

struct Value {
  enum class Kind { empty, scalar, list, map };

  Kind kind = Kind::empty;
  std::string key;  ///< under which it stands in a map
  std::string text;
  std::vector<Value> items;  ///< of a list or a map; a map may repeat a key
  int line = 0;              ///< from 1; 0 for what came from --set, and -1 in a tree with no text
  bool quoted = false;
  std::string origin;  ///< the file that `text` was read from, if any

  bool is_scalar() const { return kind == Kind::scalar; }
  bool is_list() const { return kind == Kind::list; }
  bool is_map() const { return kind == Kind::map; }

  Value* find(std::string_view name);
  Value& add(std::string name, Kind item_kind, std::string item_text = {});

  /// Turns the short form `key: name` into `key: {file: name}`.
  void expand_file_name();
};

/// One YAML document with no aliases, within the limits. Throws InputError, starting with `name` and the
/// line.
Value parse_yaml(const std::string& text, const std::string& name);

/// Applies "dotted.key=value". The value `null` removes the key. Throws InputError.
void apply_setting(Value& root, const std::string& setting);

enum class Tables { whole, named };

/// YAML that parse_yaml reads back as the same map. With Tables::named, a table gives way to the name of its
/// file, and one with no file is cut short.
std::string write_yaml(const Value& root, Tables tables);

}  // namespace bladerow::input
