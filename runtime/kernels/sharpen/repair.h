// Repairs a submesh. A feature that lies outside its own cell leaves triangles folded over, which
// greedy flips, collapses and moves take out, in rounds. The best edit at each listed vertex claims
// the vertices that it touches. Those that won every claim are made, and list what they touched for
// the next round. Each keeps the mesh a manifold of the same topology. zs_repair_submesh, at the
// end, gives the order of the passes.
//
// decimate/ also edits half-edges in rounds, but weighs an edit by reading the field. This reads
// only normals, so the host can repair the seams of slabs, and a GPU can do many rounds in a
// launch.
#ifndef ZEROSET_KERNELS_SHARPEN_REPAIR_H
#define ZEROSET_KERNELS_SHARPEN_REPAIR_H

#include "runtime/kernels/hash_table.h"
#include "runtime/kernels/sharpen/repair_costs.h"

// ZS_FOR_ALL calls pass(repair, item) for each item below `count`, with so many lanes to an item,
// and waits until all are done. ZS_RING_VARIABLE declares a pointer to a one-ring that those lanes
// share.
#ifdef __CUDACC__

// Waits for every thread of the launch, and then sees all that they wrote.
ZS_INLINE void zs_wait_for_all(unsigned *arrivals) {
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        unsigned all_here = (atomicAdd(arrivals, 1) / gridDim.x + 1) * gridDim.x;
        while (*(volatile unsigned *)arrivals < all_here) {
        }
        __threadfence();
    }
    __syncthreads();
}

// The subgroups of a warp hold each other up, so a short list is given a warp for each item, and
// those warps are taken from all blocks in turn.
template <class Visit>
ZS_INLINE void zs_spread_thinly(unsigned count, unsigned lanes, Visit visit) {
    unsigned warps = gridDim.x * (blockDim.x / ZS_WARP);
    unsigned warp = threadIdx.x / ZS_WARP * gridDim.x + blockIdx.x;
    unsigned in_warp = min(count / warps + 1, ZS_WARP / lanes);
    for (zs_u64 first = warp * in_warp; first < count; first += warps * in_warp) {
        unsigned own = threadIdx.x % ZS_WARP / lanes;
        if (own < in_warp && first + own < count) {
            visit((unsigned)first + own);
        }
        __syncwarp();
    }
}

#define ZS_FOR_ALL(repair, count, lanes, pass)                                                     \
    (zs_spread_thinly(count, lanes, [&](unsigned item) { pass(repair, item); }),                   \
     zs_wait_for_all(&(repair)->counters->arrivals))

#define ZS_RING_VARIABLE(name)                                                                     \
    __shared__ zs_one_ring rings[ZS_REPAIR_THREADS / ZS_RING_LANES];                               \
    zs_one_ring *name = &rings[threadIdx.x / ZS_RING_LANES]

#else

#include "engine/base/parallel.h"

#define ZS_REPAIRS_IN_STEP 512 // Enough that a step outlasts taking it.

typedef struct zs_repair_loop {
    const zs_repairing *repair;
    size_t count;
    void (*pass)(const zs_repairing *repair, unsigned item);
} zs_repair_loop;

ZS_CALLED bool zs_repair_step(void *context, size_t step, int thread) {
    (void)thread;
    const zs_repair_loop *loop = context;
    size_t end = (step + 1) * ZS_REPAIRS_IN_STEP;
    for (size_t item = step * ZS_REPAIRS_IN_STEP; item < end && item < loop->count; item++) {
        loop->pass(loop->repair, (unsigned)item);
    }
    return true;
}

#define ZS_FOR_ALL(repair, count, lanes, pass)                                                     \
    zs_parallel_for((repair)->threads, ((count) + ZS_REPAIRS_IN_STEP - 1) / ZS_REPAIRS_IN_STEP,    \
                    zs_repair_step, &(zs_repair_loop){repair, count, pass})

#define ZS_RING_VARIABLE(name) zs_one_ring name[1]

