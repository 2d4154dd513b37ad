#pragma once

#include "physics/flux.hpp"
#include "physics/wall_mixing.hpp"
#include "src/backends/cpu/pack.hpp"
#include "src/backends/cpu/strip.hpp"

namespace bladerow {

/// The interior pass on a strip, marched along k with everything in between kept in scratch. Loops along i
/// run over whole packs; what the lanes beyond a row's end compute is finite, and masked or never read.
/// The long loops work from their own copy of the step, which no store can change, so that what follows from
/// it is worked out once. `Plain` promises Step::plain().
template <class Real, int Bytes, int Dim, bool Moving, bool Viscid, bool Plain = false>
class StripMarch {
 public:
  BLADEROW_INLINE StripMarch(const Step<Real>& step, Strip strip, Real* scratch)
      : step_(step),
        strip_(strip),
        pitch_(step.grid.row + row_alignment),
        scratch_(scratch + row_alignment) {}

  BLADEROW_INLINE void run() {
    const int ni = step_.grid.ni;
    for (int i = 0; i < step_.grid.row; ++i) {
      spare(has_cell)[i] = i < ni - 1 ? 1 : 0;
      spare(inner)[i] = i > 0 && i < ni - 1 ? 1 : 0;
    }
    if constexpr (Dim == 2) {
      load_plane(0);
      sum_layer(0);
      finish_plane(0);
      return;
    }
    const int first = strip_.k_begin - 1;
    for (int k = first - 1; k <= first + 1; ++k) load_plane(k);
    if (first >= 0) span_faces(first);
    for (int k = first; k < strip_.k_end; ++k) {
      load_plane(k + 2);
      sum_layer(k);
      if (k > first) {
        finish_plane(k);
      } else {
        for (int j = strip_.j_begin; j < strip_.j_end; ++j) span_edges(j, k, kept(span_flux, j));
      }
    }
  }

 private:
  using T = Pack<Real, Bytes>;
  // Scratch rows, by their first. These are kept for each row of the strip:
  static constexpr int nodes = 0, k_faces = 24, cells = 34, span_flux = 44;
  // and these only for the row in hand.
  static constexpr int has_cell = 0, inner = 1, flag_a = 2, flag_b = 3, i_faces = 4, j_faces = 9, i_flux = 14,
                       j_flux = 20, sums = 26;

  BLADEROW_INLINE Real* spare(int first) const { return scratch_ + first * pitch_; }
  BLADEROW_INLINE Real* kept(int first, int j) const {
    return spare(scratch_besides - 4 * scratch_per_row - 2 + (j - strip_.j_begin + 2) * scratch_per_row +
                 first);
  }
  BLADEROW_INLINE Real* node_row(int j, int k) const { return kept(nodes + 6 * (k & 3), j); }

  BLADEROW_INLINE T get(const Real* row, int n) const {
    return Dim == 2 && n == 3 ? T(0) : T::load(row + n * pitch_);
  }
  BLADEROW_INLINE void put(Real* row, int n, T value) const {
    if (Dim == 3 || n != 3) value.store(row + n * pitch_);
  }
  BLADEROW_INLINE Conserved<T> five(const Real* row) const {
    return {get(row, 0), {get(row, 1), get(row, 2), get(row, 3)}, get(row, 4)};
  }
  BLADEROW_INLINE Residual<T> six(const Real* row) const { return {five(row), get(row, 5)}; }
  BLADEROW_INLINE Node<T> node(const Real* row) const {
    return {{get(row, 1), get(row, 2), get(row, 3)}, get(row, 0), get(row, 4), get(row, 5)};
  }
  BLADEROW_INLINE Corners<T> at(const Real* row) const { return corner(node(row)); }
  BLADEROW_INLINE void put(Real* row, const Conserved<T>& value) const {
    put(row, 0, value.mass);
    put(row, 1, value.momentum.x);
    put(row, 2, value.momentum.y);
    put(row, 3, value.momentum.z);
    put(row, 4, value.energy);
  }
  BLADEROW_INLINE void put(Real* row, const Residual<T>& value) const {
    put(row, value.net);
    put(row, 5, value.weight);
  }
  BLADEROW_INLINE Vector3<T> area(int axis, int index) const {
    return step_.grid.template area<Dim, T>(axis, index);
  }
  BLADEROW_INLINE T sweep(int i, int k) const {
    return Moving ? T::load(step_.grid.sweep + k * step_.grid.row + i) : T(0);
  }

