/* A table is a run of packed rows, one a particle. A file has one, or one for each attribute. */
#ifndef MOTES_IO_CACHE_TABLE_H
#define MOTES_IO_CACHE_TABLE_H

#include "io/cache/field.h"

motes_status motes_table_write(motes_frame_job *job, const motes_field *fields, size_t count);

#endif
