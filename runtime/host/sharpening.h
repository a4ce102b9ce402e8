// Takes a mesh through the passes of kernels/sharpen/, on either back end.
#ifndef ZEROSET_HOST_SHARPENING_H
#define ZEROSET_HOST_SHARPENING_H

#include "runtime/host/layout.h"
#include "runtime/host/remesh/runner.h"
#include "runtime/kernels/sharpen/sharpening.h"

// A runner gives it memory, and keeps the first failure. But its passes take their own counts from
// the counters, so that a GPU seldom waits for the host, and so it launches them by these methods.
//
// The back end fills in the methods, the job, and what the work has from the mesher but for the
// grid. It may also set the room for patches to what an earlier mesh left there.
typedef struct zs_sharpener {
    // Queues `pass`. `expected` is a guess at the number of items.
    bool (*run)(struct zs_sharpener *self, uint64_t expected);
    bool (*rank)(struct zs_sharpener *self, enum zs_selection_name selection);
    // Waits for all that is queued, and reads the counters into `counted`.
    bool (*count)(struct zs_sharpener *self);
    zs_mesh_job *job;
    zs_sharpening work;
    zs_runner runner;
    enum zs_sharp_pass pass;
    zs_sharp_counters counted;
} zs_sharpener;

// Sharpens or projects the mesh that the job has just left in its back end.
bool zs_sharpen(zs_sharpener *self, zs_error *error);

// Places every array for the counts of the mesh. The two layouts may be one.
void zs_lay_out_repair(zs_repairing *repair, zs_layout *zeroed, zs_layout *rest);

// Links and repairs a submesh in host memory. If it has been welded at the height `seam`, which is
// otherwise NaN, the creases there are connected first.
void zs_repair_on_host(zs_repairing repair, float seam);

// Fails if repair could not keep vertices apart.
bool zs_check_separated(const zs_repair_counters *counters, zs_error *error);

#endif
