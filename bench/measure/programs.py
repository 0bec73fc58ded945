"""Running motes, its suite and the probes, and reading what they report."""

import functools
import importlib.util
import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent.parent
SMOKE_SHRINK = 100
RSS_UNIT = 1 if sys.platform == "darwin" else 1024

Report = dict[str, Any]


class MeasurementError(Exception):
    """A program failed, or did not do the work that a row is about."""


class Unavailable(Exception):
    """This machine or build lacks something optional, which the message names."""


@dataclass(frozen=True)
class Finished:
    output: str
    peak_bytes: int

    @property
    def report(self) -> Report:
        report: Report = json.loads(self.output)
        return report

    @property
    def rate(self) -> float:
        """Items a second in the first benchmark."""
        return float(self.report["benchmarks"][0]["items_per_second"])


def run_together(
    commands: Sequence[Sequence[str]], environment: Mapping[str, str] | None = None
) -> list[Finished]:
    with ExitStack() as stack:
        started = []
        for command in commands:
            out, err = (stack.enter_context(tempfile.TemporaryFile("w+")) for _ in range(2))
            process = subprocess.Popen(
                command,
                cwd=BENCH,
                env={**os.environ, **(environment or {})},
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
            )
            stack.enter_context(process)
            stack.callback(process.terminate)
            started.append((command, process, out, err))
        finished = []
        for command, process, out, err in started:
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            out.seek(0)
            err.seek(0)
            if process.returncode != 0:
                raise MeasurementError(
                    f"{' '.join(command)} ended with {process.returncode}:\n{err.read()}"
                )
            finished.append(Finished(out.read(), usage.ru_maxrss * RSS_UNIT))
        return finished


def run(*command: str) -> Finished:
    return run_together([command])[0]


def scene(name: str) -> str:
    return str(BENCH / "scenes" / f"{name}.yaml")


def need_modules(*names: str) -> None:
    for name in names:
        if not importlib.util.find_spec(name):
            raise Unavailable(f"the Python module {name}")


@dataclass(frozen=True)
class Round:
    """One measurement of every row. Functions cached on a Round are shared among its rows."""

    number: int
    build: Path
    scratch: Path
    smoke: bool
    old: Path | None = None  # where release 0.1.0 is installed

    @property
    def first(self) -> "Round":
        """The round to ask for what is too slow to measure again."""
        return replace(self, number=0)

    @property
    def motes(self) -> str:
        return str(self.build / "motes")

    def particles(self, count: int) -> int:
        return count // SMOKE_SHRINK if self.smoke else count

    def seconds(self, seconds: float) -> float:
        return seconds / 100 if self.smoke else seconds

    def ballistic(self, count: int) -> list[str]:
        return [scene("ballistic"), f"--set=emitters.0.count={self.particles(count)}"]

    def bench(
        self, *arguments: str, warmup: int, steps: int, seconds: float = 0, threads: int = 1
    ) -> tuple[str, ...]:
        """The command for one timing by `motes bench`. With no `seconds` it keeps no snapshot."""
        timing = [f"--warmup={warmup}", f"--steps={steps}", "--repetitions=1"]
        timing.append(f"--min-time={self.seconds(seconds)}")
        self.need_threads(threads)
        return (self.motes, "bench", *arguments, *timing, f"--threads={threads}", "--json")

    def suite(self, pattern: str, seconds: float) -> Report:
        """Runs the benchmarks of motes_bench that match. Names lose their timing suffixes."""
        finished = run(
            str(self.build / "bench" / "motes_bench"),
            f"--shrink={SMOKE_SHRINK if self.smoke else 1}",
            f"--benchmark_filter=^({pattern})(/iterations:[0-9]+)?/real_time$",
            f"--benchmark_min_time={self.seconds(seconds)}",
            "--benchmark_format=json",
        )
        if not finished.output.strip():
            raise MeasurementError(f"motes_bench has no benchmark {pattern}")
        report = finished.report
        for row in report["benchmarks"]:
            row["name"] = row["name"].removesuffix("/real_time").split("/iterations:")[0]
        return report

    def rate(self, name: str, seconds: float = 0.3) -> float:
        return float(benchmark(self, name, seconds)["items_per_second"])

    def probe(self, name: str, *arguments: str) -> Report:
        need_modules("numpy")
        output = run(sys.executable, "-B", "-m", f"probes.{name}", *arguments).output
        report: Report = json.loads(output.splitlines()[-1])  # some peers print a banner
        return report

    def peak_bytes(self, finished: Finished) -> int:
        """A child's count starts at this program's own, which would flatter a small world."""
        own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * RSS_UNIT
        if finished.peak_bytes <= own and not self.smoke:
            raise MeasurementError(f"motes took too little memory to measure: under {own} bytes")
        return finished.peak_bytes

    def need_threads(self, threads: int) -> None:
        if threads > 1 and build_info(self.first)["threads"] < threads:
            raise Unavailable(f"OpenMP and {threads} CPUs")

    def has_built_in(self, peer: str) -> bool:
        return peer in suite_context(self.first)

    def need_built_in(self, peer: str) -> None:
        if not self.has_built_in(peer):
            raise Unavailable(f"{peer} when the build is configured")


@functools.cache
def benchmark(turn: Round, name: str, seconds: float) -> Report:
    turn.need_threads(2 if "/threads:2" in name else 1)
    row: Report = turn.suite(name, seconds)["benchmarks"][0]
    return row


@functools.cache
def measured(turn: Round, command: tuple[str, ...]) -> Finished:
    """Runs a command once in each round, however many rows ask."""
    return run(*command)


def build_info(turn: Round) -> Report:
    return measured(turn, (turn.motes, "info", "--json")).report


@functools.cache
def suite_context(turn: Round) -> Report:
    context: Report = turn.suite("scheduler/frame", 0.001)["context"]
    return context
