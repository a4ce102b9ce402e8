// Triangles as a file or a builder gives them, which need not yet be joined or turned alike.
#ifndef ZEROSET_GEOMETRY_MESH_SOUP_H
#define ZEROSET_GEOMETRY_MESH_SOUP_H

#include <stdint.h>

#include "engine/base/array.h"
#include "engine/base/vector.h"

// A zeroed one is empty.
typedef struct zs_soup {
    ZS_ARRAY(float) positions;  // x, y, z for each vertex.
    ZS_ARRAY(uint32_t) corners; // Three vertices for each triangle.
} zs_soup;

// These are false when memory runs out.
bool zs_soup_add_vertex(zs_soup *soup, zs_vector position);
bool zs_soup_add_triangle(zs_soup *soup, uint32_t a, uint32_t b, uint32_t c);

// As zs_soup_add_triangle, but leaves out one that has two corners at the same position.
bool zs_soup_add_facet(zs_soup *soup, uint32_t a, uint32_t b, uint32_t c);

// Two facets, on the diagonal from the corner `first`, which is 0 or 1.
bool zs_soup_add_quad(zs_soup *soup, const uint32_t corners[4], unsigned first);

static inline uint32_t zs_soup_vertices(const zs_soup *soup) {
    return (uint32_t)(soup->positions.count / 3);
}

static inline zs_vector zs_soup_position(const zs_soup *soup, uint32_t vertex) {
    return zs_vector_load(soup->positions.items, vertex);
}

void zs_soup_flip(zs_soup *soup, size_t triangle);

void zs_soup_free(zs_soup *soup);

#endif
