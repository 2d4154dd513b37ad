#include "src/post/report/parts.hpp"

#include <fmt/format.h>

#include "src/post/averages.hpp"
#include "src/post/locator.hpp"
#include "src/post/report/views.hpp"

namespace bladerow::report {
namespace {

/// 0.5, or the wall that stands for mid-span in a half-span model.
double free_stream_span(const Solution& solution) {
  const int top = solution.mesh.front().shape.nk - 1;
  const MeanState middle = average_line(solution, 0, 0, top / 2).figures;
  const auto has_layer = [&](int k) {
    const double deficit = middle.total_pressure - average_line(solution, 0, 0, k).figures.total_pressure;
    return deficit > 0.05 * (middle.total_pressure - middle.static_pressure);
  };
  return has_layer(0) == has_layer(top) ? 0.5 : has_layer(0) ? 1 : 0;
}

/// Arrows on an even grid, with lengths in m/s.
std::vector<plot::Arrow> velocity_arrows(const Solution& solution, std::size_t row, const Sheet& sheet,
                                         double spacing) {
  const CrossView view(solution.mesh, sheet);
  const SecondaryFlow flow(solution, row, sheet);
  const auto place = [&](double pitch, double span) {
    return view.place(sheet.across(sheet.coordinates, pitch, span));
  };
  const auto count = [&](Vec2 length) {
    return std::clamp(static_cast<int>(std::lround(norm(length) / spacing)), 3, 40);
  };
  const int columns = count(place(1, 0.5) - place(0, 0.5));
  const int rows = count(place(0.5, 1) - place(0.5, 0));
  std::vector<plot::Arrow> arrows;
  for (int k = 0; k < rows; ++k) {
    for (int j = 0; j < columns; ++j) {
      const double pitch = (j + 0.5) / columns;
      const double span = (k + 0.5) / rows;
      const Vec2 from = place(pitch, span);
      const Vec2 outwards = solution.mesh[row].annular && !sheet.bent ? (1 / norm(from)) * from : Vec2{0, 1};
      const Vec2 velocity = flow.at(pitch, span);
      arrows.push_back({from, from + velocity.x * Vec2{outwards.y, -outwards.x} + velocity.y * outwards});
    }
  }
  return arrows;
}

/// Makes nearly all the arrows shorter than two spacings, and centres each on its point.
void scale_arrows(std::vector<plot::Plot>& plots, double spacing, double primary_speed) {
  std::vector<double> speeds;
  for (const plot::Plot& plot : plots) {
    for (const plot::Arrow& arrow : plot.arrows) {
      if (std::isfinite(norm(arrow.to - arrow.from))) speeds.push_back(norm(arrow.to - arrow.from));
    }
  }
  if (speeds.empty()) return;
  std::ranges::sort(speeds);
  const double fast = std::max({1e-9, speeds[speeds.size() * 99 / 100], 0.03 * primary_speed});
  const double scale = 1.7 * spacing / fast;
  const double key = plot::round_step(0.6 * fast);
  for (plot::Plot& plot : plots) {
    for (plot::Arrow& arrow : plot.arrows) {
      const Vec2 half = scale / 2 * (arrow.to - arrow.from);
      arrow = {arrow.from - half, arrow.from + half};
    }
    plot.key_arrow = scale * key;
    plot.key_arrow_label = fmt::format("{:g} m/s", key);
  }
}

}  // namespace

std::vector<LossPlane> loss_planes(const Block& block) {
  std::vector<LossPlane> planes{{"Inlet", mesh_plane_sheet(block, 0)}};
  for (const double fraction : {0.35, 0.7, 1.0}) {
    planes.push_back({percent(fraction) + (has_blade(block) ? " " + chord_name(block) : " of the length"),
                      axial_sheet(block, fraction)});
  }
  return planes;
}

SecondaryFlow::SecondaryFlow(const Solution& solution, std::size_t row, const Sheet& sheet)
    : sheet_(sheet), reference_spans_(0.3, 0.7) {
  const Block& block = solution.mesh[row];
  if (!block.annular) reference_spans_.first = reference_spans_.second = free_stream_span(solution);
  velocities_ = sheet.sample([&](std::size_t node) {
    const auto [i, j, k] = block.shape.indices(node);
    const Vec3 along = to_passage_coordinates(block, block.at(std::min(i + 1, block.shape.ni - 1), 0, k)) -
                       to_passage_coordinates(block, block.at(std::max(i - 1, 0), 0, k));
    Vec3 velocity =
        local_components(block, block.points[node], relative_node_state(solution, row, node).velocity);
    if (block.bent()) {
      const Vec2 direction = (1 / std::hypot(along.x, along.z)) * Vec2{along.x, along.z};
      const Vec2 meridional{velocity.x, velocity.z};
      return Vec3{dot(direction, meridional), velocity.y,
                  (block.mirrored ? -1 : 1) * cross(direction, meridional)};
    }
    velocity.z -= velocity.x * along.z / along.x;
    return velocity;
  });
}

Vec2 SecondaryFlow::at(double pitch, double span) const {
  const auto slope = [&](double height) {
    const Vec3 velocity = sheet_.across(velocities_, pitch, height);
    return velocity.y / velocity.x;
  };
  const auto [low, high] = reference_spans_;
  const double primary =
      low == high ? slope(low) : std::lerp(slope(low), slope(high), (span - low) / (high - low));
  const Vec3 velocity = sheet_.across(velocities_, pitch, span);
  return {velocity.y - primary * velocity.x, velocity.z};
}

std::string SecondaryFlow::description() const {
  const auto [low, high] = reference_spans_;
  return low == high
             ? fmt::format("that at {} span", percent(low))
             : fmt::format("a straight-line fit to those at {} and {} span", percent(low), percent(high));
}

std::vector<plot::Plot> loss_plane_plots(const FlowFields& fields, std::size_t row,
                                         const RowFigures& figures) {
  const Solution& solution = fields.solution();
  const std::vector<LossPlane> planes = loss_planes(solution.mesh[row]);
  std::vector<plot::Plot> plots;
  Vec2 size;
  for (const auto& [name, sheet] : planes) {
    plot::Plot& plot = plots.emplace_back(cross_plot(fields, "loss_coefficient", row, sheet));
    plot.title = name;
    size = {std::max(size.x, plot.x.range.size()), std::max(size.y, plot.y.range.size())};
  }
  share_colour_scale("loss_coefficient", plots);

  // Tall passages stand four abreast, and wide ones two.
  const bool tall = size.y > 1.25 * size.x;
  const Vec2 frame = tall ? Vec2{190, 520} : Vec2{440, 440};
  const double spacing = (tall ? 12 : 15) / std::min(frame.x / size.x, frame.y / size.y);
  for (std::size_t n = 0; n < plots.size(); ++n) {
    plot::Plot& plot = plots[n];
    plot.frame = frame;
    plot.colour_bar = !tall || n + 1 == plots.size();
    plot.x.range = plot.x.range.padded((size.x / plot.x.range.size() - 1) / 2);
    plot.y.range = plot.y.range.padded((size.y / plot.y.range.size() - 1) / 2);
    plot.arrows = velocity_arrows(solution, row, planes[n].sheet, spacing);
  }
  scale_arrows(plots, spacing, figures.outlet.relative.velocity);
  return plots;
}

}  // namespace bladerow::report
