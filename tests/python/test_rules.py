"""Rules and parameters."""

import pickle
from pathlib import Path

import motes
import numpy as np
import pytest

GRID = {"vectors": np.tile([1.0, 0, 0], (8, 1)), "counts": [2, 2, 2], "size": [4, 4, 4]}
PUFF = {
    "parameters": {"pace": 1, "tint": [1, 1, 1], "fade": {"curve": [[0, 1]]}},
    "emitters": [
        {"name": "dot", "count": 1, "rules": {"step": "velocity.x = pace; color = tint;"}}
    ],
}


def scene_with(parameters=None, **rules):
    emitter = {"name": "dot", "count": 1, "rules": rules}
    return {"parameters": parameters, "emitters": [{"name": "other"}, emitter]}


def next_velocity(world):
    world.step()
    return world.read("velocity", emitter="dot")[0].tolist()


@pytest.mark.parametrize(
    ("first", "second", "use", "read"),
    [
        (np.float32(2), 3, "vec3(p, 0, 0)", 3),
        (np.array([2, 0, 0]), np.array([3.0, 0, 0]), "p", (3, 0, 0)),
        ([2, 0, 0], "#ff0000", "p * (p.x == 1 ? 3 : 1)", (1, 0, 0)),
        (
            {"curve": np.array([[0, 0], [2, 4]])},
            {"curve": [(0, 2), (2, 4)]},
            "vec3(p(1), 0, 0)",
            {"curve": [(0, 2), (2, 4)]},
        ),
        (
            {"curve": [[0, [2, 0, 0]]]},
            {"curve": [[0, np.zeros(3)], [2, [6, 0, 0]]]},
            "p(1)",
            {"curve": [(0, (0, 0, 0)), (2, (6, 0, 0))]},
        ),
        (
            GRID | {"vectors": np.tile([2, 0, 0], (1000, 1)), "counts": [10, 10, 10]},
            GRID | {"vectors": 3 * GRID["vectors"], "position": [0, 1, 0]},
            "p(position)",
            {"position": (0, 1, 0)},
        ),
    ],
)
def test_each_kind_of_parameter_is_given_set_and_read(first, second, use, read):
    world = motes.World(scene_with({"p": first}, step=f"velocity = {use};"))
    assert next_velocity(world) == pytest.approx([2, 0, 0])
    world.parameters["p"] = second
    assert next_velocity(world) == pytest.approx([3, 0, 0])
    assert world.parameters == {"p": read}
    world.parameters["p"] = world.parameters["p"]
    assert next_velocity(world) == pytest.approx([3, 0, 0])


def test_a_grid_moves_and_is_freed_when_it_is_replaced():
    world = motes.World(scene_with({"wind": GRID}, step="velocity = wind(position);"))
    size = len(world.snapshot())
    for _ in range(5):
        world.parameters["wind"] = GRID
    world.parameters.add("spare", GRID)
    del world.parameters["spare"]
    assert len(world.snapshot()) == size
    world.parameters["wind"] = {"position": [9, 0, 0]}
    assert next_velocity(world) == [0, 0, 0]


def test_keyframes_play_until_a_value_is_set():
    world = motes.World(scene_with({"gain": 0}, step="velocity.x = gain;"))
    world.parameters["gain"] = {"keys": [[0, 0], [2, 8]]}
    world.step(60)
    assert world.parameters["gain"] == 4
    world.parameters["gain"] = 4
    world.step(60)
    assert next_velocity(world) == [4, 0, 0]


def test_parameters_are_a_mapping():
    world = motes.World(scene_with({"gain": 1}, step="velocity.x = gain;"))
    parameters = world.parameters
    parameters.add("lift", [0, 1, 0])
    parameters.update(gain=2)
    assert dict(parameters) == {"gain": 2, "lift": (0, 1, 0)}
    assert "gian" not in parameters and 3 not in parameters and parameters.get("é") is None
    with pytest.raises(motes.NotFoundError, match=r"^unknown parameter 'gian'; did you mean 'gain"):
        parameters["gian"] = 1
    with pytest.raises(motes.ArgumentError, match="gain"):
        parameters.add("gain", 1)
    with pytest.raises(motes.StateError):
        del parameters["gain"]
    assert parameters.pop("lift") == (0, 1, 0) and len(parameters) == 1
    world.close()
    with pytest.raises(motes.StateError, match="closed"):
        parameters["gain"]


