#include "cli/emulator.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "emu/disasm.h"

const cli_option cli_program_options[] = {
    {"overlay", "FILE", "load this Metrowerks overlay (.PRG) too", 0},
    {"symbols", "FILE", "a .syms file or splat's symbol_addrs.txt; may be repeated (default: ELF.syms)", 0},
    {0},
};

const cli_option cli_machine_options[] = {
    {"stub", "NAME[=VALUE]",
     "return VALUE (default 0; 'new' allocates) in place of a function; may be repeated", 0},
    {"trace", NULL, "print each instruction with the registers that it reads", 0},
    {"budget", "N", "stop after N instructions (default: no limit)", 0},
    {"fpu", "MODEL", "float arithmetic: console (default), manual or ieee", 0},
    {"lenient", NULL, "carry out misaligned accesses and overflowing adds, and count them", 0},
    {0},
};

static bool add_file(eep_program *program, const char *path, bool is_overlay, eep_error *err)
{
    eep_buffer file = {0};
    const char *name = eep_file_name(path);
    bool ok = eep_file_read(path, EEP_PROGRAM_FILE_LIMIT, &file, err) &&
              (is_overlay ? eep_program_add_overlay(program, name, file.data, file.size, err)
                          : eep_program_add_symbols(program, name, file.data, file.size, err));
    eep_buffer_free(&file);
    return ok;
}

static bool add_files(eep_program *program, const cli_args *args, eep_error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < args->given_count; i++) {
        ok = strcmp(args->given[i].option->name, "overlay") != 0 ||
             add_file(program, args->given[i].value, true, err);
    }
    const char **paths = cli_values(args, "symbols");
    for (const char **path = paths; ok && *path; path++) {
        ok = add_file(program, *path, false, err);
    }
    char *beside = eep_format("%s.syms", args->operands[0]);
    if (ok && !*paths && access(beside, F_OK) == 0) {
        ok = add_file(program, beside, false, err);
    }
    free(beside);
    free(paths);
    return ok;
}

eep_program *cli_open_program(const cli_args *args, eep_error *err)
{
    eep_program *program = eep_program_open(args->operands[0], err);
    if (program && !add_files(program, args, err)) {
        eep_program_destroy(program);
        return NULL;
    }
    return program;
}

/* Maps and disassemblers print addresses as eight hexadecimal digits with no 0x. */
static bool parse_address(const char *text, uint64_t *address)
{
    if (strlen(text) == 8 && *text == '0' && strspn(text, "0123456789abcdefABCDEF") == 8) {
        *address = strtoull(text, NULL, 16);
        return true;
    }
    return eep_parse_uint(text, address);
}

bool cli_code_address(const eep_program *program, const char *text, uint32_t *address, eep_error *err)
{
    uint64_t number = 0;
    if (!parse_address(text, &number)) {
        const eep_symbol *symbol = eep_program_require(program, text, err);
        if (!symbol) {
            return false;
        }
        number = symbol->address;
    }
    if (number > UINT32_MAX || number % 4) {
        return eep_fail(err, EEP_BAD_INPUT, "%s is not the address of an instruction, a 32-bit multiple of 4",
                        text);
    }
    *address = (uint32_t)number;
    return true;
}

const eep_segment *cli_code_segment(const eep_program *program, uint32_t address, eep_error *err)
{
    size_t count = 0;
    const eep_segment *segments = eep_program_segments(program, &count);
    while (count-- > 0) {
        if (((address - segments[count].address) & CLI_MIRROR_MASK) + 4 <= segments[count].size) {
            return &segments[count];
        }
    }
    eep_fail(err, EEP_NOT_FOUND, "nothing is loaded at 0x%08x%s", address,
             eep_program_overlay(program) ? "" : "; if it is in an overlay, add --overlay");
    return NULL;
}

static bool parse_float(const char *text, uint64_t *bits)
{
    if (strncasecmp(text, "f:", 2) == 0) {
        return eep_parse_uint(text + 2, bits) && *bits <= UINT32_MAX;
    }
    char *end = NULL;
    float value = strtof(text, &end);
    *bits = eep_f32_from_float(value).bits;
    bool marked = strcasecmp(end, "f") == 0 || (!*end && strchr(text, '.'));
    return end > text && marked && isfinite(value);
}

bool cli_parse_value(const eep_program *program, const char *text, cli_value_bits *value, eep_error *err)
{
    int64_t negative = 0;
    *value = (cli_value_bits){0};
    if (eep_parse_uint(text, &value->bits)) {
        return true;
    }
    if (eep_parse_int(text, &negative)) {
        value->bits = (uint64_t)negative;
        return true;
    }
    value->is_float = parse_float(text, &value->bits);
    const eep_symbol *symbol = value->is_float ? NULL : eep_program_find(program, text);
    if (symbol) {
        value->bits = (uint64_t)(int64_t)(int32_t)symbol->address;
    }
    return value->is_float || symbol ||
           eep_fail(err, EEP_BAD_INPUT, "\"%s\" is not a 64-bit integer, a float like 1.5f, or a symbol",
                    text);
}

