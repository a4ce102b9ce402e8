#include "finish/witnesses.h"

#include <stdlib.h>
#include <string.h>

// A triangle that the collapse would make, seen from the vertex that is kept.
typedef struct blade {
    zs_vector corners[3]; // The first is zero.
    zs_vector normal;
    zs_vector inward[3]; // Across each side, in the triangle's plane.
} blade;

typedef struct fan {
    zs_vector hub;
    int count;
    blade blades[ZS_MAX_RING];
} fan;

static void add_witness(zs_witnesses *witnesses, uint32_t witness, size_t triangle) {
    witnesses->next[witness] = witnesses->first[triangle];
    witnesses->first[triangle] = witness;
}

bool zs_witnesses_create(zs_witnesses *witnesses, const zs_draft *draft, zs_old_witnesses *old) {
    size_t size = (draft->triangle_count + 1) * sizeof *witnesses->first;
    *witnesses = (zs_witnesses){
        .first = malloc(size),
        .next = malloc((draft->vertex_count + old->count + 1) * sizeof *witnesses->next),
        .old = *old,
    };
    *old = (zs_old_witnesses){0};
    if (!witnesses->first || !witnesses->next) {
        return false;
    }
    memset(witnesses->first, 0xff, size);
    for (uint32_t i = 0; i < witnesses->old.count; i++) {
        add_witness(witnesses, draft->vertex_count + i,
                    draft->triangle_count - witnesses->old.items[i].from_end);
    }
    return true;
}

static zs_vector position_of(const zs_witnesses *witnesses, const zs_draft *draft,
                             uint32_t witness) {
    return witness < draft->vertex_count
               ? zs_draft_position(draft, witness)
               : zs_vector_load(witnesses->old.items[witness - draft->vertex_count].position, 0);
}

static size_t count_in_rim(const zs_witnesses *witnesses, const zs_workshop *shop) {
    const zs_draft *draft = &shop->draft;
    size_t count = 0;
    for (size_t triangle = 0; triangle < draft->triangle_count; triangle++) {
        for (uint32_t witness = witnesses->first[triangle];
             zs_is_held(shop, triangle) && witness != ZS_NO_INDEX;
             witness = witnesses->next[witness]) {
            count++;
        }
    }
    return count;
}

bool zs_witnesses_hand_on(const zs_witnesses *witnesses, zs_workshop *shop) {
    const zs_draft *draft = &shop->draft;
    // The rim's triangles may reach back over many slabs, but must take no more memory than one.
    size_t stride = 1 + count_in_rim(witnesses, shop) / (draft->vertex_count + 1);
    size_t seen = 0;
    zs_old_witness next = {0};
    bool fits = true;
    for (size_t triangle = draft->triangle_count; fits && triangle-- > 0;) {
        next.from_end += zs_is_held(shop, triangle);
        for (uint32_t witness = witnesses->first[triangle];
             fits && zs_is_held(shop, triangle) && witness != ZS_NO_INDEX;
             witness = witnesses->next[witness]) {
            zs_vector_store(next.position, 0, position_of(witnesses, draft, witness));
            fits = seen++ % stride != 0 || zs_array_push(&shop->old_witnesses, next);
        }
    }
    return fits;
}

void zs_witnesses_free(zs_witnesses *witnesses) {
    free(witnesses->first);
    free(witnesses->next);
    free(witnesses->old.items);
}

// Blade i replaces the triangle of spoke i + 1.
static void open_fan(const zs_draft *draft, const zs_ring *ring, fan *made) {
    made->hub = zs_draft_position(draft, ring->rim[0]);
    made->count = ring->count - 2;
    for (int i = 0; i < made->count; i++) {
        blade *next = &made->blades[i];
        next->corners[0] = (zs_vector){0, 0, 0};
        next->corners[1] =
            zs_vector_subtract(zs_draft_position(draft, ring->rim[i + 1]), made->hub);
        next->corners[2] =
            zs_vector_subtract(zs_draft_position(draft, ring->rim[i + 2]), made->hub);
        next->normal = zs_vector_unit(zs_vector_cross(next->corners[1], next->corners[2]));
        for (int side = 0; side < 3; side++) {
            next->inward[side] =
                zs_vector_cross(next->normal, zs_vector_subtract(next->corners[(side + 1) % 3],
                                                                 next->corners[side]));
        }
    }
}

