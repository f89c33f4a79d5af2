/* The order in which a field is built, from the weather to the player's start. */
#include "world.h"

typedef struct {
    int key, sub, base, tree;
} Counts;

/* Made on the heap by World_Init, and needed by World_Generate. */
static Sky *first_sky;

static Stream *open_scene(int type)
{
    _Alignas(16) char name[16];
    const char letter[] = {'a' + type, '\0'};
    return Stream_Find(append_text(copy_text(name, "field_"), letter));
}

static int weather_particles(int type, int weather)
{
    int drifting = type == 2 || type == 3 || type == 5 || type == 6 ? 21 : 0;
    if (type == 5 || type == 6) {
        return drifting + (weather >= 4 ? 1600 : 700);
    }
    return drifting + (type == 0 ? 112 : 0);
}

void World_Init(World *world)
{
    world->stream = open_scene(world->type);
    int count = world->sky->particles = weather_particles(world->type, world->weather);
    int *delays = operator_new_array(count * sizeof *delays);
    for (int i = 0; i < count; i++) {
        delays[i] = ccSys->frame + fieldrand(60);
    }
    Effect_Init(delays, Stream_GetChunk(world->stream, "EFF_weather", 0), count);
    operator_delete_array(delays);

    first_sky = operator_new(sizeof *first_sky);
    first_sky->particles = count + 1;
    world->left_by_init = world->field->left_by_init = worldman->left_by_init = game->left_by_init = 1;
}

static void clear_story_start(Field *field)
{
    const Site around = {19, 19, 3, 3};
    SetChips(field->occupied, &around);
    SetChips(field->hilly, &around);
    Field_Level(field, 20, 20, 3, 3);
}

INLINE void make_hills(World *world, int ground)
{
    static const int small_hills[] = {3, 5, 8};
    for (bool placed = false; !placed;) {
        placed = World_MakeHill(world, fieldrand(10) + 20);
    }
    for (int placed = 0; placed < small_hills[ground];) {
        placed += World_MakeHill(world, fieldrand(10) + 10);
    }
}

static bool has_entrance(int event)
{
    return !(event == 28 || (event >= 39 && event <= 42) || (event >= 53 && event <= 57) ||
             (event >= 78 && event <= 82) || (event >= 109 && event <= 113));
}

static bool has_lake(int type)
{
    return type == 2 || type == 3 || type >= 8;
}

static void scatter_objects(World *world, int density)
{
    /* 0.8, 0.9 and 1, in hexadecimal because the compiler truncates decimal constants for this processor. */
    static const float shares[] = {0x1.99999ap-1f, 0x1.ccccccp-1f, 1};
    Counts most = world->type == 7 ? (Counts){10, 30, 11, 17} : (Counts){20, 30, 35, 35};
    if (world->type == 1) {
        most.tree = 5;
    }
    World_SetKeyObject(world, (int)mul(most.key, shares[density]));
    World_SetSubObject(world, (int)mul(most.sub, shares[density]));
    World_SetBaseObject(world, (int)mul(most.base, shares[density]));
    World_SetTreeObject(world, (int)mul(most.tree, shares[density]));
}

static void light_field(World *world)
{
    Anm *sky = Anm_Construct(operator_new(sizeof(Anm)));
    Anm_Set(sky, Stream_GetChunk(world->stream, "ANM_sky", 0), 0);
    Coord *sun = Anm_Find(sky, "LGT_sun", true);
    Lights_Add(cc3d->lights, sun);
    WorldMan_SetLightDirection(worldman, sun);
    cc3d->ambient = world->sky->colour;
    Environment_SetAmbient(ccSys->environment, &cc3d->ambient);
    Field_CalcQuadVertexNormal(world->field);
    Field_CalcVertexColor(world->field, &cc3d->ambient, sun);
    operator_delete(sky);
}

INLINE Vector scan_for_start(const World *world, bool away_from_entrance)
{
    for (;;) {
        for (int y = 0; y < CHIPS; y++) {
            for (int x = 0; x < CHIPS; x++) {
                const uint8_t *chip = &world->field->occupied[CHIPS * x + y];
                if (chip[0] || chip[1] || chip[CHIPS] || chip[CHIPS + 1] || fieldrand(100) < 96) {
                    continue;
                }
                Vector middle = chip_middle(x, y);
                if (!away_from_entrance || GetDistance(&middle, &world->entrance) > 7000) {
                    return middle;
                }
            }
        }
    }
}

void World_Generate(World *world)
{
    if (!worldman->outdoors) {
        return;
    }
    insist(first_sky && first_sky->particles == weather_particles(world->type, world->weather) + 1);
    insist(!(world->left_by_init | world->field->left_by_init | worldman->left_by_init | game->left_by_init));

    /* A provisional start, off the field: a harness that stops at the first call gets this one. */
    Vector start = chip_middle(-1, -1);
    WorldMan_SetStartPos(worldman, &start);

    int event = worldman->event;
    world->stream = open_scene(world->type);
    Field_MakeField(world->field);
    if (event != 0) {
        clear_story_start(world->field);
    }
    make_hills(world, worldman->area->attributes[GROUND]);
    if (has_entrance(event)) {
        World_SetDungeonEnter(world);
    }
    if (has_lake(world->type)) {
        World_SetLake(world);
    }
    Field_InitQuad(world->field);
    scatter_objects(world, worldman->area->attributes[OBJECT]);
    Field_InitQuad(world->field);
    light_field(world);
    World_SetCover(world);

    const StoryArea *story = GetEventAreaInfo(event);
    start = scan_for_start(world, story && story->protect != 0);
    if (event != 0) {
        start = story_start();
    }
    WorldMan_SetStartPos(worldman, &start);

    /* The recipe stops at the call above. A harness that runs on counts these draws too. */
    world->sky->colour.x = fieldrand(256);
    world->sky->colour.y = fieldrand(256);
}
