/* The eeparity program as functions: any command line, or a check whose verdict comes back as a value.
 *
 *     eep_check_result result;
 *     const char *words[] = {"--random", "500", NULL};
 *     if (eep_check(&(eep_supplied_target){.target = &my_target}, words, &result, &err)) {
 *         puts(result.json);
 *         eep_check_result_free(&result);
 *     }
 */
#ifndef EEPARITY_CHECK_H
#define EEPARITY_CHECK_H

#include <eeparity/target.h>

/* A target that the caller holds in memory. It takes the place of --target. All but `target` may be NULL.
 * The target's `version` names the layout of this struct too. */
typedef struct {
    const eep_target *target;
    const char *file; /* that defines it: its folder is the data folder, and printed commands name it */
    const char *id;   /* changes whenever its code does; --resume and merge refuse another */
    const char *port_command;        /* its own port, run as --port-cmd is unless the words name another */
    const char *const *symbol_files; /* read before those of --symbols, then NULL */
    const char *overlay;             /* the default of --overlay */
    const char *state;               /* the default of --state */
    /* Called when a check stops, so that the cases that are running can end early. They are not stored. */
    void (*abandon)(void);
} eep_supplied_target;

/* Runs a command line and returns its exit status. `words` are those after the program's name, then NULL.
 * `supplied` may be NULL. It prints what the program would. */
EEP_API int eep_command(const eep_supplied_target *supplied, const char *const *words);

/* The path of the eeparity program that belongs to this library, or NULL if it is missing. */
EEP_API const char *eep_command_path(void);

typedef struct {
    int status; /* as `eeparity check` exits: 0 all matched, 1 a mismatch, 2 an error or nothing checked */
    char *json; /* what `check --json` prints */
    char *text; /* what `check` prints */
} eep_check_result;

/* Runs `eeparity check` with these words, and prints nothing. Returns false if there is no verdict, as after
 * a bad option. SIGINT or SIGTERM stops the check, and is raised again once the results are stored. The
 * caller's signal mask and handlers stay as they were. */
EEP_API bool eep_check(const eep_supplied_target *supplied, const char *const *words,
                       eep_check_result *result, eep_error *err);
EEP_API void eep_check_result_free(eep_check_result *result);

#endif
