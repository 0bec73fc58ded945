#include "io/format.h"
#include "io/names.h"
#include "io/pattern.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct file_format {
    const char *extension;
    motes_status (*write)(motes_frame_job *job);
    bool is_picture;
} file_format;

static const file_format formats[] = {
    {".npy", motes_write_npy, false},
    {".ply", motes_write_ply, false},
    {".png", motes_write_png, true},
};

/* Files hold them in this order. The first is always written. */
static const motes_channel channels[] = {
    {"position", MOTES_DRAW_POSITION, 3, {"x", "y", "z"}},
    {"velocity", MOTES_VELOCITY, 3, {"vx", "vy", "vz"}},
    {"id", MOTES_ID, 1, {"id"}},
    {"age", MOTES_AGE, 1, {"age"}},
    {"life", MOTES_LIFE, 1, {"life"}},
    {"radius", MOTES_RADIUS, 1, {"radius"}},
    {"mass", MOTES_MASS, 1, {"mass"}},
};
_Static_assert(MOTES_COUNT_OF(channels) <= MOTES_MAX_FRAME_CHANNELS,
               "a job has room for every channel");

struct motes_writer {
    motes_writer_def def;
    char pattern[MOTES_PATH_SIZE];
    const file_format *format;
    bool has_camera;
    motes_frame_job job;
};

void motes_writer_def_init(motes_writer_def *def, size_t size) {
    if (def && size >= sizeof def->size) {
        memset(def, 0, size);
        const motes_writer_def defaults = {
            .size = (uint32_t)size, .fps = {24, 1}, .unit = 1, .shard_count = 1};
        memcpy(def, &defaults, size < sizeof defaults ? size : sizeof defaults);
    }
}

static motes_status pick_format(motes_writer *writer) {
    size_t length = strlen(writer->pattern);
    motes_names names = {.typed = ""};
    for (const file_format *format = formats; format < formats + MOTES_COUNT_OF(formats);
         format++) {
        size_t tail = strlen(format->extension);
        if (length >= tail && strcasecmp(writer->pattern + length - tail, format->extension) == 0) {
            writer->format = format;
            return MOTES_OK;
        }
        motes_names_add(&names, format->extension);
    }
    return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "%s: the extension picks the format, from %s",
                      writer->pattern, names.list);
}

static motes_status mark_channel(const char *name, bool *wanted) {
    motes_names names = {.typed = name};
    for (size_t i = 0; i < MOTES_COUNT_OF(channels); i++) {
        if (strcmp(channels[i].name, name) == 0) {
            wanted[i] = true;
            return MOTES_OK;
        }
        motes_names_add(&names, channels[i].name);
    }
    return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                      "unknown attribute '%s'; did you mean '%s'? (valid: %s)", name, names.nearest,
                      names.list);
}

static motes_status pick_channels(motes_frame_job *job, const char *list) {
    bool wanted[MOTES_COUNT_OF(channels)] = {true};
    for (list += strspn(list, ", "); *list; list += strspn(list, ", ")) {
        char name[64];
        size_t length = strcspn(list, ", ");
        (void)snprintf(name, sizeof name, "%.*s", (int)length, list);
        MOTES_TRY(mark_channel(name, wanted));
        list += length;
    }
    for (size_t i = 0; i < MOTES_COUNT_OF(channels); i++) {
        if (wanted[i]) {
            job->channels[job->channel_count++] = &channels[i];
        }
    }
    return MOTES_OK;
}

static motes_status configure(motes_writer *writer, const motes_writer_def *given) {
    motes_writer_def *def = &writer->def;
    if (given->size < sizeof given->size || given->size > sizeof *def) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "fill `def` with motes_writer_def_init");
    }
    motes_writer_def_init(def, sizeof *def);
    memcpy(def, given, given->size);
    if (def->up != MOTES_UP_Y || def->unit != 1) {
        return MOTES_FAIL(MOTES_ERROR_UNSUPPORTED, "frames are written in metres with y up");
    }
    MOTES_REQUIRE(def->pattern);
    if (strlen(def->pattern) >= sizeof writer->pattern) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "%.100s: the path is too long", def->pattern);
    }
    memcpy(writer->pattern, def->pattern, strlen(def->pattern) + 1);
    MOTES_TRY(pick_format(writer));

    char path[MOTES_PATH_SIZE];
    bool numbered;
    MOTES_TRY(motes_pattern_expand(writer->pattern, 0, path, &numbered));
    if (def->sequence && !numbered) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                          "%s: each frame would replace the last; put #### in the name for the "
                          "frame number, or ask for one frame",
                          writer->pattern);
    }
    writer->job.def = def;
    return pick_channels(&writer->job, def->attributes ? def->attributes : "velocity,id");
}

motes_status motes_writer_create(const motes_writer_def *def, motes_writer **writer) {
    MOTES_REQUIRE(def);
    MOTES_REQUIRE(writer);
    motes_writer *made = calloc(1, sizeof *made);
    if (!made) {
        return MOTES_FAIL_MEMORY("a writer");
    }
    motes_status status = configure(made, def);
    if (status != MOTES_OK) {
        free(made);
        return status;
    }
    *writer = made;
    return MOTES_OK;
}

void motes_writer_destroy(motes_writer *writer) {
    free(writer);
}

motes_status motes_writer_write(motes_writer *writer, const motes_world *world, int32_t frame,
                                double alpha) {
    MOTES_REQUIRE(writer);
    if (!(alpha >= 0 && alpha <= 1)) {
        return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "alpha must be between 0 and 1, not %g", alpha);
    }
    motes_world_stats stats = {.size = sizeof stats};
    MOTES_TRY(motes_world_get_stats(world, &stats));
    motes_frame_job *job = &writer->job;
    job->world = world;
    job->particles = stats.particles;
    job->alpha = alpha;
    if (writer->format->is_picture && !writer->has_camera) {
        MOTES_TRY(writer->def.scene ? motes_camera_for_scene(writer->def.scene, &job->camera)
                                    : motes_camera_for_world(world, &job->camera));
        writer->has_camera = true;
    }
    char path[MOTES_PATH_SIZE];
    MOTES_TRY(motes_frame_path(writer->pattern, frame, writer->def.shard_index,
                               writer->def.shard_count, path, sizeof path));
    MOTES_TRY(motes_output_open(&job->output, path));
    return motes_output_close(&job->output, writer->format->write(job));
}

motes_status motes_writer_write_index(motes_writer *writer) {
    MOTES_REQUIRE(writer);
    return MOTES_OK; /* none of these formats has one */
}

uint64_t motes_writer_max_id(const motes_writer *writer) {
    return !writer ? 0 : writer->format->write == motes_write_ply ? INT32_MAX : INT64_MAX;
}
