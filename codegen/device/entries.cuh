// Each kernel takes one thread for each item.

// `points` holds x, y, z for each.
extern "C" __global__ void zs_values(const float *points, unsigned count, float *values) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        zs_point<float> p = {points[3 * i], points[3 * i + 1], points[3 * i + 2]};
        values[i] = zs_field(p, zs_arguments);
    }
}

// Writes the value and its three partial derivatives.
extern "C" __global__ void zs_gradients(const float *points, unsigned count, zs_dual *slopes) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        zs_point<zs_slope> p = {zs_dual_make(points[3 * i], 1, 0, 0),
                                zs_dual_make(points[3 * i + 1], 0, 1, 0),
                                zs_dual_make(points[3 * i + 2], 0, 0, 1)};
        slopes[i] = zs_field(p, zs_arguments);
    }
}

// Bounds the field in boxes, each given as its low corner and then its high corner.
extern "C" __global__ void zs_ranges(const float *boxes, unsigned count, zs_interval *ranges) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        zs_point<zs_range> p = {zs_interval_make(boxes[6 * i], boxes[6 * i + 3], 0),
                                zs_interval_make(boxes[6 * i + 1], boxes[6 * i + 4], 0),
                                zs_interval_make(boxes[6 * i + 2], boxes[6 * i + 5], 0)};
        ranges[i] = zs_field(p, zs_arguments);
    }
}
