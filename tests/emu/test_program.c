/* Executables, overlays and symbols, on a small ELF file in the shape that CodeWarrior gives a game. */
#include "tests/support/testing.h"

#include <eeparity/program.h>
#include <elf.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "emu/loader/program_private.h"

enum {
    MAIN = 0x100000,
    OVERLAY = 0x400800,
    HEAP = 0x700000,
    GP = 0x37FAF0,
    STARTUP_GP = 0x12FFF0
};
enum {
    IN_MAIN = 1,
    IN_GCMN,
    IN_DEMO,
    IN_HEAP,
    REGINFO,
    SYMTAB,
    STRTAB,
    SECTIONS
};

typedef struct {
    Elf32_Ehdr header;
    Elf32_Phdr segments[4];
    uint32_t code[64];
    Elf32_RegInfo reginfo;
    Elf32_Shdr sections[SECTIONS];
    Elf32_Sym symbols[24];
    char strings[512];
} executable;

typedef struct {
    char magic[4];
    uint32_t id, address, text_size, data_size, bss_size, constructors[2];
    char name[32];
    uint8_t body[0x100];
} overlay;

static const struct {
    const char *name;
    uint32_t address, size;
    uint8_t info;
    uint16_t section;
} symbols[] = {
    {"fieldrand__FUi", MAIN + 0x20, 0x20, ELF32_ST_INFO(13, STT_FUNC), IN_MAIN},
    {"table", MAIN + 0x28, 8, STT_OBJECT, IN_MAIN},
    {"twice", MAIN + 0x40, 4, STT_OBJECT, IN_MAIN},
    {"twice", MAIN + 0x60, 4, STT_FUNC, IN_MAIN},
    {"twice", MAIN + 0x50, 4, STT_FUNC, IN_MAIN},
    {"seed", MAIN + 0x70, 0, STT_NOTYPE, IN_MAIN},
    {"seed", MAIN + 0x200, 4, STT_OBJECT, IN_MAIN},
    {"Set__3BoxFi", MAIN + 0x80, 4, STT_FUNC, IN_MAIN},
    {"Set__3BoxFf", MAIN + 0x84, 4, STT_FUNC, IN_MAIN},
    {"unsized", MAIN + 0x90, 0, STT_FUNC, IN_MAIN},
    {"Generate__5WORLDFv", OVERLAY + 0x40, 0x10, STT_FUNC, IN_DEMO},
    {"Generate__5WORLDFv", OVERLAY + 0x80, 0x20, STT_FUNC, IN_GCMN},
    {"Play__4DEMOFv", OVERLAY + 0x80, 0x40, STT_FUNC, IN_DEMO},
    {"_gp", GP + 16, 0, STT_NOTYPE, SHN_ABS},
};

static uint32_t add_string(executable *file, const char *text)
{
    uint32_t at = file->sections[STRTAB].sh_size;
    file->sections[STRTAB].sh_size +=
        (uint32_t)snprintf(file->strings + at, sizeof file->strings - at, "%s", text) + 1;
    return at;
}

