#include "io/plot/plot.hpp"

#include <exception>

#include "io/plot/canvas.hpp"

namespace bladerow::plot {
namespace {

constexpr double title_size = 14;
constexpr double legend_line = 18;
constexpr double legend_sample = 26;

void draw_marker(Canvas& canvas, Vec2 at, Marker marker, Colour colour) {
  constexpr double radius = 3.6;
  if (marker == Marker::none) return;
  if (marker == Marker::cross) {
    for (const Vec2 arm : {Vec2{radius, radius}, Vec2{radius, -radius}})
      canvas.line({at - arm, at + arm}, {colour, 1.6});
    return;
  }
  const bool round = marker == Marker::dot || marker == Marker::circle;
  const int sides = round ? 12 : marker == Marker::triangle ? 3 : 4;
  Path outline;
  for (int corner = 0; corner <= sides; ++corner) {
    const double angle = (360.0 * corner / sides + (marker == Marker::square ? 45 : 0)) * degree;
    outline.push_back(at + (round ? 0.9 : 1.2) * radius * Vec2{std::sin(angle), -std::cos(angle)});
  }
  if (marker == Marker::dot) {
    canvas.fill(outline, colour);
  } else {
    canvas.line(outline, {colour, 1.2});
  }
}

void draw_arrow(Canvas& canvas, Vec2 from, Vec2 to, const Stroke& stroke) {
  const double length = norm(to - from);
  if (!(length > 1 && length < 1e4)) return;
  const Vec2 back = std::min(4 / length, 0.5) * (from - to);
  const Vec2 aside = 0.4 * Vec2{-back.y, back.x};
  canvas.line({from, to}, stroke);
  canvas.line({to + back + aside, to, to + back - aside}, stroke);
}

/// Of the logarithms, for a logarithmic axis.
Range axis_range(const Plot& plot, const PlotAxis& axis, double Vec2::*part) {
  Range range;
  const auto include = [&](double value) { range.include(axis.logarithmic ? std::log10(value) : value); };
  if (!axis.names.empty()) return {-0.5, static_cast<double>(axis.names.size()) - 0.5};
  if (axis.range.empty()) {
    for (const Curve& curve : plot.curves) {
      for (const Vec2 point : curve.points) {
        if (std::isfinite(point.x + point.y)) include(point.*part);
      }
    }
  } else {
    include(axis.range.low);
    include(axis.range.high);
  }
  if (axis.logarithmic && !range.empty()) return {std::floor(range.low), std::floor(range.high) + 1};
  return opened(range).padded(axis.range.empty() ? 0.05 : 0);
}

/// Where each part of a plot goes.
class Layout {
 public:
  explicit Layout(const Plot& plot)
      : plot_(plot), x_(axis_range(plot, plot.x, &Vec2::x)), y_(axis_range(plot, plot.y, &Vec2::y)) {
    Vec2 area = plot.frame;
    if (plot.true_aspect) {
      area = std::min(area.x / x_.size(), area.y / y_.size()) * Vec2{x_.size(), y_.size()};
    }
    choose_ticks(area);
    // A short frame still needs room for the words beside it.
    side_height_ = std::max(area.y, text_width(plot.y.label + y_ticks_.factor, label_text_size) - 30);
    if (plot.shading) {
      side_height_ = std::max(side_height_, text_width(plot.shading->scale.label, label_text_size));
    }
    const Vec2 corner{std::max(y_ticks_.widest_label(), plot.shading ? 30.0 : 46.0) + 32,
                      30 + (side_height_ - area.y) / 2};
    frame_ = {corner, corner + area};
    const double right =
        plot.shading && plot.colour_bar ? 14 + colour_bar_width(plot.shading->scale, side_height_) : 18;
    size_ = {std::max(frame_.high.x + right, corner.x + std::min(text_width(plot.title, title_size), 400.0)),
             side_height_ + 76};
    place_legend();
  }

  Vec2 size() const { return size_; }

