/* A port that is a library: eeparity's end of the exchange with its host. The library may have overwritten
 * the host's memory, so nothing in a frame is trusted. */
#include "bridge/process_state.h"

#include <string.h>

#include "base/memory.h"
#include "bridge/host.h"

typedef struct {
    eep_frame head;
    const char *text, *data;
} received_frame;

static bool garbled(eep_snapshot *out)
{
    return eep_process_fail(out, "the port sent a bad reply",
                            "has it written to memory or a file not its own?");
}

static bool receive_until(eep_port_process *port, size_t size, bool traced, eep_snapshot *out)
{
    while (port->child.received.size < size) {
        if (!eep_process_receive(port, traced, out)) {
            return false;
        }
    }
    return true;
}

/* Gives the frame at *at, and moves that past it. */
static bool next_frame(eep_port_process *port, bool traced, size_t *at, received_frame *frame,
                       eep_snapshot *out)
{
    eep_frame *head = &frame->head;
    if (!receive_until(port, *at + sizeof *head, traced, out)) {
        return false;
    }
    memcpy(head, port->child.received.data + *at, sizeof *head);
    if (head->tag < EEP_FRAME_LOADED || head->tag > EEP_FRAME_OUTCOME || !head->text_size ||
        head->data_size > INT32_MAX) {
        garbled(out);
        return false;
    }
    size_t text = *at + sizeof *head;
    *at = text + head->text_size + head->data_size;
    if (!receive_until(port, *at, traced, out)) {
        return false;
    }
    frame->text = port->child.received.data + text;
    frame->data = frame->text + head->text_size;
    return frame->data[-1] == '\0' || garbled(out);
}

bool eep_process_load_library(eep_port_process *port, eep_snapshot *out)
{
    const eep_port_spec *spec = &port->spec;
    size_t at = 0;
    received_frame frame;
    if (!eep_process_start(port, (const char *[]){spec->host, "host", "--", spec->library, NULL}, out)) {
        return false;
    }
    /* Loading is not a case, and a time limit that suits cases may be too short for it. */
    port->child.time_left = EEP_MAX(spec->time_limit, 5);
    if (!next_frame(port, false, &at, &frame, out)) {
        return false;
    }
    if (frame.head.tag != EEP_FRAME_LOADED) {
        return eep_process_fail(out, "the port could not be loaded", "%s", frame.text);
    }
    eep_buffer_clear(&port->version);
    eep_buffer_printable(&port->version, frame.text, strlen(frame.text));
    return true;
}

static void send_tables(eep_port_process *port)
{
    char *tables = port->spec.tables ? port->spec.tables(port->spec.game) : NULL;
    eep_frame frame = {.tag = EEP_FRAME_TABLES, .data_size = tables ? strlen(tables) : 0};
    eep_buffer_add(&port->child.unsent, &frame, sizeof frame);
    eep_buffer_add(&port->child.unsent, tables, frame.data_size);
    free(tables);
}

static bool add_field(const eep_kind *kind, const received_frame *frame, eep_snapshot *out)
{
    size_t size = frame->head.data_size;
    eep_type type = (eep_type)frame->head.number;
    if (frame->head.number > EEP_U64 || (type == EEP_TEXT && size && frame->data[size - 1])) {
        return garbled(out);
    }
    bool wanted = !kind->fields->name || eep_field_def_find(kind->fields, frame->text);
    if (wanted && type != EEP_TEXT) {
        eep_snapshot_add(out, frame->text, type, frame->data, size / eep_type_size(type), 0);
    } else if (wanted) {
        eep_field *field = eep_snapshot_field(out, frame->text, type);
        for (size_t at = 0; at < size; at += strlen(frame->data + at) + 1) {
            eep_field_add_text(field, frame->data + at);
        }
    }
    return true;
}

static bool take_frame(eep_port_process *port, const eep_resolved_case *resolved, const received_frame *frame,
                       eep_trace *trace, eep_snapshot *out)
{
    switch (frame->head.tag) {
    case EEP_FRAME_TABLES:
        send_tables(port);
        return true;
    case EEP_FRAME_FIELD:
        return add_field(resolved->kind, frame, out);
    case EEP_FRAME_DRAW:
        eep_trace_draw(trace, frame->head.number, frame->text);
        return true;
    case EEP_FRAME_OUTCOME:
        if (frame->head.number > EEP_UNSUPPORTED) {
            return garbled(out);
        }
        if (frame->head.number != EEP_OK) {
            eep_process_outcome(out, (eep_outcome)frame->head.number, frame->text);
        }
        return true;
    default:
        return garbled(out);
    }
}

bool eep_process_run_library(eep_port_process *port, const eep_resolved_case *resolved, eep_trace *trace,
                             eep_snapshot *out)
{
    eep_child *child = &port->child;
    if (!child->pid && !eep_process_load_library(port, out)) {
        out->halted = true; /* it did load before the run */
        return false;
    }
    eep_buffer_clear(&child->received);
    eep_buffer_clear(&child->error_tail);
    child->time_left = port->spec.time_limit;
    eep_host_request request = {.params = resolved->params, .fpu = port->spec.fpu, .trace = trace != NULL};
    memcpy(request.text, resolved->text, sizeof request.text);
    eep_buffer_add(&child->unsent, &request, sizeof request);

    size_t at = 0;
    received_frame frame = {0};
    while (frame.head.tag != EEP_FRAME_OUTCOME) {
        if (!next_frame(port, trace != NULL, &at, &frame, out) ||
            !take_frame(port, resolved, &frame, trace, out)) {
            return false;
        }
    }
    return at == child->received.size || garbled(out);
}
