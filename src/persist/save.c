/* Writing a snapshot. Nothing in it may depend on tiles, gaps or when work was done. */
#include "base/float_mode.h"
#include "objects/kinds.h"
#include "persist/contacts.h"
#include "persist/links.h"
#include "persist/navigation.h"
#include "persist/rules.h"
#include "time/scheduler_state.h"
#include "world/log/packed_geometry.h"
#include "world/particles/selection.h"
#include "world/state.h"

#include <motes/snapshot.h>

/* The state of writing one section of an emitter's particles. */
typedef struct column {
    const motes_world *world;
    motes_emitter_state *emitter;
    motes_selection stored;
    const motes_attribute_info *group;
    int component;
    const uint64_t *marked, *timed; /* the particles that get a mark, and those with a moment */
    motes_byte_writer *out;
    uint32_t bits, bit_count; /* of the mask, not yet written */
} column;

static void visit_all(column *c, motes_block_visitor *visitor) {
    motes_visit(&c->stored, 0, c->stored.query.count, visitor, c);
}

/* Clamps ages to the limit. A pool does so only every few hours, at a step that depends on how
 * steps were grouped, which must not show in the bytes. */
static void clamp_ages(const column *c, float *births, uint32_t count) {
    uint32_t now =
        (uint32_t)motes_clock_ticks(&c->emitter->emission.clock, c->world->context.steps);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t age = now - motes_word_at(births, i);
        motes_set_word(births, i, now - (age < MOTES_MAX_AGE ? age : MOTES_MAX_AGE));
    }
}

static void put_lanes(const column *c, const motes_block *block, const uint64_t *skipped,
                      uint32_t kept) {
    float packed[MOTES_BATCH];
    const float *values = c->emitter->pool.column[c->component] + block->slot;
    if (c->out->chunk && kept > 0 && (kept < block->count || c->component == MOTES_C_BIRTH)) {
        c->world->context.kernels->pack((float *[1]){packed}, &values, 1, block->count, skipped);
        clamp_ages(c, packed, c->component == MOTES_C_BIRTH ? kept : 0);
        values = packed;
    }
    motes_put(c->out, values, kept * sizeof(float));
}

static void put_values(void *context, const motes_block *block) {
    put_lanes(context, block, block->skipped, block->kept);
}

static void put_component(motes_byte_writer *out, const void *subject) {
    column c = *(const column *)subject;
    const motes_pool *pool = &c.emitter->pool;
    motes_stored_component head = {c.group->tag, pool->column[c.group->component] != NULL};
    float uniform[4];
    memcpy(uniform, &pool->uniform[c.group->component], c.group->words * sizeof(float));
    clamp_ages(&c, uniform, (int)c.group->component == MOTES_C_BIRTH);
    motes_put(out, &head, sizeof head);
    motes_put(out, uniform, c.group->words * sizeof(float));
    c.out = out;
    for (int word = 0; head.varies && word < (int)c.group->words; word++) {
        c.component = (int)c.group->component + word;
        if (out->chunk) {
            visit_all(&c, put_values);
        } else {
            out->size += c.stored.query.count * sizeof(float);
        }
    }
}

static void put_bits(column *c, uint32_t bits, uint32_t count) {
    uint64_t all = c->bits | (uint64_t)bits << c->bit_count;
    c->bits = (uint32_t)all;
    c->bit_count += count;
    if (c->bit_count >= 32) {
        motes_put(c->out, &c->bits, sizeof c->bits);
        c->bits = (uint32_t)(all >> 32);
        c->bit_count -= 32;
    }
}

static void put_start_bits(void *context, const motes_block *block) {
    for (uint32_t lane = 0; lane < block->count; lane += 32) {
        uint32_t word = lane / 64, shift = lane % 64;
        uint32_t alive =
            (uint32_t)((~block->skipped[word] & motes_bits_below(block->count, word)) >> shift);
        uint32_t start_kept =
            (uint32_t)(block->pool->start_kept[block->slot / 64 + word] >> shift) & alive;
        uint32_t packed = alive == UINT32_MAX ? start_kept : 0;
        for (uint64_t left = alive == UINT32_MAX ? 0 : start_kept; left;) {
            uint32_t below = (1u << motes_take_bit(&left)) - 1;
            packed |= 1u << motes_count_bits(alive & below);
        }
        put_bits(context, packed, motes_count_bits(alive));
    }
}

