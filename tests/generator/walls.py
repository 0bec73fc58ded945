"""Nothing crosses a collider. A wall is put around the scene, or under it, and may move."""

import numpy as np
from assets import CUBE
from bits import step_rate
from keyframes import values_at
from probe import Fault, run


def _above(points):
    return points[:, 1]


def _in_cube(points):
    return 5 - np.abs(points).max(axis=1)


def _in_ball(points):
    return 5 - np.linalg.norm(points, axis=1)


def _in_capsule(points):
    return _in_ball(points - np.clip(points, [0, -1, 0], [0, 1, 0]))


_TIMES = np.arange(257) / 256
_UNDER = {"position": [0, -5, 0]}
# A collider, and how far points in its own frame are on the scene's side of it.
WALLS = [
    ({"type": "plane", **_UNDER}, _above),
    ({"type": "box", "size": [900, 0.01, 900], **_UNDER}, _above),
    (
        {"type": "heightfield", "heights": [[0, 0.1], [0.2, 0]], "size": [900, 1, 900], **_UNDER},
        _above,
    ),
    ({"type": "box", "size": [10, 10, 10], "container": True}, _in_cube),
    ({"type": "hull", "points": CUBE, "scale": 5, "container": True}, _in_cube),
    ({"type": "mesh", "file": "cube.obj", "scale": 5}, _in_cube),
    ({"type": "sphere", "radius": 5, "container": True}, _in_ball),
    ({"type": "capsule", "radius": 5, "height": 2, "container": True}, _in_capsule),
]


def add_wall(scene, dice):
    place = dice.randrange(len(WALLS))
    wall = {"position": [0, 0, 0], **WALLS[place][0], "name": f"wall{place}"}
    wall["response"] = dice.choice(["bounce", "bounce", "slide", "stick", "kill"])
    wall["restitution"], wall["friction"] = dice.choice([0, 0.5, 1]), dice.choice([0, 0.5])
    wall["rotation"] = [0, 0, dice.choice([0, dice.randint(-15, 15)])]
    if dice.random() < 0.5:
        # Two colliders can squeeze a particle into one of them, so one that moves is alone.
        scene["colliders"] = []
        spin = 10 if "position" in WALLS[place][0] else 60  # a floor must stay under the scene
        wall["angular_velocity"] = [0, 0, dice.choice([0, dice.randint(-spin, spin)])]
        for emitter in scene["emitters"]:
            if "time_scale" in emitter and not values_at(emitter["time_scale"], _TIMES).all():
                del emitter["time_scale"]  # nothing moves a frozen particle
        there = [round(part + dice.uniform(-0.6, 0.6), 2) for part in wall["position"]]
        keys = [[0.25, wall["position"], dice.choice(["linear", "ease"])], [0.75, there, "linear"]]
        wall.update(dice.choice([{"position": {"keys": keys}}, {"velocity": [0.2, 0.4, -0.1]}]))
    scene.setdefault("colliders", []).append(wall)
    pull = [dice.randint(-20, 20), -dice.choice([30, 100]), dice.randint(-20, 20)]
    scene.setdefault("forces", []).append({"type": "gravity", "acceleration": pull})


def _in_frame_of(wall, points, time):
    centre = values_at(wall["position"], np.array([time]))
    points = points - centre - np.multiply(wall.get("velocity", [0, 0, 0]), time)
    turn = wall.get("rotation", [0, 0, 0])[2] + wall.get("angular_velocity", [0, 0, 0])[2] * time
    cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    return points @ [[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]


def nothing_crosses(scene, dice):
    wall = scene["colliders"][-1]
    pattern, distance = WALLS[int(wall["name"].removeprefix("wall"))]
    if any(wall.get(name) != pattern[name] for name in set(pattern) - {"position"}):
        return  # it has been shrunk into another shape
    steps, alpha = round(1.25 * step_rate(scene)), dice.choice([0.25, 0.5, 0.75])
    readings = run(scene, ["step 1", f"particles {alpha}", "particles 1"] * steps)
    for place, particles in enumerate(readings):
        time = float((place // 2 + (1 if place % 2 else alpha)) / step_rate(scene))
        gaps = distance(_in_frame_of(wall, particles["drawn"], time))
        # Between two steps a particle is drawn on a straight line, and the wall may ease or turn.
        if (gaps < (-1e-3 if place % 2 else -0.05)).any():
            figures = f"by {-gaps.min()} m at {time} s: {particles[gaps.argmin()]}"
            raise Fault("a particle crosses the wall", figures)
