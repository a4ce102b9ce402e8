// Times each stage of meshing, or of evaluating points. The first run warms up and is not counted.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/console.h"
#include "cli/session.h"
#include "engine/base/embedded.h"
#include "engine/base/progress.h"

extern const zs_embedded_file zs_bench_scenes[];

enum {
    DEFAULT_REPEAT = 9,
    TUNING_RESOLUTION = 1024, // Fine enough that launches, and not their overheads, are timed.
    STAGES = 3,
};

typedef struct bench {
    const request *asked;
    session ready;
    double copy_rate;
    size_t repeat;
    double *times[STAGES]; // For each, one a run.
    cJSON *rows;
} bench;

typedef struct column {
    const char *name; // Also its key in a row.
    int decimals;
} column;

static const column mesh_columns[] = {
    {"resolution", 0}, {"triangles", 0}, {"scene_ms", 1},   {"codegen_ms", 1}, {"compile_ms", 1},
    {"mesh_ms", 3},    {"floor_ms", 3},  {"normals_ms", 3}, {"finish_ms", 1},  {0},
};

static const column point_columns[] = {
    {"points", 0}, {"scene_ms", 1}, {"codegen_ms", 1}, {"compile_ms", 1}, {"evaluate_ms", 3}, {0},
};

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double warm_median(const bench *run, int stage) {
    double *warm = run->times[stage] + 1;
    qsort(warm, run->repeat, sizeof *warm, compare_times);
    return (warm[run->repeat / 2] + warm[(run->repeat - 1) / 2]) / 2;
}

static bool time_meshing(const bench *run, cJSON *row, zs_error *error) {
    zs_job job = run->asked->job;
    job.normals = job.tolerance == 0;
    zs_outcome outcome = {.size = sizeof outcome};
    for (size_t i = 0; i <= run->repeat; i++) {
        if (!zs_solid_mesh_resident(run->ready.solid, &job, NULL, &outcome, error)) {
            return false;
        }
        run->times[0][i] = outcome.mesh_ms;
        run->times[1][i] = outcome.normals_ms;
        run->times[2][i] = outcome.finish_ms;
    }
    double bytes = 12 * (double)(outcome.vertices + outcome.triangles);
    session_describe_outcome(&outcome, row);
    zs_json_add_time(row, "mesh_ms", warm_median(run, 0));
    zs_json_add_time(row, "floor_ms", 1000 * bytes / run->copy_rate);
    zs_json_add_time(row, "normals_ms", warm_median(run, 1));
    zs_json_add_time(row, "finish_ms", warm_median(run, 2));
    return true;
}

static void scatter_points(const zs_box *box, size_t count, float *points) {
    unsigned short state[3] = {1, 2, 3};
    for (size_t i = 0; i < 3 * count; i++) {
        points[i] =
            (float)(box->low[i % 3] + erand48(state) * (box->high[i % 3] - box->low[i % 3]));
    }
}

static bool time_points(const bench *run, cJSON *row, zs_error *error) {
    size_t count = run->asked->points;
    zs_box box = run->asked->bounds.box;
    if (!run->asked->bounds.given && !zs_model_bounds(run->ready.model, &box, error)) {
        return false;
    }
    float *points = console_allocate(3 * count * sizeof *points);
    float *values = console_allocate(count * sizeof *values);
    scatter_points(&box, count, points);
    bool done = true;
    for (size_t i = 0; done && i <= run->repeat; i++) {
        double start = zs_milliseconds();
        done = zs_solid_evaluate(run->ready.solid, points, count, values, NULL, error);
        run->times[0][i] = zs_milliseconds() - start;
    }
    zs_json_add_count(row, "points", count);
    zs_json_add_time(row, "evaluate_ms", warm_median(run, 0));
    free(points);
    free(values);
    return done;
}

static void print_row(const bench *run, const cJSON *row) {
    const column *columns = run->asked->points ? point_columns : mesh_columns;
    console_erase_progress();
    if (cJSON_GetArraySize(run->rows) == 1) {
        for (const column *next = columns; next->name; next++) {
            printf("%11s ", next->name);
        }
        puts(" scene");
    }
    for (const column *next = columns; next->name; next++) {
        printf("%11.*f ", next->decimals, cJSON_GetObjectItem(row, next->name)->valuedouble);
    }
    printf(" %s\n", cJSON_GetObjectItem(row, "scene")->valuestring);
    fflush(stdout);
}

