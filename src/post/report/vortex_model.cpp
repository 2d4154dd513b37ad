#include "src/post/report/parts.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "src/post/locator.hpp"

namespace bladerow::report {
namespace {

using plot::ModelPart;

/// Adds a grid of points, given by `point(column, row)`, and its triangles.
template <class Point>
void add_surface(ModelPart& part, const std::vector<int>& columns, const std::vector<int>& rows,
                 const Point& point) {
  const auto width = static_cast<std::uint32_t>(columns.size());
  for (const int row : rows) {
    for (const int column : columns) {
      const auto last = static_cast<std::uint32_t>(part.points.size());
      part.points.push_back(point(column, row));
      if (row == rows.front() || column == columns.front()) continue;
      part.triangles.push_back({last - width - 1, last - width, last});
      part.triangles.push_back({last - width - 1, last, last - 1});
    }
  }
}

template <class Point>
void add_line(ModelPart& part, const std::vector<int>& numbers, const Point& point) {
  for (const int number : numbers) {
    const auto last = static_cast<std::uint32_t>(part.points.size());
    part.points.push_back(point(number));
    if (number != numbers.front()) part.segments.push_back({last - 1, last});
  }
}

/// Merges the points in each cube of a lattice, and drops the triangles that collapse.
ModelPart coarsened(ModelPart part, double side) {
  std::unordered_map<std::uint64_t, std::uint32_t> cubes;
  std::vector<std::uint32_t> merged;
  std::vector<Vec3> sums;
  std::vector<double> counts;
  for (const Vec3& point : part.points) {
    std::uint64_t key = 0;
    for (const double coordinate : {point.x, point.y, point.z})
      key = key << 21 | (std::llround(coordinate / side) & 0x1fffff);
    const std::uint32_t number = cubes.try_emplace(key, sums.size()).first->second;
    sums.resize(cubes.size());
    counts.resize(cubes.size());
    sums[number] = sums[number] + point;
    ++counts[number];
    merged.push_back(number);
  }
  for (std::size_t n = 0; n < sums.size(); ++n) sums[n] = (1 / counts[n]) * sums[n];
  part.points = std::move(sums);
  for (auto& corners : part.triangles) {
    for (std::uint32_t& corner : corners) corner = merged[corner];
    std::rotate(corners.begin(), std::ranges::min_element(corners), corners.end());
  }
  std::erase_if(part.triangles,
                [](const auto& at) { return at[0] == at[1] || at[1] == at[2] || at[0] == at[2]; });
  std::ranges::sort(part.triangles);
  part.triangles.erase(std::unique(part.triangles.begin(), part.triangles.end()), part.triangles.end());
  return part;
}

/// The passage of a row that is shown.
struct Passage {
  const Block& block;
  Locator locator;
  double shift =
      0;  ///< in y or theta: whole pitches that line it up with the row before, less any turn to upright
  int first_i = 0;
  int last_i = 0;

