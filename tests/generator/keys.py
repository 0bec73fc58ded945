"""Every key of a scene: how to draw a value for it, and what that value needs to have an effect.

The schema says which types a key belongs to, what its choices are and whether it takes keyframes.
The action lies within 3 m of the origin and in the first 1.5 s.
"""

from collections.abc import Callable
from dataclasses import dataclass

from assets import HEIGHT_MAPS, MESHES, VECTOR_GRIDS


@dataclass(frozen=True)
class Key:
    chance: float  # that a random scene has it
    draw: Callable | None = None  # of the dice and its map. For a list, it gives the length
    beside: str = ""  # keys of its map that it is refused without
    never: str = ""  # keys of its map that it is refused with
    needs: str = ""  # rows of SUPPLIES in effects.py
    seen: str | None = "state"  # the row of OBSERVERS there that shows its effect


def number(low, high):
    return lambda dice, _: round(dice.uniform(low, high), 3)


def whole(low, high):
    return lambda dice, _: dice.randint(low, high)


def among(*values):
    return lambda dice, _: dice.choice(values)


def several(draw, count):
    return lambda dice, item: [draw(dice, item) for _ in range(count)]


def vector(low, high=None):
    return several(number(-low, low) if high is None else number(low, high), 3)


def either(*draws):
    return lambda dice, item: dice.choice(draws)(dice, item)


def ranged(draw):
    """One value, or a range."""

    def spread(dice, item):
        a, b = draw(dice, item), draw(dice, item)
        if isinstance(a, list):
            return {"min": list(map(min, a, b)), "max": list(map(max, a, b))}
        return {"min": min(a, b), "max": max(a, b)}

    return either(draw, spread)


def curve(draw):
    return lambda dice, item: [[at, draw(dice, item)] for at in (0, 0.4, 1)]


def births(of_root, of_child):
    """A child multiplies its parent's births, so it has few."""

    def draw(dice, item):
        return of_child(dice, item) if "parent" in item else of_root(dice, item) * dice.abundance

    return draw


def fields(**draws):
    return lambda dice, item: {name: draw(dice, item) for name, draw in draws.items()}


def emitter(dice, _):
    return dice.choice(dice.emitters)


def emitters(dice, _):
    return dice.sample(dice.emitters, dice.randint(1, len(dice.emitters)))


def rule(text):
    """Only for trials of the key. random_rules.py draws those of random scenes."""
    return lambda dice, _: text.format(round(dice.uniform(0.1, 0.9), 3))


FLAG = among(False, True)
COLOR = vector(0.05, 1)
SCALE = either(number(0.4, 1.2), vector(0.4, 1.2))
POINTS = several(vector(1), 7)
GRID_COUNTS = among([2, 2, 3], [2, 3, 2], [3, 2, 2])
NAME = Key(0, seen=None)  # each item is named for its place
TIMED = Key(0, seen=None)  # its effect depends on measured time, so tests/time has a clock for it


def group(chance):
    """A map that does nothing but hold other keys."""
    return Key(chance, seen=None)


def picture(draw=None, needs=""):
    return Key(0, draw, needs=needs, seen="picture")