static bool time_solid(const bench *run, const char *name, zs_error *error) {
    cJSON *row = zs_json_add_object(run->rows, NULL);
    zs_json_add_string(row, "scene", name);
    if (!(run->asked->points ? time_points : time_meshing)(run, row, error)) {
        return false;
    }
    zs_solid_info solid = {.size = sizeof solid};
    zs_solid_describe(run->ready.solid, &solid);
    zs_json_add_time(row, "scene_ms", run->ready.scene_ms);
    zs_json_add_time(row, "codegen_ms", solid.codegen_ms);
    zs_json_add_time(row, "compile_ms", solid.compile_ms);
    zs_json_add_count(row, "repeat", run->repeat);
    session_describe(&run->ready, row);
    if (!run->asked->json) {
        print_row(run, row);
    }
    return true;
}

static size_t count_scenes(const request *asked) {
    size_t built_in = 0;
    while (zs_bench_scenes[built_in].name) {
        built_in++;
    }
    return asked->scenes.count > 0 ? asked->scenes.count : built_in;
}

static const char *scene_name(const request *asked, size_t scene) {
    return asked->scenes.count > 0 ? asked->scenes.items[scene] : zs_bench_scenes[scene].name;
}

static zs_model *load_scene(const request *asked, size_t scene, zs_device *device,
                            zs_error *error) {
    const char *name = scene_name(asked, scene);
    zs_load_options options = asked->load;
    options.device = device;
    return asked->scenes.count > 0
               ? zs_model_load(name, &options, error)
               : zs_model_run(zs_bench_scenes[scene].text, name, &options, error);
}

static bool tune(const request *asked, zs_device *device, zs_error *error) {
    size_t count = count_scenes(asked);
    zs_model **models = console_allocate(count * sizeof *models);
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        models[i] = load_scene(asked, i, device, error);
        done = models[i] != NULL;
    }
    zs_job job = asked->job;
    job.resolution = job.resolution == 0 && job.cell == 0 ? TUNING_RESOLUTION : job.resolution;
    zs_tuned best = {.size = sizeof best};
    done =
        done && zs_device_tune(device, (const zs_model *const *)models, count, &job, &best, error);
    if (done) {
        console_note("tuned to bricks of %" PRIu64 " cells, %" PRIu64 " threads a block, %" PRIu64
                     " resident warps, a pack cost of %" PRIu64 " and %" PRIu64
                     " waves: %.2f times as fast",
                     best.brick_cells, best.block_threads, best.resident_warps, best.pack_cost,
                     best.waves, best.speedup);
    }
    for (size_t i = 0; i < count; i++) {
        zs_model_destroy(models[i]);
    }
    free(models);
    return done;
}

static bool time_scene(bench *run, size_t scene, zs_error *error) {
    session *ready = &run->ready;
    zs_solid_options options = run->asked->solid;
    if (!options.evaluator || strcmp(options.evaluator, "auto") == 0) {
        options.evaluator = "compiled"; // Or it would change between one run and the next.
    }
    double start = zs_milliseconds();
    ready->model = load_scene(run->asked, scene, ready->device, error);
    ready->scene_ms = zs_milliseconds() - start;
    ready->solid = ready->model ? session_create_solid(ready, &options, error) : NULL;
    bool done = ready->solid && time_solid(run, scene_name(run->asked, scene), error);
    zs_solid_destroy(ready->solid);
    zs_model_destroy(ready->model);
    return done;
}

static bool time_scenes(bench *run, zs_error *error) {
    bool done = (!run->asked->tune || tune(run->asked, run->ready.device, error)) &&
                zs_device_copy_rate(run->ready.device, &run->copy_rate, error);
    for (size_t scene = 0; done && scene < count_scenes(run->asked); scene++) {
        done = time_scene(run, scene, error);
    }
    return done;
}

int command_bench(const request *asked) {
    bench run = {.asked = asked, .repeat = asked->repeat ? asked->repeat : DEFAULT_REPEAT};
    run.rows = cJSON_CreateArray();
    for (int stage = 0; stage < STAGES; stage++) {
        run.times[stage] = console_allocate((run.repeat + 1) * sizeof(double));
    }
    zs_error error;
    run.ready.device = session_open_device(asked, &error);
    bool done = run.ready.device && time_scenes(&run, &error);
    zs_device_close(run.ready.device);
    for (int stage = 0; stage < STAGES; stage++) {
        free(run.times[stage]);
    }
    if (done && asked->json) {
        console_print_json(run.rows);
    } else {
        cJSON_Delete(run.rows);
    }
    return done ? EXIT_SUCCESS : console_failure(&error);
}
