/* Finds each dungeon type's room tables and statue model by watching the game use them. */
#include "ref/hack/recipe.h"

#include "ref/hack/dungeon.h"
#include "ref/hack/scratch.h"
#include "ref/hack/tables.h"

enum {
    MAX_SEEDS = 200,   /* a lake, which has the fewest rooms, shows everything within a handful */
    MAX_HANGS = 2,     /* the game can hang on a seed by itself, but hardly ever does */
    FEWEST_LEVELS = 2, /* of any dungeon in the game */
    FOOT_SIZE = 0x10,
    SECOND_TABLE_SERVER = 2,
};

typedef struct {
    struct {
        uint32_t address, count;
        bool seen;
    } tables[EEP_HACK_ROOM_SIZES];
    bool has_statue;
    eep_hack_model statue;
} sightings;

/* What is still to be seen, or NULL. */
static const char *lacking(const sightings *seen)
{
    static const char *const rooms[] = {"a small room", "a medium room", "a large room"};
    for (int size = 0; size < EEP_HACK_ROOM_SIZES; size++) {
        if (!seen->tables[size].seen) {
            return rooms[size];
        }
    }
    return seen->has_statue ? NULL : "a statue room with a model";
}

/* On entry to DUNGEON::MakeRoom(floor, room, table, count). */
static eep_hook_action note_table(eep_machine *m, void *data)
{
    sightings *seen = data;
    unsigned size = eep_machine_load8(m, eep_hack_argument(m, 2) + FOOT_SIZE);
    if (size >= EEP_HACK_ROOM_SIZES) {
        eep_machine_fail(m, "DUNGEON::MakeRoom was given a room of size %u, not 0 to 2", size);
    } else if (!seen->tables[size].seen) {
        seen->tables[size].address = eep_hack_argument(m, 3);
        seen->tables[size].count = eep_hack_argument(m, 4);
        seen->tables[size].seen = true;
    }
    return lacking(seen) ? EEP_HOOK_CONTINUE : EEP_HOOK_FINISH;
}

static void try_seed(eep_hack_game *game, eep_machine *m, const eep_hack_dungeon_input *input,
                     sightings *seen)
{
    eep_hack_dungeon_run run = {0};
    eep_machine_reset(m);
    bool ran = eep_hack_call_dungeon(game, m, input, &run);
    const char *statue = ran && !seen->has_statue ? eep_hack_statue_model(&run, m) : NULL;
    if (statue) {
        seen->statue = eep_hack_model_named(&game->pool, run.scene, statue);
        seen->has_statue = true;
    }
    eep_hack_pool_free(&run.pool);
}

/* Adds to `seen` what it lacks, and the large rooms' table anew: only that depends on volume and server. */
static bool watch(eep_hack_game *game, eep_machine *m, int type, int volume, int server, sightings *seen,
                  eep_error *err)
{
    seen->tables[EEP_HACK_LARGE].seen = false;
    eep_hack_dungeon_input input = {
        .type = type, .levels = FEWEST_LEVELS, .rooms = 11, .server = server, .volume = volume};
    unsigned hangs = 0;
    for (unsigned tries = 0; lacking(seen); tries++) {
        if (tries == MAX_SEEDS) {
            return eep_fail(
                err, EEP_BAD_INPUT,
                "%d dungeons went by without %s. Check that no --stub or --no-stub is in the way, "
                "and that the symbols are this executable's",
                MAX_SEEDS, lacking(seen));
        }
        input.seed += 0x9e3779b9;
        try_seed(game, m, &input, seen);
        const eep_failure *failure = eep_machine_failure(m);
        if (failure && (!failure->hang || ++hangs > MAX_HANGS)) {
            return eep_fail(err, EEP_BAD_INPUT,
                            "the game %s. If a function named below has no part in the layout, skip it with "
                            "--stub FUNCTION; if it is the C library's, try --host-libc; else check that the "
                            "executable, %s and the symbols belong together.\n%s",
                            failure->hang ? "hung" : "faulted", EEP_HACK_OVERLAY, failure->message);
        }
    }
    return true;
}

static bool read_table(eep_hack_game *game, eep_machine *m, int type, const sightings *seen, int size,
                       eep_hack_room_table *table, eep_error *err)
{
    uint32_t address = seen->tables[size].address;
    eep_machine_reset(m);
    *table = eep_hack_read_room_table(&game->pool, m, address, seen->tables[size].count, &game->scenes[type]);
    const eep_failure *failure = eep_machine_failure(m);
    return !failure ||
           eep_fail(err, EEP_BAD_INPUT,
                    "the table at 0x%08x cannot be read: %s; is the symbol of DUNGEON::MakeRoom right?",
                    address, failure->cause);
}

static bool learn_type(eep_hack_game *game, eep_machine *m, int type, sightings *seen, eep_error *err)
{
    eep_hack_dungeon_type *learnt = &game->tables.dungeon_types[type];
    int volume = game->tables.volume;
    *seen = (sightings){0};
    if (!watch(game, m, type, volume, 0, seen, err)) {
        return false;
    }
    learnt->statue = seen->statue;
    for (int size = 0; size < EEP_HACK_ROOM_SIZES; size++) {
        if (!read_table(game, m, type, seen, size, &learnt->rooms[size], err)) {
            return false;
        }
    }
    /* A later volume uses the second table of large rooms on every server. Only a case with volume=1 reaches
     * its first, so it is no fault of the disc if that cannot be learnt. */
    eep_error ignored;
    eep_hack_room_table first;
    if (eep_hack_is_later(game) && watch(game, m, type, 1, 0, seen, &ignored) &&
        read_table(game, m, type, seen, EEP_HACK_LARGE, &first, &ignored)) {
        learnt->rooms[EEP_HACK_LARGE] = first;
    }
    return watch(game, m, type, volume, SECOND_TABLE_SERVER, seen, err) &&
           read_table(game, m, type, seen, EEP_HACK_LARGE, &learnt->second_large, err);
}

bool eep_hack_learn_rooms(eep_hack_game *game, eep_machine *m, eep_error *err)
{
    sightings seen;
    eep_machine_hook(m, game->at.make_room, note_table, &seen);
    bool ok = true;
    for (int type = 0; type < EEP_HACK_DUNGEON_TYPES && ok; type++) {
        ok = learn_type(game, m, type, &seen, err) ||
             eep_fail_within(err, "cannot learn the room tables of dungeon type %d from DUNGEON::Generate",
                             type);
    }
    eep_machine_unhook(m, game->at.make_room);
    return ok;
}
