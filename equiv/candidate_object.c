/* Links an object file against the original. */
#include "equiv/candidate_state.h"

enum {
    REG_K1 = 27,
    OPCODE_J = 2,
    PARTNER_REACH = 1024, /* relocations between the halves of an address */
    NEIGHBOURS = 8,       /* items that an address may be measured from */
    LARGEST_ALIGNMENT = 4096,
    LARGEST_PRIVATE = 256 << 10, /* a variable that the original lacks */
};

uint32_t eep_relocation_mask(uint32_t type)
{
    switch (type) {
    case R_MIPS_32:
    case R_MIPS_GPREL32:
        return UINT32_MAX;
    case R_MIPS_26:
        return 0x03FFFFFF;
    case R_MIPS_HI16:
    case R_MIPS_LO16:
    case R_MIPS_GPREL16:
    case R_MIPS_PC16:
        return 0xFFFF;
    case R_MIPS15_S3:
        return 0x001FFFC0;
    default:
        return 0;
    }
}

/* Reading relocations */

static uint32_t word_of(const eep_object *file, const eep_object_relocation *relocation)
{
    return eep_word_at(file->sections[relocation->section].bytes + relocation->offset);
}

static bool is_half(const eep_object_relocation *other, const eep_object_relocation *of, uint32_t type)
{
    return other->type == type && other->symbol == of->symbol && other->section == of->section;
}

static eep_place place_of(const eep_object_relocation *relocation)
{
    return (eep_place)relocation->section << 32 | relocation->offset;
}

static uint32_t joined_addend(const eep_object *file, const eep_object_relocation *high,
                              const eep_object_relocation *low)
{
    return low->has_addend ? (uint32_t)low->addend
                           : (word_of(file, high) << 16) + (uint32_t)(int16_t)word_of(file, low);
}

/* For each HI16, its LO16: the next for that symbol, or with addends given, the nearest of that address. */
static const eep_object_relocation *low_half(const eep_object *file, size_t index)
{
    const eep_object_relocation *high = &file->relocations[index];
    const eep_object_relocation *best = NULL;
    uint64_t least = UINT64_MAX;
    for (size_t step = 1; step < 2 * (size_t)PARTNER_REACH && least; step++) {
        size_t i = step % 2 ? index + step / 2 + 1 : index - step / 2;
        const eep_object_relocation *low = i < file->relocation_count ? &file->relocations[i] : NULL;
        if (low && is_half(low, high, R_MIPS_LO16)) {
            uint64_t distance =
                high->has_addend ? (uint64_t)llabs((long long)low->addend - high->addend) : i < index;
            best = distance < least ? low : best;
            least = EEP_MIN(least, distance);
        }
    }
    return best;
}

/* Several LO16 may share a HI16. Theirs is the one of the same function whose address is nearest. */
static const eep_object_relocation *high_half(const eep_loader *loader, size_t index,
                                              const eep_object_relocation **lows)
{
    const eep_object *file = &loader->file;
    const eep_object_relocation *low = &file->relocations[index];
    const eep_item *function = eep_item_at(loader, place_of(low));
    const eep_object_relocation *best = NULL;
    uint64_t least = UINT64_MAX;
    for (size_t step = 1; step < 2 * (size_t)PARTNER_REACH && least; step++) {
        size_t i = step % 2 ? index - step / 2 - 1 : index + step / 2;
        const eep_object_relocation *high = i < file->relocation_count ? &file->relocations[i] : NULL;
        if (high && lows[i] && is_half(high, low, R_MIPS_HI16) &&
            (lows[i] == low || !function || place_of(high) - function->place < function->part.size)) {
            int64_t apart = low->has_addend ? (int64_t)low->addend - high->addend
                                            : (int16_t)(word_of(file, low) - word_of(file, lows[i]));
            uint64_t distance = lows[i] == low ? 0 : 1 + (uint64_t)llabs(apart);
            best = distance < least ? high : best;
            least = EEP_MIN(least, distance);
        }
    }
    return best;
}

