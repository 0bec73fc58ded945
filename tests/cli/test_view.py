"""`motes view` on a private X server: real keys go in, and the screen's pixels come out."""

import json
import os

import numpy as np
from harness import Case
from screen import Screen

WIDTH, HEIGHT = 640, 400
# A focal length of one film width, from 10 m: a metre at the target is 64 pixels.
STAGE = """motes: 1
camera: {position: [0, 0, 10], target: [0, 0, 0], focal_length: 36}
emitters: [{count: 1, radius: 0.25, color: [1, 0, 0], shape: {position: [2, 1, 0]}}]
colliders: [{type: box, position: [-2, 0, -0.5], size: [1, 2, 1], preview: {color: [0, 1, 0]}}]
"""
RED, GREEN = 0, 1
AMBER, BUDGET_GREEN = (0xFF, 0xB2, 0x3E), (0x5F, 0xE0, 0xA0)
WHITE = (0xEE, 0xF2, 0xF8)
RULED = STAGE.replace("count: 1,", 'name: dot, count: 1, rules: {birth: "RULE"},')


class WithoutViewer(Case):
    def test_it_says_how_to_get_one(self):
        self.assertFalse(self.json("info")["viewer"])
        self.refuses("view clock.yaml", "built without the viewer; install SDL2's headers")


