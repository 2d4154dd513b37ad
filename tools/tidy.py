#!/usr/bin/env python3
"""Runs clang-tidy over every C++ file of a build: tools/tidy.py BUILD [FOLDER]...

Nearly all of clang-tidy's time goes on library headers, so the files of one folder that share their flags
are checked as one translation unit. Files whose private names clash are put in separate units.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The flags that change what the code means. The rest are GCC's, and clang may not know them.
KEPT_FLAG = re.compile(r"-[DIU]|-std=|-m(arch|avx|fma)")
FLAGS_WITH_VALUE = ("-isystem", "-include")

Flags = tuple[str, ...]


def meaningful_flags(command: str) -> Flags:
    words = shlex.split(command)
    return tuple(
        word
        for before, word in zip(words, words[1:], strict=False)
        if KEPT_FLAG.match(word) or word in FLAGS_WITH_VALUE or before in FLAGS_WITH_VALUE
    )


def units(build: Path, folders: list[Path]) -> list[tuple[Flags, list[Path]]]:
    """The build's own C++ files by folder and flags, the largest group first."""
    groups: dict[tuple[Path, Flags], list[Path]] = defaultdict(list)
    seen: set[Path] = set()
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"]).resolve()
        wanted = any(file.is_relative_to(folder) for folder in folders) and not file.is_relative_to(build)
        if file.suffix == ".cpp" and wanted and file not in seen:
            seen.add(file)
            groups[file.parent, meaningful_flags(entry["command"])].append(file)
    found = [(flags, sorted(files)) for (_, flags), files in groups.items()]
    return sorted(found, key=lambda unit: -sum(file.stat().st_size for file in unit[1]))


def tidy(flags: Flags, files: list[Path], options: list[str]) -> subprocess.CompletedProcess[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        unit.writelines(f'#include "{file}"  // NOLINT(bugprone-suspicious-include)\n' for file in files)
        unit.flush()
        command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", *options, unit.name]
        command += ["--", *flags, "-w", "-ferror-limit=0"]
        return subprocess.run(command, capture_output=True, text=True, check=False)


def check(flags: Flags, files: list[Path]) -> str:
    """What clang-tidy finds in these files; empty if nothing."""
    if len(files) > 1:
        parsed = tidy(flags, files, ["--checks=-*,misc-unused-alias-decls"])
        if "clang-diagnostic-error" in parsed.stdout:
            blamed = set(re.findall(r"^(\S+):\d+:\d+: error", parsed.stdout, re.MULTILINE))
            apart = [file for file in files if str(file) in blamed]
            if len(apart) in (0, len(files)):
                apart = files[: len(files) // 2]
            return check(flags, [file for file in files if file not in apart]) + check(flags, apart)
    result = tidy(flags, files, [])
    return (result.stdout or result.stderr or "clang-tidy failed\n") if result.returncode else ""


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    work = units(Path(sys.argv[1]).resolve(), [Path(name).resolve() for name in sys.argv[2:]] or [ROOT])
    failed = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for findings in pool.map(lambda unit: check(*unit), work):
            print(findings, end="", flush=True)
            failed += bool(findings)
    print(f"clang-tidy: {sum(len(files) for _, files in work)} files, findings in {failed} folders")
    return 1 if failed or not work else 0


if __name__ == "__main__":
    sys.exit(main())
