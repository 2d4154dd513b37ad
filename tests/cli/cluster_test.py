"""What a cluster does to a run: disks without locks, control groups and Slurm's launcher."""

import os
import re
import resource
import shutil
from pathlib import Path

from program import IN_3D, PROGRAM, RANKS, ProgramTest

CPU = ("--backend", "cpu")
BRIEF = (*CPU, "--steps", "4")
JOB = "slurm/job_7"
# For each version: what /proc/self/cgroup says, and limits of 200 MB and one core above the process's group.
GROUPS = {
    "v2": (
        f"0::/{JOB}/step_0/task_0\n",
        {
            f"{JOB}/memory.max": "200000000",
            f"{JOB}/cpu.max": "100000 100000",
            f"{JOB}/step_0/task_0/memory.max": "max",
            f"{JOB}/step_0/task_0/cpu.max": "max 100000",
        },
    ),
    "v1": (
        f"5:cpuset:/\n4:memory:/{JOB}/step_0\n3:cpu,cpuacct:/{JOB}/step_0\n0::/\n",
        {
            f"memory/{JOB}/memory.limit_in_bytes": "200000000",
            f"memory/{JOB}/step_0/memory.limit_in_bytes": "9223372036854771712",
            f"cpu,cpuacct/{JOB}/cpu.cfs_quota_us": "50000",
            f"cpu,cpuacct/{JOB}/cpu.cfs_period_us": "50000",
            f"cpu,cpuacct/{JOB}/step_0/cpu.cfs_quota_us": "-1",
            f"cpu,cpuacct/{JOB}/step_0/cpu.cfs_period_us": "100000",
        },
    ),
    "a container that sees only its own group": (
        "4:memory:/docker/ab12\n3:cpuacct,cpu:/docker/ab12\n",
        {
            "memory/memory.limit_in_bytes": "200000000",
            "cpu/cpu.cfs_quota_us": "30000",
            "cpu/cpu.cfs_period_us": "100000",
        },
    ),
}


def environment(**added: str) -> dict[str, str]:
    return {key: value for key, value in os.environ.items() if not key.startswith(("SLURM", "OMP_"))} | added


