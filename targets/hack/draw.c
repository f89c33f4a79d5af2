/* Pictures of fields and dungeons, with north at the top. A snapshot may hold anything at all. */
#include "targets/hack/draw.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    CELLS = 80, /* a side of a field's heights, and of a floor's map */
    CHIPS = 40,
    PAPER = 0xFFFFFF,
    INK = 0x1F2328,
    EMPTY = 0xF0F2F4,
    PALE = 0xE8ECF0,
    MARK = 0xE0115F,
    LETTER = 6,
    LABEL = 12, /* the height of a line of text, with its gap */
};

typedef struct {
    int x, y;
} point;

static int clamp(double value, int low, int high)
{
    return value >= high ? high : value > low ? (int)value : low;
}

static int64_t int_at(const eep_snapshot *snapshot, const char *name, size_t index)
{
    return eep_field_int(eep_snapshot_find(snapshot, name), index);
}

static size_t count_of(const eep_snapshot *snapshot, const char *name)
{
    return eep_field_count(eep_snapshot_find(snapshot, name));
}

static double as_float(int64_t bits)
{
    uint32_t word = (uint32_t)bits;
    float value = 0;
    memcpy(&value, &word, sizeof value);
    return isfinite(value) ? value : 1e9;
}

static bool element_differs(const eep_field *a, const eep_field *b, size_t i)
{
    return (i < eep_field_count(a)) != (i < eep_field_count(b)) ||
           eep_field_int(a, i) != eep_field_int(b, i) ||
           strcmp(eep_field_text(a, i), eep_field_text(b, i)) != 0;
}

/* Whether the sides differ in row `i` of any of `columns`, which end with NULL. */
static bool row_differs(const eep_snapshot *const sides[2], const char *const *columns, size_t i)
{
    for (; *columns; columns++) {
        if (element_differs(eep_snapshot_find(sides[0], *columns), eep_snapshot_find(sides[1], *columns),
                            i)) {
            return true;
        }
    }
    return false;
}

/* Draws one entry of a legend, and returns where the next begins. */
static int add_key(eep_picture *picture, int x, int y, uint32_t colour, const char *name)
{
    eep_picture_box(picture, x, y - 1, 9, 9, INK);
    eep_picture_box(picture, x + 1, y, 7, 7, colour);
    eep_picture_text(picture, x + 12, y, name, INK);
    return x + 22 + LETTER * (int)strlen(name);
}

/* Fields */

enum {
    CELL = 6, /* pixels */
    CHIP = 2,
    CELL_UNITS = 600,
    MAP = CELLS * CELL,
    GRIDS_TOP = MAP + 2 * LABEL + LABEL + 4,
    GRID_PITCH = 100,
    COVER_GRID = 4, /* it follows the four that the game has */
};

static const char *const grids[] = {"check", "check2", "check3", "mnt"};

static const struct {
    const char *name;
    int kind, radius;
    uint32_t colour;
} object_kinds[] = {
    {"entrance", 0, 7, 0x9B30D9}, {"lake", 7, 8, 0x2F81F7}, {"key", 1, 3, 0xFFD21F},
    {"sub", 2, 3, 0xFF8A3D},      {"base", 3, 2, PALE},     {"tree", 4, 2, 0x0B4F26},
};

/* The columns of the two tables of objects; each begins with the place and the kind. */
static const char *const object_tables[][8] = {
    {"scenery.cell_x", "scenery.cell_y", "scenery.kind", "scenery.row", "scenery.z", "scenery.chip_x",
     "scenery.chip_y"},
    {"objects.cell_x", "objects.cell_y", "objects.kind", "objects.row", "objects.z"},
};

static double height_at(const eep_field *heights, int x, int y)
{
    return as_float(eep_field_int(heights, (size_t)CELLS * clamp(x, 0, CELLS - 1) + clamp(y, 0, CELLS - 1)));
}

