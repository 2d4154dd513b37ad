#!/usr/bin/env python3
"""Fills docs/performance.md, between its marker comments, from the JSON of `bladerow bench`.

Of a part that is in several files, the last is used. A part that is in none is marked as not measured.
Needs matplotlib (Debian's python3-matplotlib).
"""

import argparse
import json
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from validation import page, plots

Row = dict[str, Any]

PAGE = Path(__file__).resolve().parents[1] / "docs/performance.md"
PARTS = [
    "converged",
    "large",
    "command",
    "step",
    "kernels",
    "rotation",
    "paper",
    "cpu",
    "memory",
    "huge",
    "ceilings",
    "blocks",
]
FLOOR_BYTES = 120
STANDARD, FINEST = "151x49x49", "601x193x193"


@dataclass(frozen=True)
class Target:
    """A limit on one figure, in the first row of a part that has all the given values."""

    label: str
    part: str
    row: Row
    key: str
    limit: float
    at_least: bool = False


GPU = {"backend": "cuda"}
SOLVED = GPU | {"status": "converged"}
SINGLE = GPU | {"precision": "single"}
ONE_CORE = {"backend": "cpu", "vectors": "AVX2", "threads": 1}
RATE, SOLVE = "million_node_steps_per_second", "solve_seconds"
TARGETS = (
    Target(f"GPU: Harrison at {STANDARD}, solve, s", "converged", SOLVED | {"mesh": STANDARD}, SOLVE, 0.25),
    Target("GPU: the same as a whole command, s", "command", GPU, "median_seconds", 2),
    Target(f"GPU: Harrison at {FINEST}, solve, s", "large", SOLVED, SOLVE, 20),
    Target("GPU: its meshing and set-up over its solve", "large", SOLVED, "preparation_over_solve", 1),
    Target("GPU: 2D at 208x208, solve, s", "converged", SOLVED | {"mesh": "208x208"}, SOLVE, 0.25),
    Target("GPU: the turbine stage, solve, s", "converged", SOLVED | {"example": "turbine_stage"}, SOLVE, 2),
    Target(f"GPU: million node-steps/s at {FINEST}", "step", SINGLE | {"mesh": FINEST}, RATE, 16000, True),
    Target(f"GPU: us a step at {STANDARD}", "step", SINGLE | {"mesh": STANDARD}, "step_microseconds", 35),
    Target(
        f"GPU: double precision's rate at {FINEST}, % of single",
        "step",
        GPU | {"precision": "double", "mesh": FINEST},
        "percent_of_single",
        40,
        True,
    ),
    Target(
        "GPU: a rotating step's time over a stationary one's, at 301x97x97",
        "rotation",
        GPU | {"row": "rotating", "mesh": "301x97x97"},
        "time_over_stationary",
        1.25,
    ),
    Target(f"GPU: device bytes a node at {FINEST}", "large", GPU, "device_bytes_per_node", 180),
    Target(
        "GPU: nodes in a mesh that takes steps", "huge", GPU | {"status": "completed"}, "nodes", 3e8, True
    ),
    Target("One AVX2 core: ns a node-step", "cpu", ONE_CORE, "node_step_nanoseconds", 20),
    Target("One AVX2 core: speed over the reference", "cpu", ONE_CORE, "over_reference", 6, True),
    Target("One AVX2 core: work units to converge", "cpu", ONE_CORE, "work_units", 1000),
    Target("One AVX2 core: solve, s", "cpu", ONE_CORE, SOLVE, 4),
    Target("One AVX2 core: bytes a node", "cpu", ONE_CORE, "host_bytes_per_node", 200),
    Target("Two cores: speed over one", "cpu", {"threads": 2}, "over_one_thread", 1.7, True),
)


def cell(value: object) -> str:
    """A whole number in full, and any other to three significant digits."""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, float) and value != 0:
        if abs(value) < 1e-4:
            return f"{value:.1e}"
        rounded = float(f"{value:.3g}")
        return f"{rounded:,.{max(0, 2 - math.floor(math.log10(abs(rounded))))}f}"
    return f"{value:,}"


def read(files: list[Path]) -> dict[str, Row]:
    """Each part, with the whole report that it came from under `report`."""
    parts: dict[str, Row] = {}
    for file in files:
        try:
            report = json.loads(file.read_text(encoding="utf-8"))
            if report["format"] != 1:
                raise ValueError(f"its format is {report['format']}, not 1")
            parts |= {name: part | {"report": report} for name, part in report["parts"].items()}
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{file} is not from `bladerow bench --json`: {error}") from error
    for row in rows(parts, "large", {}):
        row["preparation_over_solve"] = (row["mesh_seconds"] + row["setup_seconds"]) / row[SOLVE]
    return parts


