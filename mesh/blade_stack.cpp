#include "mesh/blade_stack.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/camber_design.hpp"
#include "mesh/errors.hpp"
#include "mesh/loft_tension.hpp"
#include "mesh/outline.hpp"
#include "mesh/outline_fit.hpp"
#include "mesh/section_design.hpp"

namespace bladerow {
namespace {

/// A smooth curve through a height that is known along a section.
template <class Height>
Spline height_along(double from, double length, const Height& height) {
  constexpr int parts = 24;
  Polyline knots;
  for (int n = 0; n <= parts; ++n) {
    const double x = from + length * n / parts;
    knots.push_back({x, height(x)});
  }
  return Spline(std::move(knots));
}

/// Height against x from a loop's least x to its greatest, going `step` points at a time.
Polyline side_heights(const Polyline& meridional, int step) {
  const auto [nose, tail] = std::ranges::minmax_element(meridional, {}, &Vec2::x);
  Polyline side = {*nose};
  for (int n = static_cast<int>(nose - meridional.begin()); side.back().x < tail->x; n += step) {
    if (around(meridional, n).x > side.back().x) side.push_back(around(meridional, n));
  }
  return side;
}

class Stacker {
 public:
  Stacker(const FlowPath& path, double pitch, double offset, double behind)
      : path_(path), pitch_(pitch), offset_(offset), behind_(behind) {}

  BladeStack stack;

  void operator()(std::monostate /*no blade*/) {}

  void operator()(const Outline& outline) {
    Section section = fitted(outline);
    section.move({offset_, path_.annular ? -centroid(section.loop()).y : 0});
    place(std::move(section), 0.5);
  }

  void operator()(const SectionDesign& design) {
    Section section = generated(design, 0.5);
    section.move({offset_, path_.annular ? -centroid(section.loop()).y : 0});
    place(std::move(section), 0.5);
  }

  /// The centroids lie on one spanwise line, and the foremost leading edge at the offset.
  void operator()(const StackedDesigns& input) {
    std::vector<Section> sections;
    double foremost = 0;
    each_section(input.designs.size(), [&](std::size_t n) {
      Section& section = sections.emplace_back(generated(input.designs[n], input.spans[n]));
      section.move(-1 * centroid(section.loop()));
      foremost = std::min(foremost, section.leading_x());
    });
    for (std::size_t n = 0; n < sections.size(); ++n) {
      sections[n].move({offset_ - foremost, 0});
      place(std::move(sections[n]), input.spans[n]);
    }
  }

  void operator()(const StackedLoops& input) {
    // Theta is measured from the blade's own side of the annulus, so that it never wraps inside a section.
    Vec2 mean;
    for (const auto& loop : input.loops) {
      for (const Vec3& point : loop) mean = mean + Vec2{point.y, point.z};
    }
    each_section(input.loops.size(), [&](std::size_t n) { add_loop(input.loops[n], input.fit, mean); });
    const auto middle = [](const StackedSection& stacked) { return stacked.upper_height(stacked.x_at(0.5)); };
    if (!stack.sections.empty() && middle(stack.sections.front()) > middle(stack.sections.back())) {
      std::ranges::reverse(stack.sections);
    }
  }

  void operator()(StackedCambers input) {
    if (input.size() == 1) {
      input.push_back(input.front());
      input[0].span = 0;
      input[1].span = 1;
    }
    each_section(input.size(), [&](std::size_t n) {
      stack.sections.push_back(camber_section(input[n], path_, offset_, behind_));
    });
  }

 private:
  template <class Work>
  static void each_section(std::size_t count, const Work& work) {
    for (std::size_t n = 0; n < count; ++n) {
      try {
        work(n);
      } catch (const InputError& error) {
        throw InputError(fmt::format("section {} of {}: {}", n + 1, count, error.what()));
      }
    }
  }

  Section fitted(const Outline& outline) {
    const FittedOutline fit = fit_outline(outline);
    stack.deviation = std::max(stack.deviation, fit.deviation);
    stack.corners = std::max(stack.corners, fit.corners);
    Section section = split_loop(fit.loop);
    measure_metal_angles(section, fit.points);
    return section;
  }

  Section generated(const SectionDesign& design, double fraction) const {
    const double x = offset_ + design.axial_chord / 2;
    return generate_section(design, pitch_ * path_.arm(x, path_.height(x, fraction)));
  }