/* A band of colour for every 64 units, which is the range of the noise, lit from the north-west. */
static uint32_t ground_colour(const eep_field *heights, int x, int y)
{
    static const uint32_t bands[] = {0x6FA85C, 0x84B262, 0x9BBC68, 0xB3C570, 0xC9C878, 0xD3BF74, 0xCDAD69,
                                     0xC39A60, 0xB7875C, 0xB58C70, 0xC4A999, 0xD9CBC3, 0xEFEAE7};
    double height = height_at(heights, x, y);
    uint32_t band = height == 0 ? 0x5C9459 : bands[clamp(height / 64, 0, EEP_COUNT(bands) - 1)];
    double slope = height_at(heights, x + 1, y + 1) - height_at(heights, x - 1, y - 1);
    double light = 1 + 0.1 * clamp(trunc(slope / 64), -3, 2);
    uint32_t colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        colour |= (uint32_t)clamp((band >> shift & 0xFF) * light, 0, 0xFF) << shift;
    }
    return colour;
}

static point map_point(double cell_x, double cell_y)
{
    return (point){clamp(cell_x * CELL, 0, MAP), clamp(cell_y * CELL, 0, MAP)};
}

static point object_point(const eep_snapshot *snapshot, const char *const *table, size_t i)
{
    return map_point((double)int_at(snapshot, table[0], i), (double)int_at(snapshot, table[1], i));
}

static point start_point(const eep_snapshot *snapshot)
{
    return map_point(as_float(int_at(snapshot, "start", 0)) / CELL_UNITS,
                     as_float(int_at(snapshot, "start", 1)) / CELL_UNITS);
}

static void draw_objects(const eep_snapshot *snapshot, const char *const *table, eep_picture *picture)
{
    for (size_t i = 0; i < count_of(snapshot, table[2]); i++) {
        int radius = 3;
        uint32_t colour = INK;
        for (size_t k = 0; k < EEP_COUNT(object_kinds); k++) {
            if (object_kinds[k].kind == int_at(snapshot, table[2], i)) {
                radius = object_kinds[k].radius;
                colour = object_kinds[k].colour;
            }
        }
        point at = object_point(snapshot, table, i);
        eep_picture_dot(picture, at.x, at.y, radius + 1, INK);
        eep_picture_dot(picture, at.x, at.y, radius, colour);
    }
}

static void draw_start(eep_picture *picture, point at, uint32_t colour)
{
    eep_picture_box(picture, at.x - 6, at.y - 6, 13, 13, colour);
    eep_picture_text(picture, at.x - 2, at.y - 3, "S", PALE);
}

static void paint_cell(eep_picture *picture, int i, uint32_t colour)
{
    eep_picture_box(picture, i / CELLS * CELL, i % CELLS * CELL, CELL, CELL, colour);
}

static void paint_chip(eep_picture *picture, size_t grid, int x, int y, uint32_t colour)
{
    eep_picture_box(picture, (int)grid * GRID_PITCH + x * CHIP, GRIDS_TOP + y * CHIP, CHIP, CHIP, colour);
}

static void paint_cover(const eep_snapshot *snapshot, size_t i, eep_picture *picture, uint32_t colour)
{
    paint_chip(picture, COVER_GRID, clamp((double)int_at(snapshot, "covers.chip_x", i), 0, CHIPS - 1),
               clamp((double)int_at(snapshot, "covers.chip_y", i), 0, CHIPS - 1), colour);
}

static void draw_grids(const eep_snapshot *snapshot, eep_picture *picture)
{
    for (size_t grid = 0; grid <= COVER_GRID; grid++) {
        int left = (int)grid * GRID_PITCH;
        eep_picture_text(picture, left, GRIDS_TOP - LABEL, grid == COVER_GRID ? "covers" : grids[grid], INK);
        eep_picture_box(picture, left, GRIDS_TOP, CHIPS * CHIP, CHIPS * CHIP, EMPTY);
    }
    for (size_t grid = 0; grid < EEP_COUNT(grids); grid++) {
        const eep_field *chips = eep_snapshot_find(snapshot, grids[grid]);
        for (int i = 0; i < CHIPS * CHIPS; i++) {
            if (eep_field_int(chips, (size_t)i)) {
                paint_chip(picture, grid, i / CHIPS, i % CHIPS, 0x3D5A80);
            }
        }
    }
    for (size_t i = 0; i < count_of(snapshot, "covers.chip_x"); i++) {
        paint_cover(snapshot, i, picture, 0x9BBC68);
    }
}

