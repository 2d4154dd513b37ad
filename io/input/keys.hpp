#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/input/units.hpp"

// Every key of a case file, for both the reader and the schema.
namespace bladerow::input {

/// In the unit of a bare number.
struct Range {
  double low = 0;
  double high = 0;
  bool low_excluded = false;
  bool high_excluded = false;
};

struct Key {
  enum class Type { number, whole, flag, word, text, compound };

  std::string name;
  Type type = Type::compound;
  std::string help;
  Quantity quantity = Quantity::plain;
  Range range;
  std::vector<std::string> words;  ///< that are allowed, instead of or besides a whole number
  std::string form;                ///< of a compound value: its name in the schema
  std::string fallback;            ///< what an absent key is taken as, and written as in the resolved case
  bool required = false;

  /// What the key takes, as in "a length above 0, in m, cm or mm".
  std::string allowed() const;
};

using Keys = std::vector<Key>;

namespace keys {
const Keys& top();
const Keys& gas();
const Keys& passage();
const Keys& annulus_line();
const Keys& row();
const Keys& splitter();
const Keys& camber_design();
const Keys& shape();  ///< in the order of Reshaping's numbers
const Keys& endwall();
const Keys& transition();
const Keys& outline();
const Keys& design();
const Keys& stacked_design();
const Keys& sections();
const Keys& measured();
const Keys& inlet();
const Keys& inlet_profile();
const Keys& outlet();
const Keys& mesh();
const Keys& solver();
const Keys& output();
const Keys& isosurface();
const Keys& traverse();
}  // namespace keys

/// The dotted paths of the maps that have a key of this name; "the top level" for the case itself.
std::vector<std::string> homes_of(std::string_view key);

/// Whether a file's name may stand for this key's `{file: name}`.
bool takes_table(std::string_view key);

/// Sets of keys of which one map may hold only one.
const std::vector<std::vector<std::string>>& rival_keys();

}  // namespace bladerow::input
