/* `sum` has program.S for its original. `coin` has none, only an invariant and a rate. */
#include <eeparity/target.h>

static void sum_original(const void *game, eep_machine *m, const eep_case *params, eep_snapshot *out)
{
    (void)game;
    eep_call call = {.ints = {eep_case_int(params, "n"), eep_case_int(params, "type")}, .budget = 1000};
    eep_machine_call(m, eep_machine_symbol(m, "sum"), &call);
    eep_snapshot_add_int(out, "total", (int64_t)eep_machine_reg(m, EEP_REG_V0));
    eep_snapshot_add_int(out, "echo", call.ints[0]);
}

static void sum_port(const void *game, const eep_case *params, eep_fpu_model fpu, eep_trace *trace,
                     eep_snapshot *out)
{
    (void)game, (void)fpu, (void)trace;
    eep_snapshot_add_int(out, "total", eep_case_int(params, "n") + eep_case_int(params, "type"));
    eep_snapshot_add_int(out, "echo", eep_case_int(params, "n"));
}

static int64_t first(const eep_snapshot *snapshot, const char *name)
{
    return eep_field_int(eep_snapshot_find(snapshot, name), 0);
}

static void draw(const eep_case *params, const eep_snapshot *snapshot, eep_picture *picture)
{
    (void)params;
    eep_picture_begin(picture, 200, 100, 0x0000FF);
    eep_picture_box(picture, 10, 10, (int)(first(snapshot, "total") % 100), 10, 0x00FF00);
}

static bool is_a_side(const void *game, const eep_case *params, const eep_snapshot *snapshot, eep_error *why)
{
    (void)game, (void)params, (void)why;
    return first(snapshot, "side") == 0 || first(snapshot, "side") == 1;
}

static void count_heads(const void *game, const eep_case *params, const eep_snapshot *snapshot,
                        eep_tally *tally)
{
    (void)game, (void)params;
    eep_tally_add(tally, first(snapshot, "side") == 1, 0.5);
}

static const eep_kind kinds[] = {
    {.name = "sum",
     .example = "sum n=1 type=0",
     .keys = (const eep_key[]){{.name = "n", .max = 999999}, {.name = "type", .max = 9}, {0}},
     .fields = (const eep_field_def[]){{.name = "total", .type = EEP_I64, .scalar = true},
                                       {.name = "echo", .type = EEP_I64, .scalar = true},
                                       {0}},
     .stubs = (const eep_stub[]){{.function = "stubbed"}, {0}},
     .original = sum_original,
     .port = sum_port,
     .draw = draw},
    {.name = "coin",
     .example = "coin n=1",
     .keys = (const eep_key[]){{.name = "n", .max = 999999}, {0}},
     .fields = (const eep_field_def[]){{.name = "side", .type = EEP_I64, .scalar = true}, {0}},
     .invariants = (const eep_invariant[]){{.name = "a side", .holds = is_a_side}, {0}},
     .rates = (const eep_rate[]){{.name = "heads", .count = count_heads}, {0}},
     .draw = draw},
    {0},
};

const eep_target *eeparity_target(void)
{
    static const eep_target target = {
        .version = EEP_TARGET_VERSION, .name = "toy", .kinds = kinds, .program = "reports_toy.elf"};
    return &target;
}
