/* A complete target, for the program in game.c. docs/targets.md walks through it.
 *
 *     build/eeparity check --target build/examples/loot.so --random 1000
 *
 * With EXAMPLE_BUG set in the environment, its port has a bug. */
#include <stdlib.h>

#include <eeparity/target.h>

static const eep_key keys[] = {
    {.name = "seed", .max = 65535},
    {.name = "level", .min = 1, .max = 5},
    {0},
};

static const eep_field_def fields[] = {
    {.name = "items.kind", .type = EEP_U8},
    {.name = "items.rare", .type = EEP_U8},
    {.name = "items.price", .type = EEP_F32},
    {.name = "rng_state", .type = EEP_U32, .scalar = true},
    {0},
};

static void original(const void *game, eep_machine *m, const eep_case *params, eep_snapshot *out)
{
    (void)game;
    const uint32_t item_size = 8;
    uint32_t items = eep_machine_alloc(m, 7 * item_size);
    uint32_t rng_state = eep_machine_symbol(m, "rng_state");
    eep_machine_store32(m, rng_state, (uint32_t)eep_case_int(params, "seed"));
    eep_call call = {.ints = {items, eep_case_int(params, "level")}, .budget = 100000};
    eep_machine_call(m, eep_machine_symbol(m, "open_chest"), &call);

    size_t count = (uint32_t)eep_machine_reg(m, EEP_REG_V0);
    eep_capture(out, "items.kind", EEP_U8, m, items, count, item_size);
    eep_capture(out, "items.rare", EEP_U8, m, items + 1, count, item_size);
    eep_capture(out, "items.price", EEP_F32, m, items + 4, count, item_size);
    eep_capture(out, "rng_state", EEP_U32, m, rng_state, 1, 0);
}

static int32_t roll(uint32_t *state, int32_t bound, eep_trace *trace, const char *function)
{
    *state = *state * 1664525 + 1013904223;
    eep_trace_draw(trace, (uint64_t)bound, function);
    return (int32_t)(*state >> 16) % bound;
}

static void port(const void *game, const eep_case *params, eep_fpu_model fpu, eep_trace *trace,
                 eep_snapshot *out)
{
    (void)game;
    int32_t bonuses = getenv("EXAMPLE_BUG") ? 4 : 3;
    uint32_t state = (uint32_t)eep_case_int(params, "seed");
    int32_t level = (int32_t)eep_case_int(params, "level");
    for (int32_t left = 1 + roll(&state, level + 2, trace, "open_chest"); left > 0; left--) {
        eep_snapshot_add_int(out, "items.kind", roll(&state, 6, trace, "make_item"));
        bool rare = roll(&state, 100, trace, "make_item") < 10;
        eep_snapshot_add_int(out, "items.rare", rare);
        eep_f32 price = eep_f32_from_int(fpu, level * 10 + roll(&state, 20, trace, "make_item"));
        price = eep_f32_mul(fpu, price, (eep_f32){0x3F8CCCCC}); /* 1.1, as its compiler rounded it */
        if (rare) {
            eep_f32 bonus = eep_f32_from_int(fpu, 2 + roll(&state, bonuses, trace, "make_item"));
            price = eep_f32_mul(fpu, bonus, price);
        }
        eep_snapshot_add_int(out, "items.price", price.bits);
    }
    eep_snapshot_add_int(out, "rng_state", state);
}

static bool chest_has_items(const void *game, const eep_case *params, const eep_snapshot *snapshot,
                            eep_error *why)
{
    (void)game;
    size_t count = eep_field_count(eep_snapshot_find(snapshot, "items.kind"));
    return (count >= 1 && count <= (size_t)eep_case_int(params, "level") + 2) ||
           eep_fail(why, EEP_BAD_INPUT, "the chest holds %zu", count);
}

static const eep_kind kinds[] = {
    {
        .name = "chest",
        .example = "chest seed=7 level=3",
        .keys = keys,
        .fields = fields,
        .stubs = (const eep_stub[]){{.function = "play_jingle"}, {0}},
        .original = original,
        .port = port,
        .invariants = (const eep_invariant[]){{"chest size", chest_has_items, .reads = "items.kind"}, {0}},
    },
    {0},
};

const eep_target *eeparity_target(void)
{
    static const eep_target loot = {
        .version = EEP_TARGET_VERSION,
        .name = "loot",
        .program = "loot.elf",
        .fpu = EEP_FPU_MANUAL,
        .rng = {.state = "rng_state", .function = "roll"},
        .kinds = kinds,
    };
    return &loot;
}