  BLADEROW_INLINE T diffusion(int axis, int index) const {
    return Viscid ? step_.diffusion.template number<T>(index, axis) : T(0);
  }

  /// The entries before a row and after its last pack are read by neighbours, and may hold anything from an
  /// earlier task.
  BLADEROW_INLINE void clear_margins(Real* row, int count) const {
    const int end = (step_.grid.ni + T::lanes - 1) / T::lanes * T::lanes;
    for (int n = 0; n < count; ++n)
      row[n * pitch_ - 1] = row[n * pitch_ + end] = row[n * pitch_ + end + 1] = 0;
  }

  void load_plane(int k) {
    const Grid<Real>& grid = step_.grid;
    for (int j = strip_.j_begin - 2; j < strip_.j_end + 2; ++j) {
      Real* row = node_row(j, k);
      const int from = grid.at(0, grid.wrap(j), bounded(k, 0, grid.nk - 1));
      for (int i = 0; i < grid.ni; i += T::lanes) {
        const Node<T> value = to_node(step_.gas, grid.unwrap(j, step_.from.template load<Dim, T>(from + i)));
        put(row + i, Residual<T>{{value.pressure, value.velocity, value.enthalpy}, value.density});
      }
      clear_margins(row, 6);
    }
  }

  /// The rows of cells that touch the strip's nodes.
  BLADEROW_INLINE int first_cell() const { return strip_.j_begin > 0 ? strip_.j_begin - 1 : 0; }
  BLADEROW_INLINE int end_cell() const {
    return strip_.j_end < step_.grid.nj ? strip_.j_end : step_.grid.nj - 1;
  }

  void span_faces(int k) {
    const Grid<Real>& grid = step_.grid;
    const T open(k > 0 && k < grid.nk - 1 ? 1 : 0);
    for (int j = first_cell(); j < end_cell(); ++j) {
      const Real* near = node_row(j, k);
      const Real* far = node_row(j + 1, k);
      Real* faces = kept(k_faces + 5 * (k & 1), j);
      for (int i = 0; i < grid.ni; i += T::lanes) {
        const Corners<T> all = (at(near + i) + at(far + i)) + (at(near + i + 1) + at(far + i + 1));
        put(faces + i,
            face_flux<3, false, !Plain>(all, {area(2, grid.at(i, j, k)), open, T(0), T(step_.recoil(k))}));
      }
    }
  }

  /// The flux through the pitchwise faces of row j, between planes k and k + 1.
  BLADEROW_INLINE Conserved<T> pitch_face(int i, int j, int k) const {
    const Real* low = node_row(j, k) + i;
    const Real* high = node_row(j, k + 1) + i;
    Corners<T> all = at(low) + at(low + 1);
    if constexpr (Dim == 3) all = all + (at(high) + at(high + 1));
    const Vector3<T> face = area(1, step_.grid.at(i, j, k));
    if (j > 0 && j < step_.grid.nj - 1) return face_flux<Dim, Moving, false>(all, {face, T(1), sweep(i, k)});
    return face_flux<Dim, Moving, true>(all,
                                        {face, T::load(spare(flag_a) + i), sweep(i, k), T(step_.recoil(j))});
  }

