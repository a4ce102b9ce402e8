// Follows bins.h. Runs the steps listed for the point's bin, each a piece's number or a join.
enum {
    UNION = -1,
    BLENDED = -2,
    DIFFERENCE = -3,
    DEPTH_OF_STACK = 6, // A heap's larger half comes first.
    PIECE_SIZE = 16,
};

INLINE float length(float a, float b) {
    return sqrtf(a * a + b * b);
}

// The distance to an edge, from those to its two faces.
INLINE float to_edge(float a, float b) {
    return length(fmaxf(a, 0), fmaxf(b, 0)) + fminf(fmaxf(a, b), 0);
}

// Its radius falls from 1 at z = -1 to 0.2 at z = 1.
INLINE float cone(float out, float z) {
    float to_cap = length(fmaxf(out - (z < 0 ? 1 : 0.2F), 0), fabsf(z) - 1);
    float along = fminf(fmaxf((0.8F * (1 - out) + 2 * (z + 1)) / 4.64F, 0), 1);
    float aside = out - 1 + 0.8F * along;
    float distance = fminf(to_cap, length(aside, z + 1 - 2 * along));
    return aside < 0 && fabsf(z) < 1 ? -distance : distance;
}

// The kinds of junkyard.lua, at size 1.
INLINE float primitive(int kind, float x, float y, float z) {
    float out = length(x, y);
    switch (kind) {
    case 1:
        return length(out, z) - 1;
    case 2:
        return to_edge(to_edge(fabsf(x) - 1, fabsf(y) - 0.7F), fabsf(z) - 0.5F);
    case 3:
        return to_edge(out - 0.5F, fabsf(z) - 1.2F);
    case 4:
        return length(out - 1, z) - 0.35F;
    default:
        return cone(out, z);
    }
}

INLINE float piece_at(const float *piece, float x, float y, float z) {
    float offset[3] = {x - piece[0], y - piece[1], z - piece[2]};
    float own[3];
    for (int axis = 0; axis < 3; axis++) {
        const float *row = piece + 4 + 3 * axis;
        own[axis] = (row[0] * offset[0] + row[1] * offset[1] + row[2] * offset[2]) / piece[3];
    }
    return piece[3] * primitive((int)piece[13], own[0], own[1], own[2]);
}

INLINE float join(int step, float a, float b) {
    return step == DIFFERENCE ? fmaxf(a, -b) : (step == BLENDED ? blend(a, b) : fminf(a, b));
}

// The stack's values move and its top stays at 0, so that they can live in registers.
FIELD {
    const float *pieces = (const float *)__builtin_assume_aligned(items, 16);
    int bin = bin_at(x, y, z);
    float stack[DEPTH_OF_STACK] = {1};
    for (int index = starts[bin]; index < starts[bin + 1]; index++) {
        int step = starts[index];
        if (step >= 0) {
            for (int i = DEPTH_OF_STACK - 1; i > 0; i--) {
                stack[i] = stack[i - 1];
            }
            stack[0] = piece_at(pieces + PIECE_SIZE * step, x, y, z);
        } else {
            stack[0] = join(step, stack[1], stack[0]);
            for (int i = 1; i < DEPTH_OF_STACK - 1; i++) {
                stack[i] = stack[i + 1];
            }
        }
    }
    return stack[0];
}
