#include "src/post/report/parts.hpp"

#include <fmt/format.h>

#include "mesh/errors.hpp"
#include "mesh/metrics.hpp"
#include "src/post/report/views.hpp"

namespace bladerow::report {
namespace {

using plot::Patch;
using plot::Plot;
using plot::Range;

const FieldInfo& info_of(const std::string& field) {
  if (field == "schlieren") return field_info("density_gradient");
  try {
    return field_info(field);
  } catch (const InputError& error) {
    throw InputError(std::string(error.what()) + ", and schlieren");
  }
}

/// A field on a sheet and on its pitchwise copies, which differ only for y and z components in an annulus.
class SheetValues {
 public:
  SheetValues(const FlowFields& fields, std::size_t row, const Sheet& sheet, const std::string& field)
      : values_(sheet.sample(fields.view(row, info_of(field).name))) {
    const Block& block = fields.solution().mesh[row];
    if (!block.annular || !(field.ends_with("_y") || field.ends_with("_z"))) return;
    const bool along_y = field.ends_with("_y");
    partner_ = sheet.sample(fields.view(row, field.substr(0, field.size() - 1) + (along_y ? 'z' : 'y')));
    turn_ = along_y ? -block.pitch : block.pitch;
  }

  std::vector<double> on_copy(int copy) const {
    std::vector<double> values = values_;
    for (std::size_t n = 0; n < partner_.size(); ++n) {
      values[n] = std::cos(copy * turn_) * values[n] + std::sin(copy * turn_) * partner_[n];
    }
    return values;
  }