static eep_hook_action return_value(eep_machine *m, void *data)
{
    const cli_value_bits *value = data;
    if (value->is_float) {
        eep_machine_set_freg(m, 0, (eep_f32){(uint32_t)value->bits});
    } else {
        eep_machine_set_reg(m, EEP_REG_V0, value->bits);
    }
    return EEP_HOOK_RETURN;
}

static bool add_stub(const cli_emulator *e, const char *text, cli_value_bits *result, eep_error *err)
{
    const char *equals = eep_program_find(e->program, text) ? NULL : strrchr(text, '='); /* operator== */
    char *name = eep_format("%.*s", (int)(equals ? (size_t)(equals - text) : strlen(text)), text);
    bool allocates = equals && strcmp(equals + 1, "new") == 0;
    uint32_t address = 0;
    bool ok = cli_code_address(e->program, name, &address, err) &&
              (!equals || allocates || cli_parse_value(e->program, equals + 1, result, err));
    if (ok) {
        eep_machine_hook(e->machine, address, allocates ? eep_stub_new : return_value, result);
    }
    free(name);
    return ok || eep_fail_within(err, "--stub %s", text);
}

void cli_add_instruction(eep_buffer *line, const eep_program *program, uint32_t pc, uint32_t word)
{
    eep_buffer_printf(line, "%08x  %08x  ", pc, word);
    eep_disassemble(line, program, pc, word);
}

void cli_put_line(eep_buffer *line, FILE *stream)
{
    eep_buffer printable = {0};
    eep_buffer_printable(&printable, eep_buffer_text(line), line->size);
    fprintf(stream, "%s\n", eep_buffer_text(&printable));
    eep_buffer_free(&printable);
    eep_buffer_clear(line);
}

typedef struct {
    FILE *stream;
    const eep_symbol *function;
    eep_buffer line;
} tracer;

static void trace_instruction(eep_machine *m, uint32_t pc, uint32_t word, void *data)
{
    enum {
        INPUTS_COLUMN = 60
    };
    tracer *t = data;
    const eep_program *program = eep_machine_program(m);
    const eep_symbol *function = eep_program_symbol_at(program, pc);
    if (function && function != t->function) {
        eep_buffer_printf(&t->line, "%s:", function->readable);
        cli_put_line(&t->line, t->stream);
    }
    t->function = function;
    eep_buffer inputs = {0};
    eep_describe_inputs(&inputs, m, word);
    cli_add_instruction(&t->line, program, pc, word);
    if (inputs.size) {
        int gap = INPUTS_COLUMN - (int)t->line.size;
        eep_buffer_printf(&t->line, "%*s# %s", EEP_MAX(gap, 1), "", inputs.data);
    }
    cli_put_line(&t->line, t->stream);
    eep_buffer_free(&inputs);
}

static bool set_up(const cli_args *args, cli_emulator *e, eep_error *err)
{
    eep_fpu_model model = EEP_FPU_CONSOLE;
    if (!cli_fpu(args, &model, err) || !cli_number(args, "budget", 1, UINT64_MAX, &e->budget, err)) {
        return false;
    }
    e->program = cli_open_program(args, err);
    e->machine = e->program ? eep_machine_create(e->program, err) : NULL;
    if (!e->machine) {
        return false;
    }
    eep_machine_set_fpu(e->machine, model);
    eep_machine_set_lenient(e->machine, cli_has(args, "lenient"));
    e->stub_results = eep_alloc(args->given_count, sizeof *e->stub_results);
    const char **stubs = cli_values(args, "stub");
    bool ok = true;
    for (size_t i = 0; ok && stubs[i]; i++) {
        ok = add_stub(e, stubs[i], &e->stub_results[i], err);
    }
    free(stubs);
    return ok;
}

static int report(const eep_machine *m, int status)
{
    fflush(stdout);
    if (eep_machine_warnings(m)) {
        cli_warn("misaligned accesses and overflowing adds, at which a console would have stopped: %" PRIu64,
                 eep_machine_warnings(m));
    }
    const eep_failure *failure = eep_machine_failure(m);
    if (!failure) {
        return status;
    }
    eep_error err;
    eep_fail(&err, EEP_BAD_INPUT, "%s", failure->message);
    return cli_fail(&err);
}

int cli_emulate(const cli_args *args, int (*job)(const cli_args *args, const cli_emulator *emulator))
{
    eep_error err;
    cli_emulator e = {0};
    tracer t = {.stream = cli_has(args, "json") ? stderr : stdout};
    int status = CLI_EXIT_ERROR;
    if (set_up(args, &e, &err)) {
        if (cli_has(args, "trace")) {
            eep_machine_trace(e.machine, trace_instruction, &t);
        }
        status = report(e.machine, job(args, &e));
    } else {
        cli_fail(&err);
    }
    eep_buffer_free(&t.line);
    free(e.stub_results);
    eep_machine_destroy(e.machine);
    eep_program_destroy(e.program);
    return status;
}
