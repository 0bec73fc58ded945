"""No key is accepted and then ignored.

A trial gives one key two values in one context, and expects two results. A value can be neutral by
chance, so a trial fails only if several scenes in a row show no change.
"""

import copy
import re
import zlib
from dataclasses import dataclass

from assets import TUNED
from keys import key_of
from probe import Refused, frames, run
from scenes import Dice, clashes, is_keyed, mend, slots_of
from seeds import describe
from slots import Slot, all_slots

_TRIES = 16

# The key under trial belongs to the last item of its list. Patches reach that item by `emitter`,
# `force`, `collider`, `link` or `effect`; they set what is missing, and None takes a key out.
STAGE = {
    "motes": 1,
    "emitters": [
        {
            "name": "e0",
            "count": 12,
            "rate": 30,
            "shape": {"type": "box", "size": [2, 1, 2]},
            "velocity": {"min": [-3, -3, -3], "max": [3, 3, 3]},
            "life": {"min": 0.4, "max": 1.2},
            "radius": 0.1,
        }
    ],
    "forces": [{"type": "gravity"}],
    "colliders": [{"type": "plane", "position": [0, -1, 0], "restitution": 0.5, "friction": 0.3}],
}
_ELDER = {**STAGE["emitters"][0], "color": [1, 0.5, 0.2], "rate": 6, "count": 6}
_PATH = {"keys": [[0, [0, 0, 0], "linear"], [1, [2, 1, 1], "linear"]]}

# What a key may need to be more than neutral, as `spread` needs a speed.
SUPPLIES = {
    "camera": {"camera": {"position": [0, 1, 7], "target": [0, 0.5, 0]}},
    "contacts": {"contacts": {}},
    "drowsy": {"contacts": {"sleep_speed": 8, "sleep_time": 0.05}},
    "elastic": {"contacts": {"restitution": 0.7}},
    "elders": {"elders": True},
    "events": {"emitter": {"events": ["birth"]}},
    "falloff": {"force": {"falloff": {"radius": 3}}},
    "glow": {"emitter": {"preview": {"style": "glow"}}},
    "goal": {"emitter": {"agent": {"goal": {"point": [1, 0, 0.5]}}}},
    "grip": {"collider": {"friction": 0.5}},
    "heap": {"emitter": {"radius": 0.25}},
    "lattice": {"emitter": {"shape": {"counts": [2, 2, 2]}}},
    "level": {
        "emitter": {"agent": {"goal": {"point": [2, -1, 0.5]}, "speed": 2}},
        "colliders": [
            {"type": "plane", "position": [0, -0.6, 0], "normal": [0.3, 1, 0]},
            {"type": "box", "position": [0.6, -0.8, 0], "size": [0.5, 0.6, 2]},
            {"type": "box", "position": [1, 0.7, -1], "size": [1, 0.2, 2]},
        ],
    },
    "liquid": {"emitter": {"material": {"liquid": True}}},
    "many": {"emitter": {"rate": 400, "count": 120}},
    "masks": {"emitter": {"contact_mask": 1}},
    "mirror": {"collider": {"type": "plane"}},
    "no_floor": {"colliders": None},
    "octaves": {"force": {"octaves": 2}},
    "origin": {"origin": [0.3, 0.2, 0.1]},
    "rebound": {"collider": {"restitution": 0.5}},
    "short": {"link": {"length": 0.1}},
    "speed": {"emitter": {"speed": 2}},
    "springy": {"link": {"stiffness": 80}},
    "travel": {"emitter": {"shape": {"position": _PATH}}},
    "tuned": {"emitter": TUNED},
    "tuned_effect": {"effect": {"file": "tuned.json"}},
    "walkers": {"emitter": {"agent": {"goal": {"point": [1, 0, 0.5]}}}},
}


def _child(**births):
    return {"elders": True, "emitter": {"parent": "p0", "count": None, "rate": None, **births}}


