/* Keyword addresses as people type them: three keywords, by text or id, perhaps with a server in front.
 *
 * Letter case, the kind and amount of white space, the shape of apostrophes and hyphens, and double quotes do
 * not matter. Commas, semicolons, colons and tabs may separate the parts, and then settle where they end. */
#ifndef EEP_TARGETS_HACK_KEYWORDS_H
#define EEP_TARGETS_HACK_KEYWORDS_H

#include <eeparity/error.h>

enum {
    EEP_ADDRESS_WORDS = 3,
    EEP_ADDRESS_LIMIT = 1024, /* bytes of one address */
    EEP_NO_SERVER = -1,
};

typedef struct {
    const char *text;
    int32_t id;
} eep_keyword;

typedef struct {
    const eep_keyword *rows;
    size_t count;
} eep_keyword_list;

typedef struct {
    int32_t server; /* or EEP_NO_SERVER */
    int32_t ids[EEP_ADDRESS_WORDS];
} eep_address;

typedef struct eep_keywords eep_keywords;

/* A server may be listed under several spellings; messages use the first. The lists are copied, but their
 * texts must outlive the result. Returns NULL if the host has no memory left. */
eep_keywords *eep_keywords_create(eep_keyword_list servers, const eep_keyword_list slots[EEP_ADDRESS_WORDS]);
void eep_keywords_destroy(eep_keywords *keywords);

/* Fails with the nearest keywords for one that is unknown, and with every reading if there are several. The
 * message does not repeat `text`. The status is EEP_NOT_FOUND if two keywords or more are right. */
bool eep_keywords_address(const eep_keywords *keywords, const char *text, bool server_allowed,
                          eep_address *address, eep_error *err);

/* A server alone, by name or number. */
bool eep_keywords_server(const eep_keywords *keywords, const char *text, int32_t *server, eep_error *err);

#endif
