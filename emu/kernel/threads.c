/* Threads and semaphores. There is no time slice: a thread runs until it waits or a better one is ready. */
#include "emu/kernel/state.h"

enum {
    REFUSED = -1,
    PRIORITIES = 128,
    STATE_RUNNING = 1,
    STATE_SUSPENDED = 8,
    WAITS_FOR_WAKEUP = 1,
    WAITS_FOR_SEMAPHORE = 2,
};

static int32_t id_of(const eep_kernel *k, const eep_thread *thread)
{
    return (int32_t)(thread - k->threads);
}

/* 0 is the caller. */
static eep_thread *thread_of(eep_kernel *k, uint32_t id)
{
    if (id == 0) {
        return k->running;
    }
    return id < EEP_THREADS && k->threads[id].state != EEP_THREAD_FREE ? &k->threads[id] : NULL;
}

static void enqueue(eep_kernel *k, eep_thread *thread, eep_thread_state state)
{
    thread->state = state;
    thread->turn = ++k->turns;
}

/* The head of the best ready queue whose priority number is at least `from`. */
static eep_thread *first_ready(eep_kernel *k, uint32_t from)
{
    eep_thread *best = NULL;
    for (eep_thread *t = k->threads; t < k->threads + EEP_THREADS; t++) {
        /* On a console a thread that suspends itself runs on, and its next wait or interrupt resumes it. */
        bool held = t->suspended && t != k->running;
        if (t->state == EEP_THREAD_READY && !held && t->priority >= from &&
            (!best || t->priority < best->priority ||
             (t->priority == best->priority && t->turn < best->turn))) {
            best = t;
        }
    }
    return best;
}

bool eep_kernel_schedule(eep_kernel *k)
{
    eep_thread *next = first_ready(k, 0);
    if (next && next != k->running) {
        eep_machine_get_context(k->m, &k->running->context);
        eep_machine_set_context(k->m, &next->context);
        k->running = next;
    }
    return next != NULL;
}

int32_t eep_sys_create_thread(eep_kernel *k, const uint32_t *args)
{
    for (eep_thread *t = &k->threads[EEP_MAIN_THREAD + 1]; t < k->threads + EEP_THREADS; t++) {
        if (t->state == EEP_THREAD_FREE) {
            *t = (eep_thread){.state = EEP_THREAD_DORMANT,
                              .entry = eep_machine_load32(k->m, args[0] + 4),
                              .stack = eep_machine_load32(k->m, args[0] + 8),
                              .stack_size = eep_machine_load32(k->m, args[0] + 12),
                              .gp = eep_machine_load32(k->m, args[0] + 16),
                              .initial_priority = eep_machine_load32(k->m, args[0] + 20)};
            t->priority = t->initial_priority;
            return id_of(k, t);
        }
    }
    return REFUSED;
}

int32_t eep_sys_delete_thread(eep_kernel *k, const uint32_t *args)
{
    eep_thread *thread = thread_of(k, args[0]);
    if (!thread || thread->state != EEP_THREAD_DORMANT) {
        return REFUSED;
    }
    thread->state = EEP_THREAD_FREE;
    return id_of(k, thread);
}

int32_t eep_sys_start_thread(eep_kernel *k, const uint32_t *args)
{
    eep_thread *thread = thread_of(k, args[0]);
    if (!thread || thread->state != EEP_THREAD_DORMANT) {
        return REFUSED;
    }
    thread->context = (eep_context){.pc = thread->entry};
    eep_context_set(&thread->context, EEP_REG_A0, args[1]);
    eep_context_set(&thread->context, EEP_REG_GP, thread->gp);
    eep_context_set(&thread->context, EEP_REG_SP, eep_thread_stack_pointer(thread));
    eep_context_set(&thread->context, EEP_REG_RA, eep_kernel_thread_return(k));
    enqueue(k, thread, EEP_THREAD_READY);
    return id_of(k, thread);
}

static int32_t stop(eep_kernel *k, eep_thread *thread, eep_thread_state state)
{
    thread->state = state;
    thread->priority = thread->initial_priority;
    thread->wakeups = 0;
    thread->suspended = false;
    return id_of(k, thread);
}

