/* A target: one game, as a table of functions. docs/targets.md walks through a complete one.
 *
 * A target library exports one function:
 *
 *     EEP_API const eep_target *eeparity_target(void) { return &my_target; }
 *
 * Members that are left zero are not used. Lists end with a zeroed row. After `open`, every function may be
 * called from several threads at once, so `game` is only read. */
#ifndef EEPARITY_TARGET_H
#define EEPARITY_TARGET_H

#include <eeparity/case.h>
#include <eeparity/machine.h>
#include <eeparity/picture.h>
#include <eeparity/snapshot.h>
#include <eeparity/trace.h>

/* Names the layout of eep_target and of the rows that it points to. A later version only appends members,
 * whose zero means what their absence did, and a later eeparity still loads every earlier version.
 * eep_setup and eep_opened are eeparity's to allocate, and may grow at their ends. The other structs that a
 * target passes or gets, such as eep_case, eep_error and eep_call, never change. */
#define EEP_TARGET_VERSION 2

typedef struct eep_worker eep_worker;     /* one thread's machines */
typedef struct eep_cases eep_cases;       /* a list of cases being made */
typedef struct eep_tally eep_tally;       /* the trials of one rate */
typedef struct eep_findings eep_findings; /* what `doctor` prints */

/* What the user asked for. Any pointer may be NULL. */
typedef struct {
    const char *disc;                 /* --disc */
    const char *symbols;              /* the last --symbols; see symbol_files */
    const char *tables;               /* --tables */
    const char *server;               /* --server, as typed */
    const char *data_folder;          /* where a target's own files are: beside its library, or eeparity's */
    const char *const *stubs;         /* each --stub, then NULL */
    const char *const *dropped_stubs; /* each --no-stub, then NULL */
    bool host_libc;                   /* --host-libc */
    eep_fpu_model fpu;
    const char *const *symbol_files; /* each --symbols, then NULL */
    const char *const *servers;      /* each --server, then NULL; only a built-in target gets more than one */
} eep_setup;

/* What `open` found. */
typedef struct eep_opened {
    void *game;                 /* the target's own; it is the `game` of every other function */
    const eep_program *program; /* NULL if the original cannot be run */
    char name[128];             /* how every verdict names the disc, such as "stand-in (not the game)" */
    char hash[65];              /* of all that was read from it, in hex */
    bool is_game;
    /* Why a failure of this case on this disc may not be the port's, or NULL. The text is a constant, and is
     * added to the case's mismatch or error. */
    const char *(*caveat)(const void *game, const eep_case *params);
    /* For --expect: whether the disc of this name and hash, which is not this one, is known to give a port
     * the same tables. Its digests can then be checked with this one. */
    bool (*shares_tables)(const struct eep_opened *opened, const char *name, const char *hash);
} eep_opened;

typedef struct {
    const char *function;
    eep_hook *hook; /* its `data` is `game`. NULL means eep_stub_return_zero */
} eep_stub;

/* A rule that every snapshot keeps. A breach is a mismatch, whichever port made it. */
typedef struct {
    const char *name;
    /* May say where the rule breaks with `return eep_fail(why, ...)`. The snapshot has every field that the
     * rule reads, but comes from anyone's port: trust no length and no value. */
    bool (*holds)(const void *game, const eep_case *params, const eep_snapshot *snapshot, eep_error *why);
    /* The fields that it reads, as --only takes them and separated by spaces; NULL for all. It is not
     * checked when one of them is ignored. */
    const char *reads;
} eep_invariant;

/* Something that should happen with a known probability. A clear miss over a run fails it. */
typedef struct {
    const char *name;
    /* Calls eep_tally_add for each independent trial in the snapshot, which is as untrusted as above. */
    void (*count)(const void *game, const eep_case *params, const eep_snapshot *snapshot, eep_tally *tally);
    const char *reads; /* as above */
} eep_rate;

