"""The Python package, as the build leaves it, against the program."""

import copy
import ctypes
import gc
import html
import math
import os
import re
import signal
import sys
import threading
import unittest
from pathlib import Path
from typing import Any

from program import PROGRAM, SOURCE, ProgramTest

PACKAGE = PROGRAM.parent / "python"
os.environ["OMP_NUM_THREADS"] = "1"
sys.path.insert(0, str(PACKAGE))
try:
    import numpy as np

    import bladerow
    from bladerow import InputError, check, read, solve, solve_many
except ImportError as error:
    MISSING = f"the Python module needs pybind11 and NumPy: {error}"
else:
    MISSING = ""

VANE: dict[str, Any] = {
    "name": "vane",
    "rows": [{"pitch": "32 mm", "profile": {"axial_chord": "40 mm", "inlet_angle": 20, "exit_angle": -55}}],
    "inlet": {"total_pressure": "1 bar", "total_temperature": 300, "flow_angle": 20},
    "outlet": {"isentropic_mach": 0.6},
    "mesh": {"nodes": [41, 13]},
    "output": {"report": False},
}
IN_3D = {"passage.span": 0.03, "mesh.nodes": (33, 9, 7)}
ENDLESS = 10**9


def timeless(summary: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in summary.items() if key != "seconds"}


def with_row(**keys: Any) -> dict[str, Any]:
    return VANE | {"rows": [VANE["rows"][0] | keys]}


@unittest.skipIf(MISSING, MISSING)
class PackageTest(ProgramTest):
    def python(self, *words: str | Path, path: Path = PACKAGE) -> str:
        environment = os.environ | {"PYTHONPATH": str(path)}
        return self.finish(self.start(sys.executable, "-B", *words, env=environment))


