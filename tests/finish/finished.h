// Meshes a shape in slabs, finishes it, and gathers the pieces into one mesh again. With a
// tolerance it remeshes on the same grid instead.
#ifndef ZEROSET_TESTS_FINISHED_H
#define ZEROSET_TESTS_FINISHED_H

#include "runtime/host/finish/finish.h"
#include "support/mesh_check.h"

typedef struct zs_finish_settings {
    int resolution;
    bool sharp;
    double tolerance;
    int slab_layers; // 0 for one slab. Remeshing takes any other as a tight memory limit.
    int threads;
    const zs_box *bounds; // NULL to find them.
} zs_finish_settings;

typedef struct zs_finished {
    zs_mesh mesh;
    zs_mesh_report report;
    uint64_t small_components;
    double deviation;       // As remeshing reports it.
    zs_crossings crossings; // As the search of the pieces reports them.
    double cell;
    double farthest; // From the surface, of ten points on each triangle, by the reference.
    size_t folded;   // Edges whose two triangles lie back to back.
    size_t crossed;  // Sides that pass through a triangle.
} zs_finished;

// Fails the test unless the mesh is valid or empty. The caller frees it.
zs_finished zs_test_finish(const zs_node *shape, zs_finish_settings settings);

// Likewise for a scene's text. Only the counts of the mesh are kept, so there is nothing to free.
zs_finished zs_test_finish_scene(const char *text, zs_finish_settings settings);

// The sides that pass through a triangle.
size_t zs_test_count_crossed(const zs_mesh *mesh);

#endif