#endif

// Flips and collapses

// Two locked vertices might share an edge outside the submesh, so they count as adjacent.
ZS_INLINE bool zs_may_be_adjacent(const zs_halfedge_mesh *mesh, unsigned a, unsigned b) {
    unsigned centre = zs_has_flag(mesh, a, ZS_VERTEX_LOCKED) ? b : a;
    ZS_EACH_OUTGOING(edge, mesh, mesh->vertices[centre].outgoing) {
        if (edge == ZS_NONE || zs_destination(mesh, edge) == (centre == a ? b : a)) {
            return true;
        }
    }
    return false;
}

ZS_INLINE bool zs_can_flip(const zs_halfedge_mesh *mesh, unsigned edge) {
    unsigned twin = zs_twin(mesh, edge);
    return twin != ZS_NONE &&
           !zs_may_be_adjacent(mesh, zs_opposite(mesh, edge), zs_opposite(mesh, twin));
}

// The link condition, for merging a ring's centre into one of its neighbours.
ZS_INLINE bool zs_can_collapse(const zs_halfedge_mesh *mesh, const zs_one_ring *ring, int index) {
    unsigned kept = zs_destination(mesh, ring->edges[index]);
    if (ring->count == 3) { // A tetrahedron would become two triangles back to back.
        unsigned across = zs_twin(mesh, zs_next(ring->edges[zs_wrap_index(ring, index + 1)]));
        return across != ZS_NONE ? zs_opposite(mesh, across) != kept
                                 : !zs_has_flag(mesh, kept, ZS_VERTEX_LOCKED);
    }
    for (int i = 2; i < ring->count - 1; i++) {
        if (zs_may_be_adjacent(mesh, kept,
                               zs_destination(mesh, ring->edges[zs_wrap_index(ring, index + i)]))) {
            return false;
        }
    }
    return ring->count > 3;
}

// Makes `edge` leave `origin`, opposite `twin`.
ZS_INLINE void zs_set_edge(const zs_halfedge_mesh *mesh, unsigned edge, unsigned origin,
                           unsigned twin) {
    mesh->triangles[edge / 4].origins[edge % 4] = origin;
    mesh->vertices[origin].outgoing = edge;
    zs_set_twins(mesh, edge, twin);
}

// Swaps the edge for the other diagonal of its two triangles.
ZS_INLINE void zs_flip_edge(const zs_halfedge_mesh *mesh, unsigned edge) {
    unsigned twin = zs_twin(mesh, edge);
    const unsigned sides[4] = {zs_next(edge), zs_previous(edge), zs_next(twin), zs_previous(twin)};
    unsigned corners[4];
    unsigned outer[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = zs_origin(mesh, sides[i]);
        outer[i] = zs_twin(mesh, sides[i]);
    }
    for (int i = 0; i < 4; i++) {
        zs_set_edge(mesh, sides[i], corners[(i + 1) % 4], outer[(i + 1) % 4]);
    }
    zs_set_edge(mesh, edge, corners[3], twin);
    zs_set_edge(mesh, twin, corners[1], edge);
}

// Merges the origin of these half-edges, which are all of its own, into the destination of the
// first.
ZS_INLINE void zs_collapse_edge(const zs_halfedge_mesh *mesh, const unsigned *edges, int count) {
    int last = count - 1;
    unsigned centre = zs_origin(mesh, edges[0]);
    unsigned kept = zs_destination(mesh, edges[0]);
    unsigned second = zs_destination(mesh, edges[1]);
    unsigned before = zs_destination(mesh, edges[last]);
    unsigned beyond_first = zs_twin(mesh, zs_next(edges[0]));
    unsigned beyond_last = zs_twin(mesh, zs_next(edges[last]));
    for (int i = 1; i < last; i++) {
        mesh->triangles[edges[i] / 4].origins[edges[i] % 4] = kept;
    }
    zs_set_edge(mesh, edges[1], kept, beyond_first);
    zs_set_edge(mesh, zs_previous(edges[last - 1]), before, beyond_last);
    mesh->vertices[second].outgoing = zs_next(edges[1]);
    mesh->triangles[edges[0] / 4].origins[0] = mesh->triangles[edges[last] / 4].origins[0] =
        ZS_NONE;
    mesh->vertices[centre].outgoing = ZS_NONE;
}

