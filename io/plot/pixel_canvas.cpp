#include "io/plot/canvas.hpp"

#include <algorithm>
#include <utility>

#include "io/plot/scan.hpp"

namespace bladerow::plot {

PixelCanvas::PixelCanvas(Vec2 size)
    : pixels_(Image::blank(static_cast<int>(std::ceil(scale * size.x)),
                           static_cast<int>(std::ceil(scale * size.y)))),
      cover_(static_cast<std::size_t>(pixels_.width) * pixels_.height) {
  clip(std::nullopt);
}

void PixelCanvas::clip(const std::optional<Box>& box) {
  window_ = {{0, 0}, {1.0 * pixels_.width, 1.0 * pixels_.height}};
  if (!box) return;
  window_ = {{std::max(scale * box->low.x, 0.0), std::max(scale * box->low.y, 0.0)},
             {std::min(scale * box->high.x, window_.high.x), std::min(scale * box->high.y, window_.high.y)}};
}

void PixelCanvas::blend(int x, int y, Colour colour, double cover) {
  const Vec2 centre{x + 0.5, y + 0.5};
  if (centre.x < window_.low.x || centre.x > window_.high.x) return;
  if (centre.y < window_.low.y || centre.y > window_.high.y) return;
  if (cover > 0) pixels_.set(x, y, mix(pixels_.at(x, y), colour, std::min(cover, 1.0)));
}

void PixelCanvas::cover_segment(Vec2 from, Vec2 to, const Stroke& stroke, double travelled) {
  const double reach = scale * stroke.width / 2 + 0.5;
  const double length = norm(to - from);
  if (!(length > 0)) return;
  const Vec2 along = (1 / length) * (to - from);
  const auto x_at = [&](double y, double level_end) {
    return from.x + along.x * (along.y == 0 ? level_end : std::clamp((y - from.y) / along.y, 0.0, length));
  };
  const auto [top, bottom] =
      pixels_between(std::min(from.y, to.y) - reach, std::max(from.y, to.y) + reach, pixels_.height);
  for (int y = top; y < bottom; ++y) {
    const double one = x_at(y + 0.5 - reach, 0);
    const double other = x_at(y + 0.5 + reach, length);
    const auto [left, right] =
        pixels_between(std::min(one, other) - reach, std::max(one, other) + reach, pixels_.width);
    for (int x = left; x < right; ++x) {
      const Vec2 offset = Vec2{x + 0.5, y + 0.5} - from;
      const double nearest = std::clamp(dot(offset, along), 0.0, length);
      if (stroke.dashed && std::fmod((travelled + nearest) / scale, dash_length + dash_gap) > dash_length) {
        continue;
      }
      const auto cover = static_cast<float>(reach - norm(offset - nearest * along));
      const std::size_t pixel = static_cast<std::size_t>(y) * pixels_.width + x;
      if (cover <= cover_[pixel]) continue;
      if (cover_[pixel] == 0) covered_.push_back(pixel);
      cover_[pixel] = cover;
    }
  }
}

void PixelCanvas::line(const Path& path, const Stroke& stroke) {
  if (stroke.width <= 0) return;
  double travelled = 0;
  for (std::size_t n = 1; n < path.size(); ++n) {
    cover_segment(scale * path[n - 1], scale * path[n], stroke, travelled);
    travelled += scale * norm(path[n] - path[n - 1]);
  }
  for (const std::size_t pixel : covered_) {
    blend(static_cast<int>(pixel % pixels_.width), static_cast<int>(pixel / pixels_.width), stroke.colour,
          cover_[pixel]);
    cover_[pixel] = 0;
  }
  covered_.clear();
}

/// Takes several scan lines through each row of pixels, and each one's exact share of a pixel's width.
void PixelCanvas::fill(const Path& path, Colour colour) {
  constexpr int scans = 4;
  if (path.size() < 3) return;
  const auto [highest, lowest] = std::ranges::minmax(path, {}, &Vec2::y);
  const auto [leftmost, rightmost] = std::ranges::minmax(path, {}, &Vec2::x);
  const auto [top, bottom] = pixels_between(scale * highest.y - 1, scale * lowest.y + 1, pixels_.height);
  const auto [left, right] = pixels_between(scale * leftmost.x - 1, scale * rightmost.x + 1, pixels_.width);
  std::vector<double> cover(pixels_.width);
  std::vector<double> crossings;
  for (int y = top; y < bottom; ++y) {
    for (int scan = 0; scan < scans; ++scan) {
      const double level = (y + (scan + 0.5) / scans) / scale;
      crossings.clear();
      Vec2 from = path.back();
      for (const Vec2 to : path) {
        if ((from.y < level) != (to.y < level)) {
          crossings.push_back(scale * std::lerp(from.x, to.x, (level - from.y) / (to.y - from.y)));
        }
        from = to;
      }
      std::ranges::sort(crossings);
      for (std::size_t n = 1; n < crossings.size(); n += 2) {
        const auto [first, end] = pixels_between(crossings[n - 1] - 0.5, crossings[n] + 0.5, pixels_.width);
        for (int x = first; x < end; ++x) {
          cover[x] += (std::min(crossings[n], x + 1.0) - std::max(crossings[n - 1], 1.0 * x)) / scans;
        }
      }
    }
    for (int x = left; x < right; ++x) blend(x, y, colour, std::exchange(cover[x], 0));
  }
}

void PixelCanvas::text(Vec2 at, std::string_view words, const TextStyle& style) {
  const Lettering line = letter(words, scale * style.size);
  const int back = line.width * static_cast<int>(style.anchor) / 2;
  const auto x = static_cast<int>(std::lround(scale * at.x));
  const auto y = static_cast<int>(std::lround(scale * at.y));
  for (int row = 0; row < line.height; ++row) {
    for (int column = 0; column < line.width; ++column) {
      const double cover = line.cover[row * line.width + column] / 255.0;
      if (style.upward) {
        blend(x + row - line.baseline, y - column + back, style.colour, cover);
      } else {
        blend(x + column - back, y + row - line.baseline, style.colour, cover);
      }
    }
  }
}

void PixelCanvas::image(const Box& box, const Image& picture) {
  const auto [left, right] = pixels_between(scale * box.low.x, scale * box.high.x, pixels_.width);
  const auto [top, bottom] = pixels_between(scale * box.low.y, scale * box.high.y, pixels_.height);
  const auto sample = [&](double x, double y) {
    const auto column = static_cast<int>((x / scale - box.low.x) / box.size().x * picture.width);
    const auto row = static_cast<int>((y / scale - box.low.y) / box.size().y * picture.height);
    return picture.at(std::clamp(column, 0, picture.width - 1), std::clamp(row, 0, picture.height - 1));
  };
  for (int y = top; y < bottom; ++y) {
    for (int x = left; x < right; ++x) {
      const auto across = [&](double level) {
        return mix(sample(x + 0.25, level), sample(x + 0.75, level), 0.5);
      };
      blend(x, y, mix(across(y + 0.25), across(y + 0.75), 0.5), 1);
    }
  }
}

}  // namespace bladerow::plot
