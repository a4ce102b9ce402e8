// Runs the passes of kernels/sharpen/repair/ on the host's threads, and lays out their memory for
// either back end.
#ifndef ZEROSET_HOST_MENDING_H
#define ZEROSET_HOST_MENDING_H

#include "engine/base/error.h"
#include "runtime/host/layout.h"
#include "runtime/kernels/sharpen/repair/mender.h"

typedef struct zs_host_mender {
    zs_mender mender; // First, so that one leads to the other.
    int threads;
} zs_host_mender;

// All but the counters and the draft's own arrays. The two layouts may be one.
void zs_lay_out_mender(zs_mender *mender, zs_layout *zeroed, zs_layout *rest);

// Fails if the last of the nudges left vertices that were not apart.
bool zs_check_separated(const zs_mend_counters *counters, zs_error *error);

// The first half of linking, for a draft whose triangles were not chained as they were made.
void zs_host_chain(zs_host_mender *host);
void zs_host_link(zs_host_mender *host);

// As in kernels/sharpen/repair/mend.h. Vertices may be separated once more after mending.
void zs_host_mend(zs_host_mender *host);
void zs_host_separate_vertices(zs_host_mender *host);

#endif
