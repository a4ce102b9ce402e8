// Runs a harness on some files, and on seeded mutations of each: seeded ROUNDS FILE...
#include <string.h>

#include "engine/base/file.h"
#include "harness.h"
#include "support/random_tree.h"

static size_t below(uint64_t *seed, size_t count) {
    return (size_t)zs_random_between(seed, 0, (double)count);
}

// Changes a byte, copies a run over another place, or drops a run. Returns the new size.
static size_t mutate(uint8_t *bytes, size_t size, uint64_t *seed) {
    size_t from = below(seed, size);
    size_t to = below(seed, size);
    size_t room = size - (from > to ? from : to);
    size_t run = below(seed, room < 12 ? room : 12);
    switch (below(seed, 3)) {
    case 0:
        bytes[to] = (uint8_t)below(seed, 256);
        return size;
    case 1:
        memmove(bytes + to, bytes + from, run);
        return size;
    default:
        memmove(bytes + to, bytes + to + run, size - to - run);
        return size - run;
    }
}

static void run_mutations(const uint8_t *sample, size_t sample_size, uint64_t rounds) {
    uint8_t *bytes = malloc(sample_size);
    zs_fuzz_require(bytes != NULL, "memory for a copy");
    for (uint64_t round = 0; round <= rounds; round++) {
        uint64_t seed = round;
        size_t size = sample_size;
        memcpy(bytes, sample, size);
        for (uint64_t changes = round == 0 ? 0 : 1 + round % 4; changes > 0; changes--) {
            size = mutate(bytes, size, &seed);
        }
        LLVMFuzzerTestOneInput(bytes, size);
    }
    free(bytes);
}

int main(int count, char **arguments) {
    zs_fuzz_require(count > 2, "usage: ROUNDS FILE...");
    for (int i = 2; i < count; i++) {
        size_t size = 0;
        char *sample = zs_file_read(arguments[i], SIZE_MAX, &size, NULL);
        zs_fuzz_require(sample && size > 0, arguments[i]);
        run_mutations((const uint8_t *)sample, size, strtoull(arguments[1], NULL, 10));
        free(sample);
    }
    return 0;
}
