"""The scheduler: its own cost, and how `motes play` keeps to a budget."""

import csv
import functools
import statistics

from .programs import MeasurementError, Round, run, scene
from .rows import AT_LEAST, AT_MOST, Measure, Row, Target

Trace = list[dict[str, float]]


@functools.cache
def play(turn: Round, particles: int, *options: str) -> Trace:
    path = turn.scratch / "trace.csv"
    seconds = f"--seconds={0.2 if turn.smoke else 4}"
    run(turn.motes, "play", *turn.ballistic(particles), seconds, f"--trace={path}", *options)
    with path.open(newline="") as file:
        return [{key: float(text) for key, text in row.items()} for row in csv.DictReader(file)]


def total(trace: Trace, column: str) -> float:
    return sum(frame[column] for frame in trace)


def budget_used(percentile: int) -> Measure:
    """A percentile of the frames' cost over an 8 ms budget, with 1,000 steps due in each."""

    def measure(turn: Round) -> float:
        settings = ["time.budget_ms=8", "time.step_rate=60000", "time.max_substeps=0"]
        trace = play(turn, 2_000_000, *(f"--set={setting}" for setting in settings))
        if not turn.smoke and total(trace, "steps_due") < 2 * total(trace, "steps_run"):
            raise MeasurementError("this machine is too fast for the overload scene")
        shares = sorted(frame["step_ms"] / 8 for frame in trace)
        if len(shares) == 1:
            return shares[0]
        return statistics.quantiles(shares, n=100, method="inclusive")[percentile - 1]

    return measure


def time_kept(turn: Round) -> float:
    trace = play(turn, 20_000_000, "--threads=1", "--set=time.budget_ms=80")
    return total(trace, "steps_run") / 60 / total(trace, "frame_time")


def frames_within(name: str) -> Measure:
    """The percentage of frames that cost at most the budget and one step."""

    def measure(turn: Round) -> float:
        program = str(turn.build / "bench" / "budget_bench")
        report = run(program, scene(name), "10" if turn.smoke else "1000", "wall").report
        if not turn.smoke and report["held_by_budget"] < report["frames"] / 20:
            raise MeasurementError(f"this machine is too fast for {name}.yaml")
        return float(100 * report["within"] / report["frames"])

    return measure


def scheduler_ns(turn: Round) -> float:
    return 1e9 / turn.rate("scheduler/frame", 0.1)


def rows() -> list[Row]:
    return [
        Target("scheduler, its own work", scheduler_ns, AT_MOST, 1000, " ns a frame"),
        Target("play, overload, 95th percentile", budget_used(95), AT_MOST, 1.25, "x the budget"),
        Target("play, overload, median frame", budget_used(50), AT_LEAST, 0.6, "x the budget"),
        *(
            Target(
                f"bursts and hitches, {name}, frames within the budget and a step",
                frames_within(f"budget_{name}"),
                AT_LEAST,
                99,
                "%",
            )
            for name in ("contacts", "fused")
        ),
        Target("play, 20 million, 1 thread", time_kept, AT_LEAST, 0.99, "x real time"),
    ]
