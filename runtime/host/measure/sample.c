// Monte Carlo integration of the solid.
#include <stdlib.h>

#include "runtime/host/measure/measure.h"
#include "runtime/host/measure/scatter.h"

static void place_set(const zs_box *box, size_t side, size_t set, float *points) {
    size_t index = 0;
    for (size_t z = 0; z < side; z++) {
        for (size_t y = 0; y < side; y++) {
            for (size_t x = 0; x < side; x++, index++) {
                zs_vector within = zs_scatter(index * ZS_SAMPLE_SETS + set);
                zs_vector place = zs_vector_add((zs_vector){x, y, z}, within);
                zs_vector_store(points, index,
                                zs_box_point(box, zs_vector_scale(place, 1.0 / side)));
            }
        }
    }
}

bool zs_sample_solid(const zs_probe *probe, size_t about_count, zs_sample *sample,
                     zs_error *error) {
    zs_box box = zs_grid_caps(probe->grid);
    size_t side = (size_t)cbrt((double)about_count / ZS_SAMPLE_SETS) + 1;
    size_t count = side * side * side;
    *sample = (zs_sample){.words_per_set = count / 64 + 1, .volume_per_point = 1.0 / count};
    for (int axis = 0; axis < 3; axis++) {
        sample->volume_per_point *= zs_box_side(&box, axis);
    }
    sample->inside = calloc(ZS_SAMPLE_SETS * sample->words_per_set, sizeof *sample->inside);
    float *points = malloc(count * sizeof(float[3]));
    float *values = malloc(count * sizeof *values);
    bool done = (sample->inside && points && values) || zs_fail_memory(error);
    for (size_t set = 0; done && set < ZS_SAMPLE_SETS; set++) {
        place_set(&box, side, set, points);
        done =
            zs_progress_report(probe->progress, "sampling", (double)set / ZS_SAMPLE_SETS, error) &&
            zs_field_evaluate(probe->field, points, count, values, NULL, error);
        uint64_t *words = sample->inside + set * sample->words_per_set;
        for (size_t i = 0; done && i < count; i++) {
            words[i / 64] |= (uint64_t)(values[i] < 0) << i % 64;
        }
    }
    free(points);
    free(values);
    return done;
}

zs_estimate zs_sample_volume(const zs_sample *a, const zs_sample *b) {
    double hits[ZS_SAMPLE_SETS] = {0};
    double mean = 0;
    for (size_t set = 0; set < ZS_SAMPLE_SETS; set++) {
        for (size_t word = set * a->words_per_set; word < (set + 1) * a->words_per_set; word++) {
            hits[set] += __builtin_popcountll(a->inside[word] & b->inside[word]);
        }
        mean += hits[set] / ZS_SAMPLE_SETS;
    }
    double variance = 0;
    for (size_t set = 0; set < ZS_SAMPLE_SETS; set++) {
        variance += (hits[set] - mean) * (hits[set] - mean) / (ZS_SAMPLE_SETS - 1);
    }
    return (zs_estimate){mean * a->volume_per_point,
                         sqrt(variance / ZS_SAMPLE_SETS) * a->volume_per_point};
}