int32_t eep_sys_exit_thread(eep_kernel *k, const uint32_t *args)
{
    (void)args;
    return stop(k, k->running, EEP_THREAD_DORMANT);
}

int32_t eep_sys_exit_delete_thread(eep_kernel *k, const uint32_t *args)
{
    (void)args;
    return stop(k, k->running, EEP_THREAD_FREE);
}

int32_t eep_sys_terminate_thread(eep_kernel *k, const uint32_t *args)
{
    eep_thread *thread = thread_of(k, args[0]);
    if (!thread || thread == k->running || thread->state == EEP_THREAD_DORMANT) {
        return REFUSED;
    }
    return stop(k, thread, EEP_THREAD_DORMANT);
}

int32_t eep_sys_change_priority(eep_kernel *k, const uint32_t *args)
{
    eep_thread *thread = thread_of(k, args[0]);
    if (!thread || thread->state == EEP_THREAD_DORMANT || args[1] >= PRIORITIES) {
        return REFUSED;
    }
    int32_t before = (int32_t)thread->priority;
    thread->priority = args[1];
    if (thread->state == EEP_THREAD_READY) {
        enqueue(k, thread, EEP_THREAD_READY);
    }
    return before;
}

int32_t eep_sys_rotate_queue(eep_kernel *k, const uint32_t *args)
{
    eep_thread *head = first_ready(k, args[0]);
    if (head && head->priority == args[0]) {
        enqueue(k, head, EEP_THREAD_READY);
    }
    return args[0] < PRIORITIES ? (int32_t)args[0] : REFUSED;
}

int32_t eep_sys_thread_id(eep_kernel *k, const uint32_t *args)
{
    (void)args;
    return id_of(k, k->running);
}

int32_t eep_sys_thread_status(eep_kernel *k, const uint32_t *args)
{
    const eep_thread *t = thread_of(k, args[0]);
    if (!t) {
        return args[0] < EEP_THREADS ? EEP_THREAD_FREE : REFUSED;
    }
    uint32_t state = t == k->running && t->state == EEP_THREAD_READY ? STATE_RUNNING : t->state;
    if (t->suspended) {
        state = (state & EEP_THREAD_WAITING) | STATE_SUSPENDED;
    }
    uint32_t status[12] = {state,       t->entry,         t->stack, t->stack_size, t->gp, t->initial_priority,
                           t->priority, [11] = t->wakeups};
    if (t->state == EEP_THREAD_WAITING) {
        status[9] = t->semaphore < 0 ? WAITS_FOR_WAKEUP : WAITS_FOR_SEMAPHORE;
        status[10] = t->semaphore < 0 ? 0 : (uint32_t)t->semaphore;
    }
    if (args[1]) {
        eep_machine_write(k->m, args[1], status, sizeof status);
    }
    return (int32_t)state;
}

static void wait_for(eep_kernel *k, int32_t semaphore)
{
    k->running->semaphore = semaphore;
    k->running->suspended = false;
    enqueue(k, k->running, EEP_THREAD_WAITING);
}

int32_t eep_sys_sleep_thread(eep_kernel *k, const uint32_t *args)
{
    (void)args;
    if (k->running->wakeups) {
        k->running->wakeups--;
    } else {
        wait_for(k, -1);
    }
    return id_of(k, k->running);
}

int32_t eep_sys_wake_thread(eep_kernel *k, const uint32_t *args)
{
    eep_thread *thread = thread_of(k, args[0]);
    if (!thread || thread == k->running || thread->state == EEP_THREAD_DORMANT) {
        return REFUSED;
    }
    if (thread->state == EEP_THREAD_WAITING && thread->semaphore < 0) {
        enqueue(k, thread, EEP_THREAD_READY);
    } else {
        thread->wakeups++;
    }
    return id_of(k, thread);
}

static int32_t set_suspended(eep_kernel *k, uint32_t id, bool suspended)
{
    eep_thread *thread = thread_of(k, id);
    if (!thread || thread->state == EEP_THREAD_DORMANT || thread->suspended == suspended) {
        return REFUSED;
    }
    thread->suspended = suspended;
    if (thread->state == EEP_THREAD_READY && thread != k->running) {
        enqueue(k, thread, EEP_THREAD_READY);
    }
    return id_of(k, thread);
}

