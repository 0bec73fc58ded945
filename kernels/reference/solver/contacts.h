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

static void kernel_load_warm_starts(const motes_contact_cache *now,
                                    const motes_contact_cache *old_cache,
                                    const uint32_t *last_body_of, const uint32_t *owners,
                                    motes_run entries) {
    for (uint32_t entry = entries.first; entry < entries.end; entry++) {
        uint32_t partner = now->partners[entry], holder = last_body_of[owners[entry]];
        bool is_collider = (partner & MOTES_COLLIDER_BIT) != 0,
             turned = !is_collider && last_body_of[partner] < holder;
        uint32_t name = is_collider ? partner : (turned ? holder : last_body_of[partner]) - 1;
        holder = turned ? last_body_of[partner] : holder;
        motes_vec3 impulse = vec3_all(0);
        for (uint32_t k = 0; holder > 0 && k < old_cache->bodies[holder - 1].count; k++) {
            uint32_t old = old_cache->bodies[holder - 1].first + k;
            if (old_cache->partners[old] == name) {
                impulse = old_cache->impulses[old];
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
                                   const motes_body *bodies, motes_vec3 apart, motes_body *deltas) {
    for (motes_bundle *c = bundles.at; c < bundles.at + bundles.count; c++) {
        for (uint32_t i = 0; i < MOTES_BUNDLE; i++) {
            motes_contact_lane t = {.a = bodies[c->a[i]]};
            if (!bundles.colliders) {
                t.b = bodies[c->b[i]];
                measure_pair(c, i, spheres, apart);
            }
            float inverse_mass = t.a.inverse_mass + t.b.inverse_mass;
            float inverse_sliding_mass =
                inverse_mass + (t.a.inverse_roll_mass + t.b.inverse_roll_mass);
            c->mass[i] = inverse_mass > 0 ? 1 / inverse_mass : 0;
            c->sliding_mass[i] = inverse_sliding_mass > 0 ? 1 / inverse_sliding_mass : 0;

            t.normal = VEC3_AT(c->normal, i);
            float along = vec3_dot(t.normal, VEC3_AT(c->friction_impulse, i));
            c->normal_impulse[i] = motes_max(along, 0);
            VEC3_PUT(c->friction_impulse, i,
                     vec3_sub(VEC3_AT(c->friction_impulse, i), vec3_scale(t.normal, along)));
            motes_contact_apply(&t, c->normal_impulse[i], VEC3_AT(c->friction_impulse, i),
                                &deltas[c->a[i]], bundles.colliders ? NULL : &deltas[c->b[i]]);
        }
    }
}

/* The share of its impulse that an overlap's spring keeps in a substep that is shorter by
 * `time_scale`. Between frozen bodies it keeps all, to bear their load when they thaw. */
static float kept_at(float time_scale, const motes_solve_params *s) {
    float kept = (1 - s->softness) * time_scale;
    return !(time_scale < 1) ? kept : time_scale > 0 ? kept / (kept + s->softness) : 1;
}

static void kernel_solve_bundles(motes_bundles bundles, const motes_solve_params *s) {
    for (uint32_t n = 0; n < bundles.count; n++) {
        motes_bundle *c = &bundles.at[n];
        for (uint32_t i = 0; i < MOTES_BUNDLE; i++) {
            motes_contact_lane t = motes_contact_at(bundles, n, i, s);
            float bias = motes_max(t.gap * s->bias_rate, -s->max_bias_speed) * t.time_scale;
            float kept = kept_at(t.time_scale, s), still_speed = s->still_speed * t.time_scale;
            if (t.gap > 0) {
                /* It may close in this substep, and no more. */
                bias = t.gap * s->per_substep;
                kept = s->wakes || c->normal_impulse[i] != 0 ? 1 : 0;
            }
            float normal_impulse =
                motes_max((c->normal_impulse[i] - c->mass[i] * (t.rate + bias)) * kept, 0);
            motes_vec3 relative = vec3_sub(t.a.velocity, t.b.velocity);
            bool slumps = !bundles.colliders && !(t.gap > 0) &&
                          vec3_dot(relative, relative) > still_speed * still_speed;
            motes_vec3 friction_impulse = motes_contact_friction(
                &t, VEC3_AT(c->friction_impulse, i), c->sliding_mass[i], normal_impulse,
                slumps ? c->sliding_mass[i] * (t.gap * (s->slump * t.time_scale)) : 0);
            motes_contact_apply(&t, normal_impulse - c->normal_impulse[i],
                                vec3_sub(friction_impulse, VEC3_AT(c->friction_impulse, i)),
                                &s->bodies[c->a[i]],
                                bundles.colliders ? NULL : &s->bodies[c->b[i]]);
            c->normal_impulse[i] = normal_impulse;
            VEC3_PUT(c->friction_impulse, i, friction_impulse);
        }
    }
}

static void kernel_limit_warm_starts(motes_bundles bundles, const motes_solve_params *s) {
    const float stiffness = s->bias_rate * (1 - s->softness) / s->softness;
    for (uint32_t n = 0; n < bundles.count; n++) {
        motes_bundle *c = &bundles.at[n];
        for (uint32_t i = 0; i < MOTES_BUNDLE; i++) {
            motes_contact_lane t = motes_contact_at(bundles, n, i, s);
            float load =
                c->mass[i] * (t.time_scale * t.time_scale) * (motes_max(-t.gap, 0) * stiffness);
            if (t.time_scale > 0 && t.time_scale < 1 && c->normal_impulse[i] > load) {
                float normal_impulse = load + (c->normal_impulse[i] - load) * t.time_scale;
                VEC3_PUT(c->friction_impulse, i,
                         vec3_scale(VEC3_AT(c->friction_impulse, i),
                                    normal_impulse / c->normal_impulse[i]));
                c->normal_impulse[i] = normal_impulse;
            }
        }
    }
}

static uint32_t kernel_find_bounce(motes_bundles bundles, uint32_t first,
                                   const motes_solve_params *s) {
    for (uint32_t n = first; n < bundles.count; n++) {
        for (uint32_t i = 0; i < MOTES_BUNDLE; i++) {
            motes_contact_lane t = motes_contact_at(bundles, n, i, s);
            if (motes_contact_bounces(&t, s)) {
                return n;
            }
        }
    }
    return bundles.count;
}
