"""The kinds of row: a target with its goal, and an entry in a contest among peers."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

from .programs import Round, run_together

Measure = Callable[[Round], float]

AT_LEAST, AT_MOST = "at least", "at most"


@dataclass(frozen=True)
class Target:
    name: str
    measure: Measure
    relation: str
    goal: float
    unit: str
    once: bool = False  # too slow to repeat, or the same every time

    def is_met(self, value: float) -> bool:
        return value >= self.goal if self.relation == AT_LEAST else value <= self.goal


@dataclass(frozen=True)
class Contest:
    """Work that motes and its peers all do. More is better."""

    key: str  # names the chart's file
    title: str
    unit: str
    scale: float = 1e-6  # from what is measured to `unit`


@dataclass(frozen=True)
class Entry:
    contest: Contest
    who: str
    measure: Measure
    threads: int = 1
    substeps: int = 1
    once: bool = False

    @property
    def is_motes(self) -> bool:
        return self.who == "motes"

    @property
    def label(self) -> str:
        return self.who + (f", {self.substeps} steps a pass" if self.substeps > 1 else "")

    @property
    def name(self) -> str:
        return f"{self.contest.key}: {self.label}, {on(self.threads)}"


Row = Target | Entry


def on(threads: int) -> str:
    return "1 thread" if threads == 1 else f"{threads} threads"


def rate_of(benchmark: str, seconds: float = 0.3) -> Measure:
    return lambda turn: turn.rate(benchmark, seconds)


def ratio(upper: Measure, lower: Measure) -> Measure:
    """The two take turns to go first, so that a drifting machine favours neither."""

    def measure(turn: Round) -> float:
        if turn.number % 2:
            return upper(turn) / lower(turn)
        below = lower(turn)
        return upper(turn) / below

    return measure


def speedup(benchmark: str, over: str, seconds: float = 0.3) -> Measure:
    return ratio(rate_of(benchmark, seconds), rate_of(over, seconds))


def two_processes(command: Callable[[Round], tuple[str, ...]]) -> Measure:
    """The summed rates of two copies of a `motes bench` that run at once."""

    @functools.cache
    def measure(turn: Round) -> float:
        turn.need_threads(2)
        return sum(finished.rate for finished in run_together([command(turn)] * 2))

    return measure
