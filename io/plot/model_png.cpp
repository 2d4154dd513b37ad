#include <map>

#include "io/plot/canvas.hpp"
#include "io/plot/model.hpp"
#include "io/plot/plot.hpp"
#include "io/plot/scan.hpp"

namespace bladerow::plot {
namespace {

Vec3 turned(const Camera& camera, const Vec3& vector) {
  return {dot(vector, camera.right), dot(vector, camera.up), dot(vector, camera.towards_eye)};
}

/// How bright each point is, with both sides lit from near the eye.
std::vector<double> brightness(const ModelPart& part, const Camera& camera) {
  std::vector<Vec3> normals(part.points.size());
  for (const auto& corners : part.triangles) {
    const Vec3& first = part.points[corners[0]];
    const Vec3 normal = cross(part.points[corners[1]] - first, part.points[corners[2]] - first);
    for (const std::uint32_t corner : corners) normals[corner] = normals[corner] + normal;
  }
  std::vector<double> light;
  light.reserve(normals.size());
  for (const Vec3& normal : normals) {
    light.push_back(0.5 + 0.5 * std::abs(dot(turned(camera, normal), {-0.3, 0.4, 0.866})) /
                              (norm(normal) + 1e-300));
  }
  return light;
}

/// Draws with a depth buffer.
class Renderer {
 public:
  Renderer(const Model& model, double density)
      : model_(model),
        camera_(model),
        density_(density),
        image_(
            Image::blank(static_cast<int>(density * view_size.x), static_cast<int>(density * view_size.y))),
        depths_(image_.bytes.size() / 3, -std::numeric_limits<float>::infinity()) {
    for (const ModelPart& part : model.parts) {
      if (part.shown) draw(part);
    }
  }

  const Image& image() const { return image_; }

 private:
  /// `colour_at` takes the weights of the last two corners, and gives nothing where the surface is cut away.
  template <class ColourAt>
  void triangle(const Vec3& a, const Vec3& b, const Vec3& c, const ColourAt& colour_at) {
    scan_triangle({{{a.x, a.y}, {b.x, b.y}, {c.x, c.y}}}, image_.width, image_.height,
                  [&](std::size_t pixel, double second, double third) {
                    const auto depth = static_cast<float>(a.z + second * (b.z - a.z) + third * (c.z - a.z));
                    if (depth <= depths_[pixel]) return;
                    const std::optional<Colour> colour = colour_at(second, third);
                    if (!colour) return;
                    depths_[pixel] = depth;
                    image_.set(static_cast<int>(pixel % image_.width), static_cast<int>(pixel / image_.width),
                               *colour);
                  });
  }

  void draw(const ModelPart& part) {
    std::vector<Vec3> places;
    for (const Vec3& point : part.points) {
      const Vec3 seen = density_ * camera_.zoom * turned(camera_, point - camera_.centre);
      places.push_back({image_.width / 2.0 + seen.x, image_.height / 2.0 - seen.y, seen.z});
    }
    const std::vector<double> shade = part.values.empty() ? brightness(part, camera_) : part.values;
    for (const auto& at : part.triangles) {
      triangle(places[at[0]], places[at[1]], places[at[2]],
               [&](double second, double third) -> std::optional<Colour> {
                 const double here =
                     (1 - second - third) * shade[at[0]] + second * shade[at[1]] + third * shade[at[2]];
                 if (part.values.empty()) return mix({}, part.colour, std::clamp(here, 0.0, 1.0));
                 if (!(here >= model_.scale.range.low)) return std::nullopt;
                 return model_.scale.colour(model_.scale.band(here));
               });
    }
    // A line is a thin ribbon, lifted towards the eye so that one lying on a wall shows.
    const Vec3 lift{0, 0, 2 * density_};
    const auto plain = [&](double, double) { return std::optional(part.colour); };
    for (const auto& [first, second] : part.segments) {
      const Vec3 from = places[first] + lift;
      const Vec3 to = places[second] + lift;
      const double half = density_ * part.line_width / 2 / std::hypot(to.x - from.x, to.y - from.y);
      const Vec3 aside = half * Vec3{from.y - to.y, to.x - from.x, 0};
      triangle(from - aside, from + aside, to + aside, plain);
      triangle(from - aside, to + aside, to - aside, plain);
    }
  }

  const Model& model_;
  Camera camera_;
  double density_;
  Image image_;
  std::vector<float> depths_;
};

void draw_axes(Canvas& canvas, const Model& model, Vec2 origin) {
  const Camera camera(model);
  const std::array<Vec3, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (std::size_t n = 0; n < axes.size(); ++n) {
    const Vec2 along{dot(axes[n], camera.right), -dot(axes[n], camera.up)};
    canvas.line({origin, origin + 34 * along}, {ink, 1.2});
    canvas.text(origin + 46 * along + Vec2{0, 4}, model.axis_names[n], {label_text_size, Anchor::middle});
  }
}

void draw_legend(Canvas& canvas, const Model& model, Vec2 next) {
  std::map<std::string, bool> listed;
  for (const ModelPart& part : model.parts) {
    if (std::exchange(listed[part.name], true) || !part.shown || !part.values.empty()) continue;
    const double half = part.triangles.empty() ? 1 : 6;
    canvas.fill(Box{next - Vec2{0, half}, next + Vec2{22, half}}.outline(), part.colour);
    canvas.text(next + Vec2{28, 5}, part.name, {label_text_size});
    next.x += 50 + text_width(part.name, label_text_size);
  }
}

}  // namespace

Camera::Camera(const Model& model)
    : right{-std::sin(model.azimuth), std::cos(model.azimuth), 0},
      towards_eye{std::cos(model.elevation) * std::cos(model.azimuth),
                  std::cos(model.elevation) * std::sin(model.azimuth), std::sin(model.elevation)} {
  up = cross(towards_eye, right);
  std::array<Range, 3> seen;
  for (const ModelPart& part : model.parts) {
    if (!part.framed) continue;
    for (const Vec3& point : part.points) {
      seen[0].include(dot(point, right));
      seen[1].include(dot(point, up));
      seen[2].include(dot(point, towards_eye));
    }
  }
  for (Range& range : seen) range = opened(range);
  centre = seen[0].middle() * right + seen[1].middle() * up + seen[2].middle() * towards_eye;
  zoom = 0.95 * std::min(view_size.x / seen[0].size(), view_size.y / seen[1].size());
}

std::string model_png(const Model& model) {
  constexpr double bar_height = 360;
  const Box view{{8, 34}, Vec2{8, 34} + view_size};
  PixelCanvas canvas(view.high + Vec2{20 + colour_bar_width(model.scale, bar_height), 36});
  canvas.text({12, 24}, shortened(model.title, 16, view_size.x), {16});
  canvas.image(view, Renderer(model, canvas.image_density()).image());
  draw_axes(canvas, model, {view.low.x + 60, view.high.y - 60});
  draw_colour_bar(canvas, model.scale, {view.high.x + 12, view.low.y + (view_size.y - bar_height) / 2},
                  bar_height);
  draw_legend(canvas, model, {12, view.high.y + 18});
  return encode_png(canvas.pixels());
}

}  // namespace bladerow::plot
