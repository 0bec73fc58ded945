/* Post-processing: bloom and the tone map. */
#ifndef MOTES_IO_RENDER_POST_H
#define MOTES_IO_RENDER_POST_H

#include "io/render/image.h"
#include "io/util/common.h"

enum {
    MOTES_CELL = 4 /* pixels along each side of a cell of the low-resolution images */
};

/* The middle of cell i is at pixel MOTES_CELL * i, so no pixel lies outside the cells. */
typedef struct motes_post {
    motes_image bloom;   /* the glow in each cell; the fourth lane is 0 */
    motes_image overlay; /* light to add, and the share of the pixels' own that gets through */
    motes_float4 *scratch;
    float white_from;       /* light beyond this, in all channels together, spills into each */
    uint8_t curve[1 << 16]; /* the sRGB byte for the top 16 bits of a float */
} motes_post;

/* Zero `post` before the first call. The size is the picture's. Errors: MEMORY. */
motes_status motes_post_resize(motes_post *post, int width, int height);
void motes_post_set_exposure(motes_post *post, float exposure);
void motes_post_release(motes_post *post);

/* Leaves no bloom and a clear overlay. */
void motes_post_clear(motes_post *post);

/* The cell nearest to a pixel. */
static inline motes_float4 *motes_cell_at(motes_image cells, int x, int y) {
    const size_t column = ((unsigned)x + MOTES_CELL / 2) / MOTES_CELL;
    const size_t row = ((unsigned)y + MOTES_CELL / 2) / MOTES_CELL;
    return &cells.pixels[row * (size_t)cells.width + column];
}

/* The part of some light that blooms. It has a limit, or a nozzle, where every particle starts,
 * would flood the picture. */
static inline motes_float4 motes_bloom_part(motes_float4 light) {
    return light * (12 / (12 + motes_max(light[0], motes_max(light[1], light[2]))));
}

/* Box filters of these radii, which come near a Gaussian in a few passes. The image is no larger
 * than the picture. */
void motes_blur(const motes_post *post, motes_image image, int across, int down, int passes);

/* Blurs `bloom`, tightly and then widely, and adds both to `overlay`. */
void motes_add_bloom(motes_post *post, float strength);

/* Lays `overlay` on the image, and writes blue, green and red every `stride` bytes. */
void motes_tone_map(const motes_post *post, motes_image image, uint8_t *bytes, size_t stride);

#endif
