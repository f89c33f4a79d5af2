/* eeparity disasm: R5900 code as text, with symbol names. */
#include <string.h>

#include "base/memory.h"
#include "cli/emulator.h"
#include "emu/instructions/disasm.h"

enum {
    OVERLAY_HEADER_SIZE = 0x40,
    LONG_PADDING = 32,
    JR_RA = 0x03E00008,
    UNCONDITIONAL_BRANCH = 0x1000, /* its upper half */
};

typedef struct {
    const eep_program *program;
    const eep_symbol *next_label;
    const eep_symbol *labels_end;
    bool started;
    eep_buffer line;
} listing;

/* The caller has checked that the word lies in the segment's bytes. */
static uint32_t word_at(const eep_segment *segment, uint32_t address)
{
    uint32_t word = 0;
    memcpy(&word, segment->bytes + (address - segment->address), sizeof word);
    return word;
}

static uint32_t end_of(const eep_segment *segment)
{
    return (segment->address + segment->size) & ~3U;
}

static void print_labels(listing *out, uint32_t pc)
{
    bool labelled = false;
    for (; out->next_label < out->labels_end && out->next_label->address <= pc; out->next_label++) {
        const eep_symbol *symbol = out->next_label;
        /* A linker's marks, such as _ftext, add nothing to a name that is there already. */
        if (symbol->address != pc || (labelled && symbol->type == EEP_SYMBOL_OTHER)) {
            continue;
        }
        bool gap = out->started && !labelled && symbol->type == EEP_SYMBOL_FUNCTION;
        labelled = true;
        eep_buffer_printf(&out->line, "%s%s:", gap ? "\n" : "", symbol->readable);
        if (strcmp(symbol->readable, symbol->name) != 0) {
            eep_buffer_printf(&out->line, "  # %s", symbol->name);
        }
        cli_put_line(&out->line, stdout);
    }
}

/* The number of bytes from `pc` that are not worth listing: a data object, or long padding. */
static uint32_t not_code(const listing *out, const eep_segment *segment, uint32_t pc)
{
    const eep_symbol *symbol = eep_program_symbol_at(out->program, pc);
    if (symbol) {
        return symbol->type == EEP_SYMBOL_OBJECT ? 4 : 0;
    }
    uint32_t end = pc;
    while (end < end_of(segment) && !word_at(segment, end) && !eep_program_symbol_at(out->program, end)) {
        end += 4;
    }
    bool delay_slot = pc >= segment->address + 4 && word_at(segment, pc - 4);
    return end - pc >= LONG_PADDING && !delay_slot ? end - pc : 0;
}

static void print_range(listing *out, const eep_segment *segment, uint32_t start, uint32_t end,
                        bool code_only)
{
    size_t count = 0;
    out->next_label = eep_program_symbols(out->program, &count);
    out->labels_end = out->next_label + count;
    for (uint32_t pc = start; pc < end;) {
        uint32_t skipped = code_only ? not_code(out, segment, pc) : 0;
        if (!skipped) {
            print_labels(out, pc);
            cli_add_instruction(&out->line, out->program, pc, word_at(segment, pc));
            cli_put_line(&out->line, stdout);
            out->started = true;
        }
        pc += skipped ? skipped : 4;
    }
}

static void print_program(listing *out)
{
    size_t count = 0;
    const eep_segment *segments = eep_program_segments(out->program, &count);
    for (size_t i = 0; i < count; i++) {
        bool has_header =
            segments[i].size >= OVERLAY_HEADER_SIZE && memcmp(segments[i].bytes, "MWo3", 4) == 0;
        uint32_t header = has_header ? OVERLAY_HEADER_SIZE : 0;
        print_range(out, &segments[i], (segments[i].address + header + 3) & ~3U, end_of(&segments[i]), true);
    }
}

/* Where no symbol gives a size, a function ends at the first return that no branch of it jumps over. */
static uint32_t function_end(const eep_program *program, const eep_segment *segment, uint32_t start)
{
    const eep_symbol *symbol = eep_program_symbol_at(program, start);
    if (symbol && symbol->size) {
        return (uint32_t)EEP_MIN((uint64_t)symbol->address + symbol->size, end_of(segment));
    }
    uint32_t furthest = start;
    uint32_t pc = start;
    for (; pc < end_of(segment) && eep_program_symbol_at(program, pc) == symbol; pc += 4) {
        uint32_t word = word_at(segment, pc);
        if (word == JR_RA && pc >= furthest) {
            return EEP_MIN(pc + 8, end_of(segment));
        }
        if (eep_is_conditional_branch(word) || word >> 16 == UNCONDITIONAL_BRANCH) {
            furthest = EEP_MAX(furthest, pc + 4 + 4 * (uint32_t)(int16_t)word);
        }
    }
    return pc;
}

static bool print_function(listing *out, const char *name, uint64_t count, eep_error *err)
{
    uint32_t start = 0;
    const eep_segment *segment =
        cli_code_address(out->program, name, &start, err) ? cli_code_segment(out->program, start, err) : NULL;
    if (!segment) {
        return false;
    }
    start = segment->address + ((start - segment->address) & CLI_MIRROR_MASK);
    uint32_t end = count ? (uint32_t)EEP_MIN(start + 4 * count, end_of(segment))
                         : function_end(out->program, segment, start);
    print_range(out, segment, start, end, false);
    return true;
}

static int run(const cli_args *args)
{
    if (args->operand_count < 1 || args->operand_count > 2) {
        return cli_usage(args, "disasm needs an executable and at most one function");
    }
    if (args->operand_count == 1 && cli_has(args, "count")) {
        return cli_usage(args, "--count needs a function or an address to start from");
    }
    eep_error err;
    uint64_t count = 0;
    eep_program *program =
        cli_number(args, "count", 1, EEP_RAM_SIZE, &count, &err) ? cli_open_program(args, &err) : NULL;
    if (!program) {
        return cli_fail(&err);
    }
    listing out = {.program = program};
    bool ok = true;
    if (args->operand_count == 2) {
        ok = print_function(&out, args->operands[1], count, &err);
    } else {
        print_program(&out);
    }
    eep_buffer_free(&out.line);
    eep_program_destroy(program);
    return ok ? CLI_EXIT_OK : cli_fail(&err);
}

static const cli_option options[] = {
    {"count", "N", "print N instructions, wherever the function ends", 0},
    {0},
};

const cli_command cli_command_disasm = {
    .name = "disasm",
    .operands = "ELF [FUNCTION]",
    .summary = "print R5900 code with symbol names",
    .details = "FUNCTION is a linker name, a readable name like Actor::Update, or an address. Without one,\n"
               "everything that is loaded is printed, except data objects and long padding.",
    .examples = "eeparity disasm game.elf Actor::Update --overlay DATA/MENU.PRG\n"
                "eeparity disasm stripped.elf 0x00100008 --count 40",
    .options = {cli_program_options, options},
    .run = run,
};
