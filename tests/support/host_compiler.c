#include "support/host_compiler.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "support/check.h"

#define COMMAND ZS_HOST_COMPILER " -x c++ -ffp-contract=off -fno-exceptions -shared -fPIC - -o "

void *zs_test_build_library(const char *name, const char *source, const char *entries) {
    char path[NAME_MAX];
    char command[sizeof COMMAND + sizeof path];
    snprintf(path, sizeof path, "./%s.so", name);
    snprintf(command, sizeof command, COMMAND "%s", path);
    FILE *compiler = popen(command, "w");
    assert_non_null(compiler);
    fputs(source, compiler);
    fputs(entries, compiler);
    assert_int_equal(pclose(compiler), 0);
    void *library = dlopen(path, RTLD_NOW);
    assert_non_null(library);
    unlink(path);
    return library;
}
