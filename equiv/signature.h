/* A function's signature, from a C prototype or from its mangled name. */
#ifndef EEP_EQUIV_SIGNATURE_H
#define EEP_EQUIV_SIGNATURE_H

#include "base/buffer.h"
#include "equiv/candidate.h"
#include "equiv/hints.h"

/* Reads "int Foo(Actor *a, short n)", and puts the function's name in *name. Class::name has `this`, unless
 * it is declared static. */
bool eep_signature_parse(const char *prototype, eep_abi abi, eep_buffer *name, eep_signature *signature,
                         eep_error *err);

/* Reads "(int, Actor*)", and adds the parameters up to the first whose place is not certain. Returns whether
 * that is all of them. */
bool eep_signature_add_parameters(const char *list, eep_abi abi, eep_signature *signature);

/* What the linker's name of the original's function says, which may be nothing. */
void eep_signature_of(const eep_program *original, const eep_pair *pair, eep_signature *signature);

#endif
