/* How stiff the liquid is, and so how many substeps it takes. Sound may cross about one particle in
 * a substep, so the liquid is only as stiff as its depth and speed need. All particles share one
 * modulus, which keeps a light liquid stable beside a heavy one. */
#include "solver/liquid/stages.h"

#include "base/error.h"

enum {
    LEAST_SUBSTEPS = 3,
    MOST_SUBSTEPS = 100,
    SPEED_BINS = 1024, /* by the exponent of a float and two more bits */
    OUTLIERS_IN = 128  /* the fastest one in this many particles has no say */
};

#define COURANT 1.2f          /* sizes that sound may cross in a substep */
#define MOST_DIFFUSION 0.06f  /* of viscosity * substep / size^2 */
#define SAFE_DIFFUSION 0.008f /* is stable however crowded the particles are */
#define MOST_MACH 0.2f
#define LEAST_DEPTH 4 /* sizes of liquid that it is always stiff enough for, on Earth */
/* The liquid stiffens above this range of strain, and softens below it. Without the range it would
 * follow its own sound waves, and pump them. */
#define HIGH_STRAIN 0.012f
#define LOW_STRAIN 0.004f
#define MOST_STIFFENING 1.3f /* in a step */
#define SOFTENING 0.5f       /* a share of the modulus, each second */
#define CROWDED 1.02f        /* a rest density. Such a particle's strain tells of no load */

#define DAMPING 0.7f /* the time for which a rate of strain counts, in sizes / speed of sound */
/* These three are in units of a particle's size and Earth's gravity. The least viscosity stands for
 * the eddies that are too small for the particles to show. */
#define LEAST_VISCOSITY 0.1f
#define LEAST_WALL_VISCOSITY 0.008f /* far less, since eddies die out at a wall */
#define MOST_VISCOSITY 4.0f
#define SWELLING 0.3f

typedef struct survey {
    float smallest;  /* size */
    float agility;   /* the most of lightness / size^2, which sets the highest frequency */
    float lightness; /* the most */
    float diffusion; /* the most of viscosity / size^2 */
    float least_modulus, last_modulus;
    float speed;
    motes_vec3 low, high;
} survey;

/* The speed of a fall through one size, on Earth, over the square root of 2. */
static float natural_speed(float size) {
    return sqrtf(MOTES_EARTH_GRAVITY * size);
}

static float bulk_speed(const motes_liquid *liquid) {
    uint32_t bins[SPEED_BINS] = {0}, bin = SPEED_BINS;
    for (uint32_t m = 0; m < liquid->count; m++) {
        bins[(motes_word_at(liquid->speeds, m) >> 21) % SPEED_BINS]++;
    }
    for (uint32_t faster = 0; faster <= liquid->count / OUTLIERS_IN;) {
        faster += bins[--bin];
    }
    float speed;
    motes_set_word(&speed, 0, bin << 21 | 1u << 20);
    return motes_min(speed, (float)MOTES_HUGE);
}

