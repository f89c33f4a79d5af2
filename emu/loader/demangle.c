/* Today's GCC is left to libiberty, which no longer reads the two older schemes. Those share one shape:
 *
 *     CodeWarrior   MEMBER "__" [SCOPE] [["C"] "F" PARAMETERS]
 *     GCC 2.9x      MEMBER "__" ("F" | ["C"] SCOPE) [PARAMETERS]
 *
 * A scope is a class, or "Q", a digit and that many classes. A class is a counted name (5Actor), or in GCC a
 * template: "t", a counted name, a digit and that many arguments. */
#include "emu/loader/demangle.h"

#include <ctype.h>
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <string.h>

#include "base/memory.h"

enum {
    DEPTH_LIMIT = 16,
    READABLE_LIMIT = 16384,
};

#define DIGITS "0123456789"
#define JOINERS "$." /* GCC 2.9x uses whichever the assembler allows */

typedef struct {
    const char *text;
    size_t length;
} span;

typedef struct {
    const char *at;
    eep_buffer *out;
    span last_class; /* without its template arguments */
    const char *parameters;
    bool is_const, counts_class; /* GCC numbers a member's class as its first parameter */
} parser;

static const struct {
    const char *code;
    const char *spelling;
} operators[] = {
    {"nw", " new"}, {"nwa", " new[]"}, {"dl", " delete"}, {"dla", " delete[]"}, {"pl", "+"},
    {"mi", "-"},    {"ml", "*"},       {"dv", "/"},       {"md", "%"},          {"er", "^"},
    {"ad", "&"},    {"or", "|"},       {"co", "~"},       {"nt", "!"},          {"as", "="},
    {"lt", "<"},    {"gt", ">"},       {"apl", "+="},     {"ami", "-="},        {"amu", "*="},
    {"adv", "/="},  {"amd", "%="},     {"aer", "^="},     {"aad", "&="},        {"aor", "|="},
    {"ls", "<<"},   {"rs", ">>"},      {"als", "<<="},    {"ars", ">>="},       {"eq", "=="},
    {"ne", "!="},   {"le", "<="},      {"ge", ">="},      {"aa", "&&"},         {"oo", "||"},
    {"pp", "++"},   {"mm", "--"},      {"cm", ","},       {"rm", "->*"},        {"rf", "->"},
    {"cl", "()"},   {"vc", "[]"},      {"aml", "*="},     {"vn", " new[]"},     {"vd", " delete[]"},
};

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static bool is_count(char c)
{
    return c >= '1' && c <= '9';
}

static bool take(parser *p, char c)
{
    bool found = *p->at == c;
    p->at += found;
    return found;
}

/* NOLINTBEGIN(misc-no-recursion): templates nest, to DEPTH_LIMIT */
static bool parse_scope(parser *p, int depth);

/* Only the types that are usual as template arguments. */
static bool parse_type(parser *p, int depth)
{
    static const char *const simple[128] = {
        ['v'] = "void", ['b'] = "bool",      ['c'] = "char",  ['s'] = "short",  ['i'] = "int",
        ['l'] = "long", ['x'] = "long long", ['f'] = "float", ['d'] = "double", ['w'] = "wchar_t"};
    static const char *const before[128] = {['U'] = "unsigned ", ['S'] = "signed "};
    static const char *const after[128] = {['P'] = "*", ['R'] = "&", ['C'] = " const"};
    unsigned char code = (unsigned char)*p->at;
    if (depth > DEPTH_LIMIT || code >= EEP_COUNT(simple)) {
        return false;
    }
    if (!simple[code] && !before[code] && !after[code]) {
        return parse_scope(p, depth + 1);
    }
    p->at++;
    eep_buffer_puts(p->out, before[code] ? before[code] : "");
    bool ok = simple[code] || parse_type(p, depth + 1);
    eep_buffer_puts(p->out, simple[code] ? simple[code] : after[code] ? after[code] : "");
    return ok;
}

/* A template's argument that is an integer: its type, "m" if it is negative, and its digits. */
static bool parse_value(parser *p)
{
    take(p, 'U');
    if (!is_one_of(*p->at, "bcsilx")) {
        return false;
    }
    p->at++;
    bool enclosed = take(p, '_');
    eep_buffer_puts(p->out, take(p, 'm') ? "-" : "");
    size_t length = strspn(p->at, DIGITS);
    eep_buffer_add(p->out, p->at, length);
    p->at += length;
    return length && (!enclosed || take(p, '_'));
}

static bool parse_arguments(parser *p, int depth)
{
    bool ok = is_count(*p->at);
    int count = ok ? *p->at++ - '0' : 0;
    for (int i = 0; ok && i < count; i++) {
        eep_buffer_puts(p->out, i ? ", " : "<");
        ok = take(p, 'Z') ? parse_type(p, depth + 1) : parse_value(p);
    }
    eep_buffer_puts(p->out, ">");
    return ok;
}

