#include "cli/viewer_module.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The module lies beside the program in a build folder, and among the libraries once installed.
static bool find_viewer(char path[PATH_MAX]) {
    static const char *const folders[] = {".", ZS_MODULES_FROM_PROGRAMS};
    char program[PATH_MAX];
    char *slash = realpath("/proc/self/exe", program) ? strrchr(program, '/') : NULL;
    for (size_t i = 0; slash && i < sizeof folders / sizeof *folders; i++) {
        snprintf(path, PATH_MAX, "%.*s/%s/" ZS_VIEWER_MODULE, (int)(slash - program), program,
                 folders[i]);
        if (access(path, F_OK) == 0) {
            return true;
        }
    }
    return false;
}

// The module is never unloaded: GL drivers leave threads and handlers behind.
static bool load_function(const char *name, void *function, zs_error *error) {
    char path[PATH_MAX];
    if (!find_viewer(path)) {
        return zs_fail(error, "this build has no viewer: install GLFW, libepoxy, fontconfig and "
                              "Dear ImGui, and build again");
    }
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *address = module ? dlsym(module, name) : NULL;
    memcpy(function, &address, sizeof address);
    return address || zs_fail(error, "cannot load the viewer: %s", dlerror());
}

bool viewer_module_run(const zs_viewer_options *options, zs_error *error) {
    zs_viewer_entry *run = NULL;
    return load_function(ZS_VIEWER_ENTRY, &run, error) && run(options, error);
}

bool viewer_module_probe(char *text, size_t capacity, zs_error *error) {
    zs_viewer_probe_entry *probe = NULL;
    return load_function(ZS_VIEWER_PROBE, &probe, error) && probe(text, capacity, error);
}
