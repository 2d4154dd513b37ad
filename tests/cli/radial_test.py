"""Radial machines through the commands and the files that they write."""

import json
import shutil
import unittest
from math import cos, pi, radians, sin
from typing import Any

from program import SOURCE, ProgramTest

try:
    import h5py
except ImportError:
    h5py = None

CP = 1.4 * 287.05 / 0.4
CENTRIFUGAL = (
    *(SOURCE / "cases/centrifugal.yaml", "--backend", "cpu", "--set", "rows.0.hub_gap=0.4 mm"),
    *("--set", "rows.0.nodes=[41,19,9]", "--set", "rows.1.nodes=[33,9,7]", "--set", "output.report=false"),
)


def arc(x: float, r: float, radius: float, start: int, end: int) -> list[list[float]]:
    """About a centre, between two angles from +x towards +r."""
    angles = (radians(start + (end - start) * n / 18) for n in range(19))
    return [[x + radius * cos(angle), r + radius * sin(angle)] for angle in angles]


def two_stages() -> dict[str, Any]:
    """Two radial impellers, with a bend, return vanes and another bend between them."""

    def wall(side: int) -> list[list[float]]:
        outer, inner = (
            arc(0.015, 0.13, 0.015 + 0.005 * side, 180, 0),
            arc(0.045, 0.055, 0.015 - 0.005 * side, 180, 360),
        )
        return [[-0.005 * side, 0.045], *outer, *inner, [0.06 - 0.005 * side, 0.13]]

    def impeller(name: str) -> dict[str, Any]:
        section = {"leading_r": 0.065, "trailing_r": 0.1, "angles": -60, "thickness": 0.001}
        return {"name": name, "blade_count": 14, "rpm": 15000, "sections": [section]}

    vane = {"leading_r": 0.12, "trailing_r": 0.065, "angles": [55, 30, -5], "thickness": 0.002}
    return {
        "passage": {"hub": wall(-1), "casing": wall(1)},
        "rows": [
            impeller("first"),
            {"name": "return", "blade_count": 20, "sections": [vane]},
            impeller("second"),
        ],
        "inlet": {"total_pressure": 1e5, "total_temperature": 300},
        "outlet": {"mass_flow": 0.27},
        "mesh": {"nodes": [57, 9, 5], "upstream": 0.4, "downstream": 0.5},
        "output": {"report": False, "fields": False},
    }


def data(node: Any) -> Any:
    return node[" data"][()]


