#include "engine/geometry/mesh/weld.h"

#include <stdlib.h>

#include "engine/base/pages.h"
#include "engine/base/sets.h"
#include "engine/geometry/mesh/position_map.h"
#include "engine/geometry/tables/bvh.h"

enum {
    POINT_SIZE = 4 // A position, and the bits of its vertex's number.
};

static const float NEAR = 1e-5f;

typedef struct point_list {
    const zs_soup *soup;
    const uint32_t *vertices;
} point_list;

static void rename_corners(zs_soup *soup, const uint32_t *names, zs_defects *defects) {
    uint32_t *corners = soup->corners.items;
    size_t kept = 0;
    for (size_t i = 0; i < soup->corners.count; i += 3) {
        const uint32_t own[3] = {names[corners[i]], names[corners[i + 1]], names[corners[i + 2]]};
        bool has_collapsed = own[0] == own[1] || own[1] == own[2] || own[2] == own[0];
        memcpy(corners + kept, own, sizeof own);
        kept += has_collapsed ? 0 : 3;
        defects->collapsed_triangles += has_collapsed;
    }
    soup->corners.count = kept;
}

bool zs_weld_equal(zs_soup *soup, zs_defects *defects, zs_error *error) {
    size_t count = zs_soup_vertices(soup);
    uint32_t *names = zs_allocate_dense(count + 1, sizeof *names);
    zs_position_map seen = {0};
    bool fits = names && zs_position_map_reserve(&seen, count);
    float *positions = soup->positions.items;
    uint32_t kept = 0;
    for (size_t i = 0; fits && i < count; i++) {
        const float *own = positions + 3 * i;
        if (!zs_position_map_find(&seen, own, &names[i])) {
            names[i] = kept++;
            fits = zs_position_map_add(&seen, own, names[i]);
            memmove(positions + 3 * (size_t)names[i], own, 3 * sizeof *own);
        }
    }
    if (fits) {
        soup->positions.count = 3 * (size_t)kept;
        rename_corners(soup, names, defects);
    }
    zs_position_map_free(&seen);
    free(names);
    return fits || zs_fail_memory(error);
}

static void write_point(const void *context, size_t index, float *item) {
    const point_list *list = context;
    zs_vector_store(item, 0, zs_soup_position(list->soup, list->vertices[index]));
    item[3] = zs_bits_float(list->vertices[index]);
}

static void bound_point(const float *point, float box[6]) {
    memcpy(box, point, 3 * sizeof *box);
    memcpy(box + 3, point, 3 * sizeof *box);
}

// The table's first point within reach, which may be the same one.
static const float *first_near(const float *table, const float *point, float reach) {
    zs_triple p = zs_triple_load(point);
    zs_triple low = {p.x - reach, p.y - reach, p.z - reach};
    zs_triple high = {p.x + reach, p.y + reach, p.z + reach};
    for (unsigned leaf = 0; (leaf = zs_box_walk_next(table, leaf, low, high));) {
        unsigned end = zs_hierarchy_first(table, leaf + 1);
        for (unsigned i = zs_hierarchy_first(table, leaf); i < end; i++) {
            const float *other = zs_hierarchy_items(table) + POINT_SIZE * i;
            zs_triple gap = zs_triple_sub(zs_triple_load(other), p);
            if (zs_triple_dot(gap, gap) <= reach * reach) {
                return other;
            }
        }
    }
    return point;
}

static void join_points(zs_soup *soup, const zs_table_builder *points, uint32_t *names,
                        zs_defects *defects) {
    float reach = NEAR * (float)zs_box_longest_side(&points->box);
    for (uint32_t i = 0; i < zs_soup_vertices(soup); i++) {
        names[i] = i;
    }
    for (size_t i = 0; i < (size_t)points->numbers[ZS_HIERARCHY_COUNT]; i++) {
        const float *own = zs_hierarchy_items(points->numbers) + POINT_SIZE * i;
        const float *other = first_near(points->numbers, own, reach);
        defects->joined_vertices +=
            zs_set_join(names, zs_float_bits(own[3]), zs_float_bits(other[3]));
    }
    for (uint32_t i = 0; i < zs_soup_vertices(soup); i++) {
        names[i] = zs_set_find(names, i);
    }
    rename_corners(soup, names, defects);
}

bool zs_weld_near(zs_soup *soup, const uint32_t *vertices, size_t count, zs_defects *defects,
                  zs_error *error) {
    point_list list = {soup, vertices};
    zs_items items = {&list, count, POINT_SIZE, write_point, bound_point, "vertices on open edges"};
    zs_table_builder points = {0};
    uint32_t *names = calloc(zs_soup_vertices(soup), sizeof *names);
    bool ok = names ? zs_table_build_bvh(&items, &points, error) : zs_fail_memory(error);
    if (ok) {
        join_points(soup, &points, names, defects);
    }
    free(points.numbers);
    free(names);
    return ok;
}
