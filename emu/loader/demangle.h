/* Readable names for the symbols of C++, as CodeWarrior, GCC 2.9x and today's GCC mangle them. */
#ifndef EEP_EMU_LOADER_DEMANGLE_H
#define EEP_EMU_LOADER_DEMANGLE_H

#include "base/buffer.h"

typedef enum {
    EEP_NOT_MANGLED, /* a C name, or another compiler's */
    EEP_MANGLED_FUNCTION,
    EEP_MANGLED_OTHER, /* an object, or the name does not tell */
} eep_mangling;

/* Replaces the content of *readable with `name` as its source spells it, without parameters:
 * Update__5ActorFv is Actor::Update. Any other kind of name is copied as it is. */
eep_mangling eep_demangle(const char *name, eep_buffer *readable);

/* Replaces the content of *list with a function's parameters: "(int, Actor*) const". The list ends in "..."
 * where it cannot be read further. False if the name does not give them. */
bool eep_demangle_parameters(const char *name, eep_buffer *list);

#endif
