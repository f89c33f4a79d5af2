/* What every public header needs: the export mark and C linkage. */
#ifndef EEPARITY_API_H
#define EEPARITY_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define EEP_LINKAGE extern "C"
#else
#define EEP_LINKAGE extern
#endif

#ifdef __GNUC__
#define EEP_API EEP_LINKAGE __attribute__((visibility("default")))
#define EEP_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define EEP_API EEP_LINKAGE
#define EEP_PRINTF(format_index)
#endif

#define EEP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
