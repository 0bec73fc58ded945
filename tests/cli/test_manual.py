"""The manual's links lead somewhere, its scenes and commands run, and its figures hold."""

import math
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from harness import Case

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
# An install has only these, so a link to anything else would break there.
INSTALLED = {"README.md", "CHANGELOG.md", "LICENSE", "docs", "examples"}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
CALLS_MOTES = re.compile(r"\bmotes [a-z]")
VERLETS = ["velocity_verlet", "position_verlet"]

SMALL_MOTES = shlex.join([sys.executable, "-IS", str(Path(__file__).with_name("small_motes.py"))])
# Nothing else is on the PATH, so that a page cannot install or build anything.
PROGRAMS = {
    **dict.fromkeys(
        ["bin/motes", "old/motes", "new/motes", "build/motes", "../base/build/motes"],
        f'exec {SMALL_MOTES} "$@"',
    ),
    **dict.fromkeys(["bin/sudo", "bin/cmake", "bin/git"], ":"),
    "bin/man": "while read -r line; do :; done",
    "bin/mpirun": 'until [ "${1##*/}" = motes ]; do shift; done; exec "$@"',
}


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return [text for kind, text in BLOCK.findall(read(page)) if kind == language]


def prose(page):
    return BLOCK.sub("", read(page))


def links(page):
    """The file and anchor of each relative link."""
    for target in re.findall(r"\]\(([^):]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


class Manual(Case):
    def test_links_lead_to_installed_files_and_to_one_heading(self):
        for page in PAGES:
            for path, anchor in links(page):
                with self.subTest(page=page.name, link=f"{path.name}#{anchor}"):
                    self.assertTrue(path.exists())
                    self.assertIn(path.relative_to(ROOT).parts[0], INSTALLED)
                    if anchor:
                        self.assertEqual(anchors(path).count(anchor), 1)

    def test_pages_that_the_sources_name_exist(self):
        named = {
            (page, path.name)
            for folder in ("src", "include", "kernels")
            for path in (ROOT / folder).rglob("*.[ch]")
            for page in re.findall(r"docs/\w+\.md", read(path))
        }
        self.assertTrue(named)
        self.assertEqual({pair for pair in named if not (ROOT / pair[0]).exists()}, set())

    def test_terminal_speeds_are_as_derived_and_as_printed(self):
        page = read(ROOT / "docs/motion.md").replace("\N{MINUS SIGN}", "-")
        rows = re.findall(r"^\| (\d+) \| (.+?) \| (.+%) \|$", page, re.MULTILINE)
        self.assertEqual(len(rows), 4)
        for rate, kind, cells in rows:
            is_verlet = "Verlet" in kind
            names = VERLETS if is_verlet else re.findall(r"`(\w+)`", kind)
            for step_rate, cell in zip((30, 60, 240), cells.split(" | "), strict=True):
                kh = int(rate) / step_rate
                derived = kh / 2 / math.sinh(kh / 2) if is_verlet else kh / -math.expm1(-kh)
                self.assertAlmostEqual(float(cell[:-1]), 100 * (derived - 1), delta=0.005)
                for name in names:
                    with self.subTest(integrator=name, rate=rate, step_rate=step_rate):
                        speed = self.terminal_speed(name, rate, step_rate)
                        self.assertAlmostEqual(speed * int(rate) / 9.81, derived, delta=4e-5)

    def terminal_speed(self, integrator, rate, step_rate):
        (self.folder / "fall.yaml").write_text(
            f"motes: 1\nintegrator: {integrator}\ntime: {{step_rate: {step_rate}}}\n"
            f"emitters: [{{count: 1}}]\nforces: [{{type: gravity}}, {{type: drag, rate: {rate}}}]\n"
        )
        self.motes("run fall.yaml --fps 1 --frames 20 --out fall.npy")
        return -float(np.load(self.folder / "fall.npy")["velocity"][0, 1])

    def test_the_readme_lists_every_page(self):
        self.assertEqual(set(PAGES[2:]) - {path for path, _ in links(PAGES[0])}, set())

    def test_whole_scenes_are_valid(self):
        scenes = [(page, text) for page in PAGES for text in blocks(page, "yaml")]
        scenes = [(page, text) for page, text in scenes if "emitters:" in text]
        self.assertGreaterEqual(len(scenes), 5)
        for page, text in scenes:
            with self.subTest(page=page.name):
                (self.folder / "scene.yaml").write_text(text)
                self.motes("check scene.yaml")

    def test_commands_in_the_prose_exist_with_their_options(self):
        mentions = {text for page in PAGES for text in re.findall(r"`motes (.+?)`", prose(page))}
        self.assertIn("check", mentions)
        for mention in mentions:
            with self.subTest(mention=mention):
                usage = self.motes(f"{mention.split()[0]} --help")[0]
                self.assertLessEqual(set(re.findall(r"--[a-z-]+", mention)), set(usage.split()))

    def test_commands_run_in_the_order_of_their_page(self):
        count = 0
        for page in PAGES:
            scripts = [
                text for text in blocks(page, "sh") if CALLS_MOTES.search(re.sub(" # .*", "", text))
            ]
            if scripts:
                with self.subTest(page=page.name):
                    home = self.home_for(page)
                    for script in scripts:
                        self.run_script(script, home)
                        count += 1
        self.assertGreaterEqual(count, 15)

    def home_for(self, page):
        """A folder with what the page takes for granted."""
        home = self.folder / page.stem / "home"
        for name, body in PROGRAMS.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(f"#!/bin/sh\n{body}\n")
            (home / name).chmod(0o755)
        (home / ".config/fish/completions").mkdir(parents=True)
        shutil.copytree(ROOT / "bench/scenes", home / "bench/scenes")
        if not any("motes init fountain" in script for script in blocks(page, "sh")):
            self.motes("init", str(home / "fountain"))
        for text in blocks(page, "yaml"):
            if named := re.match(r"# (\w+\.yaml)\n", text):
                (home / named[1]).write_text(text)
        return home

    def run_script(self, script, home):
        """A Slurm array runs each of its tasks, and then the first again as if requeued."""
        array = re.search(r"--array=0-(\d+)", script)
        for task in [*range(int(array[1]) + 1), 0] if array else [0]:
            variables = {"HOME": str(home), "PATH": str(home / "bin"), "GITHUB_STEP_SUMMARY": "log"}
            result = subprocess.run(
                [shutil.which("bash"), "-euo", "pipefail", "-c", f"fpath=(. .)\n{script}"],
                cwd=home,
                env={**os.environ, **variables, "SLURM_ARRAY_TASK_ID": str(task)},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=120,
            )
            self.assertEqual(result.returncode, 0, f"{script}\n{result.stderr}")
