/* A slowdown for the gate to catch: the linker sends motes_world_step here, to take one needless
 * pass over the particles as well. No result changes, so no other test would notice. */
#include <motes/world.h>

motes_status motes_real_step(motes_world *world, uint64_t steps) __asm__("__real_motes_world_step");
motes_status motes_slow_step(motes_world *world, uint64_t steps) __asm__("__wrap_motes_world_step");

motes_status motes_slow_step(motes_world *world, uint64_t steps) {
    (void)motes_world_hash(world);
    return motes_real_step(world, steps);
}
