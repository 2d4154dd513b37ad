"""The second stage: fills in the page between its marker comments, and leaves its prose alone."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure

from validation import checks, figures, plots
from validation.plan import HARRISON_CUTS, LS59_SUPERSONIC, LS59_TUNNELS, ROTOR37_KILOPASCALS
from validation.runner import Record

HARRISON_RUNS = {
    "harrison": "mixing 0.034 (default)",
    "harrison-coarse": "mixing 0.034, coarser mesh",
    "harrison-0.017": "mixing 0.017",
    "harrison-0.068": "mixing 0.068",
    "harrison-classic": "classic, no mixing, Mach 0.3",
}


def plain(text: str) -> str:
    """On one line, and with nothing that would start a tag or a table's cell."""
    return " ".join(text.split()).replace("|", "\\|").replace("<", "&lt;")


def table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(map(plain, cells)) + " |"

    return "\n".join([line(header), "|" + "---|" * len(header), *map(line, lines)])


def status(run: Record) -> str:
    return str(run["status"]).replace("_", " ")


@dataclass(frozen=True)
class Page:
    """Each method named after a part yields the paragraphs of that part's section."""

    parts: dict[str, Record]
    results: Path
    images: Path

    def plot(self, name: str, caption: str, figure: Figure) -> str:
        plots.save(plots.render(figure), self.images / f"validation-{name}.png")
        return f"![{caption}](images/validation-{name}.png)"

    def sheet(self, name: str, caption: str, pictures: Sequence[tuple[Record, str]], width: int = 560) -> str:
        files = [run.get("pictures", {}).get(picture) for run, picture in pictures]
        paths = [self.results / file for file in files if file and (self.results / file).is_file()]
        if len(paths) < len(files):
            return f"There is no picture of this: {caption}."
        plots.save(plots.sheet(paths, 2, width), self.images / f"validation-{name}.png")
        return f"{caption}:\n\n![{caption}](images/validation-{name}.png)"

    def summary(self, rows: list[checks.Row], names: Iterable[str]) -> Iterator[str]:
        parts = [self.parts.get(name, {}) for name in names]
        runs = {name: run for part in parts for name, run in part.get("runs", {}).items()}
        if any(part.get("quick") for part in parts):
            yield "**These are trial figures from `--quick`, on meshes too coarse to judge by.**"
        solved = [run for run in runs.values() if run.get("device")]
        machines = Counter(
            f"bladerow {run['version']}, `{run['backend']}` ({run['precision']}) on {run['device']}"
            for run in solved
        )
        if machines:
            yield "\n".join(f"- {count} runs: {machine}" for machine, count in sorted(machines.items()))
        lines = [
            ("" if number and rows[number - 1].case == row.case else row.case, row.figure, row.measured)
            for number, row in enumerate(rows)
        ]
        yield table(("Case", "Figure", "Result"), lines)
        broken = [
            (name, "; ".join(why))
            for name, run in runs.items()
            if "longer" in run and (why := figures.broken_promises(run))
        ]
        if broken:
            yield table(("Broke the promise of `converged`", "How"), broken)

    def exact(self, part: Record) -> Iterator[str]:
        found = part["runs"]["vortex"].get("properties", {})
        styles = {"error_1": ".2e", "error_2": ".2e", "error_3": ".2e", "order_12": ".2f", "order_23": ".2f"}
        lines = [
            (walls, *(format(found[f"{walls}_{key}"], style) for key, style in styles.items()))
            for walls in ("blades", "endwalls")
            if f"{walls}_order_23" in found
        ]
        header = ("Vortex between", "Coarse", "Medium", "Fine", "Order, coarse to medium", "Medium to fine")
        yield table(header, lines) if lines else "Skipped: needs the test programs."

    def sharp_turbine(self, part: Record) -> Iterator[str]:
        yield self.plot("sharp-turbine", "Surface Mach number by both methods", plots.sharp_turbine(part))

    def wedge(self, part: Record) -> Iterator[str]:
        yield self.plot("wedge", "Surface Mach number and the exact plateaus", plots.wedge(part))

    def ls89(self, part: Record) -> Iterator[str]:
        yield self.plot("ls89", "Surface Mach number and the measured taps", plots.ls89(part))

    def ls59(self, part: Record) -> Iterator[str]:
        runs = part["runs"]
        yield self.plot("ls59-tunnels", "Surface Mach number and four tunnels", plots.ls59_tunnels(part))
        if "surface" in runs["ls59-0.78"]:
            tunnels = (part["data"][f"ls59-{code}"] for code in LS59_TUNNELS)
            errors = [f"{figures.tap_error(runs['ls59-0.78'], t, 'x_axial_m_derived'):.3f}" for t in tunnels]
            yield table(("Tunnel", *LS59_TUNNELS.values()), [("rms Mach error at the taps", *errors)])
        pictures = [
            (runs[f"ls59-{mach}"], field) for field in ("mach", "schlieren") for mach in LS59_SUPERSONIC
        ]
        caption = "Mach number and schlieren, at exit Mach {} (left) and {} (right)".format(*LS59_SUPERSONIC)
        yield self.sheet("ls59-shocks", caption, pictures)
        figure = plots.ls59_outlet(part, self.parts.get("classic", {}).get("runs", {}))
        yield self.plot(
            "ls59-outlet", "Surface Mach number with the outlet moved, and by both schemes", figure
        )

    def harrison(self, part: Record) -> Iterator[str]:
        def cells(run: Record) -> list[str]:
            if "span" not in run:
                return [""] * 7
            return [
                " × ".join(map(str, run["mesh"])),
                f"{run['work_units']:,.0f}",
                f"{run['mass_flow']:.4f}",
                f"{run['exit_angle']:.2f}",
                f"{figures.overturning(run):.1f}",
                f"{figures.underturning(run):.1f}",
                f"{figures.loss_peak(run):.2f}",
            ]

        runs = {label: part["runs"][name] for name, label in HARRISON_RUNS.items()}
        header = "Run|Status|Mesh|Work units|kg/s|Exit angle, °|Overturning, °|Underturning, °|Loss peak"
        yield table(header.split("|"), ((label, status(run), *cells(run)) for label, run in runs.items()))
        yield self.plot("harrison-span", "Exit angle and loss along the span", plots.harrison(runs))
        for name, scheme in (
            ("harrison", "on default settings"),
            ("harrison-classic", "by the paper's method"),
        ):
            caption = f"Loss at the inlet and at 35, 70 and 100 % of the axial chord, {scheme}"
            yield self.sheet(
                f"{name}-loss", caption, [(part["runs"][name], cut) for cut in HARRISON_CUTS], 520
            )

    def speed_line(self, heading: str, runs: Mapping[str, Record]) -> str:
        keys = ("mass_flow", "total_pressure_ratio", "isentropic_efficiency")
        return table(
            (heading, "Status", "Mass flow, kg/s", "Pressure ratio", "Efficiency"),
            (
                (pressure, status(run), *(f"{run[key]:.3f}" if run.get(key) else "" for key in keys))
                for pressure, run in runs.items()
            ),
        )

    def rotor37(self, part: Record) -> Iterator[str]:
        yield self.plot("rotor37", "The computed and measured speed lines", plots.rotor37(part))
        line = dict(zip(map(str, ROTOR37_KILOPASCALS), part["runs"].values(), strict=True))
        yield self.speed_line("Hub exit pressure, kPa", line)
        choke = part["runs"]["rotor37"]
        if "mass_flow" in choke:
            offset = 100 * (choke["mass_flow"] / checks.ROTOR37_RIG_CHOKE - 1)
            yield f"The choked flow is {offset:+.1f} % from the rig's {checks.ROTOR37_RIG_CHOKE} kg/s."
        caption = "Relative Mach number at choke, at 30 and 70 % of the span"
        yield self.sheet("rotor37-shock", caption, [(choke, "span-0.3"), (choke, "span-0.7")])

    def random(self, part: Record, name: str = "random") -> Iterator[str]:
        yield self.plot(name, "The random cases, and the work that each took", plots.random(part))
        failures = [
            (
                design["name"],
                f"{design['inlet_metal']:.0f}, {design['exit_metal']:.0f}",
                f"{design['incidence']:+.1f}",
                f"{design['exit_mach']:.2f}",
                status(run),
                figures.cause_of_failure(run),
            )
            for design in part["data"]["designs"]
            if (run := part["runs"][design["name"]])["status"] != "converged"
        ]
        header = ("Case", "Metal angles, °", "Incidence, °", "Exit Mach", "Status", "Cause")
        yield table(header, failures) if failures else "Every case converged."