class ClusterTest(ProgramTest):
    def mocked(self, **added: str) -> dict[str, str]:
        library = self.folder / "mock.so"
        if not library.exists():
            source = Path(__file__).with_name("cluster_mock.c")
            self.finish(self.start(os.environ.get("CC", "cc"), "-shared", "-fPIC", source, "-o", library))
        return environment(LD_PRELOAD=str(library), ASAN_OPTIONS="verify_asan_link_order=0", **added)

    def in_group(self, name: str, listing: str, limits: dict[str, str]) -> dict[str, str]:
        files = {f"sys/fs/cgroup/{path}": text for path, text in limits.items()}
        for path, text in (files | {"proc/self/cgroup": listing}).items():
            file = self.folder / name / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text.rstrip() + "\n")
        return self.mocked(MOCK_ROOT=str(self.folder / name))

    def test_a_disk_without_locks_keeps_the_result_and_restarts_from_it(self) -> None:
        self.solve("straight", *CPU, "--steps", "8")
        for error in ("37", "524"):
            with self.subTest(errno=error):
                env = self.mocked(MOCK_FLOCK_ERRNO=error, HDF5_USE_FILE_LOCKING="BEST_EFFORT")
                self.solve(error, *BRIEF, env=env)
                self.solve(error, *BRIEF, "--restart", error, env=env)
                results = ("straight/solution.cgns", f"{error}/solution.cgns")
                self.bladerow("compare", *results, "--tolerance", "0", env=env)

    def test_a_mesh_beyond_the_jobs_memory_is_refused_before_it_is_allocated(self) -> None:
        def without_room() -> None:  # for the 720 MB of points
            if os.environ.get("BLADEROW_SANITIZE") != "ON":
                resource.setrlimit(resource.RLIMIT_DATA, (300_000_000, 300_000_000))

        large = ("vane.yaml", *IN_3D, "--set", "mesh.nodes=[750,200,200]")
        for name, group in GROUPS.items():
            env = self.in_group(name, *group)
            for command in (("run", *CPU), ("mesh",), ("check", *CPU)):
                with self.subTest(group=name, command=command[0]):
                    said = self.bladerow(*command, *large, code=2, env=env, preexec_fn=without_room)
                    self.assertRegex(said, r"mesh.nodes.* host memory, and 0.20 GB is there")
            self.assertFalse((self.folder / "results").exists())
            self.solve("small", *BRIEF, env=env)

    def test_the_memory_that_check_asks_for_is_what_a_run_takes(self) -> None:
        if os.environ.get("BLADEROW_SANITIZE") == "ON":
            return  # whose own memory would be counted

        def peak(*words: str) -> float:
            process = self.start(PROGRAM, "run", *words, "--steps", "4", "--set", "output.fields=false")
            return os.wait4(process.pid, 0)[2].ru_maxrss * 1024 / 1e6

        program = peak("vane.yaml", *CPU)
        for options, real in (
            (CPU, 4),
            ((*CPU, "--precision", "double"), 8),
            (("--backend", "reference"), 8),
        ):
            with self.subTest(options=options):
                words = ("vane.yaml", *IN_3D, "--set", "mesh.nodes=[145,49,41]", *options)
                asked = float(re.findall(r"Memory needed: ([\d.]+) MB", self.bladerow("check", *words))[0])
                held = 5 * 5 * real * 145 * 49 * 41 / 1e6  # the flows that a long run extrapolates from
                self.assertAlmostEqual(asked / (peak(*words) + held - program), 1.05, delta=0.15)

    def test_threads_keep_to_the_jobs_quota_unless_they_are_asked_for(self) -> None:
        cores = len(os.sched_getaffinity(0))
        self.assertIn(f", {cores} thread", self.solve("out", *BRIEF, env=self.in_group("free", "0::/", {})))
        for name, group in GROUPS.items():
            with self.subTest(group=name):
                env = self.in_group(name, *group)
                self.assertIn(", 1 thread,", self.solve("out", *BRIEF, env=env))
                self.assertIn(", 1 thread,", self.bladerow("check", "vane.yaml", *CPU, env=env))
                self.assertIn(", 3 threads,", self.solve("out", *BRIEF, "--threads", "3", env=env))
                self.assertIn(", 3 threads,", self.solve("out", *BRIEF, env=env | {"OMP_NUM_THREADS": "3"}))

    def test_ranks_divide_the_cores_that_they_may_use(self) -> None:
        if "MPI" not in self.bladerow("--version") or not shutil.which("mpirun"):
            self.skipTest("no MPI")
        two = set(sorted(os.sched_getaffinity(0))[:2])
        process = self.start(
            *(*RANKS, "2", PROGRAM, "run", "vane.yaml", *BRIEF),
            env=environment(),
            preexec_fn=lambda: os.sched_setaffinity(0, two),
        )
        self.assertIn(", 1 thread,", self.finish(process))

    def test_tasks_of_srun_without_mpi_do_not_all_run_into_one_folder(self) -> None:
        job = {"SLURM_JOB_ID": "7", "SLURM_NTASKS": "4", "SLURM_PROCID": "0"}
        step = job | {"SLURM_STEP_ID": "0", "SLURM_STEP_NUM_TASKS": "4"}
        for task in (step, step | {"SLURM_PROCID": "3"}, job | {"SLURM_PROCID": "1"}):
            env = environment(**task)
            self.assertIn("--mpi=pmix", self.solve("out", *BRIEF, code=2, env=env))
            self.bladerow("sweep", "vane.yaml", "--vary", "inlet.flow_angle=10,20", code=2, env=env)
            self.bladerow("--version", env=env)
        self.assertEqual(list(self.contents()), ["vane.yaml"])
        for name, alone in {
            "batch script": job,
            "srun -n 1": step | {"SLURM_STEP_NUM_TASKS": "1"},
            "srun --pty": step | {"SLURM_PTY_PORT": "40001"},
            "a case for each task": step | {"BLADEROW_NO_MPI": "1"},
        }.items():
            self.solve(name, *BRIEF, env=environment(**alone))
            self.assertEqual(self.summary(name)["steps"], 4)
