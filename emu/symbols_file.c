/* Symbol files. Each line shows its own form:
 *
 *     gcmn <tab> 005a6da0 <tab> 2288 <tab> FUNC <tab> Generate__5WORLDFv           a .syms file
 *     Generate__5WORLDFv = 0x005A6DA0; // type:func size:0x8F0 segment:gcmn        splat's symbol_addrs.txt
 */
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "emu/demangle.h"
#include "emu/program_state.h"

enum {
    LINE_LIMIT = 65536
};
enum {
    SECTION,
    ADDRESS,
    SIZE,
    TYPE,
    NAME,
    COLUMNS
};

#define BLANKS " \t"

typedef struct {
    eep_program *program;
    size_t first;    /* the number of symbols that the program had before */
    bool in_comment; /* a block comment goes on from an earlier line */
    eep_buffer scratch;
} reader;

static char *trim(char *text)
{
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length && strchr(BLANKS, text[length - 1])) {
        text[--length] = 0;
    }
    return text;
}

static bool parse_hex(const char *text, uint32_t *value)
{
    text += strncasecmp(text, "0x", 2) == 0 ? 2 : 0;
    if (!*text || text[strspn(text, "0123456789abcdefABCDEF")]) {
        return false;
    }
    unsigned long long wide = strtoull(text, NULL, 16);
    *value = (uint32_t)wide;
    return wide <= UINT32_MAX;
}

static bool parse_number(const char *what, const char *text, uint32_t *value, eep_error *err)
{
    uint64_t wide = 0;
    if (!eep_parse_uint(text, &wide) || wide > UINT32_MAX) {
        return eep_fail(err, EEP_BAD_INPUT, "the %s \"%.40s\" is not a 32-bit number", what, text);
    }
    *value = (uint32_t)wide;
    return true;
}

/* Splits at whatever follows the first column: a tab, a spreadsheet's comma or semicolon, or spaces. */
static void split_columns(char *line, const char *columns[COLUMNS])
{
    const char *after = line + strcspn(line, BLANKS ",;|");
    after += strspn(after, " ");
    char separator[2] = {*after && strchr("\t,;|", *after) ? *after : ' '};
    bool aligned = separator[0] == ' ' || separator[0] == '\t';
    for (size_t i = 0; i < COLUMNS; i++) {
        line += strspn(line, aligned && i != NAME ? BLANKS : " ");
        char *close = *line == '"' ? strchr(line + 1, '"') : NULL;
        char *start = close ? line + 1 : line;
        char *end = close ? close : line;
        end += strcspn(end, separator[0] == ' ' ? BLANKS : separator);
        line = *end ? end + 1 : end;
        *end = 0;
        if (close) {
            *close = 0;
        }
        columns[i] = trim(start);
    }
}

static bool parse_type(const char *text, eep_symbol_type *type)
{
    static const char *const words[] = {
        [EEP_SYMBOL_FUNCTION] = "FUNC", [EEP_SYMBOL_OBJECT] = "OBJECT", [EEP_SYMBOL_OTHER] = "NOTYPE"};
    for (size_t i = 0; i < EEP_COUNT(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *type = (eep_symbol_type)i;
            return true;
        }
    }
    return false;
}

static bool read_syms_row(reader *r, char *line, eep_error *err)
{
    eep_symbols *symbols = &r->program->symbols;
    const char *columns[COLUMNS];
    split_columns(line, columns);
    eep_symbol symbol = {.name = columns[NAME]};
    bool has_type = parse_type(columns[TYPE], &symbol.type);
    bool has_address = parse_hex(columns[ADDRESS], &symbol.address);
    bool is_heading = symbols->count == r->first && !has_type && !(has_address && *symbol.name);
    if (is_heading) {
        return true;
    }
    if (!has_type) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "expected section, address, size, FUNC or OBJECT, and name; or NAME = 0xADDRESS;");
    }
    if (!has_address) {
        return eep_fail(err, EEP_BAD_INPUT, "the address \"%.40s\" is not a 32-bit hexadecimal number",
                        columns[ADDRESS]);
    }
    if (!parse_number("size", columns[SIZE], &symbol.size, err)) {
        return false;
    }
    bool resident = strcasecmp(columns[SECTION], "main") == 0;
    uint32_t owner = resident ? EEP_RESIDENT : eep_symbols_owner(symbols, columns[SECTION]);
    return !*symbol.name || eep_symbols_add(symbols, &symbol, owner, err);
}

typedef struct {
    const char *type;
    const char *size;
    const char *segment;
    const char *ignore;
} splat_attributes;

static splat_attributes parse_attributes(char *comment)
{
    splat_attributes found = {0};
    const struct {
        const char *key;
        const char **value;
    } known[] = {{"type:", &found.type},
                 {"size:", &found.size},
                 {"segment:", &found.segment},
                 {"ignore:", &found.ignore}};
    char *rest = NULL;
    for (char *word = strtok_r(comment, BLANKS "/", &rest); word; word = strtok_r(NULL, BLANKS "/", &rest)) {
        for (size_t i = 0; i < EEP_COUNT(known); i++) {
            size_t length = strlen(known[i].key);
            if (strncasecmp(word, known[i].key, length) == 0) {
                *known[i].value = word[length] ? word + length : strtok_r(NULL, BLANKS, &rest);
                break;
            }
        }
    }
    return found;
}

