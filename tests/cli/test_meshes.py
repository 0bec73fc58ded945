"""OBJ and PLY files, through `motes info`."""

import csv
import math
import random
import struct
import unittest
from pathlib import Path

from harness import Case

SAMPLES = Path(__file__).resolve().parents[3] / "shared" / "files"

# An L of area 3, which a fan from its first corner would overshoot.
ELL = [(2, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0), (0, 0, 0), (2, 0, 0)]
ELL_ROWS = "".join(f"{x} {y} {z}\n" for x, y, z in ELL)
ELL_OBJ = "".join(f"v {row}\n" for row in ELL_ROWS.splitlines()) + "f 1 2 3 4 5 6\n"
ELL_HEADER = (
    "ply\nformat ascii 1.0\ncomment é\nelement vertex 6\n"
    "property float x\nproperty float y\nproperty float z\n"
    "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
)
ELL_PLY = ELL_HEADER + ELL_ROWS + "6 0 1 2 3 4 5\n"


def binary_ell(order="<"):
    name = {"<": "binary_little_endian", ">": "binary_big_endian"}[order]
    rows = struct.pack(f"{order}18fB6i", *sum(ELL, ()), 6, *range(6))
    return ELL_HEADER.replace("ascii", name).encode() + rows


class Meshes(Case):
    def info(self, name, content, **options):
        data = content if isinstance(content, bytes) else content.encode()
        (self.folder / name).write_bytes(data)
        return self.json("info", name, **options)

    def assert_is_ell(self, name, content):
        info = self.info(name, content)
        found = [info[key] for key in ("points", "triangles", "triangle_area", "min", "max")]
        self.assertEqual(found, [6, 4, 3, [0, 0, 0], [2, 2, 0]], content)

    @unittest.skipUnless(SAMPLES.is_dir(), "the folder of sample files is absent")
    def test_real_exports_match_what_other_readers_found(self):
        with (SAMPLES / "manifest.csv").open(newline="") as manifest:
            rows = list(csv.DictReader(manifest))
        self.assertTrue(rows)
        for row in rows:
            with self.subTest(row["file"]):
                info = self.json("info", str(SAMPLES / row["file"]))
                self.assertEqual(info["points"], int(row["points"]))
                self.assertEqual(info["triangles"], int(row["triangles"]))
                if row["area"]:
                    self.assertAlmostEqual(info["area"] / float(row["area"]), 1, delta=1e-5)
                    self.assertAlmostEqual(info["triangle_area"] / info["area"], 1, delta=1e-3)
                for end in ("min", "max") if info["points"] else ():
                    for found, axis in zip(info[end], "xyz", strict=True):
                        expected = float(row[f"{end}_{axis}"])
                        self.assertAlmostEqual(found, expected, delta=2e-7 * abs(expected))

    def test_how_a_file_was_saved_makes_no_difference(self):
        for name, text in ("Café 💧.OBJ", ELL_OBJ), ("a.Ply", ELL_PLY):
            for encoding in "utf-8", "utf-8-sig", "latin-1":
                for line_end in "\n", " \r\n", "\r":
                    self.assert_is_ell(name, text.replace("\n", line_end).encode(encoding))
            self.assert_is_ell(name, text.strip().replace("2 1 0", "2,0\t+1.0e0  ,0"))
        for order in "<>":
            self.assert_is_ell("a.ply", binary_ell(order))
            self.assert_is_ell("a.ply", binary_ell(order).replace(b"\n", b"\r\n"))

    def test_obj_statements(self):
        face = "f -6/1 2//1 \\ \n3/1/1 4 -2 6 # six\nl 1 2\nf 1 2"
        self.assert_is_ell(
            "a.obj", "# C:\\models\\\nmtllib gone\\\n" + ELL_OBJ.replace("f 1 2 3 4 5 6", face)
        )
        self.assertEqual(self.info("a.obj", "# nothing\nmtllib a.mtl\n")["min"], None)
        self.assertTrue(self.info("a.obj", "v 0 0 0 1 0.5 0\n")["has_color"])

    def test_ply_layouts(self):
        header = (
            "ply\nformat binary_little_endian 1.0\nelement odd 1\nproperty list uint8 int16 a\n"
            "element tristrips 1\nproperty list int int vertex_indices\nelement vertex 4\n"
            "property float64 z\nproperty float nx\nproperty short y\nproperty double x\n"
            "end_header\n"
        )
        # The first byte of data is a line feed, which is no part of the header.
        data = struct.pack("<B10h9i", 10, *range(10), 8, 0, 1, 2, 3, -1, 0, 1, 2)
        x = 4321987.123456789
        for point in (0, -1, x), (0, 1, x), (3, -1, x), (3, 1, x):
            data += struct.pack("<dfhd", point[0], math.nan, *point[1:])
        info = self.info("a.ply", header.encode() + data)
        self.assertEqual((info["triangles"], info["area"], info["min"]), (3, 9, [x, -1, 0]))

    def test_ply_integers_keep_their_sign(self):
        signed = {"int8": "b", "int16": "h", "int32": "i", "int64": "q"}
        cases = [(name, code, [-1, -100, 5]) for name, code in signed.items()]
        cases += [("uint8", "B", [255, 128, 5]), ("uint32", "I", [2**32 - 1, 2**31, 5])]
        for order, endian in ("<", "little"), (">", "big"):
            for name, code, point in cases:
                with self.subTest(name, endian=endian):
                    header = f"ply\nformat binary_{endian}_endian 1.0\nelement vertex 1\n"
                    header += "".join(f"property {name} {axis}\n" for axis in "xyz")
                    row = struct.pack(f"{order}3{code}", *point)
                    info = self.info("a.ply", header.encode() + b"end_header\n" + row)
                    self.assertEqual(info["min"], point)

    def test_faults_are_named(self):
        cases = [
            ("a.obj", "v 0 0 0\nv 1 nan 0\n", "a.obj:2: 'nan' is not a finite number"),
            ("a.obj", "v 0 0\n", "a.obj:1: a vertex needs"),
            ("a.obj", ELL_OBJ + "f 0 1 2\n", "a.obj:8: there is no vertex 0"),
            ("a.obj", ELL_OBJ + "f 1 2 -7\n", "there is no vertex -7"),
            ("a.obj", ELL_OBJ + "f 1 2 7\n", "face 2 uses a point beyond the 6"),
            ("a.obj", "version https://git-lfs.github.com/spec/v1\n", "not an OBJ mesh"),
            ("a.obj", ELL_OBJ.replace("v 2 1", "v 1e308 1"), "its area is not finite"),
            ("a.obj", "", "a.obj: the file is empty"),
            ("a.stl", "solid", "must be one of .obj, .ply"),
            ("a.ply", ELL_OBJ, "not a PLY file"),
            ("a.ply", ELL_PLY.replace("vertex 6", "vertex 4000000000"), "promises 4000000000"),
            ("a.ply", ELL_PLY.replace("float y", "half y"), "a.ply:6: unknown property type"),
            ("a.ply", ELL_PLY.replace("float y", "float w"), "needs the properties x, y, z"),
            ("a.ply", ELL_PLY.replace("1 1 0", "1 1 0 1"), "vertex 2 of 6 does not have as many"),
            ("a.ply", ELL_PLY + "3 0 1 2\n", "more rows than its header says"),
            ("a.ply", ELL_PLY.replace("4 5", "4 -5"), "face 1 of 1 has a count or index"),
            ("a.ply", binary_ell()[:-1], "face 1 of 1 is missing or incomplete"),
            ("a.ply", binary_ell().replace(b"\0\0\0\x40", b"\0\0\xc0\x7f"), "point 1 has a value"),
        ]
        for name, content, message in cases:
            self.assertIn(message, self.info(name, content, status=2)["error"])

    def test_a_header_over_the_limit_is_refused_before_any_row(self):
        """An early row is bad, and the rest of the file is a hole."""
        with (self.folder / "a.ply").open("w") as file:
            file.write(ELL_PLY.replace("face 1", "face 200000001").replace("1 1 0", "1 1 x"))
            file.truncate(1 << 30)
        self.refuses("info a.ply", "over the limit of 200000000 triangles")

    def test_a_damaged_file_is_read_or_refused(self):
        rng = random.Random(1)
        for name, whole in 25 * [("a.ply", binary_ell()), ("a.obj", ELL_OBJ.encode())]:
            data = bytearray(whole[: rng.randrange(len(whole) // 2, 2 * len(whole))])
            data[rng.randrange(len(data))] = rng.choice(b"\0\n\\ -9\xff")
            (self.folder / name).write_bytes(data)
            process = self.start(f"info {name}")
            process.communicate()
            self.assertIn(process.returncode, (0, 2), data)

    def assert_covers(self, outline):
        """Triangles that overlap or stray outside would add to the shoelace formula's area."""
        pairs = zip(outline, outline[1:] + outline[:1], strict=True)
        area = abs(math.fsum(a[0] * b[1] - a[1] * b[0] for a, b in pairs)) / 2
        text = "".join(f"v {x!r} 5 {y!r}\n" for x, y in outline)
        info = self.info("a.obj", text + "f " + " ".join(map(str, range(1, len(outline) + 1))))
        self.assertEqual(info["triangles"], len(outline) - 2)
        self.assertAlmostEqual(info["triangle_area"] / area, 1, delta=1e-9, msg=outline[:50])

    def test_concave_faces_keep_their_area(self):
        rng = random.Random(2)
        for count in range(4, 44):
            angles = [math.tau * i / count for i in range(count)]
            star = [(r * math.cos(a), r * math.sin(a)) for a in angles for r in [rng.random()]]
            self.assert_covers(star[:: rng.choice((1, -1))])
            # Steps on a grid are full of repeated points and points in line.
            tops = [(x + d, h) for x in range(count) for h in [rng.randint(1, 3)] for d in (0, 1)]
            self.assert_covers([*tops, (count, 0), (0, 0)])
        hole = [(1, 1), (1, 3), (3, 3), (3, 1), (1, 1)]
        self.assert_covers([(0, 0), (4, 0), (4, 4), (0, 4), (0, 0), *hole])

    def test_huge_faces(self):
        def spiral(gap):
            turns = [i / 100 for i in range(30000)]
            return [((t + gap) * math.cos(t), (t + gap) * math.sin(t)) for t in turns]

        self.assert_covers(spiral(3) + spiral(1)[::-1])
        self.assert_covers([(x, 1 + 99 * (x % 2)) for x in range(60000)] + [(60000, 0), (0, 0)])
