"""Writes one analytic machine as other programs would. Run with a folder, it leaves seeds for the fuzzer."""

import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

Point = tuple[float, float, float]
"""x, r and theta."""

OFF_BLADE = 3
"""Stations of a deck ahead of each blade, and as many behind."""


def annulus(way: float, span: float) -> tuple[float, float]:
    """x and r, at a distance along the machine and a fraction of the span."""
    return way, 0.2 + 0.05 * span


def bend(way: float, span: float) -> tuple[float, float]:
    """From axial to radial, between concentric quarter circles. The way is the length of the middle line."""
    arc = 0.05 * math.pi / 2
    angle = min(max(way, 0), arc) / 0.05
    radius = 0.06 - 0.02 * span
    return radius * math.sin(angle) + min(way, 0), 0.1 - radius * math.cos(angle) + max(way - arc, 0)


@dataclass
class Row:
    """A parabolic camber line with a round nose and a sharp tail."""

    start: float = 0.0
    angles: Callable[[float], tuple[float, float]] = lambda span: (-50 - 6 * span, -32 - 12 * span)
    rpm: float = 6000
    count: int = 40
    chord: float = 0.04
    thickness: float = 0.003
    turn: float = 0.0
    path: Callable[[float, float], tuple[float, float]] = annulus
    spans: Sequence[float] = (0, 0.5, 1)
    points: int = 25
    room: float = 0.5
    gap: tuple[float, float] = (0, 0)
    hub_gap: tuple[float, float] = (0, 0)
    cut: float = 0
    """The part of the chord by which a splitter is cut back."""

    def station(self, share: float, span: float) -> tuple[float, float, float, float]:
        """x, r, and r theta of the upper side and of the thickness, at a fraction of the chord."""
        first, last = (math.tan(math.radians(angle)) for angle in self.angles(span))
        width = 2.6 * self.thickness * math.sqrt(share) * (1 - share) if 0 < share < 1 else 0
        share = self.cut + (1 - self.cut) * share
        camber = self.chord * (share - 0.5) * (first + (last - first) * (share + 0.5) / 2)
        x, r = self.path(self.start + share * self.chord, span)
        return x, r, camber + width / 2 + self.turn * r, width

    def shares(self) -> list[float]:
        return [(1 - math.cos(math.pi * n / (self.points - 1))) / 2 for n in range(self.points)]

    def side(self, span: float, *, upper: bool) -> list[Point]:
        stations = (self.station(share, span) for share in self.shares())
        return [(x, r, (top - (0 if upper else width)) / r) for x, r, top, width in stations]

    def loop(self, span: float) -> list[Point]:
        return self.side(span, upper=True) + self.side(span, upper=False)[-2:0:-1]


STATOR = Row(start=0.06, angles=lambda _: (25, 0), rpm=0, count=45)
IMPELLER = Row(
    angles=lambda span: (-40 - 15 * span, -40 - 15 * span),
    rpm=15000,
    count=12,
    chord=0.09,
    path=bend,
    spans=(0, 0.25, 0.5, 0.75, 1),
    room=0.3,
)


def listed(values: Sequence[float]) -> str:
    return "\n".join(" ".join(f"{v:.11f}" for v in values[n : n + 8]) for n in range(0, len(values), 8))


def deck_section(row: Row, span: float, flags: str = "0 0 0") -> str:
    off = [row.room * (n + 1) / OFF_BLADE for n in range(OFF_BLADE)]
    shares = [-share for share in off[::-1]] + row.shares() + [1 + share for share in off]
    x, r, upper, width = zip(*(row.station(share, span) for share in shares), strict=True)
    # x is in mm, from another origin.
    arrays = f"0.001 -100\n{listed([1e3 * v + 100 for v in x])}\n1 0\n{listed(upper)}\n1\n{listed(width)}"
    return f"*\nSECTION\n{flags}\n{arrays}\n1 0\n{listed(r)}\n"


