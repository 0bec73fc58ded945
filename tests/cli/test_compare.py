import json
import math
import random
import shlex
import statistics
import sys
from pathlib import Path

from harness import MOTES, Case

DATA = Path(__file__).parents[1] / "data"
STEADY = [100, 101, 99, 102, 98, 100.5, 99.5, 101.5, 98.5, 100, 103, 97]


def rows(times, name="step", scale=1.0, **more):
    shared = {"name": name, "run_name": name, "run_type": "iteration", "time_unit": "ns"}
    return [{**shared, "real_time": t * scale, "cpu_time": t * scale, **more} for t in times]


def aggregates(times, scale=1.0):
    figures = {"mean": statistics.mean, "median": statistics.median, "stddev": statistics.stdev}
    return [
        {**rows([f(times)], scale=scale)[0], "name": f"step_{name}", "run_type": "aggregate"}
        | {"aggregate_name": name, "repetitions": len(times)}
        for name, f in figures.items()
    ]


def document(benchmarks, **context):
    return json.dumps({"context": context, "benchmarks": benchmarks})


class Comparing(Case):
    def write(self, old, new):
        for name, side in (("old", old), ("new", new)):
            text = document(side) if isinstance(side, list) else side
            (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)

    def compare(self, old, new, *options, status=0):
        self.write(old, new)
        return self.json("compare old new", *options, status=status)

    def only(self, old, new, *options, status=0):
        (benchmark,) = self.compare(old, new, *options, status=status)["benchmarks"]
        return benchmark


class Statistics(Comparing):
    def alarms(self, trials, benchmarks, slowdown, *options):
        """The share of trials that fail. Only the first benchmark is slowed."""
        dice = random.Random(benchmarks)

        def side(factor):
            result = []
            for b in range(benchmarks):
                times = [dice.gauss(100, 3) for _ in range(12)]
                times[dice.randrange(12)] *= dice.uniform(1.3, 4)
                for row in rows(times, f"b{b}", factor if b == 0 else 1):
                    # A rate by CPU time has noise of its own, and so is a second chance of alarm.
                    rate = dice.gauss(1e9, 2e7) / row["real_time"]
                    result.append(row | {"items_per_second": rate})
            return result

        count = 0
        for _ in range(trials):
            self.write(side(1), side(1 + slowdown))
            process = self.start("compare old new", *options)
            out, err = process.communicate(timeout=60)
            self.assertIn(process.returncode, (0, 1), err)
            self.assertEqual(process.returncode == 1, " regression\n" in out)
            count += process.returncode
        return count / trials

    def test_power_and_false_alarms(self):
        for trials, benchmarks in ((100, 1), (40, 40)):
            self.assertGreaterEqual(self.alarms(trials, benchmarks, 0.15), 0.95)
            self.assertLess(self.alarms(trials, benchmarks, 0), 0.05)

    def test_many_benchmarks_share_the_risk(self):
        # Judged one by one with no threshold, 40 would raise an alarm in two trials of three.
        self.assertLess(self.alarms(60, 40, 0, "--threshold=0"), 0.1)

    def test_it_agrees_with_scipy(self):
        # ttest_ind(log(new), log(old), trim=0.2, equal_var=False) and its confidence_interval()
        new = [104, 99, 108, 103, 250, 101, 106, 105]
        result = self.only(rows(STEADY), rows(new))
        self.assertAlmostEqual(result["confidence"], 1 - 0.0169596116, places=8)
        self.assertAlmostEqual(math.log1p(result["change_low"]), 0.0106780126, places=8)
        self.assertAlmostEqual(math.log1p(result["change_high"]), 0.0769928150, places=8)

    def test_verdicts(self):
        wild = [60, 150, 80, 130, 100, 170]
        for new, verdict, status in (
            (rows(STEADY), "unchanged", 0),
            (rows(STEADY, scale=1.03), "unchanged", 0),
            (rows(STEADY, scale=1.5), "regression", 1),
            (rows(STEADY, scale=0.5), "improvement", 0),
            (rows(wild), "inconclusive", 0),
            (rows([150]), "unjudged", 0),
            (rows([150] * 3), "regression", 1),
        ):
            self.assertEqual(self.only(rows(STEADY), new, status=status)["verdict"], verdict)
        self.compare(rows(STEADY), rows(STEADY, scale=1.03), "--threshold=2", status=1)
        self.compare(rows(STEADY), rows(STEADY), "--strict")
        self.compare(rows(STEADY), rows(wild), "--strict", status=1)
        self.compare(rows([5] * 5), rows([5] * 5), "--threshold=0")
        self.compare(rows([5] * 5), rows([6] * 5), status=1)


