"""Random rules against NumPy, and the places of faults in a scene's rules.

MOTES_RULE_SEEDS="1000 500" runs other programs: the first seed, and their number.
"""

import json
import os
import re

import numpy as np
from harness import Case
from random_rules import Author, F, cross, dot

PARTICLES = 300  # more than a batch, and no multiple of a vector
# A result that is not finite would remove its particle.
STORE = """
float kept(float x) { return isnan(x) ? 12345 : clamp(x, -1e30, 1e30); }
r_x = kept(total.x); r_y = kept(total.y); r_z = kept(total.z); w = kept(total.w);
"""


class Programs(Case):
    def results(self, texts):
        """For each text, its particles' variables and the `total` that it gave them."""
        spread = {"min": -4, "max": 4}
        channels = {"a": spread, "b": spread, "r": [0, 0, 0], "w": 0}
        emitters = [
            {"count": PARTICLES, "channels": channels, "rules": {"birth": text + STORE}}
            for text in texts
        ]
        (self.folder / "rules.json").write_text(json.dumps({"motes": 1, "emitters": emitters}))
        self.motes("run rules.json --frames 1 --attributes id,a,b,r_x,r_y,r_z,w --out out.npy")
        for rows in np.load(self.folder / "out.npy").reshape(len(texts), PARTICLES, 1):
            variables = {"a": rows["a"], "b": rows["b"], "id": rows["id"].astype(np.int32)}
            yield variables, np.hstack([rows[name] for name in ("r_x", "r_y", "r_z", "w")])

    def compare(self, programs):
        varied = 0
        results = self.results([program.text for program in programs.values()])
        for (seed, program), (variables, found) in zip(programs.items(), results, strict=True):
            with np.errstate(all="ignore"):
                program.run(variables, np.ones((PARTICLES, 1), bool))
                total = variables["total"]
                expected = np.where(np.isnan(total), F(12345), total.clip(F(-1e30), F(1e30)))
            expected[abs(expected) < F(1e-30)] = 0
            np.testing.assert_array_equal(found, expected, f"seed {seed}:\n{program.text}")
            varied += len(np.unique(found)) > PARTICLES / 4
        self.assertGreater(varied, 0.7 * len(programs))

    def test_random_programs_match_bit_for_bit(self):
        first, count = map(int, os.environ.get("MOTES_RULE_SEEDS", "0 80").split())
        for start in range(first, first + count, 40):
            self.compare({seed: Author(seed).program(5, 3) for seed in range(start, start + 40)})

    def test_programs_with_many_values_in_use(self):
        # Every variable is kept until the end, and on average has more than one varying part.
        self.compare({count: Author(count).program(count, 0) for count in (30, 60, 130, 220)})

    def test_other_functions_keep_to_their_bounds(self):
        def turned(x):
            axis, v = np.array([[0.6, 0, 0.8]]), np.array([[1.0, 2, 3]])
            cos, sin = np.cos(x[:, :1]), np.sin(x[:, :1])
            return np.hstack(
                [v * cos + cross(axis, v) * sin + axis * dot(axis, v) * (1 - cos), cos]
            )

        cases = {
            "sin(v)": np.sin,
            "cos(v)": np.cos,
            "tan(v / 4)": lambda x: np.tan(x / 4),
            "asin(v / 4)": lambda x: np.arcsin(x / 4),
            "acos(v / 4)": lambda x: np.arccos(x / 4),
            "atan(v)": np.arctan,
            "atan(v, v.yzwx)": lambda x: np.arctan2(x, np.roll(x, -1, axis=1)),
            "exp(v)": np.exp,
            "exp2(v)": np.exp2,
            "log(abs(v))": lambda x: np.log(abs(x)),
            "log2(abs(v))": lambda x: np.log2(abs(x)),
            "pow(abs(v), .25)": lambda x: abs(x) ** 0.25,
            "sinh(v)": np.sinh,
            "cosh(v)": np.cosh,
            "tanh(v)": np.tanh,
            "asinh(v)": np.arcsinh,
            "acosh(max(v, 1))": lambda x: np.arccosh(np.maximum(x, 1)),
            "atanh(v / 4)": lambda x: np.arctanh(x / 4),
            "vec4(rotate(vec3(1, 2, 3), vec3(3, 0, 4), v.x), cos(v.x))": turned,
        }
        results = self.results([f"vec4 v = vec4(a, b, -a, b / 8), total = {c};" for c in cases])
        for (call, meaning), (v, found) in zip(cases.items(), results, strict=True):
            exact = meaning(np.hstack([v["a"], v["b"], -v["a"], v["b"] / F(8)]).astype(float))
            error = abs(found - exact) / np.maximum(abs(exact), 1)
            self.assertLess(error.max(), 2e-6 if meaning is turned else 4e-7, call)


