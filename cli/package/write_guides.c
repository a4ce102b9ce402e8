// Prints the manual page or the Bash completion script, from the tables of commands and flags.
#include <stdio.h>
#include <string.h>

#include "cli/request.h"

static void print_roff(const char *text) {
    for (; *text; text++) {
        if (*text == '-' || *text == '\\') {
            fputs(*text == '-' ? "\\-" : "\\e", stdout);
        } else {
            putchar(*text == '`' ? '"' : *text);
        }
    }
}

static void print_entry(const char *name, const char *value, const char *text) {
    fputs(".TP\n\\fB", stdout);
    print_roff(name);
    fputs("\\fR \\fI", stdout);
    print_roff(value ? value : "");
    fputs("\\fR\n\\&", stdout);
    print_roff(text);
    putchar('\n');
}

static void print_options_heading(flag_group group) {
    printf(".SS For");
    const char *separator = " ";
    for (const command *row = commands; row->name; row++) {
        if (row->groups & group) {
            printf("%s%s", separator, row->name);
            separator = ", ";
        }
    }
    putchar('\n');
}

static void print_manual(void) {
    printf(".TH ZEROSET 1 \"\" \"zeroset %s\"\n", zs_version());
    puts(".SH NAME\nzeroset \\- turn a Lua scene into GPU code, and that into a mesh\n"
         ".SH SYNOPSIS\n.B zeroset\n.I COMMAND\n.RI [ OPTION ...]\n"
         ".SH DESCRIPTION\nSCENE is a .lua file or a Fidget .vm tape. Lengths are in millimetres.\n"
         "Results go to standard output, and messages to standard error.\n.SH COMMANDS");
    for (const command *row = commands; row->name; row++) {
        print_entry(row->name, row->operands, row->summary);
    }
    puts(".SH OPTIONS");
    for (const flag *option = flags; option->name; option++) {
        if (option == flags || option[-1].group != option->group) {
            print_options_heading(option->group);
        }
        print_entry(option->name, option->value, option->help);
    }
    puts(".SH ENVIRONMENT");
    print_entry("ZEROSET_CACHE", NULL,
                "where kernels are kept, instead of $XDG_CACHE_HOME/zeroset");
    print_entry("ZEROSET_NVRTC", NULL, "the NVRTC library to load");
    puts(".SH EXIT STATUS\n0 when done, 1 when the job failed, and 2 for wrong usage.\n.SH "
         "EXAMPLES\n.nf");
    for (const command *row = commands; row->name; row++) {
        printf("zeroset %s ", row->name);
        print_roff(row->example);
        putchar('\n');
    }
    puts(".fi\n.SH SEE ALSO\nThe manual in share/doc/zeroset, and the scenes in share/zeroset.");
}

static void print_completions(const command *row) {
    for (const flag *option = flags; option->name; option++) {
        if ((option->group & row->groups) && option->type == FLAG_CHOICE) {
            printf("    '%s %s') words='%s' ;;\n", row->name, option->name, option->value);
        }
    }
    printf("    '%s '*) [[ $2 == -* ]] && words='--help", row->name);
    for (const flag *option = flags; option->name; option++) {
        if (option->group & row->groups) {
            printf("|%s", option->name);
        }
    }
    puts("' ;;");
}

static void print_completion(void) {
    puts("_zeroset() {\n    local words=\n    case \"${COMP_WORDS[1]} $3\" in");
    for (const command *row = commands; row->name; row++) {
        print_completions(row);
    }
    printf("    esac\n    ((COMP_CWORD == 1)) && words='--help|--version");
    for (const command *row = commands; row->name; row++) {
        printf("|%s", row->name);
    }
    puts("'\n    mapfile -t COMPREPLY < <(compgen -W \"${words//|/ }\" -- \"$2\")\n}\n"
         "complete -o default -F _zeroset zeroset");
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "manual") == 0) {
        print_manual();
    } else if (argc == 2 && strcmp(argv[1], "completion") == 0) {
        print_completion();
    } else {
        fputs("Usage: write_guides manual|completion\n", stderr);
        return EXIT_USAGE;
    }
    return fflush(stdout) != 0;
}
