/* Tagged fields and layouts, and whether the tables of stored structs are whole. It is in C because
 * the tables are private. */
#include "objects/contact_settings.h"
#include "objects/effect.h"
#include "objects/geometry.h"
#include "objects/kinds.h"
#include "persist/format.h"
#include "solver/links.h"

#include <motes/animation.h>

#include <stdio.h>

static int failures;

static void expect(bool holds, const char *subject, const char *what) {
    if (!holds) {
        printf("%s: %s\n", subject, what);
        failures++;
    }
}

#define EXPECT(condition) expect(condition, __func__, #condition)

static void check_numbers(const motes_property *table, size_t most_rows) {
    size_t bytes = 64; /* for what else shares the buffer */
    for (const motes_property *row = table; row && row->name; row++) {
        bytes += 2 * sizeof(motes_tag) + row->size;
        expect(row->size % 4 == 0, row->name, "is not whole words");
        expect(bytes <= MOTES_MOST_ENCODED && (size_t)(row - table) < most_rows, row->name,
               "is beyond the limits of a table");
        for (const motes_property *other = table; other < row; other++) {
            expect(row->number == 0 || other->number != row->number, row->name, "shares a number");
        }
    }
}

/* `left` has a nonzero byte wherever the struct has a field. Each must be in exactly one row. */
static void check_cover(const char *name, const motes_property *table, char *left, size_t from,
                        size_t to) {
    for (const motes_property *row = table; row->name; row++) {
        expect(row->number != 0, row->name, "is not stored");
        expect(!memchr(left + row->offset, 0, row->size), row->name, "overlaps a row or padding");
        memset(left + row->offset, 0, row->size);
    }
    for (size_t at = from; at < to; at++) {
        expect(!left[at], name, "has a byte that is in no row");
    }
}

#if __has_builtin(__builtin_clear_padding)
#define CLEAR_PADDING(value, name) __builtin_clear_padding(&(value))
#else
/* The defs that are known to have padding. */
static void clear_known_padding(char *value, const char *name) {
    if (strcmp(name, "motes_instance_def") == 0) {
        memset(value + offsetof(motes_instance_def, time_scale) + sizeof(float), 0, 4);
    }
}
#define CLEAR_PADDING(value, name) clear_known_padding((char *)&(value), name)
#endif

