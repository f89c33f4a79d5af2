/* What the scalar instructions, branches and VU0's arithmetic do, by the EE Core and VU manuals. Every row
 * runs both stepped and translated. */
#include "tests/emu/guest.h"

enum {
    MAX_WORDS = 10
};

typedef struct {
    const char *rule;
    uint32_t code[MAX_WORDS];
    int64_t a0, a1;
    uint64_t v0;
    const char *failure;
} row;

#define MFHI SPECIAL(0x10, V0, 0, 0)
#define MFLO SPECIAL(0x12, V0, 0, 0)
#define SHIFT(function, amount) R_TYPE(0, 0, A0, V0, amount, function)
#define PIPELINE1(function, rd, rs, rt) R_TYPE(0x1C, rs, rt, rd, 0, function)
#define MTC1(rt, fs) R_TYPE(0x11, 4, rt, fs, 0, 0)
#define CTC1(rt) R_TYPE(0x11, 6, rt, 31, 0, 0)
#define BC1(form, distance) I_TYPE(0x11, 8, form, distance)
#define REGIMM(form, rs, n) I_TYPE(1, rs, form, n)
#define ADD_TO_V0(n) ADDIU(V0, V0, n)

/* $a2 points to the bytes 0x80, 0x81 and so on, and $v0 starts as 0. */
static void check_rows(const row *rows, size_t count)
{
    for (size_t i = 0; i < 2 * count; i++) {
        const row *r = &rows[i / 2];
        eep_machine *m = guest_machine(i % 2);
        for (uint32_t at = 0; at < 64; at++) {
            eep_machine_store8(m, DATA + at, 0x80 + at);
        }
        guest_write(m, MOVE(T1, RA));
        eep_machine_write(m, PC(1), r->code, sizeof r->code);
        eep_machine_store32(m, PC(1 + MAX_WORDS), JR(T1));
        guest_call(m, r->a0, r->a1, DATA);
        if (strcmp(guest_failure(m), r->failure ? r->failure : "") != 0 || eep_machine_reg(m, V0) != r->v0) {
            fail_msg("%s: got 0x%" PRIx64 " \"%s\", want 0x%" PRIx64, r->rule, eep_machine_reg(m, V0),
                     guest_failure(m), r->v0);
        }
        eep_machine_destroy(m);
    }
}

