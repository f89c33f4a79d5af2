/* eeparity call: one function of any R5900 executable. */
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "cli/emulator.h"
#include "cli/values.h"
#include "emu/loader/saved_state.h"

enum {
    FIRST_ARGUMENT = 2,
    ROW_BYTES = 16,
};

/* The memory to print afterwards: the out: buffers, then each --dump. */
typedef struct {
    cli_range *ranges;
    size_t count;
} dumps;

static bool parse_arguments(const cli_args *args, eep_machine *m, eep_value *values, dumps *shown,
                            eep_error *err)
{
    for (size_t i = 0; i + FIRST_ARGUMENT < args->operand_count; i++) {
        cli_range *out = &shown->ranges[shown->count];
        if (!cli_parse_value(m, args->operands[i + FIRST_ARGUMENT], &values[i], out, err)) {
            return eep_fail_within(err, "argument %zu", i + 1);
        }
        shown->count += out->size > 0;
    }
    const char **texts = cli_values(args, "dump");
    bool ok = true;
    for (const char **text = texts; ok && *text; text++) {
        ok = cli_parse_range(m, *text, &shown->ranges[shown->count++], err) ||
             eep_fail_within(err, "--dump %s", *text);
    }
    free(texts);
    return ok;
}

static void add_hex(eep_buffer *out, const uint8_t *bytes, size_t size, const char *separator)
{
    for (size_t i = 0; i < size; i++) {
        eep_buffer_printf(out, "%s%02x", separator, bytes[i]);
    }
}

static void print_json(eep_machine *m, const eep_returned *result, const dumps *shown)
{
    json_t *memory = json_array();
    for (const cli_range *range = shown->ranges; range < shown->ranges + shown->count; range++) {
        eep_buffer hex = {0};
        add_hex(&hex, eep_machine_view(m, range->address, range->size), range->size, "");
        json_array_append_new(
            memory,
            json_pack("{so ss}", "address", json_sprintf("0x%08" PRIx32, range->address), "hex", hex.data));
        eep_buffer_free(&hex);
    }
    cli_print_json(json_pack("{so so sI sI so so sI}", "v0", json_sprintf("0x%016" PRIx64, result->v0.u64[0]),
                             "f0", json_sprintf("0x%08" PRIx32, result->f0.bits), "instructions",
                             (json_int_t)eep_machine_instructions(m), "warnings",
                             (json_int_t)eep_machine_warnings(m), "v0_upper",
                             json_sprintf("0x%016" PRIx64, result->v0.u64[1]), "memory", memory,
                             "native_instructions", (json_int_t)eep_machine_native_instructions(m)));
}

static void print_memory(eep_machine *m, const cli_range *range)
{
    const uint8_t *bytes = eep_machine_view(m, range->address, range->size);
    size_t length = strnlen((const char *)bytes, range->size);
    eep_buffer line = {0};
    eep_buffer_printable(&line, (const char *)bytes, length);
    bool is_text = length > 0 && line.size == length;
    printf("%s at 0x%08" PRIx32, range->text, range->address);
    if (is_text) {
        printf(" = \"%s\"", line.data);
    }
    puts("");
    for (uint32_t at = 0; at < range->size; at += ROW_BYTES) {
        eep_buffer_clear(&line);
        add_hex(&line, bytes + at, EEP_MIN(range->size - at, ROW_BYTES), " ");
        printf("  %08" PRIx32 " %s\n", range->address + at, line.data);
    }
    eep_buffer_free(&line);
}

static void print_text(eep_machine *m, const eep_returned *result, const dumps *shown)
{
    eep_quad v0 = result->v0;
    eep_f32 f0 = result->f0;
    double value = eep_f32_to_double(f0);
    printf("v0 = 0x%016" PRIx64 " (%" PRId64 ")\n", v0.u64[0], v0.s64[0]);
    printf("f0 = 0x%08" PRIx32 " (%.9g)\n", f0.bits, value);
    printf("instructions = %" PRIu64 "\n", eep_machine_instructions(m));
    if (v0.s64[0] != v0.s32[0]) {
        memcpy(&value, &v0, sizeof value);
        printf("v0 as a double = %.17g\n", value);
    }
    if (v0.u64[1]) {
        printf("v0 as 128 bits = 0x%016" PRIx64 "%016" PRIx64 "\n", v0.u64[1], v0.u64[0]);
    }
    for (size_t i = 0; i < shown->count; i++) {
        print_memory(m, &shown->ranges[i]);
    }
}

