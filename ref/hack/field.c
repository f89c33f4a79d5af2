/* WORLD::Init and WORLD::Generate. */
#include "ref/hack/recipe.h"

#include "ref/hack/scratch.h"

enum {
    INIT_BUDGET = 100000000,
    GENERATE_BUDGET = 500000000,
    CHIPS = EEP_HACK_FIELD_CHIPS * EEP_HACK_FIELD_CHIPS,
    CELLS = EEP_HACK_FIELD_CELLS * EEP_HACK_FIELD_CELLS,

    /* From the start of the scratch block's rest. */
    AT_WORLD = 0,      /* 0x61e0 bytes */
    AT_FIELD = 0x8000, /* 0xcfd40 bytes */
    REST_SIZE = AT_FIELD + 0xd0000,
    SYSTEM_SIZE = 0x10000,

    WORLD_TYPE = 0x10,
    WORLD_WEATHER = 0x14,
    WORLD_OBJECT_COUNT = 0x18,
    WORLD_SCENERY = 0x1e90,
    WORLD_OBJECTS = 0x5090,
    WORLD_BLOCK = 0x6148,
    WORLD_BLOCK_SIZE = 0x400,
    WORLD_FIELD = 0x6168,
    MAX_OBJECTS = (WORLD_BLOCK - WORLD_OBJECTS) / 4,

    FIELD_HEIGHTS = 0xaf02c,
    FIELD_CHECK = 0xce430,
    FIELD_CHECK2 = 0xcea70,
    FIELD_CHECK3 = 0xcf0b0,
    FIELD_MNT = 0xcf6f0,
};

typedef struct {
    const char *name;
    eep_type type;
    uint32_t offset;
} column;

static const column object_columns[] = {
    {"objects.kind", EEP_I32, 0},    {"objects.row", EEP_I32, 4}, {"objects.cell_x", EEP_I32, 8},
    {"objects.cell_y", EEP_I32, 12}, {"objects.z", EEP_F32, 72},
};

static const column scenery_columns[] = {
    {"scenery.kind", EEP_I32, 0},    {"scenery.row", EEP_I32, 4}, {"scenery.cell_x", EEP_I32, 8},
    {"scenery.cell_y", EEP_I32, 12}, {"scenery.z", EEP_F32, 56},
};

/* What the hooks learn while WORLD::Generate runs. They find it through the machine's user pointer. */
typedef struct {
    uint32_t last_start_call;
    bool finished;
    uint32_t start;
    size_t cover_count;
    eep_field *chip_x, *chip_y, *quadrant, *mesh;
} generation;

static eep_hook_action record_cover(eep_machine *m, void *data)
{
    generation *g = eep_machine_user(m);
    if (g && ++g->cover_count > 4 * CHIPS) {
        eep_machine_fail(m, "the field has more covers than its chips have quadrants");
    } else if (g) {
        eep_field_add_int(g->chip_x, (int32_t)eep_hack_argument(m, 1));
        eep_field_add_int(g->chip_y, (int32_t)eep_hack_argument(m, 2));
        eep_field_add_int(g->quadrant, (int32_t)eep_hack_argument(m, 3));
        eep_field_add_text(g->mesh, eep_machine_text(m, eep_hack_argument(m, 6)));
    }
    return eep_stub_return_zero(m, data);
}

/* This waits in SetStartPos, not at the call, whose delay slot may be what loads the argument. */
static eep_hook_action stop_at_last_start(eep_machine *m, void *data)
{
    (void)data;
    generation *g = eep_machine_user(m);
    if (!g || (uint32_t)eep_machine_reg(m, EEP_REG_RA) != g->last_start_call + 8) {
        return EEP_HOOK_CONTINUE;
    }
    g->finished = true;
    g->start = eep_hack_argument(m, 1);
    return EEP_HOOK_FINISH;
}

