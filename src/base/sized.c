#include "base/sized.h"

#include "base/error.h"

#include <string.h>

void motes_sized_init(void *theirs, size_t size, const void *defaults, size_t our_size) {
    if (theirs && size == our_size) {
        memcpy(theirs, defaults, size);
    } else if (theirs && size >= sizeof(uint32_t)) {
        *(uint32_t *)theirs = size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
    }
}

motes_status motes_sized_check(const char *type, const void *theirs, size_t our_size) {
    if (!theirs) {
        return motes_error_set(MOTES_ERROR_ARGUMENT, "%s is null", type);
    }
    const uint32_t size = *(const uint32_t *)theirs;
    if (size != our_size) {
        return motes_refuse(type, "size",
                            "is %u, not %zu: set it to sizeof(%s), and rebuild the program with "
                            "the headers of motes %s",
                            (unsigned)size, our_size, type, motes_version());
    }
    return MOTES_OK;
}

motes_status motes_sized_read(const char *type, void *ours, size_t our_size, const void *theirs) {
    MOTES_TRY(motes_sized_check(type, theirs, our_size));
    memcpy(ours, theirs, our_size);
    return MOTES_OK;
}

motes_status motes_sized_write(const char *type, void *theirs, const void *ours, size_t our_size) {
    MOTES_TRY(motes_sized_check(type, theirs, our_size));
    memcpy(theirs, ours, our_size);
    *(uint32_t *)theirs = (uint32_t)our_size; /* which `ours` need not have set */
    return MOTES_OK;
}
