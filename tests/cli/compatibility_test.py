"""Results stored in formats 1 and 2 still open whole.

format1/ holds two results of version 1.0.0, each with its case, summary and history: a converged 2D cascade,
and an annular stage after 400 steps. format2/ holds a turbulent impeller, with a splitter, both gaps and a
diffuser. Never write them again; a new format gets a folder of its own.
Nothing here depends on the solver's constants.
"""

import json
import lzma
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from program import ProgramTest

STORED = {
    name: Path(__file__).parent / folder
    for name, folder in (("cascade", "format1"), ("stage", "format1"), ("impeller", "format2"))
}


def figure(summary: Any, path: str) -> Any:
    for key in path.split("."):
        summary = summary[key]
    return summary


class StoredFormats(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        for name, folder in STORED.items():
            shutil.copytree(folder, self.folder, dirs_exist_ok=True)
            packed = (folder / f"{name}.cgns.xz").read_bytes()
            (self.folder / f"{name}.cgns").write_bytes(lzma.decompress(packed))

    def results(self) -> Iterator[tuple[str, Any]]:
        for name in STORED:
            yield name, json.loads((self.folder / f"{name}.json").read_text())

    def test_compare_finds_the_stored_figures(self) -> None:
        for name, stored in self.results():
            said = self.bladerow("compare", f"{name}.cgns", f"{name}.cgns", "--tolerance", "0")
            table = said.split("Figure")[1].split("seconds")[0].strip().splitlines()[1:]
            found = {line.split()[0]: float(line.split()[1]) for line in table}
            self.assertLessEqual({"inlet.mass_flow", "outlet.flow_angle", "steps"}, set(found))
            for path, value in found.items():
                self.assertAlmostEqual(value / figure(stored, path), 1, delta=1e-6, msg=f"{name} {path}")

    def test_post_needs_nothing_else(self) -> None:
        for name, stored in self.results():
            (self.folder / f"{name}.yaml").unlink()
            self.bladerow("post", f"{name}.cgns", "--out", name, "--passages", "2")
            self.assertLessEqual({"view.py", "passages.cgns"}, set(self.contents(name)))
            page = self.contents(name)["report.html"].decode()
            self.assertIn(f"{stored['steps']} steps", page)
            self.assertIn(stored["device"], page)
            self.assertIn("trailing_r" if name == "impeller" else "axial_chord", page)
            for row in stored["rows"]:
                self.assertIn(row["name"], page)
                if row["static_pressure_ratio"] < 1:
                    self.assertIn(f">{row['zweifel_coefficient']:.3f}<", page)
                self.assertIn(f">{1000 * row['throat']:.2f}<", page)
        self.assertIn("streamlines.vtp", self.contents("stage"))
        self.assertIn(b"Main blade and splitter", self.contents("impeller")["report.html"])

    def test_a_restart_keeps_the_flow_and_the_history(self) -> None:
        for name, stored in self.results():
            self.bladerow("run", f"{name}.yaml", "--restart", f"{name}.cgns", "--steps", "1", "--out", name)
            after = self.summary(name)
            self.assertEqual(after["steps"], stored["steps"] + 1)
            before = self.table(f"{name}.history.csv")
            history = [{key: row[key] for key in before[0]} for row in self.table(f"{name}/history.csv")]
            self.assertEqual(history[: len(before)], before)
            # The first guess has none of the coarse mesh's loss.
            for row, old in zip(after["rows"], stored["rows"], strict=True):
                self.assertAlmostEqual(row["loss_coefficient"] / old["loss_coefficient"], 1, delta=0.3)
                self.assertAlmostEqual(row["outlet"]["mass_flow"] / old["outlet"]["mass_flow"], 1, delta=0.03)

    def test_a_restart_converges_to_the_answer_of_a_fresh_run(self) -> None:
        self.bladerow("run", "cascade.yaml", "--restart", "cascade.cgns", "--out", "warm")
        self.bladerow("run", "cascade.yaml", "--out", "cold")
        self.assert_same_answer(self.summary("warm"), self.summary("cold"))
