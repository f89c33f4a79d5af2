/* Growing the tree of rooms, and choosing its goal. */
#include "port/psz/stages.h"

#include <string.h>

enum {
    GRID_WIDTH = 7,
    GRID_HEIGHT = 10,
    START_COLUMN = 3,
    FALLBACK_ROOMS = 10,
    MOST_BRANCHES = 8,
    DOUBLE_BRANCH_PERCENT = 30,
    GOAL_DEPTH = 4,
};

typedef struct {
    psz_rng *rng;
    eep_psz_section *section;
    int branches;  /* still to be made */
    int straights; /* rooms that may still have a single child */
    bool used[GRID_WIDTH][GRID_HEIGHT];
    int8_t open[EEP_PSZ_MAX_ROOMS]; /* rooms that have not had their turn to grow */
    int open_count;
} growth;

int eep_psz_add_room(eep_psz_section *section, int parent, int side)
{
    int number = section->room_count++;
    eep_psz_room *room = &section->rooms[number];
    *room = (eep_psz_room){.parent = (int8_t)parent};
    memset(room->neighbours, EEP_PSZ_NO_ROOM, sizeof room->neighbours);
    section->order[number] = (int8_t)number;
    if (parent != EEP_PSZ_NO_ROOM) {
        eep_psz_room *from = &section->rooms[parent];
        from->neighbours[side] = (int8_t)number;
        room->neighbours[opposite(side)] = (int8_t)parent;
        room->x = (int8_t)(from->x + step_x(side));
        room->y = (int8_t)(from->y + step_y(side));
        room->depth = from->depth + 1;
    }
    return number;
}

static int rooms_missing(const growth *g)
{
    return g->section->rooms_wanted - g->section->room_count;
}

static bool place(growth *g, int parent, int side)
{
    int x = g->section->rooms[parent].x + step_x(side);
    int y = g->section->rooms[parent].y + step_y(side);
    if (x < 0 || x >= GRID_WIDTH || y < 0 || y >= GRID_HEIGHT || g->used[x][y]) {
        return false;
    }
    g->used[x][y] = true;
    g->open[g->open_count++] = (int8_t)eep_psz_add_room(g->section, parent, side);
    return true;
}

/* How many children the next room should have beyond its first. */
static int roll_extra_children(growth *g)
{
    int total = g->branches + g->straights;
    if (total == 0 || roll_below(g->rng, total) >= g->branches) {
        return 0;
    }
    if (2 * g->branches >= rooms_missing(g)) {
        return smaller(g->branches, 2);
    }
    return g->branches >= 2 && roll_percent(g->rng, DOUBLE_BRANCH_PERCENT) ? 2 : 1;
}

static int spawn(growth *g, int room, int wanted)
{
    int8_t sides[PSZ_DIRECTIONS] = {0, 1, 2, 3};
    shuffle(g->rng, sides, PSZ_DIRECTIONS);
    int placed = 0;
    for (int i = PSZ_DIRECTIONS - 1; i >= 0 && placed < wanted && rooms_missing(g) > 0; i--) {
        placed += place(g, room, sides[i]);
    }
    return placed;
}

static void spend(growth *g, int branches)
{
    if (branches == 0) {
        g->straights -= g->straights > 0;
    } else if (branches <= g->branches) {
        g->branches -= branches;
    }
}

/* The shuffle comes before the test, so a finished tree costs one more. */
static void grow(growth *g)
{
    while (g->open_count > 0) {
        shuffle(g->rng, g->open, g->open_count);
        int room = (int)g->open[--g->open_count];
        if (rooms_missing(g) == 0) {
            return;
        }
        int placed = spawn(g, room, roll_extra_children(g) + 1);
        if (placed > 0) {
            spend(g, placed - 1);
        }
    }
}

/* Every tip is boxed in, so an inner room gets a new branch. The game tries this only once. */
static void sprout(growth *g)
{
    eep_psz_section *section = g->section;
    shuffle(g->rng, section->order, section->room_count);
    for (int i = 0; i < section->room_count; i++) {
        int room = (int)section->order[i];
        if (room == PSZ_START || door_count(&section->rooms[room]) == PSZ_DIRECTIONS) {
            continue;
        }
        int extra = roll_extra_children(g);
        int placed = spawn(g, room, extra > 1 ? extra : 1);
        if (placed > 0) {
            spend(g, placed);
            return;
        }
    }
}

static int roll_range(psz_rng *rng, int from, int below)
{
    return from == below ? from : from + roll_below(rng, below - from);
}

static void roll_size(growth *g, const int16_t *params)
{
    int from = params[EEP_PSZ_ROOMS_FROM];
    int below = params[EEP_PSZ_ROOMS_BELOW];
    bool sane = from >= 2 && from <= below && below <= EEP_PSZ_MAX_ROOMS;
    g->section->rooms_wanted = sane ? roll_range(g->rng, from, below) : FALLBACK_ROOMS;

    from = params[EEP_PSZ_BRANCHES_FROM];
    below = params[EEP_PSZ_BRANCHES_BELOW];
    sane = from >= 0 && from <= below && below <= MOST_BRANCHES;
    g->branches = sane ? roll_range(g->rng, from, below) : 0;

    int straights = g->section->rooms_wanted - 2 * g->branches - 1;
    g->straights = straights > 0 ? straights : 0;
}

void eep_psz_grow_tree(psz_builder *b)
{
    growth g = {.rng = &b->rng, .section = b->section};
    b->rng.stage = "size";
    roll_size(&g, b->input->params);

    eep_psz_room *start = &b->section->rooms[eep_psz_add_room(b->section, EEP_PSZ_NO_ROOM, 0)];
    start->x = START_COLUMN;
    start->y = (int8_t)(GRID_HEIGHT - 1 - b->input->params[EEP_PSZ_START_ROW]);
    g.used[start->x][start->y] = true;
    place(&g, PSZ_START, 0);

    b->rng.stage = "grow";
    grow(&g);
    if (rooms_missing(&g) > 0) {
        b->rng.stage = "regrow";
        sprout(&g);
        grow(&g);
    }
}

void eep_psz_choose_goal(psz_builder *b)
{
    const eep_psz_section *section = b->section;
    const eep_psz_room *rooms = section->rooms;
    int8_t candidates[EEP_PSZ_MAX_ROOMS];
    int count = 0;
    int deepest = PSZ_START;
    for (int i = 0; i < section->room_count; i++) {
        int room = (int)section->order[i];
        if (is_leaf(&rooms[room]) && rooms[room].depth >= GOAL_DEPTH) {
            candidates[count++] = (int8_t)room;
        }
        deepest = rooms[room].depth > rooms[deepest].depth ? room : deepest;
    }

    b->rng.stage = "goal";
    if (count == 0) {
        b->goal = deepest;
    } else if (b->input->params[EEP_PSZ_GOAL_MODE] == 0) {
        b->goal = (int)candidates[roll_below(&b->rng, count)];
    } else {
        shuffle(&b->rng, candidates, count);
        b->goal = (int)candidates[0];
        for (int i = 1; i < count; i++) {
            b->goal = rooms[candidates[i]].y < rooms[b->goal].y ? candidates[i] : b->goal;
        }
    }
}
