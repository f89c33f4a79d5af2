/* Readable names. Each is the name in the source, without its parameters. */
#include "tests/support/testing.h"

#include "base/memory.h"
#include "emu/loader/demangle.h"

static void check(const char *const rows[][2], size_t count)
{
    eep_buffer readable = {0};
    for (size_t i = 0; i < count; i++) {
        eep_demangle(rows[i][0], &readable);
        assert_string_equal(eep_buffer_text(&readable), rows[i][1]);
    }
    eep_buffer_free(&readable);
}

static void codewarrior(void **state)
{
    static const char *const rows[][2] = {
        {"Generate__5WORLDFv", "WORLD::Generate"},
        {"SimGenerateCode__9WORLD_MANFiii", "WORLD_MAN::SimGenerateCode"},
        {"__ct__4FOOTFiii", "FOOT::FOOT"},
        {"__dt__7ccClumpFv", "ccClump::~ccClump"},
        {"__nw__FUi", "operator new"},
        {"__dla__FPv", "operator delete[]"},
        {"__as__3VecFRC3Vec", "Vec::operator="},
        {"_AnimateForward__5ccAnmFUi", "ccAnm::_AnimateForward"},
        {"Size__Q23std4listCFv", "std::list::Size"},
        {"__ct__9list<i,f>Fv", "list<i,f>::list"},
        {"count__5WORLD", "WORLD::count"},
        {"odd__name___Fv", "odd__name_"},
        {"sceVu0ApplyMatrix", "sceVu0ApplyMatrix"},
        {"__main", "__main"},
        {"Heap__FreeAll", "Heap__FreeAll"},
        {"my__Function", "my__Function"},
        {"short__99A", "short__99A"},
    };
    (void)state;
    check(rows, EEP_COUNT(rows));
}

static void old_gcc(void **state)
{
    static const char *const rows[][2] = {
        {"Skip__6Streami", "Stream::Skip"},
        {"Spool__6Stream", "Stream::Spool"},
        {"Size__C6Stream", "Stream::Size"},
        {"Draw__FP2LOG6VECTOR", "Draw"},
        {"Move__FG6VECTOR", "Move"},
        {"__6StreamPCc", "Stream::Stream"},
        {"__Q22io6Stream", "io::Stream::Stream"},
        {"_$_6Stream", "Stream::~Stream"},
        {"_._Q22io6Stream", "io::Stream::~Stream"},
        {"_6Stream$count", "Stream::count"},
        {"__aml__3Vecf", "Vec::operator*="},
        {"__vn__4PoolUi", "Pool::operator new[]"},
        {"Push__t5Stack2ZPUci16Pv", "Stack<unsigned char*, 16>::Push"},
        {"__t4List1Zt3Box1Zf", "List<Box<float>>::List"},
        {"max__H1Zi_X01X01_X01", "max<int>"},
        {"__builtin_new", "__builtin_new"},
        {"_vt$6Stream", "_vt$6Stream"},
        {"__tf6Stream", "__tf6Stream"},
        {"_GLOBAL_$I$main", "_GLOBAL_$I$main"},
        {"two__3dim_z", "two__3dim_z"},
    };
    (void)state;
    check(rows, EEP_COUNT(rows));
}

static void new_gcc(void **state)
{
    static const char *const rows[][2] = {
        {"_Z4funcin", "func"},
        {"_ZL5localv", "local"},
        {"_ZN5WORLD8GenerateEv", "WORLD::Generate"},
        {"_ZNK2io6Stream4SizeEv", "io::Stream::Size"},
        {"_ZN6StreamD2Ev", "Stream::~Stream"},
        {"_ZN3VecplERKS_", "Vec::operator+"},
        {"_Z3maxIiET_S0_S0_", "max<int>"},
        {"_ZN5WORLD4a__FEv", "WORLD::a__F"},
        {"_Z4stepi.part.0", "step.part.0"},
        {"_ZoomIn__6CameraFf", "Camera::_ZoomIn"},
        {"_Z", "_Z"},
        {"_Zap", "_Zap"},
    };
    (void)state;
    check(rows, EEP_COUNT(rows));
}

/* Each argument is two of the one before it, so the name would spell out to terabytes. */
static void a_name_that_explodes_is_kept(void **state)
{
    (void)state;
    eep_buffer name = {0};
    eep_buffer readable = {0};
    eep_buffer_puts(&name, "_Z1fI1AIiiE");
    for (const char *last = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *last; last++) {
        eep_buffer_printf(&name, "S0_IS%c_S%c_E", *last, *last);
    }
    eep_buffer_puts(&name, "Evv");
    assert_int_equal(eep_demangle(name.data, &readable), EEP_NOT_MANGLED);
    assert_string_equal(readable.data, name.data);
    eep_demangle("_Z1fI1AIiiES0_IS1_S1_EEvv", &readable);
    assert_string_equal(readable.data, "f<A<int, int>, A<A<int, int>, A<int, int> > >");
    eep_buffer_free(&name);
    eep_buffer_free(&readable);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(codewarrior),
        cmocka_unit_test(old_gcc),
        cmocka_unit_test(new_gcc),
        cmocka_unit_test(a_name_that_explodes_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
