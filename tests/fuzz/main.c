/* libFuzzer's entry points. fuzz.py makes the seeds and runs this. */
#include "fuzz/readers.h"
#include "fuzz/sandbox.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct reader {
    const char *name, *file;
    fuzz_reader *read;
} readers[] = {
    {"scene", "input.yaml", fuzz_scene},
    {"rules", NULL, fuzz_rules},
    {"obj", "input.obj", fuzz_mesh},
    {"ply", "input.ply", fuzz_mesh},
    {"bgeo", "input.bgeo", fuzz_mesh},
    {"npy", "input.npy", fuzz_mesh},
    {"csv", "input.csv", fuzz_mesh},
    {"xyz", "input.xyz", fuzz_mesh},
    {"fga", "input.fga", fuzz_vector_grid},
    {"heights", "input.png", fuzz_height_map},
    {"snapshot", NULL, fuzz_snapshot},
    {"checkpoint", "input.ckpt", fuzz_checkpoint},
    {"replay", NULL, fuzz_replay},
    {"shard", NULL, fuzz_shard},
    {"bench", "input.json", fuzz_bench_results},
    {"times", "input.txt", fuzz_frame_times},
    {"manifest", "input.ply.manifest.json", fuzz_manifest},
};

static const struct reader *chosen;

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* libFuzzer passes over options that begin with two hyphens. */
static const char *option(char **argv, const char *prefix) {
    for (; *argv; argv++) {
        if (strncmp(*argv, prefix, strlen(prefix)) == 0) {
            return *argv + strlen(prefix);
        }
    }
    return "";
}

int LLVMFuzzerInitialize(int *argc, char ***argv) { /* NOLINT(readability-non-const-parameter) */
    (void)argc;
    for (size_t i = 0; i < sizeof readers / sizeof *readers; i++) {
        chosen = strcmp(readers[i].name, option(*argv, "--reader=")) == 0 ? &readers[i] : chosen;
    }
    if (!chosen || !sandbox_enter(option(*argv, "--folder="))) {
        (void)fputs("usage: motes_fuzz --reader=NAME --folder=SCRATCH [libFuzzer's options]\n",
                    stderr);
        exit(2);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *copy = malloc(size ? size : 1);
    EXPECT(copy);
    chosen->read(chosen->file, memcpy(copy, data, size), size);
    free(copy);
    EXPECT(sandbox_held() == 0);
    return 0;
}
