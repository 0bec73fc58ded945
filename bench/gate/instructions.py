"""Counts instructions for each particle-step under callgrind, and fails on a rise of over 5%."""

import argparse
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
LIMIT = 0.05

# glibc picks memcpy and its kin by CPU and cache size. This leaves it only the SSE2 ones, which
# every x86-64 has, and none of their size-dependent paths.
TUNABLES = (
    "glibc.cpu.hwcaps=-AVX512F,-AVX2,-AVX,-AVX_Fast_Unaligned_Load,-FMA,-FMA4,-ERMS,-FSRM,-SSSE3",
    "glibc.cpu.x86_non_temporal_threshold=0x4000000",
)


@dataclass(frozen=True)
class Case:
    scene: str  # from bench/scenes
    settings: tuple[str, ...]
    warmup: int = 2
    calls: int = 4
    substeps: int = 1  # 0 exports instead of stepping
    isa: str = "avx2"

    def command(self, workload: Path) -> list[str]:
        scene = HERE.parent / "scenes" / f"{self.scene}.yaml"
        words = (workload, scene, self.isa, self.warmup, self.calls, self.substeps)
        return [*map(str, words), *self.settings]


@dataclass(frozen=True)
class Program:
    """One of bench/game. Valgrind hides AVX-512, so it takes the AVX2 kernels."""

    name: str
    arguments: str

    def command(self, workload: Path) -> list[str]:
        return [str(workload.parents[1] / "game" / self.name), *self.arguments.split()]


def gallery(name: str, warmup: int, calls: int, *settings: str) -> Case:
    return Case(f"../../examples/scenes/{name}", settings, warmup, calls)


def hills() -> str:
    """A collider of 2,048 triangles."""
    side = range(33)
    heights = [[round(math.sin(0.7 * x) * math.cos(0.5 * z), 2) for x in side] for z in side]
    shape = {"type": "heightfield", "size": [16, 0.5, 16], "heights": heights}
    return json.dumps({**shape, "restitution": 0.5, "friction": 0.2})


FREE = ("emitters.0.count=20000",)
SPRAY = ("emitters.0.rate=4000",)
HAIL = "{count: 2000, radius: 0.01, shape: {type: box, position: [0, 0.6, 0], size: [14, 0, 14]}}"
SKIRMISH = "1 0.1 40 50 20"  # 40 effects, and 20 frames after 50
CASES: dict[str, Case | Program] = {
    "ballistic": Case("ballistic", FREE),
    "ballistic/substeps:8": Case("ballistic", FREE, substeps=8),
    "ballistic/sse2": Case("ballistic", FREE, isa="sse2"),
    "export": Case("ballistic", FREE, substeps=0),
    # Long enough for tiles to close their gaps several times.
    "fountain": Case("fountain", SPRAY, warmup=240, calls=120),
    "fountain/substeps:4": Case("fountain", SPRAY, warmup=240, calls=30, substeps=4),
    "busy_fountain": Case("busy_fountain", SPRAY, warmup=240, calls=48),
    "busy_fountain/substeps:8": Case("busy_fountain", SPRAY, warmup=240, calls=6, substeps=8),
    "game/instances": Program("game_instances", SKIRMISH),
    "game/emitters": Program("game_emitters", SKIRMISH),
    "spawn": Program("spawn_bench", "4"),  # for each instance
    "gallery/debris": gallery(
        "debris", 30, 10, "emitters.surge.rate=5000", "emitters.fingers.rate=100"
    ),
    "gallery/rain": gallery("rain", 2, 6, "emitters.0.rate=1500"),
    "gallery/sparks": gallery("sparks", 90, 30),
    "gallery/smoke": gallery("smoke", 2, 10, "emitters.0.rate=500"),
    "gallery/fireworks": gallery("fireworks", 150, 10),
    "rule/flight": Case("rule_flight", FREE),
    "rule/swirl": Case("rule_swirl", FREE),
    "smoke": Case("smoke", FREE),
    "mesh": Case("fountain", ("emitters.0.rate=1000", f"colliders.0={hills()}"), 200, 30),
    # All of them near the mesh, bouncing or sliding.
    "mesh/hail": Case("fountain", (f"emitters.0={HAIL}", f"colliders.0={hills()}"), 30, 20),
    "contacts": Case(
        "pile",
        ("emitters.0.shape.counts=[12, 4, 12]", "emitters.0.shape.position=[6.5, 2.2, 6.5]"),
        warmup=20,
        calls=16,
    ),
    "sand": gallery("sand", 60, 6),
    "water": Case(
        "water",
        ("emitters.0.shape.counts=[12, 4, 12]", "emitters.0.shape.position=[6.5, 2.2, 6.5]"),
        warmup=20,
        calls=8,
    ),
    "links": Case("cloth", ("links.0.columns=40", "links.0.rows=40"), warmup=6),
    "crowd": Case(
        "crossing", tuple(f"emitters.{e}.shape.counts=[14, 1, 14]" for e in range(4)), 12, 8
    ),
}


def count(workload: Path, case: Case | Program) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [
            *("valgrind", "--quiet", "--tool=callgrind", "--callgrind-out-file=counts"),
            "--toggle-collect=motes_counted_work",
            *case.command(workload),
        ]
        environment = {
            "PATH": os.environ["PATH"],
            "GLIBC_TUNABLES": ":".join(TUNABLES),
            "LD_BIND_NOW": "1",
        }
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode != 0:
            raise RuntimeError(f"{case} did not run under valgrind: {done.stderr}")
        total = re.search(r"^totals: (\d+)", (Path(folder) / "counts").read_text(), re.MULTILINE)
    if not total or int(total[1]) == 0:
        raise RuntimeError(f"callgrind counted nothing; has {workload} been stripped?")
    return round(int(total[1]) / int(json.loads(done.stdout)["items"]), 3)


def judge(baseline: dict[str, float], counts: dict[str, float]) -> bool:
    """Prints the table, and returns whether all passed."""
    passed = True
    print(f"{'instructions a particle-step':30}{'baseline':>10}{'now':>10}{'change':>9}")
    for name, now in counts.items():
        before = baseline.get(name, math.nan)
        change = now / before - 1
        note = "  faster: update the baseline to keep this" if change < -LIMIT else ""
        if not change <= LIMIT:
            passed = False
            note = "  FAILED" if name in baseline else "  FAILED: it has no baseline"
        print(f"{name:30}{before:10.3f}{now:10.3f}{change:+9.1%}{note}")
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", type=Path, help="the gate_workload program")
    parser.add_argument("--update", action="store_true", help="make these counts the baseline")
    parser.add_argument("--baseline", type=Path, default=HERE / "baseline.json")
    parser.add_argument("--only", action="append", choices=CASES, help="may repeat")
    options = parser.parse_args()

    workload = options.workload.resolve()
    build = subprocess.check_output([workload, "--build"], text=True).strip()
    baselines = json.loads(options.baseline.read_text()) if options.baseline.exists() else {}
    names = options.only or list(CASES)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(lambda name: count(workload, CASES[name]), names)
        counts = dict(zip(names, results, strict=True))

    baseline = baselines.get(build, {})
    if options.update:
        kept = {name: value for name, value in baseline.items() if name in CASES}
        baselines[build] = kept | counts
        options.baseline.write_text(json.dumps(baselines, indent=2, sort_keys=True) + "\n")
        judge(counts, counts)
        print(f"Saved as the baseline for {build}.")
        return 0
    if judge(baseline, counts):
        return 0
    print(f"If that is as it should be for {build}, run: scripts/gate --update")
    return 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, RuntimeError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
