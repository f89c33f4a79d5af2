/* The Emotion Engine's single floats, computed on their bits.
 *
 * The EE has no denormals, infinities or NaNs: an exponent field of 0 is zero, 255 is an ordinary exponent,
 * and a result that is too large, or a division by zero, gives the largest number with the proper sign.
 *
 * Every function is pure. The manual and console models give the same bits on any host and in any rounding
 * mode. The ieee model is the host's own arithmetic, except that every NaN it computes is 0x7FC00000. */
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
/* On the console a * b is not always b * a: keep the operands in the order of the instruction (fs, ft). */
EEP_API eep_f32 eep_f32_mul(eep_fpu_model model, eep_f32 a, eep_f32 b);
EEP_API eep_f32 eep_f32_div(eep_fpu_model model, eep_f32 a, eep_f32 b);
/* The EE ignores the operand's sign. */
EEP_API eep_f32 eep_f32_sqrt(eep_fpu_model model, eep_f32 a);
/* a / sqrt(b) */
EEP_API eep_f32 eep_f32_rsqrt(eep_fpu_model model, eep_f32 a, eep_f32 b);

/* acc + a * b and acc - a * b, not fused, for an accumulator that was not itself written by an overflow. */
EEP_API eep_f32 eep_f32_madd(eep_fpu_model model, eep_f32 acc, eep_f32 a, eep_f32 b);
EEP_API eep_f32 eep_f32_msub(eep_fpu_model model, eep_f32 acc, eep_f32 a, eep_f32 b);

/* ==, < and <=. All zeros are equal. */
EEP_API bool eep_f32_eq(eep_fpu_model model, eep_f32 a, eep_f32 b);
EEP_API bool eep_f32_lt(eep_fpu_model model, eep_f32 a, eep_f32 b);
EEP_API bool eep_f32_le(eep_fpu_model model, eep_f32 a, eep_f32 b);

/* These only move bits, so they need no model. For min and max, -0 is below +0. */
EEP_API eep_f32 eep_f32_abs(eep_f32 a);
EEP_API eep_f32 eep_f32_neg(eep_f32 a);
EEP_API eep_f32 eep_f32_min(eep_f32 a, eep_f32 b);
EEP_API eep_f32 eep_f32_max(eep_f32 a, eep_f32 b);

/* cvt.s.w and cvt.w.s. The second truncates toward zero and saturates, in every model. */
EEP_API eep_f32 eep_f32_from_int(eep_fpu_model model, int32_t n);
EEP_API int32_t eep_f32_to_int(eep_f32 a);

/* The same for a fixed-point number with `point` fraction bits, as VU0's vitof and vftoi do with 0, 4, 12 and
 * 15. A `point` above 31 counts as 31. */
EEP_API eep_f32 eep_f32_from_fixed(eep_fpu_model model, int32_t n, unsigned point);
EEP_API int32_t eep_f32_to_fixed(eep_f32 a, unsigned point);

/* The same 32 bits as a host float, for constants and printing. The value is the same too, unless the
 * exponent field is 0 or 255. */
EEP_API eep_f32 eep_f32_from_float(float value);
EEP_API float eep_f32_to_float(eep_f32 a);

/* Always finite: to the EE an exponent field of 255 is one more doubling. */
EEP_API double eep_f32_to_double(eep_f32 a);

#endif
