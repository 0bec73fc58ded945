"""The ballistic scene and the fountain on Taichi's CPU back end, with a field for each column."""

import taichi as ti

from .flight import FALL, GRIP, KEEP, RESTITUTION, STEP, STEP_RATE, Simulation, Start, main


def create(start: Start) -> Simulation:
    ti.init(arch=ti.cpu, cpu_max_num_threads=start.threads, fast_math=True, offline_cache=False)
    count = len(start.death)
    fields = x, y, z, vx, vy, vz = [ti.field(ti.f32, count) for _ in start.columns]
    death = ti.field(ti.i32, count)
    for field, column in zip([*fields, death], [*start.columns, start.death], strict=True):
        field.from_numpy(column)

    # Taichi reads annotations as its own types, and refuses `-> None`.
    @ti.kernel
    def advance(number: ti.i32):  # type: ignore[no-untyped-def]
        for i in range(count):
            u, v, w = vx[i] * KEEP, vy[i] * KEEP + FALL, vz[i] * KEEP
            height = y[i] + v * STEP
            if ti.static(start.is_fountain):
                sliding = ti.max(1 + GRIP * v * ti.rsqrt(u * u + w * w + 1e-12), 0)
                kept = ti.select(height < 0, sliding, 1.0)
                u, v, w = u * kept, ti.select(height < 0, -RESTITUTION * v, v), w * kept
                height = ti.max(height, 0)
            vx[i], vy[i], vz[i] = u, v, w
            x[i], y[i], z[i] = x[i] + u * STEP, height, z[i] + w * STEP
        # In a loop of its own, the branch leaves the one above free to be vectorised.
        if ti.static(start.is_fountain):
            for i in range(count):
                if death[i] == number:
                    x[i], y[i], z[i] = 0, 1, 0
                    vx[i], vy[i] = 4 * ti.random() - 2, 4 * ti.random() + 8
                    vz[i] = 4 * ti.random() - 2
                    death[i] = number + int(STEP_RATE * (2 + 2 * ti.random()) + 0.5)

    def step(number: int) -> None:
        advance(number)
        ti.sync()

    return Simulation(step, lambda: [field.to_numpy() for field in fields])


if __name__ == "__main__":
    main(__doc__, create)
