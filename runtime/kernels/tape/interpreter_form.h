// The body of interpreter.h, included once for each ZS_NUMBER and ZS_FORM.

// Each case moves its own operands and results, so the loads that it does not need fall away.
#define ZS_APPLY_CASE(ID, op, arguments, results, reads_table)                                     \
    case op: {                                                                                     \
        ZS_NUMBER in[6] = {point[0], point[1], point[2], *a, *b, *c};                              \
        ZS_NUMBER out[3];                                                                          \
        ZS_FORM(ID)(in, k, (reads_table) ? zs_table_after(k, arguments) : k, out);                 \
        for (unsigned i = 0; i < (results); i++) {                                                 \
            result[i * stride] = out[i];                                                           \
        }                                                                                          \
        break;                                                                                     \
    }

// NOLINTNEXTLINE(readability-function-size): it counts every row of the table.
ZS_INLINE void ZS_FORM(apply)(zs_statement statement, const ZS_NUMBER *point, const float *k,
                              ZS_NUMBER *registers, unsigned stride) {
    const ZS_NUMBER *a = &registers[statement.operands[0] * stride];
    const ZS_NUMBER *b = &registers[statement.operands[1] * stride];
    const ZS_NUMBER *c = &registers[statement.operands[2] * stride];
    ZS_NUMBER *result = &registers[statement.result * stride];
    switch (statement.op) {
        ZS_EACH_INTERPRETED(ZS_APPLY_CASE)
    default:
        __builtin_unreachable();
    }
}

// Fills in x, y and z, and returns the arguments that follow those of the placement.
ZS_INLINE const float *ZS_FORM(load_point)(zs_statement statement, const float *k,
                                           const ZS_NUMBER *registers, unsigned stride,
                                           ZS_NUMBER *point) {
    ZS_NUMBER outer[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        outer[axis] = registers[(statement.point + axis) * stride];
        point[axis] = outer[axis];
    }
    if (statement.flags & ZS_MOVED) {
        ZS_FORM(MOVE)(outer, k, k, point);
        return k + ZS_MOVE_ARGUMENTS;
    }
    if (statement.flags & ZS_PLACED) {
        ZS_FORM(PLACE)(outer, k, k, point);
        return k + ZS_PLACE_ARGUMENTS;
    }
    return k;
}

ZS_INLINE void ZS_FORM(step)(const zs_code *code, zs_statement statement, unsigned mode,
                             ZS_NUMBER *registers, unsigned stride) {
    if (mode != ZS_BOTH) {
        unsigned source = mode == ZS_LEFT ? statement.operands[0] : statement.operands[1];
        registers[statement.result * stride] = registers[source * stride];
        return;
    }
    const float *k = code->arguments + statement.arguments;
    ZS_NUMBER point[3] ZS_UNREAD;
    if (statement.flags & ZS_READS_POINT) {
        k = ZS_FORM(load_point)(statement, k, registers, stride, point);
    }
    ZS_FORM(apply)(statement, point, k, registers, stride);
}

// Gives the register that the tape's last statement writes.
ZS_INLINE ZS_NUMBER ZS_FORM(run)(const zs_code *code, zs_tape tape, ZS_NUMBER *registers,
                                 unsigned stride) {
    unsigned result = 0;
    for (unsigned place = 0; place < tape.length; place++) {
        unsigned word = zs_tape_word(tape, place);
        zs_statement statement = zs_fetch_statement(code, zs_word_statement(word));
        ZS_FORM(step)(code, statement, zs_word_mode(word), registers, stride);
        result = statement.result;
    }
    return registers[result * stride];
}

#undef ZS_APPLY_CASE
#undef ZS_NUMBER
#undef ZS_FORM
