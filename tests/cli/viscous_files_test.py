"""What a viscous run stores, as other programs read it."""

import re
import shutil
import unittest
from typing import Any

from program import IN_3D, ProgramTest

try:
    import h5py
except ImportError:
    h5py = None

FEW_STEPS = ("--backend", "cpu", "--steps", "40")
TURBULENT = ("--set", "flow=turbulent", *FEW_STEPS)
ROTOR = (
    *("--set", "passage={hub: 0.2, casing: 0.23, slip: [casing]}", "--set", "mesh.nodes=[33,9,9]"),
    *("--set", "outlet={static_pressure: 0.8 bar}"),
    *(
        "--set",
        "rows=[{blade_count: 40, rpm: -500, profile: {axial_chord: 0.04, inlet_angle: 20, exit_angle: -55}}]",
    ),
)


def data(node: Any) -> Any:
    return node[" data"][()]


def word(node: Any) -> str:
    return data(node).tobytes().decode()


class ViscousFilesTest(ProgramTest):
    def base(self, file: str) -> Any:
        stored = h5py.File(self.folder / file)
        self.addCleanup(stored.close)
        return stored["Base"]

    @unittest.skipUnless(h5py, "no h5py")
    def test_the_arrays_have_their_standard_names_and_units(self) -> None:
        self.solve("out", *TURBULENT)
        base = self.base("out/solution.cgns")
        flow = base["Row01/FlowSolution"]
        exponents = {
            "SkinFrictionX": [1, -1, -2],
            "ViscosityEddy": [1, -1, -1],
            "TurbulentSANuTilde": [0, 2, -1],
        }
        for name, powers in exponents.items():
            self.assertEqual(list(data(flow[name]["DimensionalExponents"])[:3]), powers)
        self.assertNotIn("SkinFrictionZ", flow)
        self.assertFalse(data(flow["YPlus"])[1:-1].any())
        self.assertGreater(data(flow["SkinFrictionX"])[[0, -1]].sum(), 0)

        # The file's own gas and Spalart and Allmaras's fv1 turn their variable into the eddy viscosity.
        law = base["FlowEquationSet/ViscosityModel"]
        constant, reference = data(law["SutherlandLawConstant"]), data(law["TemperatureReference"])
        temperature = data(flow["Temperature"])
        viscosity = data(law["ViscosityMolecularReference"]) * (temperature / reference) ** 1.5
        viscosity *= (reference + constant) / (temperature + constant)
        undamped = data(flow["Density"]) * data(flow["TurbulentSANuTilde"])
        eddy = undamped / (1 + (7.1 * viscosity / (undamped + 1e-30)) ** 3)
        self.assertLess(abs(eddy - data(flow["ViscosityEddy"]))[:, 1:-1].max(), 1e-4 * eddy.max())

    @unittest.skipUnless(h5py, "no h5py")
    def test_the_equations_and_walls_are_named(self) -> None:
        for flow, equations, wall, casing in (
            ("euler", "Euler", "BCWallInviscid", "BCWallInviscid"),
            ("laminar", "NSLaminar", "BCWallViscousHeatFlux", "BCSymmetryPlane"),
            ("transitional", "NSTurbulent", "BCWallViscousHeatFlux", "BCSymmetryPlane"),
        ):
            self.solve(flow, *IN_3D, *FEW_STEPS, "--set", f"flow={flow}", "--set", "passage.slip=[casing]")
            base = self.base(f"{flow}/solution.cgns")
            self.assertEqual(word(base["FlowEquationSet/GoverningEquations"]), equations)
            walls = [word(base[f"{family}/FamilyBC"]) for family in ("Blade", "Hub", "Casing")]
            self.assertEqual(walls, [wall, wall, casing])
            self.assertEqual("TurbulenceModel" in base["FlowEquationSet"], flow == "transitional")
            self.assertEqual("ViscosityEddy" in base["Row01/FlowSolution"], flow == "transitional")
            self.assertEqual("SkinFrictionZ" in base["Row01/FlowSolution"], flow != "euler")

    @unittest.skipUnless(shutil.which("cgnscheck"), "no cgnscheck")
    def test_cgnscheck_finds_nothing_amiss(self) -> None:
        for case in ((), ROTOR):
            self.solve("out", *TURBULENT, *case)
            said = self.finish(self.start("cgnscheck", "-w2", "out/solution.cgns"))
            self.assertFalse(re.findall("ERROR.*|WARNING.*", said))

    def test_post_draws_the_viscous_fields_that_it_reads_back(self) -> None:
        self.solve("out", *TURBULENT, *ROTOR)
        fields = ("eddy_viscosity", "eddy_viscosity_ratio", "wall_shear", "y_plus")
        self.bladerow("post", "out", "--cut", "span=0", *(f"--field={field}" for field in fields))
        self.assertEqual(len(list((self.folder / "out").glob("*.png"))), len(fields))
        self.solve("inviscid", *FEW_STEPS)
        self.assertIn("flow: turbulent", self.bladerow("post", "inviscid", "--field", "y_plus", code=2))

    @unittest.skipUnless(h5py, "no h5py")
    def test_a_start_on_another_mesh_keeps_the_turbulence(self) -> None:
        self.solve("coarse", *TURBULENT[:-1], "300", "--set", "mesh.y_plus=30")
        finer = ("--set", "mesh.nodes=[49,17]", "--set", "mesh.y_plus=30")
        self.solve("fine", *TURBULENT[:-1], "1", *finer, "--restart", "coarse")
        before, after = (
            data(self.base(f"{out}/solution.cgns")["Row01/FlowSolution/ViscosityEddy"]).mean()
            for out in ("coarse", "fine")
        )
        self.assertAlmostEqual(after / before, 1, delta=0.15)