// The best edit at a vertex

// An edit for less than the first could be undone by the next, for rounding. Trimming for less than
// the second would wear a knife edge away, to save a little area in each round.
#define ZS_LEAST_GAIN 0.02f
#define ZS_LEAST_TRIMMING_GAIN 0.6f

#define ZS_MOVES 6 // For each face: three lengths, each into the face and off it.

typedef struct zs_repair_candidate {
    zs_repair_edit edit;
    float gain;
    int face;
} zs_repair_candidate;

// Unfolding must take out a foldover.
ZS_INLINE zs_repair_candidate zs_no_candidate(enum zs_repair_level level) {
    float least = level == ZS_LEVEL_UNFOLD ? ZS_UNFOLDING_COST / 2
                  : level == ZS_LEVEL_TRIM ? ZS_LEAST_TRIMMING_GAIN
                                           : ZS_LEAST_GAIN;
    zs_repair_candidate none = {{ZS_REPAIR_NOTHING, 0, {0, 0, 0}}, least, 0};
    return none;
}

ZS_INLINE void zs_take_candidate(zs_repair_candidate *best, const zs_one_ring *ring, int face,
                                 unsigned kind, float gain) {
    best->edit.kind = kind;
    best->edit.edge = ring->edges[face];
    best->gain = gain;
    best->face = face;
}

// The lengths go from a touch to most of the way across the face.
ZS_INLINE zs_xyz zs_shift_of_move(const zs_one_ring *ring, int face, int move) {
    float reach = move / 2 == 0 ? 0.05f : (move / 2 == 1 ? 0.25f : 0.7f);
    const zs_ring_face *own = &ring->faces[face];
    if (move % 2 == 0) {
        zs_xyz ends = zs_xyz_add(own->neighbour.place, zs_face_at(ring, face + 1)->neighbour.place);
        return zs_xyz_scale(ends, reach / 2);
    }
    return zs_xyz_scale(zs_xyz_unit(own->facing, own->facing), reach / 2);
}

ZS_INLINE void zs_consider_moves(const zs_repairing *repair, const zs_one_ring *ring, int face,
                                 float cost, zs_repair_candidate *best) {
    zs_xyz start = zs_position(&repair->mesh, zs_origin(&repair->mesh, ring->edges[face]));
    ZS_ROLLED for (int i = 0; i < ZS_MOVES; i++) {
        zs_xyz end = zs_xyz_along(start, zs_shift_of_move(ring, face, i), 1 / repair->per_cell);
        zs_xyz place = zs_xyz_scale(zs_xyz_subtract(end, start), repair->per_cell); // As rounded.
        float gain = cost - zs_cost_of_move(ring, place, repair->level);
        if (gain > best->gain) {
            zs_take_candidate(best, ring, face, ZS_REPAIR_MOVE, gain);
            best->edit.position = end;
        }
    }
}

// Among the faces of one lane.
ZS_INLINE zs_repair_candidate zs_best_own_candidate(const zs_repairing *repair, zs_lanes lanes,
                                                    const zs_one_ring *ring) {
    enum zs_repair_level level = repair->level;
    zs_repair_candidate best = zs_no_candidate(level);
    float cost = zs_cost_of_ring(ring, level);
    bool may_only_flip = false; // Any other edit changes every face.
    for (int i = 0; i < ring->count; i++) {
        may_only_flip |= ring->faces[i].is_fixed;
    }
    ZS_ROLLED for (int i = lanes.own; i < ring->count; i += lanes.count) {
        float gain = zs_gain_of_flip(ring, i, level);
        if (gain > best.gain && zs_can_flip(&repair->mesh, ring->edges[i])) {
            zs_take_candidate(&best, ring, i, ZS_REPAIR_FLIP, gain);
        }
        gain = may_only_flip ? 0 : cost - zs_cost_of_collapse(ring, i, level);
        if (gain > best.gain && zs_can_collapse(&repair->mesh, ring, i)) {
            zs_take_candidate(&best, ring, i, ZS_REPAIR_COLLAPSE, gain);
        }
        if (level >= ZS_LEVEL_UNFOLD && !may_only_flip) {
            zs_consider_moves(repair, ring, i, cost, &best);
        }
    }
    return best;
}

