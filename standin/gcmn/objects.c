/* Everything that is put on a field: the entrance, the lake, four kinds of object and the ground cover. */
#include "world.h"

enum {
    MOST_FAILURES = 300,
    TREE_ROW_FIELD_TYPE = 1,
    FIRST_STORY_EVENT = 14,
};

static Vector site_centre(const Site *site)
{
    return (Vector){mul(CHIP_SIZE, site->x) + quotient(mul(CHIP_SIZE, site->width), 2),
                    mul(CHIP_SIZE, site->y) + quotient(mul(CHIP_SIZE, site->height), 2), 0, 1};
}

static bool is_flat_and_free(const Field *field, const Site *site)
{
    return !AnyChipSet(field->hilly, site) && !AnyChipSet(field->occupied, site);
}

static void level_and_hide(Field *field, const Site *site)
{
    Field_Level(field, site->x, site->y, 3 * site->width, 3 * site->height);
    SetChips(field->hidden, site);
}

static void add_object(World *world, const Placement *placement, const Vector *position, Chunk *chunk)
{
    Object *object = operator_new(sizeof *object);
    object->placement = *placement;
    object->position = *position;
    Clump_Init(object->clump, chunk);
    /* In a field the harness makes this constructor return null, so the count is kept at address 0x90. */
    object->anm = Anm_Construct(operator_new(sizeof(Anm)));
    object->anm->users++;
    Anm_SetFog(object->anm, 1);
    sceVu0UnitMatrix(&object->matrix);
    sceVu0TransMatrix(&object->matrix, &object->matrix, position);
    Object_HitEnable(object);
    world->objects[world->object_count++] = object;
}

/* Occupies the site and records what stands on it. */
static void place(World *world, ObjectKind kind, const ObjectTable *table, int row, const Site *site,
                  bool follows_ground)
{
    SetChips(world->field->occupied, site);
    Vector position = site_centre(site);
    if (follows_ground) {
        position.z = World_GetHeight(world, position.x, position.y);
    }
    Placement placement = {kind, row, (int)quotient(position.x, CELL_SIZE),
                           (int)quotient(position.y, CELL_SIZE)};
    Chunk *chunk = Stream_GetChunk(world->stream, table->rows[row].clump, 0);
    if (kind != KIND_BASE && kind != KIND_TREE) {
        add_object(world, &placement, &position, chunk);
        return;
    }
    Scenery *scenery = operator_new(sizeof *scenery);
    scenery->placement = placement;
    scenery->position = position;
    Clump_Init(scenery->clump, chunk);
    world->scenery[CHIPS * site->x + site->y] = scenery;
}

INLINE void draw_corner(Site *site)
{
    site->x = fieldrand(CHIPS - site->width);
    site->y = fieldrand(CHIPS - site->height);
}

/* The first story area keeps its entrance in sight of the start; the others keep it out of sight. */
static bool suits_story(const Site *site)
{
    if (game->event == 0) {
        return true;
    }
    Vector start = story_start(), centre = site_centre(site);
    return (GetDistance(&start, &centre) < 8000) == (game->event == FIRST_STORY_EVENT);
}

void World_SetDungeonEnter(World *world)
{
    const ObjectTable *table = &EnterObjTABLE[world->type];
    Site site = {.width = table->rows[0].width, .height = table->rows[0].height};
    do {
        draw_corner(&site);
    } while (!is_flat_and_free(world->field, &site) || !suits_story(&site));
    if (table->rows[0].flags & LEVELS_GROUND) {
        level_and_hide(world->field, &site);
    }
    world->entrance = site_centre(&site);
    place(world, KIND_ENTRANCE, table, 0, &site, false);
}

