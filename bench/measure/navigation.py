"""Walkers who find their way through rooms, against DetourCrowd."""

from functools import partial

from .programs import Round, Unavailable, run
from .rows import AT_LEAST, Row, Target, ratio

DOOR = 2  # metres


def step_seconds(who: str, rooms: int, count: int, goals: int, warmup: int, turn: Round) -> float:
    program = turn.build / "bench" / "navigation" / "navigation_bench"
    if not program.exists():
        raise Unavailable("Recast and Detour when the build is configured")
    sizes = (2, DOOR, 40, goals, 1, 2) if turn.smoke else (rooms, DOOR, count, goals, warmup, 30)
    return float(run(str(program), who, *map(str, sizes)).report["seconds"])


def rows() -> list[Row]:
    theirs, ours = (partial(step_seconds, who, 16, 10_000, 0, 60) for who in ("detour", "motes"))
    return [
        Target("10,000 walkers on a level", ratio(theirs, ours), AT_LEAST, 20, "x DetourCrowd"),
        Target(
            "100,000 walkers on a level, to 8 goals",
            lambda turn: 1 / step_seconds("motes", 32, 100_000, 8, 240, turn),
            AT_LEAST,
            60,
            " steps a second",
        ),
    ]