  /// The residuals of the cells between planes k and k + 1; zero where there are none.
  void sum_layer(int k) {
    const Grid<Real>& grid = step_.grid;
    const bool exists = Dim == 2 || (k >= 0 && k < grid.nk - 1);
    for (int j = strip_.j_begin - 1; j < strip_.j_end; ++j) {
      Real* sum = kept(cells + 5 * (k & 1), j);
      clear_margins(sum, 5);
      if (exists && j >= 0 && j < grid.nj - 1) continue;
      for (int i = 0; i < grid.ni; i += T::lanes) put(sum + i, Conserved<T>{});
    }
    if (Dim == 3 && k + 1 < grid.nk) span_faces(k + 1);
    if (!exists) return;
    const auto mark_walls = [&](int j) {
      for (int i = 0; i < grid.row; ++i) spare(flag_a)[i] = grid.side(j).wall_face(i, k) ? 0 : 1;
    };
    if (first_cell() == 0) mark_walls(0);
    Real* across_i = spare(i_faces);
    Real* across_j = spare(j_faces);
    clear_margins(across_i, 5);
    for (int i = 0; i < grid.ni; i += T::lanes) put(across_j + i, pitch_face(i, first_cell(), k));
    if (end_cell() == grid.nj - 1) mark_walls(grid.nj - 1);
    for (int j = first_cell(); j < end_cell(); ++j) {
      for (int i = 0; i < grid.ni; i += T::lanes) {
        Corners<T> all = at(node_row(j, k) + i) + at(node_row(j + 1, k) + i);
        if constexpr (Dim == 3) all = all + (at(node_row(j, k + 1) + i) + at(node_row(j + 1, k + 1) + i));
        put(across_i + i, face_flux<Dim, false, false>(all, {area(0, grid.at(i, j, k))}));
      }
      Real* sum = kept(cells + 5 * (k & 1), j);
      const Real* below = kept(k_faces + 5 * (k & 1), j);
      const Real* above = kept(k_faces + 5 * (~k & 1), j);
      for (int i = 0; i < grid.ni; i += T::lanes) {
        const Conserved<T> next = pitch_face(i, j + 1, k);
        Conserved<T> net = (five(across_i + i) - five(across_i + i + 1)) + (five(across_j + i) - next);
        if constexpr (Dim == 3) net = net + (five(below + i) - five(above + i));
        put(across_j + i, next);
        put(sum + i, T::load(spare(has_cell) + i) * net);
      }
    }
  }

  /// Puts each edge's flux in `row`, after adding it and the one that was there to the sums.
  template <class Flux>
  BLADEROW_INLINE void pass_edges(Real* row, bool exist, const Flux& flux) const {
    for (int i = 0; i < step_.grid.ni; i += T::lanes) {
      const Residual<T> above = exist ? flux(i) : Residual<T>{};
      Residual<T> sum = six(spare(sums) + i);
      add_edges(sum, above, six(row + i));
      put(spare(sums) + i, sum);
      put(row + i, above);
    }
  }

  /// Asks for a pack's share of the cache lines that hold its node's numbers in a later plane. The edges'
  /// loops do this, since they alone have time to spare for memory.
  template <int N>
  BLADEROW_INLINE void ask_ahead(const Interleaved<Real, N>& array, int index, int k, int planes) const {
    if (Dim == 2 || k + planes >= step_.grid.nk) return;
    constexpr int line = 64 / sizeof(Real);
    const Real* first = array.data + static_cast<std::size_t>(index + planes * step_.grid.plane()) * N;
#pragma GCC unroll 12
    for (int n = 0; n < N * T::lanes; n += line) __builtin_prefetch(first + n, 0, 2);
  }

  void span_edges(int j, int k, Real* row) {
    const Step<Real> step = step_;
    const Grid<Real>& grid = step.grid;
    pass_edges(row, k >= 0 && k < grid.nk - 1, [&](int i) BLADEROW_LAMBDA {
      const int index = grid.at(i, j, k);
      ask_ahead(grid.areas, index, k, 2);
      const Edge<T> edge{area(2, index),
                         grid.template edge<T>(2, index),
                         T(k > 0 ? 1 : 0),
                         T(k < grid.nk - 2 ? 1 : 0),
                         T(0),
                         Viscid ? diffusion(2, index) : T::load(grid.mixing + k * grid.row + i),
                         Viscid ? grid.template edge<T>(0, index) : T(0)};
      return edge_flux < false, Viscid ? Diffusing::across : Diffusing::span,
             Plain > (step.gas, step.dissipation, node(node_row(j, k - 1) + i), node(node_row(j, k) + i),
                      node(node_row(j, k + 1) + i), node(node_row(j, k + 2) + i), edge);
    });
  }

