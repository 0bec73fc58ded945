import pickle
import re
from fractions import Fraction
from importlib.metadata import version
from pathlib import Path

import motes
import numpy as np
import pytest


def test_the_manual_runs(command):
    command("init fountain")
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text()
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert len(examples) >= 5
    exec("\n".join(examples), {})
    assert Path("out/sparks.usda").exists()


def test_one_version(command):
    assert motes.__version__ == version("motes") == command("info")["version"]


def test_a_dict_is_the_same_scene_as_its_file(spray):
    assert motes.Scene(spray).fingerprint == motes.Scene("spray.json").fingerprint
    assert motes.Scene(spray).fingerprint != motes.Scene(spray, {"seed": 4}).fingerprint


def test_a_dict_takes_what_python_has():
    points = np.random.default_rng(1).normal(size=(50, 3)).astype(np.float32) * 1e-7
    emitter = {"shape": {"type": "points", "points": points}, "life": np.inf, "mass": np.int8(2)}
    time = {"step_rate": Fraction(60000, 1001), "governor": False}
    world = motes.World({"emitters": (emitter,), "time": time})
    assert np.array_equal(world.read("position"), points)
    assert set(world.read("mass")) == {2}
    world.step(60)
    assert world.stats().time == pytest.approx(1.001)


@pytest.mark.parametrize("name", ['a", count: 9, b: "', "x\\y #z", "é\u2028\n🎆", "{[,", "*a"])
def test_text_stays_text(name):
    scene = {"emitters": [{"name": name, "count": 1}, {"count": 1}]}
    world = motes.World(scene, {"emitters.1.name": name + "2"})
    assert world.emitters == (name, name + "2")
    assert len(world) == 2


def test_faults_name_their_place(spray):
    with pytest.raises(motes.FormatError, match=r"^emitters\.1\.lief: .*did you mean 'life'"):
        motes.Scene({"emitters": [{"count": 1}, {"lief": 1, "count": 1}]})
    Path("bad.yaml").write_text("motes: 1\nemitters:\n  - rate: -1\n")
    with pytest.raises(ValueError, match=r"^bad\.yaml:3: .*rate must be between 0"):
        motes.World("bad.yaml")
    with pytest.raises(motes.FormatError, match="did you mean 'spray'"):
        motes.Scene(spray, {"emitters.sprya.rate": 1})
    with pytest.raises(motes.NotFoundError, match=r"missing\.yaml"):
        motes.Scene("missing.yaml")
    with pytest.raises(OSError, match="directory"):
        motes.Scene(".")
    with pytest.raises(motes.ArgumentError, match=r"emitters\.0\.rate: .* set"):
        motes.Scene({"emitters": [{"rate": {1}}]})
    spray["forces"].append(spray)
    with pytest.raises(motes.ArgumentError, match="holds itself"):
        motes.Scene(spray)
    Path("huge.yaml").write_bytes(b" " * (17 << 20))
    with pytest.raises(motes.FormatError, match="16 MiB"):
        motes.Scene("huge.yaml")


@pytest.mark.parametrize(
    "option", [{"fps": 0}, {"fps": "x"}, {"threads": -1}, {"isa": "mmx"}, {"shard": (2, 2)}]
)
def test_bad_options_are_named(spray, option):
    with pytest.raises(motes.ArgumentError, match=next(iter(option))):
        motes.World(spray, **option)


def test_a_pickle_outlives_its_scene_file_but_notices_a_changed_mesh(monkeypatch):
    Path("a.obj").write_text("v 1 2 3\n")
    Path("a.yaml").write_text("motes: 1\nemitters: [{shape: {type: points, file: a.obj}}]\n")
    data = pickle.dumps(motes.Scene("a.yaml"))
    Path("a.yaml").unlink()
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert motes.World(pickle.loads(data)).read("position").tolist() == [[1, 2, 3]]
    Path("../a.obj").write_text("v 1 2 4\n")
    with pytest.raises(motes.FormatError, match="has changed"):
        pickle.loads(data)


def test_a_grid_of_64_cubed_pushes_as_its_values_say():
    grid = np.random.default_rng(1).normal(size=(64, 64, 64, 3))
    grid[32:, :32, 32:] = [1, 2, 3]  # z, y, x
    force = {"type": "vector_grid", "vectors": grid.reshape(-1, 3), "counts": [64] * 3}
    emitter = {"count": 1, "shape": {"position": [0.25, -0.25, 0.25]}}
    world = motes.World({"emitters": [emitter], "forces": [force]})
    world.step(6)
    assert world.read("velocity")[0] == pytest.approx([0.1, 0.2, 0.3], 1e-5)


def test_a_large_array_is_the_same_scene_as_its_lists():
    points = np.asfortranarray(np.random.default_rng(1).normal(size=(2000, 3)), np.float32)

    def scene(points, overrides=None):
        shape = {"type": "points", "points": points}
        return motes.Scene({"emitters": [{"shape": shape}]}, overrides)

    key = "emitters.0.shape.points"
    same = [scene(points), scene([[0, 0, 0]], {key: points})]
    same.append(scene(np.vstack([[9, 9, 9], points[1:]]), {f"{key}.0": points[0]}))
    expected = scene(points.tolist()).fingerprint
    points[5] = np.nan
    same.append(pickle.loads(pickle.dumps(same[0])))
    assert {each.fingerprint for each in same} == {expected}
    with pytest.raises(motes.FormatError, match=rf"^{key}: "):
        scene(points)
    with pytest.raises(motes.ArgumentError, match="at most 16,777,216 numbers"):
        scene(np.broadcast_to(0.0, (10**9, 3)))


def test_a_channel_named_like_an_attribute_is_not_taken_for_it():
    world = motes.World({"emitters": [{"count": 1, "channels": {"spin": 7, "heat": 2}}]})
    for call in (world.read, lambda name: world.write(name, 1), lambda n: world.add(**{n: 1})):
        with pytest.raises(motes.ArgumentError, match="rename the channel"):
            call("spin")
    assert world.read("heat").tolist() == [2]


def test_none_is_absent():
    def positions(scene, overrides=None):
        emitter = {"count": 9, "radius": 0.5, "shape": {"type": "box"}, "name": None, "life": None}
        world = motes.World({"emitters": [emitter], **scene}, overrides=overrides)
        world.step(5)
        return world.read("position").tolist()

    assert positions({"contacts": None}) == positions({}) != positions({"contacts": {}})
    assert positions({"contacts": {}}, {"contacts": None}) == positions({})
