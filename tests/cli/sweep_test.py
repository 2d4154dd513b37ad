"""Sweeps: their rows, their warm starts, their failures, resuming, and sharing among ranks."""

import math
import re
import shutil
import signal

from program import PROGRAM, RANKS, SOURCE, VANE, ProgramTest

NO_FIELDS = ("--set", "output.fields=false")
MACHS = ("--vary", "outlet.isentropic_mach=0.5:0.8:16")


class Sweep(ProgramTest):
    def sweep(self, out: str, *words: str, code: int = 0) -> list[dict[str, str]]:
        self.said = self.bladerow("sweep", "vane.yaml", "--out", out, *words, code=code)
        return self.table(f"{out}/sweep.csv")

    def finished_points(self, out: str) -> dict[str, int]:
        return {str(file): file.stat().st_mtime_ns for file in (self.folder / out).glob("*/point.json")}

    def test_a_product_comes_in_the_order_asked_for_and_agrees_with_single_runs(self) -> None:
        rows = self.sweep("map", "--vary", "rows.0.pitch=34 mm,30 mm", "--vary", "inlet.flow_angle=25:-5:3")
        columns = (
            "rows.0.pitch inlet.flow_angle status mass_flow exit_angle loss_coefficient total_pressure_ratio"
        )
        self.assertEqual(list(rows[0])[:7], columns.split())
        asked = [(pitch, angle) for pitch in ("34 mm", "30 mm") for angle in ("25", "10", "-5")]
        self.assertEqual([(row["rows.0.pitch"], row["inlet.flow_angle"]) for row in rows], asked)
        self.assertEqual(sum(row["started_from"] == "" for row in rows), 1)
        self.assertIn("<svg", (self.folder / "map/report.html").read_text())
        for row, (pitch, angle) in zip(rows, asked, strict=True):
            self.solve("cold", "--set", f"rows.0.pitch={pitch}", "--set", f"inlet.flow_angle={angle}")
            point = self.summary(f"map/{row['folder']}")
            self.assert_same_answer(point, self.summary("cold"))
            self.assertAlmostEqual(float(row["exit_angle"]), point["outlet"]["flow_angle"], places=6)

    def test_the_flow_levels_off_at_the_throats_limit(self) -> None:
        options = (
            "--vary",
            "outlet.static_pressure=80 kPa:35 kPa:10",
            "--set",
            "mesh.nodes=[65,17]",
            *NO_FIELDS,
        )
        rows = self.sweep("choke", *options)
        flows = [float(row["mass_flow"]) for row in rows]
        throat = self.summary(f"choke/{rows[0]['folder']}")["rows"][0]["throat"]
        limit = throat * 1e5 * math.sqrt(1.4 / (287.05 * 300)) / 1.2**3
        self.assertLess(flows[0], 0.9 * limit)
        self.assertAlmostEqual(flows[-1] / flows[-2], 1, delta=0.001)
        self.assertAlmostEqual(flows[-1] / limit, 0.985, delta=0.02)

    def test_a_compressors_map_has_its_own_loss_and_marks_the_points_that_would_stall(self) -> None:
        shutil.copy(SOURCE / "cases/compressor.yaml", self.folder / "vane.yaml")
        slow = ("--set", "mesh.nodes=[65,17]", "--set", "outlet.isentropic_mach=0.3", *NO_FIELDS)
        rows = self.sweep("map", "--vary", "inlet.flow_angle=44,54", *slow)
        self.assertEqual(["stall" in row["warnings"] for row in rows], [False, True])
        said = self.bladerow("sweep", "vane.yaml", "--out", "map", "--vary", "inlet.flow_angle=44,54", *slow)
        self.assertIn(f" {float(rows[1]['compressor_loss_coefficient']):.5f} ", said)
        page = (self.folder / "map/report.html").read_text()
        self.assertRegex(page, "Point 2: [^<]*likely to stall")
        self.assertIn(f">{float(rows[1]['compressor_loss_coefficient']):.4f}<", page)

    def test_failed_points_are_recorded_and_the_rest_go_on(self) -> None:
        (self.folder / "points.csv").write_text(
            "outlet.static_pressure [kPa];solver.max_steps;name\r\n"
            "120;5000;above\r\n80,5;5000;=1+1\r\n79;3;short\r\n78;5000;<b>x</b>\r\n"
        )
        rows = self.sweep("mixed", "--points", "points.csv", code=3)
        self.assertEqual(
            [row["status"] for row in rows], ["invalid", "converged", "not_converged", "converged"]
        )
        self.assertIn("static_pressure", rows[0]["message"])
        self.assertEqual((rows[0]["mass_flow"], rows[1]["name"]), ("", "'=1+1"))
        self.assertAlmostEqual(float(rows[1]["exit_static_pressure"]), 80500, delta=100)
        self.assertNotIn("<b>x</b>", (self.folder / "mixed/report.html").read_text())

    def test_a_stopped_sweep_resumes_to_the_very_same_rows(self) -> None:
        whole = self.sweep("whole", *MACHS, *NO_FIELDS)
        for number, code, options in [(signal.SIGKILL, -9, NO_FIELDS), (signal.SIGTERM, 143, ())]:
            out = number.name
            process = self.start(PROGRAM, "sweep", "vane.yaml", "--out", out, *MACHS, *options)
            self.wait_for(process, lambda out=out: len(self.finished_points(out)) >= 4)
            process.send_signal(number)
            self.finish(process, code)
            before = self.finished_points(out)
            self.assertLess(len(before), 16)
            self.assertEqual(self.sweep(out, *MACHS, *options, "--jobs", "3"), whole)
            self.assertLessEqual(before.items(), self.finished_points(out).items())

    def test_only_what_has_changed_is_solved_again(self) -> None:
        first = self.sweep("map", "--vary", "inlet.flow_angle=10,20")
        self.assertEqual(self.sweep("map", "--vary", "inlet.flow_angle=5,10,20")[1:], first)
        self.assertIn("2 were already", self.said)
        self.sweep("map", "--vary", "inlet.flow_angle=10,20", "--fresh")
        self.assertNotIn("already", self.said)
        (self.folder / "vane.yaml").write_text(VANE.replace("1 bar", "2 bar"))
        doubled = self.sweep("map", "--vary", "inlet.flow_angle=10,20")
        self.assertAlmostEqual(float(doubled[0]["mass_flow"]) / float(first[0]["mass_flow"]), 2, delta=0.002)

    def test_a_run_in_the_same_folder_keeps_its_report(self) -> None:
        self.solve("both", "--steps", "2", "--set", "output.report=true")
        run = self.contents("both")
        rows = self.sweep("both", "--vary", "mesh.nodes=[33,9],[41,13]", "--steps", "3")
        self.assertEqual([(row["status"], row["steps"]) for row in rows], [("completed", "3")] * 2)
        self.assertLessEqual(run.items(), self.contents("both").items())
        self.assertIn("sweep.html", self.contents("both"))

    def test_a_later_run_in_the_same_folder_keeps_the_sweeps_report(self) -> None:
        self.sweep("both", "--vary", "mesh.nodes=[33,9],[41,13]", "--steps", "3")
        page = self.contents("both")["report.html"]
        for _ in range(2):
            self.solve("both", "--steps", "2", "--set", "output.report=true")
            self.assertEqual(self.contents("both")["sweep.html"], page)
            self.assertNotEqual(self.contents("both")["report.html"], page)

    def test_ranks_share_the_points_and_fail_as_one(self) -> None:
        if "MPI" not in self.bladerow("--version") or not shutil.which("mpirun"):
            self.skipTest("no MPI")
        alone = self.sweep("alone", *MACHS, *NO_FIELDS)
        words = (PROGRAM, "sweep", "vane.yaml", "--out", "shared", *NO_FIELDS)
        said = self.finish(self.start(*RANKS, "3", *words, *MACHS))
        self.assertEqual(said.count("16 of 16 points converged"), 1)
        self.assertNotIn("\x1b", said)
        for row, other in zip(self.table("shared/sweep.csv"), alone, strict=True):
            self.assertEqual(row["folder"], other["folder"])
            self.assert_same_answer(
                self.summary(f"shared/{row['folder']}"), self.summary(f"alone/{row['folder']}")
            )
        said = self.finish(self.start(*RANKS, "2", *words, "--vary", "inlet.flow_angel=1,2"), 2)
        self.assertEqual(len(re.findall("^bladerow:", said, re.MULTILINE)), 1)
        # Only the second rank's point meets a file where its folder should be.
        (self.folder / "shared/flow_angle_2").touch()
        said = self.finish(self.start(*RANKS, "2", *words, "--vary", "inlet.flow_angle=1,2"), 5)
        self.assertEqual(said.count("cannot write"), 1)
