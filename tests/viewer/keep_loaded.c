// Preloaded into a sanitized viewer. GL unloads its driver before leaks are counted, and all that
// the driver's globals hold would then look lost.
#include <dlfcn.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's name is reserved.
__attribute__((visibility("default"))) int dlclose(void *library) {
    (void)library;
    return 0;
}
