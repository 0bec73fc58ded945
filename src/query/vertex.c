#include "query/vertex.h"

#include "base/properties.h"
#include "base/sized.h"
#include "world/particles/columns.h"

static const motes_vertex_field position_alone = {MOTES_DRAW_POSITION, 0};

static const motes_export_def defaults = {
    .size = sizeof defaults, .field_count = 1, .fields = &position_alone};

static const motes_property properties[] = {
    MOTES_PROPERTY(motes_export_def, stride, MOTES_P_CHOICE, 0, MOTES_MAX_VERTEX_SIZE),
    MOTES_PROPERTY(motes_export_def, field_count, MOTES_P_CHOICE, 1, MOTES_MAX_COLUMNS),
    MOTES_PROPERTY(motes_export_def, order, MOTES_P_CHOICE, 0, MOTES_ORDER_BACK_TO_FRONT),
    MOTES_PROPERTY(motes_export_def, eye, MOTES_P_FLOATS, -MOTES_HUGE, MOTES_HUGE),
    {0}};

void motes_export_def_init(motes_export_def *def, size_t size) {
    motes_sized_init(def, size, &defaults, sizeof defaults);
}

static motes_status claim_bytes(motes_vertex_field field, uint32_t stride_limit, bool *taken) {
    motes_column column = {field.attribute, 0, NULL}, checked[MOTES_MAX_COLUMNS];
    MOTES_TRY(motes_check_columns(&column, 1, 0, MOTES_READABLE, checked));
    const char *name = motes_attribute_info_of(field.attribute)->name;
    if ((uint64_t)field.offset + checked->stride > stride_limit) {
        return motes_refuse("export", "fields", "put the %u bytes of '%s' at %u, in a vertex of %u",
                            (unsigned)checked->stride, name, (unsigned)field.offset,
                            (unsigned)stride_limit);
    }
    for (uint32_t at = field.offset; at < field.offset + checked->stride; at++) {
        if (taken[at]) {
            return motes_refuse("export", "fields", "put '%s' over another at byte %u", name,
                                (unsigned)at);
        }
        taken[at] = true;
    }
    return MOTES_OK;
}

motes_status motes_vertex_layout_of(const motes_export_def *def, motes_vertex_layout *layout) {
    motes_export_def *ours = &layout->def;
    *ours = defaults;
    MOTES_TRY(motes_sized_read("motes_export_def", ours, sizeof *ours, def));
    MOTES_TRY(motes_check_properties("export", properties, ours));
    if (!ours->fields) {
        return motes_refuse("export", "fields", "is null");
    }
    bool taken[MOTES_MAX_VERTEX_SIZE] = {false};
    for (uint32_t f = 0; f < ours->field_count; f++) {
        MOTES_TRY(claim_bytes(ours->fields[f], ours->stride ? ours->stride : MOTES_MAX_VERTEX_SIZE,
                              taken));
    }
    uint32_t end = MOTES_MAX_VERTEX_SIZE;
    while (end > 0 && !taken[end - 1]) {
        end--;
    }
    ours->stride = ours->stride ? ours->stride : end;
    layout->has_gaps = memchr(taken, false, ours->stride) != NULL;
    return MOTES_OK;
}
