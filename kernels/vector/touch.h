/* Contacts between bodies, and between bodies and colliders. */
#include "kernels/kernels.h"
#include "kernels/vector/vec3.h"

enum {
    BUNDLES_AHEAD = 8
};

static uint32_t kernel_within_reach(const motes_reaches *reaches, uint32_t body,
                                    const motes_run *runs, uint32_t run_count, uint32_t *found) {
    const motes_reaches all = *reaches;
    const v3 centre = v3_set(VEC3_AT(all.centre, body));
    const vf reach = v_set(all.reach[body]);
    uint32_t count = 0;
    for (uint32_t r = 0; r < run_count; r++) {
        const motes_run run = runs[r];
        for (uint32_t i = run.first; i < run.end; i += LANES) {
            v3 between = v3_sub(V3_AT(all.centre, i), centre);
            vf both = v_add(v_load(all.reach + i), reach);
            vf near = v_less(v3_dot(between, between), v_mul(both, both));
            vi places = vi_add(vi_set(i), vi_lane_numbers());
            uint32_t bits = v_bits(v_and(near, vi_less(places, vi_set(run.end))));
            vi_store(found + count, vi_add(vi_set(i), vi_of_bytes(pack_order(bits))));
            count += motes_count_bits(bits);
        }
    }
    return count;
}

static void kernel_recall_impulses(const motes_ledger *ledger, const motes_ledger *then,
                                   const uint32_t *memo_of, const uint32_t *owners,
                                   motes_run entries) {
    const motes_ledger now = *ledger, past = *then;
    for (uint32_t entry = entries.first; entry < entries.end; entry++) {
        uint32_t own = memo_of[owners[entry]], name = now.partners[entry], holder = own;
        if (!(name & MOTES_WALL_BIT)) {
            uint32_t other = memo_of[name];
            holder = own < other ? own : other;
            name = (own ^ other ^ holder) - 1;
        }
        if (holder == 0) {
            now.impulses[entry] = vec3_all(0);
            continue;
        }
        /* Whether it is found, and which way round, cannot be predicted. So neither branches. */
        const motes_memo *memo = &past.memos[holder - 1];
        uint64_t same = 0;
        for (uint32_t k = 0; k == 0 || k < memo->count; k += LANES) {
            same |=
                (uint64_t)v_bits(vi_equal(vi_load(past.partners + memo->first + k), vi_set(name)))
                << k;
        }
        same |= (uint64_t)1 << memo->count;
        uint32_t place = motes_take_bit(&same), words[3];
        uint32_t keep = -(uint32_t)(place < memo->count), flip = (uint32_t)(holder != own) << 31;
        memcpy(words, &past.impulses[memo->first + place], sizeof words);
        for (size_t axis = 0; axis < 3; axis++) {
            motes_set_word(&now.impulses[entry].x, axis, (words[axis] ^ flip) & keep);
        }
    }
}

/* Half of a body, a travel or a sphere. */
typedef struct quad {
    v3 part;
    vf last;
} quad;

typedef struct bodies_in_lanes {
    quad move, turn; /* the velocity and the roll, each with its inverse mass */
} bodies_in_lanes;

VECTOR quad load_quad(const void *rows, size_t stride, const uint32_t *index) {
    vf columns[4];
    v_load_quads(rows, stride, index, columns);
    return (quad){{columns[0], columns[1], columns[2]}, columns[3]};
}

VECTOR bodies_in_lanes load_bodies(const motes_body *bodies, const uint32_t *index) {
    return (bodies_in_lanes){load_quad(bodies, 8, index),
                             load_quad((const float *)bodies + 4, 8, index)};
}

VECTOR void store_quad(float *rows, const uint32_t *index, v3 part, vf last) {
    v_store_quads(rows, 8, index, ALL_LANES, (const vf[4]){part.x, part.y, part.z, last});
}

