/* Rules about what is in the rooms. */
#include "targets/psz/rules.h"

#include <inttypes.h>
#include <string.h>

enum {
    AXES = 3,
    LAYOUTS = 4,
    MOST_TRAPS = 3,
    MOST_WAVES = 3,
};

bool eep_psz_check_layouts(const survey *s, eep_error *why)
{
    for (int i = 0; i < s->count; i++) {
        if (s->rooms[i].layout < 0 || s->rooms[i].layout >= LAYOUTS) {
            return eep_psz_blame(s, i, why, "has layout %d; expected 0 to 3", s->rooms[i].layout);
        }
    }
    return true;
}

static size_t all_rooms(const survey *s)
{
    return eep_field_count(eep_snapshot_find(s->snapshot, "rooms.neighbours")) / SIDES;
}

bool eep_psz_check_seeds(const survey *s, eep_error *why)
{
    const eep_field *seeds = eep_snapshot_find(s->snapshot, "rooms.seed");
    if (eep_field_count(seeds) != all_rooms(s) || *eep_field_text(seeds, 0)) {
        return eep_fail(why, EEP_BAD_INPUT, "rooms.seed should have one number for each of %zu rooms",
                        all_rooms(s));
    }
    for (int i = 0; i < s->count; i++) {
        int64_t seed = eep_field_int(seeds, (size_t)s->first + (size_t)i);
        if (seed < 0 || seed >= UINT32_MAX) {
            return eep_psz_blame(s, i, why, "has seed %" PRId64 "; expected 0 to 0xFFFFFFFE", seed);
        }
    }
    return true;
}

/* A table whose first column is a room's number, such as `traps`. */
typedef struct {
    const eep_field *columns[4];
    size_t rows;
} table;

static bool open_table(const survey *s, const char *const *names, size_t count, table *t, eep_error *why)
{
    *t = (table){.rows = eep_field_count(eep_snapshot_find(s->snapshot, names[0]))};
    for (size_t c = 0; c < count; c++) {
        t->columns[c] = eep_snapshot_find(s->snapshot, names[c]);
        if (eep_field_count(t->columns[c]) != t->rows) {
            return eep_fail(why, EEP_BAD_INPUT, "%s has %zu values, and %s has %zu", names[c],
                            eep_field_count(t->columns[c]), names[0], t->rows);
        }
    }
    uint64_t rooms = all_rooms(s);
    for (size_t row = 0; row < t->rows; row++) {
        if ((uint64_t)eep_field_int(t->columns[0], row) >= rooms) {
            return eep_fail(why, EEP_BAD_INPUT, "%s[%zu] is no room", names[0], row);
        }
    }
    return true;
}

/* The room of a row, or NOWHERE if that is in another section. */
static int room_of(const survey *s, const table *t, size_t row)
{
    int64_t room = eep_field_int(t->columns[0], row) - s->first;
    return room >= 0 && room < s->count ? (int)room : NOWHERE;
}

/* Notes one of a group's records in `built`, if it is in the tables as that kind and is not there yet. */
static bool build(const json_t *group, int64_t index, const char *kind, uint32_t *built)
{
    const json_t *record = index >= 0 && index < ROOM_CAPACITY ? json_array_get(group, (size_t)index) : NULL;
    if (!record || *built >> index & 1 ||
        strcmp(json_string_value(json_object_get(record, "kind")), kind) != 0) {
        return false;
    }
    *built |= UINT32_C(1) << index;
    return true;
}

/* Layouts 1 and 2 add their own group to group 0; layout 3 has only its own. */
static bool has_group(int layout, int group)
{
    return group == layout || (group == 0 && layout != 3);
}

static int layout_in_effect(const int sizes[TRAP_GROUP], int layout)
{
    const int preferred[] = {layout, 3, 2, 1};
    for (size_t i = 0; i < EEP_COUNT(preferred); i++) {
        int own = preferred[i];
        if (own >= 0 && own < LAYOUTS && sizes[own] > 0 && (sizes[0] > 0 || !has_group(own, 0))) {
            return own;
        }
    }
    return 0;
}

