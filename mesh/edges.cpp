#include "mesh/edges.hpp"

#include <algorithm>

#include "mesh/outline.hpp"

namespace bladerow {
namespace {

constexpr double steepest = 85 * degree;

Vec2 unit(Vec2 vector) { return (1 / norm(vector)) * vector; }
double angle_of(Vec2 vector) { return std::clamp(std::atan(vector.y / vector.x), -steepest, steepest); }

/// One end of a section, seen along its camber line.
class Edge {
 public:
  /// Where the two sides cross a line square to the edge's direction.
  struct Cut {
    Vec2 left, right;  ///< looking out of the edge
    Vec2 middle() const { return 0.5 * (left + right); }
    double width() const { return norm(left - right); }
  };

  /// Starts from the direction of the chord and turns until it runs midway between the sides.
  Edge(const Polyline& loop, Vec2 start, Vec2 other_end, double near, double far)
      : loop_(loop), outward_(unit(start - other_end)) {
    tip_ = static_cast<int>(
        std::ranges::min_element(loop, {}, [&](Vec2 p) { return dot(p - start, p - start); }) - loop.begin());
    aim(near, far);
  }

  void aim(double near, double far) {
    for (int pass = 0; pass < 12; ++pass) {
      find_tip();
      const Vec2 change = unit(cut(near).middle() - cut(far).middle()) - outward_;
      if (!(norm(change) > 1e-9)) break;
      outward_ = unit(outward_ + std::min(1.0, 0.3 / norm(change)) * change);
    }
    find_tip();
  }

  Cut cut(double depth) const { return {crossing(depth, -1), crossing(depth, 1)}; }
  double depth_of(Vec2 point) const { return dot(around(loop_, tip_) - point, outward_); }

  /// The camber line's angle `at` a depth, from its directions between three deeper cuts.
  double camber_angle(double at, double first, double step) const {
    const Vec2 near = cut(first).middle() - cut(first + step).middle();
    const Vec2 far = cut(first + step).middle() - cut(first + 2 * step).middle();
    const double angle = angle_of(near) + (angle_of(near) - angle_of(far)) * (first + step / 2 - at) / step;
    return std::isfinite(angle) ? std::clamp(angle, -steepest, steepest) : angle_of(outward_);
  }

 private:
  void find_tip() {
    for (const int step : {1, -1}) {
      while (depth_of(around(loop_, tip_ + step)) < 0) tip_ += step;
    }
  }

  Vec2 crossing(double depth, int step) const {
    int n = tip_;
    for (std::size_t walked = 0; walked < loop_.size(); ++walked, n += step) {
      const Vec2& from = around(loop_, n);
      const Vec2& to = around(loop_, n + step);
      if (depth_of(to) < depth) continue;
      return from + ((depth - depth_of(from)) / (depth_of(to) - depth_of(from))) * (to - from);
    }
    return around(loop_, n);
  }

