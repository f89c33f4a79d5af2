/* WORLD_MAN::SimGenerateCode and WORLD_MAN::SetDungeonTypeFromField. Neither needs a stub. */
#include "ref/hack/recipe.h"

#include "ref/hack/scratch.h"

enum {
    BUDGET = 5000000,
    SAVE_FLAG71 = 0x5bc0,
    SAVE_CRISIS = 0x6772,
    SAVE_LATER_CRISIS = 0x5ec8,
};

#define SAVE_BIT (UINT64_C(1) << 62)

void eep_hack_prepare_area(const eep_hack_game *game, eep_machine *m)
{
    eep_hack_scratch_make(game, m, 0);
}

static void set_crisis(const eep_hack_game *game, eep_machine *m, uint32_t save)
{
    if (eep_hack_is_later(game)) {
        eep_machine_store64(m, save + SAVE_LATER_CRISIS, SAVE_BIT);
    } else {
        eep_machine_store8(m, save + SAVE_CRISIS, 1);
    }
}

static void read_area(eep_machine *m, const eep_hack_scratch *s, eep_snapshot *out)
{
    const struct {
        const char *name;
        eep_type type;
        uint32_t address, count;
    } fields[] = {
        {"code", EEP_U32, s->keyword + KEYWORD_ID, 1},
        {"field_seed", EEP_U32, s->manager + MANAGER_FIELD_SEED, 1},
        {"dungeon_seeds", EEP_U32, s->manager + MANAGER_DUNGEON_SEEDS, 3},
        {"field_type", EEP_I32, s->keyword + KEYWORD_FIELD_TYPE, 1},
        {"dungeon_size", EEP_I32, s->keyword + KEYWORD_DUNGEON_SIZE, 1},
        {"weather", EEP_I32, s->keyword + KEYWORD_WEATHER, 1},
        {"ground", EEP_I32, s->keyword + KEYWORD_GROUND, 1},
        {"object", EEP_I32, s->keyword + KEYWORD_OBJECT, 1},
        {"area_level", EEP_I32, s->keyword + KEYWORD_AREA_LEVEL, 1},
        {"enemy_offset", EEP_I32, s->keyword + KEYWORD_ENEMY_OFFSET, 1},
        {"item_offset", EEP_I32, s->keyword + KEYWORD_ITEM_OFFSET, 1},
        {"circle_offset", EEP_I32, s->keyword + KEYWORD_CIRCLE_OFFSET, 1},
        {"event", EEP_I32, s->manager + MANAGER_EVENT, 1},
        {"time_symbol", EEP_I32, s->manager + MANAGER_TIME_SYMBOL, 1},
        {"levels", EEP_I32, s->manager + MANAGER_LEVELS, 1},
        {"rooms", EEP_I32, s->manager + MANAGER_ROOMS, 1},
        {"dungeon_types", EEP_I32, s->manager + MANAGER_DUNGEON_TYPES, 2},
    };
    for (size_t i = 0; i < EEP_COUNT(fields); i++) {
        eep_capture(out, fields[i].name, fields[i].type, m, fields[i].address, fields[i].count, 0);
    }
}

void eep_hack_run_area(const eep_hack_game *game, eep_machine *m, const eep_hack_area_input *input,
                       eep_snapshot *out)
{
    eep_hack_scratch s = eep_hack_scratch_find(game, m);
    eep_machine_store32(m, s.manager + MANAGER_KEYWORD, s.keyword);
    eep_machine_store32(m, s.game + GAME_SERVER, input->server);
    if (input->flag71) {
        eep_machine_store64(m, s.save + SAVE_FLAG71, SAVE_BIT);
    }
    if (input->crisis) {
        set_crisis(game, m, s.save);
    }
    eep_machine_store32(m, game->at.volume_num, input->volume);
    eep_hack_set_rng(game, m, (eep_hack_rng){0, 0});
    eep_call call = {.ints = {s.manager, input->words[0], input->words[1], input->words[2]},
                     .budget = BUDGET};
    if (eep_machine_call(m, game->at.sim_generate_code, &call)) {
        read_area(m, &s, out);
        eep_hack_capture_rng(game, m, out);
    }
}

void eep_hack_run_types(const eep_hack_game *game, eep_machine *m, int32_t field_type, int32_t event,
                        bool crisis, eep_snapshot *out)
{
    eep_hack_scratch s = eep_hack_scratch_find(game, m);
    eep_machine_store32(m, s.manager + MANAGER_FIELD_TYPE, field_type);
    eep_machine_store32(m, s.manager + MANAGER_EVENT, event);
    if (crisis) {
        set_crisis(game, m, s.save);
    }
    if (eep_machine_call(m, game->at.set_dungeon_type, &(eep_call){.ints = {s.manager}, .budget = BUDGET})) {
        eep_capture(out, "dungeon_types", EEP_I32, m, s.manager + MANAGER_DUNGEON_TYPES, 2, 0);
    }
}
