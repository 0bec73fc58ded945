"""Finding the particles near given points."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import FLOAT, ID, struct_dtype
from ._errors import ArgumentError
from ._library import check, ffi, lib, whole
from ._resource import Resource
from ._world import World

_NEIGHBOR = struct_dtype("motes_neighbor", id=ID, distance=FLOAT, place=np.uint32)
_NOBODY = (2**64 - 1, math.inf, 2**32 - 1)


class Neighbors(Resource):
    """An index of a world's particles, or of one emitter's, as they are now.

    `cell` affects only speed: give the usual distance of a search. Searches are exact, and list
    neighbours nearest first, with the fields id, distance and place: the row that World.read gave
    at the last update.
    """

    def __init__(self, world: World, cell: float, *, emitter: str | int | None = None) -> None:
        self._world, self._cell, self._emitter = world, cell, emitter
        made = ffi.new("motes_neighbors **")
        with world._lock:
            check(lib.motes_neighbors_create(world._handle, made))
            self._own(made[0], lib.motes_neighbors_destroy, needs=world._handle)
        self.update()

    def update(self) -> None:
        """Takes in the particles again, after they have moved."""
        with self._lock, self._world._lock:
            emitter = (self._world._emitter(self._emitter),)
            check(lib.motes_neighbors_update(self._handle, emitter, self._cell))

    def within(
        self, points: ArrayLike, radius: float
    ) -> tuple[NDArray[np.int64], NDArray[np.void]]:
        """Returns `starts` and `found`. Point i has found[starts[i]:starts[i + 1]]."""
        data = _points(points)
        starts = np.zeros(len(data) + 1, np.int64)
        search = (data, len(data), radius, ffi.from_buffer("uint64_t[]", starts))
        with self._lock, self._world._lock:
            status = lib.motes_neighbors_within(self._handle, *search, ffi.NULL, 0)
            if status != lib.MOTES_ERROR_CAPACITY:  # which only says that it has counted some
                check(status)
            found = np.empty(starts[-1], _NEIGHBOR)
            check(lib.motes_neighbors_within(self._handle, *search, _found(found), len(found)))
        return starts, found

    def nearest(self, points: ArrayLike, k: int = 1, radius: float = math.inf) -> NDArray[np.void]:
        """A row of k for each point. Where fewer are in reach, the rest are infinitely far."""
        data = _points(points)
        k = whole("k", k, 1, 2**32 - 1)
        counts = np.empty(len(data), np.uint32)
        found = np.empty((len(data), k), _NEIGHBOR)
        results = (ffi.from_buffer("uint32_t[]", counts), _found(found))
        with self._lock, self._world._lock:
            check(lib.motes_neighbors_nearest(self._handle, data, len(data), radius, k, *results))
        found[np.arange(k) >= counts[:, None]] = _NOBODY
        return found


def _points(points: ArrayLike) -> Any:
    array = np.require(points, FLOAT, ["C", "A"])
    if array.ndim not in (1, 2) or array.shape[-1] != 3:
        raise ArgumentError(f"points must have shape (n, 3) or (3,), not {array.shape}")
    return ffi.from_buffer("motes_vec3[]", array)


def _found(found: NDArray[np.void]) -> Any:
    return ffi.from_buffer("motes_neighbor[]", found)