class Places(Case):
    HEAD = "motes: 1\nemitters:\n  - count: 1\n    rules:\n      "

    def check(self, text, mark="lenght", name="scene.yaml", start=""):
        """The fault must be shown at `mark`, by its line and column and by the caret."""
        (self.folder / name).write_bytes((start + text).encode())
        _, err = self.motes(f"check {name}", status=2, encoding="utf-8")
        before = re.split("\r\n|\r|\n", text[: text.index(mark)])
        self.assertIn(f"{name}:{len(before)}:{len(before[-1]) + 1}: in the step rule: ", err, text)
        quote, caret = err.split("\n")[1:3]
        self.assertTrue(quote[caret.index("^") :].startswith(mark.rstrip()), err)

    def test_every_style_of_scalar(self):
        for rule in [
            "step: |\n        mass = 1; // é\n\n          mass = \tlenght(spin);\n",
            "step: |2+ # a comment\n          mass = 1;\n        mass = lenght(spin);\n\n",
            "step: >-\n        mass = 1;\n        mass\n\n        = lenght(spin);\n",
            "step: mass = 1;\n        mass =  lenght(spin);\n",
            "step:\n        # why\n        mass = lenght(spin);\n",
            "step: 'mass = 1; /* it''s \\n é */\n        mass = lenght(spin);'\n",
            'step: "mass\\t=1;\\n/* \\"\\\\n\\u00e9\\x41 */ ma\\\n        ss = \\ lenght(spin);"\n',
            'step: "mass\\x20= 1;\\u000a/*\\L\\N\\_*/mass =\\U00000020lenght(spin);"\n',
            "step: &a !!str # why\n        'mass = lenght(spin);'\n",
            "birth: 'mass = 1; /* \u2028 \u0085 */'\n      step: mass = lenght(spin);\n",
        ]:
            self.check(self.HEAD + rule)
            self.check((self.HEAD + rule).replace("\n", "\r\n"), start="\ufeff")

    def test_an_alias_is_shown_at_its_anchor(self):
        self.check(
            self.HEAD + "collision: &a |\n        spin = normal;\n      step: *a\n", "normal"
        )
        self.check(self.HEAD + "<<: &all {step: mass = lenght(spin)}\n  - rules: *all\n")

    def test_something_missing_is_shown_where_it_belongs(self):
        self.check(self.HEAD + "step: |\n        mass = 1 // one\n        mass = 2;\n", " // one")
        self.check(self.HEAD + "step: 'mass = (1' # end\n", "' # end")

    def test_json(self):
        scene = {"motes": 1, "emitters": [{"rules": {"step": "/* é */\n\tmass = lenght(spin);"}}]}
        self.check(json.dumps(scene), name="scene.json", start="\ufeff")
        self.check(json.dumps(scene, indent="\t", ensure_ascii=False), name="scene.json")

    def test_an_option_is_shown_by_its_own_text(self):
        for rule in ("mass = lenght(spin);", '"mass = lenght(spin);"'):
            _, err = self.motes("check clock.yaml --set", f"emitters.0.rules.step={rule}", status=2)
            self.assertRegex(err, r"--set .* step 1:8: unknown function 'lenght'")
            self.assertIn("\n    mass = lenght(spin);\n           ^", err)

    def test_a_rule_as_pyyaml_quotes_it_keeps_its_comment(self):
        rule = "step: '// why\n\n        mass = lenght(spin);\n\n        '\n"
        self.check(self.HEAD + rule)

    def test_what_would_change_nothing_is_refused(self):
        (self.folder / "scene.yaml").write_text(
            "motes: 1\nparameters: {gain: 1}\n"
            "emitters: [{count: 1, rules: {step: 'mass = gain + time;'}}]\n"
        )
        for setting, words in {
            "parameters.gai=2": "no rule reads 'gai'; did you mean 'gain'?",
            "emitters.0.channels.time=1": "rename the channel",
            "emitters.0.rules.birth=goal.x=1": "needs an agent",
        }.items():
            self.refuses(f"check scene.yaml --set {setting}", words)

    def test_a_comment_that_yaml_would_spread_is_refused(self):
        rule = "step: >\n        mass = 1; // one\n        mass = 2;\n"
        (self.folder / "scene.yaml").write_text(self.HEAD + rule)
        self.refuses("check scene.yaml", "write it below `step: |`")
