/* Small guest programs, written as words. The encodings here come from the manual, not from emu/'s table. */
#ifndef EEP_TESTS_EMU_GUEST_H
#define EEP_TESTS_EMU_GUEST_H

#include "emu/system.h"
#include "tests/support/testing.h"

#include <inttypes.h>
#include <string.h>

enum {
    CODE = 0x00100000,
    DATA = 0x00200000
};
enum {
    ZERO = 0,
    AT,
    V0,
    V1,
    A0,
    A1,
    A2,
    A3,
    T0,
    T1,
    SP = 29,
    RA = 31
};

#define R_TYPE(opcode, rs, rt, rd, shift, function)                                                          \
    ((uint32_t)(opcode) << 26 | (rs) << 21 | (rt) << 16 | (rd) << 11 | (shift) << 6 | (function))
#define I_TYPE(opcode, rs, rt, immediate) (R_TYPE(opcode, rs, rt, 0, 0, 0) | ((immediate)&0xFFFF))
#define SPECIAL(function, rd, rs, rt) R_TYPE(0, rs, rt, rd, 0, function)
#define COP1(function, fd, fs, ft) R_TYPE(0x11, 16, ft, fs, fd, function)
#define VU(function, lanes, fd, fs, ft) R_TYPE(0x12, 16 | (lanes), ft, fs, fd, function)

#define NOP 0
#define ADDIU(rt, rs, n) I_TYPE(0x09, rs, rt, n)
#define ORI(rt, rs, n) I_TYPE(0x0D, rs, rt, n)
#define LUI(rt, n) I_TYPE(0x0F, 0, rt, n)
#define MOVE(rd, rs) SPECIAL(0x2D, rd, rs, ZERO)
#define LW(rt, offset, base) I_TYPE(0x23, base, rt, offset)
#define SB(rt, offset, base) I_TYPE(0x28, base, rt, offset)
#define SW(rt, offset, base) I_TYPE(0x2B, base, rt, offset)
/* A branch's distance is in instructions, from its delay slot. */
#define BEQ(rs, rt, distance) I_TYPE(0x04, rs, rt, distance)
#define BNE(rs, rt, distance) I_TYPE(0x05, rs, rt, distance)
#define BEQL(rs, rt, distance) I_TYPE(0x14, rs, rt, distance)
#define JAL(index) (0x0C000000 | (CODE / 4 + (index)))
#define JR(rs) SPECIAL(0x08, 0, rs, 0)
#define RETURN JR(RA), NOP
#define SYSCALL 0x0000000C
#define BREAK 0x0000000D
#define CFC1(rt) R_TYPE(0x11, 2, rt, 31, 0, 0)
#define QMFC2(rt, vf) R_TYPE(0x12, 1, rt, vf, 0, 0)
#define CFC2(rt, vi) R_TYPE(0x12, 2, rt, vi, 0, 0)
#define QMTC2(rt, vf) R_TYPE(0x12, 5, rt, vf, 0, 0)
#define CTC2(rt, vi) R_TYPE(0x12, 6, rt, vi, 0, 0)

/* The address of the program's instruction number `index`. */
#define PC(index) ((uint32_t)CODE + 4 * (index))

/* Writes the words at CODE. */
#define guest_write(m, ...)                                                                                  \
    eep_machine_write(m, CODE, (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}))

/* Calls CODE with these integer arguments. */
#define guest_call(m, ...) eep_machine_call(m, CODE, &(eep_call){.ints = {__VA_ARGS__}, .budget = 10000000})

/* A machine with no program. One that is `stepped` has a tracer, so it never uses translated code. */
eep_machine *guest_machine(bool stepped);

/* Runs a test on both, with the machine as its state. */
int guest_translating(void **state);
int guest_stepping(void **state);
int guest_destroy(void **state);
#define BOTH_WAYS(test)                                                                                      \
    cmocka_unit_test_setup_teardown(test, guest_translating, guest_destroy),                                 \
        cmocka_unit_test_setup_teardown(test, guest_stepping, guest_destroy)

/* The cause of the machine's failure, or "". */
const char *guest_failure(const eep_machine *m);

uint64_t guest_random(uint64_t *state);

/* Values that are often at or next to an edge. */
uint32_t guest_random_float(uint64_t *state);
uint64_t guest_random_integer(uint64_t *state);

#endif
