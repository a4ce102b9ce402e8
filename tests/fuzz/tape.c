// The text decoder and the tape reader, and the evaluation of what they make.
#include "engine/script/scene/tape.h"

#include <math.h>

#include "engine/base/text_file.h"
#include "engine/model/evaluate/reference.h"
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    zs_error error = {0};
    zs_tree *tree = zs_tree_create(1 << 24);
    char *text = zs_text_decode((const char *)bytes, size, "fuzz.vm", &error);
    const zs_node *shape = text ? zs_tape_read(tree, text, "fuzz.vm", &error) : NULL;
    double value = 0;
    if (shape && zs_reference_evaluate(shape, (double[]){0.5, -2, 0}, 1, &value, &error)) {
        zs_fuzz_require(isfinite(value), "a shape's field is finite");
    } else {
        zs_fuzz_require(error.message[0] != '\0', "a refusal has a message");
    }
    free(text);
    zs_tree_destroy(tree);
    return 0;
}