  const Polyline& loop_;
  Vec2 outward_;
  int tip_ = 0;
};

Edge trailing_edge(const Section& section, const Polyline& loop, double size) {
  return {loop, section.upper.back(), section.upper.front(), 0.06 * size, 0.14 * size};
}

/// How far back from the tip any rounding or cut-off reaches: to where the edge is as wide as it is deep.
/// Zero for a sharp edge.
double blunt_depth(const Section& section, const Edge& edge, double size) {
  const double least = 2e-4 * size;
  const double most = 0.2 * size;
  double depth = 0;
  if (edge.cut(least).width() > least) {
    depth = find_root([&](double at) { return edge.cut(at).width() - at; }, least, most, 30);
    // A wide wedge that comes to a point keeps widening at the same rate.
    if (edge.cut(2 * least).width() > 1.9 * edge.cut(least).width() && depth >= most) return 0;
  }
  // A cut at constant x is oblique, and looks like a wedge from along the camber line.
  if (section.upper.back().y - section.lower.back().y > least) {
    const double corner = std::max(edge.depth_of(section.upper.back()), edge.depth_of(section.lower.back()));
    depth = std::max(depth, std::min(1.05 * corner + least, most));
  }
  return depth;
}

/// A circle inside a section that touches both sides, and so has its centre on the camber line.
struct CamberSample {
  double distance = 0;  ///< of its centre from the nose
  double angle = 0;
  double clearance = 0;  ///< of the nearer contact from the nose
};

/// From circles that touch `side` and `opposite`. `sign` is 1 if `side` is the upper one.
void add_camber_samples(const Polyline& side, const Polyline& opposite, double sign, Vec2 nose, double size,
                        std::vector<CamberSample>& samples) {
  const std::vector<double> along = arc_lengths(side);
  for (int sample = 1; sample <= 40; ++sample) {
    const std::size_t n = std::ranges::lower_bound(along, 0.01 * sample * size) - along.begin();
    if (n + 1 >= side.size()) return;
    const Vec2 tangent = unit(side[n + 1] - side[n - 1]);
    const Vec2 inward = sign * Vec2{tangent.y, -tangent.x};
    double radius = size;
    Vec2 across;
    for (std::size_t m = 1; m < opposite.size() && opposite[m - 1].x < side[n].x + 2 * radius; ++m) {
      // A circle touches a straight segment where the bisector of the two normals meets it.
      const Vec2 step = opposite[m] - opposite[m - 1];
      const Vec2 direction = unit(step);
      const Vec2 contact = sign * Vec2{direction.y, -direction.x} + inward;
      const double share = cross(side[n] - opposite[m - 1], contact) / cross(step, contact);
      const Vec2 chord = opposite[m - 1] + (share > 0 ? std::min(share, 1.0) : 0) * step - side[n];
      if (dot(chord, chord) >= 2 * radius * dot(chord, inward)) continue;
      radius = dot(chord, chord) / (2 * dot(chord, inward));
      across = chord;
    }
    // Within a round nose the two contacts draw together, and say nothing of the camber.
    if (norm(across) < 1.6 * radius) continue;
    const Vec2 centre = side[n] + radius * inward;
    if (norm(centre - nose) < 1.03 * radius) continue;  // the nose's own circle, which touches all round
    // The sides part at the least x, so near a staggered nose both true contacts may lie on this one.
    const auto inside = [&](Vec2 point) {
      return dot(point - centre, point - centre) < 0.998 * radius * radius;
    };
    if (std::any_of(side.begin(), side.begin() + static_cast<std::ptrdiff_t>(n), inside)) continue;
    samples.push_back({norm(centre - nose), angle_of({across.y, -across.x}),
                       std::min(norm(side[n] - nose), norm(side[n] + across - nose))});
  }
}

/// How far from the nose the points are too few for its shape, so that the surface is the spline's guess: to
/// the neighbours of any point at which they turn sharply.
double guessed_reach(const Polyline& points, Vec2 nose, double size) {
  double reach = 0;
  for (int n = 0; n < std::ssize(points); ++n) {
    if (norm(points[n] - nose) > 0.1 * size || std::abs(turn_at(points, n)) < 45 * degree) continue;
    reach = std::max({reach, norm(around(points, n - 1) - nose), norm(around(points, n + 1) - nose)});
  }
  return std::min(reach, 0.2 * size);
}

/// Fits a straight line to the camber angle just behind the nose, and carries it forward.
double inlet_angle(const Section& section, const Polyline& points, double size) {
  const Vec2 nose = 0.5 * (section.upper.front() + section.lower.front());
  std::vector<CamberSample> samples;
  add_camber_samples(section.upper, section.lower, 1, nose, size, samples);
  add_camber_samples(section.lower, section.upper, -1, nose, size, samples);
  if (samples.empty()) return angle_of(section.upper.back() - nose);
  const auto nearest = [&] { return std::ranges::min(samples, {}, &CamberSample::distance).distance; };
  const double guessed = std::min(guessed_reach(points, nose, size),
                                  std::ranges::max(samples, {}, &CamberSample::clearance).clearance);
  // A fat nose has no camber line to follow, though a guessed one looks fatter than it is.
  const double at = std::max(0.0, 0.85 * nearest() - 0.03 * size - 0.2 * guessed);
  std::erase_if(samples, [&](const CamberSample& sample) { return sample.clearance < guessed; });
  const double last = nearest() + 0.12 * size;
  Polyline line;
  for (const CamberSample& sample : samples) {
    if (sample.distance <= last) line.push_back({sample.distance, sample.angle});
  }
  Vec2 mean;
  for (const Vec2& sample : line) mean = mean + (1.0 / static_cast<double>(line.size())) * sample;
  Vec2 moments{1e-4 * size * size, 0};  // which levels the line if the samples are bunched
  for (const Vec2& sample : line) moments = moments + (sample.x - mean.x) * (sample - mean);
  return std::clamp(mean.y + (at - mean.x) * moments.y / moments.x, -steepest, steepest);
}

}  // namespace

void measure_metal_angles(Section& section, const Polyline& points) {
  const Polyline loop = section.loop();
  const double size = norm(section.upper.back() - section.upper.front());
  section.inlet_angle = inlet_angle(section, points, size);
  const Edge tail = trailing_edge(section, loop, size);
  const double depth = std::max(blunt_depth(section, tail, size), 0.01 * size);
  section.exit_angle = tail.camber_angle(depth / 2, depth, 0.04 * size);
}

std::optional<Shoulders> find_shoulders(const Section& section) {
  const Polyline loop = section.loop();
  const double size = norm(section.upper.back() - section.upper.front());
  Edge edge = trailing_edge(section, loop, size);
  double depth = blunt_depth(section, edge, size);
  if (depth == 0) return std::nullopt;
  const double base = std::max(depth / 2, 0.01 * size);
  edge.aim(1.5 * depth, 1.5 * depth + 2 * base);
  depth = std::max(blunt_depth(section, edge, size), depth / 2);
  const Edge::Cut at = edge.cut(depth);
  const Edge::Cut behind = edge.cut(depth + base);
  return Shoulders{at.left, at.right, angle_of(at.left - behind.left), angle_of(at.right - behind.right),
                   depth};
}

}  // namespace bladerow
