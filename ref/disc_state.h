/* The inside of a disc, shared by the files that read one. */
#ifndef EEP_REF_DISC_STATE_H
#define EEP_REF_DISC_STATE_H

#include <eeparity/disc.h>

#include "base/names.h"

enum {
    EEP_SECTOR = 2048
};

typedef struct {
    uint64_t offset;
    uint64_t size;
} eep_extent;

/* Where each file of an ISO image lies. A zeroed index is empty and ready. */
typedef struct {
    eep_names names; /* as eep_disc_plain_name gives them */
    eep_extent *extents;
    size_t capacity;
} eep_iso_index;

/* Reads the directories of the image open as `fd`, and none of its files. Messages do not name the image. */
bool eep_iso_read_index(int fd, eep_iso_index *index, eep_error *err);
void eep_iso_free(eep_iso_index *index);

/* Upper case, forward slashes, and no ";1": the one spelling of a file's name. The caller frees it. */
char *eep_disc_plain_name(const char *name);

/* The host's path for a plain name within `folder`, or NULL if there is none. The caller frees it. */
char *eep_folder_find(const char *folder, const char *name);

/* Whether it has a SYSTEM.CNF. */
bool eep_folder_is_disc(const char *folder);

/* The folder that holds a file or a folder, as its path spells it. The caller frees it. */
char *eep_folder_above(const char *path);

typedef enum {
    EEP_DISC_ISO,
    EEP_DISC_ELF,
    EEP_DISC_OTHER,
} eep_disc_form;

/* What the file at `path`, open as `fd`, is. For EEP_DISC_OTHER, *err says what to do. */
eep_disc_form eep_disc_identify(const char *path, int fd, eep_error *err);

/* Fails, saying what to give in place of a folder that has no SYSTEM.CNF. */
bool eep_disc_advise_on_folder(const char *folder, eep_error *err);

#endif