Sections = Mapping[str, Callable[[Page, Record], Iterator[str]]]
SECTIONS: Sections = {
    name: getattr(Page, name)
    for name in ("exact", "sharp_turbine", "wedge", "ls89", "ls59", "harrison", "rotor37", "random")
}


def filled(template: Path, sections: dict[str, str]) -> str:
    """The page's text, with each section between its marker comments."""
    text = template.read_text(encoding="utf-8")
    for name, section in sections.items():
        begin, end = f"<!-- begin {name} -->", f"<!-- end {name} -->"
        found = re.search(f"{begin}.*?{end}", text, re.DOTALL)
        if not found:
            raise ValueError(f"{template} has lost its markers {begin} and {end}. Put them back.")
        text = f"{text[: found.start()]}{begin}\n\n{section}\n\n{end}{text[found.end() :]}"
    return text


def write(
    page: Page, limits: checks.Checks, sections: Sections, template: Path, target: Path
) -> list[checks.Row]:
    rows = checks.rows_of(page.parts, limits)
    page.images.mkdir(parents=True, exist_ok=True)
    texts = {"summary": "\n\n".join(page.summary(rows, limits))}
    for name, section in sections.items():
        part = page.parts.get(name, {"skipped": "not run"})
        texts[name] = (
            f"Skipped: {part['skipped']}." if "skipped" in part else "\n\n".join(section(page, part))
        )
    target.write_text(filled(template, texts), encoding="utf-8")
    return rows
