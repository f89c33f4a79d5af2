/* The options that choose the target, its disc and the two sides. */
#ifndef EEP_CLI_SIDE_OPTIONS_H
#define EEP_CLI_SIDE_OPTIONS_H

#include "cli/cli.h"
#include "run/worker.h"

/* --target, --disc, --symbols, --overlay, --tables, --server, --require-game, --fpu, --stub, --no-stub,
 * --host-libc */
extern const cli_option cli_disc_options[];
/* --only, --ignore, --port-cmd, --port, --port-timeout, --with */
extern const cli_option cli_port_options[];
enum {
    CLI_COMPARING_OPTIONS = 2, /* the first of those, which a command that compares nothing leaves out */
};

/* Fills in a rig from whichever of those options, and --expect, the command has. Close it even on failure. */
bool cli_rig_describe(const cli_args *args, eep_rig *rig, eep_error *err);

/* Describes and opens it. */
bool cli_rig_open(const cli_args *args, eep_rig *rig, eep_error *err);
void cli_rig_close(eep_rig *rig);

/* Those options as they were given, quoted for a shell, each after a space: what replays a case. */
void cli_sides_text(const cli_args *args, const eep_rig *rig, eep_buffer *out);

/* For a command that takes one case, quoted or not. An address will do if, with --kind, it has only one. */
bool cli_one_job(const cli_args *args, eep_worker *worker, eep_job *job, eep_error *err);

#endif
