"""The JSON Schema, as the jsonschema package reads it, against the parser."""

import json
import re
from pathlib import Path

import yaml
from harness import Case
from jsonschema import Draft7Validator

ROOT = Path(__file__).parents[2]

# Each is merged into a scene of one emitter, named a.
GOOD = """
seed: 0xFF
seed: '1_000'
time: {step_rate: 60000/1001, governor: 'yes', start_frame: -3}
time: {step_rate: 59.94}
time: {budget_ms: auto}
time: {budget_ms: 2.5}
time:
forces:
contacts: {}
contacts: null
$schema: ./motes.schema.json
seed: null
seed: '0b11'
seed: 0o17
time: {step_rate: 23.976023976023978, governor: 'TRUE', start_frame: '-0x10'}
emitters: [{life: +.inf, stop: '+.inf', rate: '0xFF', name: null, channels: {heat: null}}]
emitters: [{shape: {type: null, radius: null}, rate: {keys: [[0, 1, null]], blend: null}}]
emitters: [{material: sand, events: contact}, {material: {}}, {material: null}]
emitters: [{material: {preset: honey, viscosity: 0.1}}, {material: {friction: 2, liquid: false}}]
emitters: [{count: 1e6, life: inf, stop: .inf}]
emitters: [{count: 2.5e3, life: {min: .5, max: 1.}, name: 7}]
emitters: [{color: {min: "#ff8800", max: [0, 2, 0]}, events: birth}]
emitters: [{color_over_life: [[0, "#ffffff"], [1, [0, 0, 0]]], events: [birth, death]}]
emitters: [{rate: {keys: [[0, 0], [1, 5, hold]], blend: ease}, spread: 180}]
emitters: [{life: {keys: [[0, 1], [1, {min: 1, max: 2}]]}}]
emitters: [{channels: {heat: {min: 0, max: 1}, wet: 2}}]
emitters: [{shape: {type: grid, counts: [2, 2, 2], spacing: 0.5}}]
forces: [{type: drag, emitters: a}, {type: vortex, emitters: [a], falloff: {radius: 2}}]
colliders: [{type: heightfield, heights: [[0, 1], [1, 0]]}]
links: [{type: chain, emitter: a, count: 3, across: [1, 0, 0], pins: first, stiffness: inf}]
parameters: {gain: 8, target: [0, 3, 0], tint: "#ff8800", gone: null}
parameters: {gain: {keys: [[0, 1], [1, 2, hold]], blend: ease}, at: {keys: [[0, [1, 2, 3]]]}}
parameters: {tint: {keys: [[0, "#000000"], [1, "#ffffff"]]}}
parameters: {fade: {curve: [[0, 1], [9, 0]]}, ramp: {curve: [[0, "#ffffff"], [1, [1, 0, 0]]]}}
parameters: {wind: {vectors: [&v [1, 0, 0], *v, *v, *v, *v, *v, *v, *v], counts: [2, 2, 2]}}
emitters: [{rules: {birth: "radius = 1;", step: "kill();", draw: null}}, {rules: {}}]
emitters: [{channels: {home: [0, {min: 0, max: 1}, 0]}, rules: {birth: "home = position;"}}]
"""
BAD = """
motes:
sead: 1
sead: null
seed: '1.5'
seed: '1_'
seed: 0o18
emitters: [{rate: .inf}]
emitters: [{life: -.inf}]
emitters: [{life: {min: 1, max: null}}]
emitters: [{velocity: [1, null, 3]}]
forces: [{type: null}]
time: {budget_ms: automatic}
seed: -1
seed: 1.5
seed: many
integrator: leapfrog
time: {step_rate: fast}
time: {governor: maybe}
time: [1]
origin: [1, 2]
preview: {width: 8193}
emitters:
emitters: {count: 1}
emitters: [3]
emitters: [{material: mud}]
emitters: [{material: 3}]
emitters: [{material: [sand]}]
emitters: [{material: {preset: mud}}]
emitters: [{material: {density: 2}}]
emitters: [{material: {friction: -1}}]
emitters: [{material: {restitution: 1.5}}]
emitters: [{material: {cohesion: {keys: [[0, 1]]}}}]
emitters: [{lifetime: 1}]
emitters: [{rate: '1,5'}]
emitters: [{rate: inf}]
emitters: [{life: [1, 2]}]
emitters: [{life: {min: 1}}]
emitters: [{life: {min: 1, max: 2, mean: 1}}]
emitters: [{velocity: 1}]
emitters: [{velocity: [1, 2, 3, 4]}]
emitters: [{spread: 181}]
emitters: [{color: red}]
emitters: [{color: [-1, 0, 0]}]
emitters: [{events: [birth, bounce]}]
emitters: [{channels: {heat: hot}}]
emitters: [{bursts: [{time: 1}]}]
emitters: [{opacity_over_life: [[0, 1, 2]]}]
emitters: [{opacity_over_life: [&p [0, 1], *p, *p, *p, *p, *p, *p, *p, *p]}]
emitters: [{count: {keys: [[0, 1]]}}]
emitters: [{rate: {keys: []}}]
emitters: [{rate: {keys: [[0]]}}]
emitters: [{rate: {keys: [[0, 1, jump]]}}]
emitters: [{rate: {keys: [[0, [1, 2, 3]]]}}]
emitters: [{rate: {keys: [[0, 1]], blend: jump}}]
emitters: [{shape: {radius: 1}}]
emitters: [{shape: {type: box, radius: 1}}]
emitters: [{agent: {cohesion: 1}}]
forces: [{rate: 1}]
forces: [{type: wind}]
forces: [{type: gravity, rate: 1}]
forces: [{type: drag, falloff: {inner_radius: 1}}]
colliders: [{type: hull, points: [[1, 2]]}]
colliders: [{type: mesh, file: [a]}]
links: [{type: chain, emitter: a}]
links: [{type: chain, emitter: a, count: 3, pins: top}]
parameters: [1]
parameters: {gain: much}
parameters: {target: [1, 2]}
parameters: {gain: {min: 1, max: 2}}
parameters: {gain: {keys: []}}
parameters: {fade: {curve: []}}
parameters: {fade: {curve: [[0, 1, 2]]}}
parameters: {fade: {curves: [[0, 1]]}}
emitters: [{rules: "kill();"}]
emitters: [{rules: {update: "kill();"}}]
emitters: [{rules: {step: ["kill();"]}}]
emitters: [{channels: {home: [0, 0]}}]
"""