static executable make_executable(void)
{
    executable file = {
        .header = {{0x7F, 'E', 'L', 'F', ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
                   ET_EXEC,
                   EM_MIPS,
                   EV_CURRENT,
                   MAIN,
                   offsetof(executable, segments),
                   offsetof(executable, sections),
                   0x20924000,
                   sizeof(Elf32_Ehdr),
                   sizeof(Elf32_Phdr),
                   4,
                   sizeof(Elf32_Shdr),
                   SECTIONS,
                   STRTAB},
        .segments = {{PT_LOAD, offsetof(executable, code), MAIN, MAIN, sizeof file.code, 0x1000, 7, 16},
                     {PT_LOAD, 0x7000000, OVERLAY, OVERLAY, 0, 0x2000, 7, 16},
                     {PT_LOAD, 0x7000000, OVERLAY, OVERLAY, 0, 0x3000, 7, 16},
                     {PT_LOAD, 0x7000000, HEAP, HEAP, 0, 0, 6, 16}},
        .code = {0x3C040013, 0x2484FFF0, 0x0080E02D,
                 0x0000000C}, /* lui $a0; addiu $a0; move $gp, $a0; syscall */
        .reginfo.ri_gp_value = GP,
        .sections = {[IN_MAIN] = {.sh_type = SHT_PROGBITS, .sh_addr = MAIN, .sh_size = sizeof file.code},
                     [IN_GCMN] = {.sh_type = SHT_PROGBITS, .sh_addr = OVERLAY},
                     [IN_DEMO] = {.sh_type = SHT_PROGBITS, .sh_addr = OVERLAY},
                     [IN_HEAP] = {.sh_type = SHT_PROGBITS, .sh_addr = HEAP},
                     [REGINFO] = {.sh_type = SHT_MIPS_REGINFO,
                                  .sh_offset = offsetof(executable, reginfo),
                                  .sh_size = sizeof file.reginfo},
                     [SYMTAB] = {.sh_type = SHT_SYMTAB,
                                 .sh_offset = offsetof(executable, symbols),
                                 .sh_size = sizeof file.symbols,
                                 .sh_link = STRTAB,
                                 .sh_entsize = sizeof(Elf32_Sym)},
                     [STRTAB] = {.sh_type = SHT_STRTAB,
                                 .sh_offset = offsetof(executable, strings),
                                 .sh_size = 1}},
    };
    static const char *const names[] = {"main", "gcmn.prg", "demo.prg", "heap"};
    for (size_t i = 0; i < EEP_COUNT(names); i++) {
        file.sections[IN_MAIN + i].sh_name = add_string(&file, names[i]);
    }
    for (size_t i = 0; i < EEP_COUNT(symbols); i++) {
        file.symbols[i + 1] = (Elf32_Sym){add_string(&file, symbols[i].name),
                                          symbols[i].address,
                                          symbols[i].size,
                                          symbols[i].info,
                                          0,
                                          symbols[i].section};
    }
    return file;
}

static void remove_section_names(executable *file)
{
    for (size_t i = 0; i < SECTIONS; i++) {
        file->sections[i].sh_name = 0;
    }
}

static executable make_stripped(void)
{
    executable file = make_executable();
    remove_section_names(&file);
    file.sections[SYMTAB].sh_type = SHT_NULL;
    return file;
}

static overlay make_overlay(void)
{
    return (overlay){{'M', 'W', 'o', '3'}, 1, OVERLAY, 0xC0, 0x40, 0x500, {0}, "gcmn.prg", {0}};
}

static eep_program *load(const executable *file, size_t size, bool with_overlay)
{
    eep_error err;
    overlay gcmn = make_overlay();
    eep_program *program = eep_program_load("SLUS", file, size, &err);
    if (!program ||
        (with_overlay && !eep_program_add_overlay(program, "DATA/GCMN.PRG", &gcmn, sizeof gcmn, &err))) {
        fail_msg("%s", err.message);
    }
    return program;
}

static uint32_t address_of(const eep_program *program, const char *name)
{
    const eep_symbol *symbol = eep_program_find(program, name);
    return symbol ? symbol->address : 0;
}

static const char *name_at(const eep_program *program, uint32_t address)
{
    const eep_symbol *symbol = eep_program_symbol_at(program, address);
    return symbol ? symbol->readable : "";
}

static void assert_missing(const eep_program *program, const char *name, const char *why)
{
    eep_error err;
    assert_null(eep_program_require(program, name, &err));
    assert_contains(err.message, why);
}

static void names_are_found_by_the_rules(void **state)
{
    static const struct {
        const char *rule, *name;
        uint32_t address;
    } rows[] = {
        {"binding 13 counts", "fieldrand__FUi", MAIN + 0x20},
        {"a readable name", "fieldrand", MAIN + 0x20},
        {"a function beats an object, then the lower address wins", "twice", MAIN + 0x50},
        {"an object beats a label", "seed", MAIN + 0x200},
        {"another overlay's namesake does not count", "Generate__5WORLDFv", OVERLAY + 0x80},
        {"nor does it make a name ambiguous", "WORLD::Generate", OVERLAY + 0x80},
        {"another overlay's symbol is unseen", "Play__4DEMOFv", 0},
        {"overloads need their linker names", "Box::Set", 0},
        {"which work", "Set__3BoxFf", MAIN + 0x84},
    };
    (void)state;
    executable file = make_executable();
    for (int nameless = 0; nameless < 2; nameless++) {
        eep_program *program = load(&file, sizeof file, true);
        for (size_t i = 0; i < EEP_COUNT(rows); i++) {
            if (address_of(program, rows[i].name) != rows[i].address) {
                fail_msg("%s: 0x%x", rows[i].rule, address_of(program, rows[i].name));
            }
        }
        assert_missing(program, "Box::Set", "Set__3BoxFi, Set__3BoxFf");
        assert_missing(program, "absent", "SLUS: no symbol absent");
        eep_program_destroy(program);
        remove_section_names(&file);
    }
}

static void addresses_are_named_by_the_rules(void **state)
{
    static const struct {
        const char *rule;
        uint32_t address;
        const char *name;
    } rows[] = {
        {"before any symbol", MAIN, ""},
        {"a function beats an object within it", MAIN + 0x28, "fieldrand"},
        {"its last byte", MAIN + 0x3F, "fieldrand"},
        {"an object", MAIN + 0x40, "twice"},
        {"a gap", MAIN + 0x44, ""},
        {"an unknown size reaches to the next symbol", MAIN + 0x1FF, "unsized"},
        {"and no further", MAIN + 0x204, ""},
        {"another overlay's symbol at the same address", OVERLAY + 0x80, "WORLD::Generate"},
        {"where only the other overlay has one", OVERLAY + 0xA0, ""},
    };
    (void)state;
    executable file = make_executable();
    eep_program *program = load(&file, sizeof file, true);
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        if (strcmp(name_at(program, rows[i].address), rows[i].name) != 0) {
            fail_msg("%s: %s", rows[i].rule, name_at(program, rows[i].address));
        }
    }
    eep_program_destroy(program);
}

