#include "fuzz/exercise.h"
#include "fuzz/sandbox.h"

#include <motes/motes.h>

#include <stdlib.h>

enum {
    ROWS = 64,
    CROWD = 2000 /* more particles find nothing new, and take long */
};

static bool is_small(const motes_world *world) {
    motes_world_stats stats = {.size = sizeof stats};
    EXPECT(motes_world_get_stats(world, &stats) == MOTES_OK);
    return stats.particles <= CROWD;
}

static void read_some(const motes_world *world) {
    static const uint32_t attributes[] = {MOTES_ID,          MOTES_DRAW_POSITION, MOTES_AGE,
                                          MOTES_ORIENTATION, MOTES_DRAW_RADIUS,   MOTES_DRAW_RGBA8,
                                          MOTES_LIFE,        MOTES_HEADING};
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.count = ROWS;
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++) {
        float values[4 * ROWS];
        const motes_column column = {attributes[i], 0, values};
        (void)succeeded(motes_particles_read(world, &query, &column, 1, NULL));
    }
}

static void step_twice(motes_world *world) {
    for (int i = 0; i < 2 && is_small(world); i++) {
        EXPECT(motes_world_step(world, 2) == MOTES_OK);
    }
}

void exercise(motes_world *world) {
    read_some(world);
    step_twice(world);
    if (is_small(world)) {
        const size_t size = motes_snapshot_size(world);
        void *saved = malloc(size);
        EXPECT(saved && motes_snapshot_save(world, saved, size, NULL) == MOTES_OK);
        const uint64_t hash = motes_world_hash(world);
        EXPECT(motes_world_advance(world, 0.0002, NULL) == MOTES_OK);
        read_some(world);
        EXPECT(motes_snapshot_restore(world, saved, size) == MOTES_OK);
        EXPECT(motes_world_hash(world) == hash);
        free(saved);
    }
    motes_world_destroy(world);
}
