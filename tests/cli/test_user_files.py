"""Points, colours and grids, as other programs and spreadsheets save them."""

import gzip
import io
import math
import os
import struct
import zlib
from collections.abc import Sequence

import numpy as np
from harness import Case
from numpy.testing import assert_allclose, assert_array_equal

POINTS = [[1.5, -2.25, 3], [1234.5, 0, -0.125]]
TABLE = "x,y,z\n1.5,-2.25,3\n1234.5,0,-0.125\n"
GERMAN = TABLE.upper().replace(",", ";").replace(".", ",")


def linear(encoded: object) -> np.ndarray:
    """The curve of IEC 61966-2-1."""
    value = np.asarray(encoded, float)
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def bgeo(attributes: Sequence[tuple[str, int, str, Sequence[float]]], count: int = 2) -> bytes:
    """Points at 1, 2, 3, laid out as Side Effects' GPD library saves them."""
    data = struct.pack(">5s9i", b"BgeoV", 5, count, 0, 0, 0, len(attributes), 0, 0, 0)
    row = struct.pack(">4f", 1, 2, 3, 1)
    for name, kind, code, values in attributes:
        packed = struct.pack(f">{len(values)}{code}", *values)
        data += struct.pack(f">H{len(name)}sHi", len(name), name.encode(), len(values), kind)
        data += bytes(len(packed))
        row += packed
    return data + row * min(count, 2) + b"\x00\xff"


def ply(kind: str, names: str, rows: Sequence[Sequence[float]]) -> str:
    properties = [f"float {axis}" for axis in "xyz"] + [f"{kind} {name}" for name in names.split()]
    return (
        f"ply\nformat ascii 1.0\nelement vertex {len(rows)}\n"
        + "".join(f"property {line}\n" for line in properties)
        + "end_header\n"
        + "".join("0 0 0 " + " ".join(map(str, row)) + "\n" for row in rows)
    )


def png(pixels: Sequence[Sequence[int]]) -> bytes:
    """Two rows of the same RGB pixels."""

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    head = b"IHDR" + struct.pack(">2I5B", len(pixels), 2, 8, 2, 0, 0, 0)
    rows = zlib.compress(2 * (b"\0" + b"".join(map(bytes, pixels))))
    return b"\x89PNG\r\n\x1a\n" + chunk(head) + chunk(b"IDAT" + rows) + chunk(b"IEND")


class Files(Case):
    def put(self, name: str, content: str | bytes) -> None:
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def frame(self, scene: str, number: int = 0) -> np.ndarray:
        self.put("s.yaml", f"motes: 1\ntime: {{step_rate: 1}}\n{scene}\n")
        (self.folder / "frame.npy").unlink(missing_ok=True)
        self.motes(f"run s.yaml --fps 1 --frames {number} --out frame.npy")
        return np.load(self.folder / "frame.npy")

    def emitted(self, name: str, content: str | bytes) -> np.ndarray:
        self.put(name, content)
        return self.frame(f"emitters: [{{shape: {{type: points, file: {name}}}}}]")

    def refuses_file(self, name: str, content: str | bytes, message: str) -> None:
        self.put(name, content)
        self.refuses(f"info {name}", message)


