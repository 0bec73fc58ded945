"""Free particles: the ballistic scene and the fountain, against loops written for them alone."""

import functools
import math
from functools import partial

from .programs import MeasurementError, Report, Round, benchmark, need_modules, scene
from .rows import AT_LEAST, AT_MOST, Contest, Entry, Measure, Row, Target, on, ratio, speedup

STEPS = "Million particle-steps a second"
CONTESTS = {
    "ballistic": Contest("ballistic", "10 million particles under gravity and drag", STEPS),
    "fountain": Contest("fountain", "A million particles are born, bounce and die", STEPS),
}
PARTICLES = {"ballistic": 10_000_000, "fountain": 1_000_000}
STEADY_STEPS = 420  # the fountain's means change no more

LOOPS = {"omp_simd": "omp simd", "intrinsics": "Intrinsics", "ispc": "ISPC"}
# Each one's module, its name, and the most threads that it can use.
LIBRARIES = [
    ("numba", "Numba", 2),
    ("taichi", "Taichi", 2),
    ("warp", "Warp", 1),
    ("numpy", "NumPy", 1),
]


@functools.cache
def means_in_motes(turn: Round, name: str, steps: int) -> Report:
    fewer = "count=100000" if name == "ballistic" else "rate=33333"
    setting = f"--set=emitters.0.{fewer}"
    return turn.probe("means", turn.motes, scene(name), setting, "--fps=60", f"--frames={steps}")


def checked_rate(turn: Round, name: str, who: str, result: Report) -> float:
    """A peer's rate, once the particles that it timed are seen to have moved as motes' do."""
    steps = int(result["steps"])
    steps = steps if name == "ballistic" else min(steps, STEADY_STEPS)
    tolerance = 0.05 if turn.smoke else 0.02  # fewer particles have noisier means
    for key, ours in means_in_motes(turn.first, name, steps).items():
        # These two pass through 0 at the top of the flight and after it.
        margin = 0.1 if name == "ballistic" and key in ("height", "vertical_speed") else 1e-3
        if not math.isclose(result[key], ours, rel_tol=tolerance, abs_tol=margin):
            raise MeasurementError(
                f"{who} did other work on {name}: its mean {key} is {result[key]:g}, not {ours:g}"
            )
    return float(result["items_per_second"])


def motes(name: str, substeps: int = 1, threads: int = 1) -> Measure:
    return lambda turn: turn.rate(f"{name}/motes/substeps:{substeps}/threads:{threads}")


def loop(name: str, kind: str, substeps: int = 1, threads: int = 1) -> Measure:
    def measure(turn: Round) -> float:
        need_modules("numpy")
        if kind == "ispc":
            turn.need_built_in("ISPC")
        result = benchmark(turn, f"{name}/{kind}/substeps:{substeps}/threads:{threads}", 0.3)
        return checked_rate(turn, name, LOOPS[kind], result)

    return measure


def hand_tuned(name: str) -> Measure:
    """The fastest loop that takes one step a pass."""
    return lambda turn: max(
        loop(name, kind)(turn) for kind in LOOPS if kind != "ispc" or turn.has_built_in("ISPC")
    )


@functools.cache
def library(turn: Round, name: str, module: str, threads: int = 1) -> float:
    need_modules(module)
    turn.need_threads(threads)
    size = f"--particles={turn.particles(PARTICLES[name])}"
    timing = [f"--threads={threads}", f"--seconds={turn.seconds(1)}"]
    return checked_rate(turn, name, module, turn.probe(f"with_{module}", name, size, *timing))


def small_world(name: str) -> Measure:
    return lambda turn: (
        1e9 / float(benchmark(turn, f"{name}/particles:100/threads:1", 0.1)["steps_per_second"])
    )


def over(name: str, substeps: int, peer: Measure, goal: float, what: str) -> Target:
    work = f"{name}, {substeps} substep{'s' if substeps > 1 else ''}, against {what}"
    return Target(work, ratio(motes(name, substeps), peer), AT_LEAST, goal, "x")


def targets() -> list[Row]:
    tuned = "the hand-tuned loop"
    found: list[Row] = [
        over("ballistic", 1, hand_tuned("ballistic"), 0.95, tuned),
        over("ballistic", 8, hand_tuned("ballistic"), 5, tuned),
        over("ballistic", 8, loop("ballistic", "ispc", 8), 0.95, "ISPC fused at 8"),
    ]
    for threads in (1, 2):
        for substeps, goal in ((1, 0.9), (8, 3.5)):
            work = f"ballistic, {substeps} substep{'s' if substeps > 1 else ''}, {on(threads)}"
            baseline = loop("ballistic", "omp_simd", threads=threads)
            measure = ratio(motes("ballistic", substeps, threads), baseline)
            found.append(Target(work, measure, AT_LEAST, goal, "x omp simd"))
    for integrator in ("explicit Euler", "velocity Verlet", "position Verlet"):
        other = f"ballistic/{integrator.lower().replace(' ', '_')}/substeps:1/threads:1"
        slowdown = speedup("ballistic/motes/substeps:1/threads:1", other)
        found.append(Target(f"ballistic, {integrator}", slowdown, AT_MOST, 1.5, "x the default"))
    exporting = speedup("export/plain", "export/motes")
    return [
        *found,
        Target("ballistic, step and export", exporting, AT_MOST, 1.25, "x one plain loop's time"),
        over("fountain", 1, hand_tuned("fountain"), 0.8, tuned),
        over("fountain", 4, hand_tuned("fountain"), 1.5, tuned),
        over("fountain", 1, partial(library, name="fountain", module="numba"), 1.8, "Numba"),
        Target("100 particles, ballistic", small_world("ballistic"), AT_MOST, 1000, " ns a step"),
        Target("100 particles, fountain", small_world("fountain"), AT_MOST, 1000, " ns a step"),
    ]


def entries(name: str, threads: int) -> list[Row]:
    contest = CONTESTS[name]
    found: list[Row] = []
    for substeps in (1, 4, 8):
        found += [
            Entry(contest, "motes", motes(name, substeps, threads), threads, substeps),
            Entry(contest, "ISPC", loop(name, "ispc", substeps, threads), threads, substeps),
        ]
    for kind in ("omp_simd", "intrinsics"):
        found.append(Entry(contest, LOOPS[kind], loop(name, kind, 1, threads), threads))
    for module, who, most_threads in LIBRARIES:
        if threads <= most_threads:
            measure = partial(library, name=name, module=module, threads=threads)
            has_target = (name, module, threads) == ("fountain", "numba", 1)
            found.append(Entry(contest, who, measure, threads, once=not has_target))
    return found


def rows() -> list[Row]:
    return targets() + [row for name in CONTESTS for n in (1, 2) for row in entries(name, n)]