/* splat lets a type be left out, and then the name may still tell. */
static eep_symbol_type splat_type(reader *r, const eep_symbol *symbol, const char *type)
{
    if (type && strcasestr(type, "label")) {
        return EEP_SYMBOL_OTHER;
    }
    if (type) {
        return strncasecmp(type, "func", 4) == 0 ? EEP_SYMBOL_FUNCTION : EEP_SYMBOL_OBJECT;
    }
    if (strncmp(symbol->name, "func_", 5) == 0 ||
        eep_demangle(symbol->name, &r->scratch) == EEP_MANGLED_FUNCTION) {
        return EEP_SYMBOL_FUNCTION;
    }
    return symbol->size ? EEP_SYMBOL_OBJECT : EEP_SYMBOL_OTHER;
}

/* A splat project names its segments freely, so the address says whether one is the executable's own. */
static uint32_t splat_owner(eep_program *program, uint32_t address, const char *segment)
{
    size_t own_segments = program->segment_count - (program->overlay != EEP_RESIDENT);
    if (!segment || strcasecmp(segment, "main") == 0 ||
        eep_segment_at(program->segments, own_segments, address)) {
        return EEP_RESIDENT;
    }
    return eep_symbols_owner(&program->symbols, segment);
}

static bool read_splat_row(reader *r, char *line, char *equals, eep_error *err)
{
    char *comment = equals + strcspn(equals, ";/");
    splat_attributes attributes = parse_attributes(*comment ? comment + 1 : comment);
    *comment = *equals = 0;
    eep_symbol symbol = {.name = trim(line)};
    const char *address = trim(equals + 1);
    if (strncasecmp(address, "0x", 2) != 0 && *address == '0' && address[1]) {
        return eep_fail(err, EEP_BAD_INPUT, "the address \"%.40s\" lacks its 0x", address);
    }
    if (!parse_number("address", address, &symbol.address, err) ||
        (attributes.size && !parse_number("size", attributes.size, &symbol.size, err))) {
        return false;
    }
    if (attributes.ignore && strcasecmp(attributes.ignore, "true") == 0) {
        return true;
    }
    symbol.type = splat_type(r, &symbol, attributes.type);
    uint32_t owner = splat_owner(r->program, symbol.address, attributes.segment);
    return eep_symbols_add(&r->program->symbols, &symbol, owner, err);
}

/* Returns what follows any block comments at the start of the line. */
static char *skip_block_comments(reader *r, char *line)
{
    for (line = trim(line); r->in_comment || strncmp(line, "/*", 2) == 0;) {
        char *close = strstr(line, "*/");
        r->in_comment = !close;
        if (!close) {
            return line + strlen(line);
        }
        line = trim(close + 2);
    }
    return line;
}

static bool read_line(reader *r, char *line, eep_error *err)
{
    line = skip_block_comments(r, line);
    const char *content = line + strspn(line, BLANKS ",;\"");
    if (!*content || *content == '#' || strncmp(content, "//", 2) == 0) {
        return true;
    }
    char *after_name = line + strcspn(line, BLANKS "=");
    after_name += strspn(after_name, BLANKS);
    if (*after_name == '=' && after_name > line && strncasecmp(line, "sep=", 4) != 0) {
        return read_splat_row(r, line, after_name, err);
    }
    return read_syms_row(r, line, err);
}

static bool read_lines(reader *r, const char *name, const char *text, size_t size, eep_error *err)
{
    eep_buffer line = {0};
    bool ok = true;
    for (eep_lines lines = eep_lines_of(text, size); ok && eep_lines_next(&lines);) {
        if (lines.length > LINE_LIMIT) {
            ok = eep_fail(err, EEP_TOO_LARGE, "longer than the limit of %d bytes", LINE_LIMIT);
        } else if (memchr(lines.line, 0, lines.length)) {
            ok = eep_fail(err, EEP_BAD_INPUT, "not text, or UTF-16; save it as UTF-8");
        } else if (lines.length) {
            eep_buffer_clear(&line);
            eep_buffer_add(&line, lines.line, lines.length);
            ok = read_line(r, line.data, err);
        }
        ok = ok || eep_fail_within(err, "%s:%zu", name, lines.number);
    }
    eep_buffer_free(&line);
    return ok;
}

bool eep_program_add_symbols(eep_program *program, const char *name, const char *text, size_t size,
                             eep_error *err)
{
    if (!eep_program_check_size(size, err)) {
        return eep_fail_within(err, "%s", name);
    }
    reader r = {.program = program, .first = program->symbols.count};
    bool ok = !size || read_lines(&r, name, text, size, err);
    if (ok && program->symbols.count == r.first) {
        ok = eep_fail(err, EEP_BAD_INPUT, "%s: no symbols; expected a .syms file or splat's symbol_addrs.txt",
                      name);
    }
    if (!ok) {
        program->symbols.count = r.first;
    }
    eep_program_index(program);
    eep_buffer_free(&r.scratch);
    return ok;
}
