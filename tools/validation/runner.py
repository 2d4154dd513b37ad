"""Runs one job with the bladerow program, and keeps what the page needs of it."""

import contextlib
import csv
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from xml.etree import ElementTree

Record = dict[str, Any]
Table = dict[str, list[Any]]

SUMMARY_KEYS = """status message version backend device precision scheme nodes steps work_units oscillations
    mass_imbalance loss_coefficient total_pressure_ratio isentropic_efficiency power power_from_enthalpy
    traverses"""
# A table's file, and the columns that are kept of it.
TABLES = {
    "surface": ("surface.csv", ("side", "x", "x_over_cx", "isentropic_mach")),
    "wall": ("surface.csv", ("pressure",)),
    "friction": ("surface.csv", ("side", "x_over_cx", "wall_shear")),
    "span": ("span.csv", ("span", "flow_angle", "loss_coefficient")),
    "survey": ("span.csv", ("span", "flow_angle", "total_pressure", "total_temperature")),
    "rakes": ("traverse-impeller.csv", ("span", "total_pressure_ratio", "total_temperature_ratio")),
    "layer": ("traverse-layer.csv", ("y", "velocity")),
}
STATUS_OF_EXIT_CODE = {2: "refused", 4: "diverged"}


@dataclass(frozen=True)
class Picture:
    """One PNG from `bladerow post`."""

    name: str
    options: tuple[str, ...]


@dataclass(frozen=True)
class Job:
    name: str
    case: Path  # for a gtest job, the test program
    command: Literal["run", "map", "potential", "compare", "gtest"] = "run"
    settings: dict[str, object] = field(default_factory=dict)
    options: tuple[str, ...] = ()
    large: bool = False
    tables: tuple[str, ...] = ()
    pictures: tuple[Picture, ...] = ()


class JobFailed(Exception):
    """The program left no result."""

    def __init__(self, status: str, message: str) -> None:
        super().__init__(message)
        self.status = status


def read_table(path: Path, columns: Sequence[str] = ()) -> Table:
    """A CSV file by column, with its numbers cut to six digits."""

    def value(text: str) -> float | str:
        try:
            return float(f"{float(text):.6g}")
        except ValueError:
            return text

    with path.open(newline="") as file:
        reader = csv.DictReader(file)
        lines = list(reader)
        return {name: [value(line[name]) for line in lines] for name in columns or reader.fieldnames or ()}


def read_named(folder: Path, name: str) -> Table:
    file, columns = TABLES[name]
    return read_table(folder / file, columns)


def read_figures(folder: Path) -> Record:
    summary = json.loads((folder / "summary.json").read_text())
    row = summary["rows"][0]
    warnings = summary.get("warnings", [])
    return {key: summary.get(key) for key in SUMMARY_KEYS.split()} | {
        **{key: row.get(key) for key in ("reynolds", "turning", "compressor_loss_coefficient")},
        "fallbacks": sum("broke down" in text or "stopped falling" in text for text in warnings),
        "smoothed": any("carries false loss" in text for text in warnings),
        "separated": any("separated" in text for text in warnings),
        "mass_flow": summary["outlet"]["mass_flow"],
        "exit_pressure": summary["outlet"]["static_pressure"],
        "exit_angle": summary["outlet"]["flow_angle"],
        "reverse_flow_area": summary["outlet"].get("reverse_flow_area"),
        "peak_mach": row.get("peak_isentropic_mach"),
        "peak_x_over_cx": row.get("peak_x_over_cx"),
        "inlet_total_pressure": summary["inlet"]["total_pressure"],
        "suction_side": row.get("suction_side"),
        "mesh": row.get("nodes"),
    }


def read_residual_trend(folder: Path) -> Record:
    """The largest residual in the second and the last quarter of the run."""
    residuals = [r for r in read_table(folder / "history.csv")["residual"] if isinstance(r, float)]
    quarter = len(residuals) // 4
    if quarter == 0:
        return {}
    return {"earlier_residual": max(residuals[quarter : 2 * quarter]), "residual": max(residuals[-quarter:])}


