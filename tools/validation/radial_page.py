"""The page's section on the centrifugal compressor."""

from collections.abc import Iterator

from validation import plots, radial
from validation.page import Page, status, table
from validation.runner import Record

# The build, the station and its label.
CURVES = (
    ("vaneless", "impeller", "vaneless, rakes"),
    ("vaned", "impeller", "vaned, rakes"),
    ("vaned", "stage", "vaned, stage exit"),
)


def hecc(page: Page, part: Record) -> Iterator[str]:
    figure = plots.panels(*(("", "corrected flow (kg/s)", each.label) for each in radial.QUANTITIES))
    lines = []
    for number, (build, station, label) in enumerate(CURVES):
        rig = part["data"][build]
        points = [(part["runs"][name], reading) for name, reading in radial.chosen(build, rig).items()]
        solved = [(run, reading) for run, reading in points if "traverses" in run]
        for axes, quantity in zip(figure.axes, radial.QUANTITIES, strict=True):
            axes.plot(
                [reading["mdot_corr_kgs"] for reading in rig],
                [quantity.measured(reading, station) for reading in rig],
                f"C{number}o",
                markersize=4,
                markerfacecolor="none",
            )
            axes.plot(
                [reading["mdot_corr_kgs"] for _, reading in solved],
                [quantity.computed(run, station) for run, _ in solved],
                f"C{number}s-",
                markersize=4,
                label=label if axes is figure.axes[-1] else None,
            )
        listed = [(label, run, reading) for run, reading in points]
        if build == "vaneless":
            listed += [(f"{label}, by area", radial.by_area(run), reading) for run, reading in solved]
        for place, run, reading in listed:
            cells = [
                f"{each.computed(run, station):.3f} ({each.measured(reading, station):.3f})"
                if "traverses" in run
                else ""
                for each in radial.QUANTITIES
            ]
            flow = f"{reading['mdot_corr_kgs']:.2f}"
            lines.append((place, f"{reading['reading']:g}", flow, status(run), *cells))
    yield page.plot("hecc", "The 100 % line: measured (circles) and computed (squares)", figure)
    header = ("Build and place", "Reading", "kg/s, corrected", "Status")
    yield table((*header, *(f"{each.label.capitalize()} (rig)" for each in radial.QUANTITIES)), lines)
    run = part["runs"][radial.PICTURED]
    caption = "Relative Mach number at mid-span, and mean entropy, in the vaneless build at reading 549"
    yield page.sheet("hecc-flow", caption, [(run, "mach"), (run, "entropy")])
