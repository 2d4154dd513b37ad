#pragma once

#include "io/import/formats.hpp"

namespace bladerow::foreign {

/// What a case wants of a file, and what it says of it.
struct Request {
  enum class Part { hub, casing, blade };
  Part part = Part::blade;
  std::optional<int> row;   ///< from 1
  std::optional<int> axis;  ///< 0 for x
  std::optional<double> unit;
  bool scaled = false;                              ///< so that a curve's unit is the user's affair
  std::optional<std::size_t> splitter;              ///< which of the case's, from 0; absent for a main blade
  std::function<bool(const std::string&)> row_has;  ///< whether the case's row has a key
  std::function<void(const std::string&)> warn;
};

/// That part of another program's file, as an ordinary table in metres; nothing if the file is an ordinary
/// table.
std::optional<std::string> table_from(const std::filesystem::path& file, const Text& text,
                                      const Request& request);

}  // namespace bladerow::foreign
