/* DUNGEON::Generate and DUNGEON::MakeRealMap. */
#include "ref/hack/dungeon.h"

#include "ref/hack/recipe.h"
#include "ref/hack/scratch.h"
#include "ref/hack/tables.h"

enum {
    BUDGET = 200000000,
    ROOMS = EEP_HACK_MAX_ROOMS,
    CELLS = EEP_HACK_MAP_CELLS * EEP_HACK_MAP_CELLS,
    FIRST_LAKE_TYPE = 8,
    DEEP_EVENT = 125, /* has 15 floors from Mutation on */

    /* The sizes of the arrays' entries. */
    CELL_SIZE = 3,
    VECTOR_SIZE = 16,
    CHOICE_SIZE = 8,
    MINIMAP_SIZE = 3,
    SMALL_MAP_SIZE = 0x10000,
    GIMMICK_SIZE = 0x30,

    /* From the start of the scratch block's rest. */
    AT_GIMMICKS = 0,
    AT_DUNGEON = 0x9000,
    INFECTION_DUNGEON_SIZE = 0xd3910,
    LATER_DUNGEON_SIZE = 0xce0,

    DUNGEON_INDEX = 0x00,
    DUNGEON_FLOOR = 0x04,
    DUNGEON_TYPE = 0x10,
    DUNGEON_LAST_ROOMS = 0x18,
    DUNGEON_STATUE_FLAG = 0x30,
    DUNGEON_STATUE_FLOOR = 0x34,
    DUNGEON_STATUE_ROOM = 0x38,
    DUNGEON_LAKE_FLAG = 0x44,
    DUNGEON_ONE = 0x4c, /* the recipe sets it to 1 */
    DUNGEON_GIMMICKS = 0x424,
    LATER_FLOOR_COUNT = 0x430,

    GIMMICK_FLOOR = 0x20,
    GIMMICK_ROOM = 0x21,
    GIMMICK_KIND = 0x22,
    GIMMICK_FREE = 0xff,
    STAIRS_FACING = 12,
    ANM_CHUNK = 0x94,
};

/* ---- The arrays ---- */

static eep_hack_arrays infection_arrays(uint32_t dungeon)
{
    return (eep_hack_arrays){
        .map = dungeon + 0x430,
        .anms = dungeon + 0x2f230,
        .rotations = dungeon + 0x2f488,
        .positions = dungeon + 0x2f6e0,
        .choices = dungeon + 0x30040,
        .up_stairs = dungeon + 0x30590,
        .down_stairs = dungeon + 0x30590 + 0xa0,
        .stairs_stride = VECTOR_SIZE,
        .minimap = dungeon + 0x306d0,
        .story_rooms = dungeon + 0x30894,
        .up_rooms = dungeon + 0xd3538,
        .down_rooms = dungeon + 0xd3560,
        .floors = EEP_HACK_MAX_FLOORS,
    };
}

/* Makes the arrays that a later volume's DUNGEON points to, with room for the deepest dungeon. */
static void supply_later_arrays(eep_machine *m, uint32_t dungeon)
{
    static const struct {
        uint32_t pointer, floor_size;
    } arrays[] = {
        {0x434, CELLS * CELL_SIZE},    {0x7bc, ROOMS * CHOICE_SIZE},
        {0x7c0, ROOMS * MINIMAP_SIZE}, {0x7c4, ROOMS * EEP_HACK_STORY_ROOM_SIZE},
        {0x7c8, SMALL_MAP_SIZE},       {0x7cc, ROOMS * 4},
        {0x7d0, ROOMS * VECTOR_SIZE},  {0x930, 2 * VECTOR_SIZE},
    };
    for (size_t i = 0; i < EEP_COUNT(arrays); i++) {
        uint32_t array = eep_machine_alloc(m, EEP_HACK_MAX_STORY_FLOORS * arrays[i].floor_size);
        eep_machine_store32(m, dungeon + arrays[i].pointer, array);
    }
    eep_machine_store32(m, dungeon + LATER_FLOOR_COUNT, EEP_HACK_MAX_FLOORS);
}