/* A kind of case. Its `params` are a case in the raw form with every default filled in. */
typedef struct {
    const char *name;
    const char *example; /* a case that `doctor` can run, and that messages show */
    const eep_key *keys; /* the raw form */
    /* A second form, chosen when a case has the first of these keys, for `resolve` to turn into the raw. */
    const eep_key *other_keys;
    /* If this list is empty, the fields are whatever `original` adds, case by case. The port must then have
     * exactly those. */
    const eep_field_def *fields;

    /* Refuses what the keys' ranges alone let through. `c` is in either form, with its defaults. */
    bool (*validate)(const void *game, const eep_case *c, eep_error *err);
    /* Fills in *params. It arrives as a copy of `c` if that is raw, and otherwise with only the kind. */
    bool (*resolve)(const void *game, eep_worker *worker, const eep_case *c, eep_case *params,
                    eep_error *err);

    /* The original. Each kind has a machine of its own, with `stubs` in place, then `prepare` run once,
     * then a checkpoint. It is reset before each case, and a failure of it becomes the case's outcome. */
    const char *const *symbols; /* those that `original` needs, so that a missing one is named at once */
    const eep_stub *stubs;
    void (*prepare)(const void *game, eep_machine *m);
    void (*original)(const void *game, eep_machine *m, const eep_case *params, eep_snapshot *out);

    /* The built-in port. Like `original`, it adds every listed field, even one that has no elements. */
    void (*port)(const void *game, const eep_case *params, eep_fpu_model fpu, eep_trace *trace,
                 eep_snapshot *out);

    const eep_invariant *invariants;
    const eep_rate *rates;
    /* For rules that would each read the same things: runs once on a snapshot, before them. They get its
     * result in place of `game`, and then it is released with free(). NULL means that memory ran out. */
    void *(*study)(const void *game, const eep_case *params, const eep_snapshot *snapshot);

    /* Draws a snapshot, which is untrusted. The picture of a difference shows the pixels that differ, and
     * then whatever `mark` draws over it: differences too small to change a colour. */
    void (*draw)(const eep_case *params, const eep_snapshot *snapshot, eep_picture *picture);
    void (*mark)(const eep_snapshot *original, const eep_snapshot *port, eep_picture *picture);
} eep_kind;

/* Where the original's RNG lives, by symbol. */
typedef struct {
    const char *state;       /* a store to it is a draw, unless there is a counter */
    unsigned state_size;     /* 1, 2, 4 or 8; 0 means 4 */
    const char *counter;     /* a 32-bit count of draws: each rise is that many draws */
    const char *function;    /* inside it, a draw's bound is what `bound_register` held on entry */
    unsigned bound_register; /* 0 means EEP_REG_A0 */
} eep_rng;

/* The `bound_register` of a function that takes no bound. */
#define EEP_RNG_NO_BOUND 0xFFFFFFFFU

/* The sets of cases that a target can list. An item of a set is a batch: cases that run together. */
typedef enum {
    EEP_SET_STORY,  /* --story */
    EEP_SET_RANDOM, /* the items among which --random picks */
    EEP_SET_ALL,    /* --all */
} eep_set;

#define EEP_MOST_PARTS 8

/* The headings of a spreadsheet whose columns make up a line for `expand`. Each text is a list of words with
 * spaces between, in any letter case, or NULL. Columns headed Case or Note are always understood. */
typedef struct {
    const char *whole;                 /* a column that holds the whole line */
    const char *parts[EEP_MOST_PARTS]; /* or one column for each part, which are joined with commas */
    const char *next_part;             /* whichever part has no column yet */
    /* An optional column that goes in front of the line. Beside a case, it is the key that the first of these
     * words names. */
    const char *key;
    const char *notes; /* columns that are not read */
} eep_headings;

