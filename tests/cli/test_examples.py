"""The scenes of the gallery, and the events that a scene reports."""

import csv
from pathlib import Path

from harness import Case

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "scenes"


class Examples(Case):
    def test_each_gives_the_same_state_and_picture_everywhere(self):
        # Fireworks need longer, for the first shell to burst.
        frames = {"fountain": 3, "sparks": 12, "smoke": 6, "rain": 6, "fireworks": 58, "debris": 4}
        frames |= {"cloth": 4, "doorway": 6, "evacuation": 6, "flock": 3, "sand": 3}
        frames |= {"camp": 3, "campfire": 6, "water": 1, "tornado": 4, "lorenz": 2, "gather": 2}
        self.assertEqual({path.stem for path in EXAMPLES.glob("*.yaml")}, set(frames))
        for name, frame in frames.items():
            results = set()
            for threads, isa in enumerate(self.json("info")["isas"], 1):
                result = self.json(
                    f"run --frames {frame} --isa {isa} --threads {threads} --out f.png",
                    *("--set=preview.width=96", "--set=preview.height=54"),
                    *(["--set=emitters.0.rate=500"] if name == "smoke" else []),
                    *(["--set=emitters.0.shape.counts=[32,4,32]"] if name == "water" else []),
                    str(EXAMPLES / f"{name}.yaml"),
                )
                self.assertGreater(result["particles"], 100, name)
                self.assertEqual((result["refused"], result["non_finite"]), (0, 0), name)
                results.add((result["hash"], self.read("f.png")))
            self.assertEqual(len(results), 1, name)

    def test_events_are_written_with_names(self):
        (self.folder / "times").write_text("0.1\n" * 10)
        (self.folder / "drop.yaml").write_text(
            "motes: 1\nemitters:\n- {name: '=a,\"b', count: 2, events: [collision],\n"
            "   shape: {position: [0, 1.01, 0]}, velocity: [0, -2, 0]}\n"
            "colliders: [{type: plane, name: floor, restitution: 1}]\n"
        )
        play = "play drop.yaml --frame-times times --events e.csv"
        self.motes(play)
        rows = list(csv.DictReader(self.read("e.csv").decode().splitlines()))
        columns = ("id", "kind", "emitter", "collider", "ny", "vy")
        self.assertEqual(
            [[row[column] for column in columns] for row in rows],
            [[number, "collision", "'=a,\"b", "floor", "1", "-2"] for number in "01"],
        )
        self.assertAlmostEqual(float(rows[0]["time"]), 0.505, places=3)
        self.assertIn(
            "1 events found the buffer full", self.motes(play, "--set=event_capacity=1")[1]
        )
        self.assertIn("no events", self.motes(play, "--set=emitters.0.events=[]")[1])
