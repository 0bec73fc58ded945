"""Lists the loops of the NEON kernels, and fails if one does its arithmetic a lane at a time."""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass

SCALAR_FLOAT = re.compile(r"(f(add|sub|mul|div|sqrt|min|max|c?cmp|csel|cvtz)\w*|.cvtf) [sdwx]\d")
VECTOR = re.compile(r"\b(v\d+\.|q\d+)")
BRANCH = re.compile(r"(b|b\.\w+|cbn?z|tbn?z) (?:.*, )?([0-9a-f]+) <")


@dataclass(frozen=True)
class Loop:
    """Without the loops inside it."""

    code: list[str]

    def matching(self, pattern: str | re.Pattern[str]) -> int:
        return sum(bool(re.search(pattern, line)) for line in self.code)


def functions(disassembly: str) -> Iterator[tuple[str, dict[int, str]]]:
    for name, body in re.findall(r"^[0-9a-f]+ <(.+)>:\n((?:.+\n)+)", disassembly, re.MULTILINE):
        lines = re.findall(r"^ *([0-9a-f]+):\s+(.+)", body, re.MULTILINE)
        yield name, {int(address, 16): " ".join(text.split()) for address, text in lines}


def successors(code: dict[int, str]) -> dict[int, list[int]]:
    graph = {}
    for address, text in code.items():
        branch = BRANCH.match(text)
        targets = [int(branch[2], 16)] if branch else []
        if text.split()[0] not in ("b", "br", "ret"):
            targets.append(address + 4)
        graph[address] = [target for target in targets if target in code]
    return graph


def reachable(graph: dict[int, list[int]], start: int, within: set[int]) -> set[int]:
    seen: set[int] = set()
    pending = [start]
    while pending:
        fresh = within.intersection(graph[pending.pop()]) - seen
        seen |= fresh
        pending += fresh
    return seen


def loops(code: dict[int, str]) -> list[Loop]:
    """A loop is a strongly connected set. Those inside it are what remains without its way in."""
    forward = successors(code)
    backward: dict[int, list[int]] = {address: [] for address in code}
    for address, targets in forward.items():
        for target in targets:
            backward[target].append(address)
    found = []

    def search(region: set[int]) -> set[int]:
        looping: set[int] = set()
        for start in sorted(region):
            if start in looping or all(source < start for source in backward[start]):
                continue
            body = reachable(forward, start, region) & reachable(backward, start, region)
            if body:
                entries = [a for a in body if not body.issuperset(backward[a])]
                own = body - search(body - {min(entries, default=start)})
                found.append(Loop([code[address] for address in sorted(own)]))
                looping |= body
        return looping

    search(set(code))
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("object", help="kernels/neon.c, compiled")
    parser.add_argument("--objdump", default="aarch64-linux-gnu-objdump")
    options = parser.parse_args()
    command = [options.objdump, "--disassemble", "--no-show-raw-insn", options.object]

    print("| Kernel | Loops | Instructions | Stack stores | Stack loads | Scalar float |")
    print("|---|--:|--:|--:|--:|--:|")
    rows, suspects = 0, []
    for name, code in functions(subprocess.check_output(command, text=True)):
        vector_loops = [loop for loop in loops(code) if loop.matching(VECTOR)]
        if not vector_loops:
            continue
        main_loop = max(vector_loops, key=lambda loop: loop.matching(VECTOR))
        scalar = max(loop.matching(SCALAR_FLOAT) for loop in vector_loops)
        stores, loads = (main_loop.matching(rf"^{op}\w* [q{{].*\[sp") for op in ("st", "ld"))
        cells = (len(vector_loops), len(main_loop.code), stores, loads, scalar)
        print(f"| `{name.removeprefix('kernel_')}` |", " | ".join(map(str, cells)), "|")
        rows += 1
        # An operation that has been split into lanes shows as four of one instruction.
        for loop in vector_loops:
            operations = [line.split()[0] for line in loop.code if SCALAR_FLOAT.match(line)]
            suspects += [f"{name}: {op}" for op in set(operations) if operations.count(op) >= 4]
    if suspects or rows == 0:
        print("Scalar arithmetic in a vector loop:" if rows else "No vector loops", *suspects)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
