#include "src/solver/first_guess.hpp"

#include "src/solver/scales.hpp"
#include "src/solver/stream.hpp"

// From the first guess's tubes to every node.
namespace bladerow {
namespace {

using Crossing = FirstGuess::Crossing;

Crossing between(const Crossing& a, const Crossing& b, double share) {
  Crossing blend;
  for (const auto pair : {&Crossing::enthalpy, &Crossing::angle, &Crossing::moment, &Crossing::edge_angle}) {
    for (int end = 0; end < 2; ++end) (blend.*pair)[end] = std::lerp((a.*pair)[end], (b.*pair)[end], share);
  }
  for (int end = 0; end < 2; ++end) blend.kept[end] = std::lerp(a.kept[end], b.kept[end], share);
  blend.rothalpy = std::lerp(a.rothalpy, b.rothalpy, share);
  blend.flow = std::lerp(a.flow, b.flow, share);
  return blend;
}

/// A pitchwise line, in the solver's variables.
struct Line {
  double along = 0;   ///< the blade, from 0 to 1
  double guided = 0;  ///< how far the blade has brought the flow to the mesh's direction, from 0 to 1
  double mesh_angle = 0;
  double frame = 0;
  double radius = 0;
  double area = 0;  ///< as the tubes', of the plane that it lies in
  double kept = 1;  ///< as in Crossing
};

/// In the row's frame.
struct Motion {
  double enthalpy = 0;
  double angle = 0;
};

/// Changes evenly through the blade.
Motion axial_motion(const Crossing& tube, const Line& line) {
  return {std::lerp(tube.enthalpy[0], tube.enthalpy[1], line.along),
          std::lerp(std::lerp(tube.angle[0], tube.angle[1], line.along), line.mesh_angle, line.guided)};
}

/// Passes the tube's flow at every radius. It keeps its angular momentum outside the blade.
Motion bent_motion(double gamma, const Crossing& tube, const Line& line, bool bladed) {
  guess::Stream stream{gamma, tube.rothalpy + line.frame * line.frame / 2, 0, 0};
  if (bladed) {
    stream.tangent =
        std::tan(std::lerp(tube.edge_angle[line.along < 0.5 ? 0 : 1], line.mesh_angle, line.guided));
  } else {
    stream.swirl = tube.moment[line.along < 0.5 ? 0 : 1] / line.radius - line.frame;
  }
  const double u = stream.speed_for(tube.flow / line.area / line.kept);
  return {std::max(stream.enthalpy(u), 0.2 * stream.total_enthalpy),
          std::atan2(stream.swirl + stream.tangent * u, u)};
}

}  // namespace

BlockFlow FirstGuess::flow(std::size_t row, const Block& slab) const {
  const Shape shape = slab.shape;
  BlockFlow flow = zero_flow(shape.nodes());
#pragma omp parallel for if (shape.nodes() > 50000)
  for (int i = 0; i < shape.ni; ++i) {
    const std::vector<double> spans = span_fractions(slab, i);
    const bool bladed = i > slab.blade.leading && i < slab.blade.trailing;
    Line line{std::clamp(
        (slab.along(i, shape.nk / 2) - blade_x_[row].x) / (blade_x_[row].y - blade_x_[row].x), 0.0, 1.0)};
    line.guided = bladed ? std::min({1.0, 5 * line.along, 5 * (1 - line.along)}) : 0;
    line.area = guess::ring_area(slab, i);
    for (int k = 0; k < shape.nk; ++k) {
      const double place = spans[k] * static_cast<double>(tubes_.size() - 1);
      const auto lower = static_cast<std::size_t>(place);
      const Crossing tube = between(tubes_[lower][row], tubes_[std::min(lower + 1, tubes_.size() - 1)][row],
                                    place - std::floor(place));
      const int middle = (slab.channel(0).last + 1) / 2;
      const Vec3& from = slab.at(std::max(i - 1, 0), middle, k);
      const Vec3& to = slab.at(std::min(i + 1, shape.ni - 1), middle, k);
      line.mesh_angle = guess::swirl_angle(slab, from, to);
      line.radius = meridional_point(slab, slab.at(i, 0, k)).y;
      line.frame = std::copysign(norm(frame_velocity(slab, slab.at(i, 0, k))), slab.speed) / speed_;
      line.kept = std::lerp(tube.kept[0], tube.kept[1], line.along);
      const auto [enthalpy, angle] =
          slab.bent() ? bent_motion(gamma_, tube, line, bladed) : axial_motion(tube, line);

      const Vec2 step = meridional_point(slab, to) - meridional_point(slab, from);
      const double pitch_angle = std::atan2(step.y, step.x);
      const double speed =
          std::sqrt(std::max(2 * (tube.rothalpy - enthalpy) + line.frame * line.frame, 1e-8));
      const double density = line.kept * std::pow((gamma_ - 1) * enthalpy, 1 / (gamma_ - 1));
      const double pressure = (density * (gamma_ - 1) * enthalpy - 1) / gamma_;
      const Vec3 relative = speed * Vec3{std::cos(angle) * std::cos(pitch_angle), std::sin(angle),
                                         std::cos(angle) * std::sin(pitch_angle)};
      for (int j = 0; j < shape.nj; ++j) {
        const Vec3& point = slab.at(i, j, k);
        const Vec3 velocity = Vec3{relative.x, 0, 0} + relative.y * pitchwise_direction(slab, point) +
                              relative.z * spanwise_direction(slab, point) +
                              (1 / speed_) * frame_velocity(slab, point);
        put_state(flow, shape.index(i, j, k),
                  to_conserved(Gas<double>{gamma_}, density - 1, velocity, pressure));
      }
    }
  }
  return flow;
}

}  // namespace bladerow
