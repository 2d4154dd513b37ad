#include "src/backends/cpu/vector_loops.hpp"

namespace bladerow {

template VectorLoops<float> vector_loops<float, 32>();
template VectorLoops<double> vector_loops<double, 32>();

}  // namespace bladerow
