import csv
import json
import os
import signal
from xml.etree import ElementTree

from harness import Case, disk_with_room_for

COLUMNS = "frame,frame_time,steps_due,steps_run,dropped_time,alpha,predicted_ms,step_ms,particles"


class Playing(Case):
    def times(self, *seconds):
        (self.folder / "times").write_text("".join(f"{time!r}\n" for time in seconds))

    def trace(self, name="t.csv"):
        return list(csv.DictReader(self.read(name).decode().splitlines()))

    def column(self, name):
        return [float(row[name]) for row in self.trace()]


class Schedule(Playing):
    def test_a_capped_frame_drops_whole_steps(self):
        self.times(0.505, 0.02)
        result = self.json(
            "play clock.yaml --frame-times times --trace t.csv --plot p.svg"
            " --set time.max_substeps=4 --set time.max_frame=0"
        )
        self.assertEqual(",".join(self.trace()[0]), COLUMNS)
        self.assertEqual(self.column("steps_due"), [30, 1])
        self.assertEqual(self.column("steps_run"), [4, 1])
        self.assertAlmostEqual(self.column("alpha")[0], 0.3, 6)
        self.assertAlmostEqual(result["dropped_time"], 26 / 60, 6)
        self.assertAlmostEqual(result["real_time_kept"], 5 / 31, 6)
        self.assertEqual((result["steps"], result["frames"]), (5, 2))
        labels = set(ElementTree.fromstring(self.read("p.svg")).itertext())
        self.assertLessEqual({"measured", "run", "due", "dropped"}, labels)

    def test_any_frame_rate_gives_the_offline_state(self):
        offline = self.json("run fountain.yaml --frames 24")["hash"]
        for fps in 30, 144:
            self.times(*[1 / fps] * fps, 0.001)
            played = self.json("play fountain.yaml --frame-times times --set time.budget_ms=0")
            self.assertEqual(played["hash"], offline)

    def test_draw_modes(self):
        self.times(0.025)
        for mode, sixtieths in {"interpolate": 0.5, "extrapolate": 1.5, "none": 1}.items():
            self.motes(
                "play clock.yaml --frame-times times --trace t.csv --watch 0"
                f" --set time.draw={mode}"
            )
            self.assertAlmostEqual(self.column("x")[0], 1 / 60, 6)
            self.assertAlmostEqual(self.column("draw_x")[0], sixtieths / 60, 6)

    def test_an_unborn_particle_has_empty_cells(self):
        self.times(0.02, 0.1)
        self.motes("play fountain.yaml --frame-times times --trace t.csv --watch 1000")
        self.assertEqual([row["vy"] == "" for row in self.trace()], [True, False])

    def test_scale_smoothing_and_catch_up(self):
        def steps(setting):
            self.motes(f"play clock.yaml --frame-times times --trace t.csv --set time.{setting}")
            return self.column("steps_run")

        self.times(*[1 / 60 - 0.0002, 1 / 60 + 0.00021] * 2)
        self.assertEqual(steps("smoothing_ms=0"), [0, 2, 0, 2])
        self.assertEqual(steps("smoothing_ms=1"), [1, 1, 1, 1])
        self.assertEqual(steps("scale=0"), [0, 0, 0, 0])
        self.times(0.201, *[1 / 60] * 20)
        self.assertEqual(sum(steps("catch_up=0")), 28)
        self.assertEqual(sum(steps("catch_up=0.1")), 32)

    def test_the_governor_thins_emission_under_overload(self):
        self.times(*[0.05] * 100)
        line = "play fountain.yaml --frame-times times --set time.budget_ms=1e-5"
        for governor in "true", "false":
            result = self.json(f"{line} --set time.governor={governor}")
            thinned = result["born"] < 20000 * result["steps"] // 60
            self.assertEqual(thinned, governor == "true")

    def test_the_default_budget_acts_only_under_overload(self):
        """No machine keeps up with 100,000 steps a second at 1,000 times real time."""
        self.times(*[0.02] * 4)
        line = "play clock.yaml --frame-times times --set time.max_substeps=0"
        self.assertEqual(self.json(line)["dropped_time"], 0)
        line += " --set time.step_rate=100000 --set time.scale=1000 --set emitters.0.count=3000"
        for budget in "", " --set time.budget_ms=auto":
            self.assertLess(self.json(line + budget)["real_time_kept"], 0.5)

    def test_endless_particles_always_find_room(self):
        self.times(*[0.101] * 200)
        result = self.json("play clock.yaml --frame-times times --set emitters.0.rate=600")
        self.assertEqual(result["particles"], 1 + 10 * result["steps"])

    def test_a_live_frame_is_as_long_as_its_load(self):
        result = self.json("play clock.yaml --seconds 0.2 --load-ms 30 --trace t.csv")
        self.assertGreaterEqual(min(self.column("frame_time")[1:]), 0.03)
        self.assertGreaterEqual(result["real_time"], 0.2)
        self.assertAlmostEqual(
            result["simulated_time"] + result["dropped_time"], result["real_time"], delta=1 / 59
        )


