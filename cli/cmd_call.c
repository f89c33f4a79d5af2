/* eeparity call: one function of any R5900 executable. */
#include <inttypes.h>

#include "cli/emulator.h"

enum {
    FIRST_ARGUMENT = 2
};

/* Integers and floats each fill their own registers, in order. */
static bool parse_arguments(const cli_args *args, const eep_program *program, eep_call *call, eep_error *err)
{
    size_t ints = 0;
    size_t floats = 0;
    for (size_t i = FIRST_ARGUMENT; i < args->operand_count; i++) {
        cli_value_bits value;
        if (!cli_parse_value(program, args->operands[i], &value, err)) {
            return eep_fail_within(err, "argument %zu", i - FIRST_ARGUMENT + 1);
        }
        if (value.is_float ? floats == EEP_COUNT(call->floats) : ints == EEP_COUNT(call->ints)) {
            return eep_fail(err, EEP_BAD_INPUT, "a call takes at most 8 integers and 8 floats");
        }
        if (value.is_float) {
            call->floats[floats++].bits = (uint32_t)value.bits;
        } else {
            call->ints[ints++] = (int64_t)value.bits;
        }
    }
    return true;
}

static void print_result(const cli_args *args, const eep_machine *m)
{
    uint64_t v0 = eep_machine_reg(m, EEP_REG_V0);
    eep_f32 f0 = eep_machine_freg(m, 0);
    if (cli_has(args, "json")) {
        cli_print_json(json_pack("{so so sI sI}", "v0", json_sprintf("0x%016" PRIx64, v0), "f0",
                                 json_sprintf("0x%08" PRIx32, f0.bits), "instructions",
                                 (json_int_t)eep_machine_instructions(m), "warnings",
                                 (json_int_t)eep_machine_warnings(m)));
        return;
    }
    /* To the EE an exponent field of 255 is one more doubling, not an infinity. */
    bool top = (f0.bits >> 23 & 255) == 255;
    double value = top ? 2.0 * eep_f32_to_float((eep_f32){f0.bits - (1U << 23)}) : eep_f32_to_float(f0);
    printf("v0 = 0x%016" PRIx64 " (%" PRId64 ")\n", v0, (int64_t)v0);
    printf("f0 = 0x%08" PRIx32 " (%.9g)\n", f0.bits, value);
    printf("instructions = %" PRIu64 "\n", eep_machine_instructions(m));
}

static int call_function(const cli_args *args, const cli_emulator *e)
{
    eep_error err;
    uint32_t address = 0;
    eep_call call = {.budget = e->budget};
    if (!cli_code_address(e->program, args->operands[1], &address, &err) ||
        !parse_arguments(args, e->program, &call, &err) || !cli_code_segment(e->program, address, &err)) {
        return cli_fail(&err);
    }
    if (eep_machine_call(e->machine, address, &call)) {
        print_result(args, e->machine);
    }
    return CLI_EXIT_OK;
}

static int run(const cli_args *args)
{
    if (args->operand_count < FIRST_ARGUMENT) {
        return cli_usage(args, "call needs an executable and a function");
    }
    return cli_emulate(args, call_function);
}

static const cli_option options[] = {
    {"json", NULL, "print the result as JSON; a trace then goes to standard error", 0},
    {0},
};

const cli_command cli_command_call = {
    .name = "call",
    .operands = "ELF FUNCTION [ARG...]",
    .summary = "run one function of an R5900 executable",
    .details =
        "FUNCTION is a linker name, a readable name like WORLD::Generate, or an address. An ARG is an\n"
        "integer, a float like 1.5f, a float's bits like f:0x3fc00000, or a symbol for its address.\n"
        "Integers go to registers 4 to 11 as 64 bits, and floats to $f12 to $f19.",
    .examples =
        "eeparity call SLUS_202.67 fieldrand 100\n"
        "eeparity call game.elf lerp 1.0f 5.0f 0.25f --fpu manual --json\n"
        "eeparity call game.elf 0x005a4cd0 0x1000000 --overlay GCMN.PRG --stub 'operator new=new' --trace",
    .options = {cli_program_options, cli_machine_options, options},
    .run = run,
};
