"""Runs the executable that $MOTES names, in a temporary folder."""

import json
import os
import resource
import subprocess
import tempfile
import time
import unittest
from hashlib import sha256
from pathlib import Path

MOTES = os.environ["MOTES"]

SCENES = {
    "fountain.yaml": """motes: 1
preview: {width: 160, height: 90}
emitters:
  - name: water
    shape: {type: point, position: [0, 1, 0]}
    rate: 20000
    velocity: {min: [-2, 2, -2], max: [2, 6, 2]}
    life: {min: 1, max: 2}
forces: [{type: gravity}, {type: drag, rate: 0.1}]
colliders: [{type: plane, restitution: 0.5, friction: 0.2}]
""",
    # x is the time, so every position says when it was taken.
    "clock.yaml": "motes: 1\nemitters: [{count: 1, velocity: [1, 0, 0]}]\n",
}


def disk_with_room_for(size):
    """A preexec_fn that makes writes fail beyond `size` bytes of any file.

    LLVM's OpenMP runtime needs 1,024 to start.
    """
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        for name, text in SCENES.items():
            (self.folder / name).write_text(text)

    def start(self, line, *more, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        process = subprocess.Popen(
            [MOTES, *line.split(), *more], cwd=self.folder, errors="replace", **options
        )
        self.addCleanup(process.kill)
        return process

    def motes(self, line, *more, status=0, **options):
        """Returns standard output and standard error."""
        process = self.start(line, *more, **options)
        out, err = process.communicate(timeout=120)
        self.assertEqual(process.returncode, status, f"{line}: {err}")
        return out, err

    def json(self, line, *more, **options):
        return json.loads(self.motes(line, *more, "--json", **options)[0])

    def refuses(self, line, message, status=2, **options):
        out, err = self.motes(line, status=status, **options)
        self.assertIn(message, err)
        self.assertEqual(out, "")

    def files(self, folder="out"):
        """Hidden ones too."""
        path = self.folder / folder
        return sorted(file.name for file in path.iterdir()) if path.exists() else []

    def read(self, name):
        return (self.folder / name).read_bytes()

    def contents(self, folder):
        """A digest of each file."""
        return {
            name: sha256(self.read(f"{folder}/{name}")).hexdigest() for name in self.files(folder)
        }

    def wait_for(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.002)
