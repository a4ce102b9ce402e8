#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/console.h"
#include "cli/points.h"
#include "cli/session.h"
#include "engine/base/progress.h"

// The GPU is started once the CPU has spent about what that costs.
enum {
    WORTH_A_GPU_MS = 500
};

typedef struct buffers {
    point_reader reader;
    float values[POINTS_PER_READ];
    float gradients[3 * POINTS_PER_READ];
    double evaluate_ms; // So far.
} buffers;

static bool answer(const request *asked, zs_solid *solid, buffers *batch, zs_error *error) {
    size_t count = batch->reader.count;
    double start = zs_milliseconds();
    if (count > 0 && !zs_solid_evaluate(solid, batch->reader.points, count, batch->values,
                                        asked->gradient ? batch->gradients : NULL, error)) {
        return false;
    }
    batch->evaluate_ms += zs_milliseconds() - start;
    for (size_t i = 0; i < count; i++) {
        const float *gradient = batch->gradients + 3 * i;
        if (asked->gradient) {
            printf("%.9g %.9g %.9g %.9g\n", batch->values[i], gradient[0], gradient[1],
                   gradient[2]);
        } else {
            printf("%.9g\n", batch->values[i]);
        }
    }
    fflush(stdout);
    return true;
}

static bool evaluate_input(const request *asked, session *ready, zs_error *error) {
    buffers *batch = console_allocate(sizeof *batch);
    console_erase_progress();
    batch->reader.descriptor = STDIN_FILENO;
    bool going = true;
    bool tried_gpu = false;
    while (going && !batch->reader.ended && !ferror(stdout)) {
        bool clean = points_read(&batch->reader, error);
        if (!tried_gpu && batch->reader.count > 0 && batch->evaluate_ms > WORTH_A_GPU_MS) {
            tried_gpu = true;
            session_try_gpu(asked, ready);
        }
        going = answer(asked, ready->solid, batch, error) && clean;
    }
    free(batch);
    return going;
}

int command_eval(const request *asked) {
    return session_run(asked, &(session_plan){"eval", evaluate_input, .reads_input = true});
}