class Solving(PackageTest):
    def test_a_file_and_a_dict_give_the_programs_result_bit_for_bit(self) -> None:
        changes = {
            "flow": "turbulent",
            "inlet.flow_angle": 1e2 / 7,
            "output.traverses": [{"name": "t", "x": 0.06}],
        }
        self.solve("run", "--steps", "40", *(f"--set={key}={value}" for key, value in changes.items()))
        stored = read(self.folder / "run")
        for case in (self.folder / "vane.yaml", VANE):
            result = solve(case, set=changes, steps=40)
            self.assertEqual(timeless(result.summary), timeless(self.summary("run")))
            np.testing.assert_array_equal(result.field("density"), stored.field("density"))
        written = self.contents(result.write(self.folder / "written").name)
        self.assertEqual(written.keys(), self.contents("run").keys())
        self.assertEqual(result.tables, ["surface", "history", "traverse-t"])
        for name in result.tables:
            self.assertEqual(written[f"{name}.csv"], self.contents("run")[f"{name}.csv"])
        self.bladerow("compare", "run/solution.cgns", "written/solution.cgns", "--tolerance", "0")

    def test_fields_surfaces_and_tables_describe_one_flow(self) -> None:
        result = solve(with_row(name="=a,b"), set=IN_3D, steps=20)
        x, y, z, density, pressure, temperature = map(
            result.field, ["x", "y", "z", "density", "pressure", "temperature"]
        )
        self.assertEqual(x.shape, (33, 9, 7))
        for axis, place in enumerate((x, y, z)):
            self.assertGreater(np.diff(place, axis=axis).min(), 0)
        np.testing.assert_allclose(pressure, 287.05 * density * temperature, rtol=1e-12)
        upper = result.surface(span=0)["upper"]
        np.testing.assert_allclose(upper["pressure"], np.interp(upper["x"], x[:, 0, 0], pressure[:, 0, 0]))
        table = result.table("surface")
        self.assertEqual(set(table["row"]), {"=a,b"})
        lines = (table["span"] == 0.5) & (table["side"] == "lower")
        for column, values in result.surface()["lower"].items():
            np.testing.assert_allclose(table[column][lines], values, rtol=1e-9)
        self.assertEqual(result.figure("rows.0.throat"), result.summary["rows"][0]["throat"])
        self.assertTrue(math.isnan(result.figure("power")))

    def test_arrays_give_what_the_same_numbers_in_files_do(self) -> None:
        points = check(VANE)["rows"][0]["section"][::40]
        loops = np.array([np.c_[points + [0, z / 10], np.full(len(points), z)] for z in (0, 0.03)])
        inflow = {"span": np.linspace(0, 1, 4), "velocity_ratio": [0.7, 1, 1, 0.9]}
        taps = np.rec.fromarrays([[0.2, 0.7], [0.3, 0.6]], names="x_over_cx,isentropic_mach")
        np.savetxt(self.folder / "points.txt", points)
        np.savetxt(self.folder / "loops.txt", loops.reshape(-1, 3))
        np.savetxt(
            self.folder / "in.txt", np.transpose([*inflow.values()]), header=" ".join(inflow), comments=""
        )

        def flow(row: dict[str, Any], profile: Any) -> Any:
            case = with_row(**row)
            case["inlet"] = case["inlet"] | {"profile": profile}
            return solve(case, set=IN_3D, steps=2).field("pressure")

        for arrays, files in [
            ({"profile": points, "measured": [taps]}, {"profile": self.folder / "points.txt"}),
            ({"profile": {"x": points[:, 0], "y": points[:, 1], "units": "m"}}, {"profile": points.tolist()}),
            ({"profile": None, "sections": loops}, {"profile": None, "sections": self.folder / "loops.txt"}),
        ]:
            np.testing.assert_array_equal(flow(arrays, inflow), flow(files, self.folder / "in.txt"))
        by_settings = solve(
            VANE, set=IN_3D | {"rows.0.sections": list(loops), "inlet.profile": inflow}, steps=2
        )
        np.testing.assert_array_equal(by_settings.field("pressure"), flow(arrays, inflow))
        (self.folder / "whole.yaml").write_text(by_settings.case)
        np.testing.assert_array_equal(
            solve(self.folder / "whole.yaml", steps=2).field("pressure"), flow(arrays, inflow)
        )

    def test_a_result_starts_another_from_memory_or_from_disk(self) -> None:
        first = solve(VANE, steps=20)
        whole = solve(VANE, steps=40).field("mach")
        for start in (first, first.write(self.folder / "first")):
            np.testing.assert_array_equal(solve(VANE, steps=20, start=start).field("mach"), whole)

    def test_a_folder_without_fields_gives_its_summary_and_tables(self) -> None:
        self.solve("light", "--set", "output.fields=false")
        result = read(self.folder / "light")
        self.assertTrue(result.converged)
        self.assertEqual(result.table("history")["step"][-1], result.summary["steps"])
        self.assertRaisesRegex(InputError, "output.fields", result.field, "mach")
        self.assertIn("<th>light</th><th>new</th>", bladerow.overlay({"light": result, "new": solve(VANE)}))

    def test_a_notebook_gets_the_report_in_a_frame_with_names_as_text(self) -> None:
        result = solve(VANE | {"name": '"></iframe><b>é'}, steps=2)
        (inside,) = re.fullmatch('<iframe [^<>]*srcdoc="([^"<>]*)"></iframe>', result._repr_html_()).groups()
        self.assertEqual(html.unescape(inside), result.report())
        self.assertIn("<h1>&quot;&gt;&lt;/iframe&gt;&lt;b&gt;&#233;</h1>", result.report())

    def test_bad_input_is_a_value_error_that_names_the_key(self) -> None:
        loop: dict[str, Any] = {}
        loop["rows"] = loop
        result = solve(VANE, steps=0)
        for action, cause in [
            (lambda: solve(with_row(pitch=-1)), "^case: rows.0.pitch: the value is '-1'"),
            (lambda: solve(with_row(pitch=math.nan)), "rows.0.pitch"),
            (lambda: solve(with_row(pitch=1j)), "rows.0.pitch: .* complex"),
            (lambda: solve(with_row(name="\udc80")), "rows.0.name: .* Unicode"),
            (lambda: solve(with_row(shape={"bend_exti": 1})), "Did you mean 'bend_exit'"),
            (lambda: solve(with_row(shape={"thicken_rear": 10})), "write '10 %'"),
            (lambda: solve(with_row(compound_lean=10)), "no span"),
            (lambda: solve(with_row(profile=np.zeros((2, 30)))), "rows.0.profile.points.0"),
            (lambda: solve(VANE, set={"inlet.profile": {"span": [0, 1], "flow_angle": [1]}}), "one length"),
            (lambda: solve(VANE, set={"inlet.flow_angel": 1}), "Did you mean 'flow_angle'"),
            (lambda: solve(loop), "nested"),
            (lambda: solve(self.folder / "vnae.yaml"), "Did you mean 'vane.yaml'"),
            (lambda: solve([VANE]), "type list"),
            (lambda: solve(VANE, backend="gpu"), "no backend 'gpu'"),
            (lambda: solve(VANE, threads=0), "threads"),
            (lambda: solve_many([VANE] * 2, set=[{}] * 3), "cases has 2 and set has 3"),
            (lambda: read(self.folder), "solution.cgns"),
            (lambda: result.field("mack"), "mach"),
            (lambda: result.field("mach", -1), "no row -1"),
            (lambda: result.surface(span=50), "from 0 to 1"),
            (lambda: result.table("span"), "surface and history"),
            (lambda: result.figure("rows.0.lift"), "deviation"),
        ]:
            with self.subTest(cause), self.assertRaisesRegex(InputError, cause) as caught:
                action()
        self.assertTrue(issubclass(caught.expected, ValueError))
        self.assertRaises(bladerow.MachineError, result.write, self.folder / "vane.yaml/results")

    def test_many_come_back_in_order_and_a_bad_one_costs_only_itself(self) -> None:
        changes = [
            {"mesh.nodes": [65, 17]},
            {"rows.0.pitch": "wide"},
            {"rows.0.pitch": "2 mm", "rows.0.profile.max_thickness": "6 mm"},
            {"solver.cfl": 50},
            {"solver.max_steps": 20},
            None,
        ]
        case = copy.deepcopy(VANE)
        seen: dict[int, Any] = {}
        results = solve_many(case, set=changes, jobs=3, done=seen.__setitem__)
        statuses = ["converged", "invalid", "invalid", "diverged", "not_converged", "converged"]
        self.assertEqual([result.status for result in results], statuses)
        self.assertEqual((seen, case), (dict(enumerate(results)), VANE))
        for number in (0, 4, 5):
            alone = solve(VANE, set=changes[number])
            self.assertEqual(timeless(results[number].summary), timeless(alone.summary))
        for number, cause in [(1, "rows.0.pitch"), (2, "intersect"), (3, "solver.cfl")]:
            self.assertIn(cause, results[number].message)
            self.assertTrue(math.isnan(results[number].figure("loss_coefficient")))
            self.assertRaisesRegex(InputError, cause, results[number].field, "mach")
            self.assertRaisesRegex(InputError, cause, solve, VANE, start=results[number])
        self.assertEqual(solve_many([]), [])

    def test_other_threads_run_meanwhile_and_ctrl_c_stops_it(self) -> None:
        self.addCleanup(
            signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler)
        )
        for action in (solve, lambda case, steps: solve_many([case] * 3, steps=steps, jobs=2)):
            with self.assertRaises(KeyboardInterrupt):
                threading.Timer(0.1, signal.pthread_kill, (threading.get_ident(), signal.SIGINT)).start()
                action(VANE, steps=ENDLESS)
        self.assertEqual([thread for thread in threading.enumerate() if "bladerow" in thread.name], [])

    def test_progress_can_end_a_run_or_raise(self) -> None:
        result = solve(VANE, steps=ENDLESS, progress=lambda step, residual: step < 60)
        self.assertEqual((result.status, result.summary["steps"]), ("interrupted", 60))
        self.assertRaises(ZeroDivisionError, solve, VANE, steps=ENDLESS, progress=lambda *_: 1 / 0)

    def test_calls_leave_nothing_on_the_heap(self) -> None:
        class Heap(ctypes.Structure):
            _fields_ = [
                ("before", ctypes.c_size_t * 7),
                ("used", ctypes.c_size_t),
                ("after", ctypes.c_size_t * 2),
            ]

        library = ctypes.CDLL(None)
        library.mallinfo2.restype = Heap

        def used_after(calls: int) -> int:
            for _ in range(calls):
                result = solve(VANE, steps=1, backend="cpu")
                result.field("mach"), result.surface(), result.table("surface")
                solve_many([VANE, {}], steps=1, backend="cpu")
            gc.collect()
            return library.mallinfo2().used

        settled = used_after(10)
        self.assertLess(used_after(40) - settled, 40 * 1000)  # one result is 60,000 bytes