/* Also makes each viscosity dynamic. */
static survey survey_members(motes_liquid *liquid) {
    const motes_liquid_particles *p = &liquid->particles;
    survey s = {.smallest = INFINITY,
                .least_modulus = INFINITY,
                .speed = bulk_speed(liquid),
                .low = vec3_all(INFINITY),
                .high = vec3_all(-INFINITY)};
    liquid->largest = 0;
    for (uint32_t m = 0; m < liquid->count; m++) {
        const float size = p->size[m], diameter = motes_liquid_diameter(liquid, m);
        const float unit = diameter * natural_speed(diameter);
        const float own = motes_min(p->viscosity[m], MOST_VISCOSITY * unit);
        const float density =
            liquid->densities[m] / (p->lightness[m] > 0 ? liquid->time_scales[m] : 1);
        const float agility = p->lightness[m] / (size * size);
        p->viscosity[m] = (own + LEAST_VISCOSITY * unit) * density;
        /* Liquid does not slip, so by a wall it shears over one radius. */
        liquid->grips[m] =
            2 * (own + LEAST_WALL_VISCOSITY * unit) * density / (diameter * diameter);
        s.smallest = motes_min(size, s.smallest);
        liquid->largest = motes_max(size, liquid->largest);
        s.agility = motes_max(agility, s.agility);
        s.lightness = motes_max(p->lightness[m], s.lightness);
        s.diffusion = motes_max(p->viscosity[m] * agility, s.diffusion);
        s.least_modulus = motes_min(liquid->densities[m] * size, s.least_modulus);
        s.last_modulus = motes_max(agility > 0 ? liquid->moduli[m] : 0, s.last_modulus);
        s.low = vec3_min(VEC3_AT(p->position, m), s.low);
        s.high = vec3_max(VEC3_AT(p->position, m), s.high);
    }
    s.least_modulus *= MOTES_EARTH_GRAVITY * LEAST_DEPTH / HIGH_STRAIN;
    return s;
}

/* What newborn particles would need if they lay at rest, as deep as they are spread along their
 * kicks. A deep body of liquid that began softer would sink, stiffen and spring back. */
static float modulus_for_newborn(const motes_liquid *liquid, float dt) {
    const motes_liquid_particles *p = &liquid->particles;
    float low = INFINITY, high = -INFINITY, load = 0;
    motes_vec3 down = vec3_all(0);
    for (uint32_t m = 0; m < liquid->count; m++) {
        if (liquid->moduli[m] == 0 && p->lightness[m] > 0) {
            down = vec3_largest(down) > 0 ? down : vec3_unit(VEC3_AT(p->kick, m));
            const float depth = vec3_dot(down, VEC3_AT(p->position, m));
            low = motes_min(depth, low);
            high = motes_max(depth, high);
            load = motes_max(vec3_dot(down, VEC3_AT(p->kick, m)) / p->lightness[m], load);
        }
    }
    return load > 0 ? load / dt * (high - low) / HIGH_STRAIN : 0;
}

/* The highest speed of a solid that may reach the liquid in this step. */
static float speed_of_solids(const motes_solver *solver, const survey *s) {
    const motes_liquid *liquid = solver->liquid;
    float fastest = 0;
    for (uint32_t m = 0; m < solver->count; m++) {
        const motes_member *member = &solver->members[m];
        const float speed = vec3_length(member->body.velocity);
        motes_vec3 at = vec3_sub(VEC3_AT(solver->position, m), liquid->origin);
        motes_vec3 away = vec3_sub(at, vec3_min(vec3_max(at, s->low), s->high));
        if (vec3_largest(vec3_without(away, solver->locked_axis)) <
            member->radius + liquid->largest + speed * solver->dt) {
            fastest = motes_max(speed, fastest);
        }
    }
    return fastest;
}

typedef struct scaling {
    const motes_liquid *liquid;
    float share; /* of the step, in a substep */
} scaling;

static void scale_members(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const scaling *job = context;
    const motes_liquid *liquid = job->liquid;
    const motes_liquid_particles *p = &liquid->particles;
    const motes_liquid_params params = liquid->params;
    (void)task;
    for (size_t m = first; m < end; m++) {
        const float size = p->size[m], lightness = motes_max(p->lightness[m], MOTES_LEAST_FLOAT);
        VEC3_PUT(p->kick, m, vec3_scale(VEC3_AT(p->kick, m), job->share));
        p->viscosity[m] =
            motes_min(p->viscosity[m], MOST_DIFFUSION * size * size / params.substep / lightness);
        liquid->grips[m] = motes_min(liquid->grips[m] * params.substep, MOTES_MOST_MODULUS);
        p->swelling[m] = motes_min(
            SWELLING * natural_speed(size) / size * (params.substep * liquid->time_scales[m]), 1);
        p->strain[m] =
            motes_min(p->strain[m] * (liquid->moduli[m] / params.modulus), MOTES_YIELD_STRAIN);
        p->pressure[m] = p->strain[m] * params.modulus;
        motes_set_word(liquid->members, m, (uint32_t)m);
    }
}