# A key is also tried beside each other key of its map, plain and with keyframes.
CONTEXTS = {
    "alone": {},
    "on births": _child(triggers=["birth"], count=2),
    "on impacts": _child(triggers=["collision"], count=2),
    "on deaths": _child(triggers=["death"], count=3),
    "in a trail": _child(rate=8),
    "with contacts": {"contacts": {}},
    "in a chain": {"links": [{"type": "chain", "emitter": "e0", "count": 5, "pins": ["first"]}]},
    "of walkers": {"emitter": {"agent": {"type": "walker", "goal": {"point": [1, 0, 1]}}}},
    "of a flock": {"emitter": {"agent": {"type": "flock"}}},
    "in 2D": {"lock": "z"},
    "prewarmed": {"emitter": {"prewarm": 0.3}},
    "slowed": {"emitter": {"time_scale": 0.6}},
    "by Verlet": {"integrator": "position_verlet"},
}

# Patterns for the trials in which no value can matter, and why.
NEUTRAL = {
    r"emitters.material.(res|fri|rol|coh)\S+ beside (liquid|viscosity)": "a liquid refuses them",
    r"integrator=\S+ with contacts": "the solver integrates its own particles",
    r"contacts.sleep_\S+ slowed": "nothing sleeps in slow motion",
    r"(crowd.(hor|step|hei|max|per)|navigation)\S+ of a flock": "these are for walkers",
    r"emitters.(events|triggers)=unreachable .*": "tests/crowd has goals that are cut off",
    r"emitters.triggers=arrival .*": "no parent here has a goal; tests/crowd has one",
    r"emitters.events=arrival (?!of walkers).*": "only agents arrive",
    r"colliders\S+response=slide of a flock": "birds turn away before they would bounce",
    r"emitters.shape\[disc].inner_radius\S+ in 2D": "edge on, a ring has the shadow of a disc",
    r"(forces\[vortex]|links\[hinge])\S+ in 2D": "the default axis lies in the plane",
    r"links\[hinge].m\S+ beside break_impulse": "it breaks before it reaches its limit",
}

_HOST_LOOP = [f"advance {time}" for time in (0.014, 0.011, 0.022, 0.0175, 0.3, 0.011, 0.14)]
_LOOK = ["state", "counts", "particles -1"]
OBSERVERS = {
    "state": lambda scene: [
        reading.tobytes()
        for reading in run(
            scene, [c for frame in _HOST_LOOP * 3 for c in (frame, *_LOOK)] + ["events"]
        )
    ],
    "picture": lambda scene: frames(
        {**scene, "preview": {"width": 40, "height": 24, **scene.get("preview", {})}},
        "--frames 18-18 --threads 1",
        "png",
    ),
}


def _merge(into, patch, overwrite):
    for name, value in patch.items():
        if value is None:
            into.pop(name, None)
        elif isinstance(value, dict) and not is_keyed(value) and "min" not in value:
            _merge(into.setdefault(name, {}), value, overwrite)
        elif overwrite or name not in into:
            into[name] = copy.deepcopy(value)


def _apply(scene, patch, overwrite=True):
    patch = dict(patch)
    if patch.pop("elders", False) and len(scene["emitters"]) == 1:
        scene["emitters"][:0] = [{**copy.deepcopy(_ELDER), "name": name} for name in ("p0", "p1")]
    for name in ("emitter", "force", "collider", "link", "effect"):
        if name in patch:
            _merge(scene[f"{name}s"][-1], patch.pop(name), overwrite)
    _merge(scene, patch, overwrite)


