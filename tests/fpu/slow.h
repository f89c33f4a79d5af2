/* A second model of the EE's arithmetic, written for plainness: wide integers, bit-by-bit loops and no short
 * cuts. It shares only the result types with the library. */
#ifndef EEP_TESTS_FPU_SLOW_H
#define EEP_TESTS_FPU_SLOW_H

#include "fpu/unit.h"

eep_fpu_result slow_add(eep_fpu_model model, uint32_t a, uint32_t b);
eep_fpu_result slow_mul(eep_fpu_model model, uint32_t a, uint32_t b);
eep_fpu_result slow_div(eep_fpu_model model, uint32_t a, uint32_t b);
eep_fpu_result slow_sqrt(eep_fpu_model model, uint32_t a);
eep_fpu_result slow_rsqrt(eep_fpu_model model, uint32_t a, uint32_t b);
eep_fpu_result slow_multiply_add(eep_fpu_model model, eep_fpu_accumulator acc, uint32_t a, uint32_t b,
                                 bool subtract);
uint32_t slow_from_int(int32_t n, int point);

/* The word's value, which a double holds exactly. */
double slow_value(uint32_t a);

#endif
