// A builder writes a scene, one line a shape, so that each call is defined and checked in one
// place.
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "engine/base/text.h"
#include "zeroset.h"

struct zs_builder {
    zs_text script;
    zs_term count;
};

zs_builder *zs_builder_create(zs_error *error) {
    zs_builder *builder = calloc(1, sizeof *builder);
    if (!builder) {
        zs_fail_memory(error);
        return NULL;
    }
    zs_text_add(&builder->script, "local term = {} ");
    return builder;
}

void zs_builder_destroy(zs_builder *builder) {
    if (builder) {
        zs_text_free(&builder->script);
        free(builder);
    }
}

static void add_number(zs_text *script, double number) {
    if (isfinite(number)) {
        zs_text_format(script, "%a,", number);
    } else {
        zs_text_format(script, "%d/0,", (number > 0) - (number < 0));
    }
}

zs_term zs_build_expression(zs_builder *builder, const char *expression, const zs_term *shapes,
                            size_t shape_count, const double *numbers, size_t number_count) {
    zs_text *script = &builder->script;
    // They are arguments, so that a function in the expression keeps its own.
    zs_text_format(script, "term[%" PRIu32 "] = (function(shape, number) return %s end)({",
                   ++builder->count, expression);
    for (size_t i = 0; i < shape_count; i++) {
        zs_text_format(script, "term[%" PRIu32 "] or false,", shapes[i]);
    }
    zs_text_add(script, "}, {");
    for (size_t i = 0; i < number_count; i++) {
        add_number(script, numbers[i]);
    }
    zs_text_add(script, "})\n");
    return builder->count;
}

zs_term zs_build_sphere(zs_builder *builder, double radius) {
    return zs_build_expression(builder, "sphere(number[1])", NULL, 0, &radius, 1);
}

zs_term zs_build_box(zs_builder *builder, double x, double y, double z, double rounding) {
    return zs_build_expression(builder, "box(number[1], number[2], number[3], {round = number[4]})",
                               NULL, 0, (double[]){x, y, z, rounding}, 4);
}

zs_term zs_build_cylinder(zs_builder *builder, double radius, double height, double rounding) {
    return zs_build_expression(builder, "cylinder(number[1], number[2], {round = number[3]})", NULL,
                               0, (double[]){radius, height, rounding}, 3);
}

#define JOINED_BY(call) #call "(rawset(shape, 'fillet', number[1]))"

zs_term zs_build_union(zs_builder *builder, const zs_term *shapes, size_t count, double fillet) {
    return zs_build_expression(builder, JOINED_BY(union), shapes, count, &fillet, fillet != 0);
}

zs_term zs_build_intersection(zs_builder *builder, const zs_term *shapes, size_t count,
                              double fillet) {
    return zs_build_expression(builder, JOINED_BY(intersection), shapes, count, &fillet,
                               fillet != 0);
}

zs_term zs_build_difference(zs_builder *builder, const zs_term *shapes, size_t count,
                            double fillet) {
    return zs_build_expression(builder, JOINED_BY(difference), shapes, count, &fillet, fillet != 0);
}

zs_term zs_build_move(zs_builder *builder, zs_term shape, double x, double y, double z) {
    return zs_build_expression(builder, "shape[1]:move(number)", &shape, 1, (double[]){x, y, z}, 3);
}

zs_term zs_build_rotate(zs_builder *builder, zs_term shape, const double axis[3], double degrees) {
    return zs_build_expression(builder,
                               "shape[1]:rotate({number[1], number[2], number[3]}, number[4])",
                               &shape, 1, (double[]){axis[0], axis[1], axis[2], degrees}, 4);
}

zs_term zs_build_scale(zs_builder *builder, zs_term shape, double x, double y, double z) {
    return zs_build_expression(builder, "shape[1]:scale(number)", &shape, 1, (double[]){x, y, z},
                               3);
}

zs_model *zs_builder_finish(const zs_builder *builder, zs_term root, const zs_load_options *options,
                            zs_error *error) {
    if (root == 0 || root > builder->count) {
        zs_fail(error, "the builder has no shape %" PRIu32, root);
        return NULL;
    }
    zs_text whole = {.failed = builder->script.failed};
    zs_text_append(&whole, builder->script.bytes, builder->script.length);
    zs_text_format(&whole, "return term[%" PRIu32 "]\n", root);
    char *text = zs_text_finish(&whole, error);
    zs_model *model = text ? zs_model_run(text, "built.lua", options, error) : NULL;
    free(text);
    return model;
}
