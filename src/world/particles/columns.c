#include "world/particles/columns.h"

#include "base/error.h"

static motes_status check_column(motes_column *column, uint64_t rows, motes_access access) {
    const motes_attribute_info *info = motes_attribute_info_of(column->attribute);
    if (!info) {
        return motes_refuse("column", "attribute", "%u is unknown", (unsigned)column->attribute);
    }
    if (!(info->access & access)) {
        return motes_refuse("column", "attribute", "'%s' cannot be %s", info->name,
                            access == MOTES_READABLE ? "read" : "written");
    }
    uint32_t size = info->words * (uint32_t)sizeof(float);
    column->stride = column->stride ? column->stride : size;
    if (column->stride < size) {
        return motes_refuse("column", "stride", "of %u is less than the %u bytes of '%s'",
                            (unsigned)column->stride, (unsigned)size, info->name);
    }
    return column->data || rows == 0
               ? MOTES_OK
               : motes_refuse("column", "data", "is null for '%s'", info->name);
}

motes_status motes_check_columns(const motes_column *given, size_t count, uint64_t rows,
                                 motes_access access, motes_column checked[MOTES_MAX_COLUMNS]) {
    if (count > 0 && !given) {
        return motes_refuse("particles", "columns", "is null");
    }
    MOTES_TRY(motes_check_range("particles", "column_count", (double)count, 0, MOTES_MAX_COLUMNS));
    for (size_t c = 0; c < count; c++) {
        checked[c] = given[c];
        MOTES_TRY(check_column(&checked[c], rows, access));
    }
    return MOTES_OK;
}
