"""The rule of scenes/rule_swirl.yaml and its step, in Numba or numexpr, all in float32."""

import argparse
from typing import Any

import numpy as np

from . import flight
from .flight import Simulation

STEP, HEIGHT, PULL, SWIRL, DRAG, ONE = map(np.float32, (flight.STEP, 12, 40, 3, 0.05, 1))


def step_each(x: Any, y: Any, z: Any, vx: Any, vy: Any, vz: Any) -> None:
    for i in range(len(x)):
        a, b, c, u, v, w = -x[i], HEIGHT - y[i], -z[i], vx[i], vy[i], vz[i]
        nearness = ONE / np.sqrt(a * a + b * b + c * c + ONE)
        inward, around = PULL * nearness, SWIRL * nearness
        slowing = DRAG * np.sqrt(u * u + v * v + w * w)
        u += (a * inward - u * slowing + c * around) * STEP
        v += (b * inward - v * slowing) * STEP
        w += (c * inward - w * slowing - a * around) * STEP
        vx[i], vy[i], vz[i] = u, v, w
        x[i] += u * STEP
        y[i] += v * STEP
        z[i] += w * STEP


def with_numba(columns: list[Any]) -> Simulation:
    import numba

    step = numba.njit(fastmath=True, error_model="numpy")(step_each)
    return Simulation(lambda _: step(*columns), lambda: columns)


def with_numexpr(columns: list[Any]) -> Simulation:
    """An expression has one result, so what several of them share is kept in arrays."""
    import numexpr

    numexpr.set_num_threads(1)
    names = dict(zip(("x", "y", "z", "vx", "vy", "vz"), columns, strict=True))
    names |= zip(("near", "keep"), flight.staggered(len(columns[0]), 2), strict=True)
    names |= {"dt": STEP, "h": HEIGHT, "pull": PULL, "swirl": SWIRL, "slow": DRAG * STEP}
    expressions = {
        "near": "dt / sqrt(x**2 + (h - y)**2 + z**2 + 1)",
        "keep": "1 - slow * sqrt(vx**2 + vy**2 + vz**2)",
        "vx": "vx * keep - (x * pull + z * swirl) * near",
        "vy": "vy * keep + (h - y) * pull * near",
        "vz": "vz * keep + (x * swirl - z * pull) * near",
        **{axis: f"{axis} + v{axis} * dt" for axis in "xyz"},
    }

    def step(_: int) -> None:
        for name, expression in expressions.items():
            numexpr.evaluate(expression, names, out=names[name])

    return Simulation(step, lambda: columns)


def main() -> None:
    peers = {"numba": with_numba, "numexpr": with_numexpr}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=peers)
    parser.add_argument("--particles", type=int, default=2_000_000)
    parser.add_argument("--seconds", type=float, default=1, help="the least time to measure")
    options = parser.parse_args()
    columns = flight.start("ballistic", options.particles, 1).columns
    simulation = peers[options.peer](columns)
    flight.report(simulation, options.particles, flight.WARMUP["ballistic"], options.seconds)


if __name__ == "__main__":
    main()
