/* The compiler of rules, and the programs that it makes. */
#include "fuzz/exercise.h"
#include "fuzz/readers.h"
#include "fuzz/sandbox.h"

#include <motes/motes.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add_names(motes_world *world) {
    static const char *const channels[] = {"heat", "home_x", "home_y", "home_z"};
    for (size_t i = 0; i < sizeof channels / sizeof *channels; i++) {
        uint32_t channel;
        EXPECT(motes_world_channel(world, channels[i], &channel) == MOTES_OK);
    }
    static const char *const names[] = {"gain", "target", "fade", "ramp"}; /* by type */
    for (uint32_t type = 0; type < sizeof names / sizeof *names; type++) {
        motes_parameter_def def;
        motes_parameter_def_init(&def, sizeof def);
        def.type = type;
        (void)snprintf(def.name, sizeof def.name, "%s", names[type]);
        def.value = (motes_vec3){1, 2, 3};
        def.curves[0] = def.curves[1] = def.curves[2] = (motes_curve){2, {0, 1}, {1, 0}};
        EXPECT(motes_parameter_add(world, &def, NULL) == MOTES_OK);
    }
}

/* Most of these hit the floor in their first steps. */
static void add_emitter(motes_world *world, motes_rules rules) {
    motes_emitter_def def;
    motes_emitter_def_init(&def, sizeof def);
    def.count = 3;
    def.rate = 90;
    def.position.y = 0.1f;
    def.velocity.min.y = -9;
    def.rules = rules;
    motes_emitter emitter;
    (void)succeeded(motes_emitter_add(world, &def, &emitter));
}

void fuzz_rules(const char *name, char *bytes, size_t size) {
    (void)name;
    char *text = calloc(size + 1, 1);
    EXPECT(text);
    memcpy(text, bytes, size);
    const motes_world_def host = sandbox_host();
    motes_world *world;
    EXPECT(motes_world_create(&host, &world) == MOTES_OK);
    add_names(world);
    bool has_compiled = false;
    for (int block = 0; block < MOTES_RULE_BLOCKS; block++) {
        motes_rules_def def;
        motes_rules_def_init(&def, sizeof def);
        const char **const texts[] = {&def.birth, &def.force, &def.step, &def.collision, &def.draw};
        *texts[block] = text;
        motes_rules rules;
        if (succeeded(motes_rules_add(world, &def, &rules))) {
            add_emitter(world, rules);
            has_compiled = true;
        } else if (strstr(motes_error_message(), "written out") ||
                   strstr(motes_error_message(), "constant bounds")) {
            break; /* it would take as long again to say the same of each block */
        }
    }
    free(text);
    if (!has_compiled) {
        motes_world_destroy(world);
        return;
    }
    motes_collider_def floor;
    motes_collider_def_init(&floor, sizeof floor);
    floor.type = MOTES_COLLIDER_PLANE;
    motes_collider collider;
    (void)succeeded(motes_collider_add(world, &floor, &collider));
    exercise(world);
}
