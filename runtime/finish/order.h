// Puts triangles that are near each other in space near each other in a list.
#ifndef ZEROSET_FINISH_ORDER_H
#define ZEROSET_FINISH_ORDER_H

#include "finish/workshop.h"

// Sorts some of the draft's triangles along a Z-order curve. False when memory runs out.
bool zs_order_by_place(const zs_workshop *shop, uint32_t *triangles, size_t count);

#endif
