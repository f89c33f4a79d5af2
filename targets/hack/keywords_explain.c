/* Says why a text is no address, and which keywords are nearest to it. */
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

#include "targets/hack/keywords_private.h"

#include "base/text.h"

enum {
    MAX_TOKENS = 12,
    SUGGESTIONS = 3,
    ABOUT_AS_NEAR = 2, /* edits */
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

bool eep_keywords_fail_ambiguous(const eep_keywords *keywords, const readings *found, eep_error *err)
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
        unsigned d = (unsigned)eep_edit_distance(p.text, p.length, e->plain, e->length);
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

void eep_keywords_list_servers(const eep_keywords *keywords, eep_error *err)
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
        eep_keywords_list_servers(keywords, err);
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
            if (eep_keywords_read(keywords, start, server_allowed).count > 0) {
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
    readings rest = eep_keywords_read(keywords, plain + first.length + 1, true);
    return rest.count > 0 && rest.all[0].ids[SERVER] != EEP_NO_SERVER;
}

/* How many of the three keywords stand, spelt rightly, between separators. */
static int right_cells(const eep_keywords *keywords, const char *plain)
{
    int right = 0;
    for (int part = SERVER + 1; part < PARTS; part++) {
        bool found = false;
        for (piece p = {plain, 0}; *p.text && !found; p.text += p.length + (p.text[p.length] == ',')) {
            p.length = strcspn(p.text, ",");
            found = number_in(p.text, p.length) < 0 && cost(keywords, part, p) == 0;
        }
        right += found;
    }
    return right;
}

bool eep_keywords_fail_unknown(const eep_keywords *keywords, const char *plain, bool server_allowed,
                               eep_error *err)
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
        } else {
            right += part != SERVER;
        }
    }
    err->status = right >= 2 || right_cells(keywords, plain) >= 2 ? EEP_NOT_FOUND : err->status;
    return false;
}
