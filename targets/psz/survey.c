#include "targets/psz/survey.h"

#include <stdlib.h>
#include <string.h>

#include "targets/psz/checker.h"

enum {
    FAR = 1000000,
};

static int near_int(const eep_field *field, size_t index)
{
    int64_t value = eep_field_int(field, index);
    return value > FAR ? FAR : value < -FAR ? -FAR : (int)value;
}

bool eep_psz_is_field(const eep_case *params)
{
    return strcmp(params->kind, "field") == 0;
}

const char *eep_psz_trees(const eep_case *params)
{
    const char *letter = eep_case_get(params, "section");
    return eep_psz_is_field(params) ? "ab" : letter ? letter : "a";
}

/* A column with `width` values for each of the snapshot's rooms. A field of texts reads as zeros, which
 * must not pass for numbers. */
static const eep_field *column(const survey *s, const char *name, size_t width, size_t rooms, bool text,
                               eep_error *why)
{
    const eep_field *field = eep_snapshot_find(s->snapshot, name);
    if (!field || eep_field_count(field) != width * rooms) {
        eep_fail(why, EEP_BAD_INPUT, "%s has %zu values; %zu rooms need %zu", name, eep_field_count(field),
                 rooms, width * rooms);
        return NULL;
    }
    if (!text && *eep_field_text(field, 0)) {
        eep_fail(why, EEP_BAD_INPUT, "%s has texts; expected numbers", name);
        return NULL;
    }
    return field;
}

static bool find_extent(survey *s, size_t rooms, eep_error *why)
{
    size_t first = 0;
    size_t end = rooms;
    if (eep_psz_is_field(s->params)) {
        const char name[] = {s->letter, '\0'};
        const eep_field *letters = column(s, "rooms.section", 1, rooms, true, why);
        if (!letters) {
            return false;
        }
        while (first < rooms && strcmp(eep_field_text(letters, first), name) != 0) {
            first++;
        }
        for (end = first; end < rooms && strcmp(eep_field_text(letters, end), name) == 0;) {
            end++;
        }
    }
    s->first = (int)first;
    s->count = (int)(end - first);
    return (end > first && end - first <= SURVEY_ROOMS) ||
           eep_fail(why, EEP_BAD_INPUT, "there are %zu rooms; only 1 to %d can be checked", end - first,
                    SURVEY_ROOMS);
}

static void read_links(survey *s, const eep_field *neighbours)
{
    for (int i = 0; i < s->count; i++) {
        surveyed_room *room = &s->rooms[i];
        *room = (surveyed_room){.code = "", .parent = NOWHERE, .depth = NOWHERE};
        for (int side = 0; side < SIDES; side++) {
            int64_t next = eep_field_int(neighbours, (size_t)(s->first + i) * SIDES + (size_t)side);
            bool inside = next >= s->first && next < s->first + s->count;
            room->next[side] = inside ? (int)next - s->first : NOWHERE;
            room->links += inside;
            s->stray = inside || next == NOWHERE ? s->stray : i;
        }
    }
}

static void find_depths(survey *s)
{
    int queue[SURVEY_ROOMS];
    queue[0] = s->rooms[0].depth = 0;
    for (int head = 0, tail = 1; head < tail; head++) {
        const surveyed_room *room = &s->rooms[queue[head]];
        for (int side = 0; side < SIDES; side++) {
            int next = room->next[side];
            if (next != NOWHERE && s->rooms[next].depth == NOWHERE) {
                s->rooms[next].depth = room->depth + 1;
                s->rooms[next].parent = queue[head];
                queue[tail++] = next;
            }
        }
    }
}

static bool read_numbers(survey *s, unsigned columns, size_t rooms, eep_error *why)
{
    static const struct {
        unsigned flag;
        const char *name;
        size_t offset, width;
    } numbers[] = {
        {WITH_CELLS, "rooms.x", offsetof(surveyed_room, x), 1},
        {WITH_CELLS, "rooms.y", offsetof(surveyed_room, y), 1},
        {WITH_ROTATIONS, "rooms.rotation", offsetof(surveyed_room, rotation), 1},
        {WITH_DOORS, "rooms.doors", offsetof(surveyed_room, door), SIDES},
        {WITH_KEYS, "rooms.keys", offsetof(surveyed_room, keys), 1},
        {WITH_LAYOUTS, "rooms.layout", offsetof(surveyed_room, layout), 1},
    };
    for (size_t c = 0; c < EEP_COUNT(numbers); c++) {
        if (!(columns & numbers[c].flag)) {
            continue;
        }
        size_t width = numbers[c].width;
        const eep_field *field = column(s, numbers[c].name, width, rooms, false, why);
        if (!field) {
            return false;
        }
        for (int i = 0; i < s->count; i++) {
            int *member = (int *)((char *)&s->rooms[i] + numbers[c].offset);
            for (size_t k = 0; k < width; k++) {
                member[k] = near_int(field, (size_t)(s->first + i) * width + k);
            }
        }
    }
    return true;
}

