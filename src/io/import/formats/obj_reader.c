/* Wavefront OBJ: its `v` and `f` statements. */
#include "io/import/mesh_reader.h"
#include "io/util/node.h"

#include <math.h>

enum {
    MAX_VERTEX_NUMBERS = 7 /* x y z, then a weight, or a colour that may have alpha */
};

static const char blanks[] = " \t\f\v";

static const char *skip_blanks(const char *at) {
    return at + strspn(at, blanks);
}

static int word_length(const char *at) {
    size_t length = strcspn(at, blanks);
    return length < 40 ? (int)length : 40;
}

/* In a file with colours, those of plain vertices are NaN until the scale is known. */
static motes_status pad_colors(motes_mesh_builder *mesh) {
    static const double none[3] = {NAN, NAN, NAN};
    while (mesh->raw_colors.count < mesh->points.count) {
        MOTES_TRY(motes_array_append(&mesh->raw_colors, none, sizeof none));
    }
    return MOTES_OK;
}

static motes_status finish_colors(const char *path, motes_mesh_builder *mesh) {
    MOTES_TRY(mesh->raw_colors.count > 0 ? pad_colors(mesh) : MOTES_OK);
    MOTES_TRY(motes_linearize_colors(path, MOTES_COLORS_SRGB, mesh));
    float *colors = mesh->colors.items;
    for (size_t i = 0; i < 3 * mesh->colors.count; i++) {
        colors[i] = isfinite(colors[i]) ? colors[i] : 1; /* plain vertices are white */
    }
    return MOTES_OK;
}

static motes_status read_vertex(motes_location place, const char *at, motes_mesh_builder *mesh) {
    double numbers[MAX_VERTEX_NUMBERS];
    int count = 0;
    for (; *at && count < MAX_VERTEX_NUMBERS; count++) {
        const char *end = motes_scan_field(at, &numbers[count]);
        if (!end) {
            return MOTES_FAIL_AT(place, "'%.*s' is not a finite number", word_length(at), at);
        }
        at = skip_blanks(end);
    }
    if (count < 3) {
        return MOTES_FAIL_AT(place, "a vertex needs x, y and z");
    }
    if (count >= 6) {
        MOTES_TRY(pad_colors(mesh));
        MOTES_TRY(motes_array_append(&mesh->raw_colors, numbers + 3, 3 * sizeof *numbers));
    }
    return motes_array_append(&mesh->points, numbers, 3 * sizeof *numbers);
}

static motes_status read_face(motes_location place, const char *at, motes_mesh_builder *mesh) {
    const size_t start = mesh->faces.count;
    uint32_t corners = 0;
    MOTES_TRY(motes_array_append(&mesh->faces, &corners, sizeof corners));
    for (; *at; at = skip_blanks(at + strcspn(at, blanks)), corners++) {
        char *end;
        const long long given = strtoll(at, &end, 10);
        const long long index = given < 0 ? (long long)mesh->points.count + given : given - 1;
        if (end == at || (*end != '/' && (unsigned char)*end > ' ')) {
            return MOTES_FAIL_AT(place, "'%.*s' is not a vertex number", word_length(at), at);
        }
        if (index < 0 || index >= MOTES_MAX_ELEMENTS) {
            return MOTES_FAIL_AT(place, "there is no vertex %lld (they count from 1; %zu so far)",
                                 given, mesh->points.count);
        }
        const uint32_t corner = (uint32_t)index;
        MOTES_TRY(motes_array_append(&mesh->faces, &corner, sizeof corner));
    }
    ((uint32_t *)mesh->faces.items)[start] = corners;
    return MOTES_OK;
}

/* Also with a no-break space after it, so that such a line is refused and not passed over. */
static bool is_geometry(const char *statement) {
    return (statement[0] == 'v' || statement[0] == 'f') &&
           ((unsigned char)statement[1] <= ' ' || (unsigned char)statement[1] >= 0x80);
}

/* Ends the statement at `at` with a zero, less its comment, and returns the next. Only geometry is
 * joined across lines: a backslash that ends a name or a comment is part of a Windows path. */
static char *cut_statement(char *at, uint32_t *line) {
    const bool joins = is_geometry(at);
    for (;;) {
        char *stop = at + strcspn(at, "#\n");
        char *end = stop + strcspn(stop, "\n");
        char *last = stop;
        while (last > at && strchr(blanks, last[-1])) {
            last--;
        }
        ++*line;
        if (!(joins && *stop == '\n' && last > at && last[-1] == '\\')) {
            end += *end != '\0';
            *stop = '\0';
            return end;
        }
        last[-1] = *stop = ' ';
        at = stop + 1;
    }
}

static motes_status read_statements(const char *path, char *text, motes_mesh_builder *mesh) {
    bool has_others = false;
    for (uint32_t line = 1; *text;) {
        const motes_location place = {path, line};
        char *statement = text + strspn(text, blanks);
        text = cut_statement(statement, &line);
        if (is_geometry(statement)) {
            const char *rest = skip_blanks(statement + 1);
            MOTES_TRY(*statement == 'v' ? read_vertex(place, rest, mesh)
                                        : read_face(place, rest, mesh));
        } else if (*statement && !strchr("ogsmu", *statement)) { /* an empty export has these */
            has_others = true;
        }
    }
    if (has_others && mesh->points.count == 0) {
        return MOTES_FAIL(MOTES_ERROR_FORMAT, "%s: this is not an OBJ mesh: it has no `v` lines",
                          path);
    }
    return MOTES_OK;
}

motes_status motes_read_obj(const char *path, motes_bytes *bytes, motes_mesh_builder *mesh) {
    MOTES_TRY(motes_take_text(path, bytes));
    MOTES_TRY(read_statements(path, bytes->data, mesh));
    return finish_colors(path, mesh);
}
