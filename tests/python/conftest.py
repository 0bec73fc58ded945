"""These tests run against the installed package: `pip install . pytest`, then `pytest`."""

import json
import subprocess
import sysconfig
from pathlib import Path

import motes
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def command():
    """Runs the `motes` that was installed with the package."""

    def run(line):
        program = Path(sysconfig.get_path("scripts")) / "motes"
        return json.loads(subprocess.check_output([program, *line.split(), "--json"], timeout=60))

    return run


@pytest.fixture
def spray():
    """Its particles live for ever, so that its pool has to grow."""
    scene = {
        "motes": 1,
        "seed": 3,
        "emitters": [
            {"name": "still", "count": 4, "shape": {"position": [0, 9, 0]}},
            {"name": "spray", "rate": 300, "speed": {"min": 1, "max": 5}, "spread": 40},
        ],
        "forces": [{"type": "gravity"}],
        "colliders": [{"type": "plane", "restitution": 0.5}],
    }
    Path("spray.json").write_text(json.dumps(scene))
    return scene


@pytest.fixture
def world(spray):
    made = motes.World(spray)
    made.step(20)
    return made
