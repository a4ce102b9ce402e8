#include "finish/steps.h"

// A shell that is being gathered, by its vertices. The search gives up on one that is no crumb.
typedef struct shell {
    uint32_t vertices[ZS_MAX_RING];
    int count;
} shell;

// Adds the vertex unless it is there. False if it shows the shell to be no crumb.
static bool gather(const zs_workshop *shop, shell *found, uint32_t vertex) {
    const zs_vertex *vertices = shop->draft.vertices.items;
    for (int i = 0; i < found->count; i++) {
        if (found->vertices[i] == vertex) {
            return true;
        }
        for (int axis = 0; axis < 3; axis++) {
            float apart =
                vertices[vertex].position[axis] - vertices[found->vertices[i]].position[axis];
            if (fabsf(apart) >= shop->cell) {
                return false;
            }
        }
    }
    if (found->count == ZS_MAX_RING) {
        return false;
    }
    found->vertices[found->count++] = vertex;
    return true;
}

static bool find_crumb(const zs_workshop *shop, uint32_t start, shell *found) {
    found->vertices[0] = start;
    found->count = 1;
    for (int next = 0; next < found->count; next++) {
        zs_ring ring;
        if (!zs_draft_ring(&shop->draft, found->vertices[next], &ring)) {
            return false;
        }
        for (int i = 0; i < ring.count; i++) {
            // Each shell is judged from its first vertex, so most searches end at once.
            if (ring.rim[i] < start || !gather(shop, found, ring.rim[i])) {
                return false;
            }
        }
    }
    return true;
}

uint64_t zs_drop_crumbs(zs_workshop *shop) {
    zs_draft *draft = &shop->draft;
    uint64_t crumbs = 0;
    for (uint32_t vertex = 0; vertex < draft->vertices.count; vertex++) {
        shell found;
        if (find_crumb(shop, vertex, &found)) {
            for (int i = 0; i < found.count; i++) {
                draft->vertices.items[found.vertices[i]].flags |= ZS_VERTEX_REMOVED;
            }
            crumbs++;
        }
    }
    for (size_t edge = 0; crumbs > 0 && edge < draft->tails.count; edge++) {
        if (zs_draft_is(draft, draft->tails.items[edge], ZS_VERTEX_REMOVED)) {
            draft->tails.items[edge] = ZS_NO_INDEX;
        }
    }
    return crumbs;
}
