#include "objects/object.h"

#include "base/memory.h"

#include <string.h>

enum {
    MAX_OBJECTS = 1 << 20
};

uint32_t motes_list_place(const motes_object_list *list, uint64_t id) {
    uint32_t low = 0, high = list->count;
    /* Objects that were added one after another have handles that count up. */
    const uint64_t guess = high > 0 ? id - list->items[0]->id : 0;
    if (guess < high && list->items[guess]->id == id) {
        return (uint32_t)guess;
    }
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (list->items[middle]->id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

motes_object *motes_list_lookup(const motes_object_list *list, uint64_t id) {
    uint32_t place = motes_list_place(list, id);
    return place < list->count && list->items[place]->id == id ? list->items[place] : NULL;
}

motes_status motes_object_list_copy(motes_object_list *list, const motes_allocator *allocator,
                                    const char *name) {
    if (list->count == MAX_OBJECTS) {
        return motes_error_set(MOTES_ERROR_CAPACITY, "a world holds at most %d %ss", MAX_OBJECTS,
                               name);
    }
    uint32_t capacity = 8;
    while (capacity <= list->count + list->count / 2 && capacity < MAX_OBJECTS) {
        capacity *= 2;
    }
    motes_object **items = motes_allocate(allocator, capacity, sizeof(motes_object *), "a list");
    if (!items) {
        return MOTES_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        items[i] = list->items[i];
    }
    list->items = items;
    list->capacity = capacity;
    list->skipped = 0;
    return MOTES_OK;
}

void motes_object_list_release(const motes_object_list *list, const motes_allocator *allocator) {
    if (list->items) {
        motes_release(allocator, list->items - list->skipped, list->capacity + list->skipped,
                      sizeof(motes_object *));
    }
}

void motes_list_insert(motes_object_list *list, motes_object *object) {
    uint32_t place = list->count++;
    for (; place > 0 && list->items[place - 1]->id > object->id; place--) {
        list->items[place] = list->items[place - 1];
    }
    list->items[place] = object;
}

void motes_list_remove(motes_object_list *list, uint32_t place) {
    list->count--;
    if (place < list->count / 2) {
        memmove(list->items + 1, list->items, place * sizeof(motes_object *));
        list->items++;
        list->capacity--;
        list->skipped++;
    } else {
        memmove(list->items + place, list->items + place + 1,
                (list->count - place) * sizeof(motes_object *));
    }
}
