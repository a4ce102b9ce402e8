// The reader of eval's input. Where the bytes are cut into reads must not matter.
#include "cli/points.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "harness.h"

enum {
    MOST_BYTES = 4096 // What any pipe holds.
};

typedef struct reading {
    size_t count;
    double sum;
    zs_error error;
} reading;

static reading read_in_steps(const uint8_t *bytes, size_t size, size_t step) {
    static point_reader reader;
    int ends[2];
    zs_fuzz_require(pipe(ends) == 0, "a pipe can be made");
    memset(&reader, 0, offsetof(point_reader, text));
    reader.descriptor = ends[0];
    reading result = {0};
    for (size_t sent = 0; !reader.ended && result.error.status == ZS_OK; sent += step) {
        if (sent < size) {
            size_t length = size - sent < step ? size - sent : step;
            zs_fuzz_require(write(ends[1], bytes + sent, length) > 0, "the pipe has room");
        } else {
            close(ends[1]);
            ends[1] = -1;
        }
        points_read(&reader, &result.error);
        result.count += reader.count;
        for (size_t i = 0; i < 3 * reader.count; i++) {
            result.sum += reader.points[i];
        }
    }
    close(ends[0]);
    close(ends[1]);
    return result;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    size = size < MOST_BYTES ? size : MOST_BYTES;
    reading whole = read_in_steps(bytes, size, MOST_BYTES);
    reading cut = read_in_steps(bytes, size, 1 + size % 7);
    zs_fuzz_require(isfinite(whole.sum), "points are finite");
    zs_fuzz_require(whole.count == cut.count && whole.sum == cut.sum &&
                        strcmp(whole.error.message, cut.error.message) == 0,
                    "reads of any size give the same result");
    return 0;
}
