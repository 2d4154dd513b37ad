"""The bench command's tables and JSON, and the page that is made from them. No time is judged."""

import json
import os
import shutil
import subprocess
import sys

from program import SOURCE, ProgramTest

PAGE_TOOL = SOURCE / "tools/bench_page.py"


def has_matplotlib(python: str) -> bool:
    return subprocess.run([python, "-c", "import matplotlib"], capture_output=True).returncode == 0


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
        tools = (
            (python, PAGE_TOOL) for python in (sys.executable, shutil.which("/usr/bin/python3")) if python
        )
        tool = next((words for words in tools if has_matplotlib(words[0])), None)
        if tool is None:
            self.skipTest("no matplotlib")
        self.bladerow("bench", "--quick", "--only", "step", "--only", "cpu", "--json", "bench.json")
        self.assertIn("--quick", self.finish(self.start(*tool, "bench.json"), 2))
        self.assertIn("vane.yaml", self.finish(self.start(*tool, "vane.yaml", "--page", "page.md"), 2))

        report = json.loads((self.folder / "bench.json").read_text())
        report["quick"] = False
        report["hardware"]["cpu"] = "<b>|"
        figures = {"backend": "cpu", "vectors": "AVX2", "node_step_nanoseconds": 19.96, "work_units": 1234}
        report["parts"]["cpu"]["rows"][0] |= figures
        (self.folder / "edited.json").write_text(json.dumps(report))
        self.finish(self.start(*tool, "bench.json", "edited.json", "--page", "page.md"))
        page = (self.folder / "page.md").read_text()
        self.assertIn("| at most 20 | 20.0 | met |", page)
        self.assertIn("| at most 1,000 | 1,234 | **missed** |", page)
        self.assertIn("| at most 35 |  | no figure |", page)
        self.assertIn("| &lt;b>\\|, 1 thread", page)
        self.assertIn("<!-- begin converged -->\n\nNot measured.\n", page)
        self.assertTrue((self.folder / "images/performance-floor.png").is_file())
