/* The SQLite database of runs, and a thin way to query it.
 *
 * An error sticks: after one, statements do nothing and give no rows, and eep_store_ok reports it. */
#ifndef EEP_REPORTS_STORE_H
#define EEP_REPORTS_STORE_H

#include <eeparity/error.h>
#include <sqlite3.h>

#include "base/buffer.h"

enum {
    EEP_STORE_FORMAT = 2
}; /* PRAGMA user_version */

/* The statements that make an empty database of format 1, then NULL. */
extern const char *const eep_store_schema[];

/* Later formats only add tables. A writer adds those that a database lacks; a reader leaves the file as it
 * is, and sees them empty. The list ends with a zeroed row. */
typedef struct {
    int format;
    const char *definition; /* what follows CREATE TABLE */
} eep_added_table;
extern const eep_added_table eep_added_tables[];

typedef struct eep_store eep_store;

/* Only with `create` is a missing file made. A file that is no database of ours is refused, untouched. For a
 * NULL path, with `create`, the database is in memory. */
eep_store *eep_store_open(const char *path, bool create, eep_error *err);
void eep_store_close(eep_store *store);
const char *eep_store_path(const eep_store *store);

bool eep_store_ok(const eep_store *store, eep_error *err);

/* Makes an error of the caller's own stick, so that the transaction is rolled back. */
void eep_store_fail(eep_store *store, const char *format, ...) EEP_PRINTF(2);

/* A writing transaction waits for other writers; a reading one sees one moment of a sweep that is running.
 * eep_store_end commits, or rolls back and returns false if anything failed. */
void eep_store_begin(eep_store *store, bool writing);
bool eep_store_end(eep_store *store, eep_error *err);

/* `sql` must be a string literal, by whose address the statement is cached. `types` has a letter for each
 * parameter: i int64_t, d double, s text (NULL for null), b const eep_buffer * (NULL for null), v const
 * sqlite3_value *, n an int64_t that is null when negative.
 *
 *     for (sqlite3_stmt *row = eep_store_query(store, "SELECT ... ?", "i", run); eep_store_next(store, row);)
 *
 * A loop may be left early. */
sqlite3_stmt *eep_store_query(eep_store *store, const char *sql, const char *types, ...);
bool eep_store_next(eep_store *store, sqlite3_stmt *row);

/* Runs a statement to its end, and returns the first column of its first row (as of RETURNING), or 0. */
int64_t eep_store_do(eep_store *store, const char *sql, const char *types, ...);

/* A column as text; "" for null. */
const char *eep_column_text(sqlite3_stmt *row, int column);

/* Runs of `check` and of `equiv` share one series of numbers. Returns the highest, or 0. */
int64_t eep_store_latest_run(eep_store *store);
bool eep_store_is_equiv_run(eep_store *store, int64_t id);

/* Packs as SQLite's own archives do: with zlib, unless that is no smaller. Replaces what *packed held. */
void eep_store_pack(const eep_buffer *plain, eep_buffer *packed);

/* Replaces *plain with the packed blob in `column`, whose unpacked size is in the column after it. */
bool eep_store_unpack(eep_store *store, sqlite3_stmt *row, int column, eep_buffer *plain);

#endif