static bool is_mixed(const motes_liquid *liquid) {
    const motes_liquid_particles *p = &liquid->particles;
    uint32_t differs = 0;
    for (uint32_t m = 0; m < liquid->count; m++) {
        differs |= (p->size[m] != p->size[0]) | (p->viscosity[m] != p->viscosity[0]);
    }
    return differs != 0;
}

void motes_liquid_prepare(motes_solver *solver, const motes_runner *runner) {
    motes_liquid *liquid = solver->liquid;
    const survey s = survey_members(liquid);
    const float speed = motes_max(speed_of_solids(solver, &s), s.speed), sound = speed / MOST_MACH;
    float modulus = motes_max(s.last_modulus, s.least_modulus);
    modulus = motes_max(modulus_for_newborn(liquid, solver->dt), modulus);
    modulus = motes_max(s.lightness > 0 ? sound * sound / s.lightness : 0, modulus);

    const float needed =
        solver->dt * motes_max(sqrtf(modulus * s.agility) / COURANT, s.diffusion / MOST_DIFFUSION);
    const uint32_t substeps =
        (uint32_t)ceilf(motes_min(motes_max(needed, LEAST_SUBSTEPS), MOST_SUBSTEPS));
    solver->substeps = substeps > solver->substeps ? substeps : solver->substeps;
    const float substep = solver->dt / (float)solver->substeps;
    const float agility = motes_max(s.agility, MOTES_LEAST_FLOAT);
    modulus = motes_min(modulus, COURANT * COURANT / (substep * substep * agility));
    modulus = motes_min(motes_max(modulus, MOTES_LEAST_FLOAT), MOTES_MOST_MODULUS);

    liquid->params = (motes_liquid_params){
        .substep = substep,
        .modulus = modulus,
        .damping = DAMPING / motes_max(substep * sqrtf(modulus * agility), 0.01f),
        .per_sum = 1 / liquid->shape.sum,
        .shear_gain = liquid->shape.shear_gain,
        .flat = solver->locked_axis >= 0};
    const float sorts = ceilf(motes_min(s.speed * solver->dt / (MOTES_LIQUID_TRAVEL * s.smallest),
                                        (float)solver->substeps));
    liquid->substeps_per_sort = (uint32_t)ceilf((float)solver->substeps / motes_max(sorts, 1));
    motes_parallel_loop(runner, liquid->count, 2 * (uint64_t)liquid->count, scale_members,
                        &(scaling){liquid, 1 / (float)solver->substeps});
    liquid->params.mixed = s.diffusion * substep > SAFE_DIFFUSION || is_mixed(liquid);
}

/* The strain that counts is the mean, weighted by itself, so spray does not thin it out. */
float motes_liquid_next_modulus(const motes_liquid *liquid, float dt) {
    const motes_liquid_particles *p = &liquid->particles;
    double sum = 0, squares = 0;
    for (uint32_t i = 0; i < liquid->count; i++) {
        const double strain = p->rest[i] < CROWDED && p->lightness[i] > 0 ? p->strain[i] : 0;
        sum += strain;
        squares += strain * strain;
    }
    const float strain = sum > 0 ? (float)(squares / sum) : 0;
    const float factor = strain > HIGH_STRAIN  ? motes_min(strain / HIGH_STRAIN, MOST_STIFFENING)
                         : strain < LOW_STRAIN ? 1 / (1 + SOFTENING * dt)
                                               : 1;
    float modulus = liquid->params.modulus * factor;
    motes_set_word(&modulus, 0, motes_word_at(&modulus, 0) & MOTES_MODULUS_BITS);
    return modulus;
}
