/* A case: one line of text, `kind key=value ...`, with shell-style quotes. */
#ifndef EEPARITY_CASE_H
#define EEPARITY_CASE_H

#include <eeparity/error.h>

enum {
    EEP_CASE_PAIRS = 16,
    EEP_CASE_NAME = 32,   /* bytes of a kind or a key, with the NUL */
    EEP_CASE_VALUE = 160, /* of a value */
    EEP_CASE_TEXT = 1024, /* of a whole line */
};

/* A plain value: copy it freely. Begin one as `eep_case c = {.kind = "field"}`. */
typedef struct {
    char kind[EEP_CASE_NAME];
    size_t count;
    struct {
        char key[EEP_CASE_NAME];
        char value[EEP_CASE_VALUE];
    } pairs[EEP_CASE_PAIRS];
} eep_case;

enum {
    EEP_KEY_OPTIONAL = 1, /* has a default, at which the canonical form leaves it out */
    EEP_KEY_SHOWN = 2,    /* has a default, and the canonical form always has it */
    EEP_KEY_WIDE = 4,     /* any 64 unsigned bits, written in hex; text in JSON, whose numbers are narrower */
    EEP_KEY_DERIVED = 8,  /* nobody types it: the kind's `resolve` adds it to the params */
    EEP_KEY_SWEPT = 16,   /* --all and --random go through its values, although it has a default */
    EEP_KEY_NUMBERS =
        32, /* its choices are whole numbers in decimal: typed in any base, and numbers in JSON */
};

/* Among the flags: the key takes only every nth number from `min`. `n` is below 2^24. */
#define EEP_KEY_STEP(n) ((unsigned)(n) << 8)

/* One key of a kind of case. Lists of these end with a zeroed row; their order is the canonical one. */
typedef struct {
    const char *name;
    int64_t min, max; /* both included */
    int64_t fallback; /* the default; an optional list, and an optional key with `parse`, have none */
    unsigned flags;
    unsigned length; /* if not 0, the value is this many integers, separated by commas */
    /* If set, the value is one of these words, which end with NULL; `fallback` is then an index. */
    const char *const *choices;
    /* If set, gives the default in place of `fallback`, for one that depends on the disc or the options. */
    int64_t (*fallback_of)(const void *game);
    /* If set, reads the value in place of all the above, and writes its canonical form. */
    bool (*parse)(const void *game, const char *text, char value[EEP_CASE_VALUE], eep_error *err);
} eep_key;

/* The key of this name, or NULL; `keys` may be NULL. */
EEP_API const eep_key *eep_key_find(const eep_key *keys, const char *name);

/* Whether a case must have this key. */
EEP_API bool eep_key_required(const eep_key *key);

/* Splits a line into its kind and pairs, with the kind and the keys in lower case. */
EEP_API bool eep_case_parse(const char *line, eep_case *c, eep_error *err);

/* Writes the line that parses back to `c`, and returns `text`. */
EEP_API const char *eep_case_print(const eep_case *c, char text[EEP_CASE_TEXT]);

/* Replaces a key's value, or appends the pair. False if it does not fit. */
EEP_API bool eep_case_set(eep_case *c, const char *key, const char *format, ...) EEP_PRINTF(3);
EEP_API bool eep_case_set_int(eep_case *c, const char *key, int64_t value);

/* A key's value, or NULL. */
EEP_API const char *eep_case_get(const eep_case *c, const char *key);

/* A key's value as an integer (cast a wide one to uint64_t); 0 if the key is absent. */
EEP_API int64_t eep_case_int(const eep_case *c, const char *key);

/* Fills `values` from a list, and returns how many it filled. */
EEP_API size_t eep_case_ints(const eep_case *c, const char *key, int64_t *values, size_t capacity);

#endif
