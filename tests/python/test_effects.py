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


def test_an_instance_waits_and_then_stops(game):
    jet = game.add_effect(JET).spawn(delay=0.5, duration=0.1)
    game.step(30)
    assert jet.stats().particles == 0
    game.step(12)
    assert jet.stats().particles == 6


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


def named(world):
    """The names of its emitters, and of those whose particles die in the next second."""
    world.step(60)
    return world.emitters, set(world.take_events()["emitter"])


@pytest.mark.parametrize("name", ["puff", 'a "puff"/\u00e9\n'])
def test_names_travel_with_snapshots_and_checkpoints(game, name):
    game.add_effect(PUFF, name=name).spawn()
    game.save_checkpoint("a.ckpt")
    peer = motes.World(game.scene)
    peer.restore(game.snapshot())
    for world in peer, motes.World(game.scene, resume="a.ckpt"):
        assert len(world.effect(name).instances()) == 1
        assert named(world) == (("own", f"{name}/dust"), {f"{name}/dust"})


def test_a_stored_checkpoint_of_version_2_resumes(game):
    """It was saved 0.1 s after PUFF was spawned at x = 5."""
    path = Path(__file__).parents[1] / "data" / "checkpoint_v2.ckpt"
    assert path.read_bytes()[8] == 2
    world = motes.World(game.scene, resume=path)
    world.step(6)
    assert_allclose(world.read("position", emitter="puff/dust"), [[5.2, 0, 0]] * 3, atol=1e-5)
    assert len(world.effect("puff").instances()) == 1


def test_a_rollback_never_gives_a_name_to_another_effect(game):
    before = game.snapshot()
    puff = game.add_effect(PUFF, name="puff")
    puff.spawn()
    after = game.snapshot()
    game.restore(before)
    jet = game.add_effect(JET, name="jet")
    assert jet.id == puff.id
    for stale in puff.spawn, puff.instances, lambda: game.remove_effect(puff):
        with pytest.raises(motes.NotFoundError, match="puff"):
            stale()
    game.restore(after)
    assert named(game) == (("own", "puff/dust"), {"puff/dust"})
    assert puff.spawn().alive
    with pytest.raises(motes.NotFoundError):
        game.effect("jet")


def test_damaged_names_are_refused(game):
    game.add_effect(PUFF, name="puff")
    game.save_checkpoint("a.ckpt")
    good = Path("a.ckpt").read_bytes()
    for bad in good.replace(b"puff", b"huff"), good[:-1], good[: good.rindex(b'{"', 0, -40)]:
        Path("a.ckpt").write_bytes(bad)
        with pytest.raises(motes.FormatError):
            motes.World(game.scene, resume="a.ckpt")
    with pytest.raises(motes.FormatError, match="checksum"):
        game.restore(game.snapshot().replace(b"puff", b"huff"))


def test_no_two_effects_have_one_name():
    Path("puff.json").write_text(json.dumps({"motes": 1, **PUFF}))
    world = motes.World({"effects": [{"file": "puff.json"}, {"file": "puff.json", "count": 2}]})
    assert [len(world.effect(name).instances()) for name in ("puff", "puff-2")] == [1, 2]
    assert world.add_effect("puff.json").name == "puff-3"
    assert world.emitters == ("puff/dust", "puff-2/dust", "puff-3/dust")
    for name in "puff", "puff-3":
        with pytest.raises(motes.ArgumentError, match="already"):
            world.add_effect(JET, name=name)
        world.remove_effect(world.effect(name))
        assert world.add_effect(JET, name=name) == world.effect(name)


def test_a_bad_rotation_is_called_so(game):
    for bad in [0, 0, 90], 90:
        with pytest.raises(motes.ArgumentError, match="rotation must be a quaternion"):
            game.add_effect(PUFF).spawn(rotation=bad)


def test_a_removed_effect_leaves_only_its_waiting_events(game):
    plain = game.add_effect(JET)  # a snapshot leaves out counters that are still 0
    plain.spawn()
    game.step()
    game.remove_effect(plain)
    size = len(game.snapshot())
    dust = {**PUFF["emitters"][0], "shape": {"type": "points", "points": np.eye(3)}}
    effect = game.add_effect({"emitters": [dust]}, name="puff")
    effect.spawn()
    game.step(40)
    game.restore(game.snapshot())
    effect.spawn()
    game.step(40)
    game.remove_effect(effect)
    assert len(game.snapshot()) == size
    assert game.take_events()["emitter"].tolist() == ["puff/dust"] * 3


@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize("tipped", [0, 90])
def test_instances_turn_within_a_locked_plane(axis, tipped):
    across, up = np.eye(3)[[axis - 2, axis - 1]]
    arm = {"count": 1, "shape": {"position": up.tolist()}}
    Path("arm.json").write_text(json.dumps({"motes": 1, "emitters": [arm]}))
    effect = {"file": "arm.json", "count": 200, "tumble": 60}
    effect["shape"] = {"rotation": across * tipped}
    tips = motes.World({"lock": "xyz"[axis], "effects": [effect]}).read("position")
    assert_allclose(tips[:, axis], 0, atol=1e-6)
    assert_allclose(np.linalg.norm(tips, axis=1), 1, atol=1e-5)
    angles = np.degrees(np.arctan2(tips @ across, tips @ up))
    assert_allclose(np.percentile(angles, [0, 25, 75, 100]), [-60, -30, 30, 60], atol=9)
    assert abs(angles).max() < 60.001


def test_a_cache_numbers_instances_as_the_manual_says(game):
    effect = game.add_effect(PUFF)
    effect.spawn().kill()
    shot = effect.spawn()
    with motes.Writer(game, "f.npy", attributes=["instance"]) as writer:
        numbers = np.load(writer.write(1))["instance"].tolist()
    assert numbers == [0, 2, 2, 2]
    assert shot.id % 2**62 // 2**22 + 1 == 2
