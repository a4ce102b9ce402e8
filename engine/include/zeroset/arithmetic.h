// Every function of functions.def in its three forms: on floats, intervals and dual numbers.
// These headers compile as C and as CUDA. One that is added here reaches every evaluator.
#ifndef ZEROSET_ARITHMETIC_H
#define ZEROSET_ARITHMETIC_H

#include "zeroset/arithmetic/dual.h"
#include "zeroset/arithmetic/elementary.h"
#include "zeroset/arithmetic/heights.h"
#include "zeroset/arithmetic/interval.h"
#include "zeroset/arithmetic/metaballs.h"
#include "zeroset/arithmetic/octree.h"
#include "zeroset/arithmetic/outline.h"
#include "zeroset/arithmetic/patterns.h"
#include "zeroset/arithmetic/real.h"
#include "zeroset/arithmetic/triangles.h"

#endif