#define COVERS(table, type, from, to, most_rows)                                                   \
    do {                                                                                           \
        type value;                                                                                \
        memset(&value, 1, sizeof value);                                                           \
        CLEAR_PADDING(value, #type);                                                               \
        check_cover(#type, table, (char *)&value, from, to);                                       \
        check_numbers(table, most_rows);                                                           \
    } while (0)
#define COVERS_DEF(table, type)                                                                    \
    COVERS(table, type, sizeof(uint32_t), sizeof(type), MOTES_MOST_FIELDS)
#define COVERS_ROW(table, type, from, to) COVERS(table, type, from, to, MOTES_MOST_ROW_FIELDS)

static void tables_cover_their_structs(void) {
    COVERS_DEF(motes_kind_of(MOTES_EMITTERS)->properties, motes_emitter_def);
    COVERS_DEF(motes_kind_of(MOTES_FORCES)->properties, motes_force_def);
    COVERS_DEF(motes_kind_of(MOTES_COLLIDERS)->properties, motes_collider_def);
    COVERS_DEF(motes_effect_kind.properties, motes_effect_def);
    COVERS(motes_instance_kind.properties, motes_instance_def, 4,
           offsetof(motes_instance_def, parameters), MOTES_MOST_FIELDS);
    COVERS_DEF(motes_contacts_properties, motes_contacts_def);
    COVERS_DEF(motes_time_properties, motes_time_def);
    COVERS(motes_geometry_kind.properties, motes_geometry_def, 4,
           offsetof(motes_geometry_def, points), MOTES_MOST_FIELDS);
    COVERS_ROW(motes_link_properties, motes_link_def, 4, sizeof(motes_link_def));
    COVERS_ROW(motes_link_fields, motes_link_record, 0, offsetof(motes_link_record, def));
    COVERS_ROW(motes_key_properties, motes_key, 0, sizeof(motes_key));
    COVERS_ROW(motes_prewarm_properties, motes_prewarm, 0, sizeof(motes_prewarm));
    COVERS_ROW(motes_body_fields, motes_stored_body, 0, sizeof(motes_stored_body));
    check_numbers(motes_world_properties, MOTES_MOST_FIELDS);
    check_numbers(motes_world_fields, MOTES_MOST_FIELDS);
    check_numbers(motes_scheduler_fields, MOTES_MOST_FIELDS);
    for (int kind = 0; kind < MOTES_KINDS; kind++) {
        check_numbers(motes_stored_kinds[kind].state, MOTES_MOST_FIELDS);
    }
    for (int type = 0; type < MOTES_LOG_TYPES; type++) {
        check_numbers(motes_log_fields[type], MOTES_MOST_FIELDS);
    }
}

/* One struct in two releases. The later has moved a field, lengthened one and added one. */
typedef struct earlier {
    uint32_t a, b[2];
} earlier;

typedef struct later {
    uint32_t added, b[3], a;
} later;

static const uint32_t seven = 7;
static const motes_property earlier_fields[] = {
    MOTES_UNCHECKED(1, earlier, a), MOTES_UNCHECKED(2, earlier, b), {0}};
static const motes_property later_fields[] = {
    {MOTES_ROW(3, later, added, MOTES_P_UNCHECKED, 0, 0), .absent = &seven},
    MOTES_UNCHECKED(2, later, b),
    MOTES_UNCHECKED(1, later, a),
    {0}};

static motes_status convert(const motes_property *from, const void *value, const motes_property *to,
                            void *result) {
    char bytes[MOTES_MOST_ENCODED];
    motes_bytes stored = {bytes, (size_t)(motes_encode_fields(bytes, from, value) - bytes)};
    return motes_take_fields(&stored, to, result);
}

static void fields_outlive_a_layout(void) {
    later read = {9, {9, 9, 9}, 9};
    earlier old;
    EXPECT(convert(earlier_fields, &(earlier){0, {2, 3}}, later_fields, &read) == MOTES_OK);
    EXPECT(memcmp(&read, &(later){7, {2, 3, 0}, 0}, sizeof read) == 0);
    EXPECT(convert(later_fields, &read, earlier_fields, &old) == MOTES_OK && old.b[1] == 3);
    EXPECT(convert(later_fields, &(later){0}, later_fields, &read) == MOTES_OK && read.added == 0);
    EXPECT(convert(later_fields, &(later){0}, earlier_fields, &old) == MOTES_ERROR_UNSUPPORTED);
    EXPECT(convert(later_fields, &(later){7, {0, 0, 1}, 0}, earlier_fields, &old) ==
           MOTES_ERROR_UNSUPPORTED);
}

static void rows_outlive_a_layout(void) {
    char bytes[MOTES_MOST_ENCODED];
    const earlier rows[] = {{1, {2, 3}}, {4, {5, 6}}};
    motes_bytes stored = {bytes,
                          (size_t)(motes_encode_layout(bytes, earlier_fields, sizeof *rows, 0) -
                                   bytes)},
                again = stored;
    motes_layout layout;
    later read = {9, {9, 9, 9}, 9};
    EXPECT(motes_take_layout(&stored, later_fields, &layout) == MOTES_OK);
    motes_read_row(&layout, (const char *)rows, 1, &read);
    EXPECT(memcmp(&read, &(later){7, {5, 6, 0}, 4}, sizeof read) == 0);
    EXPECT(motes_take_layout(&again, earlier_fields, &layout) == MOTES_OK);
    EXPECT(layout.copy_count == 1 && !layout.absent);
}

int main(void) {
    tables_cover_their_structs();
    fields_outlive_a_layout();
    rows_outlive_a_layout();
    return failures != 0;
}
