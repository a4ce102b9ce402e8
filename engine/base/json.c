#include "engine/base/json.h"

#include <math.h>

#include "engine/base/escape.h"

static void clean_utf8(char *text) {
    while (text && *text) {
        size_t length = zs_utf8_decode(text, &(uint32_t){0});
        *text = length > 0 ? *text : '?';
        text += length > 0 ? length : 1;
    }
}

cJSON *zs_json_add(cJSON *parent, const char *name, cJSON *item) {
    if (name ? cJSON_AddItemToObject(parent, name, item) : cJSON_AddItemToArray(parent, item)) {
        clean_utf8(item->string);
        clean_utf8(cJSON_GetStringValue(item));
        return item;
    }
    cJSON_Delete(item);
    if (parent) {
        parent->type = cJSON_Invalid;
    }
    return NULL;
}

cJSON *zs_json_add_object(cJSON *parent, const char *name) {
    return zs_json_add(parent, name, cJSON_CreateObject());
}

cJSON *zs_json_add_array(cJSON *parent, const char *name) {
    return zs_json_add(parent, name, cJSON_CreateArray());
}

cJSON *zs_json_add_string(cJSON *parent, const char *name, const char *text) {
    return zs_json_add(parent, name, cJSON_CreateString(text));
}

void zs_json_add_count(cJSON *parent, const char *name, uint64_t count) {
    zs_json_add(parent, name, cJSON_CreateNumber((double)count));
}

void zs_json_add_numbers(cJSON *parent, const char *name, const double *numbers, int count) {
    zs_json_add(parent, name, cJSON_CreateDoubleArray(numbers, count));
}

void zs_json_add_box(cJSON *parent, const char *name, const zs_box *box) {
    const double corners[6] = {box->low[0],  box->low[1],  box->low[2],
                               box->high[0], box->high[1], box->high[2]};
    zs_json_add_numbers(parent, name, corners, 6);
}

void zs_json_add_time(cJSON *parent, const char *name, double milliseconds) {
    zs_json_add(parent, name, cJSON_CreateNumber(round(milliseconds * 1e4) / 1e4));
}

void zs_json_finish(cJSON *root, bool indents, zs_text *text) {
    char *printed = indents ? cJSON_Print(root) : cJSON_PrintUnformatted(root);
    text->failed |= !printed;
    zs_text_add(text, printed ? printed : "");
    cJSON_free(printed);
    cJSON_Delete(root);
}
