"""A world: stepping it, and reading, changing and saving its particles."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _stamp
from ._arrays import ATTRIBUTES, ID, Attribute, as_column, as_ids, check_out, locate
from ._effects import Effect, Instance, move_to
from ._errors import ArgumentError, NotFoundError, StateError
from ._library import StrPath, check, decode, encode, ffi, lib, new_def, unknown, whole
from ._names import Added, Names, from_note, to_note
from ._parameters import Parameters
from ._reports import ISAS, Frame, Stats, run_frame, stats_of, take_events
from ._resource import Resource
from ._rules import replace_rules, rules_of
from ._scene import Scene

_UINT32_MAX = 2**32 - 1
_UINT64_MAX = 2**64 - 1
_LATEST_FRAME = -1.0  # as an alpha
_RUN = ffi.typeof("motes_python_run *")


class World(Resource):
    """A scene's particles, from time 0 on.

    `scene` is a Scene, or what Scene takes along with `overrides`. `fps` is the rate of
    step_to_frame and of writers. `threads` (0 for every CPU) and `isa` change no bit of the result.
    `shard`, as (index, count), holds only that share of the particles.

    Every call releases the GIL. Threads may share a world: their calls take turns.
    """

    def __init__(
        self,
        scene: Scene | StrPath | Mapping[str, Any],
        overrides: Mapping[str, Any] | None = None,
        *,
        fps: float | str | Fraction = 24,
        threads: int = 0,
        isa: str = "auto",
        shard: tuple[int, int] = (0, 1),
        resume: StrPath | None = None,
    ) -> None:
        self._scene = _as_scene(scene, overrides)
        self._fps = _frame_rate(fps)
        self._host = _host(threads, isa, shard)
        made = ffi.new("motes_world **")
        if resume is None:
            note = b""
            self._scene._check(lib.motes_scene_create_world(self._scene._handle, self._host, made))
        else:
            note = self._load_checkpoint(resume, made)
        self._own(made[0], lib.motes_world_destroy, needs=self._scene._handle)
        self._step_cost = 0.0
        self._take_stock(from_note(note))

    def _load_checkpoint(self, path: StrPath, made: Any) -> bytes:
        """Returns its note."""
        note = ffi.new("char **")
        try:
            check(lib.motes_python_load(encode(path), self._scene._handle, self._host, made, note))
            return bytes(ffi.string(note[0])) if note[0] else b""
        finally:
            lib.motes_python_free(note[0])

    def _take_stock(self, added: Names) -> None:
        """Notes what only a restore can change."""
        self._added = added
        self._removed: dict[int, str] = {}  # emitters whose events have yet to be taken
        self._alpha = _LATEST_FRAME
        self._draw_mode = lib.motes_scene_draw_mode(self._scene._handle)
        self._list_names()

    def _name_of(self, handle: int) -> str:
        name = self._added_names.get(handle) or self._removed.get(handle)
        return name or decode(lib.motes_scene_name(self._scene._handle, handle))

    def _list_names(self) -> None:
        """Of emitters and attributes, which an effect adds to."""
        self._added_names: dict[int, str] = {}
        for effect, (name, emitters) in self._added.items():
            self._added_names |= {effect: name, **emitters}
        self._handles: list[int] = []
        while handle := lib.motes_world_emitter(self._handle, len(self._handles)).id:
            self._handles.append(handle)
        self._names = tuple(map(self._name_of, self._handles))
        self._attributes = dict(ATTRIBUTES)
        self._ambiguous: set[str] = set()
        for channel in range(lib.MOTES_MAX_CHANNELS):
            name = decode(lib.motes_world_channel_name(self._handle, channel))
            if name in ATTRIBUTES:
                self._ambiguous.add(name)
            elif name:
                self._attributes[name] = Attribute(name, lib.MOTES_CHANNEL + channel)

    def _emitter(self, emitter: str | int | None) -> int:
        if emitter is None:
            return 0
        if not isinstance(emitter, str):
            return self._handles[whole("emitter", emitter, 0, len(self._handles) - 1)]
        if not emitter or emitter not in self._names:
            raise NotFoundError(unknown("emitter", emitter, filter(None, self._names)))
        return self._handles[self._names.index(emitter)]

    def _attribute(self, name: str) -> Attribute:
        if name in self._ambiguous:
            raise ArgumentError(
                f"{name!r} is both a built-in attribute and a channel; rename the channel"
            )
        if name not in self._attributes:
            raise NotFoundError(unknown("attribute", name, self._attributes))
        return self._attributes[name]

    def _select(
        self, emitter: str | int | None, ids: ArrayLike | None, alive: int = lib.MOTES_ALIVE_AT_STEP
    ) -> tuple[int, Any, int]:
        handle = self._emitter(emitter)
        if ids is None:
            return (
                handle,
                ffi.NULL,
                lib.motes_python_count(self._handle, handle, alive, self._alpha),
            )
        array = as_ids(ids)
        return handle, locate(array)[1], len(array)

    @property
    def scene(self) -> Scene:
        return self._scene

    @property
    def fps(self) -> Fraction:
        return self._fps

    @property
    def emitters(self) -> tuple[str, ...]:
        """Their names, "" for one with none, in the order that particles are listed."""
        return self._names

    @property
    def parameters(self) -> Parameters:
        """The values that rules read by name. They can be set between any two steps."""
        return Parameters(self)

    def rules(self, emitter: str | int) -> dict[str, str]:
        """The text of each block that it has."""
        with self._lock:
            return rules_of(self._handle, self._emitter(emitter))

    def set_rules(self, emitter: str | int, **blocks: str | None) -> None:
        """Replaces all its rules by these: any of birth, force, step, collision and draw.

        Its living particles follow them from the next step on. After a fault it keeps the old ones.
        """
        with self._lock:
            handle = self._emitter(emitter)
            replace_rules(self._handle, handle, self._name_of(handle) or str(emitter), blocks)

    def step(self, steps: int = 1) -> None:
        """Runs exactly that many steps. After Ctrl-C the world is at a whole step, and usable."""
        run = ffi.new(_RUN, (whole("steps", steps, 0, _UINT64_MAX), self._step_cost))
        with self._lock:
            while run.steps_left:
                self._alpha = _LATEST_FRAME
                check(lib.motes_python_step(self._handle, run))
            self._step_cost = run.step_cost

    def step_to_frame(self, frame: int) -> None:
        """Steps as `motes run` does. Drawn attributes and writers then give that frame's time."""
        with self._lock:
            time = new_def("motes_time_def")
            check(lib.motes_world_get_time(self._handle, time))
            rate = Fraction(time.step_rate.numerator, time.step_rate.denominator)
            start = self._scene.start_frame
            exact = (whole("frame", frame, start, 2**31 - 1) - start) * rate / self._fps
            steps, done = math.ceil(exact), self.stats().steps
            if steps < done:
                raise StateError(f"frame {frame} is at step {steps}, but {done} have been run")
            self.step(steps - done)
            self._alpha = float(exact - steps + 1)

    def advance(self, seconds: float) -> Frame:
        """Runs one frame of a live loop, under the guards in the scene's `time`."""
        with self._lock:
            frame = run_frame(self._handle, seconds)
            self._alpha = _LATEST_FRAME
            return frame

    def move(
        self,
        position: ArrayLike,
        seconds: float,
        *,
        rotation: ArrayLike | None = None,
        emitter: str | int | None = None,
        force: str | None = None,
        collider: str | None = None,
    ) -> None:
        """Moves one emitter, force or collider steadily to a pose, over the next `seconds`.

        In a live loop, call it before `advance` with the same time. `rotation` is x, y, z, w.
        """
        if (emitter, force, collider).count(None) != 2:
            raise ArgumentError("name exactly one emitter, force or collider to move")
        with self._lock:
            handle = ffi.new("uint64_t *", self._emitter(emitter))
            for kind, name in (("forces", force), ("colliders", collider)):
                if name is not None:
                    check(
                        lib.motes_scene_find(
                            self._scene._handle, encode(kind), encode(name), handle
                        )
                    )
            move_to(self._handle, handle[0], position, seconds, rotation)

    def add_effect(
        self,
        scene: Scene | StrPath | Mapping[str, Any],
        overrides: Mapping[str, Any] | None = None,
        *,
        name: str | None = None,
    ) -> Effect:
        """Makes an effect of a scene's emitters and forces. Nothing is born until it is spawned.

        Its emitters are listed as "name/emitter". No two effects have one name. It is by default
        the file's, or "effect", with "-2" and so on if that is taken.
        """
        source = _as_scene(scene, overrides)
        made = ffi.new("motes_effect *")
        with self._lock:
            if name and self._find_effect(name):
                raise ArgumentError(
                    f"there is already an effect named {name!r}: remove it, or give another name"
                )
            name = name or self._free_name(source._stem or "effect")
            source._check(lib.motes_scene_add_effect(source._handle, self._handle, made))
            emitters: dict[int, str] = {}
            first = len(self._handles)
            while handle := lib.motes_world_emitter(self._handle, first + len(emitters)).id:
                own = decode(lib.motes_scene_name_in_effect(source._handle, made[0], handle))
                emitters[handle] = f"{name}/{own or len(emitters)}"
            self._added[made.id] = Added(name, emitters)
            self._list_names()
            return Effect(self, made.id, name)

    def _free_name(self, stem: str) -> str:
        name, number = stem, 1
        while self._find_effect(name):
            number += 1
            name = f"{stem}-{number}"
        return name

    def _find_effect(self, name: str) -> int:
        """Its handle, or 0."""
        for added, (known, _) in self._added.items():
            if known == name:
                return added
        handle, count = ffi.new("uint64_t *"), ffi.new("uint64_t *")
        if lib.motes_scene_find(self._scene._handle, b"effects", encode(name), handle):
            return 0
        is_gone = lib.motes_effect_instances(self._handle, [handle[0]], ffi.NULL, 0, count)
        return 0 if is_gone else int(handle[0])

    def effect(self, name: str) -> Effect:
        """One of the scene's `effects`, or one that was added."""
        with self._lock:
            if not (handle := self._find_effect(name)):
                raise NotFoundError(f"none of this world's effects is named {name!r}")
            return Effect(self, handle, name)

    def remove_effect(self, effect: Effect) -> None:
        """Removes its instances, their particles and its geometry too, and frees its name."""
        if effect._world is not self:
            raise ArgumentError(f"{effect!r} belongs to another world")
        with self._lock:
            check(lib.motes_effect_remove(self._handle, effect._handle()))
            if added := self._added.pop(effect.id, None):
                self._removed |= {
                    handle: name
                    for handle, name in added.emitters.items()
                    if lib.motes_python_has_event(self._handle, handle)
                }
            self._list_names()

    def instance(self, handle: int) -> Instance:
        """The one that an event or a particle names. It may have retired since."""
        return Instance(self, whole("an instance's id", handle, 0, _UINT64_MAX))

    def read(
        self,
        attribute: str,
        *,
        emitter: str | int | None = None,
        ids: ArrayLike | None = None,
        out: NDArray[Any] | None = None,
        at_frame: bool = False,
    ) -> NDArray[Any]:
        """One row for each particle: of all, of one emitter, or with those ids.

        They are those alive after the latest step. With `at_frame` they are those alive at the
        frame's own time, which a written frame holds.

        The library writes straight into a new array, or into `out`, whose filled rows are returned.
        Either way the memory is yours, and nothing that happens to the world affects it.
        """
        with self._lock:
            wanted = self._attribute(attribute)
            alive = lib.MOTES_ALIVE_AT_ALPHA if at_frame else lib.MOTES_ALIVE_AT_STEP
            handle, chosen, count = self._select(emitter, ids, alive)
            if out is None:
                rows = np.empty((count, *wanted.shape), wanted.dtype)
            else:
                check_out(out, wanted, count)
                rows = out if len(out) == count else out[:count]
            stride, data = locate(rows)
            alpha = self._alpha
            mode = self._draw_mode if alpha < 0 and not at_frame else lib.MOTES_DRAW_INTERPOLATE
            column = (wanted.number, stride, data)
            check(
                lib.motes_python_read(
                    self._handle, handle, chosen, count, *column, mode, alive, alpha
                )
            )
            return rows

    def write(
        self,
        attribute: str,
        values: ArrayLike,
        *,
        emitter: str | int | None = None,
        ids: ArrayLike | None = None,
    ) -> None:
        """Sets a row for each particle, or one value for all. float32 rows are read in place."""
        with self._lock:
            wanted = self._attribute(attribute)
            handle, chosen, count = self._select(emitter, ids)
            rows = as_column(values, wanted, count)
            stride, data = locate(rows)
            check(
                lib.motes_python_write(
                    self._handle, handle, chosen, count, wanted.number, stride, data
                )
            )

    def add(
        self, count: int | None = None, *, emitter: str | int = 0, **attributes: ArrayLike
    ) -> NDArray[np.uint64]:
        """Adds particles now and returns their ids. The emitter draws the attributes not given.

        With no `count` there is one for each row, or a single one.
        """
        with self._lock:
            given = [(self._attribute(name), values) for name, values in attributes.items()]
            if count is None:
                shapes = [(np.shape(values), wanted.shape) for wanted, values in given]
                count = next((shape[0] for shape, one in shapes if len(shape) > len(one)), 1)
            count = whole("count", count, 0, lib.MOTES_MAX_CAPACITY)
            arrays = [(wanted.number, as_column(values, wanted, count)) for wanted, values in given]
            columns = [(number, *locate(rows)) for number, rows in arrays]
            first = ffi.new("uint64_t *")
            owner = [self._emitter(emitter)]
            check(lib.motes_particles_add(self._handle, owner, count, columns, len(columns), first))
            # Not arange(first, end), which would count in doubles.
            return np.arange(count, dtype=ID) + ID.type(first[0])

    def remove(self, ids: ArrayLike) -> None:
        """Removes those particles, or none if any of them is not alive."""
        array = as_ids(ids)
        with self._lock:
            check(lib.motes_python_remove(self._handle, locate(array)[1], len(array)))

    def add_channel(self, name: str) -> None:
        """Makes a float attribute of your own, which is 0 until it is written."""
        if name in ATTRIBUTES:
            raise ArgumentError(f"{name!r} is already a built-in attribute")
        channel = ffi.new("uint32_t *")
        with self._lock:
            check(lib.motes_world_channel(self._handle, encode(name), channel))
            self._attributes[name] = Attribute(name, lib.MOTES_CHANNEL + channel[0])

    def hash(self) -> int:
        """Of every id, position and velocity. The command prints it as f"{hash:016x}"."""
        with self._lock:
            return int(lib.motes_world_hash(self._handle))

    def stats(self) -> Stats:
        with self._lock:
            return stats_of(self._handle, self._handles, self._names)

    def take_events(self) -> NDArray[np.void]:
        """The events since the last call, from the emitters whose `events` key asks for them.

        The fields are kind, emitter and collider, as names, and id, time, position, normal,
        velocity and instance. A contact also has the `other` particle's id, the name of its
        `other_emitter`, and their `speed` of approach.
        """
        with self._lock:
            events = take_events(self._handle, self._name_of)
            self._removed.clear()
            return events

    def snapshot(self) -> bytearray:
        """The whole state, for restore."""
        with self._lock:
            size = lib.motes_snapshot_size(self._handle)
            shard = (self._host.shard_index, self._host.shard_count)
            stamp = _stamp.Stamp(self._scene.fingerprint, *shard, self._alpha, to_note(self._added))
            data = _stamp.room_for(size, stamp)
            check(lib.motes_snapshot_save(self._handle, ffi.from_buffer(data), size, ffi.NULL))
            return data

    def restore(self, snapshot: bytes | bytearray | memoryview) -> None:
        """Goes back, or on, to a snapshot of a world of the same scene and shard."""
        size, stamp = _stamp.split(memoryview(snapshot).cast("B"))
        if stamp:
            self._check_owner(stamp)
        added = from_note(stamp.note if stamp else b"")
        with self._lock:
            check(lib.motes_snapshot_restore(self._handle, ffi.from_buffer(snapshot), size))
            self._take_stock(added)
            self._alpha = stamp.alpha if stamp else _LATEST_FRAME

    def _check_owner(self, stamp: _stamp.Stamp) -> None:
        if stamp.fingerprint != self._scene.fingerprint:
            raise ArgumentError(
                "the snapshot is from a different scene: a key, an override or a file that the "
                "scene reads has changed"
            )
        index, count = self._host.shard_index, self._host.shard_count
        if (stamp.shard_index, stamp.shard_count) != (index, count):
            raise ArgumentError(
                f"the snapshot is of shard {stamp.shard_index}/{stamp.shard_count}, "
                f"not {index}/{count}"
            )

    def save_checkpoint(self, path: StrPath) -> None:
        """Writes a file for World(scene, resume=path) or `motes run --resume`."""
        with self._lock:
            scene, note = self._scene._handle, to_note(self._added) or ffi.NULL
            check(lib.motes_python_save(encode(path), scene, self._host, self._handle, note))

    def __len__(self) -> int:
        with self._lock:
            return int(lib.motes_python_count(self._handle, 0, lib.MOTES_ALIVE_AT_STEP, 1))

    def __bool__(self) -> bool:
        return True  # even with no particles

    def __getstate__(self) -> tuple[Any, ...]:
        # The ISA is left out: the machine that reads this may lack it.
        shard = (self._host.shard_index, self._host.shard_count)
        with self._lock:
            settings = (self._scene, self._fps, self._host.threads, shard, self._alpha)
            return *settings, self.snapshot()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._scene, self._fps, threads, shard, alpha, snapshot = state
        self._host = _host(threads, "auto", shard)
        made = ffi.new("motes_world **")
        data, (size, stamp) = ffi.from_buffer(snapshot), _stamp.split(memoryview(snapshot))
        check(lib.motes_python_revive(self._scene._handle, self._host, data, size, made))
        self._own(made[0], lib.motes_world_destroy, needs=self._scene._handle)
        self._step_cost = 0.0
        self._take_stock(from_note(stamp.note if stamp else b""))
        self._alpha = alpha

    def __repr__(self) -> str:
        try:
            stats = self.stats()
        except StateError:
            return "<motes.World, closed>"
        return f"<motes.World with {stats.particles:,} particles at step {stats.steps:,}>"


