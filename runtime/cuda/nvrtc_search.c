// Finds an NVRTC that suits this machine.
#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/base/array.h"
#include "runtime/cuda/nvrtc.h"

#define WHEEL "/python3*/*-packages/nvidia/*/lib"

enum {
    OLDEST_MAJOR = 12,
    MOST_ARCHITECTURES = 256,
};

// Newest first. Those of CUDA 11 are looked for only to be named as too old.
static const char *const names[] = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2",
                                    "libnvrtc.so.11.1", "libnvrtc.so.11.0"};

// A folder pattern, after the value of a variable if it names one.
typedef struct place {
    const char *variable;
    const char *pattern;
} place;

// A toolkit that the user has named comes before a newer NVRTC anywhere else.
static const place named_places[] = {{"CUDA_HOME", "/lib*"}, {"CUDA_PATH", "/lib*"}};

static const place other_places[] = {
    {"CONDA_PREFIX", "/lib"},
    {"CONDA_PREFIX", "/lib" WHEEL},
    {"VIRTUAL_ENV", "/lib" WHEEL},
    {NULL, "/usr/local/cuda*/lib*"},
    {NULL, "/opt/cuda/lib*"},
    {"HOME", "/.local/lib" WHEEL},
    {"PYENV_ROOT", "/versions/*/lib" WHEEL},
    {"HOME", "/.pyenv/versions/*/lib" WHEEL},
    {NULL, "/usr/local/lib" WHEEL},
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

// An old library lacks some, but still tells its version.
static bool find_functions(zs_nvrtc *nvrtc) {
    static const struct {
        const char *symbol;
        size_t offset;
    } functions[] = {
#define ZS_ROW(member, symbol, parameters) {symbol, offsetof(zs_nvrtc, member)},
        ZS_NVRTC_FUNCTIONS(ZS_ROW)
#undef ZS_ROW
    };
    bool has_all = true;
    for (size_t i = 0; i < ZS_COUNT_OF(functions); i++) {
        void *address = dlsym(nvrtc->library, functions[i].symbol);
        has_all &= address != NULL;
        memcpy((char *)nvrtc + functions[i].offset, &address, sizeof address);
    }
    void *optional = dlsym(nvrtc->library, "nvrtcSetFlowCallback");
    memcpy(&nvrtc->on_progress, &optional, sizeof optional);
    return nvrtc->version && nvrtc->version(&nvrtc->major, &nvrtc->minor) == 0 && has_all;
}

typedef struct search {
    zs_nvrtc *nvrtc;
    int driver_release;
    int architecture;
    zs_error *error;
    bool has_refused; // The error then tells of the first library that did not suit.
} search;

// The wheel that suits this driver and card. CUDA 13 begins at sm_75.
static const char *suitable_wheel(const search *wanted) {
    bool needs_12 = (wanted->driver_release && wanted->driver_release < 13000) ||
                    (wanted->architecture && wanted->architecture < 75);
    return needs_12 ? "nvidia-cuda-nvrtc-cu12" : "nvidia-cuda-nvrtc";
}

// Sets `why` to what is wrong with the library, in words that follow its name.
static bool suits(const search *wanted, zs_error *why) {
    zs_nvrtc *nvrtc = wanted->nvrtc;
    if (!find_functions(nvrtc) && (nvrtc->major == 0 || nvrtc->major >= OLDEST_MAJOR)) {
        return zs_fail(why, "is not the NVRTC of CUDA 12 or 13");
    }
    int major = nvrtc->major;
    if (major < OLDEST_MAJOR) {
        return zs_fail(why, "is NVRTC %d.%d, which is too old, as CUDA 12 is the first to work",
                       major, nvrtc->minor);
    }
    if (wanted->driver_release && major > wanted->driver_release / 1000) {
        return zs_fail(why, "is NVRTC %d.%d, which is newer than the driver's CUDA %d", major,
                       nvrtc->minor, wanted->driver_release / 1000);
    }
    int card = wanted->architecture;
    int nearest = zs_nvrtc_architecture(nvrtc, card);
    // A CUBIN runs on later cards of its own generation alone.
    return !card || (nearest <= card && nearest / 10 == card / 10) ||
           zs_fail(why, "is NVRTC %d.%d, which %s this GPU (sm_%d)", major, nvrtc->minor,
                   nearest > card ? "no longer supports" : "is too old for", card);
}

static bool try_library(search *wanted, const char *path) {
    zs_nvrtc *nvrtc = wanted->nvrtc;
    *nvrtc = (zs_nvrtc){.library = dlopen(path, RTLD_NOW | RTLD_LOCAL)};
    if (!nvrtc->library) {
        return false;
    }
    Dl_info where;
    void *symbol = dlsym(nvrtc->library, "nvrtcVersion");
    bool located = symbol && dladdr(symbol, &where) && where.dli_fname;
    snprintf(nvrtc->path, sizeof nvrtc->path, "%s", located ? where.dli_fname : path);
    zs_error why;
    if (suits(wanted, &why)) {
        open_builtins_beside(nvrtc->path);
        return true;
    }
    if (!wanted->has_refused) {
        (void)zs_fail(wanted->error, "%s %s: `pip install --upgrade %s`", nvrtc->path, why.message,
                      suitable_wheel(wanted));
    }
    wanted->has_refused = true;
    dlclose(nvrtc->library); // Or it would answer for any other of its name.
    return false;
}

static int by_version(const void *left, const void *right) {
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

static bool try_place(search *wanted, place where, const char *name) {
    const char *prefix = where.variable ? getenv(where.variable) : "";
    char pattern[PATH_MAX];
    glob_t found = {0};
    bool opened = false;
    if (prefix && (*prefix || !where.variable) &&
        snprintf(pattern, sizeof pattern, "%s%s/%s", prefix, where.pattern, name) < PATH_MAX &&
        glob(pattern, GLOB_NOSORT, NULL, &found) == 0) {
        qsort(found.gl_pathv, found.gl_pathc, sizeof *found.gl_pathv, by_version);
        for (size_t i = found.gl_pathc; !opened && i-- > 0;) {
            opened = try_library(wanted, found.gl_pathv[i]);
        }
    }
    globfree(&found);
    return opened;
}

bool zs_nvrtc_load(zs_nvrtc *nvrtc, int driver_release, int architecture, zs_error *error) {
    search wanted = {nvrtc, driver_release, architecture, .error = error};
    const char *named = getenv("ZEROSET_NVRTC");
    if (named && *named) {
        (void)zs_fail(error, "ZEROSET_NVRTC names %s, which cannot be opened", named);
        return try_library(&wanted, named);
    }
    (void)zs_fail(error,
                  "NVRTC was not found: install the CUDA toolkit 12 or 13, or `pip install %s`, or "
                  "name libnvrtc.so in ZEROSET_NVRTC",
                  suitable_wheel(&wanted));
    bool opened = false;
    for (size_t i = 0; !opened && i < ZS_COUNT_OF(named_places); i++) {
        for (size_t name = 0; !opened && name < ZS_COUNT_OF(names); name++) {
            opened = try_place(&wanted, named_places[i], names[name]);
        }
    }
    for (size_t name = 0; !opened && name < ZS_COUNT_OF(names); name++) {
        opened = try_library(&wanted, names[name]);
        for (size_t i = 0; !opened && i < ZS_COUNT_OF(other_places); i++) {
            opened = try_place(&wanted, other_places[i], names[name]);
        }
    }
    return opened;
}