/* What is added to the symbol's address to give the address meant. */
static uint32_t addend_of(const eep_object *file, const eep_object_relocation *relocation, uint32_t type,
                          const eep_object_relocation *partner)
{
    uint32_t word = word_of(file, relocation);
    uint32_t addend = (uint32_t)(int16_t)word;
    bool local = file->symbols[relocation->symbol].binding == STB_LOCAL;
    if (relocation->has_addend) {
        addend = (uint32_t)relocation->addend;
    } else if (type == R_MIPS_32 || type == R_MIPS_GPREL32) {
        addend = word;
    } else if (type == R_MIPS_26) {
        addend = (uint32_t)((int32_t)(word << 6) >> 4);
    } else if (type == R_MIPS_PC16) {
        addend *= 4;
    } else if (type == R_MIPS15_S3) {
        addend = (word & eep_relocation_mask(type)) >> 3;
    } else if (type == R_MIPS_HI16) {
        addend = partner ? joined_addend(file, relocation, partner) : word << 16;
    } else if (type == R_MIPS_LO16 && partner) {
        addend = joined_addend(file, partner, relocation);
    }
    bool from_gp = type == R_MIPS_GPREL32 || (type == R_MIPS_GPREL16 && local);
    return addend + (from_gp ? file->gp : 0) + (type == R_MIPS_PC16 ? 4 : 0);
}

static void add_relocation(eep_loader *loader, const eep_object_relocation *relocation,
                           const eep_object_relocation *partner)
{
    const eep_object *file = &loader->file;
    const eep_object_symbol *symbol = &file->symbols[relocation->symbol];
    uint32_t type = relocation->type == R_MIPS_LITERAL ? R_MIPS_GPREL16 : relocation->type;
    eep_reference reference = {.at = place_of(relocation),
                               .anchor = eep_place_of(loader, symbol),
                               .partner = partner ? place_of(partner) : 0,
                               .type = type,
                               .offset = addend_of(file, relocation, type, partner)};
    if (symbol->section && symbol->section < file->section_count) {
        reference.inexact = symbol->type == STT_SECTION;
        int64_t last = (int64_t)file->sections[symbol->section].size - 1;
        int64_t meant = (int64_t)symbol->value + (reference.inexact ? (int32_t)reference.offset : 0);
        uint32_t inside = (uint32_t)EEP_MAX(EEP_MIN(meant, last), 0);
        reference.anchor = (eep_place)symbol->section << 32 | inside;
        reference.offset += symbol->value - inside;
    }
    eep_add_reference(loader, reference);
}

static void add_relocations(eep_loader *loader)
{
    const eep_object *file = &loader->file;
    const eep_object_relocation **lows = eep_alloc(file->relocation_count, sizeof(void *));
    for (size_t i = 0; i < file->relocation_count; i++) {
        lows[i] = file->relocations[i].type == R_MIPS_HI16 ? low_half(file, i) : NULL;
    }
    for (size_t i = 0; i < file->relocation_count; i++) {
        const eep_object_relocation *relocation = &file->relocations[i];
        if (relocation->type != R_MIPS_NONE && relocation->type != R_MIPS_JALR) {
            add_relocation(loader, relocation,
                           relocation->type == R_MIPS_LO16 ? high_half(loader, i, lows) : lows[i]);
        }
    }
    free((void *)lows);
}

static int by_place(const void *left, const void *right)
{
    const eep_reference *a = left;
    const eep_reference *b = right;
    return (a->at > b->at) - (a->at < b->at);
}

/* Adds what only the code tells: which accesses are direct, and the branches that the assembler resolved. */
static void read_code(eep_loader *loader)
{
    size_t count = loader->reference_count;
    if (count) {
        qsort(loader->references, count, sizeof *loader->references, by_place);
    }
    eep_mentions mentions = {0};
    for (const eep_item *item = loader->items; item < loader->items + loader->item_count; item++) {
        if (item->part.kind != EEP_PART_FUNCTION) {
            continue;
        }
        eep_find_mentions(&(eep_code){item->bytes, (uint32_t)item->place, item->part.size, 0, 0, UINT32_MAX},
                          &mentions);
        for (size_t i = 0; i < mentions.count; i++) {
            const eep_mention *mention = &mentions.items[i];
            eep_reference branch = {.at = item->place + mention->at,
                                    .anchor = item->place >> 32 << 32 | mention->address,
                                    .type = R_MIPS_PC16};
            eep_reference *known =
                count ? bsearch(&branch, loader->references, count, sizeof branch, by_place) : NULL;
            if (known) {
                known->direct = mention->direct;
            } else if (mention->type == R_MIPS_PC16) {
                eep_add_reference(loader, branch);
            }
        }
    }
    free(mentions.items);
}