@dataclass(frozen=True)
class Trial:
    slot: Slot
    change: str  # "value", "keyframes", or the choice that is compared with the one before it
    context: str

    def __str__(self):
        return f"{self.slot}={self.change} {self.context}"

    def _map_in(self, scene, dice):
        """Makes the map that holds the key, with those that lead to it."""
        item, section = scene, ""
        for name in filter(None, self.slot.section.split(".")):
            slot = slots_of(section, item)[name]
            section = slot.path
            type_ = self.slot.type if section == self.slot.section else None
            if slot.holds == "list":
                if section != "emitters":
                    made = dice.item(section, 9, type_)
                    dice.put(slot, item, [*item.get(name, []), made])
                item = item[name][-1]
                continue
            if name not in item or (type_ and item[name].get("type") != type_):
                dice.put(slot, item, dice.map(section, type_))
            item = item[name]
        return item

    def _values(self, dice, item):
        slot = self.slot
        if self.change in slot.choices:
            pair = [slot.choices[slot.choices.index(self.change) - 1], self.change]
            return [[choice] for choice in pair] if slot.is_set else pair
        if self.change == "keyframes":
            keyed = dice.keyframes(slot, item)
            return keyed["keys"][0][1], keyed
        return None if slot.holds else dice.plain_value(slot, item), dice.plain_value(slot, item)

    def scenes(self, dice):
        scene, needs = copy.deepcopy(STAGE), key_of(self.slot).needs.split()
        scene["seed"] = dice.randrange(1000)
        _apply(scene, CONTEXTS.get(self.context, {}))
        sibling = re.fullmatch(r"beside (keyed )?(\w+)", self.context)
        if "elders" in needs or (sibling and self.slot.section in ("emitters", "links")):
            _apply(scene, SUPPLIES["elders"])
        dice.emitters = [emitter["name"] for emitter in scene["emitters"]]
        if self.slot.section == "emitters":
            dice.emitters.pop()
        item = self._map_in(scene, dice)
        for need in needs:
            _apply(scene, SUPPLIES[need])
        if sibling:
            other = slots_of(self.slot.section, item)[sibling[2]]
            dice.put(other, item, (dice.keyframes if sibling[1] else dice.plain_value)(other, item))
        dice.put(self.slot, item, dice.plain_value(self.slot, item))
        pair = []
        for value in self._values(dice, item):
            item[self.slot.name] = value
            if value is None:
                del item[self.slot.name]
            pair.append(mend(copy.deepcopy(scene)))
        return pair

    def verify(self, seed):
        observe = OBSERVERS[key_of(self.slot).seen]
        accepted, refusal = None, None
        for attempt in range(_TRIES):
            pair = self.scenes(Dice(f"{seed} {self} {attempt}", lean=True))
            try:
                if pair[0] != pair[1] and observe(pair[0]) != observe(pair[1]):
                    return
                accepted = pair if pair[0] != pair[1] else accepted
            except Refused as error:
                refusal = f"{self} is refused: {error}", *pair
        if accepted:
            raise AssertionError(describe(seed, f"{self} changes nothing", *accepted))
        if self.context == "alone":
            raise AssertionError(describe(seed, *refusal))


def _contexts(slot):
    siblings = slots_of(slot.section, {"type": slot.type}).values()
    others = [
        other
        for other in siblings
        if other != slot and other.name != "type" and not clashes(slot, other)
        if key_of(other).seen == key_of(slot).seen and not other.holds
    ]
    return [
        *CONTEXTS,
        *(f"beside {other.name}" for other in others),
        *(f"beside keyed {other.name}" for other in others if other.keyed),
    ]


def trials(seed):
    """Every change to every key, each in the context whose turn it is."""
    for slot in all_slots():
        if not key_of(slot).seen or slot.name == "type" or (slot.holds and slot.required):
            continue
        if slot.section == "effects.shape" and slot.name not in ("position", "rotation"):
            continue  # they are tried in an emitter's shape
        contexts = _contexts(slot)
        for change in slot.choices or ["value", "keyframes"][: 1 + slot.keyed]:
            turn = zlib.crc32(f"{slot} {change}".encode()) + seed
            trial = Trial(slot, change, contexts[turn % len(contexts)])
            if not any(re.fullmatch(pattern, str(trial)) for pattern in NEUTRAL):
                yield trial
