// Lists the functions of ray_unit.cu by kernel. A host C++ compiler builds it too.
//
// The host puts ZS_EACH_KERNEL(ROW) before this file, with a ROW(structure) for each kernel.
#include "trace/leg.h"

#define ZS_DECLARE(structure) ZS_LINKED zs_leg_function zs_value_##structure, zs_slope_##structure;
#define ZS_VALUE_ROW(structure) zs_value_##structure,
#define ZS_SLOPE_ROW(structure) zs_slope_##structure,

ZS_EACH_KERNEL(ZS_DECLARE)

ZS_LINKED zs_leg_function *const zs_value_functions[] = {ZS_EACH_KERNEL(ZS_VALUE_ROW)};
ZS_LINKED zs_leg_function *const zs_slope_functions[] = {ZS_EACH_KERNEL(ZS_SLOPE_ROW)};
