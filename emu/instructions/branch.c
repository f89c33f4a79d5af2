/* Branches and jumps, as the stepper runs them. */
#include "emu/core.h"

static void go(eep_machine *m, eep_flow flow, uint32_t target)
{
    m->branch = (eep_branch){flow, target, m->pc + 8};
}

static void write_link(eep_machine *m, unsigned index)
{
    set_gpr(m, index, extend32(m->pc + 8));
}

static void branch_as(eep_machine *m, uint32_t w, bool taken, eep_flow flow)
{
    const eep_instruction *instruction = eep_decode_cached(m, w);
    if (m->covering && !eep_always_taken(instruction, w)) {
        *marks_at(m, m->pc) |= taken ? EEP_COVER_TAKEN : EEP_COVER_NOT_TAKEN;
    }
    if (taken) {
        go(m, flow, near_target(m->pc, w));
    } else if (instruction->traits & LIKELY) {
        m->next_pc = m->pc + 8;
    } else {
        go(m, FLOW_ONWARD, m->pc + 8);
    }
}

static void branch(eep_machine *m, uint32_t w, bool taken)
{
    branch_as(m, w, taken, FLOW_JUMP);
}

/* These link whether or not they are taken. */
static void branch_and_link(eep_machine *m, uint32_t w, bool taken)
{
    write_link(m, EEP_REG_RA);
    branch_as(m, w, taken, FLOW_CALL);
}

static void exec_beq(eep_machine *m, uint32_t w)
{
    branch(m, w, rs64(m, w) == rt64(m, w));
}
static void exec_bne(eep_machine *m, uint32_t w)
{
    branch(m, w, rs64(m, w) != rt64(m, w));
}
static void exec_blez(eep_machine *m, uint32_t w)
{
    branch(m, w, (int64_t)rs64(m, w) <= 0);
}
static void exec_bgtz(eep_machine *m, uint32_t w)
{
    branch(m, w, (int64_t)rs64(m, w) > 0);
}
static void exec_bltz(eep_machine *m, uint32_t w)
{
    branch(m, w, (int64_t)rs64(m, w) < 0);
}
static void exec_bgez(eep_machine *m, uint32_t w)
{
    branch(m, w, (int64_t)rs64(m, w) >= 0);
}
static void exec_bltzal(eep_machine *m, uint32_t w)
{
    branch_and_link(m, w, (int64_t)rs64(m, w) < 0);
}
static void exec_bgezal(eep_machine *m, uint32_t w)
{
    branch_and_link(m, w, (int64_t)rs64(m, w) >= 0);
}
static void exec_bc1f(eep_machine *m, uint32_t w)
{
    branch(m, w, !m->r.low[SLOT_CC]);
}
static void exec_bc1t(eep_machine *m, uint32_t w)
{
    branch(m, w, m->r.low[SLOT_CC]);
}

/* COP2's condition is that VU1 is running a micro program, which it never is here. */
static void exec_bc2f(eep_machine *m, uint32_t w)
{
    branch(m, w, true);
}
static void exec_bc2t(eep_machine *m, uint32_t w)
{
    branch(m, w, false);
}

/* COP0's condition is that the chosen DMA channels have finished. A host that goes on has them finished. */
static void exec_bc0(eep_machine *m, uint32_t w)
{
    if (eep_meet_unemulated(m, &(eep_unemulated){.kind = EEP_UNEMULATED_INSTRUCTION, .what = "DMA"})) {
        branch(m, w, field_rt(w) & 1);
    }
}

static void exec_j(eep_machine *m, uint32_t w)
{
    go(m, FLOW_JUMP, far_target(m->pc, w));
}

static void exec_jal(eep_machine *m, uint32_t w)
{
    go(m, FLOW_CALL, far_target(m->pc, w));
    write_link(m, EEP_REG_RA);
}

static void exec_jr(eep_machine *m, uint32_t w)
{
    go(m, field_rs(w) == EEP_REG_RA ? FLOW_RETURN : FLOW_JUMP, rs32(m, w));
}

static void exec_jalr(eep_machine *m, uint32_t w)
{
    go(m, FLOW_CALL, rs32(m, w));
    write_link(m, field_rd(w));
}

enum {
    PLAIN = MIPS | BRANCH
};