static void an_overlay_brings_its_bytes_and_symbols(void **state)
{
    (void)state;
    eep_error err;
    size_t count = 0;
    executable file = make_executable();
    overlay demo = make_overlay();
    memcpy(demo.name, "DEMO.PRG", sizeof "DEMO.PRG");
    eep_program *program = load(&file, sizeof file, false);
    assert_null(eep_program_overlay(program));
    assert_missing(program, "DEMO::Play", "in the overlay demo, which is not loaded");
    assert_true(eep_program_add_overlay(program, "renamed", &demo, sizeof demo, &err));
    assert_string_equal(eep_program_overlay(program), "demo");
    assert_int_equal(address_of(program, "WORLD::Generate"), OVERLAY + 0x40);

    const eep_segment *segments = eep_program_segments(program, &count);
    assert_int_equal(count, 2);
    assert_int_equal(segments[0].memory_size, 0x1000);
    assert_memory_equal(segments[0].bytes, file.code, sizeof file.code);
    assert_int_equal(segments[1].address, OVERLAY);
    assert_int_equal(segments[1].memory_size, sizeof demo + 0x500);
    assert_memory_equal(segments[1].bytes, &demo, sizeof demo);
    assert_false(eep_program_add_overlay(program, "again", &demo, sizeof demo, &err));
    eep_program_destroy(program);
}

static void gp_comes_from_the_best_source(void **state)
{
    (void)state;
    executable file = make_executable();
    const uint32_t wanted[] = {GP, GP + 16, STARTUP_GP};
    const size_t removed[] = {0, REGINFO, SYMTAB};
    for (size_t i = 0; i < EEP_COUNT(wanted); i++) {
        file.sections[removed[i]].sh_type = SHT_NULL;
        eep_program *program = load(&file, sizeof file, false);
        assert_int_equal(eep_program_gp(program), wanted[i]);
        eep_program_destroy(program);
    }
}

static void only_the_segments_must_be_whole(void **state)
{
    (void)state;
    executable file = make_executable();
    size_t needed = offsetof(executable, reginfo);
    size_t whole = offsetof(executable, strings) + file.sections[STRTAB].sh_size;
    for (size_t size = 0; size < whole; size++) {
        eep_error err;
        void *copy = memcpy(eep_alloc(size, 1), &file, size); /* so that a sanitizer sees a read past it */
        if (size < needed) {
            assert_null(eep_program_load("SLUS", copy, size, &err));
            assert_contains(err.message, size < SELFMAG ? "SLUS: not an ELF" : "SLUS: cut short");
        } else {
            eep_program *program = load(copy, size, true);
            assert_missing(program, "seed", "beyond the end of the file");
            eep_program_destroy(program);
        }
        free(copy);
    }
}

#define FIELD(type, member) offsetof(type, member), sizeof(((type *)0)->member)

typedef struct {
    size_t offset, size;
    uint64_t value;
    const char *message;
} damage;

