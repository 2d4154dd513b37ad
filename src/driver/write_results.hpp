#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/figures.hpp"
#include "io/solution.hpp"
#include "src/driver/sharing.hpp"
#include "src/post/fields.hpp"
#include "src/post/stored_fields.hpp"

// Results to files. Each function writes all its files aside before it renames any, so one that throws
// MachineError leaves the old result as it was. Several threads may write to different folders at once.
// With a shared mesh the solution is this rank's slabs. The first rank writes, and alone gets anything back.
namespace bladerow {

/// Call this before the first step; it writes nothing. Throws InputError if the case asks for a field that
/// does not exist, and MachineError if the folder cannot be written.
void check_output(const Case& setup, const std::filesystem::path& folder);

struct WrittenResults {
  Figures figures;                 ///< left empty by a diverged run
  std::vector<std::string> files;  ///< their names in the folder
  std::vector<std::string> notes;  ///< such as that an earlier result went to previous/
  double total_seconds = 0;        ///< the record's, plus the time that the writing took
};

/// Every output of `run` that the case's output keys and the status call for. The GPU helps if it did the
/// solve. An interrupted run writes solution.cgns even with fields switched off.
WrittenResults write_results(const Solution& solution, const std::filesystem::path& folder,
                             const Sharing& sharing = {});

/// Writes checkpoint.cgns, which touches no result. The next write_results removes it, unless that run
/// diverged.
void write_checkpoint(const Solution& solution, const std::filesystem::path& folder,
                      const Sharing& sharing = {});

/// Writes mesh.cgns.
void write_mesh(const Case& setup, const Mesh& mesh, const std::filesystem::path& folder);

struct PostOptions {
  Processor processor = Processor::cpu;
  int passages = 1;  ///< more than one also writes passages.cgns, and repeats the lines and surfaces
};

/// For `post`: the report, streamlines, isosurfaces and view.py of a solution read from the file `stored`,
/// which is left alone. Change solution.setup.output first to ask for other seeds or surfaces, or for no
/// report.
WrittenResults write_post(const Solution& solution, const std::filesystem::path& stored,
                          const std::filesystem::path& folder, const PostOptions& options = {});

/// Writes a whole CGNS file from each rank's slabs, or throws on all the ranks. Only the first needs to know
/// the file's name. A file of several passages is only for viewing, and gets no record or restart data.
void write_flow_file(const std::filesystem::path& file, const FlowFields& fields, FieldSet set,
                     const Sharing& sharing, int passages = 1);

}  // namespace bladerow
