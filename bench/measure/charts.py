"""Bar and line charts as SVG. They have their own background, so they read on a dark page too."""

import math
from collections.abc import Mapping, Sequence
from html import escape

from .tables import number

WIDTH, MARGIN, TOP = 720, 20, 66
INK, FAINT, GRID = "#1f2328", "#59636e", "#e4e7eb"
OURS, THEIRS, SECOND = "#1f6feb", "#a8b1bb", "#c2570c"


def text(x: float, y: float, words: str, anchor: str = "start", fill: str = INK) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{fill}">{escape(words)}</text>'


def document(title: str, unit: str, height: int, body: Sequence[str]) -> str:
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" role="img"',
        f' viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{WIDTH}" height="{height}" rx="6" fill="#fff"/>',
        f'<g font-size="16" font-weight="bold">{text(MARGIN, 28, title)}</g>',
        text(MARGIN, 48, unit, fill=FAINT),
        *body,
        "</svg>",
    ]
    return "\n".join(lines) + "\n"


def bars(title: str, unit: str, values: Sequence[tuple[str, float, bool]]) -> str:
    """Each value has a label, and is true if it is motes'."""
    left, pitch = 190, 24
    scale = (WIDTH - left - MARGIN - 55) / max(value for _, value, _ in values)
    body = []
    for index, (label, value, is_ours) in enumerate(values):
        y, length = TOP + index * pitch, value * scale
        body += [
            text(left - 8, y + 13, label, "end"),
            f'<rect x="{left}" y="{y}" width="{length:.1f}" height="17"'
            f' fill="{OURS if is_ours else THEIRS}"/>',
            text(left + length + 6, y + 13, number(value)),
        ]
    return document(title, unit, TOP + len(values) * pitch + 12, body)


def round_step(highest: float) -> float:
    """1, 2 or 5 times a power of ten, of which at most five reach `highest`."""
    power = 10.0 ** math.floor(math.log10(highest / 5))
    return next(step * power for step in (1, 2, 5, 10) if 5 * step * power >= highest)


def short(count: int) -> str:
    size, suffix = next(pair for pair in ((10**6, "M"), (1000, "k"), (1, "")) if count >= pair[0])
    return f"{count / size:g}{suffix}"


def lines(title: str, unit: str, across: str, series: Mapping[str, Mapping[int, float]]) -> str:
    """One or two series. The counts are evenly spaced, which suits powers of 2 or 10."""
    left, right, top, bottom = 75, WIDTH - 100, TOP + 8, 290
    counts = sorted({count for points in series.values() for count in points})
    xs = {c: left + (right - left) * i / max(len(counts) - 1, 1) for i, c in enumerate(counts)}
    highest = max(value for points in series.values() for value in points.values())
    step = round_step(highest)
    ticks = math.ceil(highest / step)

    def y_of(value: float) -> float:
        return bottom - (bottom - top) * value / (ticks * step)

    body = [text(x, bottom + 20, short(count), "middle", FAINT) for count, x in xs.items()]
    body.append(text((left + right) / 2, bottom + 42, across, "middle", FAINT))
    for value in (tick * step for tick in range(ticks + 1)):
        body.append(f'<path d="M{left} {y_of(value):.1f}H{right}" stroke="{GRID}"/>')
        body.append(text(left - 10, y_of(value) + 4, f"{value:,g}", "end", FAINT))
    for index, (label, points) in enumerate(series.items()):
        color = (OURS, SECOND)[index]
        corners = [(xs[count], y_of(value)) for count, value in sorted(points.items())]
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in corners)
        body.append(f'<polyline points="{path}" fill="none" stroke="{color}" stroke-width="2"/>')
        body += [f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3.5" fill="{color}"/>' for x, y in corners]
        body.append(text(right + 18, top + 4 + 20 * index, label, fill=color))
    return document(title, unit, bottom + 56, body)
