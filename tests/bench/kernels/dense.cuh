// Follows a field. Marching cubes that samples the whole grid but stores only signs, one word for
// 32 samples along Z. A thread takes a word, and neighbouring threads are neighbours along Y.
enum {
    DEPTH = (POINTS + 31) / 32,
    WORDS = POINTS * DEPTH * POINTS,
    STEP_Y = 1,
    STEP_Z = POINTS,
    STEP_X = POINTS * DEPTH,
    CASE_BYTES = 16, // A count of triangles, then their edges as 4 * lower corner + axis.
};

// The vertices in the low half and the triangles in the high, so that one scan sums both.
typedef unsigned long long tally;

struct place {
    int word, i, j, k;
};

INLINE place this_place() {
    int word = blockIdx.x * blockDim.x + threadIdx.x;
    return {word, word / STEP_X, word % POINTS, word / STEP_Z % DEPTH * 32};
}

// The signs one sample further along Z. Rows end in outside samples and the array in spare zeros,
// so a step past an end finds no crossing.
INLINE unsigned shifted(const unsigned *signs, int word) {
    return signs[word] >> 1 | signs[word + STEP_Z] << 31;
}

INLINE unsigned crossings(const unsigned *signs, int word, int axis) {
    return signs[word] ^
           (axis == 2 ? shifted(signs, word) : signs[word + (axis ? STEP_Y : STEP_X)]);
}

// Bits 0, 1 and 2 of a corner's number are its steps along X, Y and Z.
INLINE int row_of(int word, int corner) {
    return word + (corner & 1) * STEP_X + (corner >> 1 & 1) * STEP_Y;
}

// Returns a bit for each cell that the surface passes through.
INLINE unsigned load_corners(const unsigned *signs, int word, unsigned corners[8]) {
    unsigned mixed = 0;
#pragma unroll
    for (int corner = 0; corner < 8; corner++) {
        int row = row_of(word, corner);
        corners[corner] = corner < 4 ? signs[row] : shifted(signs, row);
        mixed |= corners[corner] ^ corners[0];
    }
    return mixed;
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

extern "C" __global__ void find_signs(unsigned *signs, TABLES) {
    place at = this_place();
    if (at.word >= WORDS) {
        return;
    }
    unsigned inside = 0;
#pragma unroll 4
    for (int bit = 0; bit < 32; bit++) {
        inside |= (unsigned)(sample(at.i, at.j, at.k + bit, starts, balls) < 0) << bit;
    }
    signs[at.word] = inside;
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
            float near = sample(at.i, at.j, k, starts, balls);
            float far = sample(at.i + di, at.j + dj, k + dk, starts, balls);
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
