import os
import re
import subprocess
from pathlib import Path

from harness import Case


class Usage(Case):
    def test_the_manual_has_every_option_of_the_help(self):
        manual = (Path(__file__).parents[2] / "docs/cli.md").read_text(encoding="utf-8")
        commands = re.findall(r"^  ([a-z]+) ", self.motes("--help")[0], re.MULTILINE)
        self.assertLessEqual({"run", "play", "bench", "check", "info"}, set(commands))
        for command in commands:
            text = self.motes(f"{command} --help")[0]
            for option in re.findall(r"^  (--[a-z-]+)", text, re.MULTILINE):
                self.assertIn(f"`{option}", manual)

    def test_bad_usage_names_the_cause(self):
        for line, message in {
            "": "give a command",
            "rnu": "did you mean 'run'",
            "run": "SCENE is missing",
            "run lost.yaml": "lost.yaml: No such file",
            "run .": "Is a directory",
            "run clock.yaml more.yaml": "unexpected argument 'more.yaml'",
            "run clock.yaml --frmaes=3": "did you mean '--frames'",
            "run clock.yaml -x": "unknown option '-x'",
            "run clock.yaml --out": "--out needs a value",
            "run clock.yaml --out --frames 3": "--out needs a value",
            "run clock.yaml --frames 5-2": "ends before it starts",
            "run clock.yaml --frames 1-5x0": "--frames must be",
            "run clock.yaml --frames 1.5": "--frames must be",
            "run clock.yaml --frames 99999999999": "--frames must be",
            "run clock.yaml --frames -1": "time.start_frame",
            "run clock.yaml --fps 0": "--fps must be",
            "run clock.yaml --fps 23,976": "--fps must be",
            "run clock.yaml --threads -1": "--threads must be",
            "run clock.yaml --isa mmx": "unknown instruction set",
            "run clock.yaml --frames 1-2 --out out/f.npy": "put #### in the name",
            "run clock.yaml --out out/#.npy --out out/#.txt": ".npy, .ply, .png",
            "run clock.yaml --set emitters.0.count=1e15": "--set emitters.0.count=1e15: count",
            "play": "give a SCENE or --replay",
            "play clock.yaml --seconds nan": "--seconds must be",
            "play clock.yaml --watch 0": "needs --trace",
            "play clock.yaml --frame-times t --load-ms 1": "for a live loop",
            "bench clock.yaml --substeps 0": "--substeps must be",
        }.items():
            self.refuses(line, message)
        self.assertEqual(self.files(), [])

    def test_a_missing_isa_is_refused(self):
        missing = {"avx2", "neon"} - set(self.json("info")["isas"])
        self.refuses(f"check clock.yaml --isa {missing.pop()}", "cannot run it")

    def test_json_holds_any_path_and_any_failure(self):
        name = os.fsdecode(b'a"\\\n\xc3\xa9\xff.yaml')
        (self.folder / name).write_bytes(self.read("clock.yaml"))
        self.assertEqual(self.json("check", name)["scene"], 'a"\\\né\ufffd.yaml')
        self.assertIn("unknown option", self.json("check --what", status=2)["error"])

    def test_a_result_that_cannot_be_written_is_a_failure(self):
        with Path("/dev/full").open("r+b", buffering=0) as full:
            _, err = self.motes("info", status=3, stdout=full)
        self.assertIn("standard output: No space left", err)


class Check(Case):
    def test_a_huge_scene_takes_little_memory(self):
        process = self.start(
            "check clock.yaml --set emitters.0.count=1e8", stdout=subprocess.DEVNULL, stderr=None
        )
        _, status, usage = os.wait4(process.pid, 0)
        self.assertEqual(status, 0)
        self.assertLess(usage.ru_maxrss, 200_000)  # KiB; the particles would take 3 GB

    def test_it_refuses_what_run_refuses(self):
        for emitter in [
            "{count: 2000000001}",
            "{capacity: 2000000001}",
            "{rate: 1e9, life: 100}",
            "{rate: 1e12}",
            "{life: 1e9}",
            "{mass: 0}",
        ]:
            messages = [
                self.motes(f"{command} clock.yaml --set", f"emitters.0={emitter}", status=2)[1]
                for command in ("check", "run")
            ]
            self.assertEqual(*messages)