static void put_start_values(void *context, const motes_block *block) {
    uint64_t skipped[MOTES_BATCH_WORDS] = {0};
    uint32_t kept = 0;
    for (uint32_t word = 0; word < motes_mask_words(block->count); word++) {
        skipped[word] = block->skipped[word] | ~block->pool->start_kept[block->slot / 64 + word];
        kept += motes_count_bits(~skipped[word] & motes_bits_below(block->count, word));
    }
    put_lanes(context, block, skipped, kept);
}

static void put_starts(motes_byte_writer *out, const void *subject) {
    column c = *(const column *)subject;
    c.out = out;
    visit_all(&c, put_start_bits);
    put_bits(&c, 0, (32 - c.bit_count) % 32);
    for (c.component = MOTES_C_START; c.component < MOTES_C_START + 3; c.component++) {
        visit_all(&c, put_start_values);
    }
}

/* A motes_stored_mark for each particle that died or bounced, according to the section. */
static void put_block_marks(void *context, const motes_block *block) {
    const column *c = context;
    const uint64_t *marked = c->marked, *timed = c->timed;
    uint32_t place = (uint32_t)block->row;
    for (uint32_t word = 0; word < motes_mask_words(block->count); word++) {
        const uint64_t kept = ~block->skipped[word] & motes_bits_below(block->count, word);
        for (uint64_t bits = kept & marked[block->slot / 64 + word]; bits;) {
            const uint32_t lane = motes_take_bit(&bits);
            const size_t slot = block->slot + (size_t)word * 64 + lane;
            const motes_stored_mark mark = {
                place + motes_count_bits(kept & (((uint64_t)1 << lane) - 1)),
                motes_bit(timed, slot) ? block->pool->column[c->component][slot] : -1};
            motes_put(c->out, &mark, sizeof mark);
        }
        place += motes_count_bits(kept);
    }
}

static void put_marks(motes_byte_writer *out, const void *subject) {
    column c = *(const column *)subject;
    c.out = out;
    visit_all(&c, put_block_marks);
}

static bool has_marks(const column *c) {
    motes_byte_writer counter = {0};
    put_marks(&counter, c);
    return counter.size > 0;
}

typedef struct stored_object {
    const motes_world *world;
    const motes_stored_kind *stored;
    motes_object *object;
} stored_object;

static void put_particles(motes_byte_writer *out, const void *subject) {
    const stored_object *emitter = subject;
    column c = {.world = emitter->world, .emitter = (motes_emitter_state *)emitter->object};
    c.stored = motes_select_whole_step(c.world, c.emitter);
    motes_stored_pool head = {(uint32_t)c.stored.query.count, c.emitter->pool.impacts != NULL};
    motes_put(out, &head, sizeof head);
    MOTES_FOR_STORED(info) {
        c.group = info;
        motes_put_section(out, MOTES_SECTION_COMPONENT, put_component, &c);
    }
    motes_put_section(out, MOTES_SECTION_STARTS, put_starts, &c);
    c.component = MOTES_C_KILL_MOMENT;
    c.marked = c.emitter->pool.dead;
    c.timed = c.emitter->pool.killed;
    if (head.count > c.emitter->pool.live) {
        motes_put_section(out, MOTES_SECTION_DEPARTED, put_marks, &c);
    }
    c.component = MOTES_C_TURN;
    c.marked = c.timed = c.emitter->pool.turned;
    if (has_marks(&c)) {
        motes_put_section(out, MOTES_SECTION_TURNS, put_marks, &c);
    }
}

static void put_keys(motes_byte_writer *out, const void *subject) {
    const motes_track *track = subject;
    char head[MOTES_MOST_ENCODED];
    motes_put(out, head, motes_encode_track_head(head, track->property->name));
    motes_put(out, track->keys, track->count * sizeof *track->keys);
}

static void put_object(motes_byte_writer *out, const void *subject) {
    const stored_object *s = subject;
    motes_put(out, &s->object->id, sizeof s->object->id);
    if (s->stored->kind == MOTES_GEOMETRIES) {
        const motes_geometry_record *geometry = (const motes_geometry_record *)s->object;
        char head[MOTES_MOST_ENCODED];
        motes_put(out, head, motes_geometry_pack(geometry, head));
        motes_put(out, geometry->block, geometry->block_size);
        return;
    }
    if (s->stored->kind == MOTES_RULES) {
        motes_put_rules(out, (const motes_rules_record *)s->object);
        return;
    }
    motes_put_fields(out, motes_kind_of(s->stored->kind)->properties, motes_def_of(s->object));
    motes_put_fields(out, s->stored->state, s->object);
    for (const motes_track *track = s->object->tracks; track; track = track->next) {
        motes_put_section(out, MOTES_SECTION_KEYS, put_keys, track);
    }
    if (s->stored->kind == MOTES_EMITTERS) {
        motes_put_section(out, MOTES_SECTION_PARTICLES, put_particles, s);
    } else if (s->stored->kind == MOTES_PARAMETERS) {
        motes_put_own_values(out, s->world, (const motes_parameter_record *)s->object);
    }
}

