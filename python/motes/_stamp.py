"""What a World adds to the end of the library's snapshot: its owner, drawn time and names."""

import struct
import zlib
from typing import NamedTuple

from ._errors import FormatError

_MAGIC = b"MOTESPY1"
_NOTED_MAGIC = b"MOTESPY2"  # a note and its size come before the fields
_FIELDS = struct.Struct("<QIId")
_SIZE = _FIELDS.size + 4 + len(_MAGIC)


class Stamp(NamedTuple):
    fingerprint: int
    shard_index: int
    shard_count: int
    alpha: float
    note: bytes = b""


def _seal(body: bytes, magic: bytes) -> bytes:
    return body + zlib.crc32(body).to_bytes(4, "little") + magic


def room_for(snapshot_size: int, stamp: Stamp) -> bytearray:
    """Room for a snapshot of that size, followed by the stamp."""
    *fields, note = stamp
    head = stamp.note + len(stamp.note).to_bytes(4, "little") if note else b""
    tail = _seal(head + _FIELDS.pack(*fields), _NOTED_MAGIC if note else _MAGIC)
    data = bytearray(snapshot_size + len(tail))
    data[snapshot_size:] = tail
    return data


def split(data: memoryview) -> tuple[int, Stamp | None]:
    """The size of the library's snapshot, and the stamp. One that was saved from C has none."""
    magic = bytes(data[-len(_MAGIC) :])
    if magic not in (_MAGIC, _NOTED_MAGIC):
        return len(data), None
    size, note_size = _SIZE, 0
    if magic == _NOTED_MAGIC:
        note_size = int.from_bytes(data[-_SIZE - 4 : -_SIZE], "little")
        size += note_size + 4
    tail = bytes(data[-size:])
    body = tail[: _FIELDS.size - _SIZE]
    if len(tail) != size or tail != _seal(body, magic):
        raise FormatError("the snapshot is damaged: it fails the checksum")
    fields = _FIELDS.unpack(body[-_FIELDS.size :])
    return len(data) - size, Stamp(*fields)._replace(note=body[:note_size])
