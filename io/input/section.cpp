#include "io/input/section.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/input/text.hpp"
#include "mesh/errors.hpp"

namespace bladerow::input {
namespace {

using Kind = Value::Kind;

bool in_range(double value, const Key& key) {
  const Unit& unit = bare_unit(key.quantity);
  const double low = unit.to_si(key.range.low);
  const double high = unit.to_si(key.range.high);
  return (key.range.low_excluded ? value > low : value >= low) &&
         (key.range.high_excluded ? value < high : value <= high);
}

}  // namespace

void Reading::fail(const std::string& key, const std::string& message) {
  faults.push_back(result.where(key) + ": " + message);
}

void Reading::warn(const std::string& key, const std::string& message) {
  result.warnings.push_back(result.where(key) + ": " + message);
}

std::string Reading::place_of(const Value& value) const {
  if (value.line < 0) return as_utf8(file.string());
  return value.line == 0 ? "--set" : fmt::format("{}:{}", as_utf8(file.string()), value.line);
}

Entry Entry::item(std::size_t index) const {
  return {reading, value.items[index], fmt::format("{}.{}", path, index)};
}

void Entry::fail(const std::string& message) const {
  reading.faults.push_back(
      fmt::format("{}: {}{}{}", reading.place_of(value), path, path.empty() ? "" : ": ", message));
}

void Entry::refuse(const std::string& must) const {
  const std::string found = value.is_scalar() ? shown(value.text)
                            : value.is_list() ? fmt::format("a list of {}", value.items.size())
                            : value.is_map()  ? "a map of keys"
                                              : "empty";
  fail(fmt::format("the value is {}, but must be {}", found, must));
}

std::optional<double> Entry::number(const Key& key) const {
  try {
    if (value.is_scalar()) {
      const Measure measure = parse_measure(value.text, key.quantity);
      if (!measure.has_unit) reading.bare.insert(path);
      const bool whole = measure.value == std::floor(measure.value);
      if (in_range(measure.value, key) && (whole || key.type != Key::Type::whole)) return measure.value;
      if (key.quantity == Quantity::fraction && !measure.has_unit && in_range(measure.value / 100, key)) {
        refuse(fmt::format("{}. For a percentage, write '{:g} %'.", key.allowed(), measure.value));
        return std::nullopt;
      }
    }
    refuse(key.allowed() + ".");
  } catch (const InputError& error) {
    fail(fmt::format("{} It must be {}.{}", error.what(), key.allowed(), suggestion(value.text, key.words)));
  }
  return std::nullopt;
}

std::optional<std::vector<Vec3>> Entry::points(std::size_t least, std::size_t most, const Unit& unit) const {
  const std::string form = most == 2 ? "[0.1, 0.25]" : "[0.1, 0.25, 0]";
  if (!value.is_list()) {
    refuse(fmt::format("a list of points, such as [{0}, {0}].", form));
    return std::nullopt;
  }
  std::vector<Vec3> found;
  for (std::size_t n = 0; n < value.items.size(); ++n) {
    const Value& point = value.items[n];
    if (!point.is_list() || point.items.size() < least || point.items.size() > most) {
      item(n).refuse(
          fmt::format("a point such as {}, with decimal points and commas between the numbers.", form));
      return std::nullopt;
    }
    std::array<double, 3> position{};
    for (std::size_t axis = 0; axis < point.items.size(); ++axis) {
      try {
        const Measure measure = parse_measure(point.items[axis].text, Quantity::length);
        position[axis] = measure.has_unit ? measure.value : unit.to_si(measure.value);
        if (std::abs(position[axis]) > 1e6)
          throw InputError(shown(point.items[axis].text) + " is too large.");
      } catch (const InputError& error) {
        item(n).fail(fmt::format("{} It must be a length.", error.what()));
        return std::nullopt;
      }
    }
    found.push_back({position[0], position[1], position[2]});
  }
  return found;
}

Section::Section(const Entry& entry, const Keys& keys) : map_(entry), keys_(keys) {
  Value& map = map_.value;
  if (map.is_scalar() || map.is_list()) {
    const bool joined = map.text.find(':') != std::string::npos;
    map_.refuse(fmt::format("a map with keys among {}.{}", listed(names_of(keys), "and"),
                            joined ? " Put a space after each colon." : ""));
    map.items.clear();
    broken_ = true;
  }
  map.kind = Kind::map;
  reading().result.places[map_.path] = reading().place_of(map);
  check_entries();
  for (const Key& key : keys) {
    if (!key.fallback.empty() && !has(key.name)) map.add(key.name, Kind::scalar, key.fallback);
    if (!key.required || attempted(key.name)) continue;
    fail(key.name,
         "missing. " + (key.type == Key::Type::compound ? key.help : "Give " + key.allowed() + "."));
  }
}

void Section::check_entries() {
  for (Value& item : map_.value.items) {
    const Entry here = {reading(), item, path_of(excerpt(item.key))};
    if (known(item.key) == nullptr) {
      refuse_unknown(here);
    } else if (const Value* first = map_.value.find(item.key); first != &item) {
      here.fail(fmt::format("the key is repeated; it is also at {}. Keep one.", reading().place_of(*first)));
    } else {
      reading().result.places[here.path] = reading().place_of(item);
    }
  }
  for (std::vector<std::string> given : rival_keys()) {
    std::erase_if(given, [&](const std::string& key) { return !has(key) || known(key) == nullptr; });
    if (given.size() > 1)
      fail(given.back(), fmt::format("{} exclude each other. Keep one.", listed(given, "and")));
  }
}

void Section::refuse_unknown(const Entry& entry) {
  const std::string& key = entry.value.key;
  const auto names = names_of(keys_);
  if (const std::size_t joint = key.find_first_of(":="); joint != std::string::npos) {
    meant_.insert(std::string(trimmed(key.substr(0, joint))));
    entry.fail("unknown key. Write `key: value`, with a space after the colon.");
  } else if (entry.value.kind == Kind::empty && leading_number(key)) {
    entry.fail("a comma has cut a number in two. Write a decimal point, and no thousands separator.");
  } else if (const auto homes = homes_of(key); !homes.empty()) {
    entry.fail(fmt::format("unknown key here; it belongs in {}. The keys here are {}.", listed(homes),
                           listed(names, "and")));
  } else {
    meant_.insert(nearest(key, names));
    entry.fail(
        fmt::format("unknown key.{} The keys here are {}.", suggestion(key, names), listed(names, "and")));
  }
}

const Key* Section::known(std::string_view key) const {
  const auto found = std::find_if(keys_.begin(), keys_.end(), [&](const Key& k) { return k.name == key; });
  return found == keys_.end() ? nullptr : &*found;
}

std::string Section::path_of(std::string_view key) const {
  return map_.path.empty() ? std::string(key) : fmt::format("{}.{}", map_.path, key);
}

std::optional<Entry> Section::entry(std::string_view key) const {
  Value* found = map_.value.find(key);
  if (found == nullptr || known(key) == nullptr) return std::nullopt;
  return Entry{reading(), *found, path_of(key)};
}

Section Section::section(const std::string& key, const Keys& keys) const {
  Value* found = map_.value.find(key);
  return {{reading(), found != nullptr ? *found : map_.value.add(key, Kind::map), path_of(key)}, keys};
}

std::optional<double> Section::number(std::string_view key) const {
  const auto found = entry(key);
  return found ? found->number(*known(key)) : std::nullopt;
}

std::optional<int> Section::whole(std::string_view key) const {
  const auto found = number(key);
  return found ? std::optional(static_cast<int>(*found)) : std::nullopt;
}

std::optional<bool> Section::flag(std::string_view key) const {
  const auto found = entry(key);
  if (!found) return std::nullopt;
  const std::string lower = lower_case(found->value.text);
  if (lower == "true" || lower == "yes" || lower == "on") return true;
  if (lower == "false" || lower == "no" || lower == "off") return false;
  found->refuse("true or false.");
  return std::nullopt;
}

std::optional<std::string> Section::text(std::string_view key) const {
  const auto found = entry(key);
  if (!found) return std::nullopt;
  const std::string& text = found->value.text;
  if (!found->value.is_scalar() || trimmed(text).empty()) {
    found->refuse("one line of text. Put quotes round any that holds a colon, a bracket or a #.");
  } else if (std::any_of(text.begin(), text.end(), is_control)) {
    found->fail(shown(text) +
                " holds a tab, a line break or the like. Inside double quotes a backslash starts an "
                "escape: use single quotes or forward slashes.");
  } else {
    return text;
  }
  return std::nullopt;
}

std::string Section::word(std::string_view key) const {
  const auto found = entry(key);
  if (!found) return {};
  const Key& rule = *known(key);
  const Unit* unit = find_unit(found->value.text);
  std::string lower = lower_case(unit != nullptr ? unit->name : found->value.text);
  if (std::find(rule.words.begin(), rule.words.end(), lower) != rule.words.end()) return lower;
  found->refuse(rule.allowed() + "." + suggestion(lower, rule.words));
  return {};
}

const Unit* Section::length_unit() const { return find_unit(word("units")); }

void Section::fail(std::string_view key, const std::string& message) const {
  if (!broken_) reading().fail(path_of(key), message);
}

void Section::fail(const std::string& message) const {
  if (!broken_) map_.fail(message);
}

}  // namespace bladerow::input
