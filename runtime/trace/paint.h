// The colour at a point of the surface, by the rules of zeroset/color.h, on either back end.
#ifndef ZEROSET_TRACE_PAINT_H
#define ZEROSET_TRACE_PAINT_H

#include "trace/terrain.h"
#include "zeroset/studio.h"

// A program this short is always painted whole.
#define ZS_SHORT_PROGRAM 64

// Paints lie in dual registers: the value is 1 if the shape has a colour and otherwise 0, and the
// derivatives are linear red, green and blue.
typedef zs_dual zs_paint;

// Device code has no zs_op.
#define ZS_OPCODE_ROW(ID, op, arguments, results, reads_table) ZS_OPCODE_##ID = (op),
enum zs_opcode {
    ZS_EACH_OPERATION(ZS_OPCODE_ROW)
};

#define ZS_UNITES_ROW(ID, join, keeps_higher, reaches_gap, reaches_level)                          \
    unites |= op == (join) && !(keeps_higher);

ZS_INLINE bool zs_op_unites(unsigned op) {
    bool unites = false;
    ZS_EACH_JOIN(ZS_UNITES_ROW)
    return unites;
}

// `pull` holds how strongly the statement's value follows each of the two operands.
ZS_INLINE zs_paint zs_mix_paints(unsigned op, zs_paint first, zs_paint second, zs_dual pull) {
    if (first.value != second.value && !zs_op_unites(op)) {
        return first.value > 0 ? first : second;
    }
    float total = fabsf(pull.dx) + fabsf(pull.dy);
    float share = total > 0 && total < ZS_INFINITY ? fabsf(pull.dy) / total : 0;
    return zs_dual_make(
        zs_real_max(first.value, second.value), first.dx + share * (second.dx - first.dx),
        first.dy + share * (second.dy - first.dy), first.dz + share * (second.dz - first.dz));
}

ZS_INLINE void zs_paint_step(const zs_terrain *terrain, zs_statement statement, unsigned mode,
                             zs_paint plain) {
    unsigned stride = terrain->work.dual_stride;
    zs_dual *values = terrain->work.duals;
    zs_paint *paints = values + terrain->code.register_count * stride;
    unsigned left = statement.operands[0] * stride;
    unsigned right = statement.operands[1] * stride;
    bool mixes = mode == ZS_BOTH && statement.operand_count >= 2;
    if (mixes) {
        values[left] = zs_dual_make(values[left].value, 1, 0, 0);
        values[right] = zs_dual_make(values[right].value, 0, 1, 0);
    }
    zs_slope_step(terrain->code.arguments, statement, mode, values, stride);

    zs_dual *result = &values[statement.result * stride];
    zs_paint paint = plain;
    if (statement.op == ZS_OPCODE_COLOR) {
        const float *own = terrain->code.arguments + statement.arguments;
        paint = zs_dual_make(1, own[0], own[1], own[2]);
    } else if (mixes) {
        paint = zs_mix_paints(statement.op, paints[left], paints[right], *result);
    } else if (statement.operand_count > 0) {
        paint = paints[mode == ZS_RIGHT ? right : left];
    }
    paints[statement.result * stride] = paint;
    for (unsigned i = 0; i < (statement.flags & ZS_WRITES_POINT ? 3U : 1U); i++) {
        result[i * stride] = zs_dual_constant(result[i * stride].value);
    }
}

ZS_INLINE zs_paint zs_paint_tape(const zs_terrain *terrain, zs_tape tape, zs_xyz point) {
    unsigned stride = terrain->work.dual_stride;
    zs_dual *values = terrain->work.duals;
    values[0] = zs_dual_constant(point.x);
    values[stride] = zs_dual_constant(point.y);
    values[2 * stride] = zs_dual_constant(point.z);
    zs_paint plain = zs_dual_make(0, ZS_PLAIN_LEVEL, ZS_PLAIN_LEVEL, ZS_PLAIN_LEVEL);
    unsigned result = 0;
    for (unsigned i = 0; i < tape.length; i++) {
        unsigned word = zs_tape_word(tape, i);
        zs_statement statement = zs_fetch_statement(&terrain->code, zs_word_statement(word));
        zs_paint_step(terrain, statement, zs_word_mode(word), plain);
        result = statement.result;
    }
    return values[(terrain->code.register_count + result) * stride];
}

// Linear red, green and blue. `brick` may be ZS_NONE.
ZS_INLINE zs_xyz zs_terrain_color(const zs_terrain *terrain, unsigned brick, zs_xyz point) {
    zs_paint paint = zs_dual_constant(0);
    if (brick != ZS_NONE && terrain->code.length > ZS_SHORT_PROGRAM) {
        paint = zs_paint_tape(terrain, zs_terrain_tape(terrain, brick), point);
    }
    if (paint.value == 0) { // A cut takes the colour of a body that pruning may have left out.
        paint = zs_paint_tape(terrain, zs_tape_of_range(0, terrain->code.length), point);
    }
    return zs_xyz_of(paint.dx, paint.dy, paint.dz);
}

// What a kernel needs to colour a mesh.
typedef struct zs_painting {
    zs_terrain terrain;
    const float *positions;
    unsigned char *colors;
    size_t count;
} zs_painting;

ZS_INLINE void zs_paint_vertex(const zs_painting *job, size_t vertex) {
    zs_xyz point = zs_xyz_load(job->positions + 3 * vertex);
    unsigned brick = zs_terrain_brick(&job->terrain, zs_terrain_place(&job->terrain, point));
    zs_xyz linear = zs_terrain_color(&job->terrain, brick, point);
    unsigned char *color = job->colors + 4 * vertex;
    color[0] = (unsigned char)rintf(255 * zs_srgb_encode(linear.x));
    color[1] = (unsigned char)rintf(255 * zs_srgb_encode(linear.y));
    color[2] = (unsigned char)rintf(255 * zs_srgb_encode(linear.z));
    color[3] = 255;
}

#endif
