// Chooses the neighbour that a vertex would best be merged into, from the mesh alone.
#ifndef ZEROSET_FINISH_PROPOSAL_H
#define ZEROSET_FINISH_PROPOSAL_H

#include "finish/workshop.h"

typedef struct zs_proposal {
    uint64_t refused; // A bit for each spoke that has been tried since the ring last changed.
    float departure;  // How far the neighbour is from the planes of the vertex's triangles.
    float cost;
    int spoke;       // In the vertex's ring, or -1 when none is left.
    uint32_t target; // The vertex that it reaches.
} zs_proposal;

// Finds the cheapest spoke, of those not refused, whose collapse keeps creases and corners and
// turns no triangle over.
void zs_propose(const zs_draft *draft, uint32_t vertex, double tolerance, zs_proposal *proposal);

#endif