class Shapes(PackageTest):
    def test_the_stagger_and_thickness_that_check_prints_make_the_same_blade(self) -> None:
        printed = self.bladerow("check", "vane.yaml")
        stagger, thickness = (
            re.findall(rf"{key} +\w+ +(\S+)", printed)[0] for key in ("stagger", "max thickness")
        )
        chosen = check(VANE)["rows"][0]
        self.assertAlmostEqual(chosen["stagger"], float(stagger), delta=0.005)
        again = check(
            VANE, set={"rows.0.profile.stagger": stagger, "rows.0.profile.max_thickness": f"{thickness} mm"}
        )
        np.testing.assert_allclose(
            again["rows"][0]["section"], chosen["section"], atol=2e-3 * chosen["chord"]
        )

    def test_a_shape_changes_a_generated_blade_its_points_and_its_stack_alike(self) -> None:
        points = check(VANE)["rows"][0]["section"][::20]
        design = VANE["rows"][0]["profile"]
        stack = [design | {"span": 0}, design | {"span": 1}]
        shape = {"rows.0.shape": {"bend_front": 6, "bend_exit": -3, "thicken_middle": "20 %"}}
        plain, made = (check(VANE, set=change)["rows"][0] for change in (None, shape))
        self.assertAlmostEqual(made["exit_metal_angle"], -58)
        self.assertGreater(made["area"], 1.03 * plain["area"])
        for blade in ({"rows.0.profile": points}, {"rows.0.sections": stack} | IN_3D):
            other = check(VANE, set=shape | blade)["rows"][0]
            for key in ("throat", "area", "max_thickness", "chord"):
                self.assertAlmostEqual(other[key] / made[key], 1, delta=0.004, msg=key)

    def test_compound_lean_is_a_parabola_that_leaves_both_walls_at_its_angle(self) -> None:
        straight, bowed = (solve(with_row(compound_lean=angle), set=IN_3D, steps=0) for angle in (0, 25))
        z = straight.field("z")
        bow = math.tan(math.radians(25)) * z * (1 - z / 0.03)
        np.testing.assert_allclose(bowed.field("y") - straight.field("y"), bow, atol=1e-12)


