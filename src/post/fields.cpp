#include "src/post/fields.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <mutex>
#include <optional>

#include "cuda/post.hpp"
#include "io/input/text.hpp"
#include "mesh/errors.hpp"
#include "src/post/row_reference.hpp"

namespace bladerow {
namespace {

/// One node, with all that a formula may need. `reference` and `gradients` are there if it says that it does.
struct At {
  const Solution& solution;
  std::size_t row;
  const RowReference* reference;
  const VortexValues* gradients;
  std::size_t node;

  NodeState state() const { return node_state(solution, row, node); }
  NodeState relative() const { return relative_node_state(solution, row, node); }
  Vec3 local(const NodeState& gas) const {
    const Block& block = solution.mesh[row];
    return local_components(block, block.points[node], gas.velocity);
  }
  const VortexValues& vortex() const { return gradients[node]; }
  Vec3 curl() const { return {vortex().vorticity.x, vortex().vorticity.y, vortex().vorticity.z}; }
};

double streamwise_vorticity(const At& at) {
  const Vec3 velocity = at.relative().velocity;
  const double speed = norm(velocity);
  return speed > 0 ? dot(at.curl(), velocity) / speed : 0;
}

enum class Needs { state, reference, gradients };

struct Formula {
  FieldInfo info;
  double (*value)(const At&);
  Needs needs = Needs::state;
};

// clang-format off
constexpr Formula formulas[] = {
    {{"density", "Density", "kg/m³"}, [](const At& at) { return at.state().density; }},
    {{"pressure", "Static pressure", "Pa"}, [](const At& at) { return at.state().pressure; }},
    {{"temperature", "Static temperature", "K"}, [](const At& at) { return at.state().temperature(); }},
    {{"total_pressure", "Total pressure", "Pa"}, [](const At& at) { return at.state().total_pressure(); }},
    {{"total_temperature", "Total temperature", "K"},
     [](const At& at) { return at.state().total_temperature(); }},
    {{"entropy", "Entropy rise", "J/(kg K)"},
     [](const At& at) { return entropy_rise(at.solution.setup.inlet, at.state()); }},
    {{"mach", "Mach number", ""}, [](const At& at) { return at.state().mach(); }},
    {{"speed", "Speed", "m/s"}, [](const At& at) { return norm(at.state().velocity); }},
    {{"flow_angle", "Flow angle", "deg"}, [](const At& at) { return flow_angle(at.local(at.state())); }},
    {{"velocity_x", "Axial velocity", "m/s"}, [](const At& at) { return at.state().velocity.x; }},
    {{"velocity_y", "y velocity", "m/s"}, [](const At& at) { return at.state().velocity.y; }},
    {{"velocity_z", "z velocity", "m/s"}, [](const At& at) { return at.state().velocity.z; }},
    {{"tangential_velocity", "Tangential velocity", "m/s"}, [](const At& at) { return at.local(at.state()).y; }},
    {{"spanwise_velocity", "Spanwise velocity", "m/s"}, [](const At& at) { return at.local(at.state()).z; }},
    {{"relative_mach", "Relative Mach number", ""}, [](const At& at) { return at.relative().mach(); }},
    {{"relative_speed", "Relative speed", "m/s"}, [](const At& at) { return norm(at.relative().velocity); }},
    {{"relative_flow_angle", "Relative flow angle", "deg"},
     [](const At& at) { return flow_angle(at.local(at.relative())); }},
    {{"relative_total_pressure", "Relative total pressure", "Pa"},
     [](const At& at) { return at.relative().total_pressure(); }},
    {{"relative_velocity_x", "Axial velocity", "m/s"}, [](const At& at) { return at.relative().velocity.x; }},
    {{"relative_velocity_y", "Relative y velocity", "m/s"}, [](const At& at) { return at.relative().velocity.y; }},
    {{"relative_velocity_z", "Relative z velocity", "m/s"}, [](const At& at) { return at.relative().velocity.z; }},
    {{"isentropic_mach", "Isentropic Mach number", ""},
     [](const At& at) { return at.reference->isentropic_mach(at.node); }, Needs::reference},
    {{"pressure_coefficient", "Pressure coefficient", ""},
     [](const At& at) { return at.reference->pressure_coefficient(at.node); }, Needs::reference},
    {{"loss_coefficient", "Loss coefficient", ""},
     [](const At& at) { return at.reference->loss_coefficient(at.node); }, Needs::reference},
    {{"vorticity", "Vorticity", "1/s"}, [](const At& at) { return norm(at.curl()); }, Needs::gradients},
    {{"vorticity_x", "Axial vorticity", "1/s"}, [](const At& at) { return at.curl().x; }, Needs::gradients},
    {{"vorticity_y", "y vorticity", "1/s"}, [](const At& at) { return at.curl().y; }, Needs::gradients},
    {{"vorticity_z", "z vorticity", "1/s"}, [](const At& at) { return at.curl().z; }, Needs::gradients},
    {{"streamwise_vorticity", "Streamwise vorticity", "1/s"}, streamwise_vorticity, Needs::gradients},
    {{"q_criterion", "Q criterion", "1/s²"},
     [](const At& at) -> double { return at.vortex().q_criterion; }, Needs::gradients},
    {{"lambda2", "Lambda-2", "1/s²"}, [](const At& at) -> double { return at.vortex().lambda2; }, Needs::gradients},
    {{"pressure_laplacian", "Pressure Laplacian", "Pa/m²"},
     [](const At& at) -> double { return at.vortex().pressure_laplacian; }, Needs::gradients},
    {{"density_gradient", "Density gradient", "kg/m⁴"},
     [](const At& at) -> double { return at.vortex().density_gradient; }, Needs::gradients},
    {{"eddy_viscosity", "Eddy viscosity", "Pa s", true},
     [](const At& at) { return eddy_viscosity(at.solution, at.row, at.node); }},
    {{"eddy_viscosity_ratio", "Eddy viscosity ratio", "", true},
     [](const At& at) {
       return eddy_viscosity(at.solution, at.row, at.node) / viscosity_at(at.solution, at.state().temperature());
     }},
    {{"wall_shear", "Wall shear", "Pa", true},
     [](const At& at) { return norm(wall_stress(at.solution, at.row, at.node)); }},
    {{"y_plus", "y+", "", true},
     [](const At& at) { return at.solution.extra[at.row].at(viscous_array::y_plus)[at.node]; }},
};
// clang-format on

const Formula& formula_named(std::string_view name) {
  for (const Formula& formula : formulas) {
    if (formula.info.name == name) return formula;
  }
  throw InputError(fmt::format("there is no field called '{}'; the fields are {}", name,
                               fmt::join(input::names_of(known_fields()), ", ")));
}

/// Vorticity, Q, lambda2, the pressure Laplacian and the density gradient at every node of a row.
/// Processor::gpu means the CPU in a build without CUDA.
std::vector<VortexValues> vortex_fields(const Solution& solution, std::size_t row,
                                        [[maybe_unused]] Processor processor) {
  const Block& block = solution.mesh[row];
  const BlockFlow& flow = solution.flow[row];
#ifdef BLADEROW_HAS_CUDA
  if (processor == Processor::gpu) return cuda::vortex_fields(block, flow, solution.setup.gas.gamma);
#endif
  const std::size_t nodes = block.shape.nodes();
  std::vector<Vec3> pressure_gradient(nodes);
  std::vector<VortexValues> values(nodes);
  const VortexArrays arrays{view_of(block),
                            {flow[0].data(), flow[1].data(), flow[2].data(), flow[3].data(), flow[4].data()},
                            solution.setup.gas.gamma,
                            pressure_gradient.data(),
                            values.data()};
#pragma omp parallel for
  for (std::size_t node = 0; node < nodes; ++node) vortex_first_pass(arrays, node);
#pragma omp parallel for
  for (std::size_t node = 0; node < nodes; ++node) vortex_second_pass(arrays, node);
  return values;
}

}  // namespace

struct FlowFields::RowData {
  std::mutex mutex;
  std::optional<RowReference> reference;
  std::vector<VortexValues> gradients;
};

std::span<const FieldInfo> known_fields() {
  static constexpr auto fields = [] {
    std::array<FieldInfo, std::size(formulas)> list;
    std::ranges::transform(formulas, list.begin(), &Formula::info);
    return list;
  }();
  return fields;
}

const FieldInfo& field_info(std::string_view name) { return formula_named(name).info; }

void require_field(std::string_view name, bool viscous) {
  if (field_info(name).viscous && !viscous) {
    throw InputError(fmt::format(
        "only a viscous solution has the field '{}'; solve the case with `flow: turbulent`", name));
  }
}

FlowFields::FlowFields(const Solution& solution, Processor processor, const Solution* ends)
    : solution_(solution), ends_(ends != nullptr ? *ends : solution), processor_(processor) {
  for (std::size_t row = 0; row < solution.mesh.size(); ++row) rows_.push_back(std::make_unique<RowData>());
}

FlowFields::~FlowFields() = default;

NodeValues FlowFields::view(std::size_t row, std::string_view name) const {
  require_field(name, !solution_.extra.empty());
  const Formula& formula = formula_named(name);
  RowData& data = *rows_.at(row);
  const std::lock_guard lock(data.mutex);
  if (formula.needs == Needs::reference && !data.reference) data.reference.emplace(solution_, row, ends_);
  if (formula.needs == Needs::gradients && data.gradients.empty()) {
    data.gradients = vortex_fields(solution_, row, processor_);
  }
  return [&solution = solution_, row, value = formula.value,
          reference = data.reference ? &*data.reference : nullptr,
          gradients = data.gradients.data()](std::size_t node) {
    return value({solution, row, reference, gradients, node});
  };
}

std::vector<double> FlowFields::values(std::size_t row, std::string_view name) const {
  const NodeValues value = view(row, name);
  std::vector<double> result(solution_.mesh[row].shape.nodes());
#pragma omp parallel for
  for (std::size_t node = 0; node < result.size(); ++node) result[node] = value(node);
  return result;
}

}  // namespace bladerow
