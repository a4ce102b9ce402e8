// Joins a source file and the files that it includes into one text.
#ifndef ZEROSET_SOURCE_INCLUDES_H
#define ZEROSET_SOURCE_INCLUDES_H

#include "engine/base/text.h"

typedef struct zs_source_reader {
    // Returns a file's text, which the caller frees.
    char *(*read)(const void *context, const char *name, zs_error *error);
    const void *context;
    bool marks_lines; // Adds #line, so that a compiler's messages name the right file and line.
} zs_source_reader;

// A `read` for a context that is a list of zs_embedded_file.
char *zs_read_embedded(const void *files, const char *name, zs_error *error);

// Puts each file in place of the first `#include "name"` that names it. The caller frees the text.
char *zs_join_includes(const char *name, const zs_source_reader *reader, zs_error *error);

#endif
