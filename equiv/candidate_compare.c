/* Compares a candidate's items with the original's bytes, allowing for where things lie. */
#include "equiv/candidate_state.h"

#include "base/index.h"

enum {
    BYTE_BUDGET = 4 << 20, /* compared for one question, after which the answer is "not the same" */
};

/* Each claim is that an item equals what the original has at some address. One claim leads to others. */
typedef struct {
    const eep_loader *loader;
    eep_index claims;
    bool strict; /* in doubt, two things differ */
} comparison;

static void claim(comparison *c, const eep_item *item, uint32_t address)
{
    eep_index_add(&c->claims, (uint64_t)(item - c->loader->items) << 32 | address);
}

/* The address that the original's instruction or word has in the place of a reference. */
static bool decode(const comparison *c, const eep_item *holder, const eep_reference *reference,
                   const uint8_t *theirs, uint32_t base, uint32_t *address)
{
    uint32_t at = (uint32_t)(reference->at - holder->place);
    uint32_t word = eep_word_at(theirs + at);
    uint32_t low = (uint32_t)(int16_t)word;
    uint64_t partner = reference->partner - holder->place;
    switch (reference->type) {
    case R_MIPS_HI16:
    case R_MIPS_LO16:
        if (partner >= holder->part.size || partner + 4 > holder->part.size) {
            return false;
        }
        uint32_t other = eep_word_at(theirs + partner);
        *address =
            reference->type == R_MIPS_LO16 ? (other << 16) + low : (word << 16) + (uint32_t)(int16_t)other;
        return true;
    case R_MIPS_26:
        *address = (base & 0xF0000000) | word << 6 >> 4;
        return true;
    case R_MIPS_PC16:
        *address = base + at + 4 + 4 * low;
        return true;
    case R_MIPS_GPREL16:
    case R_MIPS_GPREL32:
        *address =
            eep_program_gp(c->loader->candidate->original) + (reference->type == R_MIPS_GPREL16 ? low : word);
        return true;
    case R_MIPS15_S3:
        *address = (word & eep_relocation_mask(R_MIPS15_S3)) >> 3;
        return true;
    default:
        *address = word;
        return reference->type == R_MIPS_32;
    }
}

/* An address with an index added may be meant for any table that follows closely. */
static void claim_later_tables(comparison *c, const eep_reference *reference, uint32_t start)
{
    const eep_item *target = reference->target;
    const eep_item *end = c->loader->items + c->loader->item_count;
    eep_place reach = target->place + (eep_place)(int32_t)reference->offset + EEP_BIAS_REACH;
    for (const eep_item *item = target + 1; item < end && item->place <= reach; item++) {
        if (item->symbol && item->part.kind == EEP_PART_CONSTANT) {
            claim(c, item,
                  item->part.original ? item->part.original
                                      : start + (uint32_t)(item->place - target->place));
        }
    }
}

static bool same_target(comparison *c, const eep_reference *reference, uint32_t address)
{
    const eep_item *target = reference->target;
    if (!target) {
        return c->loader->file.linked && address == reference->anchor;
    }
    uint32_t start = address - reference->offset;
    if (target->is_absolute || (target->part.original && start != target->part.original)) {
        return target->is_absolute && start == target->part.address;
    }
    /* What lies beyond an item is not compared. */
    bool is_biased =
        (int32_t)reference->offset < 0 && !reference->direct && target->part.kind == EEP_PART_CONSTANT;
    if (!target->part.original && reference->offset >= target->part.size && !is_biased) {
        return false;
    }
    if (!c->strict && target->part.original) {
        return true;
    }
    if (!c->strict && c->loader->file.linked && target->bytes) {
        /* Nothing cuts an executable's strings apart if only data points to them. */
        uint32_t room = target->part.size - reference->offset;
        const uint8_t *text = target->bytes + reference->offset;
        uint32_t size = (uint32_t)EEP_MIN(strnlen((const char *)text, room) + 1, room);
        const uint8_t *theirs = eep_original_bytes(c->loader->candidate->original, address, size);
        if (theirs && memcmp(text, theirs, size) == 0) {
            return true;
        }
    }
    if (c->strict && reference->inexact && !reference->direct && target->part.kind != EEP_PART_FUNCTION) {
        claim_later_tables(c, reference, start);
    }
    if (!eep_is_bound(target) || (target->part.kind == EEP_PART_FUNCTION && reference->offset)) {
        claim(c, target, start);
    }
    return true;
}

static bool leads_to_text(const eep_reference *reference)
{
    const eep_item *target = reference->target;
    if (!target || target->symbol || !target->bytes ||
        (reference->offset && target->bytes[reference->offset - 1])) {
        return false;
    }
    uint32_t room = target->part.size - reference->offset;
    uint32_t length = eep_text_length(target->bytes + reference->offset, room);
    return length > 1 && length < room && !target->bytes[reference->offset + length];
}

