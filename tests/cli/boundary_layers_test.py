"""The figures of viscous flow, against exact solutions and conservation laws."""

import itertools
import math
import shutil
from typing import Any

from program import PROGRAM, RANKS, ProgramTest
from ranks_test import leaves

# Plates 1 m long and 0.4 mm thick, far enough apart to leave the pressure all but uniform.
PLATE = """\
rows:
  - pitch: 0.5 m
    profile: {file: plate.dat, fit: linear}
inlet: {total_pressure: 1 bar, total_temperature: 300}
outlet: {isentropic_mach: 0.2}
mesh: {nodes: [81, 65], upstream: 0.3, downstream: 0.3}
output: {report: false}
"""
ROTOR = """\
flow: turbulent
passage: {hub: 0.2, casing: 0.23}
rows:
  - blade_count: 50
    rpm: 4000
    tip_gap: 1 mm
    profile: {axial_chord: 25 mm, inlet_angle: -50, exit_angle: -35, max_thickness: 2 mm}
gas: {viscosity: 2e-4}
inlet: {total_pressure: 1 bar, total_temperature: 300}
outlet: {static_pressure: 0.985 bar}
mesh: {nodes: [49, 17, 17]}
output: {report: false}
"""
COMPRESSOR = """\
flow: turbulent
reynolds: 5e5
rows:
  - pitch: 40 mm
    profile: {axial_chord: 40 mm, inlet_angle: 45, exit_angle: 15, max_thickness: 4 mm}
inlet: {total_pressure: 1 bar, total_temperature: 300, flow_angle: 43, mach: 0.3}
mesh: {nodes: [97, 41], y_plus: 8}
"""
COLUMNS = ("wall_shear", "y_plus", "momentum_thickness", "shape_factor")
CPU = ("--backend", "cpu")


def settings(*given: str) -> list[str]:
    return [word for setting in given for word in ("--set", setting)]


