/* The inside of a machine.
 *
 * There are three ways to run an instruction. The stepper (stepper.c) calls the handler in its row of the
 * table, and knows about everything: faults, hooks, watches, delay slots. Translated code (translate.c,
 * dispatch.c) knows only the fast path, and hands anything else to the stepper before it has changed
 * anything. Native code (native/) is the same fast path, compiled. */
#ifndef EEP_EMU_CORE_H
#define EEP_EMU_CORE_H

#include "base/buffer.h"
#include "emu/instructions/table.h"
#include "emu/system.h"
#include "emu/units.h"

#include <stdatomic.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "guest memory is read in the host's byte order");

/* Every scalar register is in one array, so that a move between any two is the same operation. */
enum {
    SLOT_DISCARD = 32, /* translated code writes here in place of $zero */
    SLOT_SAVED,        /* what a branch tests, when its delay slot overwrites that */
    SLOT_HI,
    SLOT_LO,
    SLOT_HI1,
    SLOT_LO1,
    SLOT_CC,  /* 0 or 1 */
    SLOT_ACC, /* the FPU's accumulator; only its low 32 bits count */
    SLOT_FPR, /* 32 of them, of which only the low 32 bits count */
    SLOT_COUNT = SLOT_FPR + 32,
};

typedef struct {
    uint64_t low[SLOT_COUNT];
    uint64_t high[SLOT_DISCARD + 1]; /* the upper halves of the general registers */
    uint32_t sa;                     /* in bytes */
    eep_cop1 cop1;
    eep_vu0 vu0;
} eep_registers;

/* RAM, the scratchpad and VU0's data memory lie end to end. An `offset` is a position in them. */
enum {
    SCRATCHPAD_OFFSET = EEP_RAM_SIZE,
    VU0_DATA_OFFSET = SCRATCHPAD_OFFSET + EEP_SCRATCHPAD_SIZE,
    MEMORY_SIZE = VU0_DATA_OFFSET + EEP_VU0_DATA_SIZE,
    PAGE_BITS = 10,
    PAGE_BYTES = 1 << PAGE_BITS,
    PAGE_COUNT = MEMORY_SIZE / PAGE_BYTES,
};

/* The state of a page. Only one that is exactly PAGE_DIRTY can be written without further ado. */
enum {
    PAGE_DIRTY = 1,   /* written since the checkpoint */
    PAGE_CODE = 2,    /* holds translated code */
    PAGE_WATCHED = 4, /* holds bytes that are watched for stores */
};

/* What a page held at the checkpoint. */
enum {
    ORIGIN_ZERO,
    ORIGIN_IN_PLACE, /* something, of which there is no copy yet */
    ORIGIN_COPIED,
};

/* What is known of a word of RAM, besides its EEP_COVER_ bits. */
enum {
    MARK_COVERAGE = EEP_COVER_RAN | EEP_COVER_TAKEN | EEP_COVER_NOT_TAKEN,
    MARK_HOOKED = 8,
    MARK_TRANSLATED = 16,
    MARK_OVERRIDDEN = 32, /* see eep_machine_override */
    MARK_SUBSTITUTED = 64,
    MARK_NATIVE = 128, /* it is in a routine that has been installed */
};

/* That there is no more coverage to record, from an instruction up to the next choice. */
enum {
    SETTLED_TAKEN = 1,
    SETTLED_NOT_TAKEN = 2,
    SETTLED_ONWARD = 4,
    ONCE_HOOKED = 8, /* kept with those, as the marks are full */
};

/* Where native code has left off, and the budget that it had left. */
typedef struct {
    uint64_t pc; /* plus NATIVE_STUCK if the instruction there is for the interpreter */
    int64_t budget;
} eep_native_exit;
#define NATIVE_STUCK (UINT64_C(1) << 32)

typedef eep_native_exit eep_native_code(eep_machine *m, uint32_t pc, int64_t budget);

