/* The compiler is a child process, which whichever thread comes by looks after. There is no thread of our
 * own, so a program that forks need not care. */
#include "emu/native/native.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/index.h"
#include "base/memory.h"

enum {
    MOST_UNITS = 1 << 14,
    /* Compiling one instruction takes as long as interpreting some 500,000. A routine that has had a part of
     * that will probably have the rest. */
    HEAT_A_STEP = 20000,
    HEAT_A_BATCH = 100000000, /* which pays for starting the compiler */
    /* The first batch is small, so that even a short run leaves something in the cache. */
    FIRST_BATCH_STEPS = 400,
    MOST_BATCH_STEPS = 3200,
    /* Where every processor is busy, the compiler then takes less than a third of one. */
    NICENESS = 4,
    AWAIT_MICROSECONDS = 10000,
};

static struct {
    pthread_mutex_t lock;
    eep_index keys;
    eep_unit **units;
    size_t capacity;
    bool is_broken, has_warned, was_signalled;
    size_t batch_steps;

    pid_t owner, compiler; /* the second is 0 when none is running */
    char *source, *product;
    eep_unit **batch;
    size_t batch_count, batch_capacity;
} library = {.lock = PTHREAD_MUTEX_INITIALIZER, .batch_steps = FIRST_BATCH_STEPS};

static void warn(const char *why, const char *consequence)
{
    if (!library.has_warned) {
        fprintf(stderr, "eeparity: %s; %s\n", why, consequence);
    }
    library.has_warned = true;
}

static void give_up(const eep_error *why)
{
    warn(why->message, "the interpreter does the work, more slowly");
    library.is_broken = true;
}

static void load(eep_unit *unit)
{
    bool damaged = false;
    unit->code = eep_cache_load(unit->key, &damaged);
    if (damaged) {
        warn("a file in the cache of native code could not be loaded, and was removed",
             "the interpreter does that work until it is compiled again");
    }
}

eep_unit *eep_library_add(eep_native_routine *routine)
{
    eep_unit *unit = eep_alloc(1, sizeof *unit);
    unit->routine = routine;
    eep_native_routine_key(routine, unit->key);
    uint64_t short_key = 0;
    for (size_t i = 0; i < EEP_KEY_DIGITS; i++) {
        short_key = short_key * 257 + (uint8_t)unit->key[i];
    }
    pthread_mutex_lock(&library.lock);
    eep_unit *found = NULL;
    uint32_t number = 0;
    eep_error err;
    if (eep_index_find(&library.keys, short_key, &number)) {
        found = strcmp(library.units[number]->key, unit->key) == 0 ? library.units[number] : NULL;
    } else if (!eep_cache_open(&err)) {
        give_up(&err);
    } else if (routine->count && library.keys.count < MOST_UNITS) {
        number = eep_index_add(&library.keys, short_key);
        library.units = eep_grow(library.units, &library.capacity, number + 1, sizeof(eep_unit *));
        found = library.units[number] = unit;
        load(unit);
    }
    pthread_mutex_unlock(&library.lock);
    if (found != unit) {
        free(routine);
        free(unit);
    }
    return found;
}

/* The compiler */

static const char *compiler_name(void)
{
    const char *name = getenv("EEPARITY_CC");
    return name && *name ? name : "cc";
}

