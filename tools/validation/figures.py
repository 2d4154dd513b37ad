"""Figures worked out from the stored records."""

import bisect
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from validation.runner import Record, Table

SIDES = ("upper", "lower")


@dataclass(frozen=True)
class Promise:
    """How far `converged` lets a figure move in a run three times as long."""

    key: str
    label: str
    limit: float
    unit: str = ""

    def limit_for(self, scheme: str) -> float:
        return round(self.limit * (10 if scheme == "classic" else 1), 9)

    def drift(self, run: Record) -> float | None:
        """None where the promise does not cover this run; infinite if the longer run failed."""
        if run[self.key] is None or (self.key == "total_pressure_ratio" and run["power"] is None):
            return None
        before, after = run[self.key], run["longer"].get(self.key)
        if after is None:
            return math.inf
        return float(abs(100 * (after / before - 1) if self.unit == " %" else after - before))


PROMISES = (
    Promise("mass_flow", "mass flow", 0.05, " %"),
    Promise("exit_angle", "exit angle", 0.02, "°"),
    Promise("loss_coefficient", "loss coefficient", 0.0003),
    Promise("total_pressure_ratio", "pressure ratio", 0.05, " %"),
    Promise("isentropic_efficiency", "efficiency", 0.05, " %"),
)
IMBALANCE_LIMIT = 0.0002


def broken_promises(run: Record) -> list[str]:
    if run["status"] != "converged":
        return []
    if run["longer"]["status"] != "completed":
        return [f"the longer run ended as {run['longer']['status']}"]
    broken = [
        f"{promise.label} moves {drift:.2g}{promise.unit}"
        for promise in PROMISES
        if (drift := promise.drift(run)) is not None and not drift < promise.limit_for(run["scheme"])
    ]
    if run["scheme"] != "classic" and not abs(run["mass_imbalance"]) < IMBALANCE_LIMIT:
        broken.append(f"the mass imbalance is {run['mass_imbalance']:.2g}")
    return broken


def cause_of_failure(run: Record) -> str:
    """What the record shows of why a run did not converge."""
    if "residual" not in run:
        return str(run.get("message", ""))
    trend = run["residual"] / max(run["earlier_residual"], 1e-30)
    state = "still falling, at" if trend < 0.5 else "growing, at" if trend > 2 else "stalled at"
    causes = [f"residual {state} {run['residual']:.0e}"]
    swings = run["oscillations"] or {}
    if "exit_angle" in swings and "mass_flow_out" in swings:
        angle, flow = swings["exit_angle"]["amplitude"], swings["mass_flow_out"]
        causes.append(f"exit angle ±{angle:.2g}°, mass flow ±{100 * flow['amplitude'] / flow['mean']:.2g} %")
    if (run["peak_mach"] or 0) > 1:
        causes.append(f"shocks, from a surface Mach number of {run['peak_mach']:.2f}")
    if run["reverse_flow_area"]:
        causes.append(f"reverse flow over {100 * run['reverse_flow_area']:.0f} % of the outlet")
    return "; ".join(causes)


def rms(values: Iterable[float]) -> float:
    squares = [value**2 for value in values]
    return math.sqrt(sum(squares) / len(squares))


def select(table: Table, key: str, wanted: str, column: str) -> list[float]:
    return [value for name, value in zip(table[key], table[column], strict=True) if name == wanted]


def along(run: Record, side: str, column: str) -> list[float]:
    return select(run["surface"], "side", side, column)


def interpolate(xs: Sequence[float], ys: Sequence[float], x: float) -> float:
    right = min(max(bisect.bisect(xs, x), 1), len(xs) - 1)
    share = (x - xs[right - 1]) / (xs[right] - xs[right - 1])
    return ys[right - 1] + share * (ys[right] - ys[right - 1])


def surface_mach(run: Record, side: str, column: str, positions: Iterable[float]) -> list[float]:
    xs, machs = along(run, side, column), along(run, side, "isentropic_mach")
    return [interpolate(xs, machs, x) for x in positions]


