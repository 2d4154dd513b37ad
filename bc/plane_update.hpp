#pragma once

#include "bc/boundary_pass.hpp"
#include "bc/inlet.hpp"
#include "bc/mixing_plane.hpp"
#include "bc/non_reflecting.hpp"

// Once a cycle, the states held outside a block's ends move towards the boundary conditions. Each of these
// two passes gives a line, numbered end * nk + k, to a team of threads, with the members of SerialTeam.
namespace bladerow {

/// Pitchwise harmonics that the Hilbert transform resolves, at most.
inline constexpr int most_harmonics = 16;

/// What the first pass finds at a node of an end, for the second.
struct EndNode : LineState {
  double rothalpy = 0;
};

template <class Real>
struct Planes {
  Layout layout;
  Gas<double> gas;
  Field<Real> state;
  Ends<Real> ends;
  const Vec2* pitchwise = nullptr;  ///< the y and z of that direction at each node
  double handedness = 1;
  const LinePlace* places = nullptr;
  LineSums* sums = nullptr;
  EndNode* nodes = nullptr;
  Interleaved<Real, 1> eddy;  ///< as in Viscous
};

template <class Real>
struct IntegrateLines {
  Planes<Real> planes;

  template <class Team>
  BLADEROW_INLINE void operator()(const Team& team, int line) const {
    const Layout& layout = planes.layout;
    const Gas<double>& gas = planes.gas;
    const int end = line / layout.nk;
    const LineSums total = team.template sum<Integral::count>(layout.nj, [&](int j) {
      const int place = line * layout.nj + j;
      const int at = layout.at(end * (layout.ni - 1), j, line % layout.nk);
      const auto inside = planes.state.template load<3, double>(at);
      const auto outside = planes.ends.outside.template load<3, double>(place);
      const Vector3<Real> facing = planes.ends.normal[place];
      const Vec3 normal{facing.x, facing.y, facing.z};
      const Node<double> node = to_node(gas, boundary_state(gas, inside, outside, (2.0 * end - 1) * normal));
      const Vec2 along = planes.pitchwise[place];
      const Vec2 through = planes.places[line].normal;
      const double radial = planes.handedness * (along.x * node.velocity.z - along.y * node.velocity.y);
      const double u = through.x * node.velocity.x + through.y * radial;
      const double v = along.x * node.velocity.y + along.y * node.velocity.z;
      const double w = through.x * radial - through.y * node.velocity.x;
      const double entropy = entropy_of(gas, node.pressure, node.density);
      const double rothalpy = node.enthalpy - planes.places[line].frame * v;
      planes.nodes[place] = {{u, v, w, node.pressure, entropy}, rothalpy};

      const double total_pressure =
          std::exp(gas.gamma / (gas.gamma - 1) * (std::log(1 + (gas.gamma - 1) * node.enthalpy) - entropy));
      const double a = planes.ends.area[place];
      const double m = a * node.density * dot(node.velocity, normal);
      const double size = magnitude(m) + 1e-12 * a;
      return LineSums{{a,
                       m,
                       m * u + a * node.pressure,
                       m * v,
                       m * w,
                       m * node.enthalpy,
                       a * node.density,
                       a * u,
                       a * v,
                       a * w,
                       a * node.pressure,
                       a * entropy,
                       a * rothalpy,
                       a * node.density * v * v,
                       size,
                       size * u,
                       size * v,
                       size * w,
                       size * node.enthalpy,
                       size * total_pressure,
                       planes.eddy.data == nullptr ? 0 : size * planes.eddy(at, 0)}};
    });
    team.each(1, [&](int) { planes.sums[line] = total; });
  }
};

/// A team of one thread.
struct SerialTeam {
  template <class Work>
  void each(int count, const Work& work) const {
    for (int n = 0; n < count; ++n) work(n);
  }
  template <int N, class Term>
  BLADEROW_INLINE Sums<N> sum(int count, const Term& term) const {
    Sums<N> total;
    for (int n = 0; n < count; ++n) total = total + term(n);
    return total;
  }
  template <int N, class Term, class Use>
  void sum_each(int sums, int count, const Term& term, const Use& use) const {
    for (int s = 0; s < sums; ++s) use(s, sum<N>(count, [&](int n) { return term(s, n); }));
  }
};

/// The end of another row that faces one of this row's; no lines if there is none.
struct FacingEnd {
  const LineSums* sums = nullptr;
  const LinePlace* places = nullptr;
  int lines = 0;
};

template <class Real>
struct UpdateLines {
  Planes<Real> planes;
  FacingEnd facing[2];
  const InletLine* inlet = nullptr;
  OutletRule outlet;
  double mean_rate = 0;  ///< the part of each change that is made
  double mixing_rate = 0;
  double harmonic_rate = 0;
  int harmonics = 0;
  const Vec2* basis = nullptr;  ///< cosine and sine at [(end * harmonics + n) * nj + j]
  Vec2* spectrum = nullptr;     ///< room for each line's coefficients