static eep_hack_arrays later_arrays(eep_machine *m, uint32_t dungeon)
{
    return (eep_hack_arrays){
        .map = eep_machine_load32(m, dungeon + 0x434),
        .anms = dungeon + 0x438,
        .choices = eep_machine_load32(m, dungeon + 0x7bc),
        .minimap = eep_machine_load32(m, dungeon + 0x7c0),
        .story_rooms = eep_machine_load32(m, dungeon + 0x7c4),
        .rotations = eep_machine_load32(m, dungeon + 0x7cc),
        .positions = eep_machine_load32(m, dungeon + 0x7d0),
        .up_rooms = dungeon + 0x8b8,
        .down_rooms = dungeon + 0x8f4,
        .up_stairs = eep_machine_load32(m, dungeon + 0x930),
        .down_stairs = eep_machine_load32(m, dungeon + 0x930) + VECTOR_SIZE,
        .stairs_stride = 2 * VECTOR_SIZE,
        .floors = EEP_HACK_MAX_STORY_FLOORS,
    };
}

static eep_hack_arrays find_arrays(const eep_hack_game *game, eep_machine *m, const eep_hack_scratch *s)
{
    uint32_t dungeon = s->rest + AT_DUNGEON;
    eep_hack_arrays at = eep_hack_is_later(game) ? later_arrays(m, dungeon) : infection_arrays(dungeon);
    at.dungeon = dungeon;
    at.gimmicks = s->rest + AT_GIMMICKS;
    return at;
}

void eep_hack_prepare_dungeon(const eep_hack_game *game, eep_machine *m)
{
    bool later = eep_hack_is_later(game);
    eep_hack_scratch s =
        eep_hack_scratch_make(game, m, AT_DUNGEON + (later ? LATER_DUNGEON_SIZE : INFECTION_DUNGEON_SIZE));
    if (later) {
        supply_later_arrays(m, s.rest + AT_DUNGEON);
    }
    eep_hack_arrays at = find_arrays(game, m, &s);
    eep_machine_store32(m, at.dungeon + DUNGEON_ONE, 1);
    eep_machine_store32(m, at.dungeon + DUNGEON_GIMMICKS, at.gimmicks);
    for (uint32_t slot = 0; slot < EEP_HACK_MAX_GIMMICKS; slot++) {
        eep_machine_store8(m, at.gimmicks + slot * GIMMICK_SIZE + GIMMICK_KIND, GIMMICK_FREE);
    }
    for (uint32_t floor = 0; floor < at.floors; floor++) {
        eep_machine_store32(m, at.up_rooms + 4 * floor, EEP_HACK_NO_ROOM);
        eep_machine_store32(m, at.down_rooms + 4 * floor, EEP_HACK_NO_ROOM);
    }
}

/* ---- The stubs, which stand in for the scene file ---- */

typedef struct eep_hack_chunk {
    const struct eep_hack_chunk *older;
    uint32_t address;
    eep_hack_model model;
} chunk;

/* The model that was set in an animation, or NULL. */
static const eep_hack_model *model_of(const eep_hack_dungeon_run *run, eep_machine *m, uint32_t anm)
{
    uint32_t address = eep_machine_load32(m, anm + ANM_CHUNK);
    const chunk *c = run->chunks;
    while (c && c->address != address) {
        c = c->older;
    }
    return c ? &c->model : NULL;
}

static eep_hook_action return_this(eep_machine *m, void *data)
{
    (void)data;
    eep_machine_set_reg(m, EEP_REG_V0, eep_machine_reg(m, EEP_REG_A0));
    return EEP_HOOK_RETURN;
}

static eep_hook_action get_chunk(eep_machine *m, void *data)
{
    eep_hack_dungeon_run *run = eep_machine_user(m);
    eep_hack_stub_chunk(m, data);
    if (run) {
        chunk *c = eep_hack_take(&run->pool, 1, sizeof *c);
        c->older = run->chunks;
        c->address = (uint32_t)eep_machine_reg(m, EEP_REG_V0);
        c->model = eep_hack_model_named(&run->pool, run->scene, eep_machine_text(m, eep_hack_argument(m, 1)));
        run->chunks = c;
    }
    return EEP_HOOK_RETURN;
}

static eep_hook_action set_anm(eep_machine *m, void *data)
{
    eep_machine_store32(m, eep_hack_argument(m, 0) + ANM_CHUNK, eep_hack_argument(m, 1));
    return eep_stub_return_zero(m, data);
}

