#include "io/cache/provenance.h"
#include "io/cache/shard_file.h"
#include "io/util/input.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

static const char opening[] = "<!-- motes shot ", closing[] = " -->\n";

enum {
    STAMP_SIZE = sizeof opening - 1 + 16 + sizeof closing - 1,
    HEAD_SIZE = 512
};

uint64_t motes_stamp_of(const motes_shot *shot) {
    const double settings[] = {shot->release, shot->up, shot->unit, motes_shot_fps(shot)};
    const uint64_t stamp = shot->fingerprint ^ crc32_z(0, (const Bytef *)settings, sizeof settings);
    return stamp ? stamp : 1;
}

void motes_stamp_write(motes_frame_job *job) {
    if (motes_format_has_index(job->format) && job->shot.shard_count == 1) {
        motes_stream_text(&job->stream, "%s%016" PRIx64 "%s", opening, motes_stamp_of(&job->shot),
                          closing);
    }
}

uint64_t motes_stamp_read(const char *path, bool is_shard) {
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode)) {
        return 0;
    }
    if (is_shard) {
        motes_shard_file file = {0};
        (void)snprintf(file.path, sizeof file.path, "%s", path);
        const bool has_footer = motes_shard_file_open(&file) == MOTES_OK;
        motes_shard_file_close(&file);
        return has_footer ? motes_stamp_of(&file.footer.shot) : 0;
    }
    char tail[STAMP_SIZE + 1] = "";
    (void)motes_read_tail(path, tail, STAMP_SIZE);
    return strncmp(tail, opening, strlen(opening)) == 0 ? strtoull(tail + strlen(opening), NULL, 16)
                                                        : 0;
}

bool motes_is_users_file(const motes_format *format, const char *path) {
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode) || about.st_size == 0) {
        return false;
    }
    gzFile file = gzopen(path, "rb");
    if (!file) {
        return true;
    }
    static const char zeros[HEAD_SIZE];
    char head[HEAD_SIZE] = "";
    const int got = gzread(file, head, sizeof head);
    (void)gzclose(file);
    if (memcmp(head, zeros, sizeof head) == 0) { /* as a crash can leave it */
        return false;
    }
    for (size_t at = 0; at < format->signature_size && (int)at < got; at++) {
        if (format->signature[at] != '?' && format->signature[at] != head[at]) {
            return true;
        }
    }
    return format->is_foreign && format->is_foreign(path, head, (uint64_t)about.st_size);
}
