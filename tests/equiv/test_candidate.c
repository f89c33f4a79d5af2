/* Loading candidates. Each is built here by the cross compiler. Its linker is the independent model: a
 * function that it linked into the original must be identical when it is loaded from the same object file. */
#include "tests/support/testing.h"

#include <elf.h>
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "equiv/candidate.h"

#define CC "mipsel-linux-gnu-gcc -march=r5900 -msingle-float -fno-pic -mno-abicalls -ffreestanding -w "
#define EABI "-mabi=eabi -mgp64 -mlong32 "
#define LINK " -nostdlib -static -Wl,-e,0,--build-id=none,--no-warn-rwx-segments,-Ttext-segment="
#define AT_USUAL LINK "0x100000"
#define AT_SHIFTED LINK "0x230000"

static const char game[] =
    "#ifndef SCALE\n#define SCALE 1.7f\n#endif\n"
    "#ifndef WORD\n#define WORD \"hello\"\n#endif\n"
    "#ifndef THIRD\n#define THIRD 30\n#endif\n"
    "#ifndef SPEED\n#define SPEED 5\n#endif\n"
    "#ifndef CASE\n#define CASE 1\n#endif\n"
    "#ifndef NAME\n#define NAME \"two\"\n#endif\n"
    "#ifndef WHICH\n#define WHICH speed\n#endif\n"
    "int speed = SPEED, height = 5, shared; static int hidden[40];\n"
    "const char *names[] = {\"one\", NAME}; int *where = &height;\n"
    "static const int prices[] = {10, 20, THIRD, 40, 50};\n"
    "__attribute__((noipa)) int twice(int n) { return 2 * n + shared; }\n"
    "int calls(int n) { return twice(n) + 1; }\n"
    "int scaled(int n) { return n * SCALE; }\n"
    "const char *word(void) { return WORD; }\n"
    "int price(int n) { return prices[n]; }\n"
    "int get(void) { return WHICH; }\n"
    "int counter(int n) { static int count; hidden[n]++; return ++count; }\n"
    "int other(void) { static int count = 7; return ++count + hidden[3]; }\n"
    "int pick(int n) { switch (n) { case 0: return height; case CASE: return twice(n); case 3 - CASE: return "
    "shared + 9; case 3: shared = 2; case 4: return shared * 3; case 5: return 77; } return -1; }\n";

static char folder[] = EEP_BUILD_DIR "/candidate-XXXXXX";
static eep_program *original;
static eep_candidate *candidate;
static eep_error err;

static void put(const char *name, const char *text)
{
    assert_true(eep_file_write(name, text, strlen(text), &err));
}

static void compile(const char *flags, const char *more)
{
    char *command = eep_format(CC "%s %s", flags, more);
    assert_int_equal(system(command), 0); /* NOLINT(cert-env33-c) */
    free(command);
}

static void close_both(void)
{
    eep_candidate_close(candidate);
    eep_program_destroy(original);
    candidate = NULL;
    original = NULL;
}

static void open_original(void)
{
    close_both();
    original = eep_program_open("original", &err);
    assert_non_null(original);
}

static void make_original(const char *flags, const char *sources)
{
    char *more = eep_format("%s -o original" AT_USUAL, sources);
    compile(flags, more);
    free(more);
    open_original();
}

static bool try_candidate(const eep_renaming *renamings)
{
    eep_candidate_close(candidate);
    candidate = eep_candidate_open(original, "original", "candidate", renamings, &err);
    return candidate != NULL;
}

static void make_candidate(const char *flags, const char *sources)
{
    char *more = eep_format("%s -o candidate", sources);
    compile(flags, more);
    free(more);
    if (!try_candidate(NULL)) {
        fail_msg("%s", err.message);
    }
}

static const eep_pair *pair(const char *name)
{
    size_t count = 0;
    const eep_pair *pairs = eep_candidate_pairs(candidate, &count);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(pairs[i].name, name) == 0) {
            return &pairs[i];
        }
    }
    fail_msg("no pair %s", name);
    abort();
}

