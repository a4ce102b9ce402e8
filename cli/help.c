#include "cli/help.h"

#include <string.h>

enum {
    TEXT_COLUMN = 26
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

void help_overview(FILE *stream) {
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

void help_command(const command *chosen) {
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
