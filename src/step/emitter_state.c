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

void motes_join_effect(motes_emitter_state *emitter) {
    motes_emitter_state **link = &emitter->effect->first_emitter;
    while (*link && *link != emitter) {
        link = &(*link)->next_in_effect;
    }
    *link = emitter;
}

void motes_leave_effect(motes_emitter_state *emitter) {
    motes_emitter_state **link = &emitter->effect->first_emitter;
    while (*link != emitter) {
        link = &(*link)->next_in_effect;
    }
    *link = emitter->next_in_effect;
}
