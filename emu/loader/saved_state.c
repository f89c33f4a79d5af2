/* Reads the file. The layout is that of PCSX2's source (SaveState.cpp, R5900.h, VU.h). Its version changes
 * every few weeks, so the registers are found by values that never do. */
#include "emu/loader/saved_state.h"

#include <inttypes.h>
#include <string.h>
#include <zip.h>
#include <zlib.h>
#include <zstd.h>

#include "base/hash.h"
#include "base/memory.h"
#include "emu/system.h"

enum {
    EXTRA_RAM_SIZE = 128 << 20, /* an option of PCSX2's. What lies past a console's RAM is left out */
    MOST_STRUCTURE_BYTES = 16 << 20,
    ZSTANDARD = 93, /* among ZIP's methods */
    TAG_BYTES = 32,

    /* From the end of the tag cpuRegs: */
    CPU_HI = 512,
    CPU_LO = 528,
    CPU_ID = 604,
    CPU_SA = 672,
    CPU_IN_DELAY_SLOT = 676,
    CPU_PC = 680,
    NEAREST_FPU = 1776,
    FURTHEST_FPU = 4096,
    /* From the FPU's first register: */
    FPU_CONTROL = 128,
    FPU_FCR31 = 252,
    FPU_ACC = 256,
    /* From the end of the tag vuMicroRegs: */
    VU_VECTORS = 16,
    VU_INTEGERS = 528,

    CPU_ID_VALUE = 0x2E20,
    FPU_ID_VALUE = 0x2E30,
};

static const struct {
    const char *name;
    uint32_t address, size, other_size;
} members[EEP_SAVED_MEMORIES] = {
    {"eeMemory.bin", 0, EEP_RAM_SIZE, EXTRA_RAM_SIZE},
    {"Scratchpad.bin", EEP_SCRATCHPAD, EEP_SCRATCHPAD_SIZE, EEP_SCRATCHPAD_SIZE},
    {"vu0Memory.bin", EEP_VU0_DATA, EEP_VU0_DATA_SIZE, EEP_VU0_DATA_SIZE},
};

/* Registers */

typedef struct {
    const uint8_t *at;
    size_t size;
} span;

/* What lies past the end is zero. */
static eep_quad value_at(span bytes, size_t offset, size_t size)
{
    eep_quad value = {0};
    if (bytes.at && offset + size <= bytes.size) {
        memcpy(&value, bytes.at + offset, size);
    }
    return value;
}

static uint32_t word_at(span bytes, size_t offset)
{
    return value_at(bytes, offset, 4).u32[0];
}

/* What follows the first such tag after which the word at `offset` is `known`; empty if there is none. */
static span after_tag(span rest, const char tag[TAG_BYTES], size_t offset, uint32_t known)
{
    for (const uint8_t *found; (found = memmem(rest.at, rest.size, tag, TAG_BYTES));) {
        rest = (span){found + TAG_BYTES, rest.size - (size_t)(found + TAG_BYTES - rest.at)};
        if (word_at(rest, offset) == known) {
            return rest;
        }
    }
    return (span){0};
}

/* A float may have the bits of the FPU's id too, but only the id has unused control words after it. */
static size_t find_fpu(span cpu)
{
    size_t best = 0;
    unsigned most_zeros = 0;
    for (size_t fpu = NEAREST_FPU; fpu <= FURTHEST_FPU && fpu + FPU_ACC + 4 <= cpu.size; fpu += 4) {
        if (word_at(cpu, fpu + FPU_CONTROL) != FPU_ID_VALUE) {
            continue;
        }
        unsigned zeros = 0;
        for (size_t at = FPU_CONTROL; at < FPU_FCR31; at += 4) {
            zeros += word_at(cpu, fpu + at) == 0;
        }
        if (zeros >= most_zeros) {
            best = fpu;
            most_zeros = zeros;
        }
    }
    return best;
}

static void read_registers(span structures, eep_saved_state *state)
{
    static const char cpu_tag[TAG_BYTES] = "cpuRegs", vu_tag[TAG_BYTES] = "vuMicroRegs";
    const uint32_t one = 0x3F800000; /* the last lane of vf0 */
    span cpu = after_tag(structures, cpu_tag, CPU_ID, CPU_ID_VALUE);
    span vu = after_tag(structures, vu_tag, VU_VECTORS + 12, one);
    size_t fpu = find_fpu(cpu);
    eep_quad *r = state->registers;
    state->has_registers = fpu && !word_at(cpu, CPU_IN_DELAY_SLOT);
    for (size_t i = 0; i < 32; i++) {
        r[i] = value_at(cpu, 16 * i, 16);
        r[EEP_REG_F0 + i] = value_at(cpu, fpu + 4 * i, 4);
        r[EEP_REG_VF0 + i] = value_at(vu, VU_VECTORS + 16 * i, 16);
        r[EEP_REG_VI0 + i] = value_at(vu, VU_INTEGERS + 16 * i, 4);
    }
    r[EEP_REG_VU_ACC] = value_at(vu, 0, 16);
    r[EEP_REG_HI] = value_at(cpu, CPU_HI, 16);
    r[EEP_REG_LO] = value_at(cpu, CPU_LO, 16);
    r[EEP_REG_SA] = value_at(cpu, CPU_SA, 4);
    r[EEP_REG_PC] = value_at(cpu, CPU_PC, 4);
    r[EEP_REG_FCR31] = value_at(cpu, fpu + FPU_FCR31, 4);
    r[EEP_REG_ACC] = value_at(cpu, fpu + FPU_ACC, 4);
}

