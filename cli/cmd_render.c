#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/memory.h"
#include "cli/side_options.h"
#include "run/picture.h"

static bool save(const eep_picture *sheet, const char *path, eep_error *err)
{
    const char *ending = strrchr(path, '.');
    eep_buffer file = {0};
    bool ok = true;
    if (ending && strcasecmp(ending, ".svg") == 0) {
        eep_picture_svg(sheet, &file);
    } else {
        ok = eep_picture_png(sheet, &file) ||
             eep_fail(err, EEP_SYSTEM, "%s: libpng could not encode it", path);
    }
    if (ok && strcmp(path, "-") == 0) {
        fwrite(file.data, 1, file.size, stdout);
    } else {
        ok = ok && eep_file_write(path, file.data, file.size, err);
    }
    eep_buffer_free(&file);
    return ok;
}

static void warn_if_failed(const char *side, const eep_snapshot *snapshot)
{
    if (snapshot && eep_snapshot_outcome(snapshot) != EEP_OK) {
        cli_warn("%s gave no result (%s): %s", side, eep_outcome_name(eep_snapshot_outcome(snapshot)),
                 eep_snapshot_message(snapshot));
    }
}

static bool render(eep_worker *worker, const eep_resolved_case *resolved, cli_side side, const char *path,
                   eep_error *err)
{
    if (!resolved->kind->draw) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "a case of the kind %s has no picture; `eeparity dump` shows its fields",
                        resolved->kind->name);
    }
    const eep_sides *sides = worker->sides;
    bool has_original = eep_sides_has_original(sides, resolved->kind);
    if (side == CLI_SIDE_REF && !has_original) {
        return eep_fail(err, EEP_BAD_INPUT, "target %s has no original to run; try --side port",
                        sides->target->name);
    }
    eep_snapshot *original = has_original && side != CLI_SIDE_PORT ? worker->original : NULL;
    eep_snapshot *port = side != CLI_SIDE_REF ? worker->port : NULL;
    if (original) {
        eep_worker_run_original(worker, resolved, original);
    }
    if (port) {
        eep_worker_run_port(worker, resolved, NULL, port);
    }
    warn_if_failed("the original", original);
    warn_if_failed("the port", port);

    eep_picture sheet = {0};
    char *note = eep_format("%sdisc: %s; floats: %s",
                            !port       ? "the original; "
                            : !original ? "the port; "
                                        : "",
                            sides->opened.name, eep_fpu_name(sides->setup.fpu));
    bool ok = eep_draw_case(sides, resolved, original, port, note, &sheet) && save(&sheet, path, err);
    free(note);
    eep_picture_free(&sheet);
    return ok;
}

static int run_render(const cli_args *args)
{
    const char *path = cli_value(args, "output");
    if (!path || args->operand_count == 0) {
        return cli_usage(args, "name a case, and with -o the file for its picture");
    }
    eep_error err;
    eep_sides sides = {0};
    eep_resolved_case resolved;
    cli_side side = CLI_SIDE_BOTH;
    eep_worker *worker = cli_read_side(args, &side, &err) && cli_sides_open(args, &sides, &err)
                             ? eep_worker_create(&sides)
                             : NULL;
    bool ok =
        worker && cli_one_case(args, worker, &resolved, &err) && render(worker, &resolved, side, path, &err);
    eep_worker_destroy(worker);
    cli_sides_close(&sides);
    return ok ? CLI_EXIT_OK : cli_fail(&err);
}

static const cli_option options[] = {
    {"output", "FILE", "the picture: SVG if the name ends in .svg, else PNG", 'o'},
    {"side", "ref|port", "draw only the original, or only the port", 0},
    {"kind", "KIND", "which case to draw, if CASE stands for several", 0},
    {0},
};

const cli_command cli_command_render = {
    .name = "render",
    .operands = "CASE -o FILE",
    .summary = "draw the original, the port and their difference",
    .details = "The exit status is 0 if the picture was written, whatever it shows.",
    .examples =
        "eeparity render 'level seed=7' --target game.py --port-cmd 'python3 my_port.py' -o level.png\n",
    .options = {options, cli_disc_options, cli_port_options},
    .run = run_render,
};
