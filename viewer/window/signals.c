#include "viewer/window/signals.h"

#include <GLFW/glfw3.h>

#include "engine/base/array.h"

// No part of the program uses it, so it can tell the thread to stop.
static const int STOP_SIGNAL = SIGURG;

void signals_hold(signal_watch *self) {
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    sigemptyset(&self->signals);
    sigaddset(&self->signals, STOP_SIGNAL);
    for (size_t i = 0; i < ZS_COUNT_OF(interrupts); i++) {
        struct sigaction action;
        if (sigaction(interrupts[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            sigaddset(&self->signals, interrupts[i]);
        }
    }
    pthread_sigmask(SIG_BLOCK, &self->signals, NULL);
}

static void *await_signal(void *argument) {
    signal_watch *self = argument;
    int number = 0;
    if (sigwait(&self->signals, &number) == 0 && number != STOP_SIGNAL) {
        atomic_store(&self->caught, number);
        glfwPostEmptyEvent();
    }
    return NULL;
}

bool signals_watch(signal_watch *self, zs_error *error) {
    self->running = pthread_create(&self->thread, NULL, await_signal, self) == 0;
    return self->running || zs_fail(error, "cannot start a thread");
}

void signals_release(signal_watch *self) {
    if (self->running) {
        pthread_kill(self->thread, STOP_SIGNAL);
        pthread_join(self->thread, NULL);
    }
    pthread_sigmask(SIG_UNBLOCK, &self->signals, NULL);
}
