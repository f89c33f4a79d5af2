/* Symbol files. Each line shows its own form:
 *
 *     menu <tab> 005a6da0 <tab> 2288 <tab> FUNC <tab> Update__5ActorFv             a .syms file
 *     Update__5ActorFv = 0x005A6DA0; // type:func size:0x8F0 segment:menu          splat's symbol_addrs.txt
 *     005A6DA0 Update__5ActorFv,08F0                                               PCSX2's .sym
 */
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "emu/loader/demangle.h"
#include "emu/loader/program_private.h"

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
#define HEX_DIGITS "0123456789abcdefABCDEF"

typedef struct {
    eep_program *program;
    bool has_rows; /* even ones that give no symbol */
    bool has_heading;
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
    if (!*text || text[strspn(text, HEX_DIGITS)]) {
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

/* Where the file gives no type, the name may tell, and otherwise the bytes will. */
static bool add_untyped(reader *r, eep_symbol *symbol, uint32_t owner, eep_error *err)
{
    eep_symbols *symbols = &r->program->symbols;
    bool is_function = strncmp(symbol->name, "func_", 5) == 0 ||
                       eep_demangle(symbol->name, &r->scratch) == EEP_MANGLED_FUNCTION;
    symbol->type = is_function ? EEP_SYMBOL_FUNCTION : EEP_SYMBOL_OTHER;
    if (!eep_symbols_add(symbols, symbol, owner, err)) {
        return false;
    }
    symbols->entries[symbols->count - 1].untyped = !is_function;
    return true;
}

/* Leading zeros may be lost, but no program starts below 0x100000. */
static bool is_sym_address(const char *text, uint32_t *address)
{
    return strlen(text) >= 6 && *text >= '0' && *text <= '9' && parse_hex(text, address);
}

/* `rest` follows the address. A size marks a function, unless it is 1. What starts with a dot, such as
 * .byt:0004, marks data and names nothing; nor does the "0" that PCSX2 puts first. */
static bool read_sym_row(reader *r, uint32_t address, char *rest, eep_error *err)
{
    rest += strspn(rest, BLANKS ",;|\"");
    rest[strcspn(rest, "#")] = 0;
    char *comment = strstr(rest, "//");
    comment = comment ? comment : strstr(rest, " ;");
    char *end = comment ? comment : rest + strlen(rest);
    while (end > rest && strchr(BLANKS ",;\"", end[-1])) {
        end--;
    }
    *end = 0;
    eep_symbol symbol = {.name = rest, .address = address, .type = EEP_SYMBOL_FUNCTION};
    char *last = end;
    while (last > rest && !strchr(",;|\t", last[-1])) {
        last--;
    }
    bool has_size = last > rest && parse_hex(last + strspn(last, " \""), &symbol.size);
    for (; has_size && last > rest && strchr(BLANKS ",;|\"", last[-1]); last--) {
        last[-1] = 0;
    }
    r->has_rows = true;
    if (!*rest || *rest == '.' || strcmp(rest, "0") == 0) {
        return true;
    }
    if (strpbrk(rest, ";|\t\"") || (strchr(rest, ' ') && !strpbrk(rest, "(<") && !strstr(rest, "operator"))) {
        return eep_fail(err, EEP_BAD_INPUT, "expected NAME or NAME,SIZE after the address, not \"%.60s\"",
                        rest);
    }
    if (has_size && symbol.size != 1) {
        return eep_symbols_add(&r->program->symbols, &symbol, EEP_RESIDENT, err);
    }
    symbol.size = 0;
    return add_untyped(r, &symbol, EEP_RESIDENT, err);
}

static bool read_syms_row(reader *r, const char *columns[COLUMNS], eep_error *err)
{
    eep_symbols *symbols = &r->program->symbols;
    eep_symbol symbol = {.name = columns[NAME]};
    bool has_type = parse_type(columns[TYPE], &symbol.type);
    bool has_address = parse_hex(columns[ADDRESS], &symbol.address);
    if (!r->has_rows && !has_type && !(has_address && *symbol.name)) {
        r->has_heading = true;
        return true;
    }
    r->has_rows = true;
    if (!has_type) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "expected section, address, size, FUNC or OBJECT, and name; or NAME = 0xADDRESS; or "
                        "an address and a name");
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

static bool read_columns(reader *r, char *line, eep_error *err)
{
    char *copy = eep_strdup(line);
    const char *columns[COLUMNS];
    split_columns(copy, columns);
    eep_symbol_type type = EEP_SYMBOL_OTHER;
    uint32_t address = 0;
    bool has_type = parse_type(columns[TYPE], &type);
    bool ok = true;
    if (!has_type && is_sym_address(columns[0], &address)) {
        ok = read_sym_row(r, address, line + (columns[0] - copy) + strlen(columns[0]), err);
    } else if (has_type || *line != ';') { /* a comment in a .sym file */
        ok = read_syms_row(r, columns, err);
    }
    free(copy);
    return ok;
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

static eep_symbol_type splat_type(const char *type)
{
    if (strcasestr(type, "label")) {
        return EEP_SYMBOL_OTHER;
    }
    return strncasecmp(type, "func", 4) == 0 ? EEP_SYMBOL_FUNCTION : EEP_SYMBOL_OBJECT;
}

/* A splat project names its segments freely, so the address says whether one may be the executable's own. */
static bool add_splat(reader *r, eep_symbol *symbol, const splat_attributes *attributes, eep_error *err)
{
    eep_program *program = r->program;
    eep_symbols *symbols = &program->symbols;
    bool resident = !attributes->segment || strcasecmp(attributes->segment, "main") == 0;
    uint32_t owner = resident ? EEP_RESIDENT : eep_symbols_owner(symbols, attributes->segment);
    symbol->type = attributes->type ? splat_type(attributes->type) : EEP_SYMBOL_OTHER;
    if (!(attributes->type ? eep_symbols_add(symbols, symbol, owner, err)
                           : add_untyped(r, symbol, owner, err))) {
        return false;
    }
    const eep_segment *segment =
        eep_segment_at(program->segments, program->segment_count - program->overlay_count, symbol->address);
    symbols->entries[symbols->count - 1].in_executable =
        segment &&
        (symbol->type != EEP_SYMBOL_FUNCTION || symbol->address - segment->address < segment->size);
    return true;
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
    r->has_rows = true;
    return (attributes.ignore && strcasecmp(attributes.ignore, "true") == 0) ||
           add_splat(r, &symbol, &attributes, err);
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
    const char *content = line + strspn(line, BLANKS ",;\"\x1A"); /* \x1A is the end of a DOS file */
    if (!*content || *content == '#' || strncmp(content, "//", 2) == 0) {
        return true;
    }
    char *after_name = line + strcspn(line, BLANKS "=");
    after_name += strspn(after_name, BLANKS);
    if (*after_name == '=' && after_name > line && strncasecmp(line, "sep=", 4) != 0) {
        return read_splat_row(r, line, after_name, err);
    }
    return read_columns(r, line, err);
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
    reader r = {.program = program};
    size_t count = program->symbols.count;
    size_t name_bytes = program->symbols.name_bytes;
    bool ok = !size || read_lines(&r, name, text, size, err);
    if (ok && r.has_heading && !r.has_rows) {
        ok =
            eep_fail(err, EEP_BAD_INPUT,
                     "%s: no symbols; expected a .syms file, splat's symbol_addrs.txt or PCSX2's .sym", name);
    }
    if (!ok) {
        program->symbols.count = count;
        program->symbols.name_bytes = name_bytes;
    }
    eep_program_index(program);
    eep_buffer_free(&r.scratch);
    return ok;
}
