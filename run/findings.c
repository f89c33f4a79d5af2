#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"
#include "run/doctor.h"

void eep_findings_add(eep_findings *findings, eep_finding level, const char *format, ...)
{
    char text[2048];
    va_list list;
    va_start(list, format);
    vsnprintf(text, sizeof text, format, list);
    va_end(list);
    findings->lines =
        eep_grow(findings->lines, &findings->capacity, findings->count + 1, sizeof *findings->lines);
    findings->lines[findings->count++] = (eep_finding_line){level, eep_strdup(text)};
    findings->problems += level != EEP_FINDING_FINE && level != EEP_FINDING_NOTE;
}

void eep_findings_free(eep_findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        free(findings->lines[i].text);
    }
    free(findings->lines);
    *findings = (eep_findings){0};
}

const char *eep_finding_name(eep_finding level)
{
    return level == EEP_FINDING_FINE ? "ok" : level == EEP_FINDING_NOTE ? "note" : "problem";
}
