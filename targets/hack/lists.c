/* From addresses to cases: those that users type, and the sets --story, --edges, --random and --all. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "targets/hack/kinds.h"

enum {
    WEATHERS = 10,
    VOLUMES = 4,
};

static bool on_chosen_server(const eep_hack_context *hack, int64_t server)
{
    bool chosen = !hack->servers_chosen;
    for (size_t i = 0; i < hack->server_count; i++) {
        chosen |= hack->servers[i] == server;
    }
    return chosen;
}

bool eep_hack_selects(const void *context, const eep_case *c)
{
    return !eep_case_get(c, "server") || on_chosen_server(context, eep_case_int(c, "server"));
}

/* ---- Addresses ---- */

const eep_headings eep_hack_headings = {
    .whole = "address addresses area areas keywords words location",
    .parts = {"1 a first one prefix worda keyworda", "2 b second two middle wordb keywordb",
              "3 c third three last suffix wordc keywordc"},
    .next_part = "keyword key kw word part slot",
    .key = "server servers",
    .notes = "level lv",
};

/* What decides which cases an address has. */
typedef struct {
    bool known;
    int32_t event, field_type;
} area_facts;

static area_facts ask_facts(eep_worker *worker, const eep_address *address)
{
    eep_case c = {.kind = "area"};
    eep_case_set(&c, "words", "%d,%d,%d", address->ids[0], address->ids[1], address->ids[2]);
    eep_case_set_int(&c, "server", address->server);
    eep_error ignored; /* a failure becomes an error of the run */
    const eep_snapshot *area = eep_worker_ask(worker, &c, &ignored);
    return area ? (area_facts){true, eep_hack_value(area, "event", 0), eep_hack_value(area, "field_type", 0)}
                : (area_facts){0};
}

static bool add_at(const eep_address *address, const char *kind, const char *more, eep_cases *out,
                   eep_error *err)
{
    return eep_cases_add(out, err, "%s words=%d,%d,%d server=%d%s", kind, address->ids[0], address->ids[1],
                         address->ids[2], address->server, more);
}

/* All of an address's cases but its story dungeons. */
static bool add_generated(const eep_address *address, area_facts area, eep_cases *out, eep_error *err)
{
    bool ok = add_at(address, "area", "", out, err);
    if (!area.known) {
        return ok;
    }
    if (eep_hack_has_field(area.field_type)) {
        ok = ok && add_at(address, "field", "", out, err);
    }
    if (eep_hack_is_generated(area.event, area.field_type, 0)) {
        ok = ok && add_at(address, "dungeon", "", out, err);
    }
    if (area.field_type == EEP_HACK_FIELDLESS_TYPE && eep_hack_is_generated(area.event, area.field_type, 1)) {
        ok = ok && add_at(address, "dungeon", " index=1", out, err);
    }
    return ok;
}

/* A row that an earlier one hides is never reached, and adds nothing. */
static bool add_story_dungeon(const eep_hack_tables *tables, const eep_hack_story_dungeon *dungeon,
                              eep_cases *out, eep_error *err)
{
    return dungeon->event < 0 || dungeon->index < 0 ||
           eep_hack_find_story_dungeon(tables, dungeon->event, dungeon->index) != dungeon ||
           eep_cases_add(out, err, "story event=%d index=%d", dungeon->event, dungeon->index);
}

static bool add_address(const eep_hack_tables *tables, eep_worker *worker, const eep_address *address,
                        eep_cases *out, eep_error *err)
{
    area_facts area = ask_facts(worker, address);
    bool ok = add_generated(address, area, out, err);
    for (size_t i = 0; i < tables->story_dungeon_count && area.event != 0; i++) {
        const eep_hack_story_dungeon *dungeon = &tables->story_dungeons[i];
        if (dungeon->event == area.event &&
            !eep_hack_is_generated(area.event, area.field_type, dungeon->index)) {
            ok = ok && add_story_dungeon(tables, dungeon, out, err);
        }
    }
    return ok;
}

/* An address in a case's form, without the kind: words="A B C" [server=S]. */
static bool read_pairs(const eep_keywords *keywords, const char *line, eep_address *address, eep_error *err)
{
    char *text = NULL;
    if (asprintf(&text, "address %s", line) < 0) {
        return eep_fail(err, EEP_SYSTEM, "out of memory");
    }
    eep_case c;
    bool parsed = eep_case_parse(text, &c, err);
    free(text);
    if (!parsed) {
        return false;
    }
    const char *words = eep_case_get(&c, "words");
    const char *server = eep_case_get(&c, "server");
    if (!words || c.count != 1U + (server != NULL)) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "the kind of case is missing; an address has only words= and perhaps server=");
    }
    return eep_keywords_address(keywords, words, false, address, err) &&
           (!server || eep_keywords_server(keywords, server, &address->server, err));
}

