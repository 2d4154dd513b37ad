#pragma once

#include "io/figures.hpp"
#include "io/output_file.hpp"
#include "src/post/scene.hpp"

namespace bladerow {

/// Writes a scene's .vtp files, repeated in this many passages, and the view.py that opens them with
/// `flow_file`, which is a path from the folder.
void write_drawings(StagedFiles& staged, const Solution& solution, const Figures& figures, const Scene& scene,
                    const std::filesystem::path& flow_file, int passages);

}  // namespace bladerow
