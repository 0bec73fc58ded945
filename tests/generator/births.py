"""Births equal the integral of their rate."""

import numpy as np
from bits import step_rate
from events import report
from keyframes import values_at
from probe import EVENT_KINDS, Fault, run

_TICK = 1e-4  # of the integrals, s


def _timeline(emitter, seconds):
    """The middle of each tick, the emitter's own time that passes in it, and whether it emits."""
    times = (np.arange(round(seconds / _TICK)) + 0.5) * _TICK
    passing = values_at(emitter.get("time_scale", 1), times)[:, 0] * _TICK
    own = np.cumsum(passing) - passing / 2
    emits = (passing > 0) & (own >= emitter.get("start", 0)) & (own < emitter.get("stop", np.inf))
    return times, passing, emits


def _bursts_by(emitter, time):
    total = 0
    for burst in emitter.get("bursts", []):
        since = time - burst.get("time", 0)
        repeats = since // burst["interval"] + 1 if "interval" in burst else 1
        total += burst["count"] * min(repeats, burst.get("times", np.inf)) * (since >= 0)
    return total


def _of_root(emitter, seconds):
    times, passing, emits = _timeline(emitter, seconds)
    path = emitter.get("shape", {}).get("position", [0, 0, 0])
    legs = values_at(path, times + _TICK / 2) - values_at(path, times - _TICK / 2)
    travel = np.linalg.norm(legs, axis=1)
    travel[travel > 0.05] = 0  # a jump leaves no trail
    flow = values_at(emitter.get("rate", 0), times)[:, 0] * passing
    flow += values_at(emitter.get("per_meter", 0), times)[:, 0] * travel
    steady = emitter.get("count", 0) + flow[emits].sum()
    # Each of the two flows is rounded down.
    least = steady * 0.99 - 2 + _bursts_by(emitter, max(passing.sum() - 1e-3, 0))
    return least, steady * 1.01 + 0.5 + _bursts_by(emitter, passing.sum() + 1e-3)


def _of_child(emitter, seconds, events):
    times, passing, emits = _timeline(emitter, seconds)
    kinds = [EVENT_KINDS[name] for name in emitter.get("triggers", [])]
    ticks = (events["time"] / _TICK).astype(int)
    fired = ticks[np.isin(events["kind"], kinds)]
    # Within a step, `start` and `stop` are placed as if the time scale were steady.
    reach = 100 if isinstance(emitter.get("time_scale"), dict) else 2
    near = [emits[max(tick - reach, 0) : tick + reach] for tick in fired]
    # Like a root's `count`, births at time 0 do not wait for the emitter's clock.
    near = [[True, *ticks] if tick == 0 else ticks for tick, ticks in zip(fired, near, strict=True)]
    count = emitter.get("count", 0)

    accrued = np.cumsum([0, *(values_at(emitter.get("rate", 0), times)[:, 0] * passing * emits)])
    births = ticks[events["kind"] == EVENT_KINDS["birth"]]
    deaths = ticks[events["kind"] == EVENT_KINDS["death"]]
    trail = (accrued[-1] - accrued.take(births, mode="clip")).sum()
    trail -= (accrued[-1] - accrued.take(deaths, mode="clip")).sum()
    # Each parent's trail is rounded at random, with a deviation of half a birth at most.
    slack = min(2.5 * len(births) ** 0.5, len(births)) * (trail > 0) + 0.01 * trail
    return (
        count * sum(map(all, near)) + trail - slack,
        count * sum(map(any, near)) + trail + slack,
    )


def births_add_up(scene, dice):
    report(scene, EVENT_KINDS)
    for emitter in scene["emitters"]:
        if "parent" in emitter:
            emitter.pop("per_meter", None)  # no event tells how far a parent has gone
    steps = round(dice.uniform(0.3, 1.4) * step_rate(scene))
    seconds = float(steps / step_rate(scene))
    counts, events = run(scene, [f"step {steps}", "counts", "events"])
    names = [emitter["name"] for emitter in scene["emitters"]]
    for place, (emitter, row) in enumerate(zip(scene["emitters"], counts, strict=True)):
        if "parent" in emitter:
            parents = events[events["emitter"] == names.index(emitter["parent"])]
            least, most = _of_child(emitter, seconds, parents)
        else:
            least, most = _of_root(emitter, seconds)
        due = int(row["born"] + row["refused"])
        figures = f"{emitter['name']} after {steps} steps"
        if not least <= due <= most and {"count", "rate", "bursts", "per_meter"} & set(emitter):
            raise Fault("births miss their integral", figures, f"{due}, not {least} to {most}")
        kinds = np.bincount(events["kind"][events["emitter"] == place], minlength=5)
        born, died = kinds[EVENT_KINDS["birth"]], kinds[EVENT_KINDS["death"]]
        if (born, born - died) != (row["born"], row["alive"]):
            raise Fault("events do not add up", figures, f"{born} and {died} against {row}")
        if row["refused"] and "capacity" not in {*emitter, *scene}:
            raise Fault("births are refused with no capacity", figures)
