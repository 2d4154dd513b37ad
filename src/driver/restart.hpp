#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "io/solution.hpp"
#include "src/driver/sharing.hpp"
#include "src/solver/levels.hpp"

namespace bladerow {

/// Interpolates from a passage's mesh on to a slab of another mesh of it, or of a passage like it. Edges map
/// to edges and walls to walls. A 2D flow fills a 3D mesh; a 3D one gives a 2D mesh its mid-span.
class Interpolation {
 public:
  /// The planes of constant i that it needs of a row, in order, given that row's line j = 0 at mid-span.
  static std::vector<int> planes_needed(const Block& line, const RowMesh& whole, const Slab& slab);

  /// `from` has at least those planes, with the row's mid-chord at its plane `middle`. `to` is the slab of
  /// `whole` that starts at plane `first`. Both blocks must outlive this.
  Interpolation(const Block& from, int middle, const RowMesh& whole, int first, const Block& to);

  std::vector<double> operator()(const std::vector<double>& values) const;

  /// Sets the y and z momentum so that their pitchwise and spanwise parts are what is interpolated.
  void turn_momentum(const BlockFlow& flow, BlockFlow& moved) const;

  /// The two old mesh lines on either side of a new one.
  struct Bracket {
    std::array<int, 2> line;
    std::array<double, 2> weight;
  };

 private:
  const Block& from_;
  const Block& to_;
  std::array<std::vector<Bracket>, 3> along_;
};

inline int mid_chord(const Block& block) { return (block.blade.leading + block.blade.trailing) / 2; }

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
