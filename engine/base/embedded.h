// Source files that the build has put into the program, with CMake's zs_embed.
#ifndef ZEROSET_BASE_EMBEDDED_H
#define ZEROSET_BASE_EMBEDDED_H

#include <stddef.h>
#include <string.h>

// A list of these ends with an entry whose name is NULL.
typedef struct zs_embedded_file {
    const char *name;
    const char *text; // Followed by a NUL.
    size_t size;
} zs_embedded_file;

// NULL if the list has no such file.
static inline const zs_embedded_file *zs_embedded_find(const zs_embedded_file *files,
                                                       const char *name) {
    while (files->name && strcmp(files->name, name) != 0) {
        files++;
    }
    return files->name ? files : NULL;
}

#endif
