"""Manifests, --skip-existing and shards."""

import fcntl
import json
import os
import time

import numpy as np
from harness import Case

POINTS = """ply
format ascii 1.0
element vertex 5
property float x
property float y
property float z
property float radius
end_header
""" + "".join(f"{i} 0 0 {i + 1}\n" for i in range(5))


class Farm(Case):
    def manifest(self, folder="out"):
        return json.loads(self.read(f"{folder}/f.npy.manifest.json"))


class Manifests(Farm):
    def test_it_describes_the_shot(self):
        shot = "fountain.yaml --fps 24000/1001 --set emitters.water.rate=300"
        self.motes(f"run {shot} --frames 8-12x2 --out out/f.#.npy")
        manifest = self.manifest()
        self.assertEqual(self.files(), ["f.10.npy", "f.12.npy", "f.8.npy", "f.npy.manifest.json"])
        self.assertEqual(manifest["version"], self.json("info")["version"])
        self.assertEqual(manifest["fps"], [24000, 1001])
        self.assertEqual(manifest["scene"]["emitters"][0]["rate"], 300)
        self.assertEqual([entry["frame"] for entry in manifest["frames"]], [8, 10, 12])
        for entry in manifest["frames"]:
            file = self.folder / "out" / entry["file"]
            self.assertEqual(entry["bytes"], file.stat().st_size)
            self.assertEqual(entry["particles"], len(np.load(file)))
            alone = self.json(f"run {shot} --frames {entry['frame']}")
            self.assertEqual(entry["hash"], alone["hash"])

    def test_its_scene_runs_again_whatever_the_spelling(self):
        name = 'a "b", \\ \t é", "frame": '
        changes = [f"emitters.0.name={json.dumps(name)}", "seed=0x1F", "emitters.0.rate=1_000"]
        changes += ["emitters.0.radius=.5", "emitters.0.mass=+2.", "time={governor: false}"]
        sets = [f"--set={change}" for change in changes]
        self.motes("run fountain.yaml --frames 9 --out out/f.#.npy", *sets)
        self.assertEqual(self.manifest()["scene"]["emitters"][0]["name"], name)
        (self.folder / "again.json").write_text(json.dumps(self.manifest()["scene"]))
        self.motes("run again.json --frames 9 --out again/f.#.npy")
        self.assertEqual(self.manifest("again"), self.manifest())

    def test_any_file_name_is_listed_and_found(self):
        stem = 'é"\\, "frame": 1'
        for skipped in 0, 2:
            line = "run clock.yaml --frames 1-2 --skip-existing --out"
            self.assertEqual(self.json(line, f"{stem}.#.npy")["skipped"], skipped)
        frames = json.loads(self.read(f"{stem}.npy.manifest.json"))["frames"]
        self.assertEqual([entry["file"] for entry in frames], [f"{stem}.1.npy", f"{stem}.2.npy"])

    def test_jobs_at_once_write_what_one_job_does(self):
        shot = "run fountain.yaml --set emitters.0.rate=100"
        for shard in "0/2", "1/2":
            self.motes(f"{shot} --frames 0-47 --shard {shard} --out one/f.#.npy --isa scalar")
        jobs = [
            self.start(f"{shot} --frames {first}-47x12 --shard {shard} --out out/f.#.npy")
            for first in range(12)
            for shard in ("0/2", "1/2")
        ]
        for job in jobs:
            _, err = job.communicate(timeout=120)
            self.assertEqual(job.returncode, 0, err)
        self.assertEqual(len(self.manifest()["frames"]), 96)
        self.assertEqual(self.contents("out"), self.contents("one"))

    def test_two_shots_cannot_share_their_frames(self):
        first = self.start("run clock.yaml --frames 0-2000000000x50000 --out out/f.#.npy")
        self.wait_for((self.folder / "out/f.npy.manifest.json").exists)
        other = self.start("run clock.yaml --set seed=1 --frames 0-9999999x50000 --out out/f.#.npy")
        self.wait_for(lambda: 2 in (first.poll(), other.poll()))
        first.kill()
        other.kill()
        self.assertIn("is writing the same frames", first.communicate()[1] + other.communicate()[1])


