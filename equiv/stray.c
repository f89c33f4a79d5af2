/* An index beyond its table reads what happens to follow, which is not the same on the two sides. */
#include "equiv/compare.h"

enum {
    /* Compilers fold the constant of `table[i - 1]` into the table's address. */
    LARGEST_FOLDED_OFFSET = 256,
    LARGEST_UNNAMED_TABLE = 256,
};

typedef struct {
    uint32_t start, end; /* equal if nothing is known to be there */
    bool is_shared;      /* both sides have it and its neighbours in the same place */
} extent;

static extent extent_at(const eep_side *s, uint32_t address)
{
    const eep_part *part = s->which == EEP_CANDIDATE ? eep_candidate_part_at(s->candidate, address) : NULL;
    if (part) {
        return (extent){part->address, part->address + part->size, false};
    }
    const eep_symbol *symbol = eep_program_symbol_at(s->code.original, address);
    bool is_shared =
        address >= EEP_RAM_SIZE || (!s->is_linked && eep_candidate_may_vary(s->candidate, address));
    return symbol && symbol->size ? (extent){symbol->address, symbol->address + symbol->size, is_shared}
                                  : (extent){0, 0, is_shared};
}

static bool is_within_reach(const eep_side *s, const eep_reach *reach, bool must_stay)
{
    uint32_t anchor = reach->anchor;
    extent home = extent_at(s, anchor);
    extent found = extent_at(s, reach->lowest);
    if (!must_stay && home.is_shared && found.is_shared && extent_at(s, reach->highest).is_shared) {
        return true;
    }
    if (found.start == found.end) {
        return home.start == home.end && reach->lowest >= anchor &&
               reach->highest - anchor < LARGEST_UNNAMED_TABLE;
    }
    bool is_at_its_end = anchor > found.start + 16 && found.end - anchor <= 8 && reach->is_indexed;
    bool is_home = found.start == home.start && !is_at_its_end;
    bool is_just_after = anchor != home.start && anchor < found.start &&
                         found.start - anchor <= LARGEST_FOLDED_OFFSET &&
                         anchor - home.start >= home.end - anchor;
    return reach->highest < found.end && (is_home || is_just_after);
}

bool eep_has_strayed(const eep_side *s, const eep_outcome *o)
{
    for (size_t i = 0; i < o->reach_count; i++) {
        if (!is_within_reach(s, &o->reaches[i], o->indexed_into_variable && o->reaches[i].is_indexed)) {
            return true;
        }
    }
    return false;
}
