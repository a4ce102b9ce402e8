// What is left to find out about creases, once the mesher has made them.
#include "finish/steps.h"

static bool is_smooth_at(const zs_draft *draft, uint32_t vertex, float height) {
    const zs_vertex *found = &draft->vertices[vertex];
    return found->position[2] == height && !(found->flags & (ZS_VERTEX_CREASE | ZS_VERTEX_RIPE));
}

static bool is_unripe_feature(const zs_draft *draft, uint32_t vertex) {
    return zs_draft_is(draft, vertex, ZS_VERTEX_CREASE) &&
           !zs_draft_is(draft, vertex, ZS_VERTEX_RIPE | ZS_VERTEX_REMOVED);
}

static bool separates_two_fans(const zs_draft *draft, uint32_t edge, float seam) {
    if (draft->tails[edge] == ZS_NO_INDEX || !is_smooth_at(draft, draft->tails[edge], seam) ||
        !zs_draft_can_flip(draft, edge)) {
        return false;
    }
    zs_diamond diamond = zs_draft_diamond(draft, edge);
    const unsigned *corners = diamond.corners;
    return is_smooth_at(draft, corners[0], seam) && is_unripe_feature(draft, corners[1]) &&
           is_unripe_feature(draft, corners[3]) &&
           zs_normals_span_crease(zs_xyz_load(draft->vertices[corners[0]].normal),
                                  zs_xyz_load(draft->vertices[corners[2]].normal));
}

void zs_join_creases(const zs_draft *draft, float seam) {
    for (uint32_t edge = 0; edge < 3 * draft->triangle_count; edge++) {
        if (separates_two_fans(draft, edge, seam)) {
            zs_draft_flip(draft, edge);
        }
    }
}

void zs_mark_corners(const zs_draft *draft) {
    for (uint32_t vertex = 0; vertex < draft->vertex_count; vertex++) {
        zs_ring ring;
        if (!is_unripe_feature(draft, vertex) || !zs_draft_ring(draft, vertex, &ring)) {
            continue;
        }
        int creases = 0;
        for (int i = 0; i < ring.count; i++) {
            creases += zs_draft_is(draft, ring.rim[i], ZS_VERTEX_CREASE);
        }
        draft->vertices[vertex].flags |= creases > 2 ? ZS_VERTEX_CORNER : 0;
    }
}
