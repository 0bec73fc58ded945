import copy
import json
import math
from pathlib import Path

import motes
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

PUFF = {
    "emitters": [
        {"name": "dust", "count": 3, "velocity": [1, 0, 0], "life": 0.5, "events": ["death"]},
    ]
}
JET = {"emitters": [{"rate": 60, "speed": {"min": 1, "max": 2}, "spread": 90, "life": 0.25}]}


@pytest.fixture
def game():
    return motes.World({"emitters": [{"name": "own", "count": 1}]})


def test_an_instance_is_placed_turned_and_slowed(game):
    quarter = [0, 0, math.sqrt(0.5), math.sqrt(0.5)]
    shot = game.add_effect(PUFF, name="puff").spawn([5, 0, 0], rotation=quarter, time_scale=0.5)
    game.step(30)
    assert game.emitters == ("own", "puff/dust")
    assert_allclose(game.read("position", emitter="puff/dust"), [[5, 0.25, 0]] * 3, atol=1e-5)
    assert game.read("instance").tolist() == [0, shot.id, shot.id, shot.id]
    assert shot.stats() == (pytest.approx(0.25), 3, False)
    assert (shot.position, shot.time_scale, game.stats().instances) == ((5, 0, 0), 0.5, 1)
    assert_allclose(shot.rotation, quarter)
    shot.time_scale = 0
    game.step(600)
    assert shot.stats().time == pytest.approx(0.25)


def test_it_retires_and_its_events_name_it(game):
    Path("puff.json").write_text(json.dumps({"motes": 1, **PUFF}))
    effect = game.add_effect("puff.json", {"emitters.dust.count": 1})
    first = effect.spawn()
    game.step(20)
    second = effect.spawn()
    assert effect.instances() == [first, second]
    game.step(20)
    (event,) = game.take_events()
    assert (event["emitter"], game.instance(event["instance"])) == ("puff/dust", first)
    assert (first.alive, second.alive, effect.instances()) == (False, True, [second])
    for stale in first.stop, first.kill, first.stats, lambda: first.move([0, 0, 0], 1):
        with pytest.raises(motes.NotFoundError):
            stale()


def test_move_stop_and_kill(game):
    effect = game.add_effect({"emitters": [{"per_meter": 2, "life": 9}]})
    trail, other = effect.spawn(), effect.spawn()
    trail.move([2.1, 0, 0], 0.5)
    game.step(30)
    assert_allclose(game.read("position", emitter="effect/0")[:, 0], [0.5, 1, 1.5, 2], atol=1e-4)
    trail.position = [50, 0, 0]
    trail.stop()
    trail.move([60, 0, 0], 0.5)
    game.step(30)
    assert trail.stats()[1:] == (4, True)
    trail.kill()
    assert (len(game), trail.alive, other.alive) == (1, False, True)


def test_instances_with_one_seed_are_alike(game):
    effect = game.add_effect(JET)
    shots = [effect.spawn(seed=seed) for seed in (7, 7, 8)]
    game.step(10)
    a, b, c = (game.read("velocity")[game.read("instance") == shot.id] for shot in shots)
    assert_array_equal(a, b)
    assert len(a) == len(c) == 10
    assert not np.any(a == c)
    assert shots[0].seed == 7


def test_a_copy_and_a_restore_keep_effects_and_their_names(game):
    effect = game.add_effect({"emitters": [{**JET["emitters"][0], "channels": {"heat": 2}}]})
    shot = effect.spawn()
    game.step(5)
    saved, twin = game.snapshot(), copy.deepcopy(game)
    game.remove_effect(effect)
    assert (game.emitters, shot.alive) == (("own",), False)
    with pytest.raises(motes.NotFoundError):
        game.effect("effect")
    game.restore(saved)
    for world in game, twin:
        world.effect("effect").spawn()
        world.step(5)
        assert world.read("heat", emitter="effect/0").tolist() == [2] * 15
    assert game.hash() == twin.hash()
    with pytest.raises(motes.ArgumentError, match="another world"):
        twin.remove_effect(effect)


def test_a_scene_s_effects_match_the_command_s(command):
    world = motes.World("examples/scenes/camp.yaml")
    world.step_to_frame(2)
    assert f"{world.hash():016x}" == command("run examples/scenes/camp.yaml --frames 2")["hash"]
    assert [shot.position for shot in world.effect("near").instances()] == [
        (-2, 0, 2),
        (pytest.approx(2.6), 0, 0),
    ]
    assert "near/embers" in world.emitters


def test_a_refusal_names_the_key_and_changes_nothing(game):
    before = game.snapshot()
    with pytest.raises(motes.FormatError, match=r"emitters\.0\.prewarm: .*leave the key out"):
        game.add_effect({"emitters": [{"rate": 5, "prewarm": 1}]})
    assert game.snapshot() == before
    with pytest.raises(motes.ArgumentError, match="time_scale"):
        game.add_effect(PUFF).spawn(time_scale=-1)
