"""Needs valgrind, the ARM compiler, and $MOTES_GATE: the folder that holds gate_workload."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPTS = Path(__file__).parents[2] / "bench/gate"

ROOTS = """
typedef float vf __attribute__((vector_size(16)));
void roots(vf *x, int count) {
    for (int i = 0; i < count; i++) {
        vf v = x[i] + 1;
        for (int k = 0; k < SPLIT; k++) v[k] = __builtin_sqrtf(v[k]);
        x[i] = v * v + v;
    }
}
"""


class Gate(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.baseline = Path(folder.name) / "baseline.json"

    def gate(self, program, *options, status):
        workload = Path(os.environ["MOTES_GATE"]) / program
        command = [sys.executable, SCRIPTS / "instructions.py", workload, *options]
        command += ["--baseline", self.baseline]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def test_a_planted_slowdown_is_caught_where_it_is(self):
        cases = ("--only=smoke", "--only=export")
        self.gate("gate_workload", *cases, "--update", status=0)
        out = self.gate("gate_planted", *cases, status=1)
        self.assertRegex(out, r"\nsmoke .*%  FAILED\n")
        self.assertRegex(out, r"\nexport .* \+0.0%\n")

    def test_the_limit_is_five_per_cent_and_no_baseline_is_no_pass(self):
        cases = ("--only=ballistic", "--only=export")
        self.gate("gate_workload", *cases, "--update", status=0)
        ((build, counts),) = json.loads(self.baseline.read_text()).items()
        lower = {"ballistic": counts["ballistic"] / 1.051, "export": counts["export"] / 1.049}
        self.baseline.write_text(json.dumps({build: lower}))
        out = self.gate("gate_workload", *cases, status=1)
        self.assertRegex(out, r"\nballistic .* \+5.1%  FAILED\nexport .* \+4.9%\n")
        self.baseline.write_text(json.dumps({"another compiler": counts}))
        self.assertIn("no baseline", self.gate("gate_workload", cases[0], status=1))

    def test_a_neon_loop_that_works_lane_by_lane_is_found(self):
        target = self.baseline.with_name("roots.o")
        compiler = [
            "aarch64-linux-gnu-gcc",
            "-O3",
            "-fno-tree-vectorize",
            "-fno-math-errno",
            "-c",
            "-xc",
            "-",
        ]
        for split, status in ((0, 0), (4, 1)):
            subprocess.run(
                [*compiler, f"-DSPLIT={split}", "-o", target], input=ROOTS.encode(), check=True
            )
            command = [sys.executable, SCRIPTS / "neon_loops.py", target]
            done = subprocess.run(command, capture_output=True, text=True)
            self.assertEqual(done.returncode, status, done.stderr)
            self.assertRegex(done.stdout, rf"`roots` . 1 . \d+ . 0 . 0 . {split} ")


if __name__ == "__main__":
    unittest.main()
