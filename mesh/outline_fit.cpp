#include "mesh/outline_fit.hpp"

#include <algorithm>

#include "mesh/outline.hpp"

namespace bladerow {
namespace {

/// A corner turns far more than its neighbours do. Many slight ones are the facets of a curve instead.
std::vector<int> find_corners(const Polyline& loop, double size, double noise) {
  constexpr std::size_t most_slight_corners = 6;
  const Vec2 tail = std::ranges::max(loop, {}, &Vec2::x);
  std::vector<int> corners;
  std::vector<int> slight;
  for (int n = 0; n < static_cast<int>(loop.size()); ++n) {
    const auto step = [&](int from) { return norm(around(loop, from + 1) - around(loop, from)); };
    // What the neighbour's curvature would turn here, which is more where the points are further apart.
    const auto expected = [&](int at) {
      return std::abs(turn_at(loop, at)) * std::max(1.0, (step(n - 1) + step(n)) / (step(at - 1) + step(at)));
    };
    const double turn = std::abs(turn_at(loop, n));
    if (turn < 2 * degree) continue;
    const double lesser = std::min(std::abs(turn_at(loop, n - 1)), std::abs(turn_at(loop, n + 1)));
    const double greater = std::max(expected(n - 1), expected(n + 1));
    double nearby = 0;
    for (int apart = 1; apart <= 4; ++apart) {
      nearby += std::abs(turn_at(loop, n - apart)) + std::abs(turn_at(loop, n + apart));
    }
    // Each corner of a cut-off edge has the other beside it, so there one straight side is enough.
    const double one_sided = (norm(loop[n] - tail) < 0.08 * size ? 10 : 60) * degree;
    const bool above_noise = turn * std::min(step(n - 1), step(n)) > 10 * std::min(noise, 1e-4 * size);
    if (turn > 135 * degree ||
        (turn > one_sided && turn > 8 * lesser && (above_noise || turn > 60 * degree))) {
      corners.push_back(n);
    } else if (turn > 10 * greater && above_noise) {
      if (turn > 20 * degree) {
        corners.push_back(n);
      } else if (turn > 2 * nearby) {
        slight.push_back(n);
      }
    }
  }
  if (slight.size() <= most_slight_corners) corners.insert(corners.end(), slight.begin(), slight.end());
  std::ranges::sort(corners);
  return corners;
}

/// Points from one corner to the next. A loop with none is one piece that overlaps itself by `overlap` points
/// at both ends, which makes its spline periodic.
struct Piece {
  Polyline points;
  int overlap = 0;
};

std::vector<Piece> split_at(const Polyline& loop, std::vector<int> corners) {
  const int count = static_cast<int>(loop.size());
  const int overlap = corners.empty() ? std::max(count / 2, 24) : 0;
  if (corners.empty()) corners.push_back(0);
  corners.push_back(corners.front() + count);
  std::vector<Piece> pieces;
  for (std::size_t c = 0; c + 1 < corners.size(); ++c) {
    Piece& piece = pieces.emplace_back(Piece{{}, overlap});
    for (int n = corners[c] - overlap; n <= corners[c + 1] + overlap; ++n)
      piece.points.push_back(around(loop, n));
  }
  return pieces;
}

/// Appends the spline through a piece, less its last point, to within about 1e-7 of the outline's size.
void sample(const Piece& piece, double size, Polyline& loop) {
  const std::vector<double> along = arc_lengths(piece.points);
  Polyline xs;
  Polyline ys;
  for (std::size_t n = 0; n < along.size(); ++n) {
    xs.push_back({along[n], piece.points[n].x});
    ys.push_back({along[n], piece.points[n].y});
  }
  const Spline x(std::move(xs));
  const Spline y(std::move(ys));
  const auto at = [&](double s) { return Vec2{x(s), y(s)}; };
  for (std::size_t n = piece.overlap; n + 1 + piece.overlap < along.size(); ++n) {
    double sag = 0;
    for (const double share : {0.25, 0.75}) {
      const Vec2 point = at(std::lerp(along[n], along[n + 1], share));
      sag = std::max(sag, distance_to_segment(point, piece.points[n], piece.points[n + 1]) / 0.75);
    }
    const double wanted = std::max(std::sqrt(sag / (1e-7 * size)), 200 * (along[n + 1] - along[n]) / size);
    const int parts = 1 + static_cast<int>(std::min(wanted, 400.0));
    for (int part = 0; part < parts; ++part) {
      loop.push_back(at(std::lerp(along[n], along[n + 1], static_cast<double>(part) / parts)));
    }
  }
}

}  // namespace

FittedOutline fit_outline(const Outline& outline) {
  const Polyline loop = tidy_outline(outline.points, outline.fit == Fit::smooth ? 2e-6 : 2e-7);
  const double size = extent(loop);
  const double noise = scatter(loop);
  const std::vector<int> corners = find_corners(loop, size, noise);
  FittedOutline fitted{{}, 0, static_cast<int>(corners.size()), loop};
  if (outline.fit == Fit::linear) {
    for (int n = 0; n < static_cast<int>(loop.size()); ++n) {
      sample({{loop[n], around(loop, n + 1)}}, size, fitted.loop);
    }
    return fitted;
  }
  // Facets and digitising errors run over several points, and show better when some are skipped.
  // So does the shape itself, but it grows far faster with the stride than they do.
  const int stride = std::clamp(static_cast<int>(loop.size()) / 100, 2, 4);
  const double roughness = std::clamp(scatter(loop, stride), noise, 4 * stride * noise);
  for (Piece& piece : split_at(loop, corners)) {
    if (outline.fit == Fit::smooth) {
      fitted.deviation = std::max(fitted.deviation, fair(piece.points, piece.overlap, roughness, size));
    }
    sample(piece, size, fitted.loop);
  }
  return fitted;
}

}  // namespace bladerow
