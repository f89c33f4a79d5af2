/* From a name to its symbols, and why there are none. */
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "emu/loader/program_private.h"

const eep_symbol *eep_program_find(const eep_program *program, const char *name)
{
    size_t number = eep_names_find(&program->symbols.names, name);
    if (number == EEP_NO_NAME) {
        return NULL;
    }
    const eep_symbol_meaning *meaning = &program->symbols.meanings[number];
    if (meaning->linked) {
        return meaning->linked;
    }
    return meaning->ambiguous ? NULL : meaning->function;
}

/* Returns false if nothing has this readable name. */
static bool explain_readable(const eep_symbols *symbols, const char *name, bool ambiguous, eep_error *err)
{
    eep_buffer list = {0};
    for (size_t i = 0; i < symbols->visible_count && list.size < sizeof err->message; i++) {
        const eep_symbol *symbol = &symbols->visible[i];
        if ((symbol->type != EEP_SYMBOL_OBJECT) == ambiguous && strcmp(symbol->readable, name) == 0) {
            eep_buffer_printf(&list, "%s%s", list.size ? ", " : "", symbol->name);
        }
    }
    eep_fail(err, EEP_NOT_FOUND, "%s %s %s", name,
             ambiguous ? "names several functions; choose from" : "is an object; give its linker name,",
             eep_buffer_text(&list));
    bool found = list.size > 0;
    eep_buffer_free(&list);
    return found;
}

static void explain_hidden(const eep_program *program, const char *name, uint32_t owner, eep_error *err)
{
    const char *overlay = eep_names_at(&program->symbols.owners, owner);
    eep_fail(err, EEP_NOT_FOUND, "the symbol %s is in the overlay %s, which is not loaded", name, overlay);
    if (program->overlay_count && !program->slot_count) {
        eep_fail(err, EEP_NOT_FOUND, "%s (%s is; a raw overlay takes the name of its file)", err->message,
                 eep_program_overlay(program));
    }
}

static void explain_missing(const eep_program *program, const char *name, eep_error *err)
{
    const eep_symbols *symbols = &program->symbols;
    size_t number = eep_names_find(&symbols->names, name);
    if (number != EEP_NO_NAME && explain_readable(symbols, name, symbols->meanings[number].ambiguous, err)) {
        return;
    }
    for (size_t i = 0; i < symbols->count; i++) {
        const eep_symbol_entry *entry = &symbols->entries[i];
        if ((entry->name == number || entry->readable == number) && !eep_program_shows(program, entry)) {
            explain_hidden(program, name, entry->owner, err);
            return;
        }
    }
    const char *why = "";
    if (!symbols->count) {
        why = program->cut_short
                  ? ": its symbols lie beyond the end of the file, so it is cut short or needs "
                    "a symbol file (--symbols)"
                  : ": it is stripped, so it needs a symbol file (--symbols)";
    }
    eep_fail(err, EEP_NOT_FOUND, "no symbol %s%s", name, why);
}

/* The symbols that have the linker name of `like` and are objects, or are not. */
static size_t namesakes(const eep_symbols *symbols, const eep_symbol *like, bool objects,
                        const eep_symbol **found, size_t capacity)
{
    const eep_symbol_meaning *meaning = &symbols->meanings[eep_names_find(&symbols->names, like->name)];
    size_t count = 0;
    for (const eep_symbol *symbol = meaning->repeated ? symbols->visible : like; symbol <= meaning->last;
         symbol++) {
        if (symbol->name == like->name && (symbol->type == EEP_SYMBOL_OBJECT) == objects) {
            if (count < capacity) {
                found[count] = symbol;
            }
            count++;
        }
    }
    return count;
}

size_t eep_program_find_all(const eep_program *program, const char *name, const eep_symbol **found,
                            size_t capacity)
{
    const eep_symbol *symbol = eep_program_find(program, name);
    return symbol ? namesakes(&program->symbols, symbol, false, found, capacity) : 0;
}

static bool check_unique(const eep_program *program, const char *name, const eep_symbol *symbol,
                         eep_error *err)
{
    bool objects = symbol->type == EEP_SYMBOL_OBJECT;
    const eep_symbol *found[48];
    size_t count = namesakes(&program->symbols, symbol, objects, found, EEP_COUNT(found));
    if (count < 2) {
        return true;
    }
    eep_buffer list = {0};
    for (size_t i = 0; i < EEP_MIN(count, EEP_COUNT(found)); i++) {
        eep_buffer_printf(&list, "%s0x%08x", i ? ", " : "", found[i]->address);
    }
    eep_fail(err, EEP_NOT_FOUND, "%s: %s names %zu %s; give the address of the one you mean: %s%s",
             program->name, name, count, objects ? "objects" : "functions", eep_buffer_text(&list),
             count > EEP_COUNT(found) ? ", ..." : "");
    eep_buffer_free(&list);
    return false;
}

const eep_symbol *eep_program_require(const eep_program *program, const char *name, eep_error *err)
{
    const eep_symbol *symbol = eep_program_find(program, name);
    if (!symbol) {
        explain_missing(program, name, err);
        eep_fail_within(err, "%s", program->name);
    }
    bool ok = symbol && (symbol->type == EEP_SYMBOL_OBJECT || check_unique(program, name, symbol, err));
    return ok ? symbol : NULL;
}

/* Maps and disassemblers print addresses as eight hexadecimal digits with no 0x. */
static bool parse_address(const char *text, uint64_t *address)
{
    if (strlen(text) == 8 && *text == '0' && strspn(text, "0123456789abcdefABCDEF") == 8) {
        *address = strtoull(text, NULL, 16);
        return true;
    }
    return eep_parse_uint(text, address);
}

/* A result below 0 wraps to more than 32 bits, as does an offset that is too large. */
static bool symbol_address(const eep_program *program, const char *text, uint64_t *address, eep_error *err)
{
    size_t length = strlen(text);
    size_t sign = length;
    while (sign > 0 && !strchr("+-", text[--sign])) {
    }
    uint64_t offset = 0;
    bool has_offset =
        sign > 0 && !eep_program_find(program, text) && eep_parse_uint(text + sign + 1, &offset);
    char *name = eep_format("%.*s", (int)(has_offset ? sign : length), text);
    const eep_symbol *symbol = eep_program_require(program, name, err);
    bool ok = symbol && (symbol->type != EEP_SYMBOL_OBJECT || check_unique(program, name, symbol, err));
    if (ok) {
        offset = has_offset ? EEP_MIN(offset, UINT64_C(1) << 32) : 0;
        *address = text[sign] == '-' ? symbol->address - offset : symbol->address + offset;
    }
    free(name);
    return ok;
}

bool eep_program_address(const eep_program *program, const char *text, uint32_t *address, eep_error *err)
{
    uint64_t wide = 0;
    if (!parse_address(text, &wide)) {
        if (!program) {
            return eep_fail(err, EEP_BAD_INPUT, "\"%s\" is not an address like 0x00400000", text);
        }
        if (!symbol_address(program, text, &wide, err)) {
            return false;
        }
    }
    if (wide > UINT32_MAX) {
        return eep_fail(err, EEP_BAD_INPUT, "%s is not a 32-bit address", text);
    }
    *address = (uint32_t)wide;
    return true;
}
