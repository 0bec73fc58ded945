"""The part of motes_bench that the performance page shows, and its tables."""

from collections.abc import Iterable

from .programs import Report, Round
from .tables import number, table

Suite = dict[str, Report]

KEPT = (
    "items_per_second",
    "bytes_per_second",
    "flops_per_second",
    "of_memory_limit",
    "of_arithmetic_limit",
)


def measure(turn: Round) -> Suite:
    sweeps = "ballistic/(motes/substeps|particles):.*"
    runs = turn.suite(f"limit/.*|scene/.*|{sweeps}", 0.2), turn.suite("kernel/.*", 0.02)
    return {
        row["name"]: {key: row[key] for key in KEPT if key in row}
        for run in runs
        for row in run["benchmarks"]
    }


def parts(suite: Suite, kind: str, index: int) -> list[str]:
    """The values that a part of the names takes, in the order that they ran."""
    return list(dict.fromkeys(n.split("/")[index] for n in suite if n.startswith(f"{kind}/")))


def cell(suite: Suite, name: str, key: str = "items_per_second", scale: float = 1e-6) -> str:
    value = suite.get(name, {}).get(key)
    return "" if value is None else number(value * scale)


def limits(suite: Suite) -> str:
    def cells(limit: str, key: str) -> Iterable[str]:
        return (cell(suite, f"limit/{limit}/threads:{n}", key, 1e-9) for n in (1, 2))

    return table(
        ["Limit", "1 thread", "2 threads"],
        [
            ["Memory, GB/s read and written", *cells("memory", "bytes_per_second")],
            ["Arithmetic, Gflop/s", *cells("arithmetic", "flops_per_second")],
        ],
    )


def scenes(suite: Suite) -> str:
    isas = parts(suite, "scene", 2)

    def cells(scene: str) -> list[str]:
        best = f"scene/{scene}/{isas[-1]}/threads:"
        return [
            scene,
            *(cell(suite, f"scene/{scene}/{isa}/threads:1") for isa in isas),
            cell(suite, best + "2"),
            cell(suite, best + "1", "bytes_per_second", 1e-9),
            cell(suite, best + "1", "of_memory_limit", 100),
            cell(suite, best + "1", "of_arithmetic_limit", 100),
        ]

    shares = ["GB/s", "% of memory limit", "% of arithmetic limit"]
    titles = ["Scene", *isas, f"{isas[-1]}, 2 threads", *shares]
    return table(titles, map(cells, parts(suite, "scene", 1)))


def kernels(suite: Suite) -> str:
    isas = parts(suite, "kernel", 2)
    return table(
        ["Kernel", *isas],
        (
            [f"`{kernel}`", *(cell(suite, f"kernel/{kernel}/{isa}") for isa in isas)]
            for kernel in parts(suite, "kernel", 1)
        ),
    )


def sweep(suite: Suite, prefix: str, threads: int) -> dict[int, float]:
    """Million particle-steps a second, by the number that follows the prefix."""
    return {
        int(name.removeprefix(prefix).split("/")[0]): row["items_per_second"] * 1e-6
        for name, row in suite.items()
        if name.startswith(prefix) and name.endswith(f"/threads:{threads}")
    }
