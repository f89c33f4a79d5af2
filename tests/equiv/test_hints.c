/* Prototypes, mangled names and assumptions. Types are written as letters: see `spell`. */
#include "tests/support/testing.h"

#include "base/memory.h"
#include "emu/loader/demangle.h"
#include "equiv/assumption.h"
#include "equiv/hints_list.h"
#include "equiv/signature.h"

enum {
    CODE = 0x100000
};

/* An EABI executable with one instruction, and a variable after it. */
static eep_program *program_with(uint32_t word)
{
    const uint32_t image[] = {0x464C457F, 0x010101,   0,          0,          0x00080002, 1,    CODE, 52,
                              0,          0x20924001, 0x00200034, 0x00280001, 0,          1,    84,   CODE,
                              CODE,       8,          8,          7,          4,          word, 0};
    static const char symbols[] = "Move__5ActorFs = 0x100000; // type:func\ncount__5Actor = 0x100004;\n";
    eep_error err = {0};
    eep_program *program = eep_program_load("game", image, sizeof image, &err);
    assert_string_equal(err.message, "");
    assert_true(eep_program_add_symbols(program, "symbols", symbols, strlen(symbols), &err));
    return program;
}

static void add_type(eep_buffer *out, eep_c_type type)
{
    static const char letters[] = {
        [EEP_C_UNKNOWN] = '?', [EEP_C_VOID] = 'v',    [EEP_C_BOOL] = 'b',    [EEP_C_SIGNED] = 's',
        [EEP_C_FLOAT] = 'f',   [EEP_C_POINTER] = 'p', [EEP_C_UNSIGNED] = 'u'};
    eep_buffer_printf(out, "%c%.0u", letters[type.class], type.size);
}

/* "s4: p4 u2" */
static void check_signature(const char *source, const eep_signature *signature, const char *want)
{
    eep_buffer text = {0};
    add_type(&text, signature->result);
    eep_buffer_puts(&text, ":");
    for (size_t i = 0; i < signature->count; i++) {
        eep_buffer_puts(&text, " ");
        add_type(&text, signature->parameters[i]);
    }
    if (strcmp(text.data, want) != 0) {
        fail_msg("%s: got \"%s\", want \"%s\"", source, text.data, want);
    }
    eep_buffer_free(&text);
}

static void prototypes(void **state)
{
    static const char *const rows[][3] = {
        {"int Foo(Actor *a, short n, float x)", "Foo", "s4: p4 s2 f4"},
        {"extern void func_00123456 ( void ) ;", "func_00123456", "v:"},
        {"static inline u8*get(const s8, u16 b[2], f64 c, u64)", "get", "p4: s1 p4 f8 u8"},
        {"unsigned f(unsigned char, short int, long, unsigned long long int x)", "f", "u4: u1 s2 s8 u8"},
        {"bool f(char unsigned c, enum Kind k, void (*done)(int, int), Vec &v)", "f", "b1: u1 s4 p4 p4"},
        {"int printf(const char *format, ...)", "printf", "s4: p4"},
        {"f32 Actor::Speed(s16 n = 1) const", "Actor::Speed", "f4: p4 s2"},
        {"static int Actor::Count(u8 kind)", "Actor::Count", "s4: u1"},
        {"Actor::Actor(short)", "Actor::Actor", "?: p4 s2"},
        {"void f(int a, struct Vec v, short after)", "f", "v: s4"},
        {"struct Vec f(short a)", "f", "?:"},
        {"void f(Map<int, char *> *m, u8 b)", "f", "v: p4 u1"},
    };
    (void)state;
    eep_buffer name = {0};
    eep_signature signature;
    eep_error err = {0};
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_signature_parse(rows[i][0], EEP_ABI_EABI, &name, &signature, &err);
        assert_string_equal(err.message, "");
        assert_string_equal(name.data, rows[i][1]);
        check_signature(rows[i][0], &signature, rows[i][2]);
    }
    assert_true(eep_signature_parse("long f(u_long, long long)", EEP_ABI_N32, &name, &signature, &err));
    check_signature("long in n32", &signature, "s4: u4 s8");
    eep_buffer_free(&name);
}

