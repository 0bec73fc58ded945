"""scenes/smoke.yaml on NVIDIA Warp's CPU device, which uses one thread."""

import argparse
import json
import math
import sys
import time

import numpy as np
import warp as wp

STEP, DRAG, SCALE = 1 / 60, 0.6, 2.0
KEEP = math.exp(-DRAG * STEP)


@wp.kernel(enable_backward=False)
def step(x: wp.array[wp.vec3], v: wp.array[wp.vec3], gain: float) -> None:
    i = wp.tid()
    position = x[i]
    velocity = v[i] * KEEP + wp.curlnoise(wp.rand_init(1), position / SCALE) * gain
    v[i] = velocity
    x[i] = position + velocity * STEP


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--particles", type=int, default=1_000_000)
    parser.add_argument("--steps", type=int, default=4)
    options = parser.parse_args()
    wp.config.log_level = wp.LOG_WARNING
    wp.set_module_options({"fast_math": True})

    points = np.random.default_rng(1).uniform((-10, 0, -10), (10, 20, 10), (options.particles, 3))
    x = wp.array(points, dtype=wp.vec3, device="cpu")
    v = wp.zeros_like(x)

    def run(steps: int, gain: float) -> None:
        for _ in range(steps):
            wp.launch(step, options.particles, [x, v, gain], device="cpu")

    def speed() -> float:
        return math.sqrt(3 * np.square(v.numpy()).mean())

    # The first step compiles the kernel, and finds the gain that gives the scene's strength of 1.
    run(1, STEP)
    gain = STEP * STEP / speed()
    v.zero_()
    started = time.perf_counter()
    run(options.steps, gain)
    elapsed = time.perf_counter() - started

    expected = STEP * (1 - KEEP**options.steps) / (1 - KEEP)
    if not math.isclose(speed(), expected, rel_tol=0.05):
        print(f"the particles reached {speed():g} m/s, not {expected:g}", file=sys.stderr)
        return 1
    print(json.dumps({"items_per_second": options.particles * options.steps / elapsed}))
    return 0


if __name__ == "__main__":
    sys.exit(main())
