#include "engine/geometry/tables/surfels.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/base/array.h"
#include "engine/base/index_map.h"
#include "engine/base/pages.h"
#include "engine/base/parallel.h"
#include "engine/geometry/tables/bvh.h"
#include "engine/geometry/tables/packet.h"
#include "engine/geometry/tables/triangles.h"
#include "engine/geometry/tables/widest.h"

enum {
    CLUSTER_SIDE = 4, // In cells. It holds some 16 vertices.
    MOST_IN_RUN = 24, // Triangles.
    LONGEST_RUN = 12, // In cells: more than a brick, so a run is cut only where the mesher jumps.
};

// A vertex's roughness, as bits.
enum {
    ROUGH = 1, // Its tangent plane does not stand for the surface round it.
    BESIDE_ROUGH = 2,
};

// A smooth vertex's neighbours are within so many cells of its plane. Midway to them, that is off
// by a quarter as much, as a triangle would be.
static const float MOST_BEND = 0.15f;
static const float LEAST_COSINE = 0.9f; // Between the normals of smooth neighbours.

// Across a wall or gap of fewer cells, the nearest vertex may not be on the nearest side.
static const float THIN = 3;
static const float OPPOSED = -0.1f; // A cosine, clear of right angles.

// From so many cells away, the distance to the nearest vertex is within ZS_PACKET_EFFORT.
static const float DISTANT = 8;

typedef struct run {
    float box[6];
    uint32_t first;
    uint32_t count;
} run;

ZS_INLINE zs_triple position_of(const zs_surfels *surfels, size_t vertex) {
    return zs_triple_load(surfels->mesh->positions + 3 * vertex);
}

ZS_INLINE zs_triple normal_of(const zs_surfels *surfels, size_t vertex) {
    return zs_triple_load(surfels->mesh->normals + 3 * vertex);
}

