"""The places in a scene that take a value, read from `motes schema`."""

from dataclasses import dataclass
from functools import cache

from probe import schema


@dataclass(frozen=True)
class Slot:
    section: str  # the path of its map, without list indices; "" at the top
    type: str | None  # of that map, if it has one
    name: str
    required: bool
    keyed: bool  # it may have keyframes
    choices: tuple[str, ...]
    is_set: bool  # it takes a list of its choices
    holds: str | None  # "map" or "list", if it opens a section

    @property
    def path(self):
        return f"{self.section}.{self.name}".lstrip(".")

    def __str__(self):
        """Such as `forces[drag].rate`."""
        return f"{self.section}[{self.type}].{self.name}" if self.type else self.path


def _slot(section, type_, name, rule, required):
    forms = rule.get("anyOf", [])
    forms = forms + [inner for form in forms for inner in form.get("anyOf", [])]
    sets = [form["items"] for form in forms if "enum" in form.get("items", {})]
    choices = next((form["enum"] for form in forms + sets if "enum" in form), [])
    holds = "map" if "properties" in rule else "list" if "items" in rule else None
    keyed = any("keys" in form.get("properties", {}) for form in forms)
    keyed = keyed and section != "effects.shape"  # it places its instances once
    return Slot(section, type_, name, required, keyed, tuple(choices), bool(sets), holds)


def _walk(section, rule, found):
    variants = {
        branch["if"]["properties"]["type"]["enum"][0]: branch["then"]
        for branch in rule.get("allOf", [])
    }
    for type_, variant in (variants or {None: rule}).items():
        required = rule["required"] + variant["required"]
        slots = found.setdefault(section, {}).setdefault(type_, {})
        for name, own in variant["properties"].items():
            inner = rule["properties"][name] if own is True else own
            slot = slots[name] = _slot(section, type_, name, inner, name in required)
            if slot.holds:
                _walk(slot.path, inner.get("items", inner), found)
    return found


@cache
def sections():
    """Slots by section, then by type, then by name."""
    return _walk("", schema(), {})


def all_slots():
    return [
        slot for types in sections().values() for slots in types.values() for slot in slots.values()
    ]
