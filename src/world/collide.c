#include "world/collide.h"

#include "kernels/vec3.h"
#include "world/state.h"

enum {
    MAX_ROUNDS = 8 /* a particle that hits more often in one step stops at the last contact */
};

static void begin(motes_contacts *contacts, const motes_batch *batch,
                  const motes_dynamics *dynamics, const motes_lanes acceleration[3]) {
    contacts->count = batch->count;
    contacts->state = batch->state;
    contacts->radius = batch->radius;
    contacts->length = batch->length;
    memcpy(contacts->acceleration, acceleration, sizeof contacts->acceleration);
    contacts->wind_push = vec3_scale(dynamics->wind, 1 - dynamics->decay[0] * dynamics->decay[1]);
    contacts->lead = dynamics->method->lead;
    contacts->slack = 0;
    contacts->pressing_hits = contacts->lead > 0;
    memset(contacts->struck, 0, sizeof contacts->struck);
}

static void note_approaches(motes_impact *impacts, const motes_contacts *contacts) {
    for (uint32_t i = 0; i < contacts->count; i++) {
        if (motes_bit(contacts->hit, i)) {
            impacts[i].velocity = VEC3_AT(contacts->state.v, i);
        }
    }
}

static void note_contacts(motes_impact *impacts, const motes_contacts *contacts) {
    for (uint32_t i = 0; i < contacts->count; i++) {
        if (motes_bit(contacts->hit, i)) {
            impacts[i].position = VEC3_AT(contacts->from, i);
            impacts[i].normal = VEC3_AT(contacts->normal, i);
            impacts[i].remaining = contacts->remaining[i];
            impacts[i].collider = motes_word_at(contacts->surface, i);
        }
    }
}

static bool sweep_all(motes_contacts *contacts, const motes_world *world) {
    memset(contacts->hit, 0, sizeof contacts->hit);
    for (uint32_t c = 0; c < motes_count_of(world, MOTES_COLLIDERS); c++) {
        contacts->surface_index = c;
        world->kernels->sweep(&motes_collider_at(world, c)->surface, contacts);
    }
    uint64_t any = 0;
    for (int word = 0; word < MOTES_BATCH_WORDS; word++) {
        any |= contacts->hit[word];
    }
    return any != 0;
}

void motes_collide(motes_batch *batch, const motes_world *world, const motes_dynamics *dynamics,
                   const motes_lanes acceleration[3]) {
    motes_contacts contacts;
    begin(&contacts, batch, dynamics, acceleration);
    world->kernels->begin_contacts(&contacts, batch->dead);
    for (int round = 0; round < MAX_ROUNDS && sweep_all(&contacts, world); round++) {
        if (round == 0) {
            memcpy(batch->hit, contacts.hit, sizeof batch->hit);
        }
        bool noting = batch->impacts && round == 0;
        if (noting) {
            note_approaches(batch->impacts, &contacts);
        }
        contacts.last_round = round == MAX_ROUNDS - 1;
        world->kernels->respond(&contacts);
        if (noting) {
            note_contacts(batch->impacts, &contacts);
        }
        contacts.slack = -1;
    }
}