// Unlike zs_triple_dot, it is quick without a fused multiply-add.
ZS_INLINE float dot(zs_triple a, zs_triple b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static const float EMPTY_BOX[6] = {INFINITY, INFINITY, INFINITY, -INFINITY, -INFINITY, -INFINITY};

ZS_INLINE void widen(float box[6], const float *point) {
    for (int axis = 0; axis < 3; axis++) {
        box[axis] = zs_real_min(box[axis], point[axis]);
        box[axis + 3] = zs_real_max(box[axis + 3], point[axis]);
    }
}

ZS_INLINE bool touches(const float box[6], zs_triple low, zs_triple high) {
    return (box[0] <= high.x) & (box[1] <= high.y) & (box[2] <= high.z) & (box[3] >= low.x) &
           (box[4] >= low.y) & (box[5] >= low.z);
}

// ---- Clusters

typedef ZS_ARRAY(zs_surfel_cluster) cluster_list;

// Counts each cluster's vertices, and notes each vertex's cluster.
static bool find_homes(const zs_surfels *surfels, cluster_list *clusters, uint32_t *homes) {
    const float *positions = surfels->mesh->positions;
    const float scale = 1 / (CLUSTER_SIDE * surfels->cell);
    zs_index_map places = {0};
    bool fits = true;
    for (size_t i = 0; fits && i < surfels->mesh->vertex_count; i++) {
        uint64_t key = 0;
        for (int axis = 0; axis < 3; axis++) {
            float offset = (positions[3 * i + axis] - positions[axis]) * scale;
            key = key << 20 | (uint64_t)(int)(offset + (1 << 19));
        }
        if (!clusters->items || !zs_index_map_find(&places, key, &homes[i])) {
            homes[i] = (uint32_t)clusters->count;
            fits = zs_index_map_add(&places, key, homes[i]) &&
                   zs_array_push(clusters, (zs_surfel_cluster){0});
        }
        if (fits) {
            clusters->items[homes[i]].count++;
        }
    }
    zs_index_map_free(&places);
    return fits;
}

static void list_vertices(zs_surfels *surfels, cluster_list *clusters, const uint32_t *homes) {
    for (uint32_t i = 0, end = 0; i < clusters->count; i++) {
        clusters->items[i].first = end += clusters->items[i].count;
    }
    for (uint32_t i = (uint32_t)surfels->mesh->vertex_count; i-- > 0;) {
        uint32_t place = --clusters->items[homes[i]].first;
        surfels->vertices[place] = i;
        surfels->points[place] = position_of(surfels, i);
    }
}

static void fit_cluster(const zs_surfels *surfels, zs_surfel_cluster *own) {
    const uint32_t *vertices = surfels->vertices + own->first;
    zs_vector sum = {0};
    memcpy(own->box, EMPTY_BOX, sizeof EMPTY_BOX);
    for (size_t i = 0; i < own->count; i++) {
        widen(own->box, surfels->mesh->positions + 3 * (size_t)vertices[i]);
        sum = zs_vector_add(sum, zs_vector_load(surfels->mesh->normals, vertices[i]));
    }
    zs_vector_store(own->disc + ZS_DISC_AXIS, 0, zs_vector_unit(sum));
    zs_vector ends = zs_vector_add(zs_vector_load(own->box, 0), zs_vector_load(own->box, 1));
    zs_triple axis = zs_triple_load(own->disc + ZS_DISC_AXIS);
    zs_triple middle = zs_vector_rounded(zs_vector_scale(ends, 0.5));
    float low = INFINITY;
    float high = -INFINITY;
    float widest = 0;
    for (size_t i = 0; i < own->count; i++) {
        zs_triple offset = zs_triple_sub(position_of(surfels, vertices[i]), middle);
        float height = dot(offset, axis);
        low = zs_real_min(low, height);
        high = zs_real_max(high, height);
        widest = zs_real_max(widest, dot(offset, offset) - height * height);
    }
    own->disc[0] = middle.x + axis.x * (low + high) / 2;
    own->disc[1] = middle.y + axis.y * (low + high) / 2;
    own->disc[2] = middle.z + axis.z * (low + high) / 2;
    own->disc[ZS_DISC_RADIUS] = sqrtf(widest);
    own->disc[ZS_DISC_HALF_HEIGHT] = (high - low) / 2;
}

static void write_cluster(const void *clusters, size_t index, float *item) {
    memcpy(item, (const zs_surfel_cluster *)clusters + index, sizeof(zs_surfel_cluster));
}

static void bound_cluster(const float *item, float box[6]) {
    memcpy(box, item + ZS_DISC_SIZE, 6 * sizeof *box);
}

static bool build_clusters(zs_surfels *surfels, zs_error *error) {
    cluster_list clusters = {0};
    uint32_t *homes = zs_allocate_dense(surfels->mesh->vertex_count, sizeof *homes);
    bool ok = (homes && find_homes(surfels, &clusters, homes)) || zs_fail_memory(error);
    if (ok) {
        list_vertices(surfels, &clusters, homes);
        for (size_t i = 0; i < clusters.count; i++) {
            fit_cluster(surfels, &clusters.items[i]);
        }
        zs_items items = {clusters.items, clusters.count, sizeof(zs_surfel_cluster) / sizeof(float),
                          write_cluster,  bound_cluster,  "clusters of vertices"};
        ok = zs_table_build_bvh(&items, &surfels->cluster_bvh, error);
    }
    free(homes);
    free(clusters.items);
    return ok;
}

// ---- Rough vertices

// Each edge is met once in each direction.
static void mark_bends(const zs_surfels *surfels) {
    const uint32_t *indices = surfels->mesh->indices;
    for (size_t corner = 0; corner < 3 * surfels->mesh->triangle_count; corner += 3) {
        for (size_t i = 0; i < 3; i++) {
            uint32_t own = indices[corner + i];
            uint32_t next = indices[corner + (i + 1) % 3];
            zs_triple normal = normal_of(surfels, own);
            zs_triple edge = zs_triple_sub(position_of(surfels, next), position_of(surfels, own));
            if (fabsf(dot(edge, normal)) > MOST_BEND * surfels->cell ||
                dot(normal, normal_of(surfels, next)) < LEAST_COSINE) {
                surfels->roughness[own] = ROUGH;
            }
        }
    }
}

typedef struct wall_search {
    const zs_surfels *surfels;
    float (*normal_boxes)[6]; // Round the normals in each node of the BVH, then in each cluster.
} wall_search;

static void bound_normals(const wall_search *search) {
    const zs_surfels *surfels = search->surfels;
    const float *table = surfels->cluster_bvh.numbers;
    unsigned leaves = zs_hierarchy_leaves(table);
    for (unsigned node = 2 * leaves - 1; node > 0; node--) {
        float *box = memcpy(search->normal_boxes[node], EMPTY_BOX, sizeof EMPTY_BOX);
        for (unsigned child = 2 * node; node < leaves && child < 2 * node + 2; child++) {
            widen(box, search->normal_boxes[child]);
            widen(box, search->normal_boxes[child] + 3);
        }
        unsigned end = node < leaves ? 0 : zs_hierarchy_first(table, node + 1);
        for (unsigned i = node < leaves ? 0 : zs_hierarchy_first(table, node); i < end; i++) {
            const zs_surfel_cluster *own = zs_surfels_cluster(surfels, i);
            float inner[6];
            memcpy(inner, EMPTY_BOX, sizeof inner);
            for (size_t j = own->first; j < own->first + own->count; j++) {
                widen(inner, surfels->mesh->normals + 3 * (size_t)surfels->vertices[j]);
            }
            memcpy(search->normal_boxes[2 * leaves + i], inner, sizeof inner);
            widen(box, inner);
            widen(box, inner + 3);
        }
    }
}

// The least dot product of a vector in one box with one in the other.
static float least_dot(const float a[6], const float b[6]) {
    float sum = 0;
    for (int low = 0, high = 3; low < 3; low++, high++) {
        sum += zs_real_min(zs_real_min(a[low] * b[low], a[low] * b[high]),
                           zs_real_min(a[high] * b[low], a[high] * b[high]));
    }
    return sum;
}

static bool is_within(const float box[6], const float other[6], float reach) {
    return touches(box, (zs_triple){other[0] - reach, other[1] - reach, other[2] - reach},
                   (zs_triple){other[3] + reach, other[4] + reach, other[5] + reach});
}

static void mark_opposed(const zs_surfels *surfels, const zs_surfel_cluster *own,
                         const zs_surfel_cluster *other, const float others_normals[6]) {
    float reach = THIN * surfels->cell;
    for (size_t i = 0; i < own->count; i++) {
        uint32_t a = surfels->vertices[own->first + i];
        zs_triple p = position_of(surfels, a);
        zs_triple n = normal_of(surfels, a);
        if (surfels->roughness[a] ||
            !is_within(other->box, (float[]){p.x, p.y, p.z, p.x, p.y, p.z}, reach) ||
            least_dot(others_normals, (float[]){n.x, n.y, n.z, n.x, n.y, n.z}) >= OPPOSED) {
            continue;
        }
        for (size_t j = 0; j < other->count; j++) {
            uint32_t b = surfels->vertices[other->first + j];
            zs_triple step = zs_triple_sub(p, position_of(surfels, b));
            if ((dot(step, step) < reach * reach) && (dot(n, normal_of(surfels, b)) < OPPOSED)) {
                surfels->roughness[a] = ROUGH;
            }
        }
    }
}

// Marks the vertices of one leaf that have an opposed one near them.
static bool mark_leaf(void *context, size_t place, int worker) {
    (void)worker;
    const wall_search *search = context;
    const zs_surfels *surfels = search->surfels;
    const float *table = surfels->cluster_bvh.numbers;
    unsigned leaves = zs_hierarchy_leaves(table);
    unsigned leaf = leaves + (unsigned)place;
    float(*of_clusters)[6] = search->normal_boxes + 2 * (size_t)leaves;
    for (unsigned node = 1; node;) {
        bool matters = is_within(zs_hierarchy_box(table, node), zs_hierarchy_box(table, leaf),
                                 THIN * surfels->cell) &&
                       least_dot(search->normal_boxes[node], search->normal_boxes[leaf]) < OPPOSED;
        unsigned end = matters && node >= leaves ? zs_hierarchy_first(table, leaf + 1) : 0;
        for (unsigned i = zs_hierarchy_first(table, leaf); i < end; i++) {
            for (unsigned j = zs_hierarchy_first(table, node);
                 j < zs_hierarchy_first(table, node + 1); j++) {
                const zs_surfel_cluster *own = zs_surfels_cluster(surfels, i);
                const zs_surfel_cluster *other = zs_surfels_cluster(surfels, j);
                if (is_within(own->box, other->box, THIN * surfels->cell) &&
                    least_dot(of_clusters[i], of_clusters[j]) < OPPOSED) {
                    mark_opposed(surfels, own, other, of_clusters[j]);
                }
            }
        }
        node = matters && node < leaves ? 2 * node : zs_hierarchy_skip(node);
    }
    return true;
}

static bool mark_thin_walls(const zs_surfels *surfels, zs_error *error) {
    size_t leaves = zs_hierarchy_leaves(surfels->cluster_bvh.numbers);
    size_t boxes = 2 * leaves + (size_t)surfels->cluster_bvh.numbers[ZS_HIERARCHY_COUNT];
    wall_search search = {surfels, calloc(boxes, sizeof *search.normal_boxes)};
    if (!search.normal_boxes) {
        return zs_fail_memory(error);
    }
    bound_normals(&search);
    zs_parallel_for(0, leaves, mark_leaf, &search);
    free(search.normal_boxes);
    return true;
}

ZS_INLINE int roughness_of(const zs_surfels *surfels, const uint32_t *corners) {
    const uint8_t *roughness = surfels->roughness;
    return roughness[corners[0]] | roughness[corners[1]] | roughness[corners[2]];
}

// The nearest triangle need not have the nearest vertex for a corner, so one more ring is taken.
static bool build_rough_triangles(zs_surfels *surfels, zs_error *error) {
    const zs_mesh *mesh = surfels->mesh;
    const uint32_t *end = mesh->indices + 3 * mesh->triangle_count;
    for (const uint32_t *corners = mesh->indices; corners < end; corners += 3) {
        for (int i = 0; roughness_of(surfels, corners) & ROUGH && i < 3; i++) {
            surfels->roughness[corners[i]] |= BESIDE_ROUGH;
        }
    }
    zs_soup part = {.positions = {mesh->positions, 3 * mesh->vertex_count, 0}};
    bool ok = true;
    for (const uint32_t *corners = mesh->indices; ok && corners < end; corners += 3) {
        ok = !roughness_of(surfels, corners) ||
             zs_soup_add_triangle(&part, corners[0], corners[1], corners[2]) ||
             zs_fail_memory(error);
    }
    ok = ok &&
         (part.corners.count == 0 || zs_triangles_table(&part, &surfels->rough_triangles, error));
    free(part.corners.items);
    return ok;
}

// ---- The inside test

static void write_run(const void *runs, size_t index, float *item) {
    memcpy(item, (const run *)runs + index, sizeof(run));
}

static void bound_run(const float *item, float box[6]) {
    memcpy(box, item, 6 * sizeof *box);
}

// The mesher writes triangles row by row along X, so a ray along X meets few runs.
static run run_from(const zs_surfels *surfels, uint32_t first) {
    const zs_mesh *mesh = surfels->mesh;
    run own = {.first = first};
    memcpy(own.box, EMPTY_BOX, sizeof EMPTY_BOX);
    zs_triple start = position_of(surfels, mesh->indices[3 * (size_t)first]);
    for (; own.count < MOST_IN_RUN && first + own.count < mesh->triangle_count; own.count++) {
        const uint32_t *corners = mesh->indices + 3 * ((size_t)first + own.count);
        zs_triple step = zs_triple_sub(position_of(surfels, corners[0]), start);
        if (zs_triple_size(step) > LONGEST_RUN * surfels->cell) {
            break;
        }
        for (int i = 0; i < 3; i++) {
            widen(own.box, mesh->positions + 3 * (size_t)corners[i]);
        }
    }
    return own;
}

static bool build_runs(zs_surfels *surfels, zs_error *error) {
    ZS_ARRAY(run) runs = {0};
    bool ok = true;
    for (uint32_t first = 0; ok && first < surfels->mesh->triangle_count;) {
        run own = run_from(surfels, first);
        ok = zs_array_push(&runs, own) || zs_fail_memory(error);
        first += own.count;
    }
    zs_items items = {runs.items, runs.count, sizeof(run) / sizeof(float),
                      write_run,  bound_run,  "runs of triangles"};
    ok = ok && zs_table_build_bvh(&items, &surfels->run_bvh, error);
    free(runs.items);
    return ok;
}

// With `way` at -1, that of the mirror image in X.
static int crossing(const zs_surfels *surfels, size_t triangle, zs_triple p, float way) {
    const uint32_t *corners = surfels->mesh->indices + 3 * triangle;
    zs_triple a = position_of(surfels, corners[0]);
    zs_triple b = position_of(surfels, corners[1]);
    zs_triple c = position_of(surfels, corners[2]);
    if (((a.y < p.y) & (b.y < p.y) & (c.y < p.y)) | ((a.y > p.y) & (b.y > p.y) & (c.y > p.y)) |
        ((a.z < p.z) & (b.z < p.z) & (c.z < p.z)) | ((a.z > p.z) & (b.z > p.z) & (c.z > p.z))) {
        return 0;
    }
    const float numbers[9] = {way * a.x, a.y, a.z, way * b.x, b.y, b.z, way * c.x, c.y, c.z};
    return zs_triangle_crossing(numbers, (zs_triple){way * p.x, p.y, p.z});
}

// The ray takes the shorter way out.
bool zs_surfels_hold(const zs_surfels *surfels, zs_triple p) {
    const float *table = surfels->run_bvh.numbers;
    const float *box = zs_hierarchy_box(table, 1);
    bool goes_back = p.x - box[0] < box[3] - p.x;
    zs_triple low = {goes_back ? -INFINITY : p.x, p.y, p.z};
    zs_triple high = {goes_back ? p.x : INFINITY, p.y, p.z};
    int winding = 0;
    for (unsigned leaf = 0; (leaf = zs_box_walk_next(table, leaf, low, high));) {
        unsigned end = zs_hierarchy_first(table, leaf + 1);
        for (unsigned i = zs_hierarchy_first(table, leaf); i < end; i++) {
            const run *own = (const run *)zs_hierarchy_items(table) + i;
            size_t count = touches(own->box, low, high) ? own->count : 0;
            for (size_t j = 0; j < count; j++) {
                winding += crossing(surfels, own->first + j, p, goes_back ? -1 : 1);
            }
        }
    }
    return winding != 0;
}

bool zs_surfels_build(const zs_mesh *mesh, double cell, const zs_progress *progress,
                      zs_surfels *surfels, zs_error *error) {
    *surfels = (zs_surfels){mesh, (float)cell,
                            .vertices = zs_allocate_dense(mesh->vertex_count, sizeof(uint32_t)),
                            .points = zs_allocate_dense(mesh->vertex_count, sizeof(zs_triple)),
                            .roughness = calloc(mesh->vertex_count, 1)};
    if (!surfels->vertices || !surfels->points || !surfels->roughness) {
        return zs_fail_memory(error);
    }
    mark_bends(surfels);
    return build_clusters(surfels, error) && zs_progress_report(progress, "distances", 0, error) &&
           mark_thin_walls(surfels, error) && zs_progress_report(progress, "distances", 0, error) &&
           build_rough_triangles(surfels, error) &&
           zs_progress_report(progress, "distances", 0, error) && build_runs(surfels, error);
}

void zs_surfels_free(zs_surfels *surfels) {
    free(surfels->vertices);
    free(surfels->points);
    free(surfels->roughness);
    free(surfels->cluster_bvh.numbers);
    free(surfels->run_bvh.numbers);
    free(surfels->rough_triangles.numbers);
}

// ---- Distances

// The packets of a query share one walk of the BVH, but each tests only the nodes that it reaches.
// A set of them has a bit for each.

typedef struct nearest_vertices {
    float gaps[ZS_QUERY_SIZE];      // The squared distances.
    uint32_t places[ZS_QUERY_SIZE]; // In the list of vertices.
} nearest_vertices;

enum {
    QUERY_PACKETS = ZS_QUERY_SIZE / ZS_PACKET_SIZE
};

static_assert(4 * QUERY_PACKETS == 32, "the sets for four nodes fill a word");

static const uint32_t PLACE_BITS = 63; // Of a float's 24, which leaves more than enough.

ZS_INLINE zs_triple point_of(const zs_distance_query *query, size_t lane) {
    return zs_triple_make(query->x[lane], query->y[lane], query->z[lane]);
}

ZS_INLINE uint32_t join_lanes(const uint32_t lanes[ZS_PACKET_SIZE]) {
    uint32_t all = 0;
    ZS_VECTOR_LOOP for (int lane = 0; lane < ZS_PACKET_SIZE; lane++) {
        all |= lanes[lane];
    }
    return all;
}

// For four nodes in a row, gives the sets of those packets that reach them, side by side.
ZS_INLINE uint32_t reach_nodes(const float *table, unsigned first, uint32_t packets,
                               const zs_distance_query *query, const nearest_vertices *nearest) {
    uint32_t reached[ZS_PACKET_SIZE] = {0};
    for (; packets; packets &= packets - 1) {
        int packet = __builtin_ctz(packets);
        size_t start = (size_t)packet * ZS_PACKET_SIZE;
        ZS_VECTOR_LOOP for (size_t lane = 0; lane < ZS_PACKET_SIZE; lane++) {
            zs_triple p = point_of(query, start + lane);
            float gap = nearest->gaps[start + lane] * ZS_PACKET_EFFORT;
            uint32_t own = (zs_hierarchy_gap(table, first, p) < gap) |
                           (zs_hierarchy_gap(table, first + 1, p) < gap) << QUERY_PACKETS |
                           (zs_hierarchy_gap(table, first + 2, p) < gap) << 2 * QUERY_PACKETS |
                           (zs_hierarchy_gap(table, first + 3, p) < gap) << 3 * QUERY_PACKETS;
            reached[lane] |= own << packet;
        }
    }
    return join_lanes(reached);
}

ZS_INLINE uint32_t reach_cluster(const zs_surfel_cluster *own, uint32_t packets,
                                 const zs_distance_query *query, const nearest_vertices *nearest) {
    uint32_t reached[ZS_PACKET_SIZE] = {0};
    for (; packets; packets &= packets - 1) {
        int packet = __builtin_ctz(packets);
        size_t start = (size_t)packet * ZS_PACKET_SIZE;
        ZS_VECTOR_LOOP for (size_t lane = 0; lane < ZS_PACKET_SIZE; lane++) {
            float gap = zs_disc_gap(own->disc, point_of(query, start + lane));
            reached[lane] |= (uint32_t)(gap < nearest->gaps[start + lane] * ZS_PACKET_EFFORT)
                             << packet;
        }
    }
    return join_lanes(reached);
}

// For the packet at `start`. A squared distance carries its vertex's place in its last bits, so one
// minimum finds both.
ZS_INLINE void try_vertices(const zs_surfels *surfels, uint32_t first, uint32_t count, size_t start,
                            const zs_distance_query *query, nearest_vertices *nearest) {
    uint32_t keys[ZS_PACKET_SIZE];
    ZS_VECTOR_LOOP for (size_t lane = 0; lane < ZS_PACKET_SIZE; lane++) {
        keys[lane] = UINT32_MAX;
    }
    const zs_triple *points = surfels->points + first;
    for (uint32_t i = 0; i < count; i++) {
        zs_triple position = {points[i].x, points[i].y, points[i].z};
        __asm__ volatile(""); // Or GCC interchanges the loops, and vectorises neither.
        ZS_VECTOR_LOOP for (size_t lane = 0; lane < ZS_PACKET_SIZE; lane++) {
            zs_triple step = zs_triple_sub(point_of(query, start + lane), position);
            uint32_t key = (zs_float_bits(zs_triple_dot(step, step)) & ~PLACE_BITS) | i;
            keys[lane] = key < keys[lane] ? key : keys[lane];
        }
    }
    float *gaps = nearest->gaps + start;
    uint32_t *places = nearest->places + start;
    ZS_VECTOR_LOOP for (size_t lane = 0; lane < ZS_PACKET_SIZE; lane++) {
        float gap = zs_bits_float(keys[lane] & ~PLACE_BITS);
        uint32_t is_nearer = -(uint32_t)(gap < gaps[lane]);
        places[lane] =
            ((first + (keys[lane] & PLACE_BITS)) & is_nearer) | (places[lane] & ~is_nearer);
        gaps[lane] = zs_real_min(gap, gaps[lane]);
    }
}

// The nearer clusters go first, and often spare the others.
ZS_INLINE void try_leaf(const zs_surfels *surfels, unsigned leaf, uint32_t packets,
                        const zs_distance_query *query, nearest_vertices *nearest) {
    unsigned first = zs_hierarchy_first(surfels->cluster_bvh.numbers, leaf);
    unsigned count = zs_hierarchy_first(surfels->cluster_bvh.numbers, leaf + 1) - first;
    float gaps[4] = {0};
    for (unsigned i = 0; i < count; i++) {
        zs_triple centre = zs_triple_load(zs_surfels_cluster(surfels, first + i)->disc);
        zs_triple step = zs_triple_sub(centre, query->middle);
        gaps[i] = zs_triple_dot(step, step);
    }
    unsigned order[4];
    for (int i = zs_push_nearest_last(order, 0, first, (1 << count) - 1, gaps); i-- > 0;) {
        const zs_surfel_cluster *own = zs_surfels_cluster(surfels, order[i]);
        for (uint32_t left = reach_cluster(own, packets, query, nearest); left; left &= left - 1) {
            size_t start = (size_t)__builtin_ctz(left) * ZS_PACKET_SIZE;
            for (uint32_t done = 0; done < own->count; done += PLACE_BITS) {
                uint32_t size = own->count - done < PLACE_BITS ? own->count - done : PLACE_BITS;
                try_vertices(surfels, own->first + done, size, start, query, nearest);
            }
        }
    }
}

// Bits order floats that are not negative, and unlike floats may be compared in any order.
ZS_INLINE float reach_from_middle(const zs_distance_query *query, const nearest_vertices *nearest) {
    unsigned most = 0;
    for (int lane = 0; lane < ZS_QUERY_SIZE; lane++) {
        unsigned own = zs_float_bits(nearest->gaps[lane]);
        most = own > most ? own : most;
    }
    float reach = sqrtf(zs_bits_float(most)) + query->radius;
    return reach * reach;
}

// As zs_packet_search. A lane past the count starts with a gap of 0, and so reaches nothing.
ZS_INLINE void find_nearest(const zs_surfels *surfels, const zs_distance_query *query,
                            nearest_vertices *nearest) {
    const float *table = surfels->cluster_bvh.numbers;
    const uint32_t any = (1U << QUERY_PACKETS) - 1;
    for (int lane = 0; lane < ZS_QUERY_SIZE; lane++) {
        nearest->gaps[lane] = lane < query->count ? ZS_INFINITY : 0;
        nearest->places[lane] = 0;
    }
    // For the pending nodes of each level, which are siblings, as reach_nodes gave them.
    uint32_t sets[32];
    int packet_count = (query->count + ZS_PACKET_SIZE - 1) / ZS_PACKET_SIZE;
    uint32_t all = ((1U << packet_count) - 1) * (UINT32_MAX / any); // The same set four times.
    sets[__builtin_clz(1)] = sets[__builtin_clz(2)] = all;
    unsigned pending[ZS_PACKET_STACK] = {1};
    int count = 1;
    if ((int)table[ZS_HIERARCHY_DEPTH] % 2) { // Start from nodes 2 and 3.
        const float gaps[4] = {0, 0, zs_hierarchy_gap(table, 2, query->middle),
                               zs_hierarchy_gap(table, 3, query->middle)};
        count = zs_push_nearest_last(pending, 0, 0, 12, gaps);
    }
    float farthest = ZS_INFINITY; // From the middle, squared, that any point reaches.
    while (count > 0) {
        unsigned node = pending[--count];
        if (zs_hierarchy_gap(table, node, query->middle) >= farthest) {
            continue;
        }
        uint32_t packets = sets[__builtin_clz(node)] >> node % 4 * QUERY_PACKETS & any;
        if (node >= zs_hierarchy_leaves(table)) {
            try_leaf(surfels, node, packets, query, nearest);
            farthest = reach_from_middle(query, nearest);
            continue;
        }
        uint32_t children =
            farthest < ZS_INFINITY ? reach_nodes(table, 4 * node, packets, query, nearest) : all;
        sets[__builtin_clz(4 * node)] = children;
        float gaps[4];
        int reached = 0;
        for (int i = 0; i < 4; i++) {
            gaps[i] = zs_hierarchy_gap(table, 4 * node + i, query->middle);
            reached |= ((children >> i * QUERY_PACKETS & any) != 0) << i;
        }
        count = zs_push_nearest_last(pending, count, 4 * node, reached, gaps);
    }
}

// Lowers the distances of the listed points to those of the rough triangles.
ZS_INLINE void try_triangles(const zs_surfels *surfels, const int *lanes, int count,
                             zs_distance_query *query) {
    for (int first = 0; surfels->rough_triangles.numbers && first < count;
         first += ZS_PACKET_SIZE) {
        int size = count - first < ZS_PACKET_SIZE ? count - first : ZS_PACKET_SIZE;
        zs_packet packet;
        packet.first_disc = 0;
        for (int i = 0; i < ZS_PACKET_SIZE; i++) {
            int lane = lanes[first + (i < size ? i : size / 2)];
            zs_packet_place(&packet, i, point_of(query, lane), query->distances[lane]);
        }
        zs_packet_search(surfels->rough_triangles.numbers, &packet, false);
        for (int i = 0; i < size; i++) {
            query->distances[lanes[first + i]] = sqrtf(packet.gaps[i]);
        }
    }
}

// A tangent plane serves the points that are within a cell of the normal through its vertex.
ZS_INLINE void measure(const zs_surfels *surfels, zs_distance_query *query) {
    nearest_vertices nearest;
    find_nearest(surfels, query, &nearest);
    int unsure[ZS_QUERY_SIZE] = {0};
    int count = 0;
    for (int lane = 0; lane < query->count; lane++) {
        uint32_t vertex = surfels->vertices[nearest.places[lane]];
        zs_triple step =
            zs_triple_sub(point_of(query, lane), surfels->points[nearest.places[lane]]);
        float height = zs_triple_dot(step, normal_of(surfels, vertex));
        bool is_smooth = !(surfels->roughness[vertex] & ROUGH);
        if (is_smooth && nearest.gaps[lane] - height * height <= surfels->cell * surfels->cell) {
            query->distances[lane] = fabsf(height);
            query->sides[lane] = height < 0 ? -1 : 1;
        } else {
            query->distances[lane] = sqrtf(nearest.gaps[lane]);
            query->sides[lane] = 0;
            unsure[count] = lane;
            count += query->distances[lane] < DISTANT * surfels->cell;
        }
    }
    try_triangles(surfels, unsure, count, query);
}

ZS_WIDEST(measure_widest, measure, const zs_surfels, zs_distance_query)

void zs_surfels_measure(const zs_surfels *surfels, zs_distance_query *query) {
    measure_widest(surfels, query);
}
