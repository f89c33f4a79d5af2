/* A bisection as text and as JSON. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "bisect/bisect.h"

enum {
    DIFFERENCES_SHOWN = 3,
    FUNCTIONS_SHOWN = 20,
};

static eep_log_wording wording_of(const eep_bisection *b, size_t context)
{
    return (eep_log_wording){.a = b->original_traced ? "original" : NULL,
                             .b = b->port_traced ? "port" : NULL,
                             .call = "draw",
                             .context = context,
                             .rows = FUNCTIONS_SHOWN};
}

/* Draws that differ are a mismatch even where they happen to leave the same values. */
static const char *verdict_of(const eep_bisection *b)
{
    return eep_verdict_name(b->diagnosis.cause ? EEP_MISMATCHED : b->result.verdict);
}

static void add_line(eep_buffer *out, const char *lead, const char *text)
{
    eep_buffer_puts(out, lead);
    eep_buffer_printable(out, text, strlen(text));
    eep_buffer_puts(out, "\n");
}

static void print_verdict(const eep_bisection *b, const eep_sides *sides, eep_buffer *out)
{
    const eep_result *result = &b->result;
    eep_buffer_printf(out, "%s: %s\n", result->text, verdict_of(b));
    eep_buffer_printf(out, "  disc: %s; float model: %s\n", sides->opened.name,
                      eep_fpu_name(sides->setup.fpu));
    if (result->verdict == EEP_HELD) {
        eep_buffer_puts(out, "  its invariants hold; nothing was compared\n");
    } else if (result->verdict == EEP_MATCHED && b->diagnosis.cause) {
        eep_buffer_puts(out, "  every field is equal, but the draws are not\n");
    }
    for (size_t i = 0; i < result->differences.count && i < DIFFERENCES_SHOWN; i++) {
        add_line(out, "  ", result->differences.items[i].text);
    }
    if (result->differences.count > DIFFERENCES_SHOWN) {
        eep_buffer_printf(out, "  and %zu more\n", result->differences.count - DIFFERENCES_SHOWN);
    }
    if (result->message && result->verdict != EEP_MISMATCHED) {
        add_line(out, "  ", result->message);
    } else if (result->message && strchr(result->message, '\n')) { /* a difference has its first line */
        add_line(out, "", strchr(result->message, '\n') + 1);
    }
    if (result->port_errors) {
        add_line(out, "\nThe end of the port's standard error:\n", result->port_errors);
    }
}

static void print_writer(const eep_bisection *b, eep_buffer *out)
{
    const eep_writer *w = &b->writer;
    eep_buffer_printf(out, "\nThe original last wrote %s in %s", w->element, w->store.function);
    if (b->original_traced) {
        eep_buffer_printf(out, ", after %zu draws", w->draws);
    }
    eep_buffer_printf(out, ":\n  0x%08" PRIx32 "  %s    with %s\n  %s\n", w->store.pc, w->store.text,
                      w->store.operands, w->stack);
    if (w->computed.pc) {
        eep_buffer_printf(out, "The value was computed in %s:\n  0x%08" PRIx32 "  %s\n", w->computed.function,
                          w->computed.pc, w->computed.text);
    }
}

static void print_draws(const eep_bisection *b, size_t context, eep_buffer *out)
{
    eep_log_wording wording = wording_of(b, context);
    if (b->original_traced && b->port_traced) {
        eep_buffer_puts(out, "\n");
        eep_log_diff_print(&b->draws, &wording, out);
        if (eep_log_diff_wrong_path(&b->draws, &wording, out)) {
            eep_buffer_puts(out, "\n");
        }
    }
    if (b->draws.function_count) {
        eep_buffer_puts(out, "\n");
        eep_log_diff_print_table(&b->draws, &wording, out);
    }
}

void eep_bisection_print(const eep_bisection *bisection, const eep_sides *sides, size_t context,
                         eep_buffer *out)
{
    const eep_diagnosis *d = &bisection->diagnosis;
    eep_buffer text = {0};
    print_verdict(bisection, sides, &text);
    if (d->cause) {
        eep_buffer_printf(&text, "\nCause: %s%s%s\n  %s\n", eep_cause_name(d->cause),
                          !*d->function                   ? ""
                          : d->cause == EEP_CAUSE_UNKNOWN ? "; look at "
                                                          : ", in ",
                          d->function, d->explanation);
    }
    if (bisection->writer.store.pc) {
        print_writer(bisection, &text);
    }
    print_draws(bisection, context, &text);
    if (bisection->notes.size) {
        eep_buffer_printf(&text, "\n%s", bisection->notes.data);
    }
    /* Names come from the disc and from the port. */
    eep_buffer_printable(out, text.data, text.size);
    eep_buffer_free(&text);
}

static json_t *text_or_null(const char *text)
{
    return eep_json_text(text && *text ? text : NULL);
}

static json_t *instruction_json(const eep_instruction *instruction)
{
    char pc[11];
    snprintf(pc, sizeof pc, "0x%08" PRIx32, instruction->pc);
    return instruction->pc
               ? json_pack("{s:s, s:o, s:o}", "pc", pc, "function", eep_json_text(instruction->function),
                           "instruction", eep_json_text(instruction->text))
               : json_null();
}

static json_t *writer_json(const eep_writer *w)
{
    json_t *object = instruction_json(&w->store);
    if (w->store.pc) {
        json_object_update_new(
            object, json_pack("{s:o, s:o, s:o, s:o, s:o}", "operands", eep_json_text(w->store.operands),
                              "stack", eep_json_text(w->stack), "element", eep_json_text(w->element), "draws",
                              eep_index_json(w->draws), "computed", instruction_json(&w->computed)));
    }
    return object;
}

static json_t *notes_json(const eep_buffer *notes)
{
    json_t *array = json_array();
    for (eep_lines lines = eep_lines_of(eep_buffer_text(notes), notes->size); eep_lines_next(&lines);) {
        char *note = eep_format("%.*s", (int)lines.length, lines.line);
        json_array_append_new(array, eep_json_text(note));
        free(note);
    }
    return array;
}

json_t *eep_bisection_json(const eep_bisection *bisection, const eep_sides *sides, size_t context)
{
    const eep_result *result = &bisection->result;
    const eep_diagnosis *d = &bisection->diagnosis;
    json_t *differences = json_array();
    for (size_t i = 0; i < result->differences.count; i++) {
        json_array_append_new(differences, eep_json_text(result->differences.items[i].text));
    }
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"case", eep_json_text(result->text)},
        {"disc", eep_json_text(sides->opened.name)},
        {"fpu", json_string(eep_fpu_name(sides->setup.fpu))},
        {"verdict", json_string(verdict_of(bisection))},
        {"cause", eep_json_text(eep_cause_name(d->cause))},
        {"function", text_or_null(d->function)},
        {"explanation", text_or_null(d->explanation)},
        {"first_draw", eep_index_json(bisection->draws.first)},
        {"first_field", eep_json_text(result->differences.count ? result->differences.items[0].field : NULL)},
        {"differences", differences},
        {"message", eep_json_text(result->message)},
        {"writer", writer_json(&bisection->writer)},
        {"notes", notes_json(&bisection->notes)},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < EEP_COUNT(members); i++) {
        json_object_set_new(object, members[i].key, members[i].value);
    }
    eep_log_wording wording = wording_of(bisection, context);
    eep_log_diff_json(&bisection->draws, &wording, object);
    return object;
}
