#!/usr/bin/env python3
"""Measures each speed and memory target, and prints a Markdown table.

motes and its peer take turns, so that a drifting machine affects both alike. Each figure is the
median of the rounds. Exits with 1 if a target is missed, and with 2 if one cannot be measured.
The row against NVIDIA Warp appears if this Python has the warp-lang package, and
those against RVO2 if it has pyrvo.
"""

import argparse
import csv
import functools
import importlib.util
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

BALLISTIC = Path(__file__).resolve().parent / "scenes" / "ballistic.yaml"
SMOKE_SCENE = BALLISTIC.with_name("smoke.yaml")
WARP_SMOKE = Path(__file__).resolve().with_name("warp_smoke.py")
CROSSING = BALLISTIC.with_name("crossing.yaml")
CROWDS = WARP_SMOKE.with_name("crowds.py")

Trace = list[dict[str, float]]


class MeasurementError(Exception):
    """A program failed, or did not do the work that a target is about."""


@dataclass(frozen=True)
class Round:
    """One measurement of every target. Targets that share a run of `motes play` share its trace."""

    number: int
    build: Path
    scratch: Path
    smoke: bool

    def run(self, program: str, *arguments: str) -> tuple[str, int]:
        """Returns a program's output and its peak memory in bytes."""
        command = [str(self.build / program), *arguments]
        output, errors = self.scratch / "stdout", self.scratch / "stderr"
        with output.open("w") as stdout, errors.open("w") as stderr:
            process = subprocess.Popen(command, stdout=stdout, stderr=stderr)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise MeasurementError(f"{' '.join(command)} failed:\n{errors.read_text()}")
        return output.read_text(), usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)

    def rate(self, benchmark: str) -> float:
        """Items a second in one benchmark of motes_bench."""
        output, _ = self.run(
            "bench/motes_bench",
            f"--benchmark_filter=^{benchmark}/real_time$",
            f"--benchmark_min_time={0.01 if self.smoke else 0.5}",
            "--benchmark_format=json",
        )
        rows = json.loads(output)["benchmarks"] if output else []
        if len(rows) != 1 or "items_per_second" not in rows[0]:
            raise MeasurementError(f"motes_bench gave no result for {benchmark}: {rows}")
        return float(rows[0]["items_per_second"])

    def ballistic(self, particles: int) -> list[str]:
        """The arguments for the ballistic scene at a given size."""
        count = particles // 10 if self.smoke else particles
        return [str(BALLISTIC), f"--set=emitters.0.count={count}"]


Measure = Callable[[Round], float]


def speedup(benchmark: str, peer: str) -> Measure:
    def measure(turn: Round) -> float:
        order = [benchmark, peer] if turn.number % 2 else [peer, benchmark]
        rates = {name: turn.rate(name) for name in order}
        return rates[benchmark] / rates[peer]

    return measure


def over_peer(scene: str, substeps: int, threads: int) -> Measure:
    return speedup(
        f"{scene}/motes/substeps:{substeps}/threads:{threads}", f"{scene}/peer/threads:{threads}"
    )


def integrator_time(integrator: str) -> Measure:
    return speedup(
        "ballistic/motes/substeps:1/threads:1", f"ballistic/{integrator}/substeps:1/threads:1"
    )


def smoke_rate(turn: Round, isa: str) -> float:
    output, _ = turn.run(
        "motes",
        "bench",
        str(SMOKE_SCENE),
        f"--isa={isa}",
        "--threads=1",
        "--warmup=1",
        "--repetitions=1",
        f"--min-time={0.01 if turn.smoke else 0.5}",
        "--json",
    )
    return float(json.loads(output)["benchmarks"][0]["items_per_second"])


def smoke_over_scalar(turn: Round) -> float:
    return smoke_rate(turn, "auto") / smoke_rate(turn, "scalar")


def smoke_over_warp(turn: Round) -> float:
    output, _ = turn.run(sys.executable, str(WARP_SMOKE))
    return smoke_rate(turn, "auto") / float(output)


def crowd(figure: str) -> Measure:
    def measure(turn: Round) -> float:
        return float(turn.run(sys.executable, str(CROWDS), str(turn.build / "motes"), figure)[0])

    return measure


@functools.cache
def crossing(turn: Round, side: int, threads: int) -> tuple[float, float]:
    """Agent-steps a second and peak bytes an agent, with four grids of `side` by `side`."""
    side = side // 5 if turn.smoke else side
    sizes = [f"--set=emitters.{e}.shape.counts=[{side},1,{side}]" for e in range(4)]
    timing = ["--warmup=4", "--repetitions=1", f"--min-time={0.01 if turn.smoke else 1}"]
    output, peak = turn.run(
        "motes", "bench", str(CROSSING), *sizes, *timing, f"--threads={threads}", "--json"
    )
    return float(json.loads(output)["benchmarks"][0]["items_per_second"]), peak / (4 * side**2)


