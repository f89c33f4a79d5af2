/* Reads an executable with libelf. Only the segments must be whole: retail executables are often cut off
 * after them, with headers that still describe the sections that once followed. */
#include <gelf.h>
#include <string.h>

#include <eeparity/machine.h>

#include "base/memory.h"
#include "emu/loader/program_private.h"

enum {
    SEGMENT_LIMIT = 1024
};

/* The owner of a section whose symbols say nothing about memory. */
#define UNUSED_SECTION (EEP_RESIDENT - 1)

typedef struct {
    eep_program *program;
    const uint8_t *bytes;
    size_t size;
    Elf *elf;
    GElf_Ehdr header;
    size_t section_count;
    Elf_Data *symbols; /* NULL when stripped */
    size_t symbol_count;
    size_t symbol_names; /* a section's index */
    GElf_Shdr mdebug;    /* zeroed if there is none */
} elf_file;

static bool check_identity(const uint8_t *bytes, size_t size, eep_error *err)
{
    if (size >= 4 && memcmp(bytes, "MWo3", 4) == 0) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "an overlay, not an executable; it is loaded beside one (--overlay)");
    }
    if (size < SELFMAG || memcmp(bytes, ELFMAG, SELFMAG) != 0) {
        return eep_fail(err, EEP_BAD_INPUT, "not an ELF executable%s", size ? "" : ": the file is empty");
    }
    Elf32_Ehdr header;
    if (size < sizeof header) {
        return eep_fail(err, EEP_BAD_INPUT, "cut short: %zu bytes are less than an ELF header", size);
    }
    memcpy(&header, bytes, sizeof header);
    if (bytes[EI_CLASS] != ELFCLASS32 || bytes[EI_DATA] != ELFDATA2LSB || header.e_machine != EM_MIPS) {
        bool big = bytes[EI_DATA] == ELFDATA2MSB;
        return eep_fail(
            err, EEP_BAD_INPUT,
            "not a PlayStation 2 executable: a %d-bit %s-endian ELF for machine %u, where a 32-bit "
            "little-endian one for MIPS (8) was expected",
            bytes[EI_CLASS] == ELFCLASS64 ? 64 : 32, big ? "big" : "little",
            big ? __builtin_bswap16(header.e_machine) : header.e_machine);
    }
    if (header.e_type != ET_EXEC) {
        return eep_fail(err, EEP_BAD_INPUT, "not an executable but %s",
                        header.e_type == ET_REL ? "an object file; link it first"
                                                : "a library or an IOP module");
    }
    /* The R5900 would take some of their instructions for its own: ext and ins for sq. */
    if ((header.e_flags & EF_MIPS_ARCH) >= EF_MIPS_ARCH_32) {
        return eep_fail(
            err, EEP_BAD_INPUT,
            "not a PlayStation 2 executable: it was built for MIPS32 or MIPS64, not with -march=r5900");
    }
    if (header.e_phnum > SEGMENT_LIMIT) {
        return eep_fail(err, EEP_TOO_LARGE, "%u segments; the limit is %d", header.e_phnum, SEGMENT_LIMIT);
    }
    if ((uint64_t)header.e_phoff + header.e_phnum * sizeof(Elf32_Phdr) > size) {
        return eep_fail(err, EEP_BAD_INPUT, "cut short: its list of segments ends beyond its %zu bytes",
                        size);
    }
    return true;
}

static void read_reginfo(elf_file *file, uint64_t offset)
{
    Elf32_RegInfo info;
    if (!file->program->gp && offset + sizeof info <= file->size) {
        memcpy(&info, file->bytes + offset, sizeof info);
        file->program->gp = (uint32_t)info.ri_gp_value;
    }
}

/* An overlay without a name is known by its place among the overlays, counted from 1. */
static uint32_t add_slot(eep_program *program, uint32_t address, const char *name)
{
    char *place = eep_format("#%zu", program->slot_count + 1);
    eep_overlay_slot slot = {.address = address,
                             .owner = eep_symbols_owner(&program->symbols, *name ? name : place),
                             .named = *name != 0};
    free(place);
    program->slots = eep_grow(program->slots, &program->slot_capacity, program->slot_count + 1, sizeof slot);
    program->slots[program->slot_count++] = slot;
    return slot.owner;
}

