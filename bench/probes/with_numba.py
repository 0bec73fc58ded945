"""The ballistic scene and the fountain in Numba, all in float32, in loops that LLVM vectorises."""

from typing import Any

import numba
import numpy as np

from . import flight
from .flight import STEP_RATE, Simulation, Start, main

STEP, KEEP, FALL, GRIP, REBOUND, ZERO, ONE, TINY = map(
    np.float32,
    (flight.STEP, flight.KEEP, flight.FALL, flight.GRIP, -flight.RESTITUTION, 0, 1, 1e-12),
)
BLOCK = 4096
FAST = {"fastmath": True, "error_model": "numpy"}


@numba.njit(**FAST)
def fly(x: Any, y: Any, z: Any, vx: Any, vy: Any, vz: Any) -> None:
    for i in range(len(x)):
        u, v, w = vx[i] * KEEP, vy[i] * KEEP + FALL, vz[i] * KEEP
        vx[i], vy[i], vz[i] = u, v, w
        x[i] += u * STEP
        y[i] += v * STEP
        z[i] += w * STEP


@numba.njit(**FAST)
def bounce(x: Any, y: Any, z: Any, vx: Any, vy: Any, vz: Any) -> None:
    for i in range(len(x)):
        u, v, w = vx[i] * KEEP, vy[i] * KEEP + FALL, vz[i] * KEEP
        height = y[i] + v * STEP
        sliding = max(ONE + GRIP * v / np.sqrt(u * u + w * w + TINY), ZERO)
        kept = sliding if height < ZERO else ONE
        vx[i], vy[i], vz[i] = u * kept, v * (REBOUND if height < ZERO else ONE), w * kept
        x[i] += u * kept * STEP
        y[i] = max(height, ZERO)
        z[i] += w * kept * STEP


@numba.njit(**FAST)
def respawn(columns: Any, death: Any, first: int, number: int) -> None:
    """Looks for the dead 32 at a time, with a count that vectorises."""
    x, y, z, vx, vy, vz = columns
    now = np.int32(number)
    for group in range(first, min(first + BLOCK, len(x)), 32):
        steps = death[group : group + 32]
        soonest = np.int32(2**31 - 1)
        for j in range(len(steps)):
            soonest = min(soonest, steps[j])
        if soonest == now:
            for j in range(len(steps)):
                if steps[j] == now:
                    i = group + j
                    x[i], y[i], z[i] = 0, 1, 0
                    vx[i] = np.random.uniform(-2, 2)
                    vy[i] = np.random.uniform(8, 12)
                    vz[i] = np.random.uniform(-2, 2)
                    steps[j] = now + int(STEP_RATE * np.random.uniform(2, 4) + 0.5)


def step_all(columns: Any, death: Any, is_fountain: bool, number: int) -> None:
    x, y, z, vx, vy, vz = columns
    for block in numba.prange((len(x) + BLOCK - 1) // BLOCK):
        a = block * BLOCK
        b = a + BLOCK
        if is_fountain:
            bounce(x[a:b], y[a:b], z[a:b], vx[a:b], vy[a:b], vz[a:b])
            respawn((x, y, z, vx, vy, vz), death, a, number)
        else:
            fly(x[a:b], y[a:b], z[a:b], vx[a:b], vy[a:b], vz[a:b])


def create(start: Start) -> Simulation:
    numba.set_num_threads(start.threads)
    step = numba.njit(parallel=start.threads > 1, **FAST)(step_all)
    columns = tuple(start.columns)
    return Simulation(
        lambda number: step(columns, start.death, start.is_fountain, number), lambda: columns
    )


if __name__ == "__main__":
    main(__doc__, create)
