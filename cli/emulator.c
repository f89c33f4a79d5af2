#include "cli/emulator.h"

#include <eeparity/debug.h>

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/values.h"
#include "emu/instructions/disasm.h"

const cli_option cli_program_options[] = {
    {"overlay", "FILE[@ADDRESS]", "load a Metrowerks overlay (.PRG) too, or raw code at an address", 0},
    {"symbols", "FILE",
     "splat's symbol_addrs.txt, PCSX2's .sym or a .syms file; may be repeated (default: ELF.syms)", 0},
    {0},
};

const cli_option cli_state_options[] = {
    {"state", "FILE", "start from a PCSX2 savestate or a dump of RAM", 0},
    {0},
};

const cli_option cli_machine_options[] = {
    {"stub", "NAME[=VALUE]",
     "return VALUE (default 0; 'new' allocates) in place of a function; may be repeated", 0},
    {"trace", NULL, "print each instruction with the registers that it reads", 0},
    {"budget", "N", "stop after N instructions (default: no limit)", 0},
    {"fpu", "MODEL", "float arithmetic: console (default), manual or ieee", 0},
    {"engine", "ENGINE", "interpreter, native, or auto, which compiles what is hot (default)", 0},
    {"lenient", NULL, "carry out misaligned accesses and overflowing adds, and count them", 0},
    {0},
};

eep_program *cli_open_program(const cli_args *args, eep_error *err)
{
    const char **overlays = cli_values(args, "overlay");
    const char **symbols = cli_values(args, "symbols");
    eep_program *program = eep_program_open_with(args->operands[0], overlays, symbols, err);
    free(overlays);
    free(symbols);
    if (program && cli_has(args, "state") &&
        !eep_program_open_state(program, cli_value(args, "state"), err)) {
        eep_program_destroy(program);
        return NULL;
    }
    return program;
}

bool cli_code_address(const eep_program *program, const char *text, uint32_t *address, eep_error *err)
{
    return eep_program_address(program, text, address, err) &&
           (*address % 4 == 0 ||
            eep_fail(err, EEP_BAD_INPUT, "%s is not the address of an instruction, a multiple of 4", text));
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

static eep_hook_action return_value(eep_machine *m, void *data)
{
    const eep_value *value = data;
    if (value->is_float) {
        eep_machine_set_freg(m, 0, (eep_f32){value->bits.u32[0]});
    } else {
        eep_machine_set_register(m, EEP_REG_V0, &value->bits);
    }
    return EEP_HOOK_RETURN;
}

/* Static functions may share a name, and a stub covers them all. */
static bool cover(eep_machine *m, const char *name, eep_hook *hook, void *data, eep_error *err)
{
    uint32_t address = 0;
    if (eep_program_find_all(eep_machine_program(m), name, NULL, 0) > 1) {
        eep_machine_stub(m, name, hook, data);
    } else if (cli_code_address(eep_machine_program(m), name, &address, err)) {
        eep_machine_hook(m, address, hook, data);
    } else {
        return false;
    }
    return true;
}

static bool add_stub(const cli_emulator *e, const char *text, eep_value *result, eep_error *err)
{
    const char *equals = eep_program_find(e->program, text) ? NULL : strrchr(text, '='); /* operator== */
    char *name = eep_format("%.*s", (int)(equals ? (size_t)(equals - text) : strlen(text)), text);
    bool allocates = equals && strcmp(equals + 1, "new") == 0;
    bool ok = (!equals || allocates || cli_parse_value(e->machine, equals + 1, result, NULL, err)) &&
              cover(e->machine, name, allocates ? eep_stub_new : return_value, result, err);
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
    if (!cli_lay_out_memory(args, e->machine, err)) {
        return false;
    }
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

static void attach(const cli_args *args, const cli_debugging *debugging, eep_machine *m)
{
    if (!debugging->debugger) {
        return;
    }
    char *beside = eep_format("%s.syms", args->operands[0]);
    if (!cli_has(args, "symbols") && !cli_has(args, "overlay") && access(beside, F_OK) != 0) {
        eep_debugger_use_executable(debugging->debugger, args->operands[0]);
    }
    free(beside);
    eep_debugger_attach(debugging->debugger, m, debugging->first_stop);
}

int cli_emulate(const cli_args *args, int (*action)(const cli_args *args, const cli_emulator *emulator))
{
    eep_error err;
    cli_emulator e = {0};
    tracer t = {.stream = cli_has(args, "json") ? stderr : stdout};
    int status = CLI_EXIT_ERROR;
    cli_debugging debugging = {0};
    if (set_up(args, &e, &err) && cli_debugging_open(args, NULL, &debugging, &err)) {
        attach(args, &debugging, e.machine);
        if (cli_has(args, "trace")) {
            eep_machine_trace(e.machine, trace_instruction, &t);
        }
        status = report(e.machine, action(args, &e));
    } else {
        cli_fail(&err);
    }
    status = cli_debugging_close(&debugging, status);
    eep_buffer_free(&t.line);
    free(e.stub_results);
    eep_machine_destroy(e.machine);
    eep_program_destroy(e.program);
    return status;
}