class Tables(Files):
    def test_the_forms_that_spreadsheets_save(self) -> None:
        forms = [
            TABLE,
            "\ufeff" + TABLE.replace("\n", "\r\n"),
            TABLE.replace("\n", "\r").strip(),
            TABLE.replace(",", "\t"),
            TABLE.replace(",", " , "),
            TABLE[6:],
            TABLE[6:].replace(",", ", "),
            TABLE[6:].replace(",", ",,"),
            GERMAN,
            GERMAN[6:],
            "sep=;\nScan of 3 May;;\n;;\n" + GERMAN.replace("\n", "\n;;\n\n"),
            GERMAN.replace("1234", "1.234"),
            GERMAN.replace("1234", "1\u00a0234").replace("-", "\u2212"),
            '"x","y","z"\n"1,5","-2,25","3"\n"1234,5","0","-0,125"',
            'x,y,z\nm,m,m\n1.5,(2.25),3\n"1,234.50",0,-1.25E-01\nTotal,-2.25,2.875\nBy Zoë\n',
            'Origin,0,0,0\n,Z (m),note,Y [m],X\n0,3,"a,\n""b""",-2.25,1.5\n1,-0.125,,0,1234.5\n',
            "id,x,y,z\n#1,1.5,-2.25,3\nid,x,y,z\n#2,1234.5,0,-0.125\nSum,1236,-2.25,2.875",
            TABLE.replace("x,y,z", '"Points:0","Points:1","Points:2"'),
            TABLE.replace("x,y,z", "P[x],P[y],P[z]"),
            "# " + TABLE.replace(",", " "),
            "# in x y z order\n2\n" + TABLE[6:].replace(",", "  "),
            "2\nA molecule\nC 1.5 -2.25 3\nH 1234.5 0 -0.125\n",
            GERMAN[6:].replace(";", " "),
            ("Höhe über NN\n" + GERMAN).encode("cp1252"),
        ]
        for form in forms:
            with self.subTest(form):
                assert_array_equal(self.emitted("p.csv", form)["position"], POINTS)

    def test_other_columns(self) -> None:
        frame = self.emitted("p.csv", "R,G,B,radius,x,y,z,vx,vy,vz\n255,128,1,0.5,1,2,3,4,5,6")
        assert_allclose(frame["color"], linear([[1, 128 / 255, 1 / 255]]), rtol=1e-6)
        assert_array_equal(frame["velocity"], [[4, 5, 6]])
        assert_array_equal(frame["radius"], [0.5])
        assert_array_equal(self.emitted("p.xyz", "1 2 3 255 0 0")["color"], [[1, 0, 0]])
        for rest in "0 1 0", "0.6 -0.8 0", "77":
            self.put("p.xyz", f"1 2 3 {rest}")
            info = self.json("info p.xyz")
            self.assertEqual((info["max"], info["has_color"]), ([1, 2, 3], False))

    def test_a_row_that_fits_is_no_comment(self) -> None:
        text = "name,x,y,z,note\n#A1,1,2,3,\n# a, b, c, d, e\n//B,4,5,6,ok\n"
        assert_array_equal(self.emitted("p.csv", text)["position"], [[1, 2, 3], [4, 5, 6]])
        assert_array_equal(self.emitted("p.csv", "x,y,z\n#1,2,3\n4,5,6")["position"], [[4, 5, 6]])
        self.refuses_file("p.csv", "name,x,y,z\n#A1,1,,3", "this row has no y")

    def test_scanners_colours(self) -> None:
        forms = [
            "1 2 3 0.5 255 136 0",
            "1 2 3 -1200 255 136 0 0 0 1",
            "1 2 3 255 136 0 0 0 1",
            "1 2 3 0 1 0 255 136 0",
            "//X,Y,Z,Rf,Gf,Bf\n1,2,3,1.0,0.53333333,0.0",
            "color,x,y,z\n#ff8800,1,2,3",
            "x y z Colour\n1 2 3 #F80",
        ]
        for form in forms:
            frame = self.emitted("p.xyz", form)
            assert_array_equal(frame["position"], [[1, 2, 3]], form)
            assert_allclose(frame["color"], linear([[1, 136 / 255, 0]]), rtol=1e-6, err_msg=form)

    def test_unclear_columns_and_colours(self) -> None:
        cases = {
            "1 2 3 90 255 136 7": "which of these 7 numbers are a colour",
            "1 2 3 0.5 0.2 0.1": "which of these 6 numbers are a colour",
            "1 5 5 5\n2 6 6 6\n3 7 7 7": "the first column counts the rows",
            "101 1.5 2 3\n105 4 5 6": "the first column is whole numbers",
            "2\nAtoms. Timestep: 0\n1 1 2 3\n1 4 5 6": "the first column is whole numbers",
            "x,y,z,color\n1,2,3,red": "the colour is 'red'",
            "x,y,z,r,g,b\n1,2,3,300,128,0": "too bright to run to 255",
            "x,y,z,r,g,b\n1,2,3,2,0,0": "write 2.0 for bright light",
            "0,1,2\n3,4,5": "could be a point or the numbers of the columns",
        }
        for text, message in cases.items():
            self.refuses_file("p.xyz", text, message)

    def test_counts_and_row_names(self) -> None:
        for name, text in (
            ("p.xyz", "2\nwater 1 2 3\nO 1.5 2 3\nH 4 5 6\n"),
            ("p.xyz", "2\n10 10 10\nO 1.5 2 3\nH 4 5 6\n"),
            ("p.txt", "//X,Y,Z,R,G,B\n2\n1.5,2,3,255,128,0\n4,5,6,0,0,255\n"),
        ):
            assert_array_equal(self.emitted(name, text)["position"], [[1.5, 2, 3], [4, 5, 6]])
        self.refuses_file("p.txt", '"x" "y" "z"\n"1" 1.5 2 3\n', "3 names do not match the 4")

    def test_the_header_of_pandas(self) -> None:
        for text in "0,1,2\n4.0,5.0,6.0\n", ",0,1,2\n0,4,5,6\n":
            assert_array_equal(self.emitted("p.csv", text)["position"], [[4, 5, 6]])

    def test_what_is_unclear_is_named(self) -> None:
        cases = {
            'x,y,z\n"1,234",2,3': "p.csv:2: '1,234' could have decimals or thousands",
            "x;y;z\n1.234;2;3": "'1.234' could have decimals or thousands",
            "x;y;z\n1,5;2;3\n1.5;2;3": "p.csv:3: x is '1.5', but line 2 has ','",
            "x,y,z\n1,5,2,5,3,5": "6 cells, and the header has 3",
            "7,1,2,3": "which of these 4 numbers are x, y and z?",
            "id,x,y\n1,2,3": "p.csv:1: this row must name the columns",
            "x,y,z,x\n1,2,3,4": "two columns have the same name",
            "1,nan,3\n4,5,6": "p.csv:1: this row lacks a finite number",
            "x,y,z\n1,,3": "p.csv:2: this row has no y",
            "x,y,z\n#N/A,2,3": "x is '#N/A', which is not a finite number",
            "x,y,z\n1,2,3\noops\n4,5,6": "p.csv:3: this row, between points",
            "1 2 3\n4 5": "p.csv:2: this row has 2 cells",
            "Point ID X Y Z\n7 1 2 3": "these 5 names do not match the 4 columns",
            "1,,3,4\n1,2,3,4": "p.csv:1: cell 2 is empty here, and not on line 2",
            "hello": "no row names the columns x, y and z",
        }
        for text, message in cases.items():
            self.refuses_file("p.csv", text, message)