  void draw(Canvas& canvas, Vec2 origin) {
    frame_ = {origin + frame_.low, origin + frame_.high};
    const double title_room = origin.x + size_.x - frame_.low.x;
    canvas.text({frame_.low.x, origin.y + 19}, shortened(plot_.title, title_size, title_room + 1),
                {title_size});
    if (plot_.shading) {
      const Vec2 pixels = canvas.image_density() * frame_.size();
      canvas.image(frame_, shade(*plot_.shading, {{x_.low, y_.low}, {x_.high, y_.high}},
                                 1 + static_cast<int>(pixels.x), 1 + static_cast<int>(pixels.y)));
      if (plot_.colour_bar)
        draw_colour_bar(canvas, plot_.shading->scale, {frame_.high.x + 14, origin.y + 30}, side_height_);
    }
    draw_axes(canvas, origin);
    canvas.clip(frame_);
    for (const Curve& curve : plot_.curves) draw_curve(canvas, curve);
    // A pale edge keeps the arrows visible over dark colours.
    for (const Stroke& stroke : {Stroke{white, 1.7}, Stroke{ink, 0.9}}) {
      for (const Arrow& arrow : plot_.arrows) draw_arrow(canvas, place(arrow.from), place(arrow.to), stroke);
    }
    for (const Label& label : plot_.labels) canvas.text(place(label.at), label.text, label.style);
    canvas.clip(std::nullopt);
    canvas.line(frame_.outline(), {ink, 0.8});
    draw_legend(canvas, origin);
  }

 private:
  struct LegendEntry {
    Vec2 at;
    std::string text;
    const Curve* curve = nullptr;  ///< none for the key arrow
    double sample = 0;
  };

  Vec2 on_frame(double x, double y) const {
    // Far-off points are pulled in, so that their numbers stay short.
    return {std::lerp(frame_.low.x, frame_.high.x, std::clamp(x_.fraction(x), -1e3, 1e3)),
            std::lerp(frame_.high.y, frame_.low.y, std::clamp(y_.fraction(y), -1e3, 1e3))};
  }
  Vec2 place(Vec2 point) const {
    return on_frame(point.x, plot_.y.logarithmic ? std::log10(point.y) : point.y);
  }

  void choose_ticks(Vec2 area) {
    const double rows = std::max(area.y / 34, 3.0);
    y_ticks_ = plot_.y.logarithmic ? decade_ticks(y_, static_cast<int>(rows))
                                   : ticks_every(y_, round_step(y_.size() / rows));
    x_ticks_ = ticks_every(x_, round_step(x_.size() / std::max(area.x / 44, 2.0)));
    const double room = x_ticks_.widest_label() + 14;
    if (room > 44) x_ticks_ = ticks_every(x_, round_step(x_.size() / std::max(area.x / room, 2.0)));
    if (plot_.x.names.empty()) return;
    const std::size_t stride = 1 + (plot_.x.names.size() - 1) / 8;
    x_ticks_ = {};
    for (std::size_t n = 0; n < plot_.x.names.size(); n += stride) {
      x_ticks_.values.push_back(static_cast<double>(n));
      x_ticks_.labels.push_back(
          shortened(plot_.x.names[n], tick_text_size, area.x / x_.size() * static_cast<double>(stride) - 4));
    }
  }

  void place_legend() {
    Vec2 next{size_.x, size_.y - legend_line + 6};
    const auto add = [&](const std::string& label, const Curve* curve, double sample) {
      const std::string text = shortened(label, tick_text_size, size_.x - frame_.low.x - sample - 8);
      const double width = sample + 6 + text_width(text, tick_text_size);
      if (next.x + width > size_.x) next = {frame_.low.x, next.y + legend_line};
      legend_.push_back({next, text, curve, sample});
      next.x += width + 14;
      size_.y = next.y + 12;
    };
    for (const bool filled : {false, true}) {
      for (const Curve& curve : plot_.curves) {
        if (!curve.label.empty() && curve.fill.has_value() == filled) add(curve.label, &curve, legend_sample);
      }
    }
    if (plot_.key_arrow > 0)
      add(plot_.key_arrow_label, nullptr, plot_.key_arrow / x_.size() * frame_.size().x);
  }

  void draw_legend(Canvas& canvas, Vec2 origin) const {
    for (const auto& [at, text, curve, sample] : legend_) {
      const Vec2 start = origin + at;
      const Vec2 end = start + Vec2{sample, 0};
      if (curve == nullptr) {
        draw_arrow(canvas, start, end, {ink, 0.9});
      } else if (curve->fill) {
        canvas.fill(Box{start - Vec2{0, 5}, end + Vec2{0, 5}}.outline(), *curve->fill);
      } else {
        canvas.line({start, end}, curve->stroke);
        draw_marker(canvas, 0.5 * (start + end), curve->marker, curve->stroke.colour);
      }
      canvas.text(end + Vec2{6, 4}, text, {tick_text_size});
    }
  }

