/* Whole steps for particles that may bounce off the ground.
 *
 * A bounce costs as much for one lane as for all, so the particles are gathered into a queue. There
 * each flies on to its own next bounce, in whichever step that is, and then all bounce at once. */
#include "kernels/kernels.h"
#include "kernels/vector/motion/ground_step.h"

enum {
    QUEUE_LANES = 128,
    /* With this many lanes in a mask word, it is quicker to copy all 64 than to pick them out. */
    DENSE_LANES = 32,
    /* A word may overfill the queue, and is listed in runs of four. */
    QUEUE_ROOM = QUEUE_LANES + 64
};

typedef struct bounce_queue {
    uint32_t count;
    uint32_t lane[QUEUE_ROOM];
    float x[3][QUEUE_ROOM], v[3][QUEUE_ROOM], radius[QUEUE_ROOM];
    float steps_left[QUEUE_ROOM]; /* 0 when it has finished; negative if it never will */

    /* Of a bounce in the last step. */
    uint64_t hit[QUEUE_ROOM / 64], turned[QUEUE_ROOM / 64], impacted[QUEUE_ROOM / 64];
    float start[3][QUEUE_ROOM], share_left[QUEUE_ROOM];
    float contact[3][QUEUE_ROOM], v_in[3][QUEUE_ROOM], share_after[QUEUE_ROOM];
} bounce_queue;

/* Takes each lane through up to `steps` steps, as far as the one in which it meets the ground.
 * Returns whether any has steps left. */
static bool fly_to_ground(bounce_queue *restrict q, const motes_ground_bounce *restrict ground,
                          uint32_t steps) {
    const vf zero = v_zero(), one = v_set(1);
    vf any = zero;
    for (uint32_t i = 0; i < q->count; i += LANES) {
        const vf most = v_load(q->steps_left + i);
        vf left = most, flies = v_less(zero, most), strayed = zero;
        if (!v_bits(flies)) {
            continue;
        }
        v3 x = V3_AT(q->x, i), v = V3_AT(q->v, i);
        /* The path goes on through the ground, so that no step waits for the last one's test. */
        ground_flight s = {.x = x, .v = v};
        for (uint32_t step = 0; step < steps; step++) {
            s = ground_fly(s.x, s.v, v_load(q->radius + i), ground);
            strayed = v_or(strayed, v_unless(s.is_free, flies));
            flies = v_unless(s.hit, flies);
            x = v3_select(flies, s.x, x);
            v = v3_select(flies, s.v, v);
            left = v_sub(left, v_and(flies, one));
            flies = v_and(flies, v_less(v_set((float)(step + 1)), most));
        }
        left = v_select(strayed, v_neg(one), left);
        V3_PUT(q->x, i, x);
        V3_PUT(q->v, i, v);
        v_store(q->steps_left + i, left);
        any = v_or(any, v_less(zero, left));
    }
    return v_bits(any) != 0;
}

VECTOR void note_last_bounce(bounce_queue *q, uint32_t i, vf last, v3 from, const ground_flight *s,
                             const ground_rebound *out, const motes_ground_bounce *ground,
                             const motes_bouncing *particles) {
    mask_add(q->hit, i, v_bits(last));
    if (particles->start_kept) {
        V3_PUT_WHERE(last, q->start, i, from);
        if (v_bits(v_and(last, out->impacted))) {
            vf share_left;
            mask_add(q->turned, i,
                     v_bits(v_and(last, ground_turn(from, out, ground, &share_left))));
            v_store_where(last, q->share_left + i, share_left);
        }
    }
    if (particles->impacts || particles->hit) {
        V3_PUT_WHERE(last, q->v_in, i, s->v);
    }
    if (particles->impacts) {
        mask_add(q->impacted, i, v_bits(v_and(last, ground_is_impact(s->v, out, ground))));
        V3_PUT_WHERE(last, q->contact, i, out->contact);
        v_store_where(last, q->share_after + i, v_div(out->seconds_left, v_set(ground->dt)));
    }
}

/* Takes each lane that has steps left through one. Returns whether any has more. A bounce is one
 * long chain of divisions and roots, so it has a loop to itself, in which several can overlap. */
