/* What changed between two runs of `equiv`. A result is known by its unit and name. */
#include "reports/since.h"

#include <string.h>

enum {
    NOT_RUN = -1
};

static const eep_change_label labels[EEP_CHANGES] = {
    [EEP_CHANGE_NEW] = {"newly differing", "new"},
    [EEP_CHANGE_INCONCLUSIVE] = {"newly inconclusive", "new_inconclusive"},
    [EEP_CHANGE_FIXED] = {"fixed", "fixed"},
    [EEP_CHANGE_UNCHANGED] = {"unchanged", "unchanged"},
    [EEP_CHANGE_NOT_RERUN] = {"not re-run", "not_rerun"},
};

typedef struct {
    eep_store *store;
    bool later;
} side;

/* Where a run has a name twice, a difference outweighs a doubt, and that a pass. */
static int64_t weight_of(eep_row_verdict verdict)
{
    return verdict == EEP_ROW_DIFFERS ? 2 : verdict == EEP_ROW_INCONCLUSIVE || verdict == EEP_ROW_ERROR;
}

static void note_row(const eep_equiv_row *row, void *data)
{
    const side *s = data;
    eep_store_do(s->store,
                 "INSERT INTO equiv_sides VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE SET verdict "
                 "= ?5, weight = ?6 WHERE ?6 > weight",
                 "issiii", (int64_t)s->later, row->unit, row->name, (int64_t)row->kind, (int64_t)row->verdict,
                 weight_of(row->verdict));
}

/* A variable or a unit has a row only while something is wrong with it. So its lack of one is good news, if
 * the later run loaded that unit and chose the same functions: --function leaves variables out. */
static bool was_looked_at(eep_store *store, sqlite3_stmt *row, bool same_choice)
{
    eep_row_kind kind = (eep_row_kind)sqlite3_column_int(row, 2);
    return (kind == EEP_ROW_UNIT || (kind == EEP_ROW_DATA && same_choice)) &&
           eep_store_do(store, "SELECT 1 FROM equiv_sides WHERE later = 1 AND unit = ? AND kind != ? LIMIT 1",
                        "si", eep_column_text(row, 0), (int64_t)EEP_ROW_UNIT);
}

static const char *verdict_text(int verdict)
{
    return verdict == NOT_RUN ? "not run" : eep_row_verdict_name((eep_row_verdict)verdict);
}

static eep_change change_of(int before, int after)
{
    if (after == NOT_RUN) {
        return EEP_CHANGE_NOT_RERUN;
    }
    return after == before                     ? EEP_CHANGE_UNCHANGED
           : after == EEP_ROW_DIFFERS          ? EEP_CHANGE_NEW
           : weight_of((eep_row_verdict)after) ? EEP_CHANGE_INCONCLUSIVE
                                               : EEP_CHANGE_FIXED;
}

/* Going back to included assembly fixes nothing, so such a function counts as not run. */
static void sort_results(eep_store *store, bool same_choice, eep_since *since)
{
    sqlite3_stmt *row = eep_store_query(
        store,
        "SELECT unit, name, kind, max(iif(later, ?1, verdict)), max(iif(later, verdict, ?1)) FROM equiv_sides"
        " WHERE kind != ?2 GROUP BY unit, name, kind HAVING max(weight)",
        "ii", (int64_t)NOT_RUN, (int64_t)EEP_ROW_ASSEMBLY);
    while (eep_store_next(store, row)) {
        int before = sqlite3_column_int(row, 3), after = sqlite3_column_int(row, 4);
        bool gone = after == NOT_RUN && was_looked_at(store, row, same_choice);
        eep_change change = gone ? EEP_CHANGE_FIXED : change_of(before, after);
        const char *good = sqlite3_column_int(row, 2) == EEP_ROW_UNIT ? "loaded" : "identical";
        eep_store_do(store, "INSERT INTO equiv_changes VALUES (?, ?, ?, ?, ?)", "issss", (int64_t)change,
                     eep_column_text(row, 0), eep_column_text(row, 1), verdict_text(before),
                     gone ? good : verdict_text(after));
        since->counts[change]++;
    }
}

static void visit_results(eep_store *store, eep_change change, int64_t limit, eep_change_visitor *visit,
                          void *data)
{
    eep_buffer title = {0};
    sqlite3_stmt *row = eep_store_query(
        store,
        "SELECT unit, name, earlier, later FROM equiv_changes WHERE change = ? ORDER BY unit, name LIMIT ?",
        "ii", (int64_t)change, limit);
    while (eep_store_next(store, row)) {
        eep_changed_case c = {.unit = eep_column_text(row, 0),
                              .name = eep_column_text(row, 1),
                              .before = eep_column_text(row, 2),
                              .after = eep_column_text(row, 3)};
        eep_buffer_clear(&title);
        eep_equiv_title(c.unit, c.name, &title);
        c.text = eep_buffer_text(&title);
        visit(&c, data);
    }
    eep_buffer_free(&title);
}

void eep_equiv_since_compute(eep_store *store, const eep_equiv_run *earlier, const eep_equiv_run *later,
                             eep_since *since)
{
    const eep_equiv_identity *was = &earlier->is, *is = &later->is;
    *since = (eep_since){.earlier = earlier->id,
                         .earlier_json = eep_equiv_run_json(earlier),
                         .labels = labels,
                         .visit = visit_results};
    eep_store_do(store,
                 "CREATE TEMP TABLE IF NOT EXISTS equiv_sides (later, unit, name, kind, verdict, weight,"
                 " PRIMARY KEY (later, unit, name, kind)) WITHOUT ROWID",
                 "");
    eep_store_do(store, "CREATE TEMP TABLE IF NOT EXISTS equiv_changes (change, unit, name, earlier, later)",
                 "");
    eep_store_do(store, "DELETE FROM equiv_sides", "");
    eep_store_do(store, "DELETE FROM equiv_changes", "");
    eep_equiv_rows_visit(store, earlier->id, note_row, &(side){store, false});
    eep_equiv_rows_visit(store, later->id, note_row, &(side){store, true});
    sort_results(store, later->complete && strcmp(was->candidate, is->candidate) == 0, since);

    eep_since_summarise(since, earlier->complete);
    eep_since_note(since, "eeparity's version", was->version, is->version);
    eep_since_note(since, "candidate", was->candidate, is->candidate);
    eep_since_note(since, "float model", was->fpu, is->fpu);
    eep_since_note(since, "adjustments", was->adjustments, is->adjustments);
}