class Attributes(Files):
    def test_bgeo_names_and_unused_attributes(self) -> None:
        label = ("label", 2, "B", list(b"water"))
        for velocity, color, radius in ("v", "Cd", "pscale"), ("velocity", "color", "radius"):
            used = [(velocity, 5, "f", [4, 5, 6]), (color, 0, "f", [4, 2, 0])]
            data = bgeo([label, *used, label, (radius, 0, "f", [0.5])])
            for content in data, gzip.compress(data):
                frame = self.emitted("p.bgeo", content)
                assert_array_equal(frame["position"], [[1, 2, 3]] * 2)
                assert_array_equal(frame["velocity"], [[4, 5, 6]] * 2)
                assert_array_equal(frame["color"], [[4, 2, 0]] * 2)
                assert_array_equal(frame["radius"], [0.5] * 2)
        both = bgeo([("velocity", 5, "f", [9, 9, 9]), ("v", 5, "f", [4, 5, 6])])
        assert_array_equal(self.emitted("p.bgeo", both)["velocity"][0], [4, 5, 6])

    def test_ply_and_numpy_names(self) -> None:
        for names in "vx vy vz", "velocity_0 velocity_1 velocity_2", "vel_x vel_y vel_z":
            frame = self.emitted("p.ply", ply("float", names, [[4, 5, 6]]))
            assert_array_equal(frame["velocity"], [[4, 5, 6]])
        self.put("p.ply", ply("float", "r", [[1]]))
        self.assertFalse(self.json("info p.ply")["has_color"])
        fields = [("z", "f8"), ("x", "f4"), ("y", "i2"), ("v", "f4", 3), ("color", "u1", 4)]
        file = io.BytesIO()
        np.save(file, np.array([(3, 1, 2, (4, 5, 6), (255, 0, 255, 9))], fields))
        frame = self.emitted("p.npy", file.getvalue())
        found = [frame[name][0] for name in ("position", "velocity", "color")]
        assert_array_equal(found, [[1, 2, 3], [4, 5, 6], [1, 0, 1]])

    def test_half_floats(self) -> None:
        def saved(array: np.ndarray) -> bytes:
            file = io.BytesIO()
            np.save(file, array)
            return file.getvalue()

        halves = np.arange(65536, dtype="u2").view("f2")
        finite = halves[np.isfinite(halves)][2:].reshape(-1, 3)
        for kind in "<f2", ">f2":
            found = self.emitted("p.npy", saved(finite.astype(kind)))["position"]
            assert_array_equal(found, finite)
        fields = np.array([((1, 2, 3), (0.5, -4, 6))], [("P", "f4", 3), ("v", "f2", 3)])
        assert_array_equal(self.emitted("p.npy", saved(fields))["velocity"], [[0.5, -4, 6]])
        for bad in np.nan, np.inf:
            self.refuses_file("p.npy", saved(np.array([[0, bad, 0]], "f2")), "finite")
        self.refuses_file("p.npy", saved(fields).replace(b"\n", b"\r\n"), "was it copied as text")

    def test_an_obj_has_one_colour_scale(self) -> None:
        cases = {
            ("255 128 0", "1 1 1"): np.array([[255, 128, 0], [1, 1, 1]]) / 255,
            ("1.0001 .5 .2", "1 1 1"): [[1, 0.5, 0.2], [1, 1, 1]],
            ("", "1 0 0", ""): [[1, 1, 1], [1, 0, 0], [1, 1, 1]],
            ("127.5 0 256", ""): [[0.5, 0, 1], [1, 1, 1]],
        }
        for colors, expected in cases.items():
            frame = self.emitted("p.obj", "".join(f"v 0 0 0 {color}\n" for color in colors))
            assert_allclose(frame["color"], linear(expected), rtol=1e-6)

    def test_a_ply_has_one_colour_scale(self) -> None:
        rows = np.array([[255, 128, 0], [1, 1, 1]])
        cases = [(kind, rows) for kind in ("uchar", "ushort", "int", "float")]
        for kind, stored in [*cases, ("ushort", 257 * rows)]:
            frame = self.emitted("p.ply", ply(kind, "red green blue", stored.tolist()))
            assert_allclose(frame["color"], linear(rows / 255), rtol=1e-6, err_msg=kind)
        glowing = [[2.5, 0.5, 0], [1, 1, 1]]
        assert_array_equal(self.emitted("p.ply", ply("float", "r g b", glowing))["color"], glowing)

    def test_bright_floats_stay_bright(self) -> None:
        for rows in (
            [[1, 0.5, 0.25], [16.5, 8, 2]],
            [[1, 1, 1], [2, 0, 0]],
            [[1, 1, 1], [1, 0, 0], [255, 0, 0]],
            [[1, 0.5, 0.25], [200, 100, 50]],
        ):
            assert_array_equal(self.emitted("p.ply", ply("float", "r g b", rows))["color"], rows)
        self.refuses_file("p.ply", ply("float", "r g b", [[40, 30, 20]]), "could be bright light")
        self.refuses_file("p.ply", ply("uchar", "r g b", [[300, 0, 0]]), "a colour over 255")


