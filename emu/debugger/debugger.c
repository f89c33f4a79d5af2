#include "emu/debugger/session.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/memory.h"

/* As GDB numbers them, whatever the host does. */
enum {
    SIGNAL_INTERRUPT = 2,
    SIGNAL_ILLEGAL = 4,
    SIGNAL_TRAP = 5,
    SIGNAL_ABORT = 6,
    SIGNAL_ARITHMETIC = 8,
    SIGNAL_BUS = 10,
    SIGNAL_SEGMENTATION = 11,
    SIGNAL_TIME_LIMIT = 24,
};

enum {
    POLLING_GAP = 1 << 16 /* instructions between two looks for Ctrl-C */
};

eep_debugger *eep_debugger_over(int input, int output)
{
    eep_debugger *d = eep_alloc(1, sizeof *d);
    d->connection = (eep_connection){.listener = -1, .input = input, .output = output};
    d->symbol_file = -1;
    return d;
}

eep_debugger *eep_debugger_listen(uint16_t *port, eep_error *err)
{
    eep_debugger *d = eep_debugger_over(-1, -1);
    if (!eep_connection_listen(&d->connection, port, err)) {
        eep_debugger_close(d, 0);
        return NULL;
    }
    return d;
}

void eep_debugger_add_function(eep_debugger *d, const char *name, uint32_t address, uint32_t size)
{
    d->added = eep_grow(d->added, &d->added_capacity, d->added_count + 1, sizeof *d->added);
    d->added[d->added_count++] = (eep_symbol){NULL, eep_strdup(name), address, size, EEP_SYMBOL_FUNCTION};
}

void eep_debugger_use_executable(eep_debugger *d, const char *path)
{
    d->executable = realpath(path, NULL);
}

static bool is_running(const eep_debugger *d)
{
    return d->order == EEP_CONTINUE || d->order == EEP_STEP;
}

/* Tells GDB of d->stop_reply, and serves it until it lets the machine go. */
static void stop(eep_debugger *d)
{
    eep_buffer request = {0};
    eep_buffer reply = {0};
    if (is_running(d)) {
        eep_connection_send(&d->connection, d->stop_reply);
    }
    for (d->order = EEP_STAY; d->order == EEP_STAY; eep_buffer_clear(&reply)) {
        d->order = eep_connection_receive(&d->connection, &request)
                       ? eep_answer_request(d, eep_buffer_text(&request), &reply)
                       : EEP_KILL;
        if (d->order == EEP_STAY || d->order == EEP_DETACH) {
            eep_connection_send(&d->connection, d->order == EEP_DETACH ? "OK" : eep_buffer_text(&reply));
        }
    }
    eep_buffer_free(&request);
    eep_buffer_free(&reply);
    d->resumed_at = d->m->instructions;
    d->is_interrupted = false;
    d->m->debugger = d->order == EEP_DETACH ? NULL : d->m->debugger;
}

static void stop_with(eep_debugger *d, unsigned signal)
{
    snprintf(d->stop_reply, sizeof d->stop_reply, "T%02x", signal);
    stop(d);
}

static unsigned signal_of(const char *cause)
{
    static const struct {
        const char *words;
        unsigned signal;
    } signals[] = {
        {"misaligned", SIGNAL_BUS},     {"overflow", SIGNAL_ARITHMETIC},
        {"by zero", SIGNAL_ARITHMETIC}, {"unknown instruction", SIGNAL_ILLEGAL},
        {"budget", SIGNAL_TIME_LIMIT},  {" 0x", SIGNAL_SEGMENTATION},
        {"stack", SIGNAL_SEGMENTATION}, {"trap", SIGNAL_TRAP},
        {"break", SIGNAL_TRAP},
    };
    for (size_t i = 0; i < EEP_COUNT(signals); i++) {
        if (strstr(cause, signals[i].words)) {
            return signals[i].signal;
        }
    }
    return SIGNAL_ABORT;
}

void eep_debugger_show_fault(eep_debugger *d, const char *cause)
{
    if (d->order == EEP_DETACH || d->order == EEP_KILL) {
        return;
    }
    if (is_running(d)) {
        eep_buffer output = {0};
        eep_buffer_puts(&output, "O");
        eep_add_hex(&output, cause, strlen(cause));
        eep_add_hex(&output, "\n", 1);
        eep_connection_send(&d->connection, output.data);
        eep_buffer_free(&output);
    }
    d->fault = signal_of(cause);
    stop_with(d, d->fault);
}

