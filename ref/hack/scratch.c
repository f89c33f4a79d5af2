#include "ref/hack/scratch.h"

enum {
    SMALL_OBJECT = 0x1000,
    SAVE_SIZE = 0x10000,
    CHUNK_BLOCK = 0x400,
};

static eep_hack_scratch lay_out(uint32_t start)
{
    eep_hack_scratch s = {.manager = start};
    s.game = s.manager + SMALL_OBJECT;
    s.keyword = s.game + SMALL_OBJECT;
    s.save = s.keyword + SMALL_OBJECT;
    s.rest = s.save + SAVE_SIZE;
    return s;
}

eep_hack_scratch eep_hack_scratch_make(const eep_hack_game *game, eep_machine *m, uint32_t rest_size)
{
    eep_hack_scratch s = lay_out(eep_machine_alloc(m, lay_out(0).rest + rest_size));
    eep_machine_store32(m, game->at.worldman, s.manager);
    eep_machine_store32(m, game->at.game, s.game);
    eep_machine_store32(m, game->at.save_data, s.save);
    return s;
}

eep_hack_scratch eep_hack_scratch_find(const eep_hack_game *game, eep_machine *m)
{
    return lay_out(eep_machine_load32(m, game->at.worldman));
}

void eep_hack_set_rng(const eep_hack_game *game, eep_machine *m, eep_hack_rng rng)
{
    eep_machine_store32(m, game->at.seed, rng.seed);
    eep_machine_store32(m, game->at.randcnt, rng.count);
}

void eep_hack_capture_rng(const eep_hack_game *game, eep_machine *m, eep_snapshot *out)
{
    eep_capture(out, "rng.seed", EEP_U32, m, game->at.seed, 1, 0);
    eep_capture(out, "rng.count", EEP_U32, m, game->at.randcnt, 1, 0);
}

eep_hook_action eep_hack_stub_chunk(eep_machine *m, void *data)
{
    (void)data;
    eep_machine_set_reg(m, EEP_REG_V0, eep_machine_alloc(m, CHUNK_BLOCK));
    return EEP_HOOK_RETURN;
}

eep_hook_action eep_hack_stub_object(eep_machine *m, void *data)
{
    (void)data;
    eep_machine_set_reg(m, EEP_REG_V0, eep_machine_alloc(m, EEP_HACK_OBJECT_BLOCK));
    return EEP_HOOK_RETURN;
}
