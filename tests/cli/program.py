"""Runs the built program as a user would, in a scratch folder that holds a tiny case."""

import csv
import json
import os
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("BLADEROW", SOURCE / "build/bladerow")).resolve()

VANE = """\
rows:
  - pitch: 32 mm
    profile: {axial_chord: 40 mm, inlet_angle: 20, exit_angle: -55}
inlet: {total_pressure: 1 bar, total_temperature: 300, flow_angle: 20}
outlet: {isentropic_mach: 0.6}
mesh: {nodes: [41, 13]}
output: {report: false}
"""
IN_3D = ("--set", "passage.span=30 mm", "--set", "mesh.nodes=[33,9,9]")
ENDLESS = ("--steps", "100000000")
# Open MPI leaks in plug-ins that it unloads before a suppression could name them.
NO_LEAK_CHECK = ("-x", "ASAN_OPTIONS=detect_leaks=0")
RANKS = ("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", *NO_LEAK_CHECK, "-n")


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="bladerow-"))
        self.addCleanup(subprocess.run, ["rm", "-rf", self.folder], check=False)
        (self.folder / "vane.yaml").write_text(VANE)

    def start(self, *words: str | Path, **options: Any) -> subprocess.Popen[str]:
        """Starts any program, and sees that it does not outlive the test."""
        options.setdefault("env", os.environ | {"OMP_NUM_THREADS": "1"})
        pipe = subprocess.PIPE
        process = subprocess.Popen(words, cwd=self.folder, stdout=pipe, stderr=pipe, text=True, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def finish(self, process: subprocess.Popen[str], code: int = 0) -> str:
        """Checks the exit code, and returns all that was printed."""
        text = "".join(process.communicate(timeout=300))
        self.assertEqual(process.returncode, code, f"{process.args!r}\n{text}")
        return text

    def bladerow(self, *words: str | Path, code: int = 0, **options: Any) -> str:
        return self.finish(self.start(PROGRAM, *words, **options), code)

    def solve(self, out: str, *words: str | Path, code: int = 0, **options: Any) -> str:
        return self.bladerow("run", "vane.yaml", "--out", out, *words, code=code, **options)

    def wait_for(self, process: subprocess.Popen[str], condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + 120
        while not condition():
            self.assertIsNone(process.poll(), "it ended too soon")
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.001)

    def summary(self, out: str | Path) -> Any:
        return json.loads((self.folder / out / "summary.json").read_text())

    def table(self, file: str) -> list[dict[str, str]]:
        with (self.folder / file).open(newline="") as stream:
            return list(csv.DictReader(stream))

    def contents(self, out: str = ".") -> dict[str, bytes]:
        top = self.folder / out
        return {str(file.relative_to(top)): file.read_bytes() for file in top.rglob("*") if file.is_file()}

    def assert_same_answer(self, one: Any, other: Any) -> None:
        """Within twice the promise of `converged`, since each summary may be off by it."""
        self.assertAlmostEqual(one["outlet"]["mass_flow"] / other["outlet"]["mass_flow"], 1, delta=0.001)
        self.assertAlmostEqual(one["outlet"]["flow_angle"], other["outlet"]["flow_angle"], delta=0.04)
        self.assertAlmostEqual(one["loss_coefficient"], other["loss_coefficient"], delta=0.0006)
