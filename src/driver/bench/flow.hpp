#pragma once

#include <string>
#include <vector>

#include "src/solver/problem.hpp"

namespace bladerow::bench {

/// "151x49x49", or "208x208" in 2D.
std::string shape_text(Shape nodes);

/// The first row's shape, after the number of rows if there are several.
std::string mesh_text(const Case& setup);

/// The setting that gives a case this mesh.
std::string nodes_setting(Shape nodes);

std::string example_text(const std::string& name);

/// A built-in example, after any "key=value" settings, or on another mesh.
Case example_case(const std::string& name, const std::vector<std::string>& settings = {});
Case example_case(const std::string& name, Shape nodes);

/// A case that is meshed and has its first guess, for any number of backends to step.
class Flow {
 public:
  explicit Flow(Case setup);
  Flow(const Flow&) = delete;
  Flow& operator=(const Flow&) = delete;

  const Problem& problem() const { return problem_; }
  const std::vector<RowState>& start() const { return start_; }

  /// What a run uses once its gentle start is over.
  Settings settings() const;

 private:
  Case setup_;
  Mesh mesh_;
  std::vector<RowMesh> rows_;
  FirstGuess guess_;
  Problem problem_;
  std::vector<RowState> start_;
};

}  // namespace bladerow::bench
