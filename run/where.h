/* The condition of `search --where`: an SQL expression over a case's inputs, fields and derived values.
 *
 * where_names.c  the names that each kind of case has
 * where_sql.c    the expression as a statement for SQLite
 * where.c        its value for one case */
#ifndef EEP_RUN_WHERE_H
#define EEP_RUN_WHERE_H

#include "base/json.h"
#include "run/plan.h"

/* Once made it is only read. */
typedef struct eep_where eep_where;

/* Fails unless one of the plan's kinds, or with --kind each of those, has all the names in `text`. */
eep_where *eep_where_create(const char *text, const eep_plan *plan, eep_worker *worker, eep_error *err);
void eep_where_destroy(eep_where *where);

bool eep_where_applies(const eep_where *where, const eep_kind *kind);

/* Whether it needs more than the case's inputs. */
bool eep_where_needs_result(const eep_where *where, const eep_kind *kind);

/* One thread's. */
typedef struct eep_where_tester eep_where_tester;

eep_where_tester *eep_where_tester_create(const eep_where *where);
void eep_where_tester_destroy(eep_where_tester *tester);

/* Sets *holds. `result` is EEP_OK, or NULL if it is not needed. */
bool eep_where_test(eep_where_tester *tester, const eep_resolved_case *resolved, const eep_snapshot *result,
                    bool *holds, eep_error *err);

/* The single values that the last test could use, by name. */
json_t *eep_where_values(const eep_where_tester *tester);

#endif
