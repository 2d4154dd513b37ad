#include <set>

#include "io/case_reader.hpp"
#include "io/input/keys.hpp"
#include "io/input/text.hpp"
#include "tests/input/fingerprint.hpp"
#include "tests/input/helpers.hpp"
#include "tests/support/folders.hpp"

namespace bladerow::test {
namespace {

void expect_stands_alone(const Case& read) {
  const Case again = parse_case(read.resolved_text, "/nowhere/other.yaml");
  EXPECT_EQ(fingerprint(again), fingerprint(read));
  EXPECT_EQ(again.resolved_text, read.resolved_text);
}

TEST(Case, ValuesAndDefaults) {
  const Case read = parse(cascade);
  EXPECT_EQ(read.name, "vane");
  EXPECT_EQ(read.gas.gamma, 1.4);
  EXPECT_EQ(read.rows[0].name, "row1");
  EXPECT_EQ(read.rows[0].pitch, 0.035);
  EXPECT_EQ(read.rows[0].nodes.nk, 1);
  EXPECT_DOUBLE_EQ(std::sin(std::get<SectionDesign>(read.rows[0].blade).inlet_angle), 0.5);
  EXPECT_EQ(read.inlet.total_pressure, 143500);
  EXPECT_EQ(read.outlet.value, 1e5);
  EXPECT_FALSE(read.solver.levels);
  EXPECT_EQ(read.where("inlet.flow_angle"), "vane.yaml:7: inlet.flow_angle");
  EXPECT_EQ(read.where("rows.0.profile.throat"), "vane.yaml:3: rows.0.profile.throat");
  EXPECT_EQ(read.warnings, Words{});
}

TEST(Case, Units) {
  const auto inlet = [](const std::string& setting) { return parse(rotor, {"inlet." + setting}).inlet; };
  EXPECT_NEAR(inlet("total_pressure=14.7 psi").total_pressure, 101352.93, 0.01);
  EXPECT_EQ(inlet("total_pressure=0.1MPa").total_pressure, 1e5);
  EXPECT_EQ(inlet("total_pressure=1.0d5").total_pressure, 1e5);
  EXPECT_NEAR(inlet("total_temperature=212 degF").total_temperature, 373.15, 1e-12);
  EXPECT_NEAR(inlet("total_temperature=-40 °C").total_temperature, 233.15, 1e-12);
  EXPECT_EQ(inlet("flow_angle=\u22120.5 rad").flow_angle, -0.5);
  EXPECT_NEAR(parse(rotor).rows[0].speed, 1047.19755, 1e-5);
  EXPECT_EQ(parse(cascade, {"rows.0.pitch=2 in"}).rows[0].pitch, 0.0508);
  EXPECT_EQ(parse(cascade, {"solver.max_steps=010"}).solver.max_steps, 10);
  EXPECT_EQ(parse(cascade, {"solver.max_steps=1e5"}).solver.max_steps, 100000);
}

TEST(Case, Settings) {
  const Case read = parse(cascade, {"outlet.isentropic_mach=1.06", "rows.0.name=guide",
                                    "rows.guide.pitch=60 mm", "mesh.nodes=[208,208]", "mesh.nodes.1=65",
                                    "solver.multigrid=off", "inlet.tangential_velocity=100", "name==1+1,x"});
  EXPECT_EQ(read.outlet.kind, OutletInput::Kind::isentropic_mach);
  EXPECT_EQ(read.rows[0].pitch, 0.06);
  EXPECT_TRUE(read.rows[0].nodes == (Shape{208, 65, 1}));
  EXPECT_EQ(read.solver.levels, 1);
  EXPECT_EQ(read.inlet.flow_angle, 0);
  EXPECT_EQ(read.name, "=1+1,x");
  EXPECT_EQ(read.where("rows.0.pitch"), "--set: rows.0.pitch");
  EXPECT_EQ(parse(cascade, {"inlet.flow_angle=null"}).inlet.flow_angle, 0);
  expect_stands_alone(read);
}

TEST(Case, TwoNodeCountsMakeALinearCascade2D) {
  const Case read = parse(cascade, {"passage.span=0.1", "rows.0.lean=10", "mesh.nodes=[41,17]"});
  EXPECT_FALSE(read.passage.span);
  EXPECT_EQ(read.rows[0].lean, 0);
  EXPECT_EQ(read.warnings.size(), 2U);
}

TEST(Case, AProfileFileIsScaledThenTurnedAnticlockwise) {
  const InputFolder folder;
  folder.write("blades/a.dat", "0 0\n20 0\n10 5\n");
  const auto file = folder.write("case.yaml", cascade);
  const Case read = read_case(file, {"rows.0.profile=blades\\a.dat", "rows.0.profile.units=mm",
                                     "rows.0.profile.scale=2", "rows.0.profile.stagger=30"});
  const Vec2 point = std::get<Outline>(read.rows[0].blade).points[1];
  EXPECT_NEAR(point.x, 0.02 * std::sqrt(3.0), 1e-16);
  EXPECT_NEAR(point.y, 0.02, 1e-16);
  expect_words(refusal([&] { read_case(file, {"rows.0.profile=blades/a.dta"}); }),
               {"cannot open", "Did you mean 'a.dat'"});
  expect_words(refusal([&] { read_case(file.parent_path()); }), {"is a folder"});
  std::filesystem::resize_file(file, 40 << 20);
  expect_words(refusal([&] { read_case(file); }), {"40.0 MiB", "limit of 32 MiB"});
}

TEST(Case, AMisesFileGivesThePitchThatTheCaseLeavesOut) {
  const InputFolder folder;
  folder.write("blade.x", "x\n0.6 999 1 1 0.75\n" + table_of(cambered_section(24), "{0} {1}\n"));
  const auto file = folder.write("case.yaml", cascade);
  const std::string profile = "rows.0.profile={file: blade.x, scale: 0.0625}";
  EXPECT_EQ(read_case(file, {profile, "rows.0.pitch=null"}).rows[0].pitch, 0.046875);
  expect_words(read_case(file, {profile}).warnings.at(0), {"0.035 m is used", "0.046875"});
}

TEST(Case, TheResolvedTextNeedsNoFile) {
  Case read;
  {
    const InputFolder folder;
    const auto section = cambered_section(60);
    folder.write("s.csv", "  # a: \"title\r\n\r\n\tx y z\r\n" + table_of(section, "{0}\t{1}\t4\r\n") +
                              table_of(section, "{0}\t{1}\t7\r\n"));
    folder.write("hub.csv", "x;r\n-0,1;0,2\n0,3;0,21");
    folder.write("in.csv", "span,total_pressure_ratio\n0,0.9\n1,1\n\n\n");
    folder.write("taps #1.csv", "x_over_cx,mach\n0.5,0.7\n");
    read = read_case(folder.write("case.yaml", rotor),
                     {"rows.0.sections={file: s.csv, scale: 0.04}", "passage.hub=hub.csv",
                      "inlet.profile=in.csv", "passage.casing=[[0, 250 mm], [1, 0.3]]",
                      "rows.0.measured=['taps #1.csv']", "rows.0.name='<img src=x onerror=f()>: \"é\\'",
                      "output.isosurfaces=[{field: mach}]", "output.streamline_seeds=[[0, 0.22, 0]]"});
  }
  EXPECT_EQ(read.rows[0].measured.at(0).label, "taps #1");
  expect_words(read.display_text, {"file: s.csv", "gamma: 1.4"});
  EXPECT_LT(read.display_text.size(), 1000U);
  expect_stands_alone(read);
}

/// Each row is a setting that must change the case, after any others that it needs.
TEST(Case, EveryKeyHasAnEffectAndSurvivesTheResolvedText) {
  const std::string span = "passage.span=0.1";
  const std::string points = "rows.0.profile={points: [[0, 0], [40, 9], [40, -9]], units: mm}";
  const std::string taps = R"(rows.0.measured={table: "x mach\n1 0.5\n2 0.6"})";
  const std::string blade = "axial_chord: 0.04, inlet_angle: 30, exit_angle: -65}";
  const std::vector<Words> in_cascade = {
      {"name=other"},
      {"flow=laminar"},
      {"flow=turbulent", "reynolds=1e6"},
      {"gas.viscosity=2e-5"},
      {"gas.prandtl=1"},
      {span, "passage.slip=hub"},
      {span, "passage.slip=hub", "passage.slip=[hub, casing]"},
      {span, "rows.0.hub.speed=0"},
      {span, "rows.0.casing.speed=-20"},
      {span, "rows.0.hub.from=0"},
      {span, "rows.0.hub.to=0"},
      {"rows.0.transition.upper=0.5"},
      {"rows.0.transition.lower=50 %"},
      {"inlet.turbulence_intensity=4 %"},
      {"inlet.mach=0.2"},
      {"mesh.y_plus=30"},
      {"gas.gamma=1.3"},
      {"gas.gas_constant=300"},
      {span},
      {"rows.0.name=a"},
      {"rows.0.pitch=0.04"},
      {"rows.0.profile=none"},
      {"rows.0.trailing_edge=as_given"},
      {"rows.0.blade_speed=50"},
      {"rows.0.axial_offset=-0.01"},
      {"rows.0.nodes=[30,20]"},
      {span, "rows.0.lean=5"},
      {span, "rows.0.sweep=5"},
      {span, "rows.0.compound_lean=5"},
      {span, "rows.0.hub_gap=[1 mm, 2 mm]"},
      {"rows.0.restagger=2"},
      {"rows.0.shape.bend_rear=2"},
      {"rows.0.shape.thicken_front=10 %"},
      {"rows.0.splitters=[{start: 0.3}]"},
      {span, "rows.0.sections=[{span: 0, " + blade + ", {span: 1, " + blade + "]"},
      {"rows.0.profile.axial_chord=0.05"},
      {"rows.0.profile.inlet_angle=0"},
      {"rows.0.profile.exit_angle=0"},
      {"rows.0.profile.stagger=0"},
      {"rows.0.profile.max_thickness=5 mm"},
      {"rows.0.profile.throat=15 mm"},
      {"rows.0.profile.leading_edge_radius=0"},
      {"rows.0.profile.trailing_edge_radius=0"},
      {points, "rows.0.profile.points.1.0=39"},
      {points, "rows.0.profile.units=cm"},
      {points, "rows.0.profile.scale=2"},
      {points, "rows.0.profile.stagger=5"},
      {points, "rows.0.profile.fit=exact"},
      {taps},
      {taps, "rows.0.measured.label=rig"},
      {taps, "rows.0.measured.span=0"},
      {taps, "rows.0.measured.units=mm"},
      {taps, "rows.0.measured.columns=[x_over_cx, mach]"},
      {"inlet.total_pressure=2 bar"},
      {"inlet.total_temperature=300"},
      {"inlet.flow_angle=0"},
      {"inlet.tangential_velocity=0"},
      {"inlet.mach=2"},
      {span, R"(inlet.profile={table: "span alpha\n0.1 5\n1 6", extend: yes})"},
      {"outlet.static_pressure=9e4"},
      {"outlet.isentropic_mach=0.5"},
      {"outlet.mass_flow=2"},
      {"mesh.nodes=[30,20]"},
      {"mesh.upstream=2"},
      {"mesh.downstream=2"},
      {"solver.scheme=classic"},
      {"solver.multigrid=3"},
      {"solver.max_steps=5"},
      {"solver.cfl=1e-9"},
      {"solver.tolerance=0.1"},
      {"solver.smoothing=0"},
      {"solver.spanwise_mixing=0"},
      {"passage.avdr=1.1"},
      {span, R"(outlet.profile={table: "span static_pressure\n0 9e4\n1 9.1e4"})"},
      {"output.traverses=[{name: a, x: 50 mm}]"},
      {"output.fields=false"},
      {"output.report=off"},
      {"output.checkpoint_seconds=0"},
      {"output.streamline_seeds=[[0, 0]]"},
      {"output.isosurfaces.0.field=mach"},
      {"output.isosurfaces.0.field=mach", "output.isosurfaces.0.level=0"}};
  const std::vector<Words> in_rotor = {{"passage.hub=0.21"},      {"passage.casing=0.26"},
                                       {"rows.0.blade_count=40"}, {"rows.0.rpm=9000"},
                                       {"rows.0.hub.rpm=0"},      {"rows.0.tip_gap=1 mm"}};
  std::set<std::string, std::less<>> tried = {"format"};
  for (const auto& [text, trials] : {std::pair{cascade, in_cascade}, {rotor, in_rotor}}) {
    for (const Words& settings : trials) {
      SCOPED_TRACE(settings.back());
      const Case changed = parse(text, settings);
      EXPECT_NE(fingerprint(changed), fingerprint(parse(text, {settings.begin(), settings.end() - 1})));
      expect_stands_alone(changed);
      const std::string path = settings.back().substr(0, settings.back().find('='));
      for (const std::string_view word : input::split(path, '.')) tried.emplace(word);
    }
  }
  using namespace input::keys;
  for (const auto* keys : {&top(), &gas(), &passage(), &row(), &endwall(), &transition(), &design(), &inlet(),
                           &outlet(), &mesh(), &solver(), &output()}) {
    for (const input::Key& key : *keys) EXPECT_TRUE(tried.contains(key.name)) << key.name;
  }
}

TEST(Case, AllFaultsComeAtOnceWithTheirLines) {
  const std::string message = refusal([] {
    parse(R"(rows:
  - pich: 35 mm
    profile: {axial_chord: 40 bar, inlet_angle: 30, exit_angle: 90}
inlet:
  total_pressure: 1,5 bar
  flow_angle: 30
  flow_angle: 31
outlet: {static_pressure: 1 bar}
solver: {scheme: acurate, nodes: 3}
)");
  });
  expect_words(
      message,
      {"vane.yaml:2: rows.0.pich: unknown key. Did you mean 'pitch'?",
       "vane.yaml:3: rows.0.profile.axial_chord: '40 bar' is a pressure. It must be a length",
       "vane.yaml:3: rows.0.profile.exit_angle: the value is '90', but must be an angle between -90 and 90",
       "vane.yaml:4: inlet.total_temperature: missing",
       "vane.yaml:5: inlet.total_pressure: '1,5 bar' has a comma",
       "vane.yaml:7: inlet.flow_angle: the key is repeated; it is also at vane.yaml:6",
       "Did you mean 'accurate'?",
       "vane.yaml:9: solver.nodes: unknown key here; it belongs in rows.N or mesh"});
  EXPECT_EQ(input::split(message, '\n').size(), 8U) << message;
}

TEST(Case, YamlTrapsAreRefused) {
  const std::vector<std::pair<std::string, Words>> texts = {
      {"", {"vane.yaml:1", "empty"}},
      {"- 1\n", {"not a case"}},
      {",", {"vane.yaml:1"}},
      {"{a: 1},", {"vane.yaml:1", "comma"}},
      {cascade + "---\nname: b\n", {"vane.yaml:9", "one document"}},
      {"  name: a\n" + cascade, {"vane.yaml:2", "first column"}},
      {cascade + "mesh:\n\tupstream: 2\n", {"vane.yaml:10", "tab"}},
      {cascade + "name: \"open\nmesh: {upstream: 2}\n", {"vane.yaml:9", "quote"}},
      {"mesh: {nodes: [30, 20}\n" + cascade, {"vane.yaml:1", "bracket"}},
      {"mesh: {nodes: [30, 20]\n" + cascade, {"vane.yaml:1", "bracket"}},
      {cascade + "mesh:\n  nodes: [30, 20\n", {"vane.yaml:10", "bracket"}},
      {cascade + "[a]: 1\n", {"vane.yaml:9", "key is missing"}},
      {"name: \"a\n" + cascade + "solver: {scheme: \"classic\"}\n", {"vane.yaml:1:", "quote"}},
      {"```yaml\n" + cascade + "```\n", {"vane.yaml:1", "Markdown"}},
      {cascade + "mesh: " + std::string(2'000'000, '['), {"vane.yaml:9", "limit"}},
      {"name:\u00A0a\n" + cascade, {"vane.yaml:1", "no-break"}},
      {cascade + "name: \"C:\\temp\\new\"\n", {"vane.yaml:9", "backslash"}},
      {cascade + "name: \"C:\\work\"\n", {"vane.yaml:9", "backslash"}},
      {cascade + "name:\n", {"vane.yaml:9: name", "empty"}},
      {cascade + "mesh: {upstream:2}\n", {"vane.yaml:9", "space after"}},
      {cascade + "mesh:\n  upstream:2\n", {"vane.yaml:9", "space after"}},
      {cascade + "mesh: {upstream: 1,5}\n", {"decimal point"}},
      {cascade + "mesh: {nodes: [30 20]}\n", {"commas"}},
      {cascade + "mesh: &a [*a]\n", {"vane.yaml:9", "aliases"}},
      {cascade + "mesh: {<<: {upstream: 2}}\n", {"mesh.<<: unknown"}},
      {cascade + "mesh: " + std::string(600, '['), {"vane.yaml:9", "limit of 16"}},
      {cascade + "mesh:\n" + replaced(std::string(600, '-'), "-", "- ") + "1\n",
       {"vane.yaml:10", "limit of 16"}},
      {cascade + "mesh: [" + std::string(1'000'001, ','), {"limit of 1000000 values"}},
      {"format: 2\nfuture: 1\n", {"vane.yaml:1", "newer"}}};
  for (const auto& [text, words] : texts) expect_words(refusal([&, &yaml = text] { parse(yaml); }), words);
  for (const std::string number : {".nan", ".inf", "1e999", "1e-999", "1_000", "0x10", "0", "[1]"}) {
    expect_words(refusal([&] { parse(cascade, {"solver.cfl=" + number}); }),
                 {"--set: solver.cfl", "above 0"});
  }
  for (const std::string& text :
       {"---\n" + cascade + "...\n", replaced(cascade, "\n", "\r"), cascade + "solver:\n"}) {
    EXPECT_EQ(fingerprint(parse(text)), fingerprint(parse(cascade)));
  }
}

struct Trial {
  const std::string& text;
  Words settings;
  Words words;
};

TEST(Case, WhatCannotHoldTogetherIsRefused) {
  const std::vector<Trial> trials = {
      {cascade, {"rows.0.pitch=35"}, {"rows.0.pitch", "875 times", "mm"}},
      {cascade, {"rows.0.profile.axial_chord=40"}, {"rows.0.pitch", "mm"}},
      {cascade, {"rows.0.profile.trailing_edge_radius=0.5"}, {"trailing_edge_radius", "mm"}},
      {cascade, {"passage.span=150"}, {"passage.span", "mm"}},
      {cascade, {"inlet.total_pressure=1.013"}, {"near vacuum", "bar"}},
      {cascade, {"outlet.static_pressure=75"}, {"near vacuum", "kPa"}},
      {cascade, {"inlet.total_temperature=15"}, {"degC"}},
      {cascade, {"gas.gas_constant=0.287"}, {"kJ/kg/K"}},
      {cascade, {"outlet.static_pressure=1.435 bar"}, {"outlet.static_pressure", "no row moves"}},
      {cascade, {"outlet={mass_flow: 1, static_pressure: 1e5}"}, {"exclude each other"}},
      {cascade, {"outlet={}"}, {"give one of"}},
      {cascade, {"inlet.mach=1.1"}, {"0.953", "tangential_velocity"}},
      {cascade, {"inlet.tangential_velocity=1000"}, {"919 m/s"}},
      {cascade, {"rows.0.blade_count=30"}, {"blade_count", "`pitch` alone"}},
      {cascade, {"rows.0.rpm=3000"}, {"blade_speed"}},
      {cascade, {"rows.0.lean=5"}, {"no span"}},
      {cascade, {"mesh.nodes=[30,20,10]"}, {"no endwalls"}},
      {cascade, {"mesh.nodes=[30.5,-2]"}, {"mesh.nodes.0", "mesh.nodes.1", "whole number"}},
      {cascade,
       {"rows.2.pitch=1", "pitch", "name.x=1", "gas.gama=null"},
       {"no item '2'", "KEY=VALUE", "name:", "'gamma'"}},
      {cascade, {"rows.1={name: row1, pitch: 1, profile: none}"}, {"rows.1.name", "earlier row"}},
      {rotor, {"rows.0.pitch=40 mm"}, {"follows from `blade_count`"}},
      {rotor, {"outlet.isentropic_mach=0.5"}, {"moving row"}},
      {rotor, {"rows.0.rpm=0"}, {"no row moves"}},
      {rotor, {"rows.0.tip_gap=0.35"}, {"tip_gap", "mm"}},
      {rotor,
       {"passage={hub: 200, casing: 250}", "rows.0.profile.axial_chord=40"},
       {"tip Mach number of 769", "mm"}},
      {rotor, {"passage.hub=200"}, {"not above the hub"}},
      {rotor, {"passage.hub=200 mn"}, {"unknown unit 'mn'"}},
      {rotor, {"passage.casing=null"}, {"passage.casing: missing"}},
      {rotor, {"mesh.nodes=[30,20]"}, {"annulus"}},
      {rotor, {"mesh.nodes=[100000,100000,100000]"}, {"1000000000000000 nodes", "limit", "GB"}}};
  for (const Trial& trial : trials)
    expect_words(refusal([&] { parse(trial.text, trial.settings); }), trial.words);
}

TEST(Case, LikelySlipsGetAWarning) {
  const std::vector<Trial> trials = {
      {cascade, {"inlet.flow_angle=0.61"}, {"35.0 degrees", "0.61 rad"}},
      {cascade,
       {"inlet.flow_angle=-30"},
       {"inlet.flow_angle", "incidence, of roughly 60", "opposite sign", "towards +y"}},
      {cascade, {"inlet.flow_angle=70"}, {"inlet.flow_angle", "incidence, of roughly 40"}},
      {cascade, {"rows.0.profile.exit_angle=57"}, {"exit_angle", "-57"}},
      {cascade, {"rows.0.profile.stagger=35"}, {"stagger", "against"}},
      {cascade, {"rows.0.pitch=35", "rows.0.profile.axial_chord=40"}, {"axial chord is 40 m", "mm"}},
      {cascade, {"solver.tolerance=1e-6"}, {"not a residual"}},
      {rotor, {"rows.0.rpm=-10000"}, {"rows.0.rpm", "incidence", "+theta"}}};
  for (const Trial& trial : trials) {
    const Words warnings = parse(trial.text, trial.settings).warnings;
    ASSERT_EQ(warnings.size(), 1U) << trial.settings[0];
    expect_words(warnings[0], trial.words);
  }
  EXPECT_EQ(parse(rotor).warnings, Words{});
  EXPECT_EQ(parse(cascade, {"inlet.flow_angle=0.61 deg"}).warnings, Words{});
  EXPECT_EQ(parse(cascade, {"inlet.total_pressure=500 Pa", "outlet.static_pressure=400"}).warnings, Words{});
}

TEST(Case, TheProjectsCasesReadWithNoWarning) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() / "cases")) {
    if (entry.path().extension() != ".yaml") continue;
    const Case read = read_case(entry.path());
    EXPECT_EQ(read.warnings, Words{});
    expect_stands_alone(read);
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST(Schema, TheStoredCopyIsInStep) {
  EXPECT_TRUE(input::read_text_file(source_folder() / "docs/case.schema.json") == case_schema())
      << "run: build/bladerow init --schema > docs/case.schema.json";
}

TEST(Schema, TheManualHasEveryKey) {
  const std::string manual = input::read_text_file(source_folder() / "docs/case-file.md");
  using namespace input::keys;
  for (const auto* keys :
       {&top(), &gas(), &passage(), &row(), &endwall(), &transition(), &outline(), &design(), &measured(),
        &inlet(), &inlet_profile(), &outlet(), &mesh(), &solver(), &output(), &isosurface()}) {
    for (const input::Key& key : *keys)
      EXPECT_TRUE(manual.find(key.name + "`") != std::string::npos) << key.name;
  }
}

}  // namespace
}  // namespace bladerow::test
