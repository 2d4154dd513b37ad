#pragma once

#include <string>

namespace bladerow {

/// The JSON Schema (draft 7) of a case file, made from the reader's own table of keys.
std::string case_schema();

}  // namespace bladerow
