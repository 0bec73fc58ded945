/* One compiled block of a rule: its instructions, and the values that it reads and writes. */
#ifndef MOTES_RULES_PROGRAM_H
#define MOTES_RULES_PROGRAM_H

#include "particles/attributes.h"

#include <motes/rules.h>

/* A port is one number that a rule reads or writes. Those of attributes are their components, but
 * for MOTES_C_BIRTH, MOTES_C_EXPIRY and MOTES_C_ORIENTATION, which stand for the age, the life and
 * the present orientation. */
typedef enum motes_port {
    MOTES_PORT_TIME = MOTES_COMPONENTS,
    MOTES_PORT_DT,
    MOTES_PORT_KEY, /* two integers that seed the emitter's random numbers */
    MOTES_PORT_NORMAL = MOTES_PORT_KEY + 2,
    MOTES_PORT_IMPACT_VELOCITY = MOTES_PORT_NORMAL + 3,
    MOTES_PORT_WORLD_ORIGIN = MOTES_PORT_IMPACT_VELOCITY + 3,
    MOTES_PORT_INSTANCE_POSITION = MOTES_PORT_WORLD_ORIGIN + 3,
    MOTES_PORT_INSTANCE_ROTATION = MOTES_PORT_INSTANCE_POSITION + 3,
    /* These two start at 0. */
    MOTES_PORT_ACCELERATION = MOTES_PORT_INSTANCE_ROTATION + 4,
    MOTES_PORT_KILL = MOTES_PORT_ACCELERATION + 3, /* 1 for a particle that is killed */
    MOTES_PORT_PARAMETER                           /* three for each that the rule can see */
} motes_port;

enum {
    MOTES_MAX_PARAMETERS = 256, /* of a world, or of an effect */
    MOTES_PORTS = MOTES_PORT_PARAMETER + 3 * 2 * MOTES_MAX_PARAMETERS,
    MOTES_MAX_RULE_TABLES = 64,
    /* The registers of a program share this many floats, on the stack. One that needs more than 32
     * takes fewer lanes than a batch at a time. */
    MOTES_REGISTER_FLOATS = 32 * MOTES_BATCH,
    MOTES_MAX_REGISTERS = MOTES_REGISTER_FLOATS / MOTES_GROUP
};

/* A curve or grid that instructions name. */
typedef struct motes_table_source {
    uint16_t parameter, part;
} motes_table_source;

typedef struct motes_program {
    uint32_t instruction_count; /* 0 for a block that is absent, or changes nothing */
    uint32_t input_count, output_count, register_count, table_count;
    uint32_t lanes; /* the most that it takes at a time; a multiple of MOTES_GROUP */
    uint32_t cost;  /* for each particle, in additions */
    /* Bits, by port. */
    uint64_t reads[(MOTES_PORT_PARAMETER + 63) / 64], writes[(MOTES_PORT_PARAMETER + 63) / 64];
    /* The attributes that it writes, but for the position and the velocity. */
    uint8_t attributes[MOTES_PRIVATE_ATTRIBUTE], attribute_count;
    float *constants;
    motes_instruction *instructions;
    uint16_t *ports; /* of the first registers: the inputs in rising order, and then the outputs */
    motes_table_source *tables;
    void *block;
    size_t block_size;
} motes_program;

static inline bool motes_any_port(const uint64_t *ports, int first, int count) {
    bool found = false;
    for (int port = first; port < first + count; port++) {
        found = found || motes_bit(ports, (size_t)port);
    }
    return found;
}

#endif
