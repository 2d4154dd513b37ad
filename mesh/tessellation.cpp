#include "mesh/tessellation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "mesh/errors.hpp"
#include "mesh/loft.hpp"
#include "mesh/outline.hpp"

// The blade is a box in chord, thickness and span, whose faces at sharp or round edges have no width.
// Intervals of chord and span are halved, each across the whole blade, until every facet is close enough.
namespace bladerow {
namespace {

constexpr std::size_t most_facets = 2000000;

class Tessellator {
 public:
  // Errors along and across a facet add up, and each is only sampled.
  Tessellator(const BladeStack& stack, const FlowPath& path, Gap tip_gap, Gap hub_gap, double tolerance)
      : stack_(stack), path_(path), tip_gap_(tip_gap), hub_gap_(hub_gap), allowed_(0.3 * tolerance) {
    for (int n = 0; n <= 16; ++n) chords_.push_back(n / 16.0);
    while (refine()) {
      if (chords_.size() * spans_.size() <= most_facets) continue;
      throw InputError(
          fmt::format("a tolerance of {:.3g} m would take too many triangles; raise it", tolerance));
    }
  }

  TriangleMesh triangles() {
    const int nu = static_cast<int>(chords_.size());
    const int nk = static_cast<int>(spans_.size());
    std::vector<Station> stations;
    double sag = 0;  // of an end cap that ran straight across an annulus
    for (const double u : chords_) {
      const LoftLine line = line_at(u);
      for (const double span : spans_) {
        Station& at = stations.emplace_back(line.at(span, drop(u, span)));
        const double width = at.upper - at.lower;
        if ((u == 0 || u == 1) && width * path_.arm(at.x, at.height) < allowed_)
          at.upper = at.lower += width / 2;
        if (path_.annular) sag = std::max(sag, path_.arm(at.x, at.height) * width * width / 8);
      }
    }
    const std::array<int, 3> counts = {nu, 2 + static_cast<int>(std::sqrt(sag / allowed_)), nk};
    const auto vertex = [&](const std::array<int, 3>& node) {
      return weld(point(stations[node[0] * nk + node[2]], node[1] / (counts[1] - 1.0)));
    };
    for (int axis = 0; axis < 3; ++axis) {
      const int a = (axis + 1) % 3;
      const int b = (axis + 2) % 3;
      for (const bool far : {false, true}) {
        const auto corner = [&](int m, int n) {
          std::array<int, 3> node{};
          node[axis] = far ? counts[axis] - 1 : 0;
          node[a] = m;
          node[b] = n;
          return vertex(node);
        };
        const bool flipped =
            far ==
            (path_.annular && !(path_.bend && path_.bend->mirrored()));  // an annular box is left-handed
        for (int m = 0; m + 1 < counts[a]; ++m) {
          for (int n = 0; n + 1 < counts[b]; ++n) {
            add(corner(m, n), corner(m + 1, n), corner(m + 1, n + 1), flipped);
            add(corner(m, n), corner(m + 1, n + 1), corner(m, n + 1), flipped);
          }
        }
      }
    }
    return std::move(mesh_);
  }

 private:
  /// A round edge is smooth in u.
  static double chord_fraction(double u) { return u == 1 ? 1 : (1 - std::cos(180 * degree * u)) / 2; }
  LoftLine line_at(double u) const { return {stack_, path_, chord_fraction(u)}; }
  double drop(double u, double span) const {
    return span * tip_gap_.at(chord_fraction(u)) - (1 - span) * hub_gap_.at(chord_fraction(u));
  }

  Vec3 point(const Station& at, double side) const {
    return path_.cartesian(at.x, std::lerp(at.lower, at.upper, side), at.height);
  }

  /// Halves every interval that is too long, and says whether there was one.
  bool refine() {
    std::vector<bool> split_chord(chords_.size());
    std::vector<bool> split_span(spans_.size());
    for (std::size_t m = 0; m + 1 < chords_.size(); ++m) {
      std::vector<LoftLine> lines;
      for (int a = 0; a <= 4; ++a) lines.push_back(line_at(std::lerp(chords_[m], chords_[m + 1], a / 4.0)));
      for (std::size_t n = 0; n + 1 < spans_.size(); ++n) {
        for (const double side : {0.0, 1.0}) {
          const auto at = [&](int a, int b) {
            const double span = std::lerp(spans_[n], spans_[n + 1], b / 4.0);
            return point(lines[a].at(span, drop(std::lerp(chords_[m], chords_[m + 1], a / 4.0), span)), side);
          };
          const Vec3 corners[2][2] = {{at(0, 0), at(0, 4)}, {at(4, 0), at(4, 4)}};
          bool along = false;
          bool up = false;
          for (int end = 0; end < 2; ++end) {
            for (int inner = 1; inner < 4; ++inner) {
              along = along ||
                      distance_to_segment(at(inner, 4 * end), corners[0][end], corners[1][end]) > allowed_;
              up = up || distance_to_segment(at(4 * end, inner), corners[end][0], corners[end][1]) > allowed_;
            }
          }
          const Vec3 chordwise = corners[1][0] + corners[1][1] - corners[0][0] - corners[0][1];
          const Vec3 spanwise = corners[0][1] + corners[1][1] - corners[0][0] - corners[1][0];
          const Vec3 normal = cross(chordwise, spanwise);
          const Vec3 twist = 0.25 * (corners[0][0] + corners[1][1] - corners[0][1] - corners[1][0]);
          if (!along && !up && std::abs(dot(twist, normal)) > allowed_ * norm(normal)) {
            (norm(chordwise) > norm(spanwise) ? along : up) = true;
          }
          if (along) split_chord[m] = true;
          if (up) split_span[n] = true;
        }
      }
    }
    const bool chord_changed = halve(chords_, split_chord);
    return halve(spans_, split_span) || chord_changed;
  }

  static bool halve(std::vector<double>& knots, const std::vector<bool>& split) {
    const std::size_t count = knots.size();
    for (std::size_t n = 0; n + 1 < count; ++n) {
      if (split[n] && knots[n + 1] - knots[n] > 1e-6) knots.push_back((knots[n] + knots[n + 1]) / 2);
    }
    std::ranges::sort(knots);
    return knots.size() > count;
  }

  int weld(const Vec3& at) {
    const Vector3<float> rounded{static_cast<float>(at.x), static_cast<float>(at.y),
                                 static_cast<float>(at.z)};
    const auto [entry, added] =
        indices_.try_emplace({rounded.x, rounded.y, rounded.z}, static_cast<int>(mesh_.points.size()));
    if (added) mesh_.points.push_back(rounded);
    return entry->second;
  }

  void add(int a, int b, int c, bool flipped) {
    if (a != b && b != c && c != a) mesh_.triangles.push_back({a, flipped ? c : b, flipped ? b : c});
  }

  const BladeStack& stack_;
  const FlowPath& path_;
  Gap tip_gap_;
  Gap hub_gap_;
  double allowed_;
  std::vector<double> chords_;
  std::vector<double> spans_ = {0, 0.5, 1};
  std::map<std::array<float, 3>, int> indices_;
  TriangleMesh mesh_;
};

}  // namespace

TriangleMesh tessellate_blade(const BladeStack& stack, const FlowPath& path, Gap tip_gap, Gap hub_gap,
                              double tolerance) {
  return Tessellator(stack, path, tip_gap, hub_gap, tolerance).triangles();
}

}  // namespace bladerow
