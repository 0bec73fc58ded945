"""What an earlier shot or release has left never passes for the present shot."""

import json
import shutil
from pathlib import Path

from harness import Case

DATA = Path(__file__).parents[1] / "data"
RETRY = "--checkpoint out/c --resume out/c"


class Reruns(Case):
    def setUp(self):
        super().setUp()
        (self.folder / "s.yaml").write_text("motes: 1\nemitters: [{rate: 50, speed: 1, spread: 9}]")
        shutil.copy(DATA / "attractor_v1.yaml", self.folder / "a.yaml")
        (self.folder / "out").mkdir()

    def test_a_simulation_that_an_earlier_release_began_is_another_shot(self):
        shutil.copy(DATA / "attractor_v1.ckpt", self.folder / "out/c")
        shot = "run a.yaml --out out/f.#.npy --frames"
        self.assertIn("0.1.0 began", self.motes(f"{shot} 20-21 {RETRY}")[1])
        self.assertEqual(self.json(f"{shot} 20-22 {RETRY} --skip-existing")["files"], 1)
        self.refuses(f"{shot} 1-22 --skip-existing", "different scene, version")
        self.assertNotIn("0.1.0 began", self.motes(f"{shot} 1-22 {RETRY}")[1])
        self.assertEqual(self.json(f"{shot} 1-22 --skip-existing")["skipped"], 22)
        (manifest,) = (self.folder / "out").glob("*.json")
        manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "version": "0.1.0"}))
        self.refuses(f"{shot} 1-22 --skip-existing", "is from release 0.1.0")

    def test_merge_leaves_an_earlier_shots_frames(self):
        for change in "--set seed=2", "--unit cm":
            for options in "--frames 1-4", f"--frames 1-2 {change}":
                for shard in 0, 1:
                    self.motes(f"run s.yaml {options} --shard {shard}/2 --out out/f.#.usdc")
            before = self.contents("out")
            self.refuses("merge out/f.#.usdc --shards 2 --frames 3-4", "left from an earlier shot")
            self.assertEqual(self.contents("out"), before)

    def test_a_still_is_replaced_beside_a_sequence(self):
        self.motes("run s.yaml --frames 1-3 --out out/b.#.npy")
        manifest = self.read("out/b.npy.manifest.json")
        self.motes("run s.yaml --frames 2 --out out/b.npy")
        self.motes("run s.yaml --set seed=2 --frames 2 --out out/b.npy")
        self.assertNotEqual(self.read("out/b.npy"), self.read("out/b.2.npy"))
        self.assertEqual(self.read("out/b.npy.manifest.json"), manifest)

    def test_a_retry_passes_over_the_checkpoint_of_a_replaced_scene(self):
        shot = "run s.yaml --out out/f.#.npy --frames"
        self.motes(f"{shot} 1-3 {RETRY}")
        self.refuses(f"{shot} 1-3 --set seed=2 {RETRY}", "leave out --resume")
        self.motes(f"{shot} 1-3 --set seed=2")
        result = self.json(f"{shot} 1-5 --set seed=2 --skip-existing {RETRY}")
        self.assertEqual((result["skipped"], result["files"]), (3, 2))
        _, warning = self.motes(f"{shot} 1-6 --set seed=2 --unit cm {RETRY}")
        self.assertIn("frame 1 is before the checkpoint but belongs to another shot", warning)

    def test_compare_warns_of_results_with_no_fixed_steps(self):
        result = self.json("bench s.yaml --repetitions 5 --min-time 0.001")
        (self.folder / "new").write_text(json.dumps(result))
        del result["context"]["steps"]
        (self.folder / "old").write_text(json.dumps(result))
        self.assertIn("the work differs", "".join(self.motes("compare old new")))
        self.assertNotIn("the work differs", "".join(self.motes("compare new new")))
