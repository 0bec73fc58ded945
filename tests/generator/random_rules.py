"""Gives a scene's emitters random rules. A truth leaves a kind of statement or name out by its tag,
as in `rule position`."""

import json
import re

from assets import VECTOR_GRIDS
from keys import COLOR, curve, number, ranged, vector
from probe import folder

_STORING = "birth step collision"
_LOOKS = f"{_STORING} draw"
# In these, $F is a float and $V a vec3, both within about 1. $U is a float from 0 to 1, and $B is a
# bool. Each row has a tag, the blocks that may have it, and its text.
STATEMENTS = [
    ("force", "force", "acceleration += 8 * $V;"),
    ("force", "force", "acceleration -= $U * velocity + position;"),
    ("position", _STORING, "position += 0.05 * $V;"),
    ("position", _STORING, "if ($B) { position.y = $F; }"),
    ("velocity", _STORING, "velocity = 0.95 * velocity + 0.5 * $V;"),
    ("velocity", _STORING, "if ($B) { velocity.xy = 3 * $V.zx; }"),
    ("life", _STORING, "life = 0.05 + $U;"),
    ("life", _STORING, "if ($B) { life = age + 0.1 * $F; }"),
    ("life", _STORING, "if ($B) { life += 0.7 * dt; }"),
    ("radius", _STORING, "radius = 0.02 + 0.4 * $U;"),
    ("radius", _STORING, "radius = min(radius + 0.03 * $U, 0.7);"),
    ("mass", _STORING, "mass = 0.3 + 2 * $U;"),
    ("push", _STORING, "force = 5 * $V;"),
    ("time_scale", "birth", "time_scale = $B ? 0.0 : 2 * $U;"),
    ("time_scale later", "step collision", "time_scale = $B ? 0.0 : 2 * $U;"),
    ("time_scale later", "step collision", "time_scale = 0.5 + $U;"),
    ("spin", _STORING, "spin = 6 * $V;"),
    ("orientation", _STORING, "if ($B) { orientation = vec4($V, 0.5); }"),
    ("goal", _STORING, "if ($B) { goal = 2 * $V; }"),
    ("agent", _STORING, "preferred_velocity = $V; preferred_speed = 0.5 + $U;"),
    ("channel", _STORING, "heat = $F;"),
    ("channel", _STORING, "heat += dt; home = mix(home, $V, 0.5);"),
    ("color", _LOOKS, "color = abs($V);"),
    ("color", _LOOKS, "color.g *= $U; opacity = 2 * $F;"),
    ("look", "draw", "radius *= 2 * $U;"),
    ("kill", "step collision", "if ($B && rand(time + 1) < 0.2) { kill(); }"),
    ("kill", "step collision", "if (age > 0.2 + rand(2)) { kill(); }"),
    ("kill", "collision", "if ($B) { kill(); }"),
    ("fault", "force", "if (rand(time) < 0.02) { acceleration.x = sqrt(-1 - $U); }"),
    ("fault", _LOOKS, "if (rand(time) < 0.05) { opacity = sqrt(-1 - $U); }"),
    ("fault", _STORING, "if (rand(time) < 0.05) { $A *= sqrt(-1 - $U); }"),
]
_SPOILED = ["position.x", "velocity", "life", "radius", "mass", "spin", "orientation", "heat"]

# Names and calls, by their tags.
_FLOATS = {
    "plain": "age life radius mass opacity heat dt gain time_scale orientation.w goal_state "
    "ground_speed distance_walked preferred_speed rand(3) rand(age) fade(age) noise($V) "
    "length($V) $V.y $F*$F $F+$F",
    "time": "time noise($V,time) rand(time)",
    "id": "float(id%7)",
}
_VECTORS = {
    "plain": "position velocity color spin force home target goal heading preferred_velocity "
    "instance_position instance_rotation.xyz world_origin rand3(1) ramp($U) wind(position) "
    "curl_noise($V) cross($V,$V) vec3($F,$F,$F)",
    "collision": "normal impact_velocity",
}


