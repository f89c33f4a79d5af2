/* A candidate: recompiled code, made ready to run beside the original.
 *
 * An object file is linked into free RAM of the original's own program, with every name that both have bound
 * to the original's address. A linked executable stays as it is, and its addresses are mapped by name. Once
 * open a candidate is only read, so threads share it. */
#ifndef EEP_EQUIV_CANDIDATE_H
#define EEP_EQUIV_CANDIDATE_H

#include <eeparity/machine.h>

typedef struct eep_candidate eep_candidate;

typedef enum {
    EEP_PART_FUNCTION,
    EEP_PART_VARIABLE, /* writable, with a name */
    EEP_PART_CONSTANT, /* a literal, a jump table or read-only data */
    EEP_PART_MISSING,  /* a name that neither side defines */
} eep_part_kind;

/* A stretch of the candidate's memory that does not lie where the original has it. */
typedef struct {
    const char *name; /* readable; for a literal, its section and offset */
    eep_part_kind kind;
    uint32_t address, size;
    uint32_t original; /* where the original has it, or 0 */
} eep_part;

/* A function that both sides have. */
typedef struct {
    const char *name;        /* readable, and made unique within the candidate if need be */
    const char *linker_name; /* the original's */
    uint32_t original, original_size;
    uint32_t address, size;
    bool is_assembly;    /* the original's own, included: it is not decompiled */
    bool identical;      /* the same instructions and constants after relocation */
    const char *problem; /* why it cannot be run, or NULL */
    char hash[65];       /* of all of the candidate that running it can reach */
} eep_pair;

/* Named data whose initial value is not the original's. */
typedef struct {
    const char *name;
    const char *text; /* "table+0x8: original 5, candidate 6" */
} eep_data_difference;

/* objdiff's symbol_mappings. Lists end with a zeroed row. */
typedef struct {
    const char *original, *candidate;
} eep_renaming;

/* `original_path` is the file that `original` came from; `renamings` may be NULL. The original must outlive
 * the candidate. */
eep_candidate *eep_candidate_open(const eep_program *original, const char *original_path, const char *path,
                                  const eep_renaming *renamings, eep_error *err);
void eep_candidate_close(eep_candidate *candidate);

/* In the order of the candidate's addresses. */
const eep_pair *eep_candidate_pairs(const eep_candidate *candidate, size_t *count);
const eep_data_difference *eep_candidate_data_differences(const eep_candidate *candidate, size_t *count);

/* A checkpointed machine that holds the candidate. Bound data has the candidate's initial values. */
eep_machine *eep_candidate_machine(const eep_candidate *candidate, eep_error *err);

/* Whether it is a linked executable, which has addresses of its own for everything. */
bool eep_candidate_is_linked(const eep_candidate *candidate);

/* What $k1 must hold in its code. Private small data cannot be within reach of the game's $gp, so the
 * instructions that refer to it use $k1, which compilers leave alone. */
uint32_t eep_candidate_private_gp(const eep_candidate *candidate);

/* The part that holds one of the candidate's addresses; NULL if that means the same as in the original. */
const eep_part *eep_candidate_part_at(const eep_candidate *candidate, uint32_t address);

/* The part that stands for one of the original's addresses, or NULL. For an object that is only ever a
 * function, which the object defines although calls go to the original's. */
const eep_part *eep_candidate_part_for(const eep_candidate *candidate, uint32_t original);

/* Whether the search may change this byte of the original's files. It may not change a constant of which the
 * candidate could have a copy of its own. */
bool eep_candidate_may_vary(const eep_candidate *candidate, uint32_t original);

/* RAM that neither side uses: a multiple of 4 KB, from 512 KB up to 8 MB. */
void eep_candidate_free_memory(const eep_candidate *candidate, uint32_t *address, uint32_t *size);

#endif
