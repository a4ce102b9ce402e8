#include "engine/geometry/mesh/mesh.h"

#include <stdlib.h>

void zs_mesh_free(zs_mesh *mesh) {
    free(mesh->positions);
    free(mesh->normals);
    free(mesh->colors);
    free(mesh->indices);
    *mesh = (zs_mesh){0};
}
