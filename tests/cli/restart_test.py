"""Restarts, checkpoints, and what is left when a run is stopped or the disk fails."""

import itertools
import os
import random
import resource
import shutil
import signal
import subprocess
import time

from program import ENDLESS, IN_3D, PROGRAM, ProgramTest

ROTOR = ("--set", "rows.0.blade_speed=-40", "--set", "outlet.static_pressure=0.75 bar")
TURBULENT = ("--set", "flow=turbulent")


class Restart(ProgramTest):
    def assert_continues_exactly(self, *options: str) -> None:
        self.solve("whole", "--steps", "200", *options)
        self.solve("parts", "--steps", "100", *options)
        self.solve("parts", "--steps", "100", "--restart", "parts/solution.cgns", *options)
        self.bladerow("compare", "whole/solution.cgns", "parts/solution.cgns", "--tolerance", "0")
        self.assertEqual(self.table("parts/history.csv"), self.table("whole/history.csv"))
        self.assertEqual(self.summary("parts")["steps"], 200)

    def assert_backend_continues_exactly(self, backend: str) -> None:
        variants = [
            IN_3D,
            ROTOR,
            ("--set", "solver.multigrid=off", "--precision", "double"),
            ("--set", "solver.scheme=classic"),
            ("--set", "outlet.mass_flow=3"),
            (*TURBULENT, *IN_3D),
            ("--set", "flow=transitional", "--set", "solver.multigrid=off"),
        ]
        for options in variants:
            with self.subTest(options):
                self.assert_continues_exactly("--backend", backend, *options)

    def test_a_result_with_any_one_block_zeroed_is_refused_or_gives_the_same_figures(self) -> None:
        self.solve("first")
        whole = (self.folder / "first/solution.cgns").read_bytes()
        again = ("--restart", "copy.cgns", "--steps", "1", "--set", "output.fields=false")
        # The C library then fills new memory, so that a use of what was never set shows.
        env = os.environ | {"OMP_NUM_THREADS": "1", "MALLOC_PERTURB_": "165"}
        outlets = []
        for at in (len(whole), *range(0, len(whole), 4096)):
            zeros = bytes(len(whole[at : at + 4096]))
            (self.folder / "copy.cgns").write_bytes(whole[:at] + zeros + whole[at + 4096 :])
            process = self.start(PROGRAM, "run", "vane.yaml", "--out", "out", *again, env=env)
            process.communicate(timeout=60)
            self.assertIn(process.returncode, (0, 2), at)
            if process.returncode == 0 or not outlets:
                outlets.append(self.summary("out")["outlet"])
                self.assertEqual(outlets[-1], outlets[0], at)
        self.assertLess(len(outlets), len(whole) / 4096 / 2)

    def test_200_steps_are_100_and_100_on_the_cpu(self) -> None:
        self.assert_backend_continues_exactly("cpu")

    def test_200_steps_are_100_and_100_on_the_reference(self) -> None:
        self.assert_backend_continues_exactly("reference")

    def test_200_steps_are_100_and_100_on_the_gpu(self) -> None:
        if "Backend cuda" not in self.solve("probe", "--steps", "1"):
            self.skipTest("no GPU")
        self.assert_backend_continues_exactly("cuda")

    def test_viscous_flow_continues_exactly_from_inside_a_cycle(self) -> None:
        for options in (
            (*TURBULENT, *IN_3D, *ROTOR),
            (*TURBULENT, "--set", "solver.multigrid=off"),
            ("--set", "flow=laminar", "--set", "reynolds=2e4"),
        ):
            with self.subTest(options):
                self.solve("whole", "--steps", "60", *options)
                self.solve("parts", "--steps", "37", *options)
                self.solve("parts", "--steps", "23", "--restart", "parts", *options)
                self.bladerow("compare", "whole/solution.cgns", "parts/solution.cgns", "--tolerance", "0")

    def test_any_kind_of_flow_starts_any_other(self) -> None:
        mesh = ("--set", "mesh.nodes=[81,33]")
        flows = {
            "euler": mesh,
            "laminar": (*mesh, "--set", "flow=laminar", "--set", "reynolds=5e3"),
            "turbulent": (*mesh, *TURBULENT),
        }
        for name, options in flows.items():
            self.solve(name, *options)
        for first, second in itertools.permutations(flows, 2):
            with self.subTest(first=first, second=second):
                self.assertIn("interpolated", self.solve("warm", "--restart", first, *flows[second]))
                self.assert_same_answer(self.summary("warm"), self.summary(second))

    def test_a_changed_case_gets_its_own_answer(self) -> None:
        self.solve("first")
        changes = {
            ("--backend", "reference"): "Restarting",
            ("--precision", "double"): "Restarting",
            ("--set", "outlet.isentropic_mach=0.7"): "Restarting",
            ("--set", "inlet.total_pressure=20 bar", "--set", "inlet.total_temperature=900"): "scaled",
            ("--set", "mesh.nodes=[61,17]"): "interpolated from 41 x 13 to 61 x 17",
            ("--set", "rows.0.profile.exit_angle=-57"): "geometry",
            IN_3D: "interpolated from 41 x 13 to 33 x 9 x 9",
        }
        for options, note in changes.items():
            with self.subTest(options):
                self.assertIn(note, self.solve("warm", "--restart", "first", *options))
                self.solve("cold", *options)
                self.assert_same_answer(self.summary("warm"), self.summary("cold"))

    def test_each_bad_file_has_its_own_message(self) -> None:
        self.solve("good", "--steps", "2")
        good = self.contents("good")["solution.cgns"]
        self.bladerow("mesh", "vane.yaml", "--out", ".")
        (self.folder / "a.cgns").write_bytes(good[: len(good) // 2])
        (self.folder / "b.cgns").write_bytes(b"")
        messages = set()
        for name in ["a.cgns", "b.cgns", "missing.cgns", "mesh.cgns", "vane.yaml"]:
            said = self.solve("bad", "--restart", name, code=2)
            self.assertIn(name, said)
            messages.add(said.replace(name, ""))
        self.assertEqual(len(messages), 5, messages)
        self.assertFalse((self.folder / "bad").exists())


class NothingIsLost(ProgramTest):
    def start_endless(self, out: str) -> subprocess.Popen[str]:
        often = ("--set", "output.checkpoint_seconds=0.05")
        process = self.start(PROGRAM, "run", "vane.yaml", "--out", out, *ENDLESS, *often)
        self.wait_for(process, (self.folder / out / "checkpoint.cgns").exists)
        return process

    def test_a_signal_leaves_a_result_that_continues_exactly(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            process = self.start_endless(number.name)
            process.send_signal(number)
            self.assertIn("--restart", self.finish(process, 128 + number))
            stopped = self.summary(number.name)
            self.assertEqual(stopped["status"], "interrupted")
            self.solve("rest", "--restart", number.name, "--steps", "10")
            self.solve("whole", "--steps", str(stopped["steps"] + 10))
            self.bladerow("compare", "rest/solution.cgns", "whole/solution.cgns", "--tolerance", "0")

    def test_a_killed_run_carries_on_from_its_checkpoint(self) -> None:
        process = self.start_endless("run")
        process.kill()
        self.finish(process, -signal.SIGKILL)
        self.assertIn("checkpoint.cgns", self.solve("run", "--restart", "run"))
        self.assertEqual(self.summary("run")["status"], "converged")
        self.assertNotIn("checkpoint.cgns", self.contents("run"))

    def test_fifty_kills_leave_a_whole_result_or_none(self) -> None:
        run = self.folder / "run"
        aside = run / ".bladerow-partial"
        words = (PROGRAM, "run", "vane.yaml", "--out", "run", "--steps", "2", *IN_3D)
        process = self.start(*words)
        self.wait_for(process, run.exists)
        began = time.monotonic()
        self.finish(process)
        writing = time.monotonic() - began
        shutil.rmtree(run)
        chance = random.Random(1)
        mid_write = 0
        had_result = False
        for _ in range(50):
            shutil.rmtree(aside, ignore_errors=True)
            process = self.start(*words)
            # The writing is what matters, so the random moment is counted from its start.
            while process.poll() is None and not aside.exists():
                time.sleep(0.0002)
            time.sleep(chance.uniform(0, 1.5 * writing))
            process.kill()
            process.communicate()
            mid_write += aside.exists()
            had_result |= (run / "summary.json").exists()
            if had_result or (run / "solution.cgns").exists():
                self.bladerow("compare", "run/solution.cgns", "run/solution.cgns")
            if had_result:
                self.assertEqual(self.summary("run")["status"], "completed")
        self.assertGreater(mid_write, 0)
        self.finish(self.start(*words))
        self.assertEqual([name for name in os.listdir(run) if name.startswith(".")], [])

    def test_a_worse_run_never_replaces_a_good_one(self) -> None:
        self.solve("run")
        good = self.contents("run")
        self.assertRegex(self.solve("run", "--set", "solver.cfl=50", code=4), r"step \d+")
        self.assertEqual(
            self.contents("run"), good | {"diverged.cgns": self.contents("run")["diverged.cgns"]}
        )
        self.assertIn("diverged", self.solve("next", "--restart", "run/diverged.cgns", code=2))
        for _ in range(2):
            self.solve("run", "--set", "solver.max_steps=5", code=3)
            self.assertEqual(self.contents("run/previous"), good)

    def test_no_stale_leaves_no_summary_after_a_run_that_has_no_result(self) -> None:
        for change, code in [
            ("rows.0.pitch=wide", 2),
            ("rows.0.shape={bend_rear: -45}", 2),
            ("solver.cfl=50", 4),
        ]:
            self.solve("a", "--no-stale")
            before = {name: data for name, data in self.contents("a").items() if "/" not in name}
            self.assertIn("now in a/previous", self.solve("a", "--no-stale", "--set", change, code=code))
            self.assertEqual(self.contents("a/previous"), before)
            self.assertFalse(any((self.folder / "a" / name).exists() for name in before))
        self.assertIn("needs --out", self.bladerow("run", "vane.yaml", "--no-stale", code=2))

    def test_a_file_size_limit_keeps_the_old_result(self) -> None:
        self.solve("run")
        good = self.contents("run")
        for size in (0, 3000, len(good["solution.cgns"]) * 3 // 4):

            def limit(size: int = size) -> None:
                resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

            self.assertIn("cannot write", self.solve("run", code=5, preexec_fn=limit))
            self.assertEqual(self.contents("run"), good)

    def test_a_full_disk_keeps_the_old_result(self) -> None:
        # A 1 MB disk that exists only for these commands, filled until so many kilobytes are free.
        private = ("unshare", "--map-root-user", "--mount", "bash", "-ec")
        mount = "mkdir -p disk; mount -t tmpfs -o size=1m tmpfs disk"
        if self.start(*private, mount).wait() != 0:
            self.skipTest("this user may not mount a private disk")
        script = f"""{mount}
            "$0" run vane.yaml --out disk/run --quiet; cp -r disk/run good
            for free in 0 4 16 40 64; do
              cat /dev/zero > disk/filler 2> /dev/null || truncate -s -${{free}}K disk/filler
              "$0" run vane.yaml --out disk/run --quiet || echo "exit $?"
              diff -r good disk/run
            done"""
        said = self.finish(self.start(*private, script, PROGRAM))
        self.assertEqual((said.count("exit 5"), said.count("No space left")), (5, 5), said)

    def test_an_unwritable_folder_is_caught_before_the_first_step(self) -> None:
        self.solve("run")
        good = self.contents("run")
        # Root may write anywhere, so it plays an ordinary user, with a copy of the program in reach.
        user = {"user": 65534} if os.geteuid() == 0 else {}
        program = shutil.copy(PROGRAM, self.folder) if user else PROGRAM
        self.folder.chmod(0o755)
        (self.folder / "run").chmod(0o555)
        self.addCleanup((self.folder / "run").chmod, 0o755)
        for out in ("run", "run/below", "vane.yaml/below"):
            said = self.finish(self.start(program, "run", "vane.yaml", "--out", out, *ENDLESS, **user), 5)
            self.assertIn(f"cannot write {out}", said)
        self.assertEqual(self.contents("run"), good)
