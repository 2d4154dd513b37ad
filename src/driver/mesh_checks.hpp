#pragma once

#include "io/case.hpp"
#include "mesh/block_plan.hpp"

namespace bladerow {

/// Adds the doubts about a row that only its mesh can show, and throws InputError for what cannot be meant.
void check_row(const Case& setup, std::size_t row, const BlockPlan& block,
               std::vector<std::string>& warnings);

}  // namespace bladerow