static void put_instance(motes_byte_writer *out, const void *subject) {
    const stored_object *s = subject;
    const uint64_t effect = ((const motes_instance_state *)s->object)->effect->object.id;
    motes_put(out, &effect, sizeof effect);
    put_object(out, s);
}

static void put_instances(motes_byte_writer *out, const motes_world *world) {
    for (uint32_t e = 0; e < motes_count_of(&world->context, MOTES_EFFECTS); e++) {
        motes_instance_state *instance;
        MOTES_FOR_INSTANCES(instance, &world->context.instances,
                            motes_effect_at(&world->context, e)) {
            motes_put_section(out, MOTES_SECTION_INSTANCE, put_instance,
                              &(stored_object){world, &motes_stored_instance, &instance->object});
        }
    }
}

static void put_settings(motes_byte_writer *out, const void *subject) {
    const motes_world *world = subject;
    motes_stored_settings settings = {world->context.integrator,
                                      (uint32_t)(world->context.locked_axis + 1), world->governed};
    motes_put_fields(out, motes_settings_fields, &settings);
    motes_put_fields(out, motes_world_fields, world);
}

static void put_time(motes_byte_writer *out, const void *subject) {
    const motes_scheduler *scheduler = subject;
    motes_put_fields(out, motes_time_properties, &scheduler->def);
    motes_put_fields(out, motes_scheduler_fields, scheduler);
}

static void put_channels(motes_byte_writer *out, const void *subject) {
    const motes_world *world = subject;
    for (uint32_t c = 0; c < MOTES_MAX_CHANNELS && world->channel_names[c][0]; c++) {
        motes_put(out, world->channel_names[c], sizeof world->channel_names[c]);
    }
}

static void put_world(motes_byte_writer *out, const void *subject) {
    const motes_world *world = subject;
    motes_float_mode host_mode = motes_float_mode_enter();
    motes_put_section(out, MOTES_SECTION_WORLD, put_settings, world);
    motes_put_section(out, MOTES_SECTION_TIME, put_time, world->scheduler);
    motes_put_section(out, MOTES_SECTION_CHANNELS, put_channels, world);
    motes_put_contacts(out, world);
    for (int k = 0; k < MOTES_KINDS; k++) {
        stored_object s = {world, &motes_stored_kinds[k], NULL};
        for (uint32_t i = 0; i < motes_count_of(&world->context, s.stored->kind); i++) {
            s.object = world->context.objects[s.stored->kind].items[i];
            motes_put_section(out, s.stored->tag, put_object, &s);
        }
        if (s.stored->kind == MOTES_GEOMETRIES) {
            motes_put_navigation(out, world);
        }
    }
    put_instances(out, world);
    motes_put_links(out, world);
    motes_float_mode_leave(host_mode);
}

size_t motes_snapshot_size(const motes_world *world) {
    return world ? (size_t)motes_sealed_size(put_world, world) : 0;
}

motes_status motes_snapshot_save(const motes_world *world, void *bytes, size_t capacity,
                                 size_t *size) {
    MOTES_REQUIRE(world);
    size_t needed = motes_snapshot_size(world);
    if (size) {
        *size = needed;
    }
    if (needed > capacity) {
        return motes_error_set(MOTES_ERROR_CAPACITY,
                               "the snapshot takes %zu bytes, and there is room for %zu", needed,
                               capacity);
    }
    MOTES_REQUIRE(bytes);
    motes_put_sealed(&(motes_byte_writer){.chunk = bytes}, put_world, world);
    return MOTES_OK;
}

motes_status motes_snapshot_write(const motes_world *world, motes_sink sink) {
    MOTES_REQUIRE(world);
    MOTES_REQUIRE(sink.write);
    char chunk[MOTES_CHUNK_SIZE];
    motes_byte_writer out = {.chunk = chunk, .sink = sink};
    motes_put_sealed(&out, put_world, world);
    return out.failed ? motes_error_set(MOTES_ERROR_IO, "the snapshot could not be written")
                      : MOTES_OK;
}