static uint32_t address_of(const char *name)
{
    return eep_program_find(original, name)->address;
}

/* The functions that are not identical, and then the data differences. */
static void assert_changes(const char *about, const char *want)
{
    eep_buffer got = {0};
    size_t count = 0;
    const eep_pair *pairs = eep_candidate_pairs(candidate, &count);
    assert_true(count > 0);
    for (size_t i = 0; i < count; i++) {
        if (!pairs[i].identical) {
            eep_buffer_printf(&got, "%s%s;", pairs[i].name, pairs[i].problem ? pairs[i].problem : "");
        }
    }
    const eep_data_difference *differences = eep_candidate_data_differences(candidate, &count);
    for (size_t i = 0; i < count; i++) {
        eep_buffer_printf(&got, "%s;", differences[i].text);
    }
    if (strcmp(eep_buffer_text(&got), want) != 0) {
        fail_msg("%s: got \"%s\", want \"%s\"", about, eep_buffer_text(&got), want);
    }
    eep_buffer_free(&got);
}

/* Calls a function of the candidate from a few instructions that set $k1, and reads a word afterwards. */
static int32_t run(const char *name, int32_t argument, uint32_t *word)
{
    assert_null(pair(name)->problem);
    eep_machine *m = eep_candidate_machine(candidate, &err);
    assert_non_null(m);
    uint32_t start = 0;
    uint32_t size = 0;
    eep_candidate_free_memory(candidate, &start, &size);
    uint32_t k1 = eep_candidate_private_gp(candidate);
    uint32_t code[] = {0x3C1B0000 | k1 >> 16, 0x08000000 | pair(name)->address >> 2,
                       0x377B0000 | (k1 & 0xFFFF)};
    eep_machine_write(m, start, code, sizeof code);
    assert_true(eep_machine_call(m, start, &(eep_call){.ints = {argument}, .budget = 10000}));
    int32_t result = (int32_t)eep_machine_reg(m, EEP_REG_V0);
    if (word) {
        *word = eep_machine_load32(m, *word);
    }
    eep_machine_destroy(m);
    return result;
}

static void an_object_is_identical_to_what_it_was_linked_into(void **state)
{
    static const char *const builds[] = {
        EABI "-O2 -G0",      EABI "-O2 -G8 -fcommon", EABI "-O0 -G8",
        "-mabi=n32 -O2 -G8", "-mabi=n32 -O1 -G0",     EABI "-Os -G0 -ffunction-sections -fdata-sections",
    };
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(builds); i++) {
        make_original(builds[i], "game.c");
        make_candidate(builds[i], "-c game.c");
        assert_changes(builds[i], "");
        assert_false(eep_candidate_is_linked(candidate) || pair("pick")->is_assembly);
        make_candidate(builds[i], "game.c" AT_SHIFTED);
        assert_changes(builds[i], "");
    }
}

static void a_changed_constant_is_not_identical(void **state)
{
    static const char *const faults[][2] = {
        {"-DSCALE=1.71f", "scaled;"},
        {"-DWORD='\"hellp\"'", "word;"},
        {"-DCASE=2", "pick;"},
        {"-DWHICH=height", "get;"},
        {"-DSPEED=6", "speed: original 5, candidate 6;"},
    };
    static const char *const forms[] = {"-c game.c", "game.c" AT_SHIFTED, "game.c" AT_USUAL};
    (void)state;
    make_original(EABI "-O2 -G0", "game.c");
    for (size_t form = 0; form < EEP_COUNT(forms); form++) {
        for (size_t i = 0; i < EEP_COUNT(faults); i++) {
            char *flags = eep_format(EABI "-O2 -G0 %s", faults[i][0]);
            make_candidate(flags, forms[form]);
            assert_changes(flags, faults[i][1]);
            free(flags);
        }
        make_candidate(EABI "-O2 -G0 -DTHIRD=31", forms[form]);
        assert_false(pair("price")->identical);
        assert_true(pair("calls")->identical);
        size_t count = 0;
        assert_string_equal(eep_candidate_data_differences(candidate, &count)->text,
                            "prices+0x8: original 30, candidate 31");
        make_candidate(EABI "-O2 -G0 -DNAME='\"owt\"'", forms[form]);
        const eep_data_difference *differences = eep_candidate_data_differences(candidate, &count);
        assert_int_equal(count, 1);
        assert_string_equal(differences->text, "names+0x4: original \"two\", candidate \"owt\"");
    }
}

