/* The built-in port as the target's kinds of case see it: params in, a snapshot out. */
#ifndef EEP_TARGETS_PSZ_PORT_H
#define EEP_TARGETS_PSZ_PORT_H

#include <eeparity/psz.h>
#include <eeparity/target.h>

/* The values of the keys `preset` and `difficulty`, the default first. */
extern const char *const eep_psz_presets[];
extern const char *const eep_psz_difficulties[];

/* A field's fields. A section's are the same without the first, rooms.section. */
extern const eep_field_def eep_psz_fields[];

/* The input of a case, with what it leaves out taken from its area and preset. */
eep_psz_input eep_psz_input_of(const eep_case *c);

void eep_psz_port_section(const void *game, const eep_case *params, eep_fpu_model fpu, eep_trace *trace,
                          eep_snapshot *out);
void eep_psz_port_field(const void *game, const eep_case *params, eep_fpu_model fpu, eep_trace *trace,
                        eep_snapshot *out);

#endif
