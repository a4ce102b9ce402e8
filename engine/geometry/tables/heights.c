#include "engine/geometry/tables/heights.h"

#include <stdlib.h>

#include "engine/model/arithmetic/heights.h"

bool zs_height_grid_create(zs_height_grid *grid, size_t columns, size_t rows, zs_error *error) {
    if (columns < 2 || rows < 2) {
        return zs_fail(error, "a height map needs at least 2 by 2 heights, not %zu by %zu", columns,
                       rows);
    }
    if (columns > ZS_MOST_HEIGHTS_ALONG || rows > ZS_MOST_HEIGHTS_ALONG ||
        columns * rows > ZS_MOST_HEIGHTS) {
        return zs_fail(error, "%zu by %zu heights are over the limit of %d, and %d along a side",
                       columns, rows, ZS_MOST_HEIGHTS, ZS_MOST_HEIGHTS_ALONG);
    }
    *grid = (zs_height_grid){calloc(columns * rows, sizeof(float)), columns, rows};
    return grid->heights || zs_fail_memory(error);
}

// What a level's tiles are made of. An item is a height, or a tile's lowest and highest.
typedef struct level_below {
    const float *items;
    int item_size;
    int columns;
    int rows;
    int span;
} level_below;

// A tile of level 1 spans 3 by 3 heights, and a higher one 2 by 2 tiles of the level below.
static level_below below(const float *table, int level) {
    int columns = zs_heights_tiles(table, 0, level - 1);
    int rows = zs_heights_tiles(table, 1, level - 1);
    if (level == 1) {
        return (level_below){table + ZS_HEIGHTS_HEADER, 1, columns + 1, rows + 1, .span = 3};
    }
    return (level_below){table + zs_heights_level_start(table, level - 1), 2, columns, rows,
                         .span = 2};
}

static void fill_tile(const level_below *parts, int x, int y, float tile[2]) {
    tile[0] = INFINITY;
    tile[1] = -INFINITY;
    for (int j = 2 * y; j < parts->rows && j < 2 * y + parts->span; j++) {
        for (int i = 2 * x; i < parts->columns && i < 2 * x + parts->span; i++) {
            const float *part = parts->items + parts->item_size * (j * parts->columns + i);
            tile[0] = zs_real_min(tile[0], part[0]);
            tile[1] = zs_real_max(tile[1], part[parts->item_size - 1]);
        }
    }
}

bool zs_heights_table(const zs_height_grid *grid, const double size[2], zs_table_builder *table,
                      zs_error *error) {
    const float cells[2] = {(float)grid->columns - 1, (float)grid->rows - 1};
    const float header[ZS_HEIGHTS_HEADER] = {cells[0], cells[1], cells[0] / size[0],
                                             cells[1] / size[1]};
    int top = 1;
    while (zs_heights_tiles(header, 0, top) * zs_heights_tiles(header, 1, top) > 1) {
        top++;
    }
    table->count = (size_t)zs_heights_level_start(header, top + 1);
    table->numbers = calloc(table->count, sizeof(float));
    if (!table->numbers) {
        return zs_fail_memory(error);
    }
    float *next = mempcpy(table->numbers, header, sizeof header);
    for (size_t row = grid->rows; row-- > 0;) {
        next = mempcpy(next, grid->heights + row * grid->columns, grid->columns * sizeof *next);
    }
    for (int level = 1; level <= top; level++) {
        level_below parts = below(table->numbers, level);
        int columns = zs_heights_tiles(header, 0, level);
        for (int i = 0; i < columns * zs_heights_tiles(header, 1, level); i++, next += 2) {
            fill_tile(&parts, i % columns, i / columns, next);
        }
    }
    table->box = (zs_box){{-size[0] / 2, -size[1] / 2, 0}, {size[0] / 2, size[1] / 2, next[-1]}};
    return true;
}