def _as_scene(
    scene: Scene | StrPath | Mapping[str, Any], overrides: Mapping[str, Any] | None
) -> Scene:
    if isinstance(scene, Scene) and overrides:
        raise ArgumentError("a Scene never changes, so give the overrides when you make it")
    return scene if isinstance(scene, Scene) else Scene(scene, overrides)


def _frame_rate(fps: float | str | Fraction) -> Fraction:
    try:
        # Nearest, so that 24000 / 1001 and 59.94 both mean what they say.
        rate = Fraction(fps).limit_denominator(100_000)
    except (ValueError, ArithmeticError):
        rate = Fraction(0)
    if not 0 < rate.numerator <= _UINT32_MAX:
        raise ArgumentError(f'fps must be a rate such as 24, 59.94 or "24000/1001", not {fps!r}')
    return rate


def _host(threads: int, isa: str, shard: tuple[int, int]) -> Any:
    if isa not in ISAS:
        raise ArgumentError(unknown("isa", isa, ISAS))
    host = new_def("motes_world_def")
    host.threads = whole("threads", threads, 0, lib.MOTES_MAX_THREADS)
    host.isa = ISAS.index(isa)
    index, count = shard
    host.shard_count = whole("the shard count", count, 1, _UINT32_MAX)
    host.shard_index = whole("the shard index", index, 0, count - 1)
    return host
