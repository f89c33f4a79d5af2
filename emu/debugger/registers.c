/* GDB's MIPS has 72 registers of at most 64 bits, and prints floats rightly only if those have 32. The rest
 * are in a feature of our own. */
#include "emu/debugger/session.h"

enum {
    NONE = EEP_REG_COUNT /* reads as zero */
};

typedef struct {
    const char *feature, *name; /* with a count, the name is followed by 0, 1 and so on, and then `suffix` */
    const char *type, *suffix;
    unsigned index, count, size;
    bool is_upper_half;
} register_row;

static const char cpu[] = "org.gnu.gdb.mips.cpu", cp0[] = "org.gnu.gdb.mips.cp0",
                  fpu[] = "org.gnu.gdb.mips.fpu", own[] = "eeparity.r5900";

/* In the order of GDB's numbers. */
static const register_row rows[] = {
    {cpu, "r", "int", "", 0, 32, 8, false},
    {cp0, "status", "int", "", NONE, 1, 8, false},
    {cpu, "lo", "int", "", EEP_REG_LO, 1, 8, false},
    {cpu, "hi", "int", "", EEP_REG_HI, 1, 8, false},
    {cp0, "badvaddr", "int", "", NONE, 1, 8, false},
    {cp0, "cause", "int", "", NONE, 1, 8, false},
    {cpu, "pc", "int", "", EEP_REG_PC, 1, 8, false},
    {fpu, "f", "ieee_single", "", EEP_REG_F0, 32, 4, false},
    {fpu, "fcsr", "int", "", EEP_REG_FCR31, 1, 4, false},
    {fpu, "fir", "int", "", NONE, 1, 4, false},
    {own, "r", "uint64", "_upper", 0, 32, 8, true},
    {own, "lo1", "int64", "", EEP_REG_LO, 1, 8, true},
    {own, "hi1", "int64", "", EEP_REG_HI, 1, 8, true},
    {own, "sa", "uint32", "", EEP_REG_SA, 1, 4, false},
    {own, "acc", "ieee_single", "", EEP_REG_ACC, 1, 4, false},
    {own, "vf", "v4f", "", EEP_REG_VF0, 32, 16, false},
    {own, "vi", "uint32", "", EEP_REG_VI0, 16, 4, false},
    {own, "vu_acc", "v4f", "", EEP_REG_VU_ACC, 1, 16, false},
    {own, "vu_status", "uint32", "", EEP_REG_VU_STATUS, 1, 4, false},
    {own, "vu_mac", "uint32", "", EEP_REG_VU_MAC, 1, 4, false},
    {own, "vu_clip", "uint32", "", EEP_REG_VU_CLIP, 1, 4, false},
    {own, "vu_r", "uint32", "", EEP_REG_VU_R, 1, 4, false},
    {own, "vu_i", "ieee_single", "", EEP_REG_VU_I, 1, 4, false},
    {own, "vu_q", "ieee_single", "", EEP_REG_VU_Q, 1, 4, false},
};

/* Makes *number a place in the row. NULL past the last. */
static const register_row *row_of(size_t *number)
{
    for (const register_row *row = rows; row < rows + EEP_COUNT(rows); *number -= row++->count) {
        if (*number < row->count) {
            return row;
        }
    }
    return NULL;
}

static void describe_feature(const char *feature, eep_buffer *xml)
{
    eep_buffer_printf(xml, "<feature name=\"%s\">%s", feature,
                      feature == own ? "<vector id=\"v4f\" type=\"ieee_single\" count=\"4\"/>" : "");
    for (size_t number = 0; eep_gdb_register_size(number); number++) {
        size_t nth = number;
        const register_row *row = row_of(&nth);
        if (row->feature != feature) {
            continue;
        }
        eep_buffer_printf(xml, "<reg name=\"%s", row->name);
        if (row->count > 1) {
            eep_buffer_printf(xml, "%zu%s", nth, row->suffix);
        }
        eep_buffer_printf(xml, "\" bitsize=\"%u\" regnum=\"%zu\" type=\"%s\"%s/>", 8 * row->size, number,
                          row->type, feature == own ? " group=\"r5900\"" : "");
    }
    eep_buffer_puts(xml, "</feature>");
}

void eep_describe_registers(eep_buffer *xml)
{
    const char *const features[] = {cpu, cp0, fpu, own};
    eep_buffer_puts(xml, "<?xml version=\"1.0\"?><target version=\"1.0\">"
                         "<architecture>mips:5900</architecture><osabi>none</osabi>");
    for (size_t i = 0; i < EEP_COUNT(features); i++) {
        describe_feature(features[i], xml);
    }
    eep_buffer_puts(xml, "</target>");
}

size_t eep_gdb_register_size(size_t number)
{
    const register_row *row = row_of(&number);
    return row ? row->size : 0;
}

eep_quad eep_gdb_register(eep_machine *m, size_t number)
{
    const register_row *row = row_of(&number);
    eep_quad value;
    eep_machine_get_register(m, row->index + (unsigned)number, &value);
    value.u64[0] = row->index == EEP_REG_PC ? extend32(value.u32[0]) : value.u64[row->is_upper_half];
    return value;
}

void eep_set_gdb_register(eep_machine *m, size_t number, eep_quad value)
{
    const register_row *row = row_of(&number);
    eep_quad whole;
    eep_machine_get_register(m, row->index + (unsigned)number, &whole);
    void *part = row->is_upper_half ? &whole.u64[1] : (void *)&whole;
    /* GDB may write them all to change one, and writing some has effects of its own. */
    if (memcmp(part, &value, row->size) != 0) {
        memcpy(part, &value, row->size);
        eep_machine_set_register(m, row->index + (unsigned)number, &whole);
    }
}
