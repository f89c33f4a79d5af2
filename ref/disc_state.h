/* The inside of a disc, shared by the files that read one. */
#ifndef EEP_REF_DISC_STATE_H
#define EEP_REF_DISC_STATE_H

#include <eeparity/disc.h>

enum {
    EEP_SECTOR = 2048
};

typedef struct {
    uint64_t offset;
    uint64_t size;
} eep_extent;

/* A file that holds sectors of data, perhaps with other bytes between them. Offsets count only the data. */
typedef struct {
    int fd;
    uint64_t size;   /* of the file */
    uint32_t stride; /* from one sector to the next */
    uint32_t first;  /* where the data of sector 0 starts */
} eep_image;

/* Whether the file is an ISO 9660 image; if so, sets `stride` and `first`. */
bool eep_image_detect(eep_image *image);

/* `name` is plain, and EEP_NOT_FOUND if the image lacks it. Messages do not name the image. */
bool eep_image_find(const eep_image *image, const char *name, eep_extent *extent, eep_error *err);
bool eep_image_read(const eep_image *image, uint64_t offset, void *bytes, size_t size, eep_error *err);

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

/* What the file at `path`, open as *file, is. For EEP_DISC_OTHER, *err says what to do. */
eep_disc_form eep_disc_identify(const char *path, eep_image *file, eep_error *err);

/* Fails, saying what to give in place of a folder that has no SYSTEM.CNF. */
bool eep_disc_advise_on_folder(const char *folder, eep_error *err);

#endif
