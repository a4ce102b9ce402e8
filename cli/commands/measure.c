#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/console.h"
#include "cli/session.h"
#include "engine/base/array.h"

typedef struct findings {
    double density; // In grams a cubic millimetre.
    zs_measures whole;
    size_t part_count;
    zs_measures *parts;
    double *overlaps;
    double *overlap_errors;
    zs_derivatives *derivatives;     // NULL unless they are asked for.
    zs_measure_derivatives *changes; // By each parameter: for each part in turn, and then for all.
} findings;

// How far the mesh's volume may be off, going by its distance from the sampled one.
static double volume_error(const zs_measures *found) {
    return fabs(found->volume - found->sampled_volume) + 2 * found->sampled_error;
}

static void add_measures(cJSON *object, const zs_measures *found, double density) {
    cJSON_AddNumberToObject(object, "volume", found->volume);
    cJSON_AddNumberToObject(object, "volume_error", volume_error(found));
    cJSON_AddNumberToObject(object, "sampled_volume", found->sampled_volume);
    cJSON_AddNumberToObject(object, "sampled_error", found->sampled_error);
    cJSON_AddNumberToObject(object, "area", found->area);
    cJSON_AddNumberToObject(object, "mass", found->volume * density);
    zs_json_add_box(object, "bounds", &found->bounds);
    zs_json_add_numbers(object, "centroid", found->centroid, 3);
    cJSON *inertia = cJSON_AddArrayToObject(object, "inertia");
    for (int i = 0; i < 3; i++) {
        const double *row = found->inertia[i];
        const double scaled[3] = {row[0] * density, row[1] * density, row[2] * density};
        zs_json_add_numbers(inertia, NULL, scaled, 3);
    }
    zs_json_add_count(object, "solids", found->solids);
    zs_json_add_count(object, "cavities", found->cavities);
    zs_json_add_count(object, "genus", found->genus);
    if (found->thinnest_wall > 0) {
        cJSON *wall = cJSON_AddObjectToObject(object, "thinnest_wall");
        cJSON_AddNumberToObject(wall, "thickness", found->thinnest_wall);
        zs_json_add_numbers(wall, "at", found->thinnest_place, 3);
    } else {
        cJSON_AddNullToObject(object, "thinnest_wall");
    }
}

// `part` is the number of parts for their union.
static zs_measure_derivatives *changes_of(const findings *all, size_t part) {
    return all->changes + (all->part_count > 1 ? part : 0) * zs_derivatives_count(all->derivatives);
}

static void add_derivatives(cJSON *object, const findings *all, size_t part) {
    if (!all->derivatives) {
        return;
    }
    cJSON *derivatives = zs_json_add_object(object, "derivatives");
    cJSON *volume = zs_json_add_object(derivatives, "volume");
    cJSON *area = zs_json_add_object(derivatives, "area");
    cJSON *centroid = zs_json_add_object(derivatives, "centroid");
    for (size_t i = 0; i < zs_derivatives_count(all->derivatives); i++) {
        const char *name = zs_derivatives_name(all->derivatives, i);
        const zs_measure_derivatives *change = &changes_of(all, part)[i];
        zs_json_add(volume, name, cJSON_CreateNumber(change->volume));
        zs_json_add(area, name, cJSON_CreateNumber(change->area));
        zs_json_add_numbers(centroid, name, change->centroid, 3);
    }
}