/* The original packs its strings. The candidate pads each: an empty one, one in Shift JIS and one in ASCII.
 */
static void what_follows_a_string_is_not_compared(void **state)
{
    static const char *const cases[][2] = {
        {"'\"\", \"\\x82\\xa0\", \"a\"'", ""},
        {"'\"b\", \"\\x82\\xa0\", \"a\"'", "names:"},
        {"'\"\", \"\\x82\", \"a\"'", "names+0x4:"},
        {"'\"\", \"\\x82\\xa0\", \"\"'", "names+0x8:"},
    };
    (void)state;
    put("packed.c", "static const char text[] = \"\\0\\x82\\xa0\\0a\\0more\";"
                    "const char *names[] = {text, text + 1, text + 4}; int one(void) { return 1; }");
    put("unit.c", "const char *names[] = {NAMES}; int one(void) { return 1; }");
    make_original(EABI "-O2 -G0", "packed.c");
    for (size_t i = 0; i < EEP_COUNT(cases); i++) {
        char *flags = eep_format(EABI "-O2 -G0 -DNAMES=%s", cases[i][0]);
        make_candidate(flags, "-c unit.c");
        size_t count = 0;
        const eep_data_difference *differences = eep_candidate_data_differences(candidate, &count);
        assert_int_equal(count, i > 0);
        if (count) {
            assert_memory_equal(differences->text, cases[i][1], strlen(cases[i][1]));
        }
        free(flags);
    }
}

static void an_object_runs_on_the_originals_data(void **state)
{
    static const char *const builds[] = {EABI "-O0 -G0 -DSPEED=6", EABI "-Os -G8 -fcommon -DSPEED=6"};
    (void)state;
    make_original(EABI "-O2 -G8", "game.c");
    for (size_t i = 0; i < EEP_COUNT(builds); i++) {
        make_candidate(builds[i], "-c game.c");
        assert_int_equal(run("scaled", 101, NULL), 171);
        assert_int_equal(run("price", 2, NULL), 30);
        assert_int_equal(run("calls", 4, NULL), 9);
        assert_int_equal(run("get", 0, NULL), 6);
        assert_int_equal(run("other", 0, NULL), 8);
        uint32_t word = address_of("hidden") + 8;
        assert_int_equal(run("counter", 2, &word), 1);
        assert_int_equal(word, 1);
        word = address_of("shared");
        assert_int_equal(run("pick", 3, &word), 6);
        assert_int_equal(word, 2);
        const eep_part *text = eep_candidate_part_at(candidate, (uint32_t)run("word", 0, NULL));
        assert_true(text && text->kind == EEP_PART_CONSTANT && !text->original);
        assert_null(eep_candidate_part_at(candidate, address_of("speed")));
        assert_int_equal(eep_candidate_part_for(candidate, address_of("pick") + 8)->address,
                         pair("pick")->address);
    }
}

static void a_call_goes_to_the_originals_function(void **state)
{
    (void)state;
    make_original(EABI "-O2", "game.c");
    put("unit.c", "static int twice(int n) { return 1000; } int calls(int n) { return twice(n) + 1; }");
    make_candidate(EABI "-O0", "-c unit.c");
    assert_int_equal(run("calls", 4, NULL), 9);
}