class WithViewer(Case):
    @classmethod
    def setUpClass(cls):
        cls.screen = Screen(WIDTH, HEIGHT)
        cls.addClassCleanup(cls.screen.close)

    def open(self, options="--paused", scene=STAGE):
        self.save(scene)
        line = f"view stage.yaml --size {self.screen.size} --json {options}"
        self.viewer = self.start(line, env=self.screen.environment)
        self.addCleanup(self.viewer.communicate)
        self.addCleanup(self.viewer.kill)
        self.wait_for(self.screen.title)
        self.screen.xdotool("search --name .-.motes$ windowfocus")

    def wait_for(self, condition):
        def holds():
            self.assertIsNone(self.viewer.poll())
            return condition()

        super().wait_for(holds)

    def save(self, scene):
        (self.folder / "stage.yaml").write_text(scene, encoding="utf-8")

    def press(self, keys):
        self.screen.xdotool(f"key --delay 2 {keys}")

    def drag(self, button, x, y):
        self.screen.xdotool(
            f"mousemove 100 100 mousemove 101 101 mousedown {button} "
            f"mousemove {101 + x} {101 + y} mouseup {button}"
        )

    def quit(self):
        self.press("q")
        out, err = self.viewer.communicate(timeout=60)
        self.assertEqual(self.viewer.returncode, 0, err)
        return json.loads(out)

    def patch(self, channel):
        """The middle, in metres at the target, and the height of all that has that pure colour."""
        pixels = self.screen.pixels()
        rows, columns = np.nonzero(2 * pixels[:, :, channel] > pixels.sum(axis=2) + 30)
        if rows.size == 0:
            return np.full(3, np.nan)
        x, y = (columns.min() + columns.max() + 1) / 2, (rows.min() + rows.max() + 1) / 2
        return np.array([x - WIDTH / 2, HEIGHT / 2 - y, np.ptp(rows) + 1]) / 64

    def sees(self, channel, *patch):
        self.wait_for(lambda: np.allclose(self.patch(channel), patch, atol=0.05))

    def test_the_command_needs_neither_sdl_nor_a_display(self):
        (self.folder / "libSDL2-2.0.so.0").write_text("a broken install")
        broken = os.environ | {"LD_LIBRARY_PATH": str(self.folder)}
        self.assertTrue(self.json("info", env=broken)["viewer"])
        self.refuses("view clock.yaml", "the viewer needs SDL2", env=broken)
        nowhere = {"XDG_RUNTIME_DIR": str(self.folder)}
        self.refuses("view clock.yaml", "no display", env=nowhere)
        self.refuses("view clock.yaml --size 9x9", "--size must be", env=nowhere)
        self.refuses("view clock.yaml --set sead=1", "did you mean 'seed'", env=nowhere)

    def test_things_are_where_the_camera_would_see_them(self):
        self.open()
        self.press("h")
        self.sees(RED, 2, 1, 0.5)
        self.sees(GREEN, (-2.5 - 1.5 * 10 / 11) / 2, 0, 2)  # its front, and its side going away
        self.drag(1, round(np.pi / 5 * WIDTH), 0)  # half a turn
        self.sees(RED, -2, 1, 0.5)
        self.press("f")
        self.sees(RED, 2, 1, 0.5)
        self.drag(3, 64, 128)
        self.sees(RED, 3, -1, 0.5)
        self.screen.xdotool("click --repeat 5 --delay 2 5")  # twice as far
        self.sees(RED, 1.5, -0.5, 0.25)

    def test_single_steps_reach_the_hash_of_a_run_and_move_colliders(self):
        self.open(
            "--paused --set emitters.0.velocity=[0,-20,0] --set colliders.0.velocity=[0,10,0]"
        )
        self.press("h s s s s s s")
        self.sees(RED, 2, -1, 0.5)
        self.sees(GREEN, (-2.5 - 1.5 * 10 / 11) / 2, 1, 2)
        self.assertEqual(self.screen.title(), "stage.yaml (paused at step 6) - motes")
        run = self.json("run stage.yaml --frames 6 --fps 60 --set emitters.0.velocity=[0,-20,0]")
        self.assertEqual(self.quit()["hash"], run["hash"])

    def test_slow_motion_is_drawn_between_steps_until_interpolation_is_off(self):
        self.open("--paused --set time.step_rate=1/100 --set emitters.0.velocity=[0,-0.02,0]")
        self.press("h s")
        self.sees(RED, 2, -1, 0.5)
        self.press("minus minus minus minus space")  # a step takes 1,600 s, and is drawn late
        self.sees(RED, 2, 1, 0.5)
        self.press("i")
        self.sees(RED, 2, -1, 0.5)
        self.assertEqual(self.quit()["steps"], 1)

    def test_the_time_scale_sets_the_steps_in_a_frame(self):
        # Every frame is longer than max_frame, so each counts for 1 ms.
        self.open("--paused --set time.step_rate=1000 --set time.max_frame=0.001")
        self.press("b equal equal equal minus space")
        self.wait_for(lambda: "paused" not in self.screen.title())
        report = self.quit()
        self.assertEqual(report["steps"], 4 * report["frames"])

    def test_a_saved_scene_is_loaded_and_a_bad_one_is_shown(self):
        self.open()
        self.press("h s")
        self.sees(RED, 2, 1, 0.5)
        self.save(STAGE.replace("radius", "raduis"))
        self.wait_for(lambda: self.screen.title().endswith("(paused at step 1) (error) - motes"))
        self.wait_for(lambda: self.screen.pixels()[HEIGHT // 2, :, RED].mean() > 100)  # the banner
        self.drag(3, 0, -64)
        (self.folder / "new.yaml").write_text(STAGE.replace("[2, 1, 0]", "[3, -2, 0]"))
        (self.folder / "new.yaml").replace(self.folder / "stage.yaml")  # as editors do
        self.sees(RED, 3, -1, 0.5)  # through the camera as it was moved
        self.assertEqual(self.screen.title(), "stage.yaml (paused at step 0) - motes")

    def caret_and_letter(self):
        """The middle x of the caret, and of the nearest stroke above it; None without a caret."""
        pixels = self.screen.pixels()
        rows, columns = np.nonzero(np.abs(pixels - BUDGET_GREEN).max(axis=2) < 40)
        if rows.size == 0:
            return None
        line = pixels[rows.min() - 20 : rows.min() - 4]
        strokes = np.nonzero(np.abs(line - WHITE).max(axis=2) < 40)[1]
        near = strokes[np.abs(strokes - columns.mean()) < 30]
        return (columns.mean(), near.mean()) if near.size else None

    def test_a_saved_rule_is_loaded_and_a_fault_in_one_is_pointed_at(self):
        self.open(scene=RULED.replace("RULE", "position.x = 1;"))
        self.press("h")
        self.sees(RED, 1, 1, 0.5)
        # The fault stands alone among spaces. The longer lines do not fit the panel.
        place = None
        for before in ("position.x = 2; " * 9, "", "/* " + "é" * 20 + " */"):
            rule = f"{before}     @     position.y = 0; position.z = 0;"
            self.save(RULED.replace('"RULE"', f'\n "{rule}"\n '))
            self.wait_for(lambda old=place: self.caret_and_letter() not in (None, old))
            self.wait_for(lambda: np.ptp(self.caret_and_letter() or (0, 99)) < 2)
            place = self.caret_and_letter()
        self.press("s")
        self.wait_for(lambda: self.screen.title().endswith("(paused at step 1) (error) - motes"))
        self.save(RULED.replace("RULE", "position.x = 3;"))
        self.sees(RED, 3, 1, 0.5)

    def test_a_rule_saved_in_an_effect_is_loaded(self):
        def save_effect(rule):
            (self.folder / "dot.yaml").write_text(RULED.replace("RULE", rule).split("colliders")[0])

        save_effect("position.x = 1;")
        self.open(scene=STAGE.split("emitters")[0] + "effects: [{file: dot.yaml}]")
        self.press("h s")
        self.sees(RED, 1, 1, 0.5)
        save_effect("positon.x = 2;")
        self.wait_for(lambda: self.screen.title().endswith("(error) - motes"))
        save_effect("position.x = 3;")
        self.wait_for(lambda: self.screen.title().endswith("(paused at step 0) - motes"))
        self.press("s")
        self.sees(RED, 3, 1, 0.5)

    def test_the_report_names_the_rule_that_is_at_fault(self):
        self.open(scene=RULED.replace('birth: "RULE"', 'step: "position.x = sqrt(-age);"'))
        self.press("s")
        self.wait_for(lambda: "step 1" in self.screen.title())
        self.assertEqual(self.quit()["rule_faults"], ["dot.rules.step (1)"])

    def test_the_budget_holds_under_load(self):
        """The loads are sleeps, so these bounds hold however slow the machine is."""
        loaded = "--load-ms 50 --step-load-ms 6 --set time.max_substeps=3 --set time.budget_ms=8"
        self.open(loaded)

        def count(color):
            return np.all(self.screen.pixels()[-110:] == color, axis=2).sum(axis=1).max()

        self.wait_for(lambda: count(AMBER) >= 2 * 10)  # ten frames' bars
        self.assertEqual(count(BUDGET_GREEN) // 100, 4)  # a line 400 pixels long
        held = self.quit()
        self.assertGreater(held["frames_held_by_budget"], held["frames"] / 2)
        self.assertLess(held["steps"], 2 * held["frames"])

        self.open(f"{loaded} --paused")
        self.press("b space")
        self.wait_for(lambda: count(AMBER) >= 2 * 3)
        free = self.quit()
        self.assertEqual((free["frames_held_by_budget"], free["most_steps_in_a_frame"]), (0, 3))

    def test_the_default_budget_stops_a_spiral(self):
        self.open("--step-load-ms 40")
        self.wait_for(lambda: np.all(self.screen.pixels()[-110:] == AMBER, axis=2).sum() > 2000)
        held = self.quit()
        self.assertLessEqual(held["most_steps_in_a_frame"], 2)
        self.assertGreater(held["frames_held_by_budget"], 0)

    def test_every_style_survives_extremes(self):
        emitters = [
            {"count": 3000, "speed": speed, "spread": 180, "radius": radius, "preview": preview}
            for preview in ({"style": style} for style in ("speed", "glow", "smoke", "sphere"))
            for speed, radius in ((300, 0), (1e15, 1e12), (100, 20))
        ]
        self.open(scene=json.dumps({"motes": 1, "emitters": emitters}))
        self.screen.xdotool("search --name .-.motes$ windowsize 701 403")
        self.screen.xdotool("mousemove 9 9 click --repeat 300 --delay 0 4")
        self.press("s s")
        self.wait_for(lambda: "step 2" in self.screen.title())
        self.assertEqual(self.quit()["particles"], 36000)
