#include <stdio.h>
#include <string.h>

#include "cli/side_options.h"
#include "run/doctor.h"

static void print_json(const eep_sides *sides, const eep_findings *findings)
{
    json_t *lines = json_array();
    for (size_t i = 0; i < findings->count; i++) {
        json_array_append_new(lines, json_pack("{ss so}", "level", eep_finding_name(findings->lines[i].level),
                                               "text", eep_json_text(findings->lines[i].text)));
    }
    cli_print_json(json_pack(
        "{ss so so so sb ss sI so}", "version", EEP_VERSION, "target", eep_json_text(sides->target->name),
        "disc", eep_json_text(sides->has_disc ? sides->opened.name : NULL), "disc_hash",
        eep_json_text(sides->has_disc ? sides->opened.hash : NULL), "is_game", sides->opened.is_game, "fpu",
        eep_fpu_name(sides->setup.fpu), "problems", (json_int_t)findings->problems, "findings", lines));
}

/* The further lines of a text, such as a call stack, stay in its column. */
static void add_row(eep_buffer *out, const char *label, const char *text)
{
    do {
        size_t length = strcspn(text, "\n");
        eep_buffer_printf(out, "%-9s", label);
        eep_buffer_printable(out, text, length);
        eep_buffer_puts(out, "\n");
        text += length + (text[length] != '\0');
        label = "";
    } while (*text);
}

static void print_text(const eep_sides *sides, const eep_findings *findings)
{
    eep_buffer out = {0};
    add_row(&out, "eeparity", EEP_VERSION);
    add_row(&out, "target", sides->target->name);
    add_row(&out, "disc", sides->has_disc ? sides->opened.name : "does not open");
    if (sides->has_disc && *sides->opened.hash) {
        add_row(&out, "hash", sides->opened.hash);
    }
    add_row(&out, "fpu", eep_fpu_name(sides->setup.fpu));
    eep_buffer_puts(&out, "\n");
    for (size_t i = 0; i < findings->count; i++) {
        add_row(&out, eep_finding_name(findings->lines[i].level), findings->lines[i].text);
    }
    if (findings->problems == 0) {
        eep_buffer_puts(&out, "\nAll is in order.\n");
    } else {
        eep_buffer_printf(&out, "\n%zu problem%s.\n", findings->problems, findings->problems == 1 ? "" : "s");
    }
    fputs(eep_buffer_text(&out), stdout);
    eep_buffer_free(&out);
}

static int run_doctor(const cli_args *args)
{
    if (args->operand_count > 0) {
        return cli_usage(args, "doctor takes no operand; name a disc with --disc %s", args->operands[0]);
    }
    eep_sides sides = {0};
    eep_error err;
    int status = CLI_EXIT_ERROR;
    if (cli_sides_describe(args, &sides, &err) && eep_sides_find_target(&sides, &err)) {
        eep_findings findings = {0};
        eep_doctor(&sides, &findings);
        (cli_has(args, "json") ? print_json : print_text)(&sides, &findings);
        status = findings.problems ? CLI_EXIT_ERROR : CLI_EXIT_OK;
        eep_findings_free(&findings);
    } else {
        cli_fail(&err);
    }
    cli_sides_close(&sides);
    return status;
}

static const cli_option options[] = {
    {"json", NULL, "print the findings as one JSON object", 0},
    {0},
};

const cli_command cli_command_doctor = {
    .name = "doctor",
    .operands = "",
    .summary = "say what a disc is, and whether everything the harness needs is in it",
    .details =
        "Checks every symbol, table and data file, runs one case of each kind, and compares with what is\n"
        "known of the game. It lists every problem, and then the exit status is 2. The summary holds no\n"
        "game data, so it can be pasted into a bug report.",
    .examples = "eeparity doctor --disc game.iso\n"
                "eeparity doctor --disc game.iso --symbols game.syms\n"
                "eeparity doctor --disc game.iso --stub Sound::Play --json\n",
    .options = {options, cli_disc_options},
    .run = run_doctor,
};
