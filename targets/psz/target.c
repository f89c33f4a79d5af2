/* The target's table: its kinds of case, its sets of them, and opening its tables. */
#include "targets/psz/target.h"

#include <errno.h>
#include <inttypes.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <nettle/version.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "targets/psz/checker.h"
#include "targets/psz/game.h"
#include "targets/psz/port.h"

enum {
    SEEDS = 1 << 16
};

/* ---- Cases ---- */

static const char *const tree_letters[] = {"a", "b", NULL};

#define COMMON_KEYS                                                                                          \
    {.name = "state", .flags = EEP_KEY_WIDE}, {.name = "area", .min = 1, .max = EEP_PSZ_AREAS},              \
        {.name = "params", .min = -255, .max = 255, .flags = EEP_KEY_OPTIONAL, .length = EEP_PSZ_PARAMS},    \
        {.name = "rare", .max = 10000, .flags = EEP_KEY_OPTIONAL, .length = 3},                              \
        {.name = "preset", .flags = EEP_KEY_OPTIONAL, .choices = eep_psz_presets},                           \
        {.name = "dead_ends_first", .max = 1, .flags = EEP_KEY_OPTIONAL},                                    \
    {                                                                                                        \
        .name = "difficulty", .flags = EEP_KEY_OPTIONAL, .choices = eep_psz_difficulties                     \
    }

static const eep_key field_keys[] = {COMMON_KEYS, {0}};
static const eep_key section_keys[] = {
    COMMON_KEYS, {.name = "section", .flags = EEP_KEY_OPTIONAL, .choices = tree_letters}, {0}};

/* The game has its own answer to senseless counts of rooms and branches, so those pass. */
static bool validate(const void *game, const eep_case *c, eep_error *err)
{
    (void)game;
    int64_t params[EEP_PSZ_PARAMS] = {0};
    eep_case_ints(c, "params", params, EEP_PSZ_PARAMS);
    for (int i = EEP_PSZ_LEAF_GATE_PERCENT; i <= EEP_PSZ_START_ROW; i++) {
        int most = i == EEP_PSZ_START_ROW ? EEP_PSZ_MAX_START_ROW : 100;
        if (params[i] < 0 || params[i] > most) {
            return eep_fail(err, EEP_BAD_INPUT, "params has %" PRId64 " for p%d, %s; expected 0 to %d",
                            params[i], i, i == EEP_PSZ_START_ROW ? "the start row" : "a percentage", most);
        }
    }
    return true;
}

static bool resolve(const void *game, eep_worker *worker, const eep_case *c, eep_case *params, eep_error *err)
{
    (void)game;
    (void)worker;
    eep_psz_input input = eep_psz_input_of(c);
    const int16_t *p = input.params;
    return (eep_case_set(params, "params", "%d,%d,%d,%d,%d,%d,%d,%d,%d,%d,%d", p[0], p[1], p[2], p[3], p[4],
                         p[5], p[6], p[7], p[8], p[9], p[10]) &&
            eep_case_set(params, "rare", "%d,%d,%d", input.rare[0], input.rare[1], input.rare[2])) ||
           eep_fail(err, EEP_TOO_LARGE, "the case has no room for its params");
}

static const char *const story[] = {
    "section state=0x2748 area=1",
    "section state=0x2748 area=1 preset=documented",
    "section state=0x2748 area=1 dead_ends_first=1",
    "section state=0x123456789abcdef0 area=3 difficulty=hard section=b",
    "section state=0x1 area=4 params=13,15,3,3,50,25,50,30,85,4,1 rare=0,0,0",
    "section state=0x2 area=6 params=15,17,3,4,50,25,50,30,85,0,0 rare=10000,0,0",
    "field state=0x2748 area=1",
    "field state=0x3 area=2",
    "field state=0x4 area=5 preset=documented",
    "field state=0x5 area=7 dead_ends_first=1 difficulty=very_hard",
};

static uint64_t count(const void *game, eep_set set)
{
    (void)game;
    return set == EEP_SET_STORY ? EEP_COUNT(story) : EEP_PSZ_AREAS * SEEDS;
}

/* The area counts fastest, so that shard A of 7 is area A. A field begins with the section of its seed, so
 * it is listed only on request. */
static bool list(const void *game, eep_worker *worker, eep_set set, uint64_t item, eep_cases *out,
                 eep_error *err)
{
    (void)game;
    (void)worker;
    if (set == EEP_SET_STORY) {
        return eep_cases_add(out, err, "%s", story[item]);
    }
    unsigned seed = (unsigned)(item / EEP_PSZ_AREAS);
    unsigned area = (unsigned)(item % EEP_PSZ_AREAS) + 1;
    return eep_cases_add(out, err, "section state=%u area=%u", seed, area) &&
           (!eep_cases_asked_for(out, "field") ||
            eep_cases_add(out, err, "field state=%u area=%u", seed, area));
}

/* ---- Tables ---- */