@pytest.mark.parametrize(
    "value", [[1, 2, 3], [1, [2]], np.nan, 1e40, "much", None, True, {"curve": [[0, 1]]}, {}]
)
def test_a_bad_value_changes_nothing(value):
    world = motes.World(scene_with({"gain": {"keys": [[0, 0], [1, 6]]}}))
    with pytest.raises(motes.ArgumentError, match="parameter"):
        world.parameters["gain"] = value
    world.step(30)
    assert world.parameters["gain"] == 3


def test_a_fault_is_placed_within_its_rule():
    rule = '// "é" <dict>:1\nfloat s = 1;\n\ts = lenght(velocity); // <dict>:1\n'
    message = (
        "emitters.dot.rules.step, line 3, column 6: unknown function 'lenght'; "
        "did you mean 'length'?\n     s = lenght(velocity); // <dict>:1\n         ^"
    )
    with pytest.raises(motes.FormatError) as in_scene:
        motes.Scene(scene_with(step=rule))
    world = motes.World(scene_with(step="velocity.x = 1;"))
    with pytest.raises(motes.ArgumentError) as in_call:
        world.set_rules("dot", step=rule)
    assert str(in_scene.value) == str(in_call.value) == message
    assert next_velocity(world) == [1, 0, 0]

    with pytest.raises(motes.FormatError, match=r"^emitters.0.rules.draw, line 1, column 1: "):
        motes.Scene({"emitters": [{"rules": {"draw": "colour = 1;"}}]})
    with pytest.raises(motes.FormatError, match=r"emitters.dot.rules.step.*line 3, column 6: "):
        motes.Scene(scene_with(), {"emitters.dot.rules.step": rule})


def test_a_fault_in_a_file_is_placed_in_the_file():
    Path("bad.yaml").write_text("motes: 1\nemitters:\n- rules: {step: 'agee = 1;'}\n")
    with pytest.raises(motes.FormatError, match=r"bad.yaml:3:18: in the step rule"):
        motes.Scene("bad.yaml")
    with pytest.raises(motes.FormatError, match=r"bad.yaml:3:18: in the step rule"):
        motes.Scene({"effects": [{"file": "bad.yaml"}]})


def test_rules_are_replaced_and_the_old_ones_freed():
    world = motes.World(scene_with({"gain": 2}, step="velocity.x = gain;", draw="opacity = 0;"))
    assert world.rules("dot") == {"step": "velocity.x = gain;", "draw": "opacity = 0;"}
    world.add_channel("heat")
    world.set_rules("dot", step="heat += 1; velocity.y = heat;", force=None)
    assert [next_velocity(world) for _ in range(2)] == [[0, 1, 0], [0, 2, 0]]
    assert world.read("draw_opacity").tolist() == [1]
    del world.parameters["gain"]  # which the old rules would prevent
    world.set_rules(1)
    assert world.rules(1) == {} and next_velocity(world) == [0, 2, 0]

    with pytest.raises(motes.ArgumentError, match="unknown block 'stpe'; did you mean 'step'"):
        world.set_rules("dot", stpe="kill();")
    with pytest.raises(motes.NotFoundError, match="did you mean 'dot'"):
        world.set_rules("dots", step="kill();")
    with pytest.raises(TypeError, match="must be a str"):
        world.set_rules("dot", step=["kill();"])


def test_setting_the_same_rules_again_changes_no_bit():
    scene = scene_with(force="acceleration += curl_noise(position, time);")
    scene["emitters"][1] |= {
        "rate": {"keys": [[0, 10], [1, 200]]},
        "shape": {"position": {"keys": [[0, [0, 0, 0]], [1, [3, 0, 0]]]}},
        "bursts": [{"count": 3, "interval": 0.1}],
    }
    left, changed = motes.World(scene), motes.World(scene)
    for _ in range(6):
        changed.set_rules("dot", **changed.rules("dot"))
        left.step(7)
        changed.step(7)
    assert changed.hash() == left.hash()


