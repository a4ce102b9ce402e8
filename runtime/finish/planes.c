#include "finish/planes.h"

#include <string.h>

enum {
    JACOBI_SWEEPS = 5
};

// A direction counts if its eigenvalue is at least this share of the largest. The last must stand
// out further, from the slow turn of a crease that curves.
static const double least_share = 0.002;
static const double least_last_share = 0.015;

void zs_planes_add(zs_planes *planes, zs_vector normal, double offset, double weight) {
    const double parts[3] = {normal.x, normal.y, normal.z};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            planes->products[row][column] += weight * parts[row] * parts[column];
        }
    }
    planes->pull = zs_vector_along(planes->pull, normal, weight * offset);
}

static void rotate_pair(double *first, double *second, double cosine, double sine) {
    double was = *first;
    *first = cosine * was - sine * *second;
    *second = sine * was + cosine * *second;
}

// One Jacobi rotation, which zeroes the symmetric matrix at (p, q).
static void annul(double matrix[3][3], double vectors[3][3], int p, int q) {
    if (fabs(matrix[p][q]) <= 1e-12 * (matrix[p][p] + matrix[q][q])) {
        return;
    }
    double spread = (matrix[q][q] - matrix[p][p]) / (2 * matrix[p][q]);
    double tangent = copysign(1, spread) / (fabs(spread) + sqrt(spread * spread + 1));
    double cosine = 1 / sqrt(tangent * tangent + 1);
    double sine = tangent * cosine;
    for (int i = 0; i < 3; i++) {
        rotate_pair(&matrix[i][p], &matrix[i][q], cosine, sine);
    }
    for (int i = 0; i < 3; i++) {
        rotate_pair(&matrix[p][i], &matrix[q][i], cosine, sine);
        rotate_pair(&vectors[p][i], &vectors[q][i], cosine, sine);
    }
}

zs_vector zs_planes_solve(const zs_planes *planes) {
    double matrix[3][3];
    double vectors[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    memcpy(matrix, planes->products, sizeof matrix);
    for (int sweep = 0; sweep < JACOBI_SWEEPS; sweep++) {
        annul(matrix, vectors, 0, 1);
        annul(matrix, vectors, 0, 2);
        annul(matrix, vectors, 1, 2);
    }
    double largest = fmax(matrix[0][0], fmax(matrix[1][1], matrix[2][2]));
    double smallest = fmin(matrix[0][0], fmin(matrix[1][1], matrix[2][2]));
    zs_vector point = {0, 0, 0};
    for (int i = 0; i < 3; i++) {
        if (matrix[i][i] > (matrix[i][i] == smallest ? least_last_share : least_share) * largest) {
            zs_vector direction = {vectors[i][0], vectors[i][1], vectors[i][2]};
            point = zs_vector_along(point, direction,
                                    zs_vector_dot(direction, planes->pull) / matrix[i][i]);
        }
    }
    return point;
}
