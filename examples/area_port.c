/* A port of .hack's area generator, as a library. It reads the disc's tables with Jansson.
 *
 *     build/eeparity check --kind area --random 1000 --port build/examples/area_port.so
 *
 * With EXAMPLE_BUG set in the environment, it has a bug. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include <eeparity/port.h>

enum {
    FIELD_TYPE,
    WEATHER,
    SIZE,
    GROUND,
    OBJECT,
    LEVEL,
    ENEMY,
    ITEM,
    CIRCLE,
    ATTRIBUTES
};

/* The tables' columns and the snapshot's fields have the same names. */
static const char *const names[ATTRIBUTES] = {"field_type",   "weather",     "dungeon_size",
                                              "ground",       "object",      "area_level",
                                              "enemy_offset", "item_offset", "circle_offset"};

typedef struct {
    eep_request *request;
    uint32_t seed, count;
} rng;

/* With a bound of 0, gives the state itself. */
static int64_t draw(rng *r, uint32_t bound)
{
    r->request->draw(r->request, bound, "WORLD_MAN::SimGenerateCode");
    r->seed = (109 * r->seed + 1021) % 0xFFFFFFFE;
    r->count++;
    return bound ? r->seed % bound : r->seed;
}

static int64_t number(const json_t *row, const char *column)
{
    return json_integer_value(json_object_get(row, column));
}

static void limit_weather(int64_t area[ATTRIBUTES])
{
    bool shifts = area[FIELD_TYPE] == 5 || area[FIELD_TYPE] == 6;
    if (shifts && (area[WEATHER] == 8 || area[WEATHER] == 9)) {
        area[WEATHER] -= 4;
    } else if (area[WEATHER] > (area[FIELD_TYPE] >= 7 ? 7 : 3)) {
        area[WEATHER] = 0;
    }
}

static void draw_defaults(rng *r, int64_t area[ATTRIBUTES])
{
    static const int offsets[ATTRIBUTES] = {[SIZE] = 1, [LEVEL] = 1, [ENEMY] = -9, [ITEM] = -9};
    const uint32_t bounds[ATTRIBUTES] = {11, 10, 10, 3, 3, getenv("EXAMPLE_BUG") ? 4 : 5, 20, 20, 3};
    for (int i = 0; i < ATTRIBUTES; i++) {
        area[i] = draw(r, bounds[i]) + offsets[i];
    }
    limit_weather(area);
}

/* `row` is a keyword or a story area. */
static void override(int64_t area[ATTRIBUTES], const json_t *row)
{
    for (int i = 0; i < ATTRIBUTES; i++) {
        if (json_object_get(row, names[i]) && number(row, names[i]) != (i == SIZE ? 0 : 255)) {
            area[i] = number(row, names[i]);
        }
    }
}

static void apply_keywords(int64_t area[ATTRIBUTES], const json_t *const words[3])
{
    const json_t *sorted[3];
    for (int slot = 0; slot < 3; slot++) {
        int place = slot;
        for (; place > 0 && number(sorted[place - 1], "priority") > number(words[slot], "priority");
             place--) {
            sorted[place] = sorted[place - 1];
        }
        sorted[place] = words[slot];
    }
    for (int i = 0; i < 3; i++) {
        override(area, sorted[i]);
    }
}

static const json_t *find_keyword(const json_t *tables, size_t slot, int64_t id)
{
    const json_t *rows = json_array_get(json_object_get(tables, "keywords"), slot);
    size_t i = 0;
    while (i < json_array_size(rows) && number(json_array_get(rows, i), "id") != id) {
        i++;
    }
    return json_array_get(rows, i);
}

static const json_t *find_story(const json_t *tables, const json_t *const words[3], int64_t server)
{
    const json_t *rows = json_object_get(tables, "story_areas");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        bool found = number(row, "server") == server;
        for (size_t slot = 0; found && slot < 3; slot++) {
            found = json_equal(json_array_get(json_object_get(row, "words"), slot),
                               json_object_get(words[slot], "text"));
        }
        if (found) {
            return row;
        }
    }
    return NULL;
}

static void add_dungeon_types(eep_request *q, int64_t field_type, const json_t *story)
{
    static const int plain[] = {2, 1, 3, 3, 8, 1, 1, 0, 3, 2, 0};
    static const int fixed[][2] = {{120, 3}, {66, 5}, {91, 7}, {16, 7}, {18, 4}, {21, 6}};
    bool variant = story && (number(story, "flag") == 3 || q->param(q, "crisis"));
    int32_t types[2] = {plain[field_type] + (variant ? 4 : 0), 0};
    if (field_type == 4) {
        types[0] = variant ? 9 : 8;
        types[1] = variant ? 6 : 2;
    }
    for (size_t i = 0; i < EEP_COUNT(fixed); i++) {
        if (number(story, "code") == fixed[i][0]) {
            types[0] = fixed[i][1];
            types[1] = 0;
        }
    }
    q->add(q, "dungeon_types", EEP_I32, types, 2, 0);
}

static void generate(eep_request *q, const json_t *tables)
{
    const json_t *words[3];
    rng r = {.request = q};
    char *ids = (char *)q->param_text(q, "words"); /* "0,13,26" */
    for (size_t slot = 0; slot < 3; slot++) {
        uint32_t id = (uint32_t)strtoul(ids + (slot > 0), &ids, 10);
        words[slot] = find_keyword(tables, slot, id);
        r.seed = r.seed * 1000 + id;
    }
    q->add_int(q, "code", r.seed);
    for (int i = 0; i < 4; i++) {
        q->add_int(q, i == 0 ? "field_seed" : "dungeon_seeds", draw(&r, 0));
    }
    int64_t area[ATTRIBUTES];
    draw_defaults(&r, area);
    apply_keywords(area, words);
    const json_t *story = find_story(tables, words, q->param(q, "server"));
    int64_t event = number(story, "code");
    override(area, story);
    if ((event == 71 && q->param(q, "flag71")) || (event == 47 && q->param(q, "volume") >= 3)) {
        area[ENEMY] = event == 71 ? 119 : 78;
        area[ITEM] = event == 71 ? 119 : 122;
    }
    limit_weather(area);
    area[SIZE] = area[SIZE] >= 11 ? 1 : area[SIZE];

    for (int i = 0; i < ATTRIBUTES; i++) {
        q->add_int(q, names[i], area[i]);
    }
    const json_t *size = json_array_get(json_object_get(tables, "dungeon_sizes"), (size_t)area[SIZE]);
    q->add_int(q, "levels", number(size, "levels"));
    q->add_int(q, "rooms", number(size, "rooms"));
    q->add_int(q, "event", event);
    q->add_int(q, "time_symbol", number(words[0], "id") == 131);
    add_dungeon_types(q, area[FIELD_TYPE], story);
    q->add_int(q, "rng.seed", r.seed);
    q->add_int(q, "rng.count", r.count);
}

static eep_outcome run(eep_request *request)
{
    static json_t *tables;
    if (strcmp(request->kind, "area") != 0) {
        return EEP_UNSUPPORTED;
    }
    if (!tables && request->tables(request)) {
        tables = json_loads(request->tables(request), 0, NULL);
    }
    if (number(tables, "volume") != 1) {
        request->explain(request, "it needs the tables of the first volume's disc");
        return EEP_UNSUPPORTED;
    }
    generate(request, tables);
    return EEP_OK;
}

const eep_port *eeparity_port(void)
{
    static const eep_port port = {.version = EEP_PORT_VERSION, .build = "area example 1", .run = run};
    return &port;
}
