"""Results, as dicts, arrays, files and pages."""

import csv
import html
import io
import json
import math
import operator
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._case import PathLike
from ._core import InputError

Array: TypeAlias = NDArray[np.float64]


class Page(str):
    """The text of a self-contained HTML page. A notebook shows the page itself."""

    def _repr_html_(self) -> str:
        # In a frame of its own, so that its style sheet leaves the notebook alone.
        style = "width: 100%; height: 720px; border: 0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(self)}"></iframe>'

    def __repr__(self) -> str:
        return f"<bladerow.Page of {len(self)} characters>"


class Result:
    """How one case came out. `solve`, `solve_many` and `read` make these, and their flow never changes."""

    summary: dict[str, Any]
    """What summary.json holds, with None for a figure that does not apply. If the case could not be run, only
    `status` and `message`."""

    def __init__(
        self, summary: dict[str, Any], solved: _core.Solved | None = None, path: Path | None = None
    ) -> None:
        self.summary = summary
        self._solved = solved
        self._path = path

    @property
    def status(self) -> str:
        """converged, completed, not_converged, choked, diverged or interrupted. From `solve_many` also
        invalid, for a case that was refused, and failed, if the memory or the GPU failed it."""
        return str(self.summary["status"])

    @property
    def converged(self) -> bool:
        """Whether the figures can be relied on to have settled."""
        return self.status == "converged"

    @property
    def message(self) -> str:
        """Why it did not converge, with a remedy; else empty."""
        return str(self.summary.get("message", ""))

    @property
    def warnings(self) -> list[str]:
        """Reasons to doubt the case or the answer."""
        return list(self.summary.get("warnings", []))

    @property
    def case(self) -> str:
        """The case as YAML that needs no other file, with every setting and default written in."""
        return self._flow().case()

    def figure(self, path: str) -> float:
        """A number of the summary by its dotted path, such as "rows.0.deviation".

        It is NaN if it does not apply, or if the case diverged or could not be run.
        """
        value: Any = self.summary
        for key in path.split("."):
            if value is self.summary.get("rows") and not key.isdigit():
                key = str(self._row(key))
            choices = {str(n): item for n, item in enumerate(value)} if isinstance(value, list) else value
            if isinstance(choices, Mapping) and key in choices:
                value = choices[key]
            elif self.status in ("diverged", "invalid", "failed"):
                return math.nan
            else:
                there = f" In its place it has {', '.join(choices)}." if isinstance(choices, Mapping) else ""
                raise InputError(f"the summary has no {key!r}, as in {path!r}.{there}")
        if not isinstance(value, int | float | None):
            raise InputError(f"{path!r} is not a number. Take it from `summary`.")
        return math.nan if value is None else float(value)

    def field(self, name: str, row: int | str = 0) -> Array:
        """x, y, z or a flow field such as "mach" at a row's nodes, indexed [i, j, k].

        i is streamwise, j pitchwise and k spanwise. In 2D there is one k. A splitter lies between two
        neighbouring j, which `check` gives.
        """
        values, shape = self._flow().field(name, self._row(row))
        return np.frombuffer(values).reshape(shape, order="F")

    def surface(
        self, span: float = 0.5, row: int | str = 0, splitter: int = 0
    ) -> dict[str, dict[str, Array]]:
        """The "upper" (greater y or theta) and the "lower" side of a row's blade, at a fraction of the span.

        Each has the numeric columns of surface.csv, from the leading edge to the tip of any cusp.
        Splitters count from 1.
        """
        sides = self._flow().surface(span, self._row(row), operator.index(splitter))
        return {side: {key: np.frombuffer(data) for key, data in sides[side].items()} for side in sides}

    @property
    def tables(self) -> list[str]:
        """The names that `table` takes."""
        if self._solved:
            return self._solved.table_names()
        stems = sorted(file.stem for file in self._path.glob("*.csv")) if self._path else []
        return [stem for stem in stems if re.fullmatch(r"surface|history|span(-row\d+)?|traverse-.+", stem)]

    def table(self, name: str) -> dict[str, NDArray[Any]]:
        """The columns of "surface", "history", "span" or another of `tables`, as in its CSV file.

        An empty cell is NaN. `pandas.DataFrame` takes the dict as it is.
        """
        if not self._solved and self._path and name in self.tables:
            text = (self._path / f"{name}.csv").read_text(encoding="utf-8")
        else:
            text = self._flow().table(name)
        headings, *lines = csv.reader(io.StringIO(text))
        # In the file, an apostrophe keeps a spreadsheet from taking a name for a formula.
        names = [row["name"] for row in self.summary["rows"]]
        names += [f"{name} splitter {n}" for name in names for n in (1, 2, 3)]
        unguarded = {"'" + name: name for name in names} | {name: name for name in names}
        return {
            heading: np.array([unguarded.get(line[n], line[n]) for line in lines], dtype=str)
            if heading in ("row", "side")
            else np.array([line[n] or "nan" for line in lines], dtype=float)
            for n, heading in enumerate(headings)
        }

    def report(self) -> Page:
        """What report.html holds."""
        return Page(self._flow().report())

    def write(self, folder: PathLike | None = None) -> Path:
        """Writes the files that `bladerow run` would, by default in results/<name>. Returns the folder."""
        flow = self._flow()
        path = _core.default_folder(self.summary["name"]) if folder is None else Path(folder)
        flow.write(path)
        return path

    def _row(self, row: int | str) -> int:
        if not isinstance(row, str):
            return operator.index(row)
        names = [each["name"] for each in self.summary["rows"]]
        if row not in names:
            raise InputError(f"there is no row {row!r}. The rows are {', '.join(names)}.")
        return names.index(row)

    def _flow(self) -> _core.Solved:
        if self._solved:
            return self._solved
        if self._path:
            raise InputError(
                f"{self._path} has no solution.cgns, so this result has only its summary and the tables "
                f"{', '.join(self.tables)}. For the rest, run the case with output.fields true."
            )
        raise InputError(f"this case was not solved: {self.message}")

    def __repr__(self) -> str:
        name = f" {self.summary['name']!r}" if "name" in self.summary else ""
        return f"<bladerow.Result{name}: {self.status}{'. ' if self.message else ''}{self.message}>"

    def _repr_html_(self) -> str | None:
        return self.report()._repr_html_() if self._solved and self.status != "diverged" else None