/* One operation of translated code. */
typedef struct eep_op eep_op;

typedef enum {
    LEAVE_TO_CONTINUE, /* go on at the machine's pc */
    LEAVE_TO_STEP,     /* the instruction there is for the stepper; its hooks have run */
    LEAVE_TO_NATIVE,
} eep_leave;

/* Runs `op` and all that follow it. `budget` is how many more instructions may run before it has to return.
 */
typedef eep_leave eep_op_runner(eep_machine *m, eep_op *op, int64_t budget);

struct eep_op {
    eep_op_runner *run;
    union {
        const eep_instruction *instruction;
        eep_op *target; /* of a branch: NULL until it is first taken */
    };
    uint8_t d, s, t; /* slots, one written and two read; for a vector register, see vector_slot */
    uint8_t done;    /* the instructions to count if the block is left here */
    int32_t imm;     /* of a branch: the address that it goes to; of VU0 arithmetic: its lanes, x in bit 0 */
    union {
        uint32_t word;
        uint32_t coverage; /* of a branch or probe: the bits that it proves */
    };
    uint32_t pc; /* for an instruction in a delay slot, that of its branch */
};

enum {
    OP_CAPACITY = 1 << 18,
    BLOCK_BUCKETS = 1 << 12,
    BLOCK_LIMIT = 120, /* a block has at most this many instructions, and one delay slot */
    /* With every probe, an instruction takes at most three ops; then there are the header and the two ends.
     */
    MAX_BLOCK_OPS = 3 * (BLOCK_LIMIT + 1) + 3,
    MOST_NATIVE_STEPS = 1200, /* of one routine; a step is an instruction, with any delay slot */
    NATIVE_CAPACITY = 1 << 14,
    CALL_CAPACITY = 1 << 16,
    DECODE_CACHE_BITS = 8,
};

/* A call that has not returned. */
typedef struct {
    uint32_t return_address;
    uint32_t function;
    eep_op *resume; /* the translated code for that address, or NULL */
} eep_frame;

typedef enum {
    FLOW_NONE,
    FLOW_ONWARD, /* not taken */
    FLOW_JUMP,
    FLOW_CALL,
    FLOW_RETURN,
} eep_flow;

/* A branch that the stepper has run, and whose delay slot is next. */
typedef struct {
    eep_flow flow;
    uint32_t target;
    uint32_t return_address;
} eep_branch;

typedef struct {
    uint32_t offset;
    eep_handle handle; /* grows with each hook or watch added */
    eep_hook *call;
    void *data;
} eep_hook_entry;

typedef struct {
    uint32_t offset;
    uint32_t size;
    unsigned access;
    eep_handle handle;
    eep_watch *call;
    void *data;
} eep_watch_entry;

/* How far the instruction at pc has come. It is kept here so that a run can pause at any hook or watch. */
typedef enum {
    PHASE_START,
    PHASE_HOOKS,   /* those older than `last` are still to run */
    PHASE_WATCHES, /* it has been carried out; those newer than `last` are still to see touches[touch] */
} eep_phase;

typedef struct {
    eep_phase phase;
    eep_handle last;
    eep_handle newest;  /* a watch added after this did not see the access */
    eep_branch earlier; /* the branch whose delay slot this is */
    unsigned touch, touch_count;
    eep_hit touches[4]; /* VU0 stores each lane by itself */
} eep_instruction_state;

/* The call or run in progress. */
typedef struct {
    bool active;       /* it has begun and not ended */
    bool running;      /* it is inside eep_machine_resume */
    bool finished;     /* a hook or the kernel has ended it */
    unsigned level;    /* 1 for the outermost call; 0 for a run that is no call */
    uint64_t budget;   /* 0 for no limit */
    uint64_t deadline; /* the count of instructions at which that is spent */
} eep_activity;

typedef struct eep_outer_call eep_outer_call;

typedef struct {
    uint32_t start, end;
    bool placed; /* by the user */
} eep_region;