static bool check_groups(const survey *s, int room, const uint32_t built[TRAP_GROUP], eep_error *why)
{
    int sizes[TRAP_GROUP];
    for (int group = 0; group < TRAP_GROUP; group++) {
        sizes[group] = (int)json_array_size(json_array_get(s->rooms[room].groups, (size_t)group));
    }
    int layout = layout_in_effect(sizes, s->rooms[room].layout);
    int space = ROOM_CAPACITY;
    for (int group = 0; group < TRAP_GROUP; group++) {
        int expected = !has_group(layout, group) ? 0 : sizes[group] < space ? sizes[group] : space;
        space -= expected;
        if (built[group] != (UINT32_C(1) << expected) - 1) {
            return eep_psz_blame(s, room, why, "has %d objects of group %d; layout %d builds its first %d",
                                 __builtin_popcount(built[group]), group, s->rooms[room].layout, expected);
        }
    }
    return true;
}

bool eep_psz_check_objects(const survey *s, eep_error *why)
{
    static const char *const names[] = {"objects.room", "objects.group", "objects.record", "objects.kind"};
    table t;
    if (!open_table(s, names, EEP_COUNT(names), &t, why)) {
        return false;
    }
    uint32_t built[SURVEY_ROOMS][TRAP_GROUP] = {0};
    for (size_t row = 0; row < t.rows; row++) {
        int room = room_of(s, &t, row);
        uint64_t group = (uint64_t)eep_field_int(t.columns[1], row);
        if (room != NOWHERE &&
            (group >= TRAP_GROUP ||
             !build(json_array_get(s->rooms[room].groups, group), eep_field_int(t.columns[2], row),
                    eep_field_text(t.columns[3], row), &built[room][group]))) {
            return eep_psz_blame(s, room, why, "has object %zu, which is a repeat or not in its tables", row);
        }
    }
    for (int i = 0; i < s->count; i++) {
        if (!check_groups(s, i, built[i], why)) {
            return false;
        }
    }
    return true;
}

static int fuse_of(const survey *s, const char *kind)
{
    const char *difficulty = eep_case_get(s->params, "difficulty");
    if (strcmp(kind, "heat") != 0 && strcmp(kind, "ice") != 0 && strcmp(kind, "light") != 0 &&
        strcmp(kind, "heal") != 0) {
        return 0;
    }
    return !difficulty || !strcmp(difficulty, "normal") ? 45 : !strcmp(difficulty, "hard") ? 30 : 15;
}

bool eep_psz_check_traps(const survey *s, eep_error *why)
{
    static const char *const names[] = {"traps.room", "traps.record", "traps.kind", "traps.fuse"};
    table t;
    if (!open_table(s, names, EEP_COUNT(names), &t, why)) {
        return false;
    }
    uint32_t built[SURVEY_ROOMS] = {0};
    for (size_t row = 0; row < t.rows; row++) {
        int room = room_of(s, &t, row);
        if (room == NOWHERE) {
            continue;
        }
        const json_t *group = json_array_get(s->rooms[room].groups, TRAP_GROUP);
        const char *kind = eep_field_text(t.columns[2], row);
        if (!build(group, eep_field_int(t.columns[1], row), kind, &built[room])) {
            return eep_psz_blame(s, room, why, "has trap %zu, which is a repeat or not in its tables", row);
        }
        if (eep_field_int(t.columns[3], row) != fuse_of(s, kind)) {
            return eep_psz_blame(s, room, why, "has trap %zu, whose fuse should be %d frames", row,
                                 fuse_of(s, kind));
        }
        int traps = __builtin_popcount(built[room]);
        if (traps > MOST_TRAPS || s->rooms[room].objects + traps > ROOM_CAPACITY) {
            return eep_psz_blame(s, room, why, "has more than %d traps, or more than %d objects with them",
                                 MOST_TRAPS, ROOM_CAPACITY);
        }
    }
    return true;
}

