#include "mesh/splitter_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "mesh/errors.hpp"
#include "mesh/loft.hpp"

namespace bladerow {
namespace {

/// A blade on one spanwise surface: y or theta against x.
struct Cut {
  Polyline upper;
  Polyline lower;

  double middle(double x) const { return (ordinate(upper, x) + ordinate(lower, x)) / 2; }
};

template <class Drop>
Cut cut_of(const std::vector<LoftLine>& lines, double span_fraction, const Drop& drop) {
  Cut cut;
  for (const LoftLine& line : lines) {
    const double along = (1 - std::cos(180 * degree * static_cast<double>(cut.upper.size()) /
                                       (static_cast<double>(lines.size()) - 1))) /
                         2;
    const Station at = line.at(span_fraction, drop(along));
    cut.upper.push_back({at.x, at.upper});
    cut.lower.push_back({at.x, at.lower});
  }
  return cut;
}

/// A mesh line up the span on which one or more edges lie: its x at each k.
using EdgeLine = std::vector<double>;

/// The main blade's two come first.
class EdgeLines {
 public:
  std::vector<EdgeLine> lines;
  double shift = 0;  ///< as BlockPlan::edge_shift

  /// The number of the line that an edge is given. One that all but lies on another's shares it.
  std::size_t add(const EdgeLine& edge, const BlockPlan& plan, const Surfaces& surfaces,
                  const std::string& name) {
    for (std::size_t n = 0; n < lines.size() && lines.size() > 1; ++n) {
      std::vector<double> leads;  // in chords
      for (std::size_t k = 0; k < edge.size(); ++k)
        leads.push_back((edge[k] - lines[n][k]) / (lines[1][k] - lines[0][k]));
      const auto [least, most] = std::ranges::minmax(leads);
      constexpr double clear = 0.01;
      const bool apart = (least > clear && n != 1) || (most < -clear && n != 0);
      const auto k = static_cast<int>(
          std::ranges::max_element(leads, {}, [](double lead) { return std::abs(lead); }) - leads.begin());
      if (std::abs(leads[k]) < (apart ? 0.025 : 0.08)) {
        shift = std::max(shift, std::abs(edge[k] - lines[n][k]));
        return n;
      }
      if (apart) continue;
      throw InputError(
          fmt::format("{}, near {}, {}. A splitter must lie within the main blade's chord, with each edge "
                      "either on another "
                      "blade's or clear of it all along the span",
                      name, plan.path.where(edge[k], surfaces.height(plan.path, edge[k], k, 0.5)),
                      n < 2 ? "reaches the main blade's edge or beyond" : "crosses another splitter's edge"));
    }
    lines.push_back(edge);
    return lines.size() - 1;
  }
};

/// The count of cells up to each x, where they are as fine as the finest that any blade asks for. `nodes` is
/// each blade's own spacing.
Polyline counted_cells(const std::vector<std::vector<double>>& nodes) {
  constexpr double growth = 0.1;  // from one such cell to the next, away from a blade
  const double chord = nodes[0].back() - nodes[0].front();
  Polyline counts = {{nodes[0].front(), 0}};
  for (double x = nodes[0].front(); x < nodes[0].back();) {
    double size = chord;
    for (const std::vector<double>& own : nodes) {
      const auto next = std::upper_bound(own.begin() + 1, own.end() - 1, x);
      size = std::min(size, (*next - *(next - 1)) * std::sqrt(chord / (own.back() - own.front())) +
                                growth * std::abs(x - std::clamp(x, own.front(), own.back())));
    }
    x += std::max(size / 4, 1e-6 * chord);
    counts.push_back({x, counts.back().y + 1});
  }
  return counts;
}

/// The i of each of these rising x, in steps of 4 or 2 where there is room, so that multigrid keeps them.
std::vector<int> edge_indices(const std::vector<double>& xs, const Polyline& counts,
                              const BladeRange& blade) {
  const int cells = blade.trailing - blade.leading;
  const int last = static_cast<int>(xs.size()) - 1;
  if (cells < 2 * last)
    throw InputError(
        fmt::format("{} cells along the blade are too few for its splitters. Raise mesh.nodes", cells));
  const int unit = cells >= 24 * last ? 4 : 2;
  std::vector<int> indices = {blade.leading};
  for (int n = 1; n < last; ++n) {
    const auto wanted =
        static_cast<int>(unit * std::lround(cells * ordinate(counts, xs[n]) / counts.back().y / unit));
    indices.push_back(
        std::clamp(blade.leading + wanted, indices.back() + 2, blade.trailing - 2 * (last - n)));
  }
  indices.push_back(blade.trailing);
  return indices;
}

/// Ahead of and behind a splitter, its seam keeps the share of the passage that its edge has.
void continue_seam(BlockPlan& splitter, const BlockPlan& main) {
  const BladeRange& blade = splitter.frame.blade;
  for (int k = 0; k < main.frame.shape.nk; ++k) {
    for (int i = 0; i < main.frame.shape.ni; ++i) {
      const int edge = std::clamp(i, blade.leading, blade.trailing);
      if (i == edge) continue;
      const PitchLine& beside = main.line(edge, k);
      PitchLine line = main.line(i, k);
      line.first = std::lerp(line.first, line.last,
                             (splitter.line(edge, k).first - beside.first) / (beside.last - beside.first));
      line.last = line.first + main.frame.pitch;
      splitter.line(i, k) = line;
    }
  }
}

}  // namespace

void order_splitters(RowGeometry& row, const FlowPath& path, double pitch) {
  if (row.given_splitters.empty()) return;
  const Cut main = cut_of(loft_lines(row.given, path, 64), 0.5, [](double) { return 0.0; });
  std::vector<std::pair<double, std::size_t>> places;
  for (BladeStack& splitter : row.given_splitters) {
    const Station at = LoftLine(splitter, path, 0.5).at(0.5);
    const double beyond = ((at.upper + at.lower) / 2 - main.middle(at.x)) / pitch;
    splitter.turn -= pitch * std::floor(beyond);
    places.emplace_back(beyond - std::floor(beyond), places.size());
  }
  std::ranges::sort(places);
  std::vector<BladeStack> sorted;
  sorted.reserve(places.size());
  for (const auto& [place, number] : places) sorted.push_back(std::move(row.given_splitters[number]));
  row.given_splitters = std::move(sorted);
}

std::vector<BlockPlan> plan_blades(
    const BlockPlan& plan, const RowGeometry& row, const Surfaces& surfaces,
    const std::function<std::vector<double>(const BladeStack&, int cells)>& fractions) {
  const int nk = plan.frame.shape.nk;
  const BladeRange& main = plan.frame.blade;
  std::vector<const BladeStack*> stacks = {&row.meshed};
  for (const BladeStack& splitter : row.meshed_splitters) stacks.push_back(&splitter);

  std::vector<std::vector<Cut>> cuts;
  std::vector<std::array<std::size_t, 2>> ends;
  std::vector<std::vector<double>> spacings;
  EdgeLines edges;
  for (const BladeStack* stack : stacks) {
    const std::vector<LoftLine> lines = loft_lines(*stack, plan.path, 500);
    std::array<EdgeLine, 2> own;
    std::vector<Cut>& cut = cuts.emplace_back();
    for (int k = 0; k < nk; ++k) {
      cut.push_back(
          cut_of(lines, surfaces.fractions[k], [&](double along) { return surfaces.drop(k, along); }));
      own[0].push_back(cut.back().upper.front().x);
      own[1].push_back(cut.back().upper.back().x);
    }
    ends.push_back({edges.add(own[0], plan, surfaces, "a splitter's leading edge"),
                    edges.add(own[1], plan, surfaces, "a splitter's trailing edge")});
    const double from = edges.lines[ends.back()[0]][nk / 2];
    const double to = edges.lines[ends.back()[1]][nk / 2];
    if (!(to > from))
      throw InputError("a splitter is too short to mesh. Give it a tenth of the main blade's chord");
    for (double& x : spacings.emplace_back(fractions(*stack, 200))) x = std::lerp(from, to, x);
  }

  std::vector<std::size_t> order(edges.lines.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t n) { return edges.lines[n][nk / 2]; });
  std::vector<double> xs;
  xs.reserve(order.size());
  for (const std::size_t n : order) xs.push_back(edges.lines[n][nk / 2]);
  const Polyline counts = counted_cells(spacings);
  Polyline places;
  for (const Vec2 knot : counts) places.push_back({knot.y, knot.x});
  const std::vector<int> indices = edge_indices(xs, counts, main);
  const std::vector<double> plain = fractions(row.meshed, main.trailing - main.leading);

