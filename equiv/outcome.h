/* All that one run of one side showed to the world outside it. */
#ifndef EEP_EQUIV_OUTCOME_H
#define EEP_EQUIV_OUTCOME_H

#include "equiv/inputs.h"
#include "equiv/routine.h"

enum {
    EEP_STACK_SIZE = 0x40000,
    EEP_MOST_EVENTS = 256,
    EEP_MOST_ANCHORS = 24,
    EEP_CAPTURED_WORDS = 16,
    EEP_ARGUMENT_COUNT = 16, /* the integers, then the floats */
};

/* What is known of a value, besides its bits. */
enum {
    EEP_IS_EXACT = 1,       /* a copy of its first source */
    EEP_IS_FRESH = 2,       /* and one that has not been through memory */
    EEP_IS_RUBBISH = 4,     /* it depends on something that nothing has set */
    EEP_IS_PENDING = 8,     /* it has no bits until it is read */
    EEP_IS_UPPER = 16,      /* half of an address, which waits for the rest */
    EEP_IS_INTENDED = 32,   /* its function set it and has no use for it itself */
    EEP_IS_QUAD = 64,       /* all 128 bits were written */
    EEP_IS_HIGH_WORD = 128, /* in memory: the upper word of a register that was stored whole */
    EEP_IS_SAVED = 256,     /* the caller's, which the function only keeps */
    EEP_IS_FLOAT = 512,
    EEP_IS_ANSWER = 1024,   /* it is as a callee left it */
    EEP_IS_COMPUTED = 2048, /* by float arithmetic */
    EEP_IS_STEPPED = 4096,  /* an address in the frame, moved on from that of a variable */
};

typedef struct {
    uint64_t value;
    eep_input_key pending; /* if it is an input that nothing has read */
    uint32_t pc;           /* of the instruction that set it, or 0 */
    uint16_t flags;
    bool is_early; /* a branch came after it, so it may have been set for the other way */
} eep_seen_register;

typedef struct {
    uint32_t address; /* the original's, and a multiple of 4 */
    uint32_t value;
    uint32_t pc;
    uint16_t flags;
    uint8_t bytes; /* a bit for each that has been written */
} eep_seen_word;

typedef enum {
    EEP_EVENT_CALL,
    EEP_EVENT_SYSTEM_CALL,
    EEP_EVENT_HARDWARE, /* its value is in the first two arguments, and its size in the third */
} eep_event_kind;

typedef struct {
    eep_event_kind kind;
    uint32_t target;           /* the original's address, or a system call's number */
    const eep_routine *callee; /* the original's, if it has code */
    uint32_t pc;
    bool from_unoptimized, is_indirect;
    uint32_t store_count; /* of the stores, how many came before it */
    eep_seen_register arguments[EEP_ARGUMENT_COUNT];
    /* Where in `captured` the words are that each integer argument points to in the frame, and last the
     * arguments on the stack; from 1, or 0. */
    uint32_t captures[9];
} eep_event;

/* The lowest and highest addresses that were reached from one constant address. */
typedef struct {
    uint32_t anchor, lowest, highest;
    bool is_indexed;
} eep_reach;

/* A set of pairs of variables, each as the lower number and then the higher in 16 bits. */
typedef struct {
    uint32_t pairs[16];
    size_t count;
} eep_pairs;

static inline bool eep_has_pair(const eep_pairs *set, uint32_t pair)
{
    for (size_t i = 0; i < set->count; i++) {
        if (set->pairs[i] == pair) {
            return true;
        }
    }
    return false;
}

static inline void eep_add_pair(eep_pairs *set, uint32_t a, uint32_t b)
{
    uint32_t pair = a < b ? a << 16 | b : b << 16 | a;
    if (a != b && set->count < EEP_COUNT(set->pairs) && !eep_has_pair(set, pair)) {
        set->pairs[set->count++] = pair;
    }
}

typedef enum {
    EEP_ENDING_RETURN,
    EEP_ENDING_EXIT, /* in a call that never returns */
    EEP_ENDING_FAULT,
    EEP_ENDING_HANG,
    EEP_ENDING_VOID, /* the run means nothing: a type was learned, or there is no room */
} eep_ending;

typedef struct {
    eep_ending ending;
    uint32_t pc;             /* at which it ended */
    char cause[160];         /* of a fault */
    unsigned faulty_pointer; /* the variable that gave a fault its address, or 0 */
    uint64_t steps;
    eep_seen_register results[5]; /* v0, v1, f0, f1, f2 */
    uint64_t v0_upper;
    eep_register_set not_preserved;
    eep_event events[EEP_MOST_EVENTS];
    size_t event_count;
    uint32_t changer; /* the event that changed all memory, from 1; or 0 */
    eep_seen_word *stores, *captured;
    size_t store_count, store_capacity, captured_count, captured_capacity;
    eep_reach reaches[EEP_MOST_ANCHORS];
    size_t reach_count;
    uint64_t vectors; /* a hash of VU0's registers, or 0 if they are as they were */
    bool branched_on_rubbish, made_nan;
    eep_pairs overlapping;      /* pointers that led to one word, which is written */
    eep_pairs compared;         /* with each other */
    bool indexed_into_variable; /* an index led to a word that is also used by name, and is written */
    bool fault_is_doubtful;     /* it comes of rubbish, or of how the frame is laid out */
    bool mixed_copies;     /* the candidate related the address of its own copy of a constant to another's */
    bool may_have_overrun; /* an array in the frame */
    uint32_t private_variable; /* the address of one that it used and the original does not have, or 0 */
} eep_outcome;

static inline unsigned eep_argument_register(unsigned index)
{
    return index < 8 ? REG_A0 + index : REG_F12 + index - 8;
}

static inline unsigned eep_result_register(unsigned index)
{
    return index < 2 ? REG_V0 + index : REG_F0 + index - 2;
}

#endif
