#include "cli/race.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/console.h"
#include "engine/base/array.h"
#include "engine/base/cache_folder.h"
#include "engine/base/digest.h"
#include "engine/base/file.h"

enum {
    // Starting CUDA takes several times this, so work that is done by then need not wake the GPU.
    HEAD_START_MS = 100,
    // A capped GPU cannot try and see. With an empty cache it needs at least this.
    COLD_HEAD_START_MS = 3000,
    INTERRUPT_CHECK_MS = 50, // A signal may go to another thread than the one that waits.
};

// From the CPU to the GPU. The end of the stream, before either, tells that to stop.
enum message {
    CPU_HAS_STOPPED = 's', // The GPU may go ahead with its claim.
    CPU_HAS_WON = 'w',
};

// What both processes see.
typedef struct scoreboard {
    _Atomic race_side winner;
    _Atomic race_side dropout; // The first.
    zs_error reason;           // The GPU's, for dropping out.
} scoreboard;

static struct {
    race_side side;
    scoreboard *board;
    int socket;
    bool has_claimed;

    // The rest is for the GPU's side.
    const char *kind;
    bool capped;
    char cache[PATH_MAX];
    ZS_ARRAY(int) inherited; // Descriptors.
    sem_t cpu_is_idle;
    atomic_bool cancelled;
    pthread_mutex_t lock; // Guards `holds_kind`.
    bool holds_kind;
} race = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void tell(char byte) {
    send(race.socket, &byte, 1, MSG_NOSIGNAL);
}

static bool hear(char *byte) {
    return TEMP_FAILURE_RETRY(read(race.socket, byte, 1)) == 1;
}

// ---- The GPU's side

// An empty file says that a command of this kind has run on the GPU.
static bool stamp_path(char path[PATH_MAX]) {
    char name[NAME_MAX];
    snprintf(name, sizeof name, ".zeroset-%s", race.kind);
    return race.cache[0] && zs_path_join(path, race.cache, name, NULL);
}

// This is only a hint, as a side that runs compiles whatever it misses. An upgrade outdates it.
static bool cache_seems_filled(void) {
    char path[PATH_MAX];
    struct stat stamp;
    struct stat program;
    return stamp_path(path) && stat(path, &stamp) == 0 && stat("/proc/self/exe", &program) == 0 &&
           stamp.st_mtime >= program.st_ctime;
}

// At most one process of each kind outlives its command, and none if it can keep nothing.
static void linger_or_exit(void) {
    zs_digest key = zs_digest_of(race.kind, strlen(race.kind));
    pthread_mutex_lock(&race.lock);
    race.holds_kind = race.holds_kind || zs_cache_try_lock(race.cache, key.halves[0]) >= 0;
    if (!race.holds_kind) {
        _exit(EXIT_SUCCESS);
    }
    pthread_mutex_unlock(&race.lock);
}

// Before CUDA opens any of its own.
static bool list_inherited(void) {
    DIR *folder = opendir("/proc/self/fd");
    if (!folder) {
        return false;
    }
    bool listed = true;
    for (struct dirent *entry; listed && (entry = readdir(folder));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (entry->d_name[0] != '.' && descriptor != dirfd(folder) && descriptor != race.socket) {
            listed = zs_array_push(&race.inherited, descriptor);
        }
    }
    closedir(folder);
    return listed;
}

// The caller may be waiting for any of these pipes to close, and the terminal may be hung up.
static void detach(void) {
    int nothing = open("/dev/null", O_RDWR);
    if (nothing < 0) {
        _exit(EXIT_FAILURE);
    }
    for (size_t i = 0; i < race.inherited.count; i++) {
        dup2(nothing, race.inherited.items[i]);
    }
    close(nothing);
    setsid();
}

// On a thread of its own, since the other may be deep in the driver or the compiler.
static void *follow_cpu(void *unused) {
    char message = 0;
    if (!hear(&message)) {
        _exit(EXIT_FAILURE); // Nothing has been written that would need cleaning up.
    }
    if (message == CPU_HAS_WON) {
        detach();
        linger_or_exit();
        hear(&message); // Returns when the command ends.
        sem_post(&race.cpu_is_idle);
    } else {
        sem_post(&race.cpu_is_idle);
        hear(&message);
        race.cancelled = true;
    }
    return unused;
}

static void await_idle_cpu(void) {
    TEMP_FAILURE_RETRY(sem_wait(&race.cpu_is_idle));
    sem_post(&race.cpu_is_idle);
}

