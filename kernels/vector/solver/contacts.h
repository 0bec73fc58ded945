/* Contacts between bodies, and between bodies and colliders. */
#include "kernels/kernels.h"
#include "kernels/vector/vec3.h"

enum {
    VECTORS_AT_ONCE = 8,
    BUNDLES_AHEAD = 12,
    LOOKUPS_AT_ONCE = 64
};

static uint32_t kernel_within_reach(const motes_reaches *reaches, uint32_t body,
                                    const motes_run *runs, uint32_t run_count, uint32_t *found) {
    const motes_reaches all = *reaches;
    const v3 centre = v3_set(VEC3_AT(all.centre, body));
    const vf reach = v_set(all.reach[body]);
    uint32_t count = 0;
    for (uint32_t r = 0; r < run_count; r++) {
        const motes_run run = runs[r];
        uint32_t i = run.first;
        do { /* even for an empty run, since those cannot be predicted */
            v3 between = v3_sub(V3_AT(all.centre, i), centre);
            vf both = v_add(v_load(all.reach + i), reach);
            uint32_t left = run.end - i < LANES ? run.end - i : LANES;
            uint32_t bits =
                v_bits(v_less(v3_dot(between, between), v_mul(both, both))) & ((1u << left) - 1);
            vi_store(found + count, vi_add(vi_set(i), vi_of_bytes(pack_order(bits))));
            count += motes_count_bits(bits);
            i += LANES;
        } while (i < run.end);
    }
    return count;
}

/* The place of `name` among `count` names, or `count`. It does not branch on what it finds. */
VECTOR uint32_t place_among(const uint32_t *names, uint32_t count, uint32_t name) {
    uint64_t same = v_bits(vi_equal(vi_load(names), vi_set(name))) | (uint64_t)1 << count;
    for (uint32_t k = LANES; k < count; k += LANES) {
        same |= (uint64_t)v_bits(vi_equal(vi_load(names + k), vi_set(name))) << k;
    }
    return motes_take_bit(&same);
}

/* Where to look for entries in the old cache: among those of whichever body came first then. */
typedef struct cache_lookups {
    uint32_t first[LOOKUPS_AT_ONCE], count[LOOKUPS_AT_ONCE], name[LOOKUPS_AT_ONCE];
    float sign[LOOKUPS_AT_ONCE];
} cache_lookups;

VECTOR void look_up_lanes(cache_lookups *t, uint32_t i, const motes_body_cache *bodies,
                          const uint32_t *last_body_of, vi owners, vi partners) {
    const vi zero = vi_set(0), one = vi_set(1);
    vf is_collider = vi_less(partners, zero);
    vi own = vi_of(v_gather((const float *)last_body_of, owners));
    vi other =
        vi_of(v_gather((const float *)last_body_of, vi_select(is_collider, owners, partners)));
    vi holder = vi_min(own, other);
    vf is_new = vi_equal(holder, zero);
    uint32_t index[LANES];
    vi_store(index, vi_sub(vi_max(holder, one), one));
    quad cached = load_quad(bodies, sizeof *bodies / sizeof(float), index);
    vi_store(t->first + i, vi_of(v_unless(is_new, cached.part.x)));
    vi_store(t->count + i, vi_of(v_unless(is_new, cached.part.y)));
    vi_store(t->name + i, vi_select(is_collider, partners, vi_sub(vi_max(own, other), one)));
    v_store(t->sign + i, v_select(v_or(is_new, vi_equal(holder, own)), v_set(1), v_set(-1)));
}

static void kernel_load_warm_starts(const motes_contact_cache *given,
                                    const motes_contact_cache *given_old,
                                    const uint32_t *last_body_of, const uint32_t *owners,
                                    motes_run entries) {
    const motes_contact_cache now = *given, old_cache = *given_old;
    for (uint32_t first = entries.first; first < entries.end; first += LOOKUPS_AT_ONCE) {
        uint32_t count =
            entries.end - first < LOOKUPS_AT_ONCE ? entries.end - first : LOOKUPS_AT_ONCE;
        cache_lookups t;
        uint32_t sources[LOOKUPS_AT_ONCE];
        for (uint32_t i = 0; i < count; i += LANES) {
            vi used = vi_of(v_mask(lanes_below(count, i))); /* the rest name body 0 */
            look_up_lanes(&t, i, old_cache.bodies, last_body_of,
                          vi_and(used, vi_load(owners + first + i)),
                          vi_and(used, vi_load(now.partners + first + i)));
        }
        for (uint32_t i = 0; i < count; i += LANES) {
            for (uint32_t k = i; k < i + LANES; k++) {
                sources[k] = t.first[k] +
                             place_among(old_cache.partners + t.first[k], t.count[k], t.name[k]);
            }
        }
        for (uint32_t i = 0; i < count; i += LANES) {
            vf found =
                vi_less(vi_load(sources + i), vi_add(vi_load(t.first + i), vi_load(t.count + i)));
            v3 impulse = v3_where(found, load_quad(old_cache.impulses, 3, sources + i).part);
            impulse = v3_scale(impulse, v_load(t.sign + i));
            store_triples((char *)(now.impulses + first + i), impulse.x, impulse.y, impulse.z,
                          false);
        }
    }
}

