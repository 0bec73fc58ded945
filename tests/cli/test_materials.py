"""Materials in scenes, and contact events in `motes play`."""

import csv
import json

from harness import Case

# Two balls meet head on after 0.45 s, at 2 m/s.
LEFT = {"name": "left", "count": 1, "radius": 0.05, "velocity": [1, 0, 0]}
RIGHT = {**LEFT, "name": "right", "shape": {"position": [1, 0, 0]}, "velocity": [-1, 0, 0]}


class Materials(Case):
    def write(self, *emitters, name="scene.json", **more):
        (self.folder / name).write_text(json.dumps({"motes": 1, "emitters": emitters, **more}))

    def hash_of(self, *emitters, options="", **more):
        self.write(*emitters, **more)
        return self.json(f"run scene.json --frames 24 {options}")["hash"]

    def test_a_material_turns_on_the_contacts_of_its_own_emitter(self):
        plain = {"material": {}}
        through = self.hash_of(LEFT, RIGHT)
        meeting = self.hash_of(LEFT, RIGHT, contacts={})
        self.assertNotEqual(through, meeting)
        self.assertEqual(self.hash_of(LEFT | plain, RIGHT | plain), meeting)
        self.assertEqual(self.hash_of(LEFT | plain, RIGHT | {"contact_group": 1}), meeting)
        self.assertEqual(self.hash_of(LEFT | plain, RIGHT, contacts={}), meeting)
        apart = self.hash_of(LEFT, RIGHT | {"contact_group": 0}, contacts={})
        self.assertNotEqual(apart, meeting)
        self.assertEqual(self.hash_of(LEFT | plain, RIGHT), apart)

    def test_an_effect_brings_its_contacts(self):
        self.write(LEFT | {"material": "sand"}, RIGHT | {"material": "sand"}, name="pair.json")
        effects = [{"file": "pair.json", "count": 1}]
        self.assertEqual(
            self.hash_of(LEFT, effects=effects),
            self.hash_of(LEFT | {"contact_group": 0}, effects=effects, contacts={}),
        )

    def events_of(self, *emitters):
        self.write(*emitters)
        (self.folder / "times.txt").write_text("0.02\n" * 50)
        self.motes("play scene.json --frame-times times.txt --events events.csv")
        return list(csv.DictReader(self.read("events.csv").decode().splitlines()))

    def test_play_writes_contacts_in_columns_of_their_own(self):
        left, right = LEFT | {"material": "steel"}, RIGHT | {"material": "rubber"}
        birth, contact = self.events_of(left | {"events": ["birth", "contact"]}, right)
        self.assertEqual([birth["other"], birth["other_emitter"], birth["speed"]], [""] * 3)
        names = [contact[key] for key in ("kind", "emitter", "collider", "other", "other_emitter")]
        self.assertEqual(names, ["contact", "left", "", "1", "right"])
        for key, value in {"time": 0.45, "x": 0.45, "nx": -1, "vx": 1, "speed": 2}.items():
            self.assertAlmostEqual(float(contact[key]), value, 4)
        (birth,) = self.events_of(left | {"events": ["birth", "collision"]}, right)
        self.assertEqual(list(birth)[-1], "vz")

    def test_faults_name_their_cause(self):
        for change, message in [
            ({"material": "snad"}, "did you mean 'sand'"),
            ({"material": {"cohesion": -2}}, "cohesion must be"),
            ({"material": {"viscosity": 1}}, "add `liquid: true`"),
            ({"material": {"preset": "water", "cohesion": 1}}, "`cohesion` is for a solid"),
            ({"material": "sand", "radius": None}, "needs a `radius`"),
        ]:
            self.write(LEFT | change)
            self.refuses("check scene.json", message)
        self.write(LEFT | {"material": "sand"})
        self.refuses("run scene.json --frames 1 --shard 0/2", "contacts")
