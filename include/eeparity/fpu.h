/* The Emotion Engine's single floats, computed on their bits. */
#ifndef EEPARITY_FPU_H
#define EEPARITY_FPU_H

#include <eeparity/api.h>

/* A struct, so that the host's `+` on it does not compile. */
typedef struct {
    uint32_t bits;
} eep_f32;

typedef enum {
    EEP_FPU_MANUAL,  /* the exact result, truncated toward zero */
    EEP_FPU_CONSOLE, /* the bits that the silicon gives */
    EEP_FPU_IEEE,    /* what a port gets from plain floats: IEEE 754, rounded to nearest */
} eep_fpu_model;

/* "manual", "console" or "ieee". */
EEP_API const char *eep_fpu_name(eep_fpu_model model);
/* The reverse, in any letter case; false for any other text. */
EEP_API bool eep_fpu_parse(const char *name, eep_fpu_model *model);

EEP_API eep_f32 eep_f32_add(eep_fpu_model model, eep_f32 a, eep_f32 b);
EEP_API eep_f32 eep_f32_sub(eep_fpu_model model, eep_f32 a, eep_f32 b);
EEP_API eep_f32 eep_f32_mul(eep_fpu_model model, eep_f32 a, eep_f32 b);
EEP_API eep_f32 eep_f32_div(eep_fpu_model model, eep_f32 a, eep_f32 b);
EEP_API eep_f32 eep_f32_sqrt(eep_fpu_model model, eep_f32 a);

#endif
