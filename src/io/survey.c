/* Gathers the particles that a camera is fitted to. */
#include "io/camera.h"
#include "io/scene.h"

#include <math.h>
#include <stdlib.h>

enum {
    SNAPSHOTS = 12,
    SNAPSHOT_SIZE = 8192,
    MAX_STEPS = 6000
};

static const double least_seconds = 4;
static const double most_seconds = 20;

/* Adds an evenly spread part of the world's particles. */
static motes_status take_snapshot(const motes_world *world, double weight, motes_survey *survey) {
    motes_world_stats stats = {.size = sizeof stats};
    MOTES_TRY(motes_world_get_stats(world, &stats));
    size_t count = stats.particles < SNAPSHOT_SIZE ? (size_t)stats.particles : SNAPSHOT_SIZE;
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.count = 1;
    for (size_t i = 0; i < count; i++) {
        motes_mote *mote = &survey->motes[survey->count + i];
        const motes_column columns[] = {{MOTES_POSITION, 0, &mote->position},
                                        {MOTES_VELOCITY, 0, &mote->velocity}};
        query.first = i * stats.particles / count;
        MOTES_TRY(motes_particles_read(world, &query, columns, MOTES_COUNT_OF(columns), NULL));
    }
    if (count > 0 && count >= survey->fullest_count) {
        survey->fullest_first = survey->count;
        survey->fullest_count = count;
        survey->weight = weight * (double)stats.particles / (double)count;
    }
    survey->count += count;
    return MOTES_OK;
}

/* Long enough for the longest life, or for a few seconds of particles that never die. */
static double seconds_to_watch(const motes_scene *scene) {
    const motes_scene_emitter *emitters = scene->emitters.items;
    double seconds = 0;
    for (size_t i = 0; i < scene->emitters.count; i++) {
        const motes_emitter_def *def = &emitters[i].def;
        bool dies = isfinite(def->life.max) && def->time_scale > 0;
        seconds = fmax(seconds, dies ? def->life.max / def->time_scale : least_seconds);
    }
    return fmin(seconds, most_seconds);
}

static motes_status watch(motes_world *world, double weight, uint64_t steps, double seconds,
                          motes_survey *survey) {
    MOTES_TRY(motes_world_reserve(world, seconds));
    for (uint64_t i = 0, done = 0; i < SNAPSHOTS; i++) {
        uint64_t due = i * steps / (SNAPSHOTS - 1);
        MOTES_TRY(motes_world_step(world, due - done));
        MOTES_TRY(take_snapshot(world, weight, survey));
        done = due;
    }
    return MOTES_OK;
}

static motes_status survey_scene(const motes_scene *scene, motes_survey *survey) {
    double rate = (double)scene->time.step_rate.numerator / scene->time.step_rate.denominator;
    double steps = fmin(ceil(seconds_to_watch(scene) * rate), MAX_STEPS);
    motes_world *world;
    double weight;
    MOTES_TRY(motes_scene_create_thinned(scene, SNAPSHOT_SIZE, steps / rate, &world, &weight));
    motes_status status = watch(world, weight, (uint64_t)steps, steps / rate, survey);
    motes_world_destroy(world);
    return status;
}

static motes_status frame(const motes_scene *scene, const motes_world *world,
                          motes_camera *camera) {
    motes_survey survey = {.motes = malloc(sizeof(motes_mote) * SNAPSHOTS * SNAPSHOT_SIZE)};
    if (!survey.motes) {
        return MOTES_FAIL_MEMORY("the camera");
    }
    motes_status status = scene ? survey_scene(scene, &survey) : take_snapshot(world, 1, &survey);
    if (status == MOTES_OK) {
        status =
            motes_camera_fit(scene ? &scene->preview : &motes_default_preview, &survey, camera);
    }
    free(survey.motes);
    return status;
}

motes_status motes_camera_for_scene(const motes_scene *scene, motes_camera *camera) {
    return frame(scene, NULL, camera);
}

motes_status motes_camera_for_world(const motes_world *world, motes_camera *camera) {
    return frame(NULL, world, camera);
}
