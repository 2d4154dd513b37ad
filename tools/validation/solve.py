"""The first stage: runs the jobs side by side and keeps their records in results.json."""

import json
import subprocess
import time
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from pathlib import Path

from validation import plan, radial, viscous_plan
from validation.plan import Inputs
from validation.runner import Job, Record, Runner

PARTS = viscous_plan.PARTS | {"hecc": radial.plan} | plan.PARTS
FORMAT = 1
GPU_JOBS = 5  # most of a GPU job's time is start-up and output, which overlap


def usable_backend(program: Path, case: Path, backend: str) -> str:
    """The backend that the program takes when it is asked for this one."""
    done = subprocess.run([program, "check", case, "--backend", backend], capture_output=True, text=True)
    if done.returncode != 0:
        raise ValueError(done.stderr.strip() or f"{program} ended with exit code {done.returncode}")
    if backend != "auto":
        return backend
    return "cuda" if "Backend cuda" in done.stdout else "cpu"


def load(folder: Path) -> dict[str, Record]:
    """The stored parts, by name."""
    path = folder / "results.json"
    try:
        stored = json.loads(path.read_text())
    except (OSError, ValueError) as error:
        raise ValueError(f"cannot read {path}: {error}. Make it with --solve-only.") from None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise ValueError(f"{path} is not in format {FORMAT}. Make it again with --solve-only.")
    return dict(stored["parts"])


def save(folder: Path, parts: dict[str, Record]) -> None:
    aside = folder / "results.json.new"
    aside.write_text(json.dumps({"format": FORMAT, "parts": parts}, separators=(",", ":")))
    aside.replace(folder / "results.json")


def plan_part(name: str, inputs: Inputs) -> tuple[Record, list[Job]]:
    try:
        planned = PARTS[name](inputs)
    except FileNotFoundError as error:
        print(f"{name}: skipped, as {error.filename} is missing; see --data and --cases", flush=True)
        return {"skipped": "needs the public data"}, []
    runs = {job.name: {"status": "unfinished"} for job in planned.jobs}
    return {"quick": inputs.quick, "data": planned.data, "runs": runs}, planned.jobs


def solve(inputs: Inputs, only: list[str], folder: Path, jobs: int, time_limit: float) -> None:
    """Saves after every job, so that a run that is cut short keeps what it has done."""
    folder.mkdir(parents=True, exist_ok=True)
    parts = load(folder) if only and (folder / "results.json").exists() else {}
    runner = Runner(inputs.program, inputs.large_backend, folder, time_limit)
    on_gpu = inputs.large_backend == "cuda"
    cpu_pool, gpu_pool = ThreadPoolExecutor(jobs), ThreadPoolExecutor(min(jobs, GPU_JOBS))
    pending: dict[Future[Record], tuple[str, str]] = {}
    start = time.monotonic()
    try:
        for part in dict.fromkeys(only or PARTS):
            parts[part], planned = plan_part(part, inputs)
            for job in planned:
                pool = gpu_pool if job.large and on_gpu else cpu_pool
                pending[pool.submit(runner.execute, job)] = part, job.name
        save(folder, parts)
        for done, future in enumerate(as_completed(pending), 1):
            part, name = pending[future]
            record = parts[part]["runs"][name] = future.result()
            save(folder, parts)
            if not part.startswith("random") or record["status"] != "converged" or done % 20 == 0:
                work = f", {record['work_units']:.0f} work units" if record.get("work_units") else ""
                progress = f"[{done}/{len(pending)}, {time.monotonic() - start:.0f} s]"
                print(f"{progress} {name}: {record['status']}{work}", flush=True)
    finally:
        for pool in (cpu_pool, gpu_pool):
            pool.shutdown(wait=False, cancel_futures=True)
    print(f"Wrote {folder / 'results.json'} after {time.monotonic() - start:.0f} s")
