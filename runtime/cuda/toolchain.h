// What this machine offers for CUDA, and compiling with it. Nothing here runs on a GPU.
#ifndef ZEROSET_CUDA_TOOLCHAIN_H
#define ZEROSET_CUDA_TOOLCHAIN_H

#include "runtime/host/runtime.h"

// What was found of one component; or, when it was not, why and what to install.
typedef struct zs_finding {
    bool found;
    char text[1024];
} zs_finding;

typedef struct zs_toolchain {
    zs_finding driver;
    zs_finding gpu;
    zs_finding nvrtc;
    zs_finding cache; // The folder, and whether it can be written.
} zs_toolchain;

void zs_toolchain_inspect(zs_toolchain *toolchain);

// Compiles every form of every fixed kernel for the back end's GPU, if it has one.
bool zs_toolchain_fill_cache(zs_backend *backend, const zs_progress *progress, zs_error *error);

// Compiles CUDA source to PTX, which the caller frees, for the oldest card that NVRTC supports.
char *zs_toolchain_ptx(const char *source, zs_error *error);

#endif
