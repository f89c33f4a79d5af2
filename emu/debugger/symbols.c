/* The names of a program may come from symbol files and overlays, and its executable from inside a disc's
 * image. So GDB gets them as an ELF file of nothing but symbols. */
#include "emu/debugger/session.h"

#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    RAM_SECTION = 1,
    WIDTH_SECTION, /* its name tells GDB that pointers have 32 bits */
    SYMBOL_SECTION,
    NAME_SECTION,
    SECTIONS,
    R5900 = 0x20920000, /* MIPS III, and the machine */
    EABI64 = 0x4000,
};

static uint32_t add_name(eep_buffer *names, const char *name)
{
    eep_buffer_add(names, name, strlen(name) + 1);
    return (uint32_t)(names->size - strlen(name) - 1);
}

static void add_symbols(const eep_symbol *symbols, size_t count, eep_buffer *table, eep_buffer *names)
{
    for (const eep_symbol *s = symbols; s < symbols + count; s++) {
        Elf32_Sym row = {
            .st_name = add_name(names, s->readable),
            .st_value = s->address,
            .st_size = s->size,
            .st_info = ELF32_ST_INFO(STB_GLOBAL, s->type == EEP_SYMBOL_FUNCTION ? STT_FUNC : STT_OBJECT),
            .st_shndx = s->type == EEP_SYMBOL_FUNCTION ? RAM_SECTION : SHN_ABS};
        eep_buffer_add(table, &row,
                       s->type != EEP_SYMBOL_OTHER && s->address < EEP_RAM_SIZE ? sizeof row : 0);
    }
}

int eep_make_symbol_file(const eep_debugger *d)
{
    const eep_program *program = d->m->program;
    eep_buffer table = {0};
    eep_buffer names = {0};
    size_t count = 0;
    const eep_symbol *symbols = eep_program_symbols(program, &count);
    eep_buffer_add(&table, &(Elf32_Sym){0}, sizeof(Elf32_Sym));
    add_name(&names, "");
    add_symbols(symbols, count, &table, &names);
    add_symbols(d->added, d->added_count, &table, &names);

    struct {
        Elf32_Ehdr header;
        Elf32_Shdr sections[SECTIONS];
    } head = {.header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
                         .e_type = ET_EXEC,
                         .e_machine = EM_MIPS,
                         .e_version = EV_CURRENT,
                         .e_shoff = sizeof head.header,
                         .e_flags = R5900 | (eep_program_abi(program) == EEP_ABI_N32 ? EF_MIPS_ABI2 : EABI64),
                         .e_ehsize = sizeof head.header,
                         .e_shentsize = sizeof(Elf32_Shdr),
                         .e_shnum = SECTIONS,
                         .e_shstrndx = NAME_SECTION}};
    head.sections[RAM_SECTION] = (Elf32_Shdr){.sh_name = add_name(&names, ".text"),
                                              .sh_type = SHT_NOBITS,
                                              .sh_flags = SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR,
                                              .sh_size = EEP_RAM_SIZE};
    head.sections[WIDTH_SECTION] =
        (Elf32_Shdr){.sh_name = add_name(&names, ".gcc_compiled_long32"), .sh_type = SHT_PROGBITS};
    head.sections[SYMBOL_SECTION] = (Elf32_Shdr){.sh_name = add_name(&names, ".symtab"),
                                                 .sh_type = SHT_SYMTAB,
                                                 .sh_offset = sizeof head,
                                                 .sh_size = (uint32_t)table.size,
                                                 .sh_link = NAME_SECTION,
                                                 .sh_info = 1,
                                                 .sh_entsize = sizeof(Elf32_Sym)};
    uint32_t own_name = add_name(&names, ".strtab");
    head.sections[NAME_SECTION] = (Elf32_Shdr){.sh_name = own_name,
                                               .sh_type = SHT_STRTAB,
                                               .sh_offset = (uint32_t)(sizeof head + table.size),
                                               .sh_size = (uint32_t)names.size};
    eep_buffer_add(&table, names.data, names.size);
    int file = memfd_create("symbols", MFD_CLOEXEC);
    if (file >= 0 && (write(file, &head, sizeof head) != sizeof head ||
                      write(file, table.data, table.size) != (ssize_t)table.size)) {
        close(file);
        file = -1;
    }
    eep_buffer_free(&table);
    eep_buffer_free(&names);
    return file;
}