static void foreign_executables_are_named(void **state)
{
    static const damage rows[] = {
        {0, 4, 0x336F574D, "an overlay, not an executable"},
        {EI_CLASS, 1, ELFCLASS64, "a 64-bit little-endian ELF"},
        {EI_DATA, 1, ELFDATA2MSB, "big-endian"},
        {FIELD(executable, header.e_machine), EM_ARM, "for machine 40"},
        {FIELD(executable, header.e_flags), EF_MIPS_ARCH_32R2, "-march=r5900"},
        {FIELD(executable, header.e_type), ET_REL, "link it first"},
        {FIELD(executable, header.e_phnum), 0, "no segment"},
        {FIELD(executable, header.e_phnum), 2000, "the limit is 1024"},
        {FIELD(executable, segments[0].p_memsz), 0xFFFFFFFF, "do not fit"},
        {FIELD(executable, segments[0].p_vaddr), 0x08900000, "do not fit"},
    };
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_error err;
        executable file = make_executable();
        memcpy((char *)&file + rows[i].offset, &rows[i].value, rows[i].size);
        assert_null(eep_program_load("SLUS", &file, sizeof file, &err));
        assert_contains(err.message, rows[i].message);
    }
}

static void foreign_overlays_are_named(void **state)
{
    static const damage rows[] = {
        {FIELD(overlay, magic), 0x464C457F, "GCMN.PRG: not an overlay: it does not start with MWo3"},
        {FIELD(overlay, text_size), 0xC1,
         "GCMN.PRG: cut short: its header promises 321 bytes and it has 320"},
        {FIELD(overlay, text_size), 0xFFFFFFF0, "cut short"},
        {FIELD(overlay, text_size), 0, "not an overlay of SLUS: its function Generate__5WORLDFv"},
        {FIELD(overlay, bss_size), 0xFFFFFFFF, "do not fit"},
        {FIELD(overlay, address), 0x413800,
         "not an overlay of SLUS: it loads at 0x00413800, where 0x00400800"},
        {FIELD(overlay, name[0]), 'x', "not an overlay of SLUS: that has no overlay named xcmn"},
    };
    (void)state;
    executable file = make_executable();
    eep_program *program = load(&file, sizeof file, false);
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_error err;
        overlay gcmn = make_overlay();
        memcpy((char *)&gcmn + rows[i].offset, &rows[i].value, rows[i].size);
        assert_false(eep_program_add_overlay(program, "GCMN.PRG", &gcmn, sizeof gcmn, &err));
        assert_contains(err.message, rows[i].message);
        assert_null(eep_program_overlay(program));
    }
    eep_program_destroy(program);
}

static void a_stripped_executable_still_knows_its_overlays_address(void **state)
{
    (void)state;
    executable file = make_stripped();
    overlay gcmn = make_overlay();
    gcmn.address += 0x13000;
    const size_t sizes[] = {sizeof file, offsetof(executable, sections)};
    for (size_t i = 0; i < EEP_COUNT(sizes); i++) {
        eep_error err;
        eep_program *program = load(&file, sizes[i], false);
        assert_false(eep_program_add_overlay(program, "GCMN.PRG", &gcmn, sizeof gcmn, &err));
        assert_contains(err.message, "where 0x00400800 was expected");
        eep_program_destroy(program);
    }
}

