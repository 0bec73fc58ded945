"""The C library, and the passing of text and errors to and from it."""

import operator
import os
from collections.abc import Iterable
from difflib import get_close_matches
from importlib.resources import files
from typing import Any

from . import _errors
from ._declarations import ffi as ffi

StrPath = str | os.PathLike[str]

lib: Any = ffi.dlopen(str(files(__package__) / "libmotes.so"))

_ERRORS: dict[int, type[_errors.Error]] = {
    lib.MOTES_ERROR_ARGUMENT: _errors.ArgumentError,
    lib.MOTES_ERROR_MEMORY: _errors.OutOfMemoryError,
    lib.MOTES_ERROR_NOT_FOUND: _errors.NotFoundError,
    lib.MOTES_ERROR_CAPACITY: _errors.CapacityError,
    lib.MOTES_ERROR_UNSUPPORTED: _errors.UnsupportedError,
    lib.MOTES_ERROR_STATE: _errors.StateError,
    lib.MOTES_ERROR_FORMAT: _errors.FormatError,
    lib.MOTES_ERROR_IO: _errors.FileError,
}


def decode(text: Any) -> str:
    """Gives "" for a null pointer."""
    return str(ffi.string(text), "utf-8", "replace") if text else ""


def encode(text: StrPath) -> bytes:
    data = os.fsencode(text)
    if b"\0" in data:  # C would quietly stop there
        raise _errors.ArgumentError(f"{text!r} holds a null character")
    return data


def check(status: int) -> None:
    if status:
        raise _ERRORS.get(status, _errors.Error)(decode(lib.motes_error_message()))


def new_def(kind: str) -> Any:
    """A def struct with its defaults."""
    made = ffi.new(f"{kind} *")
    getattr(lib, f"{kind}_init")(made, ffi.sizeof(kind))
    return made


def whole(name: str, value: int, low: int, high: int) -> int:
    """Checks what C's types could not hold. The library checks the rest."""
    number = operator.index(value)  # takes NumPy's integers, and refuses floats
    if not low <= number <= high:
        raise _errors.ArgumentError(f"{name} must be between {low} and {high}, not {number}")
    return number


def unknown(kind: str, name: object, valid: Iterable[str]) -> str:
    """The message for a name that is not among the valid ones."""
    names = list(valid)
    nearest = get_close_matches(str(name), names, 1)
    hint = f"; did you mean {nearest[0]!r}?" if nearest else ""
    return f"unknown {kind} {name!r}{hint} (valid: {', '.join(names) or 'none'})"


version = decode(lib.motes_version())
