/* The options that choose the target, its disc and the two sides. */
#ifndef EEP_CLI_SIDE_OPTIONS_H
#define EEP_CLI_SIDE_OPTIONS_H

#include "cli/cli.h"
#include "run/worker.h"

/* --target, --disc, --symbols, --overlay, --state, --tables, --server, --require-game, --fpu, --stub,
 * --no-stub, --host-libc */
extern const cli_option cli_disc_options[];
/* --only, --ignore, --port-cmd, --port, --port-timeout, --with */
extern const cli_option cli_port_options[];

typedef enum {
    CLI_SIDE_BOTH,
    CLI_SIDE_REF,
    CLI_SIDE_PORT,
} cli_side;

/* Leaves *side as it is without --side. */
bool cli_read_side(const cli_args *args, cli_side *side, eep_error *err);

/* Fills in the sides from whichever of those options, and --expect, the command has. Close them even on
 * failure. */
bool cli_sides_describe(const cli_args *args, eep_sides *sides, eep_error *err);

/* Describes and opens it. */
bool cli_sides_open(const cli_args *args, eep_sides *sides, eep_error *err);
void cli_sides_close(eep_sides *sides);

/* Those options as they were given, quoted for a shell, each after a space: what replays a case. */
void cli_sides_text(const cli_args *args, const eep_sides *sides, eep_buffer *out);

/* Of those, the ones that choose the original. */
void cli_original_text(const cli_args *args, const eep_sides *sides, eep_buffer *out);

/* For a command that takes one case, quoted or not. An address will do if, with --kind, it has only one. */
bool cli_one_case(const cli_args *args, eep_worker *worker, eep_resolved_case *resolved, eep_error *err);

#endif
