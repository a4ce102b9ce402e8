// Follows a field, and samples it for a packaged mesher. A thread walks along X, so that its terms
// in Y and Z are computed once, and a warp's stores are adjacent.
extern "C" __global__ void fill_grid(float *values, TABLES) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= POINTS * POINTS) {
        return;
    }
    for (int i = 0; i < POINTS; i++) {
        values[(long long)i * POINTS * POINTS + column] =
            sample(i, column / POINTS, column % POINTS, starts, items);
    }
}