  /// Lays a section on the surface at a fraction of the span.
  void place(Section section, double fraction) {
    const double from = section.leading_x();
    const double chord = section.axial_chord();
    const Spline height = height_along(from, chord, [&](double x) { return path_.height(x, fraction); });
    StackedSection& stacked = stack.sections.emplace_back(StackedSection{
        std::move(section), height, height, path_.arm(from + chord / 2, height(from + chord / 2))});
    if (path_.bend) stacked.map_conformally(path_, from, from + chord);
  }

  void add_loop(const std::vector<Vec3>& loop, Fit fit, Vec2 mean) {
    Outline outline{{}, fit};
    Polyline meridional;
    for (const Vec3& point : loop) {
      const Vec2 radial{point.y, point.z};
      const double theta = std::atan2(mean.y, mean.x) + std::atan2(cross(mean, radial), dot(mean, radial));
      outline.points.push_back({point.x + offset_, path_.annular ? theta : point.y});
      meridional.push_back({point.x + offset_, path_.annular ? norm(radial) : point.z});
    }
    if (loop.empty()) throw InputError("it has no points");
    if (path_.bend) {
      for (std::size_t n = 0; n < loop.size(); ++n) {
        meridional[n] = path_.bend->locate(meridional[n]);
        outline.points[n].x = meridional[n].x;
      }
    }
    const int clockwise = signed_area(outline.points) < 0 ? 1 : -1;
    StackedSection stacked;
    const auto find_heights = [&](double from, double length) {
      for (const int step : {clockwise, -clockwise}) {
        const Polyline side = side_heights(meridional, step);
        (step == clockwise ? stacked.upper_height : stacked.lower_height) =
            height_along(from, length, [&](double x) { return ordinate(side, x); });
      }
    };
    if (path_.bend) {
      const auto [nose, tail] = std::ranges::minmax(meridional, {}, &Vec2::x);
      if (!(tail.x > nose.x))
        throw InputError("it does not lie along the passage. Check its units and the passage's");
      find_heights(nose.x, tail.x - nose.x);
      stacked.map_conformally(path_, nose.x, tail.x);
    } else if (path_.annular) {
      const auto [lowest, highest] = std::ranges::minmax(meridional, {}, &Vec2::y);
      stacked.radius = (lowest.y + highest.y) / 2;
    }
    for (Vec2& point : outline.points) point = {stacked.section_x(point.x), point.y * stacked.radius};
    stacked.section = fitted(outline);
    if (!path_.bend) find_heights(stacked.section.leading_x(), stacked.section.axial_chord());
    stack.sections.push_back(std::move(stacked));
  }

  const FlowPath& path_;
  double pitch_;
  double offset_;
  double behind_;
};

}  // namespace

void StackedSection::map_conformally(const FlowPath& path, double from, double to) {
  constexpr int parts = 400;  // in a chord; the tables reach one more each way
  const auto point = [&](double x) {
    const double within = std::clamp(x, from, to);
    return path.meridional(x, (upper_height(within) + lower_height(within)) / 2);
  };
  const double middle = (from + to) / 2;
  radius = point(middle).y;
  if (!(radius > 0)) throw InputError("it reaches the axis. Check its units and the passage's");
  exit_scale = point(to).y / radius;
  from_path = {{2 * from - to, 0}};
  for (int n = 1; n <= 3 * parts; ++n) {
    const double x = from_path.front().x + (to - from) * n / parts;
    const Vec2 before = point(from_path.back().x);
    const Vec2 after = point(x);
    const double scale = radius / std::max((before.y + after.y) / 2, 0.02 * radius);
    from_path.push_back({x, from_path.back().y + scale * norm(after - before)});
  }
  const double shift = middle - ordinate(from_path, middle);
  to_path.clear();
  for (Vec2& knot : from_path) to_path.push_back({knot.y += shift, knot.x});
}

BladeStack stack_blade(const BladeInput& input, const FlowPath& path, double pitch, double axial_offset,
                       double behind) {
  Stacker stacker(path, pitch, axial_offset, behind);
  std::visit(stacker, input);
  tension_loft(stacker.stack, path);
  return std::move(stacker.stack);
}

Cusp add_cusps(BladeStack& stack, double pitch, CuspReach reach) {
  Cusp thickest;
  for (StackedSection& stacked : stack.sections) {
    const Cusp cusp = add_cusp(stacked.section, pitch * stacked.radius, reach);
    const double scale = stacked.exit_scale;
    if (scale * cusp.thickness > thickest.thickness) thickest = {scale * cusp.thickness, scale * cusp.length};
  }
  return thickest;
}

}  // namespace bladerow
