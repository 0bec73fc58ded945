"""Opens each format with its own outside library, and compares it with the .npy frame.

A test is skipped if its library is absent, unless MOTES_REQUIRE_READERS is set.
"""

import importlib
import json
import os
import shutil
from xml.etree import ElementTree

import numpy as np
from caches import RICH, WALK, outs
from harness import Case
from numpy.testing import assert_allclose, assert_array_equal

SPACES = {
    "": ("Y", 1),
    "--up z --unit cm": ("Z", 0.01),
    "--up z --unit 2 --set origin=[4e6,0.125,-3e5]": ("Z", 2),
}
USD_NAMES = {
    "velocities": "velocity",
    "ids": "id",
    "primvars:displayColor": "color",
    "primvars:displayOpacity": "alpha",
    **{f"primvars:{name}": name for name in ["age", "life", "mass", "orient", "heat"]},
}
ODD_NAME = "é&<\"'>[1]%s"
# Births match deaths, so that neighbouring frames have as many rows, but not the same particles.
STEADY = """motes: 1
emitters: [{rate: 240, life: 1, shape: {type: box, size: [10, 10, 10]}, velocity: [0, 1, 0]}]
"""


class Readers(Case):
    def setUp(self):
        super().setUp()
        (self.folder / "rich.yaml").write_text(RICH)

    def library(self, name):
        try:
            return importlib.import_module(name)
        except ImportError:
            if os.environ.get("MOTES_REQUIRE_READERS"):
                raise
            self.skipTest(f"{name} is not installed; '.ci/run readers' runs this test")

    def shoot(self, extension, options="", stem="out/f.##"):
        """Returns the .npy frames by number. Frame 0 is empty."""
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        self.motes(
            f"run rich.yaml --frames 0-12x6 --fps 24000/1001 {options}"
            f" --out {stem}.{extension} --out out/#.npy"
        )
        frames = {n: np.load(self.folder / f"out/{n}.npy") for n in (0, 6, 12)}
        self.assertEqual(len(frames[0]), 0)
        self.assertGreater(len(frames[12]), 20000)
        return frames

    def test_each_reader_finds_the_instances(self):
        (self.folder / "pair.yaml").write_text("motes: 1\nemitters: [{count: 2}]\n")
        (self.folder / "s.yaml").write_text(
            "motes: 1\nemitters: [{count: 1}]\neffects: [{file: pair.yaml, count: 2}]\n"
        )
        self.motes(f"run s.yaml --frames 1 --attributes instance {outs('f.#')}")
        stage = self.library("pxr.Usd").Stage.Open(str(self.folder / "f.1.usdc"))
        vtu = self.library("vtkmodules.vtkIOXML").vtkXMLUnstructuredGridReader()
        vtu.SetFileName(str(self.folder / "f.1.vtu"))
        vtu.Update()
        array = vtu.GetOutput().GetPointData().GetArray("instance")
        for found in (
            stage.GetDefaultPrim().GetAttribute("primvars:instance").Get(1),
            self.library("plyfile").PlyData.read(self.folder / "f.1.ply")["vertex"]["instance"],
            [array.GetValue(i) for i in range(array.GetNumberOfValues())],
        ):
            self.assertEqual(list(found), [0, 1, 1, 2, 2])

    def shoot_shards(self, extension):
        for shard in range(3):
            line = f"run rich.yaml --frames 0-12x6 --fps 24000/1001 --shard {shard}/3"
            self.motes(f"{line} {outs('shards/f.##', [extension])}")

    def check_usd_points(self, prim, time, frame):
        geom = self.library("pxr.UsdGeom")
        points = geom.Points(prim)

        def get(name):
            value = prim.GetAttribute(name).Get(time)
            self.assertEqual(len(value), len(frame), name)
            return np.array(value)

        local = get("points")
        if len(frame) == 0:
            return
        for name, field in USD_NAMES.items():
            assert_array_equal(get(name), frame[field], name)
        for primvar in geom.PrimvarsAPI(prim).GetAuthoredPrimvars():
            self.assertEqual(primvar.GetInterpolation(), "vertex")
        self.assertEqual(points.GetWidthsInterpolation(), "vertex")
        assert_array_equal(get("widths"), 2 * frame["radius"])
        offset = np.array(points.ComputeLocalToWorldTransform(time).ExtractTranslation())
        assert_allclose(local + offset, frame["position"], rtol=0, atol=1e-6)
        extent = geom.Boundable.ComputeExtentFromPlugins(points, time)
        assert_allclose(points.GetExtentAttr().Get(time), extent, rtol=1e-5)

    def test_usd_frames_and_their_sequence(self):
        usd, geom = self.library("pxr.Usd"), self.library("pxr.UsdGeom")
        for options, (up, unit) in SPACES.items():
            frames = self.shoot("usdc", options, f"out/{ODD_NAME}.##")
            for name, numbers in {"usda": [0, 6, 12], "00.usdc": [0], "12.usdc": [12]}.items():
                with self.subTest(options=options, name=name):
                    stage = usd.Stage.Open(str(self.folder / f"out/{ODD_NAME}.{name}"))
                    self.assertEqual(geom.GetStageUpAxis(stage), up)
                    self.assertEqual(geom.GetStageMetersPerUnit(stage), unit)
                    self.assertEqual(stage.GetTimeCodesPerSecond(), 24000 / 1001)
                    span = stage.GetStartTimeCode(), stage.GetEndTimeCode()
                    self.assertEqual(span, (numbers[0], numbers[-1]))
                    for number in numbers:
                        self.check_usd_points(stage.GetDefaultPrim(), number, frames[number])
                    del stage  # or USD would hand out the same layers for the next options

    def test_usd_sequence_of_shards(self):
        usd = self.library("pxr.Usd")
        whole = self.shoot("usdc")[12]
        self.shoot_shards("usdc")
        stage = usd.Stage.Open(str(self.folder / "shards/f.usda"))
        prims = stage.GetDefaultPrim().GetChildren()
        self.assertEqual([prim.GetName() for prim in prims], ["shard0", "shard1", "shard2"])
        ids = [np.array(prim.GetAttribute("ids").Get(12)) for prim in prims]
        assert_array_equal(np.sort(np.concatenate(ids)), np.sort(whole["id"]))
        for prim, own in zip(prims, ids, strict=True):
            self.check_usd_points(prim, 12, whole[np.isin(whole["id"], own)])

    def steady(self, *runs):
        """Returns the points of the index that the runs leave."""
        (self.folder / "steady.yaml").write_text(STEADY)
        for options in runs:
            self.motes(f"run steady.yaml {options} {outs('out/f.##', ['usdc', 'npy'])}")
        self.stage = self.library("pxr.Usd").Stage.Open(str(self.folder / "out/f.usda"))
        return self.library("pxr.UsdGeom").Points(self.stage.GetDefaultPrim())

    def test_usd_between_frames_keeps_particles_apart_and_blurs_by_velocity(self):
        points = self.steady("--frames 48-52")
        frames = {n: np.load(self.folder / f"out/f.{n}.npy") for n in range(48, 53)}
        self.assertEqual({len(frame) for frame in frames.values()}, {240})
        for time in 48, 48.5, 50, 50.25, 50.999, 51, 51.75, 52, 52.25:
            frame = frames[int(time)]
            assert_array_equal(points.GetIdsAttr().Get(time), frame["id"])
            assert_allclose(points.GetPointsAttr().Get(time), frame["position"], atol=1e-6)
            for shutter in -0.25, 0, 0.25:
                risen = [0, (time + shutter - int(time)) / 24, 0]
                moved = points.ComputePointsAtTime(time + shutter, time)
                assert_allclose(moved, frame["position"] + risen, atol=1e-5)

    def test_usd_extent_holds_the_points_next_to_an_empty_frame(self):
        (self.folder / "burst.yaml").write_text(
            "motes: 1\nemitters: [{bursts: [{time: 0.02, count: 9}], life: 0.08,"
            " shape: {type: box, position: [50, 0, 0]}}]"
        )
        self.motes("run burst.yaml --frames 0-3 --out f.#.usdc")
        stage = self.library("pxr.Usd").Stage.Open(str(self.folder / "f.usda"))
        prim = stage.GetDefaultPrim()
        for time, count in {0.5: 0, 1: 9, 1.5: 9, 2.5: 9, 2.99: 9, 3: 0}.items():
            points = np.array(prim.GetAttribute("points").Get(time)).reshape(-1, 3)
            low, high = np.array(prim.GetAttribute("extent").Get(time))
            self.assertEqual(len(points), count, time)
            self.assertTrue(((low < points) & (points < high)).all(), time)

    def test_usd_shows_nothing_where_frames_are_missing(self):
        far = "--set origin=[4e6,0,1]"
        points = self.steady(f"--frames 1-2 {far}", f"--frames 5-7x2 {far}")
        counts = {1: 10, 2.9: 20, 3: 0, 4: 0, 4.9: 0, 5: 50, 6: 0, 6.5: 0, 7: 70}
        for time, count in counts.items():
            for name in "points", "velocities", "ids", "primvars:age":
                self.assertEqual(len(points.GetPrim().GetAttribute(name).Get(time)), count, time)
            offset = points.ComputeLocalToWorldTransform(time).ExtractTranslation()
            assert_allclose(offset, [4e6, 0, 1], rtol=0, atol=1e-6)

    def test_usd_shows_nothing_of_a_shard_beyond_its_frames(self):
        shards = self.steady("--frames 1-3 --shard 0/2", "--frames 2 --shard 1/2")
        points = shards.GetPrim().GetChild("shard1").GetAttribute("points")
        own = len(np.load(self.folder / "out/f.shard1of2.02.npy"))
        self.assertGreater(own, 0)
        self.assertEqual([len(points.Get(time)) for time in (1, 2, 3)], [0, own, 0])

    def test_usd_points_with_no_radius_are_a_centimetre_wide(self):
        geom = self.library("pxr.UsdGeom")
        indexed = self.steady("--frames 1-2 --unit mm")
        frame = self.library("pxr.Usd").Stage.Open(str(self.folder / "out/f.02.usdc"))
        for points in indexed, geom.Points(frame.GetDefaultPrim()):
            assert_array_equal(points.GetWidthsAttr().Get(2), [10])
            self.assertEqual(points.GetWidthsInterpolation(), "constant")
            at = np.array(points.GetPointsAttr().Get(2))
            assert_allclose(points.GetExtentAttr().Get(2), [at.min(0) - 5, at.max(0) + 5], 1e-6)

    def test_usd_takes_every_channel_for_a_primvar(self):
        names = ["indices", "indices_", "extent", "None", "def", "float", "inf", "timeSamples"]
        values = {name: number for number, name in enumerate(names)}
        emitters = [{"count": 2, "channels": values}]
        (self.folder / "c.json").write_text(json.dumps({"motes": 1, "emitters": emitters}))
        self.motes("run c.json --frames 1 --out f.#.usdc")
        values["indices__"] = values.pop("indices")
        for name in "f.usda", "f.1.usdc":
            stage = self.library("pxr.Usd").Stage.Open(str(self.folder / name))
            api = self.library("pxr.UsdGeom").PrimvarsAPI(stage.GetDefaultPrim())
            found = {p.GetPrimvarName(): list(p.Get(1)) for p in api.GetAuthoredPrimvars()}
            self.assertEqual(found, {key: [value] * 2 for key, value in values.items()})

    def check_vtu(self, path, seconds, frame):
        to_numpy = self.library("vtkmodules.util.numpy_support").vtk_to_numpy
        reader = self.library("vtkmodules.vtkIOXML").vtkXMLUnstructuredGridReader()
        reader.SetFileName(str(path))
        reader.Update()
        grid = reader.GetOutput()
        self.assertEqual(reader.GetErrorCode(), 0)
        self.assertEqual(grid.GetFieldData().GetArray("TimeValue").GetValue(0), seconds)
        self.assertEqual(grid.GetNumberOfPoints(), len(frame))
        self.assertEqual(grid.GetNumberOfCells(), len(frame))
        if len(frame) == 0:
            return
        assert_array_equal(to_numpy(grid.GetPoints().GetData()), frame["position"])
        for name in frame.dtype.names[1:]:
            assert_array_equal(to_numpy(grid.GetPointData().GetArray(name)), frame[name], name)
        cells = grid.GetCells()
        assert_array_equal(to_numpy(cells.GetConnectivityArray()), np.arange(len(frame)))
        assert_array_equal(to_numpy(cells.GetOffsetsArray()), np.arange(len(frame) + 1))
        self.assertEqual({grid.GetCellType(i) for i in range(len(frame))}, {1})

    def test_vtu_frames_and_their_index(self):
        for options in SPACES:
            frames = self.shoot("vtu", options, f"out/{ODD_NAME}.##")
            listed = ElementTree.parse(self.folder / f"out/{ODD_NAME}.pvd").findall(".//DataSet")
            for entry, (number, frame) in zip(listed, frames.items(), strict=True):
                seconds = number * 1001 / 24000
                self.assertEqual(float(entry.get("timestep")), seconds)
                self.check_vtu(self.folder / "out" / entry.get("file"), seconds, frame)

    def test_vtu_shards(self):
        self.shoot_shards("vtu")
        self.shoot_shards("npy")
        listed = ElementTree.parse(self.folder / "shards/f.pvd").findall(".//DataSet")
        self.assertEqual([entry.get("part") for entry in listed], list("000111222"))
        for entry in listed:
            path = self.folder / "shards" / entry.get("file")
            self.check_vtu(path, float(entry.get("timestep")), np.load(path.with_suffix(".npy")))

    def check_ply(self, path, frame):
        vertex = self.library("plyfile").PlyData.read(path)["vertex"]

        def columns(names):
            return np.stack([vertex[name] for name in names.split()], axis=1)

        assert_array_equal(columns("x y z"), frame["position"])
        assert_array_equal(columns("vx vy vz"), frame["velocity"])
        assert_array_equal(columns("qx qy qz qw"), frame["orient"])
        for name in "id", "age", "life", "radius", "mass", "heat":
            assert_array_equal(vertex[name], frame[name], name)
        linear = frame["color"].clip(0, 1)
        srgb = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
        assert_allclose(columns("red green blue"), 255 * srgb, rtol=0, atol=0.61)
        assert_allclose(vertex["alpha"], 255 * frame["alpha"], rtol=0, atol=0.501)

    def test_ply(self):
        for options in SPACES:
            for number, frame in self.shoot("ply", options).items():
                self.check_ply(self.folder / f"out/f.{number:02}.ply", frame)

    def test_headings(self):
        (self.folder / "walk.yaml").write_text(WALK)
        self.motes(f"run walk.yaml --frames 2 {outs('f', ['usdc', 'ply'])}")
        expected = [[0.6, 0, 0.8], [0, 0, 0]]
        vertex = self.library("plyfile").PlyData.read(self.folder / "f.ply")["vertex"]
        assert_allclose(np.stack([vertex["h" + axis] for axis in "xyz"], 1), expected, atol=1e-6)
        stage = self.library("pxr.Usd").Stage.Open(str(self.folder / "f.usdc"))
        headings = stage.GetDefaultPrim().GetAttribute("primvars:heading").Get(2)
        assert_allclose(headings, expected, atol=1e-6)

    def test_ply_shard(self):
        self.shoot_shards("ply")
        self.shoot_shards("npy")
        path = self.folder / "shards/f.shard1of3.12.ply"
        self.check_ply(path, np.load(path.with_suffix(".npy"), mmap_mode="r"))
