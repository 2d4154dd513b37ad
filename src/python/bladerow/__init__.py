"""A flow solver for turbomachinery blade rows.

    result = bladerow.solve("vane.yaml", set={"inlet.flow_angle": 20})
    result.converged, result.summary["loss_coefficient"], result.field("mach")

Units are SI, with angles in degrees. Rows count from 0. Nothing is printed, or written unless asked.
"""

from ._core import InputError, MachineError
from ._core import version as __version__
from ._result import Page, Result, overlay, read
from ._solving import check, solve, solve_many

__all__ = [
    "InputError",
    "MachineError",
    "Page",
    "Result",
    "__version__",
    "check",
    "overlay",
    "read",
    "solve",
    "solve_many",
]
