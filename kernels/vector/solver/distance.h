/* Solving distance constraints, a lane each. */
#include "kernels/kernels.h"
#include "kernels/vector/vec3.h"

enum {
    LINK_BODY_WORDS = sizeof(motes_link_body) / sizeof(float),
    VELOCITY_WORD = offsetof(motes_link_body, velocity) / sizeof(float),
    LINK_BUNDLES_AT_ONCE = 4,
    LINK_BUNDLES_AHEAD = 16,
    LINK_VECTORS = LINK_BUNDLES_AT_ONCE * MOTES_LINK_LANES / LANES
};

typedef struct link_body_lanes {
    v3 position;
    vf lag;
    v3 velocity;
    vf inverse_mass;
} link_body_lanes;

/* A vector of constraints, with copies of their ends. Several are loaded, then solved and then
 * stored, since one's whole work is too long for a processor to overlap it with the next one's. */
typedef struct link_lanes {
    link_body_lanes ends[2];
    motes_distance_bundle *bundle;
    uint32_t i, parts;
    uint32_t pushed[2]; /* the lanes of each end that are to be stored */
} link_lanes;

VECTOR const uint32_t *link_indices(const link_lanes *l, size_t side) {
    return (side ? l->bundle->b : l->bundle->a) + l->i;
}

static void load_link_bodies(const motes_link_body *bodies, link_lanes *all, size_t count) {
    for (size_t end = 0; end < 2 * count; end++) {
        const uint32_t *index = link_indices(&all[end / 2], end % 2);
        vf first[4], second[4];
        v_load_quads((const float *)bodies, LINK_BODY_WORDS, index, first);
        v_load_quads((const float *)bodies + VELOCITY_WORD, LINK_BODY_WORDS, index, second);
        all[end / 2].ends[end % 2] = (link_body_lanes){
            {first[0], first[1], first[2]}, first[3], {second[0], second[1], second[2]}, second[3]};
    }
}

static void store_link_bodies(motes_link_body *bodies, const link_lanes *all, size_t count) {
    float *rows = (float *)bodies + VELOCITY_WORD;
    for (size_t end = 0; end < 2 * count; end++) {
        const link_body_lanes *body = &all[end / 2].ends[end % 2];
        const uint32_t *index = link_indices(&all[end / 2], end % 2);
        const uint32_t lanes = all[end / 2].pushed[end % 2];
        const vf columns[4] = {body->velocity.x, body->velocity.y, body->velocity.z,
                               body->inverse_mass};
        if (lanes == ALL_LANES) { /* spares a branch a lane */
            v_store_quads(rows, LINK_BODY_WORDS, index, ALL_LANES, columns);
        } else if (lanes) {
            v_store_quads(rows, LINK_BODY_WORDS, index, lanes, columns);
        }
    }
}

/* Link bodies that cannot move are never written, so that threads may share them. */
VECTOR uint32_t push_end(link_body_lanes *end, vf pushed, v3 line, vf per_metre) {
    v3 velocity = v3_along(end->velocity, line, v_mul(per_metre, end->inverse_mass));
    vf moves = v_less(v_zero(), end->inverse_mass);
    end->velocity = v3_select(v_and(pushed, moves), velocity, end->velocity);
    return v_bits(pushed) ? v_bits(moves) : 0;
}

VECTOR void push_ends(const motes_distance_pass *pass, link_lanes *l, v3 line, vf length,
                      vf impulse) {
    vf per_metre = v_div(impulse, length), size = v_abs(per_metre);
    vf pushed = v_and(v_less(v_zero(), size), v_less(size, v_set(INFINITY)));
    if (pass->sums) {
        float *sum = l->bundle->impulse + l->i;
        v_store_where(pushed, sum, v_add(v_load(sum), impulse));
    }
    l->pushed[0] = push_end(&l->ends[0], pushed, line, per_metre);
    l->pushed[1] = push_end(&l->ends[1], pushed, line, v_neg(per_metre));
}

