"""Python values as the text of a scene, which the library then reads like any file."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

import numpy as np

from ._errors import ArgumentError

_MAX_DEPTH = 100  # the library's own limit is lower; this one stops at a dict that holds itself


def _quoted(text: str) -> str:
    return '"' + re.sub(r'[^ -~]|["\\]', lambda found: f"\\U{ord(found[0]):08x}", text) + '"'


def _scalar(value: object, key: str) -> str:
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str | os.PathLike):
        return _quoted(os.fspath(value))
    if isinstance(value, int | float | Fraction):
        return str(value)
    raise ArgumentError(f"{key}: a scene cannot hold a value of type {type(value).__name__}")


def lines(value: object, key: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """Yields lines of flow YAML, each with its dotted key, so that a message can name that."""
    if depth > _MAX_DEPTH:
        raise ArgumentError(f"{key[:60]}...: the scene is nested too deeply, or holds itself")
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        brackets, items = "{}", [(_quoted(str(k)) + ": ", k, v) for k, v in value.items()]
    elif isinstance(value, Sequence) and not isinstance(value, str | bytes):
        brackets, items = "[]", [("", k, v) for k, v in enumerate(value)]
    else:
        yield _scalar(value, key), key
        return
    yield brackets[0], key
    for place, (label, name, item) in enumerate(items):
        prefix = ("," if place else "") + label
        for text, inner in lines(item, f"{key}.{name}" if key else str(name), depth + 1):
            yield prefix + text, inner
            prefix = ""
    yield brackets[1], key


def one_line(value: object, key: str) -> str:
    return "".join(text for text, _ in lines(value, key))