/* The offset of the first of `size` bytes that differs, or `size`. A NULL side is all zeros. */
static uint32_t first_difference(comparison *c, const eep_item *item, const uint8_t *theirs, uint32_t base,
                                 uint32_t at, uint32_t size)
{
    const eep_reference *reference = item->references;
    const eep_reference *end = reference ? reference + item->reference_count : NULL;
    while (at < size) {
        while (reference != end && reference->at < item->place + at) {
            reference++;
        }
        if (reference == end || reference->at != item->place + at || at + 4 > size) {
            if ((item->bytes ? item->bytes[at] : 0) != (theirs ? theirs[at] : 0)) {
                return at;
            }
            at++;
            continue;
        }
        uint32_t address = 0;
        uint32_t changed = theirs ? eep_word_at(item->bytes + at) ^ eep_word_at(theirs + at) : 0;
        bool may_be_number =
            !c->strict && c->loader->file.linked && theirs && !changed && !leads_to_text(reference);
        if (!may_be_number &&
            (!theirs || changed & ~eep_relocation_mask(reference->type) ||
             !decode(c, item, reference, theirs, base, &address) || !same_target(c, reference, address))) {
            return at;
        }
        at += 4;
    }
    return size;
}

static bool claim_holds(comparison *c, const eep_item *item, uint32_t address)
{
    const eep_candidate *candidate = c->loader->candidate;
    const uint8_t *theirs = eep_original_bytes(candidate->original, address, item->part.size);
    if (!theirs || !item->bytes || item->is_opaque || item->problem || item->part.kind == EEP_PART_VARIABLE) {
        return false;
    }
    /* A variable is not the same as a literal with its initial value. */
    if (c->strict && item->part.kind == EEP_PART_CONSTANT && eep_candidate_may_vary(candidate, address)) {
        return false;
    }
    return first_difference(c, item, theirs, address, 0, item->part.size) == item->part.size;
}

/* Checks every claim, and forgets them. */
static bool claims_hold(comparison *c)
{
    bool ok = true;
    uint64_t spent = 0;
    for (size_t i = 0; ok && i < c->claims.count; i++) {
        const eep_item *item = &c->loader->items[c->claims.keys[i] >> 32];
        spent += item->part.size + 64;
        ok = spent < BYTE_BUDGET && claim_holds(c, item, (uint32_t)c->claims.keys[i]);
    }
    eep_index_free(&c->claims);
    c->claims = (eep_index){0};
    return ok;
}

/* Whether the original's function cannot run on past the candidate's end. */
static bool ends_alike(const eep_loader *loader, const eep_item *function)
{
    enum {
        JR_RA = 0x03E00008,
        J = 2,
        B = 0x1000,
    };
    uint32_t size = function->part.size;
    uint32_t last = size >= 8 ? eep_word_at(function->bytes + size - 8) : 0;
    if (size >= function->original_size || last == JR_RA || last >> 26 == J || last >> 16 == B) {
        return size % 4 == 0;
    }
    uint32_t rest = function->original_size - size;
    const uint8_t *padding =
        eep_original_bytes(loader->candidate->original, function->part.original + size, rest);
    return padding && !padding[0] && memcmp(padding, padding + 1, rest - 1) == 0;
}

bool eep_is_identical(const eep_loader *loader, const eep_item *function)
{
    comparison c = {.loader = loader, .strict = true};
    claim(&c, function, function->part.original);
    return claims_hold(&c) && ends_alike(loader, function);
}

/* Data differences */

static void describe_string(eep_buffer *text, const uint8_t *bytes, uint32_t size)
{
    eep_buffer_puts(text, "\"");
    for (uint32_t i = 0; i < size && bytes[i]; i++) {
        eep_buffer_printf(text, bytes[i] >= ' ' && bytes[i] <= '~' ? "%c" : "\\x%02x", bytes[i]);
    }
    eep_buffer_puts(text, memchr(bytes, 0, size) ? "\"" : "...\"");
}

static void describe_name(eep_buffer *text, const char *name, uint32_t offset)
{
    eep_buffer_printf(text, offset ? "&%s+0x%x" : "&%s", name, offset);
}

