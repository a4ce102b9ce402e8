// Both forms of archive are read back by libzip, which also checks their sums.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

#include "engine/io/export/zip.h"
#include "support/check.h"

static char content[3 << 20];
static char read_back[sizeof content + 1];

static void write_archive(const char *path, bool large) {
    zs_sink sink = {.output = zs_output_open(path, NULL), .threads = 3, .expected_bytes = 1};
    zs_zip zip = {.sink = &sink, .large = large};
    assert_true(zs_zip_begin_entry(&zip, "empty", NULL) && zs_zip_end_entry(&zip, NULL) &&
                zs_zip_begin_entry(&zip, "a/b", NULL) &&
                zs_sink_bytes(&sink, content, sizeof content, NULL) &&
                zs_zip_end_entry(&zip, NULL) && zs_zip_finish(&zip, NULL) &&
                zs_output_commit(sink.output, NULL));
}

static void archives_read_back(void **state) {
    (void)state;
    unsigned short seed[3] = {0};
    for (size_t i = 0; i < sizeof content / 2; i++) { // Half will not compress at all.
        content[i] = (char)(nrand48(seed) >> 8);
    }
    char path[] = "/tmp/zeroset-test-XXXXXX";
    close(mkstemp(path));
    for (int large = 0; large < 2; large++) {
        write_archive(path, large);
        zip_t *archive = zip_open(path, ZIP_RDONLY, NULL);
        assert_non_null(archive);
        assert_int_equal(zip_get_num_entries(archive, 0), 2);
        zip_file_t *entry = zip_fopen(archive, "a/b", 0);
        assert_int_equal(zip_fread(entry, read_back, sizeof read_back), sizeof content);
        assert_memory_equal(read_back, content, sizeof content);
        assert_int_equal(zip_fclose(entry), 0);
        zip_discard(archive);
    }
    unlink(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(archives_read_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
