#include "finish/patches.h"

#include <string.h>

#include "finish/samples.h"

// Consecutive triangles.
typedef struct span {
    size_t first;
    size_t end;
} span;

static bool is_creased(const zs_draft *draft, size_t triangle) {
    const uint32_t *corners = zs_draft_triangle(draft, triangle);
    return zs_spans_crease(draft, corners[0], corners[1]) ||
           zs_spans_crease(draft, corners[1], corners[2]) ||
           zs_spans_crease(draft, corners[2], corners[0]);
}

static int lowest_sample(const zs_draft *draft, const zs_grid *grid, size_t triangle, int axis) {
    float lowest = INFINITY;
    for (int i = 0; i < 3; i++) {
        uint32_t vertex = zs_draft_triangle(draft, triangle)[i];
        lowest = fminf(lowest, draft->vertices.items[vertex].position[axis]);
    }
    return zs_sample_below(grid, axis, lowest);
}

static bool share_cell(const zs_draft *draft, const zs_grid *grid, size_t a, size_t b) {
    for (int axis = 0; axis < 3; axis++) {
        if (lowest_sample(draft, grid, a, axis) != lowest_sample(draft, grid, b, axis)) {
            return false;
        }
    }
    return true;
}

static span cell_around(const zs_draft *draft, const zs_grid *grid, size_t triangle) {
    span cell = {triangle, triangle + 1};
    while (cell.first > 0 && share_cell(draft, grid, triangle, cell.first - 1)) {
        cell.first--;
    }
    while (cell.end < zs_draft_triangle_count(draft) &&
           share_cell(draft, grid, triangle, cell.end)) {
        cell.end++;
    }
    return cell;
}

// The half-edge of the span that runs from `tail` to `head`, or ZS_NO_INDEX.
static uint32_t find_edge(const zs_draft *draft, span cell, uint32_t tail, uint32_t head) {
    for (uint32_t edge = (uint32_t)(3 * cell.first); edge < 3 * cell.end; edge++) {
        if (draft->tails.items[edge] == tail && zs_draft_head(draft, edge) == head) {
            return edge;
        }
    }
    return ZS_NO_INDEX;
}

static bool outline_has(const zs_patch *patch, uint32_t vertex) {
    for (int i = 0; i < patch->count; i++) {
        if (patch->outline[i] == vertex) {
            return true;
        }
    }
    return false;
}

// Grows one triangle across its edges into the whole polygon, each step adding one vertex.
static zs_patch grow_patch(const zs_draft *draft, span cell, size_t triangle) {
    zs_patch patch = {.count = 3, .triangles = {(uint32_t)triangle}};
    memcpy(patch.outline, zs_draft_triangle(draft, triangle), 3 * sizeof *patch.outline);
    for (int side = 0; side < patch.count && patch.count < ZS_MAX_PATCH;) {
        uint32_t across =
            find_edge(draft, cell, patch.outline[(side + 1) % patch.count], patch.outline[side]);
        if (across == ZS_NO_INDEX || outline_has(&patch, zs_draft_apex(draft, across))) {
            side++;
            continue;
        }
        uint32_t *gap = patch.outline + side + 1;
        memmove(gap + 1, gap, (size_t)(patch.count - side - 1) * sizeof *gap);
        *gap = zs_draft_apex(draft, across);
        patch.triangles[patch.count++ - 2] = across / 3;
    }
    return patch;
}

// Whether a patch from `first` onward shares a vertex with this one.
static bool overlaps(const zs_patches *patches, size_t first, const zs_patch *patch) {
    for (size_t other = first; other < patches->count; other++) {
        for (int i = 0; i < patch->count; i++) {
            if (outline_has(&patches->items[other], patch->outline[i])) {
                return true;
            }
        }
    }
    return false;
}

static bool add_patches(const zs_draft *draft, span cell, zs_patches *patches) {
    size_t first_of_cell = patches->count;
    for (size_t triangle = cell.first; triangle < cell.end; triangle++) {
        if (!is_creased(draft, triangle)) {
            continue;
        }
        zs_patch patch = grow_patch(draft, cell, triangle);
        if (!overlaps(patches, first_of_cell, &patch) && !zs_array_push(patches, patch)) {
            return false;
        }
    }
    return true;
}

bool zs_find_creased_patches(const zs_draft *draft, const zs_grid *grid, zs_patches *patches) {
    for (size_t triangle = 0; triangle < zs_draft_triangle_count(draft);) {
        if (!is_creased(draft, triangle)) {
            triangle++;
            continue;
        }
        span cell = cell_around(draft, grid, triangle);
        if (!add_patches(draft, cell, patches)) {
            return false;
        }
        triangle = cell.end;
    }
    return true;
}
