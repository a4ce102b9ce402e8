// A stand-in for both the CUDA driver and NVRTC. Its kernels do nothing, and the environment can
// make any of its calls fail:
//
// - MOCK_FAIL: the number of the driver call that fails, or the name of a function that always does
// - MOCK_STATUS: what that returns
// - MOCK_RELEASE: the driver's CUDA release
// - MOCK_GENERATION: the card's major architecture
// - MOCK_HOLD: a file. No compile ends while it exists
// - MOCK_LOG: a file that gets a line for each context and each compile
#ifndef ZEROSET_TESTS_MOCK_H
#define ZEROSET_TESTS_MOCK_H

#define EXPORTED __attribute__((visibility("default")))

// The status for this call of `function`. A failure is announced on standard error.
int mock_status(const char *function);

#endif
