#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT: for dladdr, in a build without our flags */
#endif

#include "base/host/openmp_runtime.h"

#include "base/thread_local.h"

#include <stdbool.h>
#include <string.h>

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* By name, because the address of an imported function may be that of a stub in the plug-in. */
static void pin(motes_any_function *member) {
    static const char *const names[] = {"libgomp-1.dll", "libomp.dll", "vcomp140.dll",
                                        "vcomp140d.dll"};
    (void)member;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        HMODULE module;
        (void)GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN, names[i], &module);
    }
}

#elif defined(__unix__) || defined(__APPLE__)

#include <dlfcn.h>

static void pin(motes_any_function *member) {
    void *address;
    memcpy(&address, &member, sizeof address); /* ISO C has no such cast */
    Dl_info library;
    /* It fails where the runtime is part of the program, which is never unloaded. */
    if (dladdr(address, &library) &&
        !dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE)) {
        (void)dlerror(); /* or the host would take the failure for its own */
    }
}

#else

static void pin(motes_any_function *member) {
    (void)member;
}

#endif

void motes_keep_openmp_loaded(motes_any_function *member) {
    static MOTES_THREAD_LOCAL bool pinned;
    if (!pinned) {
        pinned = true;
        pin(member);
    }
}