/* A full name in the tables goes before a bare code. */
static void look_up(const survey *s, surveyed_room *room)
{
    const char *code = room->code;
    if (!s->game || strlen(code) != 3) {
        return;
    }
    const json_t *rooms = json_object_get(s->game->tables, "rooms");
    const char *area = eep_case_get(s->params, "area");
    const char name[] = {'s', '0', *area, s->letter, '_', code[0], code[1], code[2], '\0'};
    const json_t *authored = json_object_get(rooms, name);
    authored = authored ? authored : json_object_get(rooms, code);
    room->groups = json_object_get(authored, "groups");
    room->wave_range = json_object_get(authored, "waves");
    room->templates = json_object_get(authored, "templates");
}

static void count_rows(survey *s, const char *name, size_t offset)
{
    const eep_field *field = eep_snapshot_find(s->snapshot, name);
    for (size_t row = 0, rows = eep_field_count(field); row < rows; row++) {
        int room = near_int(field, row) - s->first;
        if (room >= 0 && room < s->count) {
            ++*(int *)((char *)&s->rooms[room] + offset);
        }
    }
}

static bool read_codes(survey *s, size_t rooms, eep_error *why)
{
    const eep_field *codes = column(s, "rooms.code", 1, rooms, true, why);
    for (int i = 0; codes && i < s->count; i++) {
        s->rooms[i].code = eep_field_text(codes, (size_t)s->first + (size_t)i);
        look_up(s, &s->rooms[i]);
    }
    return codes != NULL;
}

bool eep_psz_survey(const void *game, const eep_case *params, const eep_snapshot *snapshot, char letter,
                    unsigned columns, survey *s, eep_error *why)
{
    s->game = game;
    s->params = params;
    s->snapshot = snapshot;
    s->letter = letter;
    s->stray = NOWHERE;
    int64_t values[PARAMS] = {0};
    eep_case_ints(params, "params", values, PARAMS);
    for (int i = 0; i < PARAMS; i++) {
        s->p[i] = (int)values[i];
    }
    size_t rooms = eep_field_count(eep_snapshot_find(snapshot, "rooms.neighbours")) / SIDES;
    const eep_field *neighbours = column(s, "rooms.neighbours", SIDES, rooms, false, why);
    if (!neighbours || !find_extent(s, rooms, why)) {
        return false;
    }
    read_links(s, neighbours);
    find_depths(s);
    count_rows(s, "objects.room", offsetof(surveyed_room, objects));
    count_rows(s, "traps.room", offsetof(surveyed_room, traps));
    count_rows(s, "waves.room", offsetof(surveyed_room, waves));
    return read_numbers(s, columns, rooms, why) && (!(columns & WITH_CODES) || read_codes(s, rooms, why));
}

typedef struct {
    const void *game;
    const eep_case *params;
    const eep_snapshot *snapshot;
    bool whole[2];
    survey trees[2];
} studied_case;

void *eep_psz_study(const void *game, const eep_case *params, const eep_snapshot *snapshot)
{
    studied_case *c = malloc(sizeof *c);
    if (!c) {
        return NULL;
    }
    c->game = game;
    c->params = params;
    c->snapshot = snapshot;
    c->whole[0] = c->whole[1] = false;
    const char *letters = eep_psz_trees(params);
    for (size_t i = 0; i < EEP_COUNT(c->trees) && letters[i]; i++) {
        eep_error ignored;
        c->whole[i] = eep_psz_survey(game, params, snapshot, letters[i], WITH_ALL, &c->trees[i], &ignored);
    }
    return c;
}

const survey *eep_psz_studied(const void *study, char letter, unsigned columns, survey *spare, eep_error *why)
{
    const studied_case *c = study;
    for (size_t i = 0; i < EEP_COUNT(c->trees); i++) {
        if (c->whole[i] && c->trees[i].letter == letter) {
            return &c->trees[i];
        }
    }
    return eep_psz_survey(c->game, c->params, c->snapshot, letter, columns, spare, why) ? spare : NULL;
}

int eep_psz_budget(const survey *s)
{
    return s->count < 2 ? 0 : (s->count - 2) * s->p[5] / 100;
}

const char *eep_psz_rare_room(const survey *s)
{
    switch (eep_case_int(s->params, "area")) {
    case 1:
    case 2:
        return "nr1";
    case 3:
        return "nr5";
    case 4:
        return "nr4";
    case 5:
        return "nr3";
    default:
        return "nr6";
    }
}