static void bad_prototypes(void **state)
{
    static const char *const rows[][2] = {
        {"Foo", "expected a prototype"},
        {"void (int)", "expected a prototype"},
        {"void f(int a", "no closing bracket"},
        {"void f(Vec3 v)", "Vec3 is not a known type"},
        {"Kind f(void)", "Kind is not a known type"},
        {"void f(void); void g(void);", "follows the parameters"},
    };
    (void)state;
    eep_buffer name = {0};
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_error err = {0};
        assert_false(eep_signature_parse(rows[i][0], EEP_ABI_EABI, &name, &(eep_signature){0}, &err));
        assert_contains(err.message, rows[i][1]);
    }
    eep_buffer_free(&name);
}

static void mangled_names(void **state)
{
    static const struct {
        const char *rule, *name;
        unsigned last_read; /* the function reads this one of a0 to a7 */
        const char *want;
    } rows[] = {
        {"a C name says nothing", "Move", 1, "?:"},
        {"a free function", "Move__FP5ActorUsf", 1, "?: p4 u2 f4"},
        {"one register more is `this`", "Move__5ActorFsb", 2, "?: p4 s2 b1"},
        {"without it, it may be static", "Move__5ActorFsb", 1, "?:"},
        {"a const member has `this`", "Size__5ActorCFUc", 0, "?: p4 u1"},
        {"the address for a result", "Scaled__Fs", 1, "?: p4 s2"},
        {"and `this` after it", "Scaled__3VecFs", 2, "?: p4 p4 s2"},
        {"more than can be explained", "Scaled__Fs", 3, "?:"},
        {"a class by value ends the list", "Put__Fs3Vecs", 2, "?: s2"},
        {"GCC 2.9x has no F", "Skip__6StreamScl", 2, "?: p4 s1 s8"},
        {"its constructor", "__6Streamc", 1, "?: p4 s1"},
        {"its repeats count from 0", "Add__FsP3VecT1N20", 4, "?: s2 p4 p4 s2 s2"},
        {"but the class is a member's first", "Add__3VecsUcT1", 3, "?: p4 s2 u1 s2"},
        {"today's GCC", "_ZN5Actor4MoveEPK3Vecsf", 2, "?: p4 p4 s2 f4"},
        {"its const member", "_ZNK5Actor4SizeEh", 0, "?: p4 u1"},
        {"its template", "_Z3maxIsET_S0_S0_", 1, "?: s2 s2"},
        {"a template by value is no pointer", "_Z1fs3BoxIPiEs", 0, "?: s2"},
        {"its long has either size", "_Z1fls", 1, "?:"},
        {"a piece that it split off", "_Z1fss.part.0", 1, "?:"},
    };
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_program *program =
            program_with(0x24020001 | (4 + rows[i].last_read) << 21); /* addiu $v0, $aN, 1 */
        eep_signature signature;
        eep_signature_of(program,
                         &(eep_pair){.linker_name = rows[i].name, .original = CODE, .original_size = 4},
                         &signature);
        check_signature(rows[i].rule, &signature, rows[i].want);
        eep_program_destroy(program);
    }
}

