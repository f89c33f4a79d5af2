#include "bridge/host.h"

#include <stdio.h>
#include <string.h>

#include <eeparity/port.h>

#include "base/memory.h"
#include "base/text.h"
#include "bridge/loader.h"
#include "bridge/process_state.h"
#include "diff/trace.h"

typedef struct {
    eep_request request; /* first, so that the port's pointer to it is one to the whole */
    FILE *input, *output;
    eep_host_request asked;
    eep_snapshot *snapshot;
    size_t added; /* bytes, which a port in an endless loop must not pile up */
    eep_trace *trace;
    char message[1024];
    char *tables;
    bool asked_for_tables;
} host;

static void put_frame(host *h, eep_frame_tag tag, const char *text, uint64_t number, const void *data,
                      size_t size)
{
    eep_frame frame = {tag, (uint32_t)strlen(text) + 1, number, size};
    fwrite(&frame, sizeof frame, 1, h->output);
    fwrite(text, frame.text_size, 1, h->output);
    if (size) {
        fwrite(data, size, 1, h->output);
    }
}

static const char *param_text(eep_request *request, const char *name)
{
    return eep_case_get(&((host *)request)->asked.params, name);
}

static int64_t param(eep_request *request, const char *name)
{
    const char *text = param_text(request, name);
    int64_t number = 0;
    uint64_t wide = 0;
    if (text && eep_parse_int(text, &number)) {
        return number;
    }
    if (!text || !eep_parse_uint(text, &wide)) {
        eep_snapshot_fail(((host *)request)->snapshot, EEP_FAULT, "it asked for the param \"%s\", which %s",
                          name, text ? "is no number" : "this case does not have");
    }
    return (int64_t)wide;
}

static const char *tables(eep_request *request)
{
    host *h = (host *)request;
    if (!h->asked_for_tables) {
        h->asked_for_tables = true;
        put_frame(h, EEP_FRAME_TABLES, "", 0, NULL, 0);
        fflush(h->output);
        eep_frame frame;
        if (fread(&frame, sizeof frame, 1, h->input) == 1 && frame.data_size) {
            h->tables = eep_alloc(frame.data_size + 1, 1);
            h->tables[fread(h->tables, 1, frame.data_size, h->input)] = '\0';
        }
    }
    return h->tables;
}

static void add(eep_request *request, const char *field, eep_type type, const void *first, size_t count,
                size_t stride)
{
    host *h = (host *)request;
    if ((unsigned)type > EEP_TEXT) {
        eep_snapshot_fail(h->snapshot, EEP_FAULT, "field %s has the unknown type %d", field, (int)type);
    } else if (count > (EEP_REPLY_LIMIT - h->added) / eep_type_size(type)) {
        eep_snapshot_fail(h->snapshot, EEP_FAULT, "field %s takes the reply past %d MB", field,
                          EEP_REPLY_LIMIT >> 20);
    } else {
        h->added += count * eep_type_size(type);
        eep_snapshot_add(h->snapshot, field, type, first, count, stride);
    }
}

static void add_int(eep_request *request, const char *field, int64_t value)
{
    add(request, field, EEP_I64, &value, 1, 0);
}

static void draw(eep_request *request, uint64_t bound, const char *function)
{
    eep_trace_draw(((host *)request)->trace, bound, function);
}

static void explain(eep_request *request, const char *message)
{
    host *h = (host *)request;
    snprintf(h->message, sizeof h->message, "%s", message ? message : "");
}

static void put_draws(host *h)
{
    for (size_t i = 0; i < h->trace->count; i++) {
        const char *function = eep_trace_function(h->trace, i);
        put_frame(h, EEP_FRAME_DRAW, function ? function : "", h->trace->draws[i].bound, NULL, 0);
    }
    if (h->trace->overflowed) {
        put_frame(h, EEP_FRAME_DRAW, "", 0, NULL, 0); /* overflows the other end's trace too */
    }
}

static void put_field(host *h, const eep_field *field)
{
    bool texts = field->type == EEP_TEXT;
    put_frame(h, EEP_FRAME_FIELD, field->name, field->type, texts ? (void *)field->texts.data : field->data,
              texts ? field->texts.size : field->count * eep_type_size(field->type));
}

static void answer(host *h, const eep_port *port)
{
    h->request = (eep_request){
        .text = h->asked.text,
        .kind = h->asked.params.kind,
        .fpu = eep_fpu_name((eep_fpu_model)h->asked.fpu),
        .trace = h->asked.trace,
        .param = param,
        .param_text = param_text,
        .tables = tables,
        .add = add,
        .add_int = add_int,
        .draw = draw,
        .explain = explain,
    };
    eep_snapshot_clear(h->snapshot);
    h->added = 0;
    h->message[0] = '\0';
    h->trace = h->asked.trace ? eep_trace_create() : NULL;
    eep_outcome outcome = port->run(&h->request);
    if ((unsigned)outcome > EEP_UNSUPPORTED) {
        eep_snapshot_fail(h->snapshot, EEP_FAULT, "it returned %d, which is no outcome", (int)outcome);
    }
    if (h->snapshot->outcome != EEP_OK && outcome != EEP_UNSUPPORTED) {
        outcome = EEP_FAULT;
        explain(&h->request, eep_snapshot_message(h->snapshot));
    }
    for (size_t i = 0; outcome == EEP_OK && i < h->snapshot->count; i++) {
        put_field(h, h->snapshot->fields[i]);
    }
    if (h->trace) {
        put_draws(h);
        eep_trace_destroy(h->trace);
    }
    put_frame(h, EEP_FRAME_OUTCOME, h->message, outcome, NULL, 0);
}

static bool check_port(const eep_port *port, eep_error *err)
{
    if (!port) {
        return eep_fail(err, EEP_BAD_INPUT, "eeparity_port returned NULL");
    }
    if (port->version != EEP_PORT_VERSION) {
        return eep_fail(err, EEP_BAD_INPUT, "it has interface version %u, and this eeparity has version %d",
                        port->version, EEP_PORT_VERSION);
    }
    if (port->build && strlen(port->build) > EEP_VERSION_LIMIT) {
        return eep_fail(err, EEP_BAD_INPUT, "its `build` is longer than %d bytes", EEP_VERSION_LIMIT);
    }
    return port->run || eep_fail(err, EEP_BAD_INPUT, "its `run` is NULL");
}

void eep_host_serve(const char *path, int input, int output)
{
    host h = {
        .input = fdopen(input, "rb"), .output = fdopen(output, "wb"), .snapshot = eep_snapshot_create()};
    if (!h.input || !h.output) {
        eep_out_of_memory();
    }
    char buffer[65536];
    setvbuf(h.output, buffer, _IOFBF, sizeof buffer);
    eep_error err;
    void *library = NULL;
    const eep_port *(*entry)(void) = NULL;
    bool found = eep_library_open(path, "eeparity_port", &library, (void *)&entry, &err);
    const eep_port *port = found ? entry() : NULL;
    if (found && check_port(port, &err) && port) {
        put_frame(&h, EEP_FRAME_LOADED, port->build ? port->build : "", 0, NULL, 0);
        while (fflush(h.output) == 0 && fread(&h.asked, sizeof h.asked, 1, h.input) == 1) {
            answer(&h, port);
        }
    } else {
        put_frame(&h, EEP_FRAME_REFUSED, err.message, 0, NULL, 0);
    }
    fclose(h.output);
    fclose(h.input);
    free(h.tables);
    eep_snapshot_destroy(h.snapshot);
}