/* clang-format off */
static const eep_instruction rows[] = {
    {0xFC000000, 0x08000000, "j",       exec_j,      OP_JUMP,          PLAIN,           {FAR}},
    {0xFC000000, 0x0C000000, "jal",     exec_jal,    OP_CALL,          PLAIN,           {FAR, SET_RA}},
    {0xFC1FFFFF, 0x00000008, "jr",      exec_jr,     OP_JUMP_REGISTER, PLAIN,           {RS}},
    {0xFC1F07FF, 0x00000009, "jalr",    exec_jalr,   OP_CALL_REGISTER, PLAIN,           {SET_RD, RS}},
    {0xFC000000, 0x10000000, "beq",     exec_beq,    OP_BEQ,           PLAIN,           {RS, RT, NEAR}},
    {0xFC000000, 0x14000000, "bne",     exec_bne,    OP_BNE,           PLAIN,           {RS, RT, NEAR}},
    {0xFC1F0000, 0x18000000, "blez",    exec_blez,   OP_BLEZ,          PLAIN,           {RS, NEAR}},
    {0xFC1F0000, 0x1C000000, "bgtz",    exec_bgtz,   OP_BGTZ,          PLAIN,           {RS, NEAR}},
    {0xFC000000, 0x50000000, "beql",    exec_beq,    OP_BEQ,           PLAIN | LIKELY,  {RS, RT, NEAR}},
    {0xFC000000, 0x54000000, "bnel",    exec_bne,    OP_BNE,           PLAIN | LIKELY,  {RS, RT, NEAR}},
    {0xFC1F0000, 0x58000000, "blezl",   exec_blez,   OP_BLEZ,          PLAIN | LIKELY,  {RS, NEAR}},
    {0xFC1F0000, 0x5C000000, "bgtzl",   exec_bgtz,   OP_BGTZ,          PLAIN | LIKELY,  {RS, NEAR}},
    {0xFC1F0000, 0x04000000, "bltz",    exec_bltz,   OP_BLTZ,          PLAIN,           {RS, NEAR}},
    {0xFC1F0000, 0x04010000, "bgez",    exec_bgez,   OP_BGEZ,          PLAIN,           {RS, NEAR}},
    {0xFC1F0000, 0x04020000, "bltzl",   exec_bltz,   OP_BLTZ,          PLAIN | LIKELY,  {RS, NEAR}},
    {0xFC1F0000, 0x04030000, "bgezl",   exec_bgez,   OP_BGEZ,          PLAIN | LIKELY,  {RS, NEAR}},
    {0xFC1F0000, 0x04100000, "bltzal",  exec_bltzal, OP_BLTZ,          PLAIN,           {RS, NEAR, SET_RA}},
    {0xFC1F0000, 0x04110000, "bgezal",  exec_bgezal, OP_BGEZ,          PLAIN,           {RS, NEAR, SET_RA}},
    {0xFC1F0000, 0x04120000, "bltzall", exec_bltzal, OP_BLTZ,          PLAIN | LIKELY,  {RS, NEAR, SET_RA}},
    {0xFC1F0000, 0x04130000, "bgezall", exec_bgezal, OP_BGEZ,          PLAIN | LIKELY,  {RS, NEAR, SET_RA}},
    {0xFFFF0000, 0x41000000, "bc0f",    exec_bc0,    OP_STEP,          BRANCH,          {NEAR}},
    {0xFFFF0000, 0x41010000, "bc0t",    exec_bc0,    OP_STEP,          BRANCH,          {NEAR}},
    {0xFFFF0000, 0x41020000, "bc0fl",   exec_bc0,    OP_STEP,          BRANCH | LIKELY, {NEAR}},
    {0xFFFF0000, 0x41030000, "bc0tl",   exec_bc0,    OP_STEP,          BRANCH | LIKELY, {NEAR}},
    {0xFFFF0000, 0x45000000, "bc1f",    exec_bc1f,   OP_BEQ,           PLAIN,           {NEAR, CC}},
    {0xFFFF0000, 0x45010000, "bc1t",    exec_bc1t,   OP_BNE,           PLAIN,           {NEAR, CC}},
    {0xFFFF0000, 0x45020000, "bc1fl",   exec_bc1f,   OP_BEQ,           PLAIN | LIKELY,  {NEAR, CC}},
    {0xFFFF0000, 0x45030000, "bc1tl",   exec_bc1t,   OP_BNE,           PLAIN | LIKELY,  {NEAR, CC}},
    {0xFFFF0000, 0x49000000, "bc2f",    exec_bc2f,   OP_STEP,          BRANCH,          {NEAR}},
    {0xFFFF0000, 0x49010000, "bc2t",    exec_bc2t,   OP_STEP,          BRANCH,          {NEAR}},
    {0xFFFF0000, 0x49020000, "bc2fl",   exec_bc2f,   OP_STEP,          BRANCH | LIKELY, {NEAR}},
    {0xFFFF0000, 0x49030000, "bc2tl",   exec_bc2t,   OP_STEP,          BRANCH | LIKELY, {NEAR}},
};
/* clang-format on */

const eep_instruction_group eep_branch_instructions = {rows, EEP_COUNT(rows)};
