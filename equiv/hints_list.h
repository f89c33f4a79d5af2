/* The signatures and assumptions that the user gave, and which of them apply to a function. */
#ifndef EEP_EQUIV_HINTS_LIST_H
#define EEP_EQUIV_HINTS_LIST_H

#include "equiv/candidate.h"
#include "equiv/hints.h"

enum {
    EEP_HINTS_FILE_LIMIT = 4 << 20,
    EEP_HINT_LIMIT = 20000,
    EEP_HINT_LENGTH_LIMIT = 4096,
};

typedef struct {
    char *origin;   /* for messages: where it was given, and its text */
    char *function; /* a signature's name or an assumption's pattern; NULL for every function */
    bool is_signature;
    eep_signature signature;
    eep_assumption assumption;
} eep_hint;

/* Set `program`, which is the original, and zero the rest. */
typedef struct {
    const eep_program *program;
    eep_hint *items;
    size_t count, capacity;
} eep_hint_list;

/* Adds a prototype, or "[FUNCTION:] INPUT=VALUES". `where` goes in front of messages. */
bool eep_hints_add(eep_hint_list *list, const char *where, const char *text, bool is_signature,
                   eep_error *err);

/* Adds lines of both kinds. */
bool eep_hints_load(eep_hint_list *list, const char *name, const char *text, size_t size, eep_error *err);
bool eep_hints_open(eep_hint_list *list, const char *path, eep_error *err);
void eep_hints_free(eep_hint_list *list);

/* A function's name in a report, the linker's, and the source's, which overloads share. */
typedef struct {
    const char *shown, *linker, *source;
} eep_function_names;

/* Whether a shell pattern fits any of the names, or is one of them. */
bool eep_function_matches(const char *pattern, const eep_function_names *names);

/* Of two hints about the same thing the later one counts, but one that names the function comes before one
 * that does not. Free hints->assumptions afterwards. */
void eep_hints_for(const eep_hint_list *list, const eep_pair *pair, eep_hints *hints);

/* Notes that a function was run with `hints`, or that its earlier result was reused. */
void eep_hints_note(const eep_hints *hints, bool reused);

/* Why a hint had no effect; NULL if it had one, or may have on functions that were not run. */
const char *eep_hint_unused(const eep_hint_list *list, const eep_hint *hint);

#endif
