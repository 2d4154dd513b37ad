#include "src/backends/cpu/vector_loops.hpp"

namespace bladerow {

template VectorLoops<float> vector_loops<float, 64>();
template VectorLoops<double> vector_loops<double, 64>();

}  // namespace bladerow
