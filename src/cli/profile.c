#include "cli/profile.h"
#include "cli/report.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    ROWS = 7
};

typedef struct rows {
    struct {
        const char *name;
        double seconds;
    } at[ROWS];
} rows;

static rows rows_of(const motes_profile *profile) {
    return (rows){{{"planning", profile->planning},
                   {"solver", profile->solver},
                   {"steering", profile->steering},
                   {"particles", profile->particles},
                   {"events", profile->events},
                   {"upkeep", profile->upkeep},
                   {"total", profile->total}}};
}

motes_profile motes_profile_of(const motes_world *world) {
    motes_profile profile = {.size = sizeof profile};
    (void)motes_world_get_profile(world, &profile); /* it fails only for bad arguments */
    return profile;
}

void motes_report_profile(const motes_profile *profile) {
    if (!profile->enabled || !motes_report_is_json()) {
        return;
    }
    const rows stages = rows_of(profile);
    motes_report_open("profile", '{');
    motes_report_count("steps", profile->steps);
    motes_report_count("passes", profile->passes);
    for (size_t i = 0; i < ROWS; i++) {
        motes_report_real(stages.at[i].name, stages.at[i].seconds);
    }
    motes_report_close();
}

void motes_print_profile(const motes_profile *profile) {
    if (!profile->enabled || motes_report_is_json()) {
        return;
    }
    const rows stages = rows_of(profile);
    (void)printf("\n%" PRIu64 " steps in %" PRIu64 " passes\n%-10s %10s %10s %7s\n", profile->steps,
                 profile->passes, "stage", "seconds", "ms/step", "share");
    for (size_t i = 0; i < ROWS && profile->total > 0; i++) {
        const double seconds = stages.at[i].seconds;
        (void)printf("%-10s %10.4f %10.4f %6.1f%%\n", stages.at[i].name, seconds,
                     1e3 * seconds / (double)profile->steps, 100 * seconds / profile->total);
    }
}
