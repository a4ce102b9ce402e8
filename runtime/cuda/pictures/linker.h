// The driver's linker, in the form that the compiler's threads call.
#ifndef ZEROSET_CUDA_PICTURES_LINKER_H
#define ZEROSET_CUDA_PICTURES_LINKER_H

#include "cuda/cuda.h"

zs_linker zs_driver_linker(const zs_cuda *cuda);

#endif