bool eep_hack_expand(const void *context, eep_worker *worker, const char *line, eep_cases *out,
                     eep_error *err)
{
    const eep_hack_context *hack = context;
    eep_address address = {.server = EEP_NO_SERVER};
    if (!(strchr(line, '=') ? read_pairs(hack->keywords, line, &address, err)
                            : eep_keywords_address(hack->keywords, line, true, &address, err))) {
        return false;
    }
    if (address.server != EEP_NO_SERVER) {
        return add_address(&hack->game.tables, worker, &address, out, err);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < (hack->servers_chosen ? hack->server_count : 1); i++) {
        address.server = hack->servers[i];
        ok = add_address(&hack->game.tables, worker, &address, out, err);
    }
    return ok;
}

static uint64_t count_addresses(const eep_hack_tables *tables)
{
    return (uint64_t)tables->keywords[0].count * tables->keywords[1].count * tables->keywords[2].count;
}

/* Addresses are numbered in the order of the disc's tables, the third keyword changing fastest. */
static eep_address nth_address(const eep_hack_tables *tables, uint64_t number, int32_t server)
{
    eep_address address = {.server = server};
    for (int slot = EEP_HACK_SLOTS - 1; slot >= 0; slot--) {
        const eep_hack_keyword_table *table = &tables->keywords[slot];
        address.ids[slot] = table->rows[number % table->count].id;
        number /= table->count;
    }
    return address;
}

/* ---- The story ---- */

/* The game compares texts byte for byte, so a row with a stray space or an unknown word has no address. */
static bool story_address(const eep_hack_tables *tables, const eep_hack_story_area *story,
                          eep_address *address)
{
    *address = (eep_address){.server = story->server};
    for (int slot = 0; slot < EEP_HACK_SLOTS; slot++) {
        const eep_hack_keyword *row = tables->keywords[slot].rows;
        const eep_hack_keyword *end = row + tables->keywords[slot].count;
        while (row < end && !(story->words[slot] && strcmp(row->text, story->words[slot]) == 0)) {
            row++;
        }
        if (row == end) {
            return false;
        }
        address->ids[slot] = row->id;
    }
    return story->server >= 0 && story->server < EEP_HACK_SERVERS;
}

/* What the keywords would have given is made up from the code, so that it varies from area to area. */
static eep_hack_field_input made_up_field(const eep_hack_story_area *story)
{
    int32_t code = story->code;
    int32_t type =
        (uint32_t)story->field_type < EEP_HACK_FIELD_TYPES ? story->field_type : code % EEP_HACK_FIELD_TYPES;
    type += type == EEP_HACK_FIELDLESS_TYPE;
    int32_t weather = (uint32_t)story->weather <= eep_hack_last_weather(type) ? story->weather : 0;
    return (eep_hack_field_input){.seed = code,
                                  .type = type,
                                  .weather = weather,
                                  .ground = code % 3,
                                  .object = code / 3 % 3,
                                  .event = code};
}

static bool add_addressless_field(const eep_hack_story_area *story, eep_cases *out, eep_error *err)
{
    eep_hack_field_input f = made_up_field(story);
    return eep_cases_add(out, err, "field seed=%u type=%d weather=%d ground=%d object=%d event=%d", f.seed,
                         f.type, f.weather, f.ground, f.object, f.event);
}

const char *eep_hack_caveat(const void *context, const eep_case *params)
{
    const eep_hack_tables *tables = eep_hack_tables_of(context);
    for (size_t i = 0; i < tables->story_area_count && strcmp(params->kind, "field") == 0; i++) {
        eep_hack_field_input f = made_up_field(&tables->story_areas[i]);
        if (eep_case_int(params, "event") == f.event && eep_case_int(params, "seed") == f.seed &&
            eep_case_int(params, "type") == f.type && eep_case_int(params, "weather") == f.weather &&
            eep_case_int(params, "ground") == f.ground && eep_case_int(params, "object") == f.object) {
            return "a made-up case for a story area that has no address, which nobody has run on a real disc";
        }
    }
    return NULL;
}

static bool add_story_area(const eep_hack_context *hack, eep_worker *worker, const eep_hack_story_area *story,
                           eep_cases *out, eep_error *err)
{
    if (!on_chosen_server(hack, story->server)) {
        return true;
    }
    eep_address address;
    if (story_address(&hack->game.tables, story, &address)) {
        area_facts area = ask_facts(worker, &address);
        if (!area.known || area.event == story->code) {
            return add_generated(&address, area, out, err);
        }
    }
    return story->code < 0 || add_addressless_field(story, out, err);
}

