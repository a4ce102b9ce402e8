// Makes Ctrl-C and its like close the window, so that no export is left half written.
#ifndef VIEWER_WINDOW_SIGNALS_H
#define VIEWER_WINDOW_SIGNALS_H

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "engine/base/error.h"

typedef struct signal_watch {
    sigset_t signals;
    pthread_t thread;
    bool running;
    atomic_int caught; // 0 until one comes.
} signal_watch;

// Holds the signals back. Call it before any other thread starts, since they inherit that.
void signals_hold(signal_watch *self);

// Wakes GLFW's loop when one comes. GLFW must be running until signals_release.
bool signals_watch(signal_watch *self, zs_error *error);

// From now on a signal ends the process as usual.
void signals_release(signal_watch *self);

#endif
