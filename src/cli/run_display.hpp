#pragma once

#include "io/figures.hpp"
#include "src/driver/run_case.hpp"

// What the commands print about a case and a run.
namespace bladerow::cli {

/// The case's name and size, what was done to its blades, and any warnings.
void say_case(const Case& setup, const BuiltMesh& built);

void say_backend(const BackendChoice& choice);

void show_sample(const HistorySample& sample);

/// The closing tables.
void say_figures(const Case& setup, const Figures& figures);

/// What was written and where, with the notes of the writing.
void say_written(const WrittenResults& written, const std::filesystem::path& folder);

}  // namespace bladerow::cli
