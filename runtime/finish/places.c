#include "finish/places.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

// The slot that holds the position, or else the free one where it would go.
static zs_place *slot_for(const zs_places *places, const float position[3]) {
    const float key[3] = {position[0] + 0.0F, position[1] + 0.0F, position[2] + 0.0F}; // -0 is 0.
    for (size_t slot = XXH3_64bits(key, sizeof key);; slot++) {
        zs_place *place = &places->slots[slot & (places->slot_count - 1)];
        if (place->number == ZS_NO_INDEX ||
            (place->position[0] == key[0] && place->position[1] == key[1] &&
             place->position[2] == key[2])) {
            return place;
        }
    }
}

uint32_t zs_places_find(const zs_places *places, const float position[3]) {
    return places->count > 0 ? slot_for(places, position)->number : ZS_NO_INDEX;
}

static bool grow(zs_places *places) {
    zs_places grown = {.slot_count = places->slot_count ? 2 * places->slot_count : 256,
                       .count = places->count};
    grown.slots = malloc(grown.slot_count * sizeof *grown.slots);
    if (!grown.slots) {
        return false;
    }
    memset(grown.slots, 0xff, grown.slot_count * sizeof *grown.slots);
    for (size_t slot = 0; slot < places->slot_count; slot++) {
        if (places->slots[slot].number != ZS_NO_INDEX) {
            *slot_for(&grown, places->slots[slot].position) = places->slots[slot];
        }
    }
    free(places->slots);
    *places = grown;
    return true;
}

bool zs_places_add(zs_places *places, const float position[3], uint32_t number) {
    if (2 * places->count >= places->slot_count && !grow(places)) {
        return false;
    }
    zs_place *place = slot_for(places, position);
    places->count += place->number == ZS_NO_INDEX;
    *place = (zs_place){{position[0], position[1], position[2]}, number};
    return true;
}

void zs_places_free(zs_places *places) {
    free(places->slots);
    *places = (zs_places){0};
}
