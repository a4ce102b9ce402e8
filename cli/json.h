// The commands' JSON, on top of cJSON.
#ifndef ZEROSET_CLI_JSON_H
#define ZEROSET_CLI_JSON_H

#include <cjson/cJSON.h>

#include "zeroset.h"

// Makes cJSON end the program when memory runs out, so that no member is silently left out.
void json_start(void);

// Valid JSON whatever the bytes, such as those of a path that is not UTF-8.
cJSON *json_string(const char *text);

void json_add_string(cJSON *object, const char *name, const char *text);
void json_add_count(cJSON *object, const char *name, uint64_t count);
void json_add_numbers(cJSON *object, const char *name, const double *numbers, int count);
void json_add_box(cJSON *object, const char *name, const zs_box *box);

// Rounds to a tenth of a microsecond.
void json_add_time(cJSON *object, const char *name, double milliseconds);

// Prints the value on standard output, and frees it.
void json_print(cJSON *value);

#endif
