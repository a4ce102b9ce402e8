// Lets the CPU and the GPU race for one command's answer.
//
// The command's own process works on the CPU, and a child on the GPU, so that the exit never waits
// for CUDA or NVRTC. Each *claims* the answer before it prints or writes anything, and only the
// first claim holds. A CPU that loses stops. A GPU that loses lets go of the caller's terminal and
// pipes, and works on as far as its own claim, which fills the cache with just the kernels needed.
#ifndef ZEROSET_CLI_RACE_H
#define ZEROSET_CLI_RACE_H

#include "zeroset.h"

typedef enum race_side {
    RACE_NONE,
    RACE_CPU,
    RACE_GPU,
} race_side;

// Whether the machine seems to have a GPU. The driver is not loaded, as it may not survive a fork.
bool race_sees_gpu(void);

// Returns in two processes, or in one with RACE_NONE if no child can be made. Commands of one
// `kind` need the same shared kernels. If `capped`, the two sides never work at the same time.
race_side race_start(const char *kind, bool capped);

// A capped GPU, whose device is open, takes over from the CPU or else waits for its end. True if
// it took over.
bool race_take_over(void);

// Whether this side is the one that answers. It is true also when there is no race.
bool race_claim(void);

// False once this side should cancel its work.
bool race_goes_on(void);

// Leaves the answer to the other side. False, if that is out already, so that this one must answer.
bool race_drop_out(const zs_error *reason);

// Why the GPU dropped out, or NULL.
const char *race_fallback(void);

// For a CPU that does not answer and has freed its memory. Lets the GPU answer, and gives that
// one's exit status. False if the GPU ended with no claim, so that the CPU must answer after all.
bool race_await_gpu(int *status);

// Ends the GPU's process. The command has its exit status before the device is closed. Unless the
// work was `cut_short`, later commands of this kind do not start the GPU just to fill the cache.
_Noreturn void race_leave(int status, bool cut_short, zs_solid *solid, zs_device *device);

#endif
