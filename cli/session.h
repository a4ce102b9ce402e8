// A scene made ready on a device, which is how most commands begin.
#ifndef ZEROSET_CLI_SESSION_H
#define ZEROSET_CLI_SESSION_H

#include "cli/request.h"
#include "engine/base/json.h"

typedef struct session {
    zs_model *model;
    zs_device *device;
    zs_solid *solid;
    double scene_ms;
} session;

// Loads the request's scene, calls `work`, and reports its failure. Returns the exit status.
int session_run(const request *asked,
                bool (*work)(const request *asked, const session *ready, zs_error *error));

// Opens the device that the request names, and says what "auto" chose.
zs_device *session_open_device(const request *asked, zs_error *error);

// Makes the session's model ready on its device, and shows any warning. The caller destroys it.
zs_solid *session_create_solid(const session *ready, const zs_solid_options *options,
                               zs_error *error);

// Adds the back end, the device, the evaluator and the count of kernels compiled.
void session_describe(const session *ready, cJSON *object);

// Adds the grid, the mesh's counts and the working memory.
void session_describe_outcome(const zs_outcome *outcome, cJSON *object);

#endif
