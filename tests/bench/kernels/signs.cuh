// Follows a field. Samples the whole grid but stores only signs, one word for 32 samples along Z.
// A thread takes a word, and neighbouring threads are neighbours along Y.
enum {
    DEPTH = (POINTS + 31) / 32,
    WORDS = POINTS * DEPTH * POINTS,
    STEP_Y = 1,
    STEP_Z = POINTS,
    STEP_X = POINTS * DEPTH,
};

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

extern "C" __global__ void find_signs(unsigned *signs, TABLES) {
    place at = this_place();
    if (at.word >= WORDS) {
        return;
    }
    unsigned inside = 0;
#pragma unroll 4
    for (int bit = 0; bit < 32; bit++) {
        inside |= (unsigned)(sample(at.i, at.j, at.k + bit, starts, items) < 0) << bit;
    }
    signs[at.word] = inside;
}
