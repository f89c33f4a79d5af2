#include "emu/loader/object.h"

#include <ar.h>
#include <gelf.h>
#include <string.h>

#include <eeparity/machine.h>

#include "base/memory.h"
#include "emu/loader/symbols.h"

enum {
    NAME_BYTES_LIMIT = 64 << 20
};

static bool check_identity(const uint8_t *bytes, size_t size, Elf32_Ehdr *header, eep_error *err)
{
    if (size >= SARMAG && memcmp(bytes, ARMAG, SARMAG) == 0) {
        return eep_fail(err, EEP_BAD_INPUT, "an archive; give the object files in it (`ar x` extracts them)");
    }
    if (size < SELFMAG || memcmp(bytes, ELFMAG, SELFMAG) != 0) {
        return eep_fail(err, EEP_BAD_INPUT, "not an ELF object file or executable%s",
                        size ? "" : ": the file is empty");
    }
    if (size < sizeof *header) {
        return eep_fail(err, EEP_BAD_INPUT, "cut short: %zu bytes are less than an ELF header", size);
    }
    memcpy(header, bytes, sizeof *header);
    if (bytes[EI_CLASS] != ELFCLASS32 || bytes[EI_DATA] != ELFDATA2LSB || header->e_machine != EM_MIPS) {
        bool big = bytes[EI_DATA] == ELFDATA2MSB;
        return eep_fail(err, EEP_BAD_INPUT,
                        "not built for the PlayStation 2: a %d-bit %s-endian ELF for machine %u, where a "
                        "32-bit little-endian one for MIPS (8) was expected",
                        bytes[EI_CLASS] == ELFCLASS64 ? 64 : 32, big ? "big" : "little",
                        big ? __builtin_bswap16(header->e_machine) : header->e_machine);
    }
    if (header->e_type != ET_REL && header->e_type != ET_EXEC) {
        return eep_fail(err, EEP_BAD_INPUT, "a library or an IOP module, not an object file or executable");
    }
    if ((header->e_flags & EF_MIPS_ARCH) >= EF_MIPS_ARCH_32) {
        return eep_fail(err, EEP_BAD_INPUT, "built for MIPS32 or MIPS64, not with -march=r5900");
    }
    if (header->e_shoff && (!header->e_shnum || header->e_shnum >= SHN_LORESERVE)) {
        return eep_fail(err, EEP_TOO_LARGE, "more than the limit of %d sections", SHN_LORESERVE - 1);
    }
    return header->e_shoff + (uint64_t)header->e_shnum * sizeof(Elf32_Shdr) <= size ||
           eep_fail(err, EEP_BAD_INPUT, "cut short: its list of sections ends beyond its %zu bytes", size);
}

static GElf_Shdr header_of(const eep_object *object, size_t index)
{
    GElf_Shdr header = {0};
    gelf_getshdr(elf_getscn(object->elf, index), &header);
    return header;
}

static bool read_sections(eep_object *object, const uint8_t *bytes, size_t size, size_t names, eep_error *err)
{
    object->sections = eep_alloc(object->section_count, sizeof *object->sections);
    uint64_t total = 0;
    for (size_t i = 0; i < object->section_count; i++) {
        GElf_Shdr header = header_of(object, i);
        const char *name = elf_strptr(object->elf, names, header.sh_name);
        uint32_t type = header.sh_type;
        bool filled = type == SHT_PROGBITS || type == SHT_INIT_ARRAY || type == SHT_FINI_ARRAY;
        eep_object_section *section = &object->sections[i];
        *section = (eep_object_section){
            .name = name ? name : "",
            .flags = (uint32_t)header.sh_flags,
            .address = (uint32_t)header.sh_addr,
            .size = (uint32_t)header.sh_size,
            .alignment = (uint32_t)header.sh_addralign,
            .entry_size = (uint32_t)header.sh_entsize,
            .loaded = i && (header.sh_flags & SHF_ALLOC) && (filled || type == SHT_NOBITS),
        };
        if (type != SHT_NOBITS && header.sh_size && header.sh_offset + header.sh_size > size) {
            return eep_fail(err, EEP_BAD_INPUT, "cut short: section %zu (%.64s) ends beyond its %zu bytes", i,
                            section->name, size);
        }
        if (section->loaded && filled && section->size) {
            section->bytes = bytes + header.sh_offset;
            total += section->size;
        }
        if (total > EEP_RAM_SIZE || (section->loaded && section->size > EEP_RAM_SIZE)) {
            return eep_fail(err, EEP_TOO_LARGE, "its sections do not fit in a PlayStation 2's 32 MB of RAM");
        }
        Elf32_RegInfo info;
        if (type == SHT_MIPS_REGINFO && header.sh_size >= sizeof info) {
            memcpy(&info, bytes + header.sh_offset, sizeof info);
            object->gp = (uint32_t)info.ri_gp_value;
        }
    }
    return true;
}