def crossing_over_rvo2(threads: int) -> Measure:
    return lambda turn: crossing(turn, 158, threads)[0] / crowd("rvo2")(turn)


def crowd_time_growth(turn: Round) -> float:
    return crossing(turn, 158, 1)[0] / crossing(turn, 500, 1)[0]


def crowd_memory_growth(turn: Round) -> float:
    return crossing(turn, 500, 1)[1] / crossing(turn, 158, 1)[1]


def many_emitters(kind: str) -> Measure:
    return speedup(f"emitters/{kind}/1000", f"emitters/{kind}/1")


def surrounded_time(turn: Round) -> float:
    return speedup("fountain/motes/substeps:1/threads:1", "fountain/surrounded")(turn)


def writing(extension: str, content: str) -> tuple[str, Measure, str, float, str]:
    name = f"write/{extension}/{content}"
    measure = speedup(f"{name}/plain", f"{name}/motes")
    return f"writing a {content} .{extension} frame, 2 threads", measure, AT_MOST, 1.5, "x a plain write"


def scheduler_ns(turn: Round) -> float:
    return 1e9 / turn.rate("scheduler/frame")


def bytes_a_particle(turn: Round) -> float:
    output, peak = turn.run(
        "motes",
        "run",
        *turn.ballistic(10_000_000),
        "--frames=1",
        f"--out={turn.scratch / 'frame.####.npy'}",
        "--json",
    )
    return peak / int(json.loads(output)["particles"])


@functools.cache
def play(turn: Round, particles: int, *options: str) -> Trace:
    path = turn.scratch / "trace.csv"
    seconds = f"--seconds={0.5 if turn.smoke else 10}"
    turn.run("motes", "play", *turn.ballistic(particles), seconds, f"--trace={path}", *options)
    with path.open(newline="") as file:
        return [{key: float(text) for key, text in row.items()} for row in csv.DictReader(file)]


def budget_used(percentile: int) -> Measure:
    """A percentile of the frames' cost over an 8 ms budget, with 1,000 steps due in each."""

    def measure(turn: Round) -> float:
        settings = ["time.budget_ms=8", "time.step_rate=60000", "time.max_substeps=0"]
        trace = play(turn, 2_000_000, *(f"--set={setting}" for setting in settings))
        if not turn.smoke and total(trace, "steps_due") < 2 * total(trace, "steps_run"):
            raise MeasurementError("this machine is too fast for the overload scene")
        shares = [frame["step_ms"] / 8 for frame in trace]
        return statistics.quantiles(shares, n=100, method="inclusive")[percentile - 1]

    return measure


def share_of_real_time(turn: Round) -> float:
    trace = play(turn, 20_000_000, "--threads=1", "--set=time.budget_ms=80")
    return total(trace, "steps_run") / 60 / total(trace, "frame_time")


def total(trace: Trace, column: str) -> float:
    return sum(frame[column] for frame in trace)


@dataclass(frozen=True)
class Target:
    work: str
    measure: Measure
    relation: str
    goal: float
    unit: str

    def is_met(self, value: float) -> bool:
        return value >= self.goal if self.relation == AT_LEAST else value <= self.goal


CACHES = ("usdc", "bgeo", "vtu", "npy", "ply")
AT_LEAST, AT_MOST = "at least", "at most"
BASELINE, HAND_TUNED, DEFAULT = "x the baseline", "x the hand-tuned loop", "x the default's time"

