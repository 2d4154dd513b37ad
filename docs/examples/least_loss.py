"""Reshapes a poor vane for least loss at a fixed exit angle, area and trailing edge.

Usage: python least_loss.py [NI NJ]
Writes the new vane's results to results/least_loss, and sets the two side by side in results/overlay.
"""

import sys
from functools import cache
from typing import Any

import numpy as np
from scipy.optimize import minimize

import bladerow

POOR = {"axial_chord": "40 mm", "inlet_angle": 20, "exit_angle": -60, "stagger": -46, "max_thickness": "7 mm"}
VANE = {
    "name": "least_loss",
    "flow": "turbulent",
    "rows": [{"pitch": "36 mm", "profile": POOR}],
    "inlet": {"total_pressure": "1.4 bar", "total_temperature": 420, "flow_angle": 20},
    "outlet": {"isentropic_mach": 0.75},
    "mesh": {"nodes": [int(n) for n in sys.argv[1:]] or [161, 57]},
    "solver": {"tolerance": 0.3},  # differences need better convergence than single figures
}
# What one unit of each variable is worth. Without thicken_exit, the trailing edge keeps its thickness.
UNITS = {f"bend_{place}": 20.0 for place in ("inlet", "front", "middle", "rear", "exit")}
UNITS |= {f"thicken_{place}": 0.5 for place in ("front", "middle", "rear")}
STEP = 0.04


def shape(x: Any) -> dict[str, Any]:
    return {"rows.0.shape": {key: unit * value for (key, unit), value in zip(UNITS.items(), x, strict=True)}}


def growth(x: Any, size: str) -> float:
    return float(bladerow.check(VANE, set=shape(x))["rows"][0][size] / blade[size] - 1)


def figures(x: Any, result: bladerow.Result) -> Any:
    """The loss, the exit angle and the area, in units that make their changes alike."""
    if not result.converged:
        return np.array([10.0, 0, 0])  # SciPy then tries a shorter step
    loss = result.figure("mixed_out_loss_coefficient") / before.figure("mixed_out_loss_coefficient")
    turn = result.figure("outlet.mixed_out.flow_angle") - before.figure("outlet.mixed_out.flow_angle")
    return np.array([loss, turn / 20, growth(x, "area")])


@cache
def values(*x: float) -> Any:
    return figures(x, bladerow.solve(VANE, set=shape(x)))


@cache
def gradients(*x: float) -> Any:
    moved = x + STEP * np.eye(len(x))
    results = bladerow.solve_many(VANE, set=map(shape, moved))
    changes = [
        figures(y, r) - values(*x) if r.converged else np.zeros(3)
        for y, r in zip(moved, results, strict=True)
    ]
    return np.transpose(changes).copy() / STEP


before = bladerow.solve(VANE)
blade = bladerow.check(VANE)["rows"][0]
best = minimize(
    lambda x: values(*x)[0],
    np.zeros(len(UNITS)),
    jac=lambda x: gradients(*x)[0],
    constraints={"type": "eq", "fun": lambda x: values(*x)[1:], "jac": lambda x: gradients(*x)[1:]},
    bounds=[(-1, 1)] * len(UNITS),
    method="SLSQP",
    options={"maxiter": 10, "ftol": 2e-3},
)
after = bladerow.solve(VANE, set=shape(best.x))
after.write()
bladerow.overlay({"before": before, "after": after}, "results/overlay")

loss, turn, area = values(*best.x)
print(f"Loss: {100 * (loss - 1):+.1f} %, exit angle: {20 * turn:+.3f} degrees")
print(f"Area: {100 * area:+.2f} %, trailing edge: {100 * growth(best.x, 'trailing_edge_thickness'):+.1f} %")
print("shape:", {key: round(float(value), 3) for key, value in shape(best.x)["rows.0.shape"].items()})
