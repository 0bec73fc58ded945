"""Scenes that play other scenes as effects."""

import csv

import numpy as np
from harness import Case
from numpy.testing import assert_allclose, assert_array_equal

DROP = """motes: 1
emitters: [{name: drop, count: 2, velocity: [0, -1, 0], life: 9, events: [collision]}]
"""
SPRAY = "motes: 1\nemitters: [{rate: 100, speed: {min: 1, max: 3}, spread: 90, life: 1}]\n"
RAIN = """motes: 1
emitters: [{name: own, count: 1}]
effects:
  - {name: rain, file: fx/drop.yaml, count: 50,
     shape: {type: box, position: [0, 1, 0], size: [8, 0, 4]}}
"""


class Effects(Case):
    def setUp(self):
        super().setUp()
        (self.folder / "fx").mkdir()
        self.write({"fx/drop.yaml": DROP, "fx/spray.yaml": SPRAY, "rain.yaml": RAIN})

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).write_text(text)

    def frame(self, *changes, frame=12):
        sets = [f"--set={change}" for change in changes]
        self.motes(f"run rain.yaml --frames {frame} --attributes id,instance --out f.npy", *sets)
        rows = np.load(self.folder / "f.npy")
        for name in ("f.npy", "f.npy.manifest.json"):
            (self.folder / name).unlink()
        return rows

    def test_instances_fill_the_shape_and_are_numbered(self):
        rows = self.frame()
        assert_array_equal(rows["id"], range(101))
        assert_array_equal(rows["instance"], [0, *np.repeat(range(1, 51), 2)])
        places = rows["position"][1:]
        assert_array_equal(places[::2], places[1::2])
        assert_allclose(places[:, 1], 0.5, atol=1e-5)
        reach = np.abs(places).max(axis=0)
        self.assertTrue(3 < reach[0] <= 4 and 1.5 < reach[2] <= 2, reach)

    def test_points_give_one_each_and_the_shape_turns_them(self):
        shape = "{type: points, points: [[1, 0, 0], [2, 0, 0]], rotation: [0, 0, 90]}"
        changes = ("count=null", f"shape={shape}", "time_scale=0.5")
        rows = self.frame(*(f"effects.rain.{change}" for change in changes))
        assert_allclose(rows["position"][1::2], [[0.25, 1, 0], [0.25, 2, 0]], atol=1e-5)

    def test_they_wait_move_and_stop(self):
        self.write({"fx/dots.yaml": "motes: 1\nemitters: [{count: 1, rate: 10}]\n"})
        keys = "file: fx/dots.yaml, delay: 0.5, duration: 0.35, velocity: [10, 0, 0], time_scale: 2"
        rows = self.frame(f"effects=[{{{keys}}}]", frame=48)
        assert_allclose(rows["position"][1:], [[x, 0, 0] for x in range(4)], atol=1e-4)

    def test_a_range_of_delays_spreads_them_evenly(self):
        changes = ("effects.rain.count=1000", "effects.rain.delay={min: 0, max: 2}")
        self.assertAlmostEqual(len(self.frame(*changes)) / 2000, 0.25, delta=0.04)
        with self.assertRaisesRegex(AssertionError, "must rise to a finite"):
            self.frame("effects.rain.delay={min: 2, max: 1}")

    def test_a_seed_frees_them_from_the_rest_of_the_scene(self):
        def places(*changes):
            return self.frame("effects.0.file=fx/spray.yaml", *changes)["position"][-2500:]

        assert_array_equal(
            places("effects.0.seed=0"), places("effects.0.seed=0", "seed=9", "emitters=[]")
        )
        self.assertFalse(np.any(places()[:, 0] == places("seed=9")[:, 0]))

    def test_a_list_of_emitters_may_name_an_effect(self):
        for names, moved in ("null", 101), ("[own]", 1), ("[rain]", 100):
            rows = self.frame(f"forces=[{{type: gravity, emitters: {names}}}]")
            self.assertEqual(np.sum(rows["position"][:, 1] < -0.1), moved, names)

    def test_a_flat_effect_plays_in_a_flat_scene(self):
        self.write({"fx/flat.yaml": SPRAY + "lock: z\n"})
        rows = self.frame("lock=z", "effects.0.file=fx/flat.yaml")
        self.assertEqual(len(rows), 2501)
        assert_array_equal(rows["position"][:, 2], 0)

    def test_events_name_the_emitter_and_the_instance(self):
        self.write({"times": "0.1\n" * 12})
        self.motes(
            "play rain.yaml --frame-times times --events e.csv --record r.log",
            "--set=colliders=[{type: plane}]",
        )
        rows = list(csv.DictReader(self.read("e.csv").decode().splitlines()))
        self.assertEqual({row["emitter"] for row in rows}, {"rain/drop"})
        self.assertEqual([int(row["instance"]) for row in rows], [*np.repeat(range(1, 51), 2)])
        self.assertEqual(self.json("play --replay r.log")["particles"], 101)

    def test_a_run_resumes_unless_the_effect_has_changed(self):
        run = "run rain.yaml --set effects.0.file=fx/spray.yaml"
        self.motes(f"{run} --frames 5 --checkpoint c.ckpt")
        self.assertEqual(
            self.json(f"{run} --frames 9 --resume c.ckpt")["hash"],
            self.json(f"{run} --frames 9")["hash"],
        )
        self.write({"fx/spray.yaml": SPRAY.replace("100", "101")})
        self.refuses(f"{run} --frames 9 --resume c.ckpt", "different scene")

    def test_an_output_may_not_replace_an_effect(self):
        self.refuses("run rain.yaml --frames 1 --checkpoint fx/drop.yaml", "an effect")
        self.assertEqual(self.read("fx/drop.yaml").decode(), DROP)

    def test_a_picture_is_that_of_the_file_alone(self):
        look = "camera: {position: [0, 0, 3], target: [0, 0, 0]}\npreview: {width: 32, height: 32}"
        ball = "emitters: [{count: 1, radius: 0.5, color: [1, 0, 0], preview: {style: sphere}}]"
        self.write(
            {
                "ball.yaml": f"motes: 1\n{ball}\n{look}\n",
                "outer.yaml": f"motes: 1\neffects: [{{file: ball.yaml}}]\n{look}\n",
            }
        )
        self.motes("run ball.yaml --frames 1 --out a.png")
        self.motes("run outer.yaml --frames 1 --out b.png")
        self.motes("run outer.yaml --frames 1 --out c.png --set effects.0.count=0")
        a, b, c = (self.read(f"{name}.png").split(b"IDAT", 1)[1] for name in "abc")
        self.assertEqual(a, b)
        self.assertNotEqual(b, c)

    def test_refusals_name_the_file_and_the_key(self):
        self.write({"fx/warm.yaml": "motes: 1\nemitters:\n- {rate: 1, prewarm: 1}\n"})
        for change, message in {
            "effects.0.file=fx/warm.yaml": "fx/warm.yaml:3: an effect cannot have `prewarm`",
            "effects.0.file=rain.yaml": "rain.yaml:3: an effect cannot have `effects`",
            "effects.0.file=gone.yaml": "gone.yaml",
            "effects.0.count=5e6": "count",
            "effects.0.name=own": "both named 'own'",
            "effects.0.shape.size=[-1,1,1]": "size",
            "effects.0.shape.position={keys:[[0,[0,0,0]],[1,[1,0,0]]]}": "cannot have keys",
            "emitters.0={parent:rain}": "not an emitter",
        }.items():
            self.assertIn(
                message,
                self.motes("check rain.yaml", f"--set={change.replace(':', ': ')}", status=2)[1],
            )
        self.refuses("run rain.yaml --frames 1 --shard 0/2", "effects cannot be split into shards")
        self.refuses("init campfire --from camp", "choose another name")
