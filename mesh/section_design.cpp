#include "mesh/section_design.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/errors.hpp"

// A thickness distribution is laid square to a camber line. Both are analytic in s, the fraction of the
// camber line's length, so the curvature is smooth from one side of the trailing-edge circle to the other.
namespace bladerow {
namespace {

constexpr int coarse = 120;  // stations, while searching
constexpr int fine = 1600;

/// Stations crowd at the nose, where the surface goes as the root of s.
double station(int n, int count) {
  const double u = static_cast<double>(n) / count;
  return u * u * (2 - u);
}

/// 0 for a diffusing compressor section, 1 for an accelerating or impulse turbine section.
double turbine_share(const SectionDesign& design) {
  const double turning = std::abs(design.exit_angle - design.inlet_angle) / degree;
  const double acceleration = std::cos(design.inlet_angle) / std::cos(design.exit_angle);
  return std::clamp(std::max((acceleration - 0.95) / 0.35, (turning - 55) / 25), 0.0, 1.0);
}

/// A camber line of unit length, whose curvature goes as (s + 1/4) exp(-loading s). `bow` adds an S shape.
struct Camber {
  double inlet = 0;
  double exit = 0;
  double loading = 0;
  double bow = 0;

  double turned(double s) const {
    const double a = std::abs(loading) < 1e-3 ? 1e-3 : loading;
    return -(0.25 / a + 1 / (a * a)) * std::expm1(-a * s) - s * std::exp(-a * s) / a;
  }
  double angle(double s) const {
    return inlet + (exit - inlet) * turned(s) / turned(1) + 4 * bow * s * (1 - s);
  }

  Polyline points(int count) const {
    Polyline line = {{0, 0}};
    for (int n = 0; n < count; ++n) {
      const double from = station(n, count);
      const double to = station(n + 1, count);
      const double direction = angle((from + to) / 2);
      line.push_back(line.back() + (to - from) * unit_at(direction));
    }
    return line;
  }
  double stagger() const {
    const Vec2 end = points(coarse).back();
    return std::atan2(end.y, end.x);
  }
};

Camber choose_camber(const SectionDesign& design) {
  Camber camber{design.inlet_angle, design.exit_angle, std::lerp(2.5, 6.0, turbine_share(design))};
  if (!design.stagger) return camber;
  const auto solve_for = [&](double& unknown, double low, double high) {
    const auto miss = [&](double value) {
      unknown = value;
      return camber.stagger() - *design.stagger;
    };
    return miss(find_root(miss, low, high, 30));
  };
  solve_for(camber.loading, -3, 9);
  if (std::abs(solve_for(camber.bow, -0.6, 0.6)) > 1e-5) {
    throw InputError(
        fmt::format("a stagger of {:.4g} degrees cannot join metal angles of {:.4g} and {:.4g}. "
                    "Give one between them, or leave it out",
                    *design.stagger / degree, design.inlet_angle / degree, design.exit_angle / degree));
  }
  return camber;
}

/// Half the thickness, over the camber line's length, in Kulfan's class-and-shape form.
struct Thickness {
  double nose = 0;  ///< radii
  double tail = 0;
  double turbine = 0;
  double fullness = 0;

  double operator()(double s) const {
    const double t = 1 - s;
    const double body = 3 * s * t * (t * std::lerp(0.9, 1.5, turbine) + s * std::lerp(1.25, 0.25, turbine)) +
                        s * s * s * std::lerp(0.9, 0.28, turbine);
    return std::sqrt(s) * t * (std::sqrt(2 * nose) * t * t * t + fullness * body) + s * tail;
  }
  double greatest() const {
    double most = 0;
    for (int n = 1; n <= 200; ++n) most = std::max(most, (*this)(n / 200.0));
    return 2 * most;
  }
};

Section lay_out(const Camber& camber, const Thickness& half, double length, int count) {
  const Polyline line = camber.points(count);
  Polyline loop;
  Polyline lower;
  for (int n = 0; n <= count; ++n) {
    const double s = station(n, count);
    const Vec2 offset = half(s) * Vec2{-std::sin(camber.angle(s)), std::cos(camber.angle(s))};
    loop.push_back(length * (line[n] + offset));
    lower.push_back(length * (line[n] - offset));
  }
  if (half.tail > 0) {  // the arc that touches both sides
    const double wedge = std::atan((half(1 - 1e-6) - half(1)) / 1e-6);
    const double radius = half.tail / std::cos(wedge);
    const auto towards = [&](double turn) { return unit_at(camber.exit + turn); };
    const Vec2 centre = line.back() - radius * std::sin(wedge) * towards(0);
    const int parts = count / 10;
    for (int n = 1; n < parts; ++n) {
      loop.push_back(length * (centre + radius * towards((90 * degree - wedge) * (1 - 2.0 * n / parts))));
    }
  } else {
    loop.pop_back();
  }
  loop.insert(loop.end(), lower.rbegin(), lower.rend() - 1);
  return split_loop(loop);
}

class Designer {
 public:
  Designer(const SectionDesign& design, double pitch)
      : design_(design), pitch_(pitch), turbine_(turbine_share(design)), camber_(choose_camber(design)) {
    length_ = design.axial_chord / camber_.points(coarse).back().x;
    const double opening = pitch * std::cos(design.exit_angle);
    tail_ = design.trailing_edge_radius.value_or(std::min(0.003 * length_, 0.015 * opening));
  }

