#include "bridge/process_state.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sysexits.h>

#include "base/memory.h"

enum {
    NOT_EXECUTABLE = 126,
    NOT_FOUND = 127,
    SIGNALLED = 128,
    LAST_SIGNAL = 64
};

/* Seconds in which a port whose input has ended can write its profile or its coverage. */
static const double time_to_exit = 1;

eep_port_process *eep_process_create(const eep_port_spec *spec)
{
    eep_port_process *port = eep_alloc(1, sizeof *port);
    port->spec = *spec;
    return port;
}

void eep_process_destroy(eep_port_process *port)
{
    if (port) {
        eep_child_stop(&port->child, time_to_exit);
        eep_child_free(&port->child);
        eep_buffer_free(&port->errors);
        eep_buffer_free(&port->version);
        free(port);
    }
}

bool eep_process_fail(eep_snapshot *out, const char *summary, const char *format, ...)
{
    char details[1536];
    va_list args;
    va_start(args, format);
    vsnprintf(details, sizeof details, format, args);
    va_end(args);
    eep_snapshot_clear(out);
    eep_snapshot_fail(out, EEP_FAULT, "%s\n%s", summary, details);
    return false;
}

bool eep_process_halt(eep_snapshot *out, const char *format, ...)
{
    char reason[512];
    va_list args;
    va_start(args, format);
    vsnprintf(reason, sizeof reason, format, args);
    va_end(args);
    eep_snapshot_halt(out, reason);
    return false;
}

void eep_process_outcome(eep_snapshot *out, eep_outcome outcome, const char *message)
{
    static const char *const summaries[] = {
        [EEP_HANG] = "the port says that it would never return",
        [EEP_FAULT] = "the port reported a fault",
        [EEP_UNSUPPORTED] = "the port does not support this case",
    };
    eep_snapshot_fail(out, outcome, "%s%s%s", summaries[outcome], *message ? "\n" : "", message);
}

bool eep_process_start(eep_port_process *port, const char *const *argv, eep_snapshot *out)
{
    eep_error err;
    port->child.time_left = port->spec.time_limit;
    port->fresh = true;
    return eep_child_start(&port->child, argv, &err) ||
           eep_process_halt(out,
                            "the port could not be started: %s; a lower -j needs fewer processes and files",
                            err.message);
}

static bool ended(eep_port_process *port, eep_snapshot *out)
{
    bool began = !port->fresh || eep_child_has_read(&port->child);
    eep_child_stop(&port->child, time_to_exit);
    int status = port->child.status;
    if (!port->child.exited) {
        return eep_process_fail(out, "the port closed its output", "it did not reply, and did not exit");
    }
    port->died = true;
    if (status == EX_OSERR || status == SIGNALLED + SIGXFSZ || status == SIGNALLED + SIGXCPU) {
        return eep_process_halt(out, "the port met a limit of the host (exit status %d)", status);
    }
    if (!began) {
        return eep_process_halt(
            out,
            "the port %s (status %d) before it had read a case. A port reads each "
            "request, and answers \"unsupported\" to kinds that it lacks; --kind leaves those out",
            status == NOT_FOUND        ? "was not found"
            : status == NOT_EXECUTABLE ? "is not executable"
                                       : "ended",
            status);
    }
    int signal = status - SIGNALLED;
    port->killed_by =
        signal == SIGTERM || signal == SIGKILL || signal == SIGINT || signal == SIGHUP ? signal : 0;
    if (status > SIGNALLED && status <= SIGNALLED + LAST_SIGNAL) {
        return eep_process_fail(out, "the port crashed", "signal %d (%s)", status - SIGNALLED,
                                strsignal(status - SIGNALLED));
    }
    return eep_process_fail(out, "the port exited without a reply", "exit status %d", status);
}

static const char *why_late(const eep_port_process *port)
{
    if (!port->spec.command) {
        return "";
    }
    if (!eep_child_has_read(&port->child)) {
        return "; it has not read the request";
    }
    return port->child.received.size ? "; what it wrote does not end in a newline"
                                     : "; does it flush its output after each reply?";
}