class Radial(PackageTest):
    CASE = SOURCE / "cases/centrifugal.yaml"

    def coarse(self, **impeller: Any) -> dict[str, Any]:
        keys = {f"rows.0.{key}": value for key, value in impeller.items()}
        return {"rows.0.nodes": [49, 17, 9], "rows.1.nodes": [33, 9, 5], "output.report": False} | keys

    def test_check_measures_the_blade_that_was_asked_for_at_its_own_radius(self) -> None:
        vane = {"leading_r": 0.112, "trailing_r": 0.18, "angles": 60, "thickness": 0.002}
        row = check(self.CASE, set=self.coarse() | {"rows.1.sections": [vane]})["rows"][1]
        length = (0.18 - 0.112) / math.cos(math.radians(60))  # of a logarithmic spiral
        for key, value in [("max_thickness", 0.002), ("trailing_edge_thickness", 0.002), ("stagger", 60)]:
            self.assertAlmostEqual(row[key] / value, 1, delta=0.02, msg=key)
        self.assertAlmostEqual(row["exit_radius"], 0.18, delta=0.001)
        self.assertAlmostEqual(row["area"] / (0.002 * length), 1, delta=0.02)

    def test_shape_and_compound_lean_move_an_impeller_by_what_they_say(self) -> None:
        plain, bent = (check(self.CASE, set=self.coarse(shape={"bend_exit": n}))["rows"][0] for n in (0, -5))
        self.assertAlmostEqual(bent["exit_metal_angle"] - plain["exit_metal_angle"], -5, delta=0.1)
        self.assertAlmostEqual(bent["exit_radius"], plain["exit_radius"], delta=1e-6)
        straight, bowed = (solve(self.CASE, set=self.coarse(compound_lean=n), steps=0) for n in (0, 20))
        for splitter in (0, 1):
            moved = [
                bowed.surface(span, splitter=splitter)["upper"]["y"][-1]
                - straight.surface(span, splitter=splitter)["upper"]["y"][-1]
                for span in (0, 0.5, 1)
            ]
            np.testing.assert_allclose(moved, [0, math.tan(math.radians(20)) * 0.008 / 4, 0], atol=6e-5)

    def test_splitters_surfaces_and_every_table_are_those_of_the_files(self) -> None:
        result = solve(self.CASE, set=self.coarse(name="=wheel"), steps=4)
        folder = result.write(self.folder / "written")
        self.assertCountEqual(result.tables, [file.stem for file in folder.glob("*.csv")])
        (folder / "solution.cgns").unlink()
        for name in result.tables:
            np.testing.assert_equal(read(folder).table(name), result.table(name))
        table = result.table("surface")
        lines = (table["row"] == "=wheel splitter 1") & (table["span"] == 0.5) & (table["side"] == "upper")
        for column, values in result.surface(splitter=1)["upper"].items():
            np.testing.assert_allclose(table[column][lines], values, rtol=1e-9)
        (place,) = check(self.CASE, set=self.coarse())["rows"][0]["splitters"]
        hub = slice(place["leading_i"], place["trailing_i"] + 1), place["j"] + 1, 0
        upper = result.surface(span=0, splitter=1)["upper"]
        np.testing.assert_allclose(upper["pressure"], result.field("pressure")[hub])
        np.testing.assert_allclose(upper["r"], np.hypot(result.field("y"), result.field("z"))[hub])
        self.assertRaisesRegex(InputError, "no splitter 1: row 1 has 0", result.surface, row=1, splitter=1)
        np.testing.assert_equal(result.field("x", row="diffuser"), result.field("x", row=1))
        self.assertEqual(result.figure("rows.diffuser.chord"), result.figure("rows.1.chord"))
        self.assertIsNone(result.summary["rows"][0]["zweifel_coefficient"])


