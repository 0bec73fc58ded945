/* Each entry is one line that starts with its file's name, so merging is sorting lines. */
#include "cli/manifest.h"
#include "cli/json.h"
#include "io/input.h"
#include "io/pattern.h"
#include "io/scene.h"
#include "io/temporary.h"

#include <inttypes.h>
#include <unistd.h>

enum {
    MAX_MANIFEST_MIB = 1024
};

static const char entry_start[] = "    {\"file\": ", after_name[] = ", \"frame\": ",
                  after_size[] = ", \"particles\": ", entry_end[] = "\"}", list_end[] = "  ],";

/* Text that is printed to memory. */
typedef struct draft {
    char *text;
    size_t size;
    FILE *file;
} draft;

static motes_status begin_draft(draft *d) {
    *d = (draft){0};
    d->file = open_memstream(&d->text, &d->size);
    return d->file ? MOTES_OK : MOTES_FAIL_MEMORY("a manifest");
}

static motes_status end_draft(draft *d, char **text) {
    const bool failed = ferror(d->file);
    if (fclose(d->file) != 0 || failed) {
        free(d->text);
        return MOTES_FAIL_MEMORY("a manifest");
    }
    *text = d->text;
    return MOTES_OK;
}

motes_status motes_manifest_init(motes_manifest *manifest, const motes_writer_def *def) {
    *manifest = (motes_manifest){.folder_length = motes_pattern_folder_length(def->pattern),
                                 .scene = def->scene};
    char stem[MOTES_PATH_SIZE];
    motes_pattern_stem(def->pattern, stem);
    (void)snprintf(manifest->path, sizeof manifest->path, "%s%.8s.manifest.json", stem,
                   motes_pattern_extension(def->pattern));
    draft d;
    MOTES_TRY(begin_draft(&d));
    (void)fprintf(d.file,
                  "{\n  \"version\": \"%s\",\n  \"fingerprint\": \"%016" PRIx64 "\",\n"
                  "  \"fps\": [%u, %u],\n  \"up\": \"%c\",\n  \"unit\": %.15g,\n  \"attributes\": ",
                  motes_version(), def->fingerprint, (unsigned)def->fps.numerator,
                  (unsigned)def->fps.denominator, def->up == MOTES_UP_Z ? 'z' : 'y', def->unit);
    if (def->attributes) {
        motes_json_string(d.file, def->attributes);
    } else {
        (void)fputs("null", d.file);
    }
    (void)fputs(",\n  \"frames\": [\n", d.file);
    return end_draft(&d, &manifest->heading);
}

static void clear_lines(motes_array *lines) {
    for (size_t i = 0; i < lines->count; i++) {
        free(((char **)lines->items)[i]);
    }
    free(lines->items);
    *lines = (motes_array){0};
}

void motes_manifest_release(motes_manifest *manifest) {
    clear_lines(&manifest->listed);
    clear_lines(&manifest->added);
    free(manifest->heading);
}

/* Takes over `line`, which is null if it could not be made. */
static motes_status keep_line(motes_array *lines, char *line) {
    const motes_status status =
        line ? motes_array_append(lines, &line, sizeof line) : MOTES_FAIL_MEMORY("a manifest");
    if (status != MOTES_OK) {
        free(line);
    }
    return status;
}

/* A quote inside a name is escaped, so no name holds a mark. */
static size_t length_before(const char *line, const char *mark) {
    const char *found = strstr(line, mark);
    return found ? (size_t)(found - line) : 0;
}

/* Shorter names first, so that frame 9 comes before frame 10. */
static int by_name(const void *a, const void *b) {
    const char *one = *(char *const *)a, *other = *(char *const *)b;
    const size_t length = length_before(one, after_name),
                 other_length = length_before(other, after_name);
    if (length != other_length) {
        return length < other_length ? -1 : 1;
    }
    return memcmp(one, other, length);
}

static void sort_lines(motes_array *lines) {
    if (lines->count > 0) {
        qsort(lines->items, lines->count, sizeof(char *), by_name);
    }
}

static const char *find_line(const motes_array *lines, const char *like) {
    char *const *found =
        lines->count ? bsearch(&like, lines->items, lines->count, sizeof like, by_name) : NULL;
    return found ? *found : NULL;
}

static motes_status take_entries(motes_manifest *manifest, char *rest) {
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (strcmp(line, list_end) == 0) {
            manifest->owner = MOTES_MANIFEST_OURS;
            sort_lines(&manifest->listed);
            return MOTES_OK;
        }
        size_t length = strlen(line);
        length -= length > 0 && line[length - 1] == ',';
        if (strncmp(line, entry_start, strlen(entry_start)) != 0 || !strstr(line, after_name) ||
            strncmp(line + length - strlen(entry_end), entry_end, strlen(entry_end)) != 0) {
            break;
        }
        MOTES_TRY(keep_line(&manifest->listed, strndup(line, length)));
    }
    clear_lines(&manifest->listed);
    return MOTES_OK;
}

motes_status motes_manifest_read(motes_manifest *manifest) {
    clear_lines(&manifest->listed);
    motes_bytes text;
    motes_status status = motes_read_text(manifest->path, MAX_MANIFEST_MIB, &text);
    manifest->owner =
        status == MOTES_ERROR_NOT_FOUND ? MOTES_MANIFEST_MISSING : MOTES_MANIFEST_FOREIGN;
    if (status != MOTES_OK) {
        return status == MOTES_ERROR_NOT_FOUND || status == MOTES_ERROR_FORMAT ? MOTES_OK : status;
    }
    const size_t length = strlen(manifest->heading);
    if (strncmp(text.data, manifest->heading, length) == 0) {
        status = take_entries(manifest, text.data + length);
    }
    free(text.data);
    return status;
}