/* Where the host puts its blocks and the stack. Blocks go up from the heap's start to `next`, and temporary
 * ones down from its end to `temporary`. */
typedef struct {
    eep_region heap, stack;
    uint32_t next, temporary;
} eep_layout;

/* This is tens of megabytes of address space, of which only what is touched takes memory. */
struct eep_machine {
    eep_registers r;
    uint32_t depth; /* of calls; frames wraps round */
    uint32_t pc;
    uint32_t next_pc;   /* while the stepper runs a handler */
    uint32_t came_from; /* the jump that led to pc, to blame if no code is there */
    eep_branch branch;
    int64_t budget; /* what translated code had left */
    eep_instruction_state now;
    eep_activity activity;
    eep_outer_call *outer; /* what a call from a hook has to put back */
    eep_hit hit;
    eep_quad overwritten; /* by the last store that the stepper made */

    atomic_bool interrupted;
    bool in_syscall;
    bool failed;
    bool lenient;
    bool covering;
    uint64_t most_budget; /* 0 for no limit */
    bool probes_spent;    /* translated code holds probes that have nothing more to tell */
    eep_fpu_model model;
    const eep_program *program;
    void *user;
    uint64_t instructions, warnings, nanoseconds;
    uint64_t translated_since; /* `instructions` when the translated code was last dropped */

    eep_engine engine;
    bool may_go_native;      /* there is budget enough */
    uint32_t first_function; /* of the outermost call */
    uint32_t native_count;
    uint64_t next_sample, native_instructions;
    struct eep_native_state *native;
    const eep_instruction_group *const *groups;

    eep_hook_entry *hooks; /* by offset, the newest first */
    size_t hook_count, hook_capacity;
    eep_watch_entry *watches; /* the oldest first */
    size_t watch_count, watch_capacity, read_watch_count;
    eep_handle last_handle;
    eep_tracer *tracer;
    void *tracer_data;
    /* Is called before each instruction from that count on, and when a run has finished or failed. */
    void (*debugger)(eep_machine *m, void *data);
    void *debugger_data;
    uint64_t debugged_from;
    eep_substitute *substitute;
    void *substitute_data;
    eep_syscall_handler *syscall;
    void *syscall_data;
    eep_unemulated_handler *unemulated;
    void *unemulated_data;

    struct eep_kernel *kernel, *checkpoint_kernel; /* NULL until the guest needs one */
    eep_buffer output;

    eep_layout layout, checkpoint_layout;
    uint32_t dirty_count, code_page_count, op_count;
    eep_failure failure;
    const eep_instruction *decoded[1 << DECODE_CACHE_BITS];

    uint8_t pages[PAGE_COUNT];
    uint8_t origins[PAGE_COUNT];
    uint16_t dirty_pages[PAGE_COUNT];
    uint16_t code_pages[PAGE_COUNT];
    eep_op *blocks[BLOCK_BUCKETS]; /* chains of block headers, by address */
    eep_frame frames[CALL_CAPACITY];
    _Alignas(64) eep_op ops[OP_CAPACITY];
    uint8_t marks[EEP_RAM_SIZE / 4];
    uint8_t settled[EEP_RAM_SIZE / 4];
    uint16_t native_at[EEP_RAM_SIZE / 4]; /* the routine that can be entered there, or 0 */
    eep_native_code *native_code[NATIVE_CAPACITY];
    uint8_t copies[MEMORY_SIZE];
    _Alignas(4096) uint8_t memory[MEMORY_SIZE];
};

/* memory.c */

/* Finds `size` bytes of the guest's memory, through any mirror. */
bool eep_locate(uint32_t address, size_t size, uint32_t *offset);

/* The same for an instruction, which has to be aligned and in RAM. */
bool eep_locate_code(uint32_t address, uint32_t *offset);

/* Whether no code starts at this word of RAM. Zeros are nops, so without this a stray jump would slide on
 * into whatever lies above, and might even return. */
