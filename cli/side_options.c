#include "cli/side_options.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "cli/home.h"
#include "cli/python.h"
#include "cli/selection.h"
#include "run/field_names.h"
#include "targets/builtin.h"

const cli_option cli_disc_options[] = {
    {"disc", "PATH",
     "an ISO image, an extracted folder or its executable (or EEPARITY_DISC; else the stand-in)", 0},
    {"require-game", NULL, "refuse any disc but the game's", 0},
    {"symbols", "FILE", "more symbols, as in a .syms file or splat's symbol_addrs.txt; may be repeated", 0},
    {"overlay", "FILE[@ADDRESS]", "an overlay, for a target whose disc is one executable", 0},
    {"state", "FILE", "start each case from a PCSX2 savestate or a dump of RAM", 0},
    {"target", "NAME|FILE",
     "the game: a built-in target (see eeparity --help), a Python file or a target library", 0},
    {"tables", "FILE", "the tables of a target that has no disc to read them from", 0},
    {"fpu", "MODEL", "manual, console or ieee, for the original and the built-in port", 0},
    {"engine", "ENGINE", "interpreter, native, or auto, which compiles what is hot (default)", 0},
    {"server", "SERVER", "only this server's cases, if the target has servers; may be repeated", 0},
    {"stub", "[KIND:]FN[=VALUE]", "make a function return at once: 0, a number, this, new or block", 0},
    {"no-stub", "[KIND:]FN", "run a function that the target would stub", 0},
    {"host-libc", NULL, "run strcmp, memcpy and their kin in host code", 0},
    {0},
};

const cli_option cli_port_options[] = {
    {"only", "FIELD,...", "only these fields; a table's name or a pattern names several", 0},
    {"ignore", "FIELD,...", "all fields but these", 0},
    {"port-cmd", "COMMAND", "a port in any language, which answers lines of JSON", 0},
    {"port", "LIBRARY", "a port as a shared library", 0},
    {"port-timeout", "SECONDS", "how long such a port may take for one case (10)", 0},
    {"with", "KEY=VALUE", "set this key for the port alone; the case and its reference stay as they are", 0},
    {0},
};

enum {
    DEFAULT_PORT_SECONDS = 10
};

bool cli_read_side(const cli_args *args, cli_side *side, eep_error *err)
{
    const char *name = cli_value(args, "side");
    if (name && (strcasecmp(name, "ref") == 0 || strcasecmp(name, "original") == 0)) {
        *side = CLI_SIDE_REF;
    } else if (name && strcasecmp(name, "port") == 0) {
        *side = CLI_SIDE_PORT;
    } else if (name) {
        return eep_fail(err, EEP_BAD_INPUT, "--side is \"%s\"; expected ref or port", name);
    }
    return true;
}

/* The variable is for a game's disc, so it does not replace the executable that a supplied target names. */
static const char *disc_of(const cli_args *args)
{
    const eep_target *supplied = args->supplied ? args->supplied->target : NULL;
    const char *variable = supplied && supplied->program ? NULL : getenv("EEPARITY_DISC");
    return cli_has(args, "disc") ? cli_value(args, "disc") : variable && *variable ? variable : NULL;
}

bool cli_sides_describe(const cli_args *args, eep_sides *sides, eep_error *err)
{
    *sides = (eep_sides){
        .target_name = cli_value(args, "target"),
        .built_in = eep_built_in_targets,
        .supplied = args->supplied,
        .setup = {.disc = disc_of(args),
                  .symbols = cli_value(args, "symbols"),
                  .symbol_files = cli_values(args, "symbols"),
                  .tables = cli_value(args, "tables"),
                  .server = cli_value(args, "server"),
                  .servers = cli_values(args, "server"),
                  .stubs = cli_values(args, "stub"),
                  .dropped_stubs = cli_values(args, "no-stub"),
                  .host_libc = cli_has(args, "host-libc")},
        .overlays = cli_values(args, "overlay"),
        .state = cli_has(args, "state") ? cli_value(args, "state")
                 : args->supplied       ? args->supplied->state
                                        : NULL,
        .fpu_given = cli_has(args, "fpu"),
        .require_game = cli_has(args, "require-game"),
        .fail_on_skip = cli_has(args, "fail-on-skip"),
        .port = {.command = cli_value(args, "port-cmd"),
                 .library = cli_value(args, "port"),
                 .host = eep_command_path(),
                 .time_limit = DEFAULT_PORT_SECONDS},
        .expect_files = cli_values(args, "expect"),
        .filter = {.only = cli_list(args, "only"), .ignore = cli_list(args, "ignore")},
        .with = cli_values(args, "with"),
    };
    static const char *const single[] = {"target", "disc", "state", "tables", "fpu", "port", "port-cmd"};
    for (size_t i = 0; i < EEP_COUNT(single) && !args->quiet; i++) {
        if (cli_replaced(args, single[i])) {
            cli_warn("--%s %s is NOT checked: the later --%s replaces it", single[i],
                     cli_replaced(args, single[i]), single[i]);
        }
    }
    sides->setup.data_folder = sides->own_data_folder = cli_data_folder();
    if (cli_python_target(args)) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "--target %s: a Python target runs through eep_command, or Python",
                        sides->target_name);
    }
    if (sides->port.library && !sides->port.host) {
        return eep_fail(err, EEP_NOT_FOUND, "--port: the eeparity program, which runs a library, is missing");
    }
    if (sides->port.command && sides->port.library) {
        return eep_fail(err, EEP_BAD_INPUT, "--port and --port-cmd both name the port; give one");
    }
    return cli_fpu(args, &sides->setup.fpu, err) &&
           cli_seconds(args, "port-timeout", &sides->port.time_limit, err);
}

