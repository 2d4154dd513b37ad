"""Seeded random 2D cascades, drawn by one-dimensional design rules alone and never by how they solve."""

import math
import random
from dataclasses import dataclass, replace
from pathlib import Path

SEED = 1
AXIAL_CHORD = 0.05
GAMMA = 1.4


@dataclass(frozen=True)
class Design:
    """A cascade and its operating point. Angles are in degrees and lengths in metres."""

    name: str
    kind: str
    inlet_metal: float
    exit_metal: float
    flow_angle: float
    incidence: float
    exit_mach: float
    pitch: float
    lengths: dict[str, float]

    def mirrored(self) -> "Design":
        return replace(
            self, inlet_metal=-self.inlet_metal, exit_metal=-self.exit_metal, flow_angle=-self.flow_angle
        )

    def case_text(self) -> str:
        lengths = "".join(f"      {key}: {value:.6f}\n" for key, value in self.lengths.items())
        return (
            f"# A random {self.kind} at {self.incidence:+.1f} degrees of incidence.\n"
            f"name: {self.name}\n"
            "rows:\n"
            f"  - pitch: {self.pitch:.6f}\n"
            "    profile:\n"
            f"      axial_chord: {AXIAL_CHORD}\n"
            f"      inlet_angle: {self.inlet_metal:.2f} deg\n"
            f"      exit_angle: {self.exit_metal:.2f} deg\n"
            f"{lengths}"
            "inlet:\n  total_pressure: 1 bar\n  total_temperature: 300\n"
            f"  flow_angle: {self.flow_angle:.2f} deg\n"
            f"outlet: {{isentropic_mach: {self.exit_mach:.3f}}}\n"
        )


def cos(degrees: float) -> float:
    return math.cos(math.radians(degrees))


def tan(degrees: float) -> float:
    return math.tan(math.radians(degrees))


def sonic_area_ratio(mach: float) -> float:
    """A* / A of an isentropic stream."""
    heating = (2 + (GAMMA - 1) * mach**2) / (GAMMA + 1)
    return mach / math.pow(heating, (GAMMA + 1) / (2 * (GAMMA - 1)))


def draw_turbine(name: str, source: random.Random) -> Design:
    """An accelerating row, from a nozzle to a low-reaction rotor, with its pitch from Zweifel's rule."""
    exit_mach = source.uniform(0.1, 1.4)
    incidence = source.uniform(-10, 10)
    # A supersonic exit needs a high angle to keep its axial part subsonic, short of limit loading.
    exit_angle = source.uniform(55 + 16 * max(0.0, exit_mach - 0.9), 74)
    inlet_angle = source.uniform(-15, min(50, exit_angle - 18))
    zweifel = source.uniform(0.7, 1.05)
    pitch_over_chord = zweifel / (2 * cos(exit_angle) ** 2 * (tan(inlet_angle) + tan(exit_angle)))
    pitch = AXIAL_CHORD * min(pitch_over_chord, 1.6)
    edge_over_throat = source.uniform(0.02, 0.08)
    lengths = {"trailing_edge_radius": edge_over_throat * pitch * cos(exit_angle) / 2}
    flow_angle = inlet_angle + incidence
    return Design(name, "turbine", inlet_angle, -exit_angle, flow_angle, incidence, exit_mach, pitch, lengths)


def draw_compressor(name: str, source: random.Random) -> Design:
    """A diffusing row within de Haller's limit, with its pitch from Lieblein's diffusion factor."""
    inlet_angle = source.uniform(35, 60)
    incidence = source.uniform(-10, 10)
    de_haller = source.uniform(0.72, 0.86)
    leaving = math.degrees(math.acos(min(1.0, cos(inlet_angle) / de_haller)))
    swirl_change = cos(inlet_angle) * (tan(inlet_angle) - tan(leaving))
    diffusion_factor = source.uniform(0.38, 0.5)
    solidity = min(max(swirl_change / (2 * (diffusion_factor - 1 + de_haller)), 0.9), 2.0)
    camber = (inlet_angle - leaving) / (1 - 0.25 / math.sqrt(solidity))  # Carter's deviation
    chord = AXIAL_CHORD / cos(inlet_angle - camber / 2)
    pitch = chord / solidity
    thickness = chord * source.uniform(0.05, 0.1)

    # The exit Mach number fixes the mass flow. It exists only if the inlet and the throat can pass it.
    throat = pitch * cos(inlet_angle - camber / 4) - thickness
    capacity = min(0.95 * throat, sonic_area_ratio(0.8) * pitch * cos(inlet_angle + incidence))
    exit_mach = source.uniform(0.1, 0.75)
    while sonic_area_ratio(exit_mach) * pitch * cos(leaving) > capacity:
        exit_mach = source.uniform(0.1, 0.75)
    lengths = {"max_thickness": thickness}
    exit_angle, flow_angle = inlet_angle - camber, inlet_angle + incidence
    return Design(
        name, "compressor", inlet_angle, exit_angle, flow_angle, incidence, exit_mach, pitch, lengths
    )


def draw(count: int) -> list[Design]:
    """Turbines and compressors in turn, half of them mirrored. A shorter list is the start of a longer."""
    source = random.Random(SEED)
    designs = []
    for number in range(count):
        if number % 2 == 0:
            design = draw_turbine(f"turbine-{number:03}", source)
        else:
            design = draw_compressor(f"compressor-{number:03}", source)
        designs.append(design.mirrored() if source.random() < 0.5 else design)
    return designs


def write_case(design: Design, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{design.name}.yaml"
    path.write_text(design.case_text())
    return path
