#include "mesh/blade_stack.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/errors.hpp"
#include "mesh/loft_tension.hpp"
#include "mesh/outline.hpp"
#include "mesh/outline_fit.hpp"
#include "mesh/section_design.hpp"

namespace bladerow {
namespace {

/// A smooth curve through a height that is known along a section.
template <class Height>
Spline height_along(const Section& section, const Height& height) {
  constexpr int parts = 24;
  Polyline knots;
  for (int n = 0; n <= parts; ++n) {
    const double x = section.leading_x() + section.axial_chord() * n / parts;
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
  Stacker(const FlowPath& path, double pitch, double offset) : path_(path), pitch_(pitch), offset_(offset) {}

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
    const auto middle = [](const StackedSection& stacked) {
      return stacked.upper_height(stacked.section.leading_x() + stacked.section.axial_chord() / 2);
    };
    if (!stack.sections.empty() && middle(stack.sections.front()) > middle(stack.sections.back())) {
      std::ranges::reverse(stack.sections);
    }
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
    return generate_section(design,
                            pitch_ * path_.arm(path_.height(offset_ + design.axial_chord / 2, fraction)));
  }

  /// Lays a section on the surface at a fraction of the span.
  void place(Section section, double fraction) {
    const Spline height = height_along(section, [&](double x) { return path_.height(x, fraction); });
    const double radius = path_.arm(height(section.leading_x() + section.axial_chord() / 2));
    stack.sections.push_back({std::move(section), height, height, radius});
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
    const auto [lowest, highest] = std::ranges::minmax(meridional, {}, &Vec2::y);
    const double radius = path_.arm((lowest.y + highest.y) / 2);
    for (Vec2& point : outline.points) point.y *= radius;
    Section section = fitted(outline);
    const int clockwise = signed_area(outline.points) < 0 ? 1 : -1;
    const auto heights = [&](int step) {
      const Polyline side = side_heights(meridional, step);
      return height_along(section, [&](double x) { return ordinate(side, x); });
    };
    StackedSection stacked{{}, heights(clockwise), heights(-clockwise), radius};
    stacked.section = std::move(section);
    stack.sections.push_back(std::move(stacked));
  }

  const FlowPath& path_;
  double pitch_;
  double offset_;
};

}  // namespace

BladeStack stack_blade(const BladeInput& input, const FlowPath& path, double pitch, double axial_offset) {
  Stacker stacker(path, pitch, axial_offset);
  std::visit(stacker, input);
  tension_loft(stacker.stack, path);
  return std::move(stacker.stack);
}

Cusp add_cusps(BladeStack& stack, double pitch, CuspReach reach) {
  Cusp thickest;
  for (StackedSection& stacked : stack.sections) {
    const Cusp cusp = add_cusp(stacked.section, pitch * stacked.radius, reach);
    if (cusp.thickness > thickest.thickness) thickest = cusp;
  }
  return thickest;
}

}  // namespace bladerow