/* sh_info is not looked at: ee-gcc's assembler puts local symbols after it. */
static bool read_symbols(eep_object *object, size_t table, eep_error *err)
{
    GElf_Shdr header = header_of(object, table);
    size_t count = header.sh_size / sizeof(Elf32_Sym);
    if (count > EEP_SYMBOL_LIMIT) {
        return eep_fail(err, EEP_TOO_LARGE, "more than the limit of %u symbols", EEP_SYMBOL_LIMIT);
    }
    Elf_Data *data = elf_getdata(elf_getscn(object->elf, table), NULL);
    object->symbols = eep_alloc(count, sizeof *object->symbols);
    const char *file = NULL;
    size_t name_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        GElf_Sym raw;
        const char *name =
            gelf_getsym(data, (int)i, &raw) ? elf_strptr(object->elf, header.sh_link, raw.st_name) : NULL;
        if (!name) {
            return eep_fail(err, EEP_BAD_INPUT, "damaged: symbol %zu or its name cannot be read", i);
        }
        size_t length = strnlen(name, EEP_NAME_LIMIT + 1);
        if (length > EEP_NAME_LIMIT || (name_bytes += length) > NAME_BYTES_LIMIT) {
            return eep_fail(err, EEP_TOO_LARGE, "its names pass the limit of %d bytes each or %d MB in all",
                            EEP_NAME_LIMIT, NAME_BYTES_LIMIT >> 20);
        }
        eep_object_symbol symbol = {.name = name,
                                    .value = (uint32_t)raw.st_value,
                                    .size = (uint32_t)raw.st_size,
                                    .section = raw.st_shndx,
                                    .type = GELF_ST_TYPE(raw.st_info),
                                    .binding = GELF_ST_BIND(raw.st_info)};
        if (symbol.section == SHN_MIPS_SCOMMON) {
            symbol.section = SHN_COMMON;
        } else if (symbol.section == SHN_MIPS_SUNDEFINED) {
            symbol.section = SHN_UNDEF;
        } else if (symbol.section >= object->section_count && symbol.section != SHN_COMMON &&
                   symbol.section != SHN_ABS) {
            return eep_fail(err, EEP_BAD_INPUT, "damaged: the symbol %.64s is in section %u, of %zu", name,
                            symbol.section, object->section_count);
        }
        if (symbol.type == STT_FILE) {
            file = *name ? name : NULL;
        }
        symbol.file = symbol.binding == STB_LOCAL ? file : NULL;
        object->symbols[object->symbol_count++] = symbol;
    }
    return true;
}

static bool read_relocations(eep_object *object, size_t table, size_t *capacity, eep_error *err)
{
    GElf_Shdr header = header_of(object, table);
    bool has_addend = header.sh_type == SHT_RELA;
    if (!has_addend && header.sh_type != SHT_REL) {
        return true;
    }
    if (header.sh_info >= object->section_count) {
        return eep_fail(err, EEP_BAD_INPUT, "damaged: it has relocations for section %u, of %zu",
                        header.sh_info, object->section_count);
    }
    const eep_object_section *section = &object->sections[header.sh_info];
    size_t count =
        section->loaded ? header.sh_size / (has_addend ? sizeof(Elf32_Rela) : sizeof(Elf32_Rel)) : 0;
    if (object->relocation_count + count > EEP_RELOCATION_LIMIT) {
        return eep_fail(err, EEP_TOO_LARGE, "more than the limit of %u relocations", EEP_RELOCATION_LIMIT);
    }
    Elf_Data *data = count ? elf_getdata(elf_getscn(object->elf, table), NULL) : NULL;
    for (size_t i = 0; i < count; i++) {
        GElf_Rela raw = {0};
        GElf_Rel plain = {0};
        bool read =
            has_addend ? gelf_getrela(data, (int)i, &raw) != NULL : gelf_getrel(data, (int)i, &plain) != NULL;
        raw = has_addend ? raw : (GElf_Rela){plain.r_offset, plain.r_info, 0};
        if (!read || !section->bytes || raw.r_offset + 4 > section->size ||
            GELF_R_SYM(raw.r_info) >= object->symbol_count) {
            return eep_fail(err, EEP_BAD_INPUT,
                            "damaged: relocation %zu of %.64s lies outside that section, or has no symbol", i,
                            section->name);
        }
        object->relocations = eep_grow(object->relocations, capacity, object->relocation_count + 1,
                                       sizeof *object->relocations);
        object->relocations[object->relocation_count++] =
            (eep_object_relocation){header.sh_info,
                                    (uint32_t)raw.r_offset,
                                    (uint32_t)GELF_R_TYPE(raw.r_info),
                                    (uint32_t)GELF_R_SYM(raw.r_info),
                                    (int32_t)raw.r_addend,
                                    has_addend};
    }
    return true;
}

bool eep_object_read(eep_object *object, const void *bytes, size_t size, eep_error *err)
{
    *object = (eep_object){0};
    Elf32_Ehdr header = {0};
    if (!check_identity(bytes, size, &header, err)) {
        return false;
    }
    elf_version(EV_CURRENT);
    /* libelf's signature is for writers too; it leaves an image in the host's byte order untouched. */
    object->elf = elf_memory((char *)bytes, size);
    if (!object->elf || elf_getshdrnum(object->elf, &object->section_count)) {
        return eep_fail(err, EEP_BAD_INPUT, "a damaged ELF file: %s", elf_errmsg(-1));
    }
    object->linked = header.e_type == ET_EXEC;
    object->flags = header.e_flags;
    bool ok = read_sections(object, bytes, size, header.e_shstrndx, err);
    for (size_t i = 0; ok && !object->symbols && i < object->section_count; i++) {
        ok = header_of(object, i).sh_type != SHT_SYMTAB || read_symbols(object, i, err);
    }
    size_t capacity = 0;
    for (size_t i = 0; ok && !object->linked && i < object->section_count; i++) {
        ok = read_relocations(object, i, &capacity, err);
    }
    return ok;
}

void eep_object_free(eep_object *object)
{
    free(object->sections);
    free(object->symbols);
    free(object->relocations);
    elf_end(object->elf);
    *object = (eep_object){0};
}

bool eep_section_is_constant(const eep_object_section *section)
{
    static const char *const starts[] = {".rodata", ".rdata", ".lit4", ".lit8"};
    bool named = false;
    for (size_t i = 0; i < EEP_COUNT(starts); i++) {
        named |= strncmp(section->name, starts[i], strlen(starts[i])) == 0;
    }
    return named || !(section->flags & SHF_WRITE);
}
