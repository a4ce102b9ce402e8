// Cuts long work into launches that stay far below the 2 s at which the watchdog of a card that
// drives a display resets it. The cuts change no result. This needs no GPU.
#ifndef ZEROSET_CUDA_PACING_H
#define ZEROSET_CUDA_PACING_H

#include "codegen/schedule/program.h"
#include "runtime/cuda/driver.h"
#include "runtime/cuda/pipeline.h"

// What one reading of the field costs, in interpreted statements.
double zs_reading_cost(const zs_program *program, bool pruned);

// How many launches work of this cost needs. At least 1.
unsigned zs_launches_for(const zs_gpu *gpu, double cost);

// Hands out items in spans. The first goes by an estimate, and the rest by the time taken so far.
typedef struct zs_pacer {
    zs_item_span span; // For the next launch. Empty at the end.
    unsigned count;
    unsigned least;
} zs_pacer;

zs_pacer zs_pacer_begin(const zs_gpu *gpu, unsigned count, double item_cost, unsigned item_threads);

// Moves on from a span that took so long.
void zs_pacer_advance(zs_pacer *pacer, double milliseconds);

#endif
