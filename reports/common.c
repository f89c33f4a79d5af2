/* What the inputs of a group's cases have in common, where that is more than chance. */
#include "reports/groups.h"

#include <inttypes.h>
#include <math.h>

#include "base/memory.h"

enum {
    MOST_NAMED = 6 /* values in one claim */
};

/* How often a claim about one input may be a coincidence. One that also says "and every such case fails" is
 * worth a look on less evidence. */
static const double chance_allowed = 0.005;
static const double chance_allowed_if_exact = 0.1;

/* How one input's values fall, among the group's cases and among all the run's cases of its kind. */
typedef struct {
    int64_t values, cases; /* in the run */
    int64_t own_values;    /* those that the group has */
    int64_t alike;         /* the run's cases with one of those */
    int64_t members;       /* the group's cases that have this input at all */
} spread;

static double log_choose(int64_t n, int64_t k)
{
    int sign = 0;
    return lgamma_r((double)n + 1, &sign) - lgamma_r((double)k + 1, &sign) -
           lgamma_r((double)(n - k) + 1, &sign);
}

/* The chance that as many cases, picked blindly, would all fall among these values, times the number of such
 * sets of values: any of them would have made a claim. */
static double chance_of(const spread *s)
{
    return exp(log_choose(s->alike, s->members) - log_choose(s->cases, s->members) +
               log_choose(s->values, s->own_values));
}

static bool is_telling(const spread *s, int64_t group_cases)
{
    return s->members == group_cases && s->members <= s->alike && s->alike < s->cases &&
           EEP_MIN(s->own_values, s->values - s->own_values) <= MOST_NAMED &&
           chance_of(s) <= (s->members == s->alike ? chance_allowed_if_exact : chance_allowed);
}

static void add_claim(eep_store *store, int64_t run, const eep_group *group, const char *key, const spread *s,
                      eep_buffer *out)
{
    int64_t others = s->values - s->own_values;
    bool only = s->own_values <= MOST_NAMED;
    int64_t left = only ? s->own_values : others;
    eep_buffer_printf(out, "%s%s %s %s ", out->size ? "; " : "", only ? "only" : "never", group->kind, key);
    sqlite3_stmt *row = eep_store_query(
        store,
        "SELECT value FROM inputs WHERE run = ?1 AND group_id = 0 AND kind = ?3 AND key = ?4 AND ?5 ="
        " (value IN (SELECT value FROM inputs WHERE run = ?1 AND group_id = ?2 AND kind = ?3 AND key = ?4))"
        " ORDER BY CAST(value AS INTEGER), value",
        "iissi", run, group->id, group->kind, key, (int64_t)only);
    while (eep_store_next(store, row)) {
        left--;
        eep_buffer_printf(out, "%s%s", eep_column_text(row, 0), left > 1 ? ", " : left ? " or " : "");
    }
    eep_buffer_printf(out, " (%" PRId64 " of %" PRId64 " %s cases)", s->members, s->alike,
                      only ? "such" : "other");
}

void eep_group_common(eep_store *store, int64_t run, const eep_group *group, eep_buffer *out)
{
    /* If every case failed, this group's inputs say only where the fault shows in this way. */
    int64_t spared = eep_store_do(
        store,
        "SELECT (SELECT sum(cases) FROM inputs WHERE run = ?1 AND group_id = 0 AND kind = ?2 GROUP BY key"
        " ORDER BY 1 DESC) - (SELECT sum(cases) FROM groups WHERE run = ?1 AND kind = ?2 AND"
        " (verdict = ?3 OR ?3 = 'mismatched'))",
        "iss", run, group->kind, eep_verdict_name(group->verdict));
    if (spared <= 0) {
        return;
    }
    /* The narrowest claim comes first. */
    sqlite3_stmt *row = eep_store_query(
        store,
        "SELECT a.key, count(*), sum(a.cases), count(g.cases), sum(iif(g.cases, a.cases, 0)) AS alike,"
        " total(g.cases) FROM inputs a LEFT JOIN inputs g"
        " ON (g.run, g.group_id, g.kind, g.key, g.value) = (a.run, ?2, a.kind, a.key, a.value)"
        " WHERE a.run = ?1 AND a.group_id = 0 AND a.kind = ?3 GROUP BY a.key ORDER BY alike, a.key",
        "iis", run, group->id, group->kind);
    while (eep_store_next(store, row)) {
        spread s = {sqlite3_column_int64(row, 1), sqlite3_column_int64(row, 2), sqlite3_column_int64(row, 3),
                    sqlite3_column_int64(row, 4), sqlite3_column_int64(row, 5)};
        if (is_telling(&s, group->cases)) {
            add_claim(store, run, group, eep_column_text(row, 0), &s, out);
        }
    }
}
