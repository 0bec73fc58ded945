"""How well motes uses a whole machine: its widest vectors, and its cores."""

import functools
from functools import partial

from .effects import smoke
from .programs import Round, Unavailable, build_info, measured, run, scene
from .rows import AT_LEAST, AT_MOST, Measure, Row, Target, ratio, two_processes

# Each scene's name in the rows, its steps of warm-up, and its settings for a quick check.
SCENES = {
    "busy_fountain": ("fountain with events", 240, ["emitters.0.rate=3000"]),
    "pile": ("pile", 60, ["emitters.0.shape.counts=[10,12,10]"]),
    "cloth": ("cloth", 10, ["links.0.columns=24", "links.0.rows=24"]),
    "crossing": ("crowd", 4, [f"emitters.{e}.shape.counts=[16,1,16]" for e in range(4)]),
}
STEPS = 30


@functools.cache
def through_hook(turn: Round, name: str) -> dict[str, float]:
    _, warmup, smaller = SCENES[name]
    program = str(turn.build / "bench" / "serial_bench")
    return run(program, scene(name), str(warmup), str(STEPS), *smaller * turn.smoke).report


def serial_share(turn: Round, name: str) -> float:
    return 100 * through_hook(turn, name)["serial_share"]


def stepping(turn: Round, name: str, threads: int = 1) -> tuple[str, ...]:
    _, warmup, smaller = SCENES[name]
    settings = [f"--set={setting}" for setting in smaller * turn.smoke]
    return turn.bench(
        scene(name), *settings, warmup=warmup, steps=STEPS, seconds=1, threads=threads
    )


def scaling(name: str) -> Measure:
    return ratio(
        lambda turn: measured(turn, stepping(turn, name, 2)).rate,
        two_processes(partial(stepping, name=name)),
    )


def swirl(isa: str) -> Measure:
    def measure(turn: Round) -> float:
        size = f"--set=emitters.0.count={turn.particles(2_000_000)}"
        command = turn.bench(
            scene("rule_swirl"), size, f"--isa={isa}", warmup=2, steps=20, seconds=0.5
        )
        return measured(turn, command).rate

    return measure


def widening(wide: Measure, narrow: Measure) -> Measure:
    def measure(turn: Round) -> float:
        if "avx512" not in build_info(turn.first)["isas"]:
            raise Unavailable("AVX-512")
        return ratio(wide, narrow)(turn)

    return measure


def rows() -> list[Row]:
    found: list[Row] = [
        Target(f"{name}, with AVX-512", widening(wide, narrow), AT_LEAST, 1.7, "x AVX2")
        for name, wide, narrow in (
            ("smoke", smoke(isa="avx512"), smoke(isa="avx2")),
            ("a rule of 32 operations", swirl("avx512"), swirl("avx2")),
        )
    ]
    for name, (title, _, _) in SCENES.items():
        share = partial(serial_share, name=name)
        found.append(Target(f"{title}, serial share", share, AT_MOST, 2, "%"))
        if name != "pile":  # which has such a row among its own
            work = f"{title}, scaling to 2 threads"
            found.append(Target(work, scaling(name), AT_LEAST, 0.9, "x two processes"))
    return found