// Greater for a better candidate, and then for an earlier face, so that any number of lanes agree.
// Zero for no edit. The low byte is the kind.
ZS_INLINE zs_u64 zs_rank_of_candidate(zs_repair_candidate candidate) {
    zs_u64 rank = (zs_u64)zs_float_bits(candidate.gain) << 32 | candidate.edit.kind;
    rank |= (unsigned)(ZS_LARGEST_RING - candidate.face) << 8;
    return candidate.edit.kind == ZS_REPAIR_NOTHING ? 0 : rank;
}

// Rounds

ZS_INLINE unsigned *zs_list_of_round(const zs_repairing *repair, unsigned round) {
    return round % 2 ? repair->odd_list : repair->even_list;
}

// Does nothing for a vertex that is on that round's list.
ZS_INLINE void zs_list_vertex(const zs_repairing *repair, unsigned round, unsigned vertex) {
    if (zs_atomic_swap(&repair->last_listed[vertex], round + 1) != round + 1) {
        zs_list_of_round(repair, round)[zs_atomic_add(&repair->counters->listed[round], 1U)] =
            vertex;
    }
}

ZS_INLINE bool zs_needs_repair(const zs_repairing *repair, unsigned triangle) {
    const unsigned *corners = repair->mesh.triangles[triangle].origins;
    const zs_vertex *vertices = repair->mesh.vertices;
    unsigned flags =
        vertices[corners[0]].flags | vertices[corners[1]].flags | vertices[corners[2]].flags;
    if (flags & ZS_VERTEX_ON_SEAM) {
        return false;
    }
    bool is_folded = false;
    if (repair->level != ZS_LEVEL_PRESERVE) {
        zs_xyz facing = zs_facing_at(repair, 4 * triangle);
        for (unsigned i = 0; i < 3; i++) {
            is_folded |= zs_is_foldover(facing, zs_facing_across(repair, 4 * triangle + i));
        }
    }
    if (is_folded || repair->level >= ZS_LEVEL_UNFOLD || !(flags & ZS_VERTEX_CREASE)) {
        return is_folded;
    }
    zs_face_quality quality = zs_quality_between(zs_vertex_from(repair, corners[0], corners[0]),
                                                 zs_vertex_from(repair, corners[0], corners[1]),
                                                 zs_vertex_from(repair, corners[0], corners[2]));
    return zs_is_badly_faced(quality, flags, repair->level);
}

// Begins a run of rounds.
ZS_INLINE void zs_list_if_defective(const zs_repairing *repair, unsigned triangle) {
    if (zs_triangle_exists(&repair->mesh, triangle) && zs_needs_repair(repair, triangle)) {
        for (int i = 0; i < 3; i++) {
            zs_list_vertex(repair, repair->progress.round,
                           repair->mesh.triangles[triangle].origins[i]);
        }
    }
}

// The greatest claim wins. From the top it has: the round, the gain's order of magnitude, a hash,
// and the vertex. Were gains compared exactly, a crease along which they grow would be repaired one
// edit to a round.
ZS_INLINE zs_u64 zs_claim_of(unsigned round, zs_u64 rank, unsigned vertex) {
    zs_u64 magnitude = rank >> 56;
    zs_u64 scatter = zs_hash_add(zs_hash_add(round, vertex), 0) >> 15;
    return (zs_u64)(round + 1) << 56 | magnitude << 49 | scatter << 32 | vertex;
}

