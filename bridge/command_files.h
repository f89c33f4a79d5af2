/* The files that a port's command names, found without running anything. */
#ifndef EEP_BRIDGE_COMMAND_FILES_H
#define EEP_BRIDGE_COMMAND_FILES_H

#include "base/names.h"

/* Adds the files in a shell command, and the code that the scripts among them mention. This is a guess from
 * text: it may add a file that the port never reads, and it misses one whose name is computed. */
void eep_command_files(const char *command, eep_names *paths);

/* For what that guess misses: whether any code in or below `folder` was changed after `time`, in seconds
 * since 1970. If so, or if there are too many files to tell, *found names the file or the folder. */
bool eep_code_changed_since(const char *folder, double time, eep_buffer *found);

#endif
