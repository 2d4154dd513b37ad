#include "src/post/scene.hpp"

#include <algorithm>

#include "mesh/spline.hpp"
#include "src/post/averages.hpp"
#include "src/post/figures.hpp"
#include "src/post/locator.hpp"

namespace bladerow {
namespace {

struct Station {
  std::size_t row = 0;
  Place place;
};

/// The most cells between two places in any index direction.
double cells_between(const Block& block, const Place& from, const Place& to) {
  double most = 0;
  for (int axis = 0; axis < 3; ++axis) {
    double wrapped = axis == 1 ? (to.passage - from.passage) * (block.shape.nj - 1) : 0;
    if (axis == 1)
      wrapped -= (to.passage - from.passage) * block.splitters.count +
                 block.splitters.channel_of(to.cell[1]) - block.splitters.channel_of(from.cell[1]);
    most = std::max(
        most, std::abs(wrapped + to.cell[axis] - from.cell[axis] + to.fraction[axis] - from.fraction[axis]));
  }
  return most;
}

bool is_past_an_end(const Place& place) {
  return place.zone == Place::Zone::upstream || place.zone == Place::Zone::downstream;
}

class Tracer {
 public:
  Tracer(const FlowFields& fields, const TraceOptions& options)
      : solution_(fields.solution()), options_(options) {
    for (std::size_t row = 0; row < solution_.mesh.size(); ++row) {
      const Block& block = solution_.mesh[row];
      locators_.emplace_back(block);
      loss_.push_back(fields.view(row, "loss_coefficient"));
      mach_.push_back(fields.view(row, "relative_mach"));
      size_ += norm(block.at(block.shape.ni - 1, 0, 0) - block.at(0, 0, 0));
      most_steps_ += 40 * (block.shape.ni + block.shape.nj + block.shape.nk);
    }
  }

  /// Empty if the seed is not in the flow.
  PolyData line_through(const Vec3& seed) const {
    for (std::size_t row = 0; row < locators_.size(); ++row) {
      const Station start{row, locators_[row].find(to_passage_coordinates(solution_.mesh[row], seed))};
      if (start.place.zone != Place::Zone::flow) continue;
      std::vector<Station> path;
      if (options_.upstream_too) {
        follow(start, -1, path);
        std::reverse(path.begin(), path.end());
      }
      path.push_back(start);
      follow(start, 1, path);
      return as_line(path, start);
    }
    return {};
  }

 private:
  Vec3 position(const Station& station) const {
    return from_passage_coordinates(solution_.mesh[station.row], station.place.coordinates);
  }

  /// The rate of change of the coordinates with distance along the line; zero where the flow is at rest.
  Vec3 heading(std::size_t row, const Place& place) const {
    const Block& block = solution_.mesh[row];
    const Vec3 velocity = locators_[row].interpolate(place, [&](std::size_t node) {
      return local_components(block, block.points[node], relative_node_state(solution_, row, node).velocity);
    });
    const double speed = norm(velocity);
    if (!(speed > 0) || !std::isfinite(speed)) return {};
    return (1 / speed) * Vec3{velocity.x, velocity.y / (block.annular ? place.coordinates.z : 1), velocity.z};
  }

  Place advance(const Station& from, double distance) const {
    const auto moved = [&](double share, const Vec3& direction) {
      return locators_[from.row].find(from.place.coordinates + share * distance * direction, from.place);
    };
    const Vec3 first = heading(from.row, from.place);
    const Vec3 second = heading(from.row, moved(0.5, first));
    const Vec3 third = heading(from.row, moved(0.5, second));
    const Vec3 fourth = heading(from.row, moved(1, third));
    return moved(1.0 / 6, first + 2.0 * (second + third) + fourth);
  }

  /// Shortens a step that runs past the row's inlet or outlet, so that it ends there.
  Place advance_to_end(const Station& from, double distance) const {
    const auto is_past = [&](double part) { return is_past_an_end(advance(from, part)); };
    return advance(from, bisect(is_past, 0, distance, 20).second);
  }