static void find_tables(elf_file *file)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header = {0};
        gelf_getshdr(section, &header);
        if (header.sh_type == SHT_MIPS_REGINFO) {
            read_reginfo(file, header.sh_offset);
        } else if (header.sh_type == SHT_MIPS_DEBUG) {
            file->mdebug = header;
        } else if (header.sh_type == SHT_SYMTAB && !file->symbols) {
            bool whole = header.sh_offset + header.sh_size <= file->size;
            file->symbols = whole ? elf_getdata(section, NULL) : NULL;
            file->symbol_count = file->symbols ? file->symbols->d_size / sizeof(Elf32_Sym) : 0;
            file->symbol_names = header.sh_link;
            file->program->cut_short =
                !whole || (file->symbol_count && !elf_strptr(file->elf, header.sh_link, 0));
        }
    }
}

/* For each section, whether a symbol with a size lies in it. The caller frees the array. */
static bool *occupied_sections(const elf_file *file)
{
    bool *occupied = eep_alloc(file->section_count, sizeof *occupied);
    GElf_Sym symbol;
    for (size_t i = 0; i < file->symbol_count && gelf_getsym(file->symbols, (int)i, &symbol); i++) {
        if (symbol.st_size && symbol.st_shndx < file->section_count) {
            occupied[symbol.st_shndx] = true;
        }
    }
    return occupied;
}

/* An overlay's section has an address but no bytes. So has the odd empty section of an ordinary executable,
 * so with an ordinary name and no symbols it could be either. */
static bool is_surely_overlay(const char *name, bool occupied)
{
    const char *ending = strrchr(name, '.');
    return !*name || occupied || (ending && strcasecmp(ending, ".prg") == 0);
}

/* Adds the overlay slots, and returns the owner of each section's symbols. The caller frees the array. */
static uint32_t *read_sections(elf_file *file)
{
    uint32_t *owners = eep_alloc(file->section_count, sizeof *owners);
    bool *occupied = occupied_sections(file);
    eep_program *program = file->program;
    size_t capacity = 0;
    for (size_t i = 0; i < file->section_count; i++) {
        GElf_Shdr header = {0};
        gelf_getshdr(elf_getscn(file->elf, i), &header);
        const char *name = elf_strptr(file->elf, file->header.e_shstrndx, header.sh_name);
        name = name ? name : "";
        bool in_memory = header.sh_size && (header.sh_addr || (header.sh_flags & SHF_ALLOC));
        owners[i] = in_memory ? EEP_RESIDENT : UNUSED_SECTION;
        if (header.sh_type != SHT_PROGBITS || !header.sh_addr || header.sh_size) {
            continue;
        }
        if (is_surely_overlay(name, occupied[i]) && program->slot_count < SEGMENT_LIMIT) {
            owners[i] = add_slot(program, (uint32_t)header.sh_addr, name);
        } else {
            program->empty_sections =
                eep_grow(program->empty_sections, &capacity, program->empty_section_count + 1,
                         sizeof *program->empty_sections);
            program->empty_sections[program->empty_section_count++] =
                (eep_overlay_slot){.address = (uint32_t)header.sh_addr,
                                   .owner = eep_symbols_owner(&program->symbols, name),
                                   .named = true};
        }
    }
    free(occupied);
    return owners;
}

static uint32_t owner_of(const elf_file *file, const uint32_t *owners, const GElf_Sym *symbol)
{
    if (symbol->st_shndx < file->section_count) {
        return owners[symbol->st_shndx];
    }
    /* Only its section says which overlay a symbol is in, so beside overlays an absolute one is no use. */
    return symbol->st_shndx == SHN_ABS && !file->program->slot_count ? EEP_RESIDENT : UNUSED_SECTION;
}

/* The binding is not looked at: Metrowerks uses values of its own, such as 13. */
static bool read_symbols(elf_file *file, const uint32_t *owners, eep_error *err)
{
    GElf_Sym raw;
    for (size_t i = 0; i < file->symbol_count && gelf_getsym(file->symbols, (int)i, &raw); i++) {
        unsigned type = GELF_ST_TYPE(raw.st_info);
        eep_symbol symbol = {.name = elf_strptr(file->elf, file->symbol_names, raw.st_name),
                             .address = (uint32_t)raw.st_value,
                             .size = (uint32_t)raw.st_size,
                             .type = EEP_SYMBOL_OTHER};
        if (!symbol.name || !*symbol.name || type == STT_SECTION || type == STT_FILE) {
            continue;
        }
        if (type == STT_FUNC || type == STT_OBJECT) {
            symbol.type = type == STT_FUNC ? EEP_SYMBOL_FUNCTION : EEP_SYMBOL_OBJECT;
        }
        if (!file->program->gp && strcmp(symbol.name, "_gp") == 0) {
            file->program->gp = symbol.address;
        }
        uint32_t owner = owner_of(file, owners, &raw);
        if (owner != UNUSED_SECTION && !eep_symbols_add(&file->program->symbols, &symbol, owner, err)) {
            return false;
        }
    }
    return true;
}

