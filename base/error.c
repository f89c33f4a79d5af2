#include <eeparity/error.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool eep_fail(eep_error *err, eep_status status, const char *format, ...)
{
    char message[sizeof err->message];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    err->status = status;
    memcpy(err->message, message, strlen(message) + 1);
    return false;
}

bool eep_fail_within(eep_error *err, const char *format, ...)
{
    char context[sizeof err->message / 2];
    va_list args;
    va_start(args, format);
    vsnprintf(context, sizeof context, format, args);
    va_end(args);
    return eep_fail(err, err->status, "%s: %s", context, err->message);
}
