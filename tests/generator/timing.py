"""Truths about time: the step, the host's frames and a prewarm leave no mark on a result."""

import copy
import re

import numpy as np
from bits import expect_same, frame_times, step_rate
from keyframes import delayed
from probe import Fault, run


def expect_near(what, a, b, tolerance):
    """Ids may differ, so each particle is compared with the nearest of its emitter. A few may be
    born or die just as the time is up."""
    for emitter in np.union1d(a["emitter"], b["emitter"]):
        ours, theirs = (
            np.column_stack([rows["position"], rows["velocity"] / 4, rows["age"]])
            for rows in (a[a["emitter"] == emitter], b[b["emitter"] == emitter])
        )
        spare = 3 + len(ours) // 25
        if abs(len(ours) - len(theirs)) > spare:
            raise Fault(f"{what} changes a count", f"{len(ours)} against {len(theirs)}")
        if len(ours) > spare:
            sample = ours[:: 1 + len(ours) // 200]
            errors = [np.linalg.norm(theirs - row, axis=1).min() for row in sample]
            error = sorted(errors)[-4 - len(sample) // 25]
            if error > tolerance:
                raise Fault(f"{what} moves particles", f"those of emitter {emitter} by {error}")


def one_kind_of_birth(scene, dice):
    """Draws are dealt out kind by kind and parent by parent within a step, and a trail's phase
    follows its parent's id. Without these, any step gives each particle the same values."""
    by_name = {emitter["name"]: emitter for emitter in scene["emitters"]}
    for emitter in scene["emitters"]:
        kinds = [kind for kind in ("rate", "per_meter", "bursts") if kind in emitter]
        for kind in dice.sample(kinds, max(len(kinds) - 1, 0)):
            del emitter[kind]
        if "bursts" in emitter:
            del emitter["bursts"][1:]
        if "parent" in emitter:
            for name in ("shape", "spread", "speed", "velocity", "life", "radius"):
                emitter.pop(name, None)
            emitter["velocity"] = [1, 2, 0.5]
            parent = by_name[emitter["parent"]]
            if {"parent", "rate", "per_meter", "bursts"} & set(parent):
                emitter.pop("rate", None)
                emitter.pop("per_meter", None)


def halving_the_step(scene, _):
    results = []
    for rate in (256, 512):
        scene["time"] = {"step_rate": rate}
        results += run(scene, [f"step {rate * 29 // 32}", "particles 1"])
    expect_near("halving the step", *results, 0.08)


def add_paddle(scene, dice):
    one_kind_of_birth(scene, dice)
    if scene.get("lock") == "x":
        scene["lock"] = "z"  # the hand moves along x
    paddle = {"type": "plane", "name": "c0", "normal": [1, 0.2, 0], "restitution": 0.5}
    scene["colliders"] = [{**paddle, "position": [-1.5, 0, 0]}]


def _hand(scene, dice):
    """Picks an object, and returns a host loop for any frame times that moves it steadily."""
    kind = dice.choice([kind for kind in ("emitters", "forces", "colliders") if kind in scene])
    item = scene[kind][0]
    placed = item.setdefault("shape", {}) if kind == "emitters" else item
    placed["position"] = [-1.5, 0, 0]
    placed.pop("from", None)
    velocity = np.array([dice.uniform(1, 8), dice.uniform(-1, 1), dice.uniform(-1, 1)])

    def loop(times):
        places = np.outer(np.cumsum(times), velocity) + placed["position"]
        return [
            f"move {kind} {item['name']} {x} {y} {z} {time} advance {time}"
            for time, (x, y, z) in zip(times, places, strict=True)
        ]

    return loop


def moving_by_hand(scene, dice):
    """Moves at a steady speed give the same result at any frame rate."""
    loop, steps, results = _hand(scene, dice), round(0.9 * step_rate(scene)), []
    for _ in range(2):
        times = frame_times(dice, float((steps + 0.25) / step_rate(scene)))
        results += run(scene, [*loop(times), f"until {steps}", "particles 1"])
    expect_near("the frame rate", *results, 0.01)


def moves_are_kept(scene, dice):
    """A snapshot and a replay keep the moves under way, also where a hitch drops steps."""
    times = frame_times(dice, 0.7)
    times[dice.randrange(len(times))] = 0.3
    frames, looks = _hand(scene, dice)(times), ["state", "particles 0.5", "snapshot"]
    found = run(scene, [*frames, *looks, "replay", *looks[:-1]], "scalar 1")
    expected = found[: len(looks)]
    expect_same("a replay of moves", looks[:-1], expected[:-1], found[len(looks) :])
    for place in dice.sample(range(len(frames)), 5):
        way = dice.choice(["fork", "rollback 3"])
        frames[place] = frames[place].replace("advance", f"{way} advance")
    expect_same("a restore among moves", looks, expected, run(scene, [*frames, *looks]))


def prewarm_is_running(scene, dice):
    """With a step of a power of two, keyframes can be put off by the prewarm without rounding."""
    scene["time"] = {"step_rate": 64}
    # Noise replays its first seconds after a prewarm, and a turn is cut up at times that do round.
    differs_later = re.search(r"'evolution'|'rotation': {'keys'", str(scene))
    steps, later = dice.randint(1, 50), 0 if differs_later else 12
    if re.search("'contacts'|'material'", str(scene)):
        steps += -steps % 8  # islands may fall asleep at every eighth of the world's steps
    if "'agent'" in str(scene):
        steps += -steps % 24  # walkers take turns to look about, in rounds that divide this
    if any("birth" in emitter.get("triggers", []) for emitter in scene["emitters"]):
        # Children of the first births are placed as the emitter is added, among the colliders of
        # time 0. So these must not yet move then.
        scene["colliders"] = delayed(scene, 1 / 64).get("colliders", [])
    warm = copy.deepcopy(scene)
    for emitter in warm["emitters"]:
        if "parent" not in emitter or dice.random() < 0.5:
            emitter["prewarm"] = steps / 64
    looks = ["counts", "particles 1"]
    expected = run(delayed(scene, steps / 64), [f"step {steps + later}", *looks])
    found = run(warm, [f"step {later}", *looks])
    for readings in (expected, found):
        readings[1] = readings[1].copy()
        readings[1]["id"] = 0  # independent emitters are prewarmed one after another
    expect_same("a prewarm", looks, expected, found)