static bool parse_class(parser *p, int depth)
{
    bool is_template = take(p, 't');
    char *name = NULL;
    size_t length = is_count(*p->at) ? strtoul(p->at, &name, 10) : 0;
    if (!length || strnlen(name, length) < length) {
        return false;
    }
    eep_buffer_add(p->out, name, length);
    p->at = name + length;
    bool ok = !is_template || parse_arguments(p, depth);
    const char *bracket = memchr(name, '<', length);
    p->last_class = (span){name, bracket ? (size_t)(bracket - name) : length};
    return ok;
}

static bool parse_scope(parser *p, int depth)
{
    int count = 1;
    if (p->at[0] == 'Q' && is_count(p->at[1])) {
        count = p->at[1] - '0';
        p->at += 2;
    }
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        eep_buffer_puts(p->out, i ? "::" : "");
        ok = parse_class(p, depth);
    }
    return ok;
}
/* NOLINTEND(misc-no-recursion) */

/* Starts the readable name afresh, with the scope at `text`. */
static bool start_in_scope(parser *p, const char *text)
{
    p->at = text;
    eep_buffer_clear(p->out);
    bool ok = parse_scope(p, 0);
    eep_buffer_puts(p->out, "::");
    return ok;
}

/* Checks the letters up to the first counted name, which tells a C name like Heap__Free from a mangled one.
 */
static bool starts_parameters(const char *text)
{
    const char *next = text + strspn(text, "vbcsilxfdrweUSCVPRMGFO");
    bool numbered = is_one_of(*next, "AQITNXt") && is_one_of(next[1], DIGITS "_");
    return numbered || is_count(*next) || (next > text && !isalpha((unsigned char)*next));
}

static bool is_signature(const char *text)
{
    text += *text == 'C';
    return text[0] == 'F' && starts_parameters(text + 1);
}

static bool is_special(span member, const char *code)
{
    return member.length == 2 + strlen(code) && memcmp(member.text, "__", 2) == 0 &&
           memcmp(member.text + 2, code, member.length - 2) == 0;
}

static void add_member(parser *p, span member)
{
    bool destructor = is_special(member, "dt");
    if (p->out->size && (destructor || is_special(member, "ct"))) {
        eep_buffer_puts(p->out, destructor ? "~" : "");
        member = p->last_class;
    }
    for (size_t i = 0; member.text[0] == '_' && i < EEP_COUNT(operators); i++) {
        if (is_special(member, operators[i].code)) {
            eep_buffer_printf(p->out, "operator%s", operators[i].spelling);
            return;
        }
    }
    eep_buffer_add(p->out, member.text, member.length);
}

/* `rest` is what follows a "__". */
static eep_mangling demangle_member(parser *p, span member, const char *rest)
{
    bool is_const = *rest == 'C';
    bool in_class = start_in_scope(p, rest + is_const);
    if (in_class && (!*p->at || is_signature(p->at) || starts_parameters(p->at))) {
        add_member(p, member);
        p->counts_class = !is_signature(p->at);
        p->is_const = is_const || (!p->counts_class && *p->at == 'C');
        p->parameters = p->counts_class ? p->at : strchr(p->at, 'F') + 1;
        return *p->at || is_const ? EEP_MANGLED_FUNCTION : EEP_MANGLED_OTHER;
    }
    bool is_template = *rest == 'H';
    if (!is_template && !is_signature(rest)) {
        return EEP_NOT_MANGLED;
    }
    eep_buffer_clear(p->out);
    add_member(p, member);
    p->at = rest + 1;
    p->parameters = *rest == 'F' ? p->at : NULL;
    return !is_template || (parse_arguments(p, 0) && *p->at == '_') ? EEP_MANGLED_FUNCTION : EEP_NOT_MANGLED;
}

/* The names of GCC 2.9x that start with their class: constructors, destructors and static members. */
static eep_mangling demangle_nameless(parser *p, const char *name)
{
    if (name[0] != '_') {
        return EEP_NOT_MANGLED;
    }
    if (name[1] == '_' && name[2] != 'F' && name[2] != 'H' && name[2] != 'C') {
        return demangle_member(p, (span){"__ct", 4}, name + 2) ? EEP_MANGLED_FUNCTION : EEP_NOT_MANGLED;
    }
    if (is_one_of(name[1], JOINERS) && name[2] == '_' && start_in_scope(p, name + 3) && !*p->at) {
        add_member(p, (span){"__dt", 4});
        return EEP_MANGLED_FUNCTION;
    }
    if (start_in_scope(p, name + 1) && is_one_of(*p->at, JOINERS) && p->at[1]) {
        eep_buffer_puts(p->out, p->at + 1);
        return EEP_MANGLED_OTHER;
    }
    return EEP_NOT_MANGLED;
}