bool eep_is_vacant(const eep_machine *m, uint32_t offset);

/* Does all that must come before a write, and returns where to write. */
uint8_t *eep_prepare_write(eep_machine *m, uint32_t offset, size_t size);

bool eep_holds_translated_code(const eep_machine *m, size_t offset, size_t size);
void eep_checkpoint_memory(eep_machine *m);
void eep_restore_memory(eep_machine *m);

/* layout.c */

/* Puts the heap and the stack where the program has nothing. */
void eep_lay_out(eep_machine *m);

/* Whether $sp has come so near to data that the stack is about to run over it. */
bool eep_stack_is_spent(const eep_machine *m);

/* How far the guest's own malloc may go. */
uint32_t eep_guest_heap_end(const eep_machine *m);

/* image.c */

void eep_load_image(eep_machine *m);

/* Whether the program's files give the word at `offset`. */
bool eep_is_loaded(const eep_machine *m, uint32_t offset);

/* access.c: the guest's loads and stores. Each returns false if the machine has failed. */

bool eep_guest_load(eep_machine *m, uint32_t address, uint32_t size, eep_quad *value);
bool eep_guest_store(eep_machine *m, uint32_t address, uint32_t size, eep_quad value);

/* The same for bytes that need no alignment. */
bool eep_guest_load_part(eep_machine *m, uint32_t address, uint32_t size, eep_quad *value);
bool eep_guest_store_part(eep_machine *m, uint32_t address, uint32_t size, eep_quad value);

/* Whether the access can neither fail, nor call the host, nor change translated code. */
bool eep_takes_fast_path(const eep_machine *m, const eep_instruction *instruction, uint32_t address);

/* Asks the host what to do about something out of scope; false if the machine has failed. Fills in its pc. */
bool eep_meet_unemulated(eep_machine *m, eep_unemulated *access);

/* hooks.c */

/* Each goes on with the present instruction's, and returns false to pause at m->hit. */
bool eep_call_hooks(eep_machine *m, uint32_t offset);
bool eep_call_watches(eep_machine *m);

bool eep_is_watched(const eep_machine *m, uint32_t offset, uint32_t size, eep_access access);

/* failure.c */

void eep_hang(eep_machine *m, uint64_t budget);

/* Fails a machine whose pc is misaligned, beyond RAM or vacant. */
void eep_fail_for_lack_of_code(eep_machine *m);

/* registers.c */

extern const char *const eep_gpr_names[32];

void eep_clear_registers(eep_machine *m);

/* Takes those of the saved state if that is at `pc`, and returns whether it is. */
bool eep_take_saved_registers(eep_machine *m, uint32_t pc);

/* Goes to `pc`, abandoning the present instruction. */
void eep_jump(eep_machine *m, uint32_t pc);

/* call.c */

/* Ends every call, and puts nothing back. */
void eep_abandon_calls(eep_machine *m);

/* Where the function of a call returns to: no memory, and no likely value for a wild pointer. Each level has
 * its own, so that a longjmp or another thread cannot end the wrong call. */
static inline uint32_t return_to_host(const eep_machine *m)
{
    return 0x0FEEDBA8 + 4 * m->activity.level;
}

/* run.c */

/* Resumes until the end, past any breakpoint. Returns false if the machine has failed. */
bool eep_execute_to_end(eep_machine *m);

/* Takes the call that returns to `return_address` off the call stack, with any above it. */
void eep_pop_frames(eep_machine *m, uint32_t return_address);

/* eep_decode, remembering recent rows. */
const eep_instruction *eep_decode_cached(eep_machine *m, uint32_t word);

/* translate.c */

/* The block that starts at the instruction `pc`. If that is hooked, the block's first op leaves it. */
eep_op *eep_translate(eep_machine *m, uint32_t pc);

/* Never to be called while translated code runs. The second keeps native code. */
void eep_drop_translations(eep_machine *m);
void eep_drop_ops(eep_machine *m);

