#include "json.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "console.h"

void json_start(void) {
    cJSON_InitHooks(&(cJSON_Hooks){console_allocate, free});
}

cJSON *json_string(const char *text) {
    cJSON *item = cJSON_CreateString(text);
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!utf8) {
        return item;
    }
    locale_t before = uselocale(utf8);
    for (char *next = item->valuestring; *next;) {
        int length = mblen(next, strnlen(next, 4));
        if (length > 0) {
            next += length;
        } else {
            *next++ = '?';
        }
    }
    uselocale(before);
    freelocale(utf8);
    return item;
}

void json_add_string(cJSON *object, const char *name, const char *text) {
    cJSON_AddItemToObject(object, name, json_string(text));
}

void json_add_count(cJSON *object, const char *name, uint64_t count) {
    cJSON_AddNumberToObject(object, name, (double)count);
}

void json_add_numbers(cJSON *object, const char *name, const double *numbers, int count) {
    cJSON_AddItemToObject(object, name, cJSON_CreateDoubleArray(numbers, count));
}

void json_add_box(cJSON *object, const char *name, const zs_box *box) {
    const double corners[6] = {box->low[0],  box->low[1],  box->low[2],
                               box->high[0], box->high[1], box->high[2]};
    json_add_numbers(object, name, corners, 6);
}

void json_add_time(cJSON *object, const char *name, double milliseconds) {
    cJSON_AddNumberToObject(object, name, round(milliseconds * 1e4) / 1e4);
}

void json_print(cJSON *value) {
    char *text = cJSON_Print(value);
    console_erase_progress();
    puts(text);
    cJSON_free(text);
    cJSON_Delete(value);
}
