// A table from exact float32 positions to numbers. A zeroed one is empty.
#ifndef ZEROSET_FINISH_PLACES_H
#define ZEROSET_FINISH_PLACES_H

#include "finish/host_draft.h"

typedef struct zs_place {
    float position[3];
    uint32_t number; // ZS_NO_INDEX in a free slot.
} zs_place;

typedef struct zs_places {
    zs_place *slots;
    size_t slot_count; // A power of two.
    size_t count;
} zs_places;

// ZS_NO_INDEX if the position is not there.
uint32_t zs_places_find(const zs_places *places, const float position[3]);

// Replaces the number if the position is there. False when memory runs out.
bool zs_places_add(zs_places *places, const float position[3], uint32_t number);

void zs_places_free(zs_places *places);

#endif
