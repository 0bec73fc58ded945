#include "cli/commands/commands.h"
#include "cli/commands/examples.h"
#include "cli/commands/schema.h"
#include "cli/util/options.h"
#include "cli/util/report.h"
#include "io/util/output.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define SCHEMA_NAME "motes.schema.json"
#define DEFAULT_EXAMPLE "sparks"

typedef struct starter {
    char scene[MOTES_PATH_SIZE];
    int folder_length;             /* of the scene's path, with its last slash */
    char stem[MOTES_PATH_SIZE];    /* the scene's name, without folder or extension */
    char example[MOTES_PATH_SIZE]; /* likewise */
    const char *text;              /* the example's */
} starter;

typedef struct path {
    char text[2 * MOTES_PATH_SIZE];
} path;

static path beside(const starter *s, const char *name) {
    path place;
    (void)snprintf(place.text, sizeof place.text, "%.*s%s", s->folder_length, s->scene, name);
    return place;
}

/* A link that leads nowhere is there too. */
static bool exists(const char *name) {
    struct stat entry;
    return lstat(name, &entry) == 0;
}

static bool holds(const char *name, const char *bytes, size_t size) {
    struct stat entry;
    if (stat(name, &entry) != 0 || !S_ISREG(entry.st_mode) || (size_t)entry.st_size != size) {
        return false;
    }
    FILE *file = fopen(name, "rb");
    size_t alike = 0;
    while (file && alike < size && fgetc(file) == (unsigned char)bytes[alike]) {
        alike++;
    }
    return file && fclose(file) == 0 && alike == size;
}

/* Claims the name first, so that even a file made since we looked is not replaced. */
static motes_status close_new(motes_output *output, motes_status status) {
    FILE *claim = status == MOTES_OK ? fopen(output->path, "wx") : NULL;
    if (!claim) {
        return motes_output_close(output, status ? status : motes_cannot_write(output->path));
    }
    (void)fclose(claim);
    status = motes_output_close(output, MOTES_OK);
    if (status != MOTES_OK) {
        (void)remove(output->path);
    }
    return status;
}

static motes_status provide(const char *name, const char *bytes, size_t size) {
    if (exists(name)) {
        return MOTES_OK;
    }
    motes_output output;
    MOTES_TRY(motes_output_open(&output, name));
    return close_new(&output, motes_output_write(&output, bytes, size));
}

static motes_status name_scene(starter *s, const char *name) {
    const char *file = motes_file_name(name);
    const char *dot = strrchr(file, '.');
    const bool is_yaml = dot && (strcmp(dot, ".yaml") == 0 || strcmp(dot, ".yml") == 0);
    if (file[strspn(file, ".")] == '\0' || (is_yaml && dot == file)) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "NAME must end in a scene's name, not '%s'", name);
    }
    if (dot && strcmp(dot, ".json") == 0) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "a starter is YAML, since JSON has no comments");
    }
    if (snprintf(s->scene, sizeof s->scene, "%s%s", name, is_yaml ? "" : ".yaml") >=
        (int)sizeof s->scene) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "NAME is over %d bytes", MOTES_PATH_SIZE - 6);
    }
    s->folder_length = (int)(file - name);
    memcpy(s->stem, file, is_yaml ? (size_t)(dot - file) : strlen(file));
    return MOTES_OK;
}

static bool find_example(starter *s, const char *name) {
    const size_t length = strlen(name);
    for (const motes_example_file *file = motes_example_files; file->name; file++) {
        if (!strncmp(file->name, name, length) && !strcmp(file->name + length, ".yaml")) {
            memcpy(s->example, name, length + 1);
            s->text = file->bytes;
            return true;
        }
    }
    return false;
}

static motes_status choose_example(starter *s, const char *wanted) {
    if (wanted ? find_example(s, wanted)
               : find_example(s, s->stem) || find_example(s, DEFAULT_EXAMPLE)) {
        return MOTES_OK;
    }
    return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "unknown example '%s' (valid: %s)",
                      wanted ? wanted : DEFAULT_EXAMPLE, motes_example_names);
}

