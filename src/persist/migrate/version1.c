#include "persist/migrate/version1.h"

#include <stdlib.h>

#define BURST 8, 8, 4, 4
#define CURVE 4, 32, 32

/* clang-format off */
const motes_v1_struct motes_v1_emitter[] = {
    -4, 4, 12, 16, 12, 4, 4, 4, 12, 12, 12, 4, 4, 8,         /* size, and shape to geometry */
    8, 8, 8, 8, 8,                                           /* count to prewarm */
    BURST, BURST, BURST, BURST, BURST, BURST, BURST, BURST,
    8, 8, 4, 4, 24, 8, 12, 4, 4, 4, 24, 8, 8, 8, 8, 24, 64,  /* capacity to channels */
    CURVE, CURVE, CURVE, CURVE, CURVE,
    4, 4, 4, 8,                                              /* time_scale to layers */
    4, 4, 12, 4, 8, 4, 8, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4,   /* agent */
    4, 4, 0};                                                /* contact_group, contact_mask */
/* clang-format on */
const motes_v1_struct motes_v1_force[] = {-4, 4, 12, 4, 12, 12, 4, 12, 4, 4, 4,
                                          4,  4, 4,  4, 4,  8,  4, 4,  8, 0};
const motes_v1_struct motes_v1_collider[] = {-4, 4,  12, 16, 12, 12, 4,  4, 4,
                                             8,  12, 12, 4,  4,  4,  -4, 8, 0};
const motes_v1_struct motes_v1_contacts[] = {-4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 0};
const motes_v1_struct motes_v1_link[] = {-4, 4, 8, 8, 12, 12, 4, 4, 4, 8, 4, 0};
const motes_v1_struct motes_v1_time[] = {-4, 4, 8, 8, 8, 8, 8, 8, 0};

motes_status motes_rewrite_all(motes_rewrite *rewrite, void *context, motes_bytes *bytes,
                               motes_migrated *migrated) {
    motes_rewriter to = {.context = context};
    MOTES_TRY(rewrite(&to, *bytes));
    migrated->size = to.size;
    migrated->memory = motes_allocate(&migrated->allocator, to.size, 1, "a file of version 1");
    if (!migrated->memory) {
        return MOTES_ERROR_MEMORY;
    }
    MOTES_TRY(rewrite(&(motes_rewriter){migrated->memory, 0, context}, *bytes));
    *bytes = (motes_bytes){migrated->memory, migrated->size};
    return MOTES_OK;
}

void motes_v1_put(motes_rewriter *to, const void *bytes, size_t size) {
    if (to->out && bytes) {
        memcpy(to->out + to->size, bytes, size);
    } else if (to->out) {
        memset(to->out + to->size, 0, size);
    }
    to->size += size;
}

void motes_v1_put_layout(motes_rewriter *to, const motes_v1_struct *old, uint32_t stride,
                         uint32_t start) {
    motes_v1_put(to, &stride, sizeof stride);
    for (uint16_t number = 0; *old; start += (uint32_t)abs(*old), old++) {
        if (*old > 0) {
            motes_v1_put(to, &(motes_tag){++number, (uint16_t)*old}, sizeof(motes_tag));
            motes_v1_put(to, &start, sizeof start);
        }
    }
    motes_v1_put(to, NULL, sizeof(motes_tag));
}

motes_status motes_v1_copy(motes_rewriter *to, motes_bytes *from, size_t size) {
    motes_bytes span;
    MOTES_TRY(motes_take_span(from, size, &span));
    motes_v1_put(to, span.at, size);
    return MOTES_OK;
}

motes_status motes_v1_fields(motes_rewriter *to, motes_bytes *from, const motes_v1_struct *old) {
    for (uint32_t number = 0; *old; old++) {
        motes_bytes value;
        char field[sizeof(motes_tag) + INT8_MAX];
        MOTES_TRY(motes_take_span(from, (uint64_t)abs(*old), &value));
        if (*old > 0) {
            const char *end = motes_encode_field(field, ++number, value.at, (uint32_t)value.left);
            motes_v1_put(to, field, (size_t)(end - field));
        }
    }
    motes_v1_put(to, NULL, sizeof(motes_tag));
    return MOTES_OK;
}

motes_status motes_v1_geometry_head(motes_rewriter *to, motes_bytes *from) {
    /* The word that says whether it has vectors moves from the middle to the front. */
    static const motes_v1_struct geometry[] = {4, 12, 12, -4, 8, 8, 0};
    motes_bytes rest = *from, before;
    MOTES_TRY(motes_take_span(&rest, 28, &before));
    MOTES_TRY(motes_v1_copy(to, &rest, 4));
    return motes_v1_fields(to, from, geometry);
}

motes_status motes_v1_track_head(motes_rewriter *to, motes_bytes *from) {
    static const motes_v1_struct key[] = {8, 28, 4, 0};
    MOTES_TRY(motes_v1_copy(to, from, 32)); /* the field's name */
    motes_v1_put_layout(to, key, 40, 0);
    return MOTES_OK;
}
