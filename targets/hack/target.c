#include "targets/hack/target.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ref/hack/recipe.h"
#include "targets/hack/draw.h"
#include "targets/hack/kinds.h"

static void prepare_area(const void *context, eep_machine *m)
{
    eep_hack_prepare_area(eep_hack_game_of(context), m);
}

static void prepare_field(const void *context, eep_machine *m)
{
    eep_hack_prepare_field(eep_hack_game_of(context), m);
}

static void prepare_dungeon(const void *context, eep_machine *m)
{
    eep_hack_prepare_dungeon(eep_hack_game_of(context), m);
}

enum {
    AREA,
    FIELD,
    DUNGEON,
    STORY,
    TYPES,
    INIT,
    KINDS
};

/* A kind's `symbols` are the functions that it calls. Opening the disc has already found all the rest. */
static const eep_kind kinds[KINDS + 1] = {
    [AREA] =
        {
            .name = "area",
            .example = "area words=0,13,26 server=0",
            .keys = eep_hack_area_keys,
            .fields = eep_hack_area_fields,
            .symbols = (const char *const[]){"SimGenerateCode__9WORLD_MANFiii", NULL},
            .prepare = prepare_area,
            .original = eep_hack_area_original,
            .port = eep_hack_area_port,
            .invariants = eep_hack_area_invariants,
        },
    [FIELD] =
        {
            .name = "field",
            .example = "field seed=1420855 type=10 weather=0 ground=1 object=1 event=14",
            .keys = eep_hack_field_keys,
            .other_keys = eep_hack_field_address_keys,
            .fields = eep_hack_field_fields,
            .validate = eep_hack_field_validate,
            .resolve = eep_hack_field_resolve,
            .symbols = (const char *const[]){"Init__5WORLDFv", "Generate__5WORLDFv", NULL},
            .stubs = eep_hack_field_stubs,
            .prepare = prepare_field,
            .original = eep_hack_field_original,
            .port = eep_hack_field_port,
            .invariants = eep_hack_field_invariants,
            .draw = eep_hack_draw_field,
            .mark = eep_hack_mark_field,
        },
    [DUNGEON] =
        {
            .name = "dungeon",
            .example = "dungeon seed=12345 type=0 levels=2 rooms=7 server=0",
            .keys = eep_hack_dungeon_keys,
            .other_keys = eep_hack_dungeon_address_keys,
            .fields = eep_hack_dungeon_fields,
            .resolve = eep_hack_dungeon_resolve,
            .symbols = (const char *const[]){"Generate__7DUNGEONFv", NULL},
            .stubs = eep_hack_dungeon_stubs,
            .prepare = prepare_dungeon,
            .original = eep_hack_dungeon_original,
            .port = eep_hack_dungeon_port,
            .invariants = eep_hack_dungeon_invariants,
            .draw = eep_hack_draw_dungeon,
            .mark = eep_hack_mark_dungeon,
        },
    [STORY] =
        {
            .name = "story",
            .example = "story event=14 index=0",
            .keys = eep_hack_story_keys,
            .fields = eep_hack_story_fields,
            .validate = eep_hack_story_validate,
            .symbols = (const char *const[]){"MakeRealMap__7DUNGEONFv", NULL},
            .stubs = eep_hack_dungeon_stubs,
            .prepare = prepare_dungeon,
            .original = eep_hack_story_original,
            .port = eep_hack_story_port,
            .draw = eep_hack_draw_dungeon,
            .mark = eep_hack_mark_dungeon,
        },
    [TYPES] =
        {
            .name = "types",
            .example = "types field_type=10 event=14",
            .keys = eep_hack_types_keys,
            .fields = eep_hack_types_fields,
            .validate = eep_hack_types_validate,
            .symbols = (const char *const[]){"SetDungeonTypeFromField__9WORLD_MANFv", NULL},
            .prepare = prepare_area,
            .original = eep_hack_types_original,
            .port = eep_hack_types_port,
        },
    [INIT] =
        {
            .name = "init",
            .example = "init type=5 weather=4",
            .keys = eep_hack_init_keys,
            .fields = eep_hack_init_fields,
            .symbols = (const char *const[]){"Init__5WORLDFv", NULL},
            .stubs = eep_hack_field_stubs,
            .prepare = prepare_field,
            .original = eep_hack_init_original,
            .port = eep_hack_init_port,
        },
};

