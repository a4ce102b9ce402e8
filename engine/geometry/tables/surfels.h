// The distance to a fine, even mesh, such as dual contouring makes. Its vertices and their normals
// are surfels (Pfister et al., 2000): where the surface is smooth, the nearest one's tangent plane
// is as true as the triangles, and far quicker to find. Triangles are searched only near creases,
// tight bends and thin walls.
#ifndef ZEROSET_GEOMETRY_TABLES_SURFELS_H
#define ZEROSET_GEOMETRY_TABLES_SURFELS_H

#include "engine/base/progress.h"
#include "engine/geometry/mesh/mesh.h"
#include "engine/geometry/tables/table.h"
#include "engine/model/arithmetic/bvh.h"

// In cells: the most by which two distances together are too long, beyond ZS_PACKET_EFFORT.
#define ZS_SURFEL_SLACK 0.25f

// The vertices in one small cube.
typedef struct zs_surfel_cluster {
    float disc[ZS_DISC_SIZE];
    float box[6];
    uint32_t first; // In `vertices`.
    uint32_t count;
} zs_surfel_cluster;

typedef struct zs_surfels {
    const zs_mesh *mesh;
    float cell;
    uint32_t *vertices; // Cluster by cluster,
    zs_triple *points;  // as are their positions here.
    uint8_t *roughness; // Of each vertex.
    zs_table_builder cluster_bvh;
    zs_table_builder run_bvh;         // Of runs of consecutive triangles, for the inside test.
    zs_table_builder rough_triangles; // Empty if there are none.
} zs_surfels;

// The mesh is closed, has triangles, and must outlive the surfels. A normal is zero on a crease.
// `cell` is its grid's. Free the surfels even after a failure.
bool zs_surfels_build(const zs_mesh *mesh, double cell, const zs_progress *progress,
                      zs_surfels *surfels, zs_error *error);
void zs_surfels_free(zs_surfels *surfels);

// Item `index` of `cluster_bvh`.
ZS_INLINE const zs_surfel_cluster *zs_surfels_cluster(const zs_surfels *surfels, unsigned index) {
    return (const zs_surfel_cluster *)zs_hierarchy_items(surfels->cluster_bvh.numbers) + index;
}

enum {
    ZS_QUERY_SIZE = 128 // The samples of a cell of an octree, in whole packets.
};

// Points that lie close together. Those of one packet should lie closer still.
typedef struct zs_distance_query {
    float x[ZS_QUERY_SIZE]; // The rest of the last packet repeats others.
    float y[ZS_QUERY_SIZE];
    float z[ZS_QUERY_SIZE];
    float distances[ZS_QUERY_SIZE];
    int sides[ZS_QUERY_SIZE]; // -1 inside, 1 outside, or 0 where the search does not tell.
    int count;
    zs_triple middle; // Of a ball that holds them.
    float radius;
} zs_distance_query;

// Fills in the distances and the sides.
void zs_surfels_measure(const zs_surfels *surfels, zs_distance_query *query);

// Whether the mesh winds round the point.
bool zs_surfels_hold(const zs_surfels *surfels, zs_triple p);

#endif
