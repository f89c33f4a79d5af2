/* Names from .mdebug, the symbol table of MIPS ECOFF that older GCC puts inside an ELF file. The layout is as
 * chaoticgd/ccc describes it. A program runs without it, so whatever is damaged is passed over. */
#include <string.h>

#include "base/memory.h"
#include "emu/loader/program_private.h"

enum {
    MAGIC = 0x7009,
    STABS_MASK = 0xFFF00,
    STABS_MARK = 0x8F300,
};
enum {
    LOCALS = 3,
    LOCAL_STRINGS = 6,
    EXTERNAL_STRINGS = 7,
    FILES = 8,
    EXTERNALS = 10,
    TABLES
};
enum {
    TYPE_GLOBAL = 1,
    TYPE_STATIC = 2,
    TYPE_PROCEDURE = 6,
    TYPE_END = 8,
    TYPE_STATIC_PROCEDURE = 14,
};
enum {
    CLASS_TEXT = 1,
    CLASS_ABSOLUTE = 5,
    /* data, bss, sdata, sbss and rodata */
    DATA_CLASSES = 1 << 2 | 1 << 3 | 1 << 13 | 1 << 14 | 1 << 15,
};

typedef struct {
    uint16_t magic;
    uint16_t version;
    uint32_t line_count;
    struct {
        uint32_t count;
        uint32_t offset; /* from the start of the file, as it was when it was linked */
    } tables[TABLES];
} mdebug_header;

typedef struct {
    uint32_t address;
    uint32_t path;
    uint32_t strings;
    uint32_t strings_size;
    uint32_t first_symbol;
    uint32_t symbol_count;
    uint32_t unused[12];
} file_record;

typedef struct {
    uint32_t name;
    uint32_t value;
    uint32_t type : 6, class : 5, spare : 1, index : 20;
} symbol_record;

typedef struct {
    uint32_t file;
    symbol_record symbol;
} external_record;

typedef struct {
    eep_program *program;
    const uint8_t *bytes;
    size_t size;
    mdebug_header header;
    uint32_t start;  /* where the header's offsets take the section to be */
    size_t readable; /* bytes of records yet to read; damaged files could share theirs without end */
} mdebug;

static uint64_t table_offset(const mdebug *m, int table)
{
    return m->header.tables[table].offset - m->start;
}

static bool read_record(mdebug *m, int table, uint64_t index, void *record, size_t size)
{
    uint64_t offset = table_offset(m, table) + index * size;
    if (index >= m->header.tables[table].count || offset + size > m->size || size > m->readable) {
        return false;
    }
    m->readable -= size;
    memcpy(record, m->bytes + offset, size);
    return true;
}

static const char *string_at(const mdebug *m, int table, uint64_t offset)
{
    offset += table_offset(m, table);
    bool ends = offset < m->size && memchr(m->bytes + offset, 0, EEP_MIN(m->size - offset, EEP_NAME_LIMIT));
    return ends ? (const char *)m->bytes + offset : "";
}

static bool is_stabs(const symbol_record *record)
{
    return (record->index & STABS_MASK) == STABS_MARK;
}

static bool is_function(const symbol_record *record)
{
    return record->class == CLASS_TEXT &&
           (record->type == TYPE_PROCEDURE || record->type == TYPE_STATIC_PROCEDURE);
}

static bool is_variable(const symbol_record *record)
{
    return (DATA_CLASSES >> record->class & 1) &&
           (record->type == TYPE_GLOBAL || record->type == TYPE_STATIC);
}

/* What lies outside the executable was dropped by the linker, or is in an overlay that nothing names. */
static bool add(const mdebug *m, const symbol_record *record, const char *name, eep_error *err)
{
    eep_symbol symbol = {.name = name, .address = record->value, .type = EEP_SYMBOL_OTHER};
    if (is_function(record) || is_variable(record)) {
        symbol.type = is_function(record) ? EEP_SYMBOL_FUNCTION : EEP_SYMBOL_OBJECT;
    }
    const eep_segment *segment =
        eep_segment_at(m->program->segments, m->program->segment_count, symbol.address);
    bool placed = record->class == CLASS_ABSOLUTE || (segment && (segment->size || !is_function(record)));
    bool named = *name && *name != '$'; /* $LC0 and its like are the compiler's own labels */
    return !named || !placed || eep_symbols_add(&m->program->symbols, &symbol, EEP_RESIDENT, err);
}

static bool read_locals(mdebug *m, const file_record *file, eep_error *err)
{
    eep_symbols *symbols = &m->program->symbols;
    size_t function = SIZE_MAX; /* the entry that awaits its size */
    uint32_t function_index = 0;
    symbol_record record;
    for (uint32_t i = 0; i < file->symbol_count &&
                         read_record(m, LOCALS, (uint64_t)file->first_symbol + i, &record, sizeof record);
         i++) {
        if (record.type == TYPE_END && record.index == function_index && function < symbols->count) {
            symbols->entries[function].size = record.value;
        } else if (!is_stabs(&record) && (is_function(&record) || is_variable(&record))) {
            size_t next = symbols->count;
            if (!add(m, &record, string_at(m, LOCAL_STRINGS, (uint64_t)file->strings + record.name), err)) {
                return false;
            }
            if (is_function(&record) && next < symbols->count) {
                function = next;
                function_index = i;
            }
        }
    }
    return true;
}

static bool read_externals(mdebug *m, eep_error *err)
{
    external_record record;
    for (uint32_t i = 0; read_record(m, EXTERNALS, i, &record, sizeof record); i++) {
        const symbol_record *symbol = &record.symbol;
        if ((symbol->type == TYPE_GLOBAL || is_function(symbol)) &&
            !add(m, symbol, string_at(m, EXTERNAL_STRINGS, symbol->name), err)) {
            return false;
        }
    }
    return true;
}

bool eep_program_read_mdebug(eep_program *program, const uint8_t *bytes, size_t size, eep_error *err)
{
    mdebug m = {.program = program, .bytes = bytes, .size = size, .readable = size};
    memcpy(&m.header, bytes, EEP_MIN(size, sizeof m.header));
    if (size < sizeof m.header || m.header.magic != MAGIC) {
        return true;
    }
    /* Tools move the section and leave its offsets, but the first table always follows the header. */
    uint32_t first = UINT32_MAX;
    for (int i = 0; i < TABLES; i++) {
        first = m.header.tables[i].count ? EEP_MIN(first, m.header.tables[i].offset) : first;
    }
    m.start = first - (uint32_t)sizeof m.header;
    /* The external symbols are those of .symtab again, with less said about them. */
    bool ok = program->symbols.count || read_externals(&m, err);
    file_record file;
    for (uint32_t i = 0; ok && read_record(&m, FILES, i, &file, sizeof file); i++) {
        ok = read_locals(&m, &file, err);
    }
    return ok;
}
