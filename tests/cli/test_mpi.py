"""Three ranks under Open MPI's $MPIRUN, on this machine alone."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

from harness import MOTES, Case

LAUNCH = [os.environ["MPIRUN"], "--allow-run-as-root", "--host", "localhost:3", "--bind-to", "none"]
LOCAL = {
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",  # containers forbid the others
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_plm": "isolated",
    "PMIX_MCA_ptl_tcp_if_include": "lo",
}
SHOT = "run fountain.yaml --out out/f.#.usdc"


class Ranks(Case):
    def launch(self, line, *more, count=3):
        process = subprocess.Popen(
            [*LAUNCH, "-n", str(count), MOTES, *line.split(), *more],
            cwd=self.folder,
            env={**os.environ, **LOCAL},
            text=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        self.addCleanup(process.terminate)
        return process

    def ranks(self, line, *more, status=0, count=3):
        process = self.launch(line, *more, count=count)
        out, err = process.communicate(timeout=120)
        self.assertEqual(process.returncode, status, err)
        return out, err

    def test_ranks_write_what_shards_do(self):
        out, err = self.ranks(f"{SHOT} --frames 1-9 --json")
        result, found = json.loads(out), self.contents("out")
        whole = self.json("run fountain.yaml --frames 9")
        for key in "hash", "particles", "born", "steps":
            self.assertEqual(result[key], whole[key])
        self.assertEqual((result["ranks"], result["frames"], result["files"]), (3, 9, 27))
        self.assertLessEqual(result["threads"], max(3, whole["threads"]))
        self.assertEqual(err.count("Progress: 100%"), 1)
        self.assertEqual(self.read("out/f.usda").count(b'"shard'), 3)
        shutil.rmtree(self.folder / "out")
        for shard in range(3):
            self.motes(f"{SHOT} --frames 1-9 --shard {shard}/3")
        self.assertEqual(found, self.contents("out"))

    def test_ranks_with_older_checkpoints_catch_up(self):
        self.ranks(f"{SHOT} --frames 1-9 --checkpoint c")
        self.motes("run fountain.yaml --frames 4 --shard 1/3 --checkpoint c.shard1of3")
        (self.folder / "c.shard2of3").unlink()
        out, _ = self.ranks(f"{SHOT} --frames 1-12 --resume c --skip-existing --json")
        result = json.loads(out)
        self.assertEqual(result["hash"], self.json("run fountain.yaml --frames 12")["hash"])
        self.assertEqual((result["files"], result["skipped"]), (9, 27))

    def test_a_failure_in_one_rank_stops_all(self):
        (self.folder / "out/f.shard2of3.5.usdc").mkdir(parents=True)
        out, err = self.ranks(f"{SHOT} --frames 1-2000000000 --json", status=3)
        self.assertEqual(err.count("motes: "), 1)
        self.assertIn("rank 2: cannot write out/f.shard2of3.5.usdc", json.loads(out)["error"])

    def test_ranks_must_have_one_scene(self):
        third = [":", "-n", "1", MOTES, "run", "fountain.yaml"]
        _, err = self.ranks("run clock.yaml", *third, status=2, count=2)
        self.assertEqual(err.count("the ranks have different scenes"), 1)
        third = [":", "-n", "1", MOTES, "run", "clock.yaml", "--out", "out/b.#.ply"]
        _, err = self.ranks("run clock.yaml --out out/a.#.ply", *third, status=2, count=2)
        self.assertIn("different scenes or options", err)
        self.assertEqual(self.files(), [])

    def test_a_signal_to_one_rank_saves_all(self):
        process = self.launch("run fountain.yaml --frames 2000000000 --checkpoint out/c")
        self.assertEqual(process.stderr.readline(), "Progress: 0%\n")
        children = Path(f"/proc/{process.pid}/task").glob("*/children")
        ranks = [int(pid) for file in children for pid in file.read_text().split()]
        os.kill(ranks[-1], signal.SIGTERM)
        process.communicate(timeout=60)
        self.assertEqual(process.returncode, 128 + signal.SIGTERM)
        self.assertEqual(self.files(), [f"c.shard{rank}of3" for rank in range(3)])

    def test_mpi_does_not_start_outside_mpirun(self):
        broken = {**os.environ, "OMPI_MCA_pml": "no_such_component"}
        self.assertEqual(self.json("run clock.yaml", env=broken)["ranks"], 1)
        self.assertTrue(self.json("info")["mpi"])
