/* Shares a picture among a world's threads. Each task has a band of rows to itself, and draws all
 * that crosses it in the usual order, so the picture is the same with any number of threads. */
#ifndef MOTES_IO_RENDER_BANDS_H
#define MOTES_IO_RENDER_BANDS_H

#include <motes/world.h>

typedef struct motes_band {
    uint32_t index, count;
} motes_band;

typedef struct motes_share {
    size_t first, end;
} motes_share;

/* The band's part of that many rows, or of any other list. */
static inline motes_share motes_band_of(motes_band band, size_t items) {
    return (motes_share){(size_t)((uint64_t)items * band.index / band.count),
                         (size_t)((uint64_t)items * (band.index + 1) / band.count)};
}

typedef void motes_band_task(void *context, motes_band band);

/* More bands for each thread share uneven work better, but each looks at everything that is drawn.
 */
void motes_for_bands(const motes_world *world, uint32_t per_thread, motes_band_task *task,
                     void *context);

#endif
