/* A linked candidate. It has no relocations left, so its references are recovered from its code and data. */
#include "equiv/candidate_state.h"

static void add_mentions(eep_loader *loader, eep_item *function, eep_code code, eep_mentions *mentions)
{
    code.bytes = function->bytes;
    code.address = (uint32_t)function->place;
    code.size = function->part.size;
    function->is_opaque = !eep_find_mentions(&code, mentions);
    for (size_t i = 0; i < mentions->count; i++) {
        const eep_mention *mention = &mentions->items[i];
        eep_add_reference(loader, (eep_reference){.at = function->place + mention->at,
                                                  .partner = function->place + mention->partner,
                                                  .anchor = mention->address,
                                                  .type = mention->type,
                                                  .direct = mention->direct,
                                                  .inexact = true});
    }
}

/* Any word of data that could be a pointer is taken for one. */
static void add_pointers(eep_loader *loader, const eep_item *item)
{
    for (uint32_t at = -(uint32_t)item->place % 4; at + 4 <= item->part.size; at += 4) {
        uint32_t word = eep_word_at(item->bytes + at);
        if (word && eep_item_at(loader, word)) {
            eep_add_reference(loader,
                              (eep_reference){.at = item->place + at, .anchor = word, .type = R_MIPS_32});
        }
    }
}

bool eep_load_executable(eep_loader *loader, eep_error *err)
{
    if (eep_program_saved_state(loader->candidate->original)) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "a linked executable cannot start from --state, whose pointers are the original's; "
                        "give the object files instead");
    }
    eep_code code = {.gp = eep_program_gp(loader->candidate->linked), .lowest = UINT32_MAX};
    for (size_t i = 0; i < loader->file.section_count; i++) {
        const eep_object_section *section = &loader->file.sections[i];
        if (section->loaded && section->size) {
            if (section->address > UINT32_MAX - section->size) {
                return eep_fail(err, EEP_BAD_INPUT, "damaged: section %zu ends beyond the last address", i);
            }
            code.lowest = EEP_MIN(code.lowest, section->address);
            code.highest = EEP_MAX(code.highest, section->address + section->size);
        }
    }
    eep_find_named_items(loader);
    eep_mentions mentions = {0};
    for (size_t i = 0; i < loader->item_count; i++) {
        if (loader->items[i].part.kind == EEP_PART_FUNCTION) {
            add_mentions(loader, &loader->items[i], code, &mentions);
        }
    }
    free(mentions.items);
    eep_find_literals(loader);
    for (size_t i = 0; i < loader->item_count; i++) {
        eep_item *item = &loader->items[i];
        item->part.address = (uint32_t)item->place;
        if (item->bytes && item->part.kind != EEP_PART_FUNCTION) {
            add_pointers(loader, item);
        }
    }
    eep_connect_items(loader);
    eep_bind_names(loader);
    eep_find_constant_statics(loader);
    uint32_t unused;
    return eep_find_room(loader, 0, &unused, err);
}
