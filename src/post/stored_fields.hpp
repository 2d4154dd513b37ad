#pragma once

#include "io/cgns/writer.hpp"
#include "src/post/fields.hpp"

namespace bladerow {

/// `basic` is what a restart and a search for a fault need, and takes no averages or gradients of the flow.
enum class FieldSet { basic, all };

struct StoredField {
  cgns::FieldFormat format;
  std::vector<NodeValues> parts;  ///< one, or a vector's three
};

StoredField coordinates(const Block& block);

/// A row's coordinates and then its fields, in the order in which they are stored.
std::vector<StoredField> stored_fields(const FlowFields& fields, std::size_t row, FieldSet set);

}  // namespace bladerow
