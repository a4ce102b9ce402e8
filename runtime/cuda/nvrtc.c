// Runs NVRTC.
#include "runtime/cuda/nvrtc.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    NVRTC_OUT_OF_MEMORY = 1,
};

static int should_stop(void *cancelled, void *unused) {
    (void)unused;
    return atomic_load((atomic_bool *)cancelled);
}

static bool create(const zs_nvrtc *nvrtc, const zs_compile_request *request,
                   zs_nvrtc_program *program, zs_error *error) {
    int count = 0;
    while (request->headers && request->headers[count].name) {
        count++;
    }
    const char *texts[count + 1];
    const char *names[count + 1];
    for (int i = 0; i < count; i++) {
        texts[i] = request->headers[i].text;
        names[i] = request->headers[i].name;
    }
    int status = nvrtc->create(program, request->source, "zeroset.cu", count, texts, names);
    if (status == 0 && request->cancelled && nvrtc->on_progress) {
        status = nvrtc->on_progress(*program, should_stop, (void *)request->cancelled);
    }
    return status == 0 || zs_fail(error, "NVRTC could not start (error %d)", status);
}

static bool fail_with_log(const zs_nvrtc *nvrtc, zs_nvrtc_program program, int status,
                          zs_error *error) {
    size_t size = 0;
    char *log = nvrtc->log_size(program, &size) == 0 ? calloc(size + 1, 1) : NULL;
    if (log && nvrtc->log(program, log) == 0 && *log) {
        for (size_t end = strlen(log); end > 0 && log[end - 1] == '\n';) {
            log[--end] = '\0';
        }
        (void)zs_fail(error, "NVRTC could not compile a kernel:\n%s", log);
    } else {
        (void)zs_fail(error, "NVRTC could not compile a kernel (error %d)", status);
    }
    free(log);
    return false;
}

static bool compile(const zs_nvrtc *nvrtc, const zs_compile_request *request,
                    zs_nvrtc_program program, zs_error *error) {
    char target[48];
    snprintf(target, sizeof target, "--gpu-architecture=%s_%d",
             request->wants_ptx ? "compute" : "sm", request->architecture);
    // No fused multiply-add but those written out: every kernel must round a sample the same way.
    // Nor --Ofast-compile: it does not shorten a large scene's compile, and its code is slower.
    const char *options[8] = {target, "--std=c++17", "--fmad=false", "--disable-warnings"};
    int count = 4;
    int release = 100 * nvrtc->major + nvrtc->minor;
    options[count++] = "--modify-stack-limit=false";
    if (release >= 1204 && request->headers) {
        // NVRTC parses for one thread at a time, and this spares it most of its own header.
        options[count++] = "--minimal";
        options[count++] = "--jump-table-density=10"; // For the interpreters' switch.
    }
    if (release >= 1209) {
        options[count++] = "--no-cache"; // Its own would only repeat ours.
    }
    int status = nvrtc->compile(program, count, options);
    if (status != 0 && request->cancelled && atomic_load(request->cancelled)) {
        return zs_fail_cancelled(error);
    }
    if (status == NVRTC_OUT_OF_MEMORY) {
        return zs_fail_memory(error);
    }
    return status == 0 || fail_with_log(nvrtc, program, status, error);
}

static char *fetch_image(const zs_nvrtc *nvrtc, bool wants_ptx, zs_nvrtc_program program,
                         size_t *size, zs_error *error) {
    int status = (wants_ptx ? nvrtc->ptx_size : nvrtc->cubin_size)(program, size);
    char *image = status == 0 ? calloc(*size + 1, 1) : NULL;
    if (image && (wants_ptx ? nvrtc->ptx : nvrtc->cubin)(program, image) == 0) {
        return image;
    }
    (void)(status == 0 && !image ? zs_fail_memory(error) : zs_fail(error, "NVRTC gave no code"));
    free(image);
    return NULL;
}

char *zs_nvrtc_compile(const zs_nvrtc *nvrtc, const zs_compile_request *request, size_t *size,
                       zs_error *error) {
    zs_nvrtc_program program = NULL;
    bool ok = create(nvrtc, request, &program, error) && compile(nvrtc, request, program, error);
    char *image = ok ? fetch_image(nvrtc, request->wants_ptx, program, size, error) : NULL;
    if (program) {
        nvrtc->destroy(&program);
    }
    return image;
}
