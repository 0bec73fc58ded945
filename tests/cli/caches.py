"""What the tests of cache formats share."""

import gzip
import struct

import numpy as np

FORMATS = ["usdc", "bgeo", "bgeo.gz", "vtu", "npy", "ply"]

# Every attribute varies. The emitters' ids interleave, and the first has no particle at frame 0.
RICH = """motes: 1
seed: 3
emitters:
  - rate: 40000
    shape: {type: sphere, position: [1, 2, 3]}
    velocity: {min: [-2, 2, -3], max: [2, 6, 1]}
    life: {min: 0.05, max: 1}
    radius: {min: 0.01, max: 0.05}
    radius_over_life: [[0, 1], [1, 0.5]]
    mass: {min: 1, max: 2}
    color: {min: [0, 0.1, 1.5], max: [1, 0.4, 0]}
    opacity: {min: 0, max: 1}
    tumble: 180
    channels: {heat: {min: -5, max: 5}}
  - {rate: 9000, life: 2, speed: 1, spread: 90}
forces: [{type: gravity}]
"""

# An agent, and a particle that is none.
WALK = """motes: 1
emitters:
  - {count: 1, agent: {goal: {point: [3, 0, 4]}}}
  - {count: 1}
"""


def outs(stem, formats=FORMATS):
    return " ".join(f"--out {stem}.{extension}" for extension in formats)


def read_bgeo(data):
    """The points of a classic file that has only numeric point attributes."""
    data = gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data
    magic, version, count, *others = struct.unpack_from(">5s9i", data)
    assert (magic, version) == (b"BgeoV", 5)
    fields, at = [("P", ">f4", (3,)), ("Pw", ">f4")], 41
    for _ in range(others.pop(3)):
        (length,) = struct.unpack_from(">H", data, at)
        name, size, kind = struct.unpack_from(f">{length}sHi", data, at + 2)
        kinds = {0: ">f4", 1: ">i4", 5: ">f4"}
        fields.append((name.decode(), kinds[kind], (size,) if size > 1 else ()))
        at += 8 + length + 4 * size
    points = np.frombuffer(data, fields, count, at)
    assert not any(others) and data[at + points.nbytes :] == b"\x00\xff"
    return points