/* Returns false if no overlay goes to `address`. Overlays that share one get room for the largest. */
static bool reserve_slots(eep_program *program, uint64_t address, uint64_t size)
{
    bool found = false;
    for (size_t i = 0; i < program->slot_count; i++) {
        eep_overlay_slot *slot = &program->slots[i];
        if (slot->address == address) {
            slot->size = (uint32_t)EEP_MAX(slot->size, EEP_MIN(size, EEP_RAM_SIZE));
            found = true;
        }
    }
    return found;
}

static bool read_segment(elf_file *file, int index, const GElf_Phdr *header, eep_error *err)
{
    if (!header->p_filesz && !file->section_count) {
        add_slot(file->program, (uint32_t)header->p_vaddr, "");
    }
    if (!header->p_filesz &&
        (reserve_slots(file->program, header->p_vaddr, header->p_memsz) || !header->p_memsz)) {
        return true;
    }
    uint64_t offset = header->p_filesz ? header->p_offset : 0;
    uint64_t end = offset + header->p_filesz;
    if (end > file->size) {
        return eep_fail(err, EEP_BAD_INPUT, "cut short: segment %d ends at byte %llu of a %zu-byte file",
                        index, (unsigned long long)end, file->size);
    }
    eep_segment segment = {(uint32_t)header->p_vaddr, (uint32_t)header->p_filesz,
                           (uint32_t)EEP_MAX(header->p_memsz, header->p_filesz), file->bytes + offset};
    return eep_program_add_segment(file->program, segment, err) || eep_fail_within(err, "segment %d", index);
}

static bool read_segments(elf_file *file, eep_error *err)
{
    uint64_t total = 0;
    GElf_Phdr header;
    for (int i = 0; i < file->header.e_phnum && gelf_getphdr(file->elf, i, &header); i++) {
        if (header.p_type == PT_MIPS_REGINFO) {
            read_reginfo(file, header.p_offset);
        } else if (header.p_type == PT_LOAD) {
            if (!read_segment(file, i, &header, err) ||
                !eep_program_check_size(total += header.p_filesz, err)) {
                return false;
            }
        }
    }
    return total || eep_fail(err, EEP_BAD_INPUT, "has no segment with anything to load");
}

static bool read_mdebug(const elf_file *file, eep_error *err)
{
    file->program->has_mdebug = file->mdebug.sh_size > 0;
    if (file->mdebug.sh_offset + file->mdebug.sh_size > file->size) {
        file->program->cut_short = true;
        return true;
    }
    return eep_program_read_mdebug(file->program, file->bytes + file->mdebug.sh_offset, file->mdebug.sh_size,
                                   err);
}

bool eep_program_read_elf(eep_program *program, const void *bytes, size_t size, eep_error *err)
{
    if (!check_identity(bytes, size, err)) {
        return false;
    }
    elf_version(EV_CURRENT);
    /* libelf's signature is for writers too; it leaves an image in the host's byte order untouched. */
    elf_file file = {
        .program = program, .bytes = bytes, .size = size, .elf = elf_memory((char *)bytes, size)};
    if (!file.elf || !gelf_getehdr(file.elf, &file.header) || elf_getshdrnum(file.elf, &file.section_count)) {
        eep_fail(err, EEP_BAD_INPUT, "a damaged ELF file: %s", elf_errmsg(-1));
        elf_end(file.elf);
        return false;
    }
    program->entry = (uint32_t)file.header.e_entry;
    program->abi = file.header.e_flags & EF_MIPS_ABI2 ? EEP_ABI_N32 : EEP_ABI_EABI;
    program->cut_short = file.header.e_shnum && !file.section_count;
    find_tables(&file);
    uint32_t *owners = read_sections(&file);
    bool ok = read_symbols(&file, owners, err) && read_segments(&file, err) && read_mdebug(&file, err);
    free(owners);
    elf_end(file.elf);
    return ok;
}
