/* Sets up and runs the generators as the harness would, but from inside the guest. */
#include "bench.h"
#include "dungeon.h"
#include "world.h"

#define CHECKSUM_MASK UINT32_C(0x7fffffff)

static uint32_t mix(uint32_t sum, uint32_t value)
{
    return (sum ^ value) * 16777619u + (sum >> 15);
}

static uint32_t mix_rng(uint32_t sum)
{
    return mix(mix(sum, seed), randcnt);
}

static void begin_case(uint32_t first_seed, int number)
{
    reset_heap();
    worldman = operator_new(sizeof *worldman);
    game = operator_new(sizeof *game);
    ccSys = operator_new(sizeof *ccSys);
    cc3d = operator_new(sizeof *cc3d);
    seed = first_seed + number * 2654435761u;
    randcnt = 0;
}

static uint32_t mix_placement(uint32_t sum, const Placement *at)
{
    return mix(mix(mix(mix(sum, at->kind), at->row), at->cell_x), at->cell_y);
}

static uint32_t mix_field(uint32_t sum, const World *world)
{
    for (int i = 0; i < world->object_count; i++) {
        sum = mix_placement(sum, &world->objects[i]->placement);
    }
    for (int chip = 0; chip < ALL_CHIPS; chip++) {
        if (world->scenery[chip]) {
            sum = mix_placement(sum, &world->scenery[chip]->placement);
        }
    }
    return mix_rng(sum);
}

/* Field i has the i-th of the ten types that have a field, ground i % 3 and object i / 3 % 3. */
uint32_t bench_fields(int count, uint32_t first_seed)
{
    static Field field;
    uint32_t sum = 0;
    for (int i = 0; i < count; i++) {
        begin_case(first_seed, i);
        /* Every other part of a field is written before it is read. */
        memset(field.occupied, 0, sizeof field.occupied);
        memset(field.hidden, 0, sizeof field.hidden);
        memset(field.hilly, 0, sizeof field.hilly);
        World *world = operator_new(sizeof *world);
        world->type = i % 10 + (i % 10 >= LAKE_FIELD_TYPE);
        world->sky = operator_new(sizeof *world->sky);
        world->field = &field;
        worldman->outdoors = 1;
        worldman->area = operator_new(sizeof *worldman->area);
        worldman->area->attributes[GROUND] = i % 3;
        worldman->area->attributes[OBJECT] = i / 3 % 3;
        World_Init(world);
        World_Generate(world);
        sum = mix_field(sum, world);
    }
    return sum & CHECKSUM_MASK;
}

static uint32_t mix_dungeon(uint32_t sum, const Dungeon *dungeon)
{
    for (int floor = 0; floor < worldman->levels; floor++) {
        sum = mix(sum, dungeon->down_room[floor]);
        for (int room = 0; room < ROOMS && dungeon->anms[floor][room]; room++) {
            sum = mix(mix(sum, dungeon->choices[floor][room].row), dungeon->choices[floor][room].variant);
        }
    }
    for (const Gimmick *slot = dungeon->gimmicks; slot < dungeon->gimmicks + dungeon->gimmick_count; slot++) {
        sum = mix(sum, slot->floor << 16 | slot->room << 8 | slot->kind);
    }
    return mix_rng(sum);
}

/* Dungeon i has type i % 10, 2 + i % 4 levels and 5 + i % 7 rooms, on server i % 5. */
uint32_t bench_dungeons(int count, uint32_t first_seed)
{
    static Dungeon dungeon;
    static Gimmick gimmicks[GIMMICK_SLOTS];
    uint32_t sum = 0;
    for (int i = 0; i < count; i++) {
        begin_case(first_seed, i);
        /* The maps are cleared by the generator, and the rest is read only for rooms that have a model. */
        memset(&dungeon, 0, offsetof(Dungeon, maps));
        memset(dungeon.anms, 0, sizeof dungeon.anms);
        for (int floor = 0; floor < MOST_FLOORS; floor++) {
            dungeon.up_room[floor] = dungeon.down_room[floor] = NO_ROOM;
        }
        for (int slot = 0; slot < GIMMICK_SLOTS; slot++) {
            gimmicks[slot].kind = FREE_SLOT;
        }
        dungeon.type = i % DUNGEON_TYPES;
        dungeon.stream = dungeon_scene(dungeon.type);
        dungeon.wants_gimmicks = 1;
        dungeon.gimmicks = gimmicks;
        worldman->levels = 2 + i % 4;
        worldman->rooms = 5 + i % 7;
        game->server = i % 5;
        Dungeon_Generate(&dungeon);
        sum = mix_dungeon(sum, &dungeon);
    }
    return sum & CHECKSUM_MASK;
}
