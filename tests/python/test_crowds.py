import pickle

import motes
import pytest

WALLS = [
    {"type": "box", "position": [0, 1, 0], "size": [0.2, 2, 12]},
    {"type": "box", "position": [0, 1, 20], "size": [6, 2, 6]},
]


def walker_bound_for(goal):
    walker = {
        "count": 1,
        "radius": 0.25,
        "shape": {"position": [-3, 0.25, 0]},
        "events": ["arrival", "unreachable"],
        "agent": {"goal": {"point": goal}},
    }
    colliders = [{"type": "plane"}, *WALLS]
    return motes.World({"navigation": {}, "emitters": [walker], "colliders": colliders})


def test_a_walker_goes_round_a_wall_and_is_sent_back():
    world = walker_bound_for([3, 0, 0])
    world.step(300)
    copy = pickle.loads(pickle.dumps(world))
    for each in (world, copy):
        each.step(600)
    assert world.hash() == copy.hash()
    assert world.take_events()["kind"].tolist() == ["arrival"]
    assert world.read("goal_state").tolist() == [1]
    # Two straight lines by the end of the wall.
    assert world.read("distance_walked")[0] == pytest.approx(2 * (3**2 + 6.25**2) ** 0.5, rel=0.08)

    world.write("goal", [[-3, 0, 0]])
    world.step(900)
    assert world.take_events()["kind"].tolist() == ["arrival"]
    assert world.read("position")[0] == pytest.approx([-3, 0.25, 0], abs=0.05)


def test_a_goal_inside_a_block_is_reported_and_approached():
    world = walker_bound_for([-2, 0, 20])
    world.step(1200)
    assert world.take_events()["kind"].tolist() == ["unreachable"]
    assert world.read("goal_state").tolist() == [2]
    assert world.read("position")[0] == pytest.approx([-3.25, 0.25, 20], abs=0.2)
