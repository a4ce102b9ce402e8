// The code of every pass in pass_list.h.
#ifndef ZEROSET_KERNELS_PASSES_H
#define ZEROSET_KERNELS_PASSES_H

#include "kernels/bvh/sharpened.h"
#include "kernels/contour/inspection.h"
#include "kernels/contour/tetrahedra.h"
#include "kernels/decimate/coarsen.h"
#include "kernels/decimate/independent_set.h"
#include "kernels/decimate/probe.h"
#include "kernels/decimate/verify.h"
#include "kernels/halfedge/components.h"
#include "kernels/halfedge/convert.h"
#include "kernels/pass_list.h"

#endif