class Grids(Files):
    RAMP = "4,1,1,\n0,-1,-1,\n4,1,1,\n" + "".join(f"{x},0,1,\n" for x in range(4))

    def field(self, force: str, places: Sequence[Sequence[float]]) -> np.ndarray:
        """The velocities after one step of a second."""
        shape = f"{{type: points, points: {[list(place) for place in places]}}}"
        scene = f"emitters: [{{shape: {shape}}}]\nforces: [{{type: vector_grid, {force}}}]"
        return self.frame(scene, 1)["velocity"]

    def test_fga_vectors_hold_at_the_centres_of_voxels(self) -> None:
        self.put("a.fga", self.RAMP)
        values = {0.1: 0, 0.5: 0, 1: 0.5, 1.5: 1, 2.5: 2, 3.25: 2.75, 3.5: 3, 3.9: 3}
        found = self.field("file: a.fga", [(x, 0.9, -0.9) for x in [*values, -0.1, 4.1]])
        expected = [[value, 0, 1] for value in values.values()] + [[0, 0, 0]] * 2
        assert_allclose(found, expected, atol=1e-5)

    def test_a_flat_fga(self) -> None:
        for top in 1, 0:
            self.put("a.fga", f"2,2,1, 0,0,0, 2,2,{top}, 1,0,0, 2,0,0, 3,0,0, 4,0,0")
            found = self.field("file: a.fga", [(0.5, 1.5, 0.25), (1, 1, 0.25)])
            assert_allclose(found[:, 0], [3, 2.5], atol=1e-5)
        expected = {"vectors": 4, "counts": [2, 2, 1], "max_length": 4}
        self.assertEqual(
            self.json("info a.fga"), expected | {"min": [0, 0, -0.5], "max": [2, 2, 0.5]}
        )

    def test_a_grid_turns_about_its_position(self) -> None:
        self.put("a.fga", self.RAMP)
        places = np.array([[1, 0.5, 0], [3.25, -0.5, 0.5], [2, 1.3, 0]])
        vectors = np.array([[0.5, 0, 1], [2.75, 0, 1], [0, 0, 0]])
        for degrees in 90, 180, 30:
            cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
            turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
            force = f"file: a.fga, position: [5, 0, 0], rotation: [0, 0, {degrees}]"
            found = self.field(force, (places @ turn + [5, 0, 0]).tolist())
            assert_allclose(found, vectors @ turn, atol=1e-4)
        listed = f"counts: [2, 2, 2], vectors: {[[0, 0, 1]] * 8}, rotation: [-90, 0, 0]"
        assert_allclose(self.field(listed, [(0.4, 0.4, 0.4)]), [[0, 1, 0]], atol=1e-6)

    def test_a_flow_is_scaled_and_turned(self) -> None:
        self.put("a.fga", "1,1,1, 0,-1,-1, 2,1,1, 1,0,0")
        flow = "{flow: {file: a.fga, scale: 10, rotation: [0, 90, 0]}}"
        agent = f"agent: {{speed: 1, goal: {flow}}}"
        frame = self.frame(f"emitters: [{{count: 1, shape: {{position: [0, 0, -9]}}, {agent}}}]", 3)
        assert_allclose(frame["velocity"], [[0, 0, -1]], atol=1e-3)

    def test_a_tinted_height_map(self) -> None:
        self.put("a.png", png([(49, 39, 39), (204, 204, 204)]))
        info = self.json("info a.png")
        luma = (0.2126 * 49 + 0.7874 * 39) / 255
        assert_allclose([info["min_height"], info["max_height"]], [luma, 0.8], atol=1e-5)
        self.refuses_file("a.png", png([(0, 0, 0), (128, 128, 255)]), "1, 0 is strongly coloured")


