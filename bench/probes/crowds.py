"""How well the crowd scenes go in motes, and the speed of RVO2 (pyrvo) on the crossing."""

import argparse
import importlib
import json
import math
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .frames import Points, frames

SCENES = Path(__file__).resolve().parent.parent / "scenes"
STEP_RATE = 4
CROSSING_RADIUS, CIRCLE_RADIUS = 2.0, 1.5
# Of the crossing's four emitters, in x and z.
OFFSETS = np.array([[1000, 1000], [1000, -1000], [-1000, 1000], [-1000, -1000]])


def walk(motes: str, scene: str, seconds: int, side: int = 0) -> Iterator[Points]:
    """Every step's positions on the ground. A `side` resizes the crossing's grids."""
    sizes = [f"--set=emitters.{e}.shape.counts=[{side},1,{side}]" for e in range(4) if side]
    times = [f"--fps={STEP_RATE}", f"--frames=0-{seconds * STEP_RATE}"]
    for positions, _ in frames(motes, str(SCENES / scene), *sizes, *times):
        yield positions[:, ::2]


def overlap(points: Points, radius: float) -> float:
    """The deepest, as a percentage of a diameter."""
    x, z = points[np.argsort(points[:, 0])].T.copy()
    nearest = 2 * radius
    for shift in range(1, len(x)):
        across = x[shift:] - x[:-shift]
        if across.min() >= nearest:
            break
        nearest = min(nearest, math.sqrt((across**2 + (z[shift:] - z[:-shift]) ** 2).min()))
    return 100 * (1 - nearest / (2 * radius))


def crossing_goals(start: Points) -> Points:
    goals: Points = start + np.repeat(OFFSETS, len(start) // 4, axis=0)
    return goals


def crossing(motes: str, side: int, seconds: int) -> dict[str, float]:
    steps = list(walk(motes, "crossing.yaml", seconds, side))
    goals = crossing_goals(steps[0])
    progress = np.hypot(*(goals - steps[0]).T) - np.hypot(*(goals - steps[-1]).T)
    worst = max(overlap(points, CROSSING_RADIUS) for points in steps)
    return {"progress": float(progress.mean()), "overlap": worst}


def circle(motes: str, seconds: int) -> dict[str, float]:
    steps = list(walk(motes, "circle.yaml", seconds))
    arrived = (np.hypot(*(points + steps[0]).T).max() <= CIRCLE_RADIUS for points in steps)
    return {
        "seconds": next((step / STEP_RATE for step, done in enumerate(arrived) if done), math.inf),
        "overlap": max(overlap(points, CIRCLE_RADIUS) for points in steps),
    }


def rvo2(motes: str, side: int) -> dict[str, float]:
    """Agent-steps a second on the crossing, from the same start. Only its step is timed."""
    (start,) = walk(motes, "crossing.yaml", 0, side)
    world = importlib.import_module("pyrvo").RVOSimulator(
        1 / STEP_RATE, 15, 10, 5, 5, CROSSING_RADIUS, 2
    )
    ways = (crossing_goals(start) - start) / np.hypot(*OFFSETS[0])
    for point, way in zip(start.tolist(), ways.tolist(), strict=True):
        world.set_agent_pref_velocity(world.add_agent(tuple(point)), tuple(way))
    warmup, steps = 4, 12
    for _ in range(warmup):
        world.do_step()
    started = time.perf_counter()
    for _ in range(steps):
        world.do_step()
    elapsed = time.perf_counter() - started
    if world.get_agent_num_orca_lines(side // 2 * (side + 1)) != 10:
        sys.exit("an agent in the middle of RVO2's crowd did not heed 10 others")
    return {"items_per_second": len(start) * steps / elapsed}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("crossing", "circle", "rvo2"))
    parser.add_argument("motes", help="the path of the motes command")
    parser.add_argument("--side", type=int, default=50, help="of the crossing's grids (default 50)")
    parser.add_argument("--seconds", type=int, default=60, help="to simulate (default 60)")
    options = parser.parse_args()
    if options.what == "crossing":
        print(json.dumps(crossing(options.motes, options.side, options.seconds)))
    elif options.what == "circle":
        print(json.dumps(circle(options.motes, options.seconds)))
    else:
        print(json.dumps(rvo2(options.motes, options.side)))


if __name__ == "__main__":
    main()