class Radial(ProgramTest):
    def test_two_stages_have_their_own_figures_and_spanwise_tables(self) -> None:
        (self.folder / "two.yaml").write_text(json.dumps(two_stages()))
        self.bladerow("run", "two.yaml", "--out", "out", "--backend", "cpu")
        found = self.summary("out")
        first, second = found["stages"]
        self.assertEqual((first["rows"], second["rows"]), (["first", "return"], ["second"]))
        for key in ("total_pressure_ratio", "total_temperature_ratio"):
            self.assertAlmostEqual(first[key] * second[key], found[key], delta=1e-4)
        heating = CP * 300 * (first["total_temperature_ratio"] - 1)
        self.assertAlmostEqual(first["power"] / (0.27 * heating), 1, delta=0.005)
        # The return vanes leave next to no swirl, so the like impellers do like work.
        self.assertAlmostEqual(second["power"] / first["power"], 1, delta=0.15)
        for number, row in enumerate(found["rows"], 1):
            lines = self.table(f"out/span-row{number}.csv")
            pressures = [float(line["total_pressure"]) for line in lines]
            self.assertEqual(len(lines), 5)
            self.assertTrue(min(pressures) < row["outlet"]["total_pressure"] < max(pressures))
        self.assertEqual(self.table("out/span-row3.csv"), self.table("out/span.csv"))

    def test_a_mixing_plane_keeps_the_mass_of_a_sheared_flow_between_unlike_meshes(self) -> None:
        self.bladerow("run", *CENTRIFUGAL, "--set", "flow=turbulent", "--out", "out")
        self.assertLess(abs(self.summary("out")["mixing_planes"][0]["mass_mismatch"]), 3e-5)

    def test_flow_that_comes_back_through_a_mixing_plane_settles(self) -> None:
        case = (SOURCE / "cases/centrifugal.yaml").read_text()
        for pinched, wide in (("0.0531", "0.052"), ("0.0535", "0.0515"), ("0.0536", "0.0515")):
            case = case.replace(f"[{pinched},", f"[{wide},")
        (self.folder / "wide.yaml").write_text(case)
        settings = ("flow=turbulent", "rows.0.nodes=[49,19,17]", "rows.1.nodes=[33,13,13]")
        words = (f"--set={each}" for each in (*settings, "output.report=false", "output.fields=false"))
        self.bladerow("run", "wide.yaml", "--out", "out", "--backend", "cpu", *words)
        found = self.summary("out")
        self.assertGreater(found["rows"][0]["outlet"]["reverse_flow_area"], 0.05)
        self.assertNotIn("extra_smoothing", found["settings"])
        for mismatch in found["mixing_planes"][0].values():
            self.assertLess(abs(mismatch), 0.002)

    def test_check_measures_the_blades_as_given(self) -> None:
        said = self.bladerow("check", SOURCE / "cases/centrifugal.yaml", "--backend", "cpu")
        for label, values in (
            ("inlet radius", (20, 112)),
            ("exit radius", (100, 145)),
            ("exit metal", (-40, 56)),
        ):
            hub = [float(line.split()[-3]) for line in said.splitlines() if line.strip().startswith(label)]
            for found, given in zip(hub, values, strict=True):
                self.assertAlmostEqual(found, given, delta=0.7, msg=label)

    def test_a_restart_continues_exactly(self) -> None:
        run = ("run", *CENTRIFUGAL, "--set", "flow=turbulent")
        self.bladerow(*run, "--steps", "60", "--out", "whole")
        self.bladerow(*run, "--steps", "30", "--out", "parts")
        self.bladerow(*run, "--steps", "30", "--out", "parts", "--restart", "parts")
        self.bladerow("compare", "whole/solution.cgns", "parts/solution.cgns", "--tolerance", "0")
        # From one splitter to none, on another mesh.
        other = ("--set", "rows.0.splitters=[]", "--set", "rows.0.nodes=[37,13,11]", "--restart", "whole")
        self.bladerow(*run, *other, "--steps", "1", "--out", "other")
        ratios = [self.summary(out)["total_pressure_ratio"] for out in ("whole", "other")]
        self.assertAlmostEqual(ratios[0] / ratios[1], 1, delta=0.02)

    @unittest.skipUnless(h5py, "no h5py")
    def test_every_connection_in_the_file_joins_equal_points(self) -> None:
        self.bladerow("run", *CENTRIFUGAL, "--steps", "4", "--out", "out")
        if shutil.which("cgnscheck"):
            self.assertNotIn("ERROR", self.finish(self.start("cgnscheck", "out/solution.cgns")))
        stored = h5py.File(self.folder / "out/solution.cgns")
        self.addCleanup(stored.close)
        base = stored["Base"]

        def points(zone: str, corners: Any) -> Any:
            part = tuple(slice(low - 1, high) for low, high in zip(*corners, strict=True))[::-1]
            x, y, z = (data(base[f"{zone}/GridCoordinates/Coordinate{axis}"])[part] for axis in "XYZ")
            return x, y + 1j * z

        for zone, count, blades in (("Row01", 8, 9), ("Row01Channel2", 8, 9), ("Row02", 4, 17)):
            joins = base[f"{zone}/ZoneGridConnectivity"].values()
            self.assertEqual(len(joins), count)
            for join in joins:
                x, across = points(zone, data(join["PointRange"]))
                other_x, other = points(data(join).tobytes().decode(), data(join["PointRangeDonor"]))
                motion = join.get("GridConnectivityProperty/Periodic/RotationAngle")
                turn = 0 if motion is None else float(data(motion)[0])
                self.assertIn(round(abs(turn) * blades / (2 * pi), 5), (0, 1))
                self.assertLess(abs(x - other_x).max(), 1e-9)
                self.assertLess(abs(across * complex(cos(turn), sin(turn)) - other).max(), 1e-7)
