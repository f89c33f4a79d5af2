/* Errors. A function that can fail returns false or NULL and fills in an eep_error that its caller owns. */
#ifndef EEPARITY_ERROR_H
#define EEPARITY_ERROR_H

#include <eeparity/api.h>

typedef enum {
    EEP_NO_ERROR,
    EEP_BAD_INPUT, /* a file, a case or an option is not what it should be */
    EEP_NOT_FOUND, /* a file or a symbol is missing */
    EEP_TOO_LARGE, /* input past a stated limit */
    EEP_SYSTEM,    /* the host refused: permissions, a full disk, memory */
} eep_status;

typedef struct {
    eep_status status;  /* for code to branch on */
    char message[1024]; /* for a person to act on: which file, which value, what was expected */
} eep_error;

/* Formats the message into *err and returns false. An argument may be err->message itself. */
EEP_API bool eep_fail(eep_error *err, eep_status status, const char *format, ...) EEP_PRINTF(3);

/* Puts "<context>: " in front of the message that *err already holds, and returns false. */
EEP_API bool eep_fail_within(eep_error *err, const char *format, ...) EEP_PRINTF(2);

#endif
