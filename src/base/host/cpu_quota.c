/* The file formats are in cgroups(7), proc(5) and the kernel's sched-bwc and cgroup-v2 pages. */
#include "base/host/cpu_quota.h"

#ifdef __linux__

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PATH_SIZE = 4096
};

typedef enum cgroup_version {
    CGROUP_V1,
    CGROUP_V2
} cgroup_version;

static bool join(char path[PATH_SIZE], const char *first, const char *second, const char *third) {
    int length = snprintf(path, PATH_SIZE, "%s%s%s", first, second, third);
    return length >= 0 && length < PATH_SIZE;
}

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_SIZE];
    return join(path, folder, "/", name) ? fopen(path, "re") : NULL;
}

static bool list_has_cpu(char *names) {
    while (names) {
        if (strcmp(strsep(&names, ","), "cpu") == 0) {
            return true;
        }
    }
    return false;
}

/* Lines read "4:cpu,cpuacct:/group" in version 1 and "0::/group" in version 2. */
static bool find_group(const char *root, cgroup_version version, char group[PATH_SIZE]) {
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file) {
        return false;
    }
    bool found = false;
    char line[PATH_SIZE];
    while (!found && fgets(line, sizeof line, file)) {
        char *rest = line;
        (void)strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (rest && (version == CGROUP_V2 ? !*controllers : list_has_cpu(controllers))) {
            found = join(group, strsep(&rest, "\n"), "", "");
        }
    }
    (void)fclose(file);
    return found;
}

/* mountinfo writes a space, tab, newline or backslash in a path as three octal digits. */
static char *unescape(char *path) {
    char *to = path;
    for (const char *from = path; *from; to++) {
        if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
            *to = (char)((from[1] - '0') * 64 + (from[2] - '0') * 8 + (from[3] - '0'));
            from += 4;
        } else {
            *to = *from++;
        }
    }
    *to = '\0';
    return path;
}

typedef struct cgroup_mount {
    const char *top_group; /* the group that the mount point shows */
    const char *point;
} cgroup_mount;

/* Lines read "37 36 0:33 /top /mount/point rw shared:9 - cgroup none rw,cpu". */
static bool parse_mount(char *line, cgroup_version version, cgroup_mount *mount) {
    char *tail = strstr(line, " - ");
    if (!tail) {
        return false;
    }
    *tail = '\0';
    tail += strlen(" - ");
    const char *type = strsep(&tail, " ");
    (void)strsep(&tail, " ");
    if (version == CGROUP_V2 ? strcmp(type, "cgroup2") != 0
                             : strcmp(type, "cgroup") != 0 || !list_has_cpu(strsep(&tail, "\n"))) {
        return false;
    }
    char *fields[5];
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        fields[i] = strsep(&line, " ");
        if (!fields[i]) {
            return false;
        }
    }
    *mount = (cgroup_mount){unescape(fields[3]), unescape(fields[4])};
    return true;
}

/* The part of `group` below `top`, or null if it lies elsewhere. */
static const char *path_below(const char *top, const char *group) {
    size_t length = strcmp(top, "/") == 0 ? 0 : strlen(top);
    bool is_inside = strncmp(group, top, length) == 0 && (!group[length] || group[length] == '/');
    return is_inside ? group + length : NULL;
}

/* The word at `index` of a file as a number; 0 for "max", or if there is no such file. */
static long long read_number(const char *folder, const char *name, int index) {
    char text[64];
    FILE *file = open_in(folder, name);
    if (!file) {
        return 0;
    }
    char *rest = fgets(text, sizeof text, file);
    (void)fclose(file);
    for (int i = 0; i < index; i++) {
        (void)strsep(&rest, " ");
    }
    return rest ? strtoll(rest, NULL, 10) : 0;
}

static uint32_t cap_by_group(const char *folder, cgroup_version version, uint32_t cpus) {
    long long quota = read_number(folder, version == CGROUP_V2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota <= 0) {
        return cpus;
    }
    long long period = version == CGROUP_V2 ? read_number(folder, "cpu.max", 1)
                                            : read_number(folder, "cpu.cfs_period_us", 0);
    long long allowed = period > 0 ? (quota - 1) / period + 1 : cpus;
    return allowed < cpus ? (uint32_t)allowed : cpus;
}

static uint32_t cap_by_group_and_parents(const char *root, const char *mount_point,
                                         const char *below, cgroup_version version, uint32_t cpus) {
    char folder[PATH_SIZE];
    if (!join(folder, root, mount_point, below)) {
        return cpus;
    }
    char *inside_mount = folder + strlen(root) + strlen(mount_point);
    for (;;) {
        cpus = cap_by_group(folder, version, cpus);
        char *last_slash = strrchr(inside_mount, '/');
        if (!last_slash) {
            return cpus;
        }
        *last_slash = '\0';
    }
}

static uint32_t cap_by_hierarchy(const char *root, cgroup_version version, uint32_t cpus) {
    char group[PATH_SIZE];
    FILE *file = find_group(root, version, group) ? open_in(root, "proc/self/mountinfo") : NULL;
    if (!file) {
        return cpus;
    }
    char line[PATH_SIZE];
    while (fgets(line, sizeof line, file)) {
        cgroup_mount mount;
        if (parse_mount(line, version, &mount)) {
            const char *below = path_below(mount.top_group, group);
            if (below) {
                cpus = cap_by_group_and_parents(root, mount.point, below, version, cpus);
            }
        }
    }
    (void)fclose(file);
    return cpus;
}

uint32_t motes_cpus_within_quota(const char *root, uint32_t cpus) {
    return cap_by_hierarchy(root, CGROUP_V2, cap_by_hierarchy(root, CGROUP_V1, cpus));
}

#else

uint32_t motes_cpus_within_quota(const char *root, uint32_t cpus) {
    (void)root;
    return cpus;
}

#endif
