#include "base/radix_sort.h"

#include <string.h>

enum {
    DIGIT_BITS = 11,
    DIGITS = 1 << DIGIT_BITS,
    /* Each part has counts of its own, so that parts can be counted and moved side by side. */
    ITEMS_PER_PART = 1 << 15,
    MOST_PARTS = 64
};

typedef struct sorting {
    uint64_t *from, *to;
    uint64_t (*places)[DIGITS];
    uint64_t count;
    uint32_t parts, shift;
} sorting;

static uint32_t most_parts(uint32_t count) {
    uint32_t parts = count / ITEMS_PER_PART + 1;
    return parts < MOST_PARTS ? parts : MOST_PARTS;
}

uint64_t motes_radix_spare(uint32_t count) {
    return count + (uint64_t)most_parts(count) * DIGITS;
}

static void count_digits(void *context, uint64_t part, uint64_t end, uint32_t task) {
    const sorting s = *(const sorting *)context;
    (void)task;
    for (; part < end; part++) {
        uint64_t *counts = memset(s.places[part], 0, sizeof s.places[part]);
        for (uint64_t i = s.count * part / s.parts, last = s.count * (part + 1) / s.parts; i < last;
             i++) {
            counts[(s.from[i] >> s.shift) % DIGITS]++;
        }
    }
}

static void move_items(void *context, uint64_t part, uint64_t end, uint32_t task) {
    const sorting s = *(const sorting *)context;
    (void)task;
    for (; part < end; part++) {
        uint64_t *places = s.places[part];
        for (uint64_t i = s.count * part / s.parts, last = s.count * (part + 1) / s.parts; i < last;
             i++) {
            s.to[places[(s.from[i] >> s.shift) % DIGITS]++] = s.from[i];
        }
    }
}

static void turn_counts_into_places(const sorting *s) {
    uint64_t place = 0;
    for (uint32_t digit = 0; digit < DIGITS; digit++) {
        for (uint32_t part = 0; part < s->parts; part++) {
            uint64_t count = s->places[part][digit];
            s->places[part][digit] = place;
            place += count;
        }
    }
}

const uint64_t *motes_radix_sort(const motes_runner *runner, uint64_t *items, uint32_t count) {
    sorting s = {.count = count};
    s.from = items;
    s.to = items + count;
    s.places = (uint64_t(*)[DIGITS])(s.to + count);
    s.parts = runner->threads < most_parts(count) ? runner->threads : most_parts(count);
    for (s.shift = 32; s.shift < 64; s.shift += DIGIT_BITS) {
        motes_parallel_loop(runner, s.parts, s.count, count_digits, &s);
        turn_counts_into_places(&s);
        motes_parallel_loop(runner, s.parts, 2 * s.count, move_items, &s);
        uint64_t *sorted = s.to;
        s.to = s.from;
        s.from = sorted;
    }
    return s.from;
}
