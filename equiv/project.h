/* The files to check: those of a command line, or the units of objdiff.json. */
#ifndef EEP_EQUIV_PROJECT_H
#define EEP_EQUIV_PROJECT_H

#include "equiv/candidate.h"

enum {
    EEP_PROJECT_FILE_LIMIT = 16 << 20,
    EEP_PROJECT_UNIT_LIMIT = 100000,
};

typedef struct {
    char *name;
    char *path;
    eep_renaming *renamings; /* may be NULL */
    char *problem;           /* what is wrong with its entry, or NULL */
} eep_unit;

/* A zeroed project is empty and ready. */
typedef struct {
    eep_unit *units;
    size_t count, capacity;
    size_t without_source; /* units that have no base_path, and so are not listed */
} eep_project;

/* Adds a unit that is named after its file. */
void eep_project_add(eep_project *project, const char *path);

/* Adds the units of an objdiff.json. Paths in it are relative to the folder of `path`. */
bool eep_project_load(eep_project *project, const char *path, const char *text, size_t size, eep_error *err);
bool eep_project_open(eep_project *project, const char *path, eep_error *err);

void eep_project_free(eep_project *project);

#endif