static bool lies_at(const json_t *record, const eep_field *positions, size_t row)
{
    static const char *const axes[AXES] = {"x", "y", "z"};
    for (size_t axis = 0; axis < AXES; axis++) {
        const union {
            float value;
            uint32_t bits;
        } authored = {(float)json_number_value(json_object_get(record, axes[axis]))};
        if (eep_field_int(positions, row * AXES + axis) != authored.bits) {
            return false;
        }
    }
    return true;
}

/* `names` are the columns of room, record and, but for traps, group. A row that is not in the tables is left
 * to the other rules. */
static bool check_places(const survey *s, const char *const *names, size_t count, const char *name,
                         eep_error *why)
{
    table t;
    if (!open_table(s, names, count, &t, why)) {
        return false;
    }
    const eep_field *positions = eep_snapshot_find(s->snapshot, name);
    if (eep_field_count(positions) != AXES * t.rows) {
        return eep_fail(why, EEP_BAD_INPUT, "%s has %zu values; expected %zu", name,
                        eep_field_count(positions), AXES * t.rows);
    }
    for (size_t row = 0; row < t.rows; row++) {
        int room = room_of(s, &t, row);
        size_t group = t.columns[2] ? (size_t)eep_field_int(t.columns[2], row) : TRAP_GROUP;
        const json_t *records = room == NOWHERE ? NULL : json_array_get(s->rooms[room].groups, group);
        const json_t *record = json_array_get(records, (size_t)eep_field_int(t.columns[1], row));
        if (record && !lies_at(record, positions, row)) {
            return eep_psz_blame(s, room, why, "has %s[%zu], which is not its record's", name, row);
        }
    }
    return true;
}

bool eep_psz_check_positions(const survey *s, eep_error *why)
{
    static const char *const objects[] = {"objects.room", "objects.record", "objects.group"};
    static const char *const traps[] = {"traps.room", "traps.record"};
    return check_places(s, objects, EEP_COUNT(objects), "objects.position", why) &&
           check_places(s, traps, EEP_COUNT(traps), "traps.position", why);
}

static bool is_template(const json_t *templates, const char *name)
{
    for (size_t i = 0; i < json_array_size(templates); i++) {
        if (strcmp(json_string_value(json_object_get(json_array_get(templates, i), "name")), name) == 0) {
            return true;
        }
    }
    return json_array_size(templates) == 0 && !*name;
}

bool eep_psz_check_waves(const survey *s, eep_error *why)
{
    static const char *const names[] = {"waves.room", "waves.template"};
    table t;
    if (!open_table(s, names, EEP_COUNT(names), &t, why)) {
        return false;
    }
    for (int i = 0; i < s->count; i++) {
        const json_t *range = s->rooms[i].wave_range;
        int waves = s->rooms[i].waves;
        bool quiet = i == 0 || s->rooms[i].code[0] == 'g';
        int least = quiet ? 0 : range ? (int)json_integer_value(json_array_get(range, 0)) : 1;
        int most = quiet ? 0 : range ? (int)json_integer_value(json_array_get(range, 1)) : MOST_WAVES;
        if (waves < least || waves > most) {
            return eep_psz_blame(s, i, why, "has a wave count of %d; expected %d to %d", waves, least, most);
        }
    }
    for (size_t row = 0; row < t.rows; row++) {
        int room = room_of(s, &t, row);
        const char *name = eep_field_text(t.columns[1], row);
        if (room != NOWHERE && !is_template(s->rooms[room].templates, name)) {
            return eep_psz_blame(s, room, why, "has the wave \"%.40s\", which is not in its tables", name);
        }
    }
    return true;
}