// Of any two claims that meet at a vertex, the lesser is beaten, whichever came first.
ZS_INLINE void zs_claim_vertex(const zs_repairing *repair, unsigned vertex, zs_u64 claim) {
    zs_u64 rival = zs_atomic_max(&repair->mesh.vertices[vertex].claim, claim);
    if (rival >> 56 == claim >> 56) {
        zs_u64 lesser = rival < claim ? rival : claim;
        zs_atomic_put(&repair->last_beaten[(unsigned)lesser], repair->progress.round + 1);
    }
}

// An edit touches its vertex, and so many neighbours from the one before its own.
ZS_INLINE int zs_neighbours_touched(unsigned kind, int all) {
    return kind == ZS_REPAIR_FLIP ? 3 : all;
}

ZS_INLINE void zs_propose_in_ring(const zs_repairing *repair, unsigned item) {
    ZS_RING_VARIABLE(ring);
    zs_lanes lanes = zs_lanes_of(ZS_RING_LANES);
    unsigned vertex = zs_list_of_round(repair, repair->progress.round)[item];
    zs_repair_candidate own = zs_no_candidate(repair->level);
    if (zs_fetch_ring(repair, lanes, vertex, ring) && zs_judge_ring(ring, lanes, repair->level)) {
        own = zs_best_own_candidate(repair, lanes, ring);
    }
    zs_u64 best = zs_lanes_max(lanes, zs_rank_of_candidate(own));
    if (best == 0 ? lanes.own == 0 : best == zs_rank_of_candidate(own)) {
        repair->edits[item] = own.edit;
    }
    if (best == 0) {
        return;
    }
    zs_u64 claim = zs_claim_of(repair->progress.round, best, vertex);
    int face = ZS_LARGEST_RING - (int)(best >> 8 & 0xff);
    int touched = zs_neighbours_touched(best & 0xff, ring->count);
    for (int i = lanes.own; i <= touched; i += lanes.count) {
        unsigned edge = ring->edges[zs_wrap_index(ring, face + i - 1)];
        zs_claim_vertex(repair, i < touched ? zs_destination(&repair->mesh, edge) : vertex, claim);
    }
}

ZS_INLINE void zs_edit_ring(const zs_repairing *repair, unsigned item) {
    const zs_halfedge_mesh *mesh = &repair->mesh;
    zs_lanes lanes = zs_lanes_of(ZS_RING_LANES);
    unsigned vertex = zs_list_of_round(repair, repair->progress.round)[item];
    const zs_repair_edit *edit = &repair->edits[item];
    if (edit->kind == ZS_REPAIR_NOTHING) {
        return;
    }
    unsigned edges[ZS_LARGEST_RING];
    bool is_beaten = repair->last_beaten[vertex] == repair->progress.round + 1;
    int count = is_beaten ? 0 : zs_list_outgoing(mesh, edit->edge, edges, ZS_LARGEST_RING);
    if (count < 3) {
        zs_list_vertex(repair, repair->progress.round + 1, vertex);
        return;
    }
    int touched = zs_neighbours_touched(edit->kind, count);
    for (int i = lanes.own; i <= touched; i += lanes.count) {
        unsigned edge = edges[i > 0 ? i - 1 : count - 1];
        zs_list_vertex(repair, repair->progress.round + 1,
                       i < touched ? zs_destination(mesh, edge) : vertex);
    }
    zs_lanes_wait(lanes); // All have read the mesh.
    if (lanes.own > 0) {
        return;
    }
    if (edit->kind == ZS_REPAIR_FLIP) {
        zs_flip_edge(mesh, edit->edge);
    } else if (edit->kind == ZS_REPAIR_COLLAPSE) {
        zs_collapse_edge(mesh, edges, count);
    } else {
        mesh->vertices[vertex].position = edit->position;
        mesh->vertices[vertex].flags |= ZS_VERTEX_MOVED;
    }
}

