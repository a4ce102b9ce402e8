#include "adjacency.h"

#include <stdlib.h>

static bool indices_are_in_range(const zs_mesh *mesh, zs_error *error) {
    if (mesh->triangle_count > UINT32_MAX / 3) {
        return zs_fail(error, "a mesh of %zu triangles is over the limit of %u for this work",
                       mesh->triangle_count, UINT32_MAX / 3);
    }
    for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        if (mesh->indices[corner] >= mesh->vertex_count) {
            return zs_fail(error, "triangle %zu names vertex %u of a mesh that has %zu", corner / 3,
                           mesh->indices[corner], mesh->vertex_count);
        }
    }
    return true;
}

bool zs_adjacency_build(const zs_mesh *mesh, zs_adjacency *adjacency, zs_error *error) {
    *adjacency = (zs_adjacency){0};
    if (!indices_are_in_range(mesh, error)) {
        return false;
    }
    uint32_t corner_count = (uint32_t)(3 * mesh->triangle_count);
    uint32_t *starts = calloc(mesh->vertex_count + 1, sizeof *starts);
    uint32_t *corners = calloc((size_t)corner_count + 1, sizeof *corners);
    if (!starts || !corners) {
        free(starts);
        free(corners);
        return zs_fail_memory(error);
    }
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        starts[mesh->indices[corner]]++;
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        starts[vertex + 1] += starts[vertex];
    }
    // Each entry is now the end of its run, and filling backwards leaves it at the start.
    for (uint32_t corner = corner_count; corner-- > 0;) {
        corners[--starts[mesh->indices[corner]]] = corner;
    }
    *adjacency = (zs_adjacency){starts, corners};
    return true;
}

void zs_adjacency_free(zs_adjacency *adjacency) {
    free(adjacency->starts);
    free(adjacency->corners);
    *adjacency = (zs_adjacency){0};
}
