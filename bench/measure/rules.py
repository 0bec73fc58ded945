"""Rules, against the built-in forces and against the same formula in other tools."""

import functools
import math
from functools import partial

from .flight import STEPS
from .programs import MeasurementError, Report, Round, benchmark, need_modules, scene
from .rows import AT_LEAST, AT_MOST, Contest, Entry, Measure, Row, Target, rate_of, ratio, speedup

SWIRL = Contest("rules", "2 million particles under a rule of 32 operations", STEPS)
PARTICLES = 2_000_000
STEADY_STEPS = 1800  # the swarm's means change no more


@functools.cache
def means_in_motes(turn: Round, steps: int) -> Report:
    fewer = "--set=emitters.0.count=100000"
    frames = f"--frames={steps}"
    return turn.probe("means", turn.motes, scene("rule_swirl"), fewer, "--fps=60", frames)


def checked_rate(turn: Round, who: str, result: Report) -> float:
    """A peer's rate, once the particles that it timed are seen to have moved as motes' do."""
    for key, ours in means_in_motes(turn.first, min(int(result["steps"]), STEADY_STEPS)).items():
        if not math.isclose(result[key], ours, rel_tol=0.05 if turn.smoke else 0.02, abs_tol=0.02):
            raise MeasurementError(
                f"{who} did other work on the rule: its mean {key} is {result[key]:g}, not {ours:g}"
            )
    return float(result["items_per_second"])


def motes(substeps: int = 1) -> Measure:
    return rate_of(f"rule_swirl/motes/substeps:{substeps}/threads:1")


def intrinsics(turn: Round) -> float:
    result = benchmark(turn, "rule_swirl/intrinsics/substeps:1/threads:1", 0.3)
    return checked_rate(turn, "Intrinsics", result)


@functools.cache
def library(turn: Round, module: str) -> float:
    need_modules(module)
    size, timing = f"--particles={turn.particles(PARTICLES)}", f"--seconds={turn.seconds(1)}"
    return checked_rate(turn, module, turn.probe("swirl", module, size, timing))


def compiling(turn: Round) -> float:
    return 1e6 / turn.rate("rule_swirl/compile", 0.1)


def rows() -> list[Row]:
    numba, numexpr = partial(library, module="numba"), partial(library, module="numexpr")
    one_step = "substeps:1/threads:1"
    flight = speedup(f"rule_flight/motes/{one_step}", f"rule_flight/built_in/{one_step}")
    swirl = "a rule of 32 operations"
    return [
        Target("gravity and drag as a rule", flight, AT_LEAST, 0.5, "x the built-in forces"),
        Target(swirl, ratio(intrinsics, motes()), AT_MOST, 2.5, "x the time of intrinsics"),
        Target(f"{swirl}, against numexpr", ratio(motes(), numexpr), AT_LEAST, 5, "x"),
        Target(f"{swirl}, against Numba", ratio(motes(), numba), AT_LEAST, 1, "x"),
        Target(f"{swirl}, compiling it", compiling, AT_MOST, 1000, " µs"),
        Entry(SWIRL, "motes", motes()),
        Entry(SWIRL, "motes", motes(8), substeps=8),
        Entry(SWIRL, "Intrinsics", intrinsics),
        Entry(SWIRL, "Numba", numba),
        Entry(SWIRL, "numexpr", numexpr),
    ]
