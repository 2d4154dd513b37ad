#pragma once

#include <string>
#include <vector>

namespace bladerow {

/// One of cases/*.yaml, built into the program.
struct Example {
  std::string name;         ///< the file's stem
  std::string description;  ///< its first comment line
  std::string text;
};

/// In order of name.
const std::vector<Example>& examples();

}  // namespace bladerow