  void draw_axes(Canvas& canvas, Vec2 origin) const {
    const Stroke grid{rgb(0xe4e7eb), plot_.true_aspect ? 0.0 : 1.0};
    for (std::size_t n = 0; n < x_ticks_.values.size(); ++n) {
      const Vec2 foot = on_frame(x_ticks_.values[n], y_.low);
      canvas.line({foot, {foot.x, frame_.low.y}}, grid);
      canvas.line({foot, foot + Vec2{0, 4}}, {ink, 0.8});
      canvas.text(foot + Vec2{0, 18}, x_ticks_.labels[n], {tick_text_size, Anchor::middle});
    }
    for (std::size_t n = 0; n < y_ticks_.values.size(); ++n) {
      const Vec2 foot = on_frame(x_.low, y_ticks_.values[n]);
      canvas.line({foot, {frame_.high.x, foot.y}}, grid);
      canvas.line({foot, foot - Vec2{4, 0}}, {ink, 0.8});
      canvas.text(foot + Vec2{-7, 4}, y_ticks_.labels[n], {tick_text_size, Anchor::end});
    }
    const Vec2 centre = 0.5 * (frame_.low + frame_.high);
    canvas.text({centre.x, frame_.high.y + 37},
                shortened(plot_.x.label, label_text_size, size_.x - 40) + x_ticks_.factor,
                {label_text_size, Anchor::middle});
    canvas.text({origin.x + 15, centre.y}, plot_.y.label + y_ticks_.factor,
                {label_text_size, Anchor::middle, true});
  }

  void draw_curve(Canvas& canvas, const Curve& curve) const {
    std::vector<Path> pieces(1);
    for (const Vec2 point : curve.points) {
      const Vec2 at = place(point);
      if (std::isfinite(at.x + at.y + point.x + point.y)) {
        pieces.back().push_back(at);
      } else {
        pieces.emplace_back();
      }
    }
    for (const Path& piece : pieces) {
      if (curve.fill) canvas.fill(piece, *curve.fill);
      canvas.line(piece, curve.stroke);
      for (const Vec2 at : piece) draw_marker(canvas, at, curve.marker, curve.stroke.colour);
    }
  }

  const Plot& plot_;
  Range x_;
  Range y_;
  Ticks x_ticks_;
  Ticks y_ticks_;
  Box frame_;
  double side_height_ = 0;
  Vec2 size_;
  std::vector<LegendEntry> legend_;
};

}  // namespace

std::string shortened(const std::string& text, double size, double width) {
  if (text_width(text, size) <= width) return text;
  std::string kept = text.substr(0, 400);
  while (!kept.empty() && text_width(kept + "…", size) > width) {
    while (kept.size() > 1 && (kept.back() & 0xc0) == 0x80) kept.pop_back();
    kept.pop_back();
  }
  return kept + "…";
}

Html svg(const Plot& plot) {
  Layout layout(plot);
  SvgCanvas canvas(layout.size(), plot.title);
  layout.draw(canvas, {});
  return canvas.finish();
}

Html svg_row(const std::vector<Plot>& plots) {
  if (plots.empty()) return {};
  std::vector<Html> drawn(plots.size());
  std::vector<std::exception_ptr> failures(plots.size());
#pragma omp parallel for schedule(dynamic) if (plots.front().shading.has_value())
  for (std::size_t n = 0; n < plots.size(); ++n) {
    try {
      drawn[n] = svg(plots[n]);
    } catch (...) {
      failures[n] = std::current_exception();
    }
  }
  Html row;
  for (std::size_t n = 0; n < plots.size(); ++n) {
    if (failures[n]) std::rethrow_exception(failures[n]);
    row += drawn[n];
  }
  return element("div", row, "row");
}

std::string png(const std::vector<std::vector<Plot>>& rows) {
  constexpr double gap = 8;
  std::vector<std::pair<Layout, Vec2>> placed;
  Vec2 size{gap, gap};
  for (const std::vector<Plot>& row : rows) {
    Vec2 next{gap, size.y};
    for (const Plot& plot : row) {
      const Vec2 taken = placed.emplace_back(Layout(plot), next).first.size();
      next.x += taken.x + gap;
      size = {std::max(size.x, next.x), std::max(size.y, next.y + taken.y + gap)};
    }
  }
  PixelCanvas canvas(size);
  for (auto& [layout, origin] : placed) layout.draw(canvas, origin);
  return encode_png(canvas.pixels());
}

}  // namespace bladerow::plot
