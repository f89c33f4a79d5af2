#include "reports/equiv_run.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "reports/run.h"

static void count_row(const eep_equiv_row *row, void *data)
{
    eep_equiv_run *run = data;
    if (row->kind == EEP_ROW_FUNCTION) {
        run->functions++;
        run->verdicts[row->verdict]++;
        run->cached += row->cached;
    }
    run->assembly += row->kind == EEP_ROW_ASSEMBLY;
    run->data_differences += row->kind == EEP_ROW_DATA;
    run->unit_errors += row->kind == EEP_ROW_UNIT;
}

static bool not_found(eep_store *store, int64_t id, eep_error *err)
{
    if (eep_store_do(store, "SELECT count(*) FROM runs WHERE id = ?", "i", id)) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "%s: run %" PRId64
                        " is a run of check, and this needs a run of equiv (see: eeparity runs)",
                        eep_store_path(store), id);
    }
    return eep_run_not_found(store, id, err);
}

bool eep_equiv_run_load(eep_store *store, int64_t id, eep_equiv_run *run, eep_error *err)
{
    *run = (eep_equiv_run){.id = id};
    sqlite3_stmt *row =
        eep_store_query(store,
                        "SELECT started, version, original, original_hash, candidate, fpu, adjustments,"
                        " allow_inconclusive, complete, seconds FROM equiv_runs WHERE id = ?",
                        "i", id);
    if (!eep_store_next(store, row)) {
        return not_found(store, id, err);
    }
    eep_equiv_identity *is = &run->is;
    const char **texts[] = {&run->started,  &is->version, &is->original,   &is->original_hash,
                            &is->candidate, &is->fpu,     &is->adjustments};
    int column = 0;
    for (size_t i = 0; i < EEP_COUNT(texts); i++) {
        const char *text = eep_column_text(row, column++);
        *texts[i] = run->strings[i] = eep_strdup(text + (texts[i] == &is->adjustments && *text == ' '));
    }
    is->allow_inconclusive = sqlite3_column_int(row, column++);
    run->complete = sqlite3_column_int(row, column++);
    run->seconds = sqlite3_column_double(row, column);
    sqlite3_reset(row);
    eep_equiv_rows_visit(store, id, count_row, run);
    return eep_store_ok(store, err);
}

void eep_equiv_run_free(eep_equiv_run *run)
{
    for (size_t i = 0; i < EEP_COUNT(run->strings); i++) {
        free(run->strings[i]);
    }
    *run = (eep_equiv_run){0};
}

static bool checked_nothing(const eep_equiv_run *run)
{
    return run->functions == run->verdicts[EEP_ROW_ERROR];
}

static int64_t undecided(const eep_equiv_run *run)
{
    return run->verdicts[EEP_ROW_INCONCLUSIVE] + run->verdicts[EEP_ROW_ERROR];
}

int eep_equiv_run_status(const eep_equiv_run *run)
{
    if (run->verdicts[EEP_ROW_DIFFERS] || run->data_differences) {
        return 1;
    }
    bool doubt = (undecided(run) || run->unit_errors) && !run->is.allow_inconclusive;
    return doubt || !run->complete || checked_nothing(run) ? 2 : 0;
}

bool eep_equiv_run_agrees(const eep_equiv_run *run)
{
    return !eep_equiv_run_status(run) && !undecided(run) && !run->unit_errors;
}

/* --allow-inconclusive changes the exit status, but not what is known. */
static const char *verdict_word(const eep_equiv_run *run)
{
    return eep_equiv_run_status(run) == 1 ? "differs"
           : !run->complete               ? "unfinished"
           : checked_nothing(run)         ? "nothing checked"
           : eep_equiv_run_agrees(run)    ? "agrees"
                                          : "inconclusive";
}

json_t *eep_equiv_run_json(const eep_equiv_run *run)
{
    const eep_equiv_identity *is = &run->is;
    json_t *counts = json_pack("{sI}", "functions", (json_int_t)run->functions);
    for (int verdict = 0; verdict < EEP_ROW_VERDICTS; verdict++) {
        json_object_set_new(counts, eep_row_verdict_name(verdict), json_integer(run->verdicts[verdict]));
    }
    json_object_update_new(counts, json_pack("{sI sI sI sI}", "cached", (json_int_t)run->cached, "assembly",
                                             (json_int_t)run->assembly, "data_differences",
                                             (json_int_t)run->data_differences, "unit_errors",
                                             (json_int_t)run->unit_errors));
    return json_pack("{sI ss ss si so sb so so so so so sb sf so so}", "run", (json_int_t)run->id, "command",
                     "equiv", "verdict", verdict_word(run), "status", eep_equiv_run_status(run), "counts",
                     counts, "complete", run->complete, "original", eep_json_text(is->original),
                     "original_hash", eep_json_text(is->original_hash), "candidate",
                     eep_json_text(is->candidate), "fpu", eep_json_text(is->fpu), "adjustments",
                     eep_json_text(is->adjustments), "allow_inconclusive", is->allow_inconclusive, "seconds",
                     run->seconds, "started", eep_json_text(run->started), "version",
                     eep_json_text(is->version));
}

/* Code without a branch is covered by any one run. */
static double share_reached(const eep_equiv_row *row, int side)
{
    return row->directions[side] ? (double)row->reached[side] / row->directions[side] : row->runs > 0;
}