static eep_hook_action find_dummies(eep_machine *m, void *data)
{
    const eep_hack_dungeon_run *run = eep_machine_user(m);
    eep_hack_dummy dummy = eep_hack_dummy_of_pattern(eep_machine_text(m, eep_hack_argument(m, 1)));
    const eep_hack_model *model =
        run && dummy != EEP_HACK_DUMMY_NAMES ? model_of(run, m, eep_hack_argument(m, 0)) : NULL;
    uint32_t result = eep_hack_argument(m, 2);
    for (unsigned i = 0; model && i < model->dummies[dummy] && !eep_machine_failure(m); i++) {
        uint16_t count = eep_machine_load16(m, result + 4);
        uint32_t entry = eep_machine_load32(m, result) + 8 * count;
        eep_machine_store32(m, entry, eep_machine_alloc(m, EEP_HACK_OBJECT_BLOCK));
        eep_machine_store16(m, entry + 4, 0x0100);
        eep_machine_store16(m, result + 4, count + 1);
    }
    return eep_stub_return_zero(m, data);
}

const eep_stub eep_hack_dungeon_stubs[] = {
    {"__nw__FUi", eep_stub_new},
    {"__nwa__FUi", eep_stub_new},
    {"__ct__5ccAnmFv", return_this},
    {"GetChunkAdrsF__8ccStreamFPCci", get_chunk},
    {"SetAnm__5ccAnmFP10ccAnmChunkUi", set_anm},
    {"GetSubstAdrsF__5ccAnmFPCcb", eep_hack_stub_object},
    {"GetSubstAdrs__5ccAnmFPCcP19ccSubstSearchResult", find_dummies},
    {"__dl__FPv", NULL},
    {"__dla__FPv", NULL},
    {"_AnimateForward__5ccAnmFUi", NULL},
    {"SetMatrix_PosRotZYX__7ccCoordFPfPf", NULL},
    {"_SetLWMatrix__7ccCoordFv", NULL},
    {"sceVu0ApplyMatrix", NULL},
    {"sceVu0AddVector", NULL},
    {"sceVu0SubVector", NULL},
    {"atan2", NULL},
    {"atan2f", NULL},
    {"fptodp", NULL},
    {"dptofp", NULL},
    {"DeleteRoom__7DUNGEONFii", NULL},
    {"SetRoom__7DUNGEONFii", NULL},
    {0},
};

/* ---- Generated dungeons ---- */

bool eep_hack_call_dungeon(const eep_hack_game *game, eep_machine *m, const eep_hack_dungeon_input *input,
                           eep_hack_dungeon_run *run)
{
    eep_hack_scratch s = eep_hack_scratch_find(game, m);
    run->at = find_arrays(game, m, &s);
    run->manager = s.manager;
    run->scene = &game->scenes[input->type];
    eep_machine_store32(m, run->at.dungeon + DUNGEON_INDEX, input->index);
    eep_machine_store32(m, run->at.dungeon + DUNGEON_TYPE, input->type);
    eep_machine_store32(m, s.manager + MANAGER_FIELD_TYPE, input->field_type);
    eep_machine_store32(m, s.manager + MANAGER_LEVELS, input->levels);
    eep_machine_store32(m, s.manager + MANAGER_ROOMS, input->rooms);
    eep_machine_store32(m, s.manager + MANAGER_WORD_A, input->word_a);
    eep_machine_store32(m, s.game + GAME_SERVER, input->server);
    eep_machine_store32(m, s.game + GAME_DUNGEON_INDEX, input->index);
    eep_machine_store32(m, game->at.volume_num, input->volume);
    eep_hack_set_rng(game, m, (eep_hack_rng){input->seed, 0});
    eep_machine_set_user(m, run);
    eep_call call = {.ints = {run->at.dungeon}, .budget = BUDGET};
    bool ran = eep_machine_call(m, game->at.dungeon_generate, &call);
    eep_machine_set_user(m, NULL);
    return ran;
}

/* `slot` counts the rooms of all floors. */
static uint32_t anm_of(const eep_hack_arrays *at, eep_machine *m, uint32_t slot)
{
    return eep_machine_load32(m, at->anms + 4 * slot);
}

const char *eep_hack_statue_model(const eep_hack_dungeon_run *run, eep_machine *m)
{
    uint32_t dungeon = run->at.dungeon;
    uint32_t floor = eep_machine_load32(m, dungeon + DUNGEON_STATUE_FLOOR);
    uint32_t room = eep_machine_load32(m, dungeon + DUNGEON_STATUE_ROOM);
    bool found = eep_machine_load32(m, dungeon + DUNGEON_STATUE_FLAG) ||
                 eep_machine_load32(m, dungeon + DUNGEON_LAKE_FLAG);
    if (!found || floor >= run->at.floors || room >= ROOMS) {
        return NULL;
    }
    const eep_hack_model *model = model_of(run, m, anm_of(&run->at, m, floor * ROOMS + room));
    return model ? model->name : NULL;
}