class FrameTimeFiles(Playing):
    def test_as_people_save_them(self):
        plain = "0.016\n1.25\n0.02\n"
        for data in [
            plain.encode("utf-8-sig"),
            plain.replace("\n", "\r\n").encode(),
            plain.replace("\n", "\r").encode(),
            b"Capture 7\nframe time (s)\n\n 0.016\t\n# a hitch\n1.25 # here\n\n0.02",
            b'"Dauer";\r\n"0,016";\r\n"1,25";\r\n2,0E-02;\r\n',
        ]:
            (self.folder / "times").write_bytes(data)
            self.motes("play clock.yaml --frame-times times --trace t.csv")
            self.assertEqual(self.column("frame_time"), [0.016, 1.25, 0.02], data)
        (self.folder / "times").write_bytes(plain.encode("utf-16"))
        self.refuses("play clock.yaml --frame-times times", "UTF-16 or not text; save it as UTF-8")

    def test_the_logs_of_tools(self):
        system = "os,cpu,gpu,ram,kernel,driver,cpuscheduler\nLinux,a,b,32,6.1,5,\n"
        for text in [
            "msBetweenPresents\n16\n25.0\n",
            "Frame time, in ms\n16\n25\n",
            "FrameTimeMs\n16,0\n25,0\n",
            "Application,ProcessID,msInPresentAPI,msBetweenPresents,msUntilDisplayed\n"
            '"a, b.exe",7,0.1,16,30\n"a, b.exe",7,0.1,25,31\n',
            "Application,ProcessID,CPUStartTime,FrameTime,CPUBusy\ng,7,0,NA,1\ng,7,1,16,1\ng,7,2,25,1\n",
            system + "fps,frametime,cpu_load\n62.5,16,3\n40,25,3\n",
            system + "fps,frametime,cpu_load\n62.5,16000,3\n40,25000,3\n",
            "Frame;Frame time (ms)\r\n1;16,0\r\n;\r\n2;25\r\n",
            "n,dt\n,ms\n1,16\n2,25\n",
            "Frame;Frame time (ms)\n1;16.0\n2;25.0\n",
            "n,dt_ms\n1,16\n2,25\nTotal,41\nAverage,20.5\n",
            "Process Id,Ms Between Presents\n-,-\n7,16\n7,25\nSum,41\n",
            "ProcessID,FrameTime\n,ms\n7,16\n7,25\n",
            "n,dt\n1,16 ms\n2,25.0ms\n",
            "16000 us\n25000 us\n",
            None,  # the trace of the run before
        ]:
            (self.folder / "times").write_bytes(text.encode() if text else self.read("t.csv"))
            self.motes("play clock.yaml --frame-times times --trace t.csv")
            self.assertEqual(self.column("frame_time"), [0.016, 0.025], text)

    def test_a_title_that_may_be_a_time_is_warned_of(self):
        (self.folder / "times").write_text("about 0.016\n0.02\n")
        _, err = self.motes("play clock.yaml --frame-times times")
        self.assertIn("times:1: skipped 'about 0.016' as a title", err)

    def test_a_bad_time_names_its_line(self):
        for text, message in {
            "0.02\n\n-1\n": "times:3: a frame time cannot be negative",
            "NaN\n0.02\n": "times:1: a line must be one finite number",
            "0.02\ninf\n": "times:2: ",
            "0.02\n#N/A\n": "times:2: ",
            "title\nn/a\n0.02\n": "times:2: ",
            "0.02\nslow\n": "times:2: ",
            "0.02 0.02\n": "times:1: ",
            "0,0.016\n": "times:1: the comma",
            "0,16\n1,17\n": "times:1: the comma",
            "frametime\n16.7\n": "put 'ms' or 'seconds' in their title",
            "16.7\n16.6\n17\n": "put 'ms' or 'seconds' in their title",
            "Frame,Time (ms)\n0,0\n1,16\n2,32\n": "times:2: the comma",
            'dt_ms\n"1,234"\n16.5\n': "times:3: the times have both points and commas",
            "n,dt\n1,16.7\n": "put 'ms' or 'seconds' in their title",
            "n,dt\n1,0.1\n2\n": "times:3: this row has only 1 cells",
            "n,cost\n1,0.1\n": "title theirs frame_time",
            "ProcessID,FrameTime\n4,16\n9,16\n": "times:3: these are the frames of two",
            "n;dt_ms\n1;16,5\n2;1.250\n": "times:3: the times have both points and commas",
            "n,dt\n1,-\n2,0.1\n": "times:2: a frame time must be one finite number",
            "16 ms\n1 s\n": "times:2: the unit of '1 s' is not that of the lines above it",
            "0.016\n25 ms\n": "times:2: the unit of",
            "title\n": "no frame times",
        }.items():
            (self.folder / "times").write_text(text)
            self.refuses("play clock.yaml --frame-times times --trace out/t.csv", message)
            self.assertEqual(self.files(), [])


