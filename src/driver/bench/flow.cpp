#include "src/driver/bench/flow.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "io/case_reader.hpp"
#include "io/examples.hpp"
#include "src/driver/build_mesh.hpp"

namespace bladerow::bench {

std::string shape_text(Shape nodes) {
  return fmt::format("{}x{}", nodes.ni, nodes.nj) + (nodes.nk > 1 ? fmt::format("x{}", nodes.nk) : "");
}

std::string mesh_text(const Case& setup) {
  const std::string first = shape_text(setup.rows.front().nodes);
  return setup.rows.size() > 1 ? fmt::format("{} rows, {}", setup.rows.size(), first) : first;
}

std::string nodes_setting(Shape nodes) {
  return fmt::format("mesh.nodes=[{},{},{}]", nodes.ni, nodes.nj, nodes.nk);
}

std::string example_text(const std::string& name) {
  const auto found = std::ranges::find(examples(), name, &Example::name);
  if (found == examples().end()) throw std::logic_error("this build lacks the example " + name);
  return std::string(found->text);
}

Case example_case(const std::string& name, const std::vector<std::string>& settings) {
  return parse_case(example_text(name), name + ".yaml", settings);
}

Case example_case(const std::string& name, Shape nodes) {
  return example_case(name, std::vector{nodes_setting(nodes)});
}

Flow::Flow(Case setup)
    : setup_(std::move(setup)),
      mesh_(build_mesh(setup_).mesh),
      rows_(row_meshes(mesh_)),
      guess_(setup_, rows_),
      problem_(make_problem(setup_, rows_, guess_)),
      start_(guessed_state(problem_, guess_, 0)) {}

Settings Flow::settings() const {
  return choose_settings(setup_, outlet_rule(setup_, rows_.front(), mesh_.back()), guess_.largest_mach(),
                         problem_.levels.size() > 1, 0);
}

}  // namespace bladerow::bench
