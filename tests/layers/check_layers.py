#!/usr/bin/env python3
"""Checks the rules of docs/architecture.md on the sources, without building them.

A module is a .c file with the header of the same name. It uses another if it includes that one's
header, or calls a function that the other defines.
"""

import re
import sys
from collections import Counter
from pathlib import Path

# From the bottom up. Folders on one line do not use each other.
CORE = [
    "base",
    "kernels",
    "time geometry spatial particles",
    "solver crowd rules objects",
    "step",
    "world",
    "query persist",
]
OUTER = ["io/util", "io/import", "io/walkable", "io/scene", "io/render", "io/cache", "view", "cli"]
MOST_MODULES = 20  # in one folder

RANKS = {layer: rank for rank, line in enumerate(CORE + OUTER) for layer in line.split()}
COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
DEFINITION = re.compile(r"^(?!static)\w[\w *]*?\b(motes_\w+)\([^;{}]*\) \{$", re.MULTILINE)
DEFAULT_LABEL = re.compile(r"^ *default:\s*([^;]*);", re.MULTILINE)
REPORTS_FAILURE = re.compile("error|refuse|malformed|fail|assert", re.IGNORECASE)


def read_sources(root):
    """The text of each file, by the name under which it is included."""
    paths = [*(root / "src").rglob("*.[ch]"), *(root / "kernels").rglob("*.[ch]")]
    return {
        p.relative_to(root).as_posix().removeprefix("src/"): p.read_text() for p in sorted(paths)
    }


def layer_of(module):
    return next((layer for layer in RANKS if module.startswith(layer + "/")), None)


def is_outer(module):
    return not any(layer_of(module) in line.split() for line in CORE)


def uses_of(sources):
    """For each module, the others that it uses. Outer layers call the core by its public API."""
    code = {name: COMMENT_OR_STRING.sub(" ", text) for name, text in sources.items()}
    home = {f: name[:-2] for name, text in code.items() for f in DEFINITION.findall(text)}
    uses = {name[:-2]: set() for name in sources}
    for name, text in sources.items():
        module = name[:-2]
        uses[module] |= {h for h in re.findall(r'#include "(.*)\.h"', text) if h in uses}
        bodies = (
            code[name]
            if name.endswith(".c")
            else "".join(re.findall(r"\) \{\n.*?\n\}", code[name], re.DOTALL))
        )
        called = {home[f] for f in re.findall(r"\bmotes_\w+", bodies) if f in home}
        uses[module] |= {m for m in called if is_outer(m) or not is_outer(module)}
        uses[module].discard(module)
    return uses


def may_use(module, other):
    ours, theirs = layer_of(module), layer_of(other)
    if ours is None or theirs is None:
        return True  # reported once, as being in no layer
    if is_outer(module) and not is_outer(other):
        return theirs == "base"
    return ours == theirs or RANKS[theirs] < RANKS[ours]


def cycles_in(uses):
    done, found = set(), []

    def visit(module, path):
        if module in path:
            found.append([*path[path.index(module) :], module])
        elif module not in done:
            for other in sorted(uses[module]):
                visit(other, [*path, module])
            done.add(module)

    for module in uses:
        visit(module, [])
    return found


def faults_in(sources):
    uses = uses_of(sources)
    for module, others in uses.items():
        if layer_of(module) is None:
            yield f"{module} is in no layer"
        yield from (f"{module} may not use {o}" for o in sorted(others) if not may_use(module, o))
    for cycle in cycles_in(uses):
        yield "a cycle: " + " -> ".join(cycle)
    for folder, count in Counter(module.rpartition("/")[0] for module in uses).items():
        if count > MOST_MODULES:
            yield f"{folder} has {count} modules"
    for name, text in sources.items():
        for statement in DEFAULT_LABEL.findall(COMMENT_OR_STRING.sub(" ", text)):
            if not REPORTS_FAILURE.search(statement):
                yield f"{name} has a switch with a silent default"


if __name__ == "__main__":
    sys.exit("\n".join(faults_in(read_sources(Path(__file__).parents[2]))) or None)
