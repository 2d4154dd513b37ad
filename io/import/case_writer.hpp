#pragma once

#include "io/import/formats.hpp"

// A machine as a case and its tables.
namespace bladerow::foreign {

struct CaseFiles {
  std::string text;
  std::vector<Text> tables;
  std::string whole_text;          ///< the same case, line for line, with its tables inside it
  std::vector<std::string> notes;  ///< as the comments have them, each after its key
};

/// A machine with no operating point is given one.
CaseFiles write_case(Machine machine, const std::string& name);

std::string sections_table(const Blade& blade);
std::string wall_table(const Polyline& wall);

/// Such as "assumed: no tip gap".
std::string note_text(const Note& note);

/// As the value of `tip_gap` or `hub_gap`.
std::string gap_text(const Gap& gap);

}  // namespace bladerow::foreign
