/* Rules about the rooms and how they are joined. */
#include "targets/psz/rules.h"

#include <string.h>

enum {
    WIDTH = 7,
    HEIGHT = 10,
};

static const int across[SIDES] = {0, 1, 0, -1};
static const int down[SIDES] = {-1, 0, 1, 0};

static int room_at(const survey *s, int x, int y)
{
    for (int i = 0; i < s->count; i++) {
        if (s->rooms[i].x == x && s->rooms[i].y == y) {
            return i;
        }
    }
    return NOWHERE;
}

bool eep_psz_check_start(const survey *s, eep_error *why)
{
    for (int i = 0; i < s->count; i++) {
        if ((s->rooms[i].code[0] == 's') != (i == 0)) {
            return eep_psz_blame(s, i, why, "is \"%.8s\"; the first room, and no other, is the start",
                                 s->rooms[i].code);
        }
    }
    const surveyed_room *start = &s->rooms[0];
    return (start->links == 1 && start->next[0] != NOWHERE && start->door[0] == 0) ||
           eep_psz_blame(s, 0, why, "should have one door, to the north and open");
}

bool eep_psz_check_tree(const survey *s, eep_error *why)
{
    if (s->stray != NOWHERE) {
        return eep_psz_blame(s, s->stray, why, "has a neighbour that is no room of the section");
    }
    int ends = 0;
    for (int i = 0; i < s->count; i++) {
        const surveyed_room *room = &s->rooms[i];
        if (room->depth == NOWHERE) {
            return eep_psz_blame(s, i, why, "is not connected to the start");
        }
        if (room_at(s, room->x, room->y) != i) {
            return eep_psz_blame(s, i, why, "shares its cell with another");
        }
        for (int side = 0; side < SIDES; side++) {
            const surveyed_room *next = room->next[side] == NOWHERE ? NULL : &s->rooms[room->next[side]];
            if (next && next->next[side ^ 2] != i) {
                return eep_psz_blame(s, i, why, "has a link to the %s that does not lead back",
                                     side_name(side));
            }
            if (next && (next->x != room->x + across[side] || next->y != room->y + down[side])) {
                return eep_psz_blame(s, i, why, "is linked to the %s with a room that lies elsewhere",
                                     side_name(side));
            }
        }
        ends += room->links;
    }
    return ends == 2 * (s->count - 1) ||
           eep_fail(why, EEP_BAD_INPUT, "%d rooms have %d links, which make a loop", s->count, ends / 2);
}

bool eep_psz_check_goal(const survey *s, eep_error *why)
{
    int goals = 0;
    int goal = 0;
    int deep_enough = 0;
    for (int i = 0; i < s->count; i++) {
        if (s->rooms[i].code[0] == 'g') {
            goals++;
            goal = i;
        }
        if (s->rooms[i].depth > deep_enough && s->rooms[i].depth <= 4) {
            deep_enough = s->rooms[i].depth;
        }
    }
    if (goals != 1) {
        return eep_fail(why, EEP_BAD_INPUT, "there are %d goals", goals);
    }
    const surveyed_room *room = &s->rooms[goal];
    if (goal == 0 || room->links != 1 || strcmp(room->code, "ga1") != 0) {
        return eep_psz_blame(s, goal, why, "is the goal, so it should be a dead end with the code ga1");
    }
    return room->depth >= deep_enough ||
           eep_psz_blame(s, goal, why, "is the goal at depth %d; expected at least %d", room->depth,
                         deep_enough);
}

/* Each shape's doors at rotation 0, from the north round. A rotation turns them clockwise. */
static const char *plan_of(char shape)
{
    switch (shape) {
    case 'x':
        return "DDDD";
    case 't':
        return "-DDD";
    case 'i':
        return "D-D-";
    case 'l':
        return "DD--";
    case 's':
    case 'g':
    case 'n':
        return "--D-";
    default:
        return NULL;
    }
}

