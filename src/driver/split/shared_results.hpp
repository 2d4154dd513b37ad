#pragma once

#include "src/driver/split/shared_mesh.hpp"
#include "src/driver/write_results.hpp"

// write_results and write_checkpoint for a solution of which `part` is this rank's slabs. All ranks must call
// them together, and all throw if the first, which does the writing, fails. The files are those of one
// process.
namespace bladerow {

/// Only the first rank gets anything back.
WrittenResults write_shared_results(const SharedMesh& mesh, const Solution& part,
                                    const std::filesystem::path& folder);

void write_shared_checkpoint(const SharedMesh& mesh, const Solution& part,
                             const std::filesystem::path& folder);

}  // namespace bladerow
