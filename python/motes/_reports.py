"""What a world tells of itself: counts, frames and events."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arrays import ID, struct_dtype
from ._library import check, decode, ffi, lib
from ._rules import RuleFault, faults_of


class Stats(NamedTuple):
    steps: int
    time: float  # simulated seconds
    particles: int  # alive now
    born: int
    refused: int  # births that found no room
    non_finite: int  # particles removed because their state overflowed
    origin: tuple[float, float, float]  # where positions have their zero
    isa: str
    threads: int
    instances: int  # of effects, alive now
    rule_faults: tuple[RuleFault, ...]  # the part of non_finite that rules caused


class Frame(NamedTuple):
    """What one call of World.advance did. Times are in seconds."""

    steps_due: int
    steps_run: int
    dropped_time: float
    alpha: float  # where to draw between the last two steps
    predicted_cost: float
    measured_cost: float
    guards: frozenset[str]  # which of "max_frame", "max_substeps" and "budget" held steps back


ISAS: list[str] = []
while _isa := decode(lib.motes_isa_name(len(ISAS))):
    ISAS.append(_isa)

_GUARDS = [
    frozenset(
        name
        for name in ("max_frame", "max_substeps", "budget")
        if bits & getattr(lib, f"MOTES_GUARD_{name.upper()}")
    )
    for bits in range(8)
]
_STATS = ffi.typeof("motes_world_stats *")
_STATS_SIZE = ffi.sizeof(_STATS.item)
_FRAME = ffi.typeof("motes_frame *")
_FRAME_SIZE = ffi.sizeof(_FRAME.item)


def stats_of(world: Any, emitters: Sequence[int], names: Sequence[str]) -> Stats:
    s = ffi.new(_STATS, (_STATS_SIZE,))
    check(lib.motes_world_get_stats(world, s))
    x, y, z = s.origin
    return Stats(
        s.steps,
        s.time,
        s.particles,
        s.born,
        s.refused,
        s.non_finite,
        (x, y, z),
        ISAS[s.isa],
        s.threads,
        s.instances,
        tuple(faults_of(world, zip(emitters, names, strict=True))) if s.non_finite else (),
    )


def run_frame(world: Any, seconds: float) -> Frame:
    f = ffi.new(_FRAME, (_FRAME_SIZE,))
    check(lib.motes_world_advance(world, seconds, f))
    return Frame(
        f.steps_due,
        f.steps_run,
        f.dropped_time,
        f.alpha,
        f.predicted_cost,
        f.measured_cost,
        _GUARDS[f.guards],
    )


_VECTOR = (np.float32, 3)
_NUMBERS = {
    "id": ID,
    "time": float,
    "position": _VECTOR,
    "normal": _VECTOR,
    "velocity": _VECTOR,
    "instance": ID,
    "other": ID,
    "speed": np.float32,
}
_HANDLES = ("emitter", "collider", "other_emitter")
_RAW_EVENT = struct_dtype("motes_event", kind=np.uint32, **dict.fromkeys(_HANDLES, ID), **_NUMBERS)
_NAMES = [(field, object) for field in ("kind", "emitter", "collider")]
_EVENT = np.dtype([*_NAMES, *_NUMBERS.items(), ("other_emitter", object)])
_KINDS = {
    getattr(lib, f"MOTES_EVENT_{kind.upper()}"): kind
    for kind in ("birth", "collision", "death", "contact", "arrival", "unreachable")
}
_BATCH = 1024


def take_events(world: Any, name_of: Callable[[int], str]) -> NDArray[np.void]:
    batches: list[NDArray[Any]] = []
    counts = ffi.new("uint64_t[2]")
    lost = 0
    while not batches or len(batches[-1]) == _BATCH:
        raw = np.empty(_BATCH, _RAW_EVENT)
        data = ffi.from_buffer("motes_event[]", raw.view(np.uint8))
        check(lib.motes_events_take(world, data, raw.itemsize, _BATCH, counts, counts + 1))
        batches.append(_with_names(raw[: counts[0]], name_of))
        lost += counts[1]
    if lost:
        message = f"{lost} events were lost: take them more often, or raise event_capacity"
        warnings.warn(message, RuntimeWarning, stacklevel=3)
    return np.concatenate(batches) if len(batches) > 1 else batches[0]


def _with_names(raw: NDArray[Any], name_of: Callable[[int], str]) -> NDArray[np.void]:
    events = np.empty(len(raw), _EVENT)
    if len(raw) == 0:
        return events
    for field in _NUMBERS:
        events[field] = raw[field]
    events["kind"] = [_KINDS[kind] for kind in raw["kind"].tolist()]
    for field in _HANDLES:
        handles = raw[field].tolist()
        names = {handle: name_of(handle) for handle in set(handles)}
        events[field] = [names[handle] for handle in handles]
    return events
