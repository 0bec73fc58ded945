/* Each of these gives one reader an input, and aborts if the reader breaks a promise. */
#ifndef MOTES_TESTS_FUZZ_READERS_H
#define MOTES_TESTS_FUZZ_READERS_H

#include <stddef.h>

/* `name` is for the file, if it needs one. `bytes` is a copy, which it may change. */
typedef void fuzz_reader(const char *name, char *bytes, size_t size);

fuzz_reader fuzz_mesh, fuzz_vector_grid, fuzz_height_map;
fuzz_reader fuzz_scene, fuzz_rules, fuzz_frame_times, fuzz_manifest, fuzz_bench_results;
fuzz_reader fuzz_snapshot, fuzz_checkpoint, fuzz_replay, fuzz_shard;

#endif
