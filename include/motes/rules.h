/* Rules are short programs in GLSL's syntax that give particles a behaviour of your own. They run a
 * vector at a time, and give the same bits everywhere. docs/rules.md describes the language.
 *
 * Add the channels and parameters that they name first, then the rules, and then an emitter whose
 * def has them as its `rules`. */
#ifndef MOTES_RULES_H
#define MOTES_RULES_H

#include <motes/particles.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MOTES_MAX_RULE_LENGTH 65536 /* bytes of text in one block */

typedef enum motes_parameter_type {
    MOTES_PARAMETER_FLOAT = 0, /* `value.x` */
    MOTES_PARAMETER_VEC3 = 1,  /* `value` */
    /* A rule calls these as functions. */
    MOTES_PARAMETER_CURVE = 2,      /* from a float to a float, by `curves[0]` */
    MOTES_PARAMETER_VEC3_CURVE = 3, /* from a float to a vec3, by all three */
    MOTES_PARAMETER_GRID = 4 /* from a point to the vector of `geometry`, centred at `value` */
} motes_parameter_type;

/* A value that rules read by its name. motes_animate gives keyframes to its "value". */
typedef struct motes_parameter_def {
    uint32_t size;
    uint32_t type; /* a motes_parameter_type. Default MOTES_PARAMETER_FLOAT */
    char name[32]; /* as for a channel, and unique in its world or effect */
    motes_vec3 value;
    uint32_t unused;
    motes_geometry geometry; /* a vector grid */
    /* Only that effect's rules see it. Its keyframes then follow each instance's clock, and an
     * instance may have a value of its own. Default {0} */
    motes_effect effect;
    motes_curve curves[3]; /* with at least one key, whose `at` may be any rising numbers */
} motes_parameter_def;

MOTES_API void motes_parameter_def_init(motes_parameter_def *def, size_t size);

/* `parameter` may be null. Errors: ARGUMENT, MEMORY. */
MOTES_API motes_status motes_parameter_add(motes_world *world, const motes_parameter_def *def,
                                           motes_parameter *parameter);

/* Finds one of the effect's parameters, or with {0} one of the world's. Errors: NOT_FOUND. */
MOTES_API motes_status motes_parameter_find(const motes_world *world, motes_effect effect,
                                            const char *name, motes_parameter *parameter);

/* The parameter at `place` in the order of adding, or {0} beyond the last. */
MOTES_API motes_parameter motes_world_parameter(const motes_world *world, uint32_t place);

/* Set def->size before reading. The name, type and effect cannot be changed. Neither call
 * allocates. Errors: ARGUMENT, NOT_FOUND. */
MOTES_API motes_status motes_parameter_get(const motes_world *world, motes_parameter parameter,
                                           motes_parameter_def *def);
MOTES_API motes_status motes_parameter_set(motes_world *world, motes_parameter parameter,
                                           const motes_parameter_def *def);

/* The value that an instance's particles read now: its own, or else the parameter's.
 * Errors: ARGUMENT, NOT_FOUND. */
MOTES_API motes_status motes_instance_get_parameter(const motes_world *world,
                                                    motes_instance instance,
                                                    motes_parameter parameter, motes_vec3 *value);

/* Errors: NOT_FOUND, STATE while some rules name it. */
MOTES_API motes_status motes_parameter_remove(motes_world *world, motes_parameter parameter);

/* The text of each block, or null. It is copied. */
typedef struct motes_rules_def {
    uint32_t size;
    const char *birth, *force, *step, *collision, *draw;
    /* They see this effect's parameters before the world's, and serve only its emitters.
     * Default {0} */
    motes_effect effect;
} motes_rules_def;

MOTES_API void motes_rules_def_init(motes_rules_def *def, size_t size);

/* Compiles the blocks. After a fault in one, motes_error_field() names it, and the message gives
 * the line and column, and quotes the line. Errors: ARGUMENT, MEMORY. */
MOTES_API motes_status motes_rules_add(motes_world *world, const motes_rules_def *def,
                                       motes_rules *rules);

/* Set def->size first. The texts last until the rules are removed, or a snapshot is restored.
 * Errors: ARGUMENT, NOT_FOUND. */
MOTES_API motes_status motes_rules_get(const motes_world *world, motes_rules rules,
                                       motes_rules_def *def);

/* 1 if any block may change this attribute, or for a MOTES_DRAW_ one, what is drawn of it. */
MOTES_API int motes_rules_write(const motes_world *world, motes_rules rules, uint32_t attribute);

/* Errors: NOT_FOUND, STATE while an emitter has them. */
MOTES_API motes_status motes_rules_remove(motes_world *world, motes_rules rules);

/* "birth", "force" and so on; null for an unknown value. */
MOTES_API const char *motes_rule_block_name(motes_rule_block block);

#ifdef __cplusplus
}
#endif
#endif
