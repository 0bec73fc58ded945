#!/usr/bin/env python3
"""Measures motes against each of its targets and peers, and prints the tables.

Each figure is the median of the rounds. A row whose peer is not installed says what it needs.
Exits with 1 if a target is missed, and with 2 if a measurement fails. See docs/performance.md.
"""

import argparse
import re
import sys
import tempfile
import time
from pathlib import Path

from measure import (
    clock,
    crowd,
    effects,
    farm,
    flight,
    game,
    machine,
    navigation,
    page,
    pile,
    rules,
    suite,
    tables,
)
from measure.programs import MeasurementError, Round, Unavailable
from measure.results import FAILED, Figure, Results, current_commit, describe_machine, peer_versions
from measure.rows import Row

AREAS = (game, flight, clock, effects, farm, pile, crowd, navigation, rules, machine)
ROWS = [row for area in AREAS for row in area.rows()]
SUITE = "suite"


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def starting_point(path: Path, turn: Round, merging: bool) -> Results:
    results = Results(describe_machine(turn))
    if merging and path.exists():
        saved = Results.load(path)
        if saved.machine != results.machine:
            raise MeasurementError(
                f"{path} is from another machine or build, {saved.machine}; "
                "name another file with --results"
            )
        results = saved
    results.peers |= peer_versions(turn)
    return results


def measure(rows: list[Row], rounds: list[Round], results: Results, path: Path) -> bool:
    """Saves after each row, so an interrupted run keeps its figures. False if any row failed."""
    commit = current_commit()
    figures = {row.name: Figure(commit) for row in rows}
    for turn in rounds:
        for row in rows:
            figure = figures[row.name]
            if figure.lack or (row.once and figure.values):
                continue
            started = time.monotonic()
            try:
                figure.values.append(row.measure(turn))
                outcome = f"{figure.values[-1]:.4g}"
            except Unavailable as lack:
                outcome = figure.lack = f"needs {lack}"
            except MeasurementError as error:
                outcome, figure.lack, figure.values = str(error), FAILED, []
            if not turn.smoke or figure.lack == FAILED:
                took = time.monotonic() - started
                say(f"round {turn.number + 1}, {took:5.1f} s  {row.name}: {outcome}")
            results.record(row.name, figure)
            results.save(path)
    return all(figure.lack != FAILED for figure in figures.values())


def print_tables(rows: list[Row], results: Results, judged: bool) -> None:
    print(tables.targets(rows, results, judged))
    for contest, entries in tables.contests(rows).items():
        if scored := tables.scores(entries, results):
            print(f"\n{contest.title}\n\n{tables.standings(contest, scored)}")


def parse_options() -> tuple[argparse.Namespace, list[str]]:
    """Returns the options, and the names of the rows that they pick."""
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("build", type=Path, help="a build folder with the benchmarks in it")
    add("--rounds", type=int, default=3, help="measurements a row (default 3)")
    add("--only", metavar="REGEX", help="measure the rows that match, and keep the others' results")
    add("--skip", metavar="REGEX", help="the same, for the rows that do not match")
    add("--list", action="store_true", help="print the rows' names, and measure nothing")
    add("--saved", action="store_true", help="report the saved results, and measure nothing")
    add("--old", type=Path, metavar="PREFIX", help="an install of release 0.1.0, to compare with")
    add("--results", type=Path, metavar="FILE", help="default: BUILD/bench/results.json")
    add("--page", type=Path, metavar="FILE", help="rewrite this page's tables and charts")
    add("--smoke", action="store_true", help="one short, small round that only shows that all runs")
    options = parser.parse_args()
    try:
        names = [
            name
            for name in (*(row.name for row in ROWS), SUITE)
            if re.search(options.only or "", name)
            and not (options.skip and re.search(options.skip, name))
        ]
    except re.error as error:
        parser.error(f"{error.pattern!r} is not a regular expression: {error}")
    if not names:
        parser.error("no row is left to measure; --list names them all")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    return options, names


def run(options: argparse.Namespace, names: list[str], scratch: Path) -> int:
    rows = [row for row in ROWS if row.name in names]
    build = options.build.resolve()
    path = options.results or (scratch if options.smoke else build / "bench") / "results.json"
    if options.page:
        page.check_markers(options.page)
    worked = True
    if options.saved:
        results = Results.load(path)
    else:
        count = 1 if options.smoke else options.rounds
        old = options.old and options.old.resolve()
        rounds = [Round(number, build, scratch, options.smoke, old) for number in range(count)]
        results = starting_point(path, rounds[0], merging=len(names) <= len(ROWS))
        worked = measure(rows, rounds, results, path)
        if SUITE in names:
            say("the suite")
            results.suite = suite.measure(rounds[0])
            results.save(path)
    print_tables(rows, results, judged=not options.smoke)
    if options.page:
        page.write(options.page, ROWS, results)
    if not worked:
        return 2
    return 1 if tables.missed(rows, results) and not options.smoke else 0


def main() -> int:
    options, names = parse_options()
    if options.list:
        print("\n".join(names))
        return 0
    try:
        with tempfile.TemporaryDirectory(prefix="motes-targets-") as scratch:
            return run(options, names, Path(scratch))
    except (MeasurementError, OSError) as error:
        say(f"targets.py: {error}")
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
