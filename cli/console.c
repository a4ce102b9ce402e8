#include "cli/console.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/request.h"
#include "engine/base/array.h"
#include "engine/base/json.h"
#include "engine/base/progress.h"

enum {
    PROGRESS_DELAY_MS = 400, // Shorter work shows no progress.
    REDRAW_MS = 100,
    MESSAGE_SIZE = 4096,
};

static atomic_int deferred_signal;

static struct {
    bool quiet;
    bool draws_progress;
    bool progress_visible;
    double next_draw;
    cJSON *warnings;
    bool held;
    int warnings_shown; // Before the console was held.
} console;

void console_erase_progress(void) {
    if (console.progress_visible) {
        fputs("\r\033[K", stderr);
        console.progress_visible = false;
    }
}

// A scene chooses some of this text, and must not be able to command the terminal with it.
static void write_line(const char *prefix, const char *message) {
    char line[MESSAGE_SIZE];
    snprintf(line, sizeof line, "%s", message);
    for (char *next = line; *next; next++) {
        if ((unsigned char)*next < ' ' && *next != '\n' && *next != '\t') {
            *next = '?';
        }
    }
    console_erase_progress();
    fprintf(stderr, "%s%s\n", prefix, line);
}

static void write_formatted(const char *prefix, const char *format, va_list arguments) {
    char message[MESSAGE_SIZE];
    vsnprintf(message, sizeof message, format, arguments);
    write_line(prefix, message);
}

void console_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!console.quiet) {
        write_formatted("zeroset: ", format, arguments);
    }
    va_end(arguments);
}

void console_warning(const char *message) {
    cJSON *item = zs_json_add_string(console.warnings, NULL, message);
    for (const cJSON *earlier = console.warnings->child; earlier != item; earlier = earlier->next) {
        if (cJSON_Compare(earlier, item, true)) {
            cJSON_Delete(cJSON_DetachItemViaPointer(console.warnings, item));
            return;
        }
    }
    if (!console.held) {
        write_line("zeroset: warning: ", message);
    }
}

void console_hold(bool draws_progress) {
    console.held = true;
    console.warnings_shown = cJSON_GetArraySize(console.warnings);
    console.draws_progress &= draws_progress;
    console.progress_visible &= draws_progress;
}

void console_release(void) {
    const cJSON *item = cJSON_GetArrayItem(console.warnings, console.warnings_shown);
    for (; console.held && item; item = item->next) {
        write_line("zeroset: warning: ", item->valuestring);
    }
    console.held = false;
    console.draws_progress = !console.quiet && isatty(STDERR_FILENO);
}

int console_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_formatted("zeroset: error: ", format, arguments);
    va_end(arguments);
    return EXIT_FAILURE;
}

// The library does not know the flags that raise its limits.
static const struct {
    const char *phrase;
    const char *flag;
} limit_flags[] = {
    {"its time limit", "--time-limit"},
    {"script memory limit", "--script-memory"},
    {"its memory limit", "--script-memory"},
    {"size of a tree", "--node-limit"},
    {"file size limit", "--file-limit"},
    {"the memory limit", "--memory"},
    {"cells along a side, over the limit", "--grid-limit"},
};

int console_failure(const zs_error *error) {
    for (size_t i = 0; i < ZS_COUNT_OF(limit_flags); i++) {
        if (strstr(error->message, limit_flags[i].phrase)) {
            return console_error("%s (%s raises it)", error->message, limit_flags[i].flag);
        }
    }
    return console_error("%s", error->message);
}

int console_usage(const char *command_name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_formatted("zeroset: ", format, arguments);
    va_end(arguments);
    fprintf(stderr, "See `zeroset %s%s--help`.\n", command_name ? command_name : "",
            command_name ? " " : "");
    return EXIT_USAGE;
}

void console_exit_without_memory(void) {
    exit(console_error("out of memory"));
}

void *console_allocate(size_t size) {
    void *memory = calloc(size, 1);
    if (!memory) {
        console_exit_without_memory();
    }
    return memory;
}

void console_print_name(const char *name) {
    for (; *name; name++) {
        putchar((unsigned char)*name < ' ' ? '?' : *name);
    }
}

void console_print_json(cJSON *value) {
    char *text = cJSON_Print(value);
    console_erase_progress();
    puts(text);
    cJSON_free(text);
    cJSON_Delete(value);
}

cJSON *console_warnings(void) {
    return cJSON_Duplicate(console.warnings, true);
}

static bool on_progress(void *user, const char *stage, double fraction) {
    (void)user;
    if (console.draws_progress && zs_milliseconds() >= console.next_draw) {
        fprintf(stderr, "\r%s %3.0f%%\033[K", stage, 100 * fraction);
        console.progress_visible = true;
        console.next_draw = zs_milliseconds() + REDRAW_MS;
    }
    return deferred_signal == 0;
}

static void on_warning(void *user, const char *message) {
    (void)user;
    console_warning(message);
}

static void on_print(void *user, const char *line) {
    (void)user;
    if (!console.quiet) {
        write_line("", line);
    }
}

const zs_listener console_listener = {
    .size = sizeof(zs_listener), .progress = on_progress, .warning = on_warning, .print = on_print};

static void defer(int signal_number) {
    deferred_signal = signal_number;
}

void console_defer_interrupts(void) {
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < ZS_COUNT_OF(interrupts); i++) {
        struct sigaction action;
        if (sigaction(interrupts[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action = (struct sigaction){.sa_handler = defer, .sa_flags = SA_RESETHAND};
            sigaction(interrupts[i], &action, NULL);
        }
    }
}

bool console_interrupted(void) {
    return deferred_signal != 0;
}

void console_start(bool quiet) {
    // A closed pipe or a capped file size then fails a write, which is reported like any other.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    // So that no member is silently left out when memory runs out.
    cJSON_InitHooks(&(cJSON_Hooks){console_allocate, free});
    console.quiet = quiet;
    console.draws_progress = !quiet && isatty(STDERR_FILENO);
    console.next_draw = zs_milliseconds() + PROGRESS_DELAY_MS;
    console.warnings = cJSON_CreateArray();
}

int console_finish(int status) {
    console_erase_progress();
    cJSON_Delete(console.warnings);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_SUCCESS) {
        status = console_error("cannot write to standard output: %s", strerror(errno));
    }
    if (deferred_signal) {
        raise(deferred_signal); // So that a shell's loop stops too.
    }
    return status;
}
