/* The world's forces and colliders, boiled down to the constants of one emitter's step. */
#ifndef MOTES_WORLD_DYNAMICS_H
#define MOTES_WORLD_DYNAMICS_H

#include "kernels/kernels.h"

#include <motes/world.h>

enum {
    MOTES_SNAP_PERIOD = 64 /* tiny velocities are snapped after each step that is a multiple */
};

/* How an integrator is made of kicks and a drift. */
typedef struct motes_method {
    motes_scheme scheme;
    float earlier[2], later[2]; /* of the kicks before and after the drift, as in motes_kick_span */
    float lead;                 /* as in motes_contacts */
    bool remembers;             /* needs the length of the previous step */
} motes_method;

typedef struct motes_dynamics {
    uint64_t revision; /* the world's, when these were worked out; 0 for out of date */
    const motes_method *method;
    motes_emitter emitter;
    uint64_t layers;
    float length;
    float gravity[3];
    float drag;
    motes_vec3 wind;
    float decay[2], gain[2]; /* of the two kicks, in a step of `length` after another */
    bool has_fields;
    bool has_brakes; /* speed limits, or drags that are not summed in `drag` */
    bool collides;
    bool catches; /* some collider sticks or kills */
    bool kills;
    bool colliders_change; /* some collider moves or has keys to come */
    bool has_bounded, has_sheets;
    uint32_t first_unbounded, end_unbounded; /* every plane and container is between these places */
    float max_radius;
    motes_box clear; /* around the emitter; no path inside it comes near a bounded collider */
    bool fenced;     /* nor does one inside `fence` come near any collider */
    bool glides;     /* the register-resident kernel can take particles that hit nothing */
    bool skims;      /* and another can take those that bounce off the first still plane */
    motes_glide glide;
    motes_fence fence;
    motes_skim skim;
} motes_dynamics;

/* What the wind adds to a resting particle's velocity in a step. */
static inline motes_vec3 motes_wind_push(const motes_dynamics *dynamics) {
    return vec3_scale(dynamics->wind, 1 - dynamics->decay[0] * dynamics->decay[1]);
}

const motes_method *motes_method_of(motes_integrator integrator);

/* Only what depends on the forces and `length`, for the present step or one to come. */
void motes_dynamics_derive_forces(motes_dynamics *dynamics, const motes_world *world,
                                  uint64_t step);

void motes_dynamics_derive(motes_dynamics *dynamics, const motes_world *world,
                           motes_emitter emitter, uint64_t layers, float length, float max_radius);

/* Brings an emitter's own up to date. */
struct motes_source;
void motes_source_derive(const motes_world *world, struct motes_source *source);

#endif