 private:
  std::vector<double> values_;
  std::vector<double> partner_;
  double turn_ = 0;
};

void mark_overflow(plot::ColourScale& scale, const Range& values) {
  const double unseen = 0.5 * scale.range.size() / scale.bands;
  scale.values_below = values.low < scale.range.low - unseen;
  scale.values_above = values.high > scale.range.high + unseen;
}

/// The colours are chosen from `distinct`, which leaves out mere copies.
void add_shading(Plot& plot, const std::string& field, std::vector<Patch> patches,
                 const std::vector<Patch>& distinct) {
  const plot::ColourScale scale = colour_scale(field, distinct);
  plot.shading = {std::move(patches), scale, field != "schlieren"};
  if (field.ends_with("mach")) plot.shading->marked_level = 1;
}

/// A row's sheet and its points, cut down to these many lines.
std::pair<Sheet, plot::Path> thinned_row(const BladeToBlade::Row& row, int most_columns, int most_rows) {
  const std::vector<int> columns = thinned(0, row.sheet.columns - 1, most_columns);
  Sheet sheet;
  sheet.columns = static_cast<int>(columns.size());
  plot::Path points;
  for (const int line : thinned(0, row.sheet.rows() - 1, most_rows)) {
    for (const int column : columns) {
      sheet.nodes.push_back(row.sheet.nodes[line * row.sheet.columns + column]);
      points.push_back(row.points[line * row.sheet.columns + column]);
    }
  }
  return {std::move(sheet), std::move(points)};
}

/// Each passage shown is a copy, so it takes no more mesh lines than the frame has room to show.
Plot span_plot(const FlowFields& fields, const std::string& field, double span, std::optional<int> passages,
               Vec2 frame) {
  const Mesh& mesh = fields.solution().mesh;
  const BladeToBlade view(mesh, span);
  const plot::Box window = view.window(passages);
  Plot plot = view.outline(window);
  std::vector<Patch> patches;
  std::vector<Patch> distinct;
  for (std::size_t n = 0; n < mesh.size(); ++n) {
    const BladeToBlade::Row& row = view.rows()[n];
    const double share = (row.points.back().x - row.points.front().x) / window.size().x;
    const auto [sheet, points] =
        thinned_row(row, std::max(static_cast<int>(share * frame.x), 60), static_cast<int>(frame.y / 5));
    const SheetValues values(fields, n, sheet, field);
    distinct.push_back({sheet.columns, points, values.on_copy(0)});
    for (const int copy : view.copies(n, window)) {
      patches.push_back({sheet.columns, moved(points, copy * row.pitch), values.on_copy(copy)});
    }
  }
  const bool copies_differ = mesh.front().annular && (field.ends_with("_y") || field.ends_with("_z"));
  if (copies_differ) distinct = patches;
  add_shading(plot, field, std::move(patches), distinct);
  return plot;
}

/// Static pressure is averaged by area and the rest by mass, as in the summary.
Patch pitchwise_average(const FlowFields& fields, std::size_t row, const std::string& field) {
  const Block& block = fields.solution().mesh[row];
  const BlockFlow& flow = fields.solution().flow[row];
  const LengthUnit unit(fields.solution().mesh);
  const NodeValues value = fields.view(row, info_of(field).name);
  const bool by_area = field == "pressure" || field == "pressure_coefficient";
  const std::vector<int> columns = thinned(0, block.shape.ni - 1, 300);
  const std::vector<int> rows = thinned(0, block.shape.nk - 1, 100);
  const std::size_t count = columns.size() * rows.size();
  Patch patch{static_cast<int>(columns.size()), plot::Path(count), std::vector<double>(count)};
#pragma omp parallel for
  for (std::size_t n = 0; n < count; ++n) {
    const int i = columns[n % columns.size()];
    const int k = rows[n / columns.size()];
    double sum = 0;
    double total = 0;
    for (int j = 0; j < block.shape.nj; ++j) {
      const std::size_t node = block.shape.index(i, j, k);
      const Channel channel = block.channel(block.splitters.channel_of(j));
      const double width = norm(block.at(i, std::min(j + 1, channel.last), k) -
                                block.at(i, std::max(j - 1, channel.first), k));
      const double outward = block.bent() ? dot(Vec3{0, flow[2][node], flow[3][node]},
                                                spanwise_direction(block, block.points[node]))
                                          : 0;
      const double weight = width * (by_area ? 1 : std::hypot(flow[1][node], outward) + 1e-100);
      sum += weight * value(node);
      total += weight;
    }
    patch.points[n] = meridional_place(block, unit, i, k);
    patch.values[n] = sum / total;
  }
  return patch;
}

Plot meridional_plot(const FlowFields& fields, const std::string& field, const Cut& cut) {
  const Mesh& mesh = fields.solution().mesh;
  const LengthUnit unit(mesh);
  std::vector<Patch> patches;
  for (std::size_t row = 0; row < mesh.size(); ++row) {
    if (cut.kind == Cut::Kind::meridional) {
      patches.push_back(pitchwise_average(fields, row, field));
      continue;
    }
    const Sheet sheet = pitch_sheet(mesh[row], cut.position);
    Patch& patch =
        patches.emplace_back(Patch{sheet.columns, {}, SheetValues(fields, row, sheet, field).on_copy(0)});
    for (const Vec3& point : sheet.coordinates)
      patch.points.push_back(unit.per_metre * Vec2{point.x, point.z});
  }
  Plot plot = meridional_outline(mesh);
  add_shading(plot, field, patches, patches);
  return plot;
}

void check_request(const Mesh& mesh, const Cut& cut, const PictureOptions& options) {
  constexpr int most_passages = 100;
  if (cut.kind != Cut::Kind::span && mesh.front().two_dimensional()) {
    throw InputError(fmt::format("a 2D solution has no cut '{}'; use span=0.5", cut_file_name(cut)));
  }
  if (cut.kind != Cut::Kind::axial && !(cut.position >= 0 && cut.position <= 1)) {
    throw InputError(
        fmt::format("the cut '{}' misses the mesh; its position runs from 0 to 1", cut_file_name(cut)));
  }
  if (cut.row < 0 || cut.row >= std::ssize(mesh)) {
    throw InputError(
        fmt::format("there is no row {}; the rows are numbered from 0 to {}", cut.row, mesh.size() - 1));
  }
  if (options.passages && (*options.passages < 1 || *options.passages > most_passages)) {
    throw InputError(
        fmt::format("a picture shows from 1 to {} passages, not {}", most_passages, *options.passages));
  }
  if (!options.range) return;
  const auto [low, high] = *options.range;
  if (!(low < high) || !std::isfinite(high - low)) {
    throw InputError(
        fmt::format("the colour range {} to {} is not usable; give two numbers, the lower first", low, high));
  }
}

}  // namespace

std::string row_prefix(const Case& setup, std::size_t row) {
  return setup.rows.size() > 1 ? plot::shortened(setup.rows[row].name, 14, 120) + ": " : "";
}

plot::ColourScale colour_scale(const std::string& field, const std::vector<Patch>& patches) {
  const FieldInfo& info = info_of(field);
  plot::ColourScale scale{std::string(info.label)};
  if (!info.units.empty()) scale.label += fmt::format(" ({})", info.units);
  const auto among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, field) != names.end();
  };
  // Gradients peak at the blade's edges, far above their values in the flow that people want to see.
  const bool peaked =
      field.find("vorticity") != std::string::npos ||
      among({"q_criterion", "lambda2", "pressure_laplacian", "density_gradient", "schlieren"});
  const bool one_sided =
      info.viscous || among({"loss_coefficient", "entropy", "vorticity", "density_gradient", "schlieren"});
  scale.range = plot::value_range(patches, peaked ? 0.015 : one_sided ? 0.008 : 0.001);
  const double largest = std::max(-scale.range.low, scale.range.high);
  if (one_sided) {
    scale.map = field == "schlieren" ? plot::ColourMap::greys : plot::ColourMap::heat;
    // Where a flow has no loss, round-off is not blown up to fill the scale.
    const double least = field == "loss_coefficient" ? 0.02 : field == "entropy" ? 0.01 : 1e-6;
    // Negative loss is an error, and is marked as such, unless it is widespread, as in a cold streak.
    const bool widespread =
        !peaked && plot::value_range(patches, 0.15).low < -0.2 * std::max(scale.range.high, least);
    scale.range = {widespread ? scale.range.low : 0, std::max(scale.range.high, least)};
    if (!peaked && !widespread) scale.under = plot::rgb(0xa9d3e8);
  } else if ((peaked || among({"spanwise_velocity", "velocity_z"})) &&
             scale.range.low * scale.range.high < 0) {
    scale.map = plot::ColourMap::diverging;
    scale.range = {-largest, largest};
  }
  scale.round_off();
  mark_overflow(scale, plot::value_range(patches));
  if (field == "schlieren") scale.bands = 120;
  return scale;
}

