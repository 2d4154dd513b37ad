#include <fmt/format.h>

#include <algorithm>

#include "io/input/document.hpp"
#include "io/input/keys.hpp"
#include "io/input/limits.hpp"
#include "io/input/text.hpp"
#include "mesh/errors.hpp"

namespace bladerow::input {
namespace {

using Kind = Value::Kind;

void mark_as_set(Value& value) {
  value.line = 0;
  for (Value& item : value.items) mark_as_set(item);
}

/// An item by its number or its name. The number after the last adds one.
Value& list_item(Value& list, std::string_view word, const std::string& place) {
  const auto index = parsed<std::size_t>(word);
  if (index && *index < list.items.size()) return list.items[*index];
  if (index == list.items.size()) return list.items.emplace_back();
  for (Value& item : list.items) {
    if (const Value* name = item.find("name"); name != nullptr && name->text == word) return item;
  }
  throw InputError(fmt::format("{}: {} has no item {}. It has {}, numbered from 0, as in rows.0.pitch.",
                               place, excerpt(list.key), shown(word), list.items.size()));
}

Value& child(Value& parent, std::string_view word, const std::string& place) {
  if (parent.kind == Kind::empty) parent.kind = parsed<std::size_t>(word) ? Kind::list : Kind::map;
  if (parent.is_list()) return list_item(parent, word, place);
  if (parent.is_scalar()) {
    const auto has_word = [&](const Key& key) { return key.name == word; };
    const Keys& forms = keys::outline();
    const bool of_table =
        std::any_of(forms.begin(), forms.end(), has_word) || word == "extend" || word == "label";
    if (!of_table || !takes_table(parent.key)) {
      throw InputError(fmt::format("{}: {} is the single value {}, so it has no {}. Set it whole.", place,
                                   excerpt(parent.key), shown(parent.text), shown(word)));
    }
    parent.expand_file_name();
  }
  if (Value* found = parent.find(word)) return *found;
  return parent.items.emplace_back(Value{.key = std::string(word)});
}

/// Setting one of several keys that exclude each other replaces the case's.
void remove_rivals(Value& map, std::string_view key) {
  for (const auto& set : rival_keys()) {
    const auto in_set = [&](std::string_view name) {
      return std::find(set.begin(), set.end(), name) != set.end();
    };
    if (!in_set(key)) continue;
    std::erase_if(map.items, [&](const Value& item) { return item.key != key && in_set(item.key); });
  }
}

/// A subsonic inlet.mach and an outlet condition each set the flow, so setting one replaces the other.
void remove_other_operating_point(Value& root, std::string_view set) {
  Value* inlet = root.find("inlet");
  const Value* mach = inlet == nullptr ? nullptr : inlet->find("mach");
  const auto number = mach == nullptr ? std::nullopt : leading_number(mach->text);
  if (!number || number->value >= 1) return;
  const auto remove = [](Value& map, std::string_view key) {
    std::erase_if(map.items, [&](const Value& item) { return item.key == key; });
  };
  if (set.starts_with("outlet")) remove(*inlet, "mach");
  if (set == "inlet" || set == "inlet.mach") remove(root, "outlet");
}

}  // namespace

void apply_setting(Value& root, const std::string& setting) {
  const std::string whole = as_utf8(setting);
  const std::size_t equals = whole.find('=');
  const std::string_view path = trimmed(std::string_view(whole).substr(0, equals));
  const auto words = split(path, '.');
  const std::string place = "--set " + excerpt(path);
  if (equals == std::string::npos || words.size() > limits::nesting ||
      std::any_of(words.begin(), words.end(), [](std::string_view word) { return word.empty(); })) {
    throw InputError(
        fmt::format("--set {}: write KEY=VALUE, such as outlet.isentropic_mach=0.9.", shown(whole)));
  }
  const std::string text(trimmed(std::string_view(whole).substr(equals + 1)));
  if (text.empty()) throw InputError(place + ": the value is missing. To remove the key, set it to null.");
  Value value = parse_yaml(text, place);
  mark_as_set(value);

  Value* parent = &root;
  for (std::size_t n = 0; n + 1 < words.size(); ++n) parent = &child(*parent, words[n], place);
  if (value.kind != Kind::empty) remove_rivals(*parent, words.back());
  const bool was_there = parent->is_list() || parent->find(words.back()) != nullptr;
  Value& target = child(*parent, words.back(), place);
  if (value.kind == Kind::empty && (was_there || !homes_of(words.back()).empty())) {
    parent->items.erase(parent->items.begin() + (&target - parent->items.data()));
    return;
  }
  value.key = target.key;
  target = std::move(value);
  remove_other_operating_point(root, path);
}

}  // namespace bladerow::input