static bool is_beyond(const blade *triangle, int side, zs_vector point) {
    return zs_vector_dot(zs_vector_subtract(point, triangle->corners[side]),
                         triangle->inward[side]) < 0;
}

static double squared_to_side(const blade *triangle, int side, zs_vector point) {
    zs_vector along =
        zs_vector_subtract(triangle->corners[(side + 1) % 3], triangle->corners[side]);
    zs_vector offset = zs_vector_subtract(point, triangle->corners[side]);
    double share = zs_vector_dot(offset, along) / zs_vector_dot(along, along);
    offset = zs_vector_along(offset, along, share < 0 ? 0 : share > 1 ? -1 : -share);
    return zs_vector_dot(offset, offset);
}

// Returns the blade that the point lies nearest over, or else whose edge is nearest.
static int nearest_blade(const fan *made, zs_vector position, double *squared) {
    zs_vector point = zs_vector_subtract(position, made->hub);
    int nearest = -1;
    *squared = INFINITY;
    for (int i = 0; i < made->count; i++) {
        const blade *triangle = &made->blades[i];
        double height = zs_vector_dot(point, triangle->normal);
        if (height * height < *squared && !is_beyond(triangle, 0, point) &&
            !is_beyond(triangle, 2, point) && !is_beyond(triangle, 1, point)) {
            *squared = height * height;
            nearest = i;
        }
    }
    for (int i = 0, over = nearest; over < 0 && i < 3 * made->count; i++) {
        const blade *triangle = &made->blades[i / 3];
        if (is_beyond(triangle, i % 3, point) &&
            squared_to_side(triangle, i % 3, point) < *squared) {
            *squared = squared_to_side(triangle, i % 3, point);
            nearest = i / 3;
        }
    }
    return nearest < 0 ? 0 : nearest;
}

static bool is_near(const fan *made, zs_vector position, double limit) {
    double squared;
    nearest_blade(made, position, &squared);
    return squared <= limit * limit;
}

bool zs_witnesses_allow(const zs_witnesses *witnesses, const zs_draft *draft, const zs_ring *ring,
                        double limit) {
    fan made;
    open_fan(draft, ring, &made);
    bool allowed = is_near(&made, zs_draft_position(draft, ring->centre), limit);
    for (int i = 0; allowed && i < ring->count; i++) {
        for (uint32_t witness = witnesses->first[ring->spokes[i] / 3];
             allowed && witness != ZS_NO_INDEX; witness = witnesses->next[witness]) {
            allowed = is_near(&made, position_of(witnesses, draft, witness), limit);
        }
    }
    return allowed;
}

void zs_witnesses_reassign(zs_witnesses *witnesses, const zs_draft *draft, const zs_ring *ring,
                           bool with_centre) {
    uint32_t lists[ZS_MAX_RING + 1];
    bool any = with_centre;
    for (int i = 0; i < ring->count; i++) {
        lists[i] = witnesses->first[ring->spokes[i] / 3];
        witnesses->first[ring->spokes[i] / 3] = ZS_NO_INDEX;
        any |= lists[i] != ZS_NO_INDEX;
    }
    if (!any) {
        return;
    }
    lists[ring->count] = with_centre ? ring->centre : ZS_NO_INDEX;
    witnesses->next[ring->centre] = ZS_NO_INDEX;
    fan made;
    open_fan(draft, ring, &made);
    for (int i = 0; i <= ring->count; i++) {
        for (uint32_t witness = lists[i], next; witness != ZS_NO_INDEX; witness = next) {
            double squared;
            int nearest = nearest_blade(&made, position_of(witnesses, draft, witness), &squared);
            next = witnesses->next[witness];
            add_witness(witnesses, witness, ring->spokes[nearest + 1] / 3);
        }
    }
}
