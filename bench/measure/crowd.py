"""Agents that avoid each other, against RVO2."""

import functools
import math
from functools import partial

from .programs import Finished, Report, Round, measured, need_modules, scene
from .rows import AT_LEAST, AT_MOST, Contest, Entry, Measure, Row, Target, on, ratio

SIDE, MILLION_SIDE = 158, 500  # of each of the crossing's four grids

CROSSING = Contest("crossing", "99,856 agents in four flows", "Million agent-steps a second")


def shrunk(turn: Round, side: int) -> int:
    return side // 10 if turn.smoke else side


def crossing(turn: Round, side: int, threads: int = 1) -> Finished:
    side = shrunk(turn, side)
    sizes = [f"--set=emitters.{e}.shape.counts=[{side},1,{side}]" for e in range(4)]
    # The twelve steps that RVO2 is timed on.
    steps = [scene("crossing"), *sizes, "--substeps=12"]
    return measured(turn, turn.bench(*steps, warmup=4, steps=12, threads=threads))


def motes(turn: Round, threads: int) -> float:
    return crossing(turn, SIDE, threads).rate


@functools.cache
def rvo2(turn: Round) -> float:
    need_modules("pyrvo")
    side = f"--side={shrunk(turn, SIDE)}"
    return float(turn.probe("crowds", "rvo2", turn.motes, side)["items_per_second"])


def time_growth(turn: Round) -> float:
    return crossing(turn, SIDE).rate / crossing(turn, MILLION_SIDE).rate


def memory_growth(turn: Round) -> float:
    """100,000 take less memory than this program, which is too little to measure."""
    large, small = (turn.peak_bytes(crossing(turn, MILLION_SIDE // share)) for share in (1, 2))
    return large / small / 4


@functools.cache
def walk(turn: Round, name: str) -> Report:
    seconds = math.ceil(turn.seconds(1000 if name == "circle" else 60))
    sizes = [f"--side={shrunk(turn, 50)}", f"--seconds={seconds}"]
    return turn.probe("crowds", name, turn.motes, *sizes)


def outcome(name: str, key: str) -> Measure:
    return lambda turn: float(walk(turn, name)[key])


def rows() -> list[Row]:
    found: list[Row] = []
    for threads in (1, 2):
        ours = partial(motes, threads=threads)
        found += [
            Target(f"crowd, {on(threads)}", ratio(ours, rvo2), AT_LEAST, 4, "x RVO2 on one"),
            Entry(CROSSING, "motes", ours, threads),
        ]
    among = "x an agent's among 100,000"
    once = partial(Target, once=True)
    return [
        *found,
        Entry(CROSSING, "RVO2", rvo2),
        once("crowd of a million, time", time_growth, AT_MOST, 1.5, among),
        once("crowd of a million, memory", memory_growth, AT_MOST, 1.5, "x one's among 250,000"),
        once("crowd of 10,000, progress", outcome("crossing", "progress"), AT_LEAST, 13.5, " m"),
        once("crowd of 10,000, worst overlap", outcome("crossing", "overlap"), AT_MOST, 5, "%"),
        once("crowd, circle, all arrived", outcome("circle", "seconds"), AT_MOST, 961, " s"),
        once("crowd, circle, worst overlap", outcome("circle", "overlap"), AT_MOST, 5, "%"),
    ]
