"""Setting any key that a scene accepts to another value changes something."""

import unittest

from effects import trials
from seeds import seeds


class Effects(unittest.TestCase):
    def test_every_key_has_one(self):
        for seed in seeds(1):
            for trial in trials(seed):
                with self.subTest(str(trial), seed=seed):
                    trial.verify(seed)
