#!/usr/bin/env python3
"""Fills docs/performance.md, between its marker comments, from the JSON of `bladerow bench`.

Of a part that is in several files, the last is used. A table with no figures is marked as not measured.
Needs matplotlib (Debian's python3-matplotlib).
"""

import argparse
import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from validation import page

Row = dict[str, Any]

PAGE = Path(__file__).resolve().parents[1] / "docs/performance.md"
GPU, CPU = {"backend": "cuda"}, {"backend": "cpu"}
SINGLE, DOUBLE = {"precision": "single"}, {"precision": "double"}
SOLVED, RATE = {"status": "converged"}, "million_node_steps_per_second"
TURBULENT_RATE = f"turbulent_{RATE}"
DEVICE, HOST = "device_bytes_per_node", "host_bytes_per_node"

# For each table: the parts it draws on, the keys that name a line, and its columns. A column is one key of
# the line's first row that has all the given values.
TABLES: dict[str, tuple[str, str, dict[str, tuple[Row, str]]]] = {
    "converged": (
        "converged large command",
        "example mesh",
        {
            "Nodes": ({}, "nodes"),
            "Work units": (SOLVED, "work_units"),
            "GPU, s": (SOLVED | GPU, "solve_seconds"),
            "CPU, s": (SOLVED | CPU, "solve_seconds"),
            "Whole command on the GPU, s": (GPU, "median_seconds"),
        },
    ),
    "step": (
        "step",
        "mesh",
        {
            "GPU": (GPU | SINGLE, RATE),
            "GPU, double": (GPU | DOUBLE, RATE),
            "CPU": (CPU | SINGLE, RATE),
            "CPU, double": (CPU | DOUBLE, RATE),
            "GPU, turbulent": (GPU | SINGLE, TURBULENT_RATE),
            "CPU, turbulent": (CPU | SINGLE, TURBULENT_RATE),
            "GPU, % of bandwidth": (GPU | SINGLE, "percent_of_bandwidth"),
        },
    ),
    "cpu": ("cpu", "backend vectors threads", {"Rate": ({}, RATE), "Converged, s": ({}, "solve_seconds")}),
    "memory": (
        "memory large huge",
        "mesh",
        {
            "GPU": (GPU | SINGLE, DEVICE),
            "GPU, double": (GPU | DOUBLE, DEVICE),
            "Host beside a GPU": (GPU, HOST),
            "CPU": (CPU | SINGLE, HOST),
            "CPU, double": (CPU | DOUBLE, HOST),
        },
    ),
    "paper": (
        "paper",
        "mesh scheme",
        {"CPU": (CPU, "over_reference"), "GPU": (GPU, "over_reference"), "In the paper": (GPU, "paper")},
    ),
}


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
    return parts


def machine(report: Row) -> str:
    found = report["hardware"]
    cpu = f"{found['cpu']}, {found['threads']} thread{'s' * (found['threads'] != 1)}, {found['vectors']}"
    return f"{found['gpu']}; {cpu}" if found["gpu"] else cpu


def summary(parts: dict[str, Row]) -> Iterator[str]:
    reports = [part["report"] for part in parts.values()]
    if any(report["quick"] for report in reports):
        yield "**These are trial figures from `--quick`, on meshes too small to say how fast a machine is.**"
    for text in dict.fromkeys(map(machine, reports)):
        yield f"Measured on {page.plain(text)}."
    for fault in dict.fromkeys(fault for report in reports for fault in report["faults"]):
        yield f"**Failed check:** {page.plain(fault)}"


def table(parts: dict[str, Row], names: str, keys: str, columns: dict[str, tuple[Row, str]]) -> str:
    lines: dict[tuple[str, ...], list[Row]] = {}
    for name in names.split():
        for row in parts.get(name, {}).get("rows", []):
            lines.setdefault(tuple(cell(row[key]) for key in keys.split()), []).append(SINGLE | row)

    def figure(rows: list[Row], wanted: Row, key: str) -> str:
        return cell(next((row[key] for row in rows if key in row and wanted.items() <= row.items()), None))

    body = [[*line, *(figure(rows, *column) for column in columns.values())] for line, rows in lines.items()]
    return page.table([*keys.title().split(), *columns], body) if body else "Not measured."


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", metavar="JSON", help="from bladerow bench --json")
    parser.add_argument("--page", type=Path, default=PAGE, help="the page to write")
    arguments = parser.parse_args()
    try:
        parts = read(arguments.files)
        if arguments.page.resolve() == PAGE and any(part["report"]["quick"] for part in parts.values()):
            raise ValueError(
                "figures from --quick do not belong in the manual. Name another page with --page."
            )
        arguments.page.parent.mkdir(parents=True, exist_ok=True)
        sections = {name: table(parts, *recipe) for name, recipe in TABLES.items()}
        sections["hardware"] = "\n\n".join(summary(parts))
        arguments.page.write_text(page.filled(PAGE, sections), encoding="utf-8")
    except (OSError, ValueError) as error:
        print(f"tools/bench_page.py: {error}", file=sys.stderr)
        return 2
    print(f"Wrote {arguments.page}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