static void symbol_files_are_read_as_people_save_them(void **state)
{
    static const struct {
        const char *rule, *text;
    } rows[] = {
        {"clean",
         "# v2\nmain\t00100200\t4\tOBJECT\tseed\tmore\ndemo\t00400840\t8\tFUNC\tInit__5WORLDFv\n"
         "gcmn\t00400880\t32\tFUNC\tInit__5WORLDFv\tmatched\t0.9\ngcmn\t00400900\t16\tOBJECT\t\tno name\n"},
        {"Windows",
         "\xEF\xBB\xBFmain\t0x100200\t4\tOBJECT\tseed\r\n\r\nGCMN.PRG\t0X400880\t32\tfunc\tInit__5WORLDFv"},
        {"a spreadsheet",
         "Mutation symbols;;;;\nSection;Address;Size;Type;Name\n\"main\";\"100200\";4;OBJECT;\"seed\"\n"
         ";;;;\ngcmn;400880;32;FUNC;Init__5WORLDFv;\n"},
        {"commas", "sep=,\nmain, 100200, 4, OBJECT, seed\ngcmn,400880,32,FUNC,Init__5WORLDFv\n"},
        {"aligned",
         "  main  00100200   4  OBJECT  seed  \n  gcmn  00400880  32  FUNC    Init__5WORLDFv  note\n"},
        {"splat",
         "// symbols\nseed = 0x00100200; // type:u32 size:0x4 segment:SLUS\n"
         "Init__5WORLDFv = 0x400840; // type:func segment:demo\nInit__5WORLDFv = 0x400850; // ignore:True\n"
         "Init__5WORLDFv = 0x00400880; // type:func size:0x20 segment:gcmn rom:0x80\n"},
        {"PCSX2",
         "00000000 0\n00100200 .dbl:0004\n00100200 seed\n; note\n00400880 Init__5WORLDFv,0020\n\x1A"},
        {"PCSX2 in a spreadsheet",
         "Address;Name;Size\r\n100200;seed;\r\n;;\r\n\"400880\";\"Init__5WORLDFv\";20\r\n"},
        {"PCSX2 by hand", "  0x00100200\tseed,1  ; the RNG\n00400880   Init__5WORLDFv, 20 // fields\n"},
        {"splat with no types", "/* two\r\nlines = 1 */\r\nseed=0x100200;//size:4\r\n\tInit__5WORLDFv  = "
                                "0x400880 ; // size: 32\r\n"},
    };
    (void)state;
    executable file = make_stripped();
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_error err;
        size_t count = 0;
        eep_program *program = load(&file, sizeof file, true);
        assert_missing(program, "seed", "stripped");
        if (!eep_program_add_symbols(program, "a.syms", rows[i].text, strlen(rows[i].text), &err)) {
            fail_msg("%s: %s", rows[i].rule, err.message);
        }
        eep_buffer got = {0};
        for (const eep_symbol *s = eep_program_symbols(program, &count); count--; s++) {
            eep_buffer_printf(&got, "%s %x %u %s;", s->readable, s->address, s->size,
                              s->type == EEP_SYMBOL_FUNCTION ? "code"
                              : s->type == EEP_SYMBOL_OBJECT ? "data"
                                                             : "");
        }
        bool sizes_data = strncmp(rows[i].rule, "PCSX2", 5) != 0;
        if (strcmp(eep_buffer_text(&got), sizes_data ? "seed 100200 4 data;WORLD::Init 400880 32 code;"
                                                     : "seed 100200 0 ;WORLD::Init 400880 32 code;") != 0) {
            fail_msg("%s: %s", rows[i].rule, eep_buffer_text(&got));
        }
        eep_buffer_free(&got);
        eep_program_destroy(program);
    }
}

#define TEXT(text) text, sizeof(text) - 1

static void a_bad_symbol_file_is_refused_whole(void **state)
{
    static const struct {
        const char *text;
        size_t size;
        const char *message;
    } rows[] = {
        {TEXT("main\t100200\t4\tOBJECT\tgood\nmain\t1.00E+05\t4\tOBJECT\tx"),
         "a.syms:2: the address \"1.00E+05\""},
        {TEXT("main\t100200\t1,024\tOBJECT\tgood"), "a.syms:1: the size \"1,024\""},
        {TEXT("main\t100200\t4\tTHING\tgood"), "a.syms:1: expected section, address"},
        {TEXT("main\t100200\t4\tOBJECT\tgood\nmain\t1002"), "a.syms:2: expected"},
        {TEXT("good = 0x100200;\nbad = 0x100000000;"), "a.syms:2: the address"},
        {TEXT("good = 00100200;"), "lacks its 0x"},
        {TEXT("\xFF\xFEm\0a\0i\0n\0"), "UTF-16"},
        {TEXT("# nothing\nDear diary\n"), "a.syms: no symbols"},
        {TEXT("00100200 good\n1.00E+05 x"), "a.syms:2: expected"},
        {TEXT("00100200 good\n00100000 T main"), "a.syms:2: expected NAME or NAME,SIZE"},
    };
    (void)state;
    executable file = make_executable();
    eep_program *program = load(&file, sizeof file, true);
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_error err;
        assert_false(eep_program_add_symbols(program, "a.syms", rows[i].text, rows[i].size, &err));
        assert_contains(err.message, rows[i].message);
        assert_int_equal(address_of(program, "good"), 0);
        assert_int_equal(address_of(program, "seed"), MAIN + 0x200);
    }
    eep_program_destroy(program);
}

