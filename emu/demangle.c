/* A mangled name is MEMBER "__" [SCOPE] [["C"] "F" PARAMETERS]. A scope is a counted name (5WORLD), or "Q",
 * a digit and that many counted names. */
#include "emu/demangle.h"

#include <string.h>

#include "base/memory.h"

typedef struct {
    const char *text;
    size_t length;
} span;

typedef struct {
    span parts[9];
    size_t count;
} scope;

static const struct {
    const char *code;
    const char *spelling;
} operators[] = {
    {"nw", " new"}, {"nwa", " new[]"}, {"dl", " delete"}, {"dla", " delete[]"}, {"pl", "+"},    {"mi", "-"},
    {"ml", "*"},    {"dv", "/"},       {"md", "%"},       {"er", "^"},          {"ad", "&"},    {"or", "|"},
    {"co", "~"},    {"nt", "!"},       {"as", "="},       {"lt", "<"},          {"gt", ">"},    {"apl", "+="},
    {"ami", "-="},  {"amu", "*="},     {"adv", "/="},     {"amd", "%="},        {"aer", "^="},  {"aad", "&="},
    {"aor", "|="},  {"ls", "<<"},      {"rs", ">>"},      {"als", "<<="},       {"ars", ">>="}, {"eq", "=="},
    {"ne", "!="},   {"le", "<="},      {"ge", ">="},      {"aa", "&&"},         {"oo", "||"},   {"pp", "++"},
    {"mm", "--"},   {"cm", ","},       {"rm", "->*"},     {"rf", "->"},         {"cl", "()"},   {"vc", "[]"},
};

static bool is_count(char c)
{
    return c >= '1' && c <= '9';
}

/* Returns what follows the scope at `text`, or NULL if that is malformed. */
static const char *parse_scope(const char *text, scope *out)
{
    out->count = is_count(text[0]);
    if (text[0] == 'Q' && is_count(text[1])) {
        out->count = (size_t)(text[1] - '0');
        text += 2;
    }
    for (size_t i = 0; i < out->count; i++) {
        char *name = NULL;
        size_t length = is_count(*text) ? strtoul(text, &name, 10) : 0;
        if (!length || strnlen(name, length) < length) {
            return NULL;
        }
        out->parts[i] = (span){name, length};
        text = name + length;
    }
    return text;
}

static bool is_signature(const char *text)
{
    text += *text == 'C';
    return text[0] == 'F' && text[1] && strchr("vbcsilxfdrweUSCVPRAQM123456789", text[1]);
}

static bool is_special(span member, const char *code)
{
    return member.length == 2 + strlen(code) && memcmp(member.text, "__", 2) == 0 &&
           memcmp(member.text + 2, code, member.length - 2) == 0;
}

static void add_member(eep_buffer *out, span member, const scope *within)
{
    bool destructor = is_special(member, "dt");
    if (within->count && (destructor || is_special(member, "ct"))) {
        span owner = within->parts[within->count - 1];
        eep_buffer_puts(out, destructor ? "~" : "");
        size_t before_template = strcspn(owner.text, "<");
        eep_buffer_add(out, owner.text, EEP_MIN(before_template, owner.length));
        return;
    }
    for (size_t i = 0; member.text[0] == '_' && i < EEP_COUNT(operators); i++) {
        if (is_special(member, operators[i].code)) {
            eep_buffer_printf(out, "operator%s", operators[i].spelling);
            return;
        }
    }
    eep_buffer_add(out, member.text, member.length);
}

eep_mangling eep_demangle(const char *name, eep_buffer *readable)
{
    eep_buffer_clear(readable);
    const char *first = strncmp(name, "_Z", 2) == 0 ? NULL : strstr(name + strspn(name, "_"), "__");
    for (const char *split = first; split; split = strstr(split + 1, "__")) {
        scope within;
        const char *rest = parse_scope(split + 2, &within);
        if (!rest || !(*rest ? is_signature(rest) : within.count > 0)) {
            continue;
        }
        for (size_t i = 0; i < within.count; i++) {
            eep_buffer_add(readable, within.parts[i].text, within.parts[i].length);
            eep_buffer_puts(readable, "::");
        }
        add_member(readable, (span){name, (size_t)(split - name)}, &within);
        return *rest ? EEP_MANGLED_FUNCTION : EEP_MANGLED_OBJECT;
    }
    eep_buffer_puts(readable, name);
    return EEP_NOT_MANGLED;
}
