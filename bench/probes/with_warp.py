"""The ballistic scene and the fountain on NVIDIA Warp's CPU device, which uses one thread."""

import numpy as np
import warp as wp

from .flight import FALL, GRIP, KEEP, RESTITUTION, STEP, STEP_RATE, Simulation, Start, main


@wp.kernel(enable_backward=False)
def fly(x: wp.array[wp.vec3], v: wp.array[wp.vec3]) -> None:
    i = wp.tid()
    velocity = v[i] * KEEP + wp.vec3(0.0, FALL, 0.0)
    v[i] = velocity
    x[i] = x[i] + velocity * STEP


@wp.kernel(enable_backward=False)
def flow(x: wp.array[wp.vec3], v: wp.array[wp.vec3], death: wp.array[int], number: int) -> None:
    i = wp.tid()
    u = v[i] * KEEP + wp.vec3(0.0, FALL, 0.0)
    p = x[i]
    height = p[1] + u[1] * STEP
    if height < 0.0:
        kept = wp.max(1.0 + GRIP * u[1] / wp.sqrt(u[0] * u[0] + u[2] * u[2] + 1e-12), 0.0)
        u = wp.vec3(u[0] * kept, -RESTITUTION * u[1], u[2] * kept)
    p = wp.vec3(p[0] + u[0] * STEP, wp.max(height, 0.0), p[2] + u[2] * STEP)
    if death[i] == number:
        r = wp.rand_init(number, i)
        p = wp.vec3(0.0, 1.0, 0.0)
        u = wp.vec3(wp.randf(r, -2.0, 2.0), wp.randf(r, 8.0, 12.0), wp.randf(r, -2.0, 2.0))
        death[i] = number + int(float(STEP_RATE) * wp.randf(r, 2.0, 4.0) + 0.5)
    x[i] = p
    v[i] = u


def create(start: Start) -> Simulation:
    wp.config.log_level = wp.LOG_WARNING
    wp.set_module_options({"fast_math": True})
    x, v = (
        wp.array(np.column_stack(columns), dtype=wp.vec3, device="cpu")
        for columns in (start.columns[:3], start.columns[3:])
    )
    death = wp.array(start.death, dtype=int, device="cpu")

    def step(number: int) -> None:
        kernel, inputs = (flow, [x, v, death, number]) if start.is_fountain else (fly, [x, v])
        wp.launch(kernel, len(x), inputs, device="cpu")

    return Simulation(step, lambda: [*x.numpy().T, *v.numpy().T])


if __name__ == "__main__":
    main(__doc__, create)