  template <class Team>
  BLADEROW_INLINE void operator()(const Team& team, int line) const {
    const int nj = planes.layout.nj;
    const int end = line / planes.layout.nk;
    const Gas<double>& gas = planes.gas;
    const LinePlace& place = planes.places[line];
    if (end == 0 && planes.eddy.data != nullptr) {
      const auto eddy = static_cast<Real>(
          facing[0].lines == 0 ? inlet[line].eddy
                               : eddy_beside(team, place, facing[0].sums, facing[0].places, facing[0].lines));
      team.each(nj, [&](int j) { planes.eddy(planes.layout.at(0, j, line), 0) = eddy; });
    }
    if (end == 0 && facing[0].lines == 0 && inlet[line].mach > 0) {
      team.each(nj, [&](int j) { hold(line * nj + j, supersonic_inflow(gas, inlet[line], place.slope)); });
      return;
    }
    const LineMean mean(gas, planes.sums[line]);
    const Harmonics field(gas, mean, place.frame);
    const EndNode* nodes = planes.nodes + line * nj;
    const Vec2* waves = basis + end * harmonics * nj;
    Vec2* coefficients = spectrum + line * most_harmonics;
    const auto signal = [&](int j) {
      return end == 0 ? nodes[j].pressure - mean.pressure : field.leaving(mean, nodes[j] - mean);
    };
    const int resolved = field.subsonic > 0 ? harmonics : 0;
    team.template sum_each<2>(
        resolved, nj,
        [&](int n, int j) {
          const double part = signal(j) * planes.ends.area[line * nj + j];
          return Sums<2>{{part * waves[n * nj + j].x, part * waves[n * nj + j].y}};
        },
        [&](int n, const Sums<2>& total) {
          coefficients[n] = {total.of[0], total.of[1]};
        });
    const auto variation = [&](int j) {
      double transformed = 0;
      for (int n = 0; n < resolved; ++n) {
        transformed += coefficients[n].x * waves[n * nj + j].y - coefficients[n].y * waves[n * nj + j].x;
      }
      transformed *= 2 / planes.sums[line].of[Integral::area];
      const LineState departure = nodes[j] - mean;
      if (end == 0)
        return field.inlet_change(gas, mean, departure, nodes[j].rothalpy - mean.rothalpy, transformed);
      return upstream_wave(mean, field.outlet_pressure(mean, signal(j), transformed) - departure.pressure);
    };

    // A supersonic exit is shown the whole back pressure, which may be enough to push a shock in.
    const bool supersonic = end == 1 && mean.u * mean.u > mean.sound_squared;
    const bool mixes = (end == 0 ? facing[0] : facing[1]).lines > 0;
    const double rate = mixes ? mixing_rate : mean_rate;
    const LineState shift = (supersonic ? 1 : rate) * mean_change(team, line, mean);
    const double stopped = mixes && place.whole != 1 ? 1 - field.strength : 0;
    team.each(nj, [&](int j) {
      LineState change = shift + harmonic_rate * variation(j);
      if (stopped > 0) change = change + harmonic_rate * stopped * evening(mean, nodes[j] - mean, end);
      const double size = gas.gamma * change.pressure / pressure_ratio(gas, nodes[j].pressure);
      if (size < -0.2 || (size > 0.2 && !supersonic)) change = (0.2 / magnitude(size)) * change;
      hold(line * nj + j, nodes[j] + change);
    });
  }

 private:
  template <class Team>
  BLADEROW_INLINE LineState mean_change(const Team& team, int line, const LineMean& mean) const {
    const int nk = planes.layout.nk;
    const FacingEnd other = line < nk ? facing[0] : facing[1];
    if (other.lines > 0) {
      const LineState difference = mismatch(team, planes.gas, planes.sums[line], planes.places[line],
                                            other.sums, other.places, other.lines);
      if (line < nk) return entering_downstream(mean, difference);
      const LineState change = entering_upstream(mean, difference);
      return planes.places[line].whole == 1 ? change
                                            : change + upstream_wave(mean, mass_trim(team, line, mean));
    }
    if (line < nk)
      return inlet_change(planes.gas, inlet[line], planes.places[line].slope, planes.sums[line], mean);
    return outlet_change(team, planes.gas, outlet, planes.sums + nk, planes.places + nk, nk, line - nk, mean);
  }

  /// Where the two sides' lines differ, each side's own waves can vanish and yet leave the mass flows apart,
  /// by more the more the flow is sheared along the span. On a bent or swept plane this rise in pressure
  /// replaces the mean of the waves that go upstream with the one that makes the mass flows equal.
  template <class Team>
  BLADEROW_INLINE double mass_trim(const Team& team, int line, const LineMean& mean) const {
    const int nk = planes.layout.nk;
    const FacingEnd other = facing[1];
    const Sums<3> own = team.template sum<3>(nk, [&](int k) {
      const LineSums& sums = planes.sums[nk + k];
      const LineState difference = mismatch(SerialTeam{}, planes.gas, sums, planes.places[nk + k], other.sums,
                                            other.places, other.lines);
      const double area = sums.of[Integral::area];
      return Sums<3>{{area, sums.of[Integral::mass_flux],
                      area * entering_upstream(LineMean(planes.gas, sums), difference).pressure}};
    });
    const Sums<2> beside = team.template sum<2>(other.lines, [&](int k) {
      return Sums<2>{{other.sums[k].of[Integral::area], other.sums[k].of[Integral::mass_flux]}};
    });
    const double excess = own.of[1] / own.of[0] -
                          beside.of[1] / beside.of[0] * other.places[0].whole / planes.places[line].whole;
    return excess * mean.z.along / mean.density - own.of[2] / own.of[0];
  }

  BLADEROW_INLINE void hold(int place, const LineState& state) const {
    const Vec2 along = planes.pitchwise[place];
    const Vec2 through = planes.places[place / planes.layout.nj].normal;
    const double w = planes.handedness * (through.x * state.w + through.y * state.u);
    const Vec3 velocity{through.x * state.u - through.y * state.w, along.x * state.v - along.y * w,
                        along.y * state.v + along.x * w};
    const double density = density_of(planes.gas, state.pressure, state.entropy);
    planes.ends.outside.store(place, to_conserved(planes.gas, density - 1, velocity, state.pressure));
  }
};

}  // namespace bladerow
