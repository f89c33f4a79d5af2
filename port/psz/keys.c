/* Key gates and their keys. A walker climbs from each leaf towards the start, and may gate the door that it
 * is about to go through. */
#include "port/psz/stages.h"

enum {
    MOST_KEYS = 2,  /* in a room */
    MOST_GATES = 2, /* of a room */
    REACH = 2,      /* the links from a gate's room to its keys, at most */
    RETIRED = EEP_PSZ_NO_ROOM,
};

typedef struct {
    psz_builder *b;
    eep_psz_room *rooms;
    int budget, spent; /* in doors, not keys */
    int doors_left;
    int balance[EEP_PSZ_MAX_ROOMS]; /* keys held less keys demanded, in a room and all behind it */
    bool visited[EEP_PSZ_MAX_ROOMS];
    int walkers[EEP_PSZ_MAX_ROOMS];
    int walker_count;
} gating;

typedef struct {
    int rooms[EEP_PSZ_MAX_ROOMS];
    int count;
} bucket;

/* The rooms that can take a gate's keys, by their distance from it. */
typedef struct {
    bucket buckets[REACH];
    int capacity;
} key_pool;

static int gates_owned(const eep_psz_room *room)
{
    int count = 0;
    for (int side = 0; side < PSZ_DIRECTIONS; side++) {
        count += room->doors[side] != EEP_PSZ_OPEN;
    }
    return count;
}

/* The balance is the solvability rule: what lies behind a new gate must hold as many keys as it demands. */
static bool may_gate(const gating *g, int child)
{
    const eep_psz_room *owner = &g->rooms[g->rooms[child].parent];
    for (int side = 0; side < PSZ_DIRECTIONS; side++) {
        if (owner->neighbours[side] != EEP_PSZ_NO_ROOM && gates_owned(&g->rooms[owner->neighbours[side]])) {
            return false;
        }
    }
    return gates_owned(owner) < MOST_GATES && g->balance[child] == 0;
}

/* An inner door's chance is the budget that is left over the doors that are left: the taper. */
static bool wants_gate(gating *g, int child)
{
    psz_rng *rng = &g->b->rng;
    rng->stage = "key_gates";
    if (is_leaf(&g->rooms[child])) {
        return roll_percent(rng, g->b->input->params[EEP_PSZ_LEAF_GATE_PERCENT]);
    }
    return g->doors_left > 0 && roll_below(rng, g->doors_left) < g->budget - g->spent;
}

/* Depth first, and so the last direction first: the order decides which room a draw names. */
static void find_pool(const gating *g, int child, key_pool *pool)
{
    struct visit {
        int room, from, distance;
    } stack[EEP_PSZ_MAX_ROOMS] = {{g->rooms[child].parent, child, 0}};
    for (int top = 1; top > 0;) {
        struct visit at = stack[--top];
        const eep_psz_room *room = &g->rooms[at.room];
        if (at.room == PSZ_START || at.room == g->b->goal) {
            continue;
        }
        if (at.distance > 0 && room->keys < MOST_KEYS) {
            bucket *into = &pool->buckets[at.distance - 1];
            into->rooms[into->count++] = at.room;
            pool->capacity += MOST_KEYS - room->keys;
        }
        for (int side = 0; side < PSZ_DIRECTIONS && at.distance < REACH; side++) {
            int next = (int)room->neighbours[side];
            if (next != EEP_PSZ_NO_ROOM && next != at.from && room->doors[side] == EEP_PSZ_OPEN) {
                stack[top++] = (struct visit){next, at.room, at.distance + 1};
            }
        }
    }
}

static void add_to_balance(gating *g, int room, int keys)
{
    for (; room != PSZ_START; room = (int)g->rooms[room].parent) {
        g->balance[room] += keys;
    }
}

