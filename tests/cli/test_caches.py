"""What caches hold, their indexes, and reading them back as points."""

import gzip
import io
import struct
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from caches import FORMATS, RICH, WALK, outs, read_bgeo
from harness import Case, disk_with_room_for
from numpy.testing import assert_allclose, assert_array_equal

DATA = Path(__file__).parents[1] / "data"


class Caches(Case):
    def setUp(self):
        super().setUp()
        self.write("rich.yaml", RICH.encode())

    def write(self, name, data):
        (self.folder / name).write_bytes(data)

    def frame(self, line):
        self.motes(f"run {line} --out f.npy")
        return np.load(self.folder / "f.npy")


class Writing(Caches):
    def test_the_default_is_what_the_scene_uses(self):
        cases = {
            "speed=1": (),
            "life=3": ("age", "life"),
            "radius=0.5": ("radius",),
            "mass=2": ("mass",),
            "color=[1,1,0]": ("color",),
            "opacity=0.5": ("alpha",),
            "opacity_over_life=[[0,1],[1,0]]": ("alpha",),
            "tumble=10": ("orient",),
            "channels={wet:0}": ("wet",),
        }
        for setting, extra in cases.items():
            setting = setting.replace("wet:", '"wet":')
            names = self.frame(f"clock.yaml --frames 1 --set emitters.0.{setting}").dtype.names
            self.assertEqual(names, ("position", "velocity", "id", *extra))
        chosen = self.frame("rich.yaml --frames 1 --attributes opacity,heat")
        self.assertEqual(chosen.dtype.names, ("position", "heat", "alpha"))

    def test_the_velocity_is_that_between_frames_under_a_time_scale(self):
        self.write("slow.yaml", b"{motes: 1, emitters: [{count: 1, velocity: [10, 0, -5]}]}")
        for scale in (0, 0.1, 3):
            line = f"slow.yaml --set emitters.0.time_scale={scale} --frames"
            first, second = self.frame(f"{line} 4"), self.frame(f"{line} 5")
            assert_allclose(first["velocity"], [[10 * scale, 0, -5 * scale]], rtol=1e-6)
            moved = second["position"] - first["position"]
            assert_allclose(first["velocity"], moved * 24, rtol=1e-4)

    def test_agents_have_headings(self):
        self.write("walk.yaml", WALK.encode())
        frame = self.frame("walk.yaml --frames 2 --up z --unit cm --out f.bgeo")
        assert_allclose(frame["heading"], [[0.6, -0.8, 0], [0, 0, 0]], atol=1e-6)
        assert_array_equal(read_bgeo(self.read("f.bgeo"))["heading"], frame["heading"])

    def test_the_widest_rows(self):
        channels = "".join(f", c{n}: {n}" for n in range(7))
        scene = RICH.replace("max: 5}}", "max: 5}" + channels + "}") + "origin: [1, 0, 0]\n"
        self.write("wide.yaml", scene.encode())
        names = "velocity,id,age,life,radius,mass,color,opacity,orientation,heading,heat"
        names += "".join(f",c{n}" for n in range(7))
        frame = self.frame(f"wide.yaml --frames 48 --attributes {names}")
        self.assertEqual(frame.itemsize, 136)
        assert_array_equal(frame["id"], self.frame("wide.yaml --frames 48 --attributes id")["id"])

    def test_curves_are_applied(self):
        settings = "life=2", "radius=4", "radius_over_life=[[0,1],[1,0]]"
        line = " ".join(f"--set emitters.0.{setting}" for setting in settings)
        self.assertAlmostEqual(self.frame(f"clock.yaml --frames 12 {line}")["radius"][0], 3, 4)

    def test_up_axis_and_unit(self):
        plain = self.frame("rich.yaml --frames 5")
        other = self.frame("rich.yaml --frames 5 --up z --unit ft")

        def turned(vectors):
            return vectors[:, [0, 2, 1]] * [1, -1, 1]

        def rotate(quaternions, vectors):
            twice = 2 * np.cross(quaternions[:, :3], vectors)
            return vectors + quaternions[:, 3:] * twice + np.cross(quaternions[:, :3], twice)

        for name in "position", "velocity":
            assert_allclose(other[name], turned(plain[name]) / 0.3048, rtol=1e-6)
        assert_allclose(other["radius"], plain["radius"] / 0.3048, rtol=1e-6)
        arm = np.tile([0.3, -0.5, 0.8], (len(plain), 1))
        expected = turned(rotate(plain["orient"], arm))
        assert_allclose(rotate(other["orient"], turned(arm)), expected, atol=1e-6)
        for name in "id", "age", "mass", "color", "heat":
            assert_array_equal(other[name], plain[name])
        for options, message in {
            "--up x": "y or z",
            "--unit mile": "m, cm",
            "--unit 0": "--unit",
            "--unit 1e30": "unit must be from",
        }.items():
            self.refuses(f"run clock.yaml --frames 1 --out g.npy {options}", message)

    def test_the_origin_is_added_in_doubles(self):
        far = "--set origin=[4e6,0,0] --set emitters.0.shape.position=[0.001,0,0]"
        position = self.frame(f"clock.yaml --frames 0 {far}")["position"]
        assert_allclose(position, [[4e6 + 0.001, 0, 0]], rtol=0, atol=1e-8)

    def test_bgeo_keeps_millimetres_or_refuses_the_origin(self):
        line = "rich.yaml --frames 2 --unit ft --set origin=[8192,0,-8192] --out f.bgeo"
        exact = self.frame(line)["position"]
        assert_allclose(read_bgeo(self.read("f.bgeo"))["P"], exact, rtol=0, atol=0.0005 / 0.3048)
        for origin, name in ("[5e5,0,5e6]", "bgeo"), ("[0,-8193,0]", "bgeo.gz"):
            line = f"run rich.yaml --frames 2 --set origin={origin} --out out/f.{name}"
            self.refuses(line, "write .usdc, .vtu, .ply or .npy")
            self.assertEqual(self.files(), [])

    def test_the_order_of_channels_changes_nothing(self):
        keys = [f"{name}: {{min: 0, max: 1}}" for name in ("wet", "heat", "soot")]
        frames = set()
        for order in keys, keys[::-1], sorted(keys):
            emitter = f"{{count: 9, channels: {{{', '.join(order)}}}}}"
            self.write("c.yaml", f"motes: 1\nemitters: [{emitter}]".encode())
            frame = self.frame("c.yaml --frames 1")
            frames.add(self.read("f.npy"))
        self.assertEqual(len(frames), 1)
        self.assertEqual(len({*frame["wet"], *frame["heat"], *frame["soot"]}), 27)

    def test_an_old_checkpoint_keeps_its_own_order_of_channels(self):
        for name in "channels_v1.yaml", "channels_v1.ckpt":
            self.write(name, (DATA / name).read_bytes())
        frame = self.frame("channels_v1.yaml --frames 24 --resume channels_v1.ckpt")
        self.assertEqual(len(frame), 24)
        assert_array_equal(np.floor(frame["wet"]), 10)
        assert_array_equal(np.floor(frame["heat"]), 20)

    def test_bgeo(self):
        names = {"P": "position", "v": "velocity", "pscale": "radius", "Cd": "color"}
        names |= {"Alpha": "alpha"} | {n: n for n in ["id", "age", "life", "orient", "heat"]}
        for options in "--frames 0", "--frames 12", "--frames 12 --up z --unit cm":
            frame = self.frame(f"rich.yaml {options} --out f.bgeo --out f.bgeo.gz")
            points = read_bgeo(self.read("f.bgeo"))
            for name, field in names.items():
                assert_array_equal(points[name], frame[field], name)
            assert_array_equal(points["Pw"], 1)
            self.assertEqual(points.dtype.names[-2:], ("orient", "Cd"))
            self.assertEqual(gzip.decompress(self.read("f.bgeo.gz")), self.read("f.bgeo"))
            self.assertEqual(self.read("f.bgeo.gz")[3:10], bytes([0, 0, 0, 0, 0, 4, 255]))

    def test_bytes_do_not_depend_on_isa_or_threads(self):
        seen = set()
        for threads, isa in enumerate(self.json("info")["isas"], 1):
            line = f"run rich.yaml --frames 11 --up z --unit in --isa {isa} --threads {threads}"
            self.motes(f"{line} {outs('f')}")
            seen.add(tuple(self.read(f"f.{extension}") for extension in FORMATS))
        self.assertEqual(len(seen), 1)

    def test_channels_may_not_take_a_formats_names(self):
        taken = {"usdc": "widths", "bgeo": "Cd", "vtu": "alpha", "npy": "velocity", "ply": "vy"}
        for extension, name in taken.items():
            line = f'run clock.yaml --frames 1 --set emitters.0.channels={{"{name}":1}}'
            self.refuses(f"{line} --out out/f.{extension}", f"the channel '{name}'")
            self.assertEqual(self.files(), [])
            self.motes(f"{line} --out f.{extension} --attributes id")
        self.refuses("run rich.yaml --out #.npy --attributes haet", "did you mean 'heat'")

    def test_a_full_disk_leaves_no_frame(self):
        for extension in FORMATS:
            line = f"run rich.yaml --frames 12 --out out/f.#.{extension}"
            self.refuses(line, "cannot write", 3, preexec_fn=disk_with_room_for(300_000))
            self.assertEqual([name for name in self.files() if ".12." in name], [])


