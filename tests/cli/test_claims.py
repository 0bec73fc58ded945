"""What a job checks and claims before it starts, and how it is tried again."""

import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
from harness import MOTES, Case

MESH = """ply
format ascii 1.0
element vertex 1
property float x
property float y
property float z
end_header
0 0 0
"""
FOREVER = "--frames 2000000000"  # a pre-roll that no test outlasts


class Claims(Case):
    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def tree(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def refuses_untouched(self, line, message, status=2):
        before = self.tree()
        self.refuses(line, message, status)
        self.assertEqual(self.tree(), before, line)

    def start_stepping(self, line, **options):
        process = self.start(line, "--threads=1", **options)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        self.assertIn("Progress:", process.stderr.readline())
        return process

    def listed(self, name="out/f.usdc.manifest.json"):
        return [entry["frame"] for entry in json.loads(self.read(name))["frames"]]

    def indexed(self, name="out/f.usda"):
        return [int(n) for n in re.findall(rb"\.(\d+)\.(?:usdc|vtu)", self.read(name))]


class UsersFiles(Claims):
    def test_an_index_or_manifest_spares_a_file_of_its_name(self):
        for name, text, kind in (
            ("f.usda", '#usda 1.0\ndef Xform "set" {}\n', "usdc"),
            ("f.manifest.usda", "#usda 1.0\n", "usdc"),
            ("f.pvd", '<?xml version="1.0"?>\n<VTKFile type="Collection"/>\n', "vtu"),
            ("f.npy.manifest.json", '{"assets": []}', "npy"),
        ):
            for shard in range(2):
                self.motes(f"run clock.yaml --frames 1 --shard {shard}/2 --out p/f.#.{kind}")
            self.write(name, text)
            self.refuses_untouched(f"run clock.yaml {FOREVER} --out f.#.{kind}", f"replace {name}")
            self.refuses_untouched(f"merge p/f.#.{kind} --shards 2 --out f.#.{kind}", name)
            (self.folder / name).unlink()

    def test_an_index_with_a_prim_added_is_the_users(self):
        self.motes("run clock.yaml --frames 1 --out f.#.usdc")
        self.write("f.usda", self.read("f.usda").decode() + 'def Camera "shot" {}\n')
        self.refuses_untouched("run clock.yaml --frames 2 --out f.#.usdc", "replace f.usda")

    def test_no_output_replaces_an_input_or_another_output(self):
        self.write("m.0007.ply", MESH)
        self.write("s.yaml", "motes: 1\nemitters: [{shape: {type: points, file: m.0007.ply}}]")
        self.write("times", "0.02\n")
        self.write("notes", "mine")
        (self.folder / "link").symlink_to("s.yaml")
        self.motes("run s.yaml --frames 1 --checkpoint c.3.npy")
        self.motes("play s.yaml --frame-times times --record log")
        cases = {
            "run s.yaml --frames 0-2000000000 --out m.####.ply": "a file that the scene reads",
            "run s.yaml --checkpoint new/../m.0007.ply": "a file that the scene reads",
            "run s.yaml --checkpoint notes": "not a motes checkpoint",
            "run s.yaml --out c.#.npy --resume c.3.npy": "the checkpoint of --resume",
            "run s.yaml --out new/#.npy --checkpoint ./new/77.npy": "would both be written",
            "run s.yaml --out f.#.usdc --checkpoint f.usda": "would both be written",
            "run s.yaml --out f.#.usdc --out f_#.usdc": "would both be written",
            "play s.yaml --trace t --plot ./t": "would both be written",
            "play s.yaml --frame-times times --trace times": "--frame-times",
            "play --replay log --plot log": "--replay",
        }
        for option in "record", "trace", "events", "plot":
            cases[f"play s.yaml --{option} link"] = "would replace the scene"
        for line, message in cases.items():
            self.refuses_untouched(line, message)

    def test_a_read_only_frame_is_kept(self):
        line = "run clock.yaml --frames 1-3 --out f.#.npy"
        for shard in "0/1", "0/2", "1/2":
            self.motes(f"{line} --shard {shard}")
        (self.folder / "f.3.npy").chmod(0o444)
        self.refuses_untouched(f"{line} --set seed=1", "f.3.npy would replace a read-only file")
        self.refuses_untouched("merge f.#.npy --shards 2", "read-only")
        self.refuses_untouched("merge f.#.npy --shards 2 --out f.shard0of2.#.npy", "a shard")
        self.assertEqual(self.json(f"{line} --skip-existing")["skipped"], 3)

    def test_a_file_with_a_frames_name_is_replaced_only_if_it_is_a_frame(self):
        kinds = "usdc", "vtu", "npy", "ply", "png", "bgeo", "bgeo.gz"
        line = "run fountain.yaml --frames 1-2 " + " ".join(f"--out f.#.{kind}" for kind in kinds)
        for more in "", "--set seed=1", "--shard 0/2", "--shard 0/2 --up z":
            self.motes(f"{line} {more}")
            for kind in kinds:
                (self.folder / f"f.{kind}.manifest.json").unlink()
        for kind in kinds:
            os.truncate(self.folder / f"f.1.{kind}", 100)
        self.motes(line)
        np.save(self.folder / "g.2.npy", np.eye(3))
        self.write("g.2.ply", MESH)
        (self.folder / "g.2.usdc").write_bytes(self.read("f.2.usdc").replace(b"\0fx\0", b"\0me\0"))
        for kind in kinds:
            if not (self.folder / f"g.2.{kind}").exists():
                self.write(f"g.2.{kind}", "mine")
            for out in f"1-3 --out g.#.{kind}", f"1 --out g.2.{kind}":
                self.refuses_untouched(f"run clock.yaml --frames {out}", f"replace g.2.{kind}, wh")

    def test_an_unwritable_output_is_found_before_the_preroll(self):
        (self.folder / "f.npy").mkdir()
        for out, cause in ("clock.yaml/f.npy", "Not a directory"), ("f.npy", "Is a directory"):
            self.refuses_untouched(f"run clock.yaml {FOREVER} --out {out}", cause, 3)


class OneShot(Claims):
    def test_a_running_job_holds_its_outputs_and_a_dead_one_does_not(self):
        first = self.start_stepping(f"run clock.yaml {FOREVER} --out out/f.#.usdc --checkpoint c")
        line = "run clock.yaml --frames 1"
        self.refuses_untouched(f"{line} --set seed=1 --out out/f.#.usdc", "its own --out")
        self.refuses_untouched(f"{line} --out out/f_#.usdc", "its own --out")
        self.refuses_untouched(f"{line} --set seed=1 --checkpoint c", "its own --checkpoint")
        self.motes(f"{line} --out out/f.#.usdc")
        self.refuses(f"{line} --unit cm --out out/f.#.usdc", "its own --out")
        first.kill()
        first.wait()
        self.motes(f"{line} --set seed=1 --out out/f.#.usdc --checkpoint c")
        self.assertEqual(list(self.folder.rglob(".*")), [])

    def test_of_jobs_started_together_one_writes(self):
        """Each stops at a pipe after its frame, so that none ends before the others have tried."""
        os.mkfifo(self.folder / "pipe.npy")
        line = "run fountain.yaml --frames 2 --threads 1 --set seed="
        for turn in range(5):
            outs = f"--out o{turn}/f.#.npy --out pipe.npy"
            jobs = [self.start(f"{line}{seed} {outs}") for seed in range(4)]
            self.wait_for(lambda jobs=jobs: sum(job.poll() == 2 for job in jobs) == 3)
            self.read("pipe.npy")
            for job in jobs:
                job.communicate(timeout=60)
            self.motes(f"{line}{[job.returncode for job in jobs].index(0)} --out a{turn}/f.#.npy")
            self.assertEqual(self.contents(f"o{turn}"), self.contents(f"a{turn}"))

    def test_a_finished_job_keeps_its_index_and_checkpoint(self):
        line = "run clock.yaml --frames 1-2"
        self.motes(f"{line} --out out/f.#.usdc --checkpoint c")
        for more in "--out out/f_#.usdc", "--out out/f.##.usdc --set seed=1":
            self.refuses_untouched(f"{line} {more}", "from frames such as out/f.1.usdc")
        wedge = f"{line} --set seed=1 --checkpoint c --out"
        self.refuses_untouched(f"{wedge} wedge/f.#.usdc", "its own --checkpoint")
        self.motes(f"{wedge} out/f.#.usdc")

    def test_a_lone_frame_is_not_spliced_into_another_shot(self):
        self.motes("run clock.yaml --frames 1-3 --out v1/f2.##.npy")
        line = "run clock.yaml --frames 2 --out v1/f2.02.npy"
        self.refuses_untouched(f"{line} --unit cm", "another shot's sequence")
        self.motes(line)

    def test_a_changed_scene_replaces_the_checkpoints_of_its_own_out(self):
        line = "run clock.yaml --frames 1-2"
        for seed, kind in enumerate(("npy", "npy", "ply")):
            for i in range(2):
                out = f"--out w1/f.#.{kind} --shard {i}/2 --checkpoint c{i}"
                self.motes(f"{line} --set seed={seed} {out}")
        for out in "w2/f.#.ply", "w1/g.#.ply":
            wedge = f"{line} --set seed=9 --out {out}"
            self.motes(wedge)
            self.refuses_untouched(f"{wedge} --checkpoint c0", "its own --checkpoint")

    def test_patterns_that_overlap_do_not_mix_shots(self):
        line = "run clock.yaml --frames"
        self.motes(f"{line} 11-14 --out f.###.npy --out w1#.npy --out d#/g.npy")
        for more in (
            "12-20 --out f.0##.npy --set seed=1",
            "100-111 --out w#.npy",
            "2 --out d1#/g.npy",
            "12 --out d12/g.npy --set seed=1",
        ):
            self.refuses_untouched(f"{line} {more}", "sequence; give it another name")
        self.motes(f"{line} 15-16 --out f.0##.npy --set seed=1")

    def test_a_still_does_not_block_a_sequence(self):
        line = "run clock.yaml --frames"
        self.motes(f"{line} 1-4 --out out/f.#.usdc")
        for shard in "0/1", "0/2":
            self.motes(f"{line} 2 --out out/f.usdc --out l.npy --out l.2.npy --shard {shard}")
        self.start_stepping(f"run clock.yaml {FOREVER} --out out/f.usdc")
        self.assertEqual(self.json(f"{line} 1-6 --out out/f.#.usdc --skip-existing")["skipped"], 4)
        self.motes(f"{line} 1-2 --out l.#.npy --set seed=1")
        self.refuses(f"{line} 2 --out l.2.npy --skip-existing", "another shot's sequence")

    def test_a_still_and_another_shots_sequence_run_side_by_side(self):
        os.mkfifo(self.folder / "pipe.npy")
        line = "run clock.yaml --frames"
        still = self.start(f"{line} 1 --set seed=1 --out pipe.npy --out out/f.usdc")
        self.wait_for((self.folder / "out/f.usdc.manifest.json").exists)
        self.motes(f"{line} 1-2 --out out/f.#.usdc")
        self.read("pipe.npy")
        _, err = still.communicate(timeout=60)
        self.assertEqual(still.returncode, 0, err)
        self.start_stepping(f"run clock.yaml {FOREVER} --out out/f.#.usdc")
        self.motes(f"{line} 2 --set seed=2 --out out/f.usdc")
        self.assertEqual((self.listed(), self.indexed()), ([1, 2], [1, 2]))

    def test_running_jobs_clash_only_where_their_names_meet(self):
        self.start_stepping("run clock.yaml --frames 2000000011-2000000015 --out w#.npy")
        line = "run clock.yaml --frames"
        for more in "1-20 --out w20000000##.npy", "1 --out w2000000012.npy":
            self.refuses_untouched(f"{line} {more} --set seed=1", "is writing the same")
        self.refuses_untouched(f"{line} 1 --checkpoint w2000000015.npy", "is writing the same")
        self.motes(f"{line} 1-10 --out w20000000##.npy --set seed=1")

    def test_of_overlapping_patterns_started_together_one_runs(self):
        for turn in range(5):
            jobs = [
                self.start(f"run clock.yaml {FOREVER} --threads 1 --set seed={i} --out o{turn}/{o}")
                for i, o in enumerate(("f#.npy", "f2000000000.npy", "f%d.npy"))
            ]
            started = ["Progress:" in job.stderr.readline() for job in jobs]
            for job in jobs:
                job.kill()
                job.communicate()
            self.assertEqual(sum(started), 1)

    def test_a_run_with_no_out_spares_another_scenes_checkpoint(self):
        line = "run clock.yaml --frames 1 --checkpoint c"
        self.motes(line)
        self.refuses_untouched(f"{line} --set seed=1", "its own --checkpoint")
        self.motes(line)

    def test_a_rerun_without_a_checkpoint_does_not_strand_the_old_one(self):
        line = "run clock.yaml --frames 1 --out out/f.#.npy --set seed="
        for seed, path in (0, "c"), (10, "out/d"):
            self.motes(f"{line}{seed} --checkpoint {path}")
            self.motes(f"{line}{seed + 1}")
            self.motes(f"{line}{seed + 2}")
            self.motes(f"{line}{seed + 2} --checkpoint {path}")
            (self.folder / path).unlink()

    def test_a_merge_spares_the_shards_of_other_frames(self):
        for shard in range(2):
            self.motes(f"run clock.yaml --frames 1-2 --shard {shard}/2 --out f.##.npy")
        (self.folder / "f.npy.manifest.json").unlink()
        line = "merge f.##.npy --shards 2 --frames 2 --out f.shard0of2.01.npy"
        self.refuses_untouched(line, "would replace a shard")

    def test_a_shorter_rerun_leaves_the_old_frames_out(self):
        outs = "--out out/f.#.usdc --out out/f.#.vtu"
        self.motes(f"run clock.yaml --frames 1-10 {outs}")
        _, err = self.motes(f"run clock.yaml --frames 1-5 --unit cm {outs}")
        self.assertIn("5 files such as out/f.6.usdc", err)
        for frames in self.listed(), self.indexed(), self.indexed("out/f.pvd"):
            self.assertEqual(frames, [1, 2, 3, 4, 5])
        self.motes(f"run clock.yaml --frames 6 --unit cm {outs}")
        self.assertEqual(self.indexed(), [1, 2, 3, 4, 5, 6])

    def test_a_merge_is_one_shot(self):
        shot = "run fountain.yaml --set emitters.0.rate=500"
        merge = "merge p/f.#.usdc --shards 2 --out out/f.#.usdc"
        for options in "--frames 1-6", "--frames 3-4 --set seed=1":
            for shard in range(2):
                self.motes(f"{shot} {options} --shard {shard}/2 --out p/f.#.usdc")
            self.motes(merge)
        self.assertEqual((self.listed(), self.indexed()), ([3, 4], [3, 4]))
        self.motes(f"{shot} --frames 3-4 --set seed=1 --out whole/f.#.usdc")
        self.assertLessEqual(self.contents("whole").items(), self.contents("out").items())
        self.refuses(f"{shot} --frames 1-6 --out out/f.#.usdc --skip-existing", "different scene")
        self.refuses_untouched(f"{merge} --frames 1-6", "not one shot")
        (self.folder / "p/f.usdc.manifest.json").unlink()
        self.refuses_untouched(merge, "not one shot")
        self.motes(f"{merge} --frames 5-6")
        self.assertEqual(self.indexed(), [5, 6])


class Retries(Claims):
    shot = "run fountain.yaml --set emitters.0.rate=500 --out out/f.#.usdc"
    retry = f"{shot} --checkpoint c --resume ./c"

    def test_one_command_serves_for_every_try(self):
        self.motes(f"{self.shot} --frames 1-6")
        expected = self.contents("out")
        manifest = "f.usdc.manifest.json"
        for more in "", "--skip-existing":
            for emptied in [], ["f.2.usdc"], ["f.2.usdc", manifest, "f.usda"]:
                shutil.rmtree(self.folder / "out")
                (self.folder / "c").unlink(missing_ok=True)
                self.motes(f"{self.retry} --frames 1-4 {more}")
                for name in emptied:
                    os.truncate(self.folder / "out" / name, 0)
                result = self.json(f"{self.retry} --frames 1-6 {more}")
                self.assertEqual(self.contents("out"), expected)
                if not emptied:
                    self.assertGreaterEqual(result["skipped"], 3)

    def test_a_changed_scene_that_dies_before_its_first_checkpoint(self):
        self.motes(f"{self.retry} --frames 1")
        job = self.start_stepping(f"{self.shot} --set seed=1 --checkpoint c {FOREVER}")
        job.kill()
        job.wait()
        self.motes(f"{self.retry} --set seed=1 --frames 1")

    def test_a_changed_scene_that_is_stopped_in_its_preroll(self):
        self.motes(f"{self.retry} --frames 1")
        for seed, stop in enumerate((signal.SIGTERM, signal.SIGKILL), 11):
            job = self.start_stepping(f"{self.shot} --set seed={seed} --checkpoint c {FOREVER}")
            job.send_signal(stop)
            job.wait()
            (self.folder / "c").unlink(missing_ok=True)  # it may be past the frames
            self.motes(f"{self.retry} --set seed={seed} --frames 1-2 --skip-existing")
            self.assertEqual(self.listed(), [1, 2])

    def test_frames_and_manifest_are_synced_before_the_checkpoint(self):
        trace = ["strace", "-y", "-o", "calls", "-e", "trace=fsync,rename,renameat,renameat2"]
        if not shutil.which("strace") or subprocess.call([*trace, "true"], cwd=self.folder):
            self.skipTest("needs strace")
        subprocess.run(
            [*trace, MOTES, *f"{self.retry} --frames 1-3".split()],
            cwd=self.folder,
            env={**os.environ, "LSAN_OPTIONS": "detect_leaks=0"},  # it cannot run under ptrace
            capture_output=True,
            check=True,
        )
        before = self.read("calls").decode().split('"c")')[0]
        for frame in 1, 2, 3:
            self.assertRegex(before, rf"fsync\(\d+<.*/out/f.{frame}.usdc>")
        self.assertRegex(before, r'fsync.*tmp>.*\nrename.*manifest.json".*\nfsync.*/out>')

    def test_ctrl_c_saves_and_then_dies_by_the_signal(self):
        process = self.start_stepping(f"run clock.yaml {FOREVER} --checkpoint out/c")
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(timeout=60), -signal.SIGINT)
        self.assertEqual(self.files(), ["c"])

    def test_the_slurm_script_requeues_itself_at_the_time_limit(self):
        manual = (Path(__file__).resolve().parents[2] / "docs/farm.md").read_text()
        script = re.search(r"```\w*\n(#!/bin/bash\n#SBATCH.*?)```", manual, re.DOTALL)[1]
        self.write("job", script.replace("1001-1100", "2000000000"))
        self.write("shot.yaml", self.read("clock.yaml").decode())
        self.write("bin/scontrol", '#!/bin/sh\necho "$@" shards/*.ckpt >asked\n')
        (self.folder / "bin/scontrol").chmod(0o755)
        (self.folder / "bin/motes").symlink_to(MOTES)
        env = {**os.environ, "SLURM_ARRAY_JOB_ID": "70", "SLURM_ARRAY_TASK_ID": "3"}
        env["PATH"] = f"{self.folder}/bin:{env['PATH']}"
        with subprocess.Popen(
            ["bash", "job"], cwd=self.folder, env=env, stderr=subprocess.PIPE
        ) as job:
            self.assertIn(b"Progress:", job.stderr.readline())
            job.send_signal(signal.Signals["SIG" + re.search(r"--signal=B:(\w+)", script)[1]])
            job.communicate(timeout=60)
        self.assertEqual(self.read("asked"), b"requeue 70_3 shards/fx.3.ckpt\n")


