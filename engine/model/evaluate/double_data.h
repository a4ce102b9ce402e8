// The functions of functions.def that read a table, in double precision.
#ifndef ZEROSET_MODEL_EVALUATE_DOUBLE_DATA_H
#define ZEROSET_MODEL_EVALUATE_DOUBLE_DATA_H

double zs_double_outline_distance(const float *table, double a, double b);
double zs_double_triangles_distance(const float *table, double a, double b, double c);
double zs_double_octree_value(const float *table, double a, double b, double c);
double zs_double_metaballs_distance(const float *table, double a, double b, double c);
double zs_double_height(const float *table, double a, double b);

#endif
