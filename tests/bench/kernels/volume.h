// The signed volume of a mesh. Its triangles lie `stride` bytes apart, with three 32-bit corners.
#include <string.h>

double mesh_volume(const float *positions, const char *triangles, long stride, long count) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (long triangle = 0; triangle < count; triangle++) {
        unsigned corners[3];
        memcpy(corners, triangles + stride * triangle, sizeof corners);
        const float *a = positions + 3L * corners[0];
        const float *b = positions + 3L * corners[1];
        const float *c = positions + 3L * corners[2];
        for (int axis = 0; axis < 3; axis++) {
            int next = (axis + 1) % 3;
            int last = (axis + 2) % 3;
            sum += a[axis] * ((double)b[next] * c[last] - (double)b[last] * c[next]);
        }
    }
    return sum / 6;
}
