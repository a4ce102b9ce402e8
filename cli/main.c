#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "cli/console.h"
#include "cli/help.h"

static bool is_help_flag(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool asks_for_help(char **words) {
    for (; *words && strcmp(*words, "--") != 0; words++) {
        if (is_help_flag(*words)) {
            return true;
        }
    }
    return false;
}

static const command *find_command(const char *name) {
    for (const command *row = commands; row->name; row++) {
        if (strcmp(row->name, name) == 0) {
            return row;
        }
    }
    return NULL;
}

// Glibc learns to keep freed blocks of up to 32 MiB, which would be most of a small cap.
static void return_freed_memory(size_t cap) {
#ifdef M_MMAP_THRESHOLD
    size_t largest_kept = cap / 256;
    if (cap > 0 && largest_kept < 4 << 20) {
        mallopt(M_MMAP_THRESHOLD, largest_kept > 128 << 10 ? (int)largest_kept : 128 << 10);
    }
#else
    (void)cap;
#endif
}

static int run_command(const command *chosen, int count, char **words) {
    request asked;
    int status = EXIT_USAGE;
    if (request_parse(chosen, count, words, &asked)) {
        asked.load.listener = &console_listener;
        asked.job.listener = &console_listener;
        return_freed_memory(asked.job.memory);
        console_start(asked.quiet);
        status = chosen->run(&asked);
    }
    request_free(&asked);
    return status;
}

static int run_program(int count, char **words) {
    if (count == 0) {
        help_overview(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("zeroset %s\n", zs_version());
        return EXIT_SUCCESS;
    }
    bool help_first = is_help_flag(words[0]) || strcmp(words[0], "help") == 0;
    if (help_first && count == 1) {
        help_overview(stdout);
        return EXIT_SUCCESS;
    }
    const char *name = words[help_first ? 1 : 0];
    const command *chosen = find_command(name);
    if (!chosen) {
        return console_usage(NULL, "there is no command \"%s\"", name);
    }
    if (help_first || asks_for_help(words)) {
        help_command(chosen);
        return EXIT_SUCCESS;
    }
    return run_command(chosen, count - 1, words + 1);
}

int main(int argc, char **argv) {
    return console_finish(run_program(argc - 1, argv + 1));
}
