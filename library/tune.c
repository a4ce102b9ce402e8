#include <stdlib.h>

#include "library/boundary.h"
#include "library/task.h"
#include "runtime/cuda/tuning.h"

bool zs_device_tune(zs_device *device, const zs_model *const *models, size_t count,
                    const zs_job *job, zs_tuned *tuned, zs_error *error) {
    zs_job wanted;
    zs_listener listener;
    if (!zs_receive(&wanted, job, error) || !zs_receive(&listener, wanted.listener, error)) {
        return false;
    }
    if (count == 0) {
        return zs_fail(error, "tuning needs at least one model");
    }
    zs_tuning_trial *trials = calloc(count, sizeof *trials);
    bool done = trials || zs_fail_memory(error);
    for (size_t i = 0; done && i < count; i++) {
        trials[i].shape = models[i]->scene->shape;
        done = zs_job_grid(models[i]->scene, &wanted, &trials[i].grid, error);
    }
    zs_progress progress = zs_listener_progress(&listener);
    zs_tuning best;
    double speedup;
    done =
        done && zs_backend_tune(device->backend, trials, count, &progress, &best, &speedup, error);
    free(trials);
    if (done) {
        zs_tuned result = {
            0,       best.block_threads, best.resident_warps, best.pack_cost, best.waves,
            speedup, best.brick_cells};
        zs_deliver(tuned, &result);
    }
    return done;
}
