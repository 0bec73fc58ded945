#include "io/render/particles.h"

#include "io/scene/scene.h"

static motes_status read_emitter(const motes_particle_source *source, uint32_t extra,
                                 motes_draw_batch *b, motes_batch_callback *draw, void *context) {
    const bool by_speed = b->look.style == MOTES_STYLE_SPEED;
    const struct {
        bool is_needed;
        motes_column column;
    } all[] = {{true, {MOTES_DRAW_POSITION, 0, b->position}},
               {true, {MOTES_DRAW_RADIUS, 0, b->radius}},
               {true, {MOTES_DRAW_OPACITY, 0, b->opacity}},
               {!by_speed, {MOTES_DRAW_COLOR, 0, b->color}},
               {by_speed || (extra & MOTES_READ_STREAK), {MOTES_VELOCITY, 0, b->velocity}},
               {extra & MOTES_READ_STREAK, {MOTES_DRAW_VELOCITY, 0, b->draw_velocity}},
               {extra & MOTES_READ_STREAK, {MOTES_AGE, 0, b->age}},
               {extra & MOTES_READ_ID, {MOTES_ID, 0, b->id}},
               {extra & MOTES_READ_ORIENTATION, {MOTES_ORIENTATION, 0, b->orientation}},
               {extra & MOTES_READ_BASE_RADIUS, {MOTES_RADIUS, 0, b->base_radius}}};
    motes_column columns[MOTES_COUNT_OF(all)];
    size_t used = 0;
    for (size_t i = 0; i < MOTES_COUNT_OF(all); i++) {
        columns[used] = all[i].column;
        used += all[i].is_needed;
    }
    motes_bookmark bookmark = {0};
    motes_query query = source->query;
    query.emitter = b->emitter;
    query.bookmark = &bookmark;
    query.first = 0;
    query.count = MOTES_BATCH_SIZE;
    for (uint64_t count = query.count; count == query.count; query.first += count) {
        MOTES_TRY(motes_particles_read(source->world, &query, columns, used, &count));
        b->count = (size_t)count;
        MOTES_TRY(draw(context, b));
    }
    return MOTES_OK;
}

motes_status motes_read_batches(const motes_particle_source *source, uint32_t styles,
                                uint32_t extra_columns, motes_draw_batch *batch,
                                motes_batch_callback *draw, void *context) {
    /* A world lists the scene's emitters in the scene's order, which is that of their handles, and
     * any that the host added among them. */
    const motes_scene_emitter *next = source->scene ? source->scene->first_listed : NULL;
    for (uint32_t i = 0; (batch->emitter = motes_world_emitter(source->world, i)).id != 0; i++) {
        while (next && next->object.handle < batch->emitter.id) {
            next = next->next_listed;
        }
        batch->look = next && next->object.handle == batch->emitter.id
                          ? next->look
                          : (motes_look){MOTES_STYLE_SPEED, 1};
        if (styles >> batch->look.style & 1) {
            MOTES_TRY(read_emitter(source, extra_columns, batch, draw, context));
        }
    }
    return MOTES_OK;
}
