"""NumPy arrays as the library's columns."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import ArgumentError
from ._library import ffi, lib

FLOAT = np.dtype(np.float32)
ID = np.dtype(np.uint64)
_BYTES = ffi.typeof("char[]")
_MAX_STRIDE = 0xFFFFFFFF


class Attribute(NamedTuple):
    name: str
    number: int
    dtype: np.dtype[Any] = FLOAT
    shape: tuple[int, ...] = ()  # of one particle's value


def _built_in() -> Iterator[Attribute]:
    dtypes: dict[int, np.dtype[Any]] = {
        lib.MOTES_VALUE_FLOAT: FLOAT,
        lib.MOTES_VALUE_UINT64: ID,
        lib.MOTES_VALUE_UINT8: np.dtype(np.uint8),
    }
    about = ffi.new("motes_attribute_description *")
    for number in range(lib.MOTES_CHANNEL):
        if lib.motes_attribute_describe(number, about):
            shape = (about.width,) if about.width > 1 else ()
            yield Attribute(ffi.string(about.name).decode(), number, dtypes[about.type], shape)


ATTRIBUTES = {attribute.name: attribute for attribute in _built_in()}


def _has_rows(array: NDArray[Any]) -> bool:
    """Whether it is packed rows at a steady stride, as a field of a structured array is."""
    row = array[:1]
    return row.flags.c_contiguous and row.nbytes <= array.strides[0] <= _MAX_STRIDE


def locate(array: NDArray[Any]) -> tuple[int, Any]:
    """A column's stride and data. The array must outlive their use."""
    if array.flags.c_contiguous:
        return 0, ffi.from_buffer(_BYTES, array)
    return array.strides[0], ffi.cast("void *", array.ctypes.data)


def check_out(out: NDArray[Any], attribute: Attribute, count: int) -> None:
    name, _, dtype, shape = attribute
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
    if out.dtype != dtype or out.ndim == 0 or out.shape[1:] != shape or len(out) < count:
        raise ArgumentError(
            f"out must be {dtype} with room for {(count, *shape)} to hold {name}, "
            f"not {out.dtype} of shape {out.shape}"
        )
    flags = out.flags
    if not flags.writeable:
        raise ArgumentError("out is read-only")
    if not (flags.c_contiguous or _has_rows(out)):
        raise ArgumentError("out must have its rows in rising order, and each row in one piece")


def as_column(values: ArrayLike, attribute: Attribute, count: int) -> NDArray[Any]:
    """The caller's own array if the library can read it as it is, and else a converted copy."""
    array = np.asarray(values, attribute.dtype)
    shape = (count, *attribute.shape)
    if array.shape == shape:
        if array.flags.c_contiguous or _has_rows(array):
            return array
    elif array.shape not in ((), attribute.shape):
        raise ArgumentError(
            f"{attribute.name} must have shape {shape}, or be one value for all, not {array.shape}"
        )
    packed = np.empty(shape, attribute.dtype)
    packed[...] = array
    return packed


def as_ids(ids: ArrayLike) -> NDArray[Any]:
    array = np.asarray(ids)
    if array.ndim > 1 or (array.dtype.kind not in "iu" and array.size > 0):
        raise ArgumentError(
            f"ids must be a list of integers, not {array.dtype} of shape {array.shape}; "
            'for a mask, give world.read("id")[mask]'
        )
    if array.dtype is ID and array.ndim == 1 and array.flags.carray:
        return array
    if array.size > 0 and (lowest := array.min() if array.size > 1 else array.item()) < 0:
        raise ArgumentError(f"ids cannot be negative, as {lowest} is")
    return np.array(array, ID, ndmin=1)


def struct_dtype(kind: str, /, **formats: Any) -> np.dtype[Any]:
    """Those fields of a C struct, where the library puts them."""
    offsets = [ffi.offsetof(kind, name) for name in formats]
    layout: Any = {"names": [*formats], "formats": [*formats.values()], "offsets": offsets}
    dtype: np.dtype[Any] = np.dtype(layout | {"itemsize": ffi.sizeof(kind)})
    return dtype