static void start_gpu_side(void) {
    pthread_t thread;
    if (!list_inherited()) {
        _exit(EXIT_FAILURE);
    }
    bool filled = cache_seems_filled();
    poll(&(struct pollfd){race.socket, POLLIN, 0}, 1,
         race.capped && !filled ? COLD_HEAD_START_MS : HEAD_START_MS);
    if ((filled && race.board->winner == RACE_CPU) || sem_init(&race.cpu_is_idle, 0, 0) != 0 ||
        pthread_create(&thread, NULL, follow_cpu, NULL) != 0) {
        _exit(EXIT_SUCCESS);
    }
    if (race.board->winner == RACE_CPU) {
        linger_or_exit(); // Before the driver is started for nothing.
    }
}

bool race_take_over(void) {
    if (race.side != RACE_GPU || !race.capped) {
        return false;
    }
    bool won = race_claim();
    await_idle_cpu();
    return won;
}

void race_leave(int status, bool cut_short, zs_solid *solid, zs_device *device) {
    char path[PATH_MAX];
    if (race.board->winner == RACE_GPU) {
        status = console_finish(status);
        detach();
        tell((char)status);
    }
    shutdown(race.socket, SHUT_WR);
    if (!cut_short && stamp_path(path)) {
        zs_file_write(path, "", 0, NULL);
    }
    zs_solid_destroy(solid);
    zs_device_close(device);
    _exit(EXIT_SUCCESS);
}

// ---- Both sides

bool race_sees_gpu(void) {
    const char *named = getenv("ZEROSET_CUDA_DRIVER");
    if (named && *named) {
        return access(named, F_OK) == 0;
    }
    // The device file may not exist until its first use. The last is WSL2's.
    return access("/dev/nvidiactl", F_OK) == 0 || access("/proc/driver/nvidia", F_OK) == 0 ||
           access("/dev/dxg", F_OK) == 0;
}

race_side race_start(const char *kind, bool capped) {
    int ends[2];
    zs_error warning;
    if (!zs_cache_folder(race.cache, &warning)) {
        console_warning(warning.message); // Or the GPU would lose every time, and nobody know why.
    }
    scoreboard *board =
        mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (board == MAP_FAILED) {
        return RACE_NONE;
    }
    bool paired = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
    // A socket must not stand in for a standard stream that the caller closed.
    pid_t child = paired && ends[0] > STDERR_FILENO && fflush(stdout) == 0 ? fork() : -1;
    if (child < 0) {
        for (int i = 0; paired && i < 2; i++) {
            close(ends[i]);
        }
        munmap(board, sizeof *board);
        return RACE_NONE;
    }
    race.side = child == 0 ? RACE_GPU : RACE_CPU;
    race.board = board;
    race.socket = ends[child == 0];
    race.kind = kind;
    race.capped = capped;
    close(ends[child != 0]);
    if (race.side == RACE_GPU) {
        start_gpu_side();
    }
    return race.side;
}

bool race_claim(void) {
    if (race.side != RACE_NONE && !race.has_claimed) {
        race.has_claimed = true;
        race_side nobody = RACE_NONE;
        bool won = atomic_compare_exchange_strong(&race.board->winner, &nobody, race.side);
        if (won && race.side == RACE_GPU) {
            await_idle_cpu(); // Which takes its progress line and its unfinished files away.
        } else if (won && !console_interrupted()) {
            tell(CPU_HAS_WON);
        }
    }
    return race.side == RACE_NONE || race.board->winner == race.side;
}

bool race_goes_on(void) {
    return race.side == RACE_CPU ? race.board->winner != RACE_GPU : !race.cancelled;
}

bool race_drop_out(const zs_error *reason) {
    if (race.side == RACE_NONE || race.board->winner == race.side) {
        return false;
    }
    if (race.side == RACE_GPU) {
        race.board->reason = *reason;
    }
    race_side nobody = RACE_NONE;
    // If both fail, it is the CPU that says why.
    return atomic_compare_exchange_strong(&race.board->dropout, &nobody, race.side) ||
           race.side == RACE_GPU;
}

// ---- The CPU's side

const char *race_fallback(void) {
    bool has_reason = race.side == RACE_CPU && race.board->dropout == RACE_GPU &&
                      race.board->reason.status != ZS_CANCELLED;
    return has_reason ? race.board->reason.message : NULL;
}

bool race_await_gpu(int *status) {
    tell(CPU_HAS_STOPPED);
    do {
        if (console_interrupted()) {
            shutdown(race.socket, SHUT_WR);
        }
    } while (poll(&(struct pollfd){race.socket, POLLIN, 0}, 1, INTERRUPT_CHECK_MS) < 1);
    char told = 0;
    if (hear(&told)) {
        *status = (unsigned char)told;
    } else if (race.board->winner != RACE_GPU) {
        return false;
    } else if (console_interrupted()) {
        *status = EXIT_FAILURE;
    } else {
        *status = console_error("the process that ran the GPU was killed: try --backend cpu");
    }
    return true;
}