class Indexes(Caches):
    def listed(self, name):
        return [e.get("file") for e in ElementTree.parse(self.folder / name).findall(".//DataSet")]

    def test_jobs_that_share_a_range_leave_one_whole_index(self):
        line = f"run clock.yaml --set time.start_frame=-2 {outs('out/f2##', ['vtu', 'usdc'])}"
        self.motes("run clock.yaml --frames 5 --out out/f2###.vtu --out out/f2##.npy")
        for claimed in "f2.vtu.manifest.json", "f2.pvd":
            (self.folder / "out" / claimed).unlink()
        jobs = [self.start(f"{line} --frames {r}") for r in ("100", "-2-0x2", "9-10")]
        for job in jobs:
            job.communicate()
        numbers = ["-2", "00", "09", "10", "100"]
        self.assertEqual(self.listed("out/f2.pvd"), [f"f2{n}.vtu" for n in numbers])
        self.assertIn(
            "[(-2, 0), (-1, 5), (0, 1), (1, 5), (9, 2), (10, 3), (11, 5), (100, 4)]",
            self.read("out/f2.usda").decode(),
        )

    def test_names(self):
        for pattern, (index, frame) in {
            "a/####.vtu": ("a/index.pvd", "0003.vtu"),
            "b/f_$F2.dust.vtu": ("b/f.dust.pvd", "f_03.dust.vtu"),
            "c/v%02d/f.vtu": ("c/f.pvd", "v03/f.vtu"),
            "#.f.vtu": ("f.pvd", "3.f.vtu"),
        }.items():
            self.motes(f"run clock.yaml --frames 3 --out {pattern}")
            self.assertEqual(self.listed(index), [frame])
        self.motes("run clock.yaml --frames 3 --out out/still.usdc")
        self.assertEqual([name for name in self.files() if name[-4:-1] == "usd"], ["still.usdc"])

    def test_names_that_an_index_cannot_hold_are_refused(self):
        for name in "a@b.#.usdc", "a\\b.#.usdc", "a\nb.#.vtu", b"\xe9.#.vtu":
            _, err = self.motes("run clock.yaml --frames 1 --out", name, status=2)
            self.assertIn("can only list names", err)
        self.motes("run clock.yaml --frames 1 --out job@2/a.#.usdc")


