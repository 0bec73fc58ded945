/* The formats that frames can be written in. */
#ifndef MOTES_IO_CACHE_FORMATS_REGISTRY_H
#define MOTES_IO_CACHE_FORMATS_REGISTRY_H

#include "io/cache/format.h"

/* By the extension. Errors: ARGUMENT. */
motes_status motes_format_of(const char *pattern, const motes_format **format);

#endif