  std::vector<BlockPlan> blades(stacks.size(), plan);
  blades[0].edge_shift = edges.shift;
  for (std::size_t b = 0; b < blades.size(); ++b) {
    const auto index = [&](int end) {
      return indices[std::ranges::find(order, ends[b][end]) - order.begin()];
    };
    const BladeRange blade = blades[b].frame.blade = {index(0), index(1), main.tip, main.root};
    for (int i = blade.leading; i <= blade.trailing; ++i) {
      const std::size_t part =
          std::upper_bound(indices.begin() + 1, indices.end() - 1, i) - indices.begin() - 1;
      const double count = std::lerp(ordinate(counts, xs[part]), ordinate(counts, xs[part + 1]),
                                     1.0 * (i - indices[part]) / (indices[part + 1] - indices[part]));
      const double share = order.size() == 2
                               ? plain[i - main.leading]
                               : (ordinate(places, count) - xs[part]) / (xs[part + 1] - xs[part]);
      for (int k = 0; k < nk; ++k) {
        const double x = std::lerp(edges.lines[order[part]][k], edges.lines[order[part + 1]][k], share);
        const auto along = [&](std::size_t of) {
          return (x - edges.lines[ends[of][0]][k]) /
                 (edges.lines[ends[of][1]][k] - edges.lines[ends[of][0]][k]);
        };
        const Cut& cut = cuts[b][k];
        const double own_x = std::lerp(cut.upper.front().x, cut.upper.back().x, along(b));
        const bool edge = i == blade.leading || i == blade.trailing;
        blades[b].line(i, k) = {x, surfaces.height(plan.path, x, k, along(0)),
                                edge ? cut.middle(own_x) : ordinate(cut.upper, own_x),
                                (edge ? cut.middle(own_x) : ordinate(cut.lower, own_x)) + plan.frame.pitch};
      }
    }
  }
  return blades;
}