/* What the instruction at the pc is about to load or store. */
static eep_hit next_access(eep_machine *m)
{
    uint32_t offset = 0;
    uint32_t word = eep_locate_code(m->pc, &offset) ? word_at(m, offset) : 0;
    const eep_instruction *row = eep_decode_cached(m, word);
    uint32_t size = row && row->operands[1] == MEMORY ? row->traits >> BYTES_SHIFT : 0;
    if (!size) {
        return (eep_hit){0};
    }
    uint32_t address = rs32(m, word) + (uint32_t)field_signed(word);
    return (eep_hit){.address = address & ~(size - 1),
                     .size = size,
                     .access = row->traits & STORE ? EEP_ACCESS_WRITE : EEP_ACCESS_READ};
}

static bool touches(const eep_hit *access, const eep_point *point)
{
    uint32_t theirs = 0;
    uint32_t ours = 0;
    return point->kind != (access->access == EEP_ACCESS_WRITE ? EEP_POINT_READ : EEP_POINT_WRITE) &&
           access->size && eep_locate(access->address, 1, &theirs) && eep_locate(point->address, 1, &ours) &&
           theirs < (uint64_t)ours + point->size && ours < theirs + access->size;
}

/* As on a real MIPS, a watchpoint stops before the access. GDB then steps over it, and shows the change. */
static void stop_at_watchpoint(eep_debugger *d)
{
    static const char *const reasons[] = {
        [EEP_POINT_WRITE] = "watch", [EEP_POINT_READ] = "rwatch", [EEP_POINT_ACCESS] = "awatch"};
    eep_hit access = d->point_count ? next_access(d->m) : (eep_hit){0};
    for (const eep_point *point = d->points; point < d->points + d->point_count; point++) {
        if (reasons[point->kind] && touches(&access, point)) {
            snprintf(d->stop_reply, sizeof d->stop_reply, "T%02x%s:%" PRIx32 ";", SIGNAL_TRAP,
                     reasons[point->kind], point->address);
            stop(d);
            return;
        }
    }
}

static bool is_at_breakpoint(const eep_debugger *d)
{
    for (const eep_point *point = d->points; point < d->points + d->point_count; point++) {
        if (point->kind <= EEP_POINT_HARDWARE_BREAK && point->address == d->m->pc) {
            return true;
        }
    }
    return false;
}

/* A branch and its delay slot are one step. */
static void before_instruction(eep_debugger *d)
{
    eep_machine *m = d->m;
    uint32_t pc = m->pc;
    bool is_between_steps = m->branch.flow == FLOW_NONE;
    d->fault = 0;
    d->is_interrupted |=
        is_running(d) && m->instructions % POLLING_GAP == 0 && eep_connection_interrupts(&d->connection);
    if (d->order == EEP_STAY || is_at_breakpoint(d) ||
        (is_between_steps && d->order == EEP_STEP && m->instructions > d->resumed_at)) {
        stop_with(d, SIGNAL_TRAP);
    } else if (is_between_steps && d->is_interrupted) {
        stop_with(d, SIGNAL_INTERRUPT);
    }
    if (is_running(d) && m->pc == pc) {
        stop_at_watchpoint(d);
    }
}

static void look(eep_machine *m, void *data)
{
    eep_debugger *d = data;
    if (m->failed) {
        eep_debugger_show_fault(d, m->failure.cause);
    } else if (d->order != EEP_KILL) {
        before_instruction(d);
    }
    if (d->order == EEP_KILL) {
        eep_machine_fail(m, "ended by the debugger");
    }
}

void eep_debugger_attach(eep_debugger *d, eep_machine *m, uint64_t instructions)
{
    d->m = m;
    m->debugger = look;
    m->debugger_data = d;
    m->debugged_from = m->instructions + EEP_MIN(instructions, UINT64_MAX - m->instructions);
}

bool eep_debugger_leave(eep_debugger *d)
{
    if (d->m) {
        d->m->debugger = NULL;
        d->m = NULL;
    }
    return d->order != EEP_KILL;
}

bool eep_debugger_close(eep_debugger *d, int exit_status)
{
    bool has_stopped = d->order != EEP_STAY;
    if (is_running(d)) {
        snprintf(d->stop_reply, sizeof d->stop_reply, "%c%02x", d->fault ? 'X' : 'W',
                 d->fault ? d->fault : (unsigned)exit_status & 0xFF);
        eep_connection_send(&d->connection, d->stop_reply);
    }
    eep_debugger_leave(d);
    eep_connection_close(&d->connection);
    if (d->symbol_file >= 0) {
        close(d->symbol_file);
    }
    while (d->added_count) {
        free((void *)d->added[--d->added_count].readable);
    }
    free(d->added);
    free(d->executable);
    free(d);
    return has_stopped;
}