static bool add_types(int32_t event, eep_cases *out, eep_error *err)
{
    bool ok = true;
    for (int field_type = 0; field_type <= EEP_HACK_FIELD_TYPES; field_type++) {
        for (int crisis = 0; crisis <= 1; crisis++) {
            ok = ok &&
                 eep_cases_add(out, err, "types field_type=%d event=%d crisis=%d", field_type, event, crisis);
        }
    }
    return ok;
}

static bool add_inits(int type, eep_cases *out, eep_error *err)
{
    bool ok = true;
    for (int weather = 0; weather < WEATHERS; weather++) {
        ok = ok && eep_cases_add(out, err, "init type=%d weather=%d", type, weather);
    }
    return ok;
}

/* The items: each story area; each story dungeon; each field type's `init` cases; the `types` cases of each
 * story area, and those of none. */
static uint64_t count_story(const eep_hack_tables *tables)
{
    return 2 * tables->story_area_count + tables->story_dungeon_count + EEP_HACK_FIELD_TYPES + 1;
}

static bool list_story(const eep_hack_context *hack, eep_worker *worker, uint64_t item, eep_cases *out,
                       eep_error *err)
{
    const eep_hack_tables *tables = &hack->game.tables;
    if (item < tables->story_area_count) {
        return add_story_area(hack, worker, &tables->story_areas[item], out, err);
    }
    item -= tables->story_area_count;
    if (item < tables->story_dungeon_count) {
        return add_story_dungeon(tables, &tables->story_dungeons[item], out, err);
    }
    item -= tables->story_dungeon_count;
    if (item < EEP_HACK_FIELD_TYPES) {
        return add_inits(item, out, err);
    }
    item -= EEP_HACK_FIELD_TYPES;
    if (item < tables->story_area_count) {
        const eep_hack_story_area *story = &tables->story_areas[item];
        bool is_new = story->code > 0 && eep_hack_find_story_area(tables, story->code) == story;
        return !is_new || add_types(story->code, out, err);
    }
    return add_types(0, out, err);
}

/* ---- The edges ---- */

/* A story area depends on the state of the save, and its keywords are an ordinary address elsewhere. */
static bool add_story_edges(eep_address address, eep_cases *out, eep_error *err)
{
    static const char *const saves[] = {" flag71=1", " crisis=1", " volume=1",
                                        " volume=2", " volume=3", " volume=4 crisis=1 flag71=1"};
    bool ok = true;
    for (size_t i = 0; i < EEP_COUNT(saves); i++) {
        ok = ok && add_at(&address, "area", saves[i], out, err);
    }
    for (address.server = 0; address.server < EEP_HACK_SERVERS; address.server++) {
        ok = ok && add_at(&address, "area", "", out, err);
    }
    return ok;
}

bool eep_hack_edges(const void *context, eep_worker *worker, eep_cases *out, eep_error *err)
{
    (void)worker;
    const eep_hack_tables *tables = eep_hack_tables_of(context);
    bool ok = true;
    for (size_t i = 0; ok && i < tables->story_area_count; i++) {
        eep_address address;
        ok = !story_address(tables, &tables->story_areas[i], &address) || add_story_edges(address, out, err);
    }
    /* The two choose the large rooms together, and the pairs of keys leave out a parsed key like the server.
     */
    for (int i = 0; ok && i < EEP_HACK_SERVERS * VOLUMES; i++) {
        ok = eep_cases_add(out, err, "dungeon seed=%d type=%d levels=5 rooms=12 server=%d volume=%d", i,
                           i % 8, i / VOLUMES, 1 + i % VOLUMES);
    }
    return ok;
}

/* ---- The sets ---- */

uint64_t eep_hack_count(const void *context, eep_set set)
{
    const eep_hack_context *hack = context;
    if (set == EEP_SET_STORY) {
        return count_story(&hack->game.tables);
    }
    return count_addresses(&hack->game.tables) * (set == EEP_SET_RANDOM ? hack->server_count : 1);
}

bool eep_hack_list(const void *context, eep_worker *worker, eep_set set, uint64_t item, eep_cases *out,
                   eep_error *err)
{
    const eep_hack_context *hack = context;
    const eep_hack_tables *tables = &hack->game.tables;
    if (set == EEP_SET_STORY) {
        return list_story(hack, worker, item, out, err);
    }
    size_t first = set == EEP_SET_RANDOM ? item / count_addresses(tables) : 0;
    size_t end = set == EEP_SET_RANDOM ? first + 1 : hack->server_count;
    bool ok = true;
    for (size_t i = first; i < end && ok; i++) {
        eep_address address = nth_address(tables, item, hack->servers[i]);
        ok = add_address(tables, worker, &address, out, err);
    }
    return ok;
}