typedef struct bodies_in_lanes {
    quad move, turn; /* the velocity and the roll, each with its inverse mass */
} bodies_in_lanes;

VECTOR bodies_in_lanes load_bodies(const motes_body *bodies, const uint32_t *index) {
    return (bodies_in_lanes){load_quad(bodies, 8, index),
                             load_quad((const float *)bodies + 4, 8, index)};
}

VECTOR void store_quad(float *rows, const uint32_t *index, v3 part, vf last) {
    v_store_quads(rows, 8, index, ALL_LANES, (const vf[4]){part.x, part.y, part.z, last});
}

/* Stores `old` after an impulse and its twist, n x impulse, on bodies with the masses of `like`. */
VECTOR void store_after_impulse(motes_body *bodies, const uint32_t *index, bodies_in_lanes old,
                                bodies_in_lanes like, v3 impulse, v3 twist, bool is_a) {
    v3 moved = v3_scale(impulse, like.move.last);
    store_quad((float *)bodies, index,
               is_a ? v3_add(old.move.part, moved) : v3_sub(old.move.part, moved), old.move.last);
    store_quad((float *)bodies + 4, index, v3_sub(old.turn.part, v3_scale(twist, like.turn.last)),
               old.turn.last);
}

VECTOR bodies_in_lanes other_side(motes_bundles bundles, uint32_t n, uint32_t i,
                                  const motes_body *bodies, bool colliders) {
    if (colliders) {
        return (bodies_in_lanes){{V3_AT(bundles.colliders[n].velocity, i), v_zero()},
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
                                   const motes_body *bodies, motes_vec3 apart, motes_body *deltas) {
    for (uint32_t n = 0; n < bundles.count; n++) {
        motes_bundle *c = &bundles.at[n];
        for (uint32_t i = 0; i < MOTES_BUNDLE; i += LANES) {
            if (!bundles.colliders) {
                measure_pairs(c, i, spheres, v3_set(apart));
            }
            bodies_in_lanes a = load_bodies(bodies, c->a + i);
            bodies_in_lanes b = other_side(bundles, n, i, bodies, bundles.colliders != NULL);
            vf inverse_mass = v_add(a.move.last, b.move.last);
            v_store(c->mass + i, inverse_or_zero(inverse_mass));
            v_store(c->sliding_mass + i,
                    inverse_or_zero(v_add(inverse_mass, v_add(a.turn.last, b.turn.last))));

            v3 normal = V3_AT(c->normal, i), whole = V3_AT(c->friction_impulse, i);
            vf along = v3_dot(normal, whole), normal_impulse = v_max(along, v_zero());
            v3 friction_impulse = v3_sub(whole, v3_scale(normal, along));
            v_store(c->normal_impulse + i, normal_impulse);
            V3_PUT(c->friction_impulse, i, friction_impulse);
            v3 impulse = v3_along(friction_impulse, normal, normal_impulse),
               twist = v3_cross(normal, friction_impulse);
            store_after_impulse(deltas, c->a + i, load_bodies(deltas, c->a + i), a, impulse, twist,
                                true);
            if (!bundles.colliders) {
                store_after_impulse(deltas, c->b + i, load_bodies(deltas, c->b + i), b, impulse,
                                    twist, false);
            }
        }
    }
}

VECTOR vf present_gap(motes_bundles bundles, uint32_t n, uint32_t i, const motes_solve_params *s,
                      bool colliders) {
    const motes_bundle *c = &bundles.at[n];
    v3 other = colliders ? v3_scale(V3_AT(bundles.colliders[n].velocity, i), v_set(s->elapsed))
                         : load_quad(s->travel, 4, c->b + i).part;
    v3 way = v3_sub(load_quad(s->travel, 4, c->a + i).part, other);
    return v_add(v_load(c->gap + i), v3_dot(V3_AT(c->normal, i), way));
}

VECTOR vf contact_time_scale(const motes_bundle *c, uint32_t i, const float *time_scales,
                             bool colliders) {
    return v_max(v_gather(time_scales, vi_load(c->a + i)),
                 colliders ? v_zero() : v_gather(time_scales, vi_load(c->b + i)));
}

VECTOR vf kept_at(vf time_scale, const motes_solve_params *s) {
    vf kept = v_mul(v_set(1 - s->softness), time_scale);
    vf slowed = v_select(v_less(v_zero(), time_scale), v_div(kept, v_add(kept, v_set(s->softness))),
                         v_set(1));
    return v_select(v_less(time_scale, v_set(1)), slowed, kept);
}

/* A vector of contacts, halfway through being solved. */
typedef struct pending {
    bodies_in_lanes a, b;
    v3 friction_impulse; /* that would stop the slip */
    vf normal_impulse, limit;
    vf full; /* the size of `friction_impulse` that gives the whole `limit` */
} pending;

VECTOR void solve_lanes(motes_bundles bundles, uint32_t n, uint32_t i, const motes_solve_params *s,
                        bool colliders, bool time_scaled, pending *p) {
    const motes_bundle *c = &bundles.at[n];
    vf gap = present_gap(bundles, n, i, s, colliders), open = v_less(v_zero(), gap);
    vf bias = v_max(v_mul(gap, v_set(s->bias_rate)), v_set(-s->max_bias_speed));
    vf kept = v_set(1 - s->softness), slump = v_set(s->slump), still_speed = v_set(s->still_speed);
    if (time_scaled) {
        vf time_scale = contact_time_scale(c, i, s->time_scales, colliders);
        bias = v_mul(bias, time_scale);
        kept = kept_at(time_scale, s);
        slump = v_mul(slump, time_scale);
        still_speed = v_mul(still_speed, time_scale);
    }
    bias = v_select(open, v_mul(gap, v_set(s->per_substep)), bias);
    vf old_normal_impulse = v_load(c->normal_impulse + i);
    kept = v_select(open, v_set(1), kept);
    if (!s->wakes) {
        kept = v_unless(v_and(open, v_equal(old_normal_impulse, v_zero())), kept);
    }

    p->a = load_bodies(s->bodies, c->a + i);
    p->b = other_side(bundles, n, i, s->bodies, colliders);
    v3 normal = V3_AT(c->normal, i), relative = v3_sub(p->a.move.part, p->b.move.part);
    vf rate = v3_dot(normal, relative);
    p->normal_impulse =
        v_max(v_mul(v_sub(old_normal_impulse, v_mul(v_load(c->mass + i), v_add(rate, bias))), kept),
              v_zero());

    v3 slip = v3_sub(v3_sub(relative, v3_scale(normal, rate)),
                     v3_cross(v3_add(p->a.turn.part, p->b.turn.part), normal));
    p->friction_impulse =
        v3_sub(V3_AT(c->friction_impulse, i), v3_scale(slip, v_load(c->sliding_mass + i)));
    p->full = p->limit =
        v_mul(p->normal_impulse,
              colliders ? v_load(bundles.colliders[n].friction + i) : v_set(s->friction));
    if (!colliders) {
        vf moves = v_less(v_mul(still_speed, still_speed), v3_dot(relative, relative));
        vf give = v_mul(v_load(c->sliding_mass + i), v_mul(gap, slump));
        p->full = v_sub(p->limit, v_and(v_unless(open, moves), give));
    }
}

VECTOR void limit_friction(pending *p) {
    p->friction_impulse = v3_scale(
        p->friction_impulse, v_div(p->limit, v_max(v3_length(p->friction_impulse),
                                                   v_max(p->full, v_set(MOTES_LEAST_FLOAT)))));
}

VECTOR void apply_lanes(motes_bundle *c, uint32_t i, motes_body *bodies, bool colliders,
                        const pending *p) {
    v3 normal = V3_AT(c->normal, i),
       across = v3_sub(p->friction_impulse, V3_AT(c->friction_impulse, i));
    v3 impulse = v3_along(across, normal, v_sub(p->normal_impulse, v_load(c->normal_impulse + i))),
       twist = v3_cross(normal, across);
    v_store(c->normal_impulse + i, p->normal_impulse);
    V3_PUT(c->friction_impulse, i, p->friction_impulse);
    store_after_impulse(bodies, c->a + i, p->a, p->a, impulse, twist, true);
    if (!colliders) {
        store_after_impulse(bodies, c->b + i, p->b, p->b, impulse, twist, false);
    }
}

/* One vector's chain of dependent operations is too long for a CPU to overlap with the next's. So
 * several go through each part together. */
VECTOR void solve_as(motes_bundles bundles, const motes_solve_params *s, bool colliders,
                     bool time_scaled) {
    pending parts[VECTORS_AT_ONCE];
    const uint32_t lanes = bundles.count * MOTES_BUNDLE;
    for (uint32_t first = 0; first < lanes; first += VECTORS_AT_ONCE * LANES) {
        uint32_t count =
            lanes - first < VECTORS_AT_ONCE * LANES ? (lanes - first) / LANES : VECTORS_AT_ONCE;
        for (uint32_t k = 0, lane = first; k < count; k++, lane += LANES) {
            for (size_t line = 0; lane % MOTES_BUNDLE == 0 && line < sizeof(motes_bundle);
                 line += 64) {
                v_prefetch((uintptr_t)&bundles.at[lane / MOTES_BUNDLE] +
                           BUNDLES_AHEAD * sizeof(motes_bundle) + line);
            }
            solve_lanes(bundles, lane / MOTES_BUNDLE, lane % MOTES_BUNDLE, s, colliders,
                        time_scaled, &parts[k]);
        }
        for (uint32_t k = 0; k < count; k++) {
            limit_friction(&parts[k]);
        }
        for (uint32_t k = 0, lane = first; k < count; k++, lane += LANES) {
            apply_lanes(&bundles.at[lane / MOTES_BUNDLE], lane % MOTES_BUNDLE, s->bodies, colliders,
                        &parts[k]);
        }
    }
}

static void kernel_solve_bundles(motes_bundles bundles, const motes_solve_params *params) {
    const motes_solve_params s = *params;
    if (s.time_scales) {
        solve_as(bundles, &s, bundles.colliders != NULL, true);
    } else if (bundles.colliders) {
        solve_as(bundles, &s, true, false);
    } else {
        solve_as(bundles, &s, false, false);
    }
}

static void kernel_limit_warm_starts(motes_bundles bundles, const motes_solve_params *s) {
    const vf stiffness = v_set(s->bias_rate * (1 - s->softness) / s->softness), zero = v_zero();
    for (uint32_t n = 0; n < bundles.count; n++) {
        motes_bundle *c = &bundles.at[n];
        for (uint32_t i = 0; i < MOTES_BUNDLE; i += LANES) {
            vf time_scale = contact_time_scale(c, i, s->time_scales, bundles.colliders != NULL);
            vf depth = v_max(v_neg(present_gap(bundles, n, i, s, bundles.colliders != NULL)), zero);
            vf load = v_mul(v_mul(v_load(c->mass + i), v_mul(time_scale, time_scale)),
                            v_mul(depth, stiffness));
            vf whole = v_load(c->normal_impulse + i),
               normal_impulse = v_add(load, v_mul(v_sub(whole, load), time_scale));
            vf limited = v_and(v_and(v_less(zero, time_scale), v_less(time_scale, v_set(1))),
                               v_less(load, whole));
            V3_PUT_WHERE(limited, c->friction_impulse, i,
                         v3_scale(V3_AT(c->friction_impulse, i), v_div(normal_impulse, whole)));
            v_store_where(limited, c->normal_impulse + i, normal_impulse);
        }
    }
}

static uint32_t kernel_find_bounce(motes_bundles bundles, uint32_t first,
                                   const motes_solve_params *s) {
    for (uint32_t n = first; n < bundles.count; n++) {
        const motes_bundle *c = &bundles.at[n];
        for (uint32_t i = 0; i < MOTES_BUNDLE; i += LANES) {
            v3 other = bundles.colliders ? V3_AT(bundles.colliders[n].velocity, i)
                                         : load_quad(s->bodies, 8, c->b + i).part;
            vf rate =
                v3_dot(V3_AT(c->normal, i), v3_sub(load_quad(s->bodies, 8, c->a + i).part, other));
            vf least = v_set(-s->bounce_speed);
            if (s->time_scales) {
                least = v_mul(least,
                              contact_time_scale(c, i, s->time_scales, bundles.colliders != NULL));
            }
            vf fast = v_less(rate, least);
            if (!v_bits(fast)) {
                continue;
            }
            vf gap = present_gap(bundles, n, i, s, bundles.colliders != NULL);
            if (v_bits(v_and(fast, v_less(v_add(gap, v_mul(rate, v_set(s->substep))), v_zero())))) {
                return n;
            }
        }
    }
    return bundles.count;
}
