"""Writers that meet other shots, and the user's files."""

import json
import re
from pathlib import Path

import motes
import pytest


def write(scene, pattern, frames, seed=0, **options):
    world = motes.World(scene, {"seed": seed}, **options)
    with motes.Writer(world, pattern) as writer:
        for frame in frames:
            world.step_to_frame(frame)
            writer.write(frame)


def indexed(name):
    return [int(n) for n in re.findall(r"\.(\d+)\.(?:usdc|vtu)", Path(name).read_text())]


@pytest.mark.parametrize("shard", [(0, 1), (1, 2)])
@pytest.mark.parametrize(("pattern", "index"), [("f.#.usdc", "f.usda"), ("f.#.vtu", "f.pvd")])
def test_an_index_lists_one_shot_whoever_wrote_it(spray, command, pattern, index, shard):
    write(spray, pattern, range(1, 7), shard=shard)
    command(f"run spray.json --set seed=1 --frames 1 --shard {shard[0]}/{shard[1]} --out {pattern}")
    write(spray, pattern, [2], seed=1, shard=shard)
    write(spray, pattern, [4], seed=1, shard=shard)
    assert indexed(index) == [1, 2, 4]
    write(spray, pattern, [5], seed=1, shard=shard, fps=25)
    assert indexed(index) == [5]


def test_an_open_writer_holds_its_sequence(spray, command):
    with motes.Writer(motes.World(spray, {"seed": 0}), "f.#.usdc") as writer:
        writer.write(0)
        with pytest.raises(motes.ArgumentError, match="is writing the same frames"):
            write(spray, "f.#.usdc", [1], seed=1)
        write(spray, "f.#.usdc", [2])
        command("run spray.json --set seed=0 --frames 3 --out f.#.usdc")
    assert indexed("f.usda") == [0, 2, 3]
    with pytest.raises(motes.ArgumentError, match="the index belongs to another shot"):
        write(spray, "f.#.usdc", [1], seed=1)
    assert indexed("f.usda") == [0, 2, 3]
    write(spray, "f.#.usdc", [1, 3], seed=1)
    assert indexed("f.usda") == [1, 3]
    assert not list(Path().glob(".*"))


def test_another_shots_manifest_and_index_go_with_its_first_frame(spray, command):
    command("run spray.json --set seed=0 --frames 1-3 --out f.#.usdc")
    write(spray, "f.#.usdc", [2])
    assert len(json.loads(Path("f.usdc.manifest.json").read_text())["frames"]) == 3
    with motes.Writer(motes.World(spray, {"seed": 1}), "f.#.usdc") as writer:
        writer.write(2)
        assert not Path("f.usdc.manifest.json").exists()
        assert not Path("f.usda").exists()


def test_an_index_spares_the_users_file(spray):
    mine = '#usda 1.0\ndef Xform "set" {}\n'
    Path("f.usda").write_text(mine)
    with pytest.raises(motes.ArgumentError, match="not as motes wrote it"):
        write(spray, "f.#.usdc", [1])
    assert Path("f.usda").read_text() == mine
