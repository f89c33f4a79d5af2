/* A bisection as text and as JSON. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <eeparity/debug.h>

#include "base/memory.h"
#include "base/text.h"
#include "bisect/bisect.h"
#include "emu/instructions/disasm.h"

enum {
    DIFFERENCES_SHOWN = 3,
    FITS_SHOWN = 5,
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
    char title[EEP_CASE_TEXT];
    if (eep_sides_title(sides, result->text, title)) {
        add_line(out, "  known as: ", title);
    }
    eep_buffer_printf(out, "  disc: %s; float model: %s\n", sides->opened.name,
                      eep_fpu_name(sides->setup.fpu));
    if (result->verdict == EEP_HELD) {
        eep_buffer_puts(out, "  its invariants hold; nothing was compared\n");
    } else if (result->verdict == EEP_MATCHED && b->diagnosis.cause) {
        eep_buffer_puts(out, b->diagnosis.cause == EEP_CAUSE_LEFT_OVER
                                 ? "  a freshly started port matches\n"
                                 : "  every field is equal, but the draws are not\n");
    }
    for (size_t i = 0; i < result->differences.count && i < DIFFERENCES_SHOWN; i++) {
        size_t n = i == 0 ? result->earliest : i - (i <= result->earliest);
        add_line(out, "  ", result->differences.items[n].text);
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

static void print_fits(const eep_bisection *b, const eep_sides *sides, eep_buffer *out)
{
    const eep_experiment *e = &b->experiment;
    if (!e->fit_count) {
        return;
    }
    if (!e->is_shown) {
        eep_buffer_puts(out, "  It may be chance, but the port behaves here as if ");
        eep_edits_phrase(e->fits, sides->opened.program, b->rng, out);
        eep_buffer_puts(out, ".\n");
    }
    eep_buffer_printf(out,
                      "  So edited, the original gives the port's whole result on %zu of %zu failing cases",
                      e->explained, e->failing);
    eep_buffer_printf(out, e->passing ? ", and spoils none of %zu passing ones.\n" : ".\n", e->passing);
    for (size_t i = 1; i < EEP_MIN(e->fit_count, FITS_SHOWN); i++) {
        eep_buffer_puts(out, i == 1 ? "  It does too if\n    " : "    ");
        eep_edits_phrase(&e->fits[i], sides->opened.program, b->rng, out);
        eep_buffer_puts(out, "\n");
    }
    if (e->fits_found > FITS_SHOWN) {
        eep_buffer_printf(out, "    and with %zu more edits\n", e->fits_found - FITS_SHOWN);
    }
}

static void print_shrunk(const eep_bisection *b, eep_buffer *out)
{
    const eep_result *small = &b->shrunk->result;
    eep_buffer_printf(out, "\nA simpler case that fails in the same way:\n  %s\n  %s\n", small->text,
                      b->shrunk->diagnosis.explanation);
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

static void add_debug_command(const eep_bisection *b, const char *options, eep_buffer *out)
{
    if (!b->place.is_found) {
        return;
    }
    eep_buffer command = {0};
    eep_buffer_puts(&command, "eeparity dump ");
    eep_buffer_quote(&command, b->result.text);
    eep_buffer_printf(&command, "%s --gdb - --gdb-at %" PRIu64, options, b->place.moment);
    eep_buffer_gdb_command(out, command.data);
    eep_buffer_free(&command);
}

void eep_bisection_print(const eep_bisection *bisection, const eep_sides *sides, const char *options,
                         size_t context, eep_buffer *out)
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
    print_fits(bisection, sides, &text);
    if (bisection->place.is_found) {
        eep_buffer_puts(&text, "\nTo stop the original there in a debugger:\n  ");
        add_debug_command(bisection, options, &text);
        eep_buffer_puts(&text, "\n");
    }
    if (bisection->shrunk) {
        print_shrunk(bisection, &text);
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

static json_t *edit_json(const eep_edit *edit, const eep_program *program)
{
    eep_instruction place = {0};
    char pc[11];
    snprintf(pc, sizeof pc, "0x%08" PRIx32, edit->pc);
    eep_function_name(program, edit->pc, place.function);
    eep_instruction_text(program, edit->pc, edit->word, place.text, sizeof place.text);
    eep_buffer edited = {0};
    if (edit->kind == EEP_EDIT_WORD && !edit->only_if) {
        eep_disassemble(&edited, program, edit->pc, edit->with);
    } else {
        eep_edit_predicate(edit, program, &edited);
    }
    bool has_place = edit->kind != EEP_EDIT_MODEL_OF_ALL;
    json_t *object =
        json_pack("{s:o, s:o, s:o, s:o}", "pc", text_or_null(has_place ? pc : NULL), "function",
                  text_or_null(has_place ? place.function : NULL), "original",
                  text_or_null(edit->word ? place.text : NULL), "edited", eep_json_text(edited.data));
    eep_buffer_free(&edited);
    return object;
}

static json_t *edits_json(const eep_experiment *e, const eep_program *program)
{
    json_t *array = json_array();
    for (const eep_edit_set *fit = e->fits; fit < e->fits + e->fit_count; fit++) {
        json_t *others = json_array();
        for (size_t i = 1; i < fit->count; i++) {
            json_array_append_new(others, edit_json(&fit->edits[i], program));
        }
        json_t *first = edit_json(fit->edits, program);
        json_object_set_new(first, "with", others);
        json_array_append_new(array, first);
    }
    return array;
}

static json_t *experiment_json(const eep_experiment *e)
{
    return e->tried ? json_pack("{s:I, s:b, s:I, s:I, s:I}", "tried", (json_int_t)e->tried, "timed_out",
                                e->ran_out, "passing", (json_int_t)e->passing, "failing",
                                (json_int_t)e->failing, "explained", (json_int_t)e->explained)
                    : json_null();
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

static json_t *look_json(const eep_bisection *bisection, const eep_sides *sides, const char *options,
                         size_t context)
{
    eep_buffer debug = {0};
    char title[EEP_CASE_TEXT];
    add_debug_command(bisection, options, &debug);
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
        {"first_field",
         eep_json_text(result->differences.count ? result->differences.items[result->earliest].field : NULL)},
        {"differences", differences},
        {"message", eep_json_text(result->message)},
        {"writer", writer_json(&bisection->writer)},
        {"edits", edits_json(&bisection->experiment, sides->opened.program)},
        {"experiment", experiment_json(&bisection->experiment)},
        {"shrunk", json_null()},
        {"notes", notes_json(&bisection->notes)},
        {"title", eep_json_text(eep_sides_title(sides, result->text, title))},
        {"debug", text_or_null(debug.data)},
    };
    eep_buffer_free(&debug);
    json_t *object = json_object();
    for (size_t i = 0; i < EEP_COUNT(members); i++) {
        json_object_set_new(object, members[i].key, members[i].value);
    }
    eep_log_wording wording = wording_of(bisection, context);
    eep_log_diff_json(&bisection->draws, &wording, object);
    return object;
}

json_t *eep_bisection_json(const eep_bisection *bisection, const eep_sides *sides, const char *options,
                           size_t context)
{
    json_t *object = look_json(bisection, sides, options, context);
    if (bisection->shrunk) {
        json_object_set_new(object, "shrunk", look_json(bisection->shrunk, sides, options, context));
    }
    return object;
}
