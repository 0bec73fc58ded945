"""Real effects: a game's frame, the gallery, and a fountain that does more than fly."""

import functools
from pathlib import Path

from .programs import BENCH, MeasurementError, Report, Round, Unavailable, measured, run, scene
from .rows import AT_LEAST, AT_MOST, Measure, Row, Target, ratio

OLD = "x 0.1.0"
# The steps to leave out and to time, and the goal. They cover the scene's action.
GALLERY = {
    "debris": (0, 240, 4),
    "rain": (60, 240, 3),
    "sparks": (180, 600, 3),
    "smoke": (0, 60, 2),
    "fireworks": (0, 360, 1.5),
    "sand": (0, 480, 2),
    "cloth": (0, 240, 2),
    "crossing": (4, 12, 1),
}
RIPPLES = (0.1, 0, 0.3)  # of the game's ground, for the rounds in turn


@functools.cache
def old_programs(turn: Round) -> Path:
    """Builds bench/game against 0.1.0."""
    if not turn.old:
        raise Unavailable("--old, an install of 0.1.0")
    folder = turn.scratch / "old_game"
    options = (f"-DCMAKE_PREFIX_PATH={turn.old}", "-DCMAKE_BUILD_TYPE=Release")
    run("cmake", "-S", str(BENCH / "game"), "-B", str(folder), *options)
    run("cmake", "--build", str(folder))
    return folder


def played(turn: Round, program: Path) -> Report:
    """Each round has a seed and a level of its own."""
    level = (str(turn.number + 1), str(RIPPLES[turn.number % len(RIPPLES)]))
    return measured(turn, (str(program), *level, *(("20", "5", "5") if turn.smoke else ()))).report


def ours(turn: Round, name: str) -> Path:
    return turn.build / "bench" / "game" / name


def frame_seconds(name: str) -> Measure:
    return lambda turn: float(played(turn, ours(turn, name))["seconds"])


def old_frame_seconds(turn: Round) -> float:
    old = played(turn, old_programs(turn.first) / "game_emitters")
    for name in ("game_emitters", "game_instances"):
        share = played(turn, ours(turn, name))["particles"] / old["particles"]
        if not (turn.smoke or 0.9 < share < 1.1):
            raise MeasurementError(f"{name} has {share:.2f} times the particles of 0.1.0's game")
    return float(old["seconds"])


def spawn_nanoseconds(turn: Round) -> float:
    report = run(str(ours(turn, "spawn_bench")), str(turn.particles(500))).report
    return 1e9 * float(report["seconds"])


def step_time(name: str, is_old: bool) -> Measure:
    def measure(turn: Round) -> float:
        warmup, steps, _ = GALLERY[name]
        path = BENCH.parent / "examples" / "scenes" / f"{name}.yaml"
        path = Path(scene(name)) if name in ("sand", "crossing") else path
        program = old_programs(turn.first) / "scene_time" if is_old else ours(turn, "scene_time")
        timing = ("0", "2") if turn.smoke else (str(warmup), str(steps))
        return float(run(str(program), str(path), *timing).report["seconds"])

    return measure


def busy_fountain(substeps: int) -> Measure:
    def measure(turn: Round) -> float:
        size = f"--set=emitters.0.rate={turn.particles(3_333_333)}"
        words = (scene("busy_fountain"), size, f"--substeps={substeps}")
        return run(*turn.bench(*words, warmup=240, steps=48)).rate

    return measure


def rows() -> list[Row]:
    instances, emitters = frame_seconds("game_instances"), frame_seconds("game_emitters")
    fusing = ratio(busy_fountain(8), busy_fountain(1))
    return [
        Target("game frame", lambda turn: 1e3 * instances(turn), AT_MOST, 1, " ms"),
        Target(
            "game frame, with instances", ratio(old_frame_seconds, instances), AT_LEAST, 10, OLD
        ),
        Target("game frame, with emitters", ratio(old_frame_seconds, emitters), AT_LEAST, 3, OLD),
        Target(
            "instance of one particle, spawned and retired", spawn_nanoseconds, AT_MOST, 1000, " ns"
        ),
        *(
            Target(
                "crowd, against 0.1.0" if name == "crossing" else f"gallery, {name}",
                ratio(step_time(name, True), step_time(name, False)),
                AT_LEAST,
                goal,
                OLD,
            )
            for name, (_, _, goal) in GALLERY.items()
        ),
        Target("busy fountain of 10 million, 8 substeps", fusing, AT_LEAST, 2, "x its rate at 1"),
    ]
