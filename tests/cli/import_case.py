"""What the tests of `import` share."""

import csv
import math
import re
from collections.abc import Sequence

from foreign_files import Point, Row
from program import ProgramTest

COARSE = ("--set", "mesh.nodes=[41,13,9]", "--set", "output.report=false")
INVISCID = ("--set", "flow=euler")
CONDITIONS = "inlet: {total_pressure: 1 bar, total_temperature: 300}\noutlet: {static_pressure: 98 kPa}\n"


class ImportCase(ProgramTest):
    def write(self, texts: dict[str, str]) -> str:
        for name, text in texts.items():
            (self.folder / name).write_text(text)
        return next(iter(texts))

    def convert(self, texts: str | dict[str, str], *words: str, code: int = 0) -> str:
        """Imports into a fresh folder, which `out` then names."""
        name = self.write({"machine.dat": texts} if isinstance(texts, str) else texts)
        self.out = f"out{len(list(self.folder.glob('out*')))}"
        printed = self.bladerow("import", name, "--out", self.out, *words, code=code)
        self.assertEqual((self.folder / self.out).exists(), code == 0)
        return printed

    def case(self) -> str:
        return (self.folder / self.out / "case.yaml").read_text()

    def value(self, key: str) -> float:
        return float(re.findall(rf"\b{key}: \[?([-+.e\d]+)", self.case())[0])

    def numbers(self, name: str) -> list[list[float]]:
        rows = list(csv.reader((self.folder / self.out / name).read_text().splitlines()))
        return [[float(cell) for cell in row] for row in rows[1:]]

    def assert_points(self, found: Sequence[Sequence[float]], wanted: Sequence[Point]) -> None:
        for some, others in ((found, wanted), (wanted, found)):
            self.assertLess(max(min(math.dist(one, other) for other in others) for one in some), 2e-8)

    def assert_blade(self, name: str, row: Row) -> None:
        for number, span in enumerate(row.spans):
            self.assert_points([p[1:] for p in self.numbers(name) if p[0] == number + 1], row.loop(span))
