// Every function of the two tables, doing nothing. Those of answers.c take their place.
#include "mock.h"
#include "runtime/cuda/driver.h"
#include "runtime/cuda/nvrtc.h"

#define DEFINE(prefix, member, symbol)                                                             \
    EXPORTED __attribute__((weak)) int prefix##member(void) __asm__(symbol);                       \
    int prefix##member(void) {                                                                     \
        return mock_status(symbol);                                                                \
    }
#define DEFINE_DRIVER(member, symbol, parameters) DEFINE(driver_, member, symbol)
#define DEFINE_NVRTC(member, symbol, parameters) DEFINE(nvrtc_, member, symbol)

ZS_DRIVER_FUNCTIONS(DEFINE_DRIVER)
ZS_NVRTC_FUNCTIONS(DEFINE_NVRTC)
