"""The shape of the pile after 3.75 s, in motes or in LAMMPS from the same start."""

import argparse
import itertools
import json
import math
import re
import sys
import tempfile
from pathlib import Path

import numpy as np

from .frames import Points, call, frames

DIAMETER = 1.0
SCRIPT = Path(__file__).resolve().with_name("pile.lammps")


def overlaps(centres: Points) -> Points:
    """The depth of every pair that overlaps, in diameters."""
    cells = np.floor((centres - centres.min(axis=0)) / DIAMETER).astype(np.int64) + 1
    side = int(cells.max()) + 2
    strides = np.array([1, side, side * side])
    order = np.argsort(cells @ strides)
    keys, centres = (cells @ strides)[order], centres[order]
    depths = [np.empty(0)]
    for dy, dz in itertools.product((-1, 0, 1), repeat=2):
        # Three cells in a row along x are one run of the sorted spheres. Each pair is met once.
        middle = keys + dy * strides[1] + dz * strides[2]
        one = np.arange(len(keys))
        other = np.maximum(np.searchsorted(keys, middle - 1), one + 1)
        end = np.searchsorted(keys, middle + 2)
        while (left := other < end).any():
            one, other, end = one[left], other[left], end[left]
            depth = 1 - np.linalg.norm(centres[one] - centres[other], axis=1) / DIAMETER
            depths.append(depth[depth > 0])
            other = other + 1
    return np.concatenate(depths)


def shape(centres: Points, born: int, width: float) -> dict[str, float]:
    inside = centres[((centres >= 0) & (centres <= [width, math.inf, width])).all(axis=1)]
    depths = overlaps(inside)
    return {
        "height": float(inside[:, 1].mean()),
        "overlap": float(100 * np.percentile(depths, 99)) if len(depths) else 0,
        "overlapping_pairs": len(depths),
        "escaped": born - len(inside),
    }


def write_start(path: Path, centres: Points, velocities: Points, width: float) -> None:
    ids = np.arange(1, len(centres) + 1)
    density = 6 / (math.pi * DIAMETER**3)  # for a mass of 1
    with path.open("w") as file:
        file.write(f"The pile\n\n{len(ids)} atoms\n1 atom types\n\n")
        file.write(f"0 {width} xlo xhi\n0 {centres[:, 1].max() + 3} ylo yhi\n0 {width} zlo zhi\n")
        file.write("\nAtoms # sphere\n\n")
        atom = f"%d 1 {DIAMETER} {density} %.9g %.9g %.9g"
        np.savetxt(file, np.column_stack([ids, centres]), fmt=atom)
        file.write("\nVelocities\n\n")
        np.savetxt(file, np.column_stack([ids, velocities]), fmt="%d %.9g %.9g %.9g 0 0 0")


def lammps(centres: Points, velocities: Points, width: float) -> dict[str, float]:
    """Only its stepping is timed, by its own clock."""
    with tempfile.TemporaryDirectory(prefix="motes-lammps-") as folder:
        write_start(Path(folder, "start.data"), centres, velocities, width)
        options = ["-in", str(SCRIPT), "-var", "width", str(width), "-log", "none", "-nocite"]
        log = call("lmp", *options, folder=folder)
        end = np.loadtxt(Path(folder, "end.dump"), skiprows=9)
    timing = re.search(r"Loop time of (\S+) on 1 procs for 900 steps", log)
    if not timing:
        sys.exit(f"LAMMPS did not take its 900 steps:\n{log}")
    return {"seconds": float(timing[1]), **shape(end, len(centres), width)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("who", choices=("motes", "lammps"))
    parser.add_argument("--width", type=float, default=100, help="of the pen (default 100)")
    parser.add_argument("motes", help="the path of the motes command")
    parser.add_argument("scene", nargs=argparse.REMAINDER, help="the scene, and any --set")
    options = parser.parse_args()
    if options.who == "lammps":
        ((centres, velocities),) = frames(options.motes, *options.scene, "--frames=0")
        print(json.dumps(lammps(centres, velocities, options.width)))
    else:
        (start, _), (end, _) = frames(options.motes, *options.scene, "--fps=4", "--frames=0-15x15")
        print(json.dumps(shape(end, len(start), options.width)))


if __name__ == "__main__":
    main()
