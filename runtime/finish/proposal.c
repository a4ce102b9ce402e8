#include "finish/proposal.h"

static const double least_turn_cosine = 0.3;
static const double least_plumpness = 0.002;
static const double most_departure = 12; // In tolerances. No collapse beyond this would pass.

// A ring, with its rim measured from its centre.
typedef struct wheel {
    zs_ring ring;
    zs_vector rim[ZS_MAX_RING + 1];
    zs_vector normals[ZS_MAX_RING];
    double plumpness; // The least that a new triangle may have.
} wheel;

// A triangle's height over its longest side, squared.
static double squared_plumpness(zs_vector a, zs_vector b, zs_vector normal) {
    zs_vector c = zs_vector_subtract(a, b);
    double longest =
        zs_vector_dot(a, a) > zs_vector_dot(b, b) ? zs_vector_dot(a, a) : zs_vector_dot(b, b);
    longest = zs_vector_dot(c, c) > longest ? zs_vector_dot(c, c) : longest;
    return zs_vector_dot(normal, normal) / (longest * longest);
}

static void measure_wheel(const zs_draft *draft, wheel *around) {
    zs_vector centre = zs_draft_position(draft, around->ring.centre);
    for (int i = 0; i <= around->ring.count; i++) {
        around->rim[i] = zs_vector_subtract(zs_draft_position(draft, around->ring.rim[i]), centre);
    }
    around->plumpness = least_plumpness * least_plumpness;
    for (int i = 0; i < around->ring.count; i++) {
        zs_vector normal = zs_vector_cross(around->rim[i], around->rim[i + 1]);
        double plumpness = squared_plumpness(around->rim[i], around->rim[i + 1], normal);
        around->plumpness = plumpness < around->plumpness ? plumpness : around->plumpness;
        around->normals[i] = zs_vector_unit(normal);
    }
}

static double departure_of(const wheel *around, int spoke) {
    double farthest = 0;
    for (int i = 0; i < around->ring.count; i++) {
        double height = fabs(zs_vector_dot(around->normals[i], around->rim[spoke]));
        farthest = height > farthest ? height : farthest;
    }
    return farthest;
}

static bool keeps_triangles_sound(const wheel *around, int spoke) {
    for (int i = 0; i < around->ring.count; i++) {
        if (i == spoke || (i + 1) % around->ring.count == spoke) {
            continue;
        }
        zs_vector a = zs_vector_subtract(around->rim[i], around->rim[spoke]);
        zs_vector b = zs_vector_subtract(around->rim[i + 1], around->rim[spoke]);
        zs_vector normal = zs_vector_cross(a, b);
        if (!(zs_vector_dot(normal, around->normals[i]) >
              least_turn_cosine * zs_vector_length(normal)) ||
            squared_plumpness(a, b, normal) < around->plumpness) {
            return false;
        }
    }
    return true;
}

static int cheapest_spoke(const double *costs, int count, uint64_t refused) {
    int cheapest = -1;
    for (int i = 0; i < count; i++) {
        if (!(refused >> i & 1) && (cheapest < 0 || costs[i] < costs[cheapest])) {
            cheapest = i;
        }
    }
    return cheapest;
}

void zs_propose(const zs_draft *draft, uint32_t vertex, double tolerance, zs_proposal *proposal) {
    wheel around;
    proposal->spoke = -1;
    if (!zs_draft_is(draft, vertex, ZS_VERTEX_RIPE) ||
        !zs_draft_ring(draft, vertex, &around.ring)) {
        return;
    }
    measure_wheel(draft, &around);
    bool on_crease = zs_draft_is(draft, vertex, ZS_VERTEX_CREASE);
    double departures[ZS_MAX_RING];
    double costs[ZS_MAX_RING];
    for (int i = 0; i < around.ring.count; i++) {
        departures[i] = departure_of(&around, i);
        costs[i] =
            departures[i] + 1e-4 * zs_vector_length(around.rim[i]); // On a flat, short first.
        // A corner may still slide along a crease if it is none: the planes then say so.
        bool leaves_corner = zs_draft_is(draft, vertex, ZS_VERTEX_CORNER) &&
                             !zs_draft_is(draft, around.ring.rim[i], ZS_VERTEX_CORNER) &&
                             departures[i] > tolerance;
        bool leaves_crease = on_crease && !zs_draft_is(draft, around.ring.rim[i], ZS_VERTEX_CREASE);
        if (leaves_corner || leaves_crease ||
            !zs_draft_is(draft, around.ring.rim[i], ZS_VERTEX_RIPE) ||
            departures[i] > most_departure * tolerance) {
            proposal->refused |= UINT64_C(1) << i;
        }
    }
    int spoke;
    while ((spoke = cheapest_spoke(costs, around.ring.count, proposal->refused)) >= 0 &&
           !keeps_triangles_sound(&around, spoke)) {
        proposal->refused |= UINT64_C(1) << spoke;
    }
    if (spoke >= 0) {
        *proposal = (zs_proposal){proposal->refused, (float)departures[spoke], (float)costs[spoke],
                                  spoke, around.ring.rim[spoke]};
    }
}