class Logs(Playing):
    def test_a_live_run_replays_on_every_isa(self):
        live = self.json(
            "play fountain.yaml --seconds 0.3 --record log --trace t.csv --watch 5"
            " --set time.budget_ms=0.01 --set time.governor=true --set time.scale=4"
        )
        for isa in self.json("info")["isas"]:
            again = self.json(f"play --replay log --isa {isa} --trace again.csv --watch 5")
            self.assertEqual((again["hash"], again["isa"]), (live["hash"], isa))
            self.assertEqual(self.trace("again.csv"), self.trace())

    def test_a_damaged_log_is_refused(self):
        self.times(0.1, 0.1)
        self.motes("play clock.yaml --frame-times times --record log")
        (self.folder / "cut").write_bytes(self.read("log")[:-5])
        self.refuses("play --replay cut", "motes: cut: ")
        self.refuses("play --replay clock.yaml", "motes: clock.yaml: ")

    def test_an_interrupted_run_keeps_whole_files(self):
        process = self.start("play fountain.yaml --seconds 100 --record log --trace t.csv --json")
        self.assertIn("Progress", process.stderr.readline())
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate(timeout=60)[0])
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertEqual(len(self.trace()), result["frames"])
        self.assertEqual(self.json("play --replay log")["hash"], result["hash"])

    def test_a_full_disk_leaves_nothing(self):
        self.times(*[0.02] * 500)
        for option in "trace", "plot", "record":
            self.refuses(
                f"play clock.yaml --frame-times times --{option} out/f",
                "out/f: File too large",
                status=3,
                preexec_fn=disk_with_room_for(2000),
            )
            self.assertEqual(self.files(), [])

    def test_a_pipe_is_written_to_and_not_replaced(self):
        self.times(0.02)
        os.mkfifo(self.folder / "pipe")
        process = self.start("play clock.yaml --frame-times times --trace pipe")
        self.assertTrue(self.read("pipe").startswith(COLUMNS.encode()))
        process.communicate(timeout=60)
        self.assertTrue((self.folder / "pipe").is_fifo())