  /// The section of this greatest thickness. Radii are absolute, so the length is found by repetition.
  Section section(double thickness, int count) const {
    const double nose = design_.leading_edge_radius.value_or(std::lerp(1.2, 1.1, turbine_) * thickness *
                                                             std::min(thickness / length_, 0.2));
    double length = length_;
    Section made;
    for (int pass = 0; pass < 5; ++pass) {
      Thickness half{nose / length, tail_ / length, turbine_};
      const auto excess = [&](double fullness) {
        half.fullness = fullness;
        return half.greatest() - thickness / length;
      };
      if (excess(find_root(excess, 0.1 * thickness / length, 4 * thickness / length, 24)) >
          1e-3 * thickness / length) {
        throw InputError(
            fmt::format("edge radii of {:.4g} and {:.4g} m are too large for a blade {:.4g} m thick. "
                        "Reduce them or raise max_thickness",
                        nose, tail_, thickness));
      }
      made = lay_out(camber_, half, length, pass < 4 ? coarse : count);
      length *= design_.axial_chord / made.axial_chord();
    }
    made.move(-1 * made.upper.front());
    const double scale = design_.axial_chord / made.axial_chord();
    for (Polyline* side : {&made.upper, &made.lower}) {
      for (Vec2& point : *side) point = scale * point;
    }
    return made;
  }

  double throat(double thickness) const { return section_facts(section(thickness, coarse), pitch_).throat; }

  /// The least that the edge radii allow.
  double thinnest() const {
    const double nose = design_.leading_edge_radius.value_or(0);
    return std::max({0.01 * length_, 2.5 * tail_, 0.85 * std::sqrt(nose * length_) + tail_});
  }

  /// Turbines thicken with turning, but only while that takes little from the throat.
  double usual_thickness() const {
    const double turning = std::abs(design_.exit_angle - design_.inlet_angle) / (100 * degree);
    const double opening = pitch_ * std::cos(camber_.stagger());
    const double usual = std::min(length_ * std::lerp(0.07, 0.09 + 0.08 * turning, turbine_),
                                  opening * std::lerp(0.14, 0.45, turbine_));
    if (usual <= thinnest()) return thinnest();
    const double least_throat = std::lerp(0.7, 0.88, turbine_) * throat(thinnest());
    const auto room = [&](double thickness) { return throat(thickness) - least_throat; };
    return room(usual) > 0 ? usual : find_root(room, thinnest(), usual, 10);
  }

  double thickness_for(double wanted) const {
    const double thickest =
        std::max(thinnest(), std::min(0.3 * length_, 0.7 * pitch_ * std::cos(camber_.stagger())));
    const double thickness =
        find_root([&](double t) { return throat(t) - wanted; }, thinnest(), thickest, 16);
    if (std::abs(throat(thickness) / wanted - 1) > 1e-3) {
      throw InputError(
          fmt::format("a throat of {:.4g} m cannot be had: with this pitch, exit angle and stagger it "
                      "lies between {:.4g} and {:.4g} m. It is about pitch times cos(exit_angle)",
                      wanted, throat(thickest), throat(thinnest())));
    }
    return thickness;
  }

 private:
  const SectionDesign& design_;
  double pitch_;
  double turbine_;
  Camber camber_;
  double length_ = 0;  ///< of the camber line, nearly
  double tail_ = 0;
};

}  // namespace

Section generate_section(const SectionDesign& design, double pitch) {
  const Designer designer(design, pitch);
  double thickness = 0;
  if (design.max_thickness) {
    thickness = *design.max_thickness;
  } else {
    thickness = design.throat ? designer.thickness_for(*design.throat) : designer.usual_thickness();
  }
  Section section = designer.section(thickness, fine);
  section.inlet_angle = design.inlet_angle;
  section.exit_angle = design.exit_angle;
  return section;
}

}  // namespace bladerow
