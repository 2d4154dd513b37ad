#pragma once

#include "src/driver/sharing.hpp"
#include "src/post/stored_fields.hpp"

namespace bladerow {

/// Writes a whole CGNS file from each rank's slabs, or throws on all the ranks. Only the first needs to know
/// the file's name. A file of several passages is only for viewing, and gets no record or restart data.
void write_flow_file(const std::filesystem::path& file, const FlowFields& fields, FieldSet set,
                     const Sharing& sharing, int passages = 1);

}  // namespace bladerow
