#pragma once

#include <cstddef>
#include <functional>

namespace bladerow {

/// A field's value at a block's node, numbered as by Shape::index. Several threads may call it at once.
using NodeValues = std::function<double(std::size_t node)>;

}  // namespace bladerow
