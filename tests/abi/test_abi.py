"""The ABI check passes what is compatible and fails what is not, on edited headers."""

import re
import shutil
import tempfile
import unittest
from pathlib import Path

import abi

COMPATIBLE = {
    "a function": [
        ("base.h", r"MOTES_API const char \*motes_version", r"void motes_new(void);\n\g<0>")
    ],
    "an enumerator": [("base.h", r"\} motes_status;", r", MOTES_ERROR_NEW = 99\n\g<0>")],
    "a higher limit": [("world.h", r"MOTES_MAX_THREADS \d+", "MOTES_MAX_THREADS 9999")],
}

# Each with a name that the report must give.
INCOMPATIBLE = {
    "motes_version": [("base.h", r"MOTES_API const char \*motes_version.*", "")],
    "motes_scene_destroy": [("io/scene.h", r"motes_scene_destroy\(", r"\g<0>int more, ")],
    "motes_world_step": [("world.h", r"(motes_world_step\(.*)uint64_t", r"\1uint32_t")],
    "later": [("world.h", r"\} motes_world_def;", r"uint64_t later;\n\g<0>")],
    "wedged": [("world.h", r"struct motes_world_def \{\s*uint32_t size;", r"\g<0> double wedged;")],
    "seed": [("world.h", r"uint64_t seed;", "double seed;")],
    "not_sized": [("base.h", r"\} motes_ratio;", r"uint32_t not_sized;\n\g<0>")],
    "denominator": [("base.h", "numerator, denominator", "denominator, numerator")],
    "MOTES_FORCE_DRAG": [("force.h", r"MOTES_FORCE_DRAG( = \d+)?,", "MOTES_FORCE_DRAG = 77,")],
    "MOTES_LINK_WORLD": [("links.h", "MOTES_LINK_WORLD UINT64_MAX", "MOTES_LINK_WORLD 0")],
    "motes_curve": [("emitter.h", "MOTES_MAX_CURVE_KEYS 8", "MOTES_MAX_CURVE_KEYS 9")],
    "motes_task": [("base.h", r"(void motes_task\(.*)uint32_t", r"\1double")],
}


class Check(unittest.TestCase):
    def report(self, edits):
        with tempfile.TemporaryDirectory() as folder:
            include = shutil.copytree(abi.INCLUDE, Path(folder) / "include")
            record = Path(folder) / "record"
            abi.refresh(record, include)
            self.edit(include, edits)
            return abi.incompatibilities(record, include)

    def edit(self, include, edits):
        for name, pattern, replacement in edits:
            header = include / "motes" / name
            text, count = re.subn(pattern, replacement, header.read_text(), count=1)
            self.assertEqual(count, 1, pattern)
            header.write_text(text)

    def test_compatible_changes_pass(self):
        for change, edits in COMPATIBLE.items():
            with self.subTest(change):
                self.assertEqual(self.report(edits), "")

    def test_incompatible_changes_fail(self):
        for name, edits in INCOMPATIBLE.items():
            with self.subTest(name):
                self.assertIn(name, self.report(edits))

    def test_the_record_names_no_path(self):
        self.assertNotRegex(abi.RECORD.read_text(), r"='[^']*/")
