/* Rules about gates and keys. */
#include "targets/psz/rules.h"

#include <string.h>

enum {
    MOST_GATES = 17 /* the largest budget; two rules try every set of gates */
};

typedef struct {
    int owner, side, price;
} gate;

typedef struct {
    int count;
    gate at[SURVEY_ROOMS * SIDES];
} gate_list;

static void list_key_gates(const survey *s, gate_list *gates)
{
    gates->count = 0;
    for (int i = 0; i < s->count; i++) {
        for (int side = 0; side < SIDES; side++) {
            if (is_key_gate(s->rooms[i].door[side])) {
                gates->at[gates->count++] = (gate){i, side, s->rooms[i].door[side]};
            }
        }
    }
}

static bool list_few_key_gates(const survey *s, gate_list *gates, eep_error *why)
{
    list_key_gates(s, gates);
    return gates->count <= MOST_GATES ||
           eep_fail(why, EEP_BAD_INPUT, "there are %d key gates; only %d can be checked", gates->count,
                    MOST_GATES);
}

static int keys_in(const survey *s, uint64_t rooms)
{
    int keys = 0;
    for (int i = 0; i < s->count; i++) {
        keys += rooms & room_bit(i) ? s->rooms[i].keys : 0;
    }
    return keys;
}

static int price_of(const gate_list *gates, uint32_t set)
{
    int price = 0;
    for (int g = 0; g < gates->count; g++) {
        price += set >> g & 1 ? gates->at[g].price : 0;
    }
    return price;
}

bool eep_psz_check_doors(const survey *s, eep_error *why)
{
    for (int i = 0; i < s->count; i++) {
        const surveyed_room *room = &s->rooms[i];
        for (int side = 0; side < SIDES; side++) {
            int door = room->door[side];
            if (door != 0 && !is_key_gate(door) && door != ENEMY_GATE) {
                return eep_psz_blame(s, i, why, "has %d on its %s door; expected 0, 1, 2 or 4", door,
                                     side_name(side));
            }
            if (door != 0 && !is_forward(room, side)) {
                return eep_psz_blame(s, i, why, "has a gate to the %s, which is %s", side_name(side),
                                     room->next[side] == NOWHERE ? "a wall" : "its way back");
            }
        }
    }
    return true;
}

bool eep_psz_check_budget(const survey *s, eep_error *why)
{
    gate_list gates;
    list_key_gates(s, &gates);
    return gates.count <= eep_psz_budget(s) ||
           eep_fail(why, EEP_BAD_INPUT, "there are %d key gates, and the budget is %d", gates.count,
                    eep_psz_budget(s));
}

bool eep_psz_check_spacing(const survey *s, eep_error *why)
{
    gate_list gates;
    list_key_gates(s, &gates);
    int owned[SURVEY_ROOMS] = {0};
    for (int g = 0; g < gates.count; g++) {
        owned[gates.at[g].owner]++;
    }
    for (int i = 0; i < s->count; i++) {
        int parent = s->rooms[i].parent;
        if (owned[i] > 2) {
            return eep_psz_blame(s, i, why, "owns %d key gates", owned[i]);
        }
        if (owned[i] && parent != NOWHERE && owned[parent]) {
            return eep_psz_blame(s, i, why, "owns a key gate, as does the room before it");
        }
    }
    return true;
}

bool eep_psz_check_enemy_gates(const survey *s, eep_error *why)
{
    for (int i = 0; i < s->count; i++) {
        const surveyed_room *room = &s->rooms[i];
        bool open = false;
        bool gated = false;
        for (int side = 0; side < SIDES; side++) {
            open |= is_forward(room, side) && room->door[side] == 0;
            gated |= is_forward(room, side) && room->door[side] == ENEMY_GATE;
        }
        if (open && gated) {
            return eep_psz_blame(s, i, why,
                                 "has an enemy gate beside an open door; the game rolls once a room, "
                                 "not once a door");
        }
    }
    return true;
}

bool eep_psz_check_key_cap(const survey *s, eep_error *why)
{
    for (int i = 0; i < s->count; i++) {
        const surveyed_room *room = &s->rooms[i];
        int most = i == 0 || room->code[0] == 'g' ? 0 : 2;
        if (room->keys < 0 || room->keys > most) {
            return eep_psz_blame(s, i, why, "has a key count of %d; expected %s", room->keys,
                                 most ? "0 to 2" : "none in the start and the goal");
        }
    }
    return true;
}

