"""The tools that judge and report the benchmarks. Nothing here is timed."""

import contextlib
import io
import sys
import tempfile
import unittest
import xml.etree.ElementTree as ET
from pathlib import Path
from unittest import mock

import numpy as np
from matplotlib.colors import to_hex

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "bench"))

import targets  # noqa: E402
from measure import charts, flight, page, programs, tables  # noqa: E402
from measure.programs import MeasurementError, Round, Unavailable  # noqa: E402
from measure.results import Figure, Results  # noqa: E402
from measure.rows import AT_LEAST, AT_MOST, Contest, Entry, Target  # noqa: E402
from probes import pile  # noqa: E402

RACE = Contest("race", "Sparks & <smoke>", "Laps a second", 1)


def giving(*outcomes):
    return mock.Mock(side_effect=outcomes)


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.path = self.folder / "results.json"
        self.rounds = [Round(number, self.folder, self.folder, False) for number in range(3)]

    def measure(self, *rows):
        """Merges into the saved results, and returns them as read back from the file."""
        results = Results.load(self.path) if self.path.exists() else Results({"CPU": "abacus"})
        with contextlib.redirect_stderr(io.StringIO()):
            self.worked = targets.measure(list(rows), self.rounds, results, self.path)
        return Results.load(self.path)


class Measuring(Case):
    def test_the_median_is_judged(self):
        fast = Target("fast", giving(1, 5, 4), AT_LEAST, 4, "x")
        small = Target("small", giving(1, 9, 5), AT_MOST, 4, "x")
        slow = Target("slow", giving(3), AT_LEAST, 4, "x", once=True)
        results = self.measure(fast, small, slow)
        self.assertTrue(self.worked)
        self.assertEqual(tables.missed([fast, small, slow], results), [small, slow])
        self.assertIn(
            "| fast | at least 4x | 4.00 | 1.00 to 5.00 | met |", tables.targets([fast], results)
        )

    def test_a_row_measured_again_replaces_only_itself(self):
        self.measure(*(Target(name, giving(1, 2, 3), AT_LEAST, 1, "x") for name in "abc"))
        results = self.measure(
            Target("a", giving(7, 8, 9), AT_LEAST, 1, "x"),
            Target("b", giving(Unavailable("a peer")), AT_LEAST, 1, "x"),
        )
        values = {name: figure.values for name, figure in results.figures.items()}
        self.assertEqual(values, {"a": [7, 8, 9], "b": [1, 2, 3], "c": [1, 2, 3]})

    def test_a_failure_voids_its_row_and_spares_the_rest(self):
        rows = [
            Target("broken", giving(5, MeasurementError("no")), AT_LEAST, 1, "x"),
            Target("lonely", giving(Unavailable("a peer")), AT_LEAST, 1, "x"),
            Target("sound", giving(1, 2, 3), AT_LEAST, 1, "x"),
        ]
        lines = tables.targets(rows, self.measure(*rows)).splitlines()[2:]
        self.assertFalse(self.worked)
        self.assertEqual(
            [line.split("|")[-2].strip() for line in lines], ["failed", "needs a peer", "met"]
        )

    def test_an_interruption_keeps_what_was_measured(self):
        with self.assertRaises(KeyboardInterrupt):
            self.measure(Target("a", giving(5, KeyboardInterrupt()), AT_LEAST, 1, "x"))
        self.assertEqual(Results.load(self.path).figures["a"].values, [5])

    def test_figures_from_two_machines_are_not_mixed(self):
        Results({"CPU": "abacus"}).save(self.path)
        with (
            mock.patch.object(targets, "describe_machine", return_value={"CPU": "slide rule"}),
            self.assertRaisesRegex(MeasurementError, "another machine.*abacus"),
        ):
            targets.starting_point(self.path, self.rounds[0], merging=True)

    def test_a_file_that_is_not_results_is_named(self):
        for content in "", "[]", '{"benchmarks": []}', '{"machine": {}, "figures": {"a": 1}}':
            self.path.write_text(content)
            with self.assertRaisesRegex(MeasurementError, "results.json does not hold"):
                Results.load(self.path)

    def test_a_program_that_fails_is_quoted(self):
        with self.assertRaisesRegex(MeasurementError, "ended with 1:\nout of sand"):
            programs.run(sys.executable, "-c", "raise SystemExit('out of ' + 'sand')")

    def test_a_peer_that_did_other_work_gets_no_figure(self):
        ours = {"height": 3, "distance": 2, "vertical_speed": 5, "level_speed": 1}
        theirs = {**ours, "steps": 400, "items_per_second": 7}
        with mock.patch.object(flight, "means_in_motes", return_value=ours):
            self.assertEqual(flight.checked_rate(self.rounds[0], "fountain", "Peer", theirs), 7)
            for key, value in ours.items():
                for wrong in 1.03 * value, float("nan"):
                    with self.assertRaisesRegex(MeasurementError, key):
                        flight.checked_rate(
                            self.rounds[0], "fountain", "Peer", theirs | {key: wrong}
                        )

    def test_rows_have_names_of_their_own(self):
        names = [row.name for row in targets.ROWS]
        self.assertEqual(len(set(names)), len(names))