/* Choosing targets */

static bool refers_to(const eep_item *function, const eep_item *except, uint32_t original)
{
    for (size_t i = 0; i < function->reference_count; i++) {
        const eep_item *target = function->references[i].target;
        if (target && target != except && target->part.original == original) {
            return true;
        }
    }
    return false;
}

/* How strongly the original's version of a function suggests that a reference is measured from `item`. */
static int evidence_for(eep_loader *loader, const eep_item *function, const eep_reference *reference,
                        const eep_item *item, uint32_t offset)
{
    if (!function->part.original || function->part.kind != EEP_PART_FUNCTION || !item->part.original) {
        return 0;
    }
    const eep_mentions *mentions = eep_original_mentions(loader, function);
    int best = 0;
    for (size_t i = 0; i < mentions->count; i++) {
        uint32_t distance = mentions->items[i].address - item->part.original;
        bool same_word = mentions->items[i].at == reference->at - function->place;
        int evidence = distance == offset ? 2 + same_word : distance < item->part.size;
        best = EEP_MAX(best, evidence);
    }
    /* The original may mention that address as the start of something else. */
    return best == 2 && refers_to(function, item, item->part.original + offset) ? 1 : best;
}

/* A static is known only by its section and offset. But table - 4 and the end of a table lie in other
 * variables, which the original may have elsewhere. */
static void choose_target(eep_loader *loader, eep_item *holder, eep_reference *reference)
{
    eep_item *covering = reference->target;
    uint32_t meant = (uint32_t)covering->place + reference->offset;
    eep_item *best = covering;
    const eep_item *rival = NULL;
    /* Nothing refers to padding. */
    bool is_padding = !covering->symbol && covering->part.size < 16;
    for (uint32_t i = 0; is_padding && covering->bytes && i < covering->part.size; i++) {
        is_padding = !covering->bytes[i];
    }
    int most = is_padding ? -1 : evidence_for(loader, holder, reference, covering, reference->offset);
    if (!is_padding && !covering->part.original) {
        most = 1;
    }
    eep_item *end = EEP_MIN(covering + NEIGHBOURS + 1, loader->items + loader->item_count);
    for (eep_item *item = covering - (covering > loader->items); item < end; item++) {
        uint32_t offset = meant - (uint32_t)item->place;
        if (item == covering || item->section != covering->section || !item->symbol ||
            (item < covering && offset != item->part.size)) {
            continue;
        }
        int evidence = evidence_for(loader, holder, reference, item, offset);
        if (is_padding && covering->bytes && !evidence && covering->section->flags & SHF_MIPS_GPREL) {
            continue; /* it may be an empty string */
        }
        if (evidence > most) {
            best = item;
            most = evidence;
            rival = NULL;
        } else if (evidence == most && most == 2 &&
                   item->part.original - (uint32_t)item->place !=
                       best->part.original - (uint32_t)best->place) {
            rival = item;
        }
    }
    if (rival) {
        eep_set_problem(
            loader, holder,
            "%s has an address that could be measured from %s or from %s; compile with -fdata-sections",
            holder->part.name, best->part.name, rival->part.name);
    }
    reference->target = best;
    reference->offset = meant - (uint32_t)best->place;
}

/* Whether a reference to a function means the candidate's own code: a jump within it, or a case of a switch.
 */
