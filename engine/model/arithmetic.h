// Every function of functions.def in its three forms: on floats, intervals and dual numbers.
// These headers compile as C and as CUDA. One that is added here reaches every evaluator.
#ifndef ZEROSET_ARITHMETIC_H
#define ZEROSET_ARITHMETIC_H

#include "engine/model/arithmetic/dual.h"
#include "engine/model/arithmetic/elementary.h"
#include "engine/model/arithmetic/heights.h"
#include "engine/model/arithmetic/interval.h"
#include "engine/model/arithmetic/metaballs.h"
#include "engine/model/arithmetic/octree.h"
#include "engine/model/arithmetic/outline.h"
#include "engine/model/arithmetic/patterns.h"
#include "engine/model/arithmetic/real.h"
#include "engine/model/arithmetic/triangles.h"

#endif
