#include "finish/order.h"

#include <stdlib.h>

enum {
    AXIS_BITS = 10, // A key has this many for each axis, and a pass of the sort takes as many.
    STEPS = 1 << AXIS_BITS,
};

typedef struct entry {
    uint32_t key;
    uint32_t triangle;
} entry;

// Leaves two zeros between each bit and the next.
static uint32_t spread_bits(uint32_t bits) {
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

static uint32_t key_of(const zs_grid *grid, double steps_per_unit, zs_vector place) {
    const double coordinates[3] = {place.x, place.y, place.z};
    uint32_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        double step = (coordinates[axis] - grid->origin[axis]) * steps_per_unit;
        key |= spread_bits(step > 0 ? (step < STEPS ? (uint32_t)step : STEPS - 1) : 0) << axis;
    }
    return key;
}

// A counting sort, which keeps the order of entries that tie.
static void sort_by_digit(const entry *from, entry *to, size_t count, int shift) {
    size_t starts[STEPS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        starts[(from[i].key >> shift) % STEPS + 1]++;
    }
    for (int digit = 0; digit < STEPS; digit++) {
        starts[digit + 1] += starts[digit];
    }
    for (size_t i = 0; i < count; i++) {
        to[starts[(from[i].key >> shift) % STEPS]++] = from[i];
    }
}

bool zs_order_by_place(const zs_workshop *shop, uint32_t *triangles, size_t count) {
    entry *entries = calloc(2 * count + 1, sizeof *entries);
    if (!entries) {
        return false;
    }
    const zs_grid *grid = shop->probe.grid;
    double longest = fmax(grid->cells[0], fmax(grid->cells[1], grid->cells[2])) * grid->cell;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *corners = zs_draft_triangle(&shop->draft, triangles[i]);
        zs_vector middle = zs_draft_centroid(&shop->draft, corners);
        entries[i] = (entry){key_of(grid, STEPS / longest, middle), triangles[i]};
    }
    entry *spare = entries + count;
    sort_by_digit(entries, spare, count, 0);
    sort_by_digit(spare, entries, count, AXIS_BITS);
    sort_by_digit(entries, spare, count, 2 * AXIS_BITS);
    for (size_t i = 0; i < count; i++) {
        triangles[i] = spare[i].triangle;
    }
    free(entries);
    return true;
}
