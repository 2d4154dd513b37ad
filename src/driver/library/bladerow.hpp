#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#define BLADEROW_EXPORT __attribute__((visibility("default")))

/// Case in, results out. Units are SI, with angles in degrees. Nothing here prints, and several threads may
/// each solve a case at once. Needs C++17.
namespace bladerow {
inline namespace v1 {

/// What everything here throws. The message gives the place, the cause and a remedy.
class BLADEROW_EXPORT Error : public std::runtime_error {
 public:
  Error(const std::string& message, bool bad_input) : std::runtime_error(message), bad_input_(bad_input) {}

  /// True if the case or an argument is at fault; false if the disk, the memory or the GPU failed.
  bool bad_input() const { return bad_input_; }

 private:
  bool bad_input_;
};

/// One side of a blade at one span, from the leading edge to the trailing edge.
struct BladeSide {
  std::vector<double> x, y, x_over_cx, pressure, isentropic_mach;
};

/// The boundary layer at the same points, as in surface.csv. All are NaN in inviscid flow.
struct BoundaryLayer {
  std::vector<double> wall_shear, y_plus, momentum_thickness, shape_factor;
};

/// A solved case. Copies are cheap and share the flow, which never changes. Rows count from 0.
class BLADEROW_EXPORT Result {
 public:
  /// Reads a solution.cgns.
  static Result read(const std::filesystem::path& file);

  /// "converged", "completed", "not_converged", "choked", "diverged" or "interrupted".
  std::string status() const;
  bool converged() const;

  /// Why the run did not converge, with a remedy.
  std::string message() const;

  /// A number of summary.json by its dotted path, such as "outlet.flow_angle" or "rows.0.deviation".
  /// NaN if it does not apply, or if the run diverged.
  double figure(const std::string& path) const;

  /// The text of summary.json.
  std::string summary() const;

  /// The upper (greater y or theta) and the lower side of a row's blade, at a fraction of the span.
  std::array<BladeSide, 2> surface(double span = 0.5, std::size_t row = 0) const;

  /// The boundary layers on those two sides.
  std::array<BoundaryLayer, 2> boundary_layer(double span = 0.5, std::size_t row = 0) const;

  /// The row's axial, pitchwise and spanwise node counts.
  std::array<int, 3> nodes(std::size_t row = 0) const;

  /// "x", "y", "z" or a flow field such as "mach", at each node; the axial index runs fastest.
  std::vector<double> field(const std::string& name, std::size_t row = 0) const;

  /// Writes what `bladerow run` would.
  void write(const std::filesystem::path& folder) const;

 private:
  struct Data;
  friend struct ResultAccess;
  explicit Result(std::shared_ptr<const Data> data);
  std::shared_ptr<const Data> data_;
};

/// Each member but the last two is the option of `bladerow run` that has its name.
struct Options {
  std::vector<std::string> set;  ///< such as "inlet.flow_angle=35"
  std::string backend = "auto";
  std::string precision;  ///< empty for the backend's own
  int threads = 0;        ///< 0 for all the cores
  std::optional<long> steps;

  /// A result to start from, on any mesh and at any operating point. Its steps count in the new one's.
  std::optional<Result> start;

  /// Called every few steps; returning false ends the run as "interrupted".
  std::function<bool(long step, double residual)> progress;
};

/// Meshes and solves a case file, and writes nothing. A run that fails to converge is a status, not an Error.
BLADEROW_EXPORT Result solve(const std::filesystem::path& case_file, const Options& options = {});

/// The same for the text of a case. Paths in it are relative to the current folder.
BLADEROW_EXPORT Result solve_text(const std::string& yaml, const Options& options = {});

BLADEROW_EXPORT std::string version();

}  // namespace v1
}  // namespace bladerow