void eep_hack_draw_field(const eep_case *params, const eep_snapshot *snapshot, eep_picture *picture)
{
    (void)params;
    eep_picture_begin(picture, MAP, GRIDS_TOP + CHIPS * CHIP, PAPER);
    const eep_field *heights = eep_snapshot_find(snapshot, "heights");
    for (int i = 0; i < CELLS * CELLS && (size_t)i < eep_field_count(heights); i++) {
        paint_cell(picture, i, ground_colour(heights, i / CELLS, i % CELLS));
    }
    for (size_t table = 0; table < EEP_COUNT(object_tables); table++) {
        draw_objects(snapshot, object_tables[table], picture);
    }
    if (count_of(snapshot, "start")) {
        draw_start(picture, start_point(snapshot), INK);
    }
    int x = 0;
    for (size_t k = 0; k < EEP_COUNT(object_kinds); k++) {
        x = add_key(picture, x, MAP + LABEL - 2, object_kinds[k].colour, object_kinds[k].name);
    }
    draw_start(picture, (point){x + 6, MAP + LABEL + 1}, INK);
    eep_picture_text(picture, x + 16, MAP + LABEL - 2, "start", INK);
    draw_grids(snapshot, picture);
}

/* Whether the other side has the same row anywhere, so that one more object does not mark all after it. */
static bool has_twin(const eep_snapshot *side, size_t i, const eep_snapshot *other, const char *const *table)
{
    for (size_t j = 0; j < count_of(other, table[0]) && j < (size_t)CHIPS * CHIPS; j++) {
        const char *const *column = table;
        while (*column && int_at(side, *column, i) == int_at(other, *column, j)) {
            column++;
        }
        if (!*column) {
            return true;
        }
    }
    return false;
}

static void mark_objects(const eep_snapshot *const sides[2], const char *const *table, eep_picture *picture)
{
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < count_of(sides[side], table[0]) && i < (size_t)CHIPS * CHIPS; i++) {
            if (row_differs(sides, table, i) && !has_twin(sides[side], i, sides[!side], table)) {
                point at = object_point(sides[side], table, i);
                eep_picture_dot(picture, at.x, at.y, 4, MARK);
            }
        }
    }
}

void eep_hack_mark_field(const eep_snapshot *original, const eep_snapshot *port, eep_picture *picture)
{
    static const char *const covers[] = {"covers.chip_x", "covers.chip_y", "covers.quadrant", "covers.mesh",
                                         NULL};
    const eep_snapshot *const sides[] = {original, port};
    for (int i = 0; i < CELLS * CELLS; i++) {
        if (row_differs(sides, (const char *[]){"heights", NULL}, (size_t)i)) {
            paint_cell(picture, i, MARK);
        }
    }
    for (size_t grid = 0; grid < EEP_COUNT(grids); grid++) {
        for (int i = 0; i < CHIPS * CHIPS; i++) {
            if (row_differs(sides, (const char *[]){grids[grid], NULL}, (size_t)i)) {
                paint_chip(picture, grid, i / CHIPS, i % CHIPS, MARK);
            }
        }
    }
    for (size_t i = 0; i < count_of(original, covers[0]); i++) {
        if (row_differs(sides, covers, i)) {
            paint_cover(original, i, picture, MARK);
        }
    }
    for (size_t table = 0; table < EEP_COUNT(object_tables); table++) {
        mark_objects(sides, object_tables[table], picture);
    }
    const char *const start[] = {"start", NULL};
    if (row_differs(sides, start, 0) || row_differs(sides, start, 1)) {
        draw_start(picture, start_point(original), MARK);
    }
}