/* clang-format off */
static const row arithmetic[] = {
    {"addu wraps and extends the sign", {SPECIAL(0x21, V0, A0, A1)}, INT32_MAX, 1, 0xFFFFFFFF80000000, NULL},
    {"subu ignores the upper halves", {SPECIAL(0x23, V0, A0, A1)}, 0x500000003, 1, 2, NULL},
    {"daddu carries past bit 31", {SPECIAL(0x2D, V0, A0, A1)}, 0xFFFFFFFF, 1, 0x100000000, NULL},
    {"dsubu borrows", {SPECIAL(0x2F, V0, A0, A1)}, 0x100000000, 1, 0xFFFFFFFF, NULL},
    {"daddiu extends its immediate", {I_TYPE(0x19, A0, V0, -1)}, 0x100000000, 0, 0xFFFFFFFF, NULL},
    {"add overflows and writes nothing", {SPECIAL(0x20, V0, A0, A1)}, INT32_MAX, 1, 0, "integer overflow"},
    {"add just short of overflow", {SPECIAL(0x20, V0, A0, A1)}, INT32_MAX, 0, INT32_MAX, NULL},
    {"addi overflows", {I_TYPE(0x08, A0, V0, -1)}, INT32_MIN, 0, 0, "integer overflow"},
    {"sub overflows", {SPECIAL(0x22, V0, A0, A1)}, 0, INT32_MIN, 0, "integer overflow"},
    {"dadd overflows", {SPECIAL(0x2C, V0, A0, A1)}, INT64_MAX, 1, 0, "integer overflow"},
    {"dsub overflows", {SPECIAL(0x2E, V0, A0, A1)}, INT64_MIN, 1, 0, "integer overflow"},
    {"daddi does not at 32 bits", {I_TYPE(0x18, A0, V0, 1)}, INT32_MAX, 0, 0x80000000, NULL},
    {"andi does not extend", {I_TYPE(0x0C, A0, V0, 0x8001)}, -1, 0, 0x8001, NULL},
    {"ori does not extend", {ORI(V0, ZERO, 0x8000)}, 0, 0, 0x8000, NULL},
    {"xori does not extend", {I_TYPE(0x0E, A0, V0, 0xFFFF)}, -1, 0, 0xFFFFFFFFFFFF0000, NULL},
    {"nor has 64 bits", {SPECIAL(0x27, V0, A0, A1)}, 1, 2, 0xFFFFFFFFFFFFFFFC, NULL},
    {"lui extends the sign", {LUI(V0, 0x8000)}, 0, 0, 0xFFFFFFFF80000000, NULL},
    {"slt is signed", {SPECIAL(0x2A, V0, A0, A1)}, -1, 0, 1, NULL},
    {"sltu is not", {SPECIAL(0x2B, V0, A0, A1)}, -1, 0, 0, NULL},
    {"slti compares 64 bits", {I_TYPE(0x0A, A0, V0, 1)}, 0x100000000, 0, 0, NULL},
    {"sltiu extends, then compares unsigned", {I_TYPE(0x0B, A0, V0, -1)}, 0x100000000, 0, 1, NULL},
    {"movz tests 64 bits", {SPECIAL(0x0A, V0, A0, A1)}, 7, 0x100000000, 0, NULL},
    {"movn moves", {SPECIAL(0x0B, V0, A0, A1)}, 7, 0x100000000, 7, NULL},
    {"$zero stays zero", {ADDIU(ZERO, ZERO, 5), MOVE(V0, ZERO)}, 0, 0, 0, NULL},
    {"sll extends the sign", {SHIFT(0x00, 31)}, 1, 0, 0xFFFFFFFF80000000, NULL},
    {"srl sees 32 bits", {SHIFT(0x02, 4)}, -1, 0, 0x0FFFFFFF, NULL},
    {"sra takes its sign from bit 31", {SHIFT(0x03, 4)}, 0x80000000, 0, 0xFFFFFFFFF8000000, NULL},
    {"sllv takes 5 bits", {SPECIAL(0x04, V0, A1, A0)}, 1, 33, 2, NULL},
    {"dsllv takes 6 bits", {SPECIAL(0x14, V0, A1, A0)}, 1, 97, 0x200000000, NULL},
    {"dsrl32 adds 32", {SHIFT(0x3E, 4)}, -1, 0, 0x0FFFFFFF, NULL},
    {"dsra32 keeps the sign", {SHIFT(0x3F, 0)}, INT64_MIN, 0, 0xFFFFFFFF80000000, NULL},
    {"mult writes rd", {SPECIAL(0x18, V0, A0, A1)}, -3, 5, -15, NULL},
    {"mult's HI is signed", {SPECIAL(0x18, 0, A0, A1), MFHI}, -3, 5, -1, NULL},
    {"multu's HI is not", {SPECIAL(0x19, 0, A0, A1), MFHI}, -3, 5, 4, NULL},
    {"madd carries into HI", {SPECIAL(0x13, 0, A0, 0), PIPELINE1(0x00, 0, A1, A1), MFHI}, -1, 1, 1, NULL},
    {"mult1 leaves LO alone", {PIPELINE1(0x18, 0, A0, A1), MFLO}, 3, 5, 0, NULL},
    {"madd1 adds to LO1", {PIPELINE1(0x18, 0, A0, A1), PIPELINE1(0x20, 0, A0, A0), PIPELINE1(0x12, V0, 0, 0)}, 3, 5, 24, NULL},
    {"div truncates toward zero", {SPECIAL(0x1A, 0, A0, A1), MFLO}, -7, 2, -3, NULL},
    {"the remainder has the dividend's sign", {SPECIAL(0x1A, 0, A0, A1), MFHI}, -7, 2, -1, NULL},
    {"the least integer by -1", {SPECIAL(0x1A, 0, A0, A1), MFLO}, INT32_MIN, -1, INT32_MIN, NULL},
    {"a positive number by zero", {SPECIAL(0x1A, 0, A0, A1), MFLO}, 7, 0, -1, NULL},
    {"a negative number by zero", {SPECIAL(0x1A, 0, A0, A1), MFLO}, -7, 0, 1, NULL},
    {"by zero, HI is the dividend", {SPECIAL(0x1B, 0, A0, A1), MFHI}, -7, 0, -7, NULL},
    {"divu1 is unsigned", {PIPELINE1(0x1B, 0, A0, A1), PIPELINE1(0x12, V0, 0, 0)}, -2, 2, INT32_MAX, NULL},
    {"mtsab counts bytes", {REGIMM(0x18, A0, 3), SPECIAL(0x28, V0, 0, 0)}, 0x15, 0, 6, NULL},
    {"mtsah counts halfwords", {REGIMM(0x19, A0, 3), SPECIAL(0x28, V0, 0, 0)}, 0x0D, 0, 12, NULL},
    {"teq traps", {SPECIAL(0x34, 0, A0, A1)}, 4, 4, 0, "trap"},
    {"code 7 guards a division", {R_TYPE(0, A0, ZERO, 0, 7, 0x34)}, 0, 0, 0, "trap (division by zero)"},
    {"also in a break", {BREAK | 7 << 16}, 0, 0, 0, "break instruction (division by zero)"},
    {"teq passes", {SPECIAL(0x34, 0, A0, A1), ADD_TO_V0(1)}, 4, 5, 1, NULL},
    {"tlt is signed", {SPECIAL(0x32, 0, A0, A1)}, -1, 0, 0, "trap"},
    {"tltu is not", {SPECIAL(0x33, 0, A0, A1)}, -1, 0, 0, NULL},
    {"tgei traps on equality", {REGIMM(0x08, A0, -5)}, -5, 0, 0, "trap"},
    {"break stops", {BREAK}, 0, 0, 0, "break instruction"},
    {"the kernel has no GS", {ADDIU(V1, ZERO, 2), SYSCALL}, 0, 0, 0, "system call 2 is out of scope"},
    {"the R5900 has no dmult", {SPECIAL(0x1C, 0, A0, A1)}, 0, 0, 0, "unknown instruction 0x0085001c"},
    {"nor ldc1", {I_TYPE(0x35, A2, 0, 0)}, 0, 0, 0, "unknown instruction 0xd4c00000: the EE has no double-precision floats"},
    {"nor add.d", {R_TYPE(0x11, 17, 0, 0, 0, 0)}, 0, 0, 0, "unknown instruction 0x46200000: the EE has no double-precision floats"},
    {"COP0 is out of scope", {0x40024800}, 0, 0, 0, "COP0 is out of scope"},
    {"so is vcallms", {0x4A000038}, 0, 0, 0, "a VU micro program is out of scope"},
};

