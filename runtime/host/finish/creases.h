// Joins the creases that the mesher left apart at the face between two slabs.
#ifndef ZEROSET_HOST_FINISH_CREASES_H
#define ZEROSET_HOST_FINISH_CREASES_H

#include "runtime/host/finish/host_draft.h"

// The draft is linked, and welded at the height `seam`.
void zs_join_creases(const zs_draft *draft, float seam);

#endif
