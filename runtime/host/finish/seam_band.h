// The seam band is the triangles near the top of a sharp slab. They are held back, to be edited
// along with the next slab.
#ifndef ZEROSET_HOST_FINISH_SEAM_BAND_H
#define ZEROSET_HOST_FINISH_SEAM_BAND_H

#include "engine/io/export/export.h"
#include "runtime/host/finish/host_draft.h"

// Adds the band of the slab below to the end of the draft, welding the seam at that height.
bool zs_seam_band_weld(zs_draft *draft, const zs_draft *band, float seam, zs_error *error);

typedef struct zs_release {
    uint64_t first_new;
    bool normals;
} zs_release;

// Copies the draft's own band into `band`, which is empty, and the rest into the piece. False when
// memory runs out. The caller frees both in any case.
bool zs_seam_band_split(zs_draft *draft, const zs_release *release, zs_piece *piece,
                        zs_draft *band);

#endif