class SkipExisting(Farm):
    shot = "run fountain.yaml --frames 1-6 --out out/f.#.npy"

    def setUp(self):
        super().setUp()
        self.hash = self.json(self.shot)["hash"]
        self.expected = self.contents("out")

    def test_only_missing_and_cut_frames_are_written(self):
        (self.folder / "out/f.2.npy").unlink()
        os.truncate(self.folder / "out/f.4.npy", 100)
        kept = (self.folder / "out/f.3.npy").stat().st_ino
        result = self.json(f"{self.shot} --skip-existing")
        self.assertEqual((result["files"], result["skipped"], result["hash"]), (2, 4, self.hash))
        self.assertEqual(self.contents("out"), self.expected)
        self.assertEqual((self.folder / "out/f.3.npy").stat().st_ino, kept)

    def test_another_shot_is_refused(self):
        for change in "--set seed=1", "--fps 25", "--attributes id", "--up z", "--unit cm":
            self.refuses(f"{self.shot} --skip-existing {change}", "from a different scene")
        self.assertEqual(self.contents("out"), self.expected)

    def test_frames_of_unknown_origin_are_refused(self):
        manifest = self.folder / "out/f.npy.manifest.json"
        text = manifest.read_text()
        for damaged in text[:300], text.replace("},", "", 1), "", "\0":
            manifest.write_text(damaged)
            self.refuses(f"{self.shot} --skip-existing", "is damaged")
        manifest.unlink()
        self.refuses(f"{self.shot} --skip-existing", "f.npy.manifest.json is missing")

    def test_another_tool_may_have_saved_the_manifest(self):
        manifest = self.folder / "out/f.npy.manifest.json"
        document = {**self.manifest(), "unit": 1.0}
        for indent, encoding in (None, "utf-8"), ("\t", "utf-8-sig"):
            text = json.dumps(document, indent=indent, sort_keys=True)
            manifest.write_text(text, encoding, newline="\r\n")
            self.assertEqual(self.json(f"{self.shot} --skip-existing")["skipped"], 6)

    def test_frames_left_by_an_earlier_scene_are_replaced(self):
        self.motes("run fountain.yaml --set seed=1 --frames 2-3 --out out/f.#.npy")
        _, err = self.motes(f"{self.shot} --set seed=1 --skip-existing")
        self.assertIn("4 existing files were written again", err)
        self.motes("run fountain.yaml --set seed=1 --frames 1-6 --out new/f.#.npy")
        self.assertEqual(self.contents("out"), self.contents("new"))

    def test_the_manifest_comes_before_the_first_frame(self):
        """Or a kill between the two would leave a frame that the retry refuses."""
        (self.folder / "new").mkdir()
        os.mkfifo(self.folder / "new/pipe.npy")
        process = self.start("run fountain.yaml --frames 48 --out new/pipe.npy --out new/f.npy")
        with (self.folder / "new/pipe.npy").open("rb"):  # too small for the frame, so the run waits
            process.kill()
            process.communicate()
        left = [".motes-0.claim", "f.npy.manifest.json", "pipe.npy"]
        self.assertEqual(self.files("new"), left)
        (self.folder / "new/f.npy").touch()
        _, err = self.motes("run fountain.yaml --frames 48 --out new/f.npy --skip-existing")
        self.assertIn("written again", err)

    def test_only_dead_jobs_lose_their_temporary_files(self):
        names = [f".motes-0-{job}-0.tmp" for job in range(3)]
        for name, age in zip(names, (3600, 3600, 0), strict=True):
            (self.folder / "out" / name).touch()
            os.utime(self.folder / "out" / name, (time.time() - age,) * 2)
        with (self.folder / "out" / names[1]).open() as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            self.motes(self.shot)
        self.assertEqual([name for name in self.files() if name.startswith(".")], names[1:])

    def test_every_output_sweeps_before_it_adds_a_temporary_file(self):
        """Or kills in a row would pile them up."""
        for options in (
            "play fountain.yaml --seconds 0.01 --events left/e.csv",
            "play fountain.yaml --seconds 0.01 --plot left/p.svg",
            "play fountain.yaml --seconds 0.01 --record left/r",
        ):
            stale = self.folder / "left/.motes-0-1-0.tmp"
            stale.parent.mkdir(exist_ok=True)
            stale.touch()
            os.utime(stale, (time.time() - 3600,) * 2)
            self.motes(options)
            self.assertFalse(stale.exists(), options)


class Shards(Farm):
    def test_shards_add_up(self):
        whole = self.json("run fountain.yaml --frames 40")
        for count in 2, 7:
            parts = [
                self.json(f"run fountain.yaml --frames 40 --shard {i}/{count}")
                for i in range(count)
            ]
            total = sum(int(part["hash"], 16) for part in parts) % 2**64
            self.assertEqual(f"{total:016x}", whole["hash"])
            self.assertEqual(sum(part["particles"] for part in parts), whole["particles"])
            for part in parts:
                self.assertAlmostEqual(part["born"], whole["born"] / count, delta=1)

    def test_points_keep_their_own_attributes(self):
        (self.folder / "p.ply").write_text(POINTS)
        (self.folder / "p.yaml").write_text(
            "motes: 1\nemitters: [{shape: {type: points, file: p.ply}}]"
        )
        self.motes("run p.yaml --frames 0 --shard 1/2 --out f.npy")
        frame = np.load(self.folder / "f.shard1of2.npy")
        self.assertEqual(frame["position"][:, 0].tolist(), [1, 3])
        self.assertEqual(frame["radius"].tolist(), [2, 4])

    def test_refusals(self):
        for shard in "2/2", "1", "/2", "1/", "-1/2", "0/0", "0/65537", "0/2/3", "a/b":
            self.refuses(f"run clock.yaml --shard={shard}", "--shard must be I/N")
        self.refuses("run clock.yaml --shard 0/2 --set capacity=9", "cannot be split into shards")
        family = "--set=emitters=[{name: a, count: 1}, {parent: a, rate: 1}]"
        self.motes("run clock.yaml --shard 0/1", family)
        _, err = self.motes("run clock.yaml --shard 0/2", family, status=2)
        self.assertIn("its particles depend on each other", err)
