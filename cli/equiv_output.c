#include "cli/equiv_output.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "reports/report.h"

static void add_word(eep_buffer *words, const char *word)
{
    eep_buffer_add(words, word, strlen(word) + 1);
}

static void add_operand(eep_buffer *words, const char *path)
{
    eep_buffer_puts(words, *path == '-' ? "./" : "");
    add_word(words, path);
}

/* Adds a pattern that fits only `name`. */
static void add_pattern(eep_buffer *words, const char *option, const char *name)
{
    add_word(words, option);
    for (; *name; name++) {
        eep_buffer_printf(words, "%s%c", strchr("*?[\\", *name) ? "\\" : "", *name);
    }
    add_word(words, "");
}

static const char **as_list(const eep_buffer *words)
{
    size_t slots = 1;
    for (size_t i = 0; i < words->size; i++) {
        slots += !words->data[i];
    }
    const char **list = eep_alloc(slots * sizeof(char *) + words->size, 1);
    const char *word = memcpy(list + slots, words->data, words->size);
    for (size_t i = 0; i + 1 < slots; i++, word += strlen(word) + 1) {
        list[i] = word;
    }
    return list;
}

const char **cli_equiv_replay(const cli_args *args, const eep_unit *unit, const eep_equiv_row *row)
{
    static const char *const kept[] = {"overlay", "symbols", "state", "signature", "assume", "fpu", "seed"};
    if (row->verdict != EEP_ROW_DIFFERS || !*row->input) {
        return NULL;
    }
    eep_buffer words = {0};
    add_word(&words, "equiv");
    add_operand(&words, args->operands[0]);
    if (unit->renamings && unit->renamings->original) {
        add_word(&words, "--project");
        add_word(&words, cli_value(args, "project"));
        add_pattern(&words, "--unit", unit->name);
    } else {
        add_operand(&words, unit->path);
    }
    for (const cli_given *given = args->given; given < args->given + args->given_count; given++) {
        for (size_t i = 0; i < EEP_COUNT(kept); i++) {
            if (strcmp(given->option->name, kept[i]) == 0) {
                eep_buffer_puts(&words, "--");
                add_word(&words, kept[i]);
                add_word(&words, given->value);
            }
        }
    }
    add_pattern(&words, "--function", row->name);
    add_word(&words, "--input");
    add_word(&words, row->input);
    const char **list = as_list(&words);
    eep_buffer_free(&words);
    return list;
}

void cli_equiv_adjustments(const cli_args *args, eep_buffer *out)
{
    static const char *const names[] = {"signature", "assume", "min-coverage", "seed", "effort"};
    for (size_t i = 0; i < EEP_COUNT(names); i++) {
        cli_echo(args, names[i], out);
    }
}

static void add_evidence(const eep_equiv_row *row, eep_buffer *out)
{
    eep_buffer_printf(out, ": %" PRIu64 " input%s, ", row->runs, row->runs == 1 ? "" : "s");
    if (row->directions[0] || row->directions[1]) {
        eep_buffer_printf(out, "branch directions %u/%u and %u/%u", row->reached[0], row->directions[0],
                          row->reached[1], row->directions[1]);
    } else {
        eep_buffer_puts(out, "no branches");
    }
}

void cli_equiv_row_text(const cli_args *args, const eep_equiv_row *row, eep_buffer *out)
{
    bool chosen = cli_has(args, "function");
    if (!chosen && (row->kind == EEP_ROW_ASSEMBLY || row->verdict == EEP_ROW_IDENTICAL)) {
        return;
    }
    bool is_function = row->kind == EEP_ROW_FUNCTION;
    bool in_full =
        is_function && (row->verdict == EEP_ROW_DIFFERS || (row->verdict == EEP_ROW_INCONCLUSIVE && chosen));
    bool one_unit = args->operand_count == 2 && !cli_has(args, "project");
    eep_buffer text = {0};
    eep_buffer_printf(&text, "%s: ",
                      row->kind == EEP_ROW_ASSEMBLY ? "still in assembly"
                      : row->kind == EEP_ROW_DATA   ? "data differs"
                                                    : eep_row_verdict_name(row->verdict));
    eep_equiv_title(one_unit && *row->name ? "" : row->unit, row->name, &text);
    if (is_function && row->verdict == EEP_ROW_AGREES) {
        add_evidence(row, &text);
    } else if (*row->reason && !in_full) {
        eep_buffer_printf(&text, ": %s", row->reason);
    }
    eep_labelled_text(out, "", text.data);
    if (in_full) {
        eep_buffer_clear(&text);
        eep_equiv_row_details(row, &text);
        eep_labelled_text(out, "  ", row->reason);
        eep_labelled_text(out, "  ", eep_buffer_text(&text));
    }
    eep_buffer_free(&text);
}

void cli_equiv_print_summary(const cli_args *args, const eep_equiv_run *run, const eep_project *project)
{
    eep_buffer text = {0};
    if (!cli_has(args, "input")) {
        eep_buffer_printf(&text, "run %" PRId64 ", %.1f s", run->id, run->seconds);
        if (run->cached) {
            eep_buffer_printf(&text, "; %" PRId64 " unchanged since an earlier run, and not run again",
                              run->cached);
        }
        eep_buffer_puts(&text, "\n");
    }
    eep_equiv_counts_text(run, &text);
    if (project->without_source && !cli_has(args, "unit")) {
        eep_buffer_printf(&text, "; %zu unit%s without source", project->without_source,
                          project->without_source == 1 ? "" : "s");
    }
    puts(text.data);
    eep_buffer_clear(&text);
    eep_equiv_headline(run, &text);
    bool colour = isatty(STDOUT_FILENO) && !getenv("NO_COLOR");
    const char *tint = eep_equiv_run_status(run) == 1 ? "\033[1;31m"
                       : eep_equiv_run_agrees(run)    ? "\033[1;32m"
                                                      : "\033[1;33m";
    printf("%s%s%s\n", colour ? tint : "", text.data, colour ? "\033[0m" : "");
    eep_buffer_free(&text);
}