/* The pass reads only part of each bundle, which hardware does not foresee. */
VECTOR void fetch_link_bundle(const motes_distance_pass *pass, size_t n, bool relaxes) {
    const uint32_t parts = n < pass->count ? pass->parts[n] : 0;
    if (!(relaxes ? parts & MOTES_HAS_LIMITS : parts)) {
        return;
    }
    const motes_distance_bundle *bundle = &pass->bundles[n];
    if (!pass->patch) {
        v_prefetch((uintptr_t)bundle->a);
        v_prefetch((uintptr_t)bundle->b);
    }
    if (parts & MOTES_HAS_LIMITS) {
        v_prefetch((uintptr_t)bundle->shortest);
        v_prefetch((uintptr_t)bundle->longest);
        v_prefetch((uintptr_t)bundle->held);
    }
    if (!relaxes && parts & MOTES_HAS_SPRINGS) {
        v_prefetch((uintptr_t)bundle->length);
        v_prefetch((uintptr_t)bundle->stiffness);
    }
    if (!relaxes && parts & MOTES_HAS_DRAG) {
        v_prefetch((uintptr_t)bundle->damping);
        v_prefetch((uintptr_t)bundle->lead);
    }
    if (pass->sums) {
        v_prefetch((uintptr_t)bundle->impulse);
    }
}

VECTOR vf spring_impulse(const motes_distance_bundle *bundle, uint32_t i, vf h, vf length) {
    vf stiffness = v_mul(v_load(bundle->stiffness + i), h);
    return v_and(v_less(v_zero(), stiffness),
                 v_mul(stiffness, v_sub(v_load(bundle->length + i), length)));
}

VECTOR vf dragged(const motes_distance_bundle *bundle, uint32_t i, vf h, vf give, vf growth,
                  vf sprung) {
    vf drag = v_add(v_mul(v_load(bundle->lead + i), v_mul(v_load(bundle->stiffness + i), h)),
                    v_load(bundle->damping + i));
    vf impulse = v_div(v_sub(sprung, v_mul(drag, growth)), v_add(v_set(1), v_mul(give, drag)));
    return v_select(v_less(v_zero(), drag), impulse, sprung);
}

VECTOR vf within_span(const motes_distance_bundle *bundle, uint32_t i, vf length) {
    return v_min(v_max(length, v_load(bundle->shortest + i)), v_load(bundle->longest + i));
}

VECTOR vf limit_impulse(const motes_distance_bundle *bundle, uint32_t i, vf give, vf reached) {
    vf beyond = v_or(v_less(reached, v_load(bundle->shortest + i)),
                     v_less(v_load(bundle->longest + i), reached));
    return v_and(v_and(v_less(v_zero(), give), beyond),
                 v_div(v_sub(within_span(bundle, i, reached), reached), give));
}

VECTOR void solve_distance_lanes(const motes_distance_pass *pass, link_lanes *l) {
    const vf h = v_set(pass->substep);
    motes_distance_bundle *bundle = l->bundle;
    const uint32_t i = l->i, parts = l->parts;
    const link_body_lanes *ends = l->ends;
    v3 line = v3_sub(ends[0].position, ends[1].position);
    vf length = v3_length(line);
    vf sprung = parts & MOTES_HAS_SPRINGS ? spring_impulse(bundle, i, h, length) : v_zero();
    if (parts == MOTES_HAS_SPRINGS) {
        push_ends(pass, l, line, length, sprung);
        return;
    }
    v3 move = v3_scale(v3_sub(ends[0].velocity, ends[1].velocity), h);
    v3 next_line = v3_add(line, move);
    vf next_length = v3_length(next_line), held = v_zero(), lead = v_zero();
    vf give = v_mul(v_add(ends[0].inverse_mass, ends[1].inverse_mass), h);
    if (parts & MOTES_HAS_DRAG) {
        sprung = dragged(bundle, i, h, give, v_sub(next_length, length), sprung);
        lead = v_load(bundle->lead + i);
    }
    if (parts & MOTES_HAS_LIMITS) {
        vf reached = v_add(next_length, v_mul(give, sprung));
        if (pass->lagging) {
            vf lag = v_min(ends[0].lag, ends[1].lag), lags = v_less(v_zero(), lag);
            vf error = v_sub(length, within_span(bundle, i, length));
            reached = v_select(lags, v_sub(reached, v_mul(error, lag)), reached);
        }
        held = limit_impulse(bundle, i, give, reached);
        v_store(bundle->held + i, held);
    }
    vf impulse = v_add(sprung, held), bound = v_mul(length, v_set(MOTES_CALM_SHARE));
    vf calm = v_and(v_less(v3_dot(move, move), v_mul(bound, bound)),
                    v_less(v_abs(v_mul(impulse, give)), bound));
    calm = v_or(calm, v_and(v_equal(lead, v_zero()), v_equal(held, v_zero())));
    push_ends(pass, l, v3_select(calm, line, next_line), v_select(calm, length, next_length),
              impulse);
}

