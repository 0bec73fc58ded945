#include "io/cache/sequence.h"
#include "io/cache/provenance.h"
#include "io/util/input.h"
#include "io/util/pattern.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_REWRITES = 8,
    MAX_INDEX_MIB = 1024,
    MORE_SHARD_DIGITS = 4 /* than shard 0 has */
};

static int compare_frames(const void *a, const void *b) {
    const int32_t first = *(const int32_t *)a, second = *(const int32_t *)b;
    return (first > second) - (first < second);
}

/* Any number that stands from `first` to `last` in a name may be a frame's. */
static motes_status gather_numbers(DIR *folder, size_t first, size_t last, motes_array *numbers) {
    for (const struct dirent *entry; (entry = readdir(folder));) {
        for (size_t at = first; at <= last && at < strlen(entry->d_name); at++) {
            char *end;
            const long long number = strtoll(entry->d_name + at, &end, 10);
            if (end != entry->d_name + at && number >= INT32_MIN && number <= INT32_MAX) {
                MOTES_TRY(
                    motes_array_append(numbers, &(int32_t){(int32_t)number}, sizeof(int32_t)));
            }
        }
    }
    if (numbers->count > 0) {
        qsort(numbers->items, numbers->count, sizeof(int32_t), compare_frames);
    }
    return MOTES_OK;
}

static motes_status find_numbers(const char *pattern, uint32_t shard_count, motes_array *numbers) {
    char path[MOTES_PATH_SIZE];
    MOTES_TRY(motes_pattern_of_shard(pattern, 0, shard_count, path));
    const size_t length = motes_pattern_folder_length(path);
    const size_t place = (size_t)(motes_pattern_number(path) - path) - length;
    path[length] = '\0';
    DIR *folder = opendir(length ? path : ".");
    if (!folder) {
        return errno == ENOENT
                   ? MOTES_OK
                   : MOTES_FAIL(MOTES_ERROR_IO, "cannot list %s: %s", path, strerror(errno));
    }
    motes_status status =
        gather_numbers(folder, place, place + (shard_count > 1 ? MORE_SHARD_DIGITS : 0), numbers);
    (void)closedir(folder);
    return status;
}

static motes_status keep_existing(const char *pattern, uint32_t shard_count,
                                  const motes_array *candidates, motes_array *frames) {
    const int32_t *numbers = candidates->items;
    for (uint32_t shard = 0; shard < shard_count; shard++) {
        for (size_t i = 0; i < candidates->count; i++) {
            char path[MOTES_PATH_SIZE];
            if ((i == 0 || numbers[i] != numbers[i - 1]) &&
                motes_frame_path(pattern, numbers[i], shard, shard_count, path, sizeof path) ==
                    MOTES_OK &&
                access(path, F_OK) == 0) {
                const motes_listed_frame frame = {shard, numbers[i]};
                MOTES_TRY(motes_array_append(frames, &frame, sizeof frame));
            }
        }
    }
    return MOTES_OK;
}

motes_status motes_list_frames(const char *pattern, uint32_t shard_count, motes_array *frames) {
    if (!motes_pattern_is_numbered(pattern)) {
        return MOTES_OK;
    }
    motes_array numbers = {0};
    motes_status status = find_numbers(pattern, shard_count, &numbers);
    status = status == MOTES_OK ? keep_existing(pattern, shard_count, &numbers, frames) : status;
    free(numbers.items);
    return status;
}

static motes_status write_index_file(const motes_sequence *sequence, const motes_index_file *file) {
    char path[MOTES_PATH_SIZE + 32];
    (void)snprintf(path, sizeof path, "%s%s", sequence->stem, file->ending);
    motes_output output;
    MOTES_TRY(motes_output_open(&output, path));
    motes_stream stream;
    motes_stream_begin(&stream, &output, false, false);
    file->print(&stream, sequence);
    return motes_output_close(&output, motes_stream_end(&stream, MOTES_OK));
}

const char *motes_sequence_path(const motes_sequence *sequence, motes_listed_frame frame,
                                char buffer[MOTES_PATH_SIZE]) {
    /* It did not fail when the frame was listed. */
    (void)motes_frame_path(sequence->pattern, frame.frame, frame.shard, sequence->shot->shard_count,
                           buffer, MOTES_PATH_SIZE);
    return buffer + sequence->folder_length;
}

motes_status motes_index_check(const motes_format *format, const char *pattern) {
    if (!motes_format_has_index(format) || !motes_pattern_is_numbered(pattern)) {
        return MOTES_OK;
    }
    for (const char *at = pattern + motes_pattern_folder_length(pattern); *at;) {
        const size_t length = motes_utf8_length(at);
        const bool is_control = (unsigned char)at[0] < ' ' || at[0] == 0x7F ||
                                (length == 2 && at[0] == '\xC2' && (unsigned char)at[1] < 0xA0);
        if (length == 0 || is_control || strchr(format->index_refuses, *at)) {
            return MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                              "%s: the index of the sequence can only list names in UTF-8, with no "
                              "control character%s%s",
                              pattern, *format->index_refuses ? " and none of " : "",
                              format->index_refuses);
        }
        at += length;
    }
    return MOTES_OK;
}

