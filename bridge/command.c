/* A port that is a command: one line of JSON each way, and never a line more. */
#include "bridge/process_state.h"

#include <string.h>

#include "bridge/json_reader.h"
#include "bridge/params.h"

/* Seconds to wait for a second line. A port that always writes one shows it on its first reply. */
static const double first_reply_pause = 0.03;

static void write_request(const eep_port_process *port, const eep_resolved_case *resolved, bool traced,
                          eep_buffer *request)
{
    eep_json_append(request, json_pack("{so ss ss sb so}", "case", eep_json_text(resolved->text), "kind",
                                       resolved->kind->name, "fpu", eep_fpu_name(port->spec.fpu), "trace",
                                       traced, "params", eep_params_json(resolved)));
    eep_buffer_puts(request, "\n");
}

/* Where the first thing other than white space was received, from `from` on; the size if nowhere. */
static size_t first_mark(const eep_buffer *received, size_t from)
{
    return from + strspn(eep_buffer_text(received) + from, " \t\r\n");
}

/* Replies carry no number, so a late line from the last case would pass for the answer to the next. A port
 * that reads again is done with the last case, though: it gets the first byte of the request, and the rest
 * only if it takes that byte in silence. This also finds a port that has exited since, at no case's cost. */
static bool takes_first_byte(eep_port_process *port, const eep_buffer *request)
{
    eep_child *child = &port->child;
    child->time_left = port->spec.time_limit;
    eep_buffer_add(&child->unsent, request->data, 1);
    double pause = 0;
    for (bool taken = false; !taken; pause = pause * 1.25 + 10e-6) {
        taken = eep_child_has_read(child);
        eep_buffer_clear(&child->received);
        if (eep_child_pump(child, taken ? 0 : pause) != EEP_CHILD_BUSY ||
            first_mark(&child->received, 0) < child->received.size) {
            return false;
        }
    }
    eep_buffer_clear(&child->error_tail);
    child->time_left = port->spec.time_limit;
    return true;
}

/* Finds the first line that is not blank, from *start to *end. */
static bool receive_line(eep_port_process *port, bool traced, size_t *start, size_t *end, eep_snapshot *out)
{
    const eep_buffer *received = &port->child.received;
    for (*start = *end = 0; eep_process_receive(port, traced, out); *end = received->size) {
        *start = first_mark(received, *start);
        *end = *start > *end ? *start : *end;
        const char *newline = memchr(received->data + *end, '\n', received->size - *end);
        if (newline) {
            *end = (size_t)(newline - received->data);
            return true;
        }
    }
    /* A port that exits well may leave out its last newline. */
    if (!port->child.pid && port->child.exited && port->child.status == 0 && *start < *end) {
        eep_snapshot_clear(out);
        return true;
    }
    return false;
}

static bool nothing_follows(eep_child *child, size_t end, double pause, eep_snapshot *out)
{
    if (child->pid) {
        child->time_left = pause;
        while (eep_child_pump(child, child->time_left) == EEP_CHILD_BUSY && child->time_left > 0 &&
               first_mark(&child->received, end) == child->received.size) {
        }
    }
    const eep_buffer *received = &child->received;
    eep_json_span rest = {received->data + first_mark(received, end), received->data + received->size};
    char shown[128];
    return rest.at == rest.end ||
           eep_process_fail(out, "the port wrote more than one line",
                            "anything but the reply belongs on standard error; after the reply came: %s",
                            eep_json_excerpt(rest, shown));
}

bool eep_process_run_command(eep_port_process *port, const eep_resolved_case *resolved, eep_trace *trace,
                             eep_snapshot *out)
{
    eep_child *child = &port->child;
    eep_buffer request = {0};
    write_request(port, resolved, trace != NULL, &request);
    bool ok = true;
    bool running = child->pid && takes_first_byte(port, &request);
    if (!running) {
        eep_child_stop(child, 0);
        ok = eep_process_start(port, (const char *[]){"/bin/sh", "-c", port->spec.command, NULL}, out);
    }
    eep_buffer_puts(&child->unsent, request.data + running);
    eep_buffer_free(&request);

    size_t start = 0;
    size_t end = 0;
    return ok && receive_line(port, trace != NULL, &start, &end, out) &&
           eep_reply_parse(resolved, port->spec.filter, child->received.data + start, end - start, trace,
                           &port->version, out) &&
           nothing_follows(child, end, running ? 0 : first_reply_pause, out);
}
