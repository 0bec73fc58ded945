"""Contacts and links keep momentum, and never add energy."""

import numpy as np
from bits import step_rate
from probe import Fault, run
from scenes import mend

# What would bring particles, momentum or energy in from outside, or take particles away.
OPEN = (
    "forces",
    "colliders",
    "rules",
    "(emitters.)?capacity",
    r"emitters\.(parent|rate|per_meter|bursts|prewarm|life|agent|time_scale|radius_over_life)",
    r"keyed .*",
    r"links\.pins",
)
# These begin with energy in them that velocities do not show.
LOADED = (r"links\[(chain|cloth|hinge|slider)\]", r"links\.(length|min|max)")

_PITCH = 0.32  # m, above the largest diameter
_GRAVITY = 9.81


def _make_solid(scene, dice):
    for emitter in scene["emitters"]:
        emitter.pop("rate", None)
        emitter.setdefault("count", 12)
        emitter.setdefault("radius", 0.12)
        emitter.setdefault("velocity", {"min": [-3, -3, -3], "max": [3, 3, 3]})
        if dice.random() < 0.5:
            emitter.setdefault("material", dice.map("emitters.material"))
    scene.setdefault("contacts", dice.map("contacts"))
    mend(scene)


def isolate(scene, dice):
    """Leaves nothing that holds on to the world. Births may overlap."""
    _make_solid(scene, dice)
    scene["contacts"]["sleep_speed"] = 0  # falling asleep stops a slow drift
    links = scene.get("links", [])
    scene["links"] = [link for link in links if "b" in link or link["type"] in ("chain", "cloth")]


def momentum_is_kept(scene, _):
    steps = max(round(step_rate(scene) / 8), 1)
    first, *later = run(scene, ["particles 1", *[f"step {steps}", "particles 1"] * 8])

    def momenta(rows):
        return rows["mass"][:, None].astype(float) * rows["velocity"]

    for place, rows in enumerate(later, 1):
        change = np.linalg.norm(momenta(rows).sum(axis=0) - momenta(first).sum(axis=0))
        scale = max(np.abs(momenta(rows)).sum(), np.abs(momenta(first)).sum())
        if change > 1e-4 * scale + 1e-4:
            raise Fault("momentum changes", f"by {change} of {scale} after {place * steps} steps")


def box_in(scene, dice):
    """Stands the emitters side by side with nothing overlapping, in a box and perhaps a fall."""
    _make_solid(scene, dice)
    for place, emitter in enumerate(scene["emitters"]):
        corner = [(place % 2 - 0.5) * 3 * _PITCH, (place // 2 - 0.5) * 3 * _PITCH, 0]
        counts = [1 if scene.get("lock") == axis else 3 for axis in "xyz"]
        if scene.get("lock") in ("x", "y"):
            corner["xy".index(scene["lock"])], corner[2] = 0, corner["xy".index(scene["lock"])]
        emitter["shape"] = {"type": "grid", "position": corner, "counts": counts, "spacing": _PITCH}
        emitter["count"] = int(np.prod(counts))
    box = {"type": "box", "size": [7 * _PITCH] * 3, "container": True}
    box |= {"restitution": dice.choice([0, 0.5, 1]), "friction": dice.choice([0, 0.5])}
    scene["colliders"] = [box]
    if dice.random() < 0.5:
        scene["forces"] = [{"type": "gravity", "acceleration": [0, -_GRAVITY, 0]}]
        scene["integrator"] = "velocity_verlet"  # explicit Euler adds energy to a free fall


def no_energy_is_gained(scene, _):
    gravity = _GRAVITY if scene.get("forces") else 0

    def energy(rows):
        """Of solid spheres, above the floor of the box."""
        motion = (rows["velocity"].astype(float) ** 2).sum(axis=1) / 2
        spin = rows["radius"] ** 2 * (rows["spin"].astype(float) ** 2).sum(axis=1) / 5
        height = gravity * (rows["position"][:, 1] + 3.5 * _PITCH)
        return (rows["mass"] * (motion + spin + height)).sum()

    steps = round(1.5 * step_rate(scene))
    first, *later = map(energy, run(scene, ["particles 1", *["step 1", "particles 1"] * steps]))
    if max(later) > 1.01 * first + 1e-3:
        figures = f"from {first} J to {max(later)} J after {np.argmax(later) + 1} steps"
        raise Fault("energy is gained", figures)
