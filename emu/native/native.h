/* The native engine: hot guest functions, translated to C and compiled by the system's compiler.
 *
 * engine.c    notices what is hot in one machine, installs its code and runs it
 * routine.c   finds the instructions of one function
 * accesses.c  finds the loads and stores that can share a test
 * source.c    writes them as C, in terms of prelude.h and the interpreter's own instruction bodies
 * library.c   decides for the whole process what to compile, and runs the compiler
 * cache.c     keeps what was compiled
 *
 * Like the interpreter's fast path, native code knows only the usual case. At anything else it is `stuck`: it
 * returns before the instruction has changed anything, and the interpreter goes on from there. */
#ifndef EEP_EMU_NATIVE_NATIVE_H
#define EEP_EMU_NATIVE_NATIVE_H

#include "emu/core.h"

/* One instruction, with its delay slot if it has one. */
typedef struct {
    uint32_t pc;
    uint32_t
        site; /* of the call for which this copy of a small function was made; 0 in the routine's own code */
    uint32_t word, slot;
    uint8_t is_stuck; /* always */
    uint8_t is_label; /* it may be reached from elsewhere than the step before */
    uint8_t is_entry; /* and from outside */
    uint8_t has_copy; /* it is a call, and a copy of the function follows */
} eep_native_step;

/* All that the source is made of, in the order in which it is written. */
typedef struct {
    uint32_t start, model, covering;
    uint32_t count;
    eep_native_step steps[];
} eep_native_routine;

enum {
    EEP_KEY_DIGITS = 32
};

/* Then `d` is no scalar slot. */
static inline bool eep_writes_vector(const eep_op *op)
{
    eep_operand first = op->instruction->operands[0];
    return first == SET_VD || first == SET_VT || first == SET_VU_ACC;
}

/* routine.c */

/* The function that starts at `start`, as far as it is in RAM and has no hooks. The caller frees it. From now
 * on, a change to it drops the machine's translations. */
eep_native_routine *eep_native_routine_at(eep_machine *m, uint32_t start);

/* NULL if the routine lacks it. */
const eep_native_step *eep_native_routine_find(const eep_native_routine *routine, uint32_t site, uint32_t pc);

/* accesses.c */

typedef struct {
    int32_t low, high; /* both included; empty if the first is larger */
} eep_span;

typedef struct {
    bool is_member; /* the instruction needs no test of its own */
    bool is_leader; /* it makes the group's, of these offsets from the register `base` */
    uint8_t base, alignment;
    eep_span all, stores;
} eep_access_group;

/* Two for each step: its own, and its delay slot's. The caller frees them. */
eep_access_group *eep_group_accesses(const eep_native_routine *routine);

/* source.c */

/* A name for the routine's code, which differs if anything that goes into that does. */
void eep_native_routine_key(const eep_native_routine *routine, char key[EEP_KEY_DIGITS + 1]);

/* An option of the compiler's for what this processor can do, or NULL. */
const char *eep_host_flag(void);

/* What a file starts with; and the routine, as a function named f_KEY. */
void eep_write_prelude(eep_buffer *out);
void eep_write_routine(const eep_native_routine *routine, const char *key, eep_buffer *out);

/* library.c: these may be called from any thread. */

typedef struct {
    eep_native_routine *routine;
    char key[EEP_KEY_DIGITS + 1];
    eep_native_code *_Atomic code; /* NULL until it has been compiled */
    _Atomic uint64_t heat;         /* instructions that the interpreter has spent on it */
    bool is_compiling;
} eep_unit;

/* Takes the routine, and returns the process's one unit for it, with its code if the cache has that. NULL if
 * there can be no more native code. */
eep_unit *eep_library_add(eep_native_routine *routine);

/* Collects what the compiler has finished, and starts it on what has become hot. Never waits for it. */
void eep_library_tend(void);

/* Compiles these now. It stops waiting when `*interrupted` is set. */
void eep_library_compile(eep_unit *const *units, size_t count, const atomic_bool *interrupted);

/* cache.c: only the library calls these, one at a time. */

/* Makes the folder if it is missing; false if it cannot be used. */
bool eep_cache_open(eep_error *err);

/* Makes an empty file there for the compiler's input. The caller frees its path. */
char *eep_cache_new_source(eep_error *err);

/* NULL if the cache lacks it. A damaged file is removed, and *damaged set. */
eep_native_code *eep_cache_load(const char *key, bool *damaged);

/* Moves a library that has just been compiled into the cache, under each of its units' keys. */
bool eep_cache_store(const char *path, eep_unit *const *units, size_t count, eep_error *err);

#endif
