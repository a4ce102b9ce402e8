#include "runtime/cuda/compiler.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "engine/base/array.h"
#include "engine/base/cache_folder.h"
#include "engine/base/parallel.h"
#include "runtime/cuda/cache.h"

enum {
    COMPILER_STACK = 64 << 20, // NVRTC recurses deeply on long kernels.
    REPORT_NANOSECONDS = 50000000,
    PATIENCE_MS = 60000, // Another process that takes longer over one kernel may be suspended.
};

typedef enum phase {
    QUEUED,
    RUNNING,
    ENDED,
} phase;

struct zs_compile {
    zs_digest key;
    char *source;
    zs_urgency urgency;
    int holders;
    _Atomic phase phase;
    atomic_bool cancelled;
    char *image; // NULL if it failed.
    size_t size;
    double milliseconds;
    zs_error error;
};

struct zs_compiler {
    const zs_nvrtc *nvrtc;
    const zs_embedded_file *headers;
    int architecture;
    zs_cache cache;
    zs_digest seed; // Stands for all but the source that the code depends on.

    pthread_mutex_t lock; // Guards all below, and each compile's `holders` and changes of phase.
    pthread_cond_t changed;
    ZS_ARRAY(zs_compile *) compiles; // In the order of their requests.
    pthread_t threads[ZS_MAX_THREADS];
    int thread_count;
    int thread_limit;
    bool awaits_background;
    atomic_bool closing;
};

zs_compiler *zs_compiler_create(const zs_nvrtc *nvrtc, const zs_embedded_file *headers,
                                int architecture, int threads, zs_error *warning) {
    zs_compiler *compiler = malloc(sizeof *compiler);
    if (!compiler) {
        return NULL;
    }
    *compiler = (zs_compiler){nvrtc,
                              headers,
                              architecture,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .changed = PTHREAD_COND_INITIALIZER,
                              .thread_limit = threads};
    const int versions[] = {nvrtc->major, nvrtc->minor, architecture};
    zs_hasher hasher;
    zs_hasher_start(&hasher, "kernel " ZS_VERSION);
    zs_hasher_add(&hasher, versions, sizeof versions);
    for (; headers && headers->name; headers++) {
        zs_hasher_add_string(&hasher, headers->text, headers->size);
    }
    compiler->seed = zs_hasher_finish(&hasher);
    zs_cache_open(&compiler->cache, warning);
    return compiler;
}

static void free_compile(zs_compile *compile) {
    free(compile->source);
    free(compile->image);
    free(compile);
}

// Frees the compiles that nobody holds and no thread is working on.
static void sweep(zs_compiler *compiler) {
    size_t kept = 0;
    for (size_t i = 0; i < compiler->compiles.count; i++) {
        zs_compile *compile = compiler->compiles.items[i];
        if (compile->holders == 0 && compile->phase != RUNNING) {
            free_compile(compile);
        } else {
            compiler->compiles.items[kept++] = compile;
        }
    }
    compiler->compiles.count = kept;
}

static void stop_background(const zs_compiler *compiler) {
    for (size_t i = 0; i < compiler->compiles.count; i++) {
        zs_compile *compile = compiler->compiles.items[i];
        if (compile->urgency == ZS_IN_BACKGROUND && compile->phase == RUNNING) {
            compile->cancelled = true;
        }
    }
}

void zs_compiler_destroy(zs_compiler *compiler) {
    if (!compiler) {
        return;
    }
    pthread_mutex_lock(&compiler->lock);
    compiler->closing = true;
    stop_background(compiler);
    pthread_cond_broadcast(&compiler->changed);
    pthread_mutex_unlock(&compiler->lock);
    for (int i = 0; i < compiler->thread_count; i++) {
        pthread_join(compiler->threads[i], NULL);
    }
    if (compiler->thread_count > 0) {
        zs_cache_trim(&compiler->cache);
    }
    for (size_t i = 0; i < compiler->compiles.count; i++) {
        free_compile(compiler->compiles.items[i]);
    }
    free(compiler->compiles.items);
    free(compiler);
}

// NVRTC cannot be stopped in its last step, so the background leaves some threads free.
static bool has_room_in_background(const zs_compiler *compiler) {
    int room = (compiler->thread_limit + 1) / 2;
    for (size_t i = 0; room > 0 && i < compiler->compiles.count; i++) {
        const zs_compile *compile = compiler->compiles.items[i];
        if (compile->phase == RUNNING) {
            room = compile->urgency == ZS_IN_BACKGROUND ? room - 1 : 0;
        }
    }
    return room > 0 || compiler->awaits_background;
}