static void add_symbols(eep_program *program, const char *text)
{
    eep_error err;
    if (!eep_program_add_symbols(program, "a.txt", text, strlen(text), &err)) {
        fail_msg("%s", err.message);
    }
}

static void a_file_may_have_no_symbols(void **state)
{
    static const char *const texts[] = {
        "",         "\xEF\xBB\xBF\r\n",          "// later\n/* x = 1; */",          "# none\n",
        "; none\n", "x = 0x8; // ignore:true\n", "00000000 0\n00100000 .byt:0004\n"};
    (void)state;
    executable file = make_stripped();
    eep_program *program = load(&file, sizeof file, false);
    for (size_t i = 0; i < EEP_COUNT(texts); i++) {
        add_symbols(program, texts[i]);
        assert_missing(program, "x", "stripped");
    }
    eep_program_destroy(program);
}

static void a_shared_name_is_never_one_function(void **state)
{
    (void)state;
    executable file = make_executable();
    eep_program *program = load(&file, sizeof file, false);
    add_symbols(program, "twice = 0x100060;\ntwice = 0x1000a0;\nHelp__Fv = 0x1000b0;\nHelp__Fv = 0x1000c0;\n"
                         "_ZN1AC1Ev = 0x1000d0;\n_ZN1AC2Ev = 0x1000d0;\n_ZN1A1nE = 0x100300; // type:s32\n");
    const eep_symbol *found[4] = {0};
    assert_int_equal(eep_program_find_all(program, "twice", found, 2), 3);
    assert_int_equal(found[0]->address, MAIN + 0x50);
    assert_int_equal(found[1]->address, MAIN + 0x60);
    assert_null(found[2]);
    assert_missing(program, "twice",
                   "3 functions; give the address of the one you mean: 0x00100050, 0x00100060, 0x001000a0");
    assert_int_equal(eep_program_find_all(program, "Help", NULL, 0), 2);
    assert_missing(program, "Help", "0x001000b0, 0x001000c0");
    assert_int_equal(eep_program_find_all(program, "Box::Set", NULL, 0), 0);
    assert_int_equal(eep_program_find_all(program, "table", NULL, 0), 0);
    assert_int_equal(eep_program_find_all(program, "fieldrand", found, 4), 1);
    assert_int_equal(found[0]->address, MAIN + 0x20);
    assert_int_equal(address_of(program, "A::A"), MAIN + 0xD0);
    assert_missing(program, "A::n", "give its linker name, _ZN1A1nE");
    eep_program_destroy(program);
}

static void addresses_are_read(void **state)
{
    static const struct {
        const char *text;
        uint32_t address;
        const char *message;
    } rows[] = {
        {"4096", 0x1000, NULL},
        {"0xffffffff", 0xFFFFFFFF, NULL},
        {"00100020", MAIN + 0x20, NULL},
        {"table+0x10", MAIN + 0x38, NULL},
        {"table-8", MAIN + 0x20, NULL},
        {"V::operator+", MAIN + 0xA0, NULL},
        {"V::operator++4", MAIN + 0xA4, NULL},
        {"table-4", MAIN + 0xB0, NULL},
        {"0x100000000", 0, "not a 32-bit address"},
        {"table-0x200000", 0, "not a 32-bit address"},
        {"table+0xffffffffffffffff", 0, "not a 32-bit address"},
        {"absent+4", 0, "no symbol absent"},
        {"", 0, "no symbol"},
        {"twice+4", 0, "2 functions"},
        {"buffer", 0, "2 objects"},
    };
    (void)state;
    eep_error err;
    uint32_t address = 0;
    executable file = make_executable();
    eep_program *program = load(&file, sizeof file, false);
    add_symbols(program, "__pl__1VFi = 0x1000a0;\ntable-4 = 0x1000b0;\n"
                         "buffer = 0x100300; // size:4\nbuffer = 0x100310; // size:4\n");
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        assert_int_equal(eep_program_address(program, rows[i].text, &address, &err), !rows[i].message);
        if (rows[i].message) {
            assert_contains(err.message, rows[i].message);
        } else {
            assert_int_equal(address, rows[i].address);
        }
    }
    assert_false(eep_program_address(NULL, "table", &address, &err));
    eep_program_destroy(program);
}

