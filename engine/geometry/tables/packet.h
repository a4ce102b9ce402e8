// Packet traversal, as in ray tracing: finds the distances from several points that lie close
// together to a table of triangles. They share one walk of the BVH, and each loop over them becomes
// vector instructions.
#ifndef ZEROSET_GEOMETRY_TABLES_PACKET_H
#define ZEROSET_GEOMETRY_TABLES_PACKET_H

#include "engine/model/arithmetic/triangles.h"

enum {
    ZS_PACKET_SIZE = 16,
    ZS_PACKET_STACK = 32, // More than the BVH's depth.
};

// Inside a ball, every triangle is all but equally near. Passing over the nodes that could lower a
// squared distance only to this part of it costs half a percent of the distance.
#define ZS_PACKET_EFFORT 0.99f

typedef struct zs_packet {
    float x[ZS_PACKET_SIZE];
    float y[ZS_PACKET_SIZE];
    float z[ZS_PACKET_SIZE];
    float gaps[ZS_PACKET_SIZE]; // The squared distances.
} zs_packet;

ZS_INLINE zs_triple zs_packet_point(const zs_packet *packet, int lane) {
    return zs_triple_make(packet->x[lane], packet->y[lane], packet->z[lane]);
}

ZS_INLINE bool zs_packet_reaches(const float *table, unsigned node, const zs_packet *packet) {
    const float *disc = zs_triangles_discs(table) + ZS_DISC_SIZE * node;
    int reached = 0;
    for (int lane = 0; lane < ZS_PACKET_SIZE; lane++) {
        zs_triple p = zs_packet_point(packet, lane);
        float gap = zs_real_max(zs_hierarchy_gap(table, node, p), zs_disc_gap(disc, p));
        reached += gap < packet->gaps[lane] * ZS_PACKET_EFFORT;
    }
    return reached > 0;
}

// As zs_triangle_gap, but with no branch. A point is over the face unless it is beside some side.
ZS_INLINE void zs_packet_try_triangle(const float *triangle, zs_packet *packet) {
    zs_triple normal = zs_triple_load(triangle + 9);
    float to_sides[ZS_PACKET_SIZE];
    for (int lane = 0; lane < ZS_PACKET_SIZE; lane++) {
        to_sides[lane] = ZS_INFINITY;
    }
    for (int side = 0; side < 3; side++) {
        zs_triple from = zs_triple_load(triangle + 3 * side);
        zs_triple along = zs_triple_sub(zs_triple_load(triangle + 3 * ((side + 1) % 3)), from);
        zs_triple inward = zs_side_inward(along, normal);
        for (int lane = 0; lane < ZS_PACKET_SIZE; lane++) {
            zs_triple offset = zs_triple_sub(zs_packet_point(packet, lane), from);
            zs_triple step = zs_side_step(along, offset);
            float gap = zs_real_min(zs_triple_dot(step, step), to_sides[lane]);
            to_sides[lane] = zs_is_within_side(along, inward, offset) ? to_sides[lane] : gap;
        }
    }
    zs_triple corner = zs_triple_load(triangle);
    for (int lane = 0; lane < ZS_PACKET_SIZE; lane++) {
        float height = zs_triple_dot(zs_triple_sub(zs_packet_point(packet, lane), corner), normal);
        float gap = to_sides[lane] < ZS_INFINITY ? to_sides[lane] : height * height;
        packet->gaps[lane] = zs_real_min(gap, packet->gaps[lane]);
    }
}

ZS_INLINE void zs_packet_try_leaf(const float *table, unsigned leaf, zs_packet *packet) {
    unsigned end = zs_hierarchy_first(table, leaf + 1);
    for (unsigned i = zs_hierarchy_first(table, leaf); i < end; i++) {
        zs_packet_try_triangle(zs_hierarchy_items(table) + ZS_TRIANGLE_SIZE * i, packet);
    }
}

// Fills in the gaps. The child that is nearer to the middle point goes first.
ZS_INLINE void zs_packet_search(const float *table, zs_packet *packet) {
    zs_triple middle = zs_packet_point(packet, ZS_PACKET_SIZE / 2);
    for (int lane = 0; lane < ZS_PACKET_SIZE; lane++) {
        packet->gaps[lane] = ZS_INFINITY;
    }
    unsigned pending[ZS_PACKET_STACK] = {1};
    for (int count = 1; count > 0;) {
        unsigned node = pending[--count];
        if (!zs_packet_reaches(table, node, packet)) {
            continue;
        }
        if (node >= zs_hierarchy_leaves(table)) {
            zs_packet_try_leaf(table, node, packet);
            continue;
        }
        bool is_right_nearer = zs_hierarchy_gap(table, 2 * node + 1, middle) <
                               zs_hierarchy_gap(table, 2 * node, middle);
        pending[count++] = 2 * node + !is_right_nearer;
        pending[count++] = 2 * node + is_right_nearer;
    }
}

#endif