static json_t *read_tables(const char *path, eep_error *err)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        eep_fail(err, errno == ENOENT ? EEP_NOT_FOUND : EEP_SYSTEM, "%s: %s", path, strerror(errno));
        return NULL;
    }
    char *text = malloc(PSZ_TABLES_LIMIT + 1);
    size_t size = text ? fread(text, 1, PSZ_TABLES_LIMIT + 1, file) : 0;
    json_t *tables = NULL;
    if (!text || ferror(file)) {
        eep_fail(err, EEP_SYSTEM, "%s: %s", path, strerror(errno));
    } else {
        tables = eep_psz_tables_parse(path, text, size, err);
    }
    free(text);
    fclose(file);
    return tables;
}

static char *tables_json(const void *game)
{
    return json_dumps(((const psz_game *)game)->tables,
                      JSON_COMPACT | JSON_SORT_KEYS | JSON_REAL_PRECISION(9));
}

static int add_to_hash(const char *bytes, size_t size, void *hash)
{
    sha256_update(hash, size, (const uint8_t *)bytes);
    return 0;
}

/* Of what the tables say, so that neither a comment nor a line ending changes it. */
static void hash_tables(const json_t *tables, char hex[65])
{
    struct sha256_ctx hash;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_init(&hash);
    json_dump_callback(tables, add_to_hash, &hash, JSON_COMPACT | JSON_SORT_KEYS);
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(&hash, digest);
#else
    sha256_digest(&hash, sizeof digest, digest);
#endif
    base16_encode_update(hex, sizeof digest, digest);
    hex[2 * sizeof digest] = '\0';
}

static void close_game(void *data)
{
    psz_game *game = data;
    json_decref(game->tables);
    free(game->port_tables);
    free(game);
}

static bool open_game(const eep_setup *setup, eep_opened *opened, eep_error *err)
{
    char shipped[4096];
    snprintf(shipped, sizeof shipped, "%s/psz-tables.txt", setup->data_folder ? setup->data_folder : ".");
    json_t *tables = read_tables(setup->tables ? setup->tables : shipped, err);
    if (!tables) {
        return false;
    }
    psz_game made = {tables, eep_psz_port_tables(tables)};
    psz_game *game = made.port_tables ? malloc(sizeof *game) : NULL;
    if (!game) {
        free(made.port_tables);
        json_decref(tables);
        return eep_fail(err, EEP_SYSTEM, "no memory is left for the tables");
    }
    *game = made;
    opened->game = game;
    snprintf(opened->name, sizeof opened->name, "none (no original; %s tables)",
             setup->tables ? "your" : "invented");
    hash_tables(tables, opened->hash);
    return true;
}

/* ---- Doctor ---- */

static void examine(const eep_setup *setup, eep_findings *findings)
{
    eep_findings_add(
        findings, EEP_FINDING_NOTE,
        "this is a DS game, whose code cannot be run here: a port is held to invariants and rates, "
        "or compared with captures through --expect");
    if (setup->disc) {
        eep_findings_add(findings, EEP_FINDING_NOTE, "--disc and EEPARITY_DISC are not used; see --tables");
    }
}

static void confirm(const void *game, eep_worker *worker, eep_findings *findings)
{
    (void)worker;
    json_t *rooms = json_object_get(((const psz_game *)game)->tables, "rooms");
    size_t objects = 0;
    size_t templates = 0;
    size_t without_waves = 0;
    const char *name = NULL;
    json_t *room = NULL;
    json_object_foreach(rooms, name, room)
    {
        for (size_t group = 0; group < EEP_PSZ_GROUPS; group++) {
            objects += json_array_size(json_array_get(json_object_get(room, "groups"), group));
        }
        templates += json_array_size(json_object_get(room, "templates"));
        without_waves += !json_object_get(room, "waves");
    }
    eep_findings_add(
        findings, EEP_FINDING_FINE,
        "tables: %zu rooms (%zu with a range of waves), %zu objects and traps, %zu wave templates",
        json_object_size(rooms), json_object_size(rooms) - without_waves, objects, templates);
}

static const eep_kind kinds[] = {
    {
        .name = "section",
        .example = "section state=0x2748 area=1",
        .keys = section_keys,
        .fields = eep_psz_fields + 1,
        .validate = validate,
        .resolve = resolve,
        .port = eep_psz_port_section,
        .invariants = eep_psz_invariants + 1,
        .rates = eep_psz_rates + 1,
        .study = eep_psz_study,
        .draw = eep_psz_draw,
    },
    {
        .name = "field",
        .example = "field state=0x2748 area=1",
        .keys = field_keys,
        .fields = eep_psz_fields,
        .validate = validate,
        .resolve = resolve,
        .port = eep_psz_port_field,
        .invariants = eep_psz_invariants,
        .rates = eep_psz_rates,
        .study = eep_psz_study,
        .draw = eep_psz_draw,
    },
    {0},
};

const eep_target eep_psz_target = {
    .version = EEP_TARGET_VERSION,
    .name = "psz",
    .kinds = kinds,
    .open = open_game,
    .close = close_game,
    .count = count,
    .list = list,
    .tables = tables_json,
    .examine = examine,
    .confirm = confirm,
    .import = eep_psz_import,
};
