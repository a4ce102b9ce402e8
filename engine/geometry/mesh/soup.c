#include "engine/geometry/mesh/soup.h"

#include <stdlib.h>
#include <string.h>

bool zs_soup_add_vertex(zs_soup *soup, zs_vector position) {
    if (!zs_array_reserve(&soup->positions, soup->positions.count + 3)) {
        return false;
    }
    zs_vector_store(soup->positions.items, zs_soup_vertices(soup), position);
    soup->positions.count += 3;
    return true;
}

bool zs_soup_add_triangle(zs_soup *soup, uint32_t a, uint32_t b, uint32_t c) {
    if (!zs_array_reserve(&soup->corners, soup->corners.count + 3)) {
        return false;
    }
    memcpy(soup->corners.items + soup->corners.count, (uint32_t[]){a, b, c}, 3 * sizeof a);
    soup->corners.count += 3;
    return true;
}

static bool coincide(const zs_soup *soup, size_t a, size_t b) {
    const float *p = soup->positions.items + 3 * a;
    const float *q = soup->positions.items + 3 * b;
    return p[0] == q[0] && p[1] == q[1] && p[2] == q[2];
}

bool zs_soup_add_facet(zs_soup *soup, uint32_t a, uint32_t b, uint32_t c) {
    return coincide(soup, a, b) || coincide(soup, b, c) || coincide(soup, c, a) ||
           zs_soup_add_triangle(soup, a, b, c);
}

bool zs_soup_add_quad(zs_soup *soup, const uint32_t corners[4], unsigned first) {
    return zs_soup_add_facet(soup, corners[first], corners[first + 1], corners[first + 2]) &&
           zs_soup_add_facet(soup, corners[first], corners[first + 2], corners[(first + 3) % 4]);
}

void zs_soup_flip(zs_soup *soup, size_t triangle) {
    uint32_t *corners = soup->corners.items + 3 * triangle;
    uint32_t first = corners[0];
    corners[0] = corners[1];
    corners[1] = first;
}

void zs_soup_free(zs_soup *soup) {
    free(soup->positions.items);
    free(soup->corners.items);
    *soup = (zs_soup){0};
}
