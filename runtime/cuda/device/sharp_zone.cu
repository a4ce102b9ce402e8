// Finds the zone around the creases, takes it out of the mesh, and puts it back.
#include "cuda/device/scan.cuh"
#include "cuda/device/sharp.cuh"
#include "sharp/fans.h"
#include "sharp/patches.h"
#include "sharp/restore.h"

ZS_KERNEL(ZS_THREADS) zs_sharp_search(ZS_GIVEN zs_sharpening work) {
    zs_spread_items(work.counters->bricks[ZS_SEARCHED_BRICKS], ZS_TEAM,
                    [&](unsigned item) { zs_search_brick(&work, item); });
}

ZS_KERNEL(ZS_THREADS) zs_sharp_mark(ZS_GIVEN zs_sharpening work) {
    zs_spread_items(work.counters->bricks[ZS_ZONE_BRICKS], ZS_TEAM,
                    [&](unsigned item) { zs_mark_zone(&work, item); });
}

ZS_KERNEL(ZS_SCAN_THREADS) zs_sharp_rank(ZS_GIVEN zs_sharpening work) {
    auto bits = [&](zs_u64 word) { return zs_count_bits(work.masks[word]); };
    zs_sum_items(
        work.mask_starts[ZS_RANKED_MASKS], bits, [](zs_u64) {}, work.ranks,
        &work.counters->tiles_done);
    __syncthreads();
    if (zs_is_last_block_done(&work.counters->blocks_done) && threadIdx.x == 0) {
        __threadfence();
        work.counters->zone = zs_measure_zone(&work);
    }
}

ZS_KERNEL(ZS_THREADS) zs_sharp_draft(ZS_GIVEN zs_sharpening work) {
    zs_spread_items(zs_draft_fits(&work) ? zs_drafting_items(&work, work.counters->zone) : 0, 1,
                    [&](unsigned item) { zs_draft_item(&work, item); });
}

ZS_KERNEL(ZS_THREADS) zs_sharp_link(ZS_GIVEN zs_sharpening work) {
    zs_mender mender = zs_zone_mender(&work);
    zs_spread_items(mender.draft.vertex_count, 1,
                    [&](unsigned vertex) { zs_link_vertex(&mender, vertex); });
}

ZS_KERNEL(ZS_SCAN_THREADS) zs_sharp_sum(ZS_GIVEN zs_sharpening work) {
    zs_zone_size zone = work.counters->zone;
    auto changes = [&](zs_u64 item) { return zs_draft_changes(&work, zone, item); };
    zs_sum_items(
        zs_draft_fits(&work) ? zs_change_items(zone) : 0, changes, [](zs_u64) {}, work.changes,
        &work.counters->tiles_done);
}

ZS_KERNEL(ZS_THREADS) zs_sharp_restore(ZS_GIVEN zs_sharpening work) {
    zs_spread_items(zs_draft_fits(&work) ? zs_change_items(work.counters->zone) : 0, 1,
                    [&](unsigned item) { zs_restore_item(&work, item); });
}

ZS_KERNEL(ZS_THREADS) zs_sharp_close(ZS_GIVEN zs_sharpening work) {
    zs_spread_items(zs_closing_items(&work), 1,
                    [&](unsigned item) { zs_close_holes(&work, item); });
}