static zs_compile *next_in_queue(const zs_compiler *compiler) {
    zs_compile *next = NULL;
    int least = has_room_in_background(compiler) ? ZS_IN_BACKGROUND : ZS_IN_TURN;
    for (size_t i = 0; i < compiler->compiles.count; i++) {
        zs_compile *compile = compiler->compiles.items[i];
        if (compile->urgency >= least && compile->phase == QUEUED && compile->holders > 0) {
            next = compile;
            least = compile->urgency + 1;
        }
    }
    return next;
}

static void build(const zs_compiler *compiler, zs_compile *compile) {
    zs_compile_request request = {compile->source, compiler->headers, compiler->architecture,
                                  .cancelled = &compile->cancelled};
    compile->image = zs_nvrtc_compile(compiler->nvrtc, &request, &compile->size, &compile->error);
    if (compile->image) {
        zs_cache_write(&compiler->cache, compile->key, compile->image, compile->size);
    }
}

// If another process is compiling the same code, this waits and takes that from the cache.
static void run(const zs_compiler *compiler, zs_compile *compile) {
    double start = zs_milliseconds();
    int lock;
    while ((lock = zs_cache_try_lock(compiler->cache.folder, compile->key.halves[0])) ==
               ZS_LOCK_BUSY &&
           zs_milliseconds() - start < PATIENCE_MS) {
        if (compile->cancelled || compiler->closing) {
            (void)zs_fail_cancelled(&compile->error);
            return;
        }
        nanosleep(&(struct timespec){.tv_nsec = REPORT_NANOSECONDS}, NULL);
    }
    compile->image = zs_cache_read(&compiler->cache, compile->key, &compile->size);
    if (!compile->image) {
        build(compiler, compile);
    }
    zs_cache_unlock(lock);
    compile->milliseconds = zs_milliseconds() - start;
}

// A compile in the background is only ever stopped for a while.
static bool is_given_up(const zs_compile *compile) {
    return compile->cancelled && compile->urgency != ZS_IN_BACKGROUND;
}

static void *work(void *context) {
    zs_compiler *compiler = context;
    pthread_mutex_lock(&compiler->lock);
    while (!compiler->closing) {
        zs_compile *compile = next_in_queue(compiler);
        if (!compile) {
            pthread_cond_wait(&compiler->changed, &compiler->lock);
            continue;
        }
        compile->phase = RUNNING;
        compile->cancelled = is_given_up(compile);
        pthread_mutex_unlock(&compiler->lock);
        run(compiler, compile);
        pthread_mutex_lock(&compiler->lock);
        bool starts_again = !compile->image && compile->cancelled && !is_given_up(compile);
        compile->phase = starts_again ? QUEUED : ENDED;
        pthread_cond_broadcast(&compiler->changed);
    }
    pthread_mutex_unlock(&compiler->lock);
    return NULL;
}

// Each thread comes to keep some memory of its own, so none is added while one is idle.
static bool needs_thread(const zs_compiler *compiler) {
    int busy = 0;
    for (size_t i = 0; i < compiler->compiles.count && busy < compiler->thread_count; i++) {
        busy += !zs_compile_ended(compiler->compiles.items[i]);
    }
    return busy == compiler->thread_count && busy < compiler->thread_limit;
}

// Makes way for one more compile. False if there is no thread at all.
static bool add_thread(zs_compiler *compiler) {
    pthread_attr_t attributes;
    if (needs_thread(compiler) && pthread_attr_init(&attributes) == 0) {
        pthread_attr_setstacksize(&attributes, COMPILER_STACK);
        compiler->thread_count += pthread_create(&compiler->threads[compiler->thread_count],
                                                 &attributes, work, compiler) == 0;
        pthread_attr_destroy(&attributes);
    }
    return compiler->thread_count > 0;
}

// A statement that has only moved to another line of the scene is the same code.
static zs_digest key_of(const zs_compiler *compiler, const char *source) {
    zs_hasher hasher;
    zs_hasher_start(&hasher, "source");
    zs_hasher_add(&hasher, &compiler->seed, sizeof compiler->seed);
    while (*source) {
        const char *comment = strstr(source, "//");
        size_t length = comment ? (size_t)(comment - source) : strlen(source);
        zs_hasher_add_string(&hasher, source, length);
        source += length;
        source += strcspn(source, "\n");
    }
    return zs_hasher_finish(&hasher);
}

