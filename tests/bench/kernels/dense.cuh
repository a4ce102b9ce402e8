// Follows signs.cuh: marching cubes over the whole grid.
enum {
    CASE_BYTES = 16, // A count of triangles, then their edges as 4 * lower corner + axis.
};

// The vertices in the low half and the triangles in the high, so that one scan sums both.
typedef unsigned long long tally;

INLINE unsigned crossings(const unsigned *signs, int word, int axis) {
    return signs[word] ^
           (axis == 2 ? shifted(signs, word) : signs[word + (axis ? STEP_Y : STEP_X)]);
}

INLINE int case_of(const unsigned corners[8], int bit) {
    int inside = 0;
#pragma unroll
    for (int corner = 0; corner < 8; corner++) {
        inside |= (corners[corner] >> bit & 1) << corner;
    }
    return inside * CASE_BYTES;
}

// A word's vertices are ordered by axis, then by bit.
INLINE int vertex_on(const unsigned *signs, const tally *before, int word, int bit, int edge) {
    int axis = edge & 3;
    bit += edge >> 4;
    word = row_of(word, edge >> 2) + bit / 32 * STEP_Z;
    int vertex = (int)before[word];
    vertex += axis > 0 ? __popc(crossings(signs, word, 0)) : 0;
    vertex += axis > 1 ? __popc(crossings(signs, word, 1)) : 0;
    return vertex + __popc(crossings(signs, word, axis) & ((1U << bit % 32) - 1));
}

// Writes one place late, so that an inclusive scan leaves in each place the sum before it.
extern "C" __global__ void count(const unsigned *__restrict__ signs,
                                 const unsigned char *__restrict__ cases, tally *tallies) {
    place at = this_place();
    if (at.word >= WORDS) {
        return;
    }
    unsigned corners[8];
    tally triangles = 0;
    for (unsigned left = load_corners(signs, at.word, corners); left; left &= left - 1) {
        triangles += cases[case_of(corners, __ffs(left) - 1)];
    }
    int vertices = __popc(corners[0] ^ corners[1]) + __popc(corners[0] ^ corners[2]) +
                   __popc(corners[0] ^ corners[4]);
    tallies[at.word + 1] = triangles << 32 | vertices;
}

extern "C" __global__ void emit_vertices(const unsigned *__restrict__ signs,
                                         const tally *__restrict__ before, float *positions,
                                         TABLES) {
    place at = this_place();
    if (at.word >= WORDS || (unsigned)before[at.word] == (unsigned)before[at.word + 1]) {
        return;
    }
    float *out = positions + 3LL * (unsigned)before[at.word];
    for (int axis = 0; axis < 3; axis++) {
        int di = axis == 0;
        int dj = axis == 1;
        int dk = axis == 2;
        for (unsigned left = crossings(signs, at.word, axis); left; left &= left - 1) {
            int k = at.k + __ffs(left) - 1;
            float near = sample(at.i, at.j, k, starts, items);
            float far = sample(at.i + di, at.j + dj, k + dk, starts, items);
            float part = __saturatef(near / (near - far));
            *out++ = coordinate(at.i + di * part);
            *out++ = coordinate(at.j + dj * part);
            *out++ = coordinate(k + dk * part);
        }
    }
}

extern "C" __global__ void emit_triangles(const unsigned *__restrict__ signs,
                                          const tally *__restrict__ before,
                                          const unsigned char *__restrict__ cases, int *indices) {
    place at = this_place();
    if (at.word >= WORDS || before[at.word] >> 32 == before[at.word + 1] >> 32) {
        return;
    }
    int *out = indices + 3 * (before[at.word] >> 32);
    unsigned corners[8];
    for (unsigned left = load_corners(signs, at.word, corners); left; left &= left - 1) {
        int bit = __ffs(left) - 1;
        const unsigned char *row = cases + case_of(corners, bit);
        for (int corner = 1; corner <= 3 * row[0]; corner++) {
            *out++ = vertex_on(signs, before, at.word, bit, row[corner]);
        }
    }
}
