#include "cli/loaded_scene.h"
#include "cli/util/process.h"
#include "cli/util/report.h"
#include "io/util/names.h"

#include <motes/io/checkpoint.h>
#include <motes/particles.h>

#include <motes/rules.h>

#include <inttypes.h>
#include <stdio.h>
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
    return (motes_summary){.stats = motes_stats_of(world),
                           .hash = motes_world_hash(world),
                           .profile = motes_profile_of(world)};
}

void motes_blame_rules(motes_summary *summary, const motes_world *world, const motes_scene *scene,
                       void (*sum)(uint64_t *counts, size_t count)) {
    motes_emitter emitter;
    for (uint32_t place = 0;
         summary->stats.non_finite > 0 && (emitter = motes_world_emitter(world, place)).id != 0;
         place++) {
        motes_emitter_stats stats = {.size = sizeof stats};
        (void)motes_emitter_get_stats(world, emitter, &stats); /* it fails only for bad arguments */
        if (sum) {
            sum(stats.rule_faults, MOTES_RULE_BLOCKS);
        }
        for (int block = 0; block < MOTES_RULE_BLOCKS && summary->fault_count < MOTES_LISTED_FAULTS;
             block++) {
            motes_rule_fault *fault = &summary->faults[summary->fault_count];
            const char *name = motes_scene_name(scene, emitter.id);
            *fault = (motes_rule_fault){"", motes_rule_block_name((motes_rule_block)block),
                                        stats.rule_faults[block]};
            (void)(name ? snprintf(fault->emitter, sizeof fault->emitter, "%s", name)
                        : snprintf(fault->emitter, sizeof fault->emitter, "%" PRIu32, place));
            summary->fault_count += fault->particles > 0;
        }
    }
}

void motes_warn_of_losses(const motes_summary *summary) {
    motes_world_stats stats = summary->stats;
    for (const motes_rule_fault *f = summary->faults; f < summary->faults + summary->fault_count;
         f++) {
        motes_warn("the %s rule of emitter '%s' gave %" PRIu64 " particles a value that is not "
                   "finite, and they were removed; look for a division by 0, the root or "
                   "logarithm of a negative number, or a `life` that is endless",
                   f->block, f->emitter, f->particles);
        stats.non_finite -= f->particles < stats.non_finite ? f->particles : stats.non_finite;
    }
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
    if (summary->fault_count > 0) {
        motes_report_open("rule_faults", '[');
        for (const motes_rule_fault *f = summary->faults;
             f < summary->faults + summary->fault_count; f++) {
            char text[sizeof f->emitter + 64];
            (void)snprintf(text, sizeof text, "%.63s.rules.%s (%" PRIu64 ")", f->emitter, f->block,
                           f->particles);
            motes_report_text(NULL, text);
        }
        motes_report_close();
    }
    motes_report_hash("hash", summary->hash);
    motes_report_text("isa", motes_isa_name((motes_isa)stats.isa));
    motes_report_count("threads", stats.threads);
}
