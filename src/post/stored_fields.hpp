#pragma once

#include "io/cgns/writer.hpp"
#include "src/post/fields.hpp"

namespace bladerow {

/// `basic` is what a restart and a search for a fault need, and takes no averages or gradients of the flow.
enum class FieldSet { basic, all };

/// Writes a row's points and fields.
void write_row(cgns::Writer& writer, const FlowFields& fields, std::size_t row, FieldSet set);

/// Writes a whole file. Only a solution gets the run's record and the restart data.
void write_flow_file(const std::filesystem::path& file, const FlowFields& fields, cgns::Content content,
                     FieldSet set, int passages = 1);

}  // namespace bladerow
