"""Stands on the PATH for `motes`, and runs $MOTES with few particles, pixels and seconds."""

import os
import re
import sys
from pathlib import Path

# Of an option that is given twice, the last counts.
SMALL = {
    "run": ["--set=preview.width=64", "--set=preview.height=36"],
    "play": ["--seconds=0.1"],
    "bench": ["--min-time=0.001", "--warmup=2"],
    # Such short timings are all noise.
    "compare": ["--threshold=10000", "--confidence=50"],
}

command, *arguments = sys.argv[1:]
for scene in (Path(word) for word in arguments if word.endswith(".yaml")):
    scene.write_text(re.sub(r"\b(rate|count): [\d_]{4,}", r"\1: 200", scene.read_text()))
if "--replay" not in arguments:
    arguments += SMALL.get(command, [])
if command == "run" and "--frames" not in arguments:
    arguments.append("--frames=2")
if "--paired" in arguments:
    arguments.append("--rounds=3")
if command == "view":  # test_view.py has the screen that it needs
    command = "check"
os.execv(os.environ["MOTES"], ["motes", command, *arguments])
