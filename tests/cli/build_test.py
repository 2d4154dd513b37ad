"""What the build does with other cards and compilers, which are mocked, and which skips CI lets pass."""

import os
import shutil

from program import SOURCE, ProgramTest

# Stops short of enable_language, which would need a real toolkit, and prints what it would have been given.
PROJECT = f"""\
cmake_minimum_required(VERSION 3.22)
project(mock NONE)
option(BLADEROW_CUDA "" ON)
macro(enable_language)
  execute_process(COMMAND echo "cards=${{CMAKE_CUDA_ARCHITECTURES}}.")
endmacro()
include("{SOURCE}/cuda/toolkit.cmake")
add_custom_target(bladerow)
add_custom_target(bladerow_shared)
"""
NVCC = """\
case $* in
  --version) echo "Cuda compilation tools, release {version}, V{version}.1" ;;
  --list-gpu-arch) printf 'compute_%s\\n' {known} ;;
  *"-ccbin g++-99"*)
    echo "host_config.h:143:2: error: #error -- unsupported GNU version! gcc versions later than 12" >&2
    exit 1 ;;
esac
"""
KNOWN = {
    "11.8": "50 60 61 70 75 80 86 89 90",
    "12.0": "50 52 60 61 70 72 75 80 86 87 89 90",
    "13.0": "75 80 86 87 88 89 90 100 110 103 120 121",
}


class Toolkit(ProgramTest):
    def configure(self, version: str, cards: str, *options: str) -> str:
        """What tools/quickstart would print as it configures."""
        smi = f"printf '%s\\n' {cards}" if cards else "echo 'No driver 535.1 is running'; exit 9"
        (self.folder / "tools").mkdir(exist_ok=True)
        for name, text in (("nvcc", NVCC.format(version=version, known=KNOWN[version])), ("nvidia-smi", smi)):
            (self.folder / name).write_text(f"#!/bin/sh\n{text}")
            (self.folder / name).chmod(0o755)
        (self.folder / "CMakeLists.txt").write_text(PROJECT)
        shutil.copy(SOURCE / "tools/common.sh", self.folder / "tools")
        self.env = {"PATH": f"{self.folder}:{os.environ['PATH']}"}
        script = 'source tools/common.sh; configure "$@"'
        return self.finish(self.start("bash", "-ec", script, "-", *options, env=self.env))

    def test_the_cards_that_are_compiled_for(self) -> None:
        for version, cards, options, expected in (
            ("13.0", "8.6", (), "86"),
            ("13.0", "7.5 12.0 7.5", (), "75;120"),
            ("13.0", "6.1 8.0", (), "80"),
            ("12.0", "7.0", (), "70"),
            ("12.0", "12.0", (), "90-virtual"),
            ("13.0", "", (), "75-virtual;90"),
            ("12.0", "6.1", ("-DBLADEROW_ALL_CARDS=ON",), "75-real;80-real;86-real;90"),
            ("13.0", "", ("-DCMAKE_CUDA_ARCHITECTURES=89",), "89"),
        ):
            with self.subTest(version=version, cards=cards):
                self.assertIn(f"cards={expected}.", self.configure(version, cards, *options))

    def test_a_cpu_build_says_why(self) -> None:
        for version, cards, options, why in (
            ("11.8", "8.0", (), "CUDA 11.8 is too old"),
            ("13.0", "7.0", (), "compute capability 7.0, is too old"),
            ("12.0", "6.1", (), "compute capability 6.1, is too old"),
            ("12.0", "8.0", ("-DCMAKE_CUDA_HOST_COMPILER=g++-99",), "unsupported GNU version"),
            ("13.0", "8.0", ("-DCMAKE_CUDA_COMPILER=/no/nvcc",), "none was found"),
        ):
            with self.subTest(why):
                said = self.configure(version, cards, *options)
                self.assertRegex(said, f"CPU backends only: .*{why}")
                self.assertNotIn("cards=", said)

    def test_the_remedy_for_a_host_compiler_works_in_the_same_folder(self) -> None:
        self.configure("12.0", "8.0", "-DCMAKE_CUDA_HOST_COMPILER=g++-99")
        self.assertIn("cards=80.", self.configure("12.0", "8.0", "-DCMAKE_CUDA_HOST_COMPILER=g++-12"))

    def test_packing_widens_a_build_for_one_card(self) -> None:
        self.assertIn("cards=86.", self.configure("13.0", "8.6"))
        words = ("cmake", "-DCPACK_BLADEROW_BUILD=build", "-P", SOURCE / "tools/package/all_cards.cmake")
        said = self.finish(self.start(*words, env=self.env))
        self.assertIn("cards=75-real;80-real;86-real;90;100-real;120-real.", said)


class Skips(ProgramTest):
    def test_only_a_gpu_or_absent_data_excuses_one(self) -> None:
        def gtest(name: str, why: str, data: str = "") -> str:
            return (
                f'Command: "test" "--data={data}"\n[ RUN      ] {name}\na.cpp:1: Skipped\n{why}\n'
                f"[  SKIPPED ] {name} (0 ms)\n[  SKIPPED ] {name}\n"
            )

        for log, code in (
            (gtest("GpuCases.Repeat/Rotor", "no NVIDIA driver"), 0),
            (gtest("Table.Published", "no data folder"), 0),
            (gtest("Table.Published", "no data folder", "/data"), 1),
            (gtest("ParaView.Views", "needs pvpython"), 1),
            ("test_a (m.C.test_a) ... skipped 'no GPU'\n", 0),
            ("test_a (m.C.test_a) ... skipped 'no matplotlib'\n", 1),
        ):
            with self.subTest(log):
                (self.folder / "log").write_text(log + "test_b (m.C.test_b) ... ok\n")
                tally = self.start("awk", "-v", "strict=1", "-f", SOURCE / "tools/tally.awk", "log")
                self.assertIn("1 passed, 0 failed, 1 skipped", self.finish(tally, code))
