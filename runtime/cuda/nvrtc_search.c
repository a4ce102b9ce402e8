// Finds an NVRTC that suits this machine.
#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/base/array.h"
#include "runtime/cuda/nvrtc.h"

#define WHEEL "/python3*/*-packages/nvidia/*/lib"

enum {
    NEWEST_MAJOR = 13,
    OLDEST_MAJOR = 12,
    MOST_ARCHITECTURES = 256,
};

// Each is a folder pattern, after the value of a variable if it names one.
static const char *const places[][2] = {
    {"CUDA_HOME", "/lib*"},         {"CUDA_PATH", "/lib*"},        {"CONDA_PREFIX", "/lib"},
    {"CONDA_PREFIX", "/lib" WHEEL}, {"VIRTUAL_ENV", "/lib" WHEEL}, {NULL, "/usr/local/cuda*/lib*"},
    {NULL, "/opt/cuda/lib*"},       {"HOME", "/.local/lib" WHEEL}, {NULL, "/usr/local/lib" WHEEL},
};

int zs_nvrtc_architecture(const zs_nvrtc *nvrtc, int newest) {
    int count = 0;
    int supported[MOST_ARCHITECTURES];
    if (nvrtc->architecture_count(&count) != 0 || count < 1 || count > MOST_ARCHITECTURES ||
        nvrtc->architectures(supported) != 0) {
        return 0;
    }
    while (count > 1 && supported[count - 1] > newest) {
        count--;
    }
    return supported[count - 1];
}

// Opened by its path, NVRTC does not look beside itself for the library of built-in headers.
static void open_builtins_beside(const char *path) {
    const char *slash = strrchr(path, '/');
    char pattern[PATH_MAX];
    glob_t found = {0};
    if (slash &&
        snprintf(pattern, sizeof pattern, "%.*s/libnvrtc-builtins.so.*", (int)(slash - path),
                 path) < PATH_MAX &&
        glob(pattern, 0, NULL, &found) == 0) {
        dlopen(found.gl_pathv[0], RTLD_NOW | RTLD_GLOBAL);
    }
    globfree(&found);
}

static bool find_functions(zs_nvrtc *nvrtc) {
    static const struct {
        const char *symbol;
        size_t offset;
    } functions[] = {
#define ZS_ROW(member, symbol, parameters) {symbol, offsetof(zs_nvrtc, member)},
        ZS_NVRTC_FUNCTIONS(ZS_ROW)
#undef ZS_ROW
    };
    for (size_t i = 0; i < ZS_COUNT_OF(functions); i++) {
        void *address = dlsym(nvrtc->library, functions[i].symbol);
        if (!address) {
            return false;
        }
        memcpy((char *)nvrtc + functions[i].offset, &address, sizeof address);
    }
    void *optional = dlsym(nvrtc->library, "nvrtcSetFlowCallback");
    memcpy(&nvrtc->on_progress, &optional, sizeof optional);
    return nvrtc->version(&nvrtc->major, &nvrtc->minor) == 0;
}

typedef struct search {
    zs_nvrtc *nvrtc;
    int driver_release;
    int architecture;
    zs_error *error; // Set by a library that is there but does not suit.
} search;

static bool try_library(const search *wanted, const char *path) {
    zs_nvrtc *nvrtc = wanted->nvrtc;
    *nvrtc = (zs_nvrtc){.library = dlopen(path, RTLD_NOW | RTLD_LOCAL)};
    if (!nvrtc->library) {
        return false;
    }
    if (!find_functions(nvrtc) || nvrtc->major < OLDEST_MAJOR) {
        return zs_fail(wanted->error, "%s is not the NVRTC of CUDA 12 or 13", path);
    }
    if (wanted->driver_release && nvrtc->major > wanted->driver_release / 1000) {
        return zs_fail(wanted->error,
                       "NVRTC %d is newer than the driver, which runs CUDA %d: update the driver, "
                       "or `pip install nvidia-cuda-nvrtc-cu12`",
                       nvrtc->major, wanted->driver_release / 1000);
    }
    if (zs_nvrtc_architecture(nvrtc, wanted->architecture) > wanted->architecture &&
        wanted->architecture) {
        return zs_fail(wanted->error,
                       "NVRTC %d no longer supports this GPU (sm_%d): `pip install "
                       "nvidia-cuda-nvrtc-cu12`",
                       nvrtc->major, wanted->architecture);
    }
    Dl_info where;
    bool located = dladdr(dlsym(nvrtc->library, "nvrtcVersion"), &where) && where.dli_fname;
    snprintf(nvrtc->path, sizeof nvrtc->path, "%s", located ? where.dli_fname : path);
    open_builtins_beside(nvrtc->path);
    return true;
}

static bool try_place(const search *wanted, const char *const place[2], int major) {
    const char *prefix = place[0] ? getenv(place[0]) : "";
    char pattern[PATH_MAX];
    glob_t found = {0};
    bool opened = false;
    if (prefix &&
        snprintf(pattern, sizeof pattern, "%s%s/libnvrtc.so.%d", prefix, place[1], major) <
            PATH_MAX &&
        glob(pattern, 0, NULL, &found) == 0) {
        for (size_t i = found.gl_pathc; !opened && i-- > 0;) {
            opened = try_library(wanted, found.gl_pathv[i]);
        }
    }
    globfree(&found);
    return opened;
}

bool zs_nvrtc_load(zs_nvrtc *nvrtc, int driver_release, int architecture, zs_error *error) {
    search wanted = {nvrtc, driver_release, architecture, error};
    const char *named = getenv("ZEROSET_NVRTC");
    if (named && *named) {
        (void)zs_fail(error, "ZEROSET_NVRTC names %s, which cannot be opened", named);
        return try_library(&wanted, named);
    }
    (void)zs_fail(error, "NVRTC was not found: install the CUDA toolkit 12 or 13, or `pip install "
                         "nvidia-cuda-nvrtc`, or name libnvrtc.so in ZEROSET_NVRTC");
    for (int major = NEWEST_MAJOR; major >= OLDEST_MAJOR; major--) {
        char name[32];
        snprintf(name, sizeof name, "libnvrtc.so.%d", major);
        bool opened = try_library(&wanted, name);
        for (size_t i = 0; !opened && i < ZS_COUNT_OF(places); i++) {
            opened = try_place(&wanted, places[i], major);
        }
        if (opened) {
            return true;
        }
    }
    return false;
}
