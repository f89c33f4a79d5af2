#include "reports/since.h"

#include <inttypes.h>
#include <string.h>

#include "reports/report.h"

static const eep_change_label labels[EEP_CHANGES] = {
    [EEP_CHANGE_NEW] = {"new", "new"},
    [EEP_CHANGE_FIXED] = {"fixed", "fixed"},
    [EEP_CHANGE_UNCHANGED] = {"unchanged", "unchanged"},
    [EEP_CHANGE_NOT_RERUN] = {"not re-run", "not_rerun"},
};

static bool is_failure(eep_verdict verdict)
{
    return verdict == EEP_MISMATCHED || verdict == EEP_ERROR;
}

static int64_t failures_of(const eep_run *run)
{
    return run->counts.mismatched + run->counts.errors;
}

static bool note_later_failure(eep_verdict verdict, const char *text, void *store)
{
    if (is_failure(verdict)) {
        eep_store_do(store, "INSERT OR IGNORE INTO changes (case_text, later) VALUES (?, ?)", "si", text,
                     (int64_t)verdict);
    }
    return true;
}

/* In a run that has a case twice, a failure outweighs a match. */
static bool note_earlier_case(eep_verdict verdict, const char *text, void *store)
{
    eep_store_do(store,
                 is_failure(verdict) ? "INSERT INTO changes (case_text, earlier) VALUES (?1, ?2)"
                                       " ON CONFLICT DO UPDATE SET earlier = ?2"
                                     : "UPDATE changes SET earlier = ?2 WHERE case_text = ?1 AND earlier = 0",
                 "si", text, (int64_t)verdict);
    return true;
}

static bool note_later_success(eep_verdict verdict, const char *text, void *store)
{
    if (!is_failure(verdict)) {
        eep_store_do(store, "UPDATE changes SET later = ?2 WHERE case_text = ?1 AND later = 0", "si", text,
                     (int64_t)verdict);
    }
    return true;
}

static bool has_left_over(eep_store *store, const eep_run *run)
{
    return eep_store_do(store, "SELECT count(*) FROM groups WHERE run = ? AND cause = ?", "is", run->id,
                        EEP_LEFT_OVER) > 0;
}

/* A case that failed by an earlier case's state may pass only because that case did not come before it. */
static bool may_hide_left_over(eep_store *store, const eep_run *earlier, const eep_run *later)
{
    return has_left_over(store, earlier) && (has_left_over(store, later) || !eep_run_complete(later) ||
                                             strcmp(earlier->is.selection, later->is.selection) != 0);
}

static void sort_cases(eep_store *store, const eep_run *earlier, const eep_run *later, eep_since *since)
{
    eep_store_do(
        store,
        "CREATE TEMP TABLE IF NOT EXISTS changes (case_text TEXT PRIMARY KEY, earlier INTEGER DEFAULT 0,"
        " later INTEGER DEFAULT 0, change INTEGER) WITHOUT ROWID",
        "");
    eep_store_do(store, "DELETE FROM changes", "");

    /* Only cases that fail in either run get a row. An error sticks in the store, for the caller to find. */
    eep_error unused;
    if (failures_of(later)) {
        eep_run_visit(store, later->id, note_later_failure, store, &unused);
    }
    if (failures_of(later) || failures_of(earlier)) {
        eep_run_visit(store, earlier->id, note_earlier_case, store, &unused);
    }
    if (failures_of(earlier)) {
        eep_run_visit(store, later->id, note_later_success, store, &unused);
    }

    /* Invariants that hold fix a violation, but say nothing of a difference from an original. */
    bool held_is_fixed = strcmp(earlier->is.reference, later->is.reference) == 0;
    eep_store_do(
        store,
        "UPDATE changes SET change = CASE WHEN later = earlier THEN ? WHEN char(later) IN ('x', 'e') THEN ?"
        " WHEN char(later) = 'm' OR (char(later) = 'h' AND ?) THEN ? ELSE ? END",
        "iiiii", (int64_t)EEP_CHANGE_UNCHANGED, (int64_t)EEP_CHANGE_NEW, (int64_t)held_is_fixed,
        (int64_t)EEP_CHANGE_FIXED, (int64_t)EEP_CHANGE_NOT_RERUN);
    if (may_hide_left_over(store, earlier, later)) {
        eep_store_do(
            store,
            "UPDATE changes SET change = ?1 WHERE change = ?2 AND case_text NOT IN (SELECT case_text"
            " FROM failures f JOIN groups g ON g.id = f.group_id WHERE g.run = ?3 AND g.cause != ?4)",
            "iiis", (int64_t)EEP_CHANGE_NOT_RERUN, (int64_t)EEP_CHANGE_FIXED, earlier->id, EEP_LEFT_OVER);
    }
    for (int64_t change = 0; change < EEP_CHANGES; change++) {
        since->counts[change] =
            eep_store_do(store, "SELECT count(*) FROM changes WHERE change = ?", "i", change);
    }
}

