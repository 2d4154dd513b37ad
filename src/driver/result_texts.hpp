#pragma once

#include <string>
#include <vector>

#include "io/figures.hpp"
#include "io/solution.hpp"

namespace bladerow {

/// Throws InputError if the run diverged, and so left nothing to make figures of.
void require_flow(const Solution& solution);

/// What write_results would put in a whole solution's text files. The solution must outlive this.
class ResultTexts {
 public:
  explicit ResultTexts(const Solution& solution);

  /// Every figure of a diverged run is null.
  std::string summary() const;

  /// The CSV files' names, without the ending.
  std::vector<std::string> table_names() const;

  /// Throws InputError, listing the names, if there is no such table.
  std::string table(const std::string& name) const;

  /// Throws as require_flow does.
  std::string report() const;

 private:
  const Solution& solution_;
  Figures figures_;
};

}  // namespace bladerow