/* First a bucket and then a room in it, so rooms are not equally likely. */
static int roll_room(psz_rng *rng, const bucket buckets[REACH])
{
    int filled = (buckets[0].count > 0) + (buckets[1].count > 0);
    const bucket *chosen = &buckets[roll_below(rng, filled) + (buckets[0].count == 0)];
    return chosen->rooms[roll_below(rng, chosen->count)];
}

static int roll_key_room(gating *g, const key_pool *pool)
{
    bucket leaves[REACH] = {0};
    for (int d = 0; d < REACH && g->b->input->dead_ends_first; d++) {
        for (int i = 0; i < pool->buckets[d].count; i++) {
            int room = pool->buckets[d].rooms[i];
            if (is_leaf(&g->rooms[room])) {
                leaves[d].rooms[leaves[d].count++] = room;
            }
        }
    }
    return roll_room(&g->b->rng, leaves[0].count || leaves[1].count ? leaves : pool->buckets);
}

static void drop_from_pool(key_pool *pool, int room)
{
    for (bucket *from = pool->buckets; from < pool->buckets + REACH; from++) {
        for (int i = 0; i < from->count; i++) {
            if (from->rooms[i] == room) {
                from->rooms[i] = from->rooms[--from->count];
            }
        }
    }
}

static void try_gate(gating *g, int child)
{
    key_pool pool = {0};
    find_pool(g, child, &pool);
    if (pool.capacity == 0) {
        return;
    }
    psz_rng *rng = &g->b->rng;
    bool two = roll_percent(rng, g->b->input->params[EEP_PSZ_TWO_KEY_PERCENT]) && pool.capacity >= 2;
    int keys = two ? EEP_PSZ_TWO_KEYS : EEP_PSZ_ONE_KEY;
    int owner = (int)g->rooms[child].parent;
    for (int side = 0; side < PSZ_DIRECTIONS; side++) {
        if (g->rooms[owner].neighbours[side] == child) {
            g->rooms[owner].doors[side] = (uint8_t)keys;
        }
    }
    g->spent++;
    add_to_balance(g, owner, -keys);

    rng->stage = "keys";
    for (int i = 0; i < keys; i++) {
        int room = roll_key_room(g, &pool);
        add_to_balance(g, room, 1);
        if (++g->rooms[room].keys == MOST_KEYS) {
            drop_from_pool(&pool, room);
        }
    }
}

static void climb(gating *g, int *walker)
{
    int parent = (int)g->rooms[*walker].parent;
    g->visited[*walker] = true;
    bool taken = g->visited[parent];
    for (int i = 0; i < g->walker_count; i++) {
        taken |= g->walkers[i] == parent;
    }
    *walker = taken ? RETIRED : parent;
    g->doors_left -= parent != PSZ_START && g->doors_left > 0;
}

/* Gives every walker one turn. Returns false once there is nothing more to do. */
static bool sweep(gating *g)
{
    bool moved = false;
    for (int *walker = g->walkers; walker < g->walkers + g->walker_count && g->spent < g->budget; walker++) {
        if (*walker == RETIRED) {
            continue;
        }
        if (may_gate(g, *walker) && wants_gate(g, *walker)) {
            try_gate(g, *walker);
        }
        climb(g, walker);
        moved = true;
    }
    return moved;
}

void eep_psz_place_key_gates(psz_builder *b)
{
    eep_psz_section *section = b->section;
    gating g = {.b = b, .rooms = section->rooms, .doors_left = section->room_count - 2};
    g.budget = g.doors_left * b->input->params[EEP_PSZ_BUDGET_PERCENT] / 100;
    g.visited[PSZ_START] = true;

    b->rng.stage = "order";
    shuffle(&b->rng, section->order, section->room_count);
    for (int i = 0; i < section->room_count; i++) {
        if (is_leaf(&g.rooms[section->order[i]])) {
            g.walkers[g.walker_count++] = (int)section->order[i];
        }
    }
    while (sweep(&g)) {
    }
}
