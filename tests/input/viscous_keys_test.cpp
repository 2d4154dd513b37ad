#include "tests/input/helpers.hpp"

namespace bladerow::test {
namespace {

const std::string turbulent = cascade + "flow: turbulent\n";
const std::string linear = turbulent + "passage: {span: 0.1}\n";
const std::string turning = rotor + "flow: turbulent\n";
const std::string no_outlet = replaced(cascade, "outlet: {static_pressure: 1 bar}\n", "");
const std::string by_mach = no_outlet + "  mach: 0.2\n";

struct Example {
  const std::string& text;
  Words settings;
  Words words;
};

TEST(ViscousKeys, ValuesAndDefaults) {
  EXPECT_EQ(parse(cascade).flow, Flow::euler);
  EXPECT_EQ(parse(turbulent).flow, Flow::turbulent);
  EXPECT_TRUE(parse(turbulent).rows[0].nodes == (Shape{241, 97, 1}));
  EXPECT_TRUE(parse(turning).rows[0].nodes == (Shape{161, 57, 65}));
  EXPECT_EQ(parse(linear, {"passage.slip=[Casing]"}).passage.slip, (std::array{false, true}));
  EXPECT_NEAR(parse(turning, {"rows.0.casing.rpm=60"}).rows[0].endwalls[1].speed.value_or(0), 6.2831853,
              1e-7);
  EXPECT_EQ(parse(cascade, {"inlet.turbulence_intensity=4 %"}).inlet.turbulence_intensity, 0.04);
  for (const std::string value :
       {"1.8e-5", "1.8e-5 Pa s", "18 uPa.s", "18 µPa s", "0.018 cP", "1.8e-5 kg/m/s"})
    EXPECT_NEAR(parse(turbulent, {"gas.viscosity=" + value}).gas.viscosity.value_or(0), 1.8e-5, 1e-18)
        << value;
  // The US Standard Atmosphere at sea level.
  EXPECT_NEAR(air_viscosity(288.15), 1.7894e-5, 1e-9);
}

TEST(ViscousKeys, WhatCannotHoldIsRefused) {
  const std::vector<Example> examples = {
      {cascade, {"flow=turbulant"}, {"flow", "Did you mean 'turbulent'"}},
      {turbulent, {"reynolds=0"}, {"--set: reynolds", "must be"}},
      {turbulent, {"reynolds=1e6", "gas.viscosity=2e-5"}, {"reynolds", "exclude each other"}},
      {turning, {"reynolds=1e6"}, {"reynolds", "stand still", "gas.viscosity"}},
      {turbulent, {"gas.gas_constant=189"}, {"gas.viscosity: missing", "not air's"}},
      {turbulent, {"gas.viscosity=0"}, {"gas.viscosity", "above 0"}},
      {turbulent, {"gas.viscosity=2 bar"}, {"is a pressure", "a viscosity"}},
      {turbulent, {"gas.prandtl=7"}, {"gas.prandtl", "0.5"}},
      {turbulent, {"solver.scheme=classic"}, {"solver.scheme", "inviscid", "flow: euler"}},
      {turbulent, {"mesh.y_plus=0"}, {"mesh.y_plus", "0.01"}},
      {turbulent, {"inlet.turbulence_intensity=4"}, {"inlet.turbulence_intensity", "%"}},
      {turbulent, {"rows.0.transition.upper=30"}, {"rows.0.transition.upper", "%"}},
      {turbulent, {"rows.0.transition.suction=0.3"}, {"unknown key", "upper"}},
      {turbulent, {"rows.0.transition=0.3"}, {"rows.0.transition", "upper"}},
      {linear, {"passage.slip=[hub, tip]"}, {"passage.slip.1", "hub or casing"}},
      {linear, {"passage.slip=true"}, {"passage.slip", "hub or casing"}},
      {linear, {"rows.0.hub.rpm=100"}, {"rows.0.hub.rpm", "`speed`"}},
      {turning, {"rows.0.casing.speed=0"}, {"rows.0.casing.speed", "`rpm`"}},
      {turning, {"rows.0.hub={from: 40 mm, to: 0}"}, {"rows.0.hub.to", "greater than `from`"}},
      {linear, {"mesh.nodes=[41,17,2]"}, {"mesh.nodes", "2 spanwise nodes", "passage.slip"}},
      {linear, {"rows.0.nodes=[41,17,2]", "passage.slip=hub"}, {"rows.0.nodes", "2 spanwise nodes"}}};
  for (const Example& example : examples)
    expect_words(refusal([&] { parse(example.text, example.settings); }), example.words);
  EXPECT_EQ(parse(linear, {"mesh.nodes=[41,17,2]", "passage.slip=[hub, casing]"}).warnings, Words{});
  EXPECT_EQ(parse(turbulent, {"gas.gas_constant=189", "reynolds=1e6"}).warnings, Words{});
}

TEST(ViscousKeys, OneThatHasNoEffectGetsAWarning) {
  const std::vector<Example> examples = {
      {cascade, {"reynolds=1e6"}, {"reynolds", "flow: turbulent"}},
      {cascade, {"gas.viscosity=2e-5"}, {"gas.viscosity", "flow: turbulent"}},
      {cascade, {"mesh.y_plus=1"}, {"mesh.y_plus", "flow: turbulent"}},
      {cascade, {"flow=laminar", "rows.0.transition.upper=0.3"}, {"rows.0.transition", "not used"}},
      {turbulent, {"inlet.turbulence_intensity=4 %"}, {"turbulence_intensity", "transitional"}},
      {turbulent, {"gas.viscosity=1.8"}, {"more than any gas has"}},
      {turbulent, {"rows.0.hub.speed=10"}, {"rows.0.hub", "no friction"}},
      {linear, {"passage.slip=casing", "rows.0.casing.speed=10"}, {"rows.0.casing", "no friction"}}};
  for (const Example& example : examples) {
    const Words warnings = parse(example.text, example.settings).warnings;
    ASSERT_EQ(warnings.size(), 1U) << example.settings.back();
    expect_words(warnings[0], example.words);
  }
}

TEST(InletMach, ASubsonicOneAndAnOutletReplaceEachOther) {
  for (const Case& read : {parse(by_mach), parse(cascade, {"inlet.mach=0.2"}),
                           parse(by_mach, {"outlet.mass_flow=2", "inlet.mach=0.2"})}) {
    EXPECT_EQ(read.outlet.kind, OutletInput::Kind::inlet_mach);
    EXPECT_EQ(read.outlet.value, 0.2);
    EXPECT_FALSE(read.inlet.mach);
  }
  for (const char* outlet : {"outlet.mass_flow=2", "outlet={mass_flow: 2}"}) {
    const Case read = parse(by_mach, {outlet});
    EXPECT_EQ(read.outlet.kind, OutletInput::Kind::mass_flow);
    EXPECT_FALSE(read.inlet.mach);
  }
  const Case supersonic = parse(cascade, {"inlet.mach=2", "outlet.isentropic_mach=2"});
  EXPECT_EQ(supersonic.inlet.mach, 2);
  EXPECT_EQ(supersonic.outlet.kind, OutletInput::Kind::isentropic_mach);
}

TEST(InletMach, RemovingTheOutletLeavesIt) {
  EXPECT_EQ(parse(by_mach + "outlet: {mass_flow: 2}\n", {"outlet=null"}).outlet.kind,
            OutletInput::Kind::inlet_mach);
}

TEST(InletMach, BothOrNeitherAreRefused) {
  expect_words(refusal([] { parse(by_mach + "outlet: {mass_flow: 2}\n"); }),
               {"vane.yaml:8: inlet.mach", "Keep one"});
  expect_words(refusal([] { parse(no_outlet); }), {"outlet: missing", "subsonic inlet.mach"});
  expect_words(refusal([] { parse(by_mach, {"inlet.mach=2"}); }), {"outlet: missing"});
}

}  // namespace
}  // namespace bladerow::test