def test_instances_have_values_of_their_own():
    world = motes.World({"emitters": [], "parameters": {"pace": 9}})
    puff = world.add_effect(PUFF, name="puff")
    plain, own = puff.spawn(), puff.spawn(parameters={"pace": 2, "tint": "#ff0000"})
    puff.parameters["pace"] = 3
    world.step()
    assert world.read("velocity")[:, 0].tolist() == [3, 2]
    assert plain.parameters == {"pace": 3, "tint": (1, 1, 1)} and world.parameters == {"pace": 9}

    own.parameters["pace"] = 4
    own.position = [1, 0, 0]
    puff.parameters.add("lift", 5)
    world.set_rules("puff/dot", step="velocity = vec3(pace, lift, tint.y);")
    world.step()
    assert world.read("velocity").tolist() == [[3, 5, 1], [4, 5, 0]]

    with pytest.raises(motes.NotFoundError, match="did you mean 'pace'"):
        puff.spawn(parameters={"pase": 1})
    with pytest.raises(motes.ArgumentError, match="only a number or a vector"):
        puff.spawn(parameters={"fade": 1})
    with pytest.raises(motes.ArgumentError, match="must be a vector, not a number"):
        own.parameters.update({"pace": 7, "tint": 1})
    assert own.parameters["pace"] == 4 and len(puff.instances()) == 2
    world.remove_effect(puff)
    for gone in (puff, own):
        with pytest.raises(motes.NotFoundError):
            dict(gone.parameters)


def test_faults_name_the_emitter_and_the_block():
    world = motes.World(
        {
            "emitters": [
                {"name": "fine", "count": 1},
                {"name": "root", "count": 2, "rules": {"step": "velocity.x = sqrt(-age);"}},
                {"count": 3, "rules": {"force": "acceleration.x += 1 / position.x;"}},
            ]
        }
    )
    assert world.stats().rule_faults == ()
    world.step()
    assert world.stats().rule_faults == (
        motes.RuleFault(emitter="root", block="step", particles=2),
        motes.RuleFault(emitter=2, block="force", particles=3),
    )


def test_changes_are_saved_and_wound_back():
    scene = scene_with({"gain": 1}, step="velocity.x = gain;")
    world = motes.World(scene)
    parameters, start = world.parameters, world.snapshot()
    parameters.add("lift", 5)
    parameters["gain"] = 2
    world.set_rules("dot", step="velocity.xy = vec2(gain, lift);")
    shot = world.add_effect(PUFF, name="puff").spawn(parameters={"pace": 7})
    changed = world.snapshot()
    world.save_checkpoint("rules.ckpt")

    world.restore(start)
    assert parameters == {"gain": 1} and next_velocity(world) == [1, 0, 0]
    parameters.add("other", 0)  # takes the handle that "lift" had
    world.restore(changed)
    for each in (pickle.loads(pickle.dumps(world)), motes.World(scene, resume="rules.ckpt"), world):
        assert next_velocity(each) == [2, 5, 0]
        assert each.instance(shot.id).parameters["pace"] == 7
        assert each.effect("puff").parameters["pace"] == 1
        each.parameters["lift"] = 6
        each.set_rules("dot", step="velocity = vec3(lift);")
        assert next_velocity(each) == [6, 6, 6]


def test_the_example_in_the_manual_of_rules():
    page = (Path(__file__).parents[2] / "docs/rules.md").read_text(encoding="utf-8")
    Path("orbit.yaml").write_text(page.split("# orbit.yaml\n")[1].split("```")[0])
    names = {"motes": motes}
    exec(page.split("```python\n")[1].split("```")[0], names)
    assert names["world"].parameters == {"pull": 30} and list(names["world"].rules(0)) == ["force"]
