// The functions whose answers are read. Device memory is host memory.
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mock.h"
#include "runtime/cuda/driver.h"

// Other versions are other libraries, so that a search can meet several.
#ifndef NVRTC_MAJOR
#define NVRTC_MAJOR 13
#endif

static const char image[] = "a compiled kernel";
static char handle[1 << 16]; // Stands for any object, and is constant memory too.
static atomic_long driver_calls;
static atomic_long allocations;

static int setting(const char *name, int otherwise) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

int mock_status(const char *function) {
    const char *failing = getenv("MOCK_FAIL");
    bool is_due = strncmp(function, "cu", 2) == 0 && ++driver_calls == setting("MOCK_FAIL", 0);
    if (!is_due && !(failing && strcmp(failing, function) == 0)) {
        return 0;
    }
    fprintf(stderr, "mock: %s fails\n", function);
    return setting("MOCK_STATUS", 999);
}

__attribute__((destructor)) static void report_leaks(void) {
    if (allocations != 0) {
        fputs("mock: memory was leaked\n", stderr);
    }
}

// Gives the answer only if the call succeeds.
#define ANSWER(assignment)                                                                         \
    int status = mock_status(__func__);                                                            \
    if (status == 0) {                                                                             \
        assignment;                                                                                \
    }                                                                                              \
    return status

static void log_call(const char *function) {
    const char *path = getenv("MOCK_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%s\n", function);
        fclose(log);
    }
}

static void *allocate(size_t size) {
    allocations++;
    return calloc(size, 1);
}

static int release(void *address, const char *function) {
    allocations--;
    free(address);
    return mock_status(function);
}

static int attribute_of_device(int attribute) {
    switch (attribute) {
    case ZS_CU_DEVICE_MAJOR:
        return setting("MOCK_GENERATION", 9);
    case ZS_CU_DEVICE_MINOR:
        return 0;
    case ZS_CU_DEVICE_MULTIPROCESSORS:
        return 2;
    default:
        return 1 << 16;
    }
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

EXPORTED int cuGetErrorString(int status, const char **text) {
    *text = status == ZS_CU_OUT_OF_MEMORY ? "out of memory" : "mock fault";
    return 0;
}

EXPORTED int cuDriverGetVersion(int *version) {
    ANSWER(*version = setting("MOCK_RELEASE", 13000));
}

EXPORTED int cuDeviceGetName(char *name, int size, int device) {
    ANSWER(snprintf(name, (size_t)size, "Mock GPU"));
}

EXPORTED int cuDeviceGetAttribute(int *value, int attribute, int device) {
    ANSWER(*value = attribute_of_device(attribute));
}

EXPORTED int cuDevicePrimaryCtxRetain(void **context, int device) {
    ANSWER((log_call(__func__), *context = handle));
}

EXPORTED int cuMemGetInfo_v2(size_t *free_bytes, size_t *total) {
    ANSWER(*free_bytes = *total = (size_t)8 << 30);
}

EXPORTED int cuMemAlloc_v2(void **address, size_t size) {
    ANSWER(*address = allocate(size));
}

EXPORTED int cuMemAllocHost_v2(void **address, size_t size) {
    ANSWER(*address = allocate(size));
}

EXPORTED int cuMemFree_v2(void *address) {
    return release(address, __func__);
}

EXPORTED int cuMemFreeHost(void *address) {
    return release(address, __func__);
}

EXPORTED int cuMemcpyAsync(void *to, const void *from, size_t size, void *stream) {
    ANSWER(memcpy(to, from, size));
}

EXPORTED int cuMemsetD8Async(void *to, unsigned char byte, size_t size, void *stream) {
    ANSWER(memset(to, byte, size));
}

EXPORTED int cuModuleLoadData(void **module, const char *bytes) {
    bool is_from_nvrtc = strncmp(bytes, "\177ELF", 4) == 0;
    if (strcmp(bytes, image) != 0 && !is_from_nvrtc) {
        abort(); // A real driver may do no better with a damaged image.
    }
    ANSWER(*module = handle);
}

EXPORTED int cuModuleGetFunction(void **function, void *module, const char *name) {
    ANSWER(*function = handle);
}

EXPORTED int cuModuleGetGlobal_v2(void **address, size_t *size, void *module, const char *name) {
    ANSWER((*address = handle, *size = sizeof handle));
}

EXPORTED int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, void *function, int threads,
                                                         size_t shared_bytes) {
    ANSWER(*blocks = 1);
}

EXPORTED int nvrtcVersion(int *major, int *minor) {
    ANSWER((*major = NVRTC_MAJOR, *minor = 0));
}

EXPORTED int nvrtcGetNumSupportedArchs(int *count) {
    ANSWER(*count = 2);
}

EXPORTED int nvrtcGetSupportedArchs(int *architectures) {
    ANSWER((architectures[0] = NVRTC_MAJOR < 13 ? 60 : 90,
            architectures[1] = NVRTC_MAJOR < 13 ? 90 : 120));
}

EXPORTED int nvrtcCompileProgram(void *program, int count, const char *const *options) {
    const char *hold = getenv("MOCK_HOLD");
    while (hold && access(hold, F_OK) == 0) {
        usleep(10000);
    }
    ANSWER(log_call(__func__));
}

EXPORTED int nvrtcGetCUBINSize(void *program, size_t *size) {
    ANSWER(*size = sizeof image);
}

EXPORTED int nvrtcGetCUBIN(void *program, char *cubin) {
    ANSWER(memcpy(cubin, image, sizeof image));
}

// NOLINTEND(misc-unused-parameters)
