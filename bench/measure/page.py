"""Rewrites the marked parts of the page of measurements, and draws its charts into images/."""

import re
from collections.abc import Sequence
from pathlib import Path

from . import charts, suite, tables
from .programs import MeasurementError
from .results import Results
from .rows import Row, Target, on

SECTIONS = ("machine", "targets", "peers", "scaling", "scenes", "kernels")
NOTHING = "Not measured."

Drawn = dict[str, str]  # each chart's SVG, by its path from the page


def marked(section: str) -> re.Pattern[str]:
    return re.compile(rf"(<!-- begin {section} -->\n).*?(<!-- end {section} -->)", re.DOTALL)


def check_markers(path: Path) -> None:
    page = path.read_text(encoding="utf-8")
    for section in SECTIONS:
        if len(marked(section).findall(page)) != 1:
            raise MeasurementError(
                f"{path} needs one <!-- begin {section} --> line, then <!-- end {section} -->"
            )


def picture(drawn: Drawn, key: str, title: str, svg: str) -> str:
    path = f"images/speed-{key}.svg"
    drawn[path] = svg
    return f"![{title}]({path})"


def machine(results: Results) -> str:
    commits = sorted({figure.commit for figure in results.figures.values() if figure.values})
    peers = ", ".join(f"{name} {version}" for name, version in sorted(results.peers.items()))
    facts = {**results.machine, "Commits": ", ".join(commits), "Peers": peers or "none"}
    return "\n".join(f"- {name}: {value}" for name, value in facts.items())


def targets(rows: Sequence[Row], results: Results) -> str:
    figures = [results.figures.get(row.name) for row in rows if isinstance(row, Target)]
    measured = sum(1 for figure in figures if figure and figure.values)
    met = measured - len(tables.missed(rows, results))
    rest = f", and {len(figures) - measured} not measured" if measured < len(figures) else ""
    return f"Met: {met}. Missed: {measured - met}{rest}.\n\n{tables.targets(rows, results)}"


def peers(rows: Sequence[Row], results: Results, drawn: Drawn) -> str:
    paragraphs = []
    for contest, entries in tables.contests(rows).items():
        scored = tables.scores(entries, results)
        if bars := [(e.label, score, e.is_motes) for e, score in scored.items() if e.threads == 1]:
            svg = charts.svg(charts.bars(contest.title, f"{contest.unit}, one thread", bars))
            paragraphs += [
                f"### {contest.key.capitalize()}",
                picture(drawn, contest.key, contest.title, svg),
                tables.standings(contest, scored),
                tables.verdict(scored),
            ]
            if absent := sorted({e.who for e in entries} - {e.who for e in scored}):
                paragraphs.append(f"Not measured: {', '.join(absent)}.")
    return "\n\n".join(paragraphs) or NOTHING


def scaling(results: Results, drawn: Drawn) -> str:
    pictures = []
    for key, prefix, title, across in (
        ("sizes", "particles", "Ballistic particles, one step a pass", "Particles"),
        ("substeps", "motes/substeps", "10 million ballistic particles", "Steps a pass"),
    ):
        sweeps = {on(n): suite.sweep(results.suite, f"ballistic/{prefix}:", n) for n in (1, 2)}
        series = {label: points for label, points in sweeps.items() if points}
        svg = charts.svg(charts.lines(title, "Million particle-steps a second", across, series))
        pictures.append(picture(drawn, key, title, svg))
    return "\n\n".join([suite.limits(results.suite), *pictures])


def write(path: Path, rows: Sequence[Row], results: Results) -> None:
    check_markers(path)
    drawn: Drawn = {}
    parts = {
        "machine": machine(results),
        "targets": targets(rows, results),
        "peers": peers(rows, results, drawn),
    }
    if results.suite:
        parts["scaling"] = scaling(results, drawn)
        parts["scenes"] = suite.scenes(results.suite)
        parts["kernels"] = suite.kernels(results.suite)
    page = path.read_text(encoding="utf-8")
    for section in SECTIONS:
        found = marked(section).search(page)
        assert found
        page = f"{page[: found.end(1)]}\n{parts.get(section, NOTHING)}\n\n{page[found.start(2) :]}"
    (path.parent / "images").mkdir(exist_ok=True)
    for name, svg in drawn.items():
        (path.parent / name).write_text(svg, encoding="utf-8")
    path.write_text(page, encoding="utf-8")