bool motes_index_path(const motes_format *format, const char *pattern, size_t number,
                      char path[MOTES_INDEX_PATH_SIZE]) {
    if (number >= MOTES_MAX_INDEX_FILES || !format->index[number].ending ||
        !motes_pattern_is_numbered(pattern)) {
        return false;
    }
    char stem[MOTES_PATH_SIZE];
    motes_pattern_stem(pattern, stem);
    (void)snprintf(path, MOTES_INDEX_PATH_SIZE, "%s%s", stem, format->index[number].ending);
    return true;
}

motes_status motes_index_check_replaceable(const motes_format *format, const char *path) {
    motes_bytes text;
    const motes_status status = motes_read_file(path, MAX_INDEX_MIB, &text);
    if (status != MOTES_OK) {
        return status == MOTES_ERROR_NOT_FOUND ? MOTES_OK : status;
    }
    bool is_ours = text.data[0] == '\0'; /* a crash can leave it empty or zeroed */
    for (size_t i = 0; i < MOTES_MAX_INDEX_FILES && format->index[i].ending; i++) {
        const char *beginning = format->index[i].beginning;
        is_ours |= strncmp(text.data, beginning, strlen(beginning)) == 0;
    }
    is_ours = is_ours && !(format->index_is_edited && format->index_is_edited(text.data));
    free(text.data);
    return is_ours ? MOTES_OK
                   : MOTES_FAIL(MOTES_ERROR_ARGUMENT,
                                "the index would replace %s, which is not as motes wrote it; move "
                                "it, or give the frames another name",
                                path);
}

motes_status motes_index_remove(const motes_format *format, const char *pattern) {
    char path[MOTES_INDEX_PATH_SIZE];
    for (size_t i = 0; motes_index_path(format, pattern, i, path); i++) {
        MOTES_TRY(motes_index_check_replaceable(format, path));
        MOTES_TRY(motes_output_remove(path));
    }
    return MOTES_OK;
}

motes_status motes_index_write_listed(const motes_format *format, const char *pattern,
                                      const motes_shot *shot, const motes_array *frames) {
    if (!motes_format_has_index(format) || frames->count == 0) {
        return MOTES_OK;
    }
    char path[MOTES_INDEX_PATH_SIZE];
    for (size_t i = 0; motes_index_path(format, pattern, i, path); i++) {
        MOTES_TRY(motes_index_check_replaceable(format, path));
    }
    motes_sequence sequence = {.format = format,
                               .pattern = pattern,
                               .shot = shot,
                               .frames = frames->items,
                               .count = frames->count,
                               .first = INT32_MAX,
                               .last = INT32_MIN,
                               .folder_length = motes_pattern_folder_length(pattern)};
    motes_pattern_stem(pattern, sequence.stem);
    for (size_t i = 0; i < frames->count; i++) {
        const int32_t frame = sequence.frames[i].frame;
        sequence.first = frame < sequence.first ? frame : sequence.first;
        sequence.last = frame > sequence.last ? frame : sequence.last;
    }
    /* The first file names the others, so it comes last. */
    for (size_t i = MOTES_MAX_INDEX_FILES; i-- > 0;) {
        MOTES_TRY(format->index[i].ending ? write_index_file(&sequence, &format->index[i])
                                          : MOTES_OK);
    }
    return MOTES_OK;
}

static uint64_t newest_stamp(const motes_sequence *sequence) {
    char path[MOTES_PATH_SIZE];
    uint64_t newest = 0;
    struct timespec latest = {0};
    for (size_t i = 0; i < sequence->count; i++) {
        (void)motes_sequence_path(sequence, sequence->frames[i], path);
        const uint64_t stamp = motes_stamp_read(path, sequence->shot->shard_count > 1);
        struct stat file;
        if (stamp != 0 && stat(path, &file) == 0 &&
            (file.st_mtime != latest.tv_sec ? file.st_mtime > latest.tv_sec
                                            : file.st_mtim.tv_nsec >= latest.tv_nsec)) {
            newest = stamp;
            latest = file.st_mtim;
        }
    }
    return newest;
}

static void drop_other_shots(const char *pattern, const motes_shot *shot, bool takes_newest,
                             motes_array *listed) {
    motes_listed_frame *frames = listed->items;
    const motes_sequence all = {
        .pattern = pattern, .shot = shot, .frames = frames, .count = listed->count};
    const uint64_t ours = takes_newest ? newest_stamp(&all) : motes_stamp_of(shot);
    listed->count = 0;
    for (size_t i = 0; i < all.count; i++) {
        char path[MOTES_PATH_SIZE];
        (void)motes_sequence_path(&all, frames[i], path);
        const uint64_t stamp = motes_stamp_read(path, shot->shard_count > 1);
        if (stamp == 0 || stamp == ours) {
            frames[listed->count++] = frames[i];
        }
    }
}

motes_status motes_index_write(const motes_format *format, const char *pattern,
                               const motes_shot *shot, bool takes_newest) {
    /* Another job may finish between our listing and our renaming, and we would replace its fuller
     * index. So look again afterwards. */
    motes_status status = MOTES_OK;
    bool grown = motes_format_has_index(format);
    for (size_t round = 0, count = 0; round < MAX_REWRITES && grown; round++) {
        motes_array frames = {0};
        status = motes_list_frames(pattern, shot->shard_count, &frames);
        drop_other_shots(pattern, shot, takes_newest, &frames);
        grown = status == MOTES_OK && frames.count > count;
        count = frames.count;
        status = grown ? motes_index_write_listed(format, pattern, shot, &frames) : status;
        grown = grown && status == MOTES_OK;
        free(frames.items);
    }
    return status;
}
