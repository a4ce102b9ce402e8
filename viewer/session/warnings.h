// What meshing has had to say of a model.
#ifndef VIEWER_SESSION_WARNINGS_H
#define VIEWER_SESSION_WARNINGS_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_WARNINGS = 8, // The library tells only of the worst of each kind, and has fewer kinds.
};

typedef struct mesh_warning {
    char text[512];
    bool has_place;
    double place[3];
} mesh_warning;

typedef struct warning_list {
    size_t count;
    mesh_warning items[MOST_WARNINGS];
} warning_list;

// `place` may be NULL.
static inline void warnings_add(warning_list *self, const char *text, const double place[3]) {
    if (self->count < MOST_WARNINGS) {
        mesh_warning *added = &self->items[self->count++];
        *added = (mesh_warning){.has_place = place != NULL};
        snprintf(added->text, sizeof added->text, "%s", text);
        if (place) {
            memcpy(added->place, place, sizeof added->place);
        }
    }
}

#endif