static bool spawn(eep_error *err)
{
    const char *words[] = {compiler_name(),
                           "-std=gnu11",
                           "-O2",
                           "-w",
                           "-pipe",
                           "-ffp-contract=off",
                           "-fno-stack-protector",
                           "-fno-tree-slp-vectorize",
                           "-fPIC",
                           "-shared",
                           "-nostdlib",
                           "-o",
                           library.product,
                           library.source,
                           eep_host_flag(),
                           NULL};
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    for (int fd = 0; fd <= STDERR_FILENO; fd++) {
        posix_spawn_file_actions_addopen(&files, fd, "/dev/null", O_RDWR, 0);
    }
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    int failure = posix_spawnp(&library.compiler, *words, &files, &attributes, (char *const *)words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (failure) {
        library.compiler = 0;
        return eep_fail(err, EEP_SYSTEM, "cannot run the C compiler %s: %s", *words, strerror(failure));
    }
    setpriority(PRIO_PGRP, (id_t)library.compiler, getpriority(PRIO_PROCESS, 0) + NICENESS);
    return true;
}

static void clear_batch(void)
{
    if (library.source && library.owner == getpid()) {
        unlink(library.source);
        unlink(library.product);
    }
    free(library.source);
    free(library.product);
    library.source = library.product = NULL;
    library.compiler = 0;
    library.was_signalled = false;
    while (library.batch_count) {
        library.batch[--library.batch_count]->is_compiling = false;
    }
}

static void add_to_batch(eep_unit *unit)
{
    library.batch =
        eep_grow(library.batch, &library.batch_capacity, library.batch_count + 1, sizeof(eep_unit *));
    library.batch[library.batch_count++] = unit;
    unit->is_compiling = true;
}

static void start_batch(void)
{
    eep_error err;
    eep_buffer text = {0};
    eep_write_prelude(&text);
    for (size_t i = 0; i < library.batch_count; i++) {
        eep_write_routine(library.batch[i]->routine, library.batch[i]->key, &text);
    }
    library.owner = getpid();
    library.source = eep_cache_new_source(&err);
    library.product = library.source ? eep_format("%s.so", library.source) : NULL;
    if (!library.source || !eep_file_write(library.source, text.data, text.size, &err) || !spawn(&err)) {
        give_up(&err);
        clear_batch();
    }
    eep_buffer_free(&text);
}

static void finish_batch(void)
{
    if (library.compiler && library.owner != getpid()) {
        clear_batch();
    }
    int status = 0; /* stays so if the program ignores its children, and then the product decides */
    if (!library.compiler || waitpid(library.compiler, &status, WNOHANG) == 0) {
        return;
    }
    eep_error err;
    bool ok = status == 0 ? eep_cache_store(library.product, library.batch, library.batch_count, &err)
                          : eep_fail(&err, EEP_SYSTEM, "the C compiler %s failed", compiler_name());
    for (size_t i = 0; ok && i < library.batch_count; i++) {
        load(library.batch[i]);
        ok = library.batch[i]->code ||
             eep_fail(&err, EEP_SYSTEM, "cannot load what %s has compiled", compiler_name());
    }
    if (!ok) {
        give_up(&err);
    }
    clear_batch();
}

__attribute__((destructor)) static void stop_compiler(void)
{
    if (pthread_mutex_trylock(&library.lock) != 0) {
        return;
    }
    library.is_broken = library.has_warned = true;
    finish_batch();
    if (library.compiler) {
        kill(-library.compiler, SIGTERM);
        waitpid(library.compiler, NULL, 0);
        clear_batch();
    }
    pthread_mutex_unlock(&library.lock);
}

/* Choosing */

static uint64_t heat_a_step(const eep_unit *unit)
{
    return unit->code || unit->is_compiling ? 0 : unit->heat / unit->routine->count;
}

static void choose_batch(void)
{
    uint64_t heat = 0;
    for (size_t i = 0; i < library.keys.count; i++) {
        heat += heat_a_step(library.units[i]) >= HEAT_A_STEP ? library.units[i]->heat : 0;
    }
    for (size_t steps = 0; heat >= HEAT_A_BATCH && steps < library.batch_steps;) {
        eep_unit *hottest = library.units[0];
        for (size_t i = 1; i < library.keys.count; i++) {
            hottest = heat_a_step(library.units[i]) > heat_a_step(hottest) ? library.units[i] : hottest;
        }
        if (heat_a_step(hottest) < HEAT_A_STEP) {
            break;
        }
        load(hottest); /* another process may have compiled it since */
        if (!hottest->code) {
            add_to_batch(hottest);
            steps += hottest->routine->count;
        }
    }
}

void eep_library_tend(void)
{
    if (pthread_mutex_trylock(&library.lock) != 0) {
        return;
    }
    finish_batch();
    if (!library.compiler && !library.is_broken) {
        choose_batch();
        if (library.batch_count) {
            library.batch_steps = EEP_MIN(2 * library.batch_steps, MOST_BATCH_STEPS);
            start_batch();
        }
    }
    pthread_mutex_unlock(&library.lock);
}

/* Returns whether the compiler is done. After a signal, such as Python's Ctrl-C, nobody waits for this batch.
 */
static bool await_batch(const atomic_bool *interrupted)
{
    for (finish_batch(); library.compiler && !library.was_signalled && !*interrupted; finish_batch()) {
        library.was_signalled = usleep(AWAIT_MICROSECONDS) != 0;
    }
    return !library.compiler;
}

void eep_library_compile(eep_unit *const *units, size_t count, const atomic_bool *interrupted)
{
    pthread_mutex_lock(&library.lock);
    bool is_idle = await_batch(interrupted);
    for (size_t i = 0; is_idle && !library.is_broken && i < count; i++) {
        if (!units[i]->code && !units[i]->is_compiling) {
            add_to_batch(units[i]);
        }
    }
    if (is_idle && library.batch_count) {
        start_batch();
        await_batch(interrupted);
    }
    pthread_mutex_unlock(&library.lock);
}