const eep_stub eep_hack_field_stubs[] = {
    {"__nw__FUi", eep_stub_new},
    {"__nwa__FUi", eep_stub_new},
    {"GetCCSAdrs__8ccStreamFPCc", eep_hack_stub_chunk},
    {"GetChunkAdrsF__8ccStreamFPCci", eep_hack_stub_chunk},
    {"GetSubstAdrsF__5ccAnmFPCcb", eep_hack_stub_chunk},
    {"SetPosition__6FCOVERFiiiP5FIELDP8ccStreamPcf", record_cover},
    {"__dl__FPv", NULL},
    {"__dla__FPv", NULL},
    {"__ct__7ccCoordFv", NULL},
    {"__ct__5ccAnmFv", NULL},
    {"__dt__7ccClumpFv", NULL},
    {"Init__7ccClumpFP12ccClumpChunk", NULL},
    {"SetFogSw__7ccClumpFi", NULL},
    {"SetFogSw__5ccAnmFi", NULL},
    {"SetTex__8ccSpriteFPcPci", NULL},
    {"ccInitKanji__Fii", NULL},
    {"SetFog__9ccDrawEnvFffffUi", NULL},
    {"SetAmbient__9ccDrawEnvFPf", NULL},
    {"GetAmbient__9ccDrawEnvFPf", NULL},
    {"GetAmbient__5ccAnmFPf", NULL},
    {"Init__7ccLayerFsP6ccView", NULL},
    {"SetFrame__6ccViewFffffffff", NULL},
    {"AddGrp__10ccLightGrpFP7ccLight", NULL},
    {"SetLightDirection__9WORLD_MANFP14ccDistantLight", NULL},
    {"Init__5ccEffFP10ccEffChunki", NULL},
    {"Duplicate__5ccObjFUi", NULL},
    {"Duplicate__7ccModelFUi", NULL},
    {"Init__10ccTexChunkFP12ccChunkIndexP12ccChunkIndexP14ccTexChunkDesc", NULL},
    {"ChangeTex__7ccModelFP10ccTexChunkP10ccTexChunk", NULL},
    {"SetAnm__5ccAnmFP10ccAnmChunkUi", NULL},
    {"_AnimateForward__5ccAnmFUi", NULL},
    {"SetClump__10FIELD_MESHFP8ccStreamPc", NULL},
    {"sceVu0ApplyMatrix", NULL},
    {"sceVu0UnitMatrix", NULL},
    {"sceVu0TransMatrix", NULL},
    {"CalcQuadVertexNormal__5FIELDFv", NULL},
    {"CalcVertexColor__5FIELDFPfP14ccDistantLight", NULL},
    {"SetSmallMESH__5FIELDFiiP7ccModel", NULL},
    {"HitEnable__8FOBJECT2Fv", NULL},
    {"Init__7ccModelFP12ccModelChunkPP7ccCoordUi", NULL},
    {0},
};

void eep_hack_prepare_field(const eep_hack_game *game, eep_machine *m)
{
    eep_hack_scratch_make(game, m, REST_SIZE);
    eep_machine_store32(m, game->at.cc_sys, eep_machine_alloc(m, SYSTEM_SIZE));
    eep_machine_store32(m, game->at.cc_3d, eep_machine_alloc(m, SYSTEM_SIZE));
    eep_machine_hook(m, game->at.set_start_pos, stop_at_last_start, NULL);
}

/* Fills in the four objects, which are zeroed. */
static void set_up(eep_machine *m, const eep_hack_scratch *s, const eep_hack_field_input *input)
{
    eep_machine_store32(m, s->rest + AT_WORLD + WORLD_TYPE, input->type);
    eep_machine_store32(m, s->rest + AT_WORLD + WORLD_WEATHER, input->weather);
    eep_machine_store32(m, s->rest + AT_WORLD + WORLD_BLOCK, eep_machine_alloc(m, WORLD_BLOCK_SIZE));
    eep_machine_store32(m, s->rest + AT_WORLD + WORLD_FIELD, s->rest + AT_FIELD);
    eep_machine_store32(m, s->manager + MANAGER_IN_FIELD, 1);
    eep_machine_store32(m, s->manager + MANAGER_WEATHER, input->weather);
    eep_machine_store32(m, s->manager + MANAGER_FIELD_TYPE, input->type);
    eep_machine_store32(m, s->manager + MANAGER_EVENT, input->event);
    eep_machine_store32(m, s->manager + MANAGER_KEYWORD, s->keyword);
    eep_machine_store32(m, s->keyword + KEYWORD_FIELD_TYPE, input->type);
    eep_machine_store32(m, s->keyword + KEYWORD_WEATHER, input->weather);
    eep_machine_store32(m, s->keyword + KEYWORD_GROUND, input->ground);
    eep_machine_store32(m, s->keyword + KEYWORD_OBJECT, input->object);
    eep_machine_store32(m, s->game + GAME_EVENT, input->event);
}

/* The WORLD and the FIELD; then the manager, the game and the manager's keyword row. */
static void clear_objects(eep_machine *m, const eep_hack_scratch *s)
{
    eep_machine_fill(m, s->rest, 0, REST_SIZE);
    eep_machine_fill(m, s->manager, 0, s->save - s->manager);
}

static bool init(const eep_hack_game *game, eep_machine *m, uint32_t seed, int32_t type, int32_t weather,
                 eep_snapshot *out)
{
    eep_hack_field_input input = {.type = type, .weather = weather};
    eep_hack_scratch s = eep_hack_scratch_find(game, m);
    set_up(m, &s, &input);
    eep_hack_set_rng(game, m, (eep_hack_rng){seed, 0});
    uint32_t world = s.rest + AT_WORLD;
    if (!eep_machine_call(m, game->at.world_init, &(eep_call){.ints = {world}, .budget = INIT_BUDGET})) {
        return false;
    }
    /* Not captured: WORLD::Generate writes the counter again, so its last writer is not this value's. */
    eep_snapshot_add_int(out, "init_draws", eep_machine_load32(m, game->at.randcnt));
    return true;
}

