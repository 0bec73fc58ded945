/* Puts each plug-in that is named at one path in turn, loads it, runs it and unloads it. The nth
 * must return n. The host links neither motes nor OpenMP, and runs the last on a thread that ends.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char path[] = "./loaded.so";

static void require(int holds, const char *fault) {
    if (!holds) {
        puts(fault);
        exit(1);
    }
}

static void *run_plugin(void *expected) {
    void *plugin = dlopen(path, RTLD_NOW);
    require(plugin != NULL, "The plug-in did not load");
    void *symbol = dlsym(plugin, "plugin_run");
    int (*run)(void);
    memcpy(&run, &symbol, sizeof run);
    require(run() == *(int *)expected, "The plug-in failed, or is an old version");
    dlclose(plugin);
    require(!dlopen(path, RTLD_NOW | RTLD_NOLOAD), "The plug-in was not unloaded");
    /* Gives a worker time to run into code that is gone. */
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    return NULL;
}

int main(int count, char **arguments) {
    for (int version = 1; version < count; version++) {
        require(rename(arguments[version], path) == 0, "The plug-in is missing");
        if (version < count - 1) {
            run_plugin(&version);
            continue;
        }
        pthread_t thread;
        require(pthread_create(&thread, NULL, run_plugin, &version) == 0, "No thread started");
        pthread_join(thread, NULL);
    }
    return 0;
}