@dataclass(frozen=True)
class Runner:
    program: Path
    large_backend: str
    picture_folder: Path
    time_limit: float

    def execute(self, job: Job) -> Record:
        """The job's record. A failure of the program is a result too."""
        with tempfile.TemporaryDirectory(prefix="bladerow-validate-") as scratch:
            try:
                return dict(getattr(self, job.command)(job, Path(scratch)))
            except JobFailed as failure:
                return {"status": failure.status, "message": str(failure)}

    def call(self, words: Sequence[object], good_codes: Sequence[int] = (0,)) -> str:
        try:
            done = subprocess.run(
                [str(word) for word in words],
                capture_output=True,
                text=True,
                errors="replace",
                timeout=self.time_limit,
                env=os.environ | {"OMP_NUM_THREADS": "1"},
            )
        except subprocess.TimeoutExpired:
            raise JobFailed("timed_out", f"stopped after {self.time_limit:g} s") from None
        if done.returncode not in good_codes:
            lines = [line for line in done.stderr.splitlines() if not line.startswith("warning")]
            message = " ".join(lines).removeprefix("bladerow: ") or f"exit code {done.returncode}"
            raise JobFailed(STATUS_OF_EXIT_CODE.get(done.returncode, "crashed"), message)
        return done.stdout

    def case_command(self, job: Job) -> list[object]:
        words: list[object] = [self.program, job.command, job.case, *job.options]
        for key, value in job.settings.items():
            words += ["--set", f"{key}={value}"]
        return words

    def run(self, job: Job, scratch: Path) -> Record:
        backend = self.large_backend if job.large else "cpu"
        command = [*self.case_command(job), "--backend", backend, "--threads", 1, "--quiet"]
        command += ["--set", "output.report=false"]
        first, longer = scratch / "first", scratch / "longer"
        self.call([*command, "--out", first], good_codes=(0, 3))
        record = read_figures(first) | read_residual_trend(first)
        record |= {name: read_named(first, name) for name in job.tables}
        if record["status"] == "converged":
            command += ["--restart", first, "--steps", 2 * record["steps"], "--set", "output.fields=false"]
            try:
                self.call([*command, "--out", longer])
                record["longer"] = read_figures(longer)
            except JobFailed as failure:
                record["longer"] = {"status": failure.status, "message": str(failure)}
        record["pictures"] = {}
        for picture in job.pictures:
            with contextlib.suppress(JobFailed):  # the page says that the picture is missing
                record["pictures"][picture.name] = self.draw(job, picture, first)
        return record

    def map(self, job: Job, scratch: Path) -> Record:
        """The line at the case's own speed, from choke."""
        command = [*self.case_command(job), "--backend", self.large_backend, "--speeds", 100, "--points", 10]
        self.call([*command, "--set", "output.fields=false", "--out", scratch], good_codes=(0, 3))
        folders = sorted(scratch.glob("speed_*"), key=lambda folder: int(folder.name.rpartition("_")[2]))
        return {"status": "completed", "points": [read_figures(folder) for folder in folders]}

    def draw(self, job: Job, picture: Picture, result: Path) -> str:
        folder, name = result.parent / picture.name, f"{job.name}-{picture.name}.png"
        self.call([self.program, "post", result, *picture.options, "--threads", 1, "--out", folder])
        shutil.move(next(folder.glob("*.png")), self.picture_folder / name)
        return name

    def potential(self, job: Job, scratch: Path) -> Record:
        self.call([*self.case_command(job), "--backend", "cpu", "--out", scratch])
        return read_figures(scratch) | {"surface": read_named(scratch, "surface")}

    def compare(self, job: Job, scratch: Path) -> Record:
        output = self.call([*self.case_command(job), "--threads", 1], good_codes=(0, 1))
        differences = re.findall(r"^\s+(?:density|momentum_[xyz]|energy)\s+(\S+)", output, re.MULTILINE)
        if not differences:
            raise JobFailed("crashed", "compare printed no differences")
        return {"status": "completed", "differences": [float(text) for text in differences]}

    def gtest(self, job: Job, scratch: Path) -> Record:
        if not job.case.is_file():
            return {"status": "skipped", "message": f"{job.case.name} is not beside the program"}
        report = scratch / "report.xml"
        self.call([job.case, *job.options, f"--gtest_output=xml:{report}"], good_codes=(0, 1))
        if not report.is_file():
            raise JobFailed("crashed", f"{job.case.name} wrote no report")
        properties: dict[str, float] = {}
        for item in ElementTree.parse(report).iter("property"):
            with contextlib.suppress(ValueError):
                properties[item.attrib["name"]] = float(item.attrib["value"])
        if not properties:
            return {"status": "skipped", "message": f"{job.case.name} recorded no figures"}
        return {"status": "completed", "properties": properties}