static void the_header_gives_the_convention_and_the_room_for_overlays(void **state)
{
    (void)state;
    executable file = make_executable();
    eep_program *program = load(&file, sizeof file, false);
    assert_int_equal(eep_program_abi(program), EEP_ABI_EABI);
    assert_int_equal(program->slots[0].size, 0x3000);
    eep_program_destroy(program);
    file.header.e_flags = 0x20920021; /* as ps2sdk's GCC 11 writes it */
    program = load(&file, sizeof file, false);
    assert_int_equal(eep_program_abi(program), EEP_ABI_N32);
    eep_program_destroy(program);
}

static void an_overlay_needs_no_symbols_or_known_ending(void **state)
{
    (void)state;
    eep_error err;
    executable file = make_executable();
    file.sections[IN_DEMO].sh_name = add_string(&file, ".title.bin");
    for (size_t i = 0; i < EEP_COUNT(file.symbols); i++) {
        file.symbols[i].st_name *= file.symbols[i].st_shndx != IN_DEMO;
        file.symbols[i].st_size *= file.symbols[i].st_shndx != IN_DEMO;
    }
    overlay title = make_overlay();
    memcpy(title.name, "title.bin", sizeof "title.bin");
    title.address += 0x80;
    eep_program *program = load(&file, sizeof file, false);
    assert_false(eep_program_add_overlay(program, "T", &title, sizeof title, &err));
    assert_contains(err.message, "where 0x00400800 was expected");
    title.address = OVERLAY;
    assert_true(eep_program_add_overlay(program, "T", &title, sizeof title, &err));
    assert_missing(program, "WORLD::Generate", "in the overlay gcmn");
    eep_program_destroy(program);
}

static void raw_overlays_go_where_there_is_room(void **state)
{
    static const struct {
        const char *name;
        uint32_t address, size;
        const char *message;
    } rows[] = {
        {"a.bin", MAIN + 8, 16, "a.bin: at 0x00100008 it would overwrite the executable"},
        {"a.bin", 0x20000000 + MAIN, 16, "would overwrite the executable"},
        {"a.bin", 0x1FFFFF8, 16, "do not fit"},
        {"a.bin", HEAP, 0, "the file is empty"},
        {"GCMN.BIN", HEAP, 0x100, "SLUS has this overlay at 0x00400800"},
        {"GCMN.BIN", OVERLAY, 0x40, "its function Generate__5WORLDFv"},
        {"DATA/GCMN.BIN", OVERLAY, 0x100, NULL},
        {"b.bin", OVERLAY + 0xFC, 16, "gcmn is loaded already"},
        {"zeros.bin", MAIN + 0x80, 16, NULL},
    };
    (void)state;
    const uint8_t bytes[0x100] = {1, 2, 3};
    executable file = make_executable();
    eep_program *program = load(&file, sizeof file, false);
    eep_error err;
    overlay gcmn = make_overlay();
    assert_false(eep_program_add_raw_overlay(program, "G", HEAP, &gcmn, sizeof gcmn, &err));
    assert_contains(err.message, "a Metrowerks overlay, which loads at 0x00400800");
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        bool ok =
            eep_program_add_raw_overlay(program, rows[i].name, rows[i].address, bytes, rows[i].size, &err);
        assert_int_equal(ok, !rows[i].message);
        if (!ok) {
            assert_contains(err.message, rows[i].message);
        }
    }
    size_t count = 0;
    const eep_segment *segments = eep_program_segments(program, &count);
    assert_int_equal(count, 3);
    assert_int_equal(segments[1].address, OVERLAY);
    assert_memory_equal(segments[1].bytes, bytes, sizeof bytes);
    assert_int_equal(address_of(program, "WORLD::Generate"), OVERLAY + 0x80);
    assert_string_equal(eep_program_overlay(program), "zeros");
    eep_program_destroy(program);
}

/* Here the overlays go into the executable's own bss. */
static void a_segment_is_an_overlay_unless_the_executable_has_it(void **state)
{
    static const char text[] = "own = 0x100200; // segment:game\n"
                               "init = 0x100800; // type:func segment:title\n"
                               "init = 0x100808; // type:func segment:battle\n"
                               "fight = 0x100900; // type:func segment:battle\n"
                               "foes = 0x100804; // segment:battle\n";
    (void)state;
    const uint8_t bytes[16] = {0};
    executable file = make_stripped();
    for (int symbols_first = 0; symbols_first < 2; symbols_first++) {
        eep_error err;
        eep_program *program = load(&file, sizeof file, false);
        add_symbols(program, symbols_first ? text : "");
        assert_true(
            eep_program_add_raw_overlay(program, "TITLE.BIN", MAIN + 0x800, bytes, sizeof bytes, &err));
        add_symbols(program, symbols_first ? "" : text);
        assert_int_equal(address_of(program, "own"), MAIN + 0x200);
        assert_int_equal(eep_program_require(program, "init", &err)->address, MAIN + 0x800);
        assert_missing(program, "fight", "in the overlay battle, which is not loaded");
        assert_missing(program, "foes", "in the overlay battle, which is not loaded");
        eep_program_destroy(program);
    }
}

