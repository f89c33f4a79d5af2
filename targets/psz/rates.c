/* The rates. Whether something is a trial never depends on how its own draw fell. */
#include "targets/psz/checker.h"

#include <string.h>

#include "targets/psz/survey.h"

/* `which` tells apart the rates that share a counter. */
typedef void counter(const survey *s, int which, eep_tally *tally);

static void count_enemy_gates(const survey *s, int which, eep_tally *tally)
{
    (void)which;
    double chance = s->p[8] / 100.0;
    for (const surveyed_room *room = s->rooms + 1; room < s->rooms + s->count; room++) {
        int doors = 0;
        int gated = 0;
        for (int side = 0; side < SIDES; side++) {
            doors += is_forward(room, side) && !is_key_gate(room->door[side]);
            gated += is_forward(room, side) && room->door[side] == ENEMY_GATE;
        }
        if (doors > 0) {
            eep_tally_add(tally, gated == doors, chance);
        }
    }
}

static bool can_hold_keys(const survey *s, int room)
{
    return room > 0 && s->rooms[room].code[0] != 'g';
}

/* How many rooms were sure to be on offer for a gate's keys: those within two links, less the largest branch
 * that an earlier gate of the same room could have shut off. */
static int sure_key_rooms(const survey *s, int owner, int gate_side)
{
    int total = 0;
    int largest = 0;
    for (int side = 0; side < SIDES; side++) {
        int next = s->rooms[owner].next[side];
        if (side == gate_side || !can_hold_keys(s, next)) {
            continue;
        }
        int branch = 1;
        for (int onward = 0; onward < SIDES; onward++) {
            branch += s->rooms[next].next[onward] != owner && can_hold_keys(s, s->rooms[next].next[onward]);
        }
        total += branch;
        largest = is_forward(&s->rooms[owner], side) && branch > largest ? branch : largest;
    }
    return total - largest;
}

/* A gate takes one key, whatever was drawn, if there is no space for two. Each other gate fills at most one
 * room's worth, so there was space wherever as many rooms were on offer as the budget has gates. */
static void count_two_key_gates(const survey *s, int which, eep_tally *tally)
{
    (void)which;
    int budget = eep_psz_budget(s);
    for (int i = 0; i < s->count; i++) {
        for (int side = 0; side < SIDES; side++) {
            int door = s->rooms[i].door[side];
            if (is_key_gate(door) && (budget == 1 || sure_key_rooms(s, i, side) >= budget)) {
                eep_tally_add(tally, door == 2, s->p[7] / 100.0);
            }
        }
    }
}

static void count_rare_rooms(const survey *s, int which, eep_tally *tally)
{
    (void)which;
    const char *rare = eep_psz_rare_room(s);
    bool possible = false;
    bool found = false;
    for (int i = 0; i < s->count; i++) {
        possible |= can_hold_keys(s, i) && s->rooms[i].links == 1 && s->rooms[i].keys == 0;
        found |= strcmp(s->rooms[i].code, rare) == 0;
    }
    int64_t weight = 0;
    eep_case_ints(s->params, "rare", &weight, 1);
    if (possible) {
        eep_tally_add(tally, found, (double)weight / 10000);
    }
}

enum {
    SHALLOW = 0x10,
    MIDDLE = 0x20,
    DEEP = 0x40,
    ANY_DEPTH = SHALLOW | MIDDLE | DEEP,
};

/* `which` is a layout and its depths. */
static void count_layouts(const survey *s, int which, eep_tally *tally)
{
    static const double chances[][4] = {{0.5, 0.2, 0.2, 0.1}, {0.4, 0.2, 0.2, 0.2}, {0.25, 0.25, 0.25, 0.25}};
    int layout = which & ~ANY_DEPTH;
    for (const surveyed_room *room = s->rooms; room < s->rooms + s->count; room++) {
        int band = room->depth <= 3 ? 0 : room->depth <= 6 ? 1 : 2;
        if (which & SHALLOW << band) {
            eep_tally_add(tally, room->layout == layout, chances[band][layout]);
        }
    }
}

/* Rooms with at least `which` traps, among those that have the records and the space for them. */
static void count_traps(const survey *s, int which, eep_tally *tally)
{
    for (const surveyed_room *room = s->rooms; room < s->rooms + s->count; room++) {
        size_t records = json_array_size(json_array_get(room->groups, TRAP_GROUP));
        if (room->objects + which <= ROOM_CAPACITY && records >= (size_t)which) {
            eep_tally_add(tally, room->traps >= which, 0.2 * (4 - which));
        }
    }
}

/* Rooms with exactly `which` waves. */
static void count_waves(const survey *s, int which, eep_tally *tally)
{
    static const double without_table[] = {0, 98.0 / 479, 348.0 / 479, 33.0 / 479};
    for (int i = 1; i < s->count; i++) {
        if (s->rooms[i].code[0] == 'g') {
            continue;
        }
        const json_t *range = s->rooms[i].wave_range;
        int least = (int)json_integer_value(json_array_get(range, 0));
        int most = (int)json_integer_value(json_array_get(range, 1));
        double chance =
            !range ? without_table[which] : (which >= least && which <= most) / (most - least + 1.0);
        eep_tally_add(tally, s->rooms[i].waves == which, chance);
    }
}

static const char *template_name(const json_t *templates, size_t index)
{
    return json_string_value(json_object_get(json_array_get(templates, index), "name"));
}