class Reading(Comparing):
    def test_what_google_benchmark_wrote(self):
        # Release 1.7.1, with counters that are NaN or repeat a key, an error and a complexity fit.
        text = (DATA / "google_benchmark.json").read_text()
        windows = text.replace("\n", "\r\n")
        for new in (text, windows.encode("utf-8-sig")):
            result = self.compare(text, new)
            self.assertEqual(
                [(b["name"], b["old_samples"], b["change"]) for b in result["benchmarks"]],
                [
                    ("odd/repeats:3", 3, 0),
                    ("brief/repeats:5", 5, 0),
                    ("broken", 0, None),
                    ("fitted/1", 1, 0),
                    ("fitted/2", 1, 0),
                ],
            )
            self.assertIn('broken failed in the new results: no "device"', result["warnings"])

    def test_utf_16_is_refused_with_the_way_out(self):
        text = document(rows(STEADY))
        for encoding in ("utf-16", "utf-16-be"):
            self.write(text, text.encode(encoding))
            self.refuses("compare old new", "UTF-16 or not text; save it as UTF-8")

    def test_time_units(self):
        for unit, scale in (("us", 1e-3), ("ms", 1e-6), ("s", 1e-9)):
            new = rows(STEADY, scale=1.2 * scale, time_unit=unit)
            self.assertAlmostEqual(self.only(rows(STEADY), new, status=1)["change"], 0.2)

    def test_numbers_in_quotes(self):
        new = [row | {"real_time": str(row["real_time"])} for row in rows(STEADY, scale=1.2)]
        self.assertAlmostEqual(self.only(rows(STEADY), new, status=1)["change"], 0.2)

    def test_aggregates(self):
        for old in (aggregates(STEADY), rows(STEADY), rows(STEADY) + aggregates(STEADY)):
            result = self.compare(old, aggregates(STEADY, 1.15), status=1)
            self.assertAlmostEqual(result["benchmarks"][0]["change"], 0.15)
            self.assertEqual(result["benchmarks"][0]["old_samples"], 12)
            self.assertIn("only aggregates", result["warnings"][0])
            self.compare(old, aggregates(STEADY))

    def test_the_metric(self):
        old = rows(STEADY, items_per_second=1e6)
        for rate in (1e6, 4e6):
            twice_the_time = rows(STEADY, scale=2, items_per_second=rate)
            result = self.only(old, twice_the_time, status=1)
            self.assertEqual(result["metric"], "real_time")
            self.assertAlmostEqual(result["change"], 1)
            self.compare(old, twice_the_time, "--metric=items_per_second")
        # More threads: less wall time, and a lower rate by the process's CPU time.
        shared_out = rows(STEADY, scale=0.6, cpu_time=120, items_per_second=8e5)
        self.assertEqual(self.only(old, shared_out)["verdict"], "improvement")
        self.assertAlmostEqual(
            self.only(old, rows(STEADY, items_per_second=5e5), status=1)["change"], 1
        )
        half_the_work = rows(STEADY, scale=0.9, items_per_second=5.5e5)
        self.assertEqual(self.only(old, half_the_work, status=1)["metric"], "items_per_second")
        waits = rows(STEADY, scale=2, cpu_time=100, items_per_second=1e6)
        self.assertEqual(self.only(old, waits, status=1)["metric"], "real_time")
        self.compare(old, waits, "--metric=cpu_time")
        for new in (rows(STEADY), rows(STEADY, items_per_second=math.inf)):
            self.assertEqual(self.only(old, new)["metric"], "real_time")

    def test_a_fall_in_either_rate(self):
        rates = {"items_per_second": 1e6, "bytes_per_second": 4e6}
        for key, rate in rates.items():
            for others in ({}, rates):
                old, new = (rows(STEADY, **others | {key: rate * k}) for k in (1, 0.5))
                result = self.only(old, new, status=1)
                self.assertEqual(result["metric"], key)
                self.assertAlmostEqual(result["change"], 1)
                self.compare(new, old)

    def test_a_metric_that_is_not_given(self):
        copy, option = rows(STEADY, "copy", bytes_per_second=1e6), "--metric=bytes_per_second"
        self.write(copy, rows(STEADY, "copy"))
        self.refuses(f"compare old new {option}", "no benchmark in the new results gives bytes_per")
        self.assertEqual(
            self.compare(copy + rows(STEADY), copy + rows(STEADY), option)["warnings"],
            [f"step gives no bytes_per_second in the {side} results" for side in ("old", "new")],
        )
        broken = rows([0], "copy", error_occurred=True)
        self.assertEqual(self.only(copy, broken, option, status=1)["verdict"], "failed")

    def test_benchmarks_that_share_a_name(self):
        for key in ("family_index", "per_family_instance_index"):
            old = rows(STEADY, **{key: 0}) + rows(STEADY, scale=50, **{key: 1})
            # A benchmark added before them shifts the indexes, and interleaving shuffles the rows.
            new = rows(STEADY, scale=50, **{key: 10}) + rows(STEADY, scale=2, **{key: 9})
            result = self.compare(document(old) * 2, new, status=1)["benchmarks"]
            self.assertEqual(
                [(b["name"], b["old_samples"], round(b["change"], 6)) for b in result],
                [("step (1 of 2)", 24, 1), ("step (2 of 2)", 24, 0)],
            )
        apart = "".join(document(rows(STEADY, family_index=i)) for i in (0, 3))
        self.assertEqual(self.only(apart, rows(STEADY))["old_samples"], 24)

    def test_the_only_runs_of_a_scene_are_matched(self):
        def side(names, scale, executable="motes"):
            return "".join(
                document(rows(STEADY, name, scale), executable=executable, hash=name, particles=9)
                for name in names.split()
            )

        for old, new in (
            ("smoke/substeps:1", "bench/scenes/smoke/substeps:1/threads:1"),  # as 0.1.0 named it
            ("../base/fire/a/substeps:1", "fire/a/substeps:1"),
            ("a/substeps:1/isa:avx2/sort", "a/substeps:1/isa:sse2/threads:2/sort"),
        ):
            result = self.compare(side(old, 1), side(new, 2), status=1)
            self.assertEqual([b["name"] for b in result["benchmarks"]], [new])
            self.assertIn(f"{new} is compared with the old {old}", result["warnings"])
            self.compare(side(old, 1), side(new, 1), "--strict")
            self.write(side(old, 1, "suite"), side(new, 1, "suite"))
            self.refuses("compare old new", "no benchmark in common")
        for old, new in (
            ("fire/a/substeps:1", "rain/a/substeps:1"),
            ("fire/a/substeps:1", "campfire/a/substeps:1"),
            ("a/substeps:1", "a/substeps:16"),
            ("a/substeps:1", "a/substeps:1/sort"),
            ("a/substeps:1", "a/substeps:1/threads:1 a/substeps:1/threads:2"),
        ):
            self.write(side(old, 1), side(new, 1))
            self.refuses("compare old new", "no benchmark in common")

    def test_one_scene_in_two_checkouts(self):
        for side in ("a", "b"):
            (self.folder / side).mkdir()
            (self.folder / side / "dust.yaml").write_text("{motes: 1, emitters: [{count: 5}]}")
        line = "dust.yaml --repetitions 1 --min-time 0 --json"
        old, new = (self.motes(f"bench {side}/{line}")[0] for side in ("a", "b"))
        self.assertEqual(self.only(old, new)["old_samples"], 1)

    def test_rows_that_are_not_numbers_are_left_out(self):
        result = self.compare(rows(STEADY), rows([*STEADY, math.nan, math.inf, -math.inf, 0]))
        self.assertEqual(result["benchmarks"][0]["new_samples"], 12)
        self.assertIn("left out 4", result["warnings"][0])

    def test_benchmarks_that_come_go_and_fail(self):
        old = rows(STEADY, "z") + rows(STEADY, "gone") + rows(STEADY, "off")
        new = rows([1], "a") + rows(STEADY, "z") + rows([0], "off", skipped=True, skip_message="!")
        result = self.compare(old, new)
        self.assertEqual(
            [(b["name"], b["verdict"]) for b in result["benchmarks"]],
            [("z", "unchanged"), ("gone", "missing"), ("off", "unjudged"), ("a", "added")],
        )
        self.assertIn("gone: missing from the new results", result["warnings"])
        self.compare(old, new, "--strict", status=1)
        broken = rows([0], error_occurred=True, error_message="no")
        self.assertEqual(self.only(rows(STEADY), broken, status=1)["verdict"], "failed")
        self.compare(broken, rows(STEADY))

    def test_motes_bench_and_documents_in_a_row(self):
        def bench(*options):
            line = "--repetitions 2 --min-time 0 --json"
            return "".join(
                self.motes(f"bench {name}.yaml --name {name} {line}", *options)[0]
                for name in ("fountain", "clock")
            )

        old, new = bench(), bench("--set=seed=2", "--isa=scalar")
        result = self.compare(old, new)
        self.assertEqual([b["metric"] for b in result["benchmarks"]], ["real_time"] * 2)
        warnings = "\n".join(result["warnings"])
        for words in ("too few repetitions", "ISA differs", "fountain: the state hash"):
            self.assertIn(words, warnings)
        self.assertNotIn("clock: the state hash", warnings)
        self.assertEqual(self.compare(old + old, old)["benchmarks"][0]["old_samples"], 4)
        self.write(old, old + new)
        self.refuses("compare old new", "two benchmarks named 'fountain'")

    def test_unlike_settings_are_warned_of(self):
        same = {"cpu": "A", "threads": 1, "mhz_per_cpu": 3000, "caches": [{"size": 1}], "date": 1}
        for change, words in (
            ({"cpu": "B"}, ["the CPU differs: A, then B"]),
            ({"threads": 2}, ["the number of threads differs: 1, then 2"]),
            ({"mhz_per_cpu": 2000}, ["the CPU's MHz differs: 3000, then 2000"]),
            ({"caches": [{"size": 2}]}, ["the CPU's cache layout differs"]),
            ({"mhz_per_cpu": 3050, "date": 2}, []),
        ):
            old, new = document(rows(STEADY), **same), document(rows(STEADY), **same | change)
            self.assertEqual(self.compare(old, new)["warnings"], words)

    def test_bad_input_names_the_cause(self):
        good = document(rows(STEADY))
        for text, message in {
            "": "new: it holds no benchmarks",
            good[:-30]: "cut short",
            "Running ./suite\n" + good: "new:1: this is not JSON: expected '{' at 'Running",
            '{"benchmarks": [\n\n{"name": "a", "real_time": 1,5}]}': "new:3: this is not JSON",
            "{}": 'no "benchmarks" list',
            '{"error": "x"}': "a run that failed",
            '{"benchmarks": [3]}': 'needs a "name"',
            document(rows([1], time_unit="h")): "time_unit must be",
            document(rows([1], "other")): "no benchmark in common",
            '{"a":' + "[" * 100000: "nested more than 32",
            '{"a":\n[x' + ",1" * 4_000_001: "new:2: the JSON is over the limit of 4000000 values",
            '{"a": "\\"' + "," * 4_000_001 + '"}': 'no "benchmarks" list',
            document([], **dict.fromkeys(map(str, range(1001)))): "limit of 1000 keys",
        }.items():
            self.write(good, text)
            self.refuses("compare old new", message)
        self.refuses("compare old", "give two arguments")
        self.refuses("compare old old old", "unexpected argument")
        self.refuses("compare old lost", "No such file")
        self.refuses("compare old old --metric speed", "--metric must be")
        self.refuses("compare old old --rounds 5", "needs --paired")