static void read_maps(const eep_hack_arrays *at, eep_machine *m, uint32_t floors, eep_snapshot *out)
{
    eep_snapshot_add_int(out, "floors", floors);
    eep_capture(out, "map.door", EEP_U8, m, at->map, floors * CELLS, CELL_SIZE);
    eep_capture(out, "map.next", EEP_U8, m, at->map + 1, floors * CELLS, CELL_SIZE);
    eep_capture(out, "map.room", EEP_U8, m, at->map + 2, floors * CELLS, CELL_SIZE);
}

static void read_stairs(const eep_hack_arrays *at, eep_machine *m, uint32_t floors, eep_snapshot *out)
{
    eep_capture(out, "stairs.up", EEP_I32, m, at->up_rooms, floors, 0);
    eep_capture(out, "stairs.down", EEP_I32, m, at->down_rooms, floors, 0);
    eep_capture(out, "stairs.up_facing", EEP_F32, m, at->up_stairs + STAIRS_FACING, floors,
                at->stairs_stride);
    eep_capture(out, "stairs.down_facing", EEP_F32, m, at->down_stairs + STAIRS_FACING, floors,
                at->stairs_stride);
}

/* Reads `count` slots that are all in use, or gives zeros for as many that are not. */
static void read_slots(const eep_hack_arrays *at, eep_machine *m, uint32_t first, uint32_t count, bool used,
                       eep_snapshot *out)
{
    static const uint32_t zeros[EEP_HACK_MAX_FLOORS * ROOMS];
    const struct {
        const char *name;
        eep_type type;
        uint32_t address, stride;
    } columns[] = {
        {"rooms.row", EEP_I8, at->choices, CHOICE_SIZE},
        {"rooms.variant", EEP_I8, at->choices + 1, CHOICE_SIZE},
        {"rooms.size", EEP_U8, at->choices + 2, CHOICE_SIZE},
        {"rooms.rotation", EEP_F32, at->rotations, 4},
        {"rooms.x", EEP_F32, at->positions, VECTOR_SIZE},
        {"rooms.y", EEP_F32, at->positions + 4, VECTOR_SIZE},
        {"rooms.minimap_size", EEP_U8, at->minimap, MINIMAP_SIZE},
        {"rooms.minimap_code", EEP_U8, at->minimap + 1, MINIMAP_SIZE},
    };
    for (size_t i = 0; i < EEP_COUNT(columns); i++) {
        if (used) {
            eep_capture(out, columns[i].name, columns[i].type, m,
                        columns[i].address + first * columns[i].stride, count, columns[i].stride);
        } else {
            eep_snapshot_add(out, columns[i].name, columns[i].type, zeros, count, 0);
        }
    }
}

static void read_rooms(const eep_hack_dungeon_run *run, eep_machine *m, uint32_t floors, eep_snapshot *out)
{
    uint32_t slots = floors * ROOMS;
    for (uint32_t first = 0, end = 0; first < slots; first = end) {
        bool used = anm_of(&run->at, m, first) != 0;
        for (end = first + 1; end < slots && (anm_of(&run->at, m, end) != 0) == used;) {
            end++;
        }
        read_slots(&run->at, m, first, end - first, used, out);
    }
    eep_field *names = eep_snapshot_field(out, "rooms.model", EEP_TEXT);
    for (uint32_t slot = 0; slot < slots; slot++) {
        uint32_t anm = anm_of(&run->at, m, slot);
        const eep_hack_model *model = anm ? model_of(run, m, anm) : NULL;
        eep_field_add_text(names, model ? model->name : "");
        eep_field_note_source(names, 1, run->at.anms + 4 * slot, 4, 4);
    }
}

static void read_gimmicks(const eep_hack_arrays *at, eep_machine *m, eep_snapshot *out)
{
    uint32_t count = 0;
    while (count < EEP_HACK_MAX_GIMMICKS &&
           eep_machine_load8(m, at->gimmicks + count * GIMMICK_SIZE + GIMMICK_KIND) != GIMMICK_FREE) {
        count++;
    }
    eep_capture(out, "gimmicks.floor", EEP_U8, m, at->gimmicks + GIMMICK_FLOOR, count, GIMMICK_SIZE);
    eep_capture(out, "gimmicks.room", EEP_U8, m, at->gimmicks + GIMMICK_ROOM, count, GIMMICK_SIZE);
    eep_capture(out, "gimmicks.kind", EEP_U8, m, at->gimmicks + GIMMICK_KIND, count, GIMMICK_SIZE);
}

