/* What the .hack target passes around as its `game`, and the parts of its table. */
#ifndef EEP_TARGETS_HACK_CONTEXT_H
#define EEP_TARGETS_HACK_CONTEXT_H

#include "ref/hack/game.h"
#include "targets/hack/keywords.h"

/* Its area is a lake dungeon with a second dungeon behind it, and has no field. */
enum {
    EEP_HACK_FIELDLESS_TYPE = 4
};

typedef struct {
    eep_hack_game game;
    eep_keywords *keywords;
    int32_t servers[EEP_HACK_SERVERS]; /* those of --server in order, or else all */
    size_t server_count;
    bool servers_chosen;
    eep_fpu_model fpu;
} eep_hack_context;

static inline const eep_hack_game *eep_hack_game_of(const void *context)
{
    return &((const eep_hack_context *)context)->game;
}

static inline const eep_hack_tables *eep_hack_tables_of(const void *context)
{
    return &eep_hack_game_of(context)->tables;
}

/* Opens the disc of `setup` into a zeroed context, as far as it can. Release the context either way. */
bool eep_hack_context_load(eep_hack_context *context, const eep_setup *setup, eep_opened *opened,
                           eep_hack_problems *problems);
void eep_hack_context_release(eep_hack_context *context);

/* lists.c */
uint64_t eep_hack_count(const void *context, eep_set set);
bool eep_hack_list(const void *context, eep_worker *worker, eep_set set, uint64_t item, eep_cases *out,
                   eep_error *err);
bool eep_hack_edges(const void *context, eep_worker *worker, eep_cases *out, eep_error *err);
bool eep_hack_expand(const void *context, eep_worker *worker, const char *line, eep_cases *out,
                     eep_error *err);
extern const eep_headings eep_hack_headings;
bool eep_hack_selects(const void *context, const eep_case *c);
const char *eep_hack_caveat(const void *context, const eep_case *params);

/* target.c: the first rows are the servers' names, in order. */
extern const eep_keyword eep_hack_servers[];

/* describe.c */
bool eep_hack_title(const void *context, const eep_case *c, char title[EEP_CASE_TEXT]);
void eep_hack_derive(const void *context, const eep_case *params, const eep_snapshot *snapshot,
                     eep_snapshot *out);

/* standins.c */
#define EEP_HACK_STANDIN_NAME "stand-in (not the game)"
bool eep_hack_shares_tables(const eep_opened *opened, const char *name, const char *hash);

/* export.c */
char *eep_hack_tables_json(const void *context);

/* examine.c */
void eep_hack_examine(const eep_setup *setup, eep_findings *findings);
void eep_hack_confirm(const void *context, eep_worker *worker, eep_findings *findings);

#endif
