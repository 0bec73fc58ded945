"""The command under launchers, loaders and OpenMP's settings, and the paths that shells leave."""

import os
import re
import subprocess
from pathlib import Path

from harness import MOTES, Case

CPUS = len(os.sched_getaffinity(0))


def environment(**more):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("OMP_")}
    return {**kept, **more}


class Threads(Case):
    def setUp(self):
        super().setUp()
        (self.folder / "many.yaml").write_text("motes: 1\nemitters: [{count: 300000}]\n")

    def test_binding_leaves_play_all_its_cpus(self):
        usual = self.json("run many.yaml --frames 1", env=environment())["threads"]
        bound = environment(OMP_PROC_BIND="true")
        self.assertEqual(self.json("play many.yaml --seconds 0.05", env=bound)["threads"], usual)

    def test_binding_leaves_paired_commands_all_their_cpus(self):
        count = "env -u OMP_PROC_BIND nproc >cpus; false"
        bound = environment(OMP_PROC_BIND="true")
        self.motes("compare --paired", count, count, status=2, env=bound)
        self.assertEqual(int(self.read("cpus")), CPUS)

    def test_a_limit_on_threads_is_reported(self):
        limited = environment(OMP_THREAD_LIMIT="1")
        for option in ("", "--threads 3"):
            result = self.json(f"run many.yaml --frames 1 {option}", env=limited)
            self.assertEqual(result["threads"], 1)

    def test_threads_that_cannot_start_are_no_regression(self):
        if b"libgomp" not in Path(MOTES).read_bytes():
            self.skipTest("only libgomp exits")
        huge_stacks = environment(OMP_STACKSIZE="1000000G")
        self.refuses("run many.yaml --frames 1 --threads 2", "--threads", status=4, env=huge_stacks)

    def test_play_through_the_loader(self):
        loader = re.search(rb"/lib[\w/-]*/ld-[\w.-]+", Path(MOTES).read_bytes()[:4096])[0]
        line = [loader, MOTES, "play", "many.yaml", "--seconds", "0.05"]
        env = environment(ASAN_OPTIONS="detect_leaks=0")  # it takes the loader's memory for leaks
        done = subprocess.run(line, cwd=self.folder, env=env, capture_output=True, check=True)
        self.assertIn(b"particles: 300000", done.stdout)


class Refusals(Case):
    def test_a_launcher_without_mpi(self):
        if self.json("info")["mpi"]:
            self.skipTest("this build has MPI")
        for launcher in ({"PMI_SIZE": "2"}, {"PMIX_RANK": "0", "SLURM_NTASKS": "4"}):
            line = "run clock.yaml --frames 1 --out out/f.ply"
            self.refuses(line, "give each its --shard", env=environment(**launcher))
            self.assertEqual(self.files(), [])
        self.motes("run clock.yaml --frames 1 --shard 1/2", env=environment(PMI_SIZE="2"))
        self.motes("run clock.yaml --frames 1", env=environment(PMI_SIZE="1"))

    def test_too_many_agents_in_all(self):
        crowd = "- {count: 6e7, agent: {type: walker}}\n"
        (self.folder / "crowd.yaml").write_text("motes: 1\nemitters:\n" + crowd * 2)
        self.refuses(
            "check crowd.yaml", "crowd.yaml:4: the emitters need room for 120000000 agents"
        )

    def test_what_the_shell_has_not_expanded(self):
        for start in ("~", "~me", "$HIP", "${JOB}"):
            self.refuses(f"run clock.yaml --frames 1 --out {start}/f.#.ply", f"expanded '{start}'")
            self.refuses(f"run clock.yaml --checkpoint {start}/c", f"expanded '{start}'")
            self.assertFalse((self.folder / start).exists())


class Patterns(Case):
    def test_places_for_the_frame_number(self):
        for pattern, name in {
            "take#2.####.ply": "take#2.0007.ply",
            "take#b.$F2.ply": "take#b.07.ply",
            "f.${F4}x.ply": "f.0007x.ply",
            "g.${F}.ply": "g.7.ply",
            "h.#.ply": "h.7.ply",
        }.items():
            self.motes("run clock.yaml --frames 7 --out", f"out/{pattern}")
            self.assertIn(name, self.files())
