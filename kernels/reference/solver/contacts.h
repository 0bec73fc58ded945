#include "kernels/contact_lane.h"
#include "kernels/kernels.h"

static uint32_t kernel_within_reach(const motes_reaches *reaches, uint32_t body,
                                    const motes_run *runs, uint32_t run_count, uint32_t *found) {
    uint32_t count = 0;
    for (const motes_run *run = runs; run < runs + run_count; run++) {
        for (uint32_t other = run->first; other < run->end; other++) {
            motes_vec3 between =
                vec3_sub(VEC3_AT(reaches->centre, other), VEC3_AT(reaches->centre, body));
            float both = reaches->reach[other] + reaches->reach[body];
            if (vec3_dot(between, between) < both * both) {
                found[count++] = other;
            }
        }
    }
    return count;
}

static void kernel_recall_impulses(const motes_contact_cache *now, const motes_contact_cache *past,
                                   const uint32_t *memo_of, const uint32_t *owners,
                                   motes_run entries) {
    for (uint32_t entry = entries.first; entry < entries.end; entry++) {
        uint32_t partner = now->partners[entry], holder = memo_of[owners[entry]];
        bool wall = (partner & MOTES_WALL_BIT) != 0, turned = !wall && memo_of[partner] < holder;
        uint32_t name = wall ? partner : (turned ? holder : memo_of[partner]) - 1;
        holder = turned ? memo_of[partner] : holder;
        motes_vec3 impulse = vec3_all(0);
        for (uint32_t k = 0; holder > 0 && k < past->memos[holder - 1].count; k++) {
            uint32_t old = past->memos[holder - 1].first + k;
            if (past->partners[old] == name) {
                impulse = past->impulses[old];
                break;
            }
        }
        now->impulses[entry] = vec3_scale(impulse, turned && holder > 0 ? -1 : 1);
    }
}

static void measure_pair(motes_bundle *c, uint32_t i, const motes_sphere *spheres,
                         motes_vec3 apart) {
    motes_sphere a = spheres[c->a[i]], b = spheres[c->b[i]];
    motes_vec3 between = vec3_sub(a.centre, b.centre);
    float distance = vec3_length(between);
    VEC3_PUT(c->normal, i,
             distance > MOTES_LEAST_PARTING ? vec3_scale(between, 1 / distance) : apart);
    c->gap[i] = distance - (a.radius + b.radius);
}

static void kernel_prepare_bundles(motes_bundles bundles, const motes_sphere *spheres,
                                   const motes_body *bodies, motes_vec3 apart, motes_body *pushes) {
    for (motes_bundle *c = bundles.at; c < bundles.at + bundles.count; c++) {
        for (uint32_t i = 0; i < MOTES_BUNDLE; i++) {
            motes_touch t = {.a = bodies[c->a[i]]};
            if (!bundles.walls) {
                t.b = bodies[c->b[i]];
                measure_pair(c, i, spheres, apart);
            }
            float ease = t.a.inverse_mass + t.b.inverse_mass;
            float sliding_ease = ease + (t.a.inverse_roll_mass + t.b.inverse_roll_mass);
            c->mass[i] = ease > 0 ? 1 / ease : 0;
            c->sliding_mass[i] = sliding_ease > 0 ? 1 / sliding_ease : 0;

            t.normal = VEC3_AT(c->normal, i);
            float along = vec3_dot(t.normal, VEC3_AT(c->grip, i));
            c->press[i] = motes_max(along, 0);
            VEC3_PUT(c->grip, i, vec3_sub(VEC3_AT(c->grip, i), vec3_scale(t.normal, along)));
            motes_touch_apply(&t, c->press[i], VEC3_AT(c->grip, i), &pushes[c->a[i]],
                              bundles.walls ? NULL : &pushes[c->b[i]]);
        }
    }
}

/* The share of its impulse that an overlap's spring keeps in a substep that is shorter by `pace`.
 * Between frozen bodies it keeps all, to bear their load when they thaw. */
static float kept_at(float pace, const motes_solving *s) {
    float kept = (1 - s->leak) * pace;
    return !(pace < 1) ? kept : pace > 0 ? kept / (kept + s->leak) : 1;
}

static void kernel_solve_bundles(motes_bundles bundles, const motes_solving *s) {
    for (uint32_t n = 0; n < bundles.count; n++) {
        motes_bundle *c = &bundles.at[n];
        for (uint32_t i = 0; i < MOTES_BUNDLE; i++) {
            motes_touch t = motes_touch_at(bundles, n, i, s);
            float bias = motes_max(t.gap * s->recovery, -s->most_speed) * t.pace;
            float kept = kept_at(t.pace, s), still_speed = s->still_speed * t.pace;
            if (t.gap > 0) {
                /* It may close in this substep, and no more. */
                bias = t.gap * s->per_substep;
                kept = s->wakes || c->press[i] != 0 ? 1 : 0;
            }
            float press = motes_max((c->press[i] - c->mass[i] * (t.rate + bias)) * kept, 0);
            motes_vec3 relative = vec3_sub(t.a.velocity, t.b.velocity);
            bool slumps = !bundles.walls && !(t.gap > 0) &&
                          vec3_dot(relative, relative) > still_speed * still_speed;
            motes_vec3 grip =
                motes_touch_grip(&t, VEC3_AT(c->grip, i), c->sliding_mass[i], press,
                                 slumps ? c->sliding_mass[i] * (t.gap * (s->slump * t.pace)) : 0);
            motes_touch_apply(&t, press - c->press[i], vec3_sub(grip, VEC3_AT(c->grip, i)),
                              &s->bodies[c->a[i]], bundles.walls ? NULL : &s->bodies[c->b[i]]);
            c->press[i] = press;
            VEC3_PUT(c->grip, i, grip);
        }
    }
}

static void kernel_limit_warm_starts(motes_bundles bundles, const motes_solving *s) {
    const float stiffness = s->recovery * (1 - s->leak) / s->leak;
    for (uint32_t n = 0; n < bundles.count; n++) {
        motes_bundle *c = &bundles.at[n];
        for (uint32_t i = 0; i < MOTES_BUNDLE; i++) {
            motes_touch t = motes_touch_at(bundles, n, i, s);
            float load = c->mass[i] * (t.pace * t.pace) * (motes_max(-t.gap, 0) * stiffness);
            if (t.pace > 0 && t.pace < 1 && c->press[i] > load) {
                float press = load + (c->press[i] - load) * t.pace;
                VEC3_PUT(c->grip, i, vec3_scale(VEC3_AT(c->grip, i), press / c->press[i]));
                c->press[i] = press;
            }
        }
    }
}

static uint32_t kernel_find_bounce(motes_bundles bundles, uint32_t first, const motes_solving *s) {
    for (uint32_t n = first; n < bundles.count; n++) {
        for (uint32_t i = 0; i < MOTES_BUNDLE; i++) {
            motes_touch t = motes_touch_at(bundles, n, i, s);
            if (motes_touch_strikes(&t, s)) {
                return n;
            }
        }
    }
    return bundles.count;
}
