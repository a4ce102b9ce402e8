// A scrap is a small closed shell that holds less than a cell's volume. Along an acute edge the
// grid leaves many that have too many vertices to be found as crumbs.
#include <stdlib.h>

#include "finish/steps.h"
#include "zeroset/sets.h"

enum {
    MOST_TRIANGLES = 128 // A shell with more is a thin sheet.
};

typedef struct shell {
    float volume; // In cells.
    uint16_t triangles;
    bool stays;
} shell;

static void join_shells(const zs_draft *draft, uint32_t *sets) {
    for (uint32_t vertex = 0; vertex < draft->vertex_count; vertex++) {
        sets[vertex] = vertex;
    }
    for (uint32_t triangle = 0; triangle < draft->triangle_count; triangle++) {
        const uint32_t *corners = zs_draft_triangle(draft, triangle);
        if (corners[0] != ZS_NO_INDEX) {
            zs_set_join(sets, corners[0], corners[1]);
            zs_set_join(sets, corners[0], corners[2]);
        }
    }
}

// Each shell is noted at the vertex that names its set.
static void measure_shells(const zs_draft *draft, uint32_t *sets, shell *shells) {
    for (uint32_t triangle = 0; triangle < draft->triangle_count; triangle++) {
        const uint32_t *corners = zs_draft_triangle(draft, triangle);
        uint32_t name = corners[0] == ZS_NO_INDEX ? ZS_NO_INDEX : zs_set_find(sets, corners[0]);
        if (name == ZS_NO_INDEX || shells[name].stays) {
            continue;
        }
        shell *found = &shells[name];
        zs_xyz facing = zs_facing_of(draft, corners[0], corners[1], corners[2]);
        found->volume += zs_xyz_dot(zs_draft_offset(draft, name, corners[0]), facing) / 6;
        found->triangles++;
        found->stays = found->triangles > MOST_TRIANGLES ||
                       (zs_draft_flags(draft, corners, 3) & (ZS_VERTEX_LOCKED | ZS_VERTEX_RIPE));
    }
}

static bool is_scrap(shell found) {
    return found.triangles > 0 && !found.stays && fabsf(found.volume) < 1;
}

static void remove_scraps(const zs_draft *draft, uint32_t *sets, const shell *shells) {
    for (uint32_t triangle = 0; triangle < draft->triangle_count; triangle++) {
        const uint32_t *corners = zs_draft_triangle(draft, triangle);
        if (corners[0] == ZS_NO_INDEX || !is_scrap(shells[zs_set_find(sets, corners[0])])) {
            continue;
        }
        for (int i = 0; i < 3; i++) {
            draft->vertices[corners[i]].flags |= ZS_VERTEX_REMOVED;
        }
        zs_draft_remove_triangle(draft, triangle);
    }
}

bool zs_drop_scraps(const zs_draft *draft, uint64_t *dropped) {
    uint32_t *sets = calloc(draft->vertex_count + 1, sizeof *sets);
    shell *shells = calloc(draft->vertex_count + 1, sizeof *shells);
    bool fits = sets && shells;
    if (fits) {
        join_shells(draft, sets);
        measure_shells(draft, sets, shells);
        remove_scraps(draft, sets, shells);
    }
    for (uint32_t vertex = 0; fits && vertex < draft->vertex_count; vertex++) {
        *dropped += is_scrap(shells[vertex]);
    }
    free(sets);
    free(shells);
    return fits;
}
