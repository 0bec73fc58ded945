/* Writes a world's particles to disk, one file a frame. Link motes::io.
 *
 * A frame streams through a small buffer and gets its name only when it is whole. Its bytes are the
 * same on every ISA and thread count. Use a writer from one thread at a time. */
#ifndef MOTES_IO_WRITER_H
#define MOTES_IO_WRITER_H

#include <motes/io/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct motes_writer motes_writer;

typedef struct motes_writer_def {
    uint32_t size;
    uint32_t sequence; /* 1 to refuse a pattern with no frame number. Default 0 */
    /* The path. ####, %04d or $F4 stands for the frame number, and the extension picks the format:
     * .npy, .ply or .png. Missing folders are made. */
    const char *pattern;
    /* Names between commas, from position, velocity, id, age, life, radius and mass. Null (default)
     * for the first three. Position is always written. */
    const char *attributes;
    /* Gives pictures their camera, and must outlive the writer. With null (default), the camera
     * frames the particles of the first picture and then stays there. */
    const motes_scene *scene;
    /* Asked often while a frame is written; nonzero abandons it. Default null */
    int (*cancelled)(void *user);
    void *user;
} motes_writer_def;

MOTES_API void motes_writer_def_init(motes_writer_def *def, size_t size);

/* Touches no file. Errors: ARGUMENT, MEMORY. */
MOTES_API motes_status motes_writer_create(const motes_writer_def *def, motes_writer **writer);
MOTES_API void motes_writer_destroy(motes_writer *writer);

/* Writes the world as frame number `frame`, at `alpha` (0 to 1) between its last two steps.
 * After a failure, any earlier file of that name is as it was.
 * Errors: ARGUMENT, MEMORY, IO, STATE when cancelled. */
MOTES_API motes_status motes_writer_write(motes_writer *writer, const motes_world *world,
                                          int32_t frame, double alpha);

#ifdef __cplusplus
}
#endif
#endif
