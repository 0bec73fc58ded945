"""Which seeds to try, and how a failure is shown."""

import json
import os

import yaml

_ONE_LINE = {"default_flow_style": True, "sort_keys": False, "width": 1 << 20}


def seeds(count):
    """MOTES_SCENE_SEEDS="first count" takes the place of the first `count`."""
    first, count = map(int, os.environ.get("MOTES_SCENE_SEEDS", f"0 {count}").split())
    return range(first, first + count)


def _as_yaml(scene):
    """A line for each item of a list."""

    def flow(value):
        return yaml.safe_dump([json.loads(json.dumps(value))], **_ONE_LINE).strip()[1:-1]

    return "".join(
        f"{name}:\n" + "".join(f"  - {flow(item)}\n" for item in value)
        if isinstance(value, list) and value and isinstance(value[0], dict)
        else f"{name}: {flow(value)}\n"
        for name, value in scene.items()
    )


def describe(seed, fault, *scenes):
    texts = [_as_yaml(scene) for scene in scenes]
    return "\n".join([f'{fault}\nRepeat it with MOTES_SCENE_SEEDS="{seed} 1".', *texts])