  /// In the model, where an annulus has its radius upwards.
  Vec3 place(const Vec3& coordinates, double pitches = 0) const {
    const double y = coordinates.y + shift + pitches * block.pitch;
    if (!block.annular) return {coordinates.x, y, coordinates.z};
    return {coordinates.x, -coordinates.z * std::sin(y), coordinates.z * std::cos(y)};
  }
  Vec3 node(int i, int j, int k, double pitches = 0) const {
    return place(locator.node_coordinates(i, j, k), pitches);
  }
  double middle(int i) const {
    const int k = block.shape.nk / 2;
    return (locator.node_coordinates(i, 0, k).y + locator.node_coordinates(i, block.shape.nj - 1, k).y) / 2 +
           shift;
  }
  int mid_chord() const {
    return has_blade(block) ? (block.blade.leading + block.blade.trailing) / 2 : block.shape.ni / 2;
  }
};

class ModelMaker {
 public:
  ModelMaker(const FlowFields& fields, const Figures& figures) : fields_(fields), figures_(figures) {
    for (const Block& block : fields.solution().mesh) {
      Passage passage{block, Locator(block), 0, 0, block.shape.ni - 1};
      if (!passages_.empty()) {
        const double gap = passages_.back().middle(passages_.back().last_i) - passage.middle(0);
        passage.shift =
            passages_.back().shift + block.pitch * std::round((gap - passages_.back().shift) / block.pitch);
      } else if (block.annular) {
        passage.shift = -passage.middle(passage.mid_chord());
      }
      passages_.push_back(passage);
    }
    // The ducts ahead and behind are cut short, to leave the blades large.
    const auto reach = [](const Block& block, int i, int step, double chords) {
      const auto x = [&](int n) { return block.along(n, 0); };
      const double limit = x(i) + step * chords * (x(block.blade.trailing) - x(block.blade.leading));
      while (i + step >= 0 && i + step < block.shape.ni && step * (limit - x(i)) > 0) i += step;
      return i;
    };
    const Block& first = passages_.front().block;
    const Block& last = passages_.back().block;
    if (has_blade(first)) passages_.front().first_i = reach(first, first.blade.leading, -1, 0.4);
    if (has_blade(last)) passages_.back().last_i = reach(last, last.blade.trailing, 1, 0.2);
    for (const Passage& passage : passages_) {
      for (int k = 0; k < passage.block.shape.nk; ++k) {
        for (int i = passage.first_i; i <= passage.last_i; ++i) {
          const Vec3 point = passage.locator.node_coordinates(i, 0, k);
          length_.include(point.x);
          if (passage.block.bent()) radii_.include(point.z);
        }
      }
    }
  }

  plot::Model make(const Scene& scene) {
    model_.title =
        plot::shortened(fields_.solution().setup.name, 16, 400) + ": streamlines, loss and vortex cores";
    const bool annular = passages_.front().block.annular;
    if (annular) model_.axis_names = {"x", "−θ", "r"};
    model_.azimuth = azimuth();
    model_.elevation = 32 * degree;
    for (std::size_t row = 0; row < passages_.size(); ++row) add_walls(row);
    add_loss_planes();
    add_streamlines(scene.streamlines);
    for (std::size_t n = 0; n < scene.isosurfaces.size(); ++n) add_isosurface(scene.isosurfaces[n], n);
    std::erase_if(model_.parts,
                  [](const ModelPart& part) { return part.triangles.empty() && part.segments.empty(); });
    return std::move(model_);
  }

 private:
  bool is_shown(const Vec3& point) const {
    const auto within = [](const plot::Range& range, double value) {
      return range.empty() || std::abs(range.fraction(value) - 0.5) < 0.5001;
    };
    return within(length_, point.x) && within(radii_, std::hypot(point.y, point.z));
  }

  /// Faces the last row's suction surface, but never sees the loss planes square on or edge on.
  double azimuth() const {
    const Passage& passage = passages_.back();
    const Block& block = passage.block;
    if (!has_blade(block)) return 35 * degree;
    const int k = block.shape.nk / 2;
    const Vec3 chord = passage.node(block.blade.trailing, 0, k) - passage.node(block.blade.leading, 0, k);
    const double side = (figures_.rows.back().suction_side != "lower") != block.annular ? 1 : -1;
    const double from_axis = std::clamp(std::atan2(chord.x, std::abs(chord.y)), 25 * degree, 35 * degree);
    return side * (side * chord.y > 0 ? 180 * degree - from_axis : from_axis);
  }