typedef struct {
    eep_op op;
    eep_op_kind kind;
    const eep_instruction *instruction; /* NULL if the word is none */
} eep_decoded;

/* From now on, a change to the word at `pc` or to its hooks drops the translations. */
eep_decoded eep_decode_at(eep_machine *m, uint32_t pc);

/* What a branch amounts to, given its registers; and with its delay slot, for which it may be OP_STEP. */
eep_op_kind eep_plain_kind_of_branch(eep_op_kind kind, const eep_op *branch);
eep_op_kind eep_kind_of_branch(eep_machine *m, const eep_decoded *branch, const eep_decoded *slot);

/* native/engine.c */

bool eep_start_native(eep_machine *m, eep_error *err);
void eep_forget_native(eep_machine *m);

/* Counts the code at the pc as a little hotter, and installs it once it has been compiled. */
void eep_sample(eep_machine *m);

/* These compile and install at once: the code at the pc, and the functions at `starts`. */
void eep_demand_native(eep_machine *m);
void eep_compile_functions(eep_machine *m, const uint32_t *starts, size_t count);

/* Runs native code from the pc, on m->budget. Returns whether it is stuck. */
bool eep_run_native(eep_machine *m);

static inline eep_native_code *native_code_at(const eep_machine *m, uint32_t pc)
{
    return pc & ~(EEP_RAM_SIZE - 4) ? NULL : m->native_code[m->native_at[pc / 4]];
}

/* operands.c */

/* Fills in the op's slots and immediate, and returns the kind that runs it under `model`. */
eep_op_kind eep_prepare_op(eep_op *op, const eep_instruction *instruction, uint32_t word,
                           eep_fpu_model model);

/* dispatch.c */

/* Runs translated code until it has run more than `budget` instructions or cannot go on, and counts them. */
eep_leave eep_execute_block(eep_machine *m, eep_op *block, int64_t budget);

/* Gives each of a block's `count` ops its runner. */
void eep_bind_runners(eep_op *ops, const uint8_t *kinds, size_t count);

static inline eep_op **block_bucket(eep_machine *m, uint32_t pc)
{
    return &m->blocks[pc / 4 % BLOCK_BUCKETS];
}

/* A block follows its header: an op whose `pc` is the block's and whose `target` is the next header. */
static inline eep_op *find_block(eep_machine *m, uint32_t pc)
{
    for (eep_op *header = *block_bucket(m, pc); header; header = header->target) {
        if (header->pc == pc) {
            return header + 1;
        }
    }
    return NULL;
}

static inline uint32_t word_at(const eep_machine *m, uint32_t offset)
{
    uint32_t word;
    memcpy(&word, &m->memory[offset], sizeof word);
    return word;
}

/* The marks of the instruction at `pc`. Every mirror of RAM starts at a multiple of its size. */
static inline uint8_t *marks_at(eep_machine *m, uint32_t pc)
{
    return &m->marks[pc % EEP_RAM_SIZE / 4];
}

static inline void push_frame(eep_machine *m, uint32_t return_address, uint32_t function, eep_op *resume)
{
    m->frames[m->depth++ % CALL_CAPACITY] = (eep_frame){return_address, function, resume};
}

/* Registers, for handlers. */

static inline uint64_t extend32(uint32_t value)
{
    return (uint64_t)(int64_t)(int32_t)value;
}

static inline uint64_t rs64(const eep_machine *m, uint32_t word)
{
    return m->r.low[field_rs(word)];
}
static inline uint64_t rt64(const eep_machine *m, uint32_t word)
{
    return m->r.low[field_rt(word)];
}
static inline uint32_t rs32(const eep_machine *m, uint32_t word)
{
    return (uint32_t)rs64(m, word);
}
static inline uint32_t rt32(const eep_machine *m, uint32_t word)
{
    return (uint32_t)rt64(m, word);
}