bool eep_psz_check_shapes(const survey *s, eep_error *why)
{
    for (int i = 0; i < s->count; i++) {
        const surveyed_room *room = &s->rooms[i];
        const char *plan = plan_of(room->code[0]);
        bool fits = plan && room->rotation >= 0 && room->rotation < SIDES;
        for (int side = 0; fits && side < SIDES; side++) {
            fits = (plan[side] == 'D') == (room->next[(side + room->rotation) % SIDES] != NOWHERE);
        }
        if (!fits) {
            return eep_psz_blame(s, i, why, "is \"%.8s\" at rotation %d, which does not fit its doors",
                                 room->code, room->rotation);
        }
    }
    return true;
}

static bool is_common_code(const char *code)
{
    static const char known[][4] = {"sa1", "ga1", "na1", "nb2", "nc2", "ib1", "ib2", "ic1", "ic3",
                                    "lb1", "lb3", "lc1", "lc2", "tb3", "tc3", "td1", "td2", "xb2"};
    bool found = false;
    for (size_t i = 0; strlen(code) == 3 && i < EEP_COUNT(known); i++) {
        found |= memcmp(code, known[i], sizeof known[i]) == 0;
    }
    return found;
}

/* A crossing has only one tile, so two may be linked. It takes more branches than any area has. */
bool eep_psz_check_tiles(const survey *s, eep_error *why)
{
    for (int i = 0; i < s->count; i++) {
        const surveyed_room *room = &s->rooms[i];
        if (!is_common_code(room->code) && strcmp(room->code, eep_psz_rare_room(s)) != 0) {
            return eep_psz_blame(s, i, why, "is \"%.8s\", which is no tile of this area", room->code);
        }
        if (room->parent != NOWHERE && room->code[0] != 'x' &&
            !strcmp(room->code, s->rooms[room->parent].code)) {
            return eep_psz_blame(s, i, why, "is %s, as is the room before it", room->code);
        }
    }
    return true;
}

/* The start lies in the middle column, p9 rows above the bottom one. */
static bool is_boxed_in(const survey *s, const surveyed_room *room)
{
    int left = s->rooms[0].x - WIDTH / 2;
    int bottom = s->rooms[0].y + s->p[9];
    for (int side = 0; side < SIDES; side++) {
        int x = room->x + across[side];
        int y = room->y + down[side];
        if (x >= left && x < left + WIDTH && y <= bottom && y > bottom - HEIGHT &&
            room_at(s, x, y) == NOWHERE) {
            return false;
        }
    }
    return true;
}

/* The game lets a tree fall short, but only one that has grown into a corner can. */
static bool check_room_count(const survey *s, eep_error *why)
{
    int least = s->p[0];
    int bound = s->p[1];
    if (least < 2 || bound < least || bound > 19) {
        least = bound = 10;
    }
    int most = bound > least ? bound - 1 : least;
    bool enough = s->count >= least;
    for (int i = 1; !enough && i < s->count; i++) {
        enough = s->rooms[i].links == 1 && is_boxed_in(s, &s->rooms[i]);
    }
    return (enough && s->count <= most) ||
           eep_fail(why, EEP_BAD_INPUT, "there are %d rooms%s; expected %d to %d", s->count,
                    enough ? "" : ", though no dead end is boxed in", least, most);
}

bool eep_psz_check_size(const survey *s, eep_error *why)
{
    bool at_left = false;
    bool at_top = false;
    for (int i = 0; i < s->count; i++) {
        const surveyed_room *room = &s->rooms[i];
        if (room->x < 0 || room->x >= WIDTH || room->y < 0 || room->y >= HEIGHT) {
            return eep_psz_blame(s, i, why, "is at (%d, %d), outside %d by %d", room->x, room->y, WIDTH,
                                 HEIGHT);
        }
        at_left |= room->x == 0;
        at_top |= room->y == 0;
    }
    return at_left && at_top
               ? check_room_count(s, why)
               : eep_fail(why, EEP_BAD_INPUT, "x and y do not count from the rooms' bounding box");
}
