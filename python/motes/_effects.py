"""Effects, and the instances that play them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import FLOAT
from ._errors import ArgumentError, NotFoundError
from ._library import check, ffi, lib, new_def, whole
from ._parameters import InstanceParameters, Parameters, own_values
from ._resource import Resource

if TYPE_CHECKING:
    from ._world import World


def _as_numbers(given: ArrayLike, count: int, demand: str) -> Any:
    array = np.asarray(given, FLOAT)
    if array.shape not in ((), (count,), (1, count)):
        raise ArgumentError(f"{demand}, not of shape {array.shape}")
    return np.broadcast_to(array, (1, count))[0].tolist()


def as_position(position: ArrayLike) -> Any:
    return _as_numbers(position, 3, "position must be three numbers x, y, z")


def as_rotation(rotation: ArrayLike) -> Any:
    demand = "rotation must be a quaternion of four numbers x, y, z, w"
    if np.ndim(rotation) == 0:  # it would be meant as an angle
        raise ArgumentError(f"{demand}, not {rotation!r}")
    return _as_numbers(rotation, 4, demand)


def move_to(
    world: Any, handle: int, position: ArrayLike, seconds: float, rotation: ArrayLike | None
) -> None:
    turn = ffi.NULL if rotation is None else ffi.new("motes_quat *", as_rotation(rotation))
    check(lib.motes_move(world, handle, as_position(position), turn, seconds))


class InstanceStats(NamedTuple):
    time: float  # its own seconds since it was spawned
    particles: int  # alive now
    stopped: bool


@dataclass(unsafe_hash=True)
class Instance:
    """One playing of an effect. Once it has retired, all but `alive` raises NotFoundError."""

    _world: Resource = field(repr=False)
    id: int  # as events and the attribute "instance" give it

    def _call(self, function: Any, *arguments: Any) -> None:
        with self._world._lock:
            check(function(self._world._handle, [self.id], *arguments))

    def _def(self) -> Any:
        made = new_def("motes_instance_def")
        self._call(lib.motes_instance_get, made)
        return made

    def _set(self, name: str, value: Any) -> None:
        with self._world._lock:
            changed = self._def()
            setattr(changed, name, value)
            self._call(lib.motes_instance_set, changed)

    @property
    def alive(self) -> bool:
        """False once it has no particles and no births to come, or has been killed."""
        with self._world._lock:
            return bool(lib.motes_instance_alive(self._world._handle, [self.id]))

    @property
    def position(self) -> tuple[float, float, float]:
        now = self._def()
        return now.position.x, now.position.y, now.position.z

    @position.setter
    def position(self, value: ArrayLike) -> None:
        self._set("position", as_position(value))

    @property
    def rotation(self) -> tuple[float, float, float, float]:
        """x, y, z, w."""
        now = self._def()
        return now.rotation.x, now.rotation.y, now.rotation.z, now.rotation.w

    @rotation.setter
    def rotation(self, value: ArrayLike) -> None:
        self._set("rotation", as_rotation(value))

    @property
    def time_scale(self) -> float:
        """How fast its clock and its particles run. 0 freezes them."""
        return float(self._def().time_scale)

    @time_scale.setter
    def time_scale(self, value: float) -> None:
        self._set("time_scale", value)

    @property
    def seed(self) -> int:
        """The one that it was spawned with, or was given for 0."""
        return int(self._def().seed)

    @property
    def parameters(self) -> InstanceParameters:
        """What its rules read. Setting a number or a vector changes it for this instance alone."""
        return InstanceParameters(self._world, self.id)

    def move(
        self, position: ArrayLike, seconds: float, *, rotation: ArrayLike | None = None
    ) -> None:
        """Moves it steadily to a pose over the next `seconds`, as World.move does an emitter."""
        with self._world._lock:
            move_to(self._world._handle, self.id, position, seconds, rotation)

    def stop(self) -> None:
        """Ends its own births. Its particles live out their lives."""
        self._call(lib.motes_instance_stop)

    def kill(self) -> None:
        """Removes it and its particles at once, with no events."""
        self._call(lib.motes_instance_kill)

    def stats(self) -> InstanceStats:
        stats = ffi.new("motes_instance_stats *", (ffi.sizeof("motes_instance_stats"),))
        self._call(lib.motes_instance_get_stats, stats)
        return InstanceStats(stats.time, stats.particles, bool(stats.stopped))


@dataclass(frozen=True)
class Effect:
    """Emitters and forces that are played many times. World.add_effect makes one."""

    _world: "World" = field(repr=False)
    id: int
    name: str

    def _handle(self) -> list[int]:
        """After a restore, its id may have gone to another effect."""
        if self._world._find_effect(self.name) != self.id:
            raise NotFoundError(f"the effect {self.name!r} is no longer in this world")
        return [self.id]

    @property
    def parameters(self) -> Parameters:
        """Those of its scene, which serve each instance that has no value of its own."""
        return Parameters(self._world, lambda: self._handle()[0])

    def spawn(
        self,
        position: ArrayLike = (0, 0, 0),
        *,
        rotation: ArrayLike = (0, 0, 0, 1),
        time_scale: float = 1,
        seed: int = 0,
        delay: float = 0,
        duration: float = math.inf,
        parameters: Mapping[str, Any] | None = None,
    ) -> Instance:
        """Starts an instance. Those with one `seed` give birth alike; with 0, each gets its own.

        It waits for `delay` of its own seconds, and then has births of its own for `duration`.
        `parameters` are its own values for some of the effect's numbers and vectors.
        """
        wanted = new_def("motes_instance_def")
        wanted.position, wanted.rotation = as_position(position), as_rotation(rotation)
        wanted.time_scale, wanted.seed = time_scale, whole("seed", seed, 0, 2**64 - 1)
        wanted.delay, wanted.duration = delay, duration
        made = ffi.new("motes_instance *")
        with self._world._lock:
            if parameters:
                own = own_values(self._world._handle, self._handle()[0], parameters)
                wanted.parameters, wanted.parameter_count = own, len(own)
            check(lib.motes_effect_spawn(self._world._handle, self._handle(), wanted, made))
        return Instance(self._world, made.id)

    def instances(self) -> list[Instance]:
        """Those alive, oldest first."""
        count = ffi.new("uint64_t *")
        with self._world._lock:
            world = self._world._handle
            check(lib.motes_effect_instances(world, self._handle(), ffi.NULL, 0, count))
            found = ffi.new("motes_instance[]", count[0])
            check(lib.motes_effect_instances(world, [self.id], found, len(found), count))
        return [Instance(self._world, instance.id) for instance in found]
