/* What each room becomes once the keys are placed: special dead ends, enemy gates, tiles and layouts. */
#include "port/psz/stages.h"

#include <string.h>

enum {
    BONUS_WAVE_CHANCE = 500, /* in 10,000 */
    MOST_TILES = 4,
    LAYOUTS = 4,
};

static const char *roll_special_code(psz_builder *b)
{
    static const char *const rare_rooms[EEP_PSZ_AREAS] = {"nr1", "nr1", "nr5", "nr4", "nr3", "nr6", "nr6"};
    const char *const codes[] = {rare_rooms[b->input->area - 1], "na1", "nc2", NULL};
    return codes[roll_weighted(&b->rng, 10000, b->input->rare, EEP_COUNT(b->input->rare))];
}

void eep_psz_mark_dead_ends(psz_builder *b)
{
    eep_psz_section *section = b->section;
    eep_psz_room *rooms = section->rooms;
    b->rng.stage = "dead_ends";
    const char *special = roll_special_code(b);
    for (int i = 0; i < section->room_count; i++) {
        eep_psz_room *leaf = &rooms[section->order[i]];
        if (!is_leaf(leaf) || section->order[i] == b->goal) {
            continue;
        }
        if (special && leaf->keys == 0) {
            memcpy(leaf->code, special, sizeof leaf->code);
            special = NULL;
            continue;
        }
        for (eep_psz_room *room = &rooms[leaf->parent]; door_count(room) == 2; room = &rooms[room->parent]) {
            room->bonus_wave = roll_below(&b->rng, 10000) < BONUS_WAVE_CHANCE;
        }
    }
}

/* One roll decides all of a room's doors. A leaf has none to gate, but rolls all the same. */
void eep_psz_place_enemy_gates(psz_builder *b)
{
    eep_psz_section *section = b->section;
    b->rng.stage = "enemy_gates";
    for (int i = 0; i < section->room_count; i++) {
        int number = (int)section->order[i];
        if (number == PSZ_START || number == b->goal ||
            !roll_percent(&b->rng, b->input->params[EEP_PSZ_ENEMY_GATE_PERCENT])) {
            continue;
        }
        eep_psz_room *room = &section->rooms[number];
        for (int side = 0; side < PSZ_DIRECTIONS; side++) {
            int next = (int)room->neighbours[side];
            if (next != EEP_PSZ_NO_ROOM && next != room->parent && room->doors[side] == EEP_PSZ_OPEN) {
                room->doors[side] = EEP_PSZ_ENEMY_GATE;
            }
        }
    }
}

/* By the set of doors, in which north is bit 0. */
static const struct {
    char shape;
    uint8_t orientation;
} forms[1 << PSZ_DIRECTIONS] = {
    [0x1] = {'n', 2}, [0x2] = {'n', 3}, [0x4] = {'n', 0}, [0x8] = {'n', 1}, /* the back wall */
    [0x3] = {'l', 0}, [0x6] = {'l', 1}, [0xC] = {'l', 2}, [0x9] = {'l', 3}, /* the first door, clockwise */
    [0xE] = {'t', 0}, [0xD] = {'t', 1}, [0xB] = {'t', 2}, [0x7] = {'t', 3}, /* the side without a door */
    [0x5] = {'i', 0}, [0xA] = {'i', 1}, [0xF] = {'x', 0},
};

int eep_psz_orientation(unsigned doors)
{
    return forms[doors % EEP_COUNT(forms)].orientation;
}

static unsigned doors_of(const eep_psz_room *room)
{
    unsigned doors = 0;
    for (int side = 0; side < PSZ_DIRECTIONS; side++) {
        doors |= (unsigned)(room->neighbours[side] != EEP_PSZ_NO_ROOM) << side;
    }
    return doors;
}

/* A room that is not finished has no code yet. */
static bool is_next_door(const eep_psz_section *section, const eep_psz_room *room, const char *code)
{
    for (int side = 0; side < PSZ_DIRECTIONS; side++) {
        int next = (int)room->neighbours[side];
        if (next != EEP_PSZ_NO_ROOM && memcmp(section->rooms[next].code, code, sizeof room->code) == 0) {
            return true;
        }
    }
    return false;
}

/* A shape with several tiles has more of them than doors, so the neighbours always leave one. */
static const char *roll_code(psz_builder *b, const eep_psz_room *room, char shape)
{
    static const char codes[][MOST_TILES][sizeof room->code] = {
        {"tb3", "tc3", "td1", "td2"},
        {"ib1", "ib2", "ic1", "ic3"},
        {"lb1", "lb3", "lc1", "lc2"},
        {"na1", "nb2", "nc2"},
        {"xb2"},
        {"sa1"},
        {"ga1"},
    };
    size_t row = 0;
    while (codes[row][0][0] != shape) {
        row++;
    }
    const char *unused[MOST_TILES] = {codes[row][0]};
    if (!*codes[row][1]) {
        return codes[row][0];
    }
    int count = 0;
    for (int i = 0; i < MOST_TILES && *codes[row][i]; i++) {
        if (!is_next_door(b->section, room, codes[row][i])) {
            unused[count++] = codes[row][i];
        }
    }
    return unused[roll_below(&b->rng, count)];
}

static void finish_room(psz_builder *b, int number)
{
    static const uint16_t layout_weights[][LAYOUTS] = {{50, 20, 20, 10}, {40, 20, 20, 20}, {25, 25, 25, 25}};
    psz_rng *rng = &b->rng;
    eep_psz_room *room = &b->section->rooms[number];
    unsigned doors = doors_of(room);
    char shape = number == PSZ_START ? 's' : number == b->goal ? 'g' : forms[doors].shape;

    rng->stage = "rotation";
    room->rotation = forms[doors].orientation;
    room->rotation += shape == 'x' ? roll(rng, 4) : shape == 'i' ? 2 * roll(rng, 2) : 0;

    rng->stage = "tile";
    if (!*room->code) {
        memcpy(room->code, roll_code(b, room, shape), sizeof room->code);
    }

    /* What the game does with these two is not known. */
    rng->stage = "key_ids";
    if (room->keys > 0) {
        roll(rng, 2);
        roll(rng, 2);
    }

    rng->stage = "room_seed";
    room->seed = roll(rng, UINT32_MAX);

    rng->stage = "layout";
    int band = (room->depth >= 4) + (room->depth >= 7);
    room->layout = (uint8_t)roll_weighted(rng, 100, layout_weights[band], LAYOUTS);
}

void eep_psz_finish_rooms(psz_builder *b)
{
    for (int i = 0; i < b->section->room_count; i++) {
        finish_room(b, b->section->order[i]);
    }
}

void eep_psz_label_rooms(int area, eep_psz_section *section)
{
    int left = INT8_MAX;
    int top = INT8_MAX;
    for (int i = 0; i < section->room_count; i++) {
        left = smaller(left, section->rooms[i].x);
        top = smaller(top, section->rooms[i].y);
    }
    const char prefix[] = {'s', '0', (char)('0' + area), section->letter, '_'};
    for (eep_psz_room *room = section->rooms; room < section->rooms + section->room_count; room++) {
        room->x = (int8_t)(room->x - left);
        room->y = (int8_t)(room->y - top);
        memcpy(room->name, prefix, sizeof prefix);
        memcpy(room->name + sizeof prefix, room->code, sizeof room->code);

        int row = room->y + 1;
        char *cell = room->cell;
        *cell++ = (char)('A' + room->x);
        if (row >= 10) {
            *cell++ = (char)('0' + row / 10);
        }
        *cell = (char)('0' + row % 10);
    }
}