static bool is_internal(const eep_item *holder, const eep_reference *reference)
{
    const eep_item *target = reference->target;
    if (reference->offset) {
        return reference->offset < target->part.size;
    }
    if (reference->type == R_MIPS_26) {
        return holder == target &&
               eep_word_at(holder->bytes + (reference->at - holder->place)) >> 26 == OPCODE_J;
    }
    const eep_reference *next =
        reference + 1 < holder->references + holder->reference_count ? reference + 1 : NULL;
    const eep_reference *last = reference > holder->references ? reference - 1 : NULL;
    return holder->part.kind == EEP_PART_CONSTANT && ((next && next->target == target && next->offset) ||
                                                      (last && last->target == target && last->internal));
}

static void choose_targets(eep_loader *loader, eep_item *holder)
{
    for (size_t i = 0; i < holder->reference_count; i++) {
        eep_reference *reference = &holder->references[i];
        const eep_item *target = reference->target;
        if (!eep_relocation_mask(reference->type)) {
            bool is_pic = reference->type == R_MIPS_GOT16 || reference->type == R_MIPS_CALL16 ||
                          (reference->type >= R_MIPS_GOT_DISP && reference->type <= R_MIPS_SUB);
            eep_set_problem(loader, holder, "%s+0x%x has a relocation of type %u, which is not supported%s",
                            holder->part.name, (uint32_t)(reference->at - holder->place), reference->type,
                            is_pic ? "; compile with -fno-pic -mno-abicalls" : "");
            reference->target = NULL;
        } else if (!target || reference->at + 4 > holder->place + holder->part.size) {
            eep_set_problem(loader, holder, "%s+0x%x refers to something that is not loaded",
                            holder->part.name, (uint32_t)(reference->at - holder->place));
            reference->target = NULL;
        } else if (target->part.kind == EEP_PART_FUNCTION) {
            reference->internal = is_internal(holder, reference);
        } else if (reference->inexact && !reference->direct && reference->type != R_MIPS_HI16 &&
                   !eep_section_is_constant(target->section)) {
            choose_target(loader, holder, reference);
        }
    }
    for (size_t i = 0; i < holder->reference_count; i++) {
        eep_reference *high = &holder->references[i];
        const eep_reference *low = high->type == R_MIPS_HI16 ? eep_reference_at(holder, high->partner) : NULL;
        if (low && low->target && high->target && high->inexact) {
            high->offset += (uint32_t)(high->target->place - low->target->place);
            high->target = low->target;
            high->direct = low->direct;
        }
    }
}

/* Placing */

static uint64_t aligned(uint64_t offset, uint32_t alignment)
{
    alignment = EEP_MIN(EEP_MAX(alignment, 16), LARGEST_ALIGNMENT);
    return (offset + alignment - 1) / alignment * alignment;
}

static void judge_unbound(eep_loader *loader, eep_item *item)
{
    if (item->part.original || item->is_absolute) {
        return;
    }
    if (item->part.kind == EEP_PART_VARIABLE && item->part.size > LARGEST_PRIVATE) {
        eep_set_problem(loader, item, "the original has no variable %s; give its address with --symbols",
                        item->part.name);
    } else if (item->part.kind == EEP_PART_MISSING) {
        const eep_object_symbol *symbol = item->symbol;
        item->is_absolute = symbol->section == SHN_ABS || symbol->binding == STB_WEAK || !*symbol->name;
        item->part.address = symbol->section == SHN_ABS ? symbol->value : 0;
        if (strcmp(symbol->name, "_gp") == 0) {
            item->is_absolute = true;
            item->part.address = eep_program_gp(loader->candidate->original);
        } else if (!item->is_absolute) {
            eep_set_problem(loader, item, "neither side defines %s; give its address with --symbols",
                            symbol->name);
        }
    }
}

/* Gives each item its offset in the image, and returns the image's size. Sections with bytes stay whole.
 * Those that $gp refers to come first, so that $k1 reaches them all. A name that the object does not
 * define gets a stub, because a branch needs a jump that is near enough. */
