#include "source/prelude.h"

#include <stdlib.h>
#include <strings.h>
#include <xxhash.h>

#include "source/includes.h"
#include "zeroset/array.h"
#include "zeroset/index_map.h"

// Text between blank lines at the top level. It defines the names that no earlier one has.
typedef struct paragraph {
    const char *begin;
    const char *end;
    bool needed;
} paragraph;

typedef struct library {
    ZS_ARRAY(paragraph) paragraphs;
    zs_index_map definitions;
} library;

static bool is_word_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

// Moves past the next zs_ or ZS_ name outside comments, and gives its hash.
static bool next_name(const char **cursor, const char *end, uint64_t *hash) {
    while (*cursor < end) {
        const char *start = *cursor;
        while (is_word_character(**cursor)) {
            ++*cursor;
        }
        if (*cursor == start) {
            *cursor += start[0] == '/' && start[1] == '/' ? strcspn(start, "\n") : 1;
        } else if (strncasecmp(start, "zs_", 3) == 0) {
            *hash = XXH3_64bits(start, *cursor - start);
            return true;
        }
    }
    return false;
}

static const char *paragraph_end(const char *begin) {
    const char *gap = strstr(begin, "\n\n");
    while (gap && gap[2] == ' ') {
        gap = strstr(gap + 2, "\n\n");
    }
    return gap ? gap : begin + strlen(begin);
}

static bool index_library(library *index, const char *text) {
    for (text += strspn(text, "\n"); *text; text += strspn(text, "\n")) {
        paragraph next = {text, paragraph_end(text), false};
        uint32_t place = (uint32_t)index->paragraphs.count;
        uint32_t earlier = 0;
        for (uint64_t name = 0; next_name(&text, next.end, &name);) {
            if (!zs_index_map_find(&index->definitions, name, &earlier) &&
                !zs_index_map_add(&index->definitions, name, place)) {
                return false;
            }
        }
        if (!zs_array_push(&index->paragraphs, next)) {
            return false;
        }
    }
    return index->paragraphs.count > 0;
}

static void mark_needs(library *index, const char *begin, const char *end) {
    uint32_t place = 0;
    for (uint64_t name = 0; next_name(&begin, end, &name);) {
        if (zs_index_map_find(&index->definitions, name, &place)) {
            index->paragraphs.items[place].needed = true;
        }
    }
}

static void print_needed(zs_text *text, library *index, const char *const *users) {
    for (; *users; users++) {
        mark_needs(index, *users, *users + strlen(*users));
    }
    paragraph *paragraphs = index->paragraphs.items;
    for (size_t i = index->paragraphs.count; i-- > 0;) {
        if (paragraphs[i].needed) {
            mark_needs(index, paragraphs[i].begin, paragraphs[i].end);
        }
    }
    for (size_t i = 0; i < index->paragraphs.count; i++) {
        if (paragraphs[i].needed) {
            zs_text_append(text, paragraphs[i].begin, paragraphs[i].end - paragraphs[i].begin);
            zs_text_add(text, "\n\n");
        }
    }
}

void zs_print_prelude(zs_text *text, const char *const *users) {
    zs_source_reader reader = {.read = zs_read_embedded, .context = zs_codegen_files};
    char *headers = zs_join_includes("device/types.cuh", &reader, NULL);
    library index = {0};
    if (headers && index_library(&index, headers)) {
        print_needed(text, &index, users);
    } else {
        text->failed = true;
    }
    free(headers);
    free(index.paragraphs.items);
    zs_index_map_free(&index.definitions);
}
