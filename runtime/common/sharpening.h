// What both back ends do around the passes of sharp/.
#ifndef ZEROSET_COMMON_SHARPENING_H
#define ZEROSET_COMMON_SHARPENING_H

#include "common/backend.h"
#include "common/mending.h"
#include "sharp/work.h"

// Fills in what the job and its plain mesh say. The back end adds its bricks and memory.
zs_sharpening zs_begin_sharpening(const zs_mesh_job *job, const zs_mesh *plain);

// Each points some of the work's arrays into two layouts, which may be one.
typedef void zs_sharp_layout(zs_sharpening *work, zs_layout *zeroed, zs_layout *rest);

zs_sharp_layout zs_lay_out_search;  // The counters, and all that goes by the plain mesh's size.
zs_sharp_layout zs_lay_out_patches; // By the room for patches.
zs_sharp_layout zs_lay_out_draft;   // By the room for vertices and triangles.

// Fails if the draft or the result would be too large to index.
bool zs_check_zone_size(const zs_sharpening *work, zs_zone_size zone, zs_error *error);

// Gives the job and the mesh their new counts, from a copy of the counters in host memory.
bool zs_end_sharpening(const zs_sharpening *work, const zs_sharp_counters *counters,
                       zs_mesh_job *job, zs_mesh *mesh, zs_error *error);

#endif
