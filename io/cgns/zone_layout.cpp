#include "io/cgns/zone_layout.hpp"

#include <cgnslib.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "io/cgns/format.hpp"
#include "physics/viscosity.hpp"

namespace bladerow::cgns {
namespace {

// The pieces into which a block's boundary is divided. Together they cover each face once.

/// The first and last node (i, j, k) of a piece, counted from 0.
struct NodeRange {
  std::array<int, 3> first{};
  std::array<int, 3> last{};
};

struct Patch {
  std::string name;
  std::string family;  ///< Inlet, Outlet, MixingPlane, Blade, Hub or Casing
  NodeRange range;
};

std::vector<Patch> patches_of(const Mesh& mesh, std::size_t row, int number) {
  const Block& block = mesh[row];
  const Channel channel = block.channel(number);
  const int i = block.shape.ni - 1;
  const int j = channel.last - channel.first;
  const int k = block.shape.nk - 1;
  const char* upstream = row == 0 ? "Inlet" : "MixingPlane";
  const char* downstream = row + 1 == mesh.size() ? "Outlet" : "MixingPlane";
  std::vector<Patch> patches = {{"Inlet", upstream, {{0, 0, 0}, {0, j, k}}},
                                {"Outlet", downstream, {{i, 0, 0}, {i, j, k}}}};
  const auto add_side = [&](const char* name, int face, const BladeRange& blade) {
    if (blade.trailing == blade.leading) return;
    patches.push_back(
        {name,
         "Blade",
         {{blade.leading, face, std::max(blade.root, 0)}, {blade.trailing, face, std::min(blade.tip, k)}}});
  };
  add_side("BladeUpper", 0, channel.low);
  add_side("BladeLower", j, channel.high);
  if (!block.two_dimensional()) {
    patches.push_back({"Hub", "Hub", {{0, 0, 0}, {i, j, 0}}});
    patches.push_back({"Casing", "Casing", {{0, 0, k}, {i, j, k}}});
  }
  return patches;
}

/// The pieces round a blade of the face j = 0, which join it to the channel before.
std::vector<Patch> openings_of(const Block& block, const BladeRange& blade) {
  const int k = block.shape.nk - 1;
  std::vector<Patch> openings;
  const auto add = [&](const char* name, int first_i, int last_i, int first_k, int last_k) {
    if (last_i > first_i) openings.push_back({name, "", {{first_i, 0, first_k}, {last_i, 0, last_k}}});
  };
  add("Upstream", 0, blade.leading, 0, k);
  if (blade.tip < k) add("TipGap", blade.leading, blade.trailing, blade.tip, k);
  if (blade.root > 0) add("HubGap", blade.leading, blade.trailing, 0, blade.root);
  add("Downstream", blade.trailing, block.shape.ni - 1, 0, k);
  return openings;
}

int dimensions(const Block& block) { return block.two_dimensional() ? 2 : 3; }

/// Triples of indices one after another, in the zone's order and without k in 2D, as the library takes them.
std::vector<cgsize_t> index_list(const Block& block, std::initializer_list<std::array<int, 3>> triples,
                                 int offset) {
  std::vector<cgsize_t> list;
  for (const auto& [i, j, k] : triples) {
    const auto stored = in_zone_order(block, i + offset, j + offset, k + offset);
    list.insert(list.end(), stored.begin(), stored.begin() + dimensions(block));
  }
  return list;
}

std::vector<cgsize_t> point_range(const Block& block, const NodeRange& range) {
  return index_list(block, {range.first, range.last}, 1);
}

CGNS_ENUMT(BCType_t) condition_of(const Case& setup, const std::string& family) {
  if (family == "Inlet")
    return setup.inlet.mach ? CGNS_ENUMV(BCInflowSupersonic) : CGNS_ENUMV(BCInflowSubsonic);
  if (family == "Outlet") return CGNS_ENUMV(BCOutflow);
  if (family == "MixingPlane") return CGNS_ENUMV(BCGeneral);
  if (!setup.viscous()) return CGNS_ENUMV(BCWallInviscid);
  // The standard's adiabatic wall is one with a given heat flux.
  if (family == "Blade" || !setup.passage.slip[family == "Hub" ? 0 : 1])
    return CGNS_ENUMV(BCWallViscousHeatFlux);
  return setup.passage.annular() ? CGNS_ENUMV(BCWallInviscid) : CGNS_ENUMV(BCSymmetryPlane);
}

void write_families(const NewFile& file, const Case& setup, const Mesh& mesh) {
  int number = 0;
  file.check(cg_family_write(file.number(), base, "Fluid", &number));
  std::map<std::string, int> written;
  for (std::size_t row = 0; row < mesh.size(); ++row) {
    for (const Patch& patch : patches_of(mesh, row, 0)) {
      if (written.contains(patch.family)) continue;
      file.check(cg_family_write(file.number(), base, patch.family.c_str(), &written[patch.family]));
      file.check(cg_fambc_write(file.number(), base, written[patch.family], "FamilyBC",
                                condition_of(setup, patch.family), &number));
    }
  }
}

/// All but the viscosity itself, which a Reynolds number leaves unknown until the run.
void write_viscous_models(const NewFile& file, const Case& setup) {
  const auto model = [&](const char* label, CGNS_ENUMT(ModelType_t) type) {
    file.go("FlowEquationSet");
    file.check(cg_model_write(label, type));
  };
  model("ViscosityModel_t", CGNS_ENUMV(SutherlandLaw));
  file.write_scalar(viscosity_model, "SutherlandLawConstant", sutherland_constant, units::temperature);
  file.write_scalar(viscosity_model, "TemperatureReference", setup.inlet.total_temperature,
                    units::temperature);
  model("ThermalConductivityModel_t", CGNS_ENUMV(ConstantPrandtl));
  file.write_scalar("FlowEquationSet/ThermalConductivityModel", "Prandtl", setup.gas.prandtl, units::none);
  if (setup.flow == Flow::laminar) return;
  model("TurbulenceClosure_t", CGNS_ENUMV(EddyViscosity));
  file.write_scalar("FlowEquationSet/TurbulenceClosure", "PrandtlTurbulent", turbulent_prandtl, units::none);
  model("TurbulenceModel_t", CGNS_ENUMV(OneEquation_SpalartAllmaras));
  if (setup.flow == Flow::transitional)
    file.write_text("FlowEquationSet/TurbulenceModel", "Transition", "SA-BCM");
}

void write_gas(const NewFile& file, const Case& setup, int dimension) {
  file.go("");
  file.check(cg_state_write("Free stream at the inlet"));
  file.write_scalar("ReferenceState", "PressureStagnation", setup.inlet.total_pressure, units::pressure);
  file.write_scalar("ReferenceState", "TemperatureStagnation", setup.inlet.total_temperature,
                    units::temperature);
  file.go("");
  file.check(cg_equationset_write(dimension));
  file.go("FlowEquationSet");
  file.check(cg_governing_write(!setup.viscous()              ? CGNS_ENUMV(Euler)
                                : setup.flow == Flow::laminar ? CGNS_ENUMV(NSLaminar)
                                                              : CGNS_ENUMV(NSTurbulent)));
  file.check(cg_model_write("GasModel_t", CGNS_ENUMV(CaloricallyPerfect)));
  file.write_scalar("FlowEquationSet/GasModel", "SpecificHeatRatio", setup.gas.gamma, units::none);
  file.write_scalar("FlowEquationSet/GasModel", "IdealGasConstant", setup.gas.gas_constant,
                    units::gas_constant);
  if (setup.viscous()) write_viscous_models(file, setup);
}

void write_patches(const NewFile& file, const Mesh& mesh, const Zone& zone, int number) {
  for (const Patch& patch : patches_of(mesh, zone.row, zone.channel)) {
    int written = 0;
    file.check(cg_boco_write(file.number(), base, number, patch.name.c_str(), CGNS_ENUMV(FamilySpecified),
                             CGNS_ENUMV(PointRange), 2, point_range(mesh[zone.row], patch.range).data(),
                             &written));
    file.go(zone.name() + "/ZoneBC/" + patch.name);
    file.check(cg_famname_write(patch.family.c_str()));
  }
}

/// Joins a piece of the low (`side` -1) or high (1) pitchwise face to the neighbouring channel.
void write_connection(const NewFile& file, const Block& block, const Zone& zone, int number,
                      const Patch& opening, int side) {
  const std::string name = opening.name + (side < 0 ? "Low" : "High");
  const int next = zone.channel + side;
  const int beside = zone.passage + (next < 0 || next == block.channels() ? side : 0);
  const Zone donor{zone.row, (beside + zone.count) % zone.count, zone.count,
                   (next + block.channels()) % block.channels()};
  const NodeRange& low = opening.range;
  NodeRange high = low;
  const Channel before = block.channel(side < 0 ? donor.channel : zone.channel);
  high.first[1] = high.last[1] = before.last - before.first;
  constexpr std::array<int, 3> transform = {1, 2, 3};
  int connection = 0;
  file.check(cg_1to1_write(file.number(), base, number, name.c_str(), donor.name().c_str(),
                           point_range(block, side < 0 ? low : high).data(),
                           point_range(block, side < 0 ? high : low).data(), transform.data(), &connection));
  const bool whole_ring = block.annular && (zone.count + 0.5) * block.pitch > 2 * std::numbers::pi;
  if (donor.passage == beside || whole_ring) return;

  const auto motion = static_cast<float>(-side * zone.count * block.pitch);  // from this face to the donor
  const std::array<float, 3> centre{};
  const std::array<float, 3> angle{block.annular ? motion : 0};
  const std::array<float, 3> translation{0, block.annular ? 0 : motion};
  file.check(cg_1to1_periodic_write(file.number(), base, number, connection, centre.data(), angle.data(),
                                    translation.data()));
  const std::string path =
      fmt::format("{}/ZoneGridConnectivity/{}/GridConnectivityProperty/Periodic/", zone.name(), name);
  file.tag(path + "RotationCenter", units::length);
  file.tag(path + "RotationAngle", units::angle);
  file.tag(path + "Translation", units::length);
}

void write_rotation(const NewFile& file, const Block& block, const Zone& zone) {
  const std::array<float, 3> rate{static_cast<float>(block.speed)};
  const std::array<float, 3> centre{};
  file.go(zone.name());
  file.check(cg_rotating_write(rate.data(), centre.data()));
  file.tag(zone.name() + "/RotatingCoordinates/RotationCenter", units::length);
  file.tag(zone.name() + "/RotatingCoordinates/RotationRateVector", units::angular_speed);
}

}  // namespace

std::string Zone::name() const {
  return row_name(row) + (count == 1 ? "" : fmt::format("Passage{:03}", passage + 1)) + channel_name(channel);
}

void write_base(const NewFile& file, const Case& setup, const Mesh& mesh) {
  const int dimension = dimensions(mesh.front());
  int number = 0;
  file.check(cg_base_write(file.number(), base_name, dimension, dimension, &number));
  file.check(cg_simulation_type_write(file.number(), base, CGNS_ENUMV(NonTimeAccurate)));
  file.go("");
  file.check(cg_dataclass_write(CGNS_ENUMV(Dimensional)));
  file.check(cg_units_write(CGNS_ENUMV(Kilogram), CGNS_ENUMV(Meter), CGNS_ENUMV(Second), CGNS_ENUMV(Kelvin),
                            CGNS_ENUMV(Radian)));
  file.write_text("", "Program", "bladerow " BLADEROW_VERSION);
  file.write_text("", "Title", setup.name);
  file.write_text("", "Case", setup.resolved_text);
  write_families(file, setup, mesh);
  write_gas(file, setup, dimension);
}

int write_zone(const NewFile& file, const Case& setup, const Mesh& mesh, const Zone& zone) {
  const Block& block = mesh[zone.row];
  const Channel channel = block.channel(zone.channel);
  const auto [ni, nj, nk] = Shape{block.shape.ni, channel.last - channel.first + 1, block.shape.nk};
  const std::vector<cgsize_t> size = index_list(block, {{ni, nj, nk}, {ni - 1, nj - 1, nk - 1}, {}}, 0);
  int number = 0;
  file.check(
      cg_zone_write(file.number(), base, zone.name().c_str(), size.data(), CGNS_ENUMV(Structured), &number));
  file.go(zone.name());
  file.check(cg_famname_write("Fluid"));
  file.write_text(zone.name(), "Title", setup.rows[zone.row].name);
  write_patches(file, mesh, zone, number);
  for (const int side : {-1, 1}) {
    for (const Patch& opening : openings_of(block, side < 0 ? channel.low : channel.high))
      write_connection(file, block, zone, number, opening, side);
  }
  if (block.annular && block.speed != 0) write_rotation(file, block, zone);
  return number;
}

}  // namespace bladerow::cgns