static void an_executable_is_covered_by_parts(void **state)
{
    (void)state;
    make_original(EABI "-O2", "game.c");
    make_candidate(EABI "-O0", "game.c" AT_SHIFTED);
    eep_program *linked = eep_program_open("candidate", &err);
    size_t count = 0;
    const eep_segment *segments = eep_program_segments(linked, &count);
    for (size_t i = 0; i < count; i++) {
        for (uint32_t at = 0; at < segments[i].memory_size; at++) {
            assert_non_null(eep_candidate_part_at(candidate, segments[i].address + at));
        }
    }
    uint32_t hidden = eep_program_find(linked, "hidden")->address;
    assert_int_equal(eep_candidate_part_at(candidate, hidden + 159)->original, address_of("hidden"));
    assert_int_equal(eep_candidate_part_for(candidate, address_of("hidden") + 159)->address, hidden);
    assert_int_equal(run("other", 0, NULL), 8);
    eep_program_destroy(linked);
}

static void statics_of_one_name_are_told_apart(void **state)
{
    (void)state;
    put("a.c", "static int n = 1; static int step(void) { return n++; } int a(void) { return step(); }");
    put("b.c", "static int n = 2; static int step(void) { return n++; } int b(void) { return step(); }");
    put("renamed.c", "#include \"b.c\"");
    put("stranger.c", "static int n; int a(void) { return n++; } int unused(void) { return 0; }");
    make_original(EABI "-O0", "a.c b.c");
    for (int i = 0; i < 2; i++) {
        make_candidate(EABI "-O0", i ? "-c renamed.c" : "-c b.c");
        assert_changes("by file, then by use", "");
        assert_true(pair("step")->original > address_of("a"));
    }
    make_candidate(EABI "-O0", "b.c a.c" AT_SHIFTED);
    assert_changes("linked", "");
    make_candidate(EABI "-O0", "-c stranger.c");
    assert_contains(pair("a")->problem, "n is ambiguous");
}

static void an_address_outside_a_static_stays_with_it(void **state)
{
    (void)state;
    put("first.s", ".data\nbefore: .word 1, 2\n.size before, 8\ntable: .word 3, 4\n.size table, 8\n");
    put("second.s",
        ".data\ntable: .word 3, 4\n.size table, 8\n.space 64\nbefore: .word 1, 2\n.size before, 8\n");
    put("code.s", ".text\n.type below, @function\nbelow: la $2, table-4\njr $31\n"
                  ".type past, @function\npast: la $2, before+8\njr $31\n");
    put("one.s", ".include \"first.s\"\n.include \"code.s\"\n");
    put("two.s", ".include \"second.s\"\n.include \"code.s\"\n");
    make_original(EABI "-G0", "two.s");
    make_candidate(EABI "-G0", "-c one.s");
    assert_int_equal(run("below", 0, NULL), address_of("table") - 4);
    assert_int_equal(run("past", 0, NULL), address_of("before") + 8);
}

static void a_pointer_beyond_a_literal_is_not_identical(void **state)
{
    (void)state;
    put("unit.s", ".type f, @function\nf: la $2, $Lzero+BEYOND\njr $31\n.section .rodata\n$Lzero: .word 0\n");
    put("zeros.s", ".section .rodata\n.space 256\n");
    make_original(EABI "-G0 -Wa,--defsym,BEYOND=0", "zeros.s unit.s");
    make_candidate(EABI "-G0 -Wa,--defsym,BEYOND=0", "-c unit.s");
    assert_changes("the same", "");
    make_candidate(EABI "-G0 -Wa,--defsym,BEYOND=128", "-c unit.s");
    assert_changes("beyond", "f;");
}

