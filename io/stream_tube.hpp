#pragma once

#include "io/case.hpp"

namespace bladerow {

/// The one stream tube of all a case's rows, from the first leading edge to the last trailing edge. The
/// blocks need no points. An empty passage counts as a blade one pitch long.
inline StreamTube stream_tube(const Case& setup, const Block& first, const Block& last) {
  if (setup.passage.avdr == 1) return {};
  return {first.sections.empty() ? setup.rows.front().axial_offset : first.sections[0].leading_x,
          last.sections.empty() ? setup.rows.back().axial_offset + last.pitch : last.sections[0].trailing_x,
          1 / setup.passage.avdr};
}

}  // namespace bladerow
