"""Checking and solving cases."""

import numbers
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _core
from ._case import Case, PathLike, Settings, kind_of, load
from ._core import InputError
from ._result import Result, read, result_of

Backend: TypeAlias = Literal["auto", "cuda", "cpu", "reference"]
Precision: TypeAlias = Literal["single", "double"]
Start: TypeAlias = Result | PathLike | None


def check(
    case: Case,
    *,
    set: Settings | None = None,
    span: float = 0.5,
    backend: Backend = "auto",
    precision: Precision | None = None,
) -> dict[str, Any]:
    """Validates and meshes a case without solving it, and raises InputError if it cannot be run.

    Each of the answer's "rows" has its blade's sizes and angles at this fraction of the span, such as
    "stagger", "max_thickness", "area" and "throat"; its "section", as an array of x, y round the blade; and
    the quality of its "cells". There are also "warnings", "notes", the "backend" and the "memory" needed.
    """
    facts = _core.check(load(case, set), _core.Backend(backend, precision, None), span)
    for row in facts["rows"]:
        row["section"] = np.frombuffer(row["section"]).reshape(-1, 2)
    return facts


def solve(
    case: Case,
    *,
    set: Settings | None = None,
    start: Start = None,
    backend: Backend = "auto",
    precision: Precision | None = None,
    threads: int | None = None,
    steps: int | None = None,
    progress: Callable[[int, float], bool | None] | None = None,
) -> Result:
    """Meshes and solves a case, and writes nothing. Other threads run meanwhile, and Ctrl-C stops it.

    Args:
        case: A case file, or a dict of its keys, which may hold NumPy arrays for points and tables.
        set: Changes by dotted key, such as {"rows.0.pitch": "60 mm"}. None removes a key.
        start: A result, or a stored one, to start from. It may have any mesh, blade and operating point.
        backend, precision, threads, steps: As the options of `bladerow run`.
        progress: Called every few steps with the step and the residual. False ends the run as interrupted.

    Raises:
        InputError: The case or an argument is wrong. Failing to converge is not an error: see `converged`.
        MachineError: The memory or the GPU failed.
    """
    options = _core.Backend(backend, precision, count("threads", threads, 1, 1024))
    steps = count("steps", steps, 0, 10**9)
    return result_of(_core.solve(load(case, set), options, steps, flow_of(start), progress, None))


def solve_many(
    cases: Iterable[Case] | Case,
    *,
    set: Iterable[Settings | None] | Settings | None = None,
    start: Iterable[Start] | Start = None,
    backend: Backend = "auto",
    precision: Precision | None = None,
    threads: int | None = None,
    steps: int | None = None,
    jobs: int | None = None,
    done: Callable[[int, Result], object] | None = None,
) -> list[Result]:
    """Solves cases side by side on the GPU or the cores, and gives what `solve` would for each, in order.

    A case that is refused raises nothing: its result has the status "invalid" and the reason in `message`.

    Args:
        cases, set, start: As for `solve`. Each is a list with one for every run, or else one for them all.
        threads: For all the runs together.
        jobs: How many to solve at once. By default it suits the machine and the largest mesh.
        done: Called with each result's number and the result, as soon as it is there.
    """
    options = _core.Backend(backend, precision, count("threads", threads, 1, 1024))
    steps, jobs = count("steps", steps, 0, 10**9), count("jobs", jobs, 1, 1024)
    results: dict[int, Result] = {}

    def finish(number: int, result: Result) -> None:
        results[number] = result
        if done:
            done(number, result)

    ready = {}
    if isinstance(start, str | os.PathLike):
        start = read(start)
    for number, (case, settings, first) in enumerate(runs(cases=cases, set=set, start=start)):
        try:
            ready[number] = load(case, settings), flow_of(first)
        except InputError as error:
            finish(number, unsolved(error))
    jobs, options = _core.share_machine([case for case, _ in ready.values()], options, jobs)
    cancelled = threading.Event()

    def run(case: _core.Case, flow: _core.Solved | None) -> Result:
        try:
            return result_of(_core.solve(case, options, steps, flow, None, cancelled.is_set))
        except (ValueError, RuntimeError, MemoryError) as error:
            return unsolved(error)

    pool = ThreadPoolExecutor(jobs, "bladerow")
    try:
        pending = {pool.submit(run, *task): number for number, task in ready.items()}
        for future in as_completed(pending):
            finish(pending[future], future.result())
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)
    return [results[number] for number in range(len(results))]


def runs(**arguments: Any) -> list[tuple[Any, ...]]:
    """Each run's own value of every argument."""
    single = (str, os.PathLike, Mapping)
    lists = {
        name: list(value)
        for name, value in arguments.items()
        if isinstance(value, Iterable) and not isinstance(value, single)
    }
    lengths = {len(values) for values in lists.values()} or {1}
    if len(lengths) > 1:
        sizes = " and ".join(f"{name} has {len(values)}" for name, values in lists.items())
        raise InputError(f"the lists must be of one length, but {sizes}.")
    length = lengths.pop()
    return list(zip(*(lists.get(name, [value] * length) for name, value in arguments.items()), strict=True))


def unsolved(error: Exception) -> Result:
    status = "invalid" if isinstance(error, InputError) else "failed"
    return Result({"status": status, "message": str(error) or type(error).__name__})


def flow_of(start: Start) -> _core.Solved | None:
    if not isinstance(start, Result | str | os.PathLike | None):
        raise InputError(f"start must be a result or a stored one's path, not {kind_of(start)}.")
    return None if start is None else (start if isinstance(start, Result) else read(start))._flow()


def count(name: str, value: int | None, least: int, most: int) -> int | None:
    if value is not None and not (isinstance(value, numbers.Integral) and least <= int(value) <= most):
        raise InputError(f"{name} must be a whole number from {least} to {most}, not {value!r}.")
    return None if value is None else int(value)
