#include "base/parallel.h"

#include <pthread.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"

enum {
    TICK_NANOSECONDS = 50000000
};

typedef struct {
    const eep_parallel_work *task;
    pthread_mutex_t lock;
    pthread_cond_t room, ready;
    void **slots;       /* by item, modulo the window */
    uint64_t next;      /* the first item that no thread has taken */
    uint64_t done;      /* the first that is not finished */
    uint64_t delivered; /* the first that the calling thread has not dealt with */
    bool stop;
} queue;

/* Waking the calling thread for every item would cost more than a small item does. */
static bool worth_delivering(const queue *q)
{
    return q->done == q->task->end || q->done - q->delivered >= (q->task->window + 1) / 2;
}

static void *work_in_thread(void *argument)
{
    queue *q = argument;
    const eep_parallel_work *task = q->task;
    void *state = task->begin(task->data);
    pthread_mutex_lock(&q->lock);
    while (!q->stop && q->next < task->end) {
        if (q->next - q->delivered == task->window) {
            pthread_cond_wait(&q->room, &q->lock);
            continue;
        }
        uint64_t item = q->next++;
        pthread_mutex_unlock(&q->lock);
        void *result = task->work(task->data, state, item);
        pthread_mutex_lock(&q->lock);
        q->slots[item % task->window] = result;
        while (q->done < q->next && q->slots[q->done % task->window]) {
            q->done++;
        }
        if (worth_delivering(q)) {
            pthread_cond_signal(&q->ready);
        }
    }
    pthread_mutex_unlock(&q->lock);
    task->finish(task->data, state);
    return NULL;
}

/* Returns the end of the items that can be delivered, after waiting at most one tick. */
static uint64_t await_results(queue *q)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += TICK_NANOSECONDS;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_mutex_lock(&q->lock);
    if (!worth_delivering(q)) {
        pthread_cond_timedwait(&q->ready, &q->lock, &until);
    }
    uint64_t done = q->done;
    pthread_mutex_unlock(&q->lock);
    return done;
}

static void deliver_all(queue *q)
{
    const eep_parallel_work *task = q->task;
    while (!q->stop) {
        uint64_t done = await_results(q);
        bool go_on = true;
        uint64_t item = q->delivered;
        for (; go_on && item < done; item++) {
            void **slot = &q->slots[item % task->window];
            go_on = task->deliver(task->data, *slot);
            task->release(*slot);
            *slot = NULL;
        }
        go_on = go_on && item < task->end && (!task->tick || task->tick(task->data));
        pthread_mutex_lock(&q->lock);
        q->delivered = item;
        q->stop = !go_on;
        pthread_cond_broadcast(&q->room);
        pthread_mutex_unlock(&q->lock);
    }
}

bool eep_in_parallel(const eep_parallel_work *task, eep_error *err)
{
    queue q = {.task = task,
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .room = PTHREAD_COND_INITIALIZER,
               .slots = eep_alloc(task->window, sizeof(void *)),
               .next = task->first,
               .done = task->first,
               .delivered = task->first};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&q.ready, &monotonic);

    size_t wanted = EEP_MIN(task->threads, task->end - task->first);
    pthread_t *threads = eep_alloc(wanted, sizeof *threads);
    size_t started = 0;
    int refusal = 0;
    while (started < wanted && !(refusal = pthread_create(&threads[started], NULL, work_in_thread, &q))) {
        started++;
    }
    if (started) {
        deliver_all(&q);
    }
    if (task->stopping) {
        task->stopping(task->data);
    }
    for (size_t i = 0; i < started; i++) {
        pthread_join(threads[i], NULL);
    }
    for (size_t i = 0; i < task->window; i++) {
        if (q.slots[i]) {
            task->release(q.slots[i]);
        }
    }
    free(threads);
    free(q.slots);
    pthread_cond_destroy(&q.ready);
    return started || !wanted || eep_fail(err, EEP_SYSTEM, "cannot start a thread: %s", strerror(refusal));
}
