/* One side, the original or the candidate, while it runs on an input.
 *
 * A tracer goes before every instruction. It gives inputs their values as they are read, keeps a shadow of
 * each value that says where it came from, and takes the place of the functions that are called. */
#ifndef EEP_EQUIV_SIDE_H
#define EEP_EQUIV_SIDE_H

#include "emu/debugger/debugger.h"
#include "equiv/outcome.h"

enum {
    EEP_ORIGINAL,
    EEP_CANDIDATE
};

/* What a pointer points into, if it is not a constant address. */
enum {
    EEP_ORIGIN_NONE,
    EEP_ORIGIN_ANY, /* the distance between two, which may be added to either */
    EEP_ORIGIN_POOL,
    EEP_ORIGIN_FRAME,
};

typedef struct {
    uint16_t variable;
    int8_t shift; /* see eep_source_hint */
    bool adds;    /* the value is this plus something */
} eep_source;

typedef struct {
    eep_source sources[2];
    uint32_t origin;
    uint16_t flags;
} eep_shadow;

typedef struct {
    eep_shadow shadow;
    uint32_t pc;
    eep_input_key pending; /* zero for rubbish */
} eep_register_state;

/* A word of memory that this run has touched. */
typedef struct {
    uint32_t stamp;
    uint32_t address, original; /* the second is 0 in the frame, and if the original has no such word */
    uint32_t initial, store_pc;
    uint8_t present, written; /* a bit for each byte */
    bool may_vary, is_unlogged, is_after_change;
    bool is_used_by_name, is_indexed;
    uint16_t pointers[2]; /* the first two through which it was reached */
    eep_shadow shadow;
} eep_word;

typedef struct {
    const eep_routine *routine;
    uint32_t return_address;
    eep_register_set kept; /* what the candidate's own copy of the callee would have left alone */
    uint64_t values[REG_PRODUCT];
    eep_register_state states[REG_PRODUCT];
} eep_activation;

/* An address in the frame that a callee was given. */
typedef struct {
    uint32_t address;
    eep_input_key key;
} eep_escape;

/* How an input's values are read where the two sides have different addresses. */
typedef enum {
    EEP_VALUES_AS_THEY_ARE,
    EEP_VALUES_OF_ORIGINAL,
    EEP_VALUES_OF_CANDIDATE,
} eep_value_mapping;

enum {
    EEP_MOST_REAL = 64,
    EEP_MOST_DEPTH = 24,
    EEP_WORD_SLOTS = 1 << 15,
};

/* What both sides of a run share. */
typedef struct {
    eep_inputs *inputs;
    uint64_t number;              /* of the run */
    uint32_t real[EEP_MOST_REAL]; /* the callees that are run, besides the small ones */
    size_t real_count;
    bool from_state; /* the run is the saved state's own or near it, and every callee is run */
    eep_value_mapping mapping;
    bool calls_change_nothing;
    bool other_rubbish, is_quiet; /* a quiet run reports nothing to the search */
} eep_conditions;

/* A search for the last time that an instruction runs before an event. */
typedef struct {
    uint32_t pc, event;
    uint64_t found_at; /* the machine's count of instructions */
} eep_sought;

typedef struct eep_side eep_side;
struct eep_side {
    unsigned which;
    eep_machine *machine;
    eep_code code;
    eep_side *original;
    const eep_candidate *candidate;
    bool is_linked;
    uint32_t stack, stack_top; /* its lowest address, and $sp at the start */

    const eep_routine *function;
    uint8_t *reached; /* EEP_WANT_ bits for each instruction of the function, in this run */

    eep_debugger *debugger; /* or NULL */
    eep_sought sought;

    const eep_conditions *conditions;
    eep_inputs *inputs;
    eep_outcome *outcome;
    uint64_t budget;
    uint32_t pc, host_return;
    bool has_ended, has_vectors;
    bool has_jumped; /* a call has sent the machine elsewhere */
    eep_register_state registers[REG_COUNT];
    eep_register_set set_since_branch, set_in_slot; /* the second is of the last instruction */
    struct {
        uint32_t pc; /* 0 if there is none under way */
        bool is_conditional, is_likely, is_call, is_by_register, is_past_slot;
    } branch;
    eep_activation activations[EEP_MOST_DEPTH];
    unsigned depth;
    eep_escape escapes[32];
    uint32_t devices[64]; /* the last that were read */
    unsigned escape_count, device_reads;