/* Sections of one name are CodeWarrior's way, and statics without a type or size are ee-gcc's. */
static void every_relocation_is_applied(void **state)
{
    (void)state;
    put("all.s", ".set noreorder\n.globl tail\n"
                 ".section .text,\"ax\",@progbits,unique,1\n.type halves, @function\n"
                 "halves: lui $3, %hi(far)\nlw $2, %lo(far)($3)\nlw $4, %lo(far+4)($3)\njr $31\naddu $2, $4\n"
                 ".section .text,\"ax\",@progbits,unique,2\n.type literal, @function\n"
                 "literal: li.s $f0, 1.1\nmfc1 $2, $f0\njr $31\nsw $2, %gp_rel(zeroed)($28)\n"
                 ".type branch, @function\nbranch: b tail\nnop\n"
                 ".type relative, @function\nrelative: lui $2, %hi($Ltable)\nlw $2, %lo($Ltable)($2)\n"
                 "addu $2, $28\njr $2\nnop\n$Lcase: jr $31\nli $2, 12\n"
                 ".section .rodata\n$Ltable: .reloc ., R_MIPS_GPREL32, $Lcase\n.word 0\n"
                 ".data\nnear: .space 0x18000\nfar: .word 30, 4\n"
                 ".section .sbss,\"aw\",@nobits\nspare: .space 4\nzeroed: .space 4\n");
    put("tail.s", ".globl tail\n.type tail, @function\ntail: li $2, 8\njr $31\n");
    make_original(EABI "-G8", "tail.s all.s");
    make_candidate(EABI "-G8", "-c all.s");
    assert_int_equal(run("halves", 0, NULL), 34);
    uint32_t word = address_of("zeroed");
    assert_int_equal(run("literal", 0, &word), 0x3F8CCCCD);
    assert_int_equal(word, 0x3F8CCCCD);
    assert_int_equal(run("branch", 0, NULL), 8);
    assert_int_equal(run("relative", 0, NULL), 12);
    assert_changes("relocations", "");
}

/* Changes the type of the candidate's relocations, for types that the assembler lacks. */
static void retype(unsigned from, unsigned to)
{
    eep_buffer file = {0};
    assert_true(eep_file_read("candidate", 1 << 20, &file, &err));
    const Elf32_Ehdr *header = (const void *)file.data;
    const Elf32_Shdr *sections = (const void *)(file.data + header->e_shoff);
    for (size_t i = 0; i < header->e_shnum; i++) {
        Elf32_Rel *rows = (void *)(file.data + sections[i].sh_offset);
        for (size_t r = 0; sections[i].sh_type == SHT_REL && r < sections[i].sh_size / sizeof *rows; r++) {
            rows[r].r_info ^= ELF32_R_TYPE(rows[r].r_info) == from ? from ^ to : 0;
        }
    }
    assert_true(eep_file_write("candidate", file.data, file.size, &err));
    eep_buffer_free(&file);
    assert_true(try_candidate(NULL));
}

static void vcallms_is_relocated_and_an_unknown_type_spoils_one_function(void **state)
{
    (void)state;
    /* The field is bits 6 to 20, and counts 8 bytes: 8 in the object, and 0x128 once it is linked. */
    put("vu.s", ".globl micro\nmicro = 0x120\n.type f, @function\nf: .word 0x4A000978\n.type g, "
                "@function\ng: jr $31\n");
    put("unit.s", ".type f, @function\nf: .reloc ., R_MIPS_32, micro\n.word 0x4A000078\n.type g, "
                  "@function\ng: jr $31\n");
    make_original(EABI, "vu.s");
    make_candidate(EABI, "-c unit.s");
    retype(R_MIPS_32, 119);
    assert_changes("vcallms", "");
    eep_machine *m = eep_candidate_machine(candidate, &err);
    assert_int_equal(eep_machine_load32(m, pair("f")->address), 0x4A000978);
    eep_machine_destroy(m);
    retype(119, 200);
    assert_changes("unknown", "ff+0x0 has a relocation of type 200, which is not supported;");
}

