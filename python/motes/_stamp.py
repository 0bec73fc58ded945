"""What a World adds to the end of the library's snapshot: whose it is, and the time it drew."""

import struct
import zlib
from typing import NamedTuple

from ._errors import FormatError

_MAGIC = b"MOTESPY1"
_FIELDS = struct.Struct("<QIId")
_SIZE = _FIELDS.size + 4 + len(_MAGIC)


class Stamp(NamedTuple):
    fingerprint: int
    shard_index: int
    shard_count: int
    alpha: float


def _seal(fields: bytes) -> bytes:
    return fields + zlib.crc32(fields).to_bytes(4, "little") + _MAGIC


def room_for(snapshot_size: int, stamp: Stamp) -> bytearray:
    """Room for a snapshot of that size, followed by the stamp."""
    data = bytearray(snapshot_size + _SIZE)
    data[snapshot_size:] = _seal(_FIELDS.pack(*stamp))
    return data


def split(data: memoryview) -> tuple[int, Stamp | None]:
    """The size of the library's snapshot, and the stamp. One that was saved from C has none."""
    tail = bytes(data[-_SIZE:])
    if not tail.endswith(_MAGIC):
        return len(data), None
    fields = tail[: _FIELDS.size]
    if tail != _seal(fields):
        raise FormatError("the snapshot is damaged: it fails the checksum")
    return len(data) - _SIZE, Stamp(*_FIELDS.unpack(fields))
