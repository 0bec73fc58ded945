#include "rules/compile.h"

#include "base/memory.h"
#include "rules/assemble.h"
#include "rules/calls.h"
#include "rules/statements.h"

static bool has_changed(motes_parser *p, uint32_t first, uint32_t count) {
    bool changed = false;
    for (uint32_t port = first; port < first + count; port++) {
        changed = changed ||
                  (p->is_port_named[port] ? p->ports[port] != motes_graph_input(&p->graph, port)
                                          : p->ports[port] != MOTES_TERM_ZERO);
    }
    return changed;
}

/* An acceleration or an orientation has all its parts among the outputs, or none. */
static uint32_t list_outputs(motes_parser *p, motes_rule_output *outputs) {
    uint32_t count = 0;
    for (uint32_t port = 0, width; port < MOTES_PORT_PARAMETER; port += width) {
        width = port == MOTES_PORT_ACCELERATION ? 3 : port == MOTES_C_ORIENTATION ? 4 : 1;
        for (uint32_t part = 0; part < width && has_changed(p, port, width); part++) {
            outputs[count++] = (motes_rule_output){port + part, p->ports[port + part]};
        }
    }
    return count;
}

/* A spin comes before an orientation, which a change of spin would otherwise round. */
static void list_attributes(motes_program *program) {
    for (uint32_t attribute = MOTES_PRIVATE_ATTRIBUTE; attribute-- > MOTES_VELOCITY + 1;) {
        const motes_attribute_info *info = &motes_attributes[attribute];
        if (info->is_stored &&
            motes_any_port(program->writes, (int)info->component, (int)info->words)) {
            program->attributes[program->attribute_count++] = (uint8_t)attribute;
        }
    }
}

static motes_status translate(motes_parser *p, motes_program *program) {
    motes_parse_from(p, p->text);
    motes_parse_block(p);
    motes_parse_from(p, p->end_of_last); /* which looks at the limits once more */
    motes_rule_output outputs[MOTES_PORT_PARAMETER];
    const uint32_t count = p->status == MOTES_OK ? list_outputs(p, outputs) : 0;
    if (count == 0) {
        return p->status;
    }
    program->table_count = p->table_count;
    const motes_status status = motes_assemble(&p->graph, outputs, count, program);
    if (status == MOTES_ERROR_CAPACITY) {
        motes_parse_fault(
            p, motes_token_from(p->text).at,
            "the rule is over the limit of %d numbers in use at once, or of %d constants",
            MOTES_MAX_REGISTERS, MOTES_CONSTANT - 1);
        return p->status;
    }
    if (status == MOTES_OK) {
        memcpy(program->tables, p->tables, p->table_count * sizeof *p->tables);
        list_attributes(program);
    }
    return status;
}

motes_status motes_compile(const char *text, motes_rule_block block, const motes_rule_scope *scope,
                           const motes_allocator *allocator, motes_program *program) {
    motes_parser *p = motes_allocate(allocator, 1, sizeof *p, "a rule");
    if (!p) {
        return MOTES_ERROR_MEMORY;
    }
    memset(p, 0, offsetof(motes_parser, tables));
    motes_graph_init(&p->graph, allocator);
    p->scope = scope;
    p->block = block;
    p->text = text;
    p->active = MOTES_TERM_TRUE;
    p->call = motes_parse_call;
    const motes_status status =
        p->graph.status == MOTES_OK ? translate(p, program) : p->graph.status;
    motes_graph_release(&p->graph);
    motes_release(allocator, p, 1, sizeof *p);
    return status;
}

void motes_program_release(motes_program *program, const motes_allocator *allocator) {
    motes_release(allocator, program->block, program->block_size, 1);
}
