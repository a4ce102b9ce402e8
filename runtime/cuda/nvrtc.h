// NVRTC, found and opened at run time.
#ifndef ZEROSET_CUDA_NVRTC_H
#define ZEROSET_CUDA_NVRTC_H

#include <limits.h>
#include <stdatomic.h>

#include "engine/base/embedded.h"
#include "engine/base/error.h"

typedef struct zs_nvrtc_program_handle *zs_nvrtc_program;

#define ZS_NVRTC_FUNCTIONS(X)                                                                      \
    X(version, "nvrtcVersion", (int *major, int *minor))                                           \
    X(architecture_count, "nvrtcGetNumSupportedArchs", (int *count))                               \
    X(architectures, "nvrtcGetSupportedArchs", (int *architectures))                               \
    X(create, "nvrtcCreateProgram",                                                                \
      (zs_nvrtc_program * program, const char *source, const char *name, int header_count,         \
       const char *const *headers, const char *const *header_names))                               \
    X(destroy, "nvrtcDestroyProgram", (zs_nvrtc_program * program))                                \
    X(compile, "nvrtcCompileProgram",                                                              \
      (zs_nvrtc_program program, int option_count, const char *const *options))                    \
    X(log_size, "nvrtcGetProgramLogSize", (zs_nvrtc_program program, size_t * size))               \
    X(log, "nvrtcGetProgramLog", (zs_nvrtc_program program, char *log))                            \
    X(ptx_size, "nvrtcGetPTXSize", (zs_nvrtc_program program, size_t * size))                      \
    X(ptx, "nvrtcGetPTX", (zs_nvrtc_program program, char *ptx))                                   \
    X(cubin_size, "nvrtcGetCUBINSize", (zs_nvrtc_program program, size_t * size))                  \
    X(cubin, "nvrtcGetCUBIN", (zs_nvrtc_program program, char *cubin))

typedef struct zs_nvrtc {
    void *library; // Never closed once it is used: it registers handlers for the program's exit.
    char path[PATH_MAX];
    int major;
    int minor;
// NOLINTNEXTLINE(bugprone-macro-parentheses): a name and a parameter list cannot be bracketed.
#define ZS_MEMBER(member, symbol, parameters) int(*member) parameters;
    ZS_NVRTC_FUNCTIONS(ZS_MEMBER)
#undef ZS_MEMBER
    // NULL before CUDA 12.8, when a compile that has begun cannot be stopped.
    int (*on_progress)(zs_nvrtc_program program, int (*stop)(void *, void *), void *user);
} zs_nvrtc;

// Opens the library that ZEROSET_NVRTC names. Otherwise takes the first that suits the driver's
// CUDA release and the card: in CUDA_HOME, on the system's path, in toolkits, or in conda and
// Python environments. Either number may be 0, when there is none.
bool zs_nvrtc_load(zs_nvrtc *nvrtc, int driver_release, int architecture, zs_error *error);

// The newest architecture that it supports, up to `newest`; or its oldest. 0 if it does not say.
int zs_nvrtc_architecture(const zs_nvrtc *nvrtc, int newest);

typedef struct zs_compile_request {
    const char *source;
    const zs_embedded_file *headers; // What the source may include. May be NULL.
    int architecture;
    bool wants_ptx;               // Instead of a CUBIN.
    const atomic_bool *cancelled; // May be NULL.
} zs_compile_request;

// Returns the image, which the caller frees. Any number of threads may compile at once.
char *zs_nvrtc_compile(const zs_nvrtc *nvrtc, const zs_compile_request *request, size_t *size,
                       zs_error *error);

#endif
