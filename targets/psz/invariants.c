/* The invariants by name, and how a rule about one tree applies to a case. */
#include "targets/psz/checker.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "targets/psz/rules.h"

bool eep_psz_blame(const survey *s, int room, eep_error *why, const char *format, ...)
{
    char fault[256];
    va_list args;
    va_start(args, format);
    vsnprintf(fault, sizeof fault, format, args);
    va_end(args);
    return eep_fail(why, EEP_BAD_INPUT, "room %d %s", s->first + room, fault);
}

static bool each_tree(psz_rule *rule, unsigned columns, const void *study, const eep_case *params,
                      eep_error *why)
{
    for (const char *letter = eep_psz_trees(params); *letter; letter++) {
        survey spare;
        const survey *s = eep_psz_studied(study, *letter, columns, &spare, why);
        if (!s || !rule(s, why)) {
            return eep_psz_is_field(params) && eep_fail_within(why, "section %c", *letter);
        }
    }
    return true;
}

#define TREE_RULE(rule, columns)                                                                             \
    static bool rule(const void *study, const eep_case *params, const eep_snapshot *snapshot,                \
                     eep_error *why)                                                                         \
    {                                                                                                        \
        (void)snapshot;                                                                                      \
        return each_tree(eep_psz_check_##rule, columns, study, params, why);                                 \
    }

TREE_RULE(start, WITH_CODES | WITH_DOORS)
TREE_RULE(tree, WITH_CELLS)
TREE_RULE(goal, WITH_CODES)
TREE_RULE(shapes, WITH_CODES | WITH_ROTATIONS)
TREE_RULE(tiles, WITH_CODES)
TREE_RULE(size, WITH_CELLS)
TREE_RULE(doors, WITH_DOORS)
TREE_RULE(budget, WITH_DOORS)
TREE_RULE(spacing, WITH_DOORS)
TREE_RULE(enemy_gates, WITH_DOORS)
TREE_RULE(key_cap, WITH_CODES | WITH_KEYS)
TREE_RULE(key_balance, WITH_DOORS | WITH_KEYS)
TREE_RULE(key_distance, WITH_DOORS | WITH_KEYS)
TREE_RULE(solvable, WITH_DOORS | WITH_KEYS)
TREE_RULE(layouts, WITH_LAYOUTS)
TREE_RULE(seeds, 0)
TREE_RULE(objects, WITH_CODES | WITH_LAYOUTS)
TREE_RULE(traps, WITH_CODES)
TREE_RULE(positions, WITH_CODES)
TREE_RULE(waves, WITH_CODES)

/* The sections that are not trees: fixed rooms, joined to nothing outside, with neither gates nor keys. */
static bool check_fixed(const survey *s, const char *const *codes, int most, eep_error *why)
{
    for (int i = 0; i < s->count; i++) {
        const surveyed_room *room = &s->rooms[i];
        if (i >= most || strcmp(room->code, codes[i]) != 0) {
            return eep_psz_blame(s, i, why, "is \"%.8s\", which has no place there in section %c", room->code,
                                 s->letter);
        }
        if (room->keys || room->door[0] || room->door[1] || room->door[2] || room->door[3]) {
            return eep_psz_blame(s, i, why, "has a key or a gate, in section %c", s->letter);
        }
    }
    return s->stray == NOWHERE || eep_psz_blame(s, s->stray, why, "is linked to a room of another section");
}

static bool sections(const void *study, const eep_case *params, const eep_snapshot *snapshot, eep_error *why)
{
    static const char *const transition[] = {"ia1", "nr2"};
    static const char *const arena[] = {"na1"};
    (void)params;
    size_t seen = 0;
    for (const char *letter = "aebz"; *letter; letter++) {
        survey spare;
        const survey *s = eep_psz_studied(study, *letter, WITH_CODES | WITH_DOORS | WITH_KEYS, &spare, why);
        if (!s) {
            return eep_fail_within(why, "section %c", *letter);
        }
        if ((size_t)s->first != seen) {
            break;
        }
        if ((*letter == 'e' && !check_fixed(s, transition, EEP_COUNT(transition), why)) ||
            (*letter == 'z' && !check_fixed(s, arena, EEP_COUNT(arena), why))) {
            return false;
        }
        seen += (size_t)s->count;
    }
    return seen == eep_field_count(eep_snapshot_find(snapshot, "rooms.section")) ||
           eep_fail(why, EEP_BAD_INPUT, "room %zu is out of place; expected the sections a, e, b and z",
                    seen);
}

const eep_invariant eep_psz_invariants[] = {
    {"four-sections", sections, READS_LINKS " rooms.code rooms.doors rooms.keys"},
    {"start-room", start, READS_LINKS " rooms.code rooms.doors"},
    {"tree", tree, READS_LINKS " rooms.x rooms.y"},
    {"goal-room", goal, READS_LINKS " rooms.code"},
    {"shape-and-rotation", shapes, READS_LINKS " rooms.code rooms.rotation"},
    {"tiles", tiles, READS_LINKS " rooms.code"},
    {"room-count", size, READS_LINKS " rooms.x rooms.y"},
    {"door-attributes", doors, READS_LINKS " rooms.doors"},
    {"key-gate-budget", budget, READS_LINKS " rooms.doors"},
    {"key-gate-spacing", spacing, READS_LINKS " rooms.doors"},
    {"enemy-gates-per-room", enemy_gates, READS_LINKS " rooms.doors"},
    {"keys-per-room", key_cap, READS_LINKS " rooms.code rooms.keys"},
    {"key-balance", key_balance, READS_LINKS " rooms.doors rooms.keys"},
    {"key-distance", key_distance, READS_LINKS " rooms.doors rooms.keys"},
    {"solvable", solvable, READS_LINKS " rooms.doors rooms.keys"},
    {"layout", layouts, READS_LINKS " rooms.layout"},
    {"room-seed", seeds, READS_LINKS " rooms.seed"},
    {"objects", objects,
     READS_LINKS " rooms.code rooms.layout objects.room objects.group objects.record objects.kind"},
    {"traps", traps, READS_LINKS " rooms.code objects.room traps.room traps.record traps.kind traps.fuse"},
    {"positions", positions,
     READS_LINKS " rooms.code objects.room objects.group objects.record objects.position traps.room "
                 "traps.record traps.position"},
    {"waves", waves, READS_LINKS " rooms.code waves"},
    {0},
};
