"""Makes each reader's first inputs and dictionary from the project's own files."""

import gzip
import re
import struct
import subprocess
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LARGEST = 24_000  # bytes

# The files whose quoted words make a reader's dictionary.
WORDS = {
    "scene": ["docs/scenes.md", "docs/rules.md", "src/io/scene/values.c"],
    "rules": ["docs/rules.md", "src/rules/names.c", "src/rules/library.c"],
    "obj": ["src/io/import/formats/obj_reader.c"],
    "ply": [
        "src/io/import/formats/ply_header.c",
        "src/io/import/formats/ply_reader.c",
        "src/io/import/point_names.c",
    ],
    "bgeo": ["src/io/import/formats/bgeo_reader.c", "src/io/import/point_names.c"],
    "csv": ["src/io/import/formats/csv_reader.c", "src/io/import/point_names.c"],
    "npy": ["src/io/import/formats/npy_reader.c", "src/io/import/point_names.c"],
    "bench": ["src/io/import/bench_results.c"],
    "times": ["src/cli/play/frame_times.c", "src/cli/play/time_titles.c"],
}
TEXT = [
    b"1e18",
    b"-1e38",
    b"1e308",
    b"1e-45",
    b"4294967295",
    b"2000000000",
    b"\r\n",
    b"\xef\xbb\xbf",
]
YAML = [b"&a ", b"*a", b"<<: ", b".inf", b"{keys: [{time: 0, value: 1}]}", b"{min: 0, max: 1}"]
NUMBERS = [struct.pack(f"<{kind}", x) for kind in "fd" for x in (1, -1, 9e17, 3e38, 1e-40, 1e999)]

EFFECT = b"""motes: 1
emitters:
  - {name: a, count: 2, rate: 20, speed: 2, life: 0.1, events: [death], channels: {heat: 1}}
  - {parent: a, triggers: [death], count: 2, life: 0.2}
forces: [{type: attractor, emitters: a, position: {keys: [[0, [0, 0, 0]], [1, [0, 1, 0]]]}}]
"""

RULES = [
    b"home = rand3(1); radius = mix(0.01, 0.05, pow(rand(0), 4));",
    b"acceleration += normalize(target - position) * gain + curl_noise(home, time);",
    b"if (dot(impact_velocity, normal) < -5.) kill(); else position += reflect(velocity, normal);",
    b"color = ramp(age / life); opacity = heat < 1 ? fade(heat) : 1. / 0; // a comment",
    b"float f(float x, int n) { if (x > 1e3) return x; return x * n; } radius = f(age, id % 2);",
    b"for (int i = 0; i < 3; i++) { if (heat > .5 && i != 1) continue; home[i] *= -dt; break; }",
    b"int k = 2; do { spin.xy = vec2(atan(heat, k)); } while (--k > 0); /* twice */",
    b"const bool b = !((id >> 1 & 0x1) == 1) || mass++ > 2; life = float(b); orientation.w = 2;",
    b"void g() { time_scale = 2; } while (true) { g(); return; } force = rotate(home, home, PI);",
]

CUBE = [(x, y, z) for x in (-1, 1) for y in (-1, 0) for z in (-1, 1)]
FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (2, 3, 7, 6), (0, 4, 5, 1), (0, 2, 6, 4), (1, 5, 7, 3)]


def dictionary(reader):
    words = set(TEXT + {"scene": YAML, "rules": []}.get(reader, NUMBERS))
    for source in WORDS.get(reader, []):
        words.update(re.findall(rb"[\"`]([\w.<>]{1,24})[\"`]", (ROOT / source).read_bytes()))
    return "".join('"' + "".join(f"\\x{b:02x}" for b in word) + '"\n' for word in sorted(words))


def cube_ply(layout):
    head = (
        f"ply\nformat {layout} 1.0\ncomment a box\nelement vertex 8\nproperty float x\n"
        "property float y\nproperty double z\nelement face 6\n"
        "property list uchar int vertex_indices\nend_header\n"
    ).encode()
    if layout == "ascii":
        rows = CUBE + [(4, *face) for face in FACES]
        return head + "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()
    order = ">" if "big" in layout else "<"
    rows = [struct.pack(f"{order}ffd", *point) for point in CUBE]
    return head + b"".join(rows + [struct.pack(f"{order}B4i", 4, *face) for face in FACES])


def plain_npy():
    head = b"{'descr': '>f8', 'fortran_order': False, 'shape': (2, 3), }\n"
    return (
        b"\x93NUMPY\x01\x00" + struct.pack("<H", len(head)) + head + struct.pack(">6d", *range(6))
    )


