"""Offline work: memory, writing frames, 100 million particles, shards and MPI."""

import os
import shutil
import tempfile
from functools import partial

from .programs import (
    Finished,
    MeasurementError,
    Round,
    Unavailable,
    build_info,
    measured,
    run,
    run_together,
)
from .rows import AT_MOST, Measure, Row, Target, on, ratio, speedup

TEN_MILLION, HUNDRED_MILLION = 10_000_000, 100_000_000
FORMATS = ("usdc", "bgeo", "vtu", "npy", "ply")
SHARDS = 4

# Keeps Open MPI to shared memory and loopback, and lets it run in a container.
THIS_MACHINE = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_plm": "isolated",
    "PMIX_MCA_ptl_tcp_if_include": "lo",
}


def bytes_each_writing(turn: Round) -> float:
    with tempfile.TemporaryDirectory(dir=turn.scratch) as folder:
        frame = ["--frames=1", f"--out={folder}/frame.####.npy", "--json"]
        finished = run(turn.motes, "run", *turn.ballistic(TEN_MILLION), *frame)
    return turn.peak_bytes(finished) / turn.particles(TEN_MILLION)


def stepping(turn: Round, count: int) -> Finished:
    needed = 80 * turn.particles(count)
    if os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") < needed:
        raise Unavailable(f"{needed / 1e9:g} GB of memory")
    return measured(turn, turn.bench(*turn.ballistic(count), warmup=2, steps=20))


def bytes_each_stepping(turn: Round) -> float:
    return turn.peak_bytes(stepping(turn, HUNDRED_MILLION)) / turn.particles(HUNDRED_MILLION)


def time_growth(turn: Round) -> float:
    return stepping(turn, TEN_MILLION).rate / stepping(turn, HUNDRED_MILLION).rate


def shot(turn: Round, *options: str) -> tuple[str, ...]:
    frames = f"--frames=1-{4 if turn.smoke else 96}"
    return (turn.motes, "run", *turn.ballistic(TEN_MILLION), frames, *options, "--json")


def shard_cost(cost: str) -> Measure:
    """What a shard takes, over its even share of the whole."""

    def of(turn: Round, *options: str) -> float:
        finished = measured(turn, shot(turn, "--threads=1", *options))
        return (
            turn.peak_bytes(finished) if cost == "memory" else float(finished.report["wall_time"])
        )

    return ratio(lambda turn: SHARDS * of(turn, f"--shard=0/{SHARDS}"), of)


def ranks_over_threads(turn: Round) -> float:
    turn.need_threads(2)
    if not build_info(turn.first)["mpi"] or not shutil.which("mpirun"):
        raise Unavailable("a build with -DMOTES_MPI=ON, and mpirun")
    launch = ["mpirun", "--host", "localhost:2", "-n", "2", *shot(turn, "--threads=1")]
    ranks = run_together([launch], THIS_MACHINE)[0].report
    threads = run(*shot(turn, "--threads=2")).report
    if (ranks["ranks"], ranks["hash"]) != (2, threads["hash"]):
        raise MeasurementError(f"two ranks did other work than two threads: {ranks}")
    return float(ranks["wall_time"] / threads["wall_time"])


def writing(extension: str, content: str, threads: int) -> Target:
    name = f"write/{extension}/{content}"
    measure = speedup(f"{name}/plain", f"{name}/motes/threads:{threads}", 0.15)
    work = f"writing a {content} .{extension} frame, {on(threads)}"
    return Target(work, measure, AT_MOST, 1.5, "x a plain write's time")


def rows() -> list[Row]:
    once = partial(Target, relation=AT_MOST, once=True)
    memory = partial(once, goal=56, unit=" bytes a particle")
    share = f"x 1/{SHARDS} of the whole"
    return [
        *(
            writing(extension, content, threads)
            for extension in FORMATS
            for content in ("basic", "full")
            for threads in (1, 2)
        ),
        memory("10 million particles, memory while writing", bytes_each_writing),
        memory("100 million particles, memory", bytes_each_stepping),
        once("100 million particles, time", time_growth, goal=1.2, unit="x one's among 10 million"),
        Target(f"a shard of {SHARDS}, time", shard_cost("time"), AT_MOST, 1.15, share),
        once(f"a shard of {SHARDS}, memory", shard_cost("memory"), goal=1.15, unit=share),
        Target("two MPI ranks", ranks_over_threads, AT_MOST, 1.15, "x the time of two threads"),
    ]
