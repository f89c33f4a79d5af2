/* What the user, or a mangled name, says about a function: its signature and the values that it can get. */
#ifndef EEP_EQUIV_HINTS_H
#define EEP_EQUIV_HINTS_H

#include <eeparity/program.h>

typedef enum {
    EEP_C_UNKNOWN,
    EEP_C_VOID,
    EEP_C_BOOL,
    EEP_C_SIGNED,
    EEP_C_UNSIGNED,
    EEP_C_FLOAT, /* of 4 or 8 bytes */
    EEP_C_POINTER,
} eep_c_class;

typedef struct {
    eep_c_class class;
    unsigned size; /* in bytes */
} eep_c_type;

enum {
    EEP_MOST_PARAMETERS = 24
};

/* A zeroed signature says nothing. */
typedef struct {
    eep_c_type result;
    /* The first parameters, as far as their places are certain, with `this`. */
    eep_c_type parameters[EEP_MOST_PARAMETERS];
    size_t count;
} eep_signature;

/* The values that an input can have. Both ends are included. */
typedef struct {
    const char *path; /* as a report shows it: a1, f12, stack+0x8, a0->0x10->0x4, counter, table+0x8 */
    double min, max;  /* for a float */
    int64_t least, most;
    bool *used; /* set, by any thread, once an input has had this path */
} eep_assumption;

typedef struct {
    eep_signature signature;
    const eep_assumption *assumptions;
    size_t assumption_count;
} eep_hints;

#endif