def rows(parts: dict[str, Row], name: str, wanted: Row) -> list[Row]:
    return [row for row in parts.get(name, {}).get("rows", []) if wanted.items() <= row.items()]


def machine(report: Row) -> str:
    found = report["hardware"]
    cpu = f"{found['cpu']}, {found['threads']} thread{'s' * (found['threads'] != 1)}, {found['vectors']}"
    return f"{found['gpu']}; {cpu}" if found["gpu"] else cpu


def summary(parts: dict[str, Row]) -> Iterator[str]:
    reports = [part["report"] for part in parts.values()]
    if any(report["quick"] for report in reports):
        yield "**These are trial figures from `--quick`, on meshes too small to say how fast a machine is.**"
    machines: dict[str, list[str]] = {}
    for name, part in parts.items():
        machines.setdefault(machine(part["report"]), []).append(name)
    yield page.table(("Hardware", "Parts"), ((text, ", ".join(names)) for text, names in machines.items()))
    for fault in dict.fromkeys(fault for report in reports for fault in report["faults"]):
        yield f"**Failed check:** {page.plain(fault)}"


def verdicts(parts: dict[str, Row]) -> Iterator[tuple[str, str, str, str]]:
    for target in TARGETS:
        value = next((row.get(target.key) for row in rows(parts, target.part, target.row)), None)
        if value is None or parts[target.part]["report"]["quick"]:
            value, verdict = None, "no figure"
        else:
            met = value >= target.limit if target.at_least else value <= target.limit
            verdict = "met" if met else "**missed**"
        limit = f"{'at least' if target.at_least else 'at most'} {target.limit:,.10g}"
        yield target.label, limit, cell(value), verdict


def part_text(part: Row | None) -> str:
    if part is None:
        return "Not measured."
    lines = [[cell(row.get(key)) for key in part["columns"]] for row in part["rows"]]
    table = [page.table(list(part["columns"].values()), lines)] if lines else []
    return "\n\n".join([*table, *map(page.plain, part["notes"])])


def floor_plot(parts: dict[str, Row], image: Path) -> str:
    """Each backend's 3D rate, under the rate at which its copy bandwidth moves the floor's bytes."""
    in_3d = [row for row in rows(parts, "step", {}) if row["mesh"].count("x") == 2]
    panels = {
        title: [row for row in in_3d if row["backend"] == backend]
        for title, backend in (("GPU", "cuda"), ("CPU", "cpu"))
    }
    panels = {title: found for title, found in panels.items() if found}
    if not panels:
        return "Not measured."
    figure = plots.panels(*((title, "nodes", "billion node-steps a second") for title in panels))
    for axes, found in zip(figure.axes, panels.values(), strict=True):
        for precision, colour, size in (("single", "C0", FLOOR_BYTES), ("double", "C1", 2 * FLOOR_BYTES)):
            line = [row for row in found if row["precision"] == precision]
            rates = [row[RATE] / 1000 for row in line]
            axes.semilogx([row["nodes"] for row in line], rates, "o-", color=colour, label=precision)
            if line and (share := line[0]["percent_of_bandwidth"]):
                label = f"{size} bytes a node at copy bandwidth"
                axes.axhline(100 * rates[0] / share, color=colour, linestyle="--", label=label)
        axes.set_ylim(0, 1.35 * axes.get_ylim()[1])
    image.parent.mkdir(exist_ok=True)
    plots.save(plots.render(figure), image)
    return f"![The step's rate against mesh size, with the floor's](images/{image.name})"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", metavar="JSON", help="from bladerow bench --json")
    parser.add_argument("--page", type=Path, default=PAGE, help="the page to write; its plot goes in images/")
    arguments = parser.parse_args()
    try:
        parts = read(arguments.files)
        if arguments.page.resolve() == PAGE and any(part["report"]["quick"] for part in parts.values()):
            raise ValueError(
                "figures from --quick do not belong in the manual. Name another page with --page."
            )
        arguments.page.parent.mkdir(parents=True, exist_ok=True)
        sections = {name: part_text(parts.get(name)) for name in PARTS}
        sections["hardware"] = "\n\n".join(summary(parts))
        sections["targets"] = page.table(("Figure", "Target", "Measured", "Verdict"), verdicts(parts))
        sections["floor"] = floor_plot(parts, arguments.page.parent / "images/performance-floor.png")
        arguments.page.write_text(page.filled(PAGE, sections), encoding="utf-8")
    except (OSError, ValueError) as error:
        print(f"tools/bench_page.py: {error}", file=sys.stderr)
        return 2
    print(f"{sections['targets']}\n\nWrote {arguments.page}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
