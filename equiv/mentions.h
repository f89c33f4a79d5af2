/* The addresses that a function's instructions spell out, found without relocations. */
#ifndef EEP_EQUIV_MENTIONS_H
#define EEP_EQUIV_MENTIONS_H

#include <eeparity/api.h>

typedef struct {
    uint32_t type;    /* the relocation that it would have had: R_MIPS_26, PC16, HI16, LO16 or GPREL16 */
    uint32_t at;      /* an offset in the function */
    uint32_t partner; /* the offset of the other half of a HI16 or LO16 */
    uint32_t address;
    bool direct; /* a load or store of that very address, with no index added */
} eep_mention;

typedef struct {
    const uint8_t *bytes;
    uint32_t address, size;
    uint32_t gp;
    uint32_t lowest, highest; /* a lui that cannot lead to an address between these loads a number */
} eep_code;

typedef struct {
    eep_mention *items;
    size_t count, capacity;
} eep_mentions;

/* Replaces the content of *found. A branch counts only if it leaves the function. Returns false if the
 * function may form more addresses than were found. */
bool eep_find_mentions(const eep_code *code, eep_mentions *found);

bool eep_is_store(uint32_t word);
bool eep_is_jump(uint32_t word); /* or a branch, or a call */

#endif
