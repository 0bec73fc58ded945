import math
import os
import pty
import signal
from fractions import Fraction

import numpy as np
from harness import Case, disk_with_room_for


def read_ply(data):
    header, rows = data.split(b"end_header\n", 1)
    lines = [line.split() for line in header.decode("ascii").splitlines()]
    lines = [line for line in lines if line[0] != "comment"]
    assert lines[:2] == [["ply"], ["format", "binary_little_endian", "1.0"]]
    types = {"float": "<f4", "int": "<i4"}
    points = np.frombuffer(rows, [(name, types[kind]) for _, kind, name in lines[3:]])
    assert lines[2] == ["element", "vertex", str(len(points))]
    return points


class Frames(Case):
    def load(self, name):
        return np.load(self.folder / name)

    def test_a_frame_is_the_state_at_its_time(self):
        for fps, rate in [("24", "60"), ("24000/1001", "59.94"), ("144", "25"), ("7", "7")]:
            result = self.json(
                f"run clock.yaml --frames 1001-1012 --fps {fps} --set time.step_rate={rate}"
                " --set time.start_frame=1001 --out f.$F4.npy"
            )
            self.assertEqual(result["steps"], math.ceil(11 / Fraction(fps) * Fraction(rate)))
            x = [self.load(f"f.{1001 + i}.npy")["position"][0, 0] for i in range(12)]
            np.testing.assert_allclose(x, np.arange(12) / float(Fraction(fps)), atol=1e-6)

    def test_an_hour_has_no_drift(self):
        result = self.json(
            "run clock.yaml --frames 86400 --fps 24000/1001 --set time.step_rate=60000/1001"
        )
        self.assertEqual(result["steps"], 216000)

    def test_free_fall_follows_each_integrator(self):
        drops = {"semi_implicit": 61, "explicit_euler": 59, "velocity_verlet": 60}
        for integrator, sixtieths in drops.items():
            self.motes(
                f"run clock.yaml --frames 24 --out f.npy --set integrator={integrator}",
                "--set=forces=[{type: gravity, acceleration: [0, -2, 0]}]",
            )
            frame = self.load("f.npy")
            np.testing.assert_allclose(frame["position"], [[1, -sixtieths / 60, 0]], atol=1e-5)
            np.testing.assert_allclose(frame["velocity"], [[1, -2, 0]], atol=1e-5)

    def test_ply_and_npy_hold_the_same_particles(self):
        result = self.json("run fountain.yaml --frames 37 --out f.npy --out f.ply")
        npy, ply = self.load("f.npy"), read_ply(self.read("f.ply"))
        self.assertEqual(npy.dtype.names, ("position", "velocity", "id", "age", "life"))
        self.assertEqual(len(npy), result["particles"])
        self.assertEqual(result["born"], 20000 * 93 // 60)
        self.assertEqual(npy["id"][-1], 20000 * 37 // 24 - 1)  # the frame is inside step 93
        self.assertTrue(np.all(np.diff(npy["id"]) > 0))
        np.testing.assert_array_equal(ply["id"], npy["id"])
        for i, axis in enumerate("xyz"):
            np.testing.assert_array_equal(ply[axis], npy["position"][:, i])
            np.testing.assert_array_equal(ply["v" + axis], npy["velocity"][:, i])

    def test_chosen_attributes(self):
        self.motes(
            "run clock.yaml --frames 3 --out f.npy --out f.ply --attributes mass,age,radius,life"
            " --set emitters.0.mass=3 --set emitters.0.radius=0.5 --set emitters.0.life=2"
        )
        for frame in self.load("f.npy"), read_ply(self.read("f.ply")):
            self.assertEqual(frame.dtype.names[-4:], ("age", "life", "radius", "mass"))
            np.testing.assert_allclose(list(frame[0])[-4:], [0.125, 2, 0.5, 3], rtol=1e-3)

    def test_an_empty_frame(self):
        self.motes("run fountain.yaml --frames 0 --out f.npy --out f.ply")
        self.assertEqual(self.load("f.npy")["position"].shape, (0, 3))
        self.assertEqual(len(read_ply(self.read("f.ply"))), 0)

    def test_ranges(self):
        self.motes("run clock.yaml --frames -2-5x3 --set time.start_frame=-4 --out out/a/%03d.npy")
        self.assertEqual(self.files("out/a")[:-1], ["-02.npy", "001.npy", "004.npy"])

    def test_bytes_depend_on_neither_machine_nor_range(self):
        def frame_30(options):
            result = self.json(f"run fountain.yaml {options} --out #.npy --out #.ply --out #.png")
            files = [self.folder / f"30.{kind}" for kind in ("npy", "ply", "png")]
            contents = [file.read_bytes() for file in files]
            for file in files:
                file.unlink()
            return result["hash"], contents

        expected = frame_30("--frames 0-30x10 --threads 1")
        for isa, threads in zip(self.json("info")["isas"], (2, 3, 7), strict=False):
            same = frame_30(f"--frames 30 --isa {isa} --threads {threads}") == expected
            self.assertTrue(same, isa)

    def test_endless_particles_always_find_room(self):
        result = self.json("run clock.yaml --frames 1440 --set emitters.0.rate=100")
        self.assertEqual((result["particles"], result["refused"]), (6001, 0))

    def test_losses_are_warned_of(self):
        _, err = self.motes(
            "run clock.yaml --frames 24 --set emitters.0.rate=100 --set emitters.0.capacity=11"
        )
        self.assertIn("90 births were refused", err)
        _, err = self.motes("run clock.yaml", "--set=forces=[{type: spring, strength: 1e6}]")
        self.assertIn("1 particles turned non-finite", err)


class Failures(Case):
    def test_a_full_disk_keeps_the_old_frame(self):
        for kind in "npy", "ply", "png":
            self.motes(f"run clock.yaml --frames 0 --out {kind}/f.{kind}")
            old = self.read(f"{kind}/f.{kind}")
            self.refuses(
                f"run fountain.yaml --frames 24 --out {kind}/f.{kind}",
                f"f.{kind}: File too large",
                status=3,
                preexec_fn=disk_with_room_for(2000),
            )
            self.assertEqual(self.files(kind), [f"f.{kind}"])
            self.assertEqual(self.read(f"{kind}/f.{kind}"), old)

    def test_a_file_in_place_of_a_folder(self):
        self.refuses("run clock.yaml --frames 1 --out clock.yaml/f.npy", "Not a directory", 3)

    def test_a_signal_leaves_only_whole_frames(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGKILL:
            out = number.name
            process = self.start(
                f"run clock.yaml --set emitters.0.count=1e5 --frames 0-2000 --out {out}/#.npy"
            )
            self.wait_for(lambda out=out: len(self.files(out)) > 4)
            process.send_signal(number)
            process.communicate(timeout=60)
            killed = number == signal.SIGKILL
            self.assertEqual(process.returncode, -number)
            for name in self.files(out):
                if not ((killed and name.startswith(".")) or name.endswith(".manifest.json")):
                    self.assertTrue(name.endswith(".npy"))
                    self.assertEqual(len(np.load(self.folder / out / name)), 100000)


class Progress(Case):
    def test_plain_lines_in_a_log(self):
        _, err = self.motes("run clock.yaml --frames 1-20 --out out/#.npy")
        self.assertRegex(err, r"\A(Progress: \d+%\n){5,}Progress: 100%\n\Z")

    def test_a_bar_on_a_terminal(self):
        reader, terminal = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, terminal)
        self.motes("run clock.yaml", stderr=terminal, env={**os.environ, "TERM": "xterm"})
        self.assertRegex(os.read(reader, 4096), rb"\r\[[#-]+\] +\d+%  \d:\d\d:\d\d left")
