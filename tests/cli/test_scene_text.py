"""How scenes are spelt: nulls, numbers, JSON and encodings, and their text in messages."""

import json
import os

from harness import Case

HEAD = "motes: 1\n"
PLAIN = HEAD + "emitters: [{count: 9, radius: 0.5, shape: {type: box}}]\n"


class SceneText(Case):
    def write(self, text):
        (self.folder / "s.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())

    def hash(self, text, *more):
        self.write(text)
        return self.json("run s.yaml --frames 3", *more)["hash"]

    def fault(self, text, *more):
        self.write(text)
        return self.motes("check s.yaml", *more, status=2)[1]

    def scene_in_manifest(self, text):
        self.hash(text, "--out", "out/f.#.ply")
        return json.loads(self.read("out/f.ply.manifest.json"))["scene"]


class Nulls(SceneText):
    def test_null_is_absent(self):
        absent, present = self.hash(PLAIN), PLAIN + "contacts: {}"
        self.assertNotEqual(self.hash(present), absent)
        for word in ["null", "~", "None", "NULL", ""]:
            with self.subTest(word):
                self.assertEqual(self.hash(f"{PLAIN}contacts: {word}"), absent)
                self.assertEqual(self.hash(present, "--set", f"contacts={word}"), absent)
        for key in ["seed", "contacts.friction", "emitters.0.life", "emitters.0.agent.speed"]:
            self.assertEqual(self.hash(PLAIN, "--set", f"{key}=null"), absent)

    def test_an_empty_list_is_absent(self):
        scene = HEAD + "emitters:\n- count: 2\n%sforces:\n- type: drag\n%s"
        empty = scene % ("  channels:\n  triggers:\n", "  emitters:\n")
        self.assertEqual(self.hash(empty), self.hash(scene % ("", "")))

    def test_slips_with_lists_are_named(self):
        cases = {
            "emitters.0.velocity=1,2,3": "in brackets, as [1,2,3]",
            "emitters.0.color=1,0,0": "in brackets, as [1,0,0]",
            "emitters.0.velocity.1=5": "set all of it, as in velocity=[...]",
            "forces.0.type=gravity": "set all of it, as in forces=[...]",
            "forces=[{type: vector_grid, file: a.fga, scale: [-1, 1, 1]}]": "scale must be above 0",
            "colliders=[{type: heightfield, heights: [[0, 1], [1, 0]], scale: 0}]": "scale must be",
        }
        (self.folder / "a.fga").write_text("1,1,1, 0,0,0, 1,1,1, 1,0,0")
        for assignment, message in cases.items():
            self.assertIn(message, self.fault(PLAIN, "--set", assignment))

    def test_null_takes_a_merged_key_away(self):
        first = HEAD + "emitters:\n- &a {name: a, count: 2, speed: 3, channels: {heat: 1}}\n"
        self.assertEqual(
            self.hash(first + "- {<<: *a, name: ~, speed: ~, channels: {heat: ~}}"),
            self.hash(first + "- {count: 2}"),
        )

    def test_only_quotes_make_null_a_name(self):
        self.hash(HEAD + "emitters: [{name: null}, {name: null}]")
        self.assertIn("named 'null'", self.fault(HEAD + "emitters: [&a {name: 'null'}, *a]"))
        scene = self.scene_in_manifest(HEAD + "emitters: [{name: 'null'}, {name: ~}]")
        self.assertEqual(scene["emitters"], [{"name": "null"}, {"name": None}])

    def test_likely_slips_are_not_taken_for_null(self):
        self.assertIn("in quotes", self.fault(HEAD + "emitters:\n- color: #ff8800"))
        self.assertIn("did you mean 'none'", self.fault(PLAIN + "time: {draw: None}"))
        self.assertIn("did you mean 'seed'", self.fault(PLAIN + "sead: null"))


class Numbers(SceneText):
    def test_yamls_spellings(self):
        self.assertEqual(
            self.hash(
                HEAD + "emitters: [{count: 0b1_1, speed: 0o17, life: +.inf, stop: Infinity,"
                " velocity: [-0x1_0, +0xA, 0]}]"
            ),
            self.hash(HEAD + "emitters: [{count: 3, speed: 15, velocity: [-16, 10, 0]}]"),
        )

    def test_a_rounded_rate_is_its_fraction(self):
        for text, fps in [("23.976023976023978", 24000), ("29.97002997003", 30000)]:
            self.motes(f"run clock.yaml --frames 1 --fps {text} --out {fps}/f.#.ply")
            manifest = json.loads(self.read(f"{fps}/f.ply.manifest.json"))
            self.assertEqual(manifest["fps"], [fps, 1001])

    def test_a_colour_from_a_picker_is_refused(self):
        for value in ["[255, 136, 0]", "{min: [0, 0, 0], max: [255, 136, 0]}"]:
            self.assertIn('write "#ff8800"', self.fault(f"{HEAD}emitters: [{{color: {value}}}]"))
        self.hash(HEAD + "emitters: [{color: [255.0, 136.0, 0.0]}, {color: [20, 8, 1]}]")

    def test_a_value_just_past_a_limit_is_shown_to_be(self):
        self.assertIn("not 2000000001", self.fault(PLAIN, "--set", "emitters.0.count=2000000001"))
        text = PLAIN + "colliders: [{type: plane, restitution: 1.0000001}]"
        self.assertIn("between 0 and 1, not 1.0000001\n", self.fault(text))


class Text(SceneText):
    def test_any_json(self):
        scene = {"$schema": "./a.json", "motes": 1, "emitters": [{"name": "é/💧", "count": 2}]}
        text = json.dumps(scene, indent="\t", separators=("\r\n,", "\r\n\t:"))
        for encoding in ["utf-8", "utf-16-le", "utf-16-be"]:
            data = f"\ufeff\t\n\t{text}\n\t\n".encode(encoding)
            self.assertEqual(
                self.scene_in_manifest(data), {"motes": 1, "emitters": scene["emitters"]}
            )

    def test_another_encoding_gets_its_line_and_the_way_out(self):
        for end in ["\n", "\r\n", "\r"]:
            message = self.fault((PLAIN + "# café\n").replace("\n", end).encode("cp1252"))
            self.assertIn("s.yaml:3: this line is not UTF-8; save the scene as UTF-8", message)
        for encoding in ["utf-16-le", "utf-16-be", "utf-32"]:
            self.assertIn("byte-order mark; save", self.fault(PLAIN.encode(encoding)))

    def test_a_comment_of_another_language_gets_its_own_line(self):
        for text, line in [
            ('// mine\n{\n  "motes": 1\n}', 1),
            ("// mine\n\n\n" + PLAIN, 1),
            ('{\n"motes": 1, /* one */\n\n"emitters": []}', 2),
        ]:
            for encoding in ["utf-8-sig", "utf-16"]:
                self.assertIn(f":{line}: a comment begins", self.fault(text.encode(encoding)))

    def test_control_characters_are_spelt_out(self):
        self.write(HEAD + r'emitters: [&a {name: "\e[2J\n\x9b\u202e"}, *a]')
        out, err = self.motes("check s.yaml --json", status=2)
        self.assertIn(r"named '\x1b[2J\x0a\u009b\u202e'", err)
        self.assertTrue(out.isascii())
        (self.folder / "\x1b[2J\x7f.yaml").write_text(PLAIN)
        self.assertIn(r"\x1b[2J\x7f.yaml", self.motes("check", "\x1b[2J\x7f.yaml")[0])

    def test_bytes_that_are_not_utf8_are_spelt_out(self):
        for name in [b"\x9b", b"\xc0\x9b", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xe2\x82"]:
            path = "é€💧".encode() + name + b".yaml"
            _, err = self.motes("check", os.fsdecode(path), status=2)
            self.assertIn(path.decode(errors="backslashreplace"), err)
