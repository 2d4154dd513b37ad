"""One run shared among MPI ranks, against the same run in one process."""

import os
import re
import resource
import shutil
import signal
import struct
from pathlib import Path
from typing import Any

from program import ENDLESS, IN_3D, PROGRAM, RANKS, SOURCE, ProgramTest

try:
    import h5py
except ImportError:
    h5py = None

CPU = ("--backend", "cpu")
VANE_2D = ("vane.yaml", *CPU)
VANE_3D = (*VANE_2D, *IN_3D)
STAGE = (
    *(str(SOURCE / "cases/turbine_stage.yaml"), *CPU, "--set", "output.report=false"),
    *("--set", "rows.0.nodes=[33,9,7]", "--set", "rows.1.nodes=[37,11,13]"),
)
CENTRIFUGAL = (
    *(str(SOURCE / "cases/centrifugal.yaml"), *CPU, "--set", "rows.0.hub_gap=0.4 mm"),
    *("--set", "rows.0.nodes=[41,19,9]", "--set", "rows.1.nodes=[33,9,7]"),
)
TURBULENT = ("--set", "flow=turbulent")


def leaves(tree: Any, path: str = "") -> dict[str, Any]:
    if not isinstance(tree, dict | list):
        return {path: tree}
    items = tree.items() if isinstance(tree, dict) else enumerate(tree)
    return {name: leaf for key, branch in items for name, leaf in leaves(branch, f"{path}/{key}").items()}


class RanksTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        if "MPI" not in self.bladerow("--version") or not shutil.which("mpirun"):
            self.skipTest("no MPI")

    def launch(self, ranks: int) -> tuple[str | Path, ...]:
        yielding = ("--mca", "mpi_yield_when_idle", "1")
        return (PROGRAM,) if ranks == 1 else (*RANKS, str(ranks), *yielding, PROGRAM)

    def run_on(self, ranks: int, out: str, *words: str, code: int = 0) -> str:
        return self.finish(self.start(*self.launch(ranks), "run", *words, "--out", out), code)

    def assert_same_field(self, one: str, other: str, tolerance: str = "1e-6") -> None:
        self.bladerow("compare", f"{one}/solution.cgns", f"{other}/solution.cgns", "--tolerance", tolerance)

    def assert_said_once(self, said: str, words: str) -> None:
        self.assertEqual(len(re.findall("^bladerow:", said, re.MULTILINE)), 1, said)
        self.assertIn(words, said)

    def test_the_field_does_not_depend_on_the_number_of_ranks(self) -> None:
        for case in (VANE_3D, STAGE):
            self.run_on(1, "1", *case, "--steps", "20")
            for ranks in (2, 3, 4):
                with self.subTest(case=case[0], ranks=ranks):
                    said = self.run_on(ranks, str(ranks), *case, "--steps", "20")
                    self.assertEqual(said.count("Status completed"), 1)
                    self.assertEqual(self.summary(str(ranks))["settings"]["ranks"], ranks)
                    self.assert_same_field("1", str(ranks))

    def test_nor_does_a_viscous_field_or_its_restart(self) -> None:
        tripped = ("--set", "flow=transitional", "--set", "rows.0.transition.upper=0.3")
        gap = ("--set", "rows.1.tip_gap=1 mm", "--set", "rows.1.hub.from=60 mm")
        for case in (
            (*VANE_2D, *tripped),
            (*VANE_3D, "--set", "flow=laminar", "--set", "reynolds=2e4"),
            (*STAGE, *TURBULENT, *gap),
            (*CENTRIFUGAL, *TURBULENT),
        ):
            with self.subTest(case=case):
                words = (*case, "--precision", "double")
                self.run_on(1, "straight", *words, "--steps", "40")
                # The first leg ends inside a cycle.
                self.run_on(3, "legs", *words, "--steps", "22")
                self.run_on(2, "legs", *words, "--steps", "18", "--restart", "legs")
                self.assert_same_field("straight", "legs", "1e-11")

    def test_nor_does_a_viscous_start_on_the_coarse_meshes(self) -> None:
        words = (*STAGE, *TURBULENT, "--precision", "double", "--set", "solver.max_steps=20")
        words += ("--set", "rows.0.nodes=[65,17,13]", "--set", "rows.1.nodes=[61,17,17]")
        for ranks in (1, 2, 3):
            self.run_on(ranks, str(ranks), *words, code=3)
            self.assert_same_field("1", str(ranks), "1e-10")

    def test_nor_does_it_when_messages_travel_while_a_row_is_worked_on(self) -> None:
        # Halos.OverlapOnlyOnALargeRowThatIsShared holds this size to be large enough.
        stage = (*STAGE, "--set", "rows.0.nodes=[129,49,33]")
        vane = (*VANE_3D, "--set", "mesh.nodes=[129,49,33]")
        for name, case in (("vane", vane), ("stage", stage), ("turbulent", (*vane, *TURBULENT))):
            self.run_on(1, "1", *case, "--steps", "10")
            for ranks in (2, 3, 4):
                with self.subTest(case=name, ranks=ranks):
                    self.run_on(ranks, str(ranks), *case, "--steps", "10")
                    self.assert_same_field("1", str(ranks))

    def test_a_value_that_changed_in_a_file_written_in_pieces_is_refused(self) -> None:
        self.run_on(3, "out", *VANE_3D, "--steps", "4")
        stored = self.folder / "out/solution.cgns"
        whole = stored.read_bytes()
        span = struct.pack("d", 0.03) * 33  # a mesh line on the casing
        for at in (whole.index(span), whole.rindex(span)):
            stored.write_bytes(whole[:at] + bytes(1) + whole[at + 1 :])
            for ranks in (1, 2):
                said = self.run_on(ranks, "again", *VANE_3D, "--restart", "out/solution.cgns", code=2)
                self.assert_said_once(said, "CoordinateZ does not match its checksum")

    def test_every_output_is_that_of_one_process(self) -> None:
        words = (*STAGE, "--steps", "10", "--precision", "double", "--set", "output.report=true")
        self.run_on(1, "one", *words)
        self.run_on(3, "three", *words)
        self.assertEqual(self.contents("one").keys(), self.contents("three").keys())
        shared = leaves(self.summary("three"))
        alone = leaves(self.summary("one"))
        for table in ("surface.csv", "span.csv", "history.csv"):
            alone |= leaves(self.table(f"one/{table}"), table)
            shared |= leaves(self.table(f"three/{table}"), table)
        for key, value in alone.items():
            if key.startswith(("/seconds", "/device")) or shared[key] == value:
                continue
            self.assertAlmostEqual(
                float(shared[key]), float(value), delta=1e-8 * (1 + abs(float(value))), msg=key
            )
        if h5py is None:
            self.skipTest("the stored fields need h5py")
        with (
            h5py.File(self.folder / "one/solution.cgns") as one,
            h5py.File(self.folder / "three/solution.cgns") as three,
        ):
            for group in (
                f"Base/Row0{row}/{part}" for row in (1, 2) for part in ("GridCoordinates", "FlowSolution")
            ):
                self.assertEqual(list(one[group]), list(three[group]))
                for name in one[group]:
                    wanted, got = (file[f"{group}/{name}/ data"][()] for file in (one, three))
                    self.assertLessEqual(abs(got - wanted).max(), 1e-6 * abs(wanted).max(), f"{group}/{name}")

    def test_a_converged_answer_is_the_same(self) -> None:
        self.run_on(1, "one", *VANE_2D)
        self.run_on(2, "two", *VANE_2D)
        self.assert_same_answer(self.summary("one"), self.summary("two"))

    def test_a_restart_continues_on_any_number_of_ranks(self) -> None:
        for case in (VANE_2D, STAGE):
            with self.subTest(case=case[0]):
                self.run_on(1, "straight", *case, "--steps", "60")
                self.run_on(3, "legs", *case, "--steps", "20")
                said = self.run_on(2, "legs", *case, "--steps", "20", "--restart", "legs")
                self.assertNotIn("interpolated", said)
                self.run_on(1, "legs", *case, "--steps", "20", "--restart", "legs")
                self.assertEqual(self.summary("legs")["steps"], 60)
                self.assert_same_field("straight", "legs")

    def test_a_restart_from_another_mesh_and_scale_is_fitted_as_in_one_process(self) -> None:
        self.run_on(1, "flat", *VANE_2D, "--steps", "20")
        words = (*VANE_3D, "--set", "inlet.total_pressure=2 bar", "--restart", "flat", "--steps", "2")
        self.run_on(1, "one", *words)
        said = self.run_on(3, "three", *words)
        self.assertIn("interpolated from 41 x 13 to 33 x 9 x 9 nodes, and scaled", said)
        self.assert_same_field("one", "three")

    def test_ranks_interpolate_from_every_node_of_a_large_result(self) -> None:
        self.run_on(1, "large", *VANE_3D, "--set", "mesh.nodes=[257,65,61]", "--steps", "2")
        for ranks in (1, 3):
            self.run_on(ranks, str(ranks), *VANE_3D, "--restart", "large", "--steps", "0")
        self.assert_same_field("1", "3", "0")

    def test_an_error_ends_all_ranks_with_one_message(self) -> None:
        (self.folder / "file").touch()
        self.assert_said_once(self.run_on(2, "file/out", *VANE_2D, code=5), "cannot write")
        self.assert_said_once(self.run_on(2, "out", *VANE_2D, "--restart", "file", code=2), "is empty")
        self.assertFalse((self.folder / "out").exists())
        said = self.run_on(2, "out", *VANE_2D, "--set", "solver.cfl=50", code=4)
        self.assert_said_once(said, "diverged at step")
        self.assertEqual(list(self.contents("out")), ["diverged.cgns"])
        # Only the second rank is given a file that is not there, while the first waits for it.
        self.run_on(1, "good", *VANE_2D, "--steps", "2")
        words = ("run", *VANE_2D, "--out", "out", "--restart")
        process = self.start(*RANKS, "1", PROGRAM, *words, "good", ":", "-n", "1", PROGRAM, *words, "absent")
        self.assert_said_once(self.finish(process, 2), "absent does not exist")

    def children(self, launcher: int) -> list[int]:
        lists = Path(f"/proc/{launcher}/task").glob("*/children")
        return sorted(int(word) for file in lists for word in file.read_text().split())

    def test_checkpoints_outlast_a_full_disk_and_a_signal_to_one_rank_saves_the_result(self) -> None:
        words = ("run", *VANE_2D, *ENDLESS, "--out", "out", "--set", "output.checkpoint_seconds=0.2")
        process = self.start(*self.launch(2), *words)
        self.wait_for(process, (self.folder / "out/checkpoint.cgns").exists)
        ranks = self.children(process.pid)
        if len(ranks) != 2 or process.stdout is None:
            process.terminate()
            self.skipTest("the ranks are not the launcher's children")
        for limit, awaited in (
            (50_000, "No checkpoint was saved"),
            (resource.RLIM_INFINITY, "Saved a checkpoint"),
        ):
            for rank in ranks:
                resource.prlimit(rank, resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
            self.assertTrue(any(awaited in line for line in process.stdout))
        os.kill(ranks[1], signal.SIGTERM)
        self.assert_said_once(self.finish(process, 128 + signal.SIGTERM), "interrupted at step")
        self.run_on(1, "next", *VANE_2D, "--restart", "out", "--steps", "1")
        self.assertEqual(self.summary("next")["steps"], self.summary("out")["steps"] + 1)
