#include "engine/model/operations.h"

const zs_operation zs_operations[ZS_OP_COUNT] = {
#define ZS_OPERATION(ID, ...) [ZS_OP_##ID] = {__VA_ARGS__},
#include "engine/model/operations.def"
#undef ZS_OPERATION
};

const zs_op zs_coordinate_operations[3] = {ZS_OP_X, ZS_OP_Y, ZS_OP_Z};

int zs_operation_argument_count(zs_op op) {
    const char *names = zs_operations[op].arguments;
    if (!names) {
        return 0;
    }
    int count = 1;
    for (; *names; names++) {
        count += *names == ' ';
    }
    return count;
}

int zs_operation_operand_count(zs_op op) {
    zs_kind kind = zs_operations[op].kind;
    return kind == ZS_KIND_NARY ? 2 : zs_operations[op].children - (kind == ZS_KIND_WARP);
}
