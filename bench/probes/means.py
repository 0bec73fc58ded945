"""Means that sum up how particles have moved, for one frame of a `motes run`."""

import argparse
import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from .frames import frames


def means(columns: Sequence[Any]) -> dict[str, float]:
    x, y, z, vx, vy, vz = columns
    values = {
        "height": y,
        "distance": np.hypot(x, z),
        "vertical_speed": np.abs(vy),
        "level_speed": np.hypot(vx, vz),
    }
    return {key: float(value.mean(dtype=np.float64)) for key, value in values.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("motes", help="the path of the motes command")
    parser.add_argument("run", nargs=argparse.REMAINDER, help="the scene and its options")
    options = parser.parse_args()
    ((positions, velocities),) = frames(options.motes, *options.run)
    print(json.dumps(means([*positions.T, *velocities.T])))


if __name__ == "__main__":
    main()
