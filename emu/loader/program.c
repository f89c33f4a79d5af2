#include <string.h>

#include <eeparity/machine.h>

#include "base/memory.h"
#include "emu/loader/program_private.h"

enum {
    MIRROR_MASK = 0x0FFFFFFF, /* RAM and the scratchpad each start at a multiple of 256 MB */
    STARTUP_WORDS = 256,
};

bool eep_program_check_size(size_t size, eep_error *err)
{
    return size <= EEP_PROGRAM_FILE_LIMIT ||
           eep_fail(err, EEP_TOO_LARGE, "larger than the limit of %u MB", EEP_PROGRAM_FILE_LIMIT >> 20);
}

const eep_segment *eep_segment_at(const eep_segment *segments, size_t count, uint32_t address)
{
    while (count-- > 0) {
        if (address - segments[count].address < segments[count].memory_size) {
            return &segments[count];
        }
    }
    return NULL;
}

bool eep_program_add_segment(eep_program *program, eep_segment segment, eep_error *err)
{
    if ((uint64_t)(segment.address & MIRROR_MASK) + segment.memory_size > EEP_RAM_SIZE) {
        return eep_fail(err, EEP_BAD_INPUT, "%u bytes at 0x%08x do not fit in a PlayStation 2's 32 MB of RAM",
                        segment.memory_size, segment.address);
    }
    if (program->state) {
        return eep_fail(err, EEP_BAD_INPUT, "an overlay must be added before the saved state");
    }
    eep_program_drop_image(program);
    segment.bytes = memcpy(eep_alloc(segment.size, 1), segment.bytes, segment.size);
    program->segments =
        eep_grow(program->segments, &program->segment_capacity, program->segment_count + 1, sizeof segment);
    program->segments[program->segment_count++] = segment;
    return true;
}

eep_program *eep_program_load(const char *name, const void *bytes, size_t size, eep_error *err)
{
    eep_program *program = eep_alloc(1, sizeof *program);
    program->name = eep_strdup(name);
    if (!eep_program_check_size(size, err) || !eep_program_read_elf(program, bytes, size, err)) {
        eep_fail_within(err, "%s", name);
        eep_program_destroy(program);
        return NULL;
    }
    eep_program_index(program);
    return program;
}

void eep_program_destroy(eep_program *program)
{
    if (!program) {
        return;
    }
    for (size_t i = 0; i < program->segment_count; i++) {
        free((void *)program->segments[i].bytes);
    }
    eep_program_drop_image(program);
    free(program->segments);
    free(program->slots);
    free(program->empty_sections);
    eep_symbols_free(&program->symbols);
    eep_saved_state_destroy(program->state);
    free(program->name);
    free(program);
}

const eep_segment *eep_program_segments(const eep_program *program, size_t *count)
{
    *count = program->segment_count;
    return program->segments;
}

uint32_t eep_program_entry(const eep_program *program)
{
    return program->entry;
}

eep_abi eep_program_abi(const eep_program *program)
{
    return program->abi;
}

/* Follows the constants that start-up code builds, up to its first call or system call. Sony's and ps2sdk's
 * both load _gp into a register and move it to $gp before either. */
static uint32_t startup_gp(const eep_program *program)
{
    enum {
        SPECIAL = 0,
        JAL = 3,
        ADDIU = 9,
        ORI = 13,
        LUI = 15
    };
    enum {
        SYSCALL = 12,
        ADDU = 33,
        OR = 37,
        DADDU = 45
    };
    const eep_segment *code = eep_segment_at(program->segments, program->segment_count, program->entry);
    uint32_t regs[32] = {0};
    for (uint32_t i = 0; code && i < STARTUP_WORDS; i++) {
        uint32_t offset = program->entry - code->address + 4 * i;
        uint32_t word = 0;
        if (offset + sizeof word > code->size) {
            break;
        }
        memcpy(&word, code->bytes + offset, sizeof word);
        unsigned opcode = word >> 26;
        unsigned function = opcode == SPECIAL ? word & 63 : 0;
        uint32_t source = regs[word >> 21 & 31];
        uint32_t *target = &regs[word >> 16 & 31];
        if (opcode == JAL || function == SYSCALL) {
            break;
        }
        if (opcode == LUI) {
            *target = word << 16;
        } else if (opcode == ADDIU) {
            *target = source + (uint32_t)(int16_t)word;
        } else if (opcode == ORI) {
            *target = source | (word & 0xFFFF);
        } else if (function == ADDU || function == DADDU || function == OR) {
            regs[word >> 11 & 31] = function == OR ? source | *target : source + *target;
        }
    }
    return regs[EEP_REG_GP];
}

uint32_t eep_program_gp(const eep_program *program)
{
    if (program->gp) {
        return program->gp;
    }
    const eep_symbol *symbol = eep_program_find(program, "_gp");
    return symbol ? symbol->address : startup_gp(program);
}
