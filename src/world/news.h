/* What happened to a watched emitter's particles in the step that has just been taken. */
#ifndef MOTES_WORLD_NEWS_H
#define MOTES_WORLD_NEWS_H

#include "world/pool.h"
#include "world/spawn.h"

#include <motes/events.h>

/* Beside the event kinds in `watched`: a sub-emitter trails from every particle. */
enum {
    MOTES_WATCH_TRAILS = 8
};

typedef struct motes_news {
    size_t slot;
    motes_event_kind kind;
    motes_origin origin; /* with the velocity that it leaves to its children */
    motes_vec3 velocity; /* with which it arrived */
    uint64_t collider;   /* its handle, or 0 */
} motes_news;

typedef void motes_news_reader(void *context, const motes_news *news);

/* Visits the events of the `kinds`, kind by kind and in order of id. Call it after the tiles have
 * been stepped, and before the pool is settled or the step counted. */
void motes_read_news(const motes_world *world, const motes_source *source, uint32_t kinds,
                     motes_news_reader *reader, void *context);

#endif