/* A name may be listed more than once. */
static double share_of_first(const json_t *templates)
{
    double own = 0;
    double total = 0;
    for (size_t i = 0; i < json_array_size(templates); i++) {
        double weight = json_number_value(json_object_get(json_array_get(templates, i), "weight"));
        own += i == 0 || strcmp(template_name(templates, i), template_name(templates, 0)) == 0 ? weight : 0;
        total += weight;
    }
    return own / total;
}

static void count_first_templates(const survey *s, int which, eep_tally *tally)
{
    (void)which;
    const char *firsts[SURVEY_ROOMS] = {0};
    double shares[SURVEY_ROOMS] = {0};
    for (int i = 0; i < s->count; i++) {
        const json_t *templates = s->rooms[i].templates;
        firsts[i] = template_name(templates, 0);
        shares[i] = firsts[i] ? share_of_first(templates) : 0;
    }
    const eep_field *rooms = eep_snapshot_find(s->snapshot, "waves.room");
    const eep_field *names = eep_snapshot_find(s->snapshot, "waves.template");
    for (size_t row = 0; row < eep_field_count(rooms); row++) {
        uint64_t room = (uint64_t)eep_field_int(rooms, row) - (uint64_t)s->first;
        if (room < (uint64_t)s->count && firsts[room]) {
            eep_tally_add(tally, strcmp(eep_field_text(names, row), firsts[room]) == 0, shares[room]);
        }
    }
}

/* A section that cannot be read has no trials; the invariants say what is wrong with it. */
static void count_each_tree(counter *count, int which, unsigned columns, const void *study,
                            const eep_case *params, eep_tally *tally)
{
    for (const char *letter = eep_psz_trees(params); *letter; letter++) {
        survey spare;
        eep_error ignored;
        const survey *s = eep_psz_studied(study, *letter, columns, &spare, &ignored);
        if (s) {
            count(s, which, tally);
        }
    }
}

#define TREE_RATE(name, count, which, columns)                                                               \
    static void name(const void *study, const eep_case *params, const eep_snapshot *snapshot,                \
                     eep_tally *tally)                                                                       \
    {                                                                                                        \
        (void)snapshot;                                                                                      \
        count_each_tree(count, which, columns, study, params, tally);                                        \
    }

TREE_RATE(enemy_gates, count_enemy_gates, 0, WITH_DOORS)
TREE_RATE(two_key_gates, count_two_key_gates, 0, WITH_CODES | WITH_DOORS)
TREE_RATE(rare_rooms, count_rare_rooms, 0, WITH_CODES | WITH_KEYS)
TREE_RATE(shallow_layout_0, count_layouts, 0 | SHALLOW, WITH_LAYOUTS)
TREE_RATE(middle_layout_0, count_layouts, 0 | MIDDLE, WITH_LAYOUTS)
TREE_RATE(deep_layout_0, count_layouts, 0 | DEEP, WITH_LAYOUTS)
TREE_RATE(layout_1, count_layouts, 1 | ANY_DEPTH, WITH_LAYOUTS)
TREE_RATE(layout_2, count_layouts, 2 | ANY_DEPTH, WITH_LAYOUTS)
TREE_RATE(layout_3, count_layouts, 3 | ANY_DEPTH, WITH_LAYOUTS)
TREE_RATE(any_traps, count_traps, 1, WITH_CODES)
TREE_RATE(three_traps, count_traps, 3, WITH_CODES)
TREE_RATE(one_wave, count_waves, 1, WITH_CODES)
TREE_RATE(three_waves, count_waves, 3, WITH_CODES)
TREE_RATE(first_templates, count_first_templates, 0, WITH_CODES)

static void coliseums(const void *study, const eep_case *params, const eep_snapshot *snapshot,
                      eep_tally *tally)
{
    (void)params;
    (void)snapshot;
    survey spare;
    eep_error ignored;
    const survey *s = eep_psz_studied(study, 'e', 0, &spare, &ignored);
    if (s) {
        eep_tally_add(tally, s->count > 1, 0.08);
    }
}

const eep_rate eep_psz_rates[] = {
    {"coliseums", coliseums, READS_LINKS},
    {"enemy gates", enemy_gates, READS_LINKS " rooms.doors"},
    {"two-key gates", two_key_gates, READS_LINKS " rooms.code rooms.doors"},
    {"rare rooms", rare_rooms, READS_LINKS " rooms.code rooms.keys"},
    {"layout 0 at depth 0-3", shallow_layout_0, READS_LINKS " rooms.layout"},
    {"layout 0 at depth 4-6", middle_layout_0, READS_LINKS " rooms.layout"},
    {"layout 0 at depth 7 up", deep_layout_0, READS_LINKS " rooms.layout"},
    {"layout 1", layout_1, READS_LINKS " rooms.layout"},
    {"layout 2", layout_2, READS_LINKS " rooms.layout"},
    {"layout 3", layout_3, READS_LINKS " rooms.layout"},
    {"rooms with traps", any_traps, READS_LINKS " rooms.code objects.room traps.room"},
    {"rooms with 3 traps", three_traps, READS_LINKS " rooms.code objects.room traps.room"},
    {"rooms with 1 wave", one_wave, READS_LINKS " rooms.code waves.room"},
    {"rooms with 3 waves", three_waves, READS_LINKS " rooms.code waves.room"},
    {"waves of the first template", first_templates, READS_LINKS " rooms.code waves"},
    {0},
};
