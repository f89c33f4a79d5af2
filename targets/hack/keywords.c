#include "targets/hack/keywords_private.h"

#include <ctype.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

/* ---- Plain text ---- */

/* The character that `c` stands for, or 0 for one to drop. */
static ucs4_t simplify(ucs4_t c, bool tab_separates)
{
    if (c == ',' || c == ';' || c == ':' || (c == '\t' && tab_separates)) {
        return ',';
    }
    if (c < 0x80) {
        return c == '"' ? 0 : c == '`' ? '\'' : isspace((int)c) ? ' ' : (ucs4_t)tolower((int)c);
    }
    if (c == 0x2018 || c == 0x2019 || c == 0x02bc || c == 0x2032) {
        return '\'';
    }
    if (uc_is_property_quotation_mark(c) || uc_is_property_default_ignorable_code_point(c)) {
        return 0;
    }
    return uc_is_property_white_space(c) ? ' ' : uc_is_property_dash(c) ? '-' : c;
}

static bool squeeze(const uint8_t *text, size_t size, bool tab_separates, char plain[PLAIN_SIZE])
{
    size_t length = 0;
    char gap = 0;
    for (size_t at = 0; at < size;) {
        ucs4_t c = 0;
        at += u8_mbtouc(&c, text + at, size - at);
        c = simplify(c, tab_separates);
        if (c == ',' || c == ' ') {
            gap = gap == ',' ? ',' : (char)c;
        } else if (c != 0) {
            if (length + 6 > PLAIN_SIZE) {
                return false;
            }
            if (gap && length > 0) {
                plain[length++] = gap;
            }
            gap = 0;
            length += u8_uctomb((uint8_t *)plain + length, c, 4);
        }
    }
    plain[length] = '\0';
    return true;
}

/* False if the text is too long to be an address. */
static bool make_plain(const char *text, bool tab_separates, char plain[PLAIN_SIZE])
{
    size_t size = 0;
    bool ascii = true;
    for (; text[size] && size <= EEP_ADDRESS_LIMIT; size++) {
        ascii = ascii && (unsigned char)text[size] < 0x80;
    }
    if (size > EEP_ADDRESS_LIMIT) {
        return false;
    }
    if (ascii) {
        return squeeze((const uint8_t *)text, size, tab_separates, plain);
    }
    uint8_t *folded = u8_casefold((const uint8_t *)text, size, NULL, UNINORM_NFKC, NULL, &size);
    bool ok = folded && squeeze(folded, size, tab_separates, plain);
    free(folded);
    return ok;
}

eep_keywords *eep_keywords_create(eep_keyword_list servers, const eep_keyword_list slots[EEP_ADDRESS_WORDS])
{
    const eep_keyword_list lists[PARTS] = {servers, slots[0], slots[1], slots[2]};
    size_t total = servers.count + slots[0].count + slots[1].count + slots[2].count;
    eep_keywords *keywords = calloc(1, sizeof *keywords + total * sizeof(entry));
    if (!keywords) {
        return NULL;
    }
    entry *next = keywords->entries;
    for (int part = 0; part < PARTS; part++) {
        keywords->parts[part] = next;
        keywords->counts[part] = lists[part].count;
        for (size_t i = 0; i < lists[part].count; i++, next++) {
            next->keyword = lists[part].rows[i];
            if (!make_plain(next->keyword.text, false, next->plain)) {
                next->plain[0] = '\0'; /* it can still be given by its id */
            }
            next->length = strlen(next->plain);
        }
    }
    return keywords;
}

void eep_keywords_destroy(eep_keywords *keywords)
{
    free(keywords);
}

/* ---- Exact readings ---- */