typedef struct {
    uint32_t version; /* EEP_TARGET_VERSION */
    const char *name;
    const eep_kind *kinds;
    eep_fpu_model fpu; /* the default of --fpu */
    bool lenient;      /* see eep_machine_set_lenient */
    eep_rng rng;

    /* Without `open`, the original is the ELF file that --disc names, else `program` in the data folder,
     * and `game` is NULL. `close` is called only after an `open` that succeeded. */
    const char *program;
    bool (*open)(const eep_setup *setup, eep_opened *opened, eep_error *err);
    void (*close)(void *game);

    /* Without these two, --story is each kind's example, and the other sets are every combination of the
     * values of each kind's required and EEP_KEY_SWEPT keys. */
    uint64_t (*count)(const void *game, eep_set set);
    bool (*list)(const void *game, eep_worker *worker, eep_set set, uint64_t item, eep_cases *out,
                 eep_error *err);

    /* Turns a line in the game's own notation into one or more cases. It refuses the usual header rows
     * of a list like any other line, and adds no case for one of its own. A refused line above the header
     * is taken for a title, unless the status is EEP_NOT_FOUND, which says that it was meant as a case. */
    bool (*expand)(const void *game, eep_worker *worker, const char *line, eep_cases *out, eep_error *err);

    /* False leaves a case out of a run: this is how --server narrows one. */
    bool (*selects)(const void *game, const eep_case *c);

    /* For `eeparity tables`: JSON text, which the caller frees. */
    char *(*tables)(const void *game);

    /* For `eeparity doctor`, which itself checks the kinds' symbols and stubs and runs their examples.
     * `examine` lists every problem of a disc that may not even open; `confirm` runs once it has opened. */
    void (*examine)(const eep_setup *setup, eep_findings *findings);
    void (*confirm)(const void *game, eep_worker *worker, eep_findings *findings);

    /* For --expect: turns captures in the game's own format into lines as `eeparity dump` prints them, which
     * the caller frees. Returns NULL and leaves *err alone if `text` is not in that format. */
    char *(*import)(const char *text, size_t size, eep_error *err);

    /* Since version 2. NULL means the headings of the default target. */
    const eep_headings *headings;

    /* Since version 2. Adds to --edges the awkward cases that the keys' ranges do not show. */
    bool (*edges)(const void *game, eep_worker *worker, eep_cases *out, eep_error *err);

    /* Since version 2. What players call a case, for reports and pictures; false if nothing. `c` is in either
     * form, with its defaults. */
    bool (*title)(const void *game, const eep_case *c, char title[EEP_CASE_TEXT]);

    /* Since version 2. Adds to `out` the values that `search --where` can use beside the fields of
     * `snapshot`, which is untrusted. Mark a single value with eep_field_set_scalar. */
    void (*derive)(const void *game, const eep_case *params, const eep_snapshot *snapshot, eep_snapshot *out);
} eep_target;

EEP_API const eep_target *eeparity_target(void);

/* What a target can call */

/* Appends to a field `count` elements of the guest's memory, `stride` bytes apart (0: packed), and remembers
 * where they lay, so that `bisect` can name the instruction that wrote one. A text is a guest's pointer. */
EEP_API void eep_capture(eep_snapshot *out, const char *name, eep_type type, eep_machine *m, uint32_t address,
                         size_t count, size_t stride);

/* Adds a case, written as a user would. It is checked and made canonical. */
EEP_API bool eep_cases_add(eep_cases *cases, eep_error *err, const char *format, ...) EEP_PRINTF(3);

/* Whether --kind names this kind: for one that a set holds only on request. */
EEP_API bool eep_cases_asked_for(const eep_cases *cases, const char *kind);

/* Runs the original on a case, as `expand` may need to. The snapshot is EEP_OK, and is valid until the
 * worker's next use; otherwise returns NULL. Asking for the same case again costs nothing. */
EEP_API const eep_snapshot *eep_worker_ask(eep_worker *worker, const eep_case *c, eep_error *err);

/* A machine set up for `kind` as a worker's would be, with the user's own stubs, for `open` to run code.
 * `kind` is a row of `target`; `setup` and `opened` are the very pointers that `open` got. */
EEP_API eep_machine *eep_kind_machine(const eep_target *target, const eep_kind *kind, const eep_setup *setup,
                                      const eep_opened *opened, eep_error *err);

/* One trial, which should have been a hit with this probability, from 0 to 1. */
EEP_API void eep_tally_add(eep_tally *tally, bool hit, double probability);

typedef enum {
    EEP_FINDING_FINE,
    EEP_FINDING_NOTE,
    EEP_FINDING_PROBLEM,
} eep_finding;

/* One line of the summary. It will be pasted into public bug reports, so it holds no game data. */
EEP_API void eep_findings_add(eep_findings *findings, eep_finding level, const char *format, ...)
    EEP_PRINTF(3);

#endif
