"""The names of the effects that were added to a world, which the library does not keep."""

import json
from typing import NamedTuple

from ._errors import FormatError


class Added(NamedTuple):
    name: str
    emitters: dict[int, str]  # by handle


# By handle. A restore winds handles back, so these are part of the state that it replaces.
Names = dict[int, Added]


def to_note(names: Names) -> bytes:
    """What a snapshot or a checkpoint holds of them: nothing, if there are none."""
    return json.dumps(names, separators=(",", ":")).encode() if names else b""


def from_note(note: bytes) -> Names:
    try:
        return {
            int(effect): Added(str(name), {int(key): str(own) for key, own in emitters.items()})
            for effect, (name, emitters) in json.loads(note or b"{}").items()
        }
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise FormatError("the saved names of effects are damaged") from error
