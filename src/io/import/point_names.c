#include "io/import/point_names.h"

#include <string.h>

enum {
    NAME_SIZE = 32 /* no known name is as long */
};

static const char *const axes[] = {"x", "y", "z", "0", "1", "2", NULL};
static const char *const letters[] = {"x", "y", "z", NULL};
static const char *const coordinates[] = {
    "xcoordinate", "ycoordinate", "zcoordinate", "xcoord", "ycoord", "zcoord", "xposition",
    "yposition",   "zposition",   "xpos",        "ypos",   "zpos",   NULL};
static const char *const speeds[] = {"xvelocity", "yvelocity", "zvelocity", "xvel",
                                     "yvel",      "zvel",      NULL};
static const char *const primaries[] = {"red", "green", "blue", NULL};
static const char *const initials[] = {"r", "g", "b", NULL};
static const char *const fractions[] = {"rf", "gf", "bf", NULL}; /* CloudCompare's */
static const char *const channels[] = {"r", "g", "b",   "0",     "1",    "2", "x",
                                       "y", "z", "red", "green", "blue", NULL};
static const char *const alone[] = {"", NULL};

/* A name is a stem and an ending; the endings go through the components in turn. Where a file has
 * several spellings of one thing, the earliest here is used. */
static const struct spelling {
    size_t place;
    const char *stem;
    const char *const *endings;
    bool may_be_partial; /* it is so plain that one component is enough, and the others are 0 */
    bool is_houdini;
} spellings[MOTES_POINT_SPELLINGS] = {
    {MOTES_POINT_POSITION, "position", axes, false, false},
    {MOTES_POINT_POSITION, "", letters, false, false},
    {MOTES_POINT_POSITION, "", coordinates, false, false},
    {MOTES_POINT_POSITION, "positions", axes, false, false},
    {MOTES_POINT_POSITION, "pos", axes, false, false},
    {MOTES_POINT_POSITION, "points", axes, false, false},
    {MOTES_POINT_POSITION, "point", letters, false, false},
    {MOTES_POINT_POSITION, "p", axes, false, false},
    {MOTES_POINT_VELOCITY, "velocity", axes, true, false},
    {MOTES_POINT_VELOCITY, "v", letters, true, true},
    {MOTES_POINT_VELOCITY, "v", axes, false, false},
    {MOTES_POINT_VELOCITY, "velocities", axes, false, false},
    {MOTES_POINT_VELOCITY, "vel", axes, false, false},
    {MOTES_POINT_VELOCITY, "", speeds, false, false},
    {MOTES_POINT_COLOR, "", primaries, true, false},
    {MOTES_POINT_COLOR, "diffuse", primaries, true, false},
    {MOTES_POINT_COLOR, "color", channels, false, false},
    {MOTES_POINT_COLOR, "colour", channels, false, false},
    {MOTES_POINT_COLOR, "cd", channels, false, true},
    {MOTES_POINT_COLOR, "rgbpp", channels, false, false},
    {MOTES_POINT_COLOR, "", initials, false, false},
    {MOTES_POINT_COLOR, "", fractions, false, false},
    {MOTES_POINT_RADIUS, "radius", alone, true, false},
    {MOTES_POINT_RADIUS, "pscale", alone, true, true},
    {MOTES_POINT_RADIUS, "radiuspp", alone, true, false},
};

/* The length without a unit, as in "x (m)", "x [mm]" or "x_cm". "P[x]" has none. */
static size_t without_unit(const char *name, size_t length) {
    for (size_t i = 1; i < length; i++) {
        const bool is_index =
            i + 2 < length && strchr("xyzrgbXYZRGB012", name[i + 1]) && strchr(")]", name[i + 2]);
        if ((name[i] == '(' || name[i] == '[') && !is_index) {
            return i;
        }
    }
    static const char *const units[] = {"_m", "_cm", "_mm"};
    for (size_t i = 0; i < MOTES_COUNT_OF(units); i++) {
        const size_t tail = strlen(units[i]);
        if (length > tail && memcmp(name + length - tail, units[i], tail) == 0) {
            return length - tail;
        }
    }
    return length;
}

/* Keeps letters, in lower case, and digits. */
static void simplify(const char *name, size_t length, char plain[NAME_SIZE]) {
    size_t used = 0;
    length = without_unit(name, length);
    for (size_t i = 0; i < length && used + 1 < NAME_SIZE; i++) {
        const unsigned char c = (unsigned char)name[i];
        if (c >= 'A' && c <= 'Z') {
            plain[used++] = (char)(c - 'A' + 'a');
        } else if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c >= 0x80) {
            plain[used++] = (char)c;
        }
    }
    plain[used] = '\0';
}

static void note(motes_point_names *names, motes_point_column *found, motes_point_column column) {
    names->has_any = true;
    if (found->type.kind) {
        names->has_repeats = true;
    } else {
        *found = column;
    }
}

void motes_point_names_add(motes_point_names *names, const char *name, size_t length,
                           uint64_t components, motes_point_column column) {
    char plain[NAME_SIZE];
    simplify(name, length, plain);
    for (size_t s = 0; s < MOTES_POINT_SPELLINGS; s++) {
        const struct spelling *spelling = &spellings[s];
        const size_t stem = strlen(spelling->stem);
        if (strncmp(plain, spelling->stem, stem) != 0) {
            continue;
        }
        for (size_t e = 0; components == 1 && spelling->endings[e]; e++) {
            if (strcmp(plain + stem, spelling->endings[e]) == 0) {
                note(names, &names->found[s][e % 3], column);
            }
        }
        const bool is_vector = stem > 0 && plain[stem] == '\0' && spelling->endings != alone &&
                               (spelling->place == MOTES_POINT_COLOR ? components >= 3 /* alpha */
                                                                     : components == 3);
        for (size_t c = 0; is_vector && c < 3; c++) {
            note(names, &names->found[s][c],
                 (motes_point_column){column.type, column.offset + c * column.type.size});
        }
    }
}

/* The higher the better, and 0 if it cannot be used. */
static int merit(const motes_point_names *names, size_t s) {
    const motes_point_column *found = names->found[s];
    const int count = !!found[0].type.kind + !!found[1].type.kind + !!found[2].type.kind;
    if (count < (spellings[s].may_be_partial ? 1 : 3)) {
        return 0;
    }
    return 2 * count + (names->is_houdini && spellings[s].is_houdini);
}

bool motes_point_names_choose(const motes_point_names *names,
                              motes_point_column columns[MOTES_POINT_VALUES]) {
    int best[MOTES_POINT_VALUES] = {0};
    memset(columns, 0, MOTES_POINT_VALUES * sizeof *columns);
    for (size_t s = 0; s < MOTES_POINT_SPELLINGS; s++) {
        const size_t place = spellings[s].place;
        if (merit(names, s) > best[place]) {
            best[place] = merit(names, s);
            memcpy(columns + place, names->found[s],
                   (place == MOTES_POINT_RADIUS ? 1 : 3) * sizeof *columns);
        }
    }
    return best[MOTES_POINT_POSITION] > 0;
}
