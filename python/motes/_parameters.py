"""The values that rules read by name: a world's, an effect's, and an instance's own."""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import Any

import numpy as np

from ._errors import ArgumentError, FormatError, NotFoundError
from ._library import check, decode, ffi, lib, new_def, unknown
from ._resource import Resource
from ._scene import Scene

_KINDS = {
    lib.MOTES_PARAMETER_FLOAT: "a number",
    lib.MOTES_PARAMETER_VEC3: "a vector",
    lib.MOTES_PARAMETER_CURVE: "a curve of numbers",
    lib.MOTES_PARAMETER_VEC3_CURVE: "a curve of vectors",
    lib.MOTES_PARAMETER_GRID: "a grid",
}
_PLAIN = (lib.MOTES_PARAMETER_FLOAT, lib.MOTES_PARAMETER_VEC3)


class _UnknownKeyError(NotFoundError, KeyError):
    """What `in`, `get` and `pop` of a mapping look for."""

    __str__ = Exception.__str__  # KeyError's would put the message in quotes


def _listed(world: Any, effect: int) -> Iterator[tuple[int, Any]]:
    """The handle and def of each parameter of an effect, or for 0 of the world."""
    place = 0
    while handle := lib.motes_world_parameter(world, place).id:
        found = new_def("motes_parameter_def")
        check(lib.motes_parameter_get(world, [handle], found))
        if found.effect.id == effect:
            yield handle, found
        place += 1


def _find(world: Any, effect: int, name: str) -> tuple[int, Any]:
    """A restore winds handles back, so they are looked up for each call."""
    handle = ffi.new("motes_parameter *")
    is_text = isinstance(name, str) and name.isascii() and "\0" not in name
    if not is_text or lib.motes_parameter_find(world, [effect], name.encode(), handle):
        names = [decode(other.name) for _, other in _listed(world, effect)]
        raise _UnknownKeyError(unknown("parameter", name, names))
    found = new_def("motes_parameter_def")
    check(lib.motes_parameter_get(world, handle[0], found))
    return handle.id, found


def _value_of(kind: int, value: Any) -> float | tuple[float, float, float]:
    return float(value.x) if kind == lib.MOTES_PARAMETER_FLOAT else (value.x, value.y, value.z)


def _curve_of(found: Any) -> list[tuple[float, Any]]:
    first = found.curves[0]
    values: Any = first.value
    if found.type == lib.MOTES_PARAMETER_VEC3_CURVE:
        values = zip(*(curve.value for curve in found.curves), strict=True)
    return list(zip(first.at, values, strict=True))[: first.count]


def _read(name: str, value: Any) -> Scene:
    """A scene of that one parameter."""
    try:
        scene = Scene({"emitters": [], "parameters": {name: value}})
    except FormatError as error:
        raise ArgumentError(*error.args) from None
    if not lib.motes_python_parameter_def(scene._handle):
        raise ArgumentError(f"the parameter {name!r} needs a value, not {value!r}")
    return scene


def _read_as(kind: int, name: str, value: Any) -> Scene:
    scene = _read(name, value)
    if (given := lib.motes_python_parameter_def(scene._handle).type) != kind:
        raise ArgumentError(f"the parameter {name!r} must be {_KINDS[kind]}, not {_KINDS[given]}")
    return scene


def _numbers(kind: int, value: Any) -> list[float] | None:
    """x, y and z, if it is a plain value of that kind. Those need no scene to read them."""
    try:
        array = np.asarray(value)
    except ValueError:  # ragged
        return None
    shape = () if kind == lib.MOTES_PARAMETER_FLOAT else (3,)
    if kind not in _PLAIN or array.dtype.kind not in "iuf" or array.shape != shape:
        return None
    return [float(part) for part in array] if shape else [float(array), 0, 0]


def own_values(world: Any, effect: int, values: Mapping[str, Any]) -> Any:
    """An array for an instance's def, which must outlive the call that takes that."""
    items = []
    for name, value in values.items():
        handle, found = _find(world, effect, name)
        if found.type not in _PLAIN or isinstance(value, Mapping):
            raise ArgumentError(
                f"an instance can have only a number or a vector of its own, so set {name!r} in "
                "its effect's parameters"
            )
        if (numbers := _numbers(found.type, value)) is None:
            scene = _read_as(found.type, name, value)
            read = lib.motes_python_parameter_def(scene._handle).value
            numbers = [read.x, read.y, read.z]
        items.append(([handle], numbers))
    return ffi.new("motes_parameter_value[]", items)


