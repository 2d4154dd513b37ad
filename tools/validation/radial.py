"""NASA's High Efficiency Centrifugal Compressor: what is run, and the limits that its figures must keep."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from validation.checks import Row, Subject, near
from validation.plan import Inputs, Plan
from validation.runner import Job, Picture, Record, read_table

# Each build's table, and the readings on its 100 % line that are run.
BUILDS = {"vaneless": ("map_vaneless_nobleed", (545, 549, 553)), "vaned": ("map_vaned", (3300, 5089))}
PICTURED = "hecc-vaneless-549"
MOST_STEPS = 12000
VANED_NODES = {"rows.0.nodes": [145, 65, 41], "rows.1.nodes": [145, 65, 33]}


@dataclass(frozen=True)
class Quantity:
    label: str
    key: str  # of a traverse
    column: str  # of the rig's table, before the station's name
    datum: float
    relative: bool
    limit: float

    def computed(self, run: Record, station: str) -> float:
        return float(run["traverses"][station][self.key] - self.datum)

    def measured(self, reading: Record, station: str) -> float:
        return float(reading[f"{self.column}_{station}"])

    def error(self, run: Record, reading: Record, station: str) -> float:
        computed, measured = self.computed(run, station), self.measured(reading, station)
        return 100 * (computed / measured - 1) if self.relative else computed - measured


QUANTITIES = (
    Quantity("work", "total_temperature_ratio", "dT0_over_T0", 1, True, 4),
    Quantity("pressure ratio", "total_pressure_ratio", "PR", 0, True, 8),
    Quantity("efficiency", "isentropic_efficiency", "eta_is", 0, False, 0.03),
)
# Named as in the rig's tables.
RAKES = {"name": "impeller", "r": 0.2313}
STAGE_EXIT = {"name": "stage", "x": 0.2032}


def vaned_case(inputs: Inputs) -> Path:
    def row(name: str, count: int) -> dict[str, object]:
        main, splitter = (str(inputs.data / f"hecc/{name}_{blade}.csv") for blade in ("main", "splitter"))
        return {"name": name, "blade_count": count, "sections": main, "splitters": [{"sections": splitter}]}

    walls = {"hub": "hub_vaned", "casing": "shroud_vaned"}
    case = {
        "flow": "turbulent",
        "passage": {wall: str(inputs.data / f"hecc/{file}.csv") for wall, file in walls.items()},
        "rows": [row("impeller", 15) | {"tip_gap": "0.3 mm"}, row("diffuser", 20)],
        "mesh": {"upstream": 0.4, "downstream": 2},
        "output": {"traverses": [RAKES, STAGE_EXIT]},
    }
    path = inputs.scratch / "hecc_vaned.yaml"
    path.write_text(json.dumps(case, indent=1))
    return path


def plan(inputs: Inputs) -> Plan:
    cases = {"vaneless": inputs.case("hecc"), "vaned": vaned_case(inputs)}
    pictures = (
        Picture("mach", ("--field", "relative_mach", "--cut", "span=0.5")),
        Picture("entropy", ("--field", "entropy", "--cut", "meridional")),
    )
    jobs, lines = [], {}
    for build, (file, _) in BUILDS.items():
        table = read_table(inputs.data / f"hecc/{file}.csv")
        readings = [dict(zip(table, values, strict=True)) for values in zip(*table.values(), strict=True)]
        lines[build] = [reading for reading in readings if round(reading["speed_pct"]) == 100]
        for name, reading in chosen(build, lines[build]).items():
            settings: dict[str, object] = {
                "inlet.total_pressure": reading["p0_in_Pa"],
                "inlet.total_temperature": reading["T0_in_K"],
                "outlet.mass_flow": reading["mdot_kgs"],
                "rows.0.rpm": -reading["rpm"],
                "solver.max_steps": MOST_STEPS,
            }
            if build == "vaneless":
                settings["output.traverses"] = [RAKES]
            elif not inputs.quick:
                settings |= VANED_NODES
            settings |= inputs.coarse(49, 25, 13, steps=200)
            drawn = pictures if name == PICTURED else ()
            jobs.append(
                Job(name, cases[build], settings=settings, large=True, tables=("rakes",), pictures=drawn)
            )
    return Plan(jobs, lines)


def chosen(build: str, line: list[Record]) -> dict[str, Record]:
    """The readings that are run, by the name of the run."""
    return {
        f"hecc-{build}-{reading['reading']:g}": reading
        for reading in line
        if reading["reading"] in BUILDS[build][1]
    }


def by_area(run: Record) -> Record:
    """The run, with its figures at the rakes averaged across the span as the rig's are."""
    rakes = run["rakes"]

    def mean(column: str) -> float:
        points = pairwise(zip(rakes["span"], rakes[column], strict=True))
        return float(sum((high - low) * (first + second) / 2 for (low, first), (high, second) in points))

    pressure, temperature = mean("total_pressure_ratio"), mean("total_temperature_ratio")
    efficiency = (pressure ** (2 / 7) - 1) / (temperature - 1)
    figures = zip((each.key for each in QUANTITIES), (temperature, pressure, efficiency), strict=True)
    return run | {"traverses": {"impeller": dict(figures)}}


def check(part: Record) -> Iterator[Row]:
    readings = chosen("vaneless", part["data"]["vaneless"])
    line = Subject("HECC, vaneless", part, *readings)
    for quantity in QUANTITIES:

        def worst(*runs: Record, quantity: Quantity = quantity) -> float:
            pairs = zip(runs, readings.values(), strict=True)
            return max((quantity.error(run, reading, "impeller") for run, reading in pairs), key=abs)

        unit, style = (", %", "+.1f") if quantity.relative else ("", "+.3f")
        figure = f"largest error in {quantity.label} at the rakes{unit}"
        yield line.check(figure, near(0, quantity.limit), worst, style)
    for name, reading in chosen("vaned", part["data"]["vaned"]).items():
        yield Subject(f"HECC, vaned, reading {reading['reading']:g}", part, name).converges()