void share_colour_scale(const std::string& field, std::vector<Plot>& plots) {
  std::vector<Patch> patches;
  for (const Plot& plot : plots) {
    if (!plot.shading) continue;
    patches.insert(patches.end(), plot.shading->patches.begin(), plot.shading->patches.end());
  }
  const plot::ColourScale scale = colour_scale(field, patches);
  for (Plot& plot : plots) {
    if (plot.shading) plot.shading->scale = scale;
  }
}

Plot cross_plot(const FlowFields& fields, const std::string& field, std::size_t row, const Sheet& sheet,
                int passages) {
  const Mesh& mesh = fields.solution().mesh;
  const CrossView view(mesh, sheet);
  const SheetValues values(fields, row, sheet, field);
  Plot plot = view.outline();
  std::vector<Patch> patches;
  for (int copy = -(passages - 1) / 2; copy <= passages / 2; ++copy) {
    Patch& patch = patches.emplace_back(Patch{sheet.columns, {}, values.on_copy(copy)});
    for (const Vec3& point : sheet.coordinates) {
      patch.points.push_back(view.place(point + Vec3{0, copy * mesh[row].pitch, 0}));
      plot.x.range.include(patch.points.back().x);
      plot.y.range.include(patch.points.back().y);
    }
    plot.curves.push_back({{patch.points.begin(), patch.points.begin() + sheet.columns}, {plot::ink, 1.6}});
    plot.curves.push_back({{patch.points.end() - sheet.columns, patch.points.end()}, {plot::ink, 1.6}});
    for (const Splitter& splitter : mesh[row].splitters) {
      plot::Curve solid{.stroke = {.width = 0}, .fill = blade_colour};
      for (int k = 0; k < sheet.rows(); ++k)
        solid.points.push_back(patch.points[k * sheet.columns + splitter.j]);
      for (int k = sheet.rows(); k-- > 0;)
        solid.points.push_back(patch.points[k * sheet.columns + splitter.j + 1]);
      plot.curves.push_back(std::move(solid));
    }
    for (const auto& [column, upper, blade] : mesh[row].sides()) {
      plot::Curve side{.stroke = {plot::ink, 1.6}};
      for (int k = 0; k < sheet.rows(); ++k) {
        const int point = k * sheet.columns + column;
        const int i = mesh[row].shape.indices(sheet.nodes[point].first)[0];
        const bool wall = blade.wall_face(i, std::max(k - 1, 0));
        side.points.push_back(wall ? patch.points[point] : Vec2{NAN, NAN});
      }
      plot.curves.push_back(side);
    }
  }
  const double margin = 0.03 * std::max(plot.x.range.size(), plot.y.range.size());
  for (Range* range : {&plot.x.range, &plot.y.range}) *range = range->padded(margin / range->size());
  add_shading(plot, field, patches, patches);
  return plot;
}

Plot field_plot(const FlowFields& fields, const std::string& field, const Cut& cut, Vec2 frame,
                const PictureOptions& options) {
  const Solution& solution = fields.solution();
  const std::string name = field == "schlieren" ? "Schlieren" : std::string(info_of(field).label);
  check_request(solution.mesh, cut, options);
  Plot plot;
  if (cut.kind == Cut::Kind::span) {
    plot = span_plot(fields, field, cut.position, options.passages, frame);
    plot.title =
        solution.mesh.front().two_dimensional() ? name : name + " at " + percent(cut.position) + " span";
  } else if (cut.kind == Cut::Kind::axial) {
    const Block& block = solution.mesh[cut.row];
    plot = cross_plot(fields, field, cut.row, axial_sheet(block, cut.position), options.passages.value_or(1));
    plot.title = fmt::format("{}{} at {} {}", row_prefix(solution.setup, cut.row), name,
                             percent(cut.position), has_blade(block) ? chord_name(block) : "of the length");
  } else {
    plot = meridional_plot(fields, field, cut);
    plot.title = name + (cut.kind == Cut::Kind::pitch ? " at " + percent(cut.position) + " pitch"
                                                      : ", pitchwise average");
  }
  plot.frame = frame;
  if (options.range && plot.shading) {
    plot::ColourScale& scale = plot.shading->scale;
    scale.range = {options.range->first, options.range->second};
    scale.under.reset();
    if (field != "schlieren") scale.bands = 20;
    mark_overflow(scale, plot::value_range(plot.shading->patches));
  }
  return plot;
}

}  // namespace bladerow::report
