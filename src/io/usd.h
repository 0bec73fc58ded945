/* What USD frames and the file that joins them agree on. */
#ifndef MOTES_IO_USD_H
#define MOTES_IO_USD_H

#include "io/crate.h"
#include "io/table.h"

#define MOTES_USD_PRIM "fx"
#define MOTES_USD_TRANSLATE "xformOp:translate"

typedef struct motes_usd_attribute {
    char name[48];
    const char *type;
    motes_crate_type item;
    bool per_vertex; /* it needs `interpolation` to say so */
} motes_usd_attribute;

motes_usd_attribute motes_usd_attribute_of(const motes_field *field);

motes_status motes_usd_write_index(const motes_sequence *sequence);

#endif
