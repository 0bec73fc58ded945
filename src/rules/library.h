/* The functions that every rule can call. Most are written in the language itself, as an expression
 * in the arguments a to d. Only those can see a name that begins with an underscore. */
#ifndef MOTES_RULES_LIBRARY_H
#define MOTES_RULES_LIBRARY_H

#include "rules/parser.h"

/* A call takes the first row that fits its arguments. */
typedef struct motes_library_function {
    const char *name; /* null ends the table */
    /* A letter for each argument: b, i or f for a scalar, and 2, 3 or 4 for a vector. With g or v,
     * it may be a float or any vector. A function of g's acts on each part, and a scalar stands for
     * every part. All v's are of one type. */
    const char *signature;
    const char *body; /* null for an operation of the graph, which gives this type */
    int operation;
    motes_rule_type type;
} motes_library_function;

enum {
    /* In place of an operation: whether the argument is a constant. */
    MOTES_IS_KNOWN = MOTES_OPERATIONS
};

extern const motes_library_function motes_library[];

#endif