/* An option that would be passed over is refused, lest the verdict be taken for what was asked. A target
 * library's own `open` may have a use for any file. */
static bool check_options_apply(const cli_args *args, const eep_sides *sides, eep_error *err)
{
    static const char *const of_the_original[] = {"stub",    "no-stub", "host-libc",
                                                  "overlay", "symbols", "disc"};
    if (cli_has(args, "state") && (sides->digests || !sides->opened.program)) {
        return eep_fail(err, EEP_BAD_INPUT, "--state: there is no original to run");
    }
    bool opens_files = eep_sides_is_users(sides) && sides->target->open;
    size_t count =
        !sides->has_disc || sides->opened.program ? 0 : EEP_COUNT(of_the_original) - (opens_files ? 2 : 0);
    for (size_t i = 0; i < count; i++) {
        if (cli_has(args, of_the_original[i])) {
            return eep_fail(err, EEP_BAD_INPUT, "--%s: target %s has no original to run", of_the_original[i],
                            sides->target->name);
        }
    }
    if (eep_sides_is_users(sides) && cli_word_count(sides->setup.servers) > 1) {
        return eep_fail(err, EEP_BAD_INPUT, "--server: target %s takes one server at a time",
                        sides->target->name);
    }
    if (cli_has(args, "overlay") && sides->target->open) {
        return eep_fail(err, EEP_BAD_INPUT, "--overlay: target %s finds its own files on the disc",
                        sides->target->name);
    }
    bool reads_tables = opens_files || (sides->target->open && !sides->opened.program && sides->has_disc);
    return !sides->setup.tables || reads_tables ||
           eep_fail(err, EEP_BAD_INPUT, "--tables: target %s takes no file of tables", sides->target->name);
}

bool cli_sides_open(const cli_args *args, eep_sides *sides, eep_error *err)
{
    if (!cli_sides_describe(args, sides, err)) {
        return false;
    }
    if (eep_sides_open(sides, err)) {
        return check_options_apply(args, sides, err);
    }
    if (!cli_has(args, "disc") && sides->setup.disc && strstr(err->message, sides->setup.disc)) {
        eep_fail(err, err->status, "%s (the disc is named by EEPARITY_DISC)", err->message);
    }
    return false;
}

void cli_sides_close(eep_sides *sides)
{
    eep_sides_close(sides);
    free((void *)sides->setup.symbol_files);
    free((void *)sides->setup.servers);
    free((void *)sides->overlays);
    free((void *)sides->setup.stubs);
    free((void *)sides->setup.dropped_stubs);
    free((void *)sides->filter.only);
    free((void *)sides->filter.ignore);
    free((void *)sides->with);
    free((void *)sides->expect_files);
    free(sides->own_data_folder);
}

void cli_original_text(const cli_args *args, const eep_sides *sides, eep_buffer *out)
{
    if (!cli_has(args, "disc") && disc_of(args) && (sides->opened.program || eep_sides_is_users(sides))) {
        eep_buffer_puts(out, " --disc ");
        eep_buffer_quote(out, disc_of(args));
    }
    if (!cli_has(args, "target") && args->supplied && args->supplied->file) {
        eep_buffer_puts(out, " --target ");
        eep_buffer_quote(out, args->supplied->file);
    }
    for (const cli_option *option = cli_disc_options; option->name; option++) {
        if (strcmp(option->name, "server") != 0) { /* a canonical case names its own */
            cli_echo(args, option->name, out);
        }
    }
}

void cli_sides_text(const cli_args *args, const eep_sides *sides, eep_buffer *out)
{
    cli_original_text(args, sides, out);
    for (const cli_option *option = cli_port_options; option->name; option++) {
        cli_echo(args, option->name, out);
    }
    cli_echo(args, "expect", out);
}

static bool only_case(const eep_cases *cases, const char *line, eep_error *err)
{
    if (cases->count == 1) {
        return true;
    }
    eep_fail(err, EEP_BAD_INPUT, "\"%.200s\" stands for %zu cases%s", line, cases->count,
             cases->count ? "; name one, or choose with --kind:" : " of that kind and server");
    for (const char *text = NULL; (text = eep_cases_next(cases, text));) {
        eep_fail(err, EEP_BAD_INPUT, "%s\n  %s", err->message, text);
    }
    return false;
}

bool cli_one_case(const cli_args *args, eep_worker *worker, eep_resolved_case *resolved, eep_error *err)
{
    eep_buffer lines = {0};
    size_t count = cli_operand_lines(args, &lines);
    const char **kinds = cli_list(args, "kind");
    eep_cases cases = {.sides = worker->sides, .kinds = kinds};
    bool ok =
        (count == 1 || eep_fail(err, EEP_BAD_INPUT, "%s takes one case, not %zu (see: eeparity %s --help)",
                                args->command->name, count, args->command->name)) &&
        cli_check_kinds(cases.sides, kinds, err) &&
        (eep_cases_add_line(&cases, worker, lines.data, err) ||
         eep_fail_within(err, "\"%.200s\"", lines.data)) &&
        only_case(&cases, lines.data, err) &&
        eep_check_returned_names(worker, cases.texts.data, cases.texts.size, err) &&
        eep_worker_prepare(worker, cases.texts.data, resolved, err);
    eep_cases_free(&cases);
    eep_buffer_free(&lines);
    free(kinds);
    return ok;
}