/* Stores `old` after an impulse and its twist, n x impulse, on bodies with the masses of `like`. */
VECTOR void store_struck(motes_body *bodies, const uint32_t *index, bodies_in_lanes old,
                         bodies_in_lanes like, v3 impulse, v3 twist, bool is_a) {
    v3 moved = v3_scale(impulse, like.move.last);
    store_quad((float *)bodies, index,
               is_a ? v3_add(old.move.part, moved) : v3_sub(old.move.part, moved), old.move.last);
    store_quad((float *)bodies + 4, index, v3_sub(old.turn.part, v3_scale(twist, like.turn.last)),
               old.turn.last);
}

VECTOR bodies_in_lanes other_side(motes_bundles bundles, uint32_t n, uint32_t i,
                                  const motes_body *bodies, bool walls) {
    if (walls) {
        return (bodies_in_lanes){{V3_AT(bundles.walls[n].velocity, i), v_zero()},
                                 {v3_zero(), v_zero()}};
    }
    return load_bodies(bodies, bundles.at[n].b + i);
}

VECTOR vf inverse_or_zero(vf value) {
    return v_and(v_less(v_zero(), value), v_div(v_set(1), value));
}

VECTOR void measure_pairs(motes_bundle *c, uint32_t i, const motes_sphere *spheres, v3 apart) {
    quad a = load_quad(spheres, 4, c->a + i), b = load_quad(spheres, 4, c->b + i);
    v3 between = v3_sub(a.part, b.part);
    vf distance = v3_length(between);
    V3_PUT(c->normal, i,
           v3_select(v_less(v_set(MOTES_LEAST_PARTING), distance),
                     v3_scale(between, v_div(v_set(1), distance)), apart));
    v_store(c->gap + i, v_sub(distance, v_add(a.last, b.last)));
}

static void kernel_prepare_bundles(motes_bundles bundles, const motes_sphere *spheres,
                                   const motes_body *bodies, motes_vec3 apart, motes_body *pushes) {
    for (uint32_t n = 0; n < bundles.count; n++) {
        motes_bundle *c = &bundles.at[n];
        for (uint32_t i = 0; i < MOTES_BUNDLE; i += LANES) {
            if (!bundles.walls) {
                measure_pairs(c, i, spheres, v3_set(apart));
            }
            bodies_in_lanes a = load_bodies(bodies, c->a + i);
            bodies_in_lanes b = other_side(bundles, n, i, bodies, bundles.walls != NULL);
            vf ease = v_add(a.move.last, b.move.last);
            v_store(c->mass + i, inverse_or_zero(ease));
            v_store(c->sliding_mass + i,
                    inverse_or_zero(v_add(ease, v_add(a.turn.last, b.turn.last))));

            v3 normal = V3_AT(c->normal, i), whole = V3_AT(c->grip, i);
            vf along = v3_dot(normal, whole), press = v_max(along, v_zero());
            v3 grip = v3_sub(whole, v3_scale(normal, along));
            v_store(c->press + i, press);
            V3_PUT(c->grip, i, grip);
            v3 impulse = v3_along(grip, normal, press), twist = v3_cross(normal, grip);
            store_struck(pushes, c->a + i, load_bodies(pushes, c->a + i), a, impulse, twist, true);
            if (!bundles.walls) {
                store_struck(pushes, c->b + i, load_bodies(pushes, c->b + i), b, impulse, twist,
                             false);
            }
        }
    }
}

VECTOR vf present_gap(motes_bundles bundles, uint32_t n, uint32_t i, const motes_solving *s,
                      bool walls) {
    const motes_bundle *c = &bundles.at[n];
    v3 other = walls ? v3_scale(V3_AT(bundles.walls[n].velocity, i), v_set(s->elapsed))
                     : load_quad(s->travel, 4, c->b + i).part;
    v3 way = v3_sub(load_quad(s->travel, 4, c->a + i).part, other);
    return v_add(v_load(c->gap + i), v3_dot(V3_AT(c->normal, i), way));
}

