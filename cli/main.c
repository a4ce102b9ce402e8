// Finds the command, and runs it or prints its help.
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/console.h"
#include "cli/request.h"

enum {
    TEXT_COLUMN = 26,
    KEPT_BLOCKS_IN_CAP = 256, // A freed block that is kept must be a trifle beside the memory cap.
    HARMLESS_BLOCK = 4 << 20, // A cap that allows this is large enough to leave glibc alone.
    GLIBC_THRESHOLD = 128 << 10, // Its own at the start. Lower would map every small array.
};

// Starts a new line for the text if the term is too long for its column.
static void print_entry(FILE *stream, const char *name, const char *value, const char *text) {
    int width = fprintf(stream, "  %s %s", name, value ? value : "");
    if (width > TEXT_COLUMN - 2) {
        fputc('\n', stream);
        width = 0;
    }
    fprintf(stream, "%*s%s\n", TEXT_COLUMN - width, "", text);
}

static void help_overview(FILE *stream) {
    fputs("zeroset turns a Lua scene into GPU code, and that into a mesh.\n\n"
          "Usage: zeroset COMMAND [OPTION...]\n\nCommands:\n",
          stream);
    for (const command *row = commands; row->name; row++) {
        print_entry(stream, row->name, row->operands, row->summary);
    }
    fputs("\nSCENE is a .lua file or a Fidget .vm tape. Lengths are in millimetres.\n"
          "`zeroset COMMAND --help` lists a command's options; `zeroset --version` the version.\n",
          stream);
}

static void help_command(const command *chosen) {
    printf("Usage: zeroset %s %s%s[OPTION...]\n\n%s.\n", chosen->name, chosen->operands,
           *chosen->operands ? " " : "", chosen->summary);
    const char *title = "";
    for (const flag *option = flags; option->name; option++) {
        if (!(option->group & chosen->groups)) {
            continue;
        }
        if (strcmp(title, group_title(option->group)) != 0) {
            title = group_title(option->group);
            printf("\n%s:\n", title);
        }
        print_entry(stdout, option->name, option->value, option->help);
    }
    printf("\nExample:\n  zeroset %s %s\n", chosen->name, chosen->example);
}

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
    size_t largest_kept = cap / KEPT_BLOCKS_IN_CAP;
    if (cap > 0 && largest_kept < HARMLESS_BLOCK) {
        mallopt(M_MMAP_THRESHOLD,
                largest_kept > GLIBC_THRESHOLD ? (int)largest_kept : GLIBC_THRESHOLD);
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
