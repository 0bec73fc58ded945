/* The text file that joins USD frames as value clips, and the manifest that clips need. */
#include "io/sequence.h"
#include "io/usd.h"

static const char manifest_ending[] = ".manifest.usda";

/* Without these in the index too, USD would not look for the primvars in the clips. */
static void declare_attributes(motes_stream *to, const motes_shot *shot) {
    const motes_fields fields = motes_fields_of(shot, &motes_usdc_format);
    for (size_t i = 0; i < fields.count; i++) {
        const motes_usd_attribute attribute = motes_usd_attribute_of(&fields.at[i]);
        motes_stream_text(to, "    %s %s%s\n", attribute.type, attribute.name,
                          attribute.per_vertex ? " (interpolation = \"vertex\")" : "");
    }
    motes_stream_text(to, "    float3[] extent\n");
    if (motes_shot_has_origin(shot)) {
        motes_stream_text(to, "    double3 " MOTES_USD_TRANSLATE "\n");
    }
}

static void print_manifest(motes_stream *to, const motes_sequence *sequence) {
    motes_stream_text(to, "#usda 1.0\n\nover \"" MOTES_USD_PRIM "\"\n{\n");
    declare_attributes(to, sequence->shot);
    motes_stream_text(to, "}\n");
}

/* An explicit list, because a template would hide a missing frame by repeating the one before. */
static void print_points(motes_stream *to, const motes_sequence *sequence, const char *name,
                         const motes_listed_frame *frames, size_t count) {
    motes_stream_text(to,
                      "def Points \"%s\" (\n    clips = {\n        dictionary default = {\n"
                      "            asset[] assetPaths = [\n",
                      name);
    for (size_t i = 0; i < count; i++) {
        char buffer[MOTES_PATH_SIZE];
        motes_stream_text(to, "                @./%s@,\n",
                          motes_sequence_path(sequence, frames[i], buffer));
    }
    motes_stream_text(to, "            ]\n            double2[] active = [");
    for (size_t i = 0; i < count; i++) {
        motes_stream_text(to, "%s(%d, %zu)", i ? ", " : "", (int)frames[i].frame, i);
    }
    motes_stream_text(to, "]\n            double2[] times = [");
    for (size_t i = 0; i < count; i++) {
        motes_stream_text(to, "%s(%d, %d)", i ? ", " : "", (int)frames[i].frame,
                          (int)frames[i].frame);
    }
    motes_stream_text(to,
                      "]\n            asset manifestAssetPath = @./%s%s@\n"
                      "            string primPath = \"/" MOTES_USD_PRIM
                      "\"\n        }\n    }\n)\n{\n",
                      sequence->stem + sequence->folder_length, manifest_ending);
    declare_attributes(to, sequence->shot);
    if (motes_shot_has_origin(sequence->shot)) {
        motes_stream_text(to, "    uniform token[] xformOpOrder = [\"" MOTES_USD_TRANSLATE "\"]\n");
    }
    motes_stream_text(to, "}\n");
}

static void print_setting(motes_stream *to, const char *name, double value) {
    motes_stream_text(to, "    %s = ", name);
    motes_stream_real(to, value);
    motes_stream_text(to, "\n");
}

static void print_index(motes_stream *to, const motes_sequence *sequence) {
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

motes_status motes_usd_write_index(const motes_sequence *sequence) {
    MOTES_TRY(motes_sequence_write(sequence, manifest_ending, print_manifest));
    return motes_sequence_write(sequence, ".usda", print_index);
}