VECTOR void solve_lanes(motes_bundles bundles, uint32_t n, uint32_t i, const motes_solving *s,
                        bool walls) {
    motes_bundle *c = &bundles.at[n];
    vf gap = present_gap(bundles, n, i, s, walls), open = v_less(v_zero(), gap);
    vf bias = v_select(open, v_mul(gap, v_set(s->per_substep)),
                       v_max(v_mul(gap, v_set(s->recovery)), v_set(-s->most_speed)));
    vf pressed = v_load(c->press + i);
    vf kept = v_select(open, v_set(1), v_set(1 - s->leak));
    if (!s->wakes) {
        kept = v_unless(v_and(open, v_equal(pressed, v_zero())), kept);
    }

    bodies_in_lanes a = load_bodies(s->bodies, c->a + i);
    bodies_in_lanes b = other_side(bundles, n, i, s->bodies, walls);
    v3 normal = V3_AT(c->normal, i), relative = v3_sub(a.move.part, b.move.part);
    vf rate = v3_dot(normal, relative);
    vf press =
        v_max(v_mul(v_sub(pressed, v_mul(v_load(c->mass + i), v_add(rate, bias))), kept), v_zero());

    v3 slip = v3_sub(v3_sub(relative, v3_scale(normal, rate)),
                     v3_cross(v3_add(a.turn.part, b.turn.part), normal));
    v3 gripped = V3_AT(c->grip, i);
    v3 grip = v3_sub(gripped, v3_scale(slip, v_load(c->sliding_mass + i)));
    vf limit = v_mul(press, walls ? v_load(bundles.walls[n].friction + i) : v_set(s->friction));
    vf full = limit; /* the wish at which the grip reaches its limit */
    if (!walls) {
        vf moves = v_less(v_set(s->still_speed * s->still_speed), v3_dot(relative, relative));
        vf give = v_mul(v_load(c->sliding_mass + i), v_mul(gap, v_set(s->slump)));
        full = v_sub(limit, v_and(v_unless(open, moves), give));
    }
    grip =
        v3_scale(grip, v_div(limit, v_max(v3_length(grip), v_max(full, v_set(MOTES_LEAST_FLOAT)))));
    v_store(c->press + i, press);
    V3_PUT(c->grip, i, grip);

    v3 across = v3_sub(grip, gripped);
    v3 impulse = v3_along(across, normal, v_sub(press, pressed)), twist = v3_cross(normal, across);
    store_struck(s->bodies, c->a + i, a, a, impulse, twist, true);
    if (!walls) {
        store_struck(s->bodies, c->b + i, b, b, impulse, twist, false);
    }
}

static void kernel_solve_bundles(motes_bundles bundles, const motes_solving *solving) {
    const motes_solving s = *solving;
    for (uint32_t n = 0; n < bundles.count; n++) {
        for (size_t line = 0; line < sizeof(motes_bundle); line += 64) {
            v_prefetch((uintptr_t)&bundles.at[n] + BUNDLES_AHEAD * sizeof(motes_bundle) + line);
        }
        for (uint32_t i = 0; i < MOTES_BUNDLE; i += LANES) {
            if (bundles.walls) {
                solve_lanes(bundles, n, i, &s, true);
            } else {
                solve_lanes(bundles, n, i, &s, false);
            }
        }
    }
}

static uint32_t kernel_find_bounce(motes_bundles bundles, uint32_t first, const motes_solving *s) {
    for (uint32_t n = first; n < bundles.count; n++) {
        const motes_bundle *c = &bundles.at[n];
        for (uint32_t i = 0; i < MOTES_BUNDLE; i += LANES) {
            v3 other = bundles.walls ? V3_AT(bundles.walls[n].velocity, i)
                                     : load_quad(s->bodies, 8, c->b + i).part;
            vf rate =
                v3_dot(V3_AT(c->normal, i), v3_sub(load_quad(s->bodies, 8, c->a + i).part, other));
            vf fast = v_less(rate, v_set(-s->bounce_speed));
            if (!v_bits(fast)) {
                continue;
            }
            vf gap = present_gap(bundles, n, i, s, bundles.walls != NULL);
            if (v_bits(v_and(fast, v_less(v_add(gap, v_mul(rate, v_set(s->substep))), v_zero())))) {
                return n;
            }
        }
    }
    return bundles.count;
}