class Printing(Comparing):
    def test_the_table(self):
        self.write(rows([2e6] * 5), rows([3e6] * 5))
        out, err = self.motes("compare old new", status=1)
        self.assertEqual(
            out.splitlines()[:2],
            [
                "benchmark       old       new  samples    time          interval  confidence  "
                "verdict",
                "step       2.000 ms  3.000 ms      5+5  +50.0%  +50.0% to +50.0%      >99.9%  "
                "regression",
            ],
        )
        self.assertEqual(err, "motes: 1 of 1 benchmarks regressed\n")

    def test_names_stay_text(self):
        name = 'f<a|b>*\x1b\n"é😀'
        self.assertEqual(self.only(rows([1], name), rows([1], name))["name"], name)
        out, err = self.motes("compare old new --markdown", encoding="utf-8")
        self.assertIn('\n| f\\<a\\|b\\>\\*  "é😀 | 1.000 ns |', out)
        self.assertIn("\n- Warning: f\\<a", out)
        self.assertNotIn("\x1b", out + err + self.motes("compare old new")[0])


# A benchmark on a machine that gets 4% slower with every run.
DRIFTING = """
import json, os, sys
with open("log", "a") as log:
    log.write(sys.argv[1])
time = float(sys.argv[2]) * 1.04 ** os.path.getsize("log")
print(json.dumps({"benchmarks": [{"name": "f", "real_time": time * k} for k in (1, 1, 9)]}))
"""


class Paired(Comparing):
    def test_drift_cancels(self):
        (self.folder / "drift.py").write_text(DRIFTING)
        run = f"{shlex.quote(sys.executable)} -S drift.py"
        for factor, status in ((1, 0), (1.15, 1)):
            (self.folder / "log").write_text("")
            result = self.json("compare --paired", f"{run} A 1", f"{run} B {factor}", status=status)
            self.assertAlmostEqual(result["benchmarks"][0]["change"], factor - 1)
            self.assertEqual(result["benchmarks"][0]["new_samples"], 12)
            self.assertEqual(self.read("log"), b"ABBA" * 6)

    def test_two_builds(self):
        run = f"{shlex.quote(MOTES)} bench clock.yaml --min-time 0 --json"
        result = self.json("compare --paired --rounds 5 --threshold 10000", run, run)
        self.assertEqual(result["benchmarks"][0]["old_samples"], 5)
        self.assertEqual(result["warnings"], [])

    def test_a_command_that_fails(self):
        self.write(rows(STEADY), "a table")
        for command, message in (("cat old; exit 7", "exit status 7"), ("cat new", "not JSON")):
            self.assertIn(
                message, self.json("compare --paired", "cat old", command, status=2)["error"]
            )