static const row memory[] = {
    {"lb extends the sign", {I_TYPE(0x20, A2, V0, 1)}, 0, 0, 0xFFFFFFFFFFFFFF81, NULL},
    {"lbu does not", {I_TYPE(0x24, A2, V0, 1)}, 0, 0, 0x81, NULL},
    {"lh", {I_TYPE(0x21, A2, V0, 2)}, 0, 0, 0xFFFFFFFFFFFF8382, NULL},
    {"lhu", {I_TYPE(0x25, A2, V0, 2)}, 0, 0, 0x8382, NULL},
    {"lw", {LW(V0, 4, A2)}, 0, 0, 0xFFFFFFFF87868584, NULL},
    {"lwu", {I_TYPE(0x27, A2, V0, 4)}, 0, 0, 0x87868584, NULL},
    {"ld", {I_TYPE(0x37, A2, V0, 8)}, 0, 0, 0x8F8E8D8C8B8A8988, NULL},
    {"lq drops four address bits", {I_TYPE(0x1E, A2, V0, 31)}, 0, 0, 0x9796959493929190, NULL},
    {"sq stores the upper half", {I_TYPE(0x1E, A2, T0, 0), I_TYPE(0x1F, A2, T0, 33), LW(V0, 44, A2)}, 0, 0, 0xFFFFFFFF8F8E8D8C, NULL},
    {"addiu keeps the upper half", {I_TYPE(0x1E, A2, T0, 0), ADDIU(T0, ZERO, 0), I_TYPE(0x1F, A2, T0, 32), LW(V0, 40, A2)}, 0, 0, 0xFFFFFFFF8B8A8988, NULL},
    {"sh stores two bytes", {I_TYPE(0x29, A2, A0, 2), LW(V0, 0, A2)}, 0x11223344, 0, 0x33448180, NULL},
    {"lwl fills from the top", {MOVE(V0, A0), I_TYPE(0x22, A2, V0, 1)}, 0x11223344, 0, 0xFFFFFFFF81803344, NULL},
    {"lwr fills from the bottom", {MOVE(V0, A0), I_TYPE(0x26, A2, V0, 1)}, 0x11223344, 0, 0x11838281, NULL},
    {"a whole lwr extends the sign", {I_TYPE(0x26, A2, V0, 0)}, 0, 0, 0xFFFFFFFF83828180, NULL},
    {"ldl and ldr", {I_TYPE(0x1A, A2, V0, 10), I_TYPE(0x1B, A2, V0, 3)}, 0, 0, 0x8A89888786858483, NULL},
    {"swl and swr", {I_TYPE(0x2A, A2, A0, 4), I_TYPE(0x2E, A2, A0, 1), I_TYPE(0x37, A2, V0, 0)}, 0x11223344, 0, 0x8786851122334480, NULL},
    {"sdl", {I_TYPE(0x2C, A2, A0, 2), I_TYPE(0x37, A2, V0, 0)}, 0x1122334455667788, 0, 0x8786858483112233, NULL},
    {"sdr", {I_TYPE(0x2D, A2, A0, 5), I_TYPE(0x37, A2, V0, 0)}, 0x1122334455667788, 0, 0x6677888483828180, NULL},
    {"address 0 is RAM", {SW(A0, 0, ZERO), LW(V0, 0, ZERO)}, 9, 0, 9, NULL},
    {"so is the last word", {SW(A0, -4, A1), LW(V0, -4, A1)}, 9, EEP_RAM_SIZE, 9, NULL},
    {"but not the next", {LW(V0, 0, A1)}, 0, EEP_RAM_SIZE, 0, "load from 0x02000000, beyond RAM"},
    {"nor one below 0", {SW(A0, -4, ZERO)}, 0, 0, 0, "store to 0xfffffffc, beyond RAM"},
    {"a load to $zero still faults", {LW(ZERO, 0, A1)}, 0, EEP_RAM_SIZE, 0, "load from 0x02000000, beyond RAM"},
    {"the uncached mirror", {SW(A0, 0, A1), LW(V0, 0, A2)}, 9, 0x20000000 + DATA, 9, NULL},
    {"the accelerated mirror", {SW(A0, 0, A2), LW(V0, 0, A1)}, 9, 0x30000000 + DATA, 9, NULL},
    {"the scratchpad", {SW(A0, 0x3FFC, A1), LW(V0, 0x3FFC, A1)}, 9, EEP_SCRATCHPAD, 9, NULL},
    {"the scratchpad is not RAM", {SW(A0, 0, A1), LW(V0, 0, ZERO)}, 9, EEP_SCRATCHPAD, 0, NULL},
    {"the scratchpad has 16 KB", {LW(V0, 0x4000, A1)}, 0, EEP_SCRATCHPAD, 0, "load from 0x70004000, beyond RAM"},
    {"a misaligned load", {LW(V0, 2, A2)}, 0, 0, 0, "misaligned 4-byte load from 0x00200002"},
    {"a misaligned store", {I_TYPE(0x3F, A2, A0, 4)}, 0, 0, 0, "misaligned 8-byte store to 0x00200004"},
    {"DMA", {SW(A0, 0, A1)}, 0, 0x10008000, 0, "store to 0x10008000: DMA is out of scope"},
    {"the GS", {LW(V0, 0, A1)}, 0, 0x12001000, 0, "load from 0x12001000: the GS is out of scope"},
};

