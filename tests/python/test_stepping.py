import copy
import pickle
from pathlib import Path

import motes
import numpy as np
import pytest

CLOCK = {"emitters": [{"count": 1, "velocity": [1, 0, 0]}]}  # x is the time


def test_a_throw_follows_the_closed_form():
    scene = {"emitters": [{"count": 1, "velocity": [3, 10, 0]}], "forces": [{"type": "gravity"}]}
    world = motes.World(scene, {"integrator": "velocity_verlet"})
    world.step(120)
    assert world.read("position")[0] == pytest.approx([6, 10 * 2 - 9.81 * 2**2 / 2, 0], abs=1e-4)
    assert world.read("velocity")[0] == pytest.approx([3, 10 - 9.81 * 2, 0], abs=1e-4)
    assert world.stats()[:6] == (120, 2, 1, 1, 0, 0)


@pytest.mark.parametrize("options", [{}, {"threads": 1, "isa": "scalar"}, {"threads": 3}])
def test_the_hash_is_the_commands_however_the_steps_are_grouped(spray, command, options):
    report = command("run spray.json --frames 300")
    world = motes.World(spray, **options)
    for steps in np.random.default_rng(2).multinomial(750, [1 / 30] * 30):
        world.step(steps)
    assert f"{world.hash():016x}" == report["hash"]
    assert len(world) == report["particles"] == 4 + 300 * 12.5


def test_an_example_with_overrides_has_the_commands_hash(command):
    world = motes.World("examples/scenes/sparks.yaml", {"seed": 9})
    world.step_to_frame(5)
    report = command("run examples/scenes/sparks.yaml --frames 5 --set seed=9")
    assert f"{world.hash():016x}" == report["hash"]


def test_shards_add_up(spray, world):
    shards = [motes.World(spray, shard=(index, 3)) for index in range(3)]
    for shard in shards:
        shard.step(20)
    assert sum(shard.hash() for shard in shards) % 2**64 == world.hash()


def test_advance_reports_the_frame():
    world = motes.World(CLOCK)
    frame = world.advance(2.5 / 60)
    assert (frame.steps_run, frame.alpha, frame.guards) == (2, pytest.approx(0.5), set())
    assert world.read("draw_position")[0, 0] == pytest.approx(1.5 / 60)
    frame = world.advance(1)
    assert (frame.steps_run, frame.guards) == (8, {"max_frame", "max_substeps"})
    for seconds in (-1, np.nan, np.inf):
        with pytest.raises(motes.ArgumentError, match="frame"):
            world.advance(seconds)


def test_no_mix_of_calls_refuses_a_birth(spray):
    world = motes.World(spray)
    random = np.random.default_rng(5)
    for _ in range(200):
        world.advance(random.uniform(0, 0.2))
        world.add(random.integers(50), emitter="spray")
        world.step(random.integers(9))
    assert world.stats().time > 20
    assert world.stats().refused == 0


@pytest.mark.parametrize("fps", [24, 24000 / 1001, "30000/1001", 144])
def test_a_frame_is_at_its_time(fps):
    world = motes.World(CLOCK, {"time.start_frame": 1001}, fps=fps)
    for frame in range(1001, 1012):
        world.step_to_frame(frame)
        time = float((frame - 1001) / world.fps)
        assert world.read("draw_position")[0, 0] == pytest.approx(time, abs=1e-6)
    with pytest.raises(motes.StateError, match="frame 1002 is at step"):
        world.step_to_frame(1002)
    world.step()
    assert np.array_equal(world.read("draw_position"), world.read("position"))


@pytest.mark.parametrize("kind", ["npy", "usdc", "vtu", "bgeo.gz", "png"])
def test_frames_are_the_commands(spray, command, kind):
    small = "--set preview.width=64 --set preview.height=36"
    command(f"run spray.json --frames 1-3 --fps 25 --up z {small} --out theirs/f.##.{kind}")
    world = motes.World(spray, {"preview": {"width": 64, "height": 36}}, fps=25)
    with motes.Writer(world, f"ours/f.##.{kind}", up="z") as writer:
        for frame in (1, 2, 3):
            world.step_to_frame(frame)
            assert writer.write(frame) == Path(f"ours/f.0{frame}.{kind}")
    theirs = {f.name: f.read_bytes() for f in Path("theirs").iterdir() if f.suffix != ".json"}
    assert {f.name: f.read_bytes() for f in Path("ours").iterdir()} == theirs


def test_a_writer_takes_attributes_and_reports_faults(world):
    path = motes.Writer(world, "f.npy", attributes=["position", "age"]).write(0)
    assert np.array_equal(np.load(path)["age"], world.read("age"))
    with pytest.raises(motes.ArgumentError, match="abc"):
        motes.Writer(world, "f.abc")
    with pytest.raises(motes.FileError, match=r"f\.npy"):
        motes.Writer(world, "f.npy/f.npy").write(0)
    with pytest.raises(motes.ArgumentError, match="null character"):
        motes.Writer(world, "f.npy\0.ply")