// Returns how many vertices it visited.
ZS_INLINE unsigned zs_run_round(zs_repairing *repair) {
    unsigned count = repair->counters->listed[repair->progress.round];
    if (count > 0) {
        ZS_FOR_ALL(repair, count, ZS_RING_LANES, zs_propose_in_ring);
        ZS_FOR_ALL(repair, count, ZS_RING_LANES, zs_edit_ring);
    }
    repair->progress
        .round++; // Even after an empty one: other threads may have yet to read its count.
    return count;
}

// Small components: closed shells of few vertices that hold less than a cell's volume. They may be
// longer than a cell: along an acute edge, repair leaves them flat, and so folded over.
// halfedge/components.h goes by length and half the volume, so it would drop other ones.

// Six on the edges around one sample, and one for each of the eight cells there.
#define ZS_LARGEST_SMALL_COMPONENT 14

// Lists the vertices of the component whose first is `start`, and returns how many. 0 if it has too
// many, or an earlier one, so most searches end at once.
ZS_INLINE int zs_gather_component(const zs_halfedge_mesh *mesh, unsigned start,
                                  unsigned vertices[ZS_LARGEST_SMALL_COMPONENT]) {
    int count = 1;
    vertices[0] = start;
    for (int next = 0; next < count; next++) {
        if (!zs_is_interior(mesh, vertices[next])) {
            return 0;
        }
        ZS_EACH_OUTGOING(edge, mesh, mesh->vertices[vertices[next]].outgoing) {
            unsigned neighbour = zs_destination(mesh, edge);
            int place = 0;
            while (place < count && vertices[place] != neighbour) {
                place++;
            }
            if (neighbour < start || place == ZS_LARGEST_SMALL_COMPONENT) {
                return 0;
            }
            vertices[place] = neighbour;
            count += place == count;
        }
    }
    return count;
}

// Lists the vertex if it is the first of a small component.
ZS_INLINE void zs_find_small_component(const zs_repairing *repair, unsigned vertex) {
    const zs_halfedge_mesh *mesh = &repair->mesh;
    unsigned vertices[ZS_LARGEST_SMALL_COMPONENT];
    int count = zs_gather_component(mesh, vertex, vertices);
    float sum = 0; // Six times the volume, of each triangle at each of its three corners.
    for (int i = 0; i < count; i++) {
        zs_xyz offset = zs_vertex_offset(repair, vertex, vertices[i]);
        ZS_EACH_OUTGOING(edge, mesh, mesh->vertices[vertices[i]].outgoing) {
            sum += zs_xyz_dot(offset, zs_facing_at(repair, edge));
        }
    }
    if (count > 0 && fabsf(sum) / (3 * 6) < 1) {
        unsigned found = zs_atomic_add(&repair->counters->small_components, 1U);
        repair->links[found - repair->progress.components_dropped] = vertex;
    }
}

ZS_INLINE void zs_drop_listed_component(const zs_repairing *repair, unsigned item) {
    const zs_halfedge_mesh *mesh = &repair->mesh;
    unsigned vertices[ZS_LARGEST_SMALL_COMPONENT];
    for (int i = zs_gather_component(mesh, repair->links[item], vertices); i-- > 0;) {
        ZS_EACH_OUTGOING(edge, mesh, mesh->vertices[vertices[i]].outgoing) {
            mesh->triangles[edge / 4].origins[0] = ZS_NONE;
        }
        mesh->vertices[vertices[i]].outgoing = ZS_NONE;
    }
}

ZS_INLINE void zs_drop_components(zs_repairing *repair) {
    ZS_FOR_ALL(repair, repair->mesh.vertex_count, 1, zs_find_small_component);
    unsigned found = repair->counters->small_components - repair->progress.components_dropped;
    if (found > 0) {
        ZS_FOR_ALL(repair, found, 1, zs_drop_listed_component);
    }
    repair->progress.components_dropped += found;
}