static zs_compile *find(const zs_compiler *compiler, zs_digest key) {
    for (size_t i = 0; i < compiler->compiles.count; i++) {
        zs_compile *compile = compiler->compiles.items[i];
        if (zs_digests_match(compile->key, key) && !is_given_up(compile)) {
            return compile;
        }
    }
    return NULL;
}

static void stop_abandoned(const zs_compiler *compiler) {
    for (size_t i = 0; i < compiler->compiles.count; i++) {
        if (compiler->compiles.items[i]->holders == 0) {
            compiler->compiles.items[i]->cancelled = true;
        }
    }
}

static zs_compile *add(zs_compiler *compiler, zs_digest key, zs_urgency wanted) {
    zs_compile *compile = calloc(1, sizeof *compile);
    if (!compile) {
        return NULL;
    }
    compile->key = key;
    compile->urgency = wanted;
    compile->image = zs_cache_read(&compiler->cache, key, &compile->size);
    compile->phase = compile->image ? ENDED : QUEUED;
    if (!compile->image && wanted != ZS_IN_BACKGROUND) {
        stop_abandoned(compiler);
        stop_background(compiler);
    }
    if ((compile->phase == QUEUED && !add_thread(compiler)) ||
        !zs_array_push(&compiler->compiles, compile)) {
        free_compile(compile);
        return NULL;
    }
    return compile;
}

zs_compile *zs_compiler_request(zs_compiler *compiler, char *source, zs_urgency urgency,
                                bool *missed) {
    zs_digest key = key_of(compiler, source);
    pthread_mutex_lock(&compiler->lock);
    zs_compile *known = find(compiler, key);
    zs_compile *compile = known ? known : add(compiler, key, urgency);
    *missed = compile && !known && compile->phase == QUEUED;
    if (compile) {
        compile->holders++;
        compile->urgency = urgency > compile->urgency ? urgency : compile->urgency;
    }
    if (*missed) {
        compile->source = source;
    } else {
        free(source);
    }
    pthread_cond_broadcast(&compiler->changed);
    pthread_mutex_unlock(&compiler->lock);
    return compile;
}

void zs_compiler_release(zs_compiler *compiler, zs_compile *compile) {
    pthread_mutex_lock(&compiler->lock);
    compile->holders--;
    sweep(compiler);
    pthread_mutex_unlock(&compiler->lock);
}

bool zs_compile_ended(const zs_compile *compile) {
    return compile->phase == ENDED;
}

static void wait_a_moment(zs_compiler *compiler, const zs_compile *first,
                          const zs_compile *second) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += REPORT_NANOSECONDS;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_mutex_lock(&compiler->lock);
    if (!zs_compile_ended(first) && !zs_compile_ended(second)) {
        pthread_cond_timedwait(&compiler->changed, &compiler->lock, &until);
    }
    pthread_mutex_unlock(&compiler->lock);
}

static void set_awaits_background(zs_compiler *compiler, bool awaits) {
    pthread_mutex_lock(&compiler->lock);
    compiler->awaits_background = awaits;
    if (awaits) {
        pthread_cond_broadcast(&compiler->changed);
    }
    pthread_mutex_unlock(&compiler->lock);
}

bool zs_compiler_wait_for_either(zs_compiler *compiler, const zs_compile *first,
                                 const zs_compile *second, const zs_progress *progress,
                                 double fraction, zs_error *error) {
    bool ok = true;
    set_awaits_background(compiler, first->urgency == ZS_IN_BACKGROUND ||
                                        second->urgency == ZS_IN_BACKGROUND);
    while (ok && !zs_compile_ended(first) && !zs_compile_ended(second)) {
        ok = zs_progress_report(progress, "compiling", fraction, error);
        if (ok) {
            wait_a_moment(compiler, first, second);
        }
    }
    set_awaits_background(compiler, false);
    return ok;
}

bool zs_compiler_wait(zs_compiler *compiler, const zs_compile *compile, const zs_progress *progress,
                      double fraction, zs_compiled *result, zs_error *error) {
    if (!zs_compiler_wait_for_either(compiler, compile, compile, progress, fraction, error)) {
        return false;
    }
    *result = (zs_compiled){compile->image, compile->milliseconds};
    if (!compile->image) {
        zs_error_set(error, compile->error.status, "%s", compile->error.message);
    }
    return compile->image != NULL;
}
