// Boxes and triangle meshes in host memory.
#ifndef ZEROSET_MESH_H
#define ZEROSET_MESH_H

#include <stddef.h>
#include <stdint.h>

typedef struct zs_box {
    double low[3];
    double high[3];
} zs_box;

// An indexed mesh, wound counter-clockwise seen from outside. Owns its arrays.
typedef struct zs_mesh {
    float *positions;  // x, y, z for each vertex.
    float *normals;    // A unit vector for each vertex, or NULL.
    uint8_t *colors;   // sRGB red, green, blue and alpha for each vertex, or NULL.
    uint32_t *indices; // Three for each triangle.
    size_t vertex_count;
    size_t triangle_count;
} zs_mesh;

// Frees the arrays and leaves the mesh empty.
void zs_mesh_free(zs_mesh *mesh);

#endif