json_t *eep_equiv_row_json(const eep_equiv_row *row)
{
    json_t *replay = row->replay ? json_array() : json_null();
    for (const char *const *word = row->replay; word && *word; word++) {
        json_array_append_new(replay, eep_json_text(*word));
    }
    return json_pack("{so so ss so so sI s{sf sf} so sb sf}", "name", eep_json_text(row->name), "unit",
                     eep_json_text(row->unit), "verdict", eep_row_verdict_name(row->verdict), "reason",
                     eep_json_text(row->reason), "details", eep_json_text(row->details), "runs",
                     (json_int_t)row->runs, "coverage", "original", share_reached(row, 0), "candidate",
                     share_reached(row, 1), "replay", replay, "cached", row->cached, "seconds", row->seconds);
}

void eep_equiv_settings_text(const eep_equiv_run *run, eep_buffer *out)
{
    const eep_equiv_identity *is = &run->is;
    eep_buffer_printf(out, "original: %s; candidate: %s; floats: %s%s%s", is->original, is->candidate,
                      is->fpu, *is->adjustments ? "; adjusted by " : "", is->adjustments);
}

void eep_equiv_counts_text(const eep_equiv_run *run, eep_buffer *out)
{
    eep_buffer_printf(out, "%" PRId64 " function%s", run->functions, eep_plural(run->functions));
    const char *separator = ": ";
    for (int verdict = 0; verdict < EEP_ROW_VERDICTS; verdict++) {
        if (run->verdicts[verdict]) {
            eep_buffer_printf(out, "%s%" PRId64 " %s", separator, run->verdicts[verdict],
                              eep_row_verdict_name(verdict));
            separator = ", ";
        }
    }
    if (run->assembly) {
        eep_buffer_printf(out, "; %" PRId64 " more still in assembly", run->assembly);
    }
    if (run->data_differences) {
        eep_buffer_printf(out, "; %" PRId64 " variable%s with another initial value", run->data_differences,
                          eep_plural(run->data_differences));
    }
    if (run->unit_errors) {
        eep_buffer_printf(out, "; %" PRId64 " unit%s not loaded", run->unit_errors,
                          eep_plural(run->unit_errors));
    }
}

void eep_equiv_headline(const eep_equiv_run *run, eep_buffer *out)
{
    int64_t differs = run->verdicts[EEP_ROW_DIFFERS], all = run->functions;
    if (differs) {
        eep_buffer_printf(out, "DIFFERS in %" PRId64 " of %" PRId64 " function%s", differs, all,
                          eep_plural(all));
    } else if (run->data_differences) {
        eep_buffer_printf(out, "DIFFERS in the initial value of %" PRId64 " variable%s",
                          run->data_differences, eep_plural(run->data_differences));
    } else if (checked_nothing(run)) {
        eep_buffer_puts(out, "NOTHING CHECKED");
    } else if (undecided(run)) {
        eep_buffer_printf(out, "INCONCLUSIVE in %" PRId64 " of %" PRId64 " function%s", undecided(run), all,
                          eep_plural(all));
    } else if (run->unit_errors) {
        eep_buffer_printf(out, "INCONCLUSIVE: %" PRId64 " unit%s not loaded", run->unit_errors,
                          eep_plural(run->unit_errors));
    } else {
        eep_buffer_printf(out, "%s: no difference found in %" PRId64 " function%s",
                          run->complete ? "AGREES" : "INCONCLUSIVE", all, eep_plural(all));
    }
    if (!run->complete) {
        eep_buffer_puts(out, "; the run is unfinished");
    } else if (!eep_equiv_run_status(run) && !eep_equiv_run_agrees(run)) {
        eep_buffer_puts(out, ", which --allow-inconclusive accepts");
    }
}

void eep_equiv_title(const char *unit, const char *name, eep_buffer *out)
{
    if (*name && *unit) {
        eep_buffer_printf(out, "%s (%s)", name, unit);
    } else {
        eep_buffer_puts(out, *name ? name : unit);
    }
}

void eep_equiv_row_details(const eep_equiv_row *row, eep_buffer *out)
{
    size_t start = out->size, length = strlen(row->details);
    eep_buffer_add(out, row->details, length - (length && row->details[length - 1] == '\n'));
    if (row->runs) {
        eep_buffer_printf(out, "%s%" PRIu64 " input%s compared", out->size > start ? "\n" : "", row->runs,
                          eep_plural((int64_t)row->runs));
    }
    if (row->runs && (row->directions[0] || row->directions[1])) {
        eep_buffer_printf(out, "; branch directions reached: original %u of %u, candidate %u of %u",
                          row->reached[0], row->directions[0], row->reached[1], row->directions[1]);
    }
    if (!row->replay) {
        return;
    }
    eep_buffer command = {0};
    eep_buffer_puts(&command, "eeparity");
    for (const char *const *word = row->replay; *word; word++) {
        eep_buffer_puts(&command, " ");
        eep_buffer_quote(&command, *word);
    }
    eep_buffer_printf(out, "%sreplay: %s\ndebug:  ", out->size > start ? "\n" : "", command.data);
    eep_buffer_puts(&command, " --gdb - --gdb-at difference --side candidate");
    eep_buffer_gdb_command(out, command.data);
    eep_buffer_free(&command);
}
