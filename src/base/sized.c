#include "base/sized.h"

#include "base/error.h"

#include <string.h>

enum {
    PREFIX = sizeof(uint32_t),
    /* More than the size of a pointer, to catch `sizeof` of the wrong thing. */
    SMALLEST = 16
};

static uint32_t size_of(const void *sized) {
    uint32_t size;
    memcpy(&size, sized, PREFIX);
    return size;
}

static void copy_body(void *to, const void *from, size_t size) {
    memcpy((char *)to + PREFIX, (const char *)from + PREFIX, size - PREFIX);
}

void motes_sized_init(void *theirs, size_t size, const void *defaults, size_t our_size) {
    if (!theirs || size < PREFIX || size > UINT32_MAX) {
        return;
    }
    uint32_t prefix = (uint32_t)size;
    memset(theirs, 0, size);
    memcpy(theirs, &prefix, PREFIX);
    copy_body(theirs, defaults, size < our_size ? size : our_size);
}

motes_status motes_sized_check(const char *type, const void *theirs, size_t our_size) {
    if (!theirs) {
        return motes_error_set(MOTES_ERROR_ARGUMENT, "%s is null", type);
    }
    uint32_t size = size_of(theirs);
    if (size < SMALLEST || size % PREFIX != 0) {
        return motes_refuse(type, "size", "is %u: set it to sizeof(%s)", (unsigned)size, type);
    }
    if (size > our_size) {
        return motes_refuse(type, "size", "is %u, but motes %s knows %u: unset, or a later release",
                            (unsigned)size, motes_version(), (unsigned)our_size);
    }
    return MOTES_OK;
}

motes_status motes_sized_read(const char *type, void *ours, size_t our_size, const void *theirs) {
    MOTES_TRY(motes_sized_check(type, theirs, our_size));
    copy_body(ours, theirs, size_of(theirs));
    return MOTES_OK;
}

motes_status motes_sized_write(const char *type, void *theirs, const void *ours, size_t our_size) {
    MOTES_TRY(motes_sized_check(type, theirs, our_size));
    copy_body(theirs, ours, size_of(theirs));
    return MOTES_OK;
}