def result_of(solved: _core.Solved, path: Path | None = None) -> Result:
    return Result(json.loads(solved.summary()), solved, path)


def read(path: PathLike) -> Result:
    """A stored result, from its folder or its solution.cgns.

    A folder that was written without fields gives only the summary and the tables.
    """
    path = Path(path).absolute()
    path = path.parent if path.name == "summary.json" else path
    file = path / "solution.cgns" if path.is_dir() else path
    if file.exists() or not (path / "summary.json").exists():
        return result_of(_core.Solved.read(file), path)
    try:
        summary = json.loads((path / "summary.json").read_bytes())
        if summary["format"] == 1 and "status" in summary and "rows" in summary:
            return Result(summary, path=path)
    except (OSError, ValueError, LookupError, TypeError):
        pass
    raise InputError(f"{path / 'summary.json'} is not a summary that this version of bladerow can read.")


def overlay(
    results: Iterable[Result | PathLike] | Mapping[str, Result | PathLike], out: PathLike | None = None
) -> Page:
    """Sets results side by side as `bladerow overlay` does. The keys of a dict name them.

    With `out`, the page is also written there as report.html.
    """
    if isinstance(results, str):
        raise InputError("overlay takes a list or a dict of results, not one name.")
    labels = [str(key) for key in results] if isinstance(results, Mapping) else []
    solved: list[_core.Solved | None] = []
    paths: list[Path | str] = []
    for item in results.values() if isinstance(results, Mapping) else results:
        if isinstance(item, Result):
            if not item._solved and not item._path:
                which = repr(labels[len(solved)]) if labels else len(solved)
                raise InputError(f"result {which} was not solved, so leave it out: {item.message}")
            solved.append(item._solved)
            paths.append(item._path or "")
        else:
            solved.append(None)
            paths.append(Path(item))
    return Page(_core.overlay(solved, paths, labels, None if out is None else Path(out)))