// Perturbation. Importers weld vertices by position, so two at one place would make the mesh no
// manifold. That happens when solids touch at a corner, and each is given its own. So a moved
// vertex that landed on another, or in line with two of its neighbours, is moved a little more.

// Of the grid's margin, for each attempt so far. The first few then move a vertex less than that
// does.
#define ZS_PERTURBATION 0.25f

ZS_INLINE unsigned *zs_perturbed_count(const zs_repairing *repair) {
    return &repair->counters->perturbed[repair->progress.separations][repair->attempt];
}

// The chain of the vertices whose positions hash as this one's does.
ZS_INLINE unsigned *zs_chain_at_place(const zs_repairing *repair, unsigned vertex) {
    unsigned hash = zs_hash_position(zs_position(&repair->mesh, vertex));
    return &repair->heads[zs_hash_bucket(hash, repair->mesh.vertex_count)];
}

ZS_INLINE void zs_chain_by_place(const zs_repairing *repair, unsigned vertex) {
    if (zs_vertex_exists(&repair->mesh, vertex)) {
        repair->links[vertex] = zs_chain_push(zs_chain_at_place(repair, vertex), vertex);
    }
}

// Whether another vertex at the same place has the better right to stay.
ZS_INLINE bool zs_is_displaced(const zs_repairing *repair, unsigned vertex) {
    const zs_vertex *vertices = repair->mesh.vertices;
    for (unsigned link = *zs_chain_at_place(repair, vertex); link; link = repair->links[link - 1]) {
        if (zs_xyz_equal(vertices[vertex].position, vertices[link - 1].position) &&
            (link - 1 < vertex || !zs_may_be_perturbed(vertices[link - 1].flags))) {
            return true;
        }
    }
    return false;
}

// Squared sines that are about a float's rounding: of a triangle's angle at one corner, and of the
// lesser of its other two.
#define ZS_FLAT_ANGLE 1e-12f
#define ZS_FLAT_FAR_ANGLE 1e-11f

// Whether a triangle with these sides from one corner has an area that could be all rounding.
// Moving its point cannot open a needle, so the other corners see that angle too, and sooner.
ZS_INLINE bool zs_is_flat_from(zs_xyz a, zs_xyz b) {
    zs_xyz facing = zs_xyz_cross(a, b);
    zs_xyz across = zs_xyz_subtract(a, b);
    float size = zs_xyz_dot(facing, facing);
    float longer = zs_real_max(zs_xyz_dot(a, a), zs_xyz_dot(b, b));
    return size <= ZS_FLAT_ANGLE * zs_xyz_dot(a, a) * zs_xyz_dot(b, b) ||
           size <= ZS_FLAT_FAR_ANGLE * longer * zs_xyz_dot(across, across);
}

// Plans a move a little into one of the vertex's triangles: another, and farther, at each attempt.
ZS_INLINE void zs_plan_perturbation(const zs_repairing *repair, unsigned vertex) {
    const zs_halfedge_mesh *mesh = &repair->mesh;
    if (!zs_vertex_exists(mesh, vertex) || !zs_may_be_perturbed(mesh->vertices[vertex].flags)) {
        return;
    }
    unsigned into = mesh->vertices[vertex].outgoing;
    bool must_move = zs_is_displaced(repair, vertex);
    ZS_EACH_OUTGOING(edge, mesh, into) {
        must_move |= zs_is_flat_from(zs_vertex_offset(repair, vertex, zs_destination(mesh, edge)),
                                     zs_vertex_offset(repair, vertex, zs_opposite(mesh, edge)));
    }
    if (!must_move) {
        return;
    }
    for (unsigned i = 0; i < repair->attempt; i++) {
        into = zs_rotate(mesh, into);
    }
    zs_xyz inward = zs_xyz_add(zs_vertex_offset(repair, vertex, zs_destination(mesh, into)),
                               zs_vertex_offset(repair, vertex, zs_opposite(mesh, into)));
    float distance =
        ZS_PERTURBATION * repair->margin * (float)(1 + repair->attempt) / repair->per_cell;
    zs_repair_edit move = {
        ZS_REPAIR_MOVE, into,
        zs_xyz_along(zs_position(mesh, vertex), zs_xyz_unit(inward, zs_xyz_of(0, 0, 1)), distance)};
    repair->edits[zs_atomic_add(zs_perturbed_count(repair), 1U)] = move;
}