VECTOR void relax_distance_lanes(const motes_distance_pass *pass, link_lanes *l) {
    const motes_distance_bundle *bundle = l->bundle;
    const uint32_t i = l->i;
    const link_body_lanes *ends = l->ends;
    vf held = v_load(bundle->held + i), taut = v_less(v_zero(), v_abs(held));
    v3 line = v3_sub(ends[0].position, ends[1].position);
    vf length = v3_length(line);
    vf impulse = v_div(v3_dot(v3_sub(ends[1].velocity, ends[0].velocity), line),
                       v_mul(length, v_add(ends[0].inverse_mass, ends[1].inverse_mass)));
    /* A limit can take back its impulse, but not act the other way. */
    vf reverses = v_and(v_less(v_load(bundle->shortest + i), v_load(bundle->longest + i)),
                        v_less(v_mul(v_add(held, impulse), held), v_zero()));
    push_ends(pass, l, line, length, v_and(taut, v_select(reverses, v_neg(held), impulse)));
}

/* Lists the vectors of a bundle that have work to do, and returns how many. */
VECTOR size_t list_link_lanes(const motes_distance_pass *pass, size_t n, bool relaxes,
                              link_lanes *list) {
    size_t count = 0;
    for (uint32_t i = 0; i < MOTES_LINK_LANES; i += LANES) {
        list[count].bundle = &pass->bundles[n];
        list[count].i = i;
        list[count].parts = pass->parts[n];
        count += !relaxes || (pass->parts[n] & MOTES_HAS_LIMITS &&
                              v_bits(v_less(v_zero(), v_abs(v_load(pass->bundles[n].held + i)))));
    }
    return count;
}

VECTOR void sweep_colour(motes_distance_pass pass, bool relaxes) {
    link_lanes list[LINK_VECTORS];
    for (size_t n = 0; n < pass.count;) {
        size_t count = 0, taken = 0;
        do {
            fetch_link_bundle(&pass, n + LINK_BUNDLES_AHEAD, relaxes);
            count += list_link_lanes(&pass, n, relaxes, list + count);
        } while (++n < pass.count && ++taken < LINK_BUNDLES_AT_ONCE);
        load_link_bodies(pass.bodies, list, count);
        for (size_t k = 0; k < count; k++) {
            if (relaxes) {
                relax_distance_lanes(&pass, &list[k]);
            } else {
                solve_distance_lanes(&pass, &list[k]);
            }
        }
        store_link_bodies(pass.bodies, list, count);
    }
}

/* A patch's link bodies: for each number modulo the stride, a column of each word. */
typedef struct patch_columns {
    _Alignas(
        64) float at[MOTES_STRIP_STRIDE][LINK_BODY_WORDS][MOTES_PATCH_BLOCKS * MOTES_LINK_LANES];
} patch_columns;

/* Copies the bodies into columns, or their velocities `back`. */
VECTOR void copy_patch(const motes_distance_pass *pass, patch_columns *columns, bool back) {
    const size_t stride = (size_t)MOTES_STRIP_STRIDE * LINK_BODY_WORDS;
    for (size_t i = 0; i < (size_t)pass->patch->block_count * MOTES_LINK_LANES; i += LANES) {
        motes_link_body *first =
            pass->bodies + (size_t)pass->patch->blocks[i / MOTES_LINK_LANES] * MOTES_STRIP_BLOCK +
            i % MOTES_LINK_LANES * MOTES_STRIP_STRIDE;
        for (size_t k = 0; k < MOTES_STRIP_STRIDE; k++) {
            for (size_t word = back ? VELOCITY_WORD : 0; word < LINK_BODY_WORDS; word += 4) {
                float *rows = (float *)(first + k) + word;
                vf words[4];
                if (back) {
                    for (size_t part = 0; part < 4; part++) {
                        words[part] = v_load(&columns->at[k][word + part][i]);
                    }
                    v_store_quads(rows, stride, lanes_in_order, ALL_LANES, words);
                    continue;
                }
                v_load_quads(rows, stride, lanes_in_order, words);
                for (size_t part = 0; part < 4; part++) {
                    v_store(&columns->at[k][word + part][i], words[part]);
                }
            }
        }
    }
}

