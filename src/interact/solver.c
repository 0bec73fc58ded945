#include "interact/solver.h"

#include "platform/error.h"
#include "platform/memory.h"

enum {
    MOST_BODIES = 1 << 27
};

typedef enum stage {
    LEARN = 1, /* work out what this substep's forces and contacts have added */
    TRAVEL = 2,
    PUSH = 4 /* add that again, which is both the forces and the contacts' warm start */
} stage;

typedef struct turn {
    const motes_solver *solver;
    unsigned stages;
} turn;

static void *carve(char *block, size_t *used, size_t size) {
    void *part = block ? block + *used : NULL;
    *used += (size / MOTES_CACHE_LINE + 1) * MOTES_CACHE_LINE;
    return part;
}

static size_t lay_out(motes_solver *solver, char *block) {
    size_t used = 0, room = solver->room + (size_t)MOTES_GROUP;
    solver->members = carve(block, &used, room * sizeof(motes_member));
    for (int axis = 0; axis < 3; axis++) {
        solver->position[axis] = carve(block, &used, room * sizeof(float));
    }
    solver->body_of = carve(block, &used, room * sizeof(uint32_t));
    solver->member_of = carve(block, &used, room * sizeof(uint32_t));
    solver->bodies = carve(block, &used, room * sizeof(motes_body));
    solver->travel = carve(block, &used, room * sizeof(motes_travel));
    solver->pushes = carve(block, &used, room * sizeof(motes_body));
    return used;
}

motes_status motes_solver_grow(motes_solver *solver, const motes_allocator *allocator,
                               uint64_t room) {
    if (solver->block && room <= solver->room) {
        return MOTES_OK;
    }
    if (room > MOST_BODIES) {
        return motes_error_set(MOTES_ERROR_CAPACITY, "at most %d particles can touch or be linked",
                               MOST_BODIES);
    }
    motes_solver grown = {.room = (uint32_t)room};
    grown.block_size = lay_out(&grown, NULL);
    grown.block = motes_allocate(allocator, grown.block_size, 1, "the solver");
    if (!grown.block) {
        return MOTES_ERROR_MEMORY;
    }
    lay_out(&grown, grown.block);
    motes_solver_release(solver, allocator);
    *solver = grown;
    return MOTES_OK;
}

void motes_solver_release(motes_solver *solver, const motes_allocator *allocator) {
    motes_release(allocator, solver->block, solver->block_size, 1);
}

static void seat_bodies(void *context, uint64_t body, uint64_t end, uint32_t task) {
    motes_solver *solver = context;
    (void)task;
    for (; body < end; body++) {
        const motes_member *member = &solver->members[body];
        solver->body_of[body] = solver->member_of[body] = (uint32_t)body;
        solver->bodies[body] = member->body;
        solver->travel[body] = (motes_travel){0};
        solver->pushes[body] =
            (motes_body){.velocity = vec3_scale(member->kick, 1 / (float)solver->substeps)};
    }
}

/* Between PUSH and LEARN, `pushes` holds the bodies as they were before the push. */
static void turn_bodies(void *context, uint64_t first, uint64_t end, uint32_t task) {
    const turn *t = context;
    const motes_solver *solver = t->solver;
    (void)task;
    for (size_t b = first; b < end; b++) {
        float body[8], push[8];
        memcpy(body, &solver->bodies[b], sizeof body);
        memcpy(push, &solver->pushes[b], sizeof push);
        for (int k = 0; k < 8 && (t->stages & LEARN); k++) {
            push[k] = body[k] - push[k];
        }
        if (t->stages & TRAVEL) {
            solver->travel[b].way =
                vec3_along(solver->travel[b].way, solver->bodies[b].velocity, solver->substep);
        }
        for (int k = 0; k < 8 && (t->stages & PUSH); k++) {
            float before = body[k];
            body[k] += push[k];
            push[k] = before;
        }
        memcpy(&solver->bodies[b], body, sizeof body);
        memcpy(&solver->pushes[b], push, sizeof push);
    }
}

static void take_turn(const motes_solver *solver, const motes_runner *runner, unsigned stages) {
    motes_run_ranges(runner, solver->count, solver->count * (uint64_t)2, turn_bodies,
                     &(turn){solver, stages});
}

void motes_solver_step(motes_solver *solver, const motes_runner *runner,
                       const motes_constraints *others) {

    solver->substep = solver->length / (float)solver->substeps;
    motes_run_ranges(runner, solver->count, solver->count * (uint64_t)8, seat_bodies, solver);
    if (others) {
        others->prepare(others->context, solver);
    }
    for (uint32_t substep = 0; substep < solver->substeps; substep++) {
        if (others) {
            others->warm_start(others->context, solver);
        }
        take_turn(solver, runner, PUSH);
        take_turn(solver, runner, LEARN);
        if (others) {
            others->solve(others->context, solver);
        }
        take_turn(solver, runner, TRAVEL);
        if (others) {
            others->relax(others->context, solver);
        }
    }
    if (others) {
        others->store(others->context, solver);
    }
}