/* Dungeons */

enum {
    TILE = 4, /* pixels */
    FLOOR = CELLS * TILE,
    FLOOR_GAP = 8,
    FLOORS_ACROSS = 5,
    MOST_FLOORS = 25,
    NO_ROOM = 15, /* and the number of slots for rooms on a floor */
    FLOORS_TOP = 2 * LABEL + 10,
    GIMMICK = 4, /* pixels, with its gap */
    GIMMICKS_ACROSS = 4,
    MOST_GIMMICKS = 12,
    ROOM = 0xC9D4E0,
    WALL = 0x3D5A80,
    DOOR = 0xFF8A3D,
    UP = 0x7BD389,
    DOWN = 0x79B8FF,
    STATUE = 0xFFD21F,
};

/* By the names of the dummy objects that they come from. */
static const struct {
    const char *name;
    int last_kind;
    uint32_t colour;
} gimmick_kinds[] = {{"ppi", 0, 0xC2410C}, {"ppm", 1, 0x9B30D9}, {"ppg", 2, 0x0969DA}, {"ps", 6, 0x1A7F37}};

static point floor_corner(size_t floor)
{
    return (point){(int)(floor % FLOORS_ACROSS) * (FLOOR + FLOOR_GAP),
                   FLOORS_TOP + LABEL + (int)(floor / FLOORS_ACROSS) * (FLOOR + FLOOR_GAP + LABEL)};
}

static point tile_corner(size_t floor, int x, int y)
{
    point corner = floor_corner(floor);
    return (point){corner.x + x * TILE, corner.y + y * TILE};
}

static size_t cell_index(size_t floor, int x, int y)
{
    return (floor * CELLS + (size_t)x) * CELLS + (size_t)y;
}

static int64_t room_at(const eep_field *rooms, size_t floor, int x, int y)
{
    bool inside =
        x >= 0 && x < CELLS && y >= 0 && y < CELLS && cell_index(floor, x, y) < eep_field_count(rooms);
    return inside ? eep_field_int(rooms, cell_index(floor, x, y)) : NO_ROOM;
}

/* A story dungeon ends with floors that are empty, and those are left out. */
static size_t floors_in_use(const eep_field *rooms)
{
    size_t floors = 1;
    for (size_t i = 0; i < eep_field_count(rooms) && i < cell_index(MOST_FLOORS, 0, 0); i++) {
        floors = eep_field_int(rooms, i) != NO_ROOM ? i / cell_index(1, 0, 0) + 1 : floors;
    }
    return floors;
}

typedef struct {
    const eep_field *rooms, *doors;
    size_t floor;
    int64_t up, down, statue; /* rooms, or NO_ROOM */
} floor_plan;

static floor_plan plan_of(const eep_snapshot *snapshot, size_t floor)
{
    bool has_statue = int_at(snapshot, "statue.flag", 0) || int_at(snapshot, "statue.lake_flag", 0);
    return (floor_plan){
        .rooms = eep_snapshot_find(snapshot, "map.room"),
        .doors = eep_snapshot_find(snapshot, "map.door"),
        .floor = floor,
        .up = floor < count_of(snapshot, "stairs.up") ? int_at(snapshot, "stairs.up", floor) : NO_ROOM,
        .down = floor < count_of(snapshot, "stairs.down") ? int_at(snapshot, "stairs.down", floor) : NO_ROOM,
        .statue = has_statue && int_at(snapshot, "statue.floor", 0) == (int64_t)floor
                      ? int_at(snapshot, "statue.room", 0)
                      : NO_ROOM,
    };
}