static void print_json(const session *ready, const findings *all) {
    cJSON *result = cJSON_CreateObject();
    session_describe(ready, result);
    cJSON_AddNumberToObject(result, "cell", all->whole.cell);
    cJSON_AddNumberToObject(result, "density", all->density * 1000);
    add_measures(result, &all->whole, all->density);
    add_derivatives(result, all, all->part_count);
    cJSON *parts = cJSON_AddArrayToObject(result, "parts");
    cJSON *overlaps = cJSON_AddArrayToObject(result, "overlaps");
    for (size_t i = 0; i < all->part_count; i++) {
        cJSON *part = zs_json_add_object(parts, NULL);
        zs_json_add_string(part, "name", zs_model_part_name(ready->model, i));
        add_measures(part, &all->parts[i], all->density);
        add_derivatives(part, all, i);
        for (size_t j = i + 1; j < all->part_count; j++) {
            cJSON *overlap = zs_json_add_object(overlaps, NULL);
            cJSON *names = cJSON_AddArrayToObject(overlap, "parts");
            zs_json_add_string(names, NULL, zs_model_part_name(ready->model, i));
            zs_json_add_string(names, NULL, zs_model_part_name(ready->model, j));
            cJSON_AddNumberToObject(overlap, "volume", all->overlaps[i * all->part_count + j]);
            cJSON_AddNumberToObject(overlap, "error", all->overlap_errors[i * all->part_count + j]);
        }
    }
    cJSON_AddItemToObject(result, "warnings", console_warnings());
    console_print_json(result);
}

// Shows as zero what is only rounding noise beside `scale`.
static void print_triple(const char *before, const double *numbers, double factor, double scale,
                         const char *after) {
    printf("%s", before);
    for (int i = 0; i < 3; i++) {
        printf("%s%.6g", i > 0 ? ", " : "",
               fabs(numbers[i]) < 1e-6 * scale ? 0 : numbers[i] * factor);
    }
    printf("%s\n", after);
}

static void print_measures(const char *title, const zs_measures *found, double density) {
    double extent = sqrt(found->area);
    double trace = found->inertia[0][0] + found->inertia[1][1] + found->inertia[2][2];
    console_print_name(title);
    printf("\n  volume         %.6g mm^3 (sampling the field gives %.6g +- %.2g)\n", found->volume,
           found->sampled_volume, found->sampled_error);
    printf("  area           %.6g mm^2\n", found->area);
    printf("  mass           %.6g g at %g g/cm^3\n", found->volume * density, density * 1000);
    print_triple("  centroid       ", found->centroid, 1, extent, "");
    print_triple("  inertia        ", found->inertia[0], density, trace,
                 " g mm^2, about the centroid");
    print_triple("                 ", found->inertia[1], density, trace, "");
    print_triple("                 ", found->inertia[2], density, trace, "");
    printf("  solids         %" PRIu64 "\n  cavities       %" PRIu64 "\n  genus          %" PRIu64
           "\n",
           found->solids, found->cavities, found->genus);
    if (found->thinnest_wall > 0) {
        printf("  thinnest wall  %.4g mm", found->thinnest_wall);
        print_triple(" at ", found->thinnest_place, 1, extent, "");
    } else {
        puts("  thinnest wall  none between parallel faces");
    }
}

// Shows as zero what is far below the accuracy of a parameter's largest effect. Each effect is
// compared as the speed at which the surface would have to move.
static void print_change(const zs_measures *found, const zs_measure_derivatives *change) {
    const double *centroid = change->centroid;
    const double numbers[] = {change->volume, change->area, centroid[0], centroid[1], centroid[2]};
    const double units[] = {found->area, sqrt(found->area), 1, 1, 1};
    double speed = 0.1; // So that a parameter with no effect shows none.
    for (size_t i = 0; i < ZS_COUNT_OF(numbers); i++) {
        speed = fmax(speed, fabs(numbers[i]) / units[i]);
    }
    double shown[ZS_COUNT_OF(numbers)];
    for (size_t i = 0; i < ZS_COUNT_OF(numbers); i++) {
        shown[i] = fabs(numbers[i]) > 1e-4 * speed * units[i] ? numbers[i] : 0;
    }
    printf(": volume %.4g mm^3, area %.4g mm^2, centroid %.4g, %.4g, %.4g\n", shown[0], shown[1],
           shown[2], shown[3], shown[4]);
}

