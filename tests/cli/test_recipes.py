"""The recipes of docs/rules.md, and the gallery's scenes with rules, do what they say."""

import re
from pathlib import Path

import numpy as np
from harness import Case

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples/scenes"


def length(vectors):
    return np.linalg.norm(vectors, axis=1)


class Recipes(Case):
    def setUp(self):
        super().setUp()
        page = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
        for name, text in re.findall(r"```yaml\n# (\w+\.yaml)\n(.*?)```", page, re.DOTALL):
            (self.folder / name).write_text(text)

    def at(self, seconds, scene, attributes="velocity", *more):
        out = f"{Path(scene).stem}-{len(self.files('.'))}.npy"
        line = f"run --fps 10 --frames {round(10 * seconds)} --attributes {attributes} --out {out}"
        self.assertEqual(self.json(line, str(scene), *more)["non_finite"], 0)
        return np.load(self.folder / out)

    def test_colour_by_speed(self):
        drops = self.at(1.5, "speed.yaml", "velocity,color")
        red = np.minimum(length(drops["velocity"]) / 10, 1)
        np.testing.assert_allclose(drops["color"], np.c_[red, 0 * red, 1 - red], atol=0.02)

    def test_the_few_large_ones_are_slow(self):
        grains = self.at(0.1, "sizes.yaml", "velocity,radius")
        large = grains["radius"] > 0.055
        self.assertAlmostEqual(large.mean(), 1 - 0.5 ** (1 / 6), delta=0.03)
        speeds = length(grains["velocity"])
        self.assertLess(speeds[large].max(), speeds[~large].min())

    def test_flicker(self):
        first, second = (self.at(time, "flicker.yaml", "opacity")["alpha"] for time in (1, 1.3))
        self.assertGreater(first.std(), 0.05)
        self.assertGreater((second - first).std(), 0.05)

    def test_orbits_are_circles(self):
        first, last = (self.at(time, "orbit.yaml")["position"] for time in (0.1, 2))
        np.testing.assert_allclose(length(last), length(first), rtol=2e-3)
        self.assertGreater(length(last - first).min(), 2)

    def test_snow_stays_in_its_box(self):
        places = self.at(20, "wrap.yaml")["position"] - [0, 5, 0]
        self.assertLessEqual(np.abs(places).max(), 5)
        np.testing.assert_allclose(places.std(axis=0), 10 / 12**0.5, rtol=0.05)

    def test_bounces_are_counted(self):
        for seconds, count in ((0.4, 0), (1, 1), (2, 2)):
            self.assertEqual(set(self.at(seconds, "bounces.yaml", "bounces")["bounces"]), {count})

    def test_the_third_bounce_bursts(self):
        self.assertEqual([len(self.at(time, "third.yaml")) for time in (2.3, 2.6)], [1, 100])

    def test_nothing_enters_the_ring(self):
        x, y, z = self.at(3, "ring.yaml")["position"].T
        self.assertTrue(0.4 < np.hypot(np.hypot(x, z) - 1.5, y).min() < 0.9)
        self.assertGreater(np.mean(y < -1), 0.1)

    def test_walkers_follow_the_leader(self):
        places = self.at(20, "follow.yaml")["position"]
        self.assertEqual(len(places), 16)
        self.assertLess(np.abs(places - [10, 0, 0]).max(), 4)

    def test_each_puff_has_one_colour_of_its_own(self):
        puffs = self.at(1, "puffs.yaml", "color,instance")
        self.assertEqual(len(np.unique(puffs["color"], axis=0)), 20)
        self.assertEqual(len(np.unique(np.c_[puffs["color"], puffs["instance"]], axis=0)), 20)

    def test_lorenz_follows_its_equations(self):
        def slope(p):
            x, z, y = p.T
            return 0.5 * np.c_[10 * (y - x), x * y - 8 / 3 * z, x * (28 - z) - y]

        scene, few = EXAMPLES / "lorenz.yaml", "--set=emitters.0.count=200"
        first, last = (self.at(time, scene, "velocity", few)["position"] for time in (1, 3))
        exact, h = first.astype(float), 1e-4
        for _ in range(20_000):
            exact += h * slope(exact + h / 2 * slope(exact))
        self.assertLess(np.median(length(last - exact)), 1e-3)

    def test_motes_gather_and_let_go(self):
        def distances(seconds):
            scene, few = EXAMPLES / "gather.yaml", "--set=emitters.0.count=200"
            motes = self.at(seconds, scene, "home_x,home_y,home_z", few)
            return length(motes["position"] - np.c_[tuple(motes[f"home_{a}"] for a in "xyz")])

        self.assertGreater(np.median(distances(0.1)), 2)
        self.assertLess(distances(8).max(), 0.01)
        self.assertGreater(np.median(distances(13)), 1)
