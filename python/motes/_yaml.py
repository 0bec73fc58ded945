"""Python values as the text of a scene, which the library then reads like any file."""

import os
import re
import uuid
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import ArgumentError

_MAX_DEPTH = 100  # the library's own limit is lower; this one stops at a dict that holds itself
_MOST_INLINE = 1000  # numbers in an array that is written into the text
_MOST_ASIDE = 1 << 24  # numbers in all the others, at about 100 bytes each

# Large arrays, by the word that stands for each in the text, whose size is limited.
Aside = dict[str, NDArray[Any]]


def _set_aside(array: NDArray[Any], key: str, aside: Aside) -> str:
    total = array.size + sum(other.size for other in aside.values())
    if total > _MOST_ASIDE:
        raise ArgumentError(
            f"{key}: a scene's arrays hold at most {_MOST_ASIDE:,} numbers, not {total:,}; "
            "put them in a file"
        )
    word = f"array-{uuid.uuid4().hex}"  # which no text of the user's will equal
    aside[word] = array.copy()
    return word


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


def lines(value: object, aside: Aside, key: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """Yields lines of flow YAML, each with its dotted key, so that a message can name that."""
    if depth > _MAX_DEPTH:
        raise ArgumentError(f"{key[:60]}...: the scene is nested too deeply, or holds itself")
    if isinstance(value, np.ndarray) and value.dtype.kind in "iuf" and value.size > _MOST_INLINE:
        value = _set_aside(value, key, aside)
    elif isinstance(value, np.ndarray | np.generic):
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
        for text, inner in lines(item, aside, f"{key}.{name}" if key else str(name), depth + 1):
            yield prefix + text, inner
            prefix = ""
    yield brackets[1], key


def one_line(value: object, aside: Aside, key: str) -> str:
    return "".join(text for text, _ in lines(value, aside, key))
