#include "engine/geometry/tables/redistance.h"

#include "engine/geometry/contour/contour.h"
#include "engine/geometry/contour/dual.h"
#include "engine/geometry/tables/octree.h"

// In cells, below the box. They keep samples well off the faces that round numbers make, and off
// the tips that touch the box.
static const double MARGINS[3] = {0.4173, 0.4981, 0.5793};

bool zs_redistance_table(const zs_mesher *mesher, const zs_node *shape, const zs_box *box,
                         double *tolerance, const zs_progress *progress, zs_table_builder *table,
                         zs_error *error) {
    *table = (zs_table_builder){0};
    if (!mesher->mesh) {
        return zs_fail(error, "the scene was run without a back end to mesh the solid");
    }
    float cell = (float)(ZS_CONTOUR_CELL * *tolerance);
    zs_box padded = *box;
    for (int axis = 0; axis < 3; axis++) {
        padded.low[axis] -= MARGINS[axis] * cell;
    }
    float origin[3];
    zs_mesh cubes = {0};
    zs_mesh mesh = {0};
    bool ok = mesher->mesh(mesher->user, shape, &padded, cell, progress, &cubes, origin, error) &&
              (cubes.triangle_count > 0 ||
               zs_fail(error, "the solid is empty, or thinner than its tolerance can find")) &&
              zs_contour_dual(&cubes, origin, cell, &mesh, error);
    zs_mesh_free(&cubes);
    zs_surfels surfels = {0};
    ok = ok && zs_surfels_build(&mesh, cell, progress, &surfels, error) &&
         zs_octree_of_surfels(&surfels, tolerance, progress, table, error);
    zs_surfels_free(&surfels);
    zs_mesh_free(&mesh);
    if (!ok && error && error->status == ZS_OUT_OF_MEMORY) {
        zs_error cause = *error;
        zs_error_set(error, cause.status, "%s; a larger tolerance needs less", cause.message);
    }
    return ok;
}
