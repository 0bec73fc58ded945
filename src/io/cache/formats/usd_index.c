/* The text file that joins USD frames as value clips, and the manifest that clips need. */
#include "io/cache/formats/usd.h"
#include "io/cache/formats/writers.h"
#include "io/cache/sequence.h"

#include <string.h>

/* Without these in the index too, USD would not look for the primvars in the clips. */
static void declare_attributes(motes_stream *to, const motes_sequence *sequence,
                               const char *value) {
    const motes_shot *shot = sequence->shot;
    const motes_fields fields = motes_fields_of(shot, sequence->format);
    for (size_t i = 0; i < fields.count; i++) {
        const motes_usd_attribute attribute = motes_usd_attribute_of(shot, &fields.at[i]);
        motes_stream_text(to, "    %s %s%s", attribute.type, attribute.name, value);
        if (attribute.interpolation) {
            motes_stream_text(to, " (interpolation = \"%s\")", attribute.interpolation);
        }
        motes_stream_text(to, "\n");
    }
}

/* Its defaults stand in for what a clip lacks, so it also serves as the clip of a missing frame. */
void motes_print_usd_manifest(motes_stream *to, const motes_sequence *sequence) {
    motes_stream_text(to, "#usda 1.0\n\nover \"" MOTES_USD_PRIM "\"\n{\n");
    declare_attributes(to, sequence, " = []");
    motes_stream_text(to, "    float3[] extent = [(0, 0, 0), (0, 0, 0)]\n");
    if (motes_shot_has_origin(sequence->shot)) {
        double origin[3];
        motes_usd_origin(sequence->shot, origin);
        motes_stream_text(to, "    double3 " MOTES_USD_TRANSLATE " = ");
        for (int axis = 0; axis < 3; axis++) {
            motes_stream_text(to, "%s", axis ? ", " : "(");
            motes_stream_real(to, origin[axis]);
        }
        motes_stream_text(to, ")\n");
    }
    motes_stream_text(to, "}\n");
}

/* A stretch of the timeline that shows one clip: a frame, or a run of missing frames. */
typedef struct span {
    long long start, end;
    size_t clip;
} span;

/* One prim's frames, and how far they have been listed. The clip after the last is the empty one.
 */
typedef struct timeline {
    const motes_listed_frame *frames;
    size_t count, next;
    long long time, end;
} timeline;

static bool next_span(timeline *t, span *s) {
    const long long frame = t->next < t->count ? t->frames[t->next].frame : t->end;
    if (t->time >= t->end) {
        return false;
    }
    *s = frame > t->time ? (span){t->time, frame, t->count} : (span){frame, frame + 1, t->next++};
    t->time = s->end;
    return true;
}

static void print_active(motes_stream *to, timeline t) {
    span s;
    for (const char *comma = ""; next_span(&t, &s); comma = ", ") {
        motes_stream_text(to, "%s(%lld, %zu)", comma, s.start, s.clip);
    }
}

/* USD would blend neighbouring frames row by row, though a row is not the same particle in both.
 * So each clip's time stands still, and jumps where the next begins. */
static void print_times(motes_stream *to, timeline t) {
    span s;
    for (const char *comma = ""; next_span(&t, &s); comma = ", ") {
        motes_stream_text(to, "%s(%lld, %lld)", comma, s.start, s.start);
        if (s.end < t.end) {
            motes_stream_text(to, ", (%lld, %lld)", s.end, s.start);
        }
    }
}

/* An explicit list, because a template would hide a missing frame by repeating the one before. */
static void print_clips(motes_stream *to, const motes_sequence *sequence, timeline t) {
    const char *stem = sequence->stem + sequence->folder_length;
    motes_stream_text(to, "            asset[] assetPaths = [\n");
    for (size_t i = 0; i < t.count; i++) {
        char buffer[MOTES_PATH_SIZE];
        motes_stream_text(to, "                @./%s@,\n",
                          motes_sequence_path(sequence, t.frames[i], buffer));
    }
    if (t.end - t.time > (long long)t.count) {
        motes_stream_text(to, "                @./%s%s@,\n", stem, MOTES_USD_MANIFEST_ENDING);
    }
    motes_stream_text(to, "            ]\n            double2[] active = [");
    print_active(to, t);
    motes_stream_text(to, "]\n            double2[] times = [");
    print_times(to, t);
    motes_stream_text(to,
                      "]\n            asset manifestAssetPath = @./%s%s@\n"
                      "            string primPath = \"/" MOTES_USD_PRIM "\"\n",
                      stem, MOTES_USD_MANIFEST_ENDING);
}

