/* DUNGEON::MakeRoom and DUNGEON::SetAllGim: a room's model, and the things that stand in it. */
#include "port/hack/dungeon.h"
#include "port/hack/floats.h"
#include "port/hack/rules.h"

enum {
    STAIRS_UP = 0x10,
    STAIRS_DOWN = 0x20,
    MAP_CELL_UNITS = 750,
};

#define PI 3.14159265F

static int32_t minimap_code(unsigned exits)
{
    static const int32_t by_connections[] = {128, 2, 6, 0, 1};
    if (exits & STAIRS_DOWN) {
        return 4;
    }
    if (exits & STAIRS_UP) {
        return 3;
    }
    bool is_straight =
        exits == (side_bit(NORTH) | side_bit(SOUTH)) || exits == (side_bit(WEST) | side_bit(EAST));
    return is_straight ? 5 : by_connections[count_sides(exits)];
}

/* A player who takes the stairs faces half a turn from the room's rotation. Known tables have only these four
 * rotations; that another leaves the facing alone is a guess. */
static void face_away(eep_f32 rotation, eep_f32 *facing)
{
    static const struct {
        float rotation, facing;
    } turns[] = {{0, PI}, {PI, 0}, {PI / 2, -PI / 2}, {-PI / 2, PI / 2}};
    for (size_t i = 0; i < EEP_COUNT(turns); i++) {
        if (eep_f32_eq(EEP_FPU_MANUAL, rotation, f32(turns[i].rotation))) {
            *facing = f32(turns[i].facing);
        }
    }
}

static void face_stairs(dungeon_builder *b, unsigned exits, eep_f32 rotation)
{
    if (exits & STAIRS_DOWN) {
        face_away(rotation, &b->floor->down_facing);
    }
    if (exits & STAIRS_UP) {
        face_away(rotation, &b->floor->up_facing);
        if (is_lake(b->input) && !(b->input->field_type == FIELDLESS_TYPE && b->input->index == 0)) {
            b->floor->up_facing = f32(1);
        }
    }
}

/* The statue goes to the first medium dead end at the bottom of the dungeon, if there is one. */
static bool claims_statue(dungeon_builder *b, int number, unsigned exits)
{
    eep_hack_dungeon *dungeon = b->dungeon;
    bool is_dead_end = count_sides(exits) == 1 && !(exits & (STAIRS_UP | STAIRS_DOWN));
    if (b->rooms[number].size != EEP_HACK_MEDIUM || !is_dead_end || dungeon->statue.flag ||
        dungeon->statue.lake_flag || !(is_lake(b->input) || b->is_last_floor)) {
        return false;
    }
    dungeon->statue.flag = !is_lake(b->input);
    dungeon->statue.lake_flag = is_lake(b->input);
    dungeon->statue.floor = b->floor_number;
    dungeon->statue.room = number;
    return true;
}

/* What the game does once its 750 slots are full is not known. Here the draws go on and nothing is kept. */
static void place_gimmicks(dungeon_builder *b, int number, const eep_hack_model *model)
{
    static const struct {
        uint8_t kind;
        int lost_percent; /* 0: kept without a draw */
    } rules[EEP_HACK_DUMMY_NAMES] = {
        [EEP_HACK_DUMMY_PPI] = {0, 20},     [EEP_HACK_DUMMY_PPM] = {1, 0},  [EEP_HACK_DUMMY_PPG] = {2, 0},
        [EEP_HACK_DUMMY_FOUNTAIN] = {2, 0}, [EEP_HACK_DUMMY_PS0] = {3, 31}, [EEP_HACK_DUMMY_PS1] = {4, 31},
        [EEP_HACK_DUMMY_PS2] = {5, 31},     [EEP_HACK_DUMMY_PS3] = {6, 31},
    };
    eep_hack_dungeon *dungeon = b->dungeon;
    for (int name = 0; name < EEP_HACK_DUMMY_NAMES; name++) {
        for (int i = 0; i < model->dummies[name]; i++) {
            int lost = rules[name].lost_percent;
            bool kept = lost == 0 || draw(&b->rng, 100, "DUNGEON::SetAllGim") >= lost;
            if (kept && dungeon->gimmick_count < EEP_HACK_MAX_GIMMICKS) {
                dungeon->gimmicks[dungeon->gimmick_count++] =
                    (eep_hack_gimmick){(uint8_t)b->floor_number, (uint8_t)number, rules[name].kind};
            }
        }
    }
}

static void furnish_from_row(dungeon_builder *b, int number, const eep_hack_room_row *row, size_t row_number)
{
    const room_plan *plan = &b->rooms[number];
    int variant = draw(&b->rng, (int)row->model_count, "DUNGEON::MakeRoom");
    const eep_hack_model *model =
        claims_statue(b, number, row->exits) ? &b->tables->statue : &row->models[variant];
    b->floor->rooms[number] = (eep_hack_room){
        .row = (int32_t)row_number,
        .variant = variant,
        .size = plan->size,
        .minimap_size = plan->size,
        .minimap_code = minimap_code(row->exits),
        .rotation = row->rotation,
        .x = whole(MAP_CELL_UNITS * (plan->cells.x + plan->cells.width / 2)),
        .y = whole(MAP_CELL_UNITS * (plan->cells.y + plan->cells.width / 2)),
        .model = model->name ? model->name : "",
    };
    face_stairs(b, row->exits, row->rotation);
    place_gimmicks(b, number, model);
}

/* The search does not stop at a match: with two rows for the same exits, the room is furnished twice. */
bool eep_hack_furnish_room(dungeon_builder *b, int number)
{
    const room_plan *plan = &b->rooms[number];
    unsigned exits = plan->connections | (number == b->floor->up ? STAIRS_UP : 0) |
                     (number == b->floor->down ? STAIRS_DOWN : 0);
    const eep_hack_room_table *table = plan->size == EEP_HACK_LARGE && !is_early_server(b->input)
                                           ? &b->tables->second_large
                                           : &b->tables->rooms[plan->size];
    for (size_t i = 0; i < table->count; i++) {
        if (table->rows[i].exits != exits) {
            continue;
        }
        if (!is_drawable(table->rows[i].model_count)) {
            return is_invalid(&b->status, "a row of a room table has no models");
        }
        furnish_from_row(b, number, &table->rows[i], i);
    }
    return true;
}