static bool needs(const starter *s, const motes_example_file *file) {
    char mention[MOTES_PATH_SIZE];
    (void)snprintf(mention, sizeof mention, "file: %s", file->name);
    return strstr(s->text, mention) != NULL;
}

static motes_status check_room(const starter *s) {
    if (exists(s->scene)) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "%s exists already; choose another name", s->scene);
    }
    for (const motes_example_file *file = motes_example_files; file->name; file++) {
        const path place = beside(s, file->name);
        if (needs(s, file) && strcmp(place.text, s->scene) == 0) {
            return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                              "the example '%s' needs a file named %s; choose another name",
                              s->example, file->name);
        }
        if (needs(s, file) && exists(place.text) && !holds(place.text, file->bytes, file->size)) {
            return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                              "%s exists already, and is not the file that the example '%s' needs; "
                              "choose another folder",
                              place.text, s->example);
        }
    }
    return MOTES_OK;
}

static motes_status provide_schema(const char *name) {
    char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);
    motes_status status = memory ? motes_write_schema(memory) : MOTES_ERROR_MEMORY;
    if (!memory || fclose(memory) != 0) {
        status = MOTES_FAIL_MEMORY("the schema");
    }
    if (status == MOTES_OK && exists(name) && !holds(name, text, size)) {
        motes_warn("kept %s, which is not this release's; 'motes schema' prints that", name);
    }
    status = status ? status : provide(name, text, size);
    free(text);
    return status;
}

/* The commands in the comments get the new name, if it is one that YAML and a shell leave alone. */
static motes_status write_scene(const starter *s) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";
    const bool is_plain = s->stem[0] != '-' && s->stem[strspn(s->stem, plain)] == '\0';
    const char *stem = is_plain ? s->stem : "SCENE";
    const size_t length = strlen(s->example);
    motes_output output;
    MOTES_TRY(motes_output_open(&output, s->scene));
    (void)fputs("# yaml-language-server: $schema=./" SCHEMA_NAME "\n", output.file);
    for (const char *at = s->text; *at;) {
        const bool is_name = strncmp(at, s->example, length) == 0;
        if (is_name && strncmp(at + length, ".yaml", 5) == 0) {
            (void)fprintf(output.file, "%s%s", stem, strrchr(s->scene, '.'));
            at += length + 5;
        } else if (is_name && strncmp(at + length, ".png", 4) == 0) {
            (void)fputs(stem, output.file);
            at += length;
        } else {
            (void)fputc(*at++, output.file);
        }
    }
    return close_new(&output, MOTES_OK);
}

static motes_status init(int argc, char **argv) {
    const char *name = NULL;
    const char *from = NULL;
    const motes_option options[] = {
        {"from", "EXAMPLE",
         "The example to copy (default: NAME if it is one, or " DEFAULT_EXAMPLE ")", .text = &from,
         .suggestions = motes_example_names},
        {0},
    };
    MOTES_TRY(motes_parse_options(&motes_init_command, argc, argv, options, NULL, &name));
    starter s = {.text = ""};
    MOTES_TRY(name_scene(&s, name));
    MOTES_TRY(choose_example(&s, from));
    MOTES_TRY(check_room(&s));

    /* The scene comes last, so that a run which fails can be repeated. */
    const path schema = beside(&s, SCHEMA_NAME);
    MOTES_TRY(provide_schema(schema.text));
    for (const motes_example_file *file = motes_example_files; file->name; file++) {
        const path place = beside(&s, file->name);
        MOTES_TRY(needs(&s, file) ? provide(place.text, file->bytes, file->size) : MOTES_OK);
    }
    MOTES_TRY(write_scene(&s));

    motes_report_open(NULL, '{');
    motes_report_text("scene", s.scene);
    motes_report_text("example", s.example);
    motes_report_text("schema", schema.text);
    motes_report_close();
    return MOTES_OK;
}

const motes_command motes_init_command = {
    "init", "NAME", "Write NAME.yaml, a commented scene to start from",
    "Beside it go the files that it needs, and " SCHEMA_NAME " for your editor. Nothing is\n"
    "overwritten.\n\n"
    "Examples:\n"
    "  motes init fireworks\n"
    "  motes init shots/chimney --from smoke\n",
    init};