bool eep_psz_check_key_balance(const survey *s, eep_error *why)
{
    gate_list gates;
    list_key_gates(s, &gates);
    int demanded = 0;
    for (int g = 0; g < gates.count; g++) {
        demanded += gates.at[g].price;
    }
    int held = keys_in(s, UINT64_MAX);
    return held == demanded ||
           eep_fail(why, EEP_BAD_INPUT, "keys held: %d; keys demanded: %d", held, demanded);
}

/* The rooms one or two links from a gate's owner that are not behind it. */
static uint64_t rooms_near(const survey *s, const gate *g)
{
    uint64_t rooms = 0;
    for (int side = 0; side < SIDES; side++) {
        int next = s->rooms[g->owner].next[side];
        if (side == g->side || next == NOWHERE) {
            continue;
        }
        rooms |= room_bit(next);
        for (int onward = 0; onward < SIDES; onward++) {
            rooms |= s->rooms[next].next[onward] == NOWHERE ? 0 : room_bit(s->rooms[next].next[onward]);
        }
    }
    return rooms & ~room_bit(g->owner);
}

/* By Hall's theorem, every demand can have a nearby key of its own if, and only if, no set of gates demands
 * more keys than lie near any of them. */
bool eep_psz_check_key_distance(const survey *s, eep_error *why)
{
    gate_list gates;
    if (!list_few_key_gates(s, &gates, why)) {
        return false;
    }
    uint64_t near[MOST_GATES];
    for (int g = 0; g < gates.count; g++) {
        near[g] = rooms_near(s, &gates.at[g]);
    }
    for (uint32_t set = 1; set < UINT32_C(1) << gates.count; set++) {
        uint64_t rooms = 0;
        const gate *last = gates.at;
        for (int g = 0; g < gates.count; g++) {
            if (set >> g & 1) {
                rooms |= near[g];
                last = &gates.at[g];
            }
        }
        if (keys_in(s, rooms) < price_of(&gates, set)) {
            return eep_psz_blame(s, last->owner, why,
                                 "has a gate to the %s with too few keys of its own 1 or 2 "
                                 "links away",
                                 side_name(last->side));
        }
    }
    return true;
}

/* Where a player can walk once these key gates are open. Enemies can always be beaten. */
static uint64_t reach(const survey *s, const gate_list *gates, uint32_t opened)
{
    uint64_t shut[SIDES] = {0};
    for (int g = 0; g < gates->count; g++) {
        shut[gates->at[g].side] |= opened >> g & 1 ? 0 : room_bit(gates->at[g].owner);
    }
    int queue[SURVEY_ROOMS] = {0};
    uint64_t reached = room_bit(0);
    for (int head = 0, tail = 1; head < tail; head++) {
        for (int side = 0; side < SIDES; side++) {
            int next = s->rooms[queue[head]].next[side];
            if (next != NOWHERE && !(reached & room_bit(next)) && !(shut[side] & room_bit(queue[head]))) {
                reached |= room_bit(next);
                queue[tail++] = next;
            }
        }
    }
    return reached;
}

/* Any key fits any gate, so a player can spend one in the wrong place. This visits every set of gates that
 * some order of play opens; a set only leads to sets with higher numbers. */
bool eep_psz_check_solvable(const survey *s, eep_error *why)
{
    gate_list gates;
    if (!list_few_key_gates(s, &gates, why)) {
        return false;
    }
    uint32_t sets = UINT32_C(1) << gates.count;
    uint8_t possible[(1 << MOST_GATES) / 8];
    memset(possible, 0, (sets + 7) / 8);
    possible[0] = 1;
    for (uint32_t opened = 0; opened < sets; opened++) {
        if (!(possible[opened / 8] >> opened % 8 & 1)) {
            continue;
        }
        uint64_t reached = reach(s, &gates, opened);
        int in_hand = keys_in(s, reached) - price_of(&gates, opened);
        bool stuck = true;
        for (int g = 0; g < gates.count; g++) {
            uint32_t after = opened | UINT32_C(1) << g;
            if (after != opened && reached & room_bit(gates.at[g].owner) && gates.at[g].price <= in_hand) {
                possible[after / 8] |= 1 << after % 8;
                stuck = false;
            }
        }
        for (int i = 0; stuck && i < s->count; i++) {
            if (!(reached & room_bit(i))) {
                return eep_psz_blame(s, i, why,
                                     "can stay out of reach, with %d of %d key gates open; keys in hand: %d",
                                     __builtin_popcount(opened), gates.count, in_hand);
            }
        }
    }
    return true;
}
