"""The ballistic scene and the fountain in NumPy: in place, in blocks that stay in the cache."""

from typing import Any

import numpy as np

from .flight import FALL, GRIP, KEEP, RESTITUTION, STEP, STEP_RATE, Simulation, Start, main

BLOCK = 32768


def create(start: Start) -> Simulation:
    x, y, z, vx, vy, vz = start.columns
    blocks = [[c[i : i + BLOCK] for c in start.columns] for i in range(0, len(x), BLOCK)]
    spare = np.empty(BLOCK, np.float32)
    random = np.random.default_rng(2)

    def move(x: Any, y: Any, z: Any, vx: Any, vy: Any, vz: Any) -> None:
        travel = spare[: len(x)]
        vx *= KEEP
        vy *= KEEP
        vz *= KEEP
        vy += FALL
        y += np.multiply(vy, STEP, out=travel)
        if start.is_fountain:
            hit = np.flatnonzero(y < 0)
            across, down, along = vx[hit], vy[hit], vz[hit]
            kept = np.maximum(1 + GRIP * down / np.sqrt(across**2 + along**2 + 1e-12), 0)
            y[hit], vx[hit], vy[hit], vz[hit] = 0, across * kept, -RESTITUTION * down, along * kept
        x += np.multiply(vx, STEP, out=travel)
        z += np.multiply(vz, STEP, out=travel)

    def step(number: int) -> None:
        for block in blocks:
            move(*block)
        if start.is_fountain:
            dead = np.flatnonzero(start.death == number)
            u = random.random((4, len(dead)), np.float32)
            x[dead], y[dead], z[dead] = 0, 1, 0
            vx[dead], vy[dead], vz[dead] = 4 * u[0] - 2, 4 * u[1] + 8, 4 * u[2] - 2
            start.death[dead] = number + np.rint(STEP_RATE * (2 + 2 * u[3]))

    return Simulation(step, lambda: start.columns)


if __name__ == "__main__":
    main(__doc__, create)
