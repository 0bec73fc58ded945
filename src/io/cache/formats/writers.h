/* The functions that the rows of registry.c name. */
#ifndef MOTES_IO_CACHE_FORMATS_WRITERS_H
#define MOTES_IO_CACHE_FORMATS_WRITERS_H

#include "io/cache/format.h"

typedef motes_status motes_frame_writer(motes_frame_job *job);
motes_frame_writer motes_write_usdc, motes_write_bgeo, motes_write_vtu, motes_write_npy,
    motes_write_ply, motes_write_png;

typedef void motes_index_printer(motes_stream *to, const motes_sequence *sequence);
motes_index_printer motes_print_usd_index, motes_print_usd_manifest, motes_print_pvd;

bool motes_usdc_is_foreign(const char *path, const char *head, uint64_t size);
bool motes_usd_index_is_edited(const char *text);

#endif
