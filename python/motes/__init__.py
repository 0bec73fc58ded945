"""Millions of particles a fixed time step, with the same bits on every CPU.

world = motes.World("fountain.yaml")
world.step(60)
positions = world.read("position")
"""

from ._effects import Effect, Instance, InstanceStats
from ._errors import (
    ArgumentError,
    CapacityError,
    Error,
    FileError,
    FormatError,
    NotFoundError,
    OutOfMemoryError,
    StateError,
    UnsupportedError,
)
from ._library import version as __version__
from ._neighbors import Neighbors
from ._parameters import InstanceParameters, Parameters
from ._reports import Frame, Stats
from ._rules import RuleFault
from ._scene import Scene
from ._world import World
from ._writer import Writer

__all__ = [
    "ArgumentError",
    "CapacityError",
    "Effect",
    "Error",
    "FileError",
    "FormatError",
    "Frame",
    "Instance",
    "InstanceParameters",
    "InstanceStats",
    "Neighbors",
    "NotFoundError",
    "OutOfMemoryError",
    "Parameters",
    "RuleFault",
    "Scene",
    "StateError",
    "Stats",
    "UnsupportedError",
    "World",
    "Writer",
    "__version__",
]

# Tracebacks and pickles name the classes where users find them.
for _name in __all__[:-1]:
    globals()[_name].__module__ = __name__
