// Follows signs.cuh, and feeds a mesher that takes a list of cells and their corners' samples.
// Cells are numbered with Z fastest.

// Counts every cell that the surface passes through, and lists those for which there is room.
extern "C" __global__ void list_cells(const unsigned *__restrict__ signs, int *count, int *cells,
                                      int room) {
    place at = this_place();
    unsigned corners[8];
    unsigned left = at.word < WORDS ? load_corners(signs, at.word, corners) : 0;
    if (!left) {
        return;
    }
    for (int slot = atomicAdd(count, __popc(left)); left && slot < room; left &= left - 1) {
        cells[slot++] = (at.i * CELLS + at.j) * CELLS + at.k + __ffs(left) - 1;
    }
}

// A thread takes a corner. Here bits 0, 1 and 2 of its number are steps along Z, Y and X.
extern "C" __global__ void sample_corners(const int *__restrict__ cells, int count, float *values,
                                          TABLES) {
    long long corner = (long long)blockIdx.x * blockDim.x + threadIdx.x;
    if (corner >= 8LL * count) {
        return;
    }
    int cell = cells[corner / 8];
    values[corner] =
        sample(cell / CELLS / CELLS + (corner >> 2 & 1), cell / CELLS % CELLS + (corner >> 1 & 1),
               cell % CELLS + (corner & 1), starts, items);
}