    uint32_t stamp, lowest_touched;
    unsigned word_count, unlogged_count;
    eep_word words[EEP_WORD_SLOTS];
    eep_word *unlogged[EEP_WORD_SLOTS / 2];
};

/* side.c */
void eep_side_run(eep_side *s, const eep_conditions *conditions, uint64_t budget, eep_outcome *outcome);
void eep_side_trace(eep_machine *m, uint32_t pc, uint32_t word, void *data);
void eep_side_end(eep_side *s, eep_ending ending);
void eep_side_fault(eep_side *s, const char *format, ...) EEP_PRINTF(2);
void eep_side_jump(eep_side *s, uint32_t pc);
uint64_t eep_side_rubbish(const eep_side *s, uint32_t place);
uint64_t eep_side_register(const eep_side *s, unsigned index);
void eep_side_set_register(eep_side *s, unsigned index, uint64_t value);
eep_seen_register eep_side_see(eep_side *s, unsigned index);

/* Gives a pending register its bits. */
void eep_side_read(eep_side *s, unsigned index);

/* The variable's value as this side gets it, and its shadow. */
uint64_t eep_side_input(eep_side *s, unsigned variable, eep_shadow *shadow);

/* Gives the search a comparison of the values in two registers. */
void eep_side_report(eep_side *s, eep_comparison *comparison, const unsigned registers[2]);

static inline bool eep_is_in_stack(const eep_side *s, uint32_t address)
{
    return address - s->stack < EEP_STACK_SIZE;
}

static inline const eep_routine *eep_running(const eep_side *s)
{
    return s->activations[s->depth].routine;
}

/* shadow.c */

/* The shadow of what an instruction that does not touch memory computes. */
eep_shadow eep_shadow_of_result(eep_side *s, const eep_effects *e);
eep_shadow eep_shadow_of_both(const eep_shadow *a, const eep_shadow *b);

/* A number is the origin of pointers if it could be an address. */
uint32_t eep_origin_of_constant(uint32_t value);

/* side_addresses.c */

uint32_t eep_unmirrored(uint32_t address);
bool eep_is_pointer(const eep_side *s, eep_source source);

/* Whether the address may be used; if not the run has ended. This is where a variable becomes a pointer. */
bool eep_side_check_address(eep_side *s, const eep_shadow *base, uint32_t address, bool is_code);

/* Notes in the outcome what could make a difference meaningless: an overrun, or pointers that overlap. */
void eep_side_note_access(eep_side *s, const eep_effects *e, uint32_t address);

/* The same for an instruction of the candidate's that reads two registers. */
void eep_side_note_operands(eep_side *s, const eep_effects *e);

/* side_memory.c */

/* The word that holds `address`. */
eep_word *eep_side_word(eep_side *s, uint32_t address);

/* Prepares for a load or a store, and returns the shadow of what is loaded. */
eep_shadow eep_side_access(eep_side *s, const eep_effects *e);

/* Puts every known input in its place now, and not when it is first read, for a debugger to see. */
void eep_side_supply_inputs(eep_side *s);

/* Makes these bytes of the frame unset, as they are when a function has just taken them. */
void eep_side_forget_frame(eep_side *s, uint32_t from, uint32_t to);

/* Adds to the outcome the words that were written since this was last called. */
void eep_side_log_stores(eep_side *s);

/* Adds to the outcome what the frame holds from `address` on. Returns its place, as eep_event has it. */
uint32_t eep_side_capture(eep_side *s, uint32_t address, unsigned stride);

/* What a word held before either side ran, or after the call that changed it. For the original's side, after
 * its run. */
uint32_t eep_side_initial_word(eep_side *s, uint32_t address, bool is_after_change);

/* side_calls.c */

/* The instruction at `from` has led out of the running function to `address`, as a call or as a jump. */
void eep_side_call(eep_side *s, uint32_t from, uint32_t address, bool is_jump);
void eep_side_return(eep_side *s);
void eep_side_system_call(eep_side *s);
void eep_side_catch_hardware(eep_side *s);

#endif
