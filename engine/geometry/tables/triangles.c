#include "engine/geometry/tables/triangles.h"

#include "engine/geometry/tables/bvh.h"
#include "engine/geometry/tables/discs.h"
#include "engine/model/arithmetic/triangles.h"

static void bound_triangle(const float *corners, float box[6]) {
    for (int axis = 0; axis < 3; axis++) {
        const float *along = corners + axis;
        box[axis] = zs_real_min(along[0], zs_real_min(along[3], along[6]));
        box[axis + 3] = zs_real_max(along[0], zs_real_max(along[3], along[6]));
    }
}

static void write_triangle(const void *context, size_t index, float *item) {
    const zs_soup *soup = context;
    zs_vector corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = zs_soup_position(soup, soup->corners.items[3 * index + i]);
        zs_vector_store(item, i, corners[i]);
    }
    zs_vector_store(item, 3,
                    zs_vector_unit(zs_triangle_normal(corners[0], corners[1], corners[2])));
}

bool zs_triangles_table(const zs_soup *soup, zs_table_builder *table, zs_error *error) {
    zs_items items = {soup,           soup->corners.count / 3, ZS_TRIANGLE_SIZE,
                      write_triangle, bound_triangle,          "triangles"};
    return zs_table_build_bvh(&items, table, error) && zs_add_discs(table, error);
}