  void pitch_edges(int j, int k) {
    const Step<Real> step = step_;
    const Grid<Real>& grid = step.grid;
    if (j == 0 || j == grid.nj - 2) {
      for (int i = 0; i < grid.row; ++i) spare(flag_b)[i] = grid.side(j).twin(i, k) ? 1 : 0;
    }
    pass_edges(spare(j_flux), j >= 0 && j < grid.nj - 1, [&](int i) BLADEROW_LAMBDA {
      const int index = grid.at(i, j, k);
      const T twin = T::load(spare(flag_b) + i);
      ask_ahead(step.from, index, k, 3);
      const Edge<T> edge{area(1, index),
                         grid.template edge<T>(1, index),
                         j == 0 ? twin : T(1),
                         j == grid.nj - 2 ? twin : T(1),
                         sweep(i, k),
                         diffusion(1, index),
                         Viscid ? grid.template edge<T>(0, index) : T(0)};
      return pitchwise_edge_flux<Dim, Moving, Plain, Viscid>(
          step, index, j, node(node_row(j - 1, k) + i), node(node_row(j, k) + i),
          node(node_row(j + 1, k) + i), node(node_row(j + 2, k) + i), edge);
    });
  }

  /// Starts a row's sums with its cells and its streamwise edges.
  void start_sums(int j, int k) {
    const Step<Real> step = step_;
    const Grid<Real>& grid = step.grid;
    const Real* row = node_row(j, k);
    Real* flux = spare(i_flux);
    clear_margins(flux, 6);
    for (int i = 0; i < grid.ni; i += T::lanes) {
      const int index = grid.at(i, j, k);
      ask_ahead(step.history, index, k, 0);
      ask_ahead(step.to, index, k, 0);
      const Edge<T> edge{area(0, index),
                         grid.template edge<T>(0, index),
                         T::load(spare(inner) + i),
                         T::load(spare(inner) + i + 1),
                         T(0),
                         diffusion(0, index)};
      put(flux + i, edge_flux < false, Viscid ? Diffusing::along : Diffusing::none,
          Plain > (step.gas, step.dissipation, node(row + i - 1), node(row + i), node(row + i + 1),
                   node(row + i + 2), edge));
    }
    const auto layer = [&](int parity, int i) BLADEROW_LAMBDA {
      const Real* near = kept(cells + 5 * parity, j - 1) + i;
      const Real* far = kept(cells + 5 * parity, j) + i;
      return (five(near - 1) + five(near)) + (five(far - 1) + five(far));
    };
    for (int i = 0; i < grid.ni; i += T::lanes) {
      Residual<T> sum{Dim == 3 ? layer(0, i) + layer(1, i) : layer(0, i), T(0)};
      add_edges(sum, six(flux + i), six(flux + i - 1));
      put(spare(sums) + i, sum);
    }
  }

  void finish_plane(int k) {
    const Step<Real> step = step_;
    const Grid<Real>& grid = step.grid;
    clear_margins(spare(inner), 1);
    pitch_edges(strip_.j_begin - 1, k);
    for (int j = strip_.j_begin; j < strip_.j_end; ++j) {
      start_sums(j, k);
      pitch_edges(j, k);
      if constexpr (Dim == 3) span_edges(j, k, kept(span_flux, j));
      const bool side = j == 0 || j == grid.nj - 1;
      for (int i = 0; i < grid.ni; i += T::lanes) {
        const int index = grid.at(i, j, k);
        const T deferred = T(1) - T::load(spare(inner) + i) + (side ? T::load(spare(flag_b) + i) : T(0));
        const bool last = i + T::lanes >= grid.ni;
        finish_node<Dim, Moving, Plain, Viscid>(step, index, step.from.template load<Dim, T>(index),
                                                node(node_row(j, k) + i),
                                                previous_change<Dim, T>(step, index), six(spare(sums) + i),
                                                deferred.nonzero(side || i == 0 || last));
      }
      // The padding stays at rest.
      for (int i = grid.ni; i % T::lanes != 0; ++i) step.to.store(grid.at(i, j, k), Conserved<Real>{});
    }
  }

  const Step<Real> step_;
  const Strip strip_;
  const int pitch_;
  Real* const scratch_;
};

}  // namespace bladerow
