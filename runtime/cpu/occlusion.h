// Estimates ambient occlusion on the CPU.
#ifndef ZEROSET_CPU_OCCLUSION_H
#define ZEROSET_CPU_OCCLUSION_H

#include "runtime/host/pictures.h"

zs_occlusion *zs_cpu_create_occlusion(zs_backend *backend, zs_error *error);
void zs_cpu_destroy_occlusion(zs_occlusion *occlusion);
bool zs_cpu_estimate_occlusion(zs_occlusion *occlusion, zs_depth_picture *picture, zs_error *error);

#endif
