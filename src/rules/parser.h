/* The state of reading a rule, and its errors.
 *
 * There is no syntax tree. The parser carries each statement out as it reads it, on terms of the
 * graph in place of numbers. It takes both branches of an `if`, each under a mask of the lanes that
 * would, and reads a loop's body or a function's again for every turn or call.
 *
 * After the first error it sees only the end of the text, so no caller has to check for one. */
#ifndef MOTES_RULES_PARSER_H
#define MOTES_RULES_PARSER_H

#include "rules/graph.h"
#include "rules/program.h"
#include "rules/tokens.h"

enum {
    MOTES_MAX_NESTING = 64,
    MOTES_MAX_VARIABLES = 512,    /* in scope at once */
    MOTES_LIBRARY_VARIABLES = 32, /* room beyond those for the arguments of its nested calls */
    MOTES_MAX_FUNCTIONS = 64,
    MOTES_MAX_ARGUMENTS = 8,
    MOTES_MAX_READING = 4000000 /* bytes, with loops and calls written out */
};

typedef enum motes_rule_type {
    MOTES_VOID,
    MOTES_BOOL,
    MOTES_INT,
    MOTES_FLOAT,
    MOTES_VEC2,
    MOTES_VEC3,
    MOTES_VEC4
} motes_rule_type;

/* The value of an expression. */
typedef struct motes_operand {
    motes_rule_type type;
    motes_term parts[4];
    motes_token start;
    motes_term *cells[4];  /* where each part is kept; null if it cannot be assigned to */
    const char *why_fixed; /* for that case, words to follow its name; may be null */
    motes_term owners;     /* the lanes that may read those cells again */
} motes_operand;

typedef struct motes_variable {
    motes_token name;
    motes_rule_type type;
    bool is_const;
    bool is_named; /* since its declaration */
    motes_term owners, parts[4];
} motes_variable;

typedef struct motes_function {
    motes_token name;
    const char *arguments; /* just after the opening bracket */
    motes_rule_type type, argument_types[MOTES_MAX_ARGUMENTS];
    uint32_t argument_count;
    uint32_t globals; /* how many variables came before it */
} motes_function;

/* The block itself, or the call that is being read. */
typedef struct motes_frame_of_call {
    const motes_function *function; /* null in the block itself, and in the library */
    uint32_t globals, first_local;  /* it sees none of the variables between these */
    uint32_t functions;             /* how many it sees */
    bool is_library, is_in_loop;
    bool surely_returns; /* by every way through the text so far */
    bool has_broken;     /* some lanes have left the present turn of the loop by `break` */
    motes_term returned, continued; /* the lanes that have */
    motes_term result[4];
} motes_frame_of_call;

/* The names that a world gives a rule. A parameter hides a later one of its name. */
typedef struct motes_rule_scope {
    const motes_parameter_def *const *parameters;
    bool *uses; /* set for each that the rule names */
    uint32_t parameter_count, channel_count;
    const char *channels[MOTES_MAX_CHANNELS];
} motes_rule_scope;

typedef struct motes_parser {
    motes_graph graph;
    const motes_rule_scope *scope;
    motes_rule_block block;
    const char *text;
    motes_token token; /* the next */
    const char *end_of_last;
    motes_status status;

    motes_term active; /* the lanes that take the present statement */
    uint32_t jumps;    /* counts each `break`, `continue` and `return` that some lanes took */
    uint32_t effects;  /* counts the assignments, and the calls that may have some */
    motes_frame_of_call frame;
    /* Reads a call from its opening bracket. A function's body holds expressions, so those cannot
     * name the module that does this. */
    motes_operand (*call)(struct motes_parser *parser, motes_token name);

    uint32_t nesting;
    size_t bytes_read;
    const char *library_call; /* the rule's own call that led into the library */
    const char *loop;         /* the one to blame for too long a rule, or null */
    bool is_loop_open;        /* its condition differs from one particle to the next */

    uint32_t variable_count, table_count;
    motes_term ports[MOTES_PORT_PARAMETER]; /* as the rule has left each that it may write */
    bool is_port_named[MOTES_PORT_PARAMETER];
    motes_table_source tables[MOTES_MAX_RULE_TABLES];
    motes_function functions[MOTES_MAX_FUNCTIONS];
    motes_variable variables[MOTES_MAX_VARIABLES + MOTES_LIBRARY_VARIABLES];
} motes_parser;

/* Reports a fault at a place in the text, unless there has been one. Gives a value to go on with.
 */
motes_operand motes_parse_fault(motes_parser *p, const char *at, const char *format, ...)
    MOTES_PRINTF(3, 4);

/* Makes the first token from `at` the next. */
void motes_parse_from(motes_parser *p, const char *at);

motes_token motes_parse_token(motes_parser *p);

/* Takes the next token if it is this one. */
bool motes_accept(motes_parser *p, const char *text);

/* The same, but anything else is a fault. */
void motes_expect(motes_parser *p, const char *text);

/* Reports that the next token is not what is `wanted`. */
motes_operand motes_unexpected(motes_parser *p, const char *wanted);

/* Counts a level of nesting, which the caller then takes off `nesting`. */
void motes_nest(motes_parser *p);

#endif