  /// Appends the stations after `here`, with the flow (1) or against it (-1).
  void follow(Station here, double sense, std::vector<Station>& path) const {
    double left = options_.length.value_or(8 * size_);
    double step = 1e-4 * size_;
    for (int count = 0; count < most_steps_ && left > 0; ++count) {
      step = std::min(step, left);
      Place next = advance(here, sense * step);
      const double cells = cells_between(solution_.mesh[here.row], here.place, next);
      if (cells > 1) {
        step /= 2;
        continue;
      }
      const bool leaves = is_past_an_end(next);
      if (leaves) next = advance_to_end(here, sense * step);
      const double moved = norm(position({here.row, next}) - position(here));
      if (!leaves && !(moved > 0.01 * step)) return;  // held at a stagnation point
      here.place = next;
      if (moved > 0) path.push_back(here);
      left -= step;
      step *= std::min(2.0, 0.7 / cells);
      if (!leaves) continue;
      const bool onwards = next.zone == Place::Zone::downstream;
      if (here.row == (onwards ? locators_.size() - 1 : 0)) return;
      here.row = onwards ? here.row + 1 : here.row - 1;
      here.place = locators_[here.row].find(next.coordinates);
      path.push_back(here);
    }
  }

  /// Keeps only points that are far enough apart to see, so that a line's size does not grow with the mesh.
  PolyData as_line(const std::vector<Station>& path, const Station& start) const {
    const std::vector<double> spans = span_fractions(solution_.mesh[start.row], start.place.cell[0]);
    const std::size_t k = start.place.cell[2];
    const double span =
        std::lerp(spans[k], spans[std::min(k + 1, spans.size() - 1)], start.place.fraction[2]);
    PolyData line;
    for (const Station& station : path) {
      const Vec3 point = position(station);
      const bool end = line.points.empty() || &station == &path.back();
      if (!end && norm(point - line.points.back()) < size_ / 400) continue;
      const auto keep = [&](const char* name, double value) {
        line.values[name].push_back(static_cast<float>(value));
      };
      const Locator& locator = locators_[station.row];
      line.points.push_back(point);
      keep("loss_coefficient", locator.interpolate(station.place, loss_[station.row]));
      keep("relative_mach", locator.interpolate(station.place, mach_[station.row]));
      keep("start_span", span);
      keep("row", static_cast<double>(station.row));
    }
    line.line_ends = {static_cast<std::uint32_t>(line.points.size())};
    return line;
  }

  const Solution& solution_;
  TraceOptions options_;
  std::vector<Locator> locators_;
  std::vector<NodeValues> loss_;
  std::vector<NodeValues> mach_;
  double size_ = 0;
  int most_steps_ = 0;
};

/// The spans at which to seed. A wall has a boundary layer if the case gives a profile that is slow there.
std::vector<double> seed_spans(const Solution& solution) {
  if (solution.mesh[0].two_dimensional()) return {0.5};
  std::vector<double> spans;
  if (!solution.setup.inlet.profile.span.empty()) {
    std::vector<SpanPoint> profile = span_profile(solution, 0, 0);
    const double peak = std::ranges::max(profile, {}, &SpanPoint::velocity).velocity;
    for (int wall = 0; wall < 2; ++wall) {
      const auto edge =
          std::ranges::find_if(profile, [&](const SpanPoint& at) { return at.velocity >= 0.97 * peak; });
      if (edge != profile.end() && profile.front().velocity < 0.9 * peak) {
        for (const double depth : {0.08, 0.25, 0.55})
          spans.push_back(std::lerp(profile.front().span, edge->span, depth));
      }
      std::reverse(profile.begin(), profile.end());
    }
  }
  return spans.empty() ? std::vector{0.1, 0.5, 0.9} : spans;
}

}  // namespace

Streamlines trace_streamlines(const FlowFields& fields, const std::vector<Vec3>& seeds,
                              const TraceOptions& options) {
  const Tracer tracer(fields, options);
  std::vector<PolyData> lines(seeds.size());
#pragma omp parallel for schedule(dynamic)
  for (std::size_t n = 0; n < seeds.size(); ++n) lines[n] = tracer.line_through(seeds[n]);
  Streamlines result;
  for (std::size_t n = 0; n < seeds.size(); ++n) {
    if (lines[n].points.empty()) result.outside.push_back(seeds[n]);
    if (lines[n].points.size() > 1) result.lines.append(lines[n]);
  }
  return result;
}

std::vector<Vec3> default_seeds(const Solution& solution) {
  constexpr int across = 12;
  const Block& block = solution.mesh[0];
  const Locator locator(block);
  const Vec3 hub = locator.node_coordinates(0, 0, 0);
  const Vec3 casing = locator.node_coordinates(0, 0, block.shape.nk - 1);
  std::vector<Vec3> seeds;
  for (const double span : seed_spans(solution)) {
    for (int n = 0; n < across; ++n) {
      const Vec3 wanted = (1 - span) * hub + span * casing + Vec3{0, (n + 0.5) / across * block.pitch, 0};
      // The inlet may be curved, and then the nearest point inside is taken.
      seeds.push_back(from_passage_coordinates(block, locator.find(wanted).coordinates));
    }
  }
  return seeds;
}

}  // namespace bladerow