static void print_derivatives(const findings *all, size_t part) {
    for (size_t i = 0; all->derivatives && i < zs_derivatives_count(all->derivatives); i++) {
        printf("  per unit of    ");
        console_print_name(zs_derivatives_name(all->derivatives, i));
        print_change(part < all->part_count ? &all->parts[part] : &all->whole,
                     &changes_of(all, part)[i]);
    }
}

static void print_overlap(const zs_model *model, const findings *all, size_t first, size_t second) {
    size_t pair = first * all->part_count + second;
    if (all->overlaps[pair] > 0) {
        printf("  overlap        %.4g +- %.2g mm^3 between ", all->overlaps[pair],
               all->overlap_errors[pair]);
        console_print_name(zs_model_part_name(model, first));
        printf(" and ");
        console_print_name(zs_model_part_name(model, second));
        printf("\n");
    }
}

static void print_text(const zs_model *model, const findings *all) {
    console_erase_progress();
    for (size_t i = 0; i < all->part_count; i++) {
        print_measures(zs_model_part_name(model, i), &all->parts[i], all->density);
        print_derivatives(all, i);
    }
    if (all->part_count == 1) {
        return;
    }
    print_measures("all parts together", &all->whole, all->density);
    print_derivatives(all, all->part_count);
    for (size_t i = 0; i < all->part_count; i++) {
        for (size_t j = i + 1; j < all->part_count; j++) {
            print_overlap(model, all, i, j);
        }
    }
}

static bool measure_parts(const zs_job *job, zs_solid *solid, findings *all, zs_error *error) {
    if (!zs_solid_measure(solid, job, ZS_ALL_PARTS, &all->whole, error)) {
        return false;
    }
    for (size_t i = 0; i < all->part_count; i++) {
        all->parts[i] = all->whole;
        if (all->part_count > 1 && !zs_solid_measure(solid, job, i, &all->parts[i], error)) {
            return false;
        }
    }
    return all->part_count == 1 ||
           zs_solid_overlaps(solid, job, all->overlaps, all->overlap_errors, error);
}

static bool differentiate(const zs_job *job, zs_solid *solid, findings *all, zs_error *error) {
    zs_derivative_options options = {.size = sizeof options, .listener = job->listener};
    all->derivatives = zs_derivatives_create(solid, &options, error);
    if (!all->derivatives) {
        return false;
    }
    size_t count = zs_derivatives_count(all->derivatives);
    if (count == 0) {
        console_warning("the scene has no param that has a derivative");
        return true;
    }
    all->changes = console_allocate((all->part_count + 1) * count * sizeof *all->changes);
    for (size_t i = 0; all->part_count > 1 && i < all->part_count; i++) {
        if (!zs_derivatives_measure(all->derivatives, job, i, changes_of(all, i), error)) {
            return false;
        }
    }
    return zs_derivatives_measure(all->derivatives, job, ZS_ALL_PARTS,
                                  changes_of(all, all->part_count), error);
}

static bool measure(const request *asked, session *ready, zs_error *error) {
    findings all = {.density = (asked->density > 0 ? asked->density : 1) / 1000,
                    .whole.size = sizeof all.whole,
                    .part_count = 1};
    while (zs_model_part_name(ready->model, all.part_count)) {
        all.part_count++;
    }
    all.parts = console_allocate(all.part_count * sizeof *all.parts);
    all.overlaps = console_allocate(all.part_count * all.part_count * sizeof(double));
    all.overlap_errors = console_allocate(all.part_count * all.part_count * sizeof(double));
    bool done = measure_parts(&asked->job, ready->solid, &all, error) &&
                (!asked->derivatives || differentiate(&asked->job, ready->solid, &all, error)) &&
                session_claim(asked, ready, error);
    if (done && asked->json) {
        print_json(ready, &all);
    } else if (done) {
        print_text(ready->model, &all);
    }
    zs_derivatives_destroy(all.derivatives);
    free(all.changes);
    free(all.parts);
    free(all.overlaps);
    free(all.overlap_errors);
    return done;
}

int command_measure(const request *asked) {
    return session_run(asked, &(session_plan){"measure", .work = measure});
}
