/* A function's signature, from a C prototype or from its mangled name. */
#ifndef EEP_EQUIV_SIGNATURE_H
#define EEP_EQUIV_SIGNATURE_H

#include "base/buffer.h"
#include "equiv/hints.h"

/* Reads "int Foo(Actor *a, short n)", and puts the function's name in *name. Class::name has `this`, unless
 * it is declared static. */
bool eep_signature_parse(const char *prototype, eep_abi abi, eep_buffer *name, eep_signature *signature,
                         eep_error *err);

#endif
