#!/usr/bin/env python3
"""Measures one thing about the crowd scenes, and prints it. Needs numpy, and `rvo2` needs pyrvo."""

import argparse
import importlib
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

SCENES = Path(__file__).resolve().parent / "scenes"
STEP_RATE = 4
CROSSING_RADIUS, CIRCLE_RADIUS = 2.0, 1.5
CIRCLE_SECONDS = 1000
# Of the crossing's four emitters, in x and z.
OFFSETS = np.array([[1000, 1000], [1000, -1000], [-1000, 1000], [-1000, -1000]])

Points = NDArray[np.float64]


def walk(motes: str, scene: str, seconds: int, side: int = 0) -> Iterator[Points]:
    """Every step's positions on the ground. A `side` resizes the crossing's grids."""
    sizes = [f"--set=emitters.{e}.shape.counts=[{side},1,{side}]" for e in range(4) if side]
    with tempfile.TemporaryDirectory(prefix="motes-crowd-") as folder:
        frames = [f"--fps={STEP_RATE}", f"--frames=0-{seconds * STEP_RATE}"]
        command = [motes, "run", str(SCENES / scene), *sizes, *frames, f"--out={folder}/####.npy"]
        run = subprocess.run(command, check=False, capture_output=True, text=True)
        if run.returncode != 0:
            sys.exit(run.stderr)
        for path in sorted(Path(folder).glob("*.npy")):
            yield np.load(path)["position"][:, ::2].astype(np.float64)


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


def crossing_progress(motes: str) -> float:
    start, *_, end = walk(motes, "crossing.yaml", 60, 50)
    goals = crossing_goals(start)
    return float((np.hypot(*(goals - start).T) - np.hypot(*(goals - end).T)).mean())


def crossing_overlap(motes: str) -> float:
    return max(overlap(points, CROSSING_RADIUS) for points in walk(motes, "crossing.yaml", 60, 50))


def circle_seconds(motes: str) -> float:
    steps = list(walk(motes, "circle.yaml", CIRCLE_SECONDS))
    arrived = (np.hypot(*(points + steps[0]).T).max() <= CIRCLE_RADIUS for points in steps)
    return next((step / STEP_RATE for step, done in enumerate(arrived) if done), math.inf)


def circle_overlap(motes: str) -> float:
    steps = walk(motes, "circle.yaml", CIRCLE_SECONDS)
    return max(overlap(points, CIRCLE_RADIUS) for points in steps)


def rvo2(motes: str) -> float:
    """Agent-steps a second on the crossing, from the same start. Only its step is timed."""
    (start,) = walk(motes, "crossing.yaml", 0)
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
    if world.get_agent_num_orca_lines(len(start) // 8 + 79) != 10:
        sys.exit("an agent in the middle of RVO2's crowd did not heed 10 others")
    return len(start) * steps / elapsed


def main() -> None:
    measures = {
        measure.__name__: measure
        for measure in (crossing_progress, crossing_overlap, circle_seconds, circle_overlap, rvo2)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("motes", help="the path of the motes command")
    parser.add_argument("measure", choices=measures)
    options = parser.parse_args()
    print(measures[options.measure](options.motes))


if __name__ == "__main__":
    main()
