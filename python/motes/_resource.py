"""The lifetime of the library's objects, across threads, garbage collection and fork."""

import os
import sys
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar, NoReturn, TypeVar

from ._errors import StateError
from ._library import ffi

_Self = TypeVar("_Self", bound="Resource")


class _Barred:
    """Takes the place of the lock of something that can no longer be used."""

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def __enter__(self) -> NoReturn:
        raise StateError(self.reason)

    def __exit__(self, *_: object) -> None:
        pass


class _Missing:
    """The handle that a call finds if it was waiting for the lock when another closed it."""

    def __get__(self, resource: object, kind: type) -> "_Missing":
        if resource is None:
            return self
        raise StateError(f"this {kind.__name__} is closed")


class Resource:
    """Owns `_handle`, which is used only inside `with self._lock`.

    The C object goes with the last reference to the handle, so a call that is under way, or a
    dependent object, keeps it alive. The lock is re-entrant for the sake of signal handlers.
    """

    # Being listed here keeps a handle from the cycle collector, which destroys in any order.
    _open: ClassVar[dict[int, tuple["weakref.ref[Resource]", Any]]] = {}
    _handle: Any = _Missing()
    _lock: Any = _Barred("it was never opened")

    def _own(self, pointer: Any, destroy: Callable[[Any], None], needs: Any = None) -> None:
        def release(handle: Any, _needs: Any = needs, ending: Any = sys.is_finalizing) -> None:
            if not ending():
                destroy(handle)

        self._handle = ffi.gc(pointer, release)
        self._lock = threading.RLock()
        self._open[id(self)] = (weakref.ref(self), self._handle)

    def _bar(self, reason: str) -> None:
        self._lock = _Barred(f"this {type(self).__name__} {reason}")
        del self._handle

    def close(self) -> None:
        """Frees the memory now, once other threads' calls are over, instead of at collection."""
        with suppress(StateError), self._lock:
            Resource.__del__(self)

    def __del__(self) -> None:
        if not isinstance(self._lock, _Barred):
            self._bar("is closed")
            del self._open[id(self)]

    def __getstate__(self) -> tuple[Any, ...]:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled; make another")

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _bar_those_in_use() -> None:
    """Only the forking thread lives on, so what another was changing stays half changed."""
    for key, (reference, handle) in Resource._open.copy().items():
        resource = reference()
        if resource is None or isinstance(resource._lock, _Barred):
            continue
        if resource._lock.acquire(blocking=False):
            resource._lock.release()
        else:
            ffi.gc(handle, None)  # not even safe to destroy
            resource._bar("was in use on another thread when the process forked")
            del Resource._open[key]


os.register_at_fork(after_in_child=_bar_those_in_use)
