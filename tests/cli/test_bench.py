from harness import Case

QUICK = "--repetitions 3 --min-time 0"
# At 60 steps a second these die during their seventh step.
FLASH = "{count: 1000, life: 0.11}"


def work(row):
    """The items in a repetition."""
    return round(row["items_per_second"] * row["real_time"] * 1e-9 * row["iterations"])


class Bench(Case):
    def test_google_benchmark_format(self):
        result = self.json(
            "bench clock.yaml --set emitters.0.count=5000 --substeps 4 --warmup 60"
            " --repetitions 3 --min-time 0.01 --isa scalar --threads 1"
        )
        context, rows = result["context"], result["benchmarks"]
        offline = self.json("run clock.yaml --set emitters.0.count=5000 --frames 24")
        self.assertEqual(context["hash"], offline["hash"])
        self.assertEqual((context["isa"], context["threads"]), ("scalar", 1))
        self.assertEqual([row["repetition_index"] for row in rows], [0, 1, 2])
        for row in rows:
            self.assertEqual(
                (row["name"], row["time_unit"]), ("clock/substeps:4/isa:scalar/threads:1", "ns")
            )
            seconds = 1e-9 * row["real_time"]
            self.assertAlmostEqual(row["items_per_second"] * seconds, 4 * 5000, 3)
            self.assertGreaterEqual(seconds * row["iterations"], 0.00999)

    def test_table(self):
        out, _ = self.motes("bench clock.yaml --repetitions 2 --min-time 0")
        self.assertRegex(out, r"particle-steps/s\n( +60( +[\d.]+){3}\n){2}\Z")

    def scene(self, name, *emitters):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(f"motes: 1\nemitters: [{', '.join(emitters)}]\n")

    def test_particles_that_come_and_go_within_a_call_are_counted(self):
        self.scene("flash.yaml", FLASH, "{count: 1}")
        for options in ("--substeps 1", "--substeps 60", "--substeps 60 --repetitions 1"):
            result = self.json(f"bench flash.yaml --warmup 0 {QUICK} {options}")
            self.assertEqual({work(row) for row in result["benchmarks"]}, {7 * 1000 + 60})

    def test_every_repetition_takes_the_same_steps(self):
        expected = self.json("run fountain.yaml --fps 60 --frames 30")["hash"]
        for options in ("--repetitions 3 --min-time 0.02", "--repetitions 1 --min-time 0"):
            result = self.json(f"bench fountain.yaml --warmup 10 --steps 20 {options}")
            context = result["context"]
            self.assertEqual(context["final_hash"], expected)
            # None has died yet, and each step adds a sixtieth of 20,000.
            self.assertAlmostEqual(
                context["particle_steps"], sum(range(11, 31)) * 20000 / 60, delta=20
            )
            for row in result["benchmarks"]:
                self.assertEqual(work(row), context["particle_steps"] * row["iterations"] / 20)

    def test_an_empty_export_is_refused(self):
        line = "bench clock.yaml --set emitters.0.life=0.5 --warmup 0 --substeps 60 --min-time 0"
        self.motes(line)
        self.refuses(line + " --sort", "nothing to export")

    def test_an_empty_world_is_refused(self):
        self.scene("flash.yaml", FLASH)
        self.refuses("bench flash.yaml", "died in the warm-up, so try --warmup 0")
        self.refuses("bench clock.yaml --set emitters.0.count=0", "nothing is born")

    def test_names(self):
        for folder in ("fire", "rain.v2"):
            self.scene(f"{folder}/scene.yaml", "{count: 1}")
        for arguments, name in (
            (["fire/scene.yaml"], "fire/scene/substeps:1"),
            (["./rain.v2/scene.yaml"], "rain.v2/scene/substeps:1"),
            ([str(self.folder.resolve() / "fire/scene.yaml")], "fire/scene/substeps:1"),
            (["clock.yaml", "--isa=SCALAR"], "clock/substeps:1/isa:scalar"),
            (["clock.yaml", "--threads=2"], "clock/substeps:1/threads:2"),
            (["clock.yaml", "--threads=2", "--name=tick"], "tick"),
        ):
            rows = self.json(f"bench {QUICK}", *arguments)["benchmarks"]
            self.assertEqual({row["name"] for row in rows}, {name})
        self.refuses("bench clock.yaml --name=" + "n" * 4097, "--name may have at most 4096")

    def test_export_and_sorting_have_rows_of_their_own(self):
        line = f"bench clock.yaml --set emitters.0.count=500 --steps 8 --substeps 4 {QUICK}"
        stepping, export, sort = ("x", 8 * 500), ("x/export", 2 * 500), ("x/sort", 2 * 500)
        for options, expected in (
            ("--export", {stepping, export}),
            ("--sort", {stepping, sort}),
            ("--export --sort", {stepping, export, sort}),
        ):
            rows = self.json(f"{line} --name x {options}")["benchmarks"]
            self.assertEqual({(row["name"], work(row)) for row in rows}, expected)
