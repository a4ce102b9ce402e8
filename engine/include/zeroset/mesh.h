// Boxes and triangle meshes in host memory, which the library's interface shares.
#ifndef ZEROSET_MESH_H
#define ZEROSET_MESH_H

#include "zeroset/types.h"

#endif
