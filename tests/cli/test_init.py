"""motes init."""

import re
from pathlib import Path

from harness import Case, disk_with_room_for

EXAMPLES = Path(__file__).parents[2] / "examples/scenes"


class Init(Case):
    def test_every_example_is_a_starter(self):
        examples = sorted(EXAMPLES.glob("*.yaml"))
        self.assertGreater(len(examples), 5)
        for example in examples:
            name = example.stem
            self.assertEqual(self.json(f"init {name}/{name}")["example"], name)
            hint, text = self.read(f"{name}/{name}.yaml").split(b"\n", 1)
            self.assertEqual(hint, b"# yaml-language-server: $schema=./motes.schema.json")
            self.assertEqual(text, example.read_bytes())
            self.motes(f"check {name}/{name}.yaml")
        self.assertEqual(self.files("smoke"), ["motes.schema.json", "smoke.yaml"])
        self.assertEqual(self.read("smoke/motes.schema.json").decode(), self.motes("schema")[0])

    def test_the_command_in_a_starter_runs(self):
        self.motes("init grinder.yml")
        line = re.search(r"^#   motes (.*)", self.read("grinder.yml").decode(), re.MULTILINE)[1]
        self.motes(line, "--set", "preview={width: 32, height: 18}")
        self.assertIn("grinder.png", self.files("."))

    def test_from_picks_the_example(self):
        self.assertEqual(self.json("init out/smoke --from rain")["example"], "rain")
        self.assertIn(b"A downpour", self.read("out/smoke.yaml"))

    def test_a_name_cannot_become_part_of_the_scene(self):
        name = "out/a\nseed: [ 'é"
        self.motes("init", name)
        self.assertNotIn(b"seed", self.read(f"{name}.yaml"))
        self.motes("check", f"{name}.yaml")

    def test_starters_share_a_folder(self):
        self.motes("init out/a")
        self.assertEqual(self.motes("init out/b")[1], "")
        self.assertEqual(self.files(), ["a.yaml", "b.yaml", "motes.schema.json", "wheel.obj"])

    def test_nothing_is_overwritten(self):
        (self.folder / "out").mkdir()
        for name in ["mine.yaml", "wheel.obj", "motes.schema.json"]:
            (self.folder / "out" / name).write_text("mine")
        before = self.contents("out")
        self.refuses("init out/mine --from rain", "out/mine.yaml exists already")
        self.refuses("init out/other", "out/wheel.obj exists already")
        self.assertEqual(self.contents("out"), before)
        self.assertIn("kept out/motes.schema.json", self.motes("init out/rain")[1])
        self.assertEqual(self.read("out/motes.schema.json"), b"mine")
        (self.folder / "link.yaml").symlink_to("nowhere")
        self.refuses("init link", "exists already")

    def test_bad_names_write_nothing(self):
        self.refuses("init", "NAME is missing")
        self.refuses("init out/a --from smok", "unknown example 'smok' (valid: camp")
        self.refuses("init out/a.json", "YAML")
        self.refuses("init out/" + "a" * 5000, "NAME is over")
        for name in ["out/", "out/..", "out/.yaml"]:
            self.refuses(f"init {name}", "must end in a scene's name")
        self.assertEqual(self.files(), [])

    def test_a_full_disk_leaves_no_partial_file(self):
        self.refuses("init out/a", "cannot write", status=3, preexec_fn=disk_with_room_for(2000))
        self.assertEqual(self.files(), [])