static void draw_tile(const floor_plan *plan, int x, int y, eep_picture *picture)
{
    int64_t room = room_at(plan->rooms, plan->floor, x, y);
    point at = tile_corner(plan->floor, x, y);
    if (eep_field_int(plan->doors, cell_index(plan->floor, x, y))) {
        eep_picture_box(picture, at.x, at.y, TILE, TILE, DOOR);
    } else if (room != NO_ROOM) {
        int west = room_at(plan->rooms, plan->floor, x - 1, y) != room;
        int east = room_at(plan->rooms, plan->floor, x + 1, y) != room;
        int north = room_at(plan->rooms, plan->floor, x, y - 1) != room;
        int south = room_at(plan->rooms, plan->floor, x, y + 1) != room;
        uint32_t colour = room == plan->down     ? DOWN
                          : room == plan->up     ? UP
                          : room == plan->statue ? STATUE
                                                 : ROOM;
        eep_picture_box(picture, at.x, at.y, TILE, TILE, WALL);
        eep_picture_box(picture, at.x + west, at.y + north, TILE - west - east, TILE - north - south, colour);
    }
}

static bool find_middle(const eep_field *rooms, size_t floor, int room, point *middle)
{
    int cells = 0;
    point sum = {0};
    for (int i = 0; i < CELLS * CELLS; i++) {
        if (room_at(rooms, floor, i / CELLS, i % CELLS) == room) {
            point at = tile_corner(floor, i / CELLS, i % CELLS);
            sum = (point){sum.x + at.x + TILE / 2, sum.y + at.y + TILE / 2};
            cells++;
        }
    }
    *middle = cells ? (point){sum.x / cells, sum.y / cells} : sum;
    return cells;
}

/* Writes a room's number, on a patch of `colour` unless that is 0. */
static void label_room(point middle, int room, uint32_t colour, eep_picture *picture)
{
    char number[8];
    int width = LETTER * snprintf(number, sizeof number, "%d", room);
    point at = {middle.x - width / 2, middle.y - 8};
    if (colour) {
        eep_picture_box(picture, at.x - 3, at.y - 3, width + 5, 13, colour);
    }
    eep_picture_text(picture, at.x, at.y, number, colour ? PAPER : INK);
}

/* A snapshot has only their rooms, so they stand in rows under the number. */
static void draw_gimmicks(const eep_snapshot *snapshot, size_t floor, int room, point middle,
                          eep_picture *picture)
{
    const eep_field *floors = eep_snapshot_find(snapshot, "gimmicks.floor");
    int drawn = 0;
    for (size_t i = 0; i < eep_field_count(floors) && drawn < MOST_GIMMICKS; i++) {
        if (eep_field_int(floors, i) != (int64_t)floor || int_at(snapshot, "gimmicks.room", i) != room) {
            continue;
        }
        size_t k = 0;
        while (k + 1 < EEP_COUNT(gimmick_kinds) &&
               gimmick_kinds[k].last_kind < int_at(snapshot, "gimmicks.kind", i)) {
            k++;
        }
        eep_picture_box(picture, middle.x + (drawn % GIMMICKS_ACROSS - GIMMICKS_ACROSS / 2) * GIMMICK,
                        middle.y + drawn / GIMMICKS_ACROSS * GIMMICK, GIMMICK - 1, GIMMICK - 1,
                        gimmick_kinds[k].colour);
        drawn++;
    }
}

static void draw_floor(const eep_snapshot *snapshot, size_t floor, eep_picture *picture)
{
    char title[32];
    point corner = floor_corner(floor);
    floor_plan plan = plan_of(snapshot, floor);
    snprintf(title, sizeof title, "floor %zu", floor);
    eep_picture_text(picture, corner.x, corner.y - LABEL + 1, title, INK);
    eep_picture_box(picture, corner.x, corner.y, FLOOR, FLOOR, EMPTY);
    for (int i = 0; i < CELLS * CELLS; i++) {
        draw_tile(&plan, i / CELLS, i % CELLS, picture);
    }
    for (int room = 0; room < NO_ROOM; room++) {
        point middle;
        if (find_middle(plan.rooms, floor, room, &middle)) {
            label_room(middle, room, 0, picture);
            draw_gimmicks(snapshot, floor, room, middle, picture);
        }
    }
}