class Page(Case):
    def write(self, *scores):
        """Each score is who, threads, substeps and the figure, or None for none."""
        rows = [Entry(RACE, who, None, threads, substeps) for who, threads, substeps, _ in scores]
        figures = {
            row.name: Figure("abc", [score[-1]])
            for row, score in zip(rows, scores, strict=True)
            if score[-1]
        }
        page.write(self.page, rows, Results({"CPU": "abacus"}, {"Hare": "1.2"}, figures))
        return self.page.read_text()

    def setUp(self):
        super().setUp()
        self.page = self.folder / "measurements.md"
        self.page.write_text((ROOT / "docs" / "measurements.md").read_text())

    def test_it_says_where_a_peer_wins(self):
        text = self.write(
            ("motes", 1, 1, 10),
            ("motes", 1, 8, 80),
            ("motes", 2, 1, 20),
            ("Hare", 1, 1, 15),
            ("Hare", 2, 1, 19),
            ("Snail", 1, 1, 9),
            ("Ghost", 1, 1, None),
        )
        self.assertIn("than motes:\n\n- Hare, 1 thread: 1.50x the speed of motes\n\n", text)
        for expected in "| Hare | 15.0 | 19.0 |", "Not measured: Ghost.", "abacus", "Hare 1.2":
            self.assertIn(expected, text)

    def test_only_the_marked_parts_change(self):
        method = self.page.read_text().split("<!-- end kernels -->")[1]
        first = self.write(("motes", 1, 1, 10), ("Hare", 1, 1, 5))
        self.write(("motes", 1, 1, 10), ("Hare", 1, 1, 50))
        self.assertEqual(self.write(("motes", 1, 1, 10), ("Hare", 1, 1, 5)), first)
        self.assertIn("motes is faster than each", first)
        self.assertTrue(first.endswith(method))

    def test_a_page_without_a_marker_is_left_alone(self):
        text = self.page.read_text().replace("<!-- end peers -->", "")
        self.page.write_text(text)
        with self.assertRaisesRegex(MeasurementError, "end peers"):
            self.write(("motes", 1, 1, 10))
        self.assertEqual(self.page.read_text(), text)

    def test_a_chart_is_svg_that_changes_only_with_its_figures(self):
        path = self.folder / "images" / "speed-race.svg"
        self.write(("motes", 1, 1, 10), ("Hare", 1, 1, 40))
        first = path.read_bytes()
        svg = ET.fromstring(first)
        self.assertEqual(svg.find("{*}title").text, RACE.title)
        self.assertLessEqual({"motes", "10.0", "Hare", "40.0"}, set(svg.itertext()))
        self.write(("motes", 1, 1, 10), ("Hare", 1, 1, 40))
        self.assertEqual(path.read_bytes(), first)

    def test_bars_are_in_proportion(self):
        axes = charts.bars("", "", [("Hare", 40, False), ("motes", 10, True)])
        hare, motes = axes.patches
        self.assertEqual((axes.get_xlim()[0], hare.get_width(), motes.get_width()), (0, 40, 10))
        self.assertEqual(to_hex(motes.get_facecolor()), charts.OURS)

    def test_lines_start_from_zero_and_stay_in_the_picture(self):
        for highest in 1e-3, 7, 1e6:
            axes = charts.lines("", "", "", {"a": {1: highest / 9, 1000: highest}})
            bottom, top = axes.get_ylim()
            self.assertEqual(bottom, 0)
            self.assertGreater(top, highest)


class Pile(unittest.TestCase):
    def test_overlaps_are_those_of_every_pair(self):
        for seed, width in enumerate([0.5, 2, 6, 30]):
            centres = np.random.default_rng(seed).uniform(-width, width, (300, 3))
            gaps = np.linalg.norm(centres[:, None] - centres, axis=2)[np.triu_indices(300, 1)]
            np.testing.assert_allclose(np.sort(pile.overlaps(centres)), np.sort(1 - gaps[gaps < 1]))

    def test_the_lost_and_the_strayed_have_escaped(self):
        inside = [[1, 0.5, 1], [1, 1.4, 1]]
        outside = [[-1, 1, 1], [1, -1, 1], [1, 1, 11], [np.nan, 1, 1]]
        shape = pile.shape(np.array(inside + outside), born=7, width=10)
        self.assertEqual(shape["escaped"], 5)
        self.assertAlmostEqual(shape["height"], 0.95)
        self.assertAlmostEqual(shape["overlap"], 10)