def test_every_way_of_saving_goes_on_to_the_same_hash(spray, world, command):
    world.save_checkpoint("a.ckpt")
    others = [pickle.loads(pickle.dumps(world)), copy.copy(world), copy.deepcopy(world)]
    others += [motes.World(spray, resume="a.ckpt"), motes.World(spray)]
    others[-1].restore(bytes(world.snapshot()))
    for each in (world, *others):
        each.step_to_frame(24)
    report = command("run spray.json --resume a.ckpt --frames 24")
    assert {f"{each.hash():016x}" for each in (world, *others)} == {report["hash"]}
    assert all(each.emitters == ("still", "spray") for each in others)


def test_a_writer_adds_attributes_as_they_come_into_use(world):
    writer = motes.Writer(world, "f.#.npy")
    world.write("color", [1, 0.5, 0])
    first = np.load(writer.write(1))
    assert first["color"].tolist() == [[1, 0.5, 0]] * len(world)
    assert "radius" not in first.dtype.names
    world.write("radius", 0.25)
    world.add_channel("heat")
    world.write("heat", 3)
    second = np.load(writer.write(2))
    assert (set(second["radius"]), set(second["heat"])) == ({0.25}, {3})
    assert np.array_equal(second["color"], first["color"])


def test_a_writer_takes_the_units_of_the_command(world, command):
    for unit in "m", "cm", "MM", "km", "in", "ft", "0.5":
        command(f"run spray.json --fps 60 --frames 20 --unit {unit} --out {unit}.npy")
        ours = motes.Writer(world, "f.npy", unit=unit).write(20)
        assert ours.read_bytes() == Path(f"{unit}.npy").read_bytes()
    with pytest.raises(motes.ArgumentError, match="valid: m, cm"):
        motes.Writer(world, "f.npy", unit="mile")


def test_a_snapshot_of_another_scene_or_shard_is_refused(spray, world):
    before = world.hash()
    with pytest.raises(motes.ArgumentError, match="different scene"):
        world.restore(motes.World(spray, {"seed": 4}).snapshot())
    with pytest.raises(motes.ArgumentError, match="shard 1/2, not 0/1"):
        world.restore(motes.World(spray, shard=(1, 2)).snapshot())
    assert world.hash() == before


def test_a_snapshot_keeps_the_time_of_its_frame():
    world = motes.World({"emitters": [{"count": 1, "velocity": [1, 0, 0]}]})
    world.step_to_frame(1)
    saved = world.snapshot()
    world.step(5)
    world.restore(saved)
    assert world.read("draw_position")[0, 0] == pytest.approx(1 / 24)
    assert np.load(motes.Writer(world, "f.npy").write(1))["position"][0, 0] == pytest.approx(1 / 24)


def test_a_snapshot_with_no_stamp_is_restored():
    data = Path(__file__).parents[1] / "data"
    world = motes.World(data / "channels_v1.yaml")
    world.restore((data / "channels_v1.ckpt").read_bytes()[40:-4])
    assert np.floor(world.read("wet")).tolist() == [10] * 12


@pytest.mark.parametrize("place", [-20, -60])
def test_damage_is_refused_and_changes_nothing(world, place):
    damaged = world.snapshot()
    damaged[place] ^= 1
    world.step()
    before = world.hash()
    with pytest.raises(motes.FormatError, match="checksum"):
        world.restore(damaged)
    assert world.hash() == before


def test_a_read_at_a_frame_lists_those_alive_at_its_time():
    world = motes.World({"emitters": [{"rate": 6000, "life": 0.5, "velocity": [1, 0, 0]}]})
    world.step_to_frame(23)  # half way through step 58
    assert world.read("id")[[0, -1]].tolist() == [2800, 5799]
    assert world.read("id", at_frame=True)[[0, -1]].tolist() == [2750, 5749]
    x = world.read("draw_position", at_frame=True)[:, 0]
    assert x == pytest.approx(np.arange(2999, -1, -1) / 6000, abs=2e-5)


def test_a_moved_emitter_and_collider_have_the_hosts_speed():
    world = motes.World(
        {
            "time": {"budget_ms": 0},
            "emitters": [
                {"name": "torch", "rate": 600, "inherit_velocity": 1},
                {"name": "ball", "count": 1, "shape": {"position": [5, 9, 0]}},
            ],
            "colliders": [{"name": "bat", "type": "sphere", "position": [0, 9, 0]}],
        }
    )
    for frame in range(1, 145):
        world.move([frame / 14.4, 0, 0], 1 / 144, emitter="torch")
        world.move([frame / 14.4, 9, 0], 1 / 144, rotation=[0, 0, 0, 1], collider="bat")
        world.advance(1 / 144)
    assert world.read("velocity") == pytest.approx(np.tile([10, 0, 0], (601, 1)), abs=0.01)
    with pytest.raises(motes.NotFoundError, match="wind"):
        world.move([0, 0, 0], 1, force="wind")
    with pytest.raises(motes.ArgumentError, match="exactly one"):
        world.move([0, 0, 0], 1)