# `section[type].key` goes before `section.key`. Keys are drawn in this order.
KEYS = {
    "motes": Key(1, among(1), seen=None),
    "seed": Key(0.8, whole(0, 1 << 40)),
    "integrator": Key(0.5),
    "capacity": Key(0.1, whole(70, 100), needs="many"),
    "origin": Key(0.1, vector(1)),
    "lock": Key(0.25),
    "event_capacity": Key(0.1, whole(1, 20), needs="events"),
    "time": group(0.5),
    "emitters": Key(1, whole(1, 4), seen=None),  # every trial has them
    "forces": Key(0.9, whole(1, 4)),
    "colliders": Key(0.7, whole(1, 3)),
    "links": Key(0.2, whole(1, 3)),
    "contacts": Key(0.25, needs="heap"),
    "crowd": group(0.2),
    "navigation": Key(0.06, never="lock", needs="level"),
    "camera": group(0),
    "preview": group(0),
    "effects": Key(0.4, whole(1, 2)),
    "parameters": Key(0, fields(gain=number(0.1, 0.9)), needs="tuned"),
    #
    "effects.name": NAME,
    "effects.file": Key(1, lambda dice, _: dice.effect_file()),
    "effects.count": Key(0.9, whole(2, 6)),
    "effects.shape": Key(0.8),  # its keys have the rows of an emitter's shape
    "effects.tumble": Key(0.4, number(5, 180)),
    "effects.delay": Key(0.3, ranged(number(0.01, 0.2))),
    "effects.duration": Key(0.3, ranged(number(0.02, 0.2))),
    "effects.velocity": Key(0.3, vector(-3, 3)),
    "effects.time_scale": Key(0.3, either(number(0.2, 2), among(0, 0.5, 2))),
    "effects.seed": Key(0.3, whole(0, 1 << 40)),
    "effects.parameters": Key(0, fields(gain=ranged(number(0.1, 0.9))), needs="tuned_effect"),
    #
    "time.step_rate": Key(0.8, among(24, 30, 50, 120, "60000/1001")),
    "time.start_frame": picture(whole(-3, 3)),
    "time.max_substeps": Key(0, whole(1, 7)),
    "time.max_frame": Key(0, number(0.03, 0.12)),
    "time.budget_ms": TIMED,
    "time.scale": Key(0.2, number(0.5, 2)),
    "time.smoothing_ms": Key(0.2, number(0.5, 8)),
    "time.catch_up": Key(0.2, number(0.01, 0.2)),
    "time.governor": TIMED,
    "time.draw": Key(0.2),
    #
    "emitters.name": NAME,
    "emitters.parent": Key(0.5, emitter, needs="elders"),
    "emitters.shape": Key(0.8),
    "emitters.triggers": Key(0.7, beside="parent count", needs="elders"),
    "emitters.count": Key(0.4, births(whole(4, 20), whole(1, 3))),
    "emitters.rate": Key(0.6, births(number(10, 90), number(2, 12))),
    "emitters.per_meter": Key(0.25, births(number(3, 20), number(0.3, 2)), needs="travel"),
    "emitters.start": Key(0.2, number(0, 0.6)),
    "emitters.stop": Key(0.2, number(0.6, 1)),
    "emitters.bursts": Key(0.3, whole(1, 3), never="parent"),
    "emitters.prewarm": Key(0.2, number(0.05, 0.7)),
    "emitters.capacity": Key(0.1, whole(70, 100), needs="many"),
    "emitters.inherit_color": Key(0.3, FLAG, beside="parent", needs="elders"),
    "emitters.velocity": Key(0.6, ranged(vector(4))),
    "emitters.speed": Key(0.5, ranged(number(0.5, 5))),
    "emitters.direction": Key(0.3, vector(1), needs="speed"),
    "emitters.spread": Key(0.4, number(5, 180), needs="speed"),
    "emitters.inherit_velocity": Key(0.3, number(-0.5, 1), needs="travel"),
    "emitters.tumble": Key(0.15, number(5, 180)),
    "emitters.spin": Key(0.15, ranged(vector(400))),
    "emitters.life": Key(0.8, either(ranged(number(0.1, 1)), ranged(number(0.005, 0.6)))),
    "emitters.radius": Key(0.6, ranged(number(0.02, 0.15))),
    "emitters.mass": Key(0.2, ranged(number(0.3, 3))),
    "emitters.color": Key(0.3, ranged(COLOR)),
    "emitters.opacity": Key(0.15, ranged(number(0.1, 1))),
    "emitters.radius_over_life": Key(0.15, curve(number(0, 2))),
    "emitters.color_over_life": Key(0.2, curve(COLOR)),
    "emitters.opacity_over_life": Key(0.15, curve(number(0, 1))),
    "emitters.channels": Key(0.15, fields(heat=ranged(number(-1, 1)))),
    "emitters.rules": Key(0),
    "emitters.events": Key(0.3),
    "emitters.time_scale": Key(0.2, either(number(0.2, 2), among(0, 0.5, 1, 2))),
    "emitters.material": Key(0.15, beside="radius", needs="heap"),
    "emitters.contact_group": Key(0.1, whole(0, 3), needs="heap contacts masks"),
    "emitters.contact_mask": Key(0.1, whole(0, 3), needs="heap contacts"),
    "emitters.priority": Key(0.1, whole(-2, 2), seen=None),  # as TIMED
    "emitters.agent": Key(0.15),
    "emitters.preview": group(0),
    #
    "emitters.shape.type": Key(1),
    "emitters.shape.position": Key(0.7, vector(0.8)),
    "emitters.shape.rotation": Key(0.4, vector(170)),
    "emitters.shape.size": Key(0.6, vector(0.1, 1.2)),
    "emitters.shape.radius": Key(0.6, number(0.4, 1)),
    "emitters.shape.inner_radius": Key(0.4, number(0, 0.4)),
    "emitters.shape.height": Key(0.6, number(0.2, 1)),
    "emitters.shape.from": Key(0.3, vector(0.5)),
    "emitters.shape.to": Key(0.6, vector(0.7)),
    "emitters.shape.counts": Key(0.9, several(whole(1, 3), 3)),
    "emitters.shape.spacing": Key(0.9, either(number(0.2, 0.5), vector(0.2, 0.5)), needs="lattice"),
    "emitters.shape.jitter": Key(0.4, number(0, 0.1), needs="lattice"),
    "emitters.shape.points": Key(0.5, POINTS),
    "emitters.shape.file": Key(1, among(*MESHES), never="points"),
    "emitters.shape.scale": Key(0.5, SCALE),
    "emitters.shape.world_space": Key(0.1, FLAG, needs="origin"),
    #
    "emitters.rules.birth": Key(1, rule("opacity = {};")),
    "emitters.rules.force": Key(0, rule("acceleration.x += 10 * {};")),
    "emitters.rules.step": Key(0, rule("color.r = {};")),
    "emitters.rules.collision": Key(0, rule("color.g = {};")),
    "emitters.rules.draw": Key(0, rule("color.b = {};")),
    #
    "emitters.bursts.count": Key(1, births(whole(1, 12), None)),
    "emitters.bursts.time": Key(0.7, either(number(0, 0.8), among(0, 0.25, 0.5))),
    "emitters.bursts.interval": Key(0.5, either(number(0.1, 0.4), among(0.1, 0.25))),
    "emitters.bursts.times": Key(0.3, whole(1, 3), beside="interval"),
    #
    "emitters.material.preset": Key(0.5, needs="heap"),
    "emitters.material.restitution": Key(0.3, number(0, 1), needs="heap"),
    "emitters.material.friction": Key(0.3, number(0, 1), needs="heap"),
    "emitters.material.rolling_resistance": Key(0.3, number(0, 0.5), needs="heap"),
    "emitters.material.cohesion": Key(0.3, number(0, 20), needs="heap"),
    "emitters.material.viscosity": Key(
        0.1, number(0, 0.2), beside="liquid", needs="heap liquid", seen=None
    ),
    "emitters.material.liquid": Key(0.2, FLAG, needs="heap"),
    #
    "emitters.agent.type": Key(1),
    "emitters.agent.goal": Key(0.8),
    "emitters.agent.speed": Key(0.4, ranged(number(0.5, 2)), needs="goal"),
    "emitters.agent.max_speed": Key(0.2, number(2, 3), needs="goal"),
    "emitters.agent.max_acceleration": Key(0.3, number(1, 20), needs="goal"),
    "emitters.agent.response_time": Key(0.2, number(0.2, 2), needs="goal"),
    "emitters.agent.neighbors": Key(0.2, whole(1, 12), needs="goal"),
    "emitters.agent.range": Key(0.2, number(0.3, 2), needs="goal"),
    "emitters.agent.horizon": Key(0.2, number(0.3, 3), needs="goal"),
    "emitters.agent.step_height": Key(0.2, number(0.05, 0.5), needs="level"),
    "emitters.agent.height": Key(0.2, number(0.6, 2), needs="level"),
    "emitters.agent.max_slope": Key(0.2, number(5, 60), needs="level"),
    "emitters.agent.personal_space": Key(0.2, number(0, 2), needs="goal"),
    "emitters.agent.spacing": Key(0.3, number(0.3, 2)),
    "emitters.agent.separation": Key(0.3, number(1, 20)),
    "emitters.agent.alignment": Key(0.3, number(0, 4)),
    "emitters.agent.cohesion": Key(0.3, number(0, 4)),
    "emitters.agent.seeking": Key(0.3, number(0.1, 2), needs="goal"),
    "emitters.agent.goal.offset": Key(0.2, vector(2), never="mirror waypoints flow point"),
    "emitters.agent.goal.mirror": Key(0.25, vector(1), never="waypoints flow point"),
    "emitters.agent.goal.waypoints": Key(0.33, several(vector(0.6), 2), never="flow point"),
    "emitters.agent.goal.flow": Key(0.5, never="point", seen=None),
    "emitters.agent.goal.point": Key(1, vector(2)),
    "emitters.agent.goal.reach": Key(0.5, number(0.2, 1.5), beside="waypoints"),
    "emitters.agent.goal.loop": Key(0.5, FLAG, beside="waypoints"),
    "emitters.agent.goal.flow.vectors": Key(0.5, several(vector(1), 12), beside="counts"),
    "emitters.agent.goal.flow.counts": Key(0, GRID_COUNTS, beside="vectors"),
    "emitters.agent.goal.flow.file": Key(1, among(*VECTOR_GRIDS), never="vectors counts"),
    "emitters.agent.goal.flow.size": Key(0.7, vector(2, 5)),
    "emitters.agent.goal.flow.position": Key(0.3, vector(1)),
    "emitters.agent.goal.flow.rotation": Key(0.3, among([0, 90, 0], [0, 180, 0])),
    "emitters.agent.goal.flow.scale": Key(0.3, SCALE),
    "emitters.preview.style": picture(),
    "emitters.preview.brightness": picture(number(0.1, 3)),
    #
    "forces.type": Key(1),
    "forces.name": NAME,
    "forces.emitters": Key(0.25, emitters, needs="elders"),
    "forces.position": Key(0.4, vector(1.5), needs="falloff"),
    "forces.falloff": Key(0.2),
    "forces.acceleration": Key(0.4, vector(10)),
    "forces[quadratic_drag].rate": Key(1, number(0.05, 0.5)),
    "forces.rate": Key(1, number(0.2, 3)),
    "forces.wind": Key(0.4, vector(3)),
    "forces.strength": Key(0.7, number(-2, 6)),
    "forces.decay": Key(0.6, whole(0, 2)),
    "forces.softening": Key(0.3, number(0.3, 1)),
    "forces.axis": Key(0.5, vector(1)),
    "forces[curl_noise].scale": Key(0.5, number(1, 3)),
    "forces.octaves": Key(0.4, whole(1, 3)),
    "forces.roughness": Key(0.3, number(0.2, 0.8), needs="octaves"),
    "forces.evolution": Key(0.4, number(0.1, 2)),
    "forces.seed": Key(0.4, whole(0, 1000)),
    "forces.max_speed": Key(0.9, number(1, 4)),
    "forces.vectors": Key(0.5, several(vector(3), 12), beside="counts"),
    "forces.counts": Key(0, GRID_COUNTS, beside="vectors"),
    "forces.file": Key(1, among(*VECTOR_GRIDS), never="vectors counts"),
    "forces.size": Key(0.7, vector(2, 5)),
    "forces.rotation": Key(0.3, among([0, 90, 0], [-90, 0, 0], [0, 0, 180])),
    "forces.scale": Key(0.3, SCALE),
    "forces.falloff.radius": Key(1, number(1.5, 4)),
    "forces.falloff.inner_radius": Key(0.5, number(0, 1.2)),
    #
    "colliders.type": Key(1),
    "colliders.name": NAME,
    "colliders.emitters": Key(0.2, emitters, needs="elders"),
    "colliders.position": Key(0.9, vector(1)),
    "colliders.rotation": Key(0.4, vector(60), needs="grip"),
    "colliders.velocity": Key(0.2, vector(1.5)),
    "colliders.angular_velocity": Key(0.2, vector(90), needs="grip"),
    "colliders.normal": Key(0.5, vector(1)),
    "colliders[heightfield].size": Key(0.9, vector(1, 5)),
    "colliders.size": Key(0.8, vector(0.3, 3)),
    "colliders.radius": Key(0.7, number(0.4, 1.5)),
    "colliders.height": Key(0.7, number(0.3, 2)),
    "colliders.points": Key(0.5, POINTS),
    "colliders.heights": Key(0.5, several(vector(0, 0.6), 4)),
    "colliders[heightfield].file": Key(1, among(*HEIGHT_MAPS), never="heights"),
    "colliders.file": Key(1, among(*MESHES), never="points"),
    "colliders.scale": Key(0.4, SCALE),
    "colliders.world_space": Key(0.1, FLAG, needs="origin"),
    "colliders.container": Key(0.3, FLAG),
    "colliders.response": Key(0.5, needs="rebound"),
    "colliders.restitution": Key(0.6, number(0, 1)),
    "colliders.friction": Key(0.5, number(0, 1)),
    "colliders.movable": Key(0.1, FLAG, seen=None),  # tests/crowd has doors
    "colliders.preview": group(0),
    "colliders.preview.visible": picture(FLAG),
    "colliders.preview.color": picture(COLOR),
    "colliders.preview.reflection": picture(number(0, 1), needs="glow mirror"),
    #
    "links.type": Key(1),
    "links.name": NAME,
    "links.emitter": Key(1, emitter, needs="elders"),
    "links.a": Key(0.5, whole(0, 1)),
    "links.b": Key(0.5, whole(2, 3)),
    "links.b_emitter": Key(0.3, emitter, beside="b", needs="elders"),
    "links.anchor": Key(0.6, vector(1), never="b b_emitter"),
    "links.axis": Key(0.5, vector(1)),
    "links.length": Key(0.4, number(0.3, 1)),
    "links[spring].stiffness": Key(0.6, number(5, 200)),
    "links.stiffness": Key(0.3, number(50, 2000)),
    "links[hinge].min": Key(0.4, number(-20, -1)),
    "links[hinge].max": Key(0.4, number(1, 20)),
    "links[slider].min": Key(0.4, number(-0.3, 0)),
    "links[slider].max": Key(0.4, number(0, 0.3)),
    "links.min": Key(0.3, number(0.2, 0.9), needs="short"),
    "links.max": Key(0.3, number(0.9, 1.5)),
    "links.position": Key(0.7, vector(0.7)),
    "links.across": Key(0.5, vector(1)),
    "links.down": Key(0.5, vector(1)),
    "links.count": Key(1, whole(3, 8)),
    "links.columns": Key(1, whole(3, 4)),
    "links.rows": Key(1, whole(3, 4)),
    "links.pins": Key(0.7),
    "links.shear": Key(0.4, number(10, 500)),
    "links.bend": Key(0.4, number(10, 500)),
    "links.damping": Key(0.4, number(0.1, 5), needs="springy"),
    "links.break_impulse": Key(0.25, either(number(0.005, 0.5), number(0.5, 6))),
    #
    "crowd.neighbors": Key(0.5, whole(1, 12), needs="walkers"),
    "crowd.range": Key(0.5, number(0.3, 2), needs="walkers"),
    "crowd.horizon": Key(0.5, number(0.3, 3), needs="walkers"),
    "crowd.step_height": Key(0.2, number(0.05, 0.5), needs="level"),
    "crowd.height": Key(0.2, number(0.6, 2), needs="level"),
    "crowd.max_slope": Key(0.2, number(5, 60), needs="level"),
    "crowd.personal_space": Key(0.2, number(0, 2), needs="walkers"),
    # A random scene may have no ground, so it gives a surface of its own.
    "navigation.file": Key(1, among(*MESHES), needs="level"),
    "navigation.scale": Key(0.4, SCALE, beside="file", needs="level"),
    "navigation.work": Key(0.4, among(1, 20, 1000), needs="level"),
    **{
        f"navigation.{name}": Key(0, draw, never="file scale", needs="level")
        for name, draw in {
            "radius": number(0.15, 0.4),
            "step_height": number(0.05, 0.5),
            "height": number(0.6, 2),
            "max_slope": number(5, 60),
            "cell": number(0.05, 0.2),
            "cover": fields(min=vector(-9, -7), max=vector(7, 9)),
        }.items()
    },
    #
    "contacts.restitution": Key(0.3, number(0, 0.9), needs="heap"),
    "contacts.friction": Key(0.3, number(0, 1), needs="heap"),
    "contacts.rolling": Key(0.2, FLAG, needs="heap"),
    "contacts.slump": Key(0.2, number(0, 2), needs="heap"),
    "contacts.substeps": Key(0.3, whole(1, 6), needs="heap"),
    "contacts.lookahead": Key(0.2, either(number(0, 0.3), number(0, 2)), needs="heap"),
    "contacts.bounce_speed": Key(0.2, number(0, 2), needs="heap elastic"),
    "contacts.parting_speed": Key(0.2, number(0.2, 4), needs="heap"),
    "contacts.sleep_speed": Key(0.2, number(0, 6), needs="heap drowsy"),
    "contacts.sleep_time": Key(0.2, number(0.02, 0.3), needs="heap drowsy"),
    #
    "camera.position": picture(vector(5, 9)),
    "camera.target": picture(vector(1)),
    "camera.focal_length": picture(number(20, 80), needs="camera"),
    "preview.width": picture(whole(16, 48)),
    "preview.height": picture(whole(16, 48)),
    "preview.exposure": picture(number(0.3, 3)),
    "preview.shutter": picture(number(0, 0.2), needs="glow"),
    "preview.bloom": picture(number(0, 1), needs="glow"),
    "preview.background": picture(COLOR, needs="camera"),
    "preview.horizon": picture(COLOR),
    "preview.sun": picture(vector(0.1, 1)),
    "preview.sunlight": picture(COLOR),
    "preview.ambient": picture(COLOR),
    "preview.ground": picture(needs="camera no_floor"),
    "preview.ground.height": picture(number(-3, -1), needs="camera no_floor"),
    "preview.ground.color": picture(COLOR, needs="camera no_floor"),
    "preview.ground.reflection": picture(number(0, 1), needs="camera no_floor glow"),
}


def row_of(slot):
    """The name of the slot's row, or None."""
    names = (str(slot), slot.path.replace("effects.shape.", "emitters.shape."))
    return next((name for name in names if name in KEYS), None)


def key_of(slot):
    return KEYS[row_of(slot)]
