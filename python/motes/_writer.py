"""Writing frames to disk."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from ._errors import ArgumentError
from ._library import StrPath, check, encode, ffi, lib, new_def, unknown, whole
from ._resource import Resource
from ._world import World

_UP = {"y": lib.MOTES_UP_Y, "z": lib.MOTES_UP_Z}
_METRES = {"m": 1, "cm": 0.01, "mm": 0.001, "km": 1000, "in": 0.0254, "ft": 0.3048}
_PATH_SIZE = 8192


class Writer(Resource):
    """Writes a world's frames as `motes run --out` does.

    In `pattern`, ####, %04d or $F4 stands for the frame number, and the extension picks the format.
    `attributes` defaults to those that the world has used by the time of each frame. `unit` is m,
    cm, mm, km, in, ft, or the metres in one of the file's. Closing it writes the .usda or .pvd file
    that opens the sequence, and lets another shot write there.
    """

    def __init__(
        self,
        world: World,
        pattern: StrPath,
        *,
        attributes: Iterable[str] | None = None,
        up: Literal["y", "z"] = "y",
        unit: float | str = 1,
    ) -> None:
        if str(up).lower() not in _UP:
            raise ArgumentError(unknown("up axis", up, _UP))
        self._world = world
        self._has_written = False
        settings = new_def("motes_writer_def")
        settings.pattern = self._pattern = ffi.new("char[]", encode(pattern))
        if attributes is not None:
            names = attributes if isinstance(attributes, str) else ",".join(attributes)
            settings.attributes = self._attributes = ffi.new("char[]", encode(names))
        settings.scene = world.scene._handle
        settings.fps = (world.fps.numerator, world.fps.denominator)
        settings.up, settings.unit = _UP[up.lower()], _metres(unit)
        settings.fingerprint = world.scene.fingerprint
        self._shard = (world._host.shard_index, world._host.shard_count)
        settings.shard_index, settings.shard_count = self._shard
        made = ffi.new("motes_writer **")
        with world._lock:
            settings.world = world._handle
            check(lib.motes_writer_create(settings, made))
        # That writer found any fault early, but would leave out attributes first written later.
        lib.motes_writer_destroy(made[0])
        settings.world = ffi.NULL
        check(lib.motes_writer_create(settings, made))
        self._own(made[0], lib.motes_writer_destroy)

    def write(self, frame: int) -> Path:
        """Writes the world as it is now under that frame number, and returns the file's path."""
        frame = whole("frame", frame, -(2**31), 2**31 - 1)
        path = ffi.new("char[]", _PATH_SIZE)
        check(lib.motes_frame_path(self._pattern, frame, *self._shard, path, _PATH_SIZE))
        world = self._world
        with self._lock, world._lock:
            alpha = world._alpha if world._alpha >= 0 else 1
            check(lib.motes_writer_write(self._handle, world._handle, frame, alpha))
            self._has_written = True
        return Path(os.fsdecode(ffi.string(path)))

    def close(self) -> None:
        """Writes the file that opens the sequence, if the format has one."""
        try:
            if self._has_written:
                with self._lock:
                    self._has_written = False
                    check(lib.motes_writer_write_index(self._handle))
        finally:
            super().close()


def _metres(unit: float | str) -> float:
    try:
        return _METRES.get(str(unit).lower()) or float(unit)
    except ValueError:
        raise ArgumentError(unknown("unit", unit, _METRES)) from None
