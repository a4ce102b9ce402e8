// A scene made ready through the public interface, on a GPU if there is one.
#ifndef ZEROSET_TESTS_SOLIDS_H
#define ZEROSET_TESTS_SOLIDS_H

#include "support/check.h"
#include "zeroset.h"

typedef struct zs_test_solid {
    zs_model *model;
    zs_device *device;
    zs_solid *solid;
} zs_test_solid;

// Takes over the model.
static inline zs_test_solid zs_test_solid_of(zs_model *model) {
    assert_non_null(model);
    zs_test_solid made = {.model = model, .device = zs_device_open(NULL, NULL)};
    assert_non_null(made.device);
    made.solid = zs_solid_create(made.device, model, NULL, NULL);
    assert_non_null(made.solid);
    return made;
}

static inline zs_test_solid zs_test_solid_open(const char *text) {
    zs_error error;
    zs_model *model = zs_model_run(text, "test.lua", NULL, &error);
    if (!model) {
        fail_msg("%s", error.message);
    }
    return zs_test_solid_of(model);
}

static inline void zs_test_solid_close(zs_test_solid *made) {
    zs_solid_destroy(made->solid);
    zs_device_close(made->device);
    zs_model_destroy(made->model);
}

#endif
