"""The table of truths. Each holds for any scene that its row allows."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import births
import bits
import conservation
import events
import timing
import walls
from probe import Fault, Refused
from scenes import Dice, shrink
from seeds import describe


@dataclass(frozen=True)
class Truth:
    check: Callable  # of a scene and dice. It raises a Fault, and may change the scene
    seeds: int  # in the quick run
    without: tuple[str, ...] = ()  # patterns for what Dice is to leave out
    prepare: Callable | None = None  # changes the scene, before any shrinking
    abundance: tuple[int, ...] = (1,)  # factors on births, for the seeds in turn
    effects: bool = False  # whether its check can follow the particles of effects
    ruled: float = 0.4  # the share of its scenes that have rules


CAPACITIES = ("capacity", "emitters.capacity")
CONTACTS = ("contacts", "emitters.material")
# These magnify the smallest difference.
CHAOTIC = ("colliders", *CONTACTS, "links", "emitters.agent", "forces.decay", "rules", *CAPACITIES)
UNSEEN = ("rule fault",)  # it removes particles with no event
DRIFT = ("colliders.velocity", "colliders.angular_velocity")

TRUTHS = {
    "one_result": Truth(bits.one_result, 24, abundance=(1,) * 11 + (40,), effects=True),
    "one_result_among_colliders": Truth(
        partial(bits.one_result, seconds=0.5),
        4,
        ("contacts", "links", "emitters.(agent|prewarm)", *CAPACITIES),
        bits.add_colliders,
        abundance=(15,),
    ),
    "one_result_with_rules": Truth(
        bits.one_result, 12, abundance=(1,) * 5 + (15,), effects=True, ruled=1
    ),
    "shards_add_up": Truth(
        bits.shards_add_up, 10, ("emitters.(parent|agent)", *CONTACTS, "links", *CAPACITIES)
    ),
    "written_frames": Truth(bits.written_frames, 20, effects=True),
    "advanced_frames": Truth(bits.advanced_frames, 12, effects=True),
    "births_add_up": Truth(births.births_add_up, 30, ("emitters.prewarm", "links", *UNSEEN)),
    "frames_hold_the_living": Truth(
        events.frames_hold_the_living,
        12,
        ("emitters.prewarm", "links", *UNSEEN),
    ),
    "watching_changes_nothing": Truth(events.watching_changes_nothing, 12, ("emitters.events",)),
    "nothing_crosses": Truth(
        walls.nothing_crosses,
        24,
        (
            r"colliders\[(plane|heightfield)\]",
            "colliders.container",
            "keyed colliders.*",
            *DRIFT,
            "rule (position|time_scale.*)",
        ),
        walls.add_wall,
    ),
    "momentum_is_kept": Truth(
        conservation.momentum_is_kept, 30, conservation.OPEN, conservation.isolate
    ),
    "no_energy_is_gained": Truth(
        conservation.no_energy_is_gained,
        30,
        (*conservation.OPEN, *conservation.LOADED),
        conservation.box_in,
    ),
    "contacts_come_in_pairs": Truth(
        events.contacts_come_in_pairs, 12, ("emitters.prewarm",), events.add_contacts
    ),
    "halving_the_step": Truth(
        timing.halving_the_step, 20, (*CHAOTIC, "emitters.prewarm"), timing.one_kind_of_birth
    ),
    "moving_by_hand": Truth(
        timing.moving_by_hand,
        16,
        (*CHAOTIC, "time.(scale|smoothing_ms)"),
        timing.add_paddle,
    ),
    "moves_are_kept": Truth(timing.moves_are_kept, 12),
    "prewarm_is_running": Truth(
        timing.prewarm_is_running,
        30,
        (
            "emitters.prewarm",
            "capacity",
            "keyed forces.evolution",
            "rule (time|id|kill|fault)",
            *DRIFT,
        ),
    ),
}


def draw(truth, seed):
    dice = Dice(seed, "|".join(truth.without + (() if truth.effects else ("effects",))))
    dice.abundance = truth.abundance[seed % len(truth.abundance)]
    dice.ruled = truth.ruled
    scene = dice.scene()
    if truth.prepare:
        truth.prepare(scene, dice)
    return scene


def verify(truth, seed):
    """Fails with the smallest scene that has the same fault."""

    def fault_of(scene):
        try:
            truth.check(copy.deepcopy(scene), Dice(seed))
        except (Fault, Refused) as fault:
            return fault
        return None

    def has_it(scene):
        try:
            other = fault_of(scene)
        except (LookupError, ValueError):  # the check needs what has been left out
            return False
        return other is not None and other.args[0] == fault.args[0]

    scene = draw(truth, seed)
    if fault := fault_of(scene):
        scene = shrink(scene, has_it)
        raise AssertionError(describe(seed, "\n".join(fault_of(scene).args), scene))
