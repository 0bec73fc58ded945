"""Curl noise, meshes, and worlds with many colliders or emitters."""

import functools

from .programs import Round, measured, need_modules, scene
from .rows import (
    AT_LEAST,
    AT_MOST,
    Contest,
    Entry,
    Measure,
    Row,
    Target,
    ratio,
    speedup,
    two_processes,
)

SMOKE = Contest("smoke", "A million particles in curl noise", "Million particle-steps a second")
DROPS = "Million drop-steps a second"
RAIN = Contest("rain", "A million drops die where they land on 100,352 triangles", DROPS)
HAIL = Contest("hail", "100,000 drops bounce and slide on 100,352 triangles", DROPS)


def smoke_command(turn: Round, threads: int = 1, isa: str = "auto") -> tuple[str, ...]:
    size = f"--set=emitters.0.count={turn.particles(1_000_000)}"
    smoke = (scene("smoke"), size, f"--isa={isa}")
    return turn.bench(*smoke, warmup=1, steps=10, seconds=0.7, threads=threads)


def smoke(threads: int = 1, isa: str = "auto") -> Measure:
    return lambda turn: measured(turn, smoke_command(turn, threads, isa)).rate


@functools.cache
def warp(turn: Round) -> float:
    need_modules("warp")
    size = f"--particles={turn.particles(1_000_000)}"
    return float(turn.probe("warp_smoke", size)["items_per_second"])


def drops(contest: Contest, who: str) -> Measure:
    def measure(turn: Round) -> float:
        turn.need_built_in("Bullet")
        return turn.rate(f"mesh/{contest.key}/{who}")

    return measure


def on_a_mesh(contest: Contest, work: str) -> list[Row]:
    ours, theirs = drops(contest, "motes"), drops(contest, "bullet")
    return [
        Target(work, ratio(ours, theirs), AT_LEAST, 10, "x Bullet"),
        Entry(contest, "motes", ours),
        Entry(contest, "Bullet", theirs),
    ]


def many_emitters(kind: str) -> Target:
    measure = speedup(f"emitters/{kind}/1000", f"emitters/{kind}/1")
    return Target(f"1,000 emitters of 200, {kind}", measure, AT_LEAST, 0.5, "x one emitter's rate")


def rows() -> list[Row]:
    scaling = ratio(smoke(2), two_processes(smoke_command))
    surrounded = speedup("fountain/motes/substeps:1/threads:1", "fountain/surrounded")
    return [
        Target("smoke, vectorised", ratio(smoke(), smoke(isa="scalar")), AT_LEAST, 5, "x scalar"),
        Target("smoke, against Warp", ratio(smoke(), warp), AT_LEAST, 20, "x its curlnoise"),
        Target("smoke, scaling to 2 threads", scaling, AT_LEAST, 0.9, "x two processes"),
        Entry(SMOKE, "motes", smoke()),
        Entry(SMOKE, "motes", smoke(2), threads=2),
        Entry(SMOKE, "Warp", warp),
        *on_a_mesh(RAIN, "rain on a mesh, dying on contact"),
        *on_a_mesh(HAIL, "hail on a mesh, bouncing"),
        Target("fountain among 100 far colliders", surrounded, AT_MOST, 1.2, "x its time alone"),
        many_emitters("flying"),
        many_emitters("flowing"),
    ]
