"""What the Python peers share: the start of the ballistic scene and the fountain, and the timing.

As in peers.c, the fountain bounces with a mask and respawns its dead in place.
"""

import argparse
import json
import math
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .means import means

STEP_RATE = 60
STEP = 1 / STEP_RATE
KEEP = math.exp(-0.1 * STEP)
FALL = -9.81 * STEP
RESTITUTION = 0.5
GRIP = 0.2 * (1 + RESTITUTION)  # friction's share of the speed into the floor

WARMUP = {"ballistic": 2, "fountain": 300}
LEAST_STEPS = 30  # enough for a missing drag to show in the means


@dataclass(frozen=True)
class Start:
    is_fountain: bool
    threads: int
    columns: list[Any]  # x, y, z, vx, vy and vz
    death: Any  # the step in which each particle respawns


@dataclass(frozen=True)
class Simulation:
    step: Callable[[int], object]  # takes the step's number, and returns when it is done
    read: Callable[[], Sequence[Any]]  # gives the columns


def staggered(count: int, arrays: int) -> list[Any]:
    """Arrays on cache lines of their own, placed so as not to compete for the same sets."""
    pitch = -(-count // 1024) * 1024 + 144
    block = np.empty(arrays * pitch + 16, np.float32)
    first = -block.ctypes.data % 64 // 4
    return [block[first + i * pitch :][:count] for i in range(arrays)]


def start(scene: str, count: int, threads: int) -> Start:
    random = np.random.default_rng(1)
    *columns, death = staggered(count, 7)
    death = death.view(np.int32)
    places = [(0, 0), (1, 1), (0, 0)] if scene == "fountain" else [(-10, 10), (9, 11), (-10, 10)]
    for column, (low, high) in zip(columns, [*places, (-2, 2), (8, 12), (-2, 2)], strict=True):
        column[:] = low + (high - low) * random.random(count, np.float32)
    if scene == "fountain":
        # The steady fountain's time left to live, or the particles would rise and fall in waves.
        death[:] = 1 + STEP_RATE * random.uniform(0, np.sqrt(random.uniform(4, 16, count)))
    return Start(scene == "fountain", threads, columns, death)


def report(simulation: Simulation, particles: int, warmup: int, seconds: float) -> None:
    steps = warmup
    for number in range(1, steps + 1):
        simulation.step(number)
    times: list[float] = []
    deadline = time.perf_counter() + seconds
    while len(times) < LEAST_STEPS or time.perf_counter() < deadline:
        steps += 1
        started = time.perf_counter()
        simulation.step(steps)
        times.append(time.perf_counter() - started)
    rate = particles / statistics.median(times)
    print(json.dumps({"items_per_second": rate, "steps": steps, **means(simulation.read())}))


def main(description: str | None, create: Callable[[Start], Simulation]) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("scene", choices=WARMUP)
    parser.add_argument("--particles", type=int, default=1_000_000)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=1, help="the least time to measure")
    options = parser.parse_args()
    simulation = create(start(options.scene, options.particles, options.threads))
    report(simulation, options.particles, WARMUP[options.scene], options.seconds)