class Manual(PackageTest):
    def numbers(self, script: str, *nodes: str) -> list[float]:
        printed = self.python(SOURCE / "docs/examples" / script, *nodes)
        return [float(number) for number in re.findall(r"[-+]?\d+\.\d+", printed)]

    def setUp(self) -> None:
        super().setUp()
        try:
            import scipy  # noqa: F401
        except ImportError:
            self.skipTest("no SciPy")

    def test_inverse_design_recovers_the_known_blade(self) -> None:
        _, _, first, last, *_ = self.numbers("inverse_design.py", "65", "17")
        self.assertGreater(first, 3)
        self.assertLess(last, 0.2)

    def test_the_optimiser_cuts_the_loss_and_keeps_the_angle_the_area_and_the_edge(self) -> None:
        loss, turn, growth, edge, *_ = self.numbers("least_loss.py", "65", "21")
        self.assertLess(loss, -8)
        self.assertLess(abs(turn), 0.05)
        self.assertLess(abs(growth), 0.3)
        self.assertLess(abs(edge), 3)
        self.assertTrue((self.folder / "results/overlay/report.html").is_file())

    def test_the_manuals_code_runs_on_what_pip_would_install(self) -> None:
        self.finish(
            self.start("cmake", "--install", PROGRAM.parent, "--component", "python", "--prefix", "site")
        )
        self.assertTrue({"py.typed", "_core.pyi"} < set(os.listdir(self.folder / "site/bladerow")))
        self.assertIn(bladerow.__version__, self.finish(self.start("site/bin/bladerow", "--version")))
        manual = (SOURCE / "docs/python.md").read_text()
        code = "".join(re.findall("```python\n(.*?)```", manual, re.DOTALL))
        self.assertIn("True", self.python("-c", code, path=self.folder / "site"))
        case, code = re.findall("```[a-z]+\n(.*?)```", (SOURCE / "README.md").read_text(), re.DOTALL)
        (self.folder / "vane.yaml").write_text(case + "mesh: {nodes: [49, 17]}\n")
        self.assertIn("True", self.python("-c", code, path=self.folder / "site"))
