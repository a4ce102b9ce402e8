// The body of interpreter.h, included once for each ZS_NUMBER and ZS_FORM.

#define ZS_APPLY_CASE(ID, op, arguments, results, reads_table)                                     \
    case op:                                                                                       \
        ZS_FORM(ID)(in, k, (reads_table) ? zs_table_after(k, arguments) : k, out);                 \
        break;

ZS_INLINE void ZS_FORM(apply)(unsigned op, const ZS_NUMBER *in, const float *k, ZS_NUMBER *out) {
    switch (op) {
        ZS_EACH_OPERATION(ZS_APPLY_CASE)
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
    ZS_NUMBER in[6] = {0};
    ZS_NUMBER out[3] = {0};
    if (statement.flags & ZS_READS_POINT) {
        k = ZS_FORM(load_point)(statement, k, registers, stride, in);
    }
    for (unsigned i = 0; i < 3; i++) {
        if (i < statement.operand_count) {
            in[3 + i] = registers[statement.operands[i] * stride];
        }
    }
    ZS_FORM(apply)(statement.op, in, k, out);
    registers[statement.result * stride] = out[0];
    if (statement.flags & ZS_WRITES_POINT) {
        registers[(statement.result + 1) * stride] = out[1];
        registers[(statement.result + 2) * stride] = out[2];
    }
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