  void add_walls(std::size_t row) {
    const Passage& passage = passages_[row];
    const Block& block = passage.block;
    const auto [leading, trailing, tip, root] = block.blade;
    const int last_j = block.shape.nj - 1;
    const int top = std::min(tip, block.shape.nk - 1);
    const std::vector<int> chordwise = thinned(leading, trailing, 64);
    // The blade whose suction surface faces the passage lies between it and the passage this many along.
    const int beyond = figures_.rows[row].suction_side == "lower" ? 1 : -1;

    const std::string endwall_name = block.annular ? "Hub" : "Endwall";
    for (const int copy : {0, -beyond}) {
      ModelPart endwall{endwall_name, plot::rgb(0xf4f6f8), true, copy == 0};
      for (const auto& along : {thinned(passage.first_i, std::max(leading, passage.first_i), 12), chordwise,
                                thinned(trailing, passage.last_i, 16)}) {
        add_surface(endwall, along, thinned(0, last_j, block.annular ? 7 : 2),
                    [&](int i, int j) { return passage.node(i, j, 0, copy); });
      }
      model_.parts.push_back(endwall);
    }
    if (!has_blade(block)) return;
    for (const bool near : {true, false}) {
      const int below = near == (beyond < 0) ? 0 : 1;  // in pitches, of the blade's upper side
      const auto side = [&](int i, int k, bool upper) {
        return upper ? passage.node(i, 0, k, below) : passage.node(i, last_j, k, below - 1);
      };
      ModelPart blade{near ? "Blade" : "Next blade", plot::rgb(0xd3d8de), near, near};
      ModelPart edges{near ? "Blade" : endwall_name, plot::rgb(0x52606d)};
      for (const bool upper : {true, false}) {
        add_surface(blade, chordwise, thinned(std::max(root, 0), top, 13),
                    [&](int i, int k) { return side(i, k, upper); });
        add_line(edges, chordwise, [&](int i) { return side(i, 0, upper); });
        if (near) add_line(edges, chordwise, [&](int i) { return side(i, top, upper); });
      }
      add_surface(blade, chordwise, {0, 1}, [&](int i, int upper) { return side(i, top, upper == 1); });
      if (near) add_line(edges, thinned(0, top, 13), [&](int k) { return side(chordwise.back(), k, true); });
      model_.parts.push_back(blade);
      model_.parts.push_back(edges);
    }
    for (const Splitter& splitter : block.splitters) {
      ModelPart part{"Splitters", plot::rgb(0xd3d8de)};
      for (const int j : {splitter.j, splitter.j + 1}) {
        add_surface(part, thinned(splitter.blade.leading, splitter.blade.trailing, 48),
                    thinned(std::max(root, 0), top, 13), [&](int i, int k) { return passage.node(i, j, k); });
      }
      model_.parts.push_back(part);
    }
  }

  void add_loss_planes() {
    const int count = passages_.size() > 2 ? 30 : 44;
    const std::vector<int> steps = thinned(0, count, count + 1);
    ModelPart planes{"Loss planes"};
    ModelPart frames{"Loss planes", plot::grey, true, true, 0.7};
    std::vector<plot::Patch> patches;
    for (std::size_t row = 0; row < passages_.size(); ++row) {
      const Passage& passage = passages_[row];
      std::vector<LossPlane> sheets = loss_planes(passage.block);
      sheets.front().sheet = mesh_plane_sheet(passage.block, passage.first_i);
      for (const LossPlane& plane : sheets) {
        const Sheet& sheet = plane.sheet;
        const std::vector<double> loss = sheet.sample(fields_.view(row, "loss_coefficient"));
        // Points are drawn together towards the walls, where the loss is.
        const auto fraction = [&](int step) {
          return 1.0 * step / count - 0.08 * std::sin(360 * degree * step / count);
        };
        const auto point = [&](int j, int k) {
          return passage.place(sheet.across(sheet.coordinates, fraction(j), fraction(k)));
        };
        plot::Patch& patch = patches.emplace_back(plot::Patch{count + 1});
        add_surface(planes, steps, steps, [&](int j, int k) {
          planes.values.push_back(sheet.across(loss, fraction(j), fraction(k)));
          patch.values.push_back(planes.values.back());
          patch.points.push_back({fraction(j), fraction(k)});
          return point(j, k);
        });
        for (const int end : {0, count}) {
          add_line(frames, steps, [&](int j) { return point(j, end); });
          add_line(frames, steps, [&](int k) { return point(end, k); });
        }
      }
    }
    // The lowest bands are cut away, so that the rest of the scene shows through the planes.
    plot::ColourScale& scale = model_.scale = colour_scale("loss_coefficient", patches);
    const int cut = (scale.bands + 3) / 6;
    scale.range.low += scale.range.size() * cut / scale.bands;
    scale.bands -= cut;
    scale.values_below = false;
    scale.under.reset();
    model_.parts.push_back(planes);
    model_.parts.push_back(frames);
  }

