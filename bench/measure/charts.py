"""Bar and line charts. They have their own background, so they read on a dark page too."""

import io
from collections.abc import Mapping, Sequence

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from .tables import number

OURS, THEIRS, SECOND = "#1f6feb", "#a8b1bb", "#c2570c"


def chart(title: str, height: float) -> Axes:
    axes = Figure(figsize=(7.5, height), layout="constrained").add_subplot()
    axes.set_title(title, loc="left", fontweight="bold")
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def bars(title: str, unit: str, values: Sequence[tuple[str, float, bool]]) -> Axes:
    """Each value has a label, and is true if it is motes'."""
    labels, lengths, is_ours = zip(*values, strict=True)
    axes = chart(title, 1.1 + 0.25 * len(values))
    drawn = axes.barh(labels, lengths, color=[OURS if ours else THEIRS for ours in is_ours])
    axes.bar_label(drawn, [number(length) for length in lengths], padding=4)
    axes.margins(x=0.1)
    axes.invert_yaxis()
    axes.set_xlabel(unit)
    return axes


def lines(title: str, unit: str, across: str, series: Mapping[str, Mapping[int, float]]) -> Axes:
    """One or two series, over counts on a logarithmic scale."""
    axes = chart(title, 3.6)
    for color, (label, points) in zip((OURS, SECOND), series.items(), strict=False):
        axes.plot(*zip(*sorted(points.items()), strict=True), "o-", color=color, label=label)
    axes.set(xscale="log", xlabel=across, ylabel=unit)
    axes.set_xticks(sorted({count for points in series.values() for count in points}))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.minorticks_off()
    axes.set_ylim(bottom=0)
    axes.grid(axis="y", alpha=0.3)
    axes.legend(frameon=False)
    return axes


def svg(axes: Axes) -> str:
    """Text stays text, and the same figures give the same bytes."""
    text = io.StringIO()
    metadata = {"Title": axes.get_title("left"), "Date": None}
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "motes"}):
        axes.figure.savefig(text, format="svg", metadata=metadata)
    return text.getvalue()
