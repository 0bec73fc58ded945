"""Draws random scenes from the table of keys, and shrinks those that fail."""

import copy
import json
import random
import re

from keys import KEYS, key_of, row_of
from probe import folder
from random_rules import add_own_values, add_rules
from slots import sections

_ORDER = {row: place for place, row in enumerate(KEYS)}
_NOT_IN_EFFECTS = (
    r"effects|colliders|links|contacts|navigation|lock|integrator|emitters\.(capacity|prewarm|agent)"
    r"|keyed emitters\.time_scale|rule time_scale.*"
)


def is_keyed(value):
    return isinstance(value, dict) and "keys" in value


def slots_of(section, item):
    types = sections()[section]
    return types[item.get("type", next(iter(types)))]


def clashes(a, b):
    return b.name in key_of(a).never.split() or a.name in key_of(b).never.split()


class Dice(random.Random):
    """`without` is a pattern for the slots, types and blends to leave out."""

    def __init__(self, seed, without=None, lean=False):
        super().__init__(seed)
        self.without = re.compile(without or "(?!)")
        self.lean = lean  # only what a map is no use without
        self.abundance = 1  # multiplies births
        self.ruled = 0.4  # the chance that a scene has rules
        self.emitters = []  # the names so far

    def allows(self, *names):
        return not any(self.without.fullmatch(name) for name in names)

    def plain_value(self, slot, item):
        draw = key_of(slot).draw
        if slot.holds == "map":
            return self.map(slot.path)
        if slot.holds == "list":
            return [self.item(slot.path, place) for place in range(draw(self, item))]
        if slot.is_set:
            return self.sample(slot.choices, self.randint(1, 2))
        return self.choice(slot.choices) if slot.choices else draw(self, item)

    def keyframes(self, slot, item):
        """The times are exact in binary, and lie on steps or between them."""
        blends = [b for b in ("linear", "linear", "ease", "hold") if self.allows(f"blend {b}")]
        ticks = sorted(self.sample(range(0, 256, self.choice([1, 32])), self.randint(2, 4)))
        keys = [[tick / 256, self.plain_value(slot, item), self.choice(blends)] for tick in ticks]
        return {"keys": keys}

    def value(self, slot, item):
        chance = 0.4 if slot.name == "position" else 0.15
        keyed = slot.keyed and not self.lean and self.allows(f"keyed {slot.path}")
        draw = self.keyframes if keyed and self.random() < chance else self.plain_value
        return draw(slot, item)

    def put(self, slot, item, value):
        """Sets a key, with those that it must have beside it and without those that it must not."""
        slots = slots_of(slot.section, item)
        for name in [name for name in item if clashes(slot, slots[name])]:
            del item[name]
        item[slot.name] = value
        for name in key_of(slot).beside.split():
            if name not in item:
                self.put(slots[name], item, self.plain_value(slots[name], item))

    def map(self, section, type_=None):
        types = [name for name in sections()[section] if self.allows(f"{section}[{name}]")]
        type_ = type_ or self.choice(types)
        item = {"type": type_} if type_ else {}
        slots = slots_of(section, item)
        for slot in sorted(slots.values(), key=lambda slot: _ORDER[row_of(slot)]):
            key = key_of(slot)
            wanted = key.chance >= 0.9 if self.lean else self.random() < key.chance
            if (
                wanted
                and slot.name not in item
                and self.allows(slot.path, str(slot))
                and not any(clashes(slot, slots[name]) for name in item)
                and ("parent" in item or "parent" not in key.beside)
                and (self.emitters or slot.path != "emitters.parent")
            ):
                self.put(slot, item, self.value(slot, item))
        return item

    def item(self, section, place, type_=None):
        item = self.map(section, type_)
        if "name" in slots_of(section, item):
            item["name"] = f"{'fx' if section == 'effects' else section[0]}{place}"
        if section == "emitters":
            self.emitters.append(item["name"])
        return item

    def effect_file(self):
        """Writes a random scene that can be an effect. Dice with the number in its name draw it."""
        seed = self.randrange(1 << 32)
        dice = Dice(seed, _NOT_IN_EFFECTS)
        dice.ruled = self.ruled
        scene = dice.scene()
        (folder() / f"effect{seed}.json").write_text(json.dumps(scene))
        return f"effect{seed}.json"

    def scene(self):
        scene = self.map("")
        for emitter in scene["emitters"]:
            if not {"count", "rate", "bursts"} & set(emitter):
                rate = slots_of("emitters", emitter)["rate"]
                emitter["rate"] = self.value(rate, emitter)
        # A scene is refused if first births leave no room for what links need.
        for item in [scene, *scene["emitters"]] if "links" in scene else []:
            item.pop("capacity", None)
        if self.allows("rules") and self.random() < self.ruled:
            add_rules(scene, self)
        add_own_values(scene, self)
        return mend(scene)


def mend(scene):
    """Meets the rules that join keys of different maps."""
    by_name = {emitter["name"]: emitter for emitter in scene["emitters"]}
    for emitter in scene["emitters"]:
        if "parent" in emitter and "count" in emitter:
            emitter.setdefault("triggers", ["death"])
        material = emitter.get("material", {})
        material = {} if isinstance(material, str) else material
        if material.get("liquid", material.get("preset") in ("water", "honey")):
            for of_solids in ("restitution", "friction", "rolling_resistance", "cohesion"):
                material.pop(of_solids, None)
        shape = emitter.get("shape", {})
        if is_keyed(shape.get("rotation")):
            shape.pop("from", None)
    for link in scene.get("links", []):
        for end in {"emitter", "b_emitter"} & set(link):
            emitter = by_name[link[end]]
            if link["type"] not in ("chain", "cloth"):
                while "parent" in emitter:
                    emitter = by_name[emitter["parent"]]
                link[end] = emitter["name"]
                emitter.setdefault("count", 4)
    return scene


def _smaller(value):
    """Yields copies with one part left out or made plain, the largest parts first."""
    if is_keyed(value):
        yield value["keys"][0][1]
    elif isinstance(value, str) and "\n" in value:
        lines = value.split("\n")
        yield from ("\n".join(lines[:at] + lines[at + 1 :]) for at in range(len(lines)))
    elif isinstance(value, dict) and set(value) == {"min", "max"}:
        yield value["max"]
    elif isinstance(value, dict):
        for name in [name for name in value if name not in ("name", "type")]:
            yield {other: part for other, part in value.items() if other != name}
        for name, part in value.items():
            yield from ({**value, name: less} for less in _smaller(part))
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for place in range(len(value)):
            yield value[:place] + value[place + 1 :]
        for place, part in enumerate(value):
            yield from ([*value[:place], less, *value[place + 1 :]] for less in _smaller(part))


def shrink(scene, fails):
    """The scene with as little left in it as still fails."""
    progress = True
    while progress:
        progress, tried = False, 0
        while tried < len(candidates := list(_smaller(scene))):
            if fails(copy.deepcopy(candidates[tried])):
                scene, progress = candidates[tried], True
            else:
                tried += 1
    return scene