  /// Each row's part of a line is moved by whole pitches into the passage that is shown.
  void add_streamlines(const PolyData& lines) {
    if (lines.line_ends.empty()) return;
    ModelPart part{"Streamlines", plot::rgb(0x0b5cad), true, false, 1.3};
    const std::vector<float>& rows = lines.values.at("row");
    for (const int line : thinned(0, static_cast<int>(lines.line_ends.size()) - 1, 120)) {
      std::vector<std::vector<Vec3>> pieces(passages_.size());
      for (std::size_t n = line == 0 ? 0 : lines.line_ends[line - 1]; n < lines.line_ends[line]; ++n) {
        if (!is_shown(lines.points[n])) continue;
        const auto row = static_cast<std::size_t>(rows[n]);
        pieces[row].push_back(to_passage_coordinates(passages_[row].block, lines.points[n]));
      }
      for (std::size_t row = 0; row < pieces.size(); ++row) {
        const Passage& passage = passages_[row];
        const std::vector<Vec3>& piece = pieces[row];
        if (piece.empty()) continue;
        const Vec3 hub = passage.locator.node_coordinates(passage.mid_chord(), 0, 0);
        const Vec3 middle = std::ranges::min(piece, {}, [&](const Vec3& point) {
          return std::hypot(point.x - hub.x, passage.block.bent() ? point.z - hub.z : 0);
        });
        const double pitches = -passage.locator.find(middle).passage;
        add_line(part, thinned(0, static_cast<int>(piece.size()) - 1, 100),
                 [&](int n) { return passage.place(piece[n], pitches); });
      }
    }
    model_.parts.push_back(part);
  }

  void add_isosurface(const Isosurface& made, std::size_t number) {
    const PolyData& surface = made.surface;
    if (surface.triangles.empty()) return;
    const FieldInfo& info = field_info(made.field);
    // significant() would keep every whole digit of a large level.
    const double unit = std::pow(10.0, std::floor(std::log10(std::max(std::abs(made.level), 1.0))) - 2);
    const double level = unit > 1 ? unit * std::round(made.level / unit) : made.level;
    ModelPart part{fmt::format("{} = {} {}", info.label, significant(level, 3, Signs::typeset), info.units),
                   plot::mix(plot::series_colour(number + 2), plot::white, 0.25), true, false};
    const std::vector<float>& rows = surface.values.at("row");
    std::vector<std::uint32_t> numbers(surface.points.size(), UINT32_MAX);
    for (auto corners : surface.triangles) {
      const auto shown = [&](std::uint32_t corner) { return is_shown(surface.points[corner]); };
      if (!std::ranges::all_of(corners, shown)) continue;
      for (std::uint32_t& corner : corners) {
        if (numbers[corner] == UINT32_MAX) {
          const Passage& passage = passages_[static_cast<std::size_t>(rows[corner])];
          numbers[corner] = part.points.size();
          part.points.push_back(passage.place(to_passage_coordinates(passage.block, surface.points[corner])));
        }
        corner = numbers[corner];
      }
      part.triangles.push_back(corners);
    }
    const auto most = static_cast<double>(9000 * std::min<std::size_t>(passages_.size(), 4));
    ModelPart coarse;
    for (double side = std::max(length_.size(), radii_.empty() ? 0 : radii_.size()) / 160;;) {
      coarse = coarsened(part, side);
      const double excess = static_cast<double>(coarse.triangles.size()) / most;
      if (excess <= 1) break;
      side *= 1.05 * std::sqrt(excess);
    }
    model_.parts.push_back(std::move(coarse));
  }

  const FlowFields& fields_;
  const Figures& figures_;
  std::vector<Passage> passages_;
  plot::Range length_;  ///< in x, of what is shown
  plot::Range radii_;   ///< likewise, in a bent passage
  plot::Model model_;
};

}  // namespace

plot::Model vortex_model(const FlowFields& fields, const Figures& figures, const Scene& scene) {
  return ModelMaker(fields, figures).make(scene);
}

}  // namespace bladerow::report
