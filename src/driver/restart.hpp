#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "src/driver/sharing.hpp"

namespace bladerow {

/// An earlier result as the start of a case, on this rank's slabs. All the ranks must make it together.
///
/// If the mesh differs, nodes are matched by their fractions of the chord, the pitch and the span. If the gas
/// or the inlet's total state does, the flow is scaled at the same Mach numbers. Either way the record is
/// kept and the restart data is not. Throws InputError if the numbers of rows differ.
class Start {
 public:
  /// From a whole result, which must outlive this.
  Start(const Solution& result, const Case& setup, const Mesh& slabs, const Sharing& sharing = {});

  /// From a file or, for a results folder, the later of its checkpoint and its solution. A rank keeps only
  /// the planes that it needs. Throws InputError, with the reason, if the file cannot serve.
  Start(const std::filesystem::path& stored, const Case& setup, const Mesh& slabs, const Sharing& sharing);

  const Solution& solution() const { return own_ ? *own_ : *given_; }

  /// What was done, in sentences.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  void fit(const Mesh& outline, const std::vector<NodePick>& picks, const Case& setup, const Mesh& slabs,
           const Sharing& sharing);

  const Solution* given_ = nullptr;
  std::optional<Solution> own_;
  std::vector<std::string> notes_;
};

/// "151 x 49 x 49", or "161 x 41 + 161 x 41" for two rows in 2D.
std::string node_counts_text(const Mesh& mesh);

}  // namespace bladerow