static void print_points(motes_stream *to, const motes_sequence *sequence, const char *name,
                         const motes_listed_frame *frames, size_t count) {
    const motes_shot *shot = sequence->shot;
    motes_stream_text(to, "def Points \"%s\" (\n    clips = {\n        dictionary default = {\n",
                      name);
    print_clips(to, sequence, (timeline){frames, count, 0, sequence->first, sequence->last + 1LL});
    motes_stream_text(to, "        }\n    }\n)\n{\n");
    declare_attributes(to, sequence, "");
    if (!motes_shot_has(shot, MOTES_RADIUS)) {
        motes_stream_text(to, "    float[] widths = [");
        motes_stream_real(to, motes_usd_default_width(shot));
        motes_stream_text(to, "] (interpolation = \"constant\")\n");
    }
    motes_stream_text(to, "    float3[] extent\n");
    if (motes_shot_has_origin(shot)) {
        motes_stream_text(to, "    double3 " MOTES_USD_TRANSLATE "\n"
                              "    uniform token[] xformOpOrder = [\"" MOTES_USD_TRANSLATE "\"]\n");
    }
    motes_stream_text(to, "}\n");
}

static void print_setting(motes_stream *to, const char *name, double value) {
    motes_stream_text(to, "    %s = ", name);
    motes_stream_real(to, value);
    motes_stream_text(to, "\n");
}

void motes_print_usd_index(motes_stream *to, const motes_sequence *sequence) {
    const motes_shot *shot = sequence->shot;
    motes_stream_text(
        to, "#usda 1.0\n(\n    defaultPrim = \"" MOTES_USD_PRIM "\"\n    upAxis = \"%s\"\n",
        shot->up == MOTES_UP_Z ? "Z" : "Y");
    print_setting(to, "metersPerUnit", shot->unit);
    print_setting(to, "timeCodesPerSecond", motes_shot_fps(shot));
    print_setting(to, "framesPerSecond", motes_shot_fps(shot));
    print_setting(to, "startTimeCode", sequence->first);
    print_setting(to, "endTimeCode", sequence->last);
    motes_stream_text(to, ")\n\n");
    if (shot->shard_count == 1) {
        print_points(to, sequence, MOTES_USD_PRIM, sequence->frames, sequence->count);
        return;
    }
    motes_stream_text(to, "def Xform \"" MOTES_USD_PRIM "\"\n{\n");
    for (size_t first = 0, end = 0; first < sequence->count; first = end) {
        const uint32_t shard = sequence->frames[first].shard;
        while (end < sequence->count && sequence->frames[end].shard == shard) {
            end++;
        }
        char name[32];
        (void)snprintf(name, sizeof name, "shard%u", (unsigned)shard);
        print_points(to, sequence, name, sequence->frames + first, end - first);
    }
    motes_stream_text(to, "}\n");
}

static size_t count_lines_starting(const char *text, const char *start) {
    size_t count = 0;
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += strspn(line, " \t\n");
        count += strncmp(line, start, strlen(start)) == 0;
    }
    return count;
}

/* Each prim of ours has clips, but for one that groups shards. Any other was added by hand. */
bool motes_usd_index_is_edited(const char *text) {
    const size_t prims = count_lines_starting(text, "def ") + count_lines_starting(text, "over ") +
                         count_lines_starting(text, "class ");
    return prims !=
           count_lines_starting(text, "asset manifestAssetPath = ") +
               (strstr(text, "\ndef Xform \"" MOTES_USD_PRIM "\"\n{\ndef Points") != NULL) +
               count_lines_starting(text, "over \"" MOTES_USD_PRIM "\"");
}
