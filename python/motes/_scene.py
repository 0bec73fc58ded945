"""Scenes, from files and from dicts."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from . import _yaml
from ._errors import Error, FileError, FormatError, NotFoundError
from ._library import StrPath, check, encode, ffi, lib
from ._rules import place_in_rule

_DICT = "<dict>"
_MOST_READ = 1 << 26  # more than the library accepts, so that it is the one to refuse


class Scene:
    """A checked description of a world. It never changes, so threads and worlds may share it.

    `source` is a YAML or JSON file, or a dict with the same keys. `overrides` changes it as the
    command's --set does: {"emitters.water.rate": 5000}. The files that a dict names are relative to
    the current folder.
    """

    def __init__(
        self, source: StrPath | Mapping[str, Any], overrides: Mapping[str, Any] | None = None
    ) -> None:
        aside: _yaml.Aside = {}
        changes = [f"{k}={_yaml.one_line(v, aside, k)}" for k, v in dict(overrides or {}).items()]
        if isinstance(source, Mapping):
            texts, keys = zip(*_yaml.lines({"motes": 1, **source}, aside), strict=True)
            keys = tuple(_with_emitter_name(key, source) for key in keys)
            self._parse(Path(_DICT), "\n".join(texts).encode(), changes, keys, aside)
        else:
            self._parse(Path(source), _read(Path(source)), changes, (), aside)

    def _parse(
        self,
        path: Path,
        text: bytes,
        changes: list[str],
        keys: tuple[str, ...],
        aside: _yaml.Aside | None = None,
    ) -> None:
        self._source = (path.absolute(), text, changes, keys, aside)
        sets = [ffi.new("char[]", encode(change)) for change in changes]
        arrays = [_spelled_out(word, array) for word, array in (aside or {}).items()]
        made = ffi.new("motes_scene **")
        self._check(
            lib.motes_python_parse(
                encode(path),
                text,
                len(text),
                sets,
                len(sets),
                arrays,
                len(arrays),
                bool(keys),
                made,
            )
        )
        self._handle = ffi.gc(made[0], lib.motes_scene_destroy)

    def _check(self, status: int) -> None:
        """A dict has no lines, so its faults are placed by key."""
        try:
            check(status)
        except Error as error:
            keys = dict(enumerate(self._source[3], 1))
            place = rf"{_DICT}:(\d+)"
            cause, newline, quote = str(error).partition("\n")
            cause = re.sub(place, lambda at: keys.get(int(at[1])) or "scene", cause)
            error.args = (place_in_rule(cause) + newline + quote,)
            raise

    @property
    def _stem(self) -> str:
        """Of its file's name, or "" for a dict."""
        path: Path = self._source[0]
        return "" if path.name == _DICT else path.stem

    @property
    def start_frame(self) -> int:
        """The number of the frame at time 0."""
        return int(lib.motes_scene_start_frame(self._handle))

    @cached_property
    def fingerprint(self) -> int:
        """A hash of its keys and of the files that it read, whatever their layout or place."""
        return int(lib.motes_scene_fingerprint(self._handle))

    def __getstate__(self) -> tuple[Any, ...]:
        return self._source, self.fingerprint

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        source, fingerprint = state
        self._parse(*source)
        if self.fingerprint != fingerprint:
            raise FormatError(f"{source[0]}: a file that it names has changed since it was pickled")

    def __repr__(self) -> str:
        return f"<motes.Scene {self._source[0].name}>"


def _with_emitter_name(key: str, scene: Mapping[str, Any]) -> str:
    """The key of a rule goes by its emitter's name, as an override's may."""
    if key.startswith("emitters.") and (rule := re.fullmatch(r"emitters.(\d+)(.rules.\w+)", key)):
        with suppress(LookupError):
            return f"emitters.{scene['emitters'][int(rule[1])]['name'] or rule[1]}{rule[2]}"
    return key


def _spelled_out(word: str, array: NDArray[Any]) -> tuple[Any, ...]:
    """The fields of a motes_python_array."""
    numbers = " ".join(map(str, array.ravel().tolist())).encode()
    shape = ffi.new("size_t[]", array.shape)
    return ffi.new("char[]", word.encode()), ffi.new("char[]", numbers), shape, array.ndim


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_MOST_READ)
    except OSError as error:
        kind = NotFoundError if isinstance(error, FileNotFoundError) else FileError
        raise kind(f"cannot read {path}: {error.strerror}") from error