static eep_mangling demangle_old(const char *name, eep_buffer *readable, parser *p)
{
    *p = (parser){.out = readable, .last_class = {"", 0}};
    eep_mangling kind = demangle_nameless(p, name);
    const char *split = strstr(name + strspn(name, "_"), "__");
    for (; kind == EEP_NOT_MANGLED && split; split = strstr(split + 1, "__")) {
        kind = demangle_member(p, (span){name, (size_t)(split - name)}, split + 2);
    }
    return kind;
}

typedef struct {
    eep_buffer *out;
    jmp_buf too_long;
} sink;

/* A short name can spell out to gigabytes. libiberty's callback interface keeps all its state on the stack,
 * and has no other way to stop. */
static void collect(const char *text, size_t length, void *data)
{
    sink *s = data;
    if (s->out->size + length > READABLE_LIMIT) {
        longjmp(s->too_long, 1);
    }
    eep_buffer_add(s->out, text, length);
}

static bool spell(const char *name, int options, eep_buffer *readable)
{
    sink s = {.out = readable};
    eep_buffer_clear(readable);
    if (setjmp(s.too_long)) {
        return false;
    }
    return cplus_demangle_v3_callback(name, options, collect, &s);
}

static eep_mangling demangle_new(const char *name, eep_buffer *readable)
{
    /* Without parameters libiberty ignores what follows a name, and takes _Zoom for operator||. */
    if (!spell(name, DMGL_PARAMS, readable) || !spell(name, DMGL_NO_OPTS, readable)) {
        return EEP_NOT_MANGLED;
    }
    /* A piece that the compiler split off, such as .part.0, is not the function itself. */
    eep_buffer_puts(readable, name + strcspn(name, "."));
    return EEP_MANGLED_OTHER;
}

eep_mangling eep_demangle(const char *name, eep_buffer *readable)
{
    eep_buffer_clear(readable);
    eep_mangling kind = strncmp(name, "_Z", 2) == 0 ? demangle_new(name, readable) : EEP_NOT_MANGLED;
    if (kind == EEP_NOT_MANGLED) {
        kind = demangle_old(name, readable, &(parser){0});
    }
    if (kind == EEP_NOT_MANGLED) {
        eep_buffer_clear(readable);
        eep_buffer_puts(readable, name);
    }
    return kind;
}

/* GCC repeats an earlier parameter as "T" and its number, or as "N", a count and its number. */
static void spell_old_parameters(parser *p, eep_buffer *list)
{
    const char *types[32] = {0};
    size_t first = p->counts_class;
    size_t count = first;
    for (p->at = p->parameters; *p->at && count < EEP_COUNT(types);) {
        const char *type = p->at;
        int repeats = 1;
        if (is_one_of(*type, "TN")) {
            repeats = *p->at++ == 'T' ? 1 : is_count(*p->at) ? *p->at++ - '0' : 0;
            bool has_one_digit = is_one_of(*p->at, DIGITS) && p->at[1 + strspn(p->at + 1, DIGITS)] != '_';
            type = has_one_digit ? types[*p->at++ - '0'] : NULL;
        } else if (!parse_type(p, 0)) {
            type = NULL;
        }
        if (!type || !repeats || count + (size_t)repeats > EEP_COUNT(types)) {
            p->at = "?";
            break;
        }
        while (repeats--) {
            types[count++] = type;
        }
    }
    eep_buffer_clear(list);
    eep_buffer_puts(list, "(");
    for (size_t i = first; i < count; i++) {
        eep_buffer_puts(list, i > first ? ", " : "");
        parse_type(&(parser){.at = types[i], .out = list}, 0);
    }
    eep_buffer_printf(list, "%s)%s",
                      !*p->at         ? ""
                      : count > first ? ", ..."
                                      : "...",
                      p->is_const ? " const" : "");
}

bool eep_demangle_parameters(const char *name, eep_buffer *list)
{
    eep_buffer whole = {0};
    parser p;
    bool found = false;
    if (strncmp(name, "_Z", 2) == 0) {
        /* A template's name has its result in front, and a piece that was split off has other parameters. */
        found = !strchr(name, '.') && spell(name, DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP, &whole) &&
                spell(name, DMGL_ANSI, list) && whole.size > list->size && whole.data[list->size] == '(';
        size_t start = list->size;
        eep_buffer_clear(list);
        eep_buffer_puts(list, found ? whole.data + start : "");
    } else if (demangle_old(name, &whole, &p) && p.parameters) {
        spell_old_parameters(&p, list);
        found = true;
    }
    eep_buffer_free(&whole);
    return found;
}
