#pragma once

#include <string>

#include "mesh/tessellation.hpp"

namespace bladerow {

/// A binary STL file. Up to 80 bytes of the title go in its header.
std::string stl_bytes(const TriangleMesh& mesh, std::string title);

}  // namespace bladerow
