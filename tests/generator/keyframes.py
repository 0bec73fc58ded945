"""What a scene's values are at any time, worked out apart from the product."""

from itertools import pairwise

import numpy as np
from scenes import is_keyed


def values_at(value, times):
    """One row for each time."""
    keys = value["keys"] if is_keyed(value) else [[0, value, "hold"]]
    rows = np.tile(np.array(keys[0][1], float), (len(times), 1))
    for (start, first, blend), (end, last, _) in pairwise(keys):
        share = np.clip((times - start) / (end - start), 0, 1)
        if blend == "ease":
            share = np.where(share < 0.5, 2 * share**2, 1 - 2 * (1 - share) ** 2)
        elif blend == "hold":
            share = np.floor(share)
        rows += np.outer(share, np.subtract(last, first))
    return rows


def delayed(value, seconds):
    """A copy of any part of a scene, with all its keyframes that much later."""
    if is_keyed(value):
        return {"keys": [[time + seconds, *rest] for time, *rest in value["keys"]]}
    if isinstance(value, dict):
        return {name: delayed(part, seconds) for name, part in value.items()}
    return [delayed(part, seconds) for part in value] if isinstance(value, list) else value