static motes_status line_for(const motes_manifest *manifest, const motes_manifest_entry *entry,
                             char **line) {
    draft d;
    MOTES_TRY(begin_draft(&d));
    (void)fputs(entry_start, d.file);
    motes_json_string(d.file, entry->path + manifest->folder_length);
    (void)fprintf(d.file, "%s%d, \"bytes\": %" PRIu64 "%s%" PRIu64 ", \"hash\": \"%016" PRIx64 "%s",
                  after_name, (int)entry->frame, entry->bytes, after_size, entry->particles,
                  entry->hash, entry_end);
    return end_draft(&d, line);
}

bool motes_manifest_lists(const motes_manifest *manifest, const motes_manifest_entry *entry) {
    char *wanted;
    if (line_for(manifest, entry, &wanted) != MOTES_OK) {
        return false;
    }
    const char *found = find_line(&manifest->listed, wanted);
    const size_t length = length_before(wanted, after_size) + strlen(after_size);
    const bool matches = found && strncmp(found, wanted, length) == 0;
    free(wanted);
    return matches;
}

motes_status motes_manifest_add(motes_manifest *manifest, const motes_manifest_entry *entry) {
    char *line;
    MOTES_TRY(line_for(manifest, entry, &line));
    return keep_line(&manifest->added, line);
}

enum {
    LOCK_NAME_SIZE = sizeof((motes_manifest *)0)->path + 8
};

static void name_lock(const motes_manifest *manifest, char name[LOCK_NAME_SIZE]) {
    (void)snprintf(name, LOCK_NAME_SIZE, "%.*s.%s.lock", (int)manifest->folder_length,
                   manifest->path, manifest->path + manifest->folder_length);
}

/* Reads the file and calls `change`, while no other job can do the same. */
static motes_status update(motes_manifest *manifest, motes_status (*change)(motes_manifest *)) {
    char name[LOCK_NAME_SIZE];
    name_lock(manifest, name);
    const int lock = motes_lock_take(name);
    if (lock < 0) {
        return motes_cannot_write(name);
    }
    motes_status status = motes_manifest_read(manifest);
    status = status == MOTES_OK ? change(manifest) : status;
    motes_lock_release(name, lock);
    return status;
}

static motes_status remove_if_foreign(motes_manifest *manifest) {
    return manifest->owner == MOTES_MANIFEST_FOREIGN && unlink(manifest->path) != 0
               ? motes_cannot_write(manifest->path)
               : MOTES_OK;
}

motes_status motes_manifest_claim(motes_manifest *manifest) {
    motes_sweep_beside(manifest->path);
    MOTES_TRY(motes_manifest_read(manifest));
    /* Taking a lock that a killed job has left also removes it. */
    char lock[LOCK_NAME_SIZE];
    name_lock(manifest, lock);
    return manifest->owner == MOTES_MANIFEST_FOREIGN || access(lock, F_OK) == 0
               ? update(manifest, remove_if_foreign)
               : MOTES_OK;
}

/* Both lists are sorted. An added line replaces a listed one of the same name. */
static void print_entries(FILE *to, const motes_array *listed, const motes_array *added) {
    char *const *old = listed->items, *const *new = added->items;
    for (size_t i = 0, j = 0; i < listed->count || j < added->count;) {
        int order = i == listed->count ? 1 : -1;
        order = i < listed->count && j < added->count ? by_name(&old[i], &new[j]) : order;
        (void)fputs(order < 0 ? old[i] : new[j], to);
        i += order <= 0;
        j += order >= 0;
        (void)fputs(i < listed->count || j < added->count ? ",\n" : "\n", to);
    }
}

static motes_status rewrite(motes_manifest *manifest) {
    if (manifest->owner == MOTES_MANIFEST_FOREIGN) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                          "%s: a run with another scene or other options is writing the same "
                          "frames; give each its own --out",
                          manifest->path);
    }
    motes_output output;
    MOTES_TRY(motes_output_open_unswept(&output, manifest->path));
    (void)fputs(manifest->heading, output.file);
    sort_lines(&manifest->added);
    print_entries(output.file, &manifest->listed, &manifest->added);
    (void)fprintf(output.file, "%s\n  \"scene\": ", list_end);
    motes_json_node(output.file, manifest->scene->root, 1);
    (void)fputs("\n}\n", output.file);
    return motes_output_close(&output, MOTES_OK);
}

static motes_status write_if_missing(motes_manifest *manifest) {
    manifest->begun = manifest->owner == MOTES_MANIFEST_MISSING && rewrite(manifest) == MOTES_OK;
    return MOTES_OK;
}

void motes_manifest_begin(motes_manifest *manifest) {
    if (access(manifest->path, F_OK) != 0 && motes_make_folders(manifest->path) == MOTES_OK) {
        (void)update(manifest, write_if_missing);
    }
}

motes_status motes_manifest_save(motes_manifest *manifest) {
    if (manifest->added.count > 0) {
        MOTES_TRY(update(manifest, rewrite));
        clear_lines(&manifest->added);
        manifest->begun = false;
    }
    return MOTES_OK;
}

static motes_status remove_if_empty(motes_manifest *manifest) {
    if (manifest->owner == MOTES_MANIFEST_OURS && manifest->listed.count == 0) {
        (void)unlink(manifest->path);
    }
    return MOTES_OK;
}

void motes_manifest_withdraw(motes_manifest *manifest) {
    if (manifest->begun && manifest->added.count == 0) {
        (void)update(manifest, remove_if_empty);
    }
}