# fmt: off
TARGETS = [Target(*row) for row in [
    ("ballistic, 1 substep, 1 thread", over_peer("ballistic", 1, 1), AT_LEAST, 0.9, BASELINE),
    ("ballistic, 1 substep, 2 threads", over_peer("ballistic", 1, 2), AT_LEAST, 0.9, BASELINE),
    ("ballistic, 8 substeps, 1 thread", over_peer("ballistic", 8, 1), AT_LEAST, 3.5, BASELINE),
    ("ballistic, 8 substeps, 2 threads", over_peer("ballistic", 8, 2), AT_LEAST, 3.5, BASELINE),
    ("fountain, 1 substep, 1 thread", over_peer("fountain", 1, 1), AT_LEAST, 1.0, HAND_TUNED),
    ("fountain, 4 substeps, 1 thread", over_peer("fountain", 4, 1), AT_LEAST, 1.5, HAND_TUNED),
    ("ballistic, explicit Euler", integrator_time("explicit_euler"), AT_MOST, 1.5, DEFAULT),
    ("ballistic, velocity Verlet", integrator_time("velocity_verlet"), AT_MOST, 1.5, DEFAULT),
    ("ballistic, position Verlet", integrator_time("position_verlet"), AT_MOST, 1.5, DEFAULT),
    ("step and export", speedup("export/peer", "export/motes"), AT_MOST, 1.25, "x one plain loop"),
    ("rain on a mesh", speedup("mesh/rain/motes", "mesh/rain/bullet"), AT_LEAST, 10, "x Bullet"),
    ("smoke, 1 thread", smoke_over_scalar, AT_LEAST, 5, "x the scalar reference"),
    ("fountain, 100 distant colliders", surrounded_time, AT_MOST, 1.2, "x its time without"),
    ("1,000 emitters of 200, flying", many_emitters("flying"), AT_LEAST, 0.5, "x one's rate"),
    ("1,000 emitters of 200, emitting", many_emitters("flowing"), AT_LEAST, 0.5, "x one's rate"),
    ("the scheduler's own work", scheduler_ns, AT_MOST, 1000, " ns a frame"),
    *(writing(extension, content) for content in ("basic", "full") for extension in CACHES),
    ("peak memory, writing a frame", bytes_a_particle, AT_MOST, 56, " bytes a particle"),
    ("overload, 95th percentile frame", budget_used(95), AT_MOST, 1.25, "x the 8 ms budget"),
    ("overload, median frame", budget_used(50), AT_LEAST, 0.6, "x the 8 ms budget"),
    ("20 million, 1 thread, 80 ms budget", share_of_real_time, AT_LEAST, 0.99, "x real time"),
    ("crowd of a million, time", crowd_time_growth, AT_MOST, 1.5, "x an agent's among 100,000"),
    ("crowd of a million, memory", crowd_memory_growth, AT_MOST, 1.5, "x an agent's among 100,000"),
]]
if importlib.util.find_spec("pyrvo"):
    TARGETS += [
        Target("crowd, crossing, 1 thread", crossing_over_rvo2(1), AT_LEAST, 4, "x RVO2"),
        Target("crowd, crossing, 2 threads", crossing_over_rvo2(2), AT_LEAST, 4, "x RVO2 on one"),
    ]
if importlib.util.find_spec("numpy") and "--smoke" not in sys.argv:
    TARGETS += [Target(*row) for row in [
        ("crowd, crossing, progress in 60 s", crowd("crossing_progress"), AT_LEAST, 13.5, " m"),
        ("crowd, crossing, worst overlap", crowd("crossing_overlap"), AT_MOST, 5, "%"),
        ("crowd, circle, all arrived", crowd("circle_seconds"), AT_MOST, 961, " s"),
        ("crowd, circle, worst overlap", crowd("circle_overlap"), AT_MOST, 5, "%"),
    ]]
# fmt: on
if importlib.util.find_spec("warp"):
    TARGETS.append(Target("smoke, against Warp", smoke_over_warp, AT_LEAST, 20, "x its curlnoise"))


def print_row(cells: Iterable[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def report(targets: list[Target], rounds: list[Round]) -> bool:
    """Prints the table a row at a time. Returns whether every target was met."""
    all_met = True
    print_row(["Work", "Target", "Measured", "Range", "Result"])
    print_row(["---"] * 5)
    for target in targets:
        values = [target.measure(turn) for turn in rounds]
        median = statistics.median(values)
        all_met &= target.is_met(median)
        result = "met" if target.is_met(median) else "missed"
        print_row(
            [
                target.work,
                f"{target.relation} {target.goal:g}{target.unit}",
                f"{median:.4g}",
                f"{min(values):.4g} to {max(values):.4g}",
                "not judged" if rounds[0].smoke else result,
            ]
        )
    return all_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder with the benchmarks in it")
    parser.add_argument("--rounds", type=int, default=5, help="measurements a target (default 5)")
    parser.add_argument("--only", default="", metavar="TEXT", help="the rows that contain TEXT")
    parser.add_argument(
        "--smoke", action="store_true", help="one short, small round that only shows that all runs"
    )
    options = parser.parse_args()
    targets = [target for target in TARGETS if options.only in target.work]
    if not targets:
        parser.error(f"no target contains {options.only!r}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    with tempfile.TemporaryDirectory(prefix="motes-targets-") as scratch:
        rounds = [
            Round(number, options.build.resolve(), Path(scratch), options.smoke)
            for number in range(1 if options.smoke else options.rounds)
        ]
        try:
            all_met = report(targets, rounds)
        except (MeasurementError, OSError) as error:
            print(f"{parser.prog}: {error}", file=sys.stderr)
            return 2
    return 0 if all_met or options.smoke else 1


if __name__ == "__main__":
    sys.exit(main())