static void add_reading(readings *list, reading r, int part, int32_t id, size_t length)
{
    r.ids[part] = id;
    r.rest += length;
    r.rest += *r.rest == ' ' || *r.rest == ',';
    bool wanted = part < PARTS - 1 || *r.rest == '\0';
    for (size_t i = 0; i < list->count && wanted; i++) {
        wanted = list->all[i].rest != r.rest || memcmp(list->all[i].ids, r.ids, sizeof r.ids) != 0;
    }
    if (wanted && list->count < MAX_READINGS) {
        list->all[list->count++] = r;
    }
}

static bool begins_with(const char *text, const entry *e, int part)
{
    if (e->length == 0 || text[0] != e->plain[0] || strncmp(text, e->plain, e->length) != 0) {
        return false;
    }
    /* A server's Greek letter is often written right against the first keyword. */
    bool is_letter = part == SERVER && (unsigned char)e->plain[0] >= 0x80;
    return is_letter || strchr(" ,", text[e->length]);
}

/* Adds to `next` each way in which `r` can go on with this part. */
static void extend(const eep_keywords *keywords, const reading *r, int part, readings *next)
{
    size_t length = strcspn(r->rest, " ,");
    int32_t id = number_in(r->rest, length);
    for (size_t i = 0; i < keywords->counts[part]; i++) {
        const entry *e = &keywords->parts[part][i];
        if (id >= 0 && e->keyword.id == id) {
            add_reading(next, *r, part, id, length);
        }
        if (begins_with(r->rest, e, part)) {
            add_reading(next, *r, part, e->keyword.id, e->length);
        }
    }
}

readings eep_keywords_read(const eep_keywords *keywords, const char *plain, bool server_allowed)
{
    const reading start = {.ids = {EEP_NO_SERVER}, .rest = plain};
    readings so_far = {.count = 0};
    so_far.all[so_far.count++] = start;
    if (server_allowed) {
        extend(keywords, &start, SERVER, &so_far);
    }
    for (int part = SERVER + 1; part < PARTS; part++) {
        readings next = {.count = 0};
        for (size_t i = 0; i < so_far.count; i++) {
            extend(keywords, &so_far.all[i], part, &next);
        }
        so_far = next;
    }
    return so_far;
}

/* ---- The interface ---- */

bool eep_keywords_address(const eep_keywords *keywords, const char *text, bool server_allowed,
                          eep_address *address, eep_error *err)
{
    char plain[PLAIN_SIZE];
    readings found = {.count = 0};
    /* Tabs are separators where they make a row of columns that reads as an address; else they are spaces. */
    if (strchr(text, '\t') && make_plain(text, true, plain) &&
        count_of(plain, strlen(plain), ',') >= EEP_ADDRESS_WORDS - 1) {
        found = eep_keywords_read(keywords, plain, server_allowed);
    }
    if (found.count == 0) {
        if (!make_plain(text, false, plain)) {
            return eep_fail(err, EEP_TOO_LARGE, "too long to be an address");
        }
        found = eep_keywords_read(keywords, plain, server_allowed);
    }
    if (found.count != 1) {
        return found.count ? eep_keywords_fail_ambiguous(keywords, &found, err)
                           : eep_keywords_fail_unknown(keywords, plain, server_allowed, err);
    }
    const int32_t *ids = found.all[0].ids;
    *address = (eep_address){ids[SERVER], {ids[1], ids[2], ids[3]}};
    return true;
}

bool eep_keywords_server(const eep_keywords *keywords, const char *text, int32_t *server, eep_error *err)
{
    char plain[PLAIN_SIZE];
    readings found = {.count = 0};
    if (make_plain(text, false, plain)) {
        extend(keywords, &(reading){.rest = plain}, SERVER, &found);
    }
    for (size_t i = 0; i < found.count; i++) {
        if (*found.all[i].rest == '\0') {
            *server = found.all[i].ids[SERVER];
            return true;
        }
    }
    eep_fail(err, EEP_BAD_INPUT, "\"%.40s\" is no server", text);
    eep_keywords_list_servers(keywords, err);
    return false;
}