static void untyped_symbols_are_typed_by_their_bytes(void **state)
{
    enum {
        LI = 0x24020001,
        JR_RA = 0x03E00008,
        J_MAIN = 0x08040000
    };
    static const uint32_t code[][4] = {
        {LI, JR_RA, LI, 0},
        {LI, LI, JR_RA, 0},
        {J_MAIN, LI, 8, 12},
        {JR_RA, 0, JR_RA, 0},
        {0x24030004, 12, 0x10008000, 0x1000D400}, /* li $v1, 4; syscall; two hardware addresses */
        {LI, 0x1000FFFE, 0, 0},                   /* b back */
        {LI, 0x27BDFFF0, 0x34, 0},                /* addiu $sp, $sp, -16; teq */
    };
    static const struct {
        const char *row;
        eep_symbol_type type;
    } rows[] = {
        {"returns = 0x100000; // size:0xC", EEP_SYMBOL_FUNCTION},
        {"unsized = 0x100010;", EEP_SYMBOL_FUNCTION},
        {"jumps_away = 0x100020; // size:8", EEP_SYMBOL_FUNCTION},
        {"numbers = 0x100028; // size:8", EEP_SYMBOL_OBJECT},
        {"two_returns = 0x100030; // size:16", EEP_SYMBOL_FUNCTION},
        {"label = 0x100038;", EEP_SYMBOL_OTHER},
        {"exits = 0x100040; // size:8", EEP_SYMBOL_FUNCTION},
        {"registers = 0x100048; // size:8", EEP_SYMBOL_OBJECT},
        {"loops = 0x100050; // size:16", EEP_SYMBOL_FUNCTION},
        {"traps = 0x100060; // size:12", EEP_SYMBOL_FUNCTION},
        {"in_bss = 0x100400; // size:8", EEP_SYMBOL_OBJECT},
        {"not_loaded = 0x500000; // size:8", EEP_SYMBOL_OTHER},
    };
    (void)state;
    executable file = make_stripped();
    memcpy(file.code, code, sizeof code);
    eep_program *program = load(&file, sizeof file, false);
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        add_symbols(program, rows[i].row);
    }
    size_t count = 0;
    const eep_symbol *typed = eep_program_symbols(program, &count);
    assert_int_equal(count, EEP_COUNT(rows));
    for (size_t i = 0; i < count; i++) {
        if (typed[i].type != rows[i].type) {
            fail_msg("%s: type %d", rows[i].row, typed[i].type);
        }
    }
    eep_program_destroy(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_found_by_the_rules),
        cmocka_unit_test(addresses_are_named_by_the_rules),
        cmocka_unit_test(an_overlay_brings_its_bytes_and_symbols),
        cmocka_unit_test(gp_comes_from_the_best_source),
        cmocka_unit_test(only_the_segments_must_be_whole),
        cmocka_unit_test(foreign_executables_are_named),
        cmocka_unit_test(foreign_overlays_are_named),
        cmocka_unit_test(a_stripped_executable_still_knows_its_overlays_address),
        cmocka_unit_test(symbol_files_are_read_as_people_save_them),
        cmocka_unit_test(a_bad_symbol_file_is_refused_whole),
        cmocka_unit_test(a_file_may_have_no_symbols),
        cmocka_unit_test(a_shared_name_is_never_one_function),
        cmocka_unit_test(addresses_are_read),
        cmocka_unit_test(the_header_gives_the_convention_and_the_room_for_overlays),
        cmocka_unit_test(an_overlay_needs_no_symbols_or_known_ending),
        cmocka_unit_test(raw_overlays_go_where_there_is_room),
        cmocka_unit_test(a_segment_is_an_overlay_unless_the_executable_has_it),
        cmocka_unit_test(untyped_symbols_are_typed_by_their_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
