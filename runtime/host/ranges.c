#include "runtime/host/ranges.h"

#include "engine/base/parallel.h"

enum {
    ITEMS_PER_STEP = 512
};

typedef struct loop {
    void (*visit)(void *context, size_t item);
    void *context;
    size_t count;
} loop;

static bool visit_range(void *context, size_t step, int worker) {
    (void)worker;
    const loop *items = context;
    size_t end = (step + 1) * ITEMS_PER_STEP;
    for (size_t item = step * ITEMS_PER_STEP; item < end && item < items->count; item++) {
        items->visit(items->context, item);
    }
    return true;
}

void zs_for_each(int threads, size_t count, void (*visit)(void *context, size_t item),
                 void *context) {
    loop items = {visit, context, count};
    zs_parallel_for(threads, (count + ITEMS_PER_STEP - 1) / ITEMS_PER_STEP, visit_range, &items);
}
