#include "cli/loaded_scene.h"
#include "cli/util/process.h"
#include "cli/util/report.h"
#include "io/util/names.h"

#include <motes/io/checkpoint.h>
#include <motes/particles.h>

#include <inttypes.h>
#include <strings.h>

enum {
    MOST_STEPS_AT_ONCE = 16
};

static motes_status pick_isa(const char *name, uint32_t *isa) {
    motes_names available = {.typed = name};
    bool known = false;
    for (uint32_t i = 0; motes_isa_name((motes_isa)i); i++) {
        bool matches = strcasecmp(name, motes_isa_name((motes_isa)i)) == 0;
        known |= matches;
        if (i == MOTES_ISA_AUTO || motes_isa_available((motes_isa)i)) {
            if (matches) {
                *isa = i;
                return MOTES_OK;
            }
            motes_names_add(&available, motes_isa_name((motes_isa)i));
        }
    }
    return MOTES_FAIL(MOTES_ERROR_ARGUMENT, "--isa %s: %s (available: %s)", name,
                      known ? "this CPU or build cannot run it" : "unknown instruction set",
                      available.list);
}

motes_status motes_parse_scene_options(motes_loaded_scene *loaded, const motes_command *command,
                                       int argc, char **argv, const motes_option *own) {
    uint64_t threads = 0;
    const char *isa = "auto";
    const motes_option shared[] = {
        {"set", "KEY=VALUE", "Change the scene, as in emitters.0.count=1000; may repeat",
         .texts = &loaded->overrides},
        {"threads", "N", "Threads to step on (default 0: every CPU allowed)", 0, MOTES_MAX_THREADS,
         .count = &threads},
        {"isa", "NAME", "auto (default), avx512, avx2, sse2, neon or scalar", .text = &isa,
         .suggestions = "auto avx512 avx2 sse2 neon scalar"},
        {0},
    };
    MOTES_TRY(motes_parse_options(command, argc, argv, own, shared, &loaded->path));
    motes_world_def_init(&loaded->host, sizeof loaded->host);
    loaded->host.threads = (uint32_t)threads;
    return pick_isa(isa, &loaded->host.isa);
}

motes_status motes_load_scene_file(motes_loaded_scene *loaded) {
    return motes_scene_load(loaded->path, loaded->overrides.items, loaded->overrides.count,
                            &loaded->scene);
}

static motes_status adopt_world(motes_loaded_scene *loaded) {
    MOTES_TRY(motes_world_set_profiling(loaded->world, loaded->profile));
    motes_time_def_init(&loaded->time, sizeof loaded->time);
    return motes_world_get_time(loaded->world, &loaded->time);
}

motes_status motes_create_world_for(motes_loaded_scene *loaded) {
    MOTES_TRY(motes_scene_create_world(loaded->scene, &loaded->host, &loaded->world));
    return adopt_world(loaded);
}

motes_status motes_resume_world_for(motes_loaded_scene *loaded, const char *checkpoint) {
    MOTES_TRY(motes_checkpoint_load(checkpoint, loaded->scene, &loaded->host, &loaded->world));
    return adopt_world(loaded);
}

void motes_loaded_scene_release(motes_loaded_scene *loaded) {
    motes_world_destroy(loaded->world);
    motes_scene_destroy(loaded->scene);
    loaded->world = NULL;
    loaded->scene = NULL;
}

motes_status motes_reserve_for_steps(const motes_loaded_scene *loaded, double steps) {
    const motes_ratio rate = loaded->time.step_rate;
    return motes_world_reserve(loaded->world, steps * ((double)rate.denominator / rate.numerator));
}

motes_status motes_step_some(const motes_loaded_scene *loaded, uint64_t *steps_left) {
    const uint64_t steps = *steps_left < MOST_STEPS_AT_ONCE ? *steps_left : MOST_STEPS_AT_ONCE;
    MOTES_TRY(motes_check_interruption());
    *steps_left -= steps;
    return motes_world_step(loaded->world, steps);
}

motes_world_stats motes_stats_of(const motes_world *world) {
    motes_world_stats stats = {.size = sizeof stats};
    (void)motes_world_get_stats(world, &stats); /* it fails only for bad arguments */
    return stats;
}

uint64_t motes_count_at(const motes_world *world, double alpha) {
    motes_query query;
    motes_query_init(&query, sizeof query);
    query.count = UINT64_MAX;
    query.alpha = alpha;
    query.alive = MOTES_ALIVE_AT_ALPHA;
    uint64_t count = 0;
    (void)motes_particles_count(world, &query, &count); /* it fails only for bad arguments */
    return count;
}

motes_summary motes_summarize(const motes_world *world) {
    return (motes_summary){motes_stats_of(world), motes_world_hash(world), motes_profile_of(world)};
}

void motes_warn_of_losses(motes_world_stats stats) {
    if (stats.refused > 0) {
        motes_warn("%" PRIu64 " births were refused for lack of room; raise or remove `capacity`",
                   stats.refused);
    }
    if (stats.non_finite > 0) {
        motes_warn("%" PRIu64 " particles turned non-finite and were removed; try weaker forces or "
                   "a higher time.step_rate",
                   stats.non_finite);
    }
}

void motes_report_summary(const motes_summary *summary) {
    const motes_world_stats stats = summary->stats;
    motes_report_count("steps", stats.steps);
    motes_report_count("particles", stats.particles);
    motes_report_count("born", stats.born);
    motes_report_count("refused", stats.refused);
    motes_report_count("non_finite", stats.non_finite);
    motes_report_hash("hash", summary->hash);
    motes_report_text("isa", motes_isa_name((motes_isa)stats.isa));
    motes_report_count("threads", stats.threads);
}
