"""Each command's files, words and exit codes."""

import json
import math
import os
import pty
import re
import subprocess

from program import ENDLESS, IN_3D, PROGRAM, SOURCE, VANE, ProgramTest

PNG = b"\x89PNG"


class CommandLine(ProgramTest):
    def test_the_manual_has_every_command_and_option(self) -> None:
        manual = (SOURCE / "docs/commands.md").read_text()
        commands = re.findall(r"^  ([a-z]+) ", self.bladerow("--help"), re.MULTILINE)
        self.assertLessEqual({"run", "mesh", "compare", "post", "sweep", "init"}, set(commands))
        for command in commands:
            self.assertIn(f"\n## {command}\n", manual)
            for option in re.findall(r"^  (--[a-z-]+)", self.bladerow(command, "--help"), re.MULTILINE):
                self.assertTrue(f"`{option}" in manual, f"{command} {option}")

    def test_a_slip_names_its_cause_and_writes_nothing(self) -> None:
        slips = {
            "": "a command is needed",
            "rnu vane.yaml": "Did you mean run",
            "vane.yaml": "bladerow run vane.yaml",
            "run": "needs a file",
            "run lost.yaml": "lost.yaml",
            "run vane.yaml extra": "one argument too many",
            "run vane.yaml --step 3": "Did you mean --steps",
            "run vane.yaml --steps -3": "whole number",
            "run vane.yaml --steps 3 --steps 4": "more than once",
            "run vane.yaml --out --quiet": "--out",
            "run vane.yaml --backend gpu": "auto, cuda, cpu, reference",
            "run vane.yaml --backend cuda": "GPU",
            "run vane.yaml --tile 16x10": "three numbers",
            "run vane.yaml --set inlet.flow_angel=3": "flow_angle",
            "run vane.yaml --set outlet.static_pressure=2bar": "static_pressure",
            "run vane.yaml --set mesh.nodes=[9000,9000,9000] --set passage.span=1": "nodes",
            "run vane.yaml --set mesh.nodes=[4,9]": "mesh.nodes: 4 axial nodes",
            "run vane.yaml --set rows.0.nodes=[4,9]": "rows.0.nodes: 4 axial nodes",
            "compare vane.yaml --backends cpu": "two names",
            "compare one.cgns": "needs another",
            "post lost.cgns": "lost.cgns",
            "post lost.cgns --cut span=0.5": "need a field",
            "sweep vane.yaml": "something to vary",
            "sweep vane.yaml --vary inlet.flow_angel=1,2": "flow_angle",
            "sweep vane.yaml --vary inlet.flow_angle=10:20:0.5": "not a step",
            "bench --only steps": "converged, command",
            "bench --json .": "names no file",
            "bench --case lost.yaml": "lost.yaml",
            "bench --set passage.span=1": "--case",
            "bench --backend cuda --json bench.json": "GPU",
            "init mine --from harison": "Did you mean harrison",
            "init vane": "already there",
        }
        no_gpu = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
        for words, cause in slips.items():
            with self.subTest(words):
                self.assertIn(cause, self.bladerow(*words.split(), code=2, env=no_gpu))
                self.assertEqual(os.listdir(self.folder), ["vane.yaml"])
        self.assertEqual((self.folder / "vane.yaml").read_text(), VANE)

    def test_completion(self) -> None:
        def choices(*words: str) -> list[str]:
            script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                        _bladerow "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
            completion = SOURCE / "tools/package/completion.bash"
            return self.finish(self.start("bash", "-c", script, completion, PROGRAM, *words)).split()

        self.assertEqual(choices("sw"), ["sweep"])
        self.assertEqual(choices("run", "--re"), ["--restart"])
        self.assertEqual(choices("run", "--backend", "c"), ["cuda", "cpu"])
        self.assertEqual(choices("bench", "--only", "ce"), ["ceilings"])
        self.assertEqual(choices("init", "harr"), ["harrison"])
        self.assertEqual(choices("run", "--out", ""), [])


