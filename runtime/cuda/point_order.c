// Prunes a field in every brick of a grid around a batch of points, and sorts the points by brick.
#include "runtime/cuda/passes.h"
#include "runtime/host/layout.h"

enum {
    POINTS_IN_BRICK = 64,  // Two warps, so that few warps have more than one tape.
    MOST_BRICKS = 1 << 18, // Smaller ones would have tapes that are hardly shorter.
    // A flat or thin batch is given a box of at least this part of its length.
    THINNEST_BOX = 1024,
};

static const double COARSENING = 1.125; // Of the cell, in the search for one that will do.

bool zs_grid_around_points(const zs_box *extent, size_t count, zs_grid *grid) {
    zs_grid_request request = {*extent, .holds_solid = true};
    double longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        longest = fmax(longest, extent->high[axis] - extent->low[axis]);
    }
    if (!(longest > 0 && isfinite(longest))) {
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        double least = extent->low[axis] + longest / THINNEST_BOX;
        request.bounds.high[axis] = fmax(extent->high[axis], least);
    }
    size_t most = count / POINTS_IN_BRICK < MOST_BRICKS ? count / POINTS_IN_BRICK + 1 : MOST_BRICKS;
    for (request.cell = longest / ZS_DEFAULT_GRID_LIMIT; request.cell < longest;
         request.cell *= COARSENING) {
        if (zs_grid_plan(&request, grid, NULL)) {
            zs_brick_grid bricks = zs_brick_grid_of(grid, 0, 0);
            if (zs_regions_in(&bricks, 1) <= most) {
                return true;
            }
        }
    }
    return false;
}

static bool find_extent(zs_pass *pass, const zs_points *points, zs_box *extent) {
    zs_cuda *cuda = pass->cuda;
    unsigned found[6] = {0};
    size_t count = points->count;
    unsigned *keys = zs_cuda_reserve(cuda, ZS_BUFFER_POINT_ORDER, sizeof found);
    zs_launch launch = {pass->kernels[ZS_KERNEL_EXTENT], ZS_THREADS, count / ZS_THREADS + 1,
                        .one_wave = true, .parameters = {&points->points, &count, &keys}};
    bool ok = keys && zs_cuda_fill(cuda, keys, 0, sizeof found) && zs_cuda_launch(cuda, &launch) &&
              zs_cuda_copy(cuda, found, keys, sizeof found) && zs_cuda_finish(cuda);
    *extent = zs_extent_of_keys(found);
    return ok;
}

// Returns how many of the bytes must start from zero.
static size_t lay_out(zs_point_order *order, size_t count, zs_layout *layout) {
    order->tiles_done = zs_layout_add(layout, 1, sizeof *order->tiles_done);
    order->sizes = zs_layout_add(layout, order->bin_count, sizeof *order->sizes);
    size_t cleared = layout->size;
    order->starts = zs_layout_add_sums(layout, order->bin_count);
    order->indices = zs_layout_add(layout, count, sizeof *order->indices);
    return cleared;
}

static bool queue_sorting(zs_pass *pass, const zs_points *points, zs_point_order *order) {
    zs_cuda *cuda = pass->cuda;
    zs_layout layout = {0};
    lay_out(order, points->count, &layout);
    layout = (zs_layout){.base = zs_cuda_reserve(cuda, ZS_BUFFER_POINT_ORDER, layout.size)};
    size_t cleared = lay_out(order, points->count, &layout);
    uint64_t blocks = points->count / ZS_THREADS + 1;
    const zs_launch launches[] = {
        {pass->kernels[ZS_KERNEL_COUNT_POINTS], ZS_THREADS, blocks, .parameters = {points, order}},
        {pass->kernels[ZS_KERNEL_SUM_BINS], ZS_SCAN_THREADS, order->bin_count / ZS_SCAN_TILE + 1,
         .parameters = {points, order}},
        {pass->kernels[ZS_KERNEL_LIST_POINTS], ZS_THREADS, blocks, .parameters = {points, order}},
    };
    bool ok = layout.base && zs_cuda_fill(cuda, layout.base, 0, cleared);
    for (size_t i = 0; ok && i < ZS_COUNT_OF(launches); i++) {
        ok = zs_cuda_launch(cuda, &launches[i]);
    }
    return ok;
}

bool zs_order_points(zs_field *field, const zs_points *points, zs_point_order *order) {
    static const zs_fixed_kernel wanted[] = {ZS_KERNEL_EXTENT, ZS_KERNEL_COUNT_POINTS,
                                             ZS_KERNEL_SUM_BINS, ZS_KERNEL_LIST_POINTS};
    zs_pass pass = {zs_cuda_of(field), field, .keeps_all = true};
    zs_box extent;
    zs_grid grid;
    *order = (zs_point_order){0};
    if (!zs_request_culling(&pass) || !zs_request_kernels(&pass, wanted, ZS_COUNT_OF(wanted)) ||
        !zs_load_kernels(&pass) || !find_extent(&pass, points, &extent)) {
        return false;
    }
    if (!zs_grid_around_points(&extent, points->count, &grid)) {
        return true;
    }
    pass.pipeline.grid = zs_brick_grid_of(&grid, 0, 0);
    if (!zs_cuda_cull(&pass)) {
        return false;
    }
    *order = (zs_point_order){pass.pipeline.grid, pass.pipeline.map, .per_cell = 1 / grid.cell,
                              .bin_count = (unsigned)zs_regions_in(&pass.pipeline.grid, 1) + 1};
    return queue_sorting(&pass, points, order);
}
