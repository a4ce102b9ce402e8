// The passes of kernels/sharpen/ that do not read the field.
#include "runtime/cuda/device/scan.cuh"
#include "runtime/cuda/device/sharp.cuh"
#include "runtime/kernels/sharpen/features.h"
#include "runtime/kernels/sharpen/submesh.h"

#define ZS_SHARP_KERNEL(name, pass, lanes, function)                                               \
    ZS_KERNEL_OF_WARPS(ZS_THREADS, 40) name(ZS_GIVEN zs_sharpening work) {                         \
        zs_spread_items(zs_pass_items(&work, pass), lanes, zs_turn{0, 1},                          \
                        [&](unsigned item) { function(&work, item); });                            \
    }

ZS_SHARP_KERNEL(zs_sharp_search, ZS_PASS_SEARCH, ZS_WARP, zs_search_brick)
ZS_SHARP_KERNEL(zs_sharp_fans, ZS_PASS_FANS, 1, zs_put_fan_part)
ZS_SHARP_KERNEL(zs_sharp_mark, ZS_PASS_MARK, ZS_WARP, zs_mark_submesh)
ZS_SHARP_KERNEL(zs_sharp_extract, ZS_PASS_EXTRACT, 1, zs_extract_submesh)
ZS_SHARP_KERNEL(zs_sharp_restore, ZS_PASS_RESTORE, 1, zs_restore_submesh)
ZS_SHARP_KERNEL(zs_sharp_close, ZS_PASS_CLOSE, 1, zs_close_holes)

ZS_KERNEL(ZS_SCAN_THREADS)
zs_sharp_rank(ZS_GIVEN zs_selection selection, zs_sharp_counters *counters, unsigned name) {
    auto selected = [&](zs_u64 word) { return zs_selected_in_word(&selection, word); };
    auto tally = [&](zs_u64 both) { atomicAdd(&counters->selected[name], both); };
    zs_sum_items(selection.word_count, selected, tally, selection.ranks, &counters->tiles_done);
}
