/* Refuses a large file that is over a limit, before any memory is spent on it. */
#include "io/import/mesh_reader.h"

#include <sys/stat.h>

enum {
    PIECE = 1 << 20
};

typedef struct tally {
    uint64_t points, triangles;
    char statement; /* the first character of the line; 0 before it, and '#' for the rest of one */
    uint32_t words; /* that the line has begun */
    bool in_word;
} tally;

static void count_obj(tally *t, const motes_bytes *piece) {
    for (size_t i = 0; i < piece->size; i++) {
        const char c = piece->data[i];
        const bool is_word = (unsigned char)c > ' ' && c != '\\';
        if (c == '\n' || c == '\r') {
            t->statement = 0;
            t->words = 0;
        } else if (c == '#' || (is_word && t->in_word && t->words == 1)) { /* such as `vn` */
            t->statement = '#';
        } else if (is_word && !t->in_word && t->statement != '#') {
            t->statement = (char)(t->words++ == 0 ? c : t->statement);
            t->points += t->statement == 'v' && t->words == 2;
            t->triangles += t->statement == 'f' && t->words > 3;
        }
        t->in_word = is_word;
    }
}

/* Rows with three runs of digits. A title may be one, which matters only at the limit itself. */
static void count_table(tally *t, const motes_bytes *piece) {
    for (size_t i = 0; i < piece->size; i++) {
        const char c = piece->data[i];
        const bool is_digit = c >= '0' && c <= '9';
        if (c == '\n' || c == '\r') {
            t->words = 0;
        } else if (is_digit && !t->in_word) {
            t->points += ++t->words == 3;
        }
        t->in_word = is_digit;
    }
}

/* These files state no counts, so they are counted a piece at a time. */
static motes_status precheck_text(const char *path, motes_large_file *large,
                                  void (*count)(tally *, const motes_bytes *)) {
    tally t = {0};
    motes_bytes *piece = &large->start;
    while (piece->size > 0) {
        MOTES_TRY(motes_check_text(path, piece));
        count(&t, piece);
        MOTES_TRY(motes_check_mesh_count(path, "points", t.points));
        MOTES_TRY(motes_check_mesh_count(path, "triangles", t.triangles));
        piece->size = piece->size < PIECE ? 0 : fread(piece->data, 1, PIECE, large->rest);
    }
    return MOTES_OK;
}

motes_status motes_precheck_obj(const char *path, motes_large_file *large) {
    return precheck_text(path, large, count_obj);
}

motes_status motes_precheck_table(const char *path, motes_large_file *large) {
    return precheck_text(path, large, count_table);
}

motes_status motes_precheck_mesh(const char *path, motes_mesh_precheck *precheck) {
    struct stat about;
    const bool could_be_over = stat(path, &about) == 0 && S_ISREG(about.st_mode) &&
                               about.st_size > MOTES_MAX_ELEMENTS &&
                               (uint64_t)about.st_size <= (uint64_t)MOTES_MAX_GEOMETRY_MIB << 20;
    FILE *file = could_be_over ? fopen(path, "rb") : NULL;
    if (!file) {
        return MOTES_OK;
    }
    motes_large_file large = {{calloc(PIECE + 1, 1), 0}, file, (size_t)about.st_size};
    large.start.size = large.start.data ? fread(large.start.data, 1, PIECE, file) : 0;
    const motes_status status = large.start.data ? precheck(path, &large) : MOTES_FAIL_MEMORY(path);
    free(large.start.data);
    (void)fclose(file);
    return status;
}
