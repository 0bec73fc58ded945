#include "step/emitter_state.h"

void motes_join_parent(motes_emitter_state *emitter) {
    if (emitter->parent && !emitter->sibling_link) {
        emitter->sibling_link = &emitter->parent->first_child;
        emitter->next_sibling = emitter->parent->first_child;
        emitter->parent->first_child = emitter;
        if (emitter->next_sibling) {
            emitter->next_sibling->sibling_link = &emitter->next_sibling;
        }
    }
}

void motes_leave_parent(motes_emitter_state *emitter) {
    if (emitter->sibling_link) {
        *emitter->sibling_link = emitter->next_sibling;
    }
    if (emitter->next_sibling) {
        emitter->next_sibling->sibling_link = emitter->sibling_link;
    }
    emitter->parent = emitter->next_sibling = NULL;
    emitter->sibling_link = NULL;
}
