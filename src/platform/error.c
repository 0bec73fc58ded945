#include "platform/error.h"

#include "platform/thread_local.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#undef motes_error_set

enum {
    MESSAGE_SIZE = 1024
};

static MOTES_THREAD_LOCAL char latest_message[MESSAGE_SIZE];
static MOTES_THREAD_LOCAL const char *latest_field;

const char *motes_status_name(motes_status status) {
    static const char *const names[] = {
        "ok",          "invalid argument", "out of memory",  "not found",  "capacity exceeded",
        "unsupported", "not allowed now",  "malformed data", "I/O failure"};
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "unknown status";
}

const char *motes_error_message(void) {
    return latest_message;
}

const char *motes_error_field(void) {
    return latest_field ? latest_field : "";
}

motes_status motes_error_set(motes_status status, const char *format, ...) {
    char text[MESSAGE_SIZE] = ""; /* a copy, because an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    if (format) {
        (void)vsnprintf(text, sizeof text, format, arguments);
    }
    va_end(arguments);
    memcpy(latest_message, text, sizeof text);
    latest_field = NULL;
    return status;
}

motes_status motes_refuse(const char *owner, const char *field, const char *format, ...) {
    char text[MESSAGE_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    motes_error_set(MOTES_ERROR_ARGUMENT, "%s: %s %s", owner, field, text);
    latest_field = field;
    return MOTES_ERROR_ARGUMENT;
}

motes_status motes_check_range(const char *owner, const char *field, double value, double min,
                               double max) {
    if (value >= min && value <= max) {
        return MOTES_OK;
    }
    return motes_refuse(owner, field, "must be between %g and %g, not %g", min, max, value);
}
