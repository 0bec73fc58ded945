#include "persist/navigation.h"

#include "objects/navigation_settings.h"
#include "world/navigation.h"
#include "world/state.h"

#define ANY(number, name) MOTES_UNCHECKED(number, motes_navigation, name)
#define PLACE(number, name) MOTES_STORED(number, motes_navigation, name, FLOATS, -FLT_MAX, FLT_MAX)

static const motes_property fields[] = {ANY(1, next_row),
                                        ANY(2, navigator.state.doors),
                                        ANY(3, navigator.state.epoch),
                                        ANY(4, navigator.state.next_field),
                                        ANY(5, navigator.state.search.goal.triangle),
                                        PLACE(6, navigator.state.search.goal.at),
                                        ANY(7, navigator.state.search.walker.triangle),
                                        PLACE(8, navigator.state.search.walker.at),
                                        ANY(9, navigator.state.search.visited),
                                        {0}};

static void put_section(motes_byte_writer *out, const void *subject) {
    const motes_navigation *navigation = subject;
    const motes_navigator *nav = &navigation->navigator;
    motes_put_fields(out, motes_navigation_properties, &navigation->def);
    motes_put_fields(out, fields, navigation);
    motes_put(out, nav->accounts, nav->mesh->count * sizeof *nav->accounts);
}

void motes_put_navigation(motes_byte_writer *out, const motes_world *world) {
    if (world->context.navigation) {
        motes_put_section(out, MOTES_SECTION_NAVIGATION, put_section, world->context.navigation);
    }
}

static motes_status check_state(const motes_saved_navigation *saved, uint32_t triangles) {
    const motes_route_state *state = &saved->record.navigator.state;
    const uint32_t field_count = motes_navigator_fields(triangles);
    /* MOTES_NAV_NONE wraps round to 0. */
    bool good = state->next_field < field_count && state->search.goal.triangle + 1 <= triangles &&
                state->search.walker.triangle + 1 <= triangles;
    for (size_t t = 0; t < triangles; t++) {
        uint32_t account;
        memcpy(&account, saved->accounts.at + t * sizeof account, sizeof account);
        good &= account < MOTES_HAS_FIELD + field_count;
    }
    return good ? MOTES_OK : motes_refuse("navigation", "state", "does not fit its surface");
}

motes_status motes_take_navigation(motes_bytes *from, motes_world *view, const motes_world *live,
                                   motes_saved_navigation *saved) {
    view->context.navigation = NULL;
    if (!motes_next_is(from, MOTES_SECTION_NAVIGATION)) {
        return MOTES_OK;
    }
    motes_bytes body;
    const motes_navmesh *mesh;
    motes_navigation *record = memset(&saved->record, 0, sizeof saved->record);
    MOTES_TRY(motes_take_section(from, MOTES_SECTION_NAVIGATION, &body));
    MOTES_TRY(motes_take_def(&body, motes_navigation_properties, &record->def, sizeof record->def));
    MOTES_TRY(motes_check_navigation(&view->context, &record->def, &mesh));
    MOTES_TRY(motes_take_state(&body, fields, record));
    MOTES_TRY(motes_take_span(&body, mesh->count * sizeof(uint32_t), &saved->accounts));
    MOTES_TRY(motes_take_end(&body));
    MOTES_TRY(check_state(saved, mesh->count));
    motes_navigation *old = live->context.navigation;
    view->context.navigation = old && old->navigator.mesh == mesh
                                   ? old
                                   : motes_navigation_new(&view->context.allocator, mesh);
    return view->context.navigation ? MOTES_OK : MOTES_ERROR_MEMORY;
}

void motes_fill_navigation(motes_world *view, const motes_saved_navigation *saved) {
    motes_navigation *navigation = view->context.navigation;
    if (navigation) {
        navigation->def = saved->record.def;
        navigation->next_row = saved->record.next_row;
        navigation->obstacles = 0;
        navigation->routes = navigation->navigator.work = 0;
        navigation->navigator.state = saved->record.navigator.state;
        memcpy(navigation->navigator.accounts, saved->accounts.at, saved->accounts.left);
        motes_navigator_resume(&navigation->navigator);
    }
}
