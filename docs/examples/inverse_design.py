"""Finds the blade that has a given surface Mach number: python inverse_design.py [NI NJ]

The target here is that of a known blade, so that the answer can be checked. Put your own in its place.
"""

import sys
from typing import Any

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial import KDTree

import bladerow

VANE = {
    "rows": [{"pitch": "32 mm", "profile": {"axial_chord": "40 mm", "inlet_angle": 20, "exit_angle": -55}}],
    "inlet": {"total_pressure": "1.4 bar", "total_temperature": 420, "flow_angle": 20},
    "outlet": {"isentropic_mach": 0.55},
    "mesh": {"nodes": [int(n) for n in sys.argv[1:]] or [161, 41]},
}
# What one unit of each variable is worth. A gradient's step is half of that.
UNITS = {f"bend_{place}": 1.0 for place in ("inlet", "front", "middle", "rear", "exit")}
UNITS |= {f"thicken_{place}": 0.03 for place in ("front", "middle", "rear")}
STATIONS = np.linspace(0.02, 0.96, 48)


def shape(x: Any) -> dict[str, Any]:
    return {"rows.0.shape": {key: unit * value for (key, unit), value in zip(UNITS.items(), x, strict=True)}}


def mach(result: bladerow.Result) -> Any:
    if not result.converged:
        return np.full(2 * len(STATIONS), np.nan)  # SciPy then tries a shorter step
    sides = result.surface().values()
    return np.concatenate([np.interp(STATIONS, side["x_over_cx"], side["isentropic_mach"]) for side in sides])


def misfit(x: Any) -> Any:
    return mach(bladerow.solve(VANE, set=shape(x))) - target


def gradients(x: Any) -> Any:
    here, *moved = bladerow.solve_many(VANE, set=[shape(y) for y in [x, *(x + 0.5 * np.eye(len(x)))]])
    return np.transpose([(mach(result) - mach(here)) / 0.5 for result in moved])


def distance(x: Any, y: Any) -> float:
    """The furthest that one blade lies from the other, in per cent of the chord."""
    one, other = (bladerow.check(VANE, set=shape(z))["rows"][0] for z in (x, y))
    return float(100 * KDTree(one["section"]).query(other["section"])[0].max() / one["chord"])


known = np.array([4, 8, 5, -2, -3, 4, -4, 5])
target = mach(bladerow.solve(VANE, set=shape(known)))
start = np.zeros(len(UNITS))
fit = least_squares(misfit, start, gradients, x_scale=10, xtol=3e-3, max_nfev=12)

print(f"Mach number's rms error: {np.std(misfit(start)):.4f} at first, {np.std(fit.fun):.5f} at last")
print(f"Distance, % of chord: {distance(known, start):.2f} at first, {distance(known, fit.x):.3f} at last")
print("shape:", {key: round(float(value), 3) for key, value in shape(fit.x)["rows.0.shape"].items()})
