"""Ordinary slips in viscous and radial cases, none of which may pass in silence."""

from program import IN_3D, SOURCE, ProgramTest

CENTRIFUGAL = SOURCE / "cases/centrifugal.yaml"
RADIAL_TURBINE = SOURCE / "cases/radial_turbine.yaml"


class Slips(ProgramTest):
    def check(self, case, *settings: str, code: int = 0) -> str:
        words = [word for setting in settings for word in ("--set", setting)]
        return self.bladerow("check", case, *words, code=code)

    def test_the_radial_examples_raise_no_doubt_in_either_flow(self) -> None:
        for case in (CENTRIFUGAL, RADIAL_TURBINE):
            for flow in ("euler", "turbulent"):
                self.assertNotIn("warning", self.check(case, f"flow={flow}"))

    def test_node_counts_that_every_row_overrides_are_said_to_be_unused(self) -> None:
        self.assertRegex(self.check(CENTRIFUGAL, "mesh.nodes=[41,17,9]"), "mesh.nodes: not used")
        self.assertNotIn("not used", self.check(CENTRIFUGAL, "mesh.nodes=[81,17,9]", "rows.1.nodes=null"))
        self.assertIn("Raise rows.1.nodes", self.check(CENTRIFUGAL, "rows.1.nodes=[33,9,7]"))

    def test_a_radial_row_that_turns_the_wrong_way_is_pointed_out(self) -> None:
        for case, key, rpm in ((CENTRIFUGAL, "rows.0.rpm", -38000), (RADIAL_TURBINE, "rows.1.rpm", -31000)):
            self.assertRegex(self.check(case, f"{key}={rpm}"), f"{key}: .*opposite sign")

    def test_the_moving_part_of_a_wall_in_the_wrong_units_is_pointed_out(self) -> None:
        words = ("check", "vane.yaml", *IN_3D, "--set", "flow=turbulent", "--set")
        for ends, code in (("from: 3, to: 48", 2), ("from: -3, to: 48", 0)):
            said = self.bladerow(*words, f"rows.0.hub={{speed: 10, {ends}}}", code=code)
            self.assertRegex(said, "rows.0.hub: .*Check the units")
        self.assertNotIn("units", self.bladerow(*words, "rows.0.hub={speed: 10, from: -3 mm, to: 48 mm}"))

    def test_another_gas_needs_its_viscosity_and_an_intensity_its_unit(self) -> None:
        self.assertIn("is not air's", self.check("vane.yaml", "flow=turbulent", "gas.gamma=1.667", code=2))
        self.check("vane.yaml", "flow=turbulent", "gas.gamma=1.3")
        for given, doubted in (("0.2", True), ("20 %", False), ("0.02", False)):
            said = self.check("vane.yaml", "flow=transitional", f"inlet.turbulence_intensity={given}")
            self.assertEqual("If it is in per cent" in said, doubted)

    def test_a_turbine_has_no_compressor_map(self) -> None:
        coarse = ("--set", "rows.0.nodes=[33,9,7]", "--set", "rows.1.nodes=[33,9,7]")
        coarse += ("--set", "solver.max_steps=200")
        words = ("map", SOURCE / "cases/turbine_stage.yaml", *coarse, "--speeds", "100", "--points", "3")
        self.assertIn("this machine is a turbine", self.bladerow(*words, "--out", "map", code=3))

    def test_an_overlay_warns_of_inviscid_loss_and_subtracts_only_like_from_like(self) -> None:
        self.solve("flat", "--steps", "4")
        self.solve("tall", *IN_3D, "--steps", "4")
        self.bladerow("overlay", "flat", "tall", "--out", "both")
        page = (self.folder / "both/report.html").read_text()
        self.assertIn("not a profile loss", page)
        self.assertRegex(page, r"Mass flow \(kg/s\)</td>(<td>[\d.]+</td>){2}<td><i>[^\d<]*(&#\d+;)?</i>")
