// Runs the passes of kernels/pass_list.h on either back end.
//
// The first failure sticks, and every later call does nothing. Counts then read as 0, so that loops
// end and their callers need check only once.
#ifndef ZEROSET_HOST_REMESH_RUNNER_H
#define ZEROSET_HOST_REMESH_RUNNER_H

#include "runtime/host/backend.h"
#include "runtime/host/remesh/blocks.h"
#include "runtime/kernels/pass_list.h"
#include "runtime/kernels/remeshing.h"

typedef struct zs_runner {
    const struct zs_runner_methods *methods;
    zs_field *field;
    zs_remeshing work;
    const zs_progress *progress;
    const char *stage;
    double fraction;
    zs_error *error;
    bool failed;
    zs_remesh_counters counters; // As they were last read.
    size_t sizes[ZS_OWN_BLOCKS]; // What each block is known to hold.
    size_t most_bytes;           // That the back end has held.
} zs_runner;

// Work is done in the order of the calls, but need not be done when a call returns.
typedef struct zs_runner_methods {
    // Sets the code in `work.surface`. Only after success is `close` called.
    bool (*open)(zs_runner *runner);
    bool (*close)(zs_runner *runner);
    // Keeps the first `kept` bytes.
    void *(*reserve)(zs_runner *runner, zs_remesh_block block, size_t size, size_t kept);
    void (*release)(zs_runner *runner, zs_remesh_block block);
    bool (*fill)(zs_runner *runner, void *bytes, unsigned char value, size_t size);
    // Between any two kinds of memory. It has ended when it returns.
    bool (*copy)(zs_runner *runner, void *to, const void *from, size_t size);
    bool (*run)(zs_runner *runner, zs_remesh_pass pass, unsigned count);
    // Sums the filter's flags into its sums, and all of them into the counter `total`.
    bool (*scan)(zs_runner *runner, unsigned count);
    // Fills the map in `work.surface` for its grid.
    bool (*cull)(zs_runner *runner, size_t *brick_count);
    // Samples each brick of the map, for zs_decide_samples and then zs_classify_brick.
    bool (*classify)(zs_runner *runner, unsigned brick_count);
} zs_runner_methods;

// The runner must be closed, even if this fails.
void zs_runner_open(zs_runner *runner, zs_field *field, const zs_grid *grid,
                    const zs_progress *progress, zs_error *error);

// Gives back the runner's own blocks. False if anything has failed.
bool zs_runner_close(zs_runner *runner);

// Fails the runner unless `ok`, for a step that has set the error itself. False once it has failed.
bool zs_runner_check(zs_runner *runner, bool ok);

void zs_runner_report(zs_runner *runner, const char *stage, double fraction);

// Makes a block hold `count` items. What it had is lost, but for the first `kept` of them.
void *zs_reserve(zs_runner *runner, zs_remesh_block block, size_t count, size_t item_size,
                 size_t kept);
void zs_release(zs_runner *runner, zs_remesh_block block);

void zs_fill(zs_runner *runner, void *bytes, unsigned char value, size_t size);
void zs_copy(zs_runner *runner, void *to, const void *from, size_t size);
void zs_run(zs_runner *runner, zs_remesh_pass pass, size_t count);

zs_remesh_counters zs_read_counters(zs_runner *runner);

// Zeroes one of them, as in ZS_CLEAR_COUNTER(runner, crossings).
#define ZS_CLEAR_COUNTER(runner, name)                                                             \
    zs_fill(runner, (runner)->failed ? NULL : &(runner)->work.counters->name, 0,                   \
            sizeof(runner)->work.counters->name)

// Makes room for so many flags and their sums.
void zs_reserve_flags(zs_runner *runner, size_t count);

// Scans the flags, and leaves their total in the counters.
void zs_scan(zs_runner *runner, size_t count);

// Likewise, and waits for the total.
size_t zs_count_flags(zs_runner *runner, size_t count);

// Lists the flagged items of the filter's source in a block, as `work.filter.list`.
size_t zs_list(zs_runner *runner, size_t count, zs_remesh_block block);

// Makes room for so many more surface samples. They count once the caller has raised
// `sample_count`.
void zs_reserve_samples(zs_runner *runner, size_t added);

// An empty table with room for about so many keys.
zs_hash_table zs_reserve_table(zs_runner *runner, zs_remesh_block block, size_t keys);

// Culls a grid, and reads the field through its bricks from now on.
size_t zs_cull(zs_runner *runner, zs_brick_grid grid);

#endif