VECTOR link_body_lanes load_strip_end(const patch_columns *columns, size_t end, size_t i) {
    const size_t k = end % MOTES_STRIP_STRIDE, at = end / MOTES_STRIP_STRIDE + i;
    return (link_body_lanes){{v_load(&columns->at[k][0][at]), v_load(&columns->at[k][1][at]),
                              v_load(&columns->at[k][2][at])},
                             v_load(&columns->at[k][3][at]),
                             {v_load(&columns->at[k][4][at]), v_load(&columns->at[k][5][at]),
                              v_load(&columns->at[k][6][at])},
                             v_load(&columns->at[k][7][at])};
}

VECTOR void store_strip_end(patch_columns *columns, size_t end, size_t i, v3 velocity) {
    const size_t k = end % MOTES_STRIP_STRIDE, at = end / MOTES_STRIP_STRIDE + i;
    v_store(&columns->at[k][VELOCITY_WORD][at], velocity.x);
    v_store(&columns->at[k][VELOCITY_WORD + 1][at], velocity.y);
    v_store(&columns->at[k][VELOCITY_WORD + 2][at], velocity.z);
}

VECTOR void sweep_strip(const motes_distance_pass *pass, patch_columns *columns, size_t n,
                        uint32_t parts, bool relaxes) {
    const size_t a = pass->strips[n].ends[0], b = pass->strips[n].ends[1];
    for (uint32_t i = 0; i < MOTES_LINK_LANES; i += LANES) {
        link_lanes l = {.ends = {load_strip_end(columns, a, i), load_strip_end(columns, b, i)},
                        .bundle = &pass->bundles[n],
                        .i = i,
                        .parts = parts};
        if (relaxes) {
            relax_distance_lanes(pass, &l);
        } else {
            solve_distance_lanes(pass, &l);
        }
        store_strip_end(columns, a, i, l.ends[0].velocity);
        store_strip_end(columns, b, i, l.ends[1].velocity);
    }
}

VECTOR void sweep_patch(motes_distance_pass pass, bool relaxes) {
    size_t n = 0;
    while (relaxes && n < pass.count && !(pass.parts[n] & MOTES_HAS_LIMITS)) {
        n++;
    }
    if (n == pass.count) {
        return;
    }
    for (size_t ahead = 0; ahead < LINK_BUNDLES_AHEAD; ahead++) {
        fetch_link_bundle(&pass, n + ahead, relaxes);
    }
    patch_columns columns;
    copy_patch(&pass, &columns, false);
    for (; n < pass.count; n++) {
        fetch_link_bundle(&pass, n + LINK_BUNDLES_AHEAD, relaxes);
        if (!relaxes && pass.parts[n] == MOTES_HAS_SPRINGS) {
            sweep_strip(&pass, &columns, n, MOTES_HAS_SPRINGS, false);
        } else if (!relaxes || pass.parts[n] & MOTES_HAS_LIMITS) {
            sweep_strip(&pass, &columns, n, pass.parts[n], relaxes);
        }
    }
    copy_patch(&pass, &columns, true);
}

WIDE_KERNEL void kernel_solve_distances(const motes_distance_pass *given) {
    if (given->patch) {
        sweep_patch(*given, false);
    } else {
        sweep_colour(*given, false);
    }
}

WIDE_KERNEL void kernel_relax_distances(const motes_distance_pass *given) {
    if (given->patch) {
        sweep_patch(*given, true);
    } else {
        sweep_colour(*given, true);
    }
}