def saved(array, **options):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, **options)
    return file.getvalue()


def bgeo_header(points, attributes=0):
    return struct.pack(">5s9i", b"BgeoV", 5, points, 0, 0, 0, attributes, 0, 0, 0)


class Reading(Caches):
    def emitted(self, name):
        self.write(
            "from.yaml", f"motes: 1\nemitters: [{{shape: {{type: points, file: {name}}}}}]".encode()
        )
        return self.frame("from.yaml --frames 0")

    def refuses_file(self, name, data, message):
        self.write(name, data)
        self.refuses(f"info {name}", message)

    def test_a_run_starts_from_anothers_frame(self):
        readable = ["npy", "bgeo", "bgeo.gz", "ply"]
        source = self.frame(f"rich.yaml --frames 9 {outs('source', readable)}")
        for extension in readable:
            frame = self.emitted(f"source.{extension}")
            assert_array_equal(frame["position"], source["position"])
            assert_array_equal(frame["velocity"], source["velocity"])
        self.motes(f"run rich.yaml --frames 0 {outs('empty', readable)}")
        for extension in readable:
            self.assertEqual(self.json(f"info empty.{extension}")["points"], 0)

    def test_arrays_as_numpy_saves_them(self):
        points = np.array([[1, -2, 3], [40, 5, -6], [7, 8, 9], [0, 0, 1]])
        files = [saved(points.astype(t)) for t in ("<f4", ">f4", "<f8", ">f8", "<i8", ">i2", "i1")]
        files += [saved(np.asfortranarray(points, "f8")), saved(points * 1.0, version=(2, 0))]
        fields = [("名'\"", "U3"), ("on", "?"), ("velocity", "<f4", 3), ("m", "f2", (2, 2))]
        rows = np.zeros(4, np.dtype([*fields, ("position", ">f8", 3)], align=True))
        rows["position"], rows["velocity"] = points, -points
        for data in [*files, saved(rows, version=(3, 0))]:
            self.write("p.npy", data)
            frame = self.emitted("p.npy")
            assert_array_equal(frame["position"], points)
        assert_array_equal(frame["velocity"], -points)

    def test_arrays_that_are_not_points(self):
        for array in (
            np.zeros((4, 2)),
            np.zeros(3),
            np.zeros((4, 3), "c8"),
            np.zeros((4, 3), object),
            np.zeros(4, [("x", "f4")]),
            np.zeros(4, [("position", "f4", 3), ("velocity", "f4", 2)]),
        ):
            self.refuses_file("p.npy", saved(array), "N x 3")
        self.refuses_file("p.npy", saved(np.full((1, 3), np.nan)), "not finite")
        self.refuses_file("p.npy", b"1 2 3\n4 5 6\n7 8 9\n", "numpy.save")

    def test_promises_are_checked_before_allocating(self):
        header = saved(np.zeros((1, 3))).replace(b"(1, 3), }" + b" " * 17, b"(%d, 3), }" % 10**17)
        self.refuses_file("p.npy", header, f"the {10**17} points")
        lying = bgeo_header(150_000_000) + bytes(64)
        self.refuses_file("p.bgeo", lying, "the 150000000 points")
        self.refuses_file("p.bgeo", gzip.compress(lying), "the 150000000 points")
        noise = np.random.default_rng(1).bytes(10 << 20)
        huge = gzip.compress(bgeo_header(600_000_000) + noise, 0)
        self.refuses_file("p.bgeo.gz", huge, "limit of 8192 MiB")

    def test_bombs_and_huge_files_are_refused_unread(self):
        zeros = gzip.compress(bytes(16 << 20)) * 500
        for points in (1, 100_000_000):
            bomb = gzip.compress(bgeo_header(points)) + zeros
            self.refuses_file("p.bgeo.gz", bomb, "limit of 200 times its size")
        with (self.folder / "p.npy").open("wb") as sparse:
            sparse.truncate((8 << 30) + 1)
        self.refuses("info p.npy", "limit of 8192 MiB")

    def test_gzip_in_members_and_damaged(self):
        data = bgeo_header(2) + struct.pack(">8f", 1, 2, 3, 1, 4, 5, 6, 1) + b"\x00\xff"
        self.write("p.bhclassic", gzip.compress(data[:3]) + gzip.compress(data[3:]))
        self.assertEqual(self.json("info p.bhclassic")["max"], [4, 5, 6])
        packed = gzip.compress(data)
        self.refuses_file("p.bgeo.gz", packed[:-8] + bytes(8), "damaged")
        self.refuses_file("p.bgeo.gz", packed[:-12], "cut short")

    def test_modern_houdini_files_get_advice(self):
        modern = b"\x7fNSJb[" + bytes(40)
        files = {
            "p.bgeo": modern,
            "p.bgeo.gz": gzip.compress(modern),
            "p.bgeo.sc": b"scf1" + modern,
        }
        for name, data in files.items():
            self.refuses_file(name, data, "modern format")
            self.refuses(f"info {name}", ".bhclassic")