bool eep_process_receive(eep_port_process *port, bool traced, eep_snapshot *out)
{
    eep_child *child = &port->child;
    size_t limit = traced ? EEP_TRACED_REPLY_LIMIT : EEP_REPLY_LIMIT;
    size_t before = child->received.size;
    if (before > limit) {
        return eep_process_fail(out, "the port flooded its output", "more than %zu MB for one case",
                                limit >> 20);
    }
    while (child->received.size == before) {
        if (port->abandon && *port->abandon) {
            return eep_process_fail(out, "the port was stopped", "the run has ended");
        }
        eep_child_state state = eep_child_pump(child, 1);
        if (state == EEP_CHILD_ENDED) {
            return ended(port, out);
        }
        if (state == EEP_CHILD_LATE) {
            return eep_process_fail(out, "the port timed out", "no reply within the time limit of %g s%s",
                                    port->spec.time_limit, why_late(port));
        }
    }
    return true;
}

static void attempt(eep_port_process *port, const eep_resolved_case *resolved, eep_trace *trace,
                    eep_snapshot *out)
{
    port->killed_by = 0;
    port->died = false;
    bool usable = port->spec.command ? eep_process_run_command(port, resolved, trace, out)
                                     : eep_process_run_library(port, resolved, trace, out);
    port->fresh = false;
    if (!usable) {
        eep_child_stop(&port->child, 0);
    }
    eep_buffer_clear(&port->errors);
    eep_child_errors(&port->child, &port->errors);
}

/* By the system's own words for it, which most languages print as they die. */
static bool ran_short(const char *errors)
{
    const char *const signs[] = {strerror(ENOMEM), strerror(EMFILE),       strerror(ENOSPC),
                                 strerror(EFBIG),  strerror(EDQUOT),       "MemoryError",
                                 "std::bad_alloc", "memory allocation of", "out of memory"};
    for (size_t i = 0; i < EEP_COUNT(signs); i++) {
        if (strcasestr(errors, signs[i])) {
            return true;
        }
    }
    return false;
}

/* Some signals come from a scheduler, a user or the kernel's lack of memory. Such a death is the port's own
 * only if the case brings it about again. */
void eep_process_run(eep_port_process *port, const eep_resolved_case *resolved, eep_trace *trace,
                     eep_snapshot *out)
{
    attempt(port, resolved, trace, out);
    int signal = port->killed_by;
    if (signal) {
        eep_snapshot_clear(out);
        attempt(port, resolved, trace, out);
        if (port->killed_by != signal) {
            eep_process_halt(out, "the port was killed from outside, by signal %d (%s)", signal,
                             strsignal(signal));
        }
    }
    if (port->died && ran_short(eep_buffer_text(&port->errors))) {
        eep_process_halt(out, "the port ran short of memory, disk or descriptors");
    }
    if (out->halted && port->errors.size) {
        const char *errors = port->errors.data;
        eep_buffer_printf(&out->message, "\nThe port wrote:\n%s",
                          errors + port->errors.size - EEP_MIN(port->errors.size, 600));
    }
}

bool eep_process_verify(const eep_port_spec *spec, eep_error *err)
{
    const char *command = spec->command;
    if (command) {
        return command[strspn(command, " \t\n")] ||
               eep_fail(err, EEP_BAD_INPUT, "the port's command is empty");
    }
    if (!spec->library) {
        return true;
    }
    eep_port_process *port = eep_process_create(spec);
    eep_snapshot *failure = eep_snapshot_create();
    bool loaded = eep_process_load_library(port, failure);
    if (!loaded) {
        eep_child_stop(&port->child, 0);
        eep_child_errors(&port->child, &port->errors);
        eep_fail(err, EEP_BAD_INPUT, "%s: %s", spec->library, eep_snapshot_message(failure));
        char *newline = strchr(err->message, '\n');
        if (newline) {
            *newline = '\0';
            eep_fail(err, EEP_BAD_INPUT, "%s: %s%s%s", err->message, newline + 1,
                     port->errors.size ? "\n" : "", eep_buffer_text(&port->errors));
        }
    }
    eep_snapshot_destroy(failure);
    eep_process_destroy(port);
    return loaded;
}

bool eep_process_is_used(const eep_port_process *port)
{
    return port->child.pid != 0;
}

void eep_process_restart(eep_port_process *port)
{
    eep_child_stop(&port->child, time_to_exit);
}

void eep_process_heed(eep_port_process *port, const _Atomic bool *abandon)
{
    port->abandon = abandon;
}

const char *eep_process_errors(const eep_port_process *port)
{
    return eep_buffer_text(&port->errors);
}

const char *eep_process_version(const eep_port_process *port)
{
    return eep_buffer_text(&port->version);
}
