"""What each part of the validation runs, and which measurements it is set against."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from validation import random_cases
from validation.runner import Job, Picture, read_table

OWN_CASES = Path(__file__).resolve().parents[2] / "cases"
EDGE_NODES = (33, 65, 208)
LS59_SUPERSONIC = (1.06, 1.42)
LS59_TUNNELS = {"RG": "Rhode-St-Genèse", "GO": "Göttingen", "BS": "Braunschweig", "OX": "Oxford"}
HARRISON_CUTS = {"inlet": -0.99, "35": 0.35, "70": 0.7, "100": 1.0}
ROTOR37_KILOPASCALS = (105, 112, 117, 121, 124, 125.5, 127)


@dataclass(frozen=True)
class Inputs:
    program: Path
    data: Path
    cases: Path
    scratch: Path
    large_backend: str
    random_count: int
    quick: bool

    def case(self, name: str, folder: str = "") -> Path:
        path = self.cases / f"{name}.yaml"
        for needed in (path, self.data / (folder or name)):
            if not needed.exists():
                raise FileNotFoundError(2, "missing", str(needed))
        return path

    def coarse(self, *nodes: int, steps: int = 2000) -> dict[str, object]:
        """The settings of a quick trial; none otherwise."""
        return {"mesh.nodes": list(nodes), "solver.max_steps": steps} if self.quick else {}


@dataclass(frozen=True)
class Plan:
    jobs: list[Job]
    data: dict[str, Any] = field(default_factory=dict)


def exact(inputs: Inputs) -> Plan:
    tests = {
        "vortex": ("test_solver", "SupersonicVortex.*"),
        "conformal": ("test_geometry", "Potential.Matches*"),
    }
    return Plan(
        [
            Job(name, inputs.program.with_name(program), "gtest", options=(f"--gtest_filter={pattern}",))
            for name, (program, pattern) in tests.items()
        ]
    )


def sharp_turbine(inputs: Inputs) -> Plan:
    case, mesh = inputs.case("sharp_turbine"), inputs.coarse(81, 21)
    slow = mesh | {"outlet.isentropic_mach": 0.05}
    return Plan(
        [
            Job("sharp-turbine", case, settings=mesh),
            Job("sharp-turbine-slow", case, "run", slow, ("--precision", "single"), tables=("surface",)),
            Job("sharp-turbine-panels", case, "potential", slow),
        ]
    )


def edges(inputs: Inputs) -> Plan:
    def job(nodes: int) -> Job:
        settings = {"outlet.isentropic_mach": 0.75, "mesh.nodes": [208, nodes]} | inputs.coarse(105, 33)
        case = OWN_CASES / "transonic_turbine.yaml"
        return Job(f"edges-{nodes}", case, settings=settings, tables=("surface", "wall"))

    return Plan([job(nodes) for nodes in EDGE_NODES])


def wedge(inputs: Inputs) -> Plan:
    job = Job("wedge", inputs.case("wedge"), settings=inputs.coarse(121, 49), tables=("surface",))
    return Plan([job], {"wedge": read_table(inputs.data / "wedge/exact.csv")})


def ls89(inputs: Inputs) -> Plan:
    case, mesh = inputs.case("ls89"), inputs.coarse(105, 33)
    points: dict[str, dict[str, object]] = {
        "mur43": {},
        "mur47": {"inlet.total_pressure": "1.596 bar", "outlet.isentropic_mach": 1.02},
    }
    return Plan(
        [
            Job(f"ls89-{run}", case, settings=mesh | point, tables=("surface",))
            for run, point in points.items()
        ],
        {f"ls89-{run}": read_table(inputs.data / f"ls89/measured_{run}.csv") for run in points},
    )


def ls59(inputs: Inputs) -> Plan:
    case = inputs.case("ls59")

    def job(name: str, mach: float, more: dict[str, object], *fields: str) -> Job:
        settings = inputs.coarse(105, 33) | {"outlet.isentropic_mach": mach} | more
        pictures = tuple(Picture(name, ("--field", name)) for name in fields)
        return Job(name, case, settings=settings, large=True, tables=("surface",), pictures=pictures)

    jobs = [job("ls59-0.78", 0.78, {})]
    for mach in LS59_SUPERSONIC:
        jobs.append(job(f"ls59-{mach}", mach, {}, "mach", "schlieren"))
        jobs.append(job(f"ls59-{mach}-short", mach, {"mesh.downstream": 0.6}))
    tunnels = {f"ls59-{code}": read_table(inputs.data / f"ls59/measured_{code}.csv") for code in LS59_TUNNELS}
    return Plan(jobs, tunnels)


def classic(inputs: Inputs) -> Plan:
    case, jobs = inputs.case("ls59"), []
    for mach in LS59_SUPERSONIC:
        settings = inputs.coarse(65, 17, steps=20000)
        settings |= {"outlet.isentropic_mach": mach, "solver.scheme": "classic"}
        jobs.append(Job(f"classic-{mach}", case, settings=settings, large=True, tables=("surface",)))
        for precision in ("single", "double"):
            backends = ("--backends", f"{inputs.large_backend}:{precision},reference:double")
            jobs.append(Job(f"classic-{mach}-{precision}", case, "compare", settings, backends))
    return Plan(jobs, {"compared_backend": inputs.large_backend})


def harrison(inputs: Inputs) -> Plan:
    case = inputs.case("harrison")
    loss_pictures = tuple(
        Picture(name, ("--field", "loss_coefficient", "--cut", f"axial={cut}", "--range", "0:0.25"))
        for name, cut in HARRISON_CUTS.items()
    )

    def job(name: str, more: dict[str, object], drawn: bool = False, options: tuple[str, ...] = ()) -> Job:
        settings = inputs.coarse(49, 17, 17, steps=1200) | more
        return Job(name, case, "run", settings, options, True, ("span",), loss_pictures if drawn else ())

    paper = {"solver.scheme": "classic", "solver.spanwise_mixing": 0, "outlet.isentropic_mach": 0.3}
    kernels = ("--kernels", "split", "--tile", "16x10x5") if inputs.large_backend == "cuda" else ()
    return Plan(
        [
            job("harrison-classic", paper, drawn=True, options=kernels),
            job("harrison", {}, drawn=True),
            job("harrison-coarse", {"mesh.nodes": [41, 13, 13] if inputs.quick else [101, 33, 33]}),
            job("harrison-0.017", {"solver.spanwise_mixing": 0.017}),
            job("harrison-0.068", {"solver.spanwise_mixing": 0.068}),
        ]
    )


def rotor37(inputs: Inputs) -> Plan:
    case, mesh = inputs.case("rotor37"), inputs.coarse(57, 17, 13, steps=800)
    shocks = tuple(
        Picture(f"span-{span}", ("--field", "relative_mach", "--cut", f"span={span}")) for span in (0.3, 0.7)
    )
    jobs = [Job("rotor37", case, settings=mesh, large=True, pictures=shocks)]
    for pressure in ROTOR37_KILOPASCALS[1:]:
        settings = mesh | {"outlet.static_pressure": f"{pressure} kPa"}
        jobs.append(Job(f"rotor37-{pressure}", case, settings=settings, large=True))
    maps = ("measured_map", "measured_map_efficiency")
    return Plan(jobs, {name: read_table(inputs.data / f"rotor37/{name}.csv") for name in maps})


def random(inputs: Inputs) -> Plan:
    designs = random_cases.draw(inputs.random_count)
    jobs = [
        Job(design.name, random_cases.write_case(design, inputs.scratch), settings=inputs.coarse(105, 33))
        for design in designs
    ]
    return Plan(jobs, {"designs": [asdict(design) for design in designs]})


PARTS: dict[str, Callable[[Inputs], Plan]] = {
    part.__name__: part
    for part in (exact, sharp_turbine, edges, wedge, ls89, ls59, classic, harrison, rotor37, random)
}
