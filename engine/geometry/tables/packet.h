// Packet traversal, as in ray tracing: finds the distances from several points that lie close
// together to a table of triangles. They share one walk of the BVH, and each loop over them becomes
// vector instructions.
#ifndef ZEROSET_GEOMETRY_TABLES_PACKET_H
#define ZEROSET_GEOMETRY_TABLES_PACKET_H

#include "engine/model/arithmetic/triangles.h"

enum {
    ZS_PACKET_SIZE = 16,
    ZS_PACKET_STACK = 48, // More than three nodes for every two levels of the BVH.
};

// Inside a ball, every triangle is all but equally near. Passing over the nodes that could lower a
// squared distance only to this part of it costs half a percent of the distance.
#define ZS_PACKET_EFFORT 0.99f

// GCC would unroll a loop over so few lanes, and then fail to vectorise it.
#define ZS_VECTOR_LOOP _Pragma("GCC unroll 1")

typedef struct zs_packet {
    float x[ZS_PACKET_SIZE];
    float y[ZS_PACKET_SIZE];
    float z[ZS_PACKET_SIZE];
    float gaps[ZS_PACKET_SIZE];    // The squared distances.
    float reaches[ZS_PACKET_SIZE]; // How far each point still searches, squared.
    unsigned first_disc;           // Earlier nodes are judged by their boxes alone.
} zs_packet;

ZS_INLINE zs_triple zs_packet_point(const zs_packet *packet, int lane) {
    return zs_triple_make(packet->x[lane], packet->y[lane], packet->z[lane]);
}

// `known` is a distance that the search need not pass.
ZS_INLINE void zs_packet_place(zs_packet *packet, unsigned lane, zs_triple p, float known) {
    packet->gaps[lane] = known * known;
    packet->x[lane] = p.x;
    packet->y[lane] = p.y;
    packet->z[lane] = p.z;
}

// Sets a bit for each of `count` nodes in a row, one or four, that some point reaches. `gaps` gets
// the least squared distance to each, from the middle point.
ZS_INLINE int zs_packet_reaches(const float *table, unsigned first, int count,
                                const zs_packet *packet, float *gaps) {
    float own[4][ZS_PACKET_SIZE];
    for (int i = 0; i < count; i++) {
        ZS_VECTOR_LOOP for (int lane = 0; lane < ZS_PACKET_SIZE; lane++) {
            own[i][lane] = zs_hierarchy_gap(table, first + i, zs_packet_point(packet, lane));
        }
    }
    for (int i = 0; first >= packet->first_disc && i < count; i++) {
        const float *disc = zs_triangles_discs(table) + ZS_DISC_SIZE * (first + i);
        ZS_VECTOR_LOOP for (int lane = 0; lane < ZS_PACKET_SIZE; lane++) {
            own[i][lane] =
                zs_real_max(own[i][lane], zs_disc_gap(disc, zs_packet_point(packet, lane)));
        }
    }
    for (int i = 0; i < count; i++) {
        gaps[i] = own[i][ZS_PACKET_SIZE / 2];
    }
    int reached = 0;
    ZS_VECTOR_LOOP for (int lane = 0; lane < ZS_PACKET_SIZE; lane++) {
        float reach = packet->reaches[lane];
        reached |= count == 1 ? own[0][lane] < reach
                              : (own[0][lane] < reach) + 2 * (own[1][lane] < reach) +
                                    4 * (own[2][lane] < reach) + 8 * (own[3][lane] < reach);
    }
    return reached;
}

// Pushes the reached ones of four nodes in a row, the nearest last. It has no branch, since none
// could be predicted.
ZS_INLINE int zs_push_nearest_last(unsigned *pending, int count, unsigned first, int reached,
                                   const float gaps[4]) {
    int keys[4];
    for (int i = 0; i < 4; i++) {
        keys[i] = reached >> i & 1 ? (int)(zs_float_bits(gaps[i]) & ~3U) | i : -1 - i;
    }
    for (int i = 0; i < 4; i++) {
        int farther =
            (keys[0] > keys[i]) + (keys[1] > keys[i]) + (keys[2] > keys[i]) + (keys[3] > keys[i]);
        pending[count + farther] = first + i;
    }
    return count + __builtin_popcount(reached);
}

// As zs_triangle_gap, but with no branch. A point is over the face unless it is beside some side.
ZS_INLINE void zs_packet_try_triangle(const float *triangle, zs_packet *packet) {
    zs_triple normal = zs_triple_load(triangle + 9);
    float to_sides[ZS_PACKET_SIZE];
    ZS_VECTOR_LOOP for (int lane = 0; lane < ZS_PACKET_SIZE; lane++) {
        to_sides[lane] = ZS_INFINITY;
    }
    for (int side = 0; side < 3; side++) {
        zs_triple from = zs_triple_load(triangle + 3 * side);
        zs_triple along = zs_triple_sub(zs_triple_load(triangle + 3 * ((side + 1) % 3)), from);
        zs_triple inward = zs_side_inward(along, normal);
        ZS_VECTOR_LOOP for (int lane = 0; lane < ZS_PACKET_SIZE; lane++) {
            zs_triple offset = zs_triple_sub(zs_packet_point(packet, lane), from);
            zs_triple step = zs_side_step(along, offset);
            float gap = zs_real_min(zs_triple_dot(step, step), to_sides[lane]);
            to_sides[lane] = zs_is_within_side(along, inward, offset) ? to_sides[lane] : gap;
        }
    }
    zs_triple corner = zs_triple_load(triangle);
    ZS_VECTOR_LOOP for (int lane = 0; lane < ZS_PACKET_SIZE; lane++) {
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

ZS_INLINE void zs_packet_set_reaches(const float *table, zs_packet *packet, bool is_exact) {
    ZS_VECTOR_LOOP for (int lane = 0; lane < ZS_PACKET_SIZE; lane++) {
        float gap = packet->gaps[lane];
        packet->reaches[lane] = is_exact ? zs_hierarchy_reach(table, gap) : gap * ZS_PACKET_EFFORT;
    }
}

// Lowers the gaps: if `is_exact`, to the bits that zs_nearest_triangle finds. It takes two levels
// at a step, since each step waits long for its answer.
ZS_INLINE void zs_packet_search(const float *table, zs_packet *packet, bool is_exact) {
    zs_packet_set_reaches(table, packet, is_exact);
    unsigned pending[ZS_PACKET_STACK] = {1};
    float gaps[4];
    bool is_fresh = false; // The top node was tested since the gaps last changed.
    int count = 1;
    if ((int)table[ZS_HIERARCHY_DEPTH] % 2) { // Start from nodes 2 and 3.
        count = zs_push_nearest_last(pending, 0, 0,
                                     zs_packet_reaches(table, 0, 4, packet, gaps) & 12, gaps);
    }
    while (count > 0) {
        unsigned node = pending[--count];
        if (node < zs_hierarchy_leaves(table)) {
            int reached = zs_packet_reaches(table, 4 * node, 4, packet, gaps);
            count = zs_push_nearest_last(pending, count, 4 * node, reached, gaps);
            is_fresh = reached != 0;
        } else if (is_fresh || zs_packet_reaches(table, node, 1, packet, gaps)) {
            zs_packet_try_leaf(table, node, packet);
            zs_packet_set_reaches(table, packet, is_exact);
            is_fresh = false;
        }
    }
}

#endif
