"""The page's plots, and sheets of the pictures that `bladerow post` drew."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from validation import figures
from validation.plan import LS59_SUPERSONIC, LS59_TUNNELS
from validation.runner import Record, Table

MACH_AXES = ("x / axial chord", "isentropic Mach number")


def save(image: Image.Image, path: Path) -> None:
    """With a palette, which makes the file a third of the size."""
    image.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def render(figure: Figure) -> Image.Image:
    for axes in figure.axes:
        if axes.get_legend_handles_labels()[0]:
            axes.legend(fontsize=8)
    canvas = FigureCanvasAgg(figure)
    pixels, size = canvas.print_to_buffer()  # type: ignore[no-untyped-call, unused-ignore]
    return Image.frombytes("RGBA", size, pixels)


def panels(*labels: tuple[str, str, str]) -> Figure:
    """Axes side by side, each from its title and its x and y labels."""
    figure = Figure(figsize=(6.4 if len(labels) == 1 else 10.5, 4), dpi=100, layout="constrained")
    for number, (title, x, y) in enumerate(labels, 1):
        figure.add_subplot(1, len(labels), number, title=title, xlabel=x, ylabel=y).grid(alpha=0.25)
    return figure


def sheet(paths: Sequence[Path], columns: int, cell_width: int) -> Image.Image:
    images = [Image.open(path).convert("RGB") for path in paths]
    scale = cell_width / max(image.width for image in images)
    cell_height = round(scale * max(image.height for image in images))
    rows = -(-len(images) // columns)
    whole = Image.new("RGB", (columns * cell_width, rows * cell_height), "white")
    for number, image in enumerate(images):
        small = image.resize((int(scale * image.width), int(scale * image.height)), Image.Resampling.LANCZOS)
        whole.paste(small, (number % columns * cell_width, number // columns * cell_height))
    return whole


def labelled(run: Record, label: str) -> str:
    return label if run["status"] == "converged" else f"{label} (not converged)"


def surface(axes: Axes, run: Record, label: str, style: str, column: str = "x_over_cx") -> None:
    if "surface" not in run:
        return
    for side in figures.SIDES:
        xs, machs = figures.along(run, side, column), figures.along(run, side, "isentropic_mach")
        axes.plot(xs, machs, style, linewidth=1.3, label=labelled(run, label) if side == "upper" else None)


def taps(axes: Axes, run: Record, table: Table, x_column: str, label: str, style: str) -> None:
    if "surface" in run:
        xs = [figures.axial_fraction(run, x) for x in table[x_column]]
        axes.plot(xs, table["mach_is"], style, markersize=4, markerfacecolor="none", label=label)


def sharp_turbine(part: Record) -> Figure:
    figure = panels(("Sharp turbine at exit Mach 0.05", *MACH_AXES))
    surface(figure.axes[0], part["runs"]["sharp-turbine-slow"], "bladerow run", "C0-")
    surface(figure.axes[0], part["runs"]["sharp-turbine-panels"], "bladerow potential", "k--")
    return figure


def wedge(part: Record) -> Figure:
    figure = panels(*((f"Wedge, {side} side", "x (m)", MACH_AXES[1]) for side in figures.SIDES))
    run, exact = part["runs"]["wedge"], part["data"]["wedge"]
    for axes, side in zip(figure.axes, figures.SIDES, strict=True):
        machs, starts, ends = (
            figures.select(exact, "surface", side, c) for c in ("mach", "x_from_m", "x_to_m")
        )
        axes.stairs(machs, [*starts, ends[-1]], baseline=None, color="k", linestyle="--", label="exact")
        if "surface" in run:
            xs, solved = figures.along(run, side, "x"), figures.along(run, side, "isentropic_mach")
            axes.plot(xs, solved, "C0.-", markersize=3, linewidth=1, label=labelled(run, "bladerow"))
        axes.set_ylim(1.05, 1.7)
    return figure


def ls89(part: Record) -> Figure:
    figure = panels(("LS89, MUR43, exit Mach 0.84", *MACH_AXES), ("LS89, MUR47, exit Mach 1.02", *MACH_AXES))
    for axes, name in zip(figure.axes, ("ls89-mur43", "ls89-mur47"), strict=True):
        surface(axes, part["runs"][name], "bladerow", "C0-")
        taps(axes, part["runs"][name], part["data"][name], "x_m", "measured", "ko")
    return figure


def ls59_tunnels(part: Record) -> Figure:
    figure = panels(("LS59 at exit Mach 0.78", *MACH_AXES))
    run = part["runs"]["ls59-0.78"]
    surface(figure.axes[0], run, "bladerow", "C0-")
    for (code, place), style in zip(LS59_TUNNELS.items(), ("ko", "C1s", "C2^", "C3v"), strict=True):
        taps(figure.axes[0], run, part["data"][f"ls59-{code}"], "x_axial_m_derived", place, style)
    return figure


def ls59_outlet(part: Record, classic_runs: dict[str, Record]) -> Figure:
    figure = panels(*((f"LS59 at exit Mach {mach}", *MACH_AXES) for mach in LS59_SUPERSONIC))
    for axes, mach in zip(figure.axes, LS59_SUPERSONIC, strict=True):
        surface(axes, classic_runs.get(f"classic-{mach}", {}), "classic", "C1-")
        surface(axes, part["runs"][f"ls59-{mach}"], "accurate", "C0-")
        surface(axes, part["runs"][f"ls59-{mach}-short"], "accurate, outlet at 0.6 chord", "k:")
    return figure


def harrison(runs: dict[str, Record]) -> Figure:
    """`runs` is by label."""
    height = "fraction of the half span"
    figure = panels(("Exit angle", "degrees", height), ("Loss at the outlet", "loss coefficient", height))
    for (label, run), style in zip(runs.items(), ("C0-", "C0:", "C2-", "C3-", "k--"), strict=True):
        if "span" in run:
            span = run["span"]
            figure.axes[0].plot(span["flow_angle"], span["span"], style, label=labelled(run, label))
            figure.axes[1].plot(span["loss_coefficient"], span["span"], style)
    return figure


def rotor37(part: Record) -> Figure:
    flow = "mass flow (kg/s)"
    figure = panels(
        ("Rotor 37 at design speed", flow, "total pressure ratio"), ("", flow, "isentropic efficiency")
    )
    curves = (
        ("total_pressure_ratio", "measured_map", "total_pressure_ratio"),
        ("isentropic_efficiency", "measured_map_efficiency", "adiabatic_efficiency"),
    )
    for axes, (key, name, column) in zip(figure.axes, curves, strict=True):
        rig = part["data"][name]
        axes.plot(rig["mdot_kg_s_derived"], rig[column], "ko", markerfacecolor="none", label="measured")
        for status, style in (("converged", "C0o-"), ("not_converged", "C3x")):
            if runs := [run for run in part["runs"].values() if run["status"] == status]:
                label = labelled(runs[0], "bladerow")
                axes.plot([run["mass_flow"] for run in runs], [run[key] for run in runs], style, label=label)
    return figure


def random(part: Record) -> Figure:
    mach = "exit isentropic Mach number"
    figure = panels(("The cases", mach, "incidence (degrees)"), ("Work to converge", mach, "work units"))
    cases = [design | part["runs"][design["name"]] for design in part["data"]["designs"]]
    converged = [case for case in cases if case["status"] == "converged"]
    for kind, style in (("turbine", "C0o"), ("compressor", "C2^")):
        chosen = [case for case in converged if case["kind"] == kind]
        machs = [case["exit_mach"] for case in chosen]
        figure.axes[0].plot(machs, [case["incidence"] for case in chosen], style, markersize=4)
        figure.axes[1].plot(machs, [case["work_units"] for case in chosen], style, markersize=4, label=kind)
    if failed := [case for case in cases if case["status"] != "converged"]:
        machs = [case["exit_mach"] for case in failed]
        figure.axes[0].plot(machs, [case["incidence"] for case in failed], "C3x", label="not converged")
    figure.axes[1].set_ylim(bottom=0)
    return figure
