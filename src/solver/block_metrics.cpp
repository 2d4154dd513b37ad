#include "src/solver/block_metrics.hpp"

#include <algorithm>

#include "bc/plane_update.hpp"
#include "mesh/metrics.hpp"
#include "mesh/spline.hpp"

namespace bladerow {
namespace {

constexpr std::size_t worth_threads = 20000;
/// The depth, in tip gaps, at which the mixing there has fallen by a factor of e.
constexpr double tip_mixing_gaps = 15;

double radius_of(const Vec3& point) { return std::hypot(point.y, point.z); }

/// The fraction of the pitch at each node of a line.
std::vector<double> pitch_fractions(const Block& block, int i, int k) {
  std::vector<double> fractions{0};
  for (int j = 1; j < block.shape.nj; ++j) {
    fractions.push_back(fractions.back() + norm(block.at(i, j, k) - block.at(i, j - 1, k)));
  }
  const double pitch = fractions.back();
  for (double& fraction : fractions) fraction /= pitch;
  return fractions;
}

/// Its mean over the uneven nodes is taken off, or it would push on the line's mean flow.
void add_harmonic(EndGeometry& ends, const std::vector<double>& fractions, int n) {
  std::vector<Vec2> wave;
  Vec2 mean;
  for (std::size_t j = 0; j < fractions.size(); ++j) {
    wave.push_back(unit_at(360 * degree * n * fractions[j]));
    if (j > 0) mean = mean + (fractions[j] - fractions[j - 1]) / 2 * (wave[j] + wave[j - 1]);
  }
  for (const Vec2& value : wave) ends.basis.push_back(value - mean);
}

/// The axial area by which the faces of a node's cells fail to close, which is that of the stream tube's
/// sides. Each cell gives a quarter, as it does of its fluxes, so that a uniform pressure has no net force.
double tube_side_area(const Block& block, int i, int j) {
  double open = 0;
  for (int b = std::max(j - 1, 0); b <= std::min(j, block.shape.nj - 2); ++b) {
    if (block.splitters.after(b)) continue;
    for (int a = std::max(i - 1, 0); a <= std::min(i, block.shape.ni - 2); ++a) {
      open += face_area(block, Axis::i, a + 1, b, 0).x - face_area(block, Axis::i, a, b, 0).x +
              face_area(block, Axis::j, a, b + 1, 0).x - face_area(block, Axis::j, a, b, 0).x;
    }
  }
  return open / 4;
}

/// The share of the plane that each node of a line has, as an area and a direction. Twins take the direction
/// of their two halves together, so that the sum of their fluxes is exact.
void add_areas(EndGeometry& ends, const Block& pair, int end, int k) {
  const double turn = pair.annular ? pair.pitch : 0;
  const int last = pair.shape.nj - 1;
  const auto area = [&](int j) { return node_area(pair, Axis::i, end, j, k); };
  for (int j = 0; j <= last; ++j) {
    Vec3 both = area(j);
    if (j == 0 || j == last)
      both = both + turn_about_x(area(last - j), std::cos(turn), std::sin(j == 0 ? -turn : turn));
    if (pair.splitters.after(j)) both = both + area(j + 1);
    if (pair.splitters.after(j - 1)) both = both + area(j - 1);
    const double size = norm(both);
    ends.normal.push_back({both.x / size, both.y / size, both.z / size});
    ends.area.push_back(dot(area(j), ends.normal.back()));
  }
}

/// `pair` is the two planes at one end of a row.
void add_end(EndGeometry& ends, const Block& pair, int end, double speed) {
  const std::size_t first = ends.places.size();
  double total = 0;
  bool flat = true;
  for (int k = 0; k < pair.shape.nk; ++k) {
    const double low = total;
    const std::size_t start = ends.area.size();
    add_areas(ends, pair, end, k);
    Vec2 facing;
    for (int j = 0; j < pair.shape.nj; ++j) {
      const Vec3& point = pair.at(end, j, k);
      const Vec3& normal = ends.normal[start + j];
      total += ends.area[start + j];
      facing = facing + ends.area[start + j] * Vec2{normal.x, dot(normal, spanwise_direction(pair, point))};
      const Vec3 along = pitchwise_direction(pair, point);
      ends.pitchwise.push_back({along.y, along.z});
    }
    facing = {facing.x / norm(facing), facing.y / norm(facing)};
    flat = flat && facing.y == 0 && !pair.bent();
    const Vec2 step = meridional_point(pair, pair.at(1, 0, k)) - meridional_point(pair, pair.at(0, 0, k));
    const double radius = pair.annular ? radius_of(pair.at(end, 0, k)) : 0;
    ends.places.push_back({radius, pair.speed * (pair.annular ? radius : 1) / speed,
                           cross(facing, step) / dot(facing, step), low, total, 0, facing});
  }
  for (std::size_t line = first; line < ends.places.size(); ++line) {
    ends.places[line].low /= total;
    ends.places[line].high /= total;
    if (!flat) ends.places[line].whole = total / pair.pitch;
  }
}

}  // namespace

template <class Real>
void face_row(const Block& block, int j, int k, const Interleaved<Real, 12>& areas, int at) {
  const Layout layout(block.shape);
  for (int axis = 0; axis < (block.two_dimensional() ? 2 : 3); ++axis) {
    const auto last = [&](int count, int along) {
      return std::max(along == axis ? count - 1 : count - 2, 0);
    };
    const int line = axis != 1 && block.splitters.after(j) ? j - 1 : std::min(j, last(layout.nj, 1));
    for (int i = 0; i < layout.row; ++i) {
      const Vec3 area = face_area(block, static_cast<Axis>(axis), std::min(i, last(layout.ni, 0)), line,
                                  std::min(k, last(layout.nk, 2)));
      areas(at + i, 4 * axis) = static_cast<Real>(area.x);
      areas(at + i, 4 * axis + 1) = static_cast<Real>(area.y);
      areas(at + i, 4 * axis + 2) = static_cast<Real>(area.z);
    }
  }
  if (block.tube.last == 1) return;
  for (int i = 0; i < layout.row; ++i)
    areas(at + i, 8) = static_cast<Real>(i < layout.ni ? tube_side_area(block, i, j) : 0);
}
template void face_row(const Block&, int, int, const Interleaved<float, 12>&, int);
template void face_row(const Block&, int, int, const Interleaved<double, 12>&, int);

template <class Real>
std::vector<Real> node_volumes(const Block& block) {
  const Layout layout(block.shape);
  std::vector<double> cells(layout.entries());
#pragma omp parallel for if (cells.size() > worth_threads)
  for (int k = 0; k < std::max(layout.nk - 1, 1); ++k) {
    for (int j = 0; j < layout.nj - 1; ++j) {
      for (int i = 0; i < layout.ni - 1; ++i) cells[layout.at(i, j, k)] = cell_volume(block, i, j, k);
    }
  }
  std::vector<Real> volumes(cells.size());
#pragma omp parallel for if (cells.size() > worth_threads)
  for (int k = 0; k < layout.nk; ++k) {
    for (int j = 0; j < layout.nj; ++j) {
      for (int i = 0; i < layout.ni; ++i) {
        double sum = 0;
        for (int n = 0; n < 8; ++n) {
          const std::array<int, 3> cell{i - (n & 1), j - (n >> 1 & 1), k - (n >> 2)};
          if (std::ranges::min(cell) >= 0) sum += cells[layout.at(cell[0], cell[1], cell[2])];
        }
        volumes[layout.at(i, j, k)] = static_cast<Real>(sum / (layout.nk > 1 ? 8 : 4));
      }
    }
  }
  return volumes;
}
template std::vector<float> node_volumes(const Block&);
template std::vector<double> node_volumes(const Block&);

std::vector<double> face_sweeps(const Block& block, double speed) {
  const Layout layout(block.shape);
  std::vector<double> sweeps(static_cast<std::size_t>(layout.row) * layout.nk);
  for (int k = 0; k < layout.nk; ++k) {
    for (int i = 0; i < layout.row; ++i) {
      const int a = std::min(i, layout.ni - 2);
      const int c = std::max(std::min(k, layout.nk - 2), 0);
      double swept = 0;
      if (block.annular) {
        // The integral of r over the face's outline in the meridional plane.
        const Vec3* corners[4] = {&block.at(a, 0, c), &block.at(a + 1, 0, c), &block.at(a + 1, 0, c + 1),
                                  &block.at(a, 0, c + 1)};
        for (int n = 0; n < 4; ++n) {
          const double from = radius_of(*corners[n]);
          const double to = radius_of(*corners[(n + 1) % 4]);
          swept += (corners[n]->x - corners[(n + 1) % 4]->x) * (from * from + from * to + to * to) / 6;
        }
      } else {
        swept = face_area(block, Axis::j, a, 0, c).y;
      }
      sweeps[k * layout.row + i] = (block.mirrored ? -swept : swept) * block.speed / speed;
    }
  }
  return sweeps;
}

std::vector<double> edge_mixing(const Block& block, double eddy_viscosity, double tip_mixing) {
  const Layout layout(block.shape);
  std::vector<double> mixing(static_cast<std::size_t>(layout.row) * layout.nk);
  const int top = layout.nk - 1;
  for (int i = 0; i < layout.ni; ++i) {
    const std::vector<double> height = span_heights(block, i);
    for (int k = 0; k < top; ++k) {
      double viscosity = eddy_viscosity;
      for (const auto& [wall, end] : {std::pair{top, block.blade.tip}, {0, block.blade.root}}) {
        if (end <= 0 || end >= top) continue;
        const double gap = std::abs(height[wall] - height[end]);
        const double depth = (height[wall] - (height[k] + height[k + 1]) / 2) / (tip_mixing_gaps * gap);
        viscosity += tip_mixing * gap * std::exp(-depth * depth);
      }
      mixing[k * layout.row + i] = viscosity / (height[k + 1] - height[k]);
    }
  }
  return mixing;
}

EndGeometry end_geometry(const LevelRow& row, double speed, const std::vector<Vec2>& exit_profile) {
  const Shape shape = row.shape();
  const Block pairs[2] = {row.block(0, 2), row.block(shape.ni - 2, shape.ni)};
  EndGeometry ends;
  ends.inlet_spans = span_fractions(pairs[0], 0);
  std::vector<double> fractions[2];
  double widest = 0;
  for (int end = 0; end < 2; ++end) {
    add_end(ends, pairs[end], end, speed);
    fractions[end] = pitch_fractions(pairs[end], end, shape.nk / 2);
    for (int j = 1; j < shape.nj; ++j) widest = std::max(widest, fractions[end][j] - fractions[end][j - 1]);
  }
  const std::vector<double> exit_spans = span_fractions(pairs[1], 1);
  for (int k = 0; k < shape.nk && !exit_profile.empty(); ++k)
    ends.places[shape.nk + k].pressure_ratio = ordinate(exit_profile, exit_spans[k]);
  ends.harmonics = std::min(most_harmonics, static_cast<int>(0.251 / widest));  // four cells to a wave
  for (const std::vector<double>& line : fractions) {
    for (int n = 1; n <= ends.harmonics; ++n) add_harmonic(ends, line, n);
  }
  return ends;
}

}  // namespace bladerow