static void names_come_from_addresses_and_renamings(void **state)
{
    (void)state;
    make_original(EABI "-O2 -G0", "game.c");
    char *source = eep_format("extern int D_%08X, nowhere; int func_%08X(void) { return D_%08X; }"
                              "int twice(int); int mine(int n) { return twice(n) + 1; }"
                              "int word(void) { return nowhere; }"
                              "__asm__(\".globl price, price.NON_MATCHING; .type price, @function\\n\""
                              "\"price: price.NON_MATCHING: jr $31; nop\");",
                              address_of("speed"), address_of("get"), address_of("speed"));
    put("unit.c", source);
    free(source);
    make_candidate(EABI "-O2 -G0", "-c unit.c");
    assert_true(try_candidate((eep_renaming[]){{"calls", "mine"}, {0}}));
    char name[16];
    snprintf(name, sizeof name, "func_%08X", address_of("get"));
    assert_true(pair(name)->identical && pair("mine")->identical && pair("price")->is_assembly);
    assert_string_equal(pair("mine")->linker_name, "calls");
    assert_contains(pair("word")->problem, "neither side defines nowhere");
}

static void only_variables_may_vary(void **state)
{
    (void)state;
    put("one.ld", "SECTIONS { main 0x100000 : { *(.text*) *(.rodata*) *(.data*) } .bss : { *(.bss*) }"
                  "/DISCARD/ : { *(.MIPS.abiflags) *(.reginfo) } }");
    for (int retail = 0; retail < 2; retail++) {
        make_original(EABI "-O2 -G0", retail ? "game.c -T one.ld" : "game.c");
        make_candidate(EABI "-O2 -G0", "-c game.c");
        eep_machine *m = eep_machine_create(original, &err);
        eep_machine_call(m, address_of("word"), &(eep_call){0});
        assert_false(eep_candidate_may_vary(candidate, (uint32_t)eep_machine_reg(m, EEP_REG_V0)));
        eep_machine_destroy(m);
        assert_false(eep_candidate_may_vary(candidate, address_of("pick") + 4));
        assert_false(eep_candidate_may_vary(candidate, address_of("prices") + 4));
        assert_true(eep_candidate_may_vary(candidate, address_of("speed") + 3));
        assert_true(eep_candidate_may_vary(candidate, address_of("hidden") + 80));
    }
}

static void a_small_static_that_is_never_written_is_a_constant(void **state)
{
    (void)state;
    put("unit.c", "static const int one = 1, pair[] = {3, 4}; static int count = 2;"
                  "int f(int n) { return pair[n] + pair[0] + *&one + count++; }");
    make_original(EABI "-O2 -G8", "unit.c");
    make_candidate(EABI "-O0 -G8", "-c unit.c");
    assert_int_equal(run("f", 1, NULL), 10);
    assert_false(eep_candidate_may_vary(candidate, address_of("pair")));
    assert_true(eep_candidate_may_vary(candidate, address_of("count")));
}

/* Partial linking gives an object a $gp of its own, which its references to statics are measured from. */
static void an_objects_own_gp_is_allowed_for(void **state)
{
    (void)state;
    make_original(EABI "-O2 -G8", "game.c");
    make_candidate(EABI "-O2 -G8", "game.c -r -nostdlib");
    assert_changes("ld -r", "");
}

static void a_function_of_a_stripped_original_is_found_by_a_symbol_file(void **state)
{
    (void)state;
    put("unit.c",
        "extern int total; int add(int n) { return total += n * 1.7f; } int sub(int n) { return -n; }");
    put("total.c", "int total = 3;");
    make_original(EABI "-O2 -G0", "unit.c total.c");
    uint32_t size = eep_program_find(original, "add")->size;
    char *symbols = eep_format("add = 0x%x;\nsub = 0x%x;\ntotal = 0x%x;\n", address_of("add"),
                               address_of("sub"), address_of("total"));
    make_original(EABI "-O2 -G0 -s", "unit.c total.c");
    assert_true(eep_program_add_symbols(original, "symbols", symbols, strlen(symbols), &err));
    free(symbols);
    make_candidate(EABI "-O2 -G0", "-c unit.c");
    assert_changes("stripped", "");
    assert_int_equal(pair("add")->original_size, size);
    assert_true(eep_candidate_may_vary(candidate, address_of("total")));
}

