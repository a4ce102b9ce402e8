// This runs beside the back end's own thread, so it reads only what never changes.
#include "cuda/pictures/linker.h"

#include <stdlib.h>

enum {
    LOG_SIZE = 1024
};

static char *finish_link(const zs_driver *driver, zs_cu_link link, const zs_compiled *parts,
                         size_t count, const char *log, zs_error *error) {
    int status = 0;
    for (size_t i = 0; status == 0 && i < count; i++) {
        status = driver->link_add(link, ZS_CU_LINK_CUBIN, parts[i].image, parts[i].size, "part", 0,
                                  NULL, NULL);
    }
    void *linked = "";
    size_t size = 0;
    status = status != 0 ? status : driver->link_complete(link, &linked, &size);
    if (status != 0 && *log) {
        (void)zs_fail(error, "CUDA could not link a kernel:\n%s", log);
        return NULL;
    }
    if (!zs_driver_check(driver, status, "link a kernel", error)) {
        return NULL;
    }
    char *image = malloc(size + 1);
    if (!image) {
        (void)zs_fail_memory(error);
        return NULL;
    }
    return memcpy(image, linked, size);
}

static char *link_in_context(const zs_driver *driver, const zs_compiled *parts, size_t count,
                             zs_error *error) {
    static const int options[] = {ZS_CU_LINK_LOG, ZS_CU_LINK_LOG_SIZE};
    char log[LOG_SIZE + 1] = "";
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes a number in a pointer's place.
    void *values[] = {log, (void *)LOG_SIZE};
    zs_cu_link link = NULL;
    if (!zs_driver_check(driver, driver->link_create(ZS_COUNT_OF(options), options, values, &link),
                         "start its linker", error)) {
        return NULL;
    }
    char *image = finish_link(driver, link, parts, count, log, error);
    driver->link_destroy(link);
    return image;
}

// It keeps the context alive itself, since the back end may be closing.
static char *link_parts(const void *user, const zs_compiled *parts, size_t count, zs_error *error) {
    const zs_cuda *cuda = user;
    const zs_driver *driver = &cuda->driver;
    zs_cu_context context = NULL;
    char *image = NULL;
    if (zs_driver_check(driver, driver->context_retain(&context, cuda->gpu.device), "open the GPU",
                        error)) {
        if (zs_driver_check(driver, driver->context_push(context), "use the GPU", error)) {
            image = link_in_context(driver, parts, count, error);
            driver->context_pop(&context);
        }
        driver->context_release(cuda->gpu.device);
    }
    return image;
}

zs_linker zs_driver_linker(const zs_cuda *cuda) {
    return (zs_linker){link_parts, cuda};
}
