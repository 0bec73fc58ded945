"""motes' frames as NumPy arrays."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]


def call(*command: str, folder: str | None = None) -> str:
    """A program's output. If it fails, so does this one."""
    run = subprocess.run(command, cwd=folder, check=False, capture_output=True, text=True)
    if run.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{run.stdout}{run.stderr}")
    return run.stdout


def frames(motes: str, *arguments: str) -> Iterator[tuple[Points, Points]]:
    """The positions and velocities in each frame of a `motes run`."""
    with tempfile.TemporaryDirectory(prefix="motes-frames-") as folder:
        call(motes, "run", *arguments, "--attributes=velocity", f"--out={folder}/######.npy")
        for path in sorted(Path(folder).glob("*.npy")):
            frame = np.load(path)
            yield frame["position"].astype(np.float64), frame["velocity"].astype(np.float64)
