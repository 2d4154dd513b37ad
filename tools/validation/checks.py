"""The targets, and each one's verdict."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import itemgetter

from validation import figures
from validation.plan import LS59_SUPERSONIC
from validation.runner import Record

GOOD = ("converged", "completed")
ROTOR37_RIG_CHOKE = 20.93  # kg/s


@dataclass(frozen=True)
class Row:
    case: str
    figure: str
    target: str
    measured: str
    verdict: str  # met, missed or skipped


@dataclass(frozen=True)
class Target:
    """A range, with words made from the same numbers that decide the verdict."""

    low: float
    high: float
    text: str


def between(low: float, high: float) -> Target:
    return Target(low, high, f"{low:g} to {high:g}")


def near(middle: float, margin: float) -> Target:
    return Target(middle - margin, middle + margin, f"{middle:g} ± {margin:g}")


def near_percent(middle: float, percent: float) -> Target:
    return Target(middle * (1 - percent / 100), middle * (1 + percent / 100), f"{middle:g} ± {percent:g} %")


def within(margin: float) -> Target:
    return Target(-margin, margin, f"within ± {margin:g}")


def at_most(high: float) -> Target:
    return Target(-math.inf, high, f"at most {high:g}")


def at_least(low: float) -> Target:
    return Target(low, math.inf, f"at least {low:g}")


def judge(case: str, figure: str, target: Target, value: float, style: str) -> Row:
    verdict = "met" if target.low <= value <= target.high else "missed"
    return Row(case, figure, target.text, format(value, style), verdict)


class Subject:
    """One or more runs that are judged together. A figure from an unconverged run is never met."""

    def __init__(self, label: str, part: Record, *names: str) -> None:
        self.label = label
        self.runs = [part["runs"][name] for name in names]

    def check(self, figure: str, target: Target, measure: Callable[..., float], style: str) -> Row:
        trouble = next((run for run in self.runs if run["status"] not in GOOD), None)
        if trouble is None:
            return judge(self.label, figure, target, measure(*self.runs), style)
        if trouble["status"] == "skipped":
            return Row(self.label, figure, target.text, trouble["message"], "skipped")
        measured = trouble["status"].replace("_", " ")
        if all("mass_flow" in run for run in self.runs):
            measured = f"{measure(*self.runs):{style}} ({measured})"
        return Row(self.label, figure, target.text, measured, "missed")

    def converges(self) -> Row:
        (run,) = self.runs
        work = f", {run['work_units']:,.0f} work units" if "work_units" in run else ""
        verdict = "met" if run["status"] == "converged" else "missed"
        return Row(self.label, "status", "converged", run["status"].replace("_", " ") + work, verdict)


def angle_difference(first: Record, second: Record) -> float:
    return float(first["exit_angle"] - second["exit_angle"])


def properties(run: Record, word: str) -> list[float]:
    return [value for name, value in run["properties"].items() if word in name] or [math.nan]


def exact(part: Record) -> Iterator[Row]:
    yield Subject("Supersonic vortex", part, "vortex").check(
        "lowest measured order", at_least(1.8), lambda run: min(properties(run, "order")), ".2f"
    )
    yield Subject("Conformal cascades", part, "conformal").check(
        "panel method's worst exit angle error, °",
        within(0.05),
        lambda run: max(properties(run, "exit_angle_error"), key=abs),
        "+.4f",
    )


def sharp_turbine(part: Record) -> Iterator[Row]:
    own = Subject("Sharp turbine", part, "sharp-turbine")
    yield own.check("mass flow, kg/s/m", near_percent(6.2, 0.5), itemgetter("mass_flow"), ".3f")
    yield own.check("exit angle, °", near(-67.9, 0.15), itemgetter("exit_angle"), ".2f")
    yield own.check("loss coefficient", within(0.0004), itemgetter("loss_coefficient"), ".5f")
    slow = partial(Subject, "Sharp turbine, Mach 0.05", part, "sharp-turbine-slow")
    yield slow().check("loss coefficient", within(0.001), itemgetter("loss_coefficient"), ".5f")
    yield slow("sharp-turbine").check(
        "work over that at its own point", at_most(2), lambda a, b: a["work_units"] / b["work_units"], ".2f"
    )
    yield slow("sharp-turbine-panels").check(
        "exit angle less the panel method's, °", within(0.2), angle_difference, "+.3f"
    )


def wedge(part: Record) -> Iterator[Row]:
    table = part["data"]["wedge"]
    plateaus = zip(table["surface"], table["x_from_m"], table["x_to_m"], table["mach"], strict=True)
    for side, start, end, mach in list(plateaus)[:4]:
        error = partial(figures.plateau_error, side=side, start=start, end=end, exact=mach)
        figure = f"error on the {side} plateau at Mach {mach:.3f}"
        yield Subject("Wedge", part, "wedge").check(figure, within(0.02), error, "+.4f")


def ls89(part: Record) -> Iterator[Row]:
    for run, limit in (("mur43", 0.04), ("mur47", 0.07)):
        subject = Subject(f"LS89, {run.upper()}", part, f"ls89-{run}")
        error = partial(figures.tap_error, taps=part["data"][f"ls89-{run}"], x_column="x_m")
        yield subject.check("rms Mach error at the taps", at_most(limit), error, ".4f")
        if run == "mur43":
            yield subject.check("false loss", within(0.003), itemgetter("loss_coefficient"), ".5f")
            yield subject.check(
                "peak Mach at the trailing edge", at_most(1), figures.trailing_edge_peak, ".3f"
            )


def ls59(part: Record) -> Iterator[Row]:
    for mach in LS59_SUPERSONIC:
        label, name = f"LS59, Mach {mach}", f"ls59-{mach}"
        yield Subject(label, part, name).converges()
        yield Subject(label, part, name, f"{name}-short").check(
            "rms Mach change with the outlet at 0.6 chord", at_most(0.02), figures.surface_difference, ".4f"
        )
    yield Subject("LS59, both", part, *(f"ls59-{mach}" for mach in LS59_SUPERSONIC)).check(
        "difference in choked flow, %",
        within(0.5),
        lambda a, b: 100 * (b["mass_flow"] / a["mass_flow"] - 1),
        "+.3f",
    )


def classic(part: Record) -> Iterator[Row]:
    def largest(run: Record) -> float:
        return math.nan if any(map(math.isnan, run["differences"])) else float(max(run["differences"]))

    for mach in LS59_SUPERSONIC:
        label = f"LS59, Mach {mach}, `classic`"
        yield Subject(label, part, f"classic-{mach}").converges()
        for precision, limit in (("single", 1e-4), ("double", 1e-10)):
            figure = f"`{part['data']['compared_backend']}` in {precision} less `reference`, 100 steps"
            yield Subject(label, part, f"classic-{mach}-{precision}").check(
                figure, at_most(limit), largest, ".1e"
            )


def harrison(part: Record) -> Iterator[Row]:
    fine = Subject("Harrison", part, "harrison")
    yield fine.check("work units to converge", at_most(3000), itemgetter("work_units"), ".0f")
    yield fine.check("mass flow, kg/s", near_percent(0.674, 3), itemgetter("mass_flow"), ".4f")
    yield fine.check("exit angle, °", near(-66.1, 0.7), itemgetter("exit_angle"), ".2f")
    yield fine.check("loss peak, of the half span", between(0.12, 0.45), figures.loss_peak, ".3f")
    yield fine.check("overturning at the wall, °", between(5, 13), figures.overturning, ".1f")
    yield fine.check("peak underturning, °", between(3, 9), figures.underturning, ".1f")
    both = Subject("Harrison, coarser mesh", part, "harrison-coarse", "harrison")
    yield both.check("change in exit angle, °", within(0.2), angle_difference, "+.3f")
    yield both.check(
        "shift of the loss peak",
        within(0.06),
        lambda a, b: figures.loss_peak(a) - figures.loss_peak(b),
        "+.3f",
    )
    paper = Subject("Harrison, `classic`", part, "harrison-classic")
    yield paper.converges()
    yield paper.check("loss peak, off both walls", between(0.1, 0.9), figures.loss_peak, ".3f")
    yield paper.check("overturning at the wall, °", at_least(2), figures.overturning, ".1f")
    yield paper.check("peak underturning, °", at_least(2), figures.underturning, ".1f")


def rotor37(part: Record) -> Iterator[Row]:
    choke = Subject("Rotor 37, choked", part, "rotor37")
    yield choke.converges()
    yield choke.check("mass flow, kg/s", between(21.0, 21.5), itemgetter("mass_flow"), ".3f")
    yield choke.check("total pressure ratio", between(1.9, 2.1), itemgetter("total_pressure_ratio"), ".3f")
    yield choke.check(
        "power from torque less that from enthalpy, %",
        within(0.5),
        lambda run: 100 * (run["power"] / run["power_from_enthalpy"] - 1),
        "+.3f",
    )


def random(part: Record) -> Iterator[Row]:
    runs = list(part["runs"].values())
    statuses = [run["status"] for run in runs]
    label = f"{len(runs)} random cascades"
    yield judge(label, "converged, %", at_least(97), 100 * statuses.count("converged") / len(runs), ".1f")
    yield judge(
        label, "crashed or hung", at_most(0), statuses.count("crashed") + statuses.count("timed_out"), "d"
    )
    false_claims = sum(bool(figures.broken_promises(run)) for run in runs)
    yield judge(label, "falsely claimed to converge", at_most(0), false_claims, "d")


def promise(runs: list[Record]) -> Iterator[Row]:
    """The promise of `converged`, over every run that made it."""
    for scheme in ("accurate", "classic"):
        claims = [run for run in runs if "longer" in run and run["scheme"] == scheme]
        label = f"All {len(claims)} converged `{scheme}` runs"
        for kept in figures.PROMISES:
            if drifts := [drift for run in claims if (drift := kept.drift(run)) is not None]:
                figure = f"largest drift in {kept.label}" + (f", {kept.unit.strip()}" if kept.unit else "")
                yield judge(label, figure, at_most(kept.limit_for(scheme)), max(drifts), ".2g")
        if claims and scheme == "accurate":
            worst = max(abs(run["mass_imbalance"]) for run in claims)
            yield judge(label, "largest mass imbalance", at_most(figures.IMBALANCE_LIMIT), worst, ".2g")


CHECKS: dict[str, Callable[[Record], Iterator[Row]]] = {
    check.__name__: check
    for check in (exact, sharp_turbine, wedge, ls89, ls59, classic, harrison, rotor37, random)
}


def all_rows(parts: dict[str, Record]) -> list[Row]:
    rows: list[Row] = []
    for name, check in CHECKS.items():
        part = parts.get(name, {"skipped": "not run"})
        rows += (
            [Row(f"`{name}`", "skipped", "", part["skipped"], "skipped")]
            if "skipped" in part
            else check(part)
        )
    return [*rows, *promise([run for part in parts.values() for run in part.get("runs", {}).values()])]
