#!/usr/bin/env python3
"""Times the Python package's calls on a world of one particle.

Each figure includes the work done in C, so it is an upper bound on what Python adds.
"""

import timeit
from collections.abc import Callable

import motes
import numpy as np

TARGET_US = 10
CALLS = 1000
REPEATS = 40


def main() -> int:
    world = motes.World({"emitters": [{"count": 1}], "forces": [{"type": "gravity"}]})
    rows = np.zeros((1, 3), np.float32)
    ids = world.read("id")
    calls: dict[str, Callable[[], object]] = {
        "step()": world.step,
        "advance(1 / 60)": lambda: world.advance(1 / 60),
        "read(...)": lambda: world.read("position"),
        "read(..., out=)": lambda: world.read("position", out=rows),
        "read(..., ids=)": lambda: world.read("position", ids=ids),
        "write(...)": lambda: world.write("velocity", rows),
        "hash()": world.hash,
        "stats()": world.stats,
        "take_events()": world.take_events,
        "remove(add())": lambda: world.remove(world.add(position=rows)),
    }
    missed = False
    for name, call in calls.items():
        microseconds = min(timeit.repeat(call, number=CALLS, repeat=REPEATS)) / CALLS * 1e6
        allowed = TARGET_US * name.count("(")
        missed |= microseconds >= allowed
        print(f"{name:18}{microseconds:6.1f} us   target: under {allowed}")
    return missed


if __name__ == "__main__":
    raise SystemExit(main())