/* The archive */

static bool read_whole(zip_t *zip, const zip_stat_t *member, zip_flags_t flags, uint8_t *bytes, size_t size)
{
    zip_file_t *file = zip_fopen_index(zip, member->index, flags);
    bool ok = file && zip_fread(file, bytes, size) == (zip_int64_t)size;
    if (file) {
        zip_fclose(file);
    }
    return ok;
}

/* Its sizes have been checked. libzip knows Zstandard only from version 1.8. */
static uint8_t *unpack(zip_t *zip, const zip_stat_t *member, eep_error *err)
{
    uint8_t *bytes = eep_alloc(member->size + 1, 1);
    uint8_t *packed = member->comp_method == ZSTANDARD ? eep_alloc(member->comp_size + 1, 1) : NULL;
    bool ok = packed ? read_whole(zip, member, ZIP_FL_COMPRESSED, packed, member->comp_size) &&
                           ZSTD_decompress(bytes, member->size, packed, member->comp_size) == member->size
                     : read_whole(zip, member, 0, bytes, member->size);
    free(packed);
    if (ok && crc32_z(0, bytes, member->size) == member->crc) {
        return bytes;
    }
    eep_fail(err, EEP_BAD_INPUT, "%s is damaged, or packed with a method that PCSX2 does not use",
             member->name);
    free(bytes);
    return NULL;
}

static bool read_members(zip_t *zip, size_t file_size, eep_saved_state *state, eep_error *err)
{
    zip_stat_t found[EEP_SAVED_MEMORIES + 1] = {0}; /* the last has the registers */
    for (size_t i = 0; i < EEP_COUNT(found); i++) {
        bool is_memory = i < EEP_SAVED_MEMORIES;
        const char *name = is_memory ? members[i].name : "PCSX2 Internal Structures.dat";
        if (zip_stat(zip, name, ZIP_FL_NOCASE | ZIP_FL_NODIR, &found[i]) != 0) {
            found[i].name = NULL;
        } else if (is_memory ? found[i].size != members[i].size && found[i].size != members[i].other_size
                             : found[i].size > MOST_STRUCTURE_BYTES) {
            return eep_fail(err, EEP_BAD_INPUT, "%s has %" PRIu64 " bytes; expected %s%" PRIu32, name,
                            found[i].size, is_memory ? "" : "at most ",
                            is_memory ? members[i].size : MOST_STRUCTURE_BYTES);
        } else if (found[i].comp_size > file_size) {
            return eep_fail(err, EEP_BAD_INPUT, "%s is longer than the whole file; is that cut short?", name);
        }
    }
    for (size_t i = EEP_COUNT(found); i-- > 0;) {
        uint8_t *bytes = found[i].name ? unpack(zip, &found[i], err) : NULL;
        if (found[i].name && !bytes) {
            return false;
        }
        if (bytes && i < EEP_SAVED_MEMORIES) {
            state->memories[i] = (eep_segment){members[i].address, members[i].size, members[i].size, bytes};
        } else if (bytes) {
            read_registers((span){bytes, found[i].size}, state);
            free(bytes);
        }
    }
    return found->name ||
           eep_fail(err, EEP_BAD_INPUT, "a ZIP file, but no savestate: it has no %s", members->name);
}

static bool read_savestate(const void *bytes, size_t size, eep_saved_state *state, eep_error *err)
{
    zip_error_t why;
    zip_error_init(&why);
    zip_source_t *source = zip_source_buffer_create(bytes, size, 0, &why);
    zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY, &why) : NULL;
    bool ok = zip ? read_members(zip, size, state, err)
                  : eep_fail(err, EEP_BAD_INPUT, "damaged or cut short: %s", zip_error_strerror(&why));
    if (zip) {
        zip_discard(zip);
    } else {
        zip_source_free(source);
    }
    zip_error_fini(&why);
    return ok;
}

static bool read_dump(const void *bytes, size_t size, eep_saved_state *state, eep_error *err)
{
    if (size != EEP_RAM_SIZE && size != EXTRA_RAM_SIZE) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "neither a PCSX2 savestate (.p2s) nor a dump of all 32 MB of RAM: it has %zu bytes",
                        size);
    }
    *state->memories =
        (eep_segment){0, EEP_RAM_SIZE, EEP_RAM_SIZE, memcpy(eep_alloc(EEP_RAM_SIZE, 1), bytes, EEP_RAM_SIZE)};
    return true;
}

eep_saved_state *eep_saved_state_read(const void *bytes, size_t size, eep_error *err)
{
    eep_saved_state *state = eep_alloc(1, sizeof *state);
    bool is_zip = size >= 4 && memcmp(bytes, "PK\3\4", 4) == 0;
    if (!(is_zip ? read_savestate : read_dump)(bytes, size, state, err)) {
        eep_saved_state_destroy(state);
        return NULL;
    }
    eep_hash(bytes, size, state->hash);
    return state;
}

void eep_saved_state_destroy(eep_saved_state *state)
{
    for (size_t i = 0; state && i < EEP_COUNT(state->memories); i++) {
        free((void *)state->memories[i].bytes);
    }
    if (state) {
        free(state->signs_of_use);
        free(state);
    }
}