static uint64_t lay_out(eep_loader *loader)
{
    const eep_object *file = &loader->file;
    bool *small = eep_alloc(file->section_count, sizeof *small);
    uint32_t *starts = eep_alloc(file->section_count, sizeof *starts);
    for (size_t i = 0; i < loader->reference_count; i++) {
        const eep_item *target = loader->references[i].target;
        if (loader->references[i].type == R_MIPS_GPREL16 && target && target->section) {
            small[target->section - file->sections] = true;
        }
    }
    uint64_t size = 0;
    for (int turn = 0; turn < 2; turn++) {
        for (eep_item *item = loader->items; item < loader->items + loader->item_count; item++) {
            size_t section = item->bytes ? (size_t)(item->section - file->sections) : 0;
            bool is_small = item->bytes ? small[section] : item->part.size <= EEP_STUB_SIZE;
            if (is_small == (turn == 1) || (item->is_absolute && !item->bytes)) {
                continue;
            }
            /* A spare byte keeps the end of one from being the start of the next. */
            if (!item->bytes) {
                size = aligned(size, item->section ? item->section->alignment : item->symbol->value);
                item->part.address = (uint32_t)size;
                size += eep_room_for(item) + 1;
                continue;
            }
            if (!(uint32_t)item->place) {
                size = aligned(size, item->section->alignment);
                starts[section] = (uint32_t)size;
                size += item->section->size + 1;
            }
            item->part.address = starts[section] + (uint32_t)item->place;
        }
    }
    free(small);
    free(starts);
    return size;
}

/* Relocating */

static uint32_t address_meant(const eep_reference *reference)
{
    const eep_item *target = reference->target;
    bool own = !eep_is_bound(target) || reference->internal || reference->type == R_MIPS_PC16;
    return (own ? target->part.address : target->part.original) + reference->offset;
}

static bool reaches(uint32_t base, uint32_t address)
{
    return address - base + 0x8000 < 0x10000;
}

