#include "io/util/names.h"

#include "base/spelling.h"

#include <stdio.h>
#include <string.h>

bool motes_same_word(const char *one, const char *other) {
    for (; *one && motes_lower_case(*one) == motes_lower_case(*other); one++) {
        other++;
    }
    return *one == *other;
}

void motes_names_add(motes_names *names, const char *valid) {
    const size_t distance = motes_edits_between(names->typed, valid);
    if (!names->nearest || distance < names->distance) {
        names->nearest = valid;
        names->distance = distance;
    }
    size_t used = strlen(names->list);
    (void)snprintf(names->list + used, sizeof names->list - used, "%s%s", used ? ", " : "", valid);
}