static inline void set_gpr(eep_machine *m, unsigned index, uint64_t value)
{
    m->r.low[index ? index : SLOT_DISCARD] = value;
}

static inline void set_rd64(eep_machine *m, uint32_t word, uint64_t value)
{
    set_gpr(m, field_rd(word), value);
}
static inline void set_rt64(eep_machine *m, uint32_t word, uint64_t value)
{
    set_gpr(m, field_rt(word), value);
}
static inline void set_rd32(eep_machine *m, uint32_t word, uint32_t value)
{
    set_rd64(m, word, extend32(value));
}
static inline void set_rt32(eep_machine *m, uint32_t word, uint32_t value)
{
    set_rt64(m, word, extend32(value));
}

static inline eep_quad get_quad(const eep_machine *m, unsigned index)
{
    return (eep_quad){.u64 = {m->r.low[index], m->r.high[index]}};
}

static inline void set_quad(eep_machine *m, unsigned index, eep_quad value)
{
    if (index) {
        m->r.low[index] = value.u64[0];
        m->r.high[index] = value.u64[1];
    }
}

static inline eep_quad rs128(const eep_machine *m, uint32_t word)
{
    return get_quad(m, field_rs(word));
}
static inline eep_quad rt128(const eep_machine *m, uint32_t word)
{
    return get_quad(m, field_rt(word));
}
static inline void set_rd128(eep_machine *m, uint32_t word, eep_quad value)
{
    set_quad(m, field_rd(word), value);
}

static inline uint32_t get_fpr(const eep_machine *m, unsigned index)
{
    return (uint32_t)m->r.low[SLOT_FPR + index];
}
static inline void set_fpr(eep_machine *m, unsigned index, uint32_t bits)
{
    m->r.low[SLOT_FPR + index] = bits;
}

static inline eep_quad vs(const eep_machine *m, uint32_t word)
{
    return m->r.vu0.vf[field_fs(word)];
}
static inline uint32_t scalar_s(const eep_machine *m, uint32_t word)
{
    return vs(m, word).u32[field_fs_lane(word)];
}
static inline eep_quad spread(uint32_t lane)
{
    return (eep_quad){.u32 = {lane, lane, lane, lane}};
}

static inline eep_fpu_accumulator get_acc(const eep_machine *m)
{
    return marked_accumulator((uint32_t)m->r.low[SLOT_ACC], m->r.cop1.acc_overflowed);
}

static inline void set_acc(eep_machine *m, eep_fpu_accumulator acc)
{
    m->r.low[SLOT_ACC] = acc.bits;
    m->r.cop1.acc_overflowed = acc.overflowed;
}

/* HI and LO of multiply pipeline 0 or 1. */
static inline uint64_t *hi_of(eep_machine *m, unsigned pipeline)
{
    return &m->r.low[SLOT_HI + 2 * pipeline];
}
static inline uint64_t *lo_of(eep_machine *m, unsigned pipeline)
{
    return &m->r.low[SLOT_LO + 2 * pipeline];
}

static inline void set_hi_lo(eep_machine *m, unsigned pipeline, uint32_t hi, uint32_t lo)
{
    *hi_of(m, pipeline) = extend32(hi);
    *lo_of(m, pipeline) = extend32(lo);
}

/* integer.c: division as the console does it, also by zero. */

void eep_divide(eep_machine *m, unsigned pipeline, int32_t dividend, int32_t divisor);
void eep_divide_unsigned(eep_machine *m, unsigned pipeline, uint32_t dividend, uint32_t divisor);

/* system.c */

eep_handler eep_no_effect;

/* vu0_transfer.c: the registers of cfc2 and ctc2. */

uint32_t eep_vu0_control(eep_machine *m, unsigned index);
void eep_vu0_set_control(eep_machine *m, unsigned index, uint32_t value);

/* cop1.c */

uint32_t eep_get_fcr31(const eep_machine *m);
void eep_set_fcr31(eep_machine *m, uint32_t value);

#endif
