#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/text.h"
#include "cli/cli.h"
#include "reports/report.h"

typedef struct {
    const char *name, *ending;
    eep_report_format *check, *equiv;
} format;

static const format formats[] = {
    {"text", ".txt", eep_report_text, eep_report_equiv_text},
    {"json", ".json", eep_report_json, eep_report_equiv_json},
    {"junit", ".xml", eep_report_junit, eep_report_equiv_junit},
    {"html", ".html", eep_report_html, eep_report_equiv_html},
};

typedef struct {
    const format *format;
    const char *output; /* NULL for standard output */
    int64_t run, since; /* 0 for the latest, and for none */
} request;

static bool choose_format(const cli_args *args, request *wanted, eep_error *err)
{
    const char *name = cli_value(args, "format");
    if (cli_has(args, "json")) {
        if (name && strcasecmp(name, "json") != 0) {
            return eep_fail(err, EEP_BAD_INPUT, "--json and --format %s ask for different things", name);
        }
        name = "json";
    }
    const char *ending = wanted->output ? strrchr(wanted->output, '.') : NULL;
    wanted->format = name ? NULL : &formats[0];
    for (size_t i = 0; i < EEP_COUNT(formats); i++) {
        if (name ? strcasecmp(name, formats[i].name) == 0
                 : ending && strcasecmp(ending, formats[i].ending) == 0) {
            wanted->format = &formats[i];
        }
    }
    return wanted->format ||
           eep_fail(err, EEP_BAD_INPUT, "--format is \"%s\"; expected text, json, junit or html", name);
}

static bool parse_run(const char *text, int64_t *id, eep_error *err)
{
    return !text || (eep_parse_int(text, id) && *id > 0) ||
           eep_fail(err, EEP_BAD_INPUT, "\"%s\" is not a run's number; `eeparity runs` lists them", text);
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

static bool write_out(eep_report *report, const request *wanted, eep_error *err)
{
    if (wanted->output && is_same_file(wanted->output, eep_store_path(report->store))) {
        return eep_fail(err, EEP_BAD_INPUT, "%s: is the database; name another file with -o", wanted->output);
    }
    report->file = wanted->output ? fopen(wanted->output, "we") : stdout;
    bool written = report->file != NULL;
    if (report->file) {
        eep_report_write(report, report->equiv ? wanted->format->equiv : wanted->format->check);
    }
    if (report->file && wanted->output) {
        written = !ferror(report->file);
        written = fclose(report->file) == 0 && written;
    }
    return written || eep_fail(err, EEP_SYSTEM, "%s: %s", wanted->output, strerror(errno));
}

static bool render_check(eep_report report, const request *wanted, eep_error *err)
{
    eep_run run = {0}, earlier = {0};
    eep_since since = {0};
    report.run = &run;
    bool ok = eep_run_load(report.store, wanted->run, &run, err) &&
              (!wanted->since || eep_run_load(report.store, wanted->since, &earlier, err));
    if (ok && wanted->since) {
        eep_since_compute(report.store, &earlier, &run, &since);
        report.since = &since;
    }
    ok = ok && eep_store_ok(report.store, err) && write_out(&report, wanted, err);
    eep_since_free(&since);
    eep_run_free(&run);
    eep_run_free(&earlier);
    return ok;
}

static bool has_same_original(const eep_equiv_run *a, const eep_equiv_run *b, eep_error *err)
{
    return strcmp(a->is.original_hash, b->is.original_hash) == 0 ||
           eep_fail(err, EEP_BAD_INPUT,
                    "--since: runs %" PRId64 " and %" PRId64
                    " had different originals: %s (hash %.12s) and %s (hash %.12s)",
                    a->id, b->id, a->is.original, a->is.original_hash, b->is.original, b->is.original_hash);
}

static bool render_equiv(eep_report report, int64_t id, const request *wanted, eep_error *err)
{
    eep_equiv_run run = {0}, earlier = {0};
    eep_since since = {0};
    report.equiv = &run;
    bool ok = eep_equiv_run_load(report.store, id, &run, err) &&
              (!wanted->since || (eep_equiv_run_load(report.store, wanted->since, &earlier, err) &&
                                  has_same_original(&earlier, &run, err)));
    if (ok && wanted->since) {
        eep_equiv_since_compute(report.store, &earlier, &run, &since);
        report.since = &since;
    }
    ok = ok && eep_store_ok(report.store, err) && write_out(&report, wanted, err);
    eep_since_free(&since);
    eep_equiv_run_free(&run);
    eep_equiv_run_free(&earlier);
    return ok;
}

static bool render(eep_store *store, const cli_args *args, const request *wanted, eep_error *err)
{
    eep_report report = {
        .store = store, .every_case = cli_has(args, "list"), .disassembly = cli_has(args, "coverage")};
    eep_store_begin(store, false);
    int64_t id = wanted->run ? wanted->run : eep_store_latest_run(store);
    return (eep_store_is_equiv_run(store, id) ? render_equiv(report, id, wanted, err)
                                              : render_check(report, wanted, err)) &&
           eep_store_end(store, err);
}

static int run_report(const cli_args *args)
{
    eep_error err;
    const char *output = cli_value(args, "output");
    request wanted = {.output = output && strcmp(output, "-") != 0 ? output : NULL};
    if (args->operand_count > 1) {
        return cli_usage(args, "report takes one run; --since names one to compare it with");
    }
    if (!choose_format(args, &wanted, &err) || !parse_run(args->operands[0], &wanted.run, &err) ||
        !parse_run(cli_value(args, "since"), &wanted.since, &err)) {
        return cli_usage(args, "%s", err.message);
    }
    eep_store *store = eep_store_open(cli_database(args), false, &err);
    bool ok = store && render(store, args, &wanted, &err);
    eep_store_close(store);
    return ok ? CLI_EXIT_OK : cli_fail(&err);
}

static const cli_option options[] = {
    {"format", "FORMAT", "text, json, junit or html (default: by the ending of -o, else text)", 0},
    {"json", NULL, "the same as --format json", 0},
    {"output", "FILE", "write there instead of to standard output", 'o'},
    {"since", "RUN", "list the failures that are new, fixed and unchanged since that run", 0},
    {"list", NULL, "list every case or function with its verdict, and cut no list short", 0},
    {"coverage", NULL, "in text too, disassemble what never ran and the one-way branches", 0},
    {"db", "FILE", "the database (eeparity.db)", 0},
    {0},
};

const cli_command cli_command_report = {
    .name = "report",
    .operands = "[RUN]",
    .summary = "show a stored run as text, JSON, JUnit XML or a page with pictures",
    .details =
        "RUN is a number from `eeparity runs`; the default is the latest, of `check` or `equiv`. A run that\n"
        "is still going is shown as far as it has come. The exit status is 0 if the report was written,\n"
        "whatever it says.",
    .examples = "eeparity report\n"
                "eeparity report 3 --format html -o report.html\n"
                "eeparity report --since 2\n"
                "eeparity report --list | grep ^mismatched",
    .options = {options},
    .run = run_report,
};