static void a_hash_changes_with_what_a_function_reaches(void **state)
{
    (void)state;
    make_original(EABI "-O2", "game.c");
    make_candidate(EABI "-O2", "-c game.c");
    eep_pair scaled = *pair("scaled");
    eep_pair pick = *pair("pick");
    make_candidate(EABI "-O2 -DSCALE=1.71f -DWHICH='speed*height+shared'", "-c game.c");
    assert_string_not_equal(pair("scaled")->hash, scaled.hash);
    assert_string_equal(pair("pick")->hash, pick.hash);
    make_candidate(EABI "-O2 -DSPEED=6", "-c game.c");
    assert_string_not_equal(pair("pick")->hash, pick.hash);
}

static void a_wrong_file_is_named(void **state)
{
    static const char *const builds[][2] = {
        {"-mabi=n32 -c", "built for the n32 calling convention, but the original uses EABI"},
        {"-mabi=32 -c", "built for the o32 calling convention"},
        {"-mabi=64 -c", "a 64-bit little-endian ELF"},
        {EABI "-EB -c", "a 32-bit big-endian ELF"},
        {EABI "-s" AT_USUAL, "it has no symbols"},
    };
    (void)state;
    make_original(EABI, "game.c");
    for (size_t i = 0; i < EEP_COUNT(builds); i++) {
        compile(builds[i][0], "game.c -o candidate");
        assert_false(try_candidate(NULL));
        assert_contains(err.message, builds[i][1]);
    }
    put("candidate", "!<arch>\n");
    assert_false(try_candidate(NULL));
    assert_contains(err.message, "candidate: an archive");
    make_candidate(EABI, "-c game.c");
    for (off_t size = 2000; size > 4; size /= 3) {
        assert_int_equal(truncate("candidate", size), 0);
        assert_false(try_candidate(NULL));
        assert_contains(err.message, "cut short");
    }
}

static int set_up(void **state)
{
    (void)state;
    return !mkdtemp(folder) || chdir(folder) != 0 || !eep_file_write("game.c", game, strlen(game), &err);
}

static int tear_down(void **state)
{
    (void)state;
    close_both();
    glob_t files;
    if (glob("*", 0, NULL, &files) == 0) {
        for (size_t i = 0; i < files.gl_pathc; i++) {
            unlink(files.gl_pathv[i]);
        }
        globfree(&files);
    }
    return rmdir(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_object_is_identical_to_what_it_was_linked_into),
        cmocka_unit_test(a_changed_constant_is_not_identical),
        cmocka_unit_test(what_follows_a_string_is_not_compared),
        cmocka_unit_test(an_object_runs_on_the_originals_data),
        cmocka_unit_test(a_call_goes_to_the_originals_function),
        cmocka_unit_test(an_executable_is_covered_by_parts),
        cmocka_unit_test(statics_of_one_name_are_told_apart),
        cmocka_unit_test(an_address_outside_a_static_stays_with_it),
        cmocka_unit_test(a_pointer_beyond_a_literal_is_not_identical),
        cmocka_unit_test(every_relocation_is_applied),
        cmocka_unit_test(vcallms_is_relocated_and_an_unknown_type_spoils_one_function),
        cmocka_unit_test(names_come_from_addresses_and_renamings),
        cmocka_unit_test(only_variables_may_vary),
        cmocka_unit_test(a_small_static_that_is_never_written_is_a_constant),
        cmocka_unit_test(an_objects_own_gp_is_allowed_for),
        cmocka_unit_test(a_function_of_a_stripped_original_is_found_by_a_symbol_file),
        cmocka_unit_test(a_hash_changes_with_what_a_function_reaches),
        cmocka_unit_test(a_wrong_file_is_named),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
