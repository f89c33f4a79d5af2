/* A port as a shared library, for `eeparity check --port LIBRARY`. It links against nothing of eeparity's,
 * and exports one function:
 *
 *     EEP_API const eep_port *eeparity_port(void) { return &my_port; }
 *
 * It runs in a process of its own, one case at a time, so it may keep state, print, crash or hang. What it
 * prints counts as its standard error. docs/ports.md has the rest. */
#ifndef EEPARITY_PORT_H
#define EEPARITY_PORT_H

#include <eeparity/snapshot.h>

/* Names the layout of the structs in this header. */
#define EEP_PORT_VERSION 1

/* One case, and the functions that answer it. Valid until `run` returns, for one thread at a time. */
typedef struct eep_request eep_request;
struct eep_request {
    const char *text; /* the whole case: "level seed=7 size=2" */
    const char *kind; /* "level" */
    const char *fpu;  /* the original's float model: "manual", "console" or "ieee" */
    bool trace;       /* whether draws are wanted */

    /* A raw input (cast a 64-bit one to uint64_t). One that is absent or no number makes the case a fault. */
    int64_t (*param)(eep_request *request, const char *name);
    /* The same as text, for words and lists such as "1,2,3"; NULL if it is absent. */
    const char *(*param_text)(eep_request *request, const char *name);
    /* What `eeparity tables` prints, valid as long as the process lives; NULL if there is no disc. */
    const char *(*tables)(eep_request *request);

    /* Appends to a field `count` elements of `type` that lie `stride` bytes apart (0: packed). A field with
     * no elements still has to be added, with a count of 0. */
    void (*add)(eep_request *request, const char *field, eep_type type, const void *first, size_t count,
                size_t stride);
    void (*add_int)(eep_request *request, const char *field, int64_t value);

    /* Records a draw, if draws are wanted. 0 is for a draw with no bound; `function` may be NULL. */
    void (*draw)(eep_request *request, uint64_t bound, const char *function);
    /* Says why `run` is about to return EEP_HANG or EEP_FAULT. */
    void (*explain)(eep_request *request, const char *message);
};

typedef struct {
    uint32_t version;  /* EEP_PORT_VERSION */
    const char *build; /* any text that identifies this build, or NULL; it is stored with the run */
    /* Returns EEP_UNSUPPORTED for a kind of case that the port lacks. */
    eep_outcome (*run)(eep_request *request);
} eep_port;

EEP_API const eep_port *eeparity_port(void);

#endif
