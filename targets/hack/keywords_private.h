/* What keywords.c, which reads an address, shares with keywords_explain.c. */
#ifndef EEP_TARGETS_HACK_KEYWORDS_PRIVATE_H
#define EEP_TARGETS_HACK_KEYWORDS_PRIVATE_H

#include <stdlib.h>
#include <string.h>

#include "targets/hack/keywords.h"

enum {
    SERVER = 0, /* the server is a part like the keywords, but may be left out */
    PARTS = 1 + EEP_ADDRESS_WORDS,
    PLAIN_SIZE = 256,
    MAX_READINGS = 16,
};

/* Plain text is in folded case, with one space between words or one comma where a separator stood. */
typedef struct {
    eep_keyword keyword;
    size_t length;
    char plain[PLAIN_SIZE];
} entry;

struct eep_keywords {
    const entry *parts[PARTS];
    size_t counts[PARTS];
    entry entries[];
};

typedef struct {
    int32_t ids[PARTS];
    const char *rest; /* what is left to read */
} reading;

typedef struct {
    reading all[MAX_READINGS];
    size_t count;
} readings;

static inline size_t count_of(const char *text, size_t length, char c)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        count += text[i] == c;
    }
    return count;
}

/* The number that the first `length` bytes spell, or -1. */
static inline int32_t number_in(const char *text, size_t length)
{
    return length > 0 && length <= 9 && strspn(text, "0123456789") == length ? (int32_t)strtol(text, NULL, 10)
                                                                             : -1;
}

static inline const entry *entry_with_id(const eep_keywords *keywords, int part, int32_t id)
{
    for (size_t i = 0; i < keywords->counts[part] && id >= 0; i++) {
        if (keywords->parts[part][i].keyword.id == id) {
            return &keywords->parts[part][i];
        }
    }
    return NULL;
}

/* Every way to read all of `plain` as an address. */
readings eep_keywords_read(const eep_keywords *keywords, const char *plain, bool server_allowed);

/* Each fills in *err and returns false. */
bool eep_keywords_fail_ambiguous(const eep_keywords *keywords, const readings *found, eep_error *err);
bool eep_keywords_fail_unknown(const eep_keywords *keywords, const char *plain, bool server_allowed,
                               eep_error *err);

/* Adds the servers' names to the message. */
void eep_keywords_list_servers(const eep_keywords *keywords, eep_error *err);

#endif