BlockPlan join_channels(std::vector<BlockPlan> blades) {
  BlockPlan plan = blades[0];
  if (blades.size() == 1) return plan;
  const auto [ni, nj, nk] = plan.frame.shape;
  const int channels = static_cast<int>(blades.size());
  const double pitch = plan.frame.pitch;
  for (int n = 1; n < channels; ++n) {
    continue_seam(blades[n], blades[0]);
    // Cells are shared out half by width and half evenly, since every channel has two walls.
    const BladeRange& blade = blades[n].frame.blade;
    const int i = (blade.leading + blade.trailing) / 2;
    const PitchLine& own = blades[n].line(i, nk / 2);
    const PitchLine& main = blades[0].line(i, nk / 2);
    const double share =
        ((own.first + own.last - main.first - main.last) / (2 * pitch) + 1.0 * n / channels) / 2;
    const int unit = nj > 16 * channels ? 4 : 2;
    const int before = n > 1 ? plan.frame.splitters.list[n - 2].j - (n - 2) : 0;
    const int cells = std::clamp(static_cast<int>(unit * std::lround(share * (nj - 1) / unit)), before + 3,
                                 nj - 1 - 3 * (channels - n));
    plan.frame.splitters.add({cells + n - 1, blade});
  }
  plan.frame.shape.nj += channels - 1;
  plan.lines.resize(plan.lines.size() * channels);
  for (int n = 0; n < channels; ++n) {
    for (int k = 0; k < nk; ++k) {
      for (int step = 0; step < ni; ++step) {
        // From the splitter's nose, so that a refusal names a place on it and not on the seam ahead.
        const int i = (blades[std::max(n, 1)].frame.blade.leading + step) % ni;
        PitchLine& line = plan.line(i, k, n) = blades[n].line(i, k);
        line.last = n + 1 < channels ? blades[n + 1].line(i, k).last - pitch : blades[0].line(i, k).last;
        if (line.last - line.first > 0.02 * pitch / channels) continue;
        throw InputError(
            fmt::format("a splitter touches {} near {}. Check its position or its theta, and that "
                        "blade_count counts only the main blades",
                        n == 0 || n + 1 == channels ? "the main blade" : "another",
                        plan.path.where(line.x, line.height)));
      }
    }
  }
  return plan;
}

}  // namespace bladerow