/* Delta and Sigma also by the mathematical signs that look like them, which some keyboards type. */
const eep_keyword eep_hack_servers[] = {
    {"Delta", 0}, {"Theta", 1}, {"Lambda", 2}, {"Sigma", 3}, {"Omega", 4}, {"Δ", 0},
    {"Θ", 1},     {"Λ", 2},     {"Σ", 3},      {"Ω", 4},     {"∆", 0},     {"∑", 3},
};

static bool choose_servers(eep_hack_context *context, const char *const *names, eep_error *err)
{
    bool chosen[EEP_HACK_SERVERS] = {0};
    for (; names && *names; names++) {
        int32_t server = 0;
        if (!eep_keywords_server(context->keywords, *names, &server, err)) {
            return eep_fail_within(err, "--server");
        }
        context->servers_chosen = chosen[server] = true;
    }
    for (int32_t server = 0; server < EEP_HACK_SERVERS; server++) {
        if (chosen[server] || !context->servers_chosen) {
            context->servers[context->server_count++] = server;
        }
    }
    return true;
}

static bool learn_keywords(eep_hack_context *context, const char *const *chosen, eep_error *err)
{
    eep_keyword_list slots[EEP_HACK_SLOTS];
    for (int slot = 0; slot < EEP_HACK_SLOTS; slot++) {
        const eep_hack_keyword_table *table = &context->game.tables.keywords[slot];
        eep_keyword *rows = eep_hack_take(&context->game.pool, table->count, sizeof *rows);
        for (size_t i = 0; i < table->count; i++) {
            rows[i] = (eep_keyword){table->rows[i].text, table->rows[i].id};
        }
        slots[slot] = (eep_keyword_list){rows, table->count};
    }
    context->keywords =
        eep_keywords_create((eep_keyword_list){eep_hack_servers, EEP_COUNT(eep_hack_servers)}, slots);
    if (!context->keywords) {
        return eep_fail(err, EEP_SYSTEM, "out of memory");
    }
    return choose_servers(context, chosen, err);
}