class Messages(Files):
    def test_utf_16_is_named(self) -> None:
        texts = {"obj": "v 0 0 0", "ply": ply("", "", [[]]), "csv": TABLE, "fga": Grids.RAMP}
        for extension, text in texts.items():
            for encoding in "utf-16", "utf-16-be":
                message = "UTF-16 or not text; save it as UTF-8"
                self.refuses_file(f"a.{extension}", text.encode(encoding), message)

    def test_a_no_break_space_hides_no_line(self) -> None:
        self.refuses_file("a.obj", "v 0 0 0\nv\u00a01 2 3", "a.obj:2:")
        text = ply("float", "radius", []).replace("y float r", "y\u00a0float r")
        self.refuses_file("a.ply", text, "a.ply:7: the words here must have plain spaces")

    def test_a_binary_ply_with_data_left_over(self) -> None:
        header = ply("", "", [[]]).replace("ascii", "binary_little_endian")[: -len("0 0 0 \n")]
        point = struct.pack("<3f", 8.625, 2, 0)  # 8.625 holds the byte of a line feed
        for head in header, header.replace("\n", "\r\n"):
            for end in b"", b"\r\n":
                found = self.emitted("a.ply", head.encode() + point + end)["position"]
                assert_array_equal(found, [[8.625, 2, 0]])
        whole = header.encode() + point
        self.assertEqual(len(self.emitted("a.ply", whole + bytes(3))), 1)
        self.refuses_file("a.ply", whole + point, "more data than its header says")
        self.refuses_file("a.ply", whole.replace(b"\n", b"\r\n"), "was it copied as text")

    def test_an_fga_names_what_is_no_number(self) -> None:
        self.refuses_file("a.fga", "1,1,1,\n0;0;0\n", "a.fga:2: '0;0;0' is not a finite number")

    def test_formats_that_are_not_read(self) -> None:
        self.put("a.vdb", b" BDV\0\0\0\0")
        self.put("s.yaml", "motes: 1\nemitters: []\nforces: [{type: vector_grid, file: a.vdb}]")
        for line in "check s.yaml", "info a.vdb":
            self.refuses(line, "does not read OpenVDB; export a vector field as .fga")
        self.assertNotIn(".sc", self.json("info a.stl", status=2)["error"])

    def test_paths_typed_on_windows(self) -> None:
        (self.folder / "meshes").mkdir()
        self.put("meshes/ramp.obj", "v 1 2 3")
        scene = "emitters:\n- shape:\n    type: points\n    file: "
        assert_array_equal(self.frame(scene + r"meshes\ramp.obj")["position"], [[1, 2, 3]])
        for name, message in (r'"meshes\ramp.obj"', "an escape"), (r"C:\a.obj", "Windows drive"):
            self.put("s.yaml", f"motes: 1\n{scene}{name}")
            self.assertIn(message, self.json("check s.yaml", status=2)["error"])

    def test_huge_files_are_refused_by_their_start(self) -> None:
        """The rest of each is a hole, which would take 4 GiB to hold."""
        many = 200_000_001
        binary = ply("", "", []).replace("ascii", "binary_little_endian")
        array = io.BytesIO()
        np.lib.format.write_array_header_1_0(
            array, {"descr": "<f4", "fortran_order": False, "shape": (many, 3)}
        )
        cases = [
            ("a.ply", binary.replace("vertex 0", f"vertex {many}"), "limit of 200000000 points"),
            ("a.ply", binary.replace("vertex 0", f"vertex {9 * many}"), "is it cut short?"),
            ("a.npy", array.getvalue(), "limit of 200000000 points"),
            ("a.bgeo", bgeo([], many), "limit of 200000000 points"),
            ("a.obj", "v 0 0 0\n", "or not text"),
            ("a.csv", TABLE, "or not text"),
        ]
        for name, start, message in cases:
            self.put(name, start)
            os.truncate(self.folder / name, 4 << 30)
            process = self.start(f"info {name}")
            self.assertIn(message, process.stderr.read())
            self.assertLess(os.wait4(process.pid, 0)[2].ru_maxrss, 1 << 20)  # KiB
            process.communicate()
