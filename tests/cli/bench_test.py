"""The bench command's tables and JSON, and the page that is made from them. No time is judged."""

import importlib.util
import json
import os
import sys

from program import SOURCE, ProgramTest

PAGE_TOOL = SOURCE / "tools/bench_page.py"


class Bench(ProgramTest):
    def test_the_figures_agree_with_each_other(self) -> None:
        scratch = self.folder / "scratch"
        scratch.mkdir()
        env = os.environ | {"OMP_NUM_THREADS": "1", "TMPDIR": str(scratch)}
        words = "bench --quick --json out/bench.json --case vane.yaml --set name=mine"
        said = self.bladerow(*words.split(), env=env)
        self.assertEqual(os.listdir(scratch), [])
        report = json.loads((self.folder / "out/bench.json").read_text())
        self.assertEqual((report["format"], report["faults"], report["failures"]), (1, [], []))
        self.assertIn(report["hardware"]["cpu"], said)
        parts = report["parts"]
        self.assertNotIn("huge", parts)
        for name, part in parts.items():
            self.assertIn(part["title"], said)
            self.assertTrue(part["rows"], name)
        self.assertIn("for mine", parts["cpu"]["notes"][0])
        self.assertGreater(parts["command"]["rows"][0]["megabytes"], 0)
        self.assertEqual({row["answer"] for row in parts["blocks"]["rows"]}, {"right"})

        copy = {row["backend"]: row["rate"] for row in parts["ceilings"]["rows"] if row["ceiling"] == "copy"}
        for row in parts["step"]["rows"]:
            rate = row["nodes"] / row["step_microseconds"]
            self.assertAlmostEqual(row["million_node_steps_per_second"] / rate, 1)
            if row["backend"] != "reference":
                self.assertGreater(row["turbulent_million_node_steps_per_second"], 0)
            if row["backend"] == "reference":
                self.assertEqual(row["over_reference"], 1)
            elif row["precision"] == "single" and row["mesh"].count("x") == 2:
                self.assertAlmostEqual(row["percent_of_bandwidth"], 100 * 0.120 * rate / copy[row["backend"]])

    def test_a_failed_part_leaves_the_others(self) -> None:
        env = os.environ | {"OMP_NUM_THREADS": "1", "TMPDIR": str(self.folder / "lost")}
        words = "bench --quick --only command --only ceilings --json bench.json"
        self.assertIn("Could not measure the part command", self.bladerow(*words.split(), code=5, env=env))
        report = json.loads((self.folder / "bench.json").read_text())
        self.assertEqual(len(report["failures"]), 1)
        self.assertTrue(report["parts"]["ceilings"]["rows"])

    def test_the_page(self) -> None:
        if importlib.util.find_spec("matplotlib") is None:
            self.skipTest("no matplotlib")
        tool = (sys.executable, "-B", PAGE_TOOL)
        self.bladerow("bench", "--quick", "--only", "step", "--only", "cpu", "--json", "bench.json")
        self.assertIn("--quick", self.finish(self.start(*tool, "bench.json"), 2))
        self.assertIn("vane.yaml", self.finish(self.start(*tool, "vane.yaml", "--page", "page.md"), 2))

        report = json.loads((self.folder / "bench.json").read_text())
        report["quick"] = False
        report["hardware"]["cpu"] = "<b>|"
        figures = {"backend": "cpu", "vectors": "AVX2", "threads": 3, "solve_seconds": 1234.5}
        report["parts"]["cpu"]["rows"][0] |= figures | {"million_node_steps_per_second": 19.96}
        steps = [row for row in report["parts"]["step"]["rows"] if row["backend"] == "cpu"]
        for row in steps:
            row["million_node_steps_per_second"] = {"single": 7, "double": 4}[row["precision"]]
            row["turbulent_million_node_steps_per_second"] = {"single": 3, "double": 2}[row["precision"]]
        (self.folder / "edited.json").write_text(json.dumps(report))
        self.finish(self.start(*tool, "bench.json", "edited.json", "--page", "page.md"))
        page = (self.folder / "page.md").read_text()
        self.assertIn("| cpu | AVX2 | 3 | 20.0 | 1,230 |", page)
        self.assertRegex(page, rf"\| {steps[0]['mesh']} \|[^|]*\|[^|]*\| 7 \| 4 \|[^|]*\| 3 \|")
        self.assertIn("&lt;b>\\|, 1 thread", page)
        self.assertIn("<!-- begin converged -->\n\nNot measured.\n", page)
