/* The target's `game`: its tables, in two forms. */
#ifndef EEP_TARGETS_PSZ_GAME_H
#define EEP_TARGETS_PSZ_GAME_H

#include <eeparity/target.h>

#include <jansson.h>

enum {
    PSZ_TABLES_LIMIT = 8 << 20, /* bytes */
};

typedef struct {
    /* As `eeparity tables` prints them. The checker reads these, as an outside port would. */
    json_t *tables;
    struct psz_port_tables *port_tables;
} psz_game;

/* Reads the text of a tables file, which `name` stands for in messages. The caller releases the result. */
json_t *eep_psz_tables_parse(const char *name, const char *text, size_t size, eep_error *err);

/* The same tables for the built-in port. They point into `tables`; release them with free(). */
struct psz_port_tables *eep_psz_port_tables(json_t *tables);

/* The `import` of eep_target. */
char *eep_psz_import(const char *text, size_t size, eep_error *err);

#endif
