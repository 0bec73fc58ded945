"""Random scenes keep every truth. Each row of the table is a test: Truths.test_one_result."""

import unittest

from keys import KEYS, row_of
from seeds import seeds
from slots import all_slots
from truths import TRUTHS, verify


class Table(unittest.TestCase):
    def test_it_has_the_keys_of_the_schema(self):
        unknown = [str(slot) for slot in all_slots() if not row_of(slot)]
        self.assertEqual(unknown, [], "add these to keys.py")
        self.assertEqual(set(KEYS) - {row_of(slot) for slot in all_slots()}, set())


class Truths(unittest.TestCase):
    def check(self, truth):
        for seed in seeds(truth.seeds):
            with self.subTest(seed=seed):
                verify(truth, seed)


for name, truth in TRUTHS.items():
    setattr(Truths, f"test_{name}", lambda self, truth=truth: self.check(truth))
