/* A command's result on standard output: "key: value" lines, or with --json one JSON document. */
#ifndef MOTES_CLI_UTIL_REPORT_H
#define MOTES_CLI_UTIL_REPORT_H

#include "io/util/common.h"

void motes_report_use_json(void);
bool motes_report_is_json(void);

/* `bracket` is '{' or '['. `key` is null for the whole document and for the items of an array. */
void motes_report_open(const char *key, char bracket);
void motes_report_close(void);

void motes_report_text(const char *key, const char *value);
void motes_report_count(const char *key, uint64_t value);
void motes_report_real(const char *key, double value);
void motes_report_exact(const char *key, double value); /* in digits that read back the same */
void motes_report_flag(const char *key, bool value);
void motes_report_hash(const char *key, uint64_t value);

/* These go to standard error. A failure is also the JSON document, if there is none yet. */
void motes_warn(const char *format, ...) MOTES_PRINTF(1, 2);
void motes_report_failure(const char *message, int exit_code);

#endif