static bool is_dropped(const eep_setup *setup, const char *function)
{
    for (const char *const *name = setup->dropped_stubs; name && *name; name++) {
        const char *colon = strrchr(*name, ':'); /* after a kind */
        if (strcmp(colon ? colon + 1 : *name, function) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_listed(const eep_stub *stubs, const char *function)
{
    while (stubs->function && strcmp(stubs->function, function) != 0) {
        stubs++;
    }
    return stubs->function != NULL;
}

static void need_stub(const eep_program *program, const eep_setup *setup, const char *function,
                      eep_hack_problems *problems)
{
    if (!eep_program_find(program, function) && !is_dropped(setup, function)) {
        eep_hack_problem(problems, EEP_NOT_FOUND,
                         "the symbol %s, a function to stub, is missing; --symbols FILE can add it, and "
                         "--no-stub %s does without",
                         function, function);
    }
}

static void need_stubs(const eep_program *program, const eep_setup *setup, eep_hack_problems *problems)
{
    for (const eep_stub *stub = eep_hack_field_stubs; stub->function; stub++) {
        need_stub(program, setup, stub->function, problems);
    }
    for (const eep_stub *stub = eep_hack_dungeon_stubs; stub->function; stub++) {
        if (!is_listed(eep_hack_field_stubs, stub->function)) {
            need_stub(program, setup, stub->function, problems);
        }
    }
}

static bool learn_rooms(eep_hack_context *context, const eep_setup *setup, const eep_opened *opened,
                        eep_error *err)
{
    eep_machine *m = eep_kind_machine(&eep_hack_target, &kinds[DUNGEON], setup, opened, err);
    bool ok = m && eep_hack_learn_rooms(&context->game, m, err);
    eep_machine_destroy(m);
    return ok;
}

static bool same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool eep_hack_context_load(eep_hack_context *context, const eep_setup *setup, eep_opened *opened,
                           eep_hack_problems *problems)
{
    char standin[PATH_MAX];
    snprintf(standin, sizeof standin, "%s/standin", setup->data_folder ? setup->data_folder : ".");
    const char *path = setup->disc ? setup->disc : standin;
    if (!setup->disc && access(standin, F_OK) != 0) {
        return eep_hack_problem(
            problems, EEP_NOT_FOUND,
            "no disc: give --disc PATH or set EEPARITY_DISC. This build has no stand-in at %s, "
            "as building one takes gcc-mipsel-linux-gnu",
            standin);
    }
    eep_hack_game *game = &context->game;
    eep_hack_game_load(game, path, setup->symbol_files, problems);
    if (game->program) {
        need_stubs(game->program, setup, problems);
    }
    context->fpu = setup->fpu;
    bool is_standin = !game->identity.is_game && same_file(path, standin);
    *opened = (eep_opened){.game = context,
                           .program = game->program,
                           .is_game = game->identity.is_game,
                           .caveat = is_standin ? NULL : eep_hack_caveat,
                           .shares_tables = eep_hack_shares_tables};
    snprintf(opened->name, sizeof opened->name, "%s",
             is_standin ? EEP_HACK_STANDIN_NAME : game->identity.name);
    memcpy(opened->hash, game->hash, sizeof opened->hash);

    eep_error err;
    return problems->count == 0 &&
           ((learn_keywords(context, setup->servers, &err) && learn_rooms(context, setup, opened, &err)) ||
            eep_hack_report(problems, &err));
}

void eep_hack_context_release(eep_hack_context *context)
{
    eep_keywords_destroy(context->keywords);
    eep_hack_game_release(&context->game);
}

static void close_disc(void *context)
{
    eep_hack_context_release(context);
    free(context);
}

static bool open_disc(const eep_setup *setup, eep_opened *opened, eep_error *err)
{
    eep_hack_context *context = calloc(1, sizeof *context);
    if (!context) {
        return eep_fail(err, EEP_SYSTEM, "out of memory");
    }
    eep_hack_problems problems = {0};
    opened->game = context;
    if (eep_hack_context_load(context, setup, opened, &problems)) {
        return true;
    }
    *err = problems.first;
    if (*context->game.identity.doubt) {
        eep_fail(err, err->status, "%s. Note that %s", err->message, context->game.identity.doubt);
    }
    if (problems.count > 1) {
        eep_fail(err, err->status, "%s (eeparity doctor lists all %zu problems)", err->message,
                 problems.count);
    }
    close_disc(context);
    *opened = (eep_opened){0};
    return false;
}

const eep_target eep_hack_target = {
    .version = EEP_TARGET_VERSION,
    .name = "hack",
    .kinds = kinds,
    .fpu = EEP_FPU_MANUAL,
    .lenient = true, /* with stubs in place, the game computes on rubbish here and there */
    .rng = {.state = "seed", .counter = "randcnt", .function = "fieldrand__FUi"},
    .open = open_disc,
    .close = close_disc,
    .count = eep_hack_count,
    .list = eep_hack_list,
    .expand = eep_hack_expand,
    .selects = eep_hack_selects,
    .tables = eep_hack_tables_json,
    .examine = eep_hack_examine,
    .confirm = eep_hack_confirm,
    .headings = &eep_hack_headings,
    .edges = eep_hack_edges,
    .title = eep_hack_title,
    .derive = eep_hack_derive,
};