static void assumptions(void **state)
{
    static const struct {
        const char *text, *path;
        int64_t least, most;
        double min, max;
    } rows[] = {
        {"a1=0..7", "a1", 0, 7, 0, 7},
        {" $A1 = -0x10 .. +010 ", "a1", -16, 10, -16, 10},
        {"t1=5", "a5", 5, 5, 5, 5},
        {"F12=-1.5f..2.5e1", "f12", -1, 25, -1.5, 25},
        {"a0 -> 16 -> 0X0A->0=NULL", "a0->0x10->0xa->0x0", 0, 0, 0, 0},
        {"a0->-4=0xffffffff", "a0->-0x4", 0xFFFFFFFF, 0xFFFFFFFF, 0xFFFFFFFF, 0xFFFFFFFF},
        {"Stack=1", "stack+0x0", 1, 1, 1, 1},
        {"count__5Actor+0=1", "Actor::count", 1, 1, 1, 1},
        {"Actor::count+8->4=1", "Actor::count+0x8->0x4", 1, 1, 1, 1},
        {"0x1000F000=1", "0x1000f000", 1, 1, 1, 1},
        {"rand()#2=0..9", "rand()#2", 0, 9, 0, 9},
        {"a0->16().a1->4=1", "a0->0x10().a1->0x4", 1, 1, 1, 1},
    };
    (void)state;
    eep_program *program = program_with(0);
    eep_buffer path = {0};
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_assumption a;
        eep_error err = {0};
        eep_assumption_parse(rows[i].text, program, &path, &a, &err);
        assert_string_equal(err.message, "");
        assert_string_equal(path.data, rows[i].path);
        assert_int_equal(a.least, rows[i].least);
        assert_int_equal(a.most, rows[i].most);
        assert_true(a.min == rows[i].min && a.max == rows[i].max);
    }
    eep_buffer_free(&path);
    eep_program_destroy(program);
}

static void bad_assumptions(void **state)
{
    static const char *const rows[][2] = {
        {"a1", "expected INPUT=VALUE"},
        {"a1=", "is not a number"},
        {"=1", "is not an input"},
        {"a1>=1", "is not an input"},
        {"a1!=0", "is not an input"},
        {"a1=0-7", "is not a number"},
        {"a1=1 0", "is not a number"},
        {"f12=1,5", "is not a number"},
        {"f12=nan", "is not a number"},
        {"a1=7..0", "range is empty"},
        {"a1=0...7", "two dots"},
        {"f12=0x3f800000", "not its bits"},
        {"a0->hp=1", "is not an offset"},
        {"table[2]=1", "is not an input"},
        {"a0=0..0xffffffffffffffff", "signed"},
    };
    (void)state;
    eep_program *program = program_with(0);
    eep_buffer path = {0};
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_error err = {0};
        assert_false(eep_assumption_parse(rows[i][0], program, &path, &(eep_assumption){0}, &err));
        assert_contains(err.message, rows[i][1]);
    }
    eep_buffer_free(&path);
    eep_program_destroy(program);
}

static void the_nearer_hint_counts(void **state)
{
    static const char text[] = "\xEF\xBB\xBF# ranges\r\n"
                               "Actor::M*: a1=1 // a pattern\r\n"
                               "a1=2\r\n\r\n"
                               "/* a1=3\r\n*/ rand()#2=4 #5\r\n"
                               "Other: a2=6\r\n"
                               "void Move__5ActorFs();\r\n";
    (void)state;
    eep_program *program = program_with(0x24A20001); /* addiu $v0, $a1, 1 */
    eep_hint_list list = {.program = program};
    eep_error err;
    assert_true(eep_hints_load(&list, "file", text, strlen(text), &err));
    eep_hints hints;
    eep_hints_for(
        &list,
        &(eep_pair){
            .name = "Actor::Move", .linker_name = "Move__5ActorFs", .original = CODE, .original_size = 4},
        &hints);
    check_signature("a prototype without parameters keeps the name's", &hints.signature, "v: p4 s2");
    assert_int_equal(hints.assumption_count, 2);
    assert_string_equal(hints.assumptions[0].path, "a1");
    assert_int_equal(hints.assumptions[0].most, 1);
    assert_string_equal(hints.assumptions[1].path, "rand()#2");
    assert_int_equal(hints.assumptions[1].most, 4);
    free((void *)hints.assumptions);
    eep_hints_free(&list);
    eep_program_destroy(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prototypes),      cmocka_unit_test(bad_prototypes),
        cmocka_unit_test(mangled_names),   cmocka_unit_test(assumptions),
        cmocka_unit_test(bad_assumptions), cmocka_unit_test(the_nearer_hint_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
