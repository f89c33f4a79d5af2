/* The inside of a search. */
#ifndef EEP_EXPLORE_STATE_H
#define EEP_EXPLORE_STATE_H

#include "base/index.h"
#include "explore/search.h"

typedef struct {
    uint64_t value;
    uint32_t number;
    uint8_t known;
} eep_cell;

/* An input that was kept, with what its run asked for and compared. */
typedef struct {
    eep_cell *cells;
    uint16_t *used;
    eep_comparison *comparisons;
    size_t cell_count, used_count, comparison_count;
    bool valid;
} eep_kept_input;

/* What has been seen at a site, as bits: of a branch its directions, of a comparison these. */
enum {
    EEP_SEEN_BELOW = 1,
    EEP_SEEN_JUST_BELOW = 2,
    EEP_SEEN_EQUAL = 4,
    EEP_SEEN_JUST_ABOVE = 8,
    EEP_SEEN_ABOVE = 16,
    EEP_SEEN_ALL = 31,
    EEP_DIRECTION_SHIFT = 5, /* then each direction once, twice, a few and many times */
};

typedef struct {
    uint32_t id;
    uint16_t seen[2]; /* in invalid runs, and in valid ones */
    uint8_t nearest;  /* how close its operands have come, as a logarithm plus 1; 0 if they never were seen */
    uint32_t input;   /* the kept input in which they did, plus 1 */
    uint32_t attempts; /* at steering it, since it last showed something new */
    /* In the current run: */
    uint64_t run;
    uint16_t seen_now, counts[2], comparisons_now, last_comparison;
    uint8_t nearest_now;
} eep_site;

/* A comparison that is being steered by the secant method. */
typedef struct {
    unsigned steps_left;
    uint32_t site, occurrence;
    unsigned variable;
    bool as_float;
    double x, distance, goal;
} eep_pursuit;

enum {
    EEP_MOST_COMPARISONS = 160
};

struct eep_search {
    uint64_t random;
    bool plain;
    unsigned style; /* of the current input's new values */

    eep_variable *variables; /* from 1 */
    uint64_t *used_in;       /* by variable: the run that last asked for it */
    size_t variable_count, variable_capacity, used_in_capacity;
    uint64_t *constants;
    size_t constant_count, constant_capacity;

    eep_cell *cells; /* the current input, by number; the list has those with a known byte */
    uint32_t *listed;
    size_t cell_capacity, listed_count, listed_capacity;

    uint64_t run;
    uint16_t *used;
    size_t used_count, used_capacity;
    eep_comparison comparisons[EEP_MOST_COMPARISONS];
    size_t comparison_count;
    uint32_t *sites_now;
    size_t sites_now_count, sites_now_capacity;

    eep_index site_numbers;
    eep_site *sites;
    size_t site_capacity;
    eep_kept_input *kept;
    size_t kept_count, kept_capacity;
    eep_pursuit pursuit;
};

/* search.c */
void eep_load_cells(eep_search *s, const eep_cell *cells, size_t count);
eep_cell *eep_copy_cells(const eep_search *s);

/* The variable's bits as they stand, with zeros where it has none. Asking does not count as a use. */
uint64_t eep_peek_variable(const eep_search *s, unsigned variable);

/* values.c */
uint64_t eep_random(eep_search *s);
uint64_t eep_random_below(eep_search *s, uint64_t count);
uint64_t eep_new_value(eep_search *s, const eep_variable *v);
uint64_t eep_plain_value(const eep_variable *v);
int64_t eep_signed_value(const eep_variable *v, uint64_t bits);
bool eep_is_within_bounds(const eep_variable *v, uint64_t bits);

/* A float of 4 or 8 bytes as a number, and back. */
double eep_number_of(unsigned size, uint64_t bits);
uint64_t eep_bits_of(unsigned size, double number);

/* The first operand less the second. */
double eep_distance(const eep_comparison *c);

#endif