class Run(ProgramTest):
    def test_a_converged_run_reports_what_it_writes(self) -> None:
        said = self.bladerow("run", "vane.yaml", "--set", "output.report=true")
        files = {"summary.json", "surface.csv", "history.csv", "solution.cgns", "view.py", "report.html"}
        self.assertEqual(set(self.contents("results/vane")), files)
        summary = self.summary("results/vane")
        self.assertEqual(summary["status"], "converged")
        self.assertIn(f"{summary['outlet']['flow_angle']:.2f}", said)
        self.assertNotIn("\r", said)
        # Isentropic flow at Mach 0.6 through one pitch, at the angle found.
        flux = 1e5 * math.sqrt(1.4 / (287.05 * 300)) * 0.6 / (1 + 0.2 * 0.6**2) ** 3
        ideal = flux * 0.032 * math.cos(math.radians(summary["outlet"]["flow_angle"]))
        self.assertAlmostEqual(summary["outlet"]["mass_flow"] / ideal, 1, delta=0.03)

    def test_each_ending_has_its_status_and_exit_code(self) -> None:
        self.assertEqual(self.solve("steps", "--steps", "7", "--quiet"), "")
        self.assertEqual((self.summary("steps")["status"], self.summary("steps")["steps"]), ("completed", 7))
        self.solve("short", "--set", "solver.max_steps=5", code=3)
        self.assertEqual(self.summary("short")["status"], "not_converged")
        self.solve("choked", "--set", "outlet.mass_flow=6", code=3)
        self.assertEqual(self.summary("choked")["status"], "choked")

    def test_a_blade_that_would_stall_gets_a_warning(self) -> None:
        compressor = ("run", SOURCE / "cases/compressor.yaml", "--out", "out", "--set", "mesh.nodes=[65,17]")
        slow = (*compressor, "--set", "outlet.isentropic_mach=0.3", "--set", "output.report=false")
        self.assertNotIn("stall", self.bladerow(*slow))
        self.assertIn("likely to stall", self.bladerow(*slow, "--set", "inlet.flow_angle=54"))
        self.assertIn("incidence 7.0 degrees", self.summary("out")["warnings"][-1])

    def test_a_run_gives_every_warning_that_check_gives(self) -> None:
        doubtful = ("--set", "mesh.nodes=[17,5]", "--set", "inlet.flow_angle=60")
        checked = self.bladerow("check", "vane.yaml", "--quiet", *doubtful)
        self.assertEqual(self.solve("out", "--steps", "1", "--quiet", *doubtful), checked)
        incidence, cells = self.summary("out")["warnings"]
        self.assertIn("incidence, of roughly 40", incidence)
        self.assertIn("too few to trust", cells)

    def test_a_twisted_turbine_is_told_to_reverse_only_an_odd_exit_angle(self) -> None:
        section = "{span: %g, axial_chord: 40 mm, inlet_angle: %g, exit_angle: %g}"
        for hub_exit, advice in ((-52, False), (52, True)):
            angles = ((0, 20, hub_exit), (0.5, -22, -55), (1, 0, -60))
            sections = ", ".join(section % each for each in angles)
            profile = "profile: {axial_chord: 40 mm, inlet_angle: 20, exit_angle: -55}"
            (self.folder / "vane.yaml").write_text(VANE.replace(profile, f"sections: [{sections}]"))
            said = self.bladerow("check", "vane.yaml", *IN_3D, "--set", "inlet.flow_angle=0")
            self.assertEqual(said.count("a turbine would more often have"), advice, said)

    def test_a_later_row_at_extreme_incidence_gets_a_warning(self) -> None:
        second = "  - {name: second, pitch: 32 mm, axial_offset: 60 mm, profile: {%s}}\ninlet:"
        profile = "axial_chord: 40 mm, inlet_angle: -10, exit_angle: 60"
        (self.folder / "vane.yaml").write_text(VANE.replace("inlet:", second % profile))
        self.assertIn("second: extreme incidence", self.solve("wrong"))
        self.assertNotIn("warning", self.solve("right", "--set", "rows.1.profile.inlet_angle=-45"))

    def test_a_name_cannot_leave_the_results_folder(self) -> None:
        self.bladerow("run", "vane.yaml", "--steps", "1", "--set", "name=../../up/<b>")
        self.assertEqual(os.listdir(self.folder / "results"), ["_._.._up__b_"])

    def test_a_terminal_gets_one_live_line(self) -> None:
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        words = [str(PROGRAM), "run", "vane.yaml", "--threads", "1", *ENDLESS]
        with subprocess.Popen(
            words, cwd=self.folder, stdout=terminal, env=os.environ | {"TERM": "xterm"}
        ) as run:
            os.close(terminal)
            shown = b""
            while shown.count(b"residual") < 2:
                shown += os.read(screen, 4096)
            run.kill()
        self.assertRegex(shown, rb"residual[^\n]*\r\x1b\[Kstep")