static void call_and_print(const cli_args *args, const cli_emulator *e, uint32_t address,
                           const eep_value *values, const dumps *shown)
{
    eep_returned result;
    bool json = cli_has(args, "json");
    bool ok = eep_machine_invoke(e->machine, address, values, args->operand_count - FIRST_ARGUMENT, e->budget,
                                 EEP_CALL_FROM_STATE, &result);
    for (size_t i = 0; ok && i < shown->count; i++) {
        ok = cli_check_guard(e->machine, &shown->ranges[i]);
    }
    size_t size = 0;
    const char *output = eep_machine_output(e->machine, &size);
    fprintf(json ? stderr : stdout, "%s%s", output, size && output[size - 1] != '\n' ? "\n" : "");
    if (ok) {
        (json ? print_json : print_text)(e->machine, &result, shown);
    }
}

/* Arguments that were meant to come from the state must not be zeros unnoticed. */
static void explain_state(const cli_args *args, const eep_program *program, uint32_t address)
{
    const eep_symbol *function = eep_program_saved_function(program);
    if (function && function->address == address && !eep_program_state_at(program, address)) {
        cli_warn("%s gives memory but no arguments: %s", cli_value(args, "state"),
                 eep_program_saved_state(program)->has_registers
                     ? "it was saved after this function's first instruction"
                     : "it has no registers that can be used");
    }
}

static int call_function(const cli_args *args, const cli_emulator *e)
{
    eep_error err;
    uint32_t address = 0;
    eep_value *values = eep_alloc(args->operand_count, sizeof *values);
    dumps shown = {.ranges = eep_alloc(args->operand_count + args->given_count, sizeof *shown.ranges)};
    bool ok = cli_code_address(e->program, args->operands[1], &address, &err) &&
              parse_arguments(args, e->machine, values, &shown, &err) &&
              cli_code_segment(e->program, address, &err);
    if (ok) {
        explain_state(args, e->program, address);
        call_and_print(args, e, address, values, &shown);
    }
    free(values);
    free(shown.ranges);
    return ok ? CLI_EXIT_OK : cli_fail(&err);
}

static int run(const cli_args *args)
{
    if (args->operand_count < FIRST_ARGUMENT) {
        return cli_usage(args, "call needs an executable and a function");
    }
    return cli_emulate(args, call_function);
}

static const cli_option options[] = {
    {"set", "WHERE=HEXBYTES", "write memory before the call; may be repeated", 0},
    {"dump", "WHERE:SIZE", "print memory after the call; may be repeated", 0},
    {"heap", "WHERE:SIZE", "where strings and buffers go (default: free RAM)", 0},
    {"stack", "WHERE:SIZE", "where the stack goes (default: free RAM)", 0},
    {"json", NULL, "print the result as JSON; a trace and the guest's output then go to standard error", 0},
    {0},
};

const cli_command cli_command_call = {
    .name = "call",
    .operands = "ELF FUNCTION [ARG...]",
    .summary = "run one function of an R5900 executable",
    .details =
        "FUNCTION and WHERE are a symbol (Update__5ActorFv, Actor::Update, table+4) or an address.\n"
        "An ARG is a 64-bit integer, a 32-bit one like u32:0xffffffff, a float like 1.5f or f:0x3fc00000,\n"
        "a double like d:2.5, a symbol for its address, or a pointer to str:TEXT, hex:BYTES or out:SIZE.\n"
        "An out: buffer is printed afterwards. The executable says which convention it uses, EABI or n32.",
    .examples =
        "eeparity call game.elf roll 100 --set seed=1 --dump seed:4\n"
        "eeparity call game.elf UpdatePlayer --state at_breakpoint.p2s --dump player:64\n"
        "eeparity call game.elf sprintf out:32 str:%f d:2.5\n"
        "eeparity call game.elf lerp 1.0f 5.0f 0.25f --fpu manual --json\n"
        "eeparity call game.elf 0x005a4cd0 0x1000000 --overlay MENU.PRG --stub 'operator new=new' --trace",
    .options = {cli_program_options, cli_state_options, cli_machine_options, cli_debugger_options, options},
    .run = run,
};