/* In these, the delay slot adds 1, the instruction after it 2, and the target 4. */
#define AROUND(branch) {branch, ADD_TO_V0(1), ADD_TO_V0(2), ADD_TO_V0(4)}

static const row branches[] = {
    {"taken", AROUND(BEQ(A0, A1, 2)), 3, 3, 5, NULL},
    {"not taken", AROUND(BEQ(A0, A1, 2)), 3, 0x100000003, 7, NULL},
    {"likely and taken", AROUND(BEQL(A0, A1, 2)), 3, 3, 5, NULL},
    {"likely and not taken skips the slot", AROUND(BEQL(A0, A1, 2)), 3, 4, 6, NULL},
    {"blez at zero", AROUND(I_TYPE(0x06, A0, 0, 2)), 0, 0, 5, NULL},
    {"bgtz at zero", AROUND(I_TYPE(0x07, A0, 0, 2)), 0, 0, 7, NULL},
    {"bltz tests bit 63", AROUND(REGIMM(0x00, A0, 2)), 0x80000000, 0, 7, NULL},
    {"bgezl at -1", AROUND(REGIMM(0x03, A0, 2)), -1, 0, 6, NULL},
    {"the test comes before the slot", AROUND(BEQ(V0, ZERO, 2)), 0, 0, 5, NULL},
    {"bc1t on a clear condition", AROUND(BC1(1, 2)), 0, 0, 7, NULL},
    {"bc1fl on a clear condition", AROUND(BC1(2, 2)), 0, 0, 5, NULL},
    {"bc1t tests before its slot compares", {BC1(1, 2), COP1(0x32, 0, 0, 0), ADD_TO_V0(2)}, 0, 0, 2, NULL},
    {"or writes FCR31", {BC1(1, 2), CTC1(A0), ADD_TO_V0(2)}, 1 << 23, 0, 2, NULL},
    {"the slot of jal sees the link", {JAL(4), MOVE(V0, RA)}, 0, 0, PC(3), NULL},
    {"an untaken bltzal links", {REGIMM(0x10, A0, 2), NOP, MOVE(V0, RA)}, 1, 0, PC(3), NULL},
    {"jalr jumps to the old value of its link", {SPECIAL(0x09, A0, A0, 0), NOP, BREAK, MOVE(V0, A0)}, PC(4), 0, PC(3), NULL},
    {"jr reads before its slot", {JR(A0), ADDIU(A0, ZERO, 0), BREAK, ADD_TO_V0(1)}, PC(4), 0, 1, NULL},
    {"code runs through a mirror", {JR(A0), NOP, BREAK, ADD_TO_V0(1)}, 0x20000000 + PC(4), 0, 1, NULL},
    {"a jump beyond RAM", {JR(A0), ADD_TO_V0(1)}, 0x04000000, 0, 1, "jump to 0x04000000, beyond RAM"},
    {"a misaligned jump", {JR(A0)}, PC(4) + 2, 0, 0, "jump to 0x00100012, which is misaligned"},
    {"a fault in a delay slot", {BEQ(ZERO, ZERO, 2), LW(V0, 1, ZERO)}, 0, 0, 0, "misaligned 4-byte load from 0x00000001"},
};

