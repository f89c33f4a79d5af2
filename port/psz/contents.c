/* What is in a room: its objects, traps and waves. */
#include "port/psz/stages.h"

#include <stdlib.h>
#include <string.h>

/* The groups of each layout. The game has a fifth, 0x30, that no free field uses. */
static const uint8_t masks[] = {0x21, 0x23, 0x25, 0x28};

static int compare_name(const void *name, const void *tile)
{
    return strcmp(name, ((const eep_psz_tile *)tile)->name);
}

static const eep_psz_tile *find_tile(const eep_psz_tables *tables, const eep_psz_room *room)
{
    static const eep_psz_tile unknown = {0};
    if (!tables || tables->count == 0) {
        return &unknown;
    }
    const eep_psz_tile *tile = bsearch(room->name, tables->tiles, tables->count, sizeof *tile, compare_name);
    tile = tile ? tile : bsearch(room->code, tables->tiles, tables->count, sizeof *tile, compare_name);
    return tile ? tile : &unknown;
}

static int group_size(const eep_psz_tile *tile, int group)
{
    size_t count = tile->groups[group].count;
    return count < EEP_PSZ_MAX_OBJECTS ? (int)count : EEP_PSZ_MAX_OBJECTS;
}

static bool is_eligible(const eep_psz_tile *tile, uint8_t mask)
{
    for (int group = 0; group < EEP_PSZ_TRAP_GROUP; group++) {
        if (mask >> group & 1 && group_size(tile, group) == 0) {
            return false;
        }
    }
    return true;
}

static uint8_t choose_mask(const eep_psz_tile *tile, int layout)
{
    if (is_eligible(tile, masks[layout])) {
        return masks[layout];
    }
    size_t highest = EEP_COUNT(masks) - 1;
    while (highest > 0 && !is_eligible(tile, masks[highest])) {
        highest--;
    }
    return masks[highest];
}

static void add_object(eep_psz_room *room, const eep_psz_tile *tile, int group, int index)
{
    if (room->object_count < EEP_PSZ_MAX_OBJECTS) {
        room->objects[room->object_count].group = (uint8_t)group;
        room->objects[room->object_count].index = (uint8_t)index;
        room->objects[room->object_count++].record = &tile->groups[group].records[index];
    }
}

static void add_traps(eep_psz_room *room, const eep_psz_tile *tile, const eep_psz_observer *observer)
{
    static const uint16_t count_weights[] = {40, 20, 20, 20};
    int size = group_size(tile, EEP_PSZ_TRAP_GROUP);
    psz_rng rng = {room->seed, observer, "traps"};
    int count = size ? roll_weighted(&rng, 100, count_weights, EEP_COUNT(count_weights)) : 0;
    if (count == 0) {
        return;
    }
    int8_t indices[EEP_PSZ_MAX_OBJECTS];
    for (int i = 0; i < size; i++) {
        indices[i] = (int8_t)i;
    }
    shuffle(&rng, indices, size);
    for (int i = 0; i < count && i < size; i++) {
        add_object(room, tile, EEP_PSZ_TRAP_GROUP, indices[i]);
    }
}

static const char *roll_template(psz_rng *rng, const eep_psz_tile *tile)
{
    uint32_t total = 0;
    for (size_t i = 0; i < tile->template_count; i++) {
        total += tile->templates[i].weight;
    }
    if (total == 0) {
        return "";
    }
    const eep_psz_template *chosen = tile->templates;
    for (uint32_t rest = roll(rng, total); rest >= chosen->weight; chosen++) {
        rest -= chosen->weight;
    }
    return chosen->name;
}

/* Which stream the game uses here is not known. Ours has the room's seed in both halves of its state, which
 * keeps it from following the traps'. The weights are how often captured rooms had 1, 2 and 3 waves. */
static void add_waves(eep_psz_room *room, const eep_psz_tile *tile, const eep_psz_observer *observer)
{
    static const uint16_t seen[EEP_PSZ_MAX_WAVES] = {98, 348, 33};
    psz_rng rng = {(uint64_t)room->seed << 32 | room->seed, observer, "waves"};
    int count = tile->min_waves
                    ? tile->min_waves + roll_below(&rng, tile->max_waves - tile->min_waves + 1)
                    : 1 + roll_weighted(&rng, seen[0] + seen[1] + seen[2], seen, EEP_PSZ_MAX_WAVES);
    while (room->wave_count < smaller(count, EEP_PSZ_MAX_WAVES)) {
        room->waves[room->wave_count++] = roll_template(&rng, tile);
    }
}

void eep_psz_furnish(const eep_psz_tables *tables, const eep_psz_observer *observer, eep_psz_section *section)
{
    for (eep_psz_room *room = section->rooms; room < section->rooms + section->room_count; room++) {
        const eep_psz_tile *tile = find_tile(tables, room);
        room->turns = (room->rotation + PSZ_DIRECTIONS - eep_psz_orientation(tile->doors)) % PSZ_DIRECTIONS;
        room->mask = choose_mask(tile, room->layout);
        for (int group = 0; group < EEP_PSZ_TRAP_GROUP; group++) {
            for (int i = 0; room->mask >> group & 1 && i < group_size(tile, group); i++) {
                add_object(room, tile, group, i);
            }
        }
        add_traps(room, tile, observer);
        if (room->code[0] != 's' && room->code[0] != 'g') {
            add_waves(room, tile, observer);
        }
    }
}

bool eep_psz_describe_trap(const char *kind, eep_psz_difficulty difficulty, bool set_by_player,
                           eep_psz_trap *trap)
{
    static const int field_fuses[] = {[EEP_PSZ_NORMAL] = 45, [EEP_PSZ_HARD] = 30, [EEP_PSZ_VERY_HARD] = 15};
    static const struct {
        const char *kind, *effect;
        int heal_percent, player_fuse;
    } elements[] = {
        {"heat", "burn", 0, 75},
        {"ice", "freeze", 0, 75},
        {"light", "confuse", 0, 75},
        {"heal", "heal", 50, 150},
    };
    for (size_t i = 0; i < EEP_COUNT(elements) && (size_t)difficulty < EEP_COUNT(field_fuses); i++) {
        if (strcmp(kind, elements[i].kind) == 0) {
            *trap = (eep_psz_trap){.effect = elements[i].effect,
                                   .heal_percent = elements[i].heal_percent,
                                   .fuse_frames =
                                       set_by_player ? elements[i].player_fuse : field_fuses[difficulty],
                                   .arming_radius = 4.0F};
            return true;
        }
    }
    return false;
}
