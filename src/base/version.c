#include <motes/base.h>

#define TEXT(number) #number
#define DOTTED(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *motes_version(void) {
    return DOTTED(MOTES_VERSION_MAJOR, MOTES_VERSION_MINOR, MOTES_VERSION_PATCH);
}
