/* Copies an expression token by token, with each name as a call that fetches its value. Within count(), any()
 * and the like, an array stands for each of its elements in turn. Only an expression can come out: a word
 * that is not one of its operators or a function is a name. */
#include "run/where_private.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

enum {
    COUNT = 0, /* among the aggregates */
    MOST_DEPTH = 40,
    MOST_BYTES = 1 << 16,
};

/* What goes before and after the argument. */
static const struct {
    const char *name, *before, *after;
} aggregates[] = {
    {"count", "count(CASE WHEN (", ") THEN 1 END)"},
    {"any", "count(CASE WHEN (", ") THEN 1 END) > 0"},
    {"all", "count(CASE WHEN (", ") THEN NULL ELSE 1 END) = 0"},
    {"sum", "coalesce(sum(", "), 0)"},
    {"avg", "avg(", ")"},
    {"min", "min(", ")"},
    {"max", "max(", ")"},
};

/* An open bracket. */
typedef struct {
    char closer;
    size_t start;  /* in the statement */
    int aggregate; /* or -1 */
    eep_buffer
        arrays; /* of an aggregate: the numbers of the names that it goes through, each after a comma */
    bool is_bare_array; /* that is all of its argument */
    bool is_signed;
    const eep_where_name *indexed;
    unsigned indices;
} bracket;

typedef struct {
    const char *at;
    eep_where_kind *kind;
    eep_buffer *sql, *missing;
    bracket open[MOST_DEPTH];
    size_t depth;
    bool after_in;
    eep_error *err;
} translation;

static char next_char(translation *t)
{
    while (isspace((unsigned char)*t->at)) {
        t->at++;
    }
    return *t->at;
}

static bool push(translation *t, bracket opened)
{
    if (t->depth == MOST_DEPTH) {
        return eep_fail(t->err, EEP_TOO_LARGE, "brackets are nested more than %d deep", MOST_DEPTH);
    }
    opened.start = t->sql->size;
    t->open[t->depth++] = opened;
    t->at++;
    return true;
}

static bool close_aggregate(translation *t, bracket *b)
{
    char *argument = eep_strdup(t->sql->data + b->start);
    const char *name = aggregates[b->aggregate].name;
    bool is_plain_sql = !b->arrays.size && strchr(argument, ',') && *name == 'm';
    t->sql->size = b->start;
    if (is_plain_sql) {
        eep_buffer_printf(t->sql, "%s(%s)", name, argument);
    } else if (b->is_bare_array && b->aggregate == COUNT) {
        eep_buffer_printf(t->sql, "eep_length(%s)", b->arrays.data + 1);
    } else if (b->arrays.size) {
        eep_buffer_printf(t->sql, "(SELECT %s%s%s FROM numbers n%zu WHERE n%zu.i < eep_length(%s))",
                          aggregates[b->aggregate].before, argument, aggregates[b->aggregate].after, t->depth,
                          t->depth, b->arrays.data + 1);
    }
    free(argument);
    return is_plain_sql || b->arrays.size ||
           eep_fail(t->err, EEP_BAD_INPUT, "%s() needs an array to go through", name);
}

static bool close_index(translation *t, bracket b)
{
    unsigned dimensions = 1U + (b.indexed->inner[0] > 0) + (b.indexed->inner[1] > 0);
    b.indices++;
    if (next_char(t) == '[') {
        eep_buffer_puts(t->sql, "), (");
        return push(t, b);
    }
    eep_buffer_puts(t->sql, "))");
    return b.indices == dimensions ||
           eep_fail(t->err, EEP_BAD_INPUT, "%s takes %u ind%s", b.indexed->spelling, dimensions,
                    dimensions == 1 ? "ex" : "ices");
}

static bool close_bracket(translation *t)
{
    if (!t->depth || t->open[t->depth - 1].closer != *t->at) {
        return eep_fail(t->err, EEP_BAD_INPUT, "a %c closes nothing", *t->at);
    }
    t->at++;
    bracket *b = &t->open[--t->depth];
    if (b->indexed) {
        return close_index(t, *b);
    }
    if (b->aggregate < 0) {
        eep_buffer_puts(t->sql, ")");
        return true;
    }
    bool ok = close_aggregate(t, b);
    eep_buffer_free(&b->arrays);
    return ok;
}

/* To SQLite no number equals any text, so this would find nothing. */
static bool is_compared_with_text(const char *rest)
{
    size_t sign = strspn(rest, "=<>!");
    return sign && rest[sign + strspn(rest + sign, " \t")] == '\'';
}

