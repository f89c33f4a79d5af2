#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "diff/align_logs.h"

enum {
    LINE_WIDTH = 200, /* an entry is cut off here */
    NAME_WIDTH = 48,
    MARKERS_SHOWN = 3,
    MARKER_DEPTH = 256,
    MANY_TIMES = 3,
    MANY_CALLS = 20, /* below this, a ratio says little */
};

/* Context */

static void add_entry(eep_buffer *out, const eep_lines *line)
{
    size_t length = EEP_MIN(line->length, LINE_WIDTH);
    while (length > 0 && line->line[length - 1] == ' ') {
        length--;
    }
    eep_buffer_printable(out, line->line, length);
}

static eep_lines lines_from(const eep_rnglog *log, size_t index)
{
    size_t offset = log->calls[index].offset;
    eep_lines lines = eep_lines_of(log->text.data + offset, log->text.size - offset);
    eep_lines_next(&lines);
    return lines;
}

/* What lies between a call and the next: markers, and calls that were left out. */
static void print_between(const eep_rnglog *log, size_t index, eep_buffer *out)
{
    const char *end =
        log->text.data + (index + 1 < log->count ? log->calls[index + 1].offset : log->text.size);
    for (eep_lines lines = lines_from(log, index); eep_lines_next(&lines) && lines.line < end;) {
        if (lines.length) {
            eep_buffer_printf(out, "  %10s  ", "");
            add_entry(out, &lines);
            eep_buffer_puts(out, "\n");
        }
    }
}

/* The innermost functions that the log's markers show entered and not yet left. */
static void print_open_markers(const eep_rnglog *log, size_t index, eep_buffer *out)
{
    eep_lines open[MARKER_DEPTH];
    size_t depth = 0;
    size_t end = index < log->count ? log->calls[index].offset : log->text.size;
    for (eep_lines lines = eep_lines_of(eep_buffer_text(&log->text), end); eep_lines_next(&lines);) {
        size_t number = strspn(lines.line, "0123456789 \t");
        if (lines.line[number] == '>') {
            open[depth++ % MARKER_DEPTH] = lines;
        } else if (lines.line[number] == '<' && depth > 0) {
            depth--;
        }
    }
    for (size_t i = depth - EEP_MIN(depth, MARKERS_SHOWN); i < depth; i++) {
        eep_buffer_printf(out, "  %10s  ", "within");
        add_entry(out, &open[i % MARKER_DEPTH]);
        eep_buffer_puts(out, "\n");
    }
}

static const char *place_word(const eep_rnglog *log)
{
    return log->step_count ? "step" : "line";
}

static void print_context(const eep_rnglog *log, const char *side, size_t first,
                          const eep_log_wording *wording, eep_buffer *out)
{
    eep_buffer_printf(out, "\n%s", side);
    if (wording->places && first < log->count) {
        eep_buffer_printf(out, ", %s %zu", place_word(log), eep_rnglog_place(log, first));
    }
    eep_buffer_puts(out, ":\n");
    print_open_markers(log, first, out);
    for (size_t i = first - EEP_MIN(first, wording->context); i <= first + wording->context; i++) {
        eep_buffer_printf(out, "%c %10zu  ", i == first ? '>' : ' ', i);
        if (i == log->count) {
            eep_buffer_puts(out, "(no more)\n");
            break;
        }
        eep_lines line = lines_from(log, i);
        add_entry(out, &line);
        eep_buffer_puts(out, "\n");
        if (wording->raw) {
            print_between(log, i, out);
        }
    }
}

void eep_log_diff_print(const eep_log_diff *diff, const eep_log_wording *w, eep_buffer *out)
{
    if (diff->first == EEP_NOWHERE) {
        eep_buffer_printf(out, "All %zu %ss agree.\n", diff->aligned, w->call);
        return;
    }
    eep_buffer_printf(out, "First divergence: %s %zu, counting from 0%s.\n", w->call, diff->first,
                      diff->states_differ ? ", by its state" : "");
    print_context(diff->a, w->a, diff->first, w, out);
    print_context(diff->b, w->b, diff->first, w, out);
    if (diff->rejoin.length) {
        eep_buffer_printf(out, "\nBack in line at %zu (%s) and %zu (%s), for %zu %s%s.\n", diff->rejoin.a,
                          w->a, diff->rejoin.b, w->b, diff->rejoin.length, w->call,
                          diff->rejoin.length == 1 ? "" : "s");
    } else {
        eep_buffer_puts(out, "\nThey do not line up again.\n");
    }
    eep_buffer_printf(out, "%zu %ss align, of %zu (%s) and %zu (%s).\n", diff->aligned, w->call,
                      diff->a->count, w->a, diff->b->count, w->b);
}

/* The table */

static int64_t gap(size_t expected, size_t made)
{
    return (int64_t)made - (int64_t)expected;
}

/* Below 0 when the port has come closer. */
static int64_t gap_change(const eep_function_calls *row)
{
    return llabs(gap(row->a, row->b)) - llabs(gap(row->a, row->before));
}

static void print_signed(eep_buffer *out, int64_t value)
{
    eep_buffer_printf(out, value ? " %+10" PRId64 : " %10" PRId64, value);
}

static void print_row(const eep_log_diff *diff, const eep_log_wording *w, const eep_function_calls *row,
                      int width, eep_buffer *out)
{
    size_t start = out->size;
    eep_buffer_printable(out, row->name, strlen(row->name));
    eep_buffer_printf(out, "%*s", EEP_MAX(width - (int)(out->size - start), 0), "");
    if (!w->a || !w->b) {
        eep_buffer_printf(out, " %10zu\n", row->a + row->b);
        return;
    }
    eep_buffer_printf(out, " %10zu", row->a);
    if (diff->before) {
        eep_buffer_printf(out, " %10zu", row->before);
    }
    eep_buffer_printf(out, " %10zu", row->b);
    print_signed(out, gap(row->a, row->b));
    if (diff->before) {
        print_signed(out, gap_change(row));
    }
    if (!row->a != !row->b) {
        eep_buffer_printf(out, "  never ran in %s", row->a ? w->b : w->a);
    }
    eep_buffer_puts(out, "\n");
}

