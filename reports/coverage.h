/* A run's stored coverage of the original: a byte of flags for each instruction and, only after --coverage,
 * a line of disassembly. */
#ifndef EEP_REPORTS_COVERAGE_H
#define EEP_REPORTS_COVERAGE_H

#include "reports/run.h"

/* The first three are the machine's EEP_COVER_ bits. */
enum {
    EEP_FLAG_RAN = 1,
    EEP_FLAG_TAKEN = 2,
    EEP_FLAG_NOT_TAKEN = 4,
    EEP_FLAG_BRANCH = 8,   /* it can go either way */
    EEP_FLAG_PADDING = 16, /* a nop that nothing leads to */
};

typedef struct {
    int64_t instructions, instructions_run;
    int64_t directions, directions_taken; /* two for each conditional branch */
} eep_coverage_counts;

typedef struct {
    const char *name;
    uint32_t address;
    const uint8_t *flags;
    size_t length;
    const eep_buffer *listing;
    eep_coverage_counts counts;
} eep_covered_function;

/* An instruction that never ran, or a branch that only ever went one way. */
typedef struct {
    uint32_t address;
    const char *text;
    const char *lack; /* "never ran", "never taken" or "always taken" */
    bool follows;     /* the one before it is a gap too */
} eep_coverage_gap;

typedef void eep_function_visitor(const eep_covered_function *function, void *data);
typedef void eep_gap_visitor(const eep_coverage_gap *gap, void *data);

/* Both go by address. */
void eep_coverage_visit(eep_store *store, int64_t run, eep_function_visitor *visit, void *data);
void eep_coverage_visit_gaps(const eep_covered_function *function, eep_gap_visitor *visit, void *data);

/* Fills in run->branches. */
void eep_coverage_read_branches(eep_store *store, eep_run *run);

/* Returns how many functions the run has coverage of; 0 if no case ran with --coverage. */
int64_t eep_coverage_total(eep_store *store, int64_t run, eep_coverage_counts *total);

bool eep_coverage_has_gaps(const eep_coverage_counts *counts);

/* Rounded down to a tenth, so that 100 means all. */
double eep_coverage_percent(int64_t part, int64_t whole);

/* One line, if the run has any coverage. */
void eep_coverage_total_text(eep_store *store, const eep_run *run, eep_buffer *out);

/* ORs `flags` into a function's row; false if it has none yet, or lacks a listing that is `wanted`. */
bool eep_coverage_update(eep_store *store, int64_t run, uint32_t address, const uint8_t *flags, size_t length,
                         bool wanted);

/* A row that is there already only gets the listing. */
void eep_coverage_insert(eep_store *store, int64_t run, const eep_covered_function *function);

#endif