static bool add_name(translation *t, const char *spelling, bool after_in)
{
    size_t level = t->depth;
    while (level && t->open[level - 1].aggregate < 0) {
        level--;
    }
    bool is_bare = level && t->sql->size == t->open[level - 1].start && next_char(t) == ')';
    eep_where_name *name = eep_where_find(t->kind, spelling);
    eep_where_name *column = eep_where_find_table(t->kind, spelling);
    name = column && is_bare && t->open[level - 1].aggregate == COUNT && !(name && name->is_array) ? column
                                                                                                   : name;
    if (!name) {
        eep_buffer_puts(t->missing, column ? "" : spelling);
        return eep_fail(t->err, EEP_NOT_FOUND, "%s is a table; name a column, such as %s", spelling,
                        column ? column->spelling : "");
    }
    name->is_used = true;
    if (next_char(t) && name->is_number && is_compared_with_text(t->at)) {
        return eep_fail(t->err, EEP_BAD_INPUT, "%s is a number, and is compared with text", spelling);
    }
    bracket *aggregate = level && name->is_array ? &t->open[level - 1] : NULL;
    int plain = (int)(name - t->kind->names);
    int number = t->depth && t->open[t->depth - 1].is_signed ? ~plain : plain;
    if (next_char(t) == '[') {
        eep_buffer_printf(t->sql, "eep_value(%d, (", number);
        return name->is_array ? push(t, (bracket){.closer = ']', .aggregate = -1, .indexed = name})
                              : eep_fail(t->err, EEP_BAD_INPUT, "%s is no array", spelling);
    }
    if (after_in) {
        eep_buffer_printf(t->sql, "(SELECT eep_value(%d, i) FROM numbers WHERE i < eep_length(%d))", number,
                          plain);
    } else if (aggregate) {
        aggregate->is_bare_array = is_bare;
        eep_buffer_printf(&aggregate->arrays, ",%d", plain);
        eep_buffer_printf(t->sql, "eep_value(%d, n%zu.i)", number, level - 1);
    } else if (!name->is_array || name->may_be_single) {
        eep_buffer_printf(t->sql, "eep_value(%d)", number);
    } else {
        return eep_fail(t->err, EEP_BAD_INPUT,
                        "%s is an array; write any(%s = 1), count(%s), max(%s) or %s[0]", spelling, spelling,
                        spelling, spelling, spelling);
    }
    return true;
}

static bool is_operator(const char *word)
{
    static const char operators[] =
        " and or not in is null isnull notnull between like glob escape case when then "
        "else end cast as integer int real text collate nocase true false ";
    char *spaced = eep_format(" %s ", word);
    bool found = strcasestr(operators, spaced);
    free(spaced);
    return found;
}

static bool add_word(translation *t, const char *word, bool after_in)
{
    bool is_call = next_char(t) == '(';
    for (int i = 0; is_call && i < (int)EEP_COUNT(aggregates); i++) {
        if (strcasecmp(word, aggregates[i].name) == 0) {
            return push(t, (bracket){.closer = ')', .aggregate = i});
        }
    }
    if (is_call && strcasecmp(word, "signed") == 0) {
        eep_buffer_puts(t->sql, "(");
        return push(t, (bracket){.closer = ')', .aggregate = -1, .is_signed = true});
    }
    if (is_call && (strcasecmp(word, "select") == 0 || strncasecmp(word, "eep_", 4) == 0)) {
        return eep_fail(t->err, EEP_BAD_INPUT, "there is no function %s", word);
    }
    const eep_where_name *name = is_call ? NULL : eep_where_find(t->kind, word);
    if (is_call || (is_operator(word) && !(name && strcmp(name->spelling, word) == 0))) {
        t->after_in = strcasecmp(word, "in") == 0;
        eep_buffer_printf(t->sql, " %s ", word);
        return true;
    }
    return add_name(t, word, after_in);
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] < 0 || text[length] == '_' ||
           text[length] == '.') {
        length++;
    }
    return length;
}

static bool add_token(translation *t, bool has_text)
{
    const char *start = t->at;
    char first = *start;
    bool after_in = t->after_in;
    t->after_in = false;
    bool is_quote = strchr("'\"`", first);
    const char *end = is_quote ? strchr(start + 1, first) : start + word_length(start);
    if (!end) {
        return eep_fail(t->err, EEP_BAD_INPUT, "a %c is not closed", first);
    }
    if (first == ')' || first == ']') {
        return close_bracket(t);
    }
    if (first == '(') {
        eep_buffer_puts(t->sql, "(");
        return push(t, (bracket){.closer = ')', .aggregate = -1});
    }
    if (strchr(";?:@$#[", first) || strncmp(start, "&&", 2) == 0 ||
        (strncmp(start, "||", 2) == 0 && !has_text) || strncmp(start, "--", 2) == 0 ||
        strncmp(start, "/*", 2) == 0) {
        return eep_fail(t->err, EEP_BAD_INPUT, "unexpected \"%.20s\"; conditions are joined with AND and OR",
                        start);
    }
    t->at = is_quote || end == start ? end + 1 : end;
    bool is_word = is_quote ? first != '\'' : end > start && !isdigit((unsigned char)first) && first != '.';
    if (!is_word) {
        eep_buffer_add(t->sql, start, (size_t)(t->at - start));
        eep_buffer_puts(t->sql, isspace((unsigned char)*t->at) ? " " : "");
        return true;
    }
    char *word = eep_format("%.*s", (int)(end - start) - is_quote, start + is_quote);
    bool ok = is_quote ? add_name(t, word, after_in) : add_word(t, word, after_in);
    free(word);
    return ok;
}

bool eep_where_translate(const char *text, eep_where_kind *kind, eep_buffer *missing, eep_error *err)
{
    translation t = {.at = text, .kind = kind, .sql = &kind->sql, .missing = missing, .err = err};
    bool has_text = strchr(text, '\''); /* without any, || is a slip for OR */
    bool ok =
        strlen(text) <= MOST_BYTES || eep_fail(err, EEP_TOO_LARGE, "it is longer than %d bytes", MOST_BYTES);
    eep_buffer_clear(t.sql);
    eep_buffer_puts(t.sql, "SELECT (");
    while (ok && next_char(&t)) {
        ok = add_token(&t, has_text);
    }
    eep_buffer_puts(t.sql, ") IS TRUE");
    ok = ok && (!t.depth || eep_fail(err, EEP_BAD_INPUT, "a %c is missing", t.open[t.depth - 1].closer));
    while (t.depth) {
        eep_buffer_free(&t.open[--t.depth].arrays);
    }
    if (!ok) {
        eep_buffer_clear(t.sql);
    }
    return ok;
}
