"""The files that generated scenes name. Each kind comes twice, so that a scene can swap them."""

import json
import struct
import zlib
from itertools import product

CUBE = [list(corner) for corner in product((-1, 1), repeat=3)]
_CUBE_FACES = [(1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4)]
_WEDGE = [[-1, -0.5, -1], [1, -0.5, -0.8], [0.1, -0.4, 1], [0, 0.9, 0.1]]
_WEDGE_FACES = [(1, 2, 3), (1, 4, 2), (2, 4, 3), (3, 4, 1)]

MESHES = ["cube.obj", "wedge.obj"]
HEIGHT_MAPS = ["ridges.png", "bumps.png"]
VECTOR_GRIDS = ["swirl.fga", "gusts.fga"]
TUNED = {"rules": {"step": "opacity = gain;"}}


def _obj(points, faces):
    rows = [("v", *point) for point in points] + [("f", *face) for face in faces]
    return "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()


def _png(stride):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(bytes([0, *((x + 5 * z) * stride % 256 for x in range(5))]) for z in range(4))
    header = b"IHDR" + struct.pack(">2I5B", 5, 4, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        map(chunk, [header, b"IDAT" + zlib.compress(rows), b"IEND"])
    )


def _fga(stride):
    numbers = [3, 2, 2, -2, -2, -2, 2, 2, 3, *((i * stride % 11 - 5) / 4 for i in range(36))]
    return ",".join(map(str, numbers)).encode()


def write_assets(folder):
    contents = [_obj(CUBE, _CUBE_FACES), _obj(_WEDGE, _WEDGE_FACES)]
    contents += [_png(51), _png(83), _fga(3), _fga(7)]
    for name, content in zip(MESHES + HEIGHT_MAPS + VECTOR_GRIDS, contents, strict=True):
        (folder / name).write_bytes(content)
    effect = {"motes": 1, "parameters": {"gain": 1}, "emitters": [{"count": 3, "life": 2, **TUNED}]}
    (folder / "tuned.json").write_text(json.dumps(effect))
