"""The figures that the page gives, and the limits that each must keep."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from math import inf, isnan, nan
from operator import itemgetter

from validation import figures
from validation.plan import LS59_SUPERSONIC
from validation.runner import Record

GOOD = ("converged", "completed")
ROTOR37_RIG_CHOKE = 20.93  # kg/s

Limits = tuple[float, float]


@dataclass(frozen=True)
class Row:
    case: str
    figure: str
    measured: str
    fault: str = ""
    skipped: bool = False


def near(middle: float, margin: float) -> Limits:
    return middle - margin, middle + margin


def judge(case: str, figure: str, limits: Limits, value: float, style: str) -> Row:
    fault = "" if limits[0] <= value <= limits[1] else f"it must be from {limits[0]:g} to {limits[1]:g}"
    return Row(case, figure, format(value, style), fault)


class Subject:
    """One or more runs that are judged together. A figure from an unconverged run is always a fault."""

    def __init__(self, label: str, part: Record, *names: str) -> None:
        self.label = label
        self.runs = [part["runs"][name] for name in names]

    def check(self, figure: str, limits: Limits, measure: Callable[..., float], style: str) -> Row:
        trouble = next((run for run in self.runs if run["status"] not in GOOD), None)
        if trouble is None:
            return judge(self.label, figure, limits, measure(*self.runs), style)
        if trouble["status"] == "skipped":
            return Row(self.label, figure, trouble["message"], skipped=True)
        measured = trouble["status"].replace("_", " ")
        if all("mass_flow" in run for run in self.runs):
            measured = f"{measure(*self.runs):{style}} ({measured})"
        return Row(self.label, figure, measured, "the run must converge")

    def converges(self) -> Row:
        (run,) = self.runs
        work = f", {run['work_units']:,.0f} work units" if "work_units" in run else ""
        fault = "" if run["status"] == "converged" else "the run must converge"
        return Row(self.label, "status", run["status"].replace("_", " ") + work, fault)


def angle_difference(first: Record, second: Record) -> float:
    return float(first["exit_angle"] - second["exit_angle"])


def properties(run: Record, word: str) -> list[float]:
    return [value for name, value in run["properties"].items() if word in name] or [nan]


def exact(part: Record) -> Iterator[Row]:
    yield Subject("Supersonic vortex", part, "vortex").check(
        "lowest measured order", (1.8, inf), lambda run: min(properties(run, "order")), ".2f"
    )
    yield Subject("Conformal cascades", part, "conformal").check(
        "panel method's worst exit angle error, °",
        near(0, 0.05),
        lambda run: max(properties(run, "exit_angle_error"), key=abs),
        "+.4f",
    )


def sharp_turbine(part: Record) -> Iterator[Row]:
    own = Subject("Sharp turbine", part, "sharp-turbine")
    yield own.check("mass flow, kg/s/m", near(6.2, 6.2 * 0.005), itemgetter("mass_flow"), ".3f")
    yield own.check("exit angle, °", near(-67.9, 0.15), itemgetter("exit_angle"), ".2f")
    yield own.check("loss coefficient", near(0, 0.0004), itemgetter("loss_coefficient"), ".5f")
    slow = partial(Subject, "Sharp turbine, Mach 0.05", part, "sharp-turbine-slow")
    yield slow().check("loss coefficient", near(0, 0.001), itemgetter("loss_coefficient"), ".5f")
    yield slow("sharp-turbine").check(
        "work over that at its own point", (-inf, 2), lambda a, b: a["work_units"] / b["work_units"], ".2f"
    )
    yield slow("sharp-turbine-panels").check(
        "exit angle less the panel method's, °", near(0, 0.2), angle_difference, "+.3f"
    )


def edges(part: Record) -> Iterator[Row]:
    def excess(run: Record) -> float:
        total = run["inlet_total_pressure"]
        return float(100 * (max(run["wall"]["pressure"]) - total) / (total - run["exit_pressure"]))

    def worst(measure: Callable[[Record], float]) -> Callable[..., float]:
        return lambda *runs: max(map(measure, runs))

    vanes = Subject("Generated blade, 33 to 208 pitchwise nodes", part, *part["runs"])
    yield vanes.check("tallest sawtooth in surface Mach number", (0, 0.01), worst(figures.sawtooth), ".4f")
    yield vanes.check("wall pressure above the total, % of the exit head", (-inf, 0.5), worst(excess), "+.2f")
    yield vanes.check("last place of the peak, x / cx", (0, 0.9), worst(itemgetter("peak_x_over_cx")), ".2f")


def wedge(part: Record) -> Iterator[Row]:
    table, subject = part["data"]["wedge"], Subject("Wedge", part, "wedge")
    plateaus = list(zip(table["surface"], table["x_from_m"], table["x_to_m"], table["mach"], strict=True))[:4]
    for side, start, end, mach in plateaus:
        error = partial(figures.plateau_error, side=side, start=start, end=end, exact=mach)
        yield subject.check(f"error on the {side} plateau at Mach {mach:.3f}", near(0, 0.02), error, "+.4f")
    yield subject.check(
        "ringing", (0, 0.03), lambda run: max(figures.ringing(run, *plateau) for plateau in plateaus), ".3f"
    )


def ls89(part: Record) -> Iterator[Row]:
    for run, limit in (("mur43", 0.04), ("mur47", 0.07)):
        subject = Subject(f"LS89, {run.upper()}", part, f"ls89-{run}")
        error = partial(figures.tap_error, taps=part["data"][f"ls89-{run}"], x_column="x_m")
        yield subject.check("rms Mach error at the taps", (-inf, limit), error, ".4f")
        if run == "mur43":
            yield subject.check("false loss", near(0, 0.003), itemgetter("loss_coefficient"), ".5f")
            yield subject.check(
                "peak Mach at the trailing edge", (-inf, 1), figures.trailing_edge_peak, ".3f"
            )


def ls59(part: Record) -> Iterator[Row]:
    for mach in LS59_SUPERSONIC:
        label, name = f"LS59, Mach {mach}", f"ls59-{mach}"
        yield Subject(label, part, name).converges()
        yield Subject(label, part, name, f"{name}-short").check(
            "rms Mach change with the outlet at 0.6 chord", (-inf, 0.02), figures.surface_difference, ".4f"
        )
    yield Subject("LS59, both", part, *(f"ls59-{mach}" for mach in LS59_SUPERSONIC)).check(
        "difference in choked flow, %",
        near(0, 0.5),
        lambda a, b: 100 * (b["mass_flow"] / a["mass_flow"] - 1),
        "+.3f",
    )


def classic(part: Record) -> Iterator[Row]:
    def largest(run: Record) -> float:
        return nan if any(map(isnan, run["differences"])) else float(max(run["differences"]))

    for mach in LS59_SUPERSONIC:
        label = f"LS59, Mach {mach}, `classic`"
        yield Subject(label, part, f"classic-{mach}").converges()
        for precision, limit in (("single", 1e-4), ("double", 1e-10)):
            figure = f"`{part['data']['compared_backend']}` in {precision} less `reference`, 100 steps"
            yield Subject(label, part, f"classic-{mach}-{precision}").check(
                figure, (-inf, limit), largest, ".1e"
            )


def harrison(part: Record) -> Iterator[Row]:
    fine = Subject("Harrison", part, "harrison")
    yield fine.check("work units to converge", (-inf, 3000), itemgetter("work_units"), ".0f")
    yield fine.check("mass flow, kg/s", near(0.674, 0.674 * 0.03), itemgetter("mass_flow"), ".4f")
    yield fine.check("exit angle, °", near(-66.1, 0.7), itemgetter("exit_angle"), ".2f")
    yield fine.check("loss peak, of the half span", (0.12, 0.45), figures.loss_peak, ".3f")
    yield fine.check("overturning at the wall, °", (5, 13), figures.overturning, ".1f")
    yield fine.check("peak underturning, °", (3, 9), figures.underturning, ".1f")
    both = Subject("Harrison, coarser mesh", part, "harrison-coarse", "harrison")
    yield both.check("change in exit angle, °", near(0, 0.2), angle_difference, "+.3f")
    yield both.check(
        "shift of the loss peak",
        near(0, 0.06),
        lambda a, b: figures.loss_peak(a) - figures.loss_peak(b),
        "+.3f",
    )
    paper = Subject("Harrison, `classic`", part, "harrison-classic")
    yield paper.converges()
    yield paper.check("loss peak, off both walls", (0.1, 0.9), figures.loss_peak, ".3f")
    yield paper.check("overturning at the wall, °", (2, inf), figures.overturning, ".1f")
    yield paper.check("peak underturning, °", (2, inf), figures.underturning, ".1f")


def rotor37(part: Record) -> Iterator[Row]:
    choke = Subject("Rotor 37, choked", part, "rotor37")
    yield choke.converges()
    yield choke.check("mass flow, kg/s", (21.0, 21.5), itemgetter("mass_flow"), ".3f")
    yield choke.check("total pressure ratio", (1.9, 2.1), itemgetter("total_pressure_ratio"), ".3f")
    yield choke.check(
        "power from torque less that from enthalpy, %",
        near(0, 0.5),
        lambda run: 100 * (run["power"] / run["power_from_enthalpy"] - 1),
        "+.3f",
    )


def random(part: Record, kind: str = "random cascades") -> Iterator[Row]:
    runs = list(part["runs"].values())
    statuses = [run["status"] for run in runs]
    label = f"{len(runs)} {kind}"
    yield judge(label, "converged, %", (97, inf), 100 * statuses.count("converged") / len(runs), ".1f")
    yield judge(
        label, "crashed or hung", (-inf, 0), statuses.count("crashed") + statuses.count("timed_out"), "d"
    )
    false_claims = sum(bool(figures.broken_promises(run)) for run in runs)
    yield judge(label, "falsely claimed to converge", (-inf, 0), false_claims, "d")


def promise(runs: list[Record]) -> Iterator[Row]:
    """The promise of `converged`, over every run that made it."""
    for scheme in ("accurate", "classic"):
        claims = [run for run in runs if "longer" in run and run["scheme"] == scheme]
        label = f"All {len(claims)} converged `{scheme}` runs"
        for kept in figures.PROMISES:
            if drifts := [drift for run in claims if (drift := kept.drift(run)) is not None]:
                figure = f"largest drift in {kept.label}" + (f", {kept.unit.strip()}" if kept.unit else "")
                yield judge(label, figure, (-inf, kept.limit_for(scheme)), max(drifts), ".2g")
        if claims and scheme == "accurate":
            worst = max(abs(run["mass_imbalance"]) for run in claims)
            yield judge(label, "largest mass imbalance", (-inf, figures.IMBALANCE_LIMIT), worst, ".2g")


Checks = Mapping[str, Callable[[Record], Iterator[Row]]]
CHECKS: Checks = {
    check.__name__: check
    for check in (exact, sharp_turbine, edges, wedge, ls89, ls59, classic, harrison, rotor37, random)
}


def rows_of(parts: dict[str, Record], checks: Checks) -> list[Row]:
    rows: list[Row] = []
    for name, check in checks.items():
        part = parts.get(name, {"skipped": "not run"})
        rows += (
            [Row(f"`{name}`", "skipped", part["skipped"], skipped=True)] if "skipped" in part else check(part)
        )
    return [*rows, *promise([run for name in checks for run in parts.get(name, {}).get("runs", {}).values()])]
