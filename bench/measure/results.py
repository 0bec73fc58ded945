"""Saved figures, with the machine and versions that gave them."""

import importlib.metadata
import json
import os
import platform
import re
import shutil
import statistics
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .programs import BENCH, MeasurementError, Report, Round, build_info, run, suite_context

FAILED = "failed"

PACKAGES = {
    "NumPy": "numpy",
    "Numba": "numba",
    "numexpr": "numexpr",
    "Taichi": "taichi",
    "Warp": "warp-lang",
    "RVO2 (pyrvo)": "pyrvo",
}


@dataclass
class Figure:
    commit: str
    values: list[float] = field(default_factory=list)  # one for each round
    lack: str = ""  # why there are none

    @property
    def median(self) -> float:
        return statistics.median(self.values)


@dataclass
class Results:
    machine: dict[str, str]
    peers: dict[str, str] = field(default_factory=dict)  # their versions
    figures: dict[str, Figure] = field(default_factory=dict)
    suite: dict[str, Report] = field(default_factory=dict)

    @staticmethod
    def load(path: Path) -> "Results":
        try:
            saved = json.loads(path.read_text())
            figures = {name: Figure(**figure) for name, figure in saved["figures"].items()}
            return Results(**{**saved, "figures": figures})
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise MeasurementError(f"{path} does not hold saved results: {error}") from error

    def record(self, name: str, figure: Figure) -> None:
        """A peer that is absent today does not erase what was measured with it."""
        if figure.values or figure.lack == FAILED or name not in self.figures:
            self.figures[name] = figure

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(path.name + ".tmp")
        partial.write_text(json.dumps(asdict(self), indent=1) + "\n")
        partial.replace(path)


def cpu_name() -> str:
    path = Path("/proc/cpuinfo")
    facts = dict(re.findall(r"^(.+?)\s*: (.*)$", path.read_text() if path.exists() else "", re.M))
    if "model name" not in facts:
        return platform.processor() or platform.machine()
    # A virtual machine often hides the model's name, but not its number.
    return f"{facts['model name']} (family {facts.get('cpu family')}, model {facts.get('model')})"


def describe_machine(turn: Round) -> dict[str, str]:
    info = build_info(turn)
    return {
        "CPU": f"{cpu_name()}, {os.cpu_count()} CPUs",
        "System": f"{platform.system()} {platform.machine()}",
        "Build": f"{info['compiler']}, {info['build_type']}, {info['isa']} kernels",
        "Sizes": "reduced, so the figures mean nothing" if turn.smoke else "full",
    }


def peer_versions(turn: Round) -> dict[str, str]:
    context = suite_context(turn)
    versions: dict[str, str] = {
        name: context[name] for name in ("ISPC", "Bullet") if name in context
    }
    for name, package in PACKAGES.items():
        found = next(iter(importlib.metadata.distributions(name=package)), None)
        if found:
            versions[name] = found.version
    if shutil.which("lmp") and not turn.smoke:
        banner = re.search(r"Simulator - (.+)", run("lmp", "-help").output)
        versions["LAMMPS"] = banner[1] if banner else "of unknown version"
    return versions


def current_commit() -> str:
    try:
        return run("git", "-C", str(BENCH), "describe", "--always", "--dirty").output.strip()
    except (MeasurementError, OSError):
        return "unknown"