void eep_hack_run_init(const eep_hack_game *game, eep_machine *m, int32_t type, int32_t weather,
                       eep_snapshot *out)
{
    init(game, m, 0, type, weather, out);
}

static void capture_row(eep_machine *m, uint32_t address, const column *columns, size_t count,
                        eep_snapshot *out)
{
    for (size_t i = 0; i < count; i++) {
        eep_capture(out, columns[i].name, columns[i].type, m, address + columns[i].offset, 1, 0);
    }
}

static void add_columns(const column *columns, size_t count, eep_snapshot *out)
{
    for (size_t i = 0; i < count; i++) {
        eep_snapshot_field(out, columns[i].name, columns[i].type);
    }
}

/* Makes the fields in their order, since covers arrive first and a table may stay empty. */
static generation begin_snapshot(eep_snapshot *out)
{
    static const column grids[] = {
        {"heights", EEP_F32, 0}, {"check", EEP_U8, 0}, {"check2", EEP_U8, 0},
        {"check3", EEP_U8, 0},   {"mnt", EEP_U8, 0},
    };
    add_columns(grids, EEP_COUNT(grids), out);
    add_columns(object_columns, EEP_COUNT(object_columns), out);
    eep_snapshot_field(out, "scenery.chip_x", EEP_I32);
    eep_snapshot_field(out, "scenery.chip_y", EEP_I32);
    add_columns(scenery_columns, EEP_COUNT(scenery_columns), out);
    generation g = {0};
    g.chip_x = eep_snapshot_field(out, "covers.chip_x", EEP_U8);
    g.chip_y = eep_snapshot_field(out, "covers.chip_y", EEP_U8);
    g.quadrant = eep_snapshot_field(out, "covers.quadrant", EEP_U8);
    g.mesh = eep_snapshot_field(out, "covers.mesh", EEP_TEXT);
    return g;
}

static void read_grids(eep_machine *m, uint32_t field, eep_snapshot *out)
{
    eep_capture(out, "heights", EEP_F32, m, field + FIELD_HEIGHTS, CELLS, 0);
    eep_capture(out, "check", EEP_U8, m, field + FIELD_CHECK, CHIPS, 0);
    eep_capture(out, "check2", EEP_U8, m, field + FIELD_CHECK2, CHIPS, 0);
    eep_capture(out, "check3", EEP_U8, m, field + FIELD_CHECK3, CHIPS, 0);
    eep_capture(out, "mnt", EEP_U8, m, field + FIELD_MNT, CHIPS, 0);
}

static void read_objects(eep_machine *m, uint32_t world, eep_snapshot *out)
{
    uint32_t count = eep_machine_load32(m, world + WORLD_OBJECT_COUNT);
    if (count > MAX_OBJECTS) {
        eep_machine_fail(m, "the WORLD counts %u objects, more than it has room for", count);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t object = eep_machine_load32(m, world + WORLD_OBJECTS + 4 * i);
        capture_row(m, object, object_columns, EEP_COUNT(object_columns), out);
    }
    for (uint32_t chip = 0; chip < CHIPS; chip++) {
        uint32_t object = eep_machine_load32(m, world + WORLD_SCENERY + 4 * chip);
        if (object) {
            eep_snapshot_add_int(out, "scenery.chip_x", chip / EEP_HACK_FIELD_CHIPS);
            eep_snapshot_add_int(out, "scenery.chip_y", chip % EEP_HACK_FIELD_CHIPS);
            capture_row(m, object, scenery_columns, EEP_COUNT(scenery_columns), out);
        }
    }
}

void eep_hack_run_field(const eep_hack_game *game, eep_machine *m, const eep_hack_field_input *input,
                        eep_snapshot *out)
{
    eep_hack_scratch s = eep_hack_scratch_find(game, m);
    if (!init(game, m, input->seed, input->type, input->weather, out)) {
        return;
    }
    /* The RNG, the heap and all other memory stay as WORLD::Init left them. */
    clear_objects(m, &s);
    set_up(m, &s, input);

    generation g = begin_snapshot(out);
    g.last_start_call = game->at.last_start_call;
    eep_machine_set_user(m, &g);
    eep_call call = {.ints = {s.rest + AT_WORLD}, .budget = GENERATE_BUDGET};
    bool ran = eep_machine_call(m, game->at.world_generate, &call);
    eep_machine_set_user(m, NULL);
    if (!ran) {
        return;
    }
    if (!g.finished) {
        eep_machine_fail(m,
                         "WORLD::Generate returned without reaching its last call of SetStartPos, at 0x%08x",
                         g.last_start_call);
        return;
    }
    read_grids(m, s.rest + AT_FIELD, out);
    read_objects(m, s.rest + AT_WORLD, out);
    eep_capture(out, "start", EEP_F32, m, g.start, 2, 0);
    eep_hack_capture_rng(game, m, out);
}