static const char *verdict_in(sqlite3_stmt *row, int column)
{
    int letter = sqlite3_column_int(row, column);
    return letter ? eep_verdict_name((eep_verdict)letter) : "not run";
}

static void visit_cases(eep_store *store, eep_change change, int64_t limit, eep_change_visitor *visit,
                        void *data)
{
    sqlite3_stmt *row = eep_store_query(
        store, "SELECT case_text, earlier, later FROM changes WHERE change = ? ORDER BY case_text LIMIT ?",
        "ii", (int64_t)change, limit);
    while (eep_store_next(store, row)) {
        visit(&(eep_changed_case){.text = eep_column_text(row, 0),
                                  .before = verdict_in(row, 1),
                                  .after = verdict_in(row, 2)},
              data);
    }
}

static const char *or_none(const char *setting)
{
    return *setting ? setting + (*setting == ' ') : "none";
}

void eep_since_note(eep_since *since, const char *what, const char *before, const char *now)
{
    if (strcmp(before, now) != 0) {
        eep_buffer_printf(&since->summary, "\n  %s: was %s; now %s", what, or_none(before), or_none(now));
    }
}

void eep_since_summarise(eep_since *since, bool earlier_complete)
{
    eep_buffer_printf(&since->summary, "Since run %" PRId64 "%s:", since->earlier,
                      earlier_complete ? "" : " (unfinished)");
    for (int change = 0; change < EEP_CHANGES; change++) {
        if (since->labels[change].name) {
            eep_buffer_printf(&since->summary, "%s %" PRId64 " %s", change ? "," : "", since->counts[change],
                              since->labels[change].name);
        }
    }
}

void eep_since_free(eep_since *since)
{
    json_decref(since->earlier_json);
    eep_buffer_free(&since->summary);
}

void eep_since_compute(eep_store *store, const eep_run *earlier, const eep_run *later, eep_since *since)
{
    const eep_run_identity *was = &earlier->is, *is = &later->is;
    *since = (eep_since){.earlier = earlier->id,
                         .earlier_json = eep_report_run_json(store, earlier),
                         .labels = labels,
                         .visit = visit_cases};
    sort_cases(store, earlier, later, since);
    eep_since_summarise(since, eep_run_complete(earlier));
    if (may_hide_left_over(store, earlier, later)) {
        eep_buffer_puts(&since->summary, "\n  mismatches by " EEP_LEFT_OVER " count as fixed only when the "
                                         "same cases run again with none left");
    }
    /* A case may be "fixed" only because another question was asked. */
    eep_since_note(since, "eeparity's version", was->version, is->version);
    eep_since_note(since, "target", was->target, is->target);
    eep_since_note(since, "disc", was->disc, is->disc);
    eep_since_note(since, "disc's hash", was->disc_hash, is->disc_hash);
    eep_since_note(since, "symbols' hash", was->symbols_hash, is->symbols_hash);
    eep_since_note(since, "reference", was->reference, is->reference);
    eep_since_note(since, "float model", was->fpu, is->fpu);
    eep_since_note(since, "port", was->port, is->port);
    eep_since_note(since, "port's build", was->port_id, is->port_id);
    eep_since_note(since, "port's version", was->port_version, is->port_version);
    eep_since_note(since, "adjustments", was->adjustments, is->adjustments);
}
