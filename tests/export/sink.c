// Records reach the file in order, however the threads that format them overtake one another.
#include "engine/io/export/sink.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/base/array.h"
#include "support/check.h"

enum {
    RECORDS = 20000,
    RECORD_ROOM = 1 << 16, // Far more than a record takes, so that there are many chunks.
};

static const int THREADS[] = {1, 2, 24};

static char *format_numbers(const void *context, size_t first, size_t end, char *out) {
    (void)context;
    if (first % 7 == 0) {
        sched_yield();
    }
    for (uint32_t number = (uint32_t)first; number < end; number++) {
        out = mempcpy(out, &number, sizeof number);
    }
    return out;
}

static bool write_numbers(const char *path, zs_sink *sink, zs_error *error) {
    sink->output = zs_output_open(path, error);
    sink->expected_bytes = RECORDS * sizeof(uint32_t);
    assert_non_null(sink->output);
    if (!zs_sink_records(sink, RECORDS, RECORD_ROOM, format_numbers, NULL, error)) {
        zs_output_discard(sink->output);
        return false;
    }
    return zs_output_commit(sink->output, error);
}

static void records_keep_their_order(void **state) {
    (void)state;
    for (size_t i = 0; i < ZS_COUNT_OF(THREADS); i++) {
        zs_sink sink = {.threads = THREADS[i]};
        assert_true(write_numbers("numbers.bin", &sink, NULL));
        size_t size = 0;
        uint32_t *numbers = (uint32_t *)zs_file_read("numbers.bin", SIZE_MAX, &size, NULL);
        assert_int_equal(size, RECORDS * sizeof *numbers);
        assert_int_equal(sink.written, size);
        for (uint32_t number = 0; number < RECORDS; number++) {
            assert_int_equal(numbers[number], number);
        }
        free(numbers);
        unlink("numbers.bin");
    }
}

static void a_full_disk_stops_every_thread(void **state) {
    (void)state;
    for (size_t i = 0; i < ZS_COUNT_OF(THREADS); i++) {
        zs_error error;
        assert_false(write_numbers("/dev/full", &(zs_sink){.threads = THREADS[i]}, &error));
        assert_non_null(strstr(error.message, "No space"));
    }
}

static bool refuse_on_own_thread(void *user, const char *stage, double fraction) {
    (void)stage;
    assert_true(pthread_equal(*(pthread_t *)user, pthread_self()));
    return fraction < 0.1;
}

static void the_callers_thread_may_cancel(void **state) {
    (void)state;
    pthread_t caller = pthread_self();
    zs_progress progress = {refuse_on_own_thread, &caller};
    for (size_t i = 0; i < ZS_COUNT_OF(THREADS); i++) {
        zs_sink sink = {.threads = THREADS[i], .progress = &progress};
        zs_error error;
        assert_false(write_numbers("/dev/null", &sink, &error));
        assert_int_equal(error.status, ZS_CANCELLED);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_keep_their_order),
        cmocka_unit_test(a_full_disk_stops_every_thread),
        cmocka_unit_test(the_callers_thread_may_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