int32_t eep_sys_suspend_thread(eep_kernel *k, const uint32_t *args)
{
    return set_suspended(k, args[0], true);
}

int32_t eep_sys_resume_thread(eep_kernel *k, const uint32_t *args)
{
    return set_suspended(k, args[0], false);
}

static eep_semaphore *semaphore_of(eep_kernel *k, uint32_t id)
{
    return id < EEP_SEMAPHORES && k->semaphores[id].used ? &k->semaphores[id] : NULL;
}

static bool waits_for(const eep_thread *thread, uint32_t semaphore)
{
    return thread->state == EEP_THREAD_WAITING && thread->semaphore == (int32_t)semaphore;
}

static eep_thread *longest_waiting(eep_kernel *k, uint32_t semaphore)
{
    eep_thread *first = NULL;
    for (eep_thread *t = k->threads; t < k->threads + EEP_THREADS; t++) {
        if (waits_for(t, semaphore) && (!first || t->turn < first->turn)) {
            first = t;
        }
    }
    return first;
}

int32_t eep_sys_create_semaphore(eep_kernel *k, const uint32_t *args)
{
    int32_t count = (int32_t)eep_machine_load32(k->m, args[0] + 8);
    for (int32_t id = 1; count >= 0 && id < EEP_SEMAPHORES; id++) {
        if (!k->semaphores[id].used) {
            k->semaphores[id] = (eep_semaphore){.used = true,
                                                .count = count,
                                                .max_count = (int32_t)eep_machine_load32(k->m, args[0] + 4),
                                                .initial_count = count,
                                                .attributes = eep_machine_load32(k->m, args[0] + 16),
                                                .option = eep_machine_load32(k->m, args[0] + 20)};
            return id;
        }
    }
    return REFUSED;
}

int32_t eep_sys_delete_semaphore(eep_kernel *k, const uint32_t *args)
{
    eep_semaphore *semaphore = semaphore_of(k, args[0]);
    if (!semaphore) {
        return REFUSED;
    }
    for (eep_thread *waiter; (waiter = longest_waiting(k, args[0]));) {
        eep_context_set(&waiter->context, EEP_REG_V0, (uint32_t)REFUSED);
        enqueue(k, waiter, EEP_THREAD_READY);
    }
    semaphore->used = false;
    return (int32_t)args[0];
}

int32_t eep_sys_signal_semaphore(eep_kernel *k, const uint32_t *args)
{
    eep_semaphore *semaphore = semaphore_of(k, args[0]);
    if (!semaphore) {
        return REFUSED;
    }
    eep_thread *waiter = longest_waiting(k, args[0]);
    if (waiter) {
        enqueue(k, waiter, EEP_THREAD_READY);
    } else if (semaphore->count < INT32_MAX) {
        semaphore->count++; /* that max_count does not bind is assumed */
    }
    return (int32_t)args[0];
}

int32_t eep_sys_poll_semaphore(eep_kernel *k, const uint32_t *args)
{
    eep_semaphore *semaphore = semaphore_of(k, args[0]);
    if (!semaphore || !semaphore->count) {
        return REFUSED;
    }
    semaphore->count--;
    return (int32_t)args[0];
}

int32_t eep_sys_wait_semaphore(eep_kernel *k, const uint32_t *args)
{
    if (!semaphore_of(k, args[0])) {
        return REFUSED;
    }
    if (eep_sys_poll_semaphore(k, args) == REFUSED) {
        wait_for(k, (int32_t)args[0]);
    }
    return (int32_t)args[0];
}

int32_t eep_sys_semaphore_status(eep_kernel *k, const uint32_t *args)
{
    const eep_semaphore *s = semaphore_of(k, args[0]);
    if (!s) {
        return REFUSED;
    }
    int32_t waiters = 0;
    for (const eep_thread *t = k->threads; t < k->threads + EEP_THREADS; t++) {
        waiters += waits_for(t, args[0]);
    }
    int32_t status[] = {s->count, s->max_count,           s->initial_count,
                        waiters,  (int32_t)s->attributes, (int32_t)s->option};
    eep_machine_write(k->m, args[1], status, sizeof status);
    return (int32_t)args[0];
}
