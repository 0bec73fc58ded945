"""Runs scenes in motes_probe and in the command, from the build folder that $MOTES_BUILD names."""

import atexit
import json
import os
import re
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from assets import write_assets

BUILD = Path(os.environ["MOTES_BUILD"]).resolve()

_VECTOR = ("f4", 3)
PARTICLE = np.dtype(
    [
        ("id", "u8"),
        *((name, _VECTOR) for name in ("position", "velocity", "drawn", "drawn_velocity")),
        *((name, "f4") for name in ("age", "life", "radius", "mass")),
        ("color", _VECTOR),
        ("opacity", "f4"),
        ("orientation", "f4", 4),
        ("spin", _VECTOR),
        ("channel", "f4"),
        ("emitter", "u4"),
    ]
)
EVENT = np.dtype(
    [
        *(("id", "u8"), ("time", "f8"), ("emitter", "u8")),
        *(("instance", "u8"), ("collider", "u8")),
        *((name, _VECTOR) for name in ("position", "normal", "velocity")),
        ("kind", "u4"),
        *(("other", "u8"), ("other_emitter", "u8"), ("speed", "f4"), ("reserved", "u4")),
    ]
)
_KINDS = ("birth", "collision", "death", "contact", "arrival", "unreachable")
EVENT_KINDS = {name: 1 << bit for bit, name in enumerate(_KINDS)}
_READINGS = {
    "isas": np.dtype("u1"),
    "particles": PARTICLE,
    "events": EVENT,
    "counts": np.dtype([("alive", "u8"), ("born", "u8"), ("refused", "u8")]),
    "state": np.dtype(
        [*((name, "u8") for name in ("hash", "steps", "non_finite", "links")), ("origin", "f8", 3)]
    ),
    "snapshot": np.dtype("u1"),
}


class Fault(AssertionError):
    """The product is wrong. The first argument says how, and any others give the figures."""


class Refused(Exception):
    """The scene does not load."""


@cache
def folder():
    """Where scenes are written, beside the files that they may name."""
    path = Path(tempfile.mkdtemp(prefix="motes-"))
    atexit.register(shutil.rmtree, path)
    write_assets(path)
    return path


def execute(program, words, where=None):
    # Workers that spin would take the time of the other tests.
    environment = {**os.environ, "OMP_WAIT_POLICY": "passive"}
    done = subprocess.run(
        [program, *words], cwd=where or folder(), env=environment, capture_output=True, timeout=120
    )
    message = done.stderr.decode(errors="replace")
    if done.returncode == 2:
        raise Refused(message)
    if done.returncode != 0:
        raise Fault(f"it fails: {re.sub(r'[0-9]+', 'N', message)[:60]}", message)
    return done.stdout


def _save(scene):
    (folder() / "scene.json").write_text(json.dumps(scene))
    return "scene.json"


def run(scene, commands, host="auto 1", build=BUILD, shard="0 1"):
    """Opens the scene and carries out the commands of probe.c. Returns an array for each read."""
    opening = f"host {host} {scene.get('event_capacity', 4096)} shard {shard}"
    words = " ".join([opening, "open", _save(scene), *commands]).split()
    output, at, readings = execute(build / "motes_probe", words), 0, []
    for kind in (_READINGS[word] for word in words if word in _READINGS):
        start = output.index(b"\n", at) + 1
        at = start + int(output[at:start])
        readings.append(np.frombuffer(output[start:at], kind))
    return readings


@cache
def isas(build=BUILD):
    (names,) = run({"motes": 1, "emitters": [{}]}, ["isas"], build=build)
    return names.tobytes().decode().split("\0")[:-1]


def frames(scene, options, extension):
    """The bytes of each frame that `motes run` writes, in order."""
    out = folder() / "out"
    shutil.rmtree(out, ignore_errors=True)
    words = ["run", _save(scene), *options.split(), "--out", f"out/f.####.{extension}"]
    execute(BUILD / "motes", words)
    return [path.read_bytes() for path in sorted(out.glob(f"f.*.{extension}"))]


@cache
def schema():
    return json.loads(execute(BUILD / "motes", ["schema"]))