void eep_log_diff_print_table(const eep_log_diff *diff, const eep_log_wording *w, eep_buffer *out)
{
    /* A gap that has just closed sorts last, yet is what someone who gives an earlier log wants to see. */
    bool *shown = eep_alloc(diff->function_count, sizeof *shown);
    size_t hidden = 0;
    int width = (int)strlen("function");
    for (size_t i = 0, changed = 0; i < diff->function_count; i++) {
        shown[i] = i < w->rows || (diff->before && gap_change(&diff->functions[i]) && changed++ < w->rows);
        hidden += !shown[i];
        width = shown[i] ? EEP_MAX(width, (int)strnlen(diff->functions[i].name, NAME_WIDTH)) : width;
    }
    eep_buffer_printf(out, "%-*s %10s", width, "function", w->a ? w->a : w->b);
    if (diff->before) {
        eep_buffer_printf(out, " %10s %10s %10s %10s", "before", "after", "difference", "gap change");
    } else if (w->a && w->b) {
        eep_buffer_printf(out, " %10s %10s", w->b, "difference");
    }
    eep_buffer_puts(out, "\n");
    for (size_t i = 0; i < diff->function_count; i++) {
        if (shown[i]) {
            print_row(diff, w, &diff->functions[i], width, out);
        }
    }
    if (hidden) {
        eep_buffer_printf(out, "and %zu more\n", hidden);
    }
    free(shown);
}

static bool word_wrong_path(const eep_function_calls *row, const eep_log_wording *w, eep_buffer *out)
{
    size_t more = EEP_MAX(row->a, row->b);
    size_t fewer = EEP_MIN(row->a, row->b);
    if (!fewer || more < MANY_TIMES * fewer || more - fewer < MANY_CALLS) {
        return false;
    }
    eep_buffer_puts(out, "In ");
    eep_buffer_printable(out, row->name, strlen(row->name));
    eep_buffer_printf(
        out, ", %s makes %zu times as many %ss as %s (%zu against %zu): a sign of a wrong path.",
        row->a > row->b ? w->a : w->b, more / fewer, w->call, row->a > row->b ? w->b : w->a, more, fewer);
    return true;
}

bool eep_log_diff_wrong_path(const eep_log_diff *diff, const eep_log_wording *w, eep_buffer *out)
{
    eep_function_calls all = {.name = "all", .a = diff->a->count, .b = diff->b->count};
    return word_wrong_path(&all, w, out) ||
           (diff->function_count && word_wrong_path(diff->functions, w, out));
}

/* JSON */

json_t *eep_index_json(size_t index)
{
    return index == EEP_NOWHERE ? json_null() : json_integer((json_int_t)index);
}

static json_t *context_json(const eep_rnglog *log, size_t first, const eep_log_wording *w)
{
    size_t from = first - EEP_MIN(first, w->context);
    json_t *entries = json_array();
    eep_buffer entry = {0};
    for (size_t i = from; i <= first + w->context && i < log->count; i++) {
        eep_lines line = lines_from(log, i);
        eep_buffer_clear(&entry);
        add_entry(&entry, &line);
        json_array_append_new(entries, eep_json_text(eep_buffer_text(&entry)));
    }
    eep_buffer_free(&entry);
    json_t *context = json_pack("{s:o, s:o}", "from", eep_index_json(from), "entries", entries);
    if (w->places && first < log->count) {
        json_object_set_new(context, place_word(log), eep_index_json(eep_rnglog_place(log, first)));
    }
    return context;
}

/* Null for a side that has no log. */
static json_t *count_json(const char *side, size_t count)
{
    return eep_index_json(side ? count : EEP_NOWHERE);
}

static json_t *functions_json(const eep_log_diff *diff, const eep_log_wording *w)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < diff->function_count; i++) {
        const eep_function_calls *row = &diff->functions[i];
        json_t *object = json_pack("{s:o, s:o, s:o}", "name", eep_json_text(row->name), "ref",
                                   count_json(w->a, row->a), "port", count_json(w->b, row->b));
        if (diff->before) {
            json_object_set_new(object, "before", eep_index_json(row->before));
            json_object_set_new(object, "change", json_integer(gap_change(row)));
        }
        json_array_append_new(rows, object);
    }
    return rows;
}

void eep_log_diff_json(const eep_log_diff *diff, const eep_log_wording *w, json_t *object)
{
    bool diverged = w->a && w->b && diff->first != EEP_NOWHERE;
    eep_buffer wrong_path = {0};
    eep_log_diff_wrong_path(diff, w, &wrong_path);
    json_t *rejoin = diff->rejoin.length
                         ? json_pack("[o, o]", eep_index_json(diff->rejoin.a), eep_index_json(diff->rejoin.b))
                         : json_null();
    json_t *context = diverged ? json_pack("[o, o]", context_json(diff->a, diff->first, w),
                                           context_json(diff->b, diff->first, w))
                               : json_null();
    json_object_update_new(
        object, json_pack("{s:[o, o], s:o, s:o, s:o, s:o, s:o}", "calls", count_json(w->a, diff->a->count),
                          count_json(w->b, diff->b->count), "aligned", eep_index_json(diff->aligned),
                          "back_in_line", rejoin, "context", context, "wrong_path",
                          eep_json_text(wrong_path.data), "functions", functions_json(diff, w)));
    eep_buffer_free(&wrong_path);
}
