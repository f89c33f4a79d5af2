/* Furnishing a room: its model, its mark on the minimap, its stairs and its gimmicks. */
#include "dungeon.h"

#define PI_BITS UINT32_C(0x40490FDB)
#define CELL_UNITS 750.0f
#define MOST_DUMMIES 64

static int minimap_code(int mask)
{
    static const uint8_t by_connections[] = {128, 2, 6, 0, 1};
    if (mask & (UP_STAIRS | DOWN_STAIRS)) {
        return mask & DOWN_STAIRS ? 4 : 3;
    }
    bool corridor = mask == (1 << NORTH | 1 << SOUTH) || mask == (1 << WEST | 1 << EAST);
    return corridor ? 5 : by_connections[count_sides(mask)];
}

/* The way opposite to a rotation by a whole number of quarter turns. */
static float facing(float rotation)
{
    if (rotation == 0) {
        return float_of(PI_BITS);
    }
    return bits_of(rotation) == PI_BITS ? 0 : -rotation;
}

static void set_stairs(Dungeon *dungeon, int mask, const Vector *position, float rotation)
{
    Vector stairs = {position->x, position->y, 0, facing(rotation)};
    if (mask & DOWN_STAIRS) {
        STAIRS(dungeon, 1) = stairs;
    }
    if (mask & UP_STAIRS) {
        if (is_lake(dungeon) && !(worldman->field_type == LAKE_FIELD_TYPE && dungeon->index == 0)) {
            stairs.w = 1;
        }
        STAIRS(dungeon, 0) = stairs;
    }
}

/* Makes this the statue room if it can be, and says whether it did. */
static bool claim_statue(Dungeon *dungeon, int floor, const Foot *room, int mask)
{
    if (room->size != MEDIUM || count_sides(mask) != 1 || (mask & ~ALL_SIDES) || dungeon->statue_flag ||
        dungeon->lake_flag || !(is_lake(dungeon) || is_last_floor(floor))) {
        return false;
    }
    *(is_lake(dungeon) ? &dungeon->lake_flag : &dungeon->statue_flag) = 1;
    dungeon->statue_floor = floor;
    dungeon->statue_room = room->number;
    return true;
}

static void load_model(Dungeon *dungeon, int floor, const Foot *room, const char *model, float rotation)
{
    int half = room->width / 2;
    Vector *position = &dungeon->positions[floor][room->number];
    *position = (Vector){mul(CELL_UNITS, room->x + half), mul(CELL_UNITS, room->y + half), 0, 1};
    dungeon->rotations[floor][room->number] = rotation;
    dungeon->small_maps[floor][3 * (room->x + half)][3 * (room->y + half)] = room->number + 1;

    Anm *anm = dungeon->anms[floor][room->number] = Anm_Construct(operator_new(sizeof(Anm)));
    Anm_Set(anm, Stream_GetChunk(dungeon->stream, model, 0), 0);
    Anm_Advance(anm, 1);
    Coord_Place(&anm->root, position, &(Vector){.z = rotation});
}

void Dungeon_MakeRoom(Dungeon *dungeon, int floor, const Foot *room, const RoomInfo *table, int rows)
{
    int number = room->number, mask = Map_Connect(&dungeon->maps[floor], room);
    mask |= number == dungeon->up_room[floor] ? UP_STAIRS : 0;
    mask |= number == dungeon->down_room[floor] ? DOWN_STAIRS : 0;
    for (int row = 0; row < rows; row++) {
        const RoomInfo *info = &table[row];
        if (info->mask != mask) {
            continue;
        }
        int variant = fieldrand(info->count);
        bool statue = claim_statue(dungeon, floor, room, mask);
        dungeon->choices[floor][number] = (Choice){row, variant, room->size, table};
        dungeon->minimaps[floor][number] = (Minimap){room->size, minimap_code(mask), 0};
        const char *model = statue ? statueModels[dungeon->type] : info->models[variant];
        load_model(dungeon, floor, room, model, info->rotation);
        set_stairs(dungeon, mask, &dungeon->positions[floor][number], info->rotation);
        if (dungeon->wants_gimmicks) {
            Dungeon_SetAllGim(dungeon, floor, number);
        }
        Dungeon_DeleteRoom(dungeon, floor, number);
    }
}

/* With the recipe's stubs in place, the position and the angles are rubbish. Nothing reads them. */
static void add_gimmick(Dungeon *dungeon, int floor, int room, int kind, Coord *dummy)
{
    Gimmick *slot = &dungeon->gimmicks[dungeon->gimmick_count];
    if (dungeon->gimmick_count == GIMMICK_SLOTS || slot->kind != FREE_SLOT) {
        return;
    }
    dungeon->gimmick_count++;
    slot->floor = floor;
    slot->room = room;
    slot->kind = kind;

    const Vector *centre = &dungeon->positions[floor][room];
    Vector inwards = {0};
    Coord_Update(dummy);
    sceVu0ApplyMatrix(&slot->position, &dummy->world, &dummy->position);
    sceVu0AddVector(&slot->position, &slot->position, centre);
    sceVu0SubVector(&inwards, centre, &slot->position);
    slot->rotation.x = float_angle(inwards.z, inwards.x);
    slot->rotation.z = dptofp(double_angle(fptodp(inwards.y), fptodp(inwards.x)));
}

void Dungeon_SetAllGim(Dungeon *dungeon, int floor, int room)
{
    /* In the order of their kinds. The last, which is not a dummy, must find nothing. */
    static const struct {
        const char *pattern, *second_pattern;
        int least_roll; /* 0 keeps every one, without a draw */
    } kinds[] = {
        {"OBJ_0ppi*", NULL, 20}, {"OBJ_0ppm*", NULL, 0},  {"OBJ_0ppg", "OBJ_o_fountain_l0_", 0},
        {"OBJ_0ps0*", NULL, 31}, {"OBJ_0ps1*", NULL, 31}, {"OBJ_0ps2*", NULL, 31},
        {"OBJ_0ps3*", NULL, 31}, {"OBJ_wall*", NULL, 0},
    };
    Anm *anm = dungeon->anms[floor][room];
    Coord_Update(Anm_Find(anm, "OBJ_floor", true));
    for (size_t kind = 0; kind < sizeof kinds / sizeof kinds[0]; kind++) {
        SearchEntry entries[MOST_DUMMIES];
        SearchResult found = {entries, 0};
        Anm_Search(anm, kinds[kind].pattern, &found);
        if (kinds[kind].second_pattern) {
            Anm_Search(anm, kinds[kind].second_pattern, &found);
        }
        for (int i = 0; i < found.count; i++) {
            if (kinds[kind].least_roll == 0 || fieldrand(100) >= kinds[kind].least_roll) {
                add_gimmick(dungeon, floor, room, kind, entries[i].coord);
            }
        }
    }
}