static bool bounce_once(bounce_queue *restrict q, const motes_ground_bounce *restrict ground,
                        const motes_bouncing *restrict particles) {
    const vf zero = v_zero(), one = v_set(1);
    struct {
        uint32_t i;
        vf hit, last;
        v3 from;
        ground_flight flight;
        ground_rebound out;
    } bounces[QUEUE_ROOM / LANES], *end = bounces, *b;
    vf any = zero;
    for (uint32_t i = 0; i < q->count; i += LANES) {
        const vf left = v_load(q->steps_left + i), moves = v_less(zero, left);
        if (!v_bits(moves)) {
            continue;
        }
        const v3 from = V3_AT(q->x, i), v = V3_AT(q->v, i);
        const ground_flight s = ground_fly(from, v, v_load(q->radius + i), ground);
        V3_PUT(q->x, i, v3_select(moves, s.x, from));
        V3_PUT(q->v, i, v3_select(moves, s.v, v));
        v_store_where(moves, q->steps_left + i, v_select(s.is_free, v_sub(left, one), v_neg(one)));
        any = v_or(any, v_less(one, left));
        end->i = i;
        end->hit = v_and(v_and(moves, s.hit), s.is_free);
        end->last = v_and(end->hit, v_equal(left, one));
        end->from = from;
        end->flight = s;
        end += v_bits(end->hit) != 0;
    }
    for (b = bounces; b < end; b++) {
        b->out = ground_respond(b->from, &b->flight, ground);
    }
    for (b = bounces; b < end; b++) {
        V3_PUT_WHERE(b->hit, q->x, b->i, b->out.x);
        V3_PUT_WHERE(b->hit, q->v, b->i, b->out.v);
        const vf simple = ground_is_simple(&b->flight, &b->out, ground);
        v_store_where(v_unless(simple, b->hit), q->steps_left + b->i, v_neg(one));
        if (v_bits(b->last)) {
            note_last_bounce(q, b->i, b->last, b->from, &b->flight, &b->out, ground, particles);
        }
    }
    return v_bits(any) != 0;
}

/* Takes the queue through the steps, and sets `done` for the lanes that needed nothing more. */
static void step_queue(bounce_queue *q, const motes_ground_bounce *ground,
                       const motes_bouncing *particles, bool is_dense, uint64_t *done) {
    for (uint32_t word = 0; word < QUEUE_ROOM / 64; word++) {
        done[word] = q->hit[word] = q->turned[word] = q->impacted[word] = 0;
    }
    /* Where most particles meet the ground, they mostly lie on it, and have no way to fly. */
    const bool flies = !is_dense && particles->steps > 1;
    uint32_t steps = particles->steps - 1;
    if (flies) {
        fly_to_ground(q, ground, steps);
    }
    while (bounce_once(q, ground, particles) && (!flies || fly_to_ground(q, ground, steps))) {
        steps--;
    }
    for (uint32_t i = 0; i < q->count; i += LANES) {
        const v3 both = v3_add(V3_AT(q->x, i), V3_AT(q->v, i));
        const vf finite = is_finite(v_add(v_add(both.x, both.y), both.z));
        mask_add(done, i, v_bits(v_and(finite, v_equal(v_load(q->steps_left + i), v_zero()))));
    }
}

/* The records that few pools want, for a word of the queue. */
static void put_impacts(const bounce_queue *q, uint32_t word, uint64_t done,
                        const motes_ground_bounce *ground, const motes_bouncing *particles) {
    for (uint64_t bits = q->impacted[word] & done; bits;) {
        const uint32_t k = word * 64 + motes_take_bit(&bits);
        motes_impact *record = &particles->impacts[q->lane[k]];
        record->position = VEC3_AT(q->contact, k);
        record->normal = ground->ground.normal;
        record->velocity = VEC3_AT(q->v_in, k);
        record->rebound = VEC3_AT(q->v, k);
        record->share_left = q->share_after[k];
        record->collider = ground->collider;
        motes_set_bit(particles->impacted, q->lane[k]);
    }
    for (uint64_t bits = particles->hit ? q->hit[word] & done : 0; bits;) {
        const uint32_t k = word * 64 + motes_take_bit(&bits);
        particles->speed_in[q->lane[k]] = vec3_length(VEC3_AT(q->v_in, k));
        motes_set_bit(particles->hit, q->lane[k]);
    }
}

/* Steps the `lanes` of one word of the particles' mask, and returns those that are left. */
static uint64_t bounce_word(bounce_queue *restrict q, const motes_ground_bounce *ground,
                            const motes_bouncing *given, uint32_t word, uint64_t lanes) {
    const motes_bouncing p = *given; /* a copy, which the stores below cannot be taken to alias */
    const uint32_t first = word * 64;
    q->count = p.count - first < 64 ? p.count - first : 64;
    for (uint32_t i = 0; i < q->count; i += LANES) {
        vi_store(q->lane + i, vi_add(vi_set(first + i), vi_lane_numbers()));
        V3_PUT(q->x, i, V3_AT(p.state.x, first + i));
        V3_PUT(q->v, i, V3_AT(p.state.v, first + i));
        v_store(q->radius + i, v_lanes(p.radius, first + i));
        v_store(q->steps_left + i,
                v_select(v_mask(mask_get(&lanes, i)), v_set((float)p.steps), v_set(-1)));
    }
    uint64_t done[QUEUE_ROOM / 64];
    step_queue(q, ground, given, true, done);
    const uint64_t hit = p.start_kept ? q->hit[0] & done[0] : 0, turned = q->turned[0] & done[0];
    for (uint32_t i = 0; i < q->count; i += LANES) {
        const vf stepped = v_mask(mask_get(done, i));
        V3_PUT_WHERE(stepped, p.state.x, first + i, V3_AT(q->x, i));
        V3_PUT_WHERE(stepped, p.state.v, first + i, V3_AT(q->v, i));
        if (hit) {
            V3_PUT_WHERE(v_mask(mask_get(&hit, i)), p.state.start, first + i, V3_AT(q->start, i));
        }
        if (turned) {
            v_store_where(v_mask(mask_get(&turned, i)), p.share_left + first + i,
                          v_load(q->share_left + i));
        }
    }
    if (hit) {
        p.start_kept[word] |= hit;
        p.turned[word] |= turned;
    }
    put_impacts(q, 0, done[0], ground, given);
    return lanes & ~done[0];
}

