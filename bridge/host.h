/* The process that hosts a port library, and what passes between it and eeparity. Both are the same program,
 * so structs go as they lie in memory. */
#ifndef EEP_BRIDGE_HOST_H
#define EEP_BRIDGE_HOST_H

#include <eeparity/case.h>

/* To the host. It answers with frames, the last of which is EEP_FRAME_OUTCOME. */
typedef struct {
    char text[EEP_CASE_TEXT];
    eep_case params;
    uint32_t fpu, trace;
} eep_host_request;

typedef enum {
    EEP_FRAME_LOADED = 0x45455000, /* first of all: the text is the port's build */
    EEP_FRAME_REFUSED,             /* in its place: the text says why */
    EEP_FRAME_TABLES,              /* asks for them; the same frame comes back, with them as its data */
    EEP_FRAME_FIELD,               /* name, type, and packed elements or texts that each end in NUL */
    EEP_FRAME_DRAW,                /* function and bound */
    EEP_FRAME_OUTCOME,             /* message and outcome */
} eep_frame_tag;

/* Followed by a text, its NUL included, and then the data. */
typedef struct {
    uint32_t tag, text_size;
    uint64_t number, data_size;
} eep_frame;

/* Loads the library and answers requests until `input` ends. */
void eep_host_serve(const char *path, int input, int output);

#endif
