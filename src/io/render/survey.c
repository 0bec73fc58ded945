#include "io/render/survey.h"

#include "io/scene/scene.h"

#include <stdlib.h>

enum {
    PEAK_SIZE = 8192,
    PEAK_TRIES = 12,
    SURVEY_SIZE = 8 * PEAK_SIZE,
    MAX_STEPS = 6000
};

static const double endless_seconds = 4;
static const double longest_life = 20;

/* Reads an evenly spread part of the particles. `phase` picks which part. */
static motes_status sample(const motes_world *world, uint64_t particles, size_t count,
                           uint64_t phase, motes_survey_sample *into) {
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.count = 1;
    for (size_t i = 0; i < count; i++) {
        const motes_column columns[] = {{MOTES_POSITION, 0, &into[i].position},
                                        {MOTES_VELOCITY, 0, &into[i].velocity},
                                        {MOTES_DRAW_RADIUS, 0, &into[i].radius}};
        query.first = (i * particles + phase % particles) / count;
        MOTES_TRY(motes_particles_read(world, &query, columns, MOTES_COUNT_OF(columns), NULL));
    }
    return MOTES_OK;
}

/* Looks after every step, so that no short burst slips by. */
static motes_status observe(const motes_world *world, double weight, uint64_t step, uint64_t steps,
                            motes_survey *survey) {
    motes_world_stats stats = {.size = sizeof stats};
    MOTES_TRY(motes_world_get_stats(world, &stats));
    const uint64_t alive = stats.particles;
    const uint64_t share = SURVEY_SIZE / (steps + 1);
    const size_t count = (size_t)(alive < share ? alive : share);
    const uint64_t phase = (step + 1) * 2654435761U;
    MOTES_TRY(sample(world, alive, count, phase, survey->samples + survey->count));
    survey->count += count;

    const double real = weight * (double)alive;
    const double most = survey->weight * (double)survey->peak_count;
    const bool is_due = step % (steps / PEAK_TRIES + 1) == 0;
    if (alive == 0 || real < (is_due ? 0.9 : 2) * most) {
        return MOTES_OK;
    }
    survey->peak_count = (size_t)(alive < PEAK_SIZE ? alive : PEAK_SIZE);
    survey->weight = real / (double)survey->peak_count;
    return sample(world, alive, survey->peak_count, phase, survey->peak);
}

static double in_world_seconds(const motes_emitter_def *def, double own) {
    return def->time_scale > 0 ? own / def->time_scale : 0;
}

/* When it has begun to do all that it will. */
static double last_start(const motes_scene_emitter *emitter) {
    const motes_emitter_def *def = &emitter->def;
    double start = def->start;
    for (int i = 0; i < MOTES_MAX_BURSTS; i++) {
        start = fmax(start, def->bursts[i].time + 2 * def->bursts[i].interval);
    }
    start = in_world_seconds(def, start);
    for (const motes_scene_track *track = emitter->object.item.tracks; track; track = track->next) {
        start = fmax(start, track->keyframes[track->count - 1].time);
    }
    return start;
}

/* Long enough for each family's last start and lives, or a few seconds of those that never die. */
static double seconds_to_watch(const motes_scene *scene) {
    double seconds = 0;
    for (const motes_scene_emitter *last = scene->first_emitter; last; last = last->next) {
        double start = 0;
        double lives = 0;
        for (const motes_scene_emitter *e = last; e && lives < longest_life; e = e->parent) {
            start = fmax(start, last_start(e));
            lives += isinf(e->def.life.max) ? endless_seconds
                                            : in_world_seconds(&e->def, e->def.life.max);
        }
        seconds = fmax(seconds, start + fmin(lives, longest_life));
    }
    const motes_scene_effect *effects = scene->effects.items;
    for (size_t i = 0; i < scene->effects.count; i++) {
        if (effects[i].time_scale > 0) {
            const double own = effects[i].delay.max + seconds_to_watch(effects[i].scene);
            seconds = fmax(seconds, own / effects[i].time_scale);
        }
    }
    return seconds;
}

static motes_status watch(motes_world *world, double weight, uint64_t steps, motes_survey *survey) {
    MOTES_TRY(observe(world, weight, 0, steps, survey));
    for (uint64_t step = 1; step <= steps; step++) {
        MOTES_TRY(motes_world_step(world, 1));
        MOTES_TRY(observe(world, weight, step, steps, survey));
    }
    return MOTES_OK;
}

static motes_status survey_scene(const motes_scene *scene, motes_survey *survey) {
    double rate = (double)scene->time.step_rate.numerator / scene->time.step_rate.denominator;
    double steps = fmin(ceil(seconds_to_watch(scene) * rate), MAX_STEPS);
    motes_world *world;
    double weight;
    MOTES_TRY(motes_scene_create_thinned(scene, PEAK_SIZE, steps / rate, &world, &weight));
    motes_status status = watch(world, weight, (uint64_t)steps, survey);
    motes_world_destroy(world);
    return status;
}

static motes_status fit(const motes_scene *scene, const motes_world *world,
                        motes_framing *framing) {
    motes_survey survey = {.samples =
                               malloc(sizeof(motes_survey_sample) * (SURVEY_SIZE + PEAK_SIZE))};
    MOTES_REQUIRE_MEMORY(survey.samples, "the camera");
    survey.peak = survey.samples + SURVEY_SIZE;
    motes_status status = scene ? survey_scene(scene, &survey) : observe(world, 1, 0, 0, &survey);
    if (status == MOTES_OK) {
        status = motes_framing_fit(scene ? &scene->render : &motes_default_render_settings, &survey,
                                   framing);
    }
    free(survey.samples);
    return status;
}

motes_status motes_framing_for_scene(const motes_scene *scene, motes_framing *framing) {
    return fit(scene, NULL, framing);
}

motes_status motes_framing_for_world(const motes_world *world, motes_framing *framing) {
    return fit(NULL, world, framing);
}