// Makes the planned move with this number, if there is one, and empties the chain with it.
ZS_INLINE void zs_perturb(const zs_repairing *repair, unsigned item) {
    repair->heads[item] = 0;
    if (item < *zs_perturbed_count(repair)) {
        const zs_repair_edit *move = &repair->edits[item];
        repair->mesh.vertices[zs_origin(&repair->mesh, move->edge)].position = move->position;
    }
}

ZS_INLINE void zs_separate_vertices(zs_repairing *repair) {
    bool moved = true;
    for (repair->attempt = 0; moved && repair->attempt < ZS_PERTURBATIONS; repair->attempt++) {
        ZS_FOR_ALL(repair, repair->mesh.vertex_count, 1, zs_chain_by_place);
        ZS_FOR_ALL(repair, repair->mesh.vertex_count, 1, zs_plan_perturbation);
        moved = *zs_perturbed_count(repair) > 0;
        ZS_FOR_ALL(repair, repair->mesh.vertex_count, 1, zs_perturb);
    }
    zs_atomic_put(&repair->counters->is_crowded, moved);
    repair->progress.separations++;
}

// The whole

ZS_INLINE void zs_chain_for_repair(const zs_repairing *repair, unsigned triangle) {
    zs_chain_corners(&repair->mesh, repair->links, triangle);
}

ZS_INLINE void zs_pair_for_repair(const zs_repairing *repair, unsigned vertex) {
    zs_pair_outgoing(&repair->mesh, repair->links, vertex);
}

// Finds the twins. This comes first.
ZS_INLINE void zs_link_submesh(zs_repairing *repair) {
    ZS_FOR_ALL(repair, repair->mesh.triangle_count, 1, zs_chain_for_repair);
    ZS_FOR_ALL(repair, repair->mesh.vertex_count, 1, zs_pair_for_repair);
}

// Trimming shrinks many components until they are small. A perturbation can fold a sliver over, so
// the runs that unfold come after the first of those.
ZS_INLINE void zs_end_run(zs_repairing *repair) {
    zs_repair_progress *progress = &repair->progress;
    if (progress->rounds_in_run == 0 && repair->level >= ZS_LEVEL_UNFOLD) {
        progress->run = ZS_REPAIR_RUNS;
        return;
    }
    if (repair->level != ZS_LEVEL_PRESERVE) {
        zs_drop_components(repair);
        zs_separate_vertices(repair);
    }
    progress->run++;
    progress->rounds_in_run = 0;
}

// Goes on from its progress. It stops early after the round in which it has made so many `visits`
// to vertices, and the next call goes on from there, to the same end.
ZS_INLINE void zs_repair_submesh(zs_repairing *repair, unsigned visits) {
    zs_repair_progress *progress = &repair->progress;
    ZS_ROLLED while (progress->run < ZS_REPAIR_RUNS && visits > 0) {
        repair->level =
            progress->run < ZS_LEVEL_SHRINK ? (enum zs_repair_level)progress->run : ZS_LEVEL_SHRINK;
        if (progress->rounds_in_run == 0) {
            ZS_FOR_ALL(repair, repair->mesh.triangle_count, 1, zs_list_if_defective);
        }
        unsigned count = zs_run_round(repair);
        if (count == 0 || ++progress->rounds_in_run == ZS_ROUNDS_IN_RUN) {
            zs_end_run(repair);
        }
        if (visits != ZS_ANY_VISITS) {
            visits -= count < visits ? count : visits;
        }
    }
}

#endif
