#include "cli/bench/cpu_name.h"

#include <stdio.h>
#include <string.h>

#ifdef __APPLE__
#include <sys/sysctl.h>

bool motes_cpu_name(char *name, size_t size) {
    return sysctlbyname("machdep.cpu.brand_string", name, &size, NULL, 0) == 0;
}
#else
bool motes_cpu_name(char *name, size_t size) {
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (!file) {
        return false;
    }
    bool found = false;
    for (char line[256]; !found && fgets(line, sizeof line, file);) {
        const char *value = strstr(line, ": ");
        /* ARM gives no name, only the number of the core's design. */
        found = value && (!strncmp(line, "model name", 10) || !strncmp(line, "CPU part", 8));
        if (found) {
            (void)snprintf(name, size, "%.*s", (int)strcspn(value + 2, "\n"), value + 2);
        }
    }
    (void)fclose(file);
    return found;
}
#endif
