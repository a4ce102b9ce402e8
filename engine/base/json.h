// Builds JSON as a cJSON tree that is valid whatever the bytes of its strings.
//
// Each function adds to `parent`, which owns what is added: to an object under `name`, or to an
// array when `name` is NULL. A NULL parent takes nothing. When memory runs out, the parent is
// marked so that printing the tree fails, so a writer checks once, at the end.
#ifndef ZEROSET_BASE_JSON_H
#define ZEROSET_BASE_JSON_H

#include <cjson/cJSON.h>

#include "engine/base/text.h"

// Takes over `item`, and returns it, or NULL if it was not added. In the name, and in an item that
// is a string, each byte that is not UTF-8 becomes "?".
cJSON *zs_json_add(cJSON *parent, const char *name, cJSON *item);

cJSON *zs_json_add_object(cJSON *parent, const char *name);
cJSON *zs_json_add_array(cJSON *parent, const char *name);
cJSON *zs_json_add_string(cJSON *parent, const char *name, const char *text);
void zs_json_add_count(cJSON *parent, const char *name, uint64_t count);
void zs_json_add_numbers(cJSON *parent, const char *name, const double *numbers, int count);
void zs_json_add_box(cJSON *parent, const char *name, const zs_box *box);

// Rounds to a tenth of a microsecond.
void zs_json_add_time(cJSON *parent, const char *name, double milliseconds);

// Appends the tree to `text`, on one line unless `indents`, and deletes it.
void zs_json_finish(cJSON *root, bool indents, zs_text *text);

#endif
