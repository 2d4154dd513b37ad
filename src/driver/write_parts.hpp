#pragma once

#include <future>

#include "io/output_file.hpp"
#include "src/driver/stopwatch.hpp"
#include "src/driver/write_results.hpp"
#include "src/post/figures.hpp"

// What writing a whole solution and writing one that is shared among ranks have in common.
namespace bladerow {

/// What all of a result but its flow file is made from. Each part may be the whole solution.
struct ResultParts {
  const Solution& outline;  ///< its blocks need no points, and it needs no flow
  Skin skin;
  const FlowFields& drawn;  ///< may have fewer nodes
};

inline bool stores_flow(const Solution& solution) {
  return solution.setup.output.fields || solution.record.status == Status::interrupted;
}

inline Processor processor_of(const RunRecord& record) {
  return record.backend == "cuda" ? Processor::gpu : Processor::cpu;
}

/// Stages the rest of a result, waits for the flow file if one is being written, and commits them all.
/// `clock` has run since the record's total time was taken.
WrittenResults finish_results(StagedFiles& staged, const ResultParts& parts, std::future<void> flow_file,
                              const Stopwatch& clock);

}  // namespace bladerow
