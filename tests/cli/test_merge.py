import shutil
from pathlib import Path

from caches import FORMATS, RICH, outs
from harness import Case, disk_with_room_for

# One emitter that only the first shard has, and one with no particles, between the other two.
SCENE = RICH.replace("  - {rate: 9000", "  - {count: 1}\n  - {rate: 1}\n  - {rate: 9000")


class Merge(Case):
    def setUp(self):
        super().setUp()
        (self.folder / "s.yaml").write_text(SCENE)

    def shoot(self, shards, options):
        for shard in range(shards):
            self.motes(f"run s.yaml --shard {shard}/{shards} {options}")

    def test_merged_frames_and_indexes_have_the_bytes_of_an_unsharded_run(self):
        for shards, options in {
            3: "--frames 0-26x13 --up z --unit cm --set origin=[8e3,0,5] --fps 25",
            2: "--frames 20 --attributes id --set emitters.0.rate=3e5",
            11: "--frames 0-1 --set emitters.0.rate=0 --set emitters.3.rate=100",
        }.items():
            whole, parts = f"whole{shards}", f"parts{shards}"
            self.motes(f"run s.yaml {options} {outs(whole + '/f.##')}")
            self.shoot(shards, f"{options} {outs(parts + '/f.##')}")
            for extension in FORMATS:
                self.motes(f"merge {parts}/f.##.{extension} --shards {shards}")
            names = [n for n in self.files(whole) if n.endswith((*FORMATS, "usda", "pvd"))]
            self.assertGreaterEqual(len(names), len(FORMATS) + 3)
            for name in names:
                self.assertTrue(self.read(f"{parts}/{name}") == self.read(f"{whole}/{name}"), name)

    def test_a_range_another_place_and_a_lone_frame(self):
        self.shoot(2, "--frames 1-4 --out a/#/f.npy")
        result = self.json("merge a/#/f.npy --shards 2 --frames 2-4x2 --out out/g#.npy")
        self.assertEqual(result["frames"], 2)
        self.assertEqual(self.files(), ["g.npy.manifest.json", "g2.npy", "g4.npy"])
        self.assertEqual(result["particles"], self.json("run s.yaml --frames 4")["particles"])
        self.shoot(2, "--frames 4 --out still.npy")
        self.motes("merge still.npy --shards 2")
        self.assertEqual(self.read("still.npy"), self.read("out/g4.npy"))

    def test_shards_of_two_releases_are_not_joined(self):
        old = Path(__file__).parents[1] / "data/clock_v1.shard0of2.ply"
        shutil.copy(old, self.folder / "f.shard0of2.3.ply")
        self.motes("run clock.yaml --frames 3 --out f.#.ply --shard 1/2")
        self.refuses("merge f.#.ply --shards 2", "in its release of motes")

    def test_a_shard_from_another_shot_is_named(self):
        line = "run s.yaml --frames 3 --out f.#.ply"
        self.motes(f"{line} --shard 0/2")
        for options, what in {
            "--set seed=4": "scene or settings",
            "--up z": "up axis",
            "--unit cm": "unit",
            "--fps 25": "frame rate",
            "--attributes age": "attributes",
        }.items():
            self.motes(f"{line} --shard 1/2 {options}")
            message = f"f.shard1of2.3.ply differs from f.shard0of2.3.ply in its {what}"
            self.refuses("merge f.#.ply --shards 2 --out out/#.ply", message)
        shutil.copy(self.folder / "f.shard0of2.3.ply", self.folder / "f.shard1of2.3.ply")
        self.refuses("merge f.#.ply --shards 2 --out out/#.ply", "holds shard 0 of 2")
        self.assertEqual(self.files(), [])

    def test_a_missing_or_damaged_shard_is_named(self):
        self.shoot(2, f"--frames 12 {outs('f.#')}")
        for extension in FORMATS:
            name = f"f.shard1of2.12.{extension}"
            line = f"merge f.#.{extension} --shards 2 --out out/#.{extension}"
            self.refuses(line, "cannot write", 3, preexec_fn=disk_with_room_for(100_000))
            data = self.read(name)
            flipped = data[:-100] + bytes([data[-100] ^ 1]) + data[-99:]
            for damaged in data[:-1], data[1:], data[:500] + data[501:], flipped, b"":
                (self.folder / name).write_bytes(damaged)
                self.refuses(line, name)
            (self.folder / name).unlink()
            self.refuses(line, f"a shard is missing: {name}")
        self.assertEqual(self.files(), [])

    def test_bad_usage(self):
        self.shoot(2, "--frames 1-2 --out f.#.npy")
        for line, message in {
            "f.#.npy": "--shards N",
            "f.#.npy --shards 3": "no shards such as f.shard0of3.#.npy",
            "f.#.png --shards 2": "pictures cannot be merged",
            "f.#.npy --shards 2 --out g.#.ply": "does not convert",
            "f.#.npy --shards 2 --out g.npy": "put #### in the name",
            "f.#.npy --shards 2 --frames 3": "missing: f.shard0of2.3.npy",
        }.items():
            self.refuses(f"merge {line}", message)