class OtherCommands(ProgramTest):
    def test_every_example_is_a_valid_case(self) -> None:
        names = re.findall(r"^  (\w+) ", self.bladerow("init"), re.MULTILINE)
        self.assertEqual(names, sorted(case.stem for case in (SOURCE / "cases").glob("*.yaml")))
        for name in [*names, "mine"]:
            self.bladerow("init", name)
            self.assertIn(name, self.bladerow("check", f"{name}.yaml"))
        self.assertIn("rows", json.loads(self.bladerow("init", "--schema"))["properties"])

    def test_mesh(self) -> None:
        self.bladerow("mesh", "vane.yaml", "--out", "mesh", "--stl")
        self.assertEqual(set(self.contents("mesh")), {"mesh.cgns", "mesh.png", "blade.stl"})
        self.assertTrue(self.contents("mesh")["mesh.png"].startswith(PNG))

    def test_compare(self) -> None:
        both = ("compare", "vane.yaml", "--backends", "cpu,reference")
        self.assertIn("tolerance 1e-10", self.bladerow(*both, "--precision", "double"))
        self.assertIn("speed-up", self.bladerow(*both, "--out", "both"))
        self.assertEqual(self.summary("both/b")["steps"], 100)
        stored = ("compare", "both/a/solution.cgns", "both/b/solution.cgns")
        self.assertIn("agree", self.bladerow(*stored))
        self.assertIn("differ", self.bladerow(*stored, "--tolerance", "1e-12", code=1))
        self.solve("other", "--steps", "1", *IN_3D)
        self.bladerow(*stored[:2], "other/solution.cgns", code=2)

    def test_post_needs_only_the_stored_result(self) -> None:
        self.solve("run", "--steps", "20", *IN_3D)
        stored = self.contents("run")["solution.cgns"]
        (self.folder / "vane.yaml").unlink()
        self.bladerow(
            "post", "run/solution.cgns", "--out", "post", "--isosurface", "mach=0.4", "--passages", "2"
        )
        self.assertLessEqual(
            {"report.html", "view.py", "streamlines.vtp", "passages.cgns"}, set(self.contents("post"))
        )
        self.assertTrue(any("mach" in name for name in self.contents("post")))
        self.bladerow(
            "post", "run", "--out", "cuts", "--field", "mach", "--cut", "span=0.2", "--cut", "meridional"
        )
        self.assertEqual([picture[:4] for picture in self.contents("cuts").values()], [PNG, PNG])
        self.assertIn("mach", self.bladerow("post", "run", "--field", "mac", code=2))
        self.assertIn("--restart", self.bladerow("post", "run", "--set", "inlet.flow_angle=3", code=2))
        self.assertEqual(self.contents("run")["solution.cgns"], stored)