def axial_fraction(run: Record, x: float) -> float:
    return interpolate(along(run, "upper", "x"), along(run, "upper", "x_over_cx"), x)


def tap_error(run: Record, taps: Table, x_column: str) -> float:
    """The rms error in isentropic Mach number over the taps at 2 to 95 % of the axial chord."""
    errors = []
    for surface, x, measured in zip(taps["surface"], taps[x_column], taps["mach_is"], strict=True):
        side = next(side for side in SIDES if (side == run["suction_side"]) == (surface == "suction"))
        if 0.02 <= axial_fraction(run, x) <= 0.95:
            errors.append(surface_mach(run, side, "x", [x])[0] - measured)
    return rms(errors)


def surface_difference(first: Record, second: Record) -> float:
    """The rms difference in isentropic Mach number, at even steps along both sides of the blade."""
    positions = [(n + 0.5) / 200 for n in range(200)]
    return rms(
        a - b
        for side in SIDES
        for a, b in zip(
            *(surface_mach(r, side, "x_over_cx", positions) for r in (first, second)), strict=True
        )
    )


def trailing_edge_peak(run: Record) -> float:
    """The highest isentropic Mach number behind 95 % of the axial chord, the cusp included."""
    surface = run["surface"]
    pairs = zip(surface["x_over_cx"], surface["isentropic_mach"], strict=True)
    return float(max(mach for x, mach in pairs if x >= 0.95))


def plateau_error(run: Record, side: str, start: float, end: float, exact: float) -> float:
    """The error of largest size at any node in the middle half of a plateau."""
    pairs = zip(along(run, side, "x"), along(run, side, "isentropic_mach"), strict=True)
    return max((mach - exact for x, mach in pairs if abs(2 * x - start - end) <= (end - start) / 2), key=abs)


def ringing(run: Record, side: str, start: float, end: float, exact: float) -> float:
    """The largest error on a plateau, between the first and the last place where the curve crosses it."""
    pairs = zip(along(run, side, "x"), along(run, side, "isentropic_mach"), strict=True)
    errors = [mach - exact for x, mach in pairs if start <= x <= end]
    crossings = [n + 1 for n, (before, after) in enumerate(pairwise(errors)) if before * after <= 0]
    return max(map(abs, errors[crossings[0] : crossings[-1]] if len(crossings) > 1 else errors))


def sawtooth(run: Record) -> float:
    """The tallest tooth in the surface Mach number: a step against the steps on both sides of it."""
    tallest = 0.0
    for side in SIDES:
        pairs = zip(along(run, side, "x_over_cx"), along(run, side, "isentropic_mach"), strict=True)
        steps = [after - before for before, after in pairwise(mach for x, mach in pairs if x < 0.9)]
        for before, step, after in zip(steps, steps[1:], steps[2:], strict=False):
            if before * step < 0 and step * after < 0:
                tallest = max(tallest, min(map(abs, (before, step, after))))
    return tallest


def overturning(run: Record) -> float:
    angles = run["span"]["flow_angle"]
    return float(abs(angles[0]) - abs(angles[-1]))


def underturning(run: Record) -> float:
    angles = run["span"]["flow_angle"]
    return float(abs(angles[-1]) - min(map(abs, angles)))


def loss_peak(run: Record) -> float:
    """The fraction of the span at which the outlet's loss is highest, by a parabola through three nodes."""
    spans, losses = run["span"]["span"], run["span"]["loss_coefficient"]
    top = losses.index(max(losses))
    if top in (0, len(spans) - 1):
        return float(spans[top])
    (x0, x1, x2), (y0, y1, y2) = spans[top - 1 : top + 2], losses[top - 1 : top + 2]
    rise, fall = (y1 - y0) / (x1 - x0), (y2 - y1) / (x2 - x1)
    return float((x0 + x1) / 2 + rise / (rise - fall) * (x2 - x0) / 2)
