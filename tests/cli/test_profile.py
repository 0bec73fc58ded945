from harness import Case

STAGES = ("planning", "solver", "steering", "particles", "events", "upkeep")


class Profile(Case):
    def check(self, profile, steps):
        self.assertEqual(profile["steps"], steps)
        self.assertGreater(profile["particles"], 0)
        self.assertAlmostEqual(sum(profile[stage] for stage in STAGES), profile["total"])

    def test_run_keeps_its_hash_and_accounts_for_no_more_than_its_time(self):
        line = "run fountain.yaml --frames 23-24 --out out/#.npy"
        plain, timed = self.json(line), self.json(line, "--profile")
        self.assertNotIn("profile", plain)
        self.assertEqual(timed["hash"], plain["hash"])
        self.check(timed["profile"], 60)
        self.assertGreater(timed["write_time"], 0)
        self.assertLess(timed["profile"]["total"] + timed["write_time"], timed["wall_time"])

    def test_the_lines_of_run_add_up_to_its_wall_time(self):
        line = "run clock.yaml --set emitters.0.count=1e5 --frames 1 --out f.npy --checkpoint c"
        result = self.json(line, "--profile")
        parts = [
            result[f"{p}_time"] for p in ("load", "first_births", "write", "checkpoint", "other")
        ]
        self.assertGreater(min(parts), 0)
        self.assertAlmostEqual(sum(parts) + result["profile"]["total"], result["wall_time"], 4)
        rows = self.motes(line, "--profile")[0].split("share\n")[1].splitlines()
        seconds = {row[:12].strip(): float(row.split()[-3]) for row in rows}
        self.assertLessEqual({"first births", "checkpoints"}, set(seconds))
        total = seconds.pop("total")
        self.assertAlmostEqual(sum(seconds.values()), total, delta=1e-3)

    def test_play_and_its_replay(self):
        (self.folder / "times").write_text("0.05\n" * 10)
        line = "play fountain.yaml --frame-times times --set time.budget_ms=0"
        played = self.json(f"{line} --record log --profile")
        self.check(played["profile"], 30)
        self.check(self.json("play --replay log --profile")["profile"], 30)

    def test_bench_leaves_out_its_warm_up(self):
        line = "bench fountain.yaml --steps 8 --substeps 8 --repetitions 3 --min-time 0 --profile"
        profile = self.json(line)["profile"]
        self.check(profile, 24)
        self.assertEqual(profile["passes"], 3)

    def test_the_table(self):
        for line in (
            "run clock.yaml",
            "play clock.yaml --seconds 0.1",
            "bench clock.yaml --min-time 0",
        ):
            self.assertRegex(self.motes(line, "--profile")[0], r"\ntotal .* 100.0%\n$")
        self.assertNotIn("nan", self.motes("run clock.yaml --frames 0 --profile")[0])