static void read_dungeon(const eep_hack_dungeon_run *run, eep_machine *m, bool lake, eep_snapshot *out)
{
    uint32_t floors = lake ? 1 : eep_machine_load32(m, run->manager + MANAGER_LEVELS);
    if (floors > EEP_HACK_MAX_FLOORS) {
        eep_machine_fail(m, "the manager counts %u floors, more than a DUNGEON has room for", floors);
        return;
    }
    read_maps(&run->at, m, floors, out);
    read_stairs(&run->at, m, floors, out);
    read_rooms(run, m, floors, out);
    read_gimmicks(&run->at, m, out);
    uint32_t dungeon = run->at.dungeon;
    eep_capture(out, "statue.flag", EEP_I32, m, dungeon + DUNGEON_STATUE_FLAG, 1, 0);
    eep_capture(out, "statue.floor", EEP_I32, m, dungeon + DUNGEON_STATUE_FLOOR, 1, 0);
    eep_capture(out, "statue.room", EEP_I32, m, dungeon + DUNGEON_STATUE_ROOM, 1, 0);
    eep_capture(out, "statue.lake_flag", EEP_I32, m, dungeon + DUNGEON_LAKE_FLAG, 1, 0);
    eep_capture(out, "last_floor_rooms", EEP_I32, m, dungeon + DUNGEON_LAST_ROOMS, 1, 0);
}

void eep_hack_run_dungeon(const eep_hack_game *game, eep_machine *m, const eep_hack_dungeon_input *input,
                          eep_snapshot *out)
{
    eep_hack_dungeon_run run = {0};
    if (eep_hack_call_dungeon(game, m, input, &run)) {
        read_dungeon(&run, m, input->type >= FIRST_LAKE_TYPE, out);
        eep_hack_capture_rng(game, m, out);
    }
    eep_hack_pool_free(&run.pool);
}

/* ---- Story dungeons ---- */

static void clear_maps(const eep_hack_arrays *at, eep_machine *m, uint32_t floors)
{
    uint8_t blank[CELLS * CELL_SIZE];
    for (size_t i = 0; i < sizeof blank; i++) {
        blank[i] = i % CELL_SIZE == 0 ? 0 : EEP_HACK_NO_ROOM;
    }
    for (uint32_t floor = 0; floor < floors; floor++) {
        eep_machine_write(m, at->map + floor * sizeof blank, blank, sizeof blank);
    }
}

/* An entry whose floor is the count of floors is on none of them. */
static void copy_story_rooms(const eep_hack_arrays *at, eep_machine *m, uint32_t floors, uint32_t from,
                             size_t count)
{
    if (count > floors * ROOMS) {
        eep_machine_fail(m, "the story dungeon has %zu rooms, more than a DUNGEON has room for", count);
        return;
    }
    for (uint32_t slot = 0; slot < floors * ROOMS; slot++) {
        eep_machine_store32(m, at->story_rooms + slot * EEP_HACK_STORY_ROOM_SIZE, floors);
    }
    for (uint32_t offset = 0; offset < count * EEP_HACK_STORY_ROOM_SIZE; offset += 4) {
        eep_machine_store32(m, at->story_rooms + offset, eep_machine_load32(m, from + offset));
    }
}

void eep_hack_run_story(const eep_hack_game *game, eep_machine *m, const eep_hack_story_dungeon *dungeon,
                        eep_snapshot *out)
{
    eep_hack_scratch s = eep_hack_scratch_find(game, m);
    eep_hack_arrays at = find_arrays(game, m, &s);
    uint32_t floors = EEP_HACK_MAX_FLOORS;
    if (eep_hack_is_later(game) && dungeon->event == DEEP_EVENT) {
        floors = EEP_HACK_MAX_STORY_FLOORS;
        eep_machine_store32(m, at.dungeon + LATER_FLOOR_COUNT, floors);
    }
    clear_maps(&at, m, floors);
    copy_story_rooms(&at, m, floors, game->story_rooms_at[dungeon - game->tables.story_dungeons],
                     dungeon->room_count);
    for (uint32_t floor = 0; floor < floors; floor++) {
        eep_machine_store32(m, at.dungeon + DUNGEON_FLOOR, floor);
        eep_machine_call(m, game->at.make_real_map, &(eep_call){.ints = {at.dungeon}, .budget = BUDGET});
    }
    read_maps(&at, m, floors, out);
}
