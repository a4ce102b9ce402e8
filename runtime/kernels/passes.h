// The code of every pass in pass_list.h.
#ifndef ZEROSET_KERNELS_PASSES_H
#define ZEROSET_KERNELS_PASSES_H

#include "runtime/kernels/bvh/sharpened.h"
#include "runtime/kernels/contour/inspection.h"
#include "runtime/kernels/contour/tetrahedra.h"
#include "runtime/kernels/decimate/coarsen.h"
#include "runtime/kernels/decimate/independent_set.h"
#include "runtime/kernels/decimate/probe.h"
#include "runtime/kernels/decimate/verify.h"
#include "runtime/kernels/halfedge/components.h"
#include "runtime/kernels/halfedge/convert.h"
#include "runtime/kernels/pass_list.h"

#endif