def grey_png(depth):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    head = b"IHDR" + struct.pack(">IIBBBBB", 3, 3, depth, 0, 0, 0, 0)
    rows = zlib.compress(bytes(range(1 + 3 * depth // 8)) * 3)
    return b"\x89PNG\r\n\x1a\n" + chunk(head) + chunk(b"IDAT" + rows) + chunk(b"IEND")


def scenes():
    """The examples and benchmarks, with few particles and no comments."""
    for folder in ("examples/scenes", "bench/scenes", "tests/fuzz", "tests/data"):
        for path in sorted((ROOT / folder).glob("*.yaml")):
            text = re.sub(r"(?m)(^| +)# .*", "", path.read_text())
            text = re.sub(r"\b(count|rate|capacity|columns|rows): [\d_]{2,}(e\d+)?", r"\1: 6", text)
            text = re.sub(r"\bcounts: \[[\d, ]{9,}\]", "counts: [3, 1, 2]", text)
            yield re.sub(r"\b([ab]): \d\d+", r"\1: 5", text).encode()


def make(motes, folder):
    """Gives lists of inputs by reader, and leaves in `folder` the files that scenes name."""

    def run(line):
        return subprocess.run([motes, *line.split()], cwd=folder, check=False, capture_output=True)

    def read(pattern):
        return [path.read_bytes() for path in sorted(folder.glob(pattern))]

    files = {
        "wheel.obj": (ROOT / "examples/scenes/wheel.obj").read_bytes(),
        "campfire.yaml": EFFECT,
        "circle.ply": cube_ply("ascii"),
        "flow.fga": b"2, 2, 2,\n-1, -1, -1,\n1, 1, 1,\n" + b"0.5, 1e1, -2,\n" * 8,
        "hills.png": grey_png(8),
        "times.txt": b"seconds\n0.016\n# a comment\n\n3.3e-2\n0,016\n",
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    for n, scene in enumerate(scenes()):  # one that shrinking has spoilt still seeds its own reader
        (folder / f"{n}.yaml").write_bytes(scene)
        run(f"run {n}.yaml --threads 1 --set time.start_frame=1 --frames 4 --checkpoint {n}.ckpt")
        run(f"play {n}.yaml --threads 1 --frame-times times.txt --record {n}.log")
    (folder / "few.yaml").write_text(
        "motes: 1\nemitters: [{count: 4, speed: 1, life: 2, radius: 0.1, color: [1, 0, 0]}]\n"
    )
    formats = ("ply", "npy", "bgeo", "vtu", "usdc")
    outputs = "run few.yaml --frames 1-2" + "".join(f" --out few.#.{kind}" for kind in formats)
    for shard in ("", "--shard 0/2", "--shard 1/2"):
        run(f"{outputs} {shard}").check_returncode()
    timings = run("bench few.yaml --repetitions 2 --min-time 0.001 --json").stdout

    data = ROOT / "tests/data"
    checkpoints = [*read("*.ckpt"), (data / "checkpoint_v1.ckpt").read_bytes()]
    box = [f"v {x} {y} {z} 1 0 0\n" for x, y, z in CUBE]
    box += ["f " + " ".join(f"{i - 8}/1/1" for i in face) + "\n" for face in FACES]
    layouts = ("ascii", "binary_little_endian", "binary_big_endian")
    inputs = {
        "scene": read("*.yaml"),
        "rules": RULES,
        "obj": [files["wheel.obj"], "".join(box).encode()],
        "ply": [*read("few.1.ply"), *map(cube_ply, layouts)],
        "bgeo": [*read("few.1.bgeo"), gzip.compress(read("few.1.bgeo")[0], 0, mtime=0)],
        "npy": [*read("few.1.npy"), plain_npy()],
        "csv": [b'Scan\nX;Y;Z;vx;red\nm;m;m\n"1.234,5";(2);3e1;4;255\n;;\nSum;1;2', b"a,1,2.5,3\n"],
        "xyz": [b"2\n1.5 2 3 255 0 9\n4 5\t6 0 0 0\n", b"//X (m) Y Z\n1,5 2 3\n"],
        "fga": read("*.fga"),
        "heights": [grey_png(8), grey_png(16)],
        "snapshot": [(data / "snapshot_v1.bin").read_bytes(), *(c[40:-4] for c in checkpoints)],
        "checkpoint": checkpoints,
        "replay": [*read("*.log"), *(f.read_bytes() for f in sorted(data.glob("replay_v*.log")))],
        "shard": [b"".join(read(f"few.shard*.1.{kind}")) for kind in formats],
        "bench": [(data / "google_benchmark.json").read_bytes(), timings],
        "times": read("times.txt"),
        "manifest": read("few.ply.manifest.json"),
    }
    return {
        name: [seed for seed in seeds if len(seed) <= LARGEST] for name, seeds in inputs.items()
    }
