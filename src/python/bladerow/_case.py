"""Python's values as the words of a case. What they mean is left to the one reader of cases."""

import json
import numbers
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._core import InputError

PathLike: TypeAlias = str | os.PathLike[str]
Case: TypeAlias = PathLike | Mapping[str, Any]
Settings: TypeAlias = Mapping[str, Any]

DEEPEST = 16
TAKE_TABLES = ("profile", "sections", "hub", "casing", "measured")


def load(case: Case, settings: Settings | None) -> _core.Case:
    if not isinstance(settings, Mapping | None):
        raise InputError(f"set must be a dict such as {{'inlet.flow_angle': 20}}, not {kind_of(settings)}.")
    words = []
    for key, value in (settings or {}).items():
        if not isinstance(key, str) or "=" in key:
            raise InputError(f"set: {key!r} is not a dotted key such as 'rows.0.pitch'.")
        words.append(f"{key}={json.dumps(plain(value, key.split('.')), ensure_ascii=False)}")
    if isinstance(case, Mapping):
        return _core.Case(plain(case, []), words)
    if not isinstance(case, str | os.PathLike):
        raise InputError(f"a case is a file's name or a dict of its keys, not {kind_of(case)}.")
    if isinstance(case, str) and "\n" in case:
        raise InputError(
            "a case is a file's name or a dict of its keys. To give YAML text, use yaml.safe_load."
        )
    return _core.Case.read(Path(case), words)


def kind_of(value: object) -> str:
    return "None" if value is None else f"a value of type {type(value).__name__}"


def refusal(path: Sequence[str], message: str) -> InputError:
    return InputError(f"{'.'.join(path) or 'case'}: {message}")


def is_list(value: object) -> bool:
    """Whether it is a list, an array, a Series or the like."""
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0


def plain(value: Any, path: list[str]) -> Any:
    """Nested dicts and lists of text. A key whose value is None is left out."""
    if len(path) > DEEPEST:
        raise refusal(path[:3], f"lists and dicts are nested over the limit of {DEEPEST} deep.")
    if isinstance(value, float):
        return float.__repr__(value)
    value = with_table(value, path)
    if isinstance(value, Mapping):
        given = ((word(key, path), item) for key, item in value.items() if item is not None)
        return {key: plain(item, [*path, key]) for key, item in given}
    if is_list(value):
        items = value.tolist() if hasattr(value, "tolist") else value
        return [plain(item, [*path, str(n)]) for n, item in enumerate(items)]
    return None if value is None else word(value, path)


def word(value: Any, path: list[str]) -> str:
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, numbers.Real):
        return str(value) if isinstance(value, int) else repr(float(value))
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str):
        raise refusal(path, f"a case holds numbers, text, lists, dicts and arrays, not {kind_of(value)}.")
    if not text.isascii() and text.encode(errors="replace").decode() != text:
        raise refusal(path, f"{text!r} is not valid Unicode.")
    return text


def with_table(value: Any, path: list[str]) -> Any:
    """Where the key takes a table and the value is one, the same as text. Lists of points need no help."""
    name = next((part for part in reversed(path[-2:]) if not part.isdigit()), "")
    if path and path[-1] == "table" and not isinstance(value, str | None):
        return table_text(value, path)
    if name not in TAKE_TABLES or isinstance(value, str) or (path[-1] != name and name != "measured"):
        return value
    if isinstance(value, Mapping):
        columns = {key: item for key, item in value.items() if is_list(item)}
        if not columns or columns.keys() & {"table", "points", "columns"}:
            return value
        return {key: item for key, item in value.items() if key not in columns} | {"table": columns}
    of_points = name in ("hub", "casing") or (name == "profile" and path[0] == "rows")
    if column_names(value) or (not of_points and is_list(value) and len(value) > 0 and is_rows(value)):
        return {"table": value}
    return value


def is_rows(value: Any) -> bool:
    first = next(iter(value))
    return is_list(first) and not column_names(first)


def column_names(table: Any) -> list[Any]:
    """Of a dict, a DataFrame or an array with named fields."""
    if isinstance(table, Mapping) or hasattr(table, "columns"):
        return list(table)
    return list(getattr(getattr(table, "dtype", None), "names", None) or [])


def table_text(table: Any, path: list[str]) -> str:
    form = "Give rows of numbers, or a dict of columns of one length."
    if names := column_names(table):
        columns = [table[name] for name in names]
        if not all(map(is_list, columns)) or len(set(map(len, columns))) > 1:
            raise refusal(path, f"the columns are not lists of one length. {form}")
        rows = [names, *zip(*columns, strict=True)]
    elif not is_list(table) or not all(map(is_list, table)):
        raise refusal(path, f"this is not a table. {form}")
    elif "sections" in path and all(len(loop) > 0 and is_rows(loop) for loop in table):
        rows = [["section", "x", "y", "z"]]
        rows += [[n + 1, *point] for n, loop in enumerate(table) for point in loop]
        if any(len(row) != 4 for row in rows):
            raise refusal(path, "each section must be an array of x, y, z, with the shape (points, 3).")
    else:
        rows = list(table)
    lines = []
    for row in rows:
        cells = [word(cell, path) for cell in row]
        if any(mark in cell for cell in cells for mark in ",\r\n"):
            raise refusal(path, f"a cell of the row {cells} holds a comma or a line break.")
        lines.append(", ".join(cells) + "\n")
    return "".join(lines)
