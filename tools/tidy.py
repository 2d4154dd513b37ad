#!/usr/bin/env python3
"""Runs clang-tidy over the C++ units of a build: tools/tidy.py BUILD [PART OF A UNIT'S PATH]..."""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The flags that change what the code means. The rest are GCC's, and clang may not know them.
KEPT_FLAG = re.compile(r"-[DIU]|-std=|-m(arch|avx|fma)|-isystem")


def check(entry: dict[str, str]) -> str:
    """What clang-tidy finds in this unit; empty if nothing."""
    words = shlex.split(entry["command"])
    pairs = zip(words, words[1:], strict=False)
    flags = [word for before, word in pairs if KEPT_FLAG.match(word) or before == "-isystem"]
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", entry["file"]]
    result = subprocess.run([*command, "--", *flags, "-w"], capture_output=True, text=True, check=False)
    return (result.stdout or result.stderr or "clang-tidy failed\n") if result.returncode else ""


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    build = Path(sys.argv[1]).resolve()
    units = [
        entry
        for entry in json.loads((build / "compile_commands.json").read_text())
        # A folder's batch ends in .cxx. The other sources in the build folder are embedded data.
        if (file := Path(entry["file"])).suffix == (".cxx" if file.is_relative_to(build) else ".cpp")
        and any(word in entry["file"] for word in sys.argv[2:] or [""])
    ]
    failed = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for findings in pool.map(check, units):
            print(findings, end="", flush=True)
            failed += bool(findings)
    print(f"clang-tidy: {len(units)} units, findings in {failed}")
    return 1 if failed or not units else 0


if __name__ == "__main__":
    sys.exit(main())