def _expand(dice, text, block, depth=0):
    def pick(table):
        tags = [tag for tag in table if dice.allows(f"rule {tag}")]
        words = [
            w for tag in tags if tag != "collision" or block == tag for w in table[tag].split()
        ]
        return dice.choice([word for word in words if depth < 2 or "$" not in word])

    def fill(match):
        kind = match[1]
        if kind == "A":
            return dice.choice(_SPOILED)
        if kind in "BU":
            part = _expand(dice, "$F", block, depth)
            return f"(fract(9 * {part}) < 0.4)" if kind == "B" else f"abs({part})"
        part = _expand(dice, pick(_FLOATS if kind == "F" else _VECTORS), block, depth + 1)
        return f"sin(min({part}, 99.0))"  # a life may be endless

    return re.sub(r"\$([ABFUV])", fill, text)


def _crowd(dice, block):
    """Keeps so many values in use at once that a batch is taken in parts, of as few as 16 lanes."""
    count = dice.choice([10, 20, 40, 90])
    values = " ".join(f"vec3 w{k} = position * {k + 2};" for k in range(count))
    total = " + ".join(f"w{k}" for k in range(count))
    again = "".join(f" w0 = fract(w0 + w{k});" for k in range(1, count))
    target = {"force": "acceleration.x", "draw": "color.b"}.get(block, "heat")
    return f"{values} w0 = {total};{again} {target} += 0.1 * w0.x * w0.y * w0.z;"


def _block(dice, block, emitter, is_linked):
    goal = emitter.get("agent", {}).get("goal")
    rows = [
        text
        for tag, blocks, text in STATEMENTS
        if block in blocks.split() and dice.allows(f"rule {tag}")
        if tag != "agent" or "agent" in emitter or dice.random() < 0.2
        if tag != "goal" or (goal and "flow" not in goal)
        if not (is_linked and tag == "fault" and block == "birth")  # a link needs its ends
    ]
    lines = [_expand(dice, dice.choice(rows), block) for _ in range(dice.randint(1, 3))]
    return "\n".join(lines + [_crowd(dice, block)] * (dice.random() < 0.15))


def _perhaps_keyed(dice, draw):
    if dice.random() < 0.5:
        return draw(dice, {})
    ticks = sorted(dice.sample(range(256), 3))
    blends = ("linear", "ease", "hold")
    return {"keys": [[tick / 256, draw(dice, {}), dice.choice(blends)] for tick in ticks]}


def add_rules(scene, dice):
    scene["parameters"] = {
        "gain": _perhaps_keyed(dice, number(-2, 2)),
        "target": _perhaps_keyed(dice, vector(2)),
        "fade": {"curve": curve(number(0, 1))(dice, {})},
        "ramp": {"curve": curve(COLOR)(dice, {})},
        "wind": {"file": dice.choice(VECTOR_GRIDS), "position": vector(1)(dice, {})},
    }
    first = scene["emitters"][0]
    first["channels"] = {"heat": 0, "home": [0, 0, 0], **first.get("channels", {})}
    is_linked = any(link["type"] not in ("chain", "cloth") for link in scene.get("links", []))
    for emitter in scene["emitters"]:
        blocks = [b for b in ("birth", "force", "step", "collision", "draw") if dice.random() < 0.5]
        emitter["rules"] = {block: _block(dice, block, emitter, is_linked) for block in blocks}


def add_own_values(scene, dice):
    for effect in scene.get("effects", []):
        if "parameters" in json.loads((folder() / effect["file"]).read_text()):
            draws = {"gain": ranged(number(-2, 2)), "target": ranged(vector(2))}
            names = dice.sample(list(draws), dice.randint(0, 2))
            effect["parameters"] = {name: draws[name](dice, {}) for name in names}