class Parameters(MutableMapping[str, Any]):
    """A live view of a world's or an effect's parameters, by name.

    A value is set in any form that a scene takes, and keeps its kind. It is read as a float, a
    tuple, {"curve": pairs}, or for a grid {"position": its centre}. One with keyframes is read at
    the world's time, and loses them when it is set.
    """

    def __init__(self, world: Resource, effect: Callable[[], int] = int) -> None:
        self._world = world
        self._effect = effect  # gives its handle, or 0 for the world's own

    def __getitem__(self, name: str) -> Any:
        with self._world._lock:
            _, found = _find(self._world._handle, self._effect(), name)
        if found.type in _PLAIN:
            return _value_of(found.type, found.value)
        if found.type == lib.MOTES_PARAMETER_GRID:
            return {"position": _value_of(found.type, found.value)}
        return {"curve": _curve_of(found)}

    def __setitem__(self, name: str, value: Any) -> None:
        with self._world._lock:
            world, effect = self._world._handle, self._effect()
            handle, found = _find(world, effect, name)
            is_grid = found.type == lib.MOTES_PARAMETER_GRID
            if is_grid and isinstance(value, Mapping) and set(value) == {"position"}:
                numbers = _numbers(lib.MOTES_PARAMETER_VEC3, value["position"])
            else:
                numbers = _numbers(found.type, value)
            if numbers is None:
                scene = _read_as(found.type, name, value)
                scene._check(lib.motes_python_put_parameter(world, effect, handle, scene._handle))
                return
            found.value = numbers
            check(lib.motes_parameter_set(world, [handle], found))
            # Keyframes outlast a call that gives the value which they have reached.
            check(lib.motes_animate(world, handle, b"value", ffi.NULL, 0))

    def add(self, name: str, value: Any) -> None:
        """Makes a new one, for rules that are set later. Its kind follows from the value."""
        scene = _read(name, value)
        with self._world._lock:
            if name in self:
                raise ArgumentError(f"there is already a parameter named {name!r}")
            world = self._world._handle
            scene._check(lib.motes_python_put_parameter(world, self._effect(), 0, scene._handle))

    def __delitem__(self, name: str) -> None:
        """Raises StateError while a rule names it."""
        with self._world._lock:
            world = self._world._handle
            handle, found = _find(world, self._effect(), name)
            check(lib.motes_parameter_remove(world, [handle]))
            if found.geometry.id:
                lib.motes_geometry_remove(world, found.geometry)  # it stays if a force shares it

    def __iter__(self) -> Iterator[str]:
        with self._world._lock:
            listed = _listed(self._world._handle, self._effect())
            return iter([decode(found.name) for _, found in listed])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"<motes.Parameters {dict(self)}>"


class InstanceParameters(Mapping[str, Any]):
    """The numbers and vectors that an instance's particles read now: its own, or else its effect's.

    Setting one gives the instance a value of its own.
    """

    def __init__(self, world: Resource, instance: int) -> None:
        self._world = world
        self._instance = [instance]

    def _effect(self) -> int:
        stats = ffi.new("motes_instance_stats *", (ffi.sizeof("motes_instance_stats"),))
        check(lib.motes_instance_get_stats(self._world._handle, self._instance, stats))
        return int(stats.effect.id)

    def __getitem__(self, name: str) -> Any:
        value = ffi.new("motes_vec3 *")
        with self._world._lock:
            world = self._world._handle
            handle, found = _find(world, self._effect(), name)
            if found.type not in _PLAIN:
                raise _UnknownKeyError(f"{name!r} is {_KINDS[found.type]}, which its effect holds")
            check(lib.motes_instance_get_parameter(world, self._instance, [handle], value))
        return _value_of(found.type, value)

    def __setitem__(self, name: str, value: Any) -> None:
        self.update({name: value})

    def update(self, values: Mapping[str, Any]) -> None:
        """Sets them all, or none if any is refused."""
        changed = new_def("motes_instance_def")
        with self._world._lock:
            world = self._world._handle
            own = own_values(world, self._effect(), values)
            check(lib.motes_instance_get(world, self._instance, changed))
            changed.parameters, changed.parameter_count = own, len(own)
            check(lib.motes_instance_set(world, self._instance, changed))

    def __iter__(self) -> Iterator[str]:
        with self._world._lock:
            listed = _listed(self._world._handle, self._effect())
            return iter([decode(found.name) for _, found in listed if found.type in _PLAIN])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"<motes.InstanceParameters {dict(self)}>"
