// Standard error and signals: messages, the progress line, and Ctrl-C.
#ifndef ZEROSET_CLI_CONSOLE_H
#define ZEROSET_CLI_CONSOLE_H

#include <cjson/cJSON.h>

#include "engine/base/error.h"
#include "zeroset.h"

void console_start(bool quiet);

// Flushes standard output, and dies of a signal that was put off. Returns the exit status.
int console_finish(int status);

// Shows the library's progress, warnings and prints, and cancels it after Ctrl-C.
extern const zs_listener console_listener;

// From now on Ctrl-C cancels the work, so that it can clean up. A second one still kills at once.
void console_defer_interrupts(void);
bool console_interrupted(void);

// Each writes one line. A note is left out when quiet, and a warning is not repeated.
void console_note(const char *format, ...) ZS_PRINTF(1);
void console_warning(const char *message);

// Keeps warnings back until they are released, for work whose result may not be wanted.
void console_hold(bool draws_progress);
void console_release(void);

// Removes the progress line, before something is printed to standard output.
void console_erase_progress(void);

// These return the exit status for what they report. `command_name` may be NULL.
int console_failure(const zs_error *error);
int console_error(const char *format, ...) ZS_PRINTF(1);
int console_usage(const char *command_name, const char *format, ...) ZS_PRINTF(2);

_Noreturn void console_exit_without_memory(void);

// Zeroed memory, or else the end of the program.
void *console_allocate(size_t size);

// Prints a name that a scene chose on standard output, without its control characters.
void console_print_name(const char *name);

// Prints the value on standard output, and frees it.
void console_print_json(cJSON *value);

// A list of the warnings so far, which the caller owns.
cJSON *console_warnings(void);

#endif
