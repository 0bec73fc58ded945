"""Results as Markdown."""

import math
from collections.abc import Iterable, Sequence

from .results import Figure, Results
from .rows import Contest, Entry, Row, Target, on

UNMEASURED = Figure("", lack="not measured")


def number(value: float) -> str:
    """Three significant digits or more, and no exponent."""
    if value == 0 or not math.isfinite(value):
        return f"{value:g}"
    return f"{value:,.{max(0, 2 - math.floor(math.log10(abs(value))))}f}"


def table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (titles, ["---"] * len(titles), *rows))


def missed(rows: Iterable[Row], results: Results) -> list[Target]:
    return [
        row
        for row in rows
        if isinstance(row, Target)
        and (figure := results.figures.get(row.name, UNMEASURED)).values
        and not row.is_met(figure.median)
    ]


def targets(rows: Sequence[Row], results: Results, judged: bool = True) -> str:
    def cells(target: Target) -> list[str]:
        figure = results.figures.get(target.name, UNMEASURED)
        work = [target.name, f"{target.relation} {target.goal:,g}{target.unit}"]
        if not figure.values:
            return [*work, "", "", figure.lack]
        spread = f"{number(min(figure.values))} to {number(max(figure.values))}"
        result = "met" if target.is_met(figure.median) else "**missed**"
        return [
            *work,
            number(figure.median),
            spread if len(figure.values) > 1 else "once",
            result if judged else "not judged",
        ]

    titles = ["Work", "Target", "Measured", "Range", "Result"]
    return table(titles, (cells(row) for row in rows if isinstance(row, Target)))


def contests(rows: Sequence[Row]) -> dict[Contest, list[Entry]]:
    found: dict[Contest, list[Entry]] = {}
    for row in rows:
        if isinstance(row, Entry):
            found.setdefault(row.contest, []).append(row)
    return found


def scores(entries: Sequence[Entry], results: Results) -> dict[Entry, float]:
    """Those that were measured, in the contest's unit, fastest first."""
    figures = {entry: results.figures.get(entry.name, UNMEASURED) for entry in entries}
    scored = {e: figure.median * e.contest.scale for e, figure in figures.items() if figure.values}
    return dict(sorted(scored.items(), key=lambda item: -item[1]))


def standings(contest: Contest, scored: dict[Entry, float]) -> str:
    cells = {(entry.label, entry.threads): number(score) for entry, score in scored.items()}
    labels = dict.fromkeys(entry.label for entry in sorted(scored, key=lambda e: e.threads))
    return table(
        [contest.unit, on(1), on(2)],
        ([label, *(cells.get((label, threads), "") for threads in (1, 2))] for label in labels),
    )


def verdict(scored: dict[Entry, float]) -> str:
    """Names each peer that beats motes on as many threads and steps a pass."""
    ours = {(e.threads, e.substeps): score for e, score in scored.items() if e.is_motes}
    leads = {
        entry: score / ours[entry.threads, entry.substeps]
        for entry, score in scored.items()
        if not entry.is_motes and (entry.threads, entry.substeps) in ours
    }
    wins = [
        f"- {entry.label}, {on(entry.threads)}: {lead:.2f}x the speed of motes"
        for entry, lead in leads.items()
        if lead > 1
    ]
    if wins:
        return "Like for like, these peers are faster than motes:\n\n" + "\n".join(wins)
    if not leads:
        return "No peer was measured beside motes."
    return "Like for like, motes is faster than each of these peers."