class BoundaryLayersTest(ProgramTest):
    def run_case(self, case: str, *given: str) -> tuple[Any, str]:
        (self.folder / "case.yaml").write_text(case)
        said = self.bladerow("run", "case.yaml", "--out", "out", *CPU, *settings(*given))
        return self.summary("out"), said

    def run_plate(self, *given: str) -> tuple[Any, str]:
        places = [(1 + math.cos(math.pi * n / 60)) / 2 for n in range(121)]
        lines = [f"{x:.8f} {math.copysign(8e-4 * x * (1 - x), 60 - n):.10f}\n" for n, x in enumerate(places)]
        (self.folder / "plate.dat").write_text("".join(lines))
        return self.run_case(PLATE, *given)

    def side(self, name: str, start: float = 0, end: float = 1) -> list[dict[str, float]]:
        lines = [line for line in self.table("out/surface.csv") if line["side"] == name]
        points = [{key: float(line[key] or "nan") for key in list(line)[3:]} for line in lines]
        return [point for point in points if start <= point["x_over_cx"] <= end]

    def assert_ratio(self, value: float, expected: float, tolerance: float) -> None:
        self.assertAlmostEqual(value / expected, 1, delta=tolerance)

    def test_a_laminar_plate_has_blasius_layer(self) -> None:
        summary, _ = self.run_plate("flow=laminar", "reynolds=1e6", "mesh.nodes=[113,65]")
        row = summary["rows"][0]
        self.assertEqual((summary["flow"], summary["warnings"]), ("laminar", []))
        self.assert_ratio(row["reynolds"], 1e6, 0.002)
        self.assertEqual(row["separation_x_over_cx"], {"upper": None, "lower": None})
        self.assertEqual(row["transition_x_over_cx"], {"upper": None, "lower": None})
        head = 0.7 * summary["outlet"]["static_pressure"] * 0.2**2
        for point in self.side("upper", 0.3, 0.7) + self.side("lower", 0.3, 0.7):
            blasius = 0.664 / math.sqrt(1e6 * point["x"])
            self.assert_ratio(point["wall_shear"], blasius * head, 0.05)
            self.assert_ratio(point["momentum_thickness"], blasius * point["x"], 0.04)
            self.assert_ratio(point["shape_factor"], 2.59, 0.025)

    def test_a_turbulent_plate_thickens_by_its_friction(self) -> None:
        for y_plus in (2, 40):
            summary, _ = self.run_plate("flow=turbulent", "reynolds=5e6", f"mesh.y_plus={y_plus}")
            head = 0.7 * summary["outlet"]["static_pressure"] * 0.2**2
            points = self.side("upper", 0.2, 0.8)
            pairs = itertools.pairwise(points)
            friction = sum((a["wall_shear"] + b["wall_shear"]) / 2 * (b["x"] - a["x"]) for a, b in pairs)
            growth = points[-1]["momentum_thickness"] - points[0]["momentum_thickness"]
            self.assert_ratio(growth, friction / (2 * head), 0.05)
            self.assertAlmostEqual(points[-1]["shape_factor"], 1.35, delta=0.07)
            self.assert_ratio(summary["rows"][0]["y_plus"]["blade"]["mean"], y_plus, 0.3)

    def test_a_trip_is_found_where_it_was_put(self) -> None:
        summary, said = self.run_plate(
            "flow=turbulent", "reynolds=3e6", "rows.0.transition={upper: 0.3, lower: 0.6}"
        )
        found = summary["rows"][0]["transition_x_over_cx"]
        self.assertAlmostEqual(found["upper"], 0.3, delta=0.04)
        self.assertAlmostEqual(found["lower"], 0.6, delta=0.04)
        self.assertIn(f"{found['upper']:.3f}", said)

    def test_the_forces_balance_the_momentum_of_a_cascade(self) -> None:
        summary, _ = self.run_case(COMPRESSOR, "reynolds=1e5")
        row = summary["rows"][0]
        self.assert_ratio(row["reynolds"], 1e5, 0.005)

        def momentum(plane: Any) -> tuple[float, float]:
            state = plane["mixed_out"]
            axial = state["velocity"] * math.cos(math.radians(state["flow_angle"]))
            flow = plane["mass_flow"]
            return flow * axial + state["static_pressure"] * row["pitch"], flow * state["tangential_velocity"]

        for n, name in enumerate(("axial", "tangential")):
            lost = momentum(row["inlet"])[n] - momentum(row["outlet"])[n]
            self.assertAlmostEqual(row[f"{name}_force"], lost, delta=0.1 * row[f"{name}_friction"])

    def test_power_is_the_rise_in_enthalpy_whatever_turns(self) -> None:
        stator = (
            "rows.0.rpm=0",
            "inlet.flow_angle=-48",
            "outlet.static_pressure=0.96 bar",
            "rows.0.casing={rpm: 9000}",
        )
        for given, tolerance in ((("mesh.nodes=[65,33,25]",), 0.005), (stator, 0.05)):
            summary, _ = self.run_case(ROTOR, *given)
            self.assert_ratio(summary["power"], summary["power_from_enthalpy"], tolerance)
            self.assertGreater(summary["rows"][0]["endwall_power"], 2 * tolerance * summary["power"])

    def test_attached_flow_is_positive_round_the_nose_and_a_stall_is_told(self) -> None:
        summary, said = self.run_case(COMPRESSOR, "inlet.flow_angle=46")
        self.assertEqual(summary["warnings"], [])
        self.assertNotIn("inviscid", said + (self.folder / "out/report.html").read_text())
        self.assertGreater(
            min(point["wall_shear"] for name in ("upper", "lower") for point in self.side(name, -1, 0.5)), 0
        )

        summary, said = self.run_case(COMPRESSOR, "inlet.flow_angle=56")
        row = summary["rows"][0]
        start = row["separation_x_over_cx"][row["suction_side"]]
        self.assertLess(self.side(row["suction_side"], start)[0]["wall_shear"], 0)
        self.assertGreater(self.side(row["suction_side"], 0, start)[-1]["wall_shear"], 0)
        self.assertIn("has separated", "".join(summary["warnings"]))
        self.assertNotIn("inviscid", said)
        self.assertIn("Separation", (self.folder / "out/report.html").read_text())

    def test_check_foresees_the_y_plus_of_which_a_run_warns(self) -> None:
        coarse = ("flow=transitional", "reynolds=1e6", "mesh.y_plus=10")
        summary, _ = self.run_plate(*coarse)
        self.assertIn("y+ is above 4", "".join(summary["warnings"]))
        said = self.bladerow("check", "case.yaml", *settings(*coarse))
        self.assertRegex(said, r"Reynolds number +1000000\n")
        self.assertRegex(said, r"y\+ will be about")

    def test_an_inviscid_run_leaves_them_empty_and_says_why(self) -> None:
        said = self.solve("out", *CPU, "--set", "output.report=true")
        for text in (said, (self.folder / "out/report.html").read_text()):
            self.assertRegex(text, r"(?s)not a\sprofile\sloss.*flow=turbulent")
        summary = self.summary("out")
        self.assertEqual((summary["flow"], summary["rows"][0]["reynolds"]), ("euler", None))
        self.assertNotIn("profile loss", "".join(summary["warnings"]))
        self.assertEqual({line[name] for line in self.table("out/surface.csv") for name in COLUMNS}, {""})

    def test_two_ranks_give_the_same_figures(self) -> None:
        if "MPI" not in self.bladerow("--version") or not shutil.which("mpirun"):
            self.skipTest("no MPI")
        (self.folder / "case.yaml").write_text(ROTOR)
        words = ("run", "case.yaml", *CPU, "--precision", "double", "--steps", "40", "--out")
        self.bladerow(*words, "1")
        self.finish(self.start(*RANKS, "2", "--mca", "mpi_yield_when_idle", "1", PROGRAM, *words, "2"))
        one, two = (
            leaves(
                [
                    self.summary(out)["rows"],
                    [
                        [float(line[name] or 0) for name in COLUMNS]
                        for line in self.table(f"{out}/surface.csv")
                    ],
                ]
            )
            for out in "12"
        )
        for name, value in one.items():
            self.assertAlmostEqual(
                value, two[name], delta=1e-6 * abs(value) + 1e-12 if isinstance(value, float) else 0, msg=name
            )