def deck_row(row: Row, section: Callable[[Row, float], str]) -> str:
    count = row.points + 2 * OFF_BLADE
    gap = f"4 5\nFRACTIP\n{row.gap[0]} {row.gap[1]}\nFTHICK\n1 1 1 0 0" if any(row.gap) else "0 0"
    if any(row.hub_gap):
        gap = f"1 2\nFRACTIP\n{row.hub_gap[0]} {row.hub_gap[1]}\nFTHICK\n0 0 1 1 1"
    return f"""*
*
A ROW
BLADES
{row.count}
JM JLE JTE
{count} {OFF_BLADE + 1} {OFF_BLADE + row.points}
KTIPS KTIPE
{gap}
TRANSITION
0 0 0 0
NEW_GRID
0
RPMROW RPMHUB
{row.rpm} {row.rpm}
JROT
1 {count} {"0 0" if any(row.gap) else f"1 {count}"}
GUESS
9e4 9e4 9.5e4 9.5e4
NSECS INSURF
{len(row.spans)} 0
IF_CUSP IF_ANGLES
0 0
{"".join(section(row, span) for span in row.spans)}"""


def deck(rows: Sequence[Row], section: Callable[[Row, float], str] = deck_section) -> str:
    return f"""A TEST MACHINE
CP GAMMA
1005 1.4
ITIMST
3
CFL
0.4 10 2 0
RESTART
0
STEPS
5000 0.001
SMOOTHING
0.005 0.005 0.8 1000
ROWS
{len(rows)}
IM KM
4 5
PITCHWISE
1 1 1
SPANWISE
1 2 2 1
BLOCKS
3 3 3 9 9 9
FACTORS
0.4 0.2 0.1
IFMIX
1
MIXING
0.025 0.8 1 0.8
IFCOOL IFBLEED IF_ROUGH
0 0 0
NSECS_IN
{len(rows[0].spans)}
INLET MODES
0 0 1 0 0 0.5
IPOUT
0 0 0
PLATE THROTTLE
0 0
ILOS
100 5 0
REYNO
1.8 0.5 0 1000 0.9 0
YPLAM
5 25
ISHIFT
2 10 10
STAGES
{" ".join(str(1 + n // 2) for n in range(len(rows)))}
NOUT
9 9 9 9 9
IOUT
13*0
KOUT
0 0 0 0 0
{"".join(deck_row(row, section) for row in rows)}*
KIN
3
SPACINGS
1 3
P0
1e5 1e5 1e5
T0
300 300 300
VT
0 0 0
VM
100 100 100
YAW
0 0 0
PITCH
0 0 0
PDOWN
98000 99000
MIXING LENGTHS
{"".join("0.03 0.03 0.03 0.03 1 0.5" + chr(10) for _ in rows)}MIXUP
2 1000
"""


def cartesian(points: Sequence[Point], unit: float = 1, axis: int = 2) -> str:
    lines = []
    for x, r, theta in points:
        turned = [x, r * math.cos(theta), r * math.sin(theta)]
        lines.append(" ".join(f"{turned[(n - axis) % 3] / unit:.10g}" for n in range(3)))
    return "\n".join(lines)


def wall(rows: Sequence[Row], span: float, theta: float = 0) -> list[Point]:
    start, end = rows[0].start - 0.04, rows[-1].start + rows[-1].chord + 0.04
    return [(*rows[0].path(start + (end - start) * n / 40, span), theta) for n in range(41)]


def geomturbo_blade(row: Row, unit: float) -> str:
    text = "NI_BEGIN NIBlade\n"
    for name, gap in (("NITipGap", row.gap), ("NIHubGap", row.hub_gap)):
        widths = f"WIDTH_AT_LEADING_EDGE {gap[0] / unit}\nWIDTH_AT_TRAILING_EDGE {gap[1] / unit}"
        text += f"NI_BEGIN {name}\n{widths}\nNI_END {name}\n" if any(gap) else ""
    text += "NI_BEGIN nibladegeometry\nunits 1\n"
    for side in ("suction", "pressure"):
        text += f"{side}\nSECTIONAL\n{len(row.spans)}\n"
        for span in row.spans:
            text += (
                f"# section\nXYZ\n+{row.points}\n{cartesian(row.side(span, upper=side == 'suction'), unit)}\n"
            )
    return text + "NI_END nibladegeometry\nNI_END NIBlade\n"


