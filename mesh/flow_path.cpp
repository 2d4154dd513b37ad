#include "mesh/flow_path.hpp"

#include <fmt/format.h>

namespace bladerow {

FlowPath FlowPath::bent(const Polyline& hub, const Polyline& casing) {
  const auto bend = std::make_shared<const Meridian>(hub, casing);
  const Polyline& spans = bend->spans();
  return {{{spans.front().x, 0}, {spans.back().x, 0}}, spans, true, bend};
}

std::string FlowPath::where(double x, double height) const {
  const Vec2 at = meridional(x, height);
  return bend ? fmt::format("x = {:.6g} m, r = {:.6g} m", at.x, at.y) : fmt::format("x = {:.6g} m", x);
}

}  // namespace bladerow
