"""One exception for each of the library's statuses."""


class Error(Exception):
    """Anything that motes refuses. The call that raised it has changed nothing."""


class ArgumentError(Error, ValueError):
    """A value is out of range, or an array has the wrong shape."""


class OutOfMemoryError(Error, MemoryError):
    """An allocation failed."""


class NotFoundError(Error, LookupError):
    """There is no such file, emitter, attribute or living particle."""


class CapacityError(Error):
    """The particles or channels do not fit."""


class UnsupportedError(Error):
    """This CPU, build or release cannot do it."""


class StateError(Error, RuntimeError):
    """It is not allowed now, as with a closed world."""


class FormatError(Error, ValueError):
    """A scene, mesh, snapshot or checkpoint is malformed."""


class FileError(Error, OSError):
    """Reading or writing failed."""
