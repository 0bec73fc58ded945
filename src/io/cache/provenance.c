#include "io/cache/provenance.h"
#include "io/cache/formats/usd.h"
#include "io/cache/shard_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

static const char opening[] = "<!-- motes shot ", closing[] = " -->\n";

enum {
    STAMP_SIZE = sizeof opening - 1 + 16 + sizeof closing - 1,
    HEAD_SIZE = 512,
    CRATE_TABLES_SIZE = 16384, /* at most, in a frame of ours */
    CRATE_CONTENTS_AT = 16     /* where its header says where the list of tables is */
};

uint64_t motes_stamp_of(const motes_shot *shot) {
    const double settings[] = {shot->release, shot->up, shot->unit, motes_shot_fps(shot)};
    const uint64_t stamp = shot->fingerprint ^ crc32_z(0, (const Bytef *)settings, sizeof settings);
    return stamp ? stamp : 1;
}

void motes_stamp_write(motes_frame_job *job) {
    if (job->format->write_index && job->shot.shard_count == 1) {
        motes_stream_text(&job->stream, "%s%016" PRIx64 "%s", opening, motes_stamp_of(&job->shot),
                          closing);
    }
}

/* Reads up to `size` bytes from the end, and returns how many. */
static size_t read_tail(const char *path, char *tail, size_t size) {
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        return 0;
    }
    const off_t end = lseek(file, 0, SEEK_END);
    const ssize_t got = pread(file, tail, size, end > (off_t)size ? end - (off_t)size : 0);
    (void)close(file);
    return got > 0 ? (size_t)got : 0;
}

uint64_t motes_stamp_read(const char *path, bool is_shard) {
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode)) {
        return 0;
    }
    if (is_shard) {
        motes_shard_file file = {0};
        (void)snprintf(file.path, sizeof file.path, "%s", path);
        const bool has_note = motes_shard_file_open(&file) == MOTES_OK;
        motes_shard_file_close(&file);
        return has_note ? motes_stamp_of(&file.note.shot) : 0;
    }
    char tail[STAMP_SIZE + 1] = "";
    (void)read_tail(path, tail, STAMP_SIZE);
    return strncmp(tail, opening, strlen(opening)) == 0 ? strtoull(tail + strlen(opening), NULL, 16)
                                                        : 0;
}

/* How every release has begun its frames. A ? is any byte. */
#define BEGINNING(text) text, sizeof(text) - 1
static const struct {
    const char *extension, *text;
    size_t size;
} beginnings[] = {
    {".usdc", BEGINNING("PXR-USDC\0\x08")},
    {".bgeo", BEGINNING("BgeoV\0\0\0\5????\0\0\0\0\0\0\0\0\0\0\0\0????\0\0\0\0\0\0\0\0\0\0\0\0")},
    {".vtu", BEGINNING("<?xml version=\"1.0\"?>\n<VTKFile type=\"UnstructuredGrid\" "
                       "version=\"1.0\" byte_order=\"LittleEndian\" header_type=\"UInt64\">\n"
                       "<UnstructuredGrid>\n<FieldData>\n")},
    {".npy", BEGINNING("\x93NUMPY\1\0??{'descr': [('position', ")},
    {".ply", BEGINNING("ply\nformat binary_little_endian 1.0\ncomment up ?, metres per unit ")},
    {".png", BEGINNING("\x89PNG\r\n\x1a\n\0\0\0\rIHDR????????\x08\2\0\0\0????"
                       "\0\0\0\1sRGB?????????IDAT")},
};

/* Every crate begins alike, but only ours end with these names, uncompressed. */
static bool is_users_crate(const char *path, const char *head, uint64_t file_size) {
    static const char names[] = "\0" MOTES_USD_PRIM "\0defaultPrim\0";
    uint64_t contents;
    memcpy(&contents, head + CRATE_CONTENTS_AT, sizeof contents);
    if (contents == 0 || contents >= file_size || motes_stamp_read(path, true) != 0) {
        return false; /* it is cut short, or a shard */
    }
    char tail[CRATE_TABLES_SIZE];
    const size_t size = read_tail(path, tail, sizeof tail);
    for (size_t at = 0; at + sizeof names - 1 <= size; at++) {
        if (memcmp(tail + at, names, sizeof names - 1) == 0) {
            return false;
        }
    }
    return size > 0 && memcmp(tail, tail + 1, size - 1) != 0; /* unless a crash has zeroed them */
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
    for (size_t i = 0; i < MOTES_COUNT_OF(beginnings); i++) {
        const char *extension = beginnings[i].extension, *text = beginnings[i].text;
        const bool applies = strncmp(format->extension, extension, strlen(extension)) == 0;
        for (size_t at = 0; applies && at < beginnings[i].size && (int)at < got; at++) {
            if (text[at] != '?' && text[at] != head[at]) {
                return true;
            }
        }
    }
    return format == &motes_usdc_format && is_users_crate(path, head, (uint64_t)about.st_size);
}