void eep_hack_draw_dungeon(const eep_case *params, const eep_snapshot *snapshot, eep_picture *picture)
{
    (void)params;
    size_t floors = floors_in_use(eep_snapshot_find(snapshot, "map.room"));
    int width = floor_corner(floors < FLOORS_ACROSS ? floors - 1 : FLOORS_ACROSS - 1).x + FLOOR;
    eep_picture_begin(picture, width, floor_corner(floors - 1).y + FLOOR, PAPER);
    int x = add_key(picture, 0, 3, DOOR, "door");
    if (count_of(snapshot, "stairs.up")) {
        x = add_key(picture, x, 3, UP, "stairs up");
        x = add_key(picture, x, 3, DOWN, "stairs down");
        add_key(picture, x, 3, STATUE, "statue");
        eep_picture_text(picture, 0, 5 + LABEL, "gimmicks:", INK);
        x = 10 * LETTER;
        for (size_t k = 0; k < EEP_COUNT(gimmick_kinds); k++) {
            x = add_key(picture, x, 5 + LABEL, gimmick_kinds[k].colour, gimmick_kinds[k].name);
        }
    }
    for (size_t floor = 0; floor < floors; floor++) {
        draw_floor(snapshot, floor, picture);
    }
}

/* The gimmicks of one room, boiled down to a number that changes with their kinds and order. */
static uint64_t gimmicks_of(const eep_snapshot *snapshot, size_t floor, int room)
{
    const eep_field *floors = eep_snapshot_find(snapshot, "gimmicks.floor");
    const eep_field *rooms = eep_snapshot_find(snapshot, "gimmicks.room");
    uint64_t sum = 0;
    for (size_t i = 0; i < eep_field_count(floors); i++) {
        if (eep_field_int(floors, i) == (int64_t)floor && eep_field_int(rooms, i) == room) {
            sum = sum * 31 + (uint64_t)int_at(snapshot, "gimmicks.kind", i) + 1;
        }
    }
    return sum;
}

static bool room_differs(const eep_snapshot *const sides[2], const floor_plan *plan, int room)
{
    static const char *const columns[] = {
        "rooms.row", "rooms.variant",      "rooms.size",         "rooms.rotation", "rooms.x",
        "rooms.y",   "rooms.minimap_size", "rooms.minimap_code", "rooms.model",    NULL};
    static const char *const up[] = {"stairs.up", "stairs.up_facing", NULL};
    static const char *const down[] = {"stairs.down", "stairs.down_facing", NULL};
    size_t floor = plan->floor;
    return row_differs(sides, columns, floor * NO_ROOM + (size_t)room) ||
           gimmicks_of(sides[0], floor, room) != gimmicks_of(sides[1], floor, room) ||
           (room == plan->up && row_differs(sides, up, floor)) ||
           (room == plan->down && row_differs(sides, down, floor));
}

void eep_hack_mark_dungeon(const eep_snapshot *original, const eep_snapshot *port, eep_picture *picture)
{
    static const char *const maps[] = {"map.door", "map.next", "map.room", NULL};
    const eep_snapshot *const sides[] = {original, port};
    size_t floors = floors_in_use(eep_snapshot_find(original, "map.room"));
    for (size_t floor = 0; floor < floors; floor++) {
        floor_plan plan = plan_of(original, floor);
        for (int i = 0; i < CELLS * CELLS; i++) {
            if (row_differs(sides, maps, cell_index(floor, i / CELLS, i % CELLS))) {
                point at = tile_corner(floor, i / CELLS, i % CELLS);
                eep_picture_box(picture, at.x, at.y, TILE, TILE, MARK);
            }
        }
        for (int room = 0; room < NO_ROOM; room++) {
            point middle;
            if (room_differs(sides, &plan, room) && find_middle(plan.rooms, floor, room, &middle)) {
                label_room(middle, room, MARK, picture);
            }
        }
    }
}
