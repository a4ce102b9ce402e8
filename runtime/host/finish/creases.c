#include "runtime/host/finish/creases.h"

static bool is_smooth_at(const zs_draft *draft, uint32_t vertex, float height) {
    const zs_vertex *found = &draft->vertices[vertex];
    return found->position[2] == height && !(found->flags & ZS_VERTEX_CREASE);
}

static bool is_feature(const zs_draft *draft, uint32_t vertex) {
    return zs_draft_is(draft, vertex, ZS_VERTEX_CREASE) &&
           !zs_draft_is(draft, vertex, ZS_VERTEX_REMOVED);
}

static bool separates_two_fans(const zs_draft *draft, uint32_t edge, float seam) {
    if (draft->tails[edge] == ZS_NO_INDEX || !is_smooth_at(draft, draft->tails[edge], seam) ||
        !zs_draft_can_flip(draft, edge)) {
        return false;
    }
    zs_diamond diamond = zs_draft_diamond(draft, edge);
    const unsigned *corners = diamond.corners;
    return is_smooth_at(draft, corners[0], seam) && is_feature(draft, corners[1]) &&
           is_feature(draft, corners[3]) &&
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