static void describe_pointers(const eep_loader *loader, const eep_reference *reference, uint32_t theirs,
                              eep_buffer *text)
{
    enum {
        SHOWN = 40
    };
    const eep_program *original = loader->candidate->original;
    const eep_symbol *symbol = eep_program_symbol_at(original, theirs);
    uint32_t size = SHOWN;
    while (size && !eep_original_bytes(original, theirs, size)) {
        size--;
    }
    const uint8_t *bytes = size ? eep_original_bytes(original, theirs, size) : NULL;
    if (symbol && !eep_is_made_up(symbol->name) && (symbol->size || symbol->address == theirs)) {
        describe_name(text, symbol->readable, theirs - symbol->address);
    } else if (bytes && eep_text_length(bytes, size)) {
        describe_string(text, bytes, size);
    } else {
        eep_buffer_printf(text, "0x%x", theirs);
    }
    eep_buffer_puts(text, ", candidate ");
    const eep_item *target = reference->target;
    uint32_t offset = reference->offset;
    if (!target) {
        eep_buffer_puts(text, "an address that cannot be worked out");
    } else if (target->part.kind == EEP_PART_CONSTANT && !target->part.original && target->bytes &&
               offset < target->part.size && eep_text_length(target->bytes + offset, 1)) {
        describe_string(text, target->bytes + offset, EEP_MIN(target->part.size - offset, SHOWN));
    } else {
        describe_name(text, target->part.name, offset);
        eep_buffer_puts(text,
                        (target->problem || target->part.kind == EEP_PART_VARIABLE) && !target->part.original
                            ? ", which the original lacks"
                            : "");
    }
}

static void add_difference(eep_loader *loader, const eep_item *item, const uint8_t *theirs, uint32_t at,
                           uint32_t size)
{
    const eep_reference *reference = eep_reference_at(item, item->place + at);
    uint32_t width = size % 4 == 0 ? 4 : size % 2 == 0 ? 2 : 1;
    width = reference && at + 4 <= size ? 4 : width;
    at -= reference ? 0 : at % width;
    uint32_t values[2] = {0};
    const uint8_t *sides[] = {theirs, item->bytes};
    for (size_t i = 0; i < 2; i++) {
        if (sides[i]) {
            memcpy(&values[i], sides[i] + at, EEP_MIN(width, size - at));
        }
    }
    eep_buffer text = {0};
    eep_buffer_printf(&text, at ? "%s+0x%x" : "%s", item->part.name, at);
    eep_buffer_puts(&text, ": original ");
    if (reference) {
        describe_pointers(loader, reference, values[0], &text);
    } else if (values[0] + 0x8000 < 0x18000 && values[1] + 0x8000 < 0x18000) {
        eep_buffer_printf(&text, "%d, candidate %d", (int32_t)values[0], (int32_t)values[1]);
    } else {
        eep_buffer_printf(&text, "0x%08x, candidate 0x%08x", values[0], values[1]);
    }
    eep_candidate *candidate = loader->candidate;
    candidate->differences = eep_grow(candidate->differences, &candidate->difference_capacity,
                                      candidate->difference_count + 1, sizeof *candidate->differences);
    candidate->differences[candidate->difference_count++] =
        (eep_data_difference){item->part.name, eep_keep(loader, text.data)};
}

/* Goes a pointer at a time, to know which one leads to something else. */
static uint32_t first_data_difference(const eep_loader *loader, const eep_item *item, const uint8_t *theirs,
                                      uint32_t size)
{
    comparison c = {.loader = loader};
    eep_item rest = *item;
    for (uint32_t at = 0; at < size;) {
        uint32_t pointer = rest.reference_count ? (uint32_t)(rest.references->at - item->place) : size;
        uint32_t end = EEP_MIN(pointer + 4, size);
        uint32_t found = first_difference(&c, &rest, theirs, item->part.original, at, end);
        if (!claims_hold(&c) || found < end) {
            return EEP_MIN(found, pointer);
        }
        at = EEP_MAX(at, end);
        if (rest.reference_count) {
            rest.references++;
            rest.reference_count--;
        }
    }
    return size;
}

void eep_find_data_differences(eep_loader *loader)
{
    for (const eep_item *item = loader->items; item < loader->items + loader->item_count; item++) {
        if (!item->part.original ||
            (item->part.kind != EEP_PART_VARIABLE && item->part.kind != EEP_PART_CONSTANT)) {
            continue;
        }
        uint32_t size = EEP_MIN(item->part.size, item->original_size);
        const uint8_t *theirs = eep_original_bytes(loader->candidate->original, item->part.original, size);
        bool whole = size == item->part.size;
        for (size_t i = 0; i < item->reference_count; i++) {
            whole &= item->references[i].type != R_MIPS_HI16 && item->references[i].type != R_MIPS_LO16;
            if (!whole && item->references[i].type != R_MIPS_32) {
                size = 0; /* it is code, whose halves may lie beyond what the original has */
            }
        }
        uint32_t at = theirs || item->bytes ? first_data_difference(loader, item, theirs, size) : size;
        if (at < size) {
            add_difference(loader, item, theirs, at, size);
        }
    }
}