/* The records are seldom in the cache. */
VECTOR void prefetch_records(const motes_bouncing *p, size_t lane) {
    if (p->start_kept) {
        V3_PREFETCH(p->state.start, lane * sizeof(float));
        motes_prefetch(p->share_left + lane);
    }
    if (p->impacts) {
        motes_prefetch(&p->impacts[lane].position);
        motes_prefetch(&p->impacts[lane].collider);
    }
}

/* Steps the `count` particles that are `listed`, and sets the bits of those that are left. */
static void bounce_listed(bounce_queue *restrict q, const motes_ground_bounce *ground,
                          const motes_bouncing *given, const uint32_t *listed, uint32_t count,
                          uint64_t *lanes) {
    const motes_bouncing p = *given;
    q->count = count;
    for (uint32_t i = 0; i < count; i += LANES) {
        const vf present = v_mask(lanes_below(count, i));
        const vi lane = vi_select(present, vi_load(listed + i), vi_set(listed[0]));
        vi_store(q->lane + i, lane);
        v_store(q->radius + i, v_set(*p.radius.at));
        v_store(q->steps_left + i, v_select(present, v_set((float)p.steps), v_set(-1)));
    }
    for (size_t k = 0; k < (count + LANES - 1) / LANES * LANES; k++) {
        const size_t lane = q->lane[k];
        VEC3_PUT(q->x, k, VEC3_AT(p.state.x, lane));
        VEC3_PUT(q->v, k, VEC3_AT(p.state.v, lane));
        if (p.radius.varies) {
            q->radius[k] = p.radius.at[lane];
        }
        if (p.steps == 1) {
            prefetch_records(&p, lane);
        }
    }
    uint64_t done[QUEUE_ROOM / 64];
    step_queue(q, ground, given, false, done);
    for (uint32_t word = 0; p.steps > 1 && word < motes_mask_words(count); word++) {
        for (uint64_t bits = q->hit[word]; bits;) {
            prefetch_records(&p, q->lane[word * 64 + motes_take_bit(&bits)]);
        }
    }
    for (size_t k = 0; k < count; k++) {
        const size_t lane = q->lane[k];
        if (motes_bit(done, k)) {
            VEC3_PUT(p.state.x, lane, VEC3_AT(q->x, k));
            VEC3_PUT(p.state.v, lane, VEC3_AT(q->v, k));
        } else {
            motes_set_bit(lanes, lane);
        }
    }
    for (uint32_t word = 0; word < motes_mask_words(count); word++) {
        for (uint64_t bits = p.start_kept ? q->hit[word] & done[word] : 0; bits;) {
            const size_t k = word * 64 + motes_take_bit(&bits), lane = q->lane[k];
            VEC3_PUT(p.state.start, lane, VEC3_AT(q->start, k));
            p.share_left[lane] = q->share_left[k];
            motes_set_bit(p.start_kept, lane);
            p.turned[lane / 64] |= (uint64_t)motes_bit(q->turned, k) << lane % 64;
        }
        put_impacts(q, word, done[word], ground, given);
    }
}

WIDE_KERNEL void kernel_bounce_on_ground(const motes_ground_bounce *ground,
                                         const motes_bouncing *particles, uint64_t *lanes) {
    bounce_queue queue;
    uint32_t listed[QUEUE_ROOM], count = 0;
    for (uint32_t word = 0, words = motes_mask_words(particles->count); word < words; word++) {
        uint64_t bits = lanes[word];
        const uint32_t in_word = motes_count_bits(bits);
        if (in_word >= DENSE_LANES) {
            lanes[word] = bounce_word(&queue, ground, particles, word, bits);
            continue;
        }
        lanes[word] = 0;
        /* In runs of four, since a branch for each lane would often be mispredicted. */
        uint32_t *next = listed + count;
        do {
            for (int k = 0; k < 4; k++) {
                uint64_t never_empty = bits | (uint64_t)1 << 63;
                *next++ = word * 64 + motes_take_bit(&never_empty);
                bits &= bits - 1;
            }
        } while (bits);
        count += in_word;
        if (count >= QUEUE_LANES) {
            bounce_listed(&queue, ground, particles, listed, count, lanes);
            count = 0;
        }
    }
    if (count > 0) {
        bounce_listed(&queue, ground, particles, listed, count, lanes);
    }
}
