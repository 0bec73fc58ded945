#include "cli/play/event_log.h"
#include "cli/util/report.h"
#include "io/scene/scene.h"
#include "io/util/instance_number.h"

#include <motes/events.h>

#include <inttypes.h>
#include <string.h>

enum {
    BATCH = 256
};

static bool has_instances(const motes_event_log *log) {
    return log->scene && log->scene->effects.count > 0;
}

static bool hears_contacts(const motes_scene *scene) {
    const motes_scene_emitter *emitter = scene->first_listed;
    while (emitter && !(emitter->def.events & MOTES_EVENT_CONTACT)) {
        emitter = emitter->next_listed;
    }
    return emitter != NULL;
}

motes_status motes_event_log_open(motes_event_log *log) {
    if (log->path) {
        log->has_contacts = log->scene && hears_contacts(log->scene);
        MOTES_TRY(motes_output_open(&log->output, log->path));
        (void)fputs("time,kind,id,emitter,collider,x,y,z,nx,ny,nz,vx,vy,vz", log->output.file);
        (void)fputs(has_instances(log) ? ",instance" : "", log->output.file);
        (void)fputs(log->has_contacts ? ",other,other_emitter,speed\n" : "\n", log->output.file);
    }
    return MOTES_OK;
}

/* Quoted, and with an apostrophe before what a spreadsheet would take for a formula. */
static void write_name(const motes_event_log *log, uint64_t handle) {
    FILE *file = log->output.file;
    const char *name = motes_scene_name(log->scene, handle);
    if (!name) {
        (void)(handle ? fprintf(file, ",%" PRIu64, handle) : fputc(',', file));
        return;
    }
    (void)fputs(strchr("=+-@\t\r", name[0]) ? ",\"'" : ",\"", file);
    for (; *name; name++) {
        (void)(*name == '"' ? fputs("\"\"", file) : fputc(*name, file));
    }
    (void)fputc('"', file);
}

static void write_event(const motes_event_log *log, const motes_event *event) {
    static const char *const kinds[] = {
        [MOTES_EVENT_BIRTH] = "birth",     [MOTES_EVENT_COLLISION] = "collision",
        [MOTES_EVENT_DEATH] = "death",     [MOTES_EVENT_CONTACT] = "contact",
        [MOTES_EVENT_ARRIVAL] = "arrival", [MOTES_EVENT_UNREACHABLE] = "unreachable"};
    (void)fprintf(log->output.file, "%.15g,%s,%" PRIu64, event->time, kinds[event->kind],
                  event->id);
    write_name(log, event->emitter.id);
    write_name(log, event->collider.id);
    const motes_vec3 vectors[] = {event->position, event->normal, event->velocity};
    for (size_t i = 0; i < MOTES_COUNT_OF(vectors); i++) {
        (void)fprintf(log->output.file, ",%.9g,%.9g,%.9g", (double)vectors[i].x,
                      (double)vectors[i].y, (double)vectors[i].z);
    }
    if (has_instances(log)) {
        (void)fprintf(log->output.file, ",%" PRIu64, motes_instance_number(event->instance.id));
    }
    if (event->kind == MOTES_EVENT_CONTACT) {
        (void)fprintf(log->output.file, ",%" PRIu64, event->other);
        write_name(log, event->other_emitter.id);
        (void)fprintf(log->output.file, ",%.9g", (double)event->speed);
    } else if (log->has_contacts) {
        (void)fputs(",,,", log->output.file);
    }
    (void)fputc('\n', log->output.file);
}

motes_status motes_event_log_add(motes_event_log *log, motes_world *world) {
    for (uint64_t count = BATCH; log->path && count == BATCH;) {
        motes_event events[BATCH];
        uint64_t lost;
        MOTES_TRY(motes_events_take(world, events, sizeof *events, BATCH, &count, &lost));
        for (uint64_t i = 0; i < count; i++) {
            write_event(log, &events[i]);
        }
        log->written += count;
        log->lost += lost;
        MOTES_TRY(motes_output_check(&log->output));
    }
    return MOTES_OK;
}

void motes_event_log_warn(const motes_event_log *log) {
    if (log->lost > 0) {
        motes_warn("%" PRIu64 " events found the buffer full; raise `event_capacity`", log->lost);
    } else if (log->path && log->written == 0) {
        motes_warn("there were no events; an emitter reports those that its `events` lists");
    }
}
