// The interpreter for a batch of points. Each statement is one loop over the batch, which the
// compiler vectorises. Included once for each ZS_NUMBER and ZS_FORM, with ZS_FORM(load) and
// ZS_FORM(store) saying how a register holds such numbers, and ZS_FORM(read_table) taking the
// statements that it has a quicker way for.

// The arguments are copied so that the compiler need not fear that a store changes them.
#define ZS_BATCH_CASE(ID, op, arguments, results, reads_table)                                     \
    case op: {                                                                                     \
        float own[(arguments) + 1];                                                                \
        memcpy(own, k, (arguments) * sizeof *k);                                                   \
        const float *table = (reads_table) ? zs_table_after(k, arguments) : k;                     \
        ZS_INDEPENDENT for (size_t i = 0; i < count; i++) {                                        \
            ZS_NUMBER in[6] = {ZS_FORM(load)(x, i), ZS_FORM(load)(y, i), ZS_FORM(load)(z, i),      \
                               ZS_FORM(load)(a, i), ZS_FORM(load)(b, i), ZS_FORM(load)(c, i)};     \
            ZS_NUMBER out[3];                                                                      \
            ZS_FORM(ID)(in, own, table, out);                                                      \
            for (size_t j = 0; j < (results); j++) {                                               \
                ZS_FORM(store)(result + j * ZS_BATCH, i, out[j]);                                  \
            }                                                                                      \
        }                                                                                          \
        break;                                                                                     \
    }

// NOLINTNEXTLINE(readability-function-size): it counts every row of the table.
static void ZS_FORM(batch_apply)(unsigned op, const float *k, const float *x,
                                 const float *const operands[3], float *result, size_t count) {
    const float *y = x + ZS_BATCH;
    const float *z = y + ZS_BATCH;
    const float *a = operands[0];
    const float *b = operands[1];
    const float *c = operands[2];
    switch (op) {
        ZS_EACH_OPERATION(ZS_BATCH_CASE) // NOLINT(bugprone-branch-clone)
    default:
        break;
    }
}

static float *ZS_FORM(batch)(const zs_code *code, zs_tape tape, float *registers, unsigned count,
                             float band) {
    float *placed = registers + code->register_count * ZS_BATCH;
    for (unsigned place = 0; place < tape.length; place++) {
        unsigned word = zs_tape_word(tape, place);
        zs_statement statement = code->statements[zs_word_statement(word)];
        const float *k = code->arguments + statement.arguments;
        const float *point = registers + statement.point * ZS_BATCH;
        float *result = registers + statement.result * ZS_BATCH;
        const float *const operands[3] = {registers + statement.operands[0] * ZS_BATCH,
                                          registers + statement.operands[1] * ZS_BATCH,
                                          registers + statement.operands[2] * ZS_BATCH};
        if (zs_word_mode(word) != ZS_BOTH) {
            memmove(result, operands[zs_word_mode(word) == ZS_RIGHT], ZS_BATCH * sizeof *result);
            continue;
        }
        if (statement.flags & (ZS_MOVED | ZS_PLACED)) {
            bool moved = statement.flags & ZS_MOVED;
            ZS_FORM(batch_apply)
            (moved ? ZS_OP_MOVE : ZS_OP_PLACE, k, point, operands, placed, count);
            k += moved ? ZS_MOVE_ARGUMENTS : ZS_PLACE_ARGUMENTS;
            point = placed;
        }
        if (!ZS_FORM(read_table)(statement.op, k, point, result, count, band)) {
            ZS_FORM(batch_apply)(statement.op, k, point, operands, result, count);
        }
    }
    return registers + code->result * ZS_BATCH;
}

#undef ZS_BATCH_CASE
#undef ZS_NUMBER
#undef ZS_FORM
