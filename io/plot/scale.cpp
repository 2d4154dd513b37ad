#include "io/plot/scale.hpp"

#include "io/plot/canvas.hpp"

namespace bladerow::plot {
namespace {

constexpr double bar_thickness = 14;

Ticks bar_ticks(const ColourScale& scale, double height) {
  double step = round_step(scale.range.size() * 30 / std::max(height, 90.0));
  // Steps of 5 would miss the edges of bands 2 wide.
  const double bands_a_step = step * scale.bands / scale.range.size();
  if (std::abs(bands_a_step - 2.5) < 1e-6) step *= 0.8;
  return ticks_every(scale.range, step);
}

}  // namespace

Range opened(Range range) {
  if (range.empty()) return {0, 1};
  const double magnitude = std::max(std::abs(range.low), std::abs(range.high));
  if (magnitude < 1e-30) return {-1, 1};
  const double least = (range.size() > 0 ? 1e-5 : 1e-2) * magnitude;
  return range.size() < least ? Range{range.middle() - least, range.middle() + least} : range;
}

double round_step(double least) {
  const double decade = std::pow(10.0, exponent_of(least));
  for (const double multiple : {1, 2, 5}) {
    if (multiple * decade >= least * (1 - 1e-9)) return multiple * decade;
  }
  return 10 * decade;
}

double Ticks::widest_label() const {
  double widest = 0;
  for (const std::string& label : labels) widest = std::max(widest, text_width(label, tick_text_size));
  return widest;
}

Ticks ticks_every(Range range, double step) {
  Ticks ticks;
  const int exponent = exponent_of(std::max(std::abs(range.low), std::abs(range.high)));
  const int left_out = exponent > 5 || exponent < -4 ? 3 * static_cast<int>(std::floor(exponent / 3.0)) : 0;
  if (left_out != 0) ticks.factor = " ×" + power_of_ten(left_out);
  const double first = std::ceil(range.low / step - 1e-6);
  for (int n = 0; n < 100 && first + n <= range.high / step + 1e-6; ++n) {
    ticks.values.push_back((first + n) * step);
    ticks.labels.push_back(
        fixed(ticks.values.back() / std::pow(10.0, left_out), left_out - exponent_of(step), Signs::typeset));
  }
  return ticks;
}

Ticks decade_ticks(Range range, int most) {
  Ticks ticks = ticks_every(range, std::max(round_step(range.size() / most), 1.0));
  for (std::size_t n = 0; n < ticks.values.size(); ++n) {
    ticks.labels[n] = power_of_ten(static_cast<int>(std::lround(ticks.values[n])));
  }
  return ticks;
}

void ColourScale::round_off() {
  range = opened(range);
  const double step = round_step(range.size() / 32);
  range = {step * std::floor(range.low / step + 1e-6), step * std::ceil(range.high / step - 1e-6)};
  bands = static_cast<int>(std::lround(range.size() / step));
}

double colour_bar_width(const ColourScale& scale, double height) {
  return bar_thickness + bar_ticks(scale, height).widest_label() + 30;
}

void draw_colour_bar(Canvas& canvas, const ColourScale& scale, Vec2 top_left, double height) {
  constexpr double point = 10;
  const double left = top_left.x;
  const double right = left + bar_thickness;
  const double top = top_left.y + (scale.values_above ? point : 0);
  const double bottom = top_left.y + height - (scale.values_below ? point : 0);
  const Vec2 upper_tip{(left + right) / 2, top_left.y};
  const Vec2 lower_tip{upper_tip.x, top_left.y + height};
  const Path outline = {{left, bottom}, lower_tip,   {right, bottom}, {right, top},
                        upper_tip,      {left, top}, {left, bottom}};
  canvas.fill(outline, scale.under.value_or(scale.colour(0)));
  // Each band is painted up to the top, over the last, so that no seam shows between them.
  for (int band = 0; band < scale.bands; ++band) {
    const double level = std::lerp(bottom, top, 1.0 * band / scale.bands);
    canvas.fill({{left, level}, {right, level}, {right, top}, upper_tip, {left, top}}, scale.colour(band));
  }
  canvas.line(outline, {ink, 0.7});
  const Ticks ticks = bar_ticks(scale, height);
  for (std::size_t n = 0; n < ticks.values.size(); ++n) {
    const double level = std::lerp(bottom, top, scale.range.fraction(ticks.values[n]));
    canvas.line({{right, level}, {right + 3, level}}, {ink, 0.7});
    canvas.text({right + 6, level + 4}, ticks.labels[n], {tick_text_size});
  }
  canvas.text({right + ticks.widest_label() + 24, top_left.y + height / 2}, scale.label + ticks.factor,
              {label_text_size, Anchor::middle, true});
}

}  // namespace bladerow::plot
