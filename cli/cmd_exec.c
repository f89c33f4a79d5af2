/* eeparity exec: a whole homebrew program. */
#include <string.h>

#include "base/memory.h"
#include "cli/emulator.h"
#include "emu/kernel/kernel.h"

/* Flushed at once, so that what a program printed before it hung is not lost when it is interrupted. */
static void write_output(unsigned stream, const void *bytes, size_t size)
{
    FILE *file = stream == 1 ? stdout : stderr;
    fwrite(bytes, 1, size, file);
    fflush(file);
}

static void warn(const char *message)
{
    cli_warn("%s", message);
}

static int exec_program(const cli_args *args, const cli_emulator *e)
{
    eep_error err;
    if (!cli_code_segment(e->program, eep_program_entry(e->program), &err)) {
        eep_fail_within(&err, "%s: the entry point", args->operands[0]);
        return cli_fail(&err);
    }
    const char **arguments = eep_alloc(args->operand_count, sizeof *arguments);
    memcpy(arguments, args->operands, args->operand_count * sizeof *arguments);
    const char *slash = strrchr(arguments[0], '/');
    char *name = eep_format("host:%.64s", slash ? slash + 1 : arguments[0]);
    arguments[0] = name;
    eep_kernel_options options = {arguments, args->operand_count, e->budget, write_output, warn};
    int status = 0;
    eep_kernel_exec(e->machine, &options, &status);
    free(name);
    free(arguments);
    return status & 255;
}

static int run(const cli_args *args)
{
    return args->operand_count ? cli_emulate(args, exec_program)
                               : cli_usage(args, "exec needs an executable");
}

const cli_command cli_command_exec = {
    .name = "exec",
    .operands = "ELF [ARG...]",
    .summary = "run a homebrew program and print what it prints",
    .details =
        "Runs a program built with ps2sdk from its entry point, with threads, semaphores, a heap and\n"
        "standard output. VU micro programs, DMA, the GS and the IOP are out of scope: the first use\n"
        "of each gives a warning, and the program goes on. The exit status is the program's own, or 2\n"
        "if it faults.",
    .examples = "eeparity exec hello.elf\n"
                "eeparity exec ps2autotests/tests/cpu/ee_fpu/muldiv.elf --fpu ieee",
    .options = {cli_program_options, cli_machine_options, cli_debugger_options},
    .run = run,
};