static int by_value(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* $k1 serves as many as it can of the references that $gp cannot reach. */
static uint32_t choose_private_gp(const eep_loader *loader, uint32_t gp)
{
    uint32_t *far = eep_alloc(loader->reference_count, sizeof *far);
    size_t count = 0;
    for (size_t i = 0; i < loader->reference_count; i++) {
        const eep_reference *reference = &loader->references[i];
        if (reference->type == R_MIPS_GPREL16 && reference->target && !reference->target->problem &&
            !reaches(gp, address_meant(reference))) {
            far[count++] = address_meant(reference);
        }
    }
    qsort(far, count, sizeof *far, by_value);
    uint32_t best = 0;
    for (size_t first = 0, end = 0, most = 0; first < count; first++) {
        while (end < count && far[end] - far[first] < 0x10000) {
            end++;
        }
        best = end - first > most ? far[first] + 0x8000 : best;
        most = EEP_MAX(most, end - first);
    }
    free(far);
    return best;
}

static void relocate(eep_loader *loader, eep_item *holder, const eep_reference *reference, uint32_t gp,
                     uint8_t *bytes)
{
    uint32_t at = (uint32_t)(reference->at - holder->place);
    uint32_t word = eep_word_at(bytes + at);
    uint32_t value = address_meant(reference);
    bool fits = true;
    if (reference->type == R_MIPS_26) {
        fits = value % 4 == 0 && value >> 28 == 0;
        value >>= 2;
    } else if (reference->type == R_MIPS_HI16) {
        value = (value + 0x8000) >> 16;
    } else if (reference->type == R_MIPS_PC16) {
        value = (uint32_t)((int32_t)(value - (holder->part.address + at + 4)) >> 2);
        fits = reaches(0, value) && (reference->target->bytes || !reference->offset);
    } else if (reference->type == R_MIPS15_S3) {
        value = value >> 3 << 6;
    } else if (reference->type == R_MIPS_GPREL32 ||
               (reference->type == R_MIPS_GPREL16 && reaches(gp, value))) {
        value -= gp;
    } else if (reference->type == R_MIPS_GPREL16) {
        fits = reaches(loader->candidate->private_gp, value) && (word >> 21 & 31) == EEP_REG_GP;
        value -= loader->candidate->private_gp;
        word = (word & ~(31U << 21)) | REG_K1 << 21;
    }
    if (!fits && !reference->target->problem) {
        eep_set_problem(loader, holder, "%s+0x%x cannot reach %s%s", holder->part.name, at,
                        reference->target->part.name,
                        reference->type == R_MIPS_GPREL16 ? " from $gp; compile with the original's -G" : "");
    }
    uint32_t mask = eep_relocation_mask(reference->type);
    word = (word & ~mask) | (value & mask);
    memcpy(bytes + at, &word, sizeof word);
}

static uint8_t *add_patch(eep_candidate *candidate, uint32_t address, uint32_t size, bool zeros)
{
    candidate->patches = eep_grow(candidate->patches, &candidate->patch_capacity, candidate->patch_count + 1,
                                  sizeof *candidate->patches);
    eep_patch patch = {address, size, zeros ? NULL : eep_alloc(size, 1)};
    candidate->patches[candidate->patch_count++] = patch;
    return patch.bytes;
}

/* A pointer that cannot be bound keeps the original's value; it is listed among the data differences. */
static void set_initial_value(eep_loader *loader, const eep_item *variable, const uint8_t *bytes)
{
    const eep_program *original = loader->candidate->original;
    uint32_t size = EEP_MIN(variable->part.size, variable->original_size);
    const uint8_t *theirs = eep_original_bytes(original, variable->part.original, size);
    if (!size || !(theirs || variable->bytes) || variable->part.original + (uint64_t)size > EEP_RAM_SIZE) {
        return;
    }
    uint8_t *patch = add_patch(loader->candidate, variable->part.original, size, !variable->bytes);
    if (patch) {
        memcpy(patch, bytes, size);
    }
    for (size_t i = 0; patch && theirs && i < variable->reference_count; i++) {
        const eep_reference *reference = &variable->references[i];
        uint64_t at = reference->at - variable->place;
        if (at + 4 <= size && (!reference->target || reference->target->problem)) {
            memcpy(patch + at, theirs + at, 4);
        }
    }
}

static void build_image(eep_loader *loader, uint32_t base, uint32_t size)
{
    eep_item *end = loader->items + loader->item_count;
    for (eep_item *item = loader->items; item < end; item++) {
        item->part.address += item->is_absolute && !item->bytes ? 0 : base;
    }
    uint32_t gp = eep_program_gp(loader->candidate->original);
    loader->candidate->private_gp = choose_private_gp(loader, gp);
    uint8_t *image = add_patch(loader->candidate, base, size, false);
    for (eep_item *item = loader->items; item < end; item++) {
        if (item->is_absolute && !item->bytes) {
            continue;
        }
        uint8_t *bytes = image + (item->part.address - base);
        if (item->bytes) {
            memcpy(bytes, item->bytes, item->part.size);
        } else if (item->part.kind == EEP_PART_MISSING && item->part.original) {
            uint32_t jump = OPCODE_J << 26 | item->part.original << 4 >> 6;
            memcpy(bytes, &jump, sizeof jump);
        }
        for (size_t i = 0; i < item->reference_count; i++) {
            if (item->references[i].target) {
                relocate(loader, item, &item->references[i], gp, bytes);
            }
        }
        /* A saved state has the values that the game has given its variables since. */
        if (item->part.kind == EEP_PART_VARIABLE && item->part.original &&
            !eep_program_saved_state(loader->candidate->original)) {
            set_initial_value(loader, item, bytes);
        }
    }
}

bool eep_load_object(eep_loader *loader, eep_error *err)
{
    eep_find_named_items(loader);
    add_relocations(loader);
    read_code(loader);
    eep_find_literals(loader);
    eep_connect_items(loader);
    eep_bind_names(loader);
    eep_find_constant_statics(loader);
    for (size_t i = 0; i < loader->item_count; i++) {
        judge_unbound(loader, &loader->items[i]);
        choose_targets(loader, &loader->items[i]);
    }
    uint64_t size = lay_out(loader);
    uint32_t base = 0;
    if (!eep_find_room(loader, size, &base, err)) {
        return false;
    }
    build_image(loader, base, (uint32_t)size);
    return true;
}