def scene_with(line):
    return {"motes": 1, "emitters": [{"name": "a"}], **yaml.safe_load(line)}


def walk(node):
    """Every object in a JSON document."""
    if isinstance(node, dict):
        yield node
    if isinstance(node, (dict, list)):
        for child in node.values() if isinstance(node, dict) else node:
            yield from walk(child)


class Schema(Case):
    def setUp(self):
        super().setUp()
        self.schema = self.json("schema")
        self.validator = Draft7Validator(self.schema)

    def parser_takes(self, scene):
        (self.folder / "scene.json").write_text(json.dumps(scene))
        process = self.start("check scene.json")
        process.communicate(timeout=120)
        self.assertIn(process.returncode, [0, 2])
        return process.returncode == 0

    def test_it_is_a_schema_whose_references_all_resolve(self):
        Draft7Validator.check_schema(self.schema)
        used = {node["$ref"].split("/")[-1] for node in walk(self.schema) if "$ref" in node}
        self.assertEqual(used, set(self.schema["definitions"]))

    def test_the_scenes_that_ship_are_valid(self):
        paths = [*ROOT.glob("examples/scenes/*.yaml"), *ROOT.glob("bench/scenes/*.yaml")]
        self.assertGreater(len(paths), 15)
        for path in paths:
            with self.subTest(path.name):
                self.validator.validate(yaml.safe_load(path.read_bytes()))

    def test_the_recipes_for_rules_are_valid(self):
        page = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
        scenes = re.findall(r"^motes: 1$.*?(?=^```)", page, re.MULTILINE | re.DOTALL)
        self.assertGreater(len(scenes), 10)
        for text in scenes:
            self.validator.validate(yaml.safe_load(text))

    def test_it_agrees_with_the_parser(self):
        for lines, is_good in [(GOOD, True), (BAD, False)]:
            for line in lines.strip().splitlines():
                with self.subTest(line):
                    self.assertEqual(self.parser_takes(scene_with(line)), is_good)
                    self.assertEqual(self.validator.is_valid(scene_with(line)), is_good)
        self.assertFalse(self.validator.is_valid({"emitters": []}))

    def test_it_describes_the_keys_of_the_manual_in_plain_text(self):
        tables = (ROOT / "docs/scenes.md").read_text().split("### Top level")[1]
        described = {
            name: key["description"]
            for node in walk(self.schema)
            for name, key in node.get("properties", {}).items()
            if isinstance(key, dict) and "description" in key
        }
        self.assertEqual(set(described), set(re.findall(r"^\| `(\w+)` \|", tables, re.MULTILINE)))
        self.assertEqual(described["parent"], "Makes it a sub-emitter of that one. Default: none.")

    def test_writing_out_the_defaults_changes_nothing(self):
        keys = self.schema["properties"]["emitters"]["items"]["properties"]
        defaults = {name: key["default"] for name, key in keys.items() if "default" in key}
        self.assertEqual(defaults["time_scale"], 1)
        hashes = []
        for more in [{}, defaults]:
            scene = {"motes": 1, "emitters": [{**more, "count": 9, "speed": 1}]}
            (self.folder / "scene.json").write_text(json.dumps(scene))
            hashes.append(self.json("run scene.json --frames 2")["hash"])
        self.assertEqual(*hashes)