/* vf1 is (x, y, 0, 0), from the halves of $a0, and vf2 likewise from $a1. $v0 gets x and y of vf3. */
#define ON_VU0(...) {QMTC2(A0, 1), QMTC2(A1, 2), __VA_ARGS__}
#define XY(x, y) (int64_t)((uint64_t)(y) << 32 | (x))
#define ONE 0x3F800000
#define TWO 0x40000000
#define THREE 0x40400000
#define SIX 0x40C00000
#define MINUS 0x80000000

static const row floats[] = {
    {"mfc1 extends the sign", {MTC1(A0, 1), R_TYPE(0x11, 0, V0, 1, 0, 0)}, 0x180000000, 0, 0xFFFFFFFF80000000, NULL},
    {"FCR31 keeps its writable bits", {CTC1(A0), CFC1(V0)}, -1, 0, 0x0183C079, NULL},
    {"an add clears O and U only", {CTC1(A0), COP1(0x00, 1, 0, 0), CFC1(V0)}, -1, 0, 0x01830079, NULL},
    {"a division clears I and D only", {CTC1(A0), MTC1(A1, 1), COP1(0x03, 1, 1, 1), CFC1(V0)}, -1, ONE, 0x0180C079, NULL},
    {"only the named lanes are written", ON_VU0(VU(0x28, 4, 3, 1, 2), QMFC2(V0, 3)), XY(ONE, ONE), XY(ONE, TWO), XY(0, THREE), NULL},
    {"vmuly broadcasts", ON_VU0(VU(0x19, 12, 3, 1, 2), QMFC2(V0, 3)), XY(ONE, THREE), XY(0, TWO), XY(TWO, SIX), NULL},
    {"vf0 is constant", ON_VU0(VU(0x28, 15, 0, 1, 2), VU(0x03, 12, 3, 0, 0), QMFC2(V0, 3)), XY(TWO, TWO), 0, XY(ONE, ONE), NULL},
    {"vdiv feeds vmulq", ON_VU0(VU(0x3C, 1, 14, 1, 2), VU(0x1C, 8, 3, 1, 0), QMFC2(V0, 3)), XY(THREE, SIX), XY(THREE, 0), SIX, NULL},
    {"vaddi reads I", ON_VU0(CTC2(A1, 21), VU(0x22, 8, 3, 1, 0), QMFC2(V0, 3)), ONE, TWO, THREE, NULL},
    {"x cross y is z", ON_VU0(VU(0x3E, 14, 11, 1, 2), VU(0x2E, 14, 4, 2, 1), VU(0x02, 8, 3, 0, 4), QMFC2(V0, 3)), XY(TWO, 0), XY(0, THREE), SIX, NULL},
    {"vftoi4", ON_VU0(VU(0x3D, 12, 5, 1, 3), QMFC2(V0, 3)), XY(THREE, MINUS | ONE), 0, XY(48, 0xFFFFFFF0), NULL},
    {"vitof12", ON_VU0(VU(0x3E, 8, 4, 1, 3), QMFC2(V0, 3)), 0x3000, 0, THREE, NULL},
    {"MAC has x highest, and nothing for other lanes", ON_VU0(VU(0x2C, 12, 3, 1, 2), CFC2(V0, 17)), XY(ONE, ONE), XY(ONE, TWO), 0x48, NULL},
    {"status keeps sticky flags", ON_VU0(VU(0x2C, 8, 3, 1, 2), VU(0x28, 8, 3, 1, 2), CFC2(V0, 16)), ONE, TWO, 0x80, NULL},
    {"ctc2 clears them", ON_VU0(VU(0x2C, 8, 3, 1, 2), CTC2(ZERO, 16), CFC2(V0, 16)), ONE, TWO, 0x02, NULL},
};

static void arithmetic_follows_the_manual(void **state) { (void)state; check_rows(arithmetic, EEP_COUNT(arithmetic)); }
static void memory_follows_the_manual(void **state)     { (void)state; check_rows(memory, EEP_COUNT(memory)); }
static void branches_follow_the_manual(void **state)    { (void)state; check_rows(branches, EEP_COUNT(branches)); }
static void floats_follow_the_manual(void **state)      { (void)state; check_rows(floats, EEP_COUNT(floats)); }
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_follows_the_manual),
        cmocka_unit_test(memory_follows_the_manual),
        cmocka_unit_test(branches_follow_the_manual),
        cmocka_unit_test(floats_follow_the_manual),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
