#include "reports/coverage.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

static bool is_counted(unsigned flags)
{
    return (flags & EEP_FLAG_RAN) || !(flags & EEP_FLAG_PADDING);
}

static void count_flags(const uint8_t *flags, size_t length, eep_coverage_counts *counts)
{
    for (size_t i = 0; i < length; i++) {
        counts->instructions += is_counted(flags[i]);
        counts->instructions_run += (flags[i] & EEP_FLAG_RAN) != 0;
        if (flags[i] & EEP_FLAG_BRANCH) {
            counts->directions += 2;
            counts->directions_taken +=
                ((flags[i] & EEP_FLAG_TAKEN) != 0) + ((flags[i] & EEP_FLAG_NOT_TAKEN) != 0);
        }
    }
}

void eep_coverage_visit(eep_store *store, int64_t run, eep_function_visitor *visit, void *data)
{
    eep_buffer listing = {0};
    sqlite3_stmt *row = eep_store_query(
        store,
        "SELECT function, address, flags, listing, listing_size FROM coverage WHERE run = ? ORDER BY address",
        "i", run);
    while (eep_store_next(store, row) && eep_store_unpack(store, row, 3, &listing)) {
        eep_covered_function function = {.name = eep_column_text(row, 0),
                                         .address = (uint32_t)sqlite3_column_int64(row, 1),
                                         .flags = sqlite3_column_blob(row, 2),
                                         .listing = &listing};
        function.length = (size_t)sqlite3_column_bytes(row, 2);
        count_flags(function.flags, function.length, &function.counts);
        visit(&function, data);
    }
    eep_buffer_free(&listing);
}

static const char *lack_of(unsigned flags)
{
    if (!(flags & EEP_FLAG_RAN)) {
        return is_counted(flags) ? "never ran" : NULL;
    }
    if (!(flags & EEP_FLAG_BRANCH)) {
        return NULL;
    }
    return !(flags & EEP_FLAG_TAKEN) ? "never taken" : !(flags & EEP_FLAG_NOT_TAKEN) ? "always taken" : NULL;
}

void eep_coverage_visit_gaps(const eep_covered_function *function, eep_gap_visitor *visit, void *data)
{
    eep_lines lines = eep_lines_of(eep_buffer_text(function->listing), function->listing->size);
    bool follows = false;
    for (size_t i = 0; i < function->length && eep_lines_next(&lines); i++) {
        const char *lack = lack_of(function->flags[i]);
        if (lack) {
            char text[256];
            snprintf(text, sizeof text, "%.*s", (int)lines.length, lines.line);
            visit(&(eep_coverage_gap){function->address + 4 * (uint32_t)i, text, lack, follows}, data);
        }
        follows = lack != NULL;
    }
}

static int64_t add_up(eep_store *store, int64_t run, eep_coverage_counts *total)
{
    int64_t functions = 0;
    *total = (eep_coverage_counts){0};
    sqlite3_stmt *row = eep_store_query(store, "SELECT flags FROM coverage WHERE run = ?", "i", run);
    for (; eep_store_next(store, row); functions++) {
        const uint8_t *flags = sqlite3_column_blob(row, 0);
        count_flags(flags, (size_t)sqlite3_column_bytes(row, 0), total);
    }
    return functions;
}

void eep_coverage_read_branches(eep_store *store, eep_run *run)
{
    eep_coverage_counts total;
    run->branches.functions = add_up(store, run->id, &total);
    run->branches.directions = total.directions;
    run->branches.reached = total.directions_taken;
}

int64_t eep_coverage_total(eep_store *store, int64_t run, eep_coverage_counts *total)
{
    int64_t functions = add_up(store, run, total);
    return eep_store_do(store, "SELECT covered FROM runs WHERE id = ?", "i", run) ? functions : 0;
}

bool eep_coverage_has_gaps(const eep_coverage_counts *counts)
{
    return counts->instructions_run < counts->instructions || counts->directions_taken < counts->directions;
}

double eep_coverage_percent(int64_t part, int64_t whole)
{
    int64_t tenths = whole ? 1000 * part / whole : 1000;
    return (double)tenths / 10;
}

void eep_coverage_total_text(eep_store *store, const eep_run *run, eep_buffer *out)
{
    eep_coverage_counts total;
    int64_t functions = eep_coverage_total(store, run->id, &total);
    if (functions) {
        eep_buffer_printf(out,
                          "coverage: %.1f%% of %" PRId64 " instructions and %.1f%% of %" PRId64
                          " branch directions, in %" PRId64 " function%s of the original",
                          eep_coverage_percent(total.instructions_run, total.instructions),
                          total.instructions, eep_coverage_percent(total.directions_taken, total.directions),
                          total.directions, functions, functions == 1 ? "" : "s");
        if (run->counts.covered < run->counts.cases) {
            eep_buffer_printf(out, "; only %" PRId64 " of the %" PRId64 " cases ran with --coverage",
                              run->counts.covered, run->counts.cases);
        }
        eep_buffer_puts(out, "\n");
    }
}

bool eep_coverage_update(eep_store *store, int64_t run, uint32_t address, const uint8_t *flags, size_t length,
                         bool wanted)
{
    sqlite3_stmt *row =
        eep_store_query(store, "SELECT flags, listing_size FROM coverage WHERE run = ? AND address = ?", "ii",
                        run, (int64_t)address);
    if (!eep_store_next(store, row)) {
        return false;
    }
    eep_buffer both = {0};
    const void *stored = sqlite3_column_blob(row, 0);
    eep_buffer_add(&both, stored, (size_t)sqlite3_column_bytes(row, 0));
    bool whole = !wanted || sqlite3_column_int64(row, 1);
    sqlite3_reset(row);
    bool news = false;
    for (size_t i = 0; i < length && i < both.size; i++) {
        news |= (flags[i] & ~both.data[i]) != 0;
        both.data[i] = (char)(both.data[i] | flags[i]);
    }
    if (news) {
        eep_store_do(store, "UPDATE coverage SET flags = ? WHERE run = ? AND address = ?", "bii", &both, run,
                     (int64_t)address);
    }
    eep_buffer_free(&both);
    return whole;
}

void eep_coverage_insert(eep_store *store, int64_t run, const eep_covered_function *function)
{
    eep_buffer flags = {0}, packed = {0};
    eep_buffer_add(&flags, function->flags, function->length);
    eep_store_pack(function->listing, &packed);
    eep_store_do(store,
                 "INSERT INTO coverage (run, address, function, flags, listing, listing_size)"
                 " VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE"
                 " SET listing = excluded.listing, listing_size = excluded.listing_size",
                 "iisbbi", run, (int64_t)function->address, function->name, &flags, &packed,
                 (int64_t)function->listing->size);
    eep_buffer_free(&flags);
    eep_buffer_free(&packed);
}