class TwoUsers(Claims):
    GROUP = 54320

    def setUp(self):
        super().setUp()
        if os.geteuid() != 0:
            self.skipTest("only root can be two users")
        self.folder.chmod(0o755)
        (self.folder / "out").mkdir()
        try:
            subprocess.run([MOTES, "--version"], capture_output=True, check=True, **self.user(1))
            os.chown(self.folder / "out", 0, self.GROUP)
        except (OSError, subprocess.CalledProcessError):
            self.skipTest("other users cannot run this build")
        (self.folder / "out").chmod(0o2775)

    def user(self, number):
        return {"user": self.GROUP + number, "group": self.GROUP, "extra_groups": [], "umask": 0o22}

    def test_they_share_a_folder(self):
        left = self.folder / "out/.f.usdc.manifest.json.lock"
        left.touch(0o644)
        os.chown(left, self.GROUP + 3, self.GROUP)
        for seed in range(3):
            line = f"run clock.yaml --set seed={seed} --out out/f.#.usdc --frames"
            jobs = [
                self.start(f"{line} {i}-23x8", **self.user((i + seed) % 2 + 1)) for i in range(8)
            ]
            for job in jobs:
                _, err = job.communicate(timeout=60)
                self.assertEqual(job.returncode, 0, err)
            self.assertEqual((self.listed(), self.indexed()), ([*range(24)], [*range(24)]))
        self.assertEqual(list(self.folder.rglob(".*")), [])

    def test_a_claim_binds_the_other_until_its_job_dies(self):
        job = self.start_stepping(f"run clock.yaml {FOREVER} --out out/f.#.npy", **self.user(1))
        line = "run clock.yaml --set seed=1 --frames 1 --out out/f.#.npy"
        self.refuses(line, "its own --out", **self.user(2))
        job.kill()
        job.wait()
        self.motes(line, **self.user(2))

    def test_a_folder_that_is_not_theirs_is_refused_at_once(self):
        line = f"run clock.yaml {FOREVER} --out new/f.#.npy"
        self.refuses(line, "Permission denied", 3, **self.user(1))