def geomturbo(
    rows: Sequence[Row], unit: float = 1, splitter: Row | None = None, *, speeds: bool = True
) -> str:
    """Each wall is two curves, of which the second is listed first and runs backwards."""
    text = f"GEOMETRY TURBO\nVERSION 5.6\nUNITS-FACTOR {unit}\nNI_BEGIN CHANNEL\n"
    for name, span in (("hub", 0), ("shroud", 1)):
        line = [f"{x / unit:.10g}\t{r / unit:.10g}" for x, r, _ in wall(rows, span)]
        for part, points in (("rear", line[:19:-1]), ("front", line[:21])):
            listing = "\n".join(points)
            text += f"NI_BEGIN basic_curve\nNAME {name} {part}\nNI_BEGIN zrcurve\nZR\n21\n{listing}\n"
            text += "NI_END zrcurve\nNI_END basic_curve\n"
        vertices = "".join(f"VERTEX CURVE_P {name} {end}\n" for end in ("front 0", "front 1", "rear 0"))
        text += f"NI_BEGIN channel_curve {name}\n{vertices}NI_END channel_curve {name}\n"
    text += "NI_END CHANNEL\n"
    for row in reversed(rows):
        text += f"NI_BEGIN nirow\nNAME a row\nPERIODICITY {row.count}\n"
        text += f"ROTATION_SPEED {row.rpm}\n" if speeds else ""
        text += "".join(geomturbo_blade(blade, unit) for blade in (row, splitter) if blade) + "NI_END nirow\n"
    return text + "NI_END GEOMTURBO\n"


def turbogrid(
    row: Row, axis: int = 2, splitter: Row | None = None, *, splitter_first: bool = False
) -> dict[str, str]:
    """In cm, with its walls at an angle, and paths from another computer."""
    profiles = ""
    for blade in filter(None, (splitter, row) if splitter_first else (row, splitter)):
        profiles += "## a blade\n"
        profiles += "".join(
            f"# at {span}\n{cartesian(blade.loop(span), 0.01, axis)}\n" for span in blade.spans
        )
    inf = f"""!== a test ==
Axis of Rotation: {"XYZ"[axis]}
Number of Blade Sets: {row.count}
Number of Blades Per Set: {2 if splitter else 1}
Geometry Units: CM
Hub Data File: C:\\work\\Hub.curve
Shroud Data File: ../gone/shroud.curve
Profile Data File: profile.curve
"""
    return {
        "row.inf": inf,
        "hub.curve": cartesian(wall([row], 0, 0.3), 0.01, axis),
        "shroud.curve": cartesian(wall([row], 1, -2), 0.01, axis),
        "profile.curve": profiles,
    }


def designed_section(row: Row, span: float) -> str:
    """A straight blade at 40 degrees, restaggered by 10 and leant by 5."""
    surface = "".join("{} {} 1\n".format(*row.path(row.start + n * row.chord, span)) for n in (-1, 0, 1, 2))
    camber = "".join(f"{at} 40 {half} {half}\n" for at, half in ((0, 0), (0.3, 0.03), (0.7, 0.03), (1, 0)))
    cards = f"N\n4 2 3\nSURFACE\n{surface}N\n4 0\nCAMBER\n{camber}EXTENT\n0.5 0.5 0\n"
    return f"*\nSECTION\n1 1 1\n{cards}ROTATE\n10 0.5\nLEAN\n5\n"


def tube_deck(row: Row) -> str:
    """Blade to blade at mid-span, in a tube that thins by a fifth."""
    text = deck([row], lambda row, span: "" if span else deck_section(row, 0.5) + "Q3D\n1\n2\n0 1\n1 0.8\n")
    return text.replace("IM KM\n4 5", "IM KM\n4 2")


if __name__ == "__main__":
    small = Row(points=5, spans=(0, 1), gap=(0.001, 0.002))
    radial = replace(IMPELLER, points=5, spans=(0, 1), hub_gap=(0, 0.001))
    seeds = [
        deck([small]),
        deck([small], designed_section),
        tube_deck(Row(points=5)),
        geomturbo([small], 0.001),
        deck([radial, replace(radial, start=0.12, chord=0.03, rpm=0)]),
        geomturbo([radial], splitter=replace(radial, cut=0.4, turn=0.26), speeds=False),
    ]
    seeds.append("\0".join(turbogrid(small, splitter=small).values()))
    for number, seed in enumerate(seeds):
        (Path(sys.argv[1]) / f"seed{number}").write_text(seed)
