/* What USD frames and the file that joins them agree on. */
#ifndef MOTES_IO_CACHE_FORMATS_USD_H
#define MOTES_IO_CACHE_FORMATS_USD_H

#include "io/cache/formats/crate.h"
#include "io/cache/table.h"

#define MOTES_USD_PRIM "fx"
#define MOTES_USD_MANIFEST_ENDING ".manifest.usda"
#define MOTES_USD_TRANSLATE "xformOp:translate"

typedef struct motes_usd_attribute {
    char name[48];
    const char *type;
    motes_crate_type item;
    const char *interpolation; /* null if it has none */
} motes_usd_attribute;

motes_usd_attribute motes_usd_attribute_of(const motes_shot *shot, const motes_field *field);

/* Of points that have no radius, in the file's unit. Viewers would draw them a whole unit wide. */
static inline float motes_usd_default_width(const motes_shot *shot) {
    return (float)(0.01 / shot->unit);
}

void motes_usd_origin(const motes_shot *shot, double origin[3]);

#endif
