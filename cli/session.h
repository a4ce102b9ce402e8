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
    bool announced; // The user has been told of the device.
} session;

typedef struct session_plan {
    const char *name; // Of the command.
    bool (*work)(const request *asked, session *ready, zs_error *error);
    bool reads_input;   // Which cannot be read twice. It starts on the CPU, and does not race.
    bool writes_layers; // Under hidden names, as it goes.
} session_plan;

// Loads the request's scene, does the work, and reports its failure. Returns the exit status. With
// no back end named, the work may run in two processes: see race.h.
int session_run(const request *asked, const session_plan *plan);

// Work that writes no file calls this before it prints. If false, it prints nothing and fails.
bool session_claim(const request *asked, session *ready, zs_error *error);

// For work that reads input: moves from the CPU to the GPU, if that was left open and it starts.
void session_try_gpu(const request *asked, session *ready);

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
