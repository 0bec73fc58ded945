/* Writes a world's particles to disk, one file a frame. Link motes::io.
 *
 * A frame streams through a small buffer and gets its name only when it is whole. Its bytes are the
 * same on every ISA and thread count. Use a writer from one thread at a time. For a world of
 * several threads, it starts one of its own while it writes a large frame. */
#ifndef MOTES_IO_WRITER_H
#define MOTES_IO_WRITER_H

#include <motes/io/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct motes_writer motes_writer;

typedef enum motes_up_axis {
    MOTES_UP_Y = 0,
    MOTES_UP_Z = 1 /* (x, y, z) is written as (x, -z, y) */
} motes_up_axis;

typedef struct motes_writer_def {
    uint32_t size;
    uint32_t sequence; /* 1 to refuse a pattern with no frame number. Default 0 */
    /* The path. ####, %04d or $F4 stands for the frame number, and the extension picks the format:
     * .usdc, .bgeo, .bgeo.gz, .vtu, .npy, .ply or .png. Missing folders are made. */
    const char *pattern;
    /* Names between commas, from position, velocity, id, age, life, radius, mass, color, opacity,
     * orientation, heading and the world's channels. Null (default) for the first three and what
     * else the world uses. Position is always written, and so are a shard's ids. */
    const char *attributes;
    /* Gives the start frame, and pictures their camera. It must outlive the writer. With null
     * (default), the camera frames the particles of the first picture and then stays there. */
    const motes_scene *scene;
    /* Settles the attributes for all frames, and is not kept. With null (default), each frame
     * adds those that its world has come to use. */
    const motes_world *world;
    /* Asked often while a frame is written; nonzero abandons it. Default null */
    int (*cancelled)(void *user);
    void *user;
    motes_ratio fps; /* for the formats that hold a time. Default 24 */
    double unit;     /* metres in one unit of the file, 1e-9 to 1e9. Default 1 */
    /* Any number that tells this shot from others. Shards are joined only if theirs agree.
     * With 0 (default) it is the fingerprint of `scene`, if there is one. */
    uint64_t fingerprint;
    uint32_t shard_index, shard_count; /* as in the world's def. Default 0 of 1 */
    uint32_t up;                       /* a motes_up_axis. Default MOTES_UP_Y */
} motes_writer_def;

MOTES_API void motes_writer_def_init(motes_writer_def *def, size_t size);

/* Touches no file. Errors: ARGUMENT, also for bgeo and an origin over 8,192 m out; MEMORY. */
MOTES_API motes_status motes_writer_create(const motes_writer_def *def, motes_writer **writer);
MOTES_API void motes_writer_destroy(motes_writer *writer);

/* Writes the world as frame number `frame`, at `alpha` (0 to 1) between its last two steps.
 * After a failure, any earlier file of that name is as it was.
 * From its first frame until it is destroyed, a writer has a claim on its sequence, which only
 * writers and runs of the same shot can share: those with its fingerprint, fps, up, unit and
 * attributes. When it replaces another shot's frame, it removes that shot's manifest and index.
 * Until then, motes_writer_write_index refuses to take the index of a shot that has a manifest.
 * Errors: ARGUMENT, also if another shot has the claim, or lists the file under another pattern;
 * MEMORY, IO, STATE when cancelled. */
MOTES_API motes_status motes_writer_write(motes_writer *writer, const motes_world *world,
                                          int32_t frame, double alpha);

/* Writes the file that opens the sequence: name.usda for name.####.usdc, name.pvd for
 * name.####.vtu, and nothing for other formats or a pattern with no frame number. It lists the
 * frames of all shards that are on disk, whoever wrote them, so each job of a farm may call it.
 * It leaves out those written with another fingerprint, fps, up or unit. A writer that was given no
 * fingerprint and has written no frame lists the shot of the newest one.
 * Errors: ARGUMENT, also if the file there is not as motes wrote it; MEMORY, IO, STATE if no world
 * has settled the attributes. */
MOTES_API motes_status motes_writer_write_index(motes_writer *writer);

/* The largest id that the format holds. Larger ones wrap around. 0 for a null writer. */
MOTES_API uint64_t motes_writer_max_id(const motes_writer *writer);

/* The file that a writer gives to a frame. For shard 2 of 4, name.####.ply gives
 * name.shard2of4.1001.ply. Errors: ARGUMENT, also if it needs more than `size` bytes. */
MOTES_API motes_status motes_frame_path(const char *pattern, int32_t frame, uint32_t shard_index,
                                        uint32_t shard_count, char *path, size_t size);

#ifdef __cplusplus
}
#endif
#endif
