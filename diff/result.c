#include "diff/result.h"

#include <stdlib.h>

const char *eep_verdict_name(eep_verdict verdict)
{
    switch (verdict) {
    case EEP_MATCHED:
        return "matched";
    case EEP_HELD:
        return "held";
    case EEP_MISMATCHED:
        return "mismatched";
    case EEP_SKIPPED:
        return "skipped";
    default:
        return "error";
    }
}

const char *eep_result_summary(const eep_result *result)
{
    if (result->summary) {
        return result->summary;
    }
    return result->differences.count ? result->differences.items[result->earliest].text : result->message;
}

void eep_result_free(eep_result *result)
{
    free(result->summary);
    free(result->text);
    free(result->params);
    free(result->inputs);
    free(result->title);
    free(result->cause);
    free(result->message);
    free(result->port_errors);
    free(result->rates);
    eep_differences_free(&result->differences);
    eep_buffer_free(&result->picture);
    eep_buffer_free(&result->original_json);
    eep_buffer_free(&result->port_json);
    *result = (eep_result){0};
}