void World_SetLake(World *world)
{
    const ObjectTable *table = &LakeObjTABLE[world->type];
    Field *field = world->field;
    int row = fieldrand(table->count);
    Site shore = {.width = 3, .height = 3};
    do {
        draw_corner(&shore);
    } while (!is_flat_and_free(field, &shore));
    Site water = {shore.x + 1, shore.y + 1, table->rows[row].width, table->rows[row].height};
    field->hidden[CHIPS * water.x + water.y] = 1;
    Field_Level(field, shore.x, shore.y, 9, 9);
    SetChips(field->occupied, &shore);
    place(world, KIND_LAKE, table, row, &water, false);
}

static bool suits_object(const Field *field, const Site *site, int flags)
{
    if (flags & (LEVELS_GROUND | LAKE_PIECE)) {
        return is_flat_and_free(field, site);
    }
    if (flags & NEEDS_EVEN_GROUND) {
        return is_flat_and_free(field, site) && !Field_IsUneven(field, site);
    }
    return !AnyChipSet(field->occupied, site);
}

INLINE void scatter(World *world, ObjectKind kind, const ObjectTable *table, int count)
{
    int failures = 0;
    while (count-- > 0) {
        int row = fieldrand(table->count), flags = table->rows[row].flags;
        Site site = {.width = table->rows[row].width, .height = table->rows[row].height};
        for (draw_corner(&site); !suits_object(world->field, &site, flags); draw_corner(&site)) {
            if (++failures == MOST_FAILURES) {
                return;
            }
        }
        bool levels = (flags & LEVELS_GROUND) || (kind == KIND_SUB && (flags & LAKE_PIECE));
        if (levels) {
            level_and_hide(world->field, &site);
        }
        place(world, kind, table, row, &site, !levels);
    }
}

/* Rows 0 and 1 of the table begin a line of trees, rows 2 and 3 go on with it and row 4 ends it. */
INLINE void lay_tree_rows(World *world, const ObjectTable *table, int count)
{
    int failures = 0;
    while (count-- > 0) {
        Site line = {.width = fieldrand(3) + 3, .height = 1};
        for (draw_corner(&line); !is_flat_and_free(world->field, &line); draw_corner(&line)) {
            if (++failures == MOST_FAILURES) {
                return;
            }
        }
        level_and_hide(world->field, &line);
        for (int i = 0; i < line.width; i++) {
            int row = i == line.width - 1 ? 4 : fieldrand(2) + (i == 0 ? 0 : 2);
            Site piece = {line.x + i, line.y, table->rows[row].width, table->rows[row].height};
            place(world, KIND_TREE, table, row, &piece, false);
        }
    }
}

void World_SetKeyObject(World *world, int count)
{
    scatter(world, KIND_KEY, &KeyObjTABLE[world->type], count);
}

void World_SetSubObject(World *world, int count)
{
    scatter(world, KIND_SUB, &SubObjTABLE[world->type], count);
}

void World_SetBaseObject(World *world, int count)
{
    scatter(world, KIND_BASE, &BaseObjTABLE[world->type], count);
}

void World_SetTreeObject(World *world, int count)
{
    if (world->type == TREE_ROW_FIELD_TYPE) {
        lay_tree_rows(world, &TreeObjTABLE[world->type], count);
    } else {
        scatter(world, KIND_TREE, &TreeObjTABLE[world->type], count);
    }
}

/* The linker puts this section in the overlay's data part, where the game too has code. */
__attribute__((section(".text.among_data"))) void World_SetCover(World *world)
{
    const NameList *meshes = &SmallMeshName[world->type];
    Field *field = world->field;
    const uint8_t *bare = field->occupied + ALL_CHIPS;
    for (int x = 0, chip = 0; x < CHIPS; x++) {
        for (int y = 0; y < CHIPS; y++, chip++) {
            if (bare[chip] == 1 || field->hidden[chip]) {
                continue;
            }
            int quadrant = fieldrand(4);
            const char *mesh = meshes->names[fieldrand(meshes->count)];
            world->covers[chip] = operator_new(sizeof(Cover));
            Cover_SetPosition(world->covers[chip], x, y, quadrant, field, world->stream, mesh, 2);
        }
    }
}
