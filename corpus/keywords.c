#include "corpus/keywords.h"

#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

enum {
    SERVER = 0, /* the server is a part like the keywords, but may be left out */
    PARTS = 1 + EEP_ADDRESS_WORDS,
    PLAIN_SIZE = 256,
    MAX_READINGS = 16,
    MAX_TOKENS = 12,
    SUGGESTIONS = 3,
    ABOUT_AS_NEAR = 2, /* edits */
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

static const char *const part_names[PARTS] = {"server", "first keyword", "second keyword", "third keyword"};

static void append(eep_error *err, const char *format, ...) EEP_PRINTF(2);

static void append(eep_error *err, const char *format, ...)
{
    size_t length = strlen(err->message);
    va_list list;
    va_start(list, format);
    vsnprintf(err->message + length, sizeof err->message - length, format, list);
    va_end(list);
}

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

static size_t count_of(const char *text, size_t length, char c)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        count += text[i] == c;
    }
    return count;
}

/* The number that the first `length` bytes spell, or -1. */
static int32_t number_in(const char *text, size_t length)
{
    return length > 0 && length <= 9 && strspn(text, "0123456789") == length ? (int32_t)strtol(text, NULL, 10)
                                                                             : -1;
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

static const entry *entry_with_id(const eep_keywords *keywords, int part, int32_t id)
{
    for (size_t i = 0; i < keywords->counts[part] && id >= 0; i++) {
        if (keywords->parts[part][i].keyword.id == id) {
            return &keywords->parts[part][i];
        }
    }
    return NULL;
}

/* ---- Exact readings ---- */

typedef struct {
    int32_t ids[PARTS];
    const char *rest; /* what is left to read */
} reading;

typedef struct {
    reading all[MAX_READINGS];
    size_t count;
} readings;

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

static readings read_plain(const eep_keywords *keywords, const char *plain, bool server_allowed)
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

static bool fail_ambiguous(const eep_keywords *keywords, const readings *found, eep_error *err)
{
    eep_fail(err, EEP_NOT_FOUND, "ambiguous: it can be read as");
    for (size_t i = 0; i < found->count; i++) {
        const int32_t *ids = found->all[i].ids;
        append(err, "%s \"", i ? " or as" : "");
        for (int part = ids[SERVER] == EEP_NO_SERVER; part < PARTS; part++) {
            const entry *e = entry_with_id(keywords, part, ids[part]);
            append(err, "%s%s", e ? e->keyword.text : "",
                   part == SERVER     ? ": "
                   : part < PARTS - 1 ? ", "
                                      : "\"");
        }
        append(err, " (words=%d,%d,%d)", ids[1], ids[2], ids[3]);
    }
    append(err, ". Put commas between the keywords, or give their ids");
    return false;
}

/* ---- Suggestions ---- */

typedef struct {
    const char *text;
    size_t length;
} piece;

/* The edit distance, in bytes. */
static unsigned distance(piece p, const entry *e)
{
    unsigned row[PLAIN_SIZE];
    for (size_t j = 0; j <= e->length; j++) {
        row[j] = j;
    }
    for (size_t i = 0; i < p.length; i++) {
        unsigned diagonal = row[0]++;
        for (size_t j = 1; j <= e->length; j++) {
            unsigned changed = diagonal + (p.text[i] != e->plain[j - 1]);
            unsigned shifted = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = changed < shifted ? changed : shifted;
        }
    }
    return row[e->length];
}

/* Fills `best` with the part's nearest entry and those about as near, then NULL, and returns its distance. */
static unsigned nearest(const eep_keywords *keywords, int part, piece p, const entry *best[SUGGESTIONS])
{
    unsigned distances[SUGGESTIONS];
    for (int rank = 0; rank < SUGGESTIONS; rank++) {
        best[rank] = NULL;
        distances[rank] = PLAIN_SIZE;
    }
    for (size_t i = 0; i < keywords->counts[part]; i++) {
        const entry *e = &keywords->parts[part][i];
        unsigned d = distance(p, e);
        for (int rank = SUGGESTIONS - 1; rank >= 0 && d < distances[rank]; rank--) {
            if (rank + 1 < SUGGESTIONS) {
                best[rank + 1] = best[rank];
                distances[rank + 1] = distances[rank];
            }
            best[rank] = e;
            distances[rank] = d;
        }
    }
    for (int rank = 1; rank < SUGGESTIONS; rank++) {
        best[rank] = distances[rank] <= distances[0] + ABOUT_AS_NEAR ? best[rank] : NULL;
    }
    return distances[0];
}

/* How unlike this part a piece is; 0 if it is right. */
static unsigned cost(const eep_keywords *keywords, int part, piece p)
{
    enum {
        WRONG_ID = 2,
        MISSING = 3,
        SPANS_SEPARATOR = 8
    };
    if (p.length == 0) {
        return part == SERVER ? 0 : MISSING;
    }
    int32_t id = number_in(p.text, p.length);
    if (id >= 0) {
        return entry_with_id(keywords, part, id) ? 0 : WRONG_ID;
    }
    const entry *best[SUGGESTIONS];
    unsigned least = nearest(keywords, part, p, best);
    return least ? least + SPANS_SEPARATOR * count_of(p.text, p.length, ',') : 0;
}

static void list_servers(const eep_keywords *keywords, eep_error *err)
{
    const char *joint = "; the servers are";
    for (size_t i = 0; i < keywords->counts[SERVER]; i++) {
        const entry *e = &keywords->parts[SERVER][i];
        if (entry_with_id(keywords, SERVER, e->keyword.id) == e) {
            append(err, "%s %s (%d)", joint, e->keyword.text, e->keyword.id);
            joint = ",";
        }
    }
}

static void explain(const eep_keywords *keywords, int part, piece p, eep_error *err)
{
    const entry *best[SUGGESTIONS];
    if (p.length == 0) {
        append(err, "the %s is missing", part_names[part]);
    } else if (part == SERVER) {
        append(err, "\"%.*s\" is no server", (int)p.length, p.text);
        list_servers(keywords, err);
    } else if (number_in(p.text, p.length) >= 0) {
        append(err, "no %s has the id %.*s", part_names[part], (int)p.length, p.text);
    } else {
        append(err, "\"%.*s\" is no %s", (int)p.length, p.text, part_names[part]);
        for (int other = SERVER + 1; other < PARTS; other++) {
            if (nearest(keywords, other, p, best) == 0) {
                append(err, " but a %s", part_names[other]);
                return;
            }
        }
        nearest(keywords, part, p, best);
        for (int rank = 0; rank < SUGGESTIONS && best[rank]; rank++) {
            append(err, "%s %s", rank ? "," : " (nearest:", best[rank]->keyword.text);
        }
        append(err, "%s", best[0] ? ")" : "");
    }
}

typedef struct {
    const char *starts[MAX_TOKENS + 1]; /* the last is one past the text's NUL */
    size_t count;
} tokens;

static piece span(const tokens *t, size_t from, size_t to)
{
    return (piece){t->starts[from], from == to ? 0 : (size_t)(t->starts[to] - t->starts[from]) - 1};
}

/* Cuts the tokens into the parts that are most like real ones, by dynamic programming. */
static void cut(const eep_keywords *keywords, const tokens *t, bool server_allowed, piece pieces[PARTS])
{
    unsigned totals[PARTS][MAX_TOKENS + 1] = {{0}};
    size_t begins[PARTS][MAX_TOKENS + 1] = {{0}};
    for (size_t end = 1; end <= t->count; end++) {
        totals[SERVER][end] =
            end == 1 && server_allowed ? cost(keywords, SERVER, span(t, 0, 1)) : UINT_MAX / 2;
    }
    for (int part = SERVER + 1; part < PARTS; part++) {
        for (size_t end = 0; end <= t->count; end++) {
            totals[part][end] = UINT_MAX;
            for (size_t begin = 0; begin <= end; begin++) {
                unsigned total = totals[part - 1][begin] + cost(keywords, part, span(t, begin, end));
                if (total < totals[part][end]) {
                    totals[part][end] = total;
                    begins[part][end] = begin;
                }
            }
        }
    }
    size_t end = t->count;
    for (int part = PARTS - 1; part >= SERVER; part--) {
        pieces[part] = span(t, begins[part][end], end);
        end = begins[part][end];
    }
}

/* What follows a whole address at the start of `plain`, such as a note or a server; else NULL. */
static const char *surplus(const eep_keywords *keywords, const char *plain, bool server_allowed)
{
    char start[PLAIN_SIZE];
    for (size_t length = strlen(plain); length-- > 0;) {
        if (strchr(" ,", plain[length])) {
            snprintf(start, sizeof start, "%.*s", (int)length, plain);
            if (read_plain(keywords, start, server_allowed).count > 0) {
                return plain + length + 1;
            }
        }
    }
    return NULL;
}

static bool has_two_servers(const eep_keywords *keywords, const char *plain)
{
    piece first = {plain, strcspn(plain, " ,")};
    if (!plain[first.length] || cost(keywords, SERVER, first) > 0) {
        return false;
    }
    readings rest = read_plain(keywords, plain + first.length + 1, true);
    return rest.count > 0 && rest.all[0].ids[SERVER] != EEP_NO_SERVER;
}

static bool fail_unknown(const eep_keywords *keywords, const char *plain, bool server_allowed, eep_error *err)
{
    if (server_allowed && has_two_servers(keywords, plain)) {
        return eep_fail(err, EEP_NOT_FOUND, "the server is given twice");
    }
    const char *more = surplus(keywords, plain, server_allowed);
    if (more) {
        return eep_fail(
            err, EEP_NOT_FOUND,
            "\"%s\" follows the three keywords; a server goes in front, and a list with other columns "
            "needs a header row such as Keyword 1,Keyword 2,Keyword 3,Server,Note",
            more);
    }
    eep_fail(err, EEP_BAD_INPUT, "not an address");
    tokens t = {.starts = {plain}};
    for (const char *end = plain + strlen(plain); t.starts[t.count] < end; t.count++) {
        if (t.count == MAX_TOKENS) {
            append(err, ": it has too many words for three keywords");
            return false;
        }
        t.starts[t.count + 1] = t.starts[t.count] + strcspn(t.starts[t.count], " ,") + 1;
    }
    piece pieces[PARTS];
    cut(keywords, &t, server_allowed, pieces);
    const char *joint = ": ";
    int right = 0;
    for (int part = SERVER; part < PARTS; part++) {
        if (cost(keywords, part, pieces[part]) > 0) {
            append(err, "%s", joint);
            explain(keywords, part, pieces[part], err);
            joint = "; ";
        } else if (part != SERVER && ++right == 2) {
            err->status = EEP_NOT_FOUND;
        }
    }
    return false;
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
        found = read_plain(keywords, plain, server_allowed);
    }
    if (found.count == 0) {
        if (!make_plain(text, false, plain)) {
            return eep_fail(err, EEP_TOO_LARGE, "too long to be an address");
        }
        found = read_plain(keywords, plain, server_allowed);
    }
    if (found.count != 1) {
        return found.count ? fail_ambiguous(keywords, &found, err)
                           : fail_unknown(keywords, plain, server_allowed, err);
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
    list_servers(keywords, err);
    return false;
}
