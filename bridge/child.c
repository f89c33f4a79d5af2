#include "bridge/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"

enum {
    BLOCK_SIZE = 65536,
    TAIL_SIZE = 4096,
};

static const double longest_wait = 0.05;

static void close_fd(int *fd)
{
    if (*fd >= 0) {
        close(*fd);
    }
    *fd = -1;
}

/* Returns an errno. The child starts with no signal blocked or ignored, whatever this thread has done. */
static int spawn(const char *const *argv, const int fds[3], pid_t group, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++) {
        if (fds[i] < 0) {
            posix_spawn_file_actions_addopen(&actions, i, "/dev/null", O_RDWR, 0);
        } else {
            posix_spawn_file_actions_adddup2(&actions, fds[i], i);
        }
    }
    sigset_t none;
    sigset_t all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setpgroup(&attributes, group);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    int error = posix_spawn(pid, argv[0], &actions, &attributes, (char *const *)argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static void kill_and_reap(pid_t target, pid_t pid)
{
    kill(target, SIGKILL);
    while (waitpid(pid, NULL, 0) < 0 && errno == EINTR) {
    }
}

/* A process group of its own keeps the terminal's Ctrl-C from the child. Nothing can clean up after a
 * `kill -9` of this process, so a guard in that group waits for a pipe from here to close. */
bool eep_child_start(eep_child *child, const char *const *argv, eep_error *err)
{
    static const char *const guard[] = {"/bin/sh", "-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0",
                                        NULL};
    enum {
        INPUT,
        OUTPUT,
        ERRORS,
        LIFELINE,
        PIPES
    };
    int ends[PIPES][2] = {{-1, -1}, {-1, -1}, {-1, -1}, {-1, -1}};
    int error = 0;
    for (int i = 0; i < PIPES && !error; i++) {
        error = pipe2(ends[i], O_CLOEXEC) ? errno : 0;
    }
    error = error ? error : spawn(guard, (int[]){ends[LIFELINE][0], -1, -1}, 0, &child->guard);
    if (!error) {
        error =
            spawn(argv, (int[]){ends[INPUT][0], ends[OUTPUT][1], ends[ERRORS][1]}, child->guard, &child->pid);
        if (error) {
            kill_and_reap(child->guard, child->guard);
        }
    }
    close_fd(&ends[OUTPUT][1]);
    close_fd(&ends[ERRORS][1]);
    close_fd(&ends[LIFELINE][0]);
    if (error) {
        for (int i = 0; i < 2 * PIPES; i++) {
            close_fd(&ends[i / 2][i % 2]);
        }
        child->pid = 0;
        return eep_fail(err, EEP_SYSTEM, "%s: %s", argv[0], strerror(error));
    }
    memcpy(child->input, ends[INPUT], sizeof child->input);
    child->output = ends[OUTPUT][0];
    child->errors = ends[ERRORS][0];
    child->lifeline = ends[LIFELINE][1];
    child->exited = false;
    fcntl(child->input[1], F_SETFL, O_NONBLOCK);
    fcntl(child->output, F_SETFL, O_NONBLOCK);
    fcntl(child->errors, F_SETFL, O_NONBLOCK);
    eep_buffer_clear(&child->unsent);
    eep_buffer_clear(&child->received);
    eep_buffer_clear(&child->error_tail);
    return true;
}

static void keep_last(eep_buffer *buffer, size_t size)
{
    if (buffer->size > size) {
        memmove(buffer->data, buffer->data + buffer->size - size, size + 1);
        buffer->size = size;
    }
}

/* Reads one block if there is one, and closes *fd at its end. */
static bool receive(int *fd, eep_buffer *into)
{
    char block[BLOCK_SIZE];
    ssize_t got = *fd < 0 ? 0 : read(*fd, block, sizeof block);
    if (got > 0) {
        eep_buffer_add(into, block, (size_t)got);
    } else if (got == 0 || (errno != EAGAIN && errno != EINTR)) {
        close_fd(fd);
    }
    return got > 0;
}

static void receive_errors(eep_child *child)
{
    receive(&child->errors, &child->error_tail);
    keep_last(&child->error_tail, TAIL_SIZE);
}

static void send_some(eep_child *child)
{
    ssize_t sent = child->unsent.size ? write(child->input[1], child->unsent.data, child->unsent.size) : 0;
    if (sent > 0) {
        keep_last(&child->unsent, child->unsent.size - (size_t)sent);
    }
}

/* Leaves it unreaped, so that its id cannot pass to another process before eep_child_stop. */
static bool has_exited(eep_child *child)
{
    siginfo_t info = {0};
    if (!child->exited && waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
        info.si_pid) {
        child->exited = true;
        child->status = info.si_status + (info.si_code == CLD_EXITED ? 0 : 128);
    }
    return child->exited;
}

eep_child_state eep_child_pump(eep_child *child, double seconds)
{
    double began = eep_seconds(CLOCK_MONOTONIC);
    send_some(child);
    struct pollfd fds[] = {
        {.fd = child->output, .events = POLLIN},
        {.fd = child->errors, .events = POLLIN},
        {.fd = child->unsent.size ? child->input[1] : -1, .events = POLLOUT},
    };
    struct timespec wait = {.tv_nsec = (long)(EEP_MIN(seconds, longest_wait) * 1e9)};
    ppoll(fds, EEP_COUNT(fds), &wait, NULL);
    if (fds[1].revents) {
        receive_errors(child);
    }
    /* Something that it left behind may hold its output open. */
    bool exited = !fds[0].revents && has_exited(child);
    bool received = (fds[0].revents || exited) && receive(&child->output, &child->received);
    /* A wait that took far longer than asked means that this process was suspended, which is not the child's
     * fault. */
    double passed = eep_seconds(CLOCK_MONOTONIC) - began;
    child->time_left -= EEP_MIN(passed, 2 * longest_wait);
    if (child->output < 0 || (exited && !received)) {
        return EEP_CHILD_ENDED;
    }
    return child->time_left > 0 || (received && child->time_left > -longest_wait) ? EEP_CHILD_BUSY
                                                                                  : EEP_CHILD_LATE;
}

bool eep_child_has_read(const eep_child *child)
{
    int unread = 0;
    return !child->unsent.size && ioctl(child->input[0], FIONREAD, &unread) == 0 && unread == 0;
}

void eep_child_stop(eep_child *child, double seconds)
{
    if (!child->pid) {
        return;
    }
    double deadline = eep_seconds(CLOCK_MONOTONIC) + seconds;
    if (seconds > 0) {
        close_fd(&child->input[1]);
    }
    while (!has_exited(child) && eep_seconds(CLOCK_MONOTONIC) < deadline) {
        poll(&(struct pollfd){.fd = child->errors, .events = POLLIN}, 1, 1);
        receive_errors(child);
    }
    kill_and_reap(-child->guard, child->guard);
    kill(-child->pid, SIGKILL); /* the group that it may have made for itself, as timeout(1) does */
    kill_and_reap(child->pid, child->pid);
    receive_errors(child);
    child->pid = 0;
    close_fd(&child->input[0]);
    close_fd(&child->input[1]);
    close_fd(&child->output);
    close_fd(&child->errors);
    close_fd(&child->lifeline);
}

void eep_child_errors(const eep_child *child, eep_buffer *out)
{
    eep_buffer_printable(out, eep_buffer_text(&child->error_tail), child->error_tail.size);
}

void eep_child_free(eep_child *child)
{
    eep_child_stop(child, 0);
    eep_buffer_free(&child->unsent);
    eep_buffer_free(&child->received);
    eep_buffer_free(&child->error_tail);
}
