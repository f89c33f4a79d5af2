/* What this game adds to each command's --help. */
#include <string.h>

#include "base/memory.h"
#include "targets/hack/target.h"

static const struct {
    const char *command, *text;
} pages[] = {
    {"check", "  A CASE may be an address of three keywords, which stands for its area, field and dungeons.\n"
              "  --random and --all pick addresses. --story is every story area, story dungeon, types case\n"
              "  and init case. --server also applies to an address that names no server.\n"
              "  Values of --server: delta theta lambda sigma omega\n\n"
              "  eeparity check --disc infection.iso \"bursting passed over aqua field\"\n"
              "  eeparity check \"dungeon seed=12345 type=0 levels=2 rooms=7 server=0\"\n"
              "  eeparity check --all --server delta --shard 1/4 --resume\n"},
    {"bisect", "  eeparity bisect 'dungeon words=0,13,27' --port-cmd 'python3 my_port.py'\n"
               "  eeparity bisect 'bursting passed over aqua field' --kind field --save-ref original.log\n"},
    {"dump", "  eeparity dump --side ref 'area words=0,13,26'\n"
             "  eeparity dump --side port --kind field 'bursting passed over aqua field'\n"},
    {"render",
     "  eeparity render 'field words=0,13,26 server=0' -o field.png\n"
     "  eeparity render 'bursting passed over aqua field' --kind field -o field.svg\n"
     "  eeparity render 'dungeon words=32,130,250' --port-cmd 'python3 my_port.py' -o dungeon.png\n"},
    {"tables", "  eeparity tables --disc infection.iso | jq '.keywords[0][].text'\n"},
};

const char *eep_hack_help(const char *command)
{
    for (size_t i = 0; i < EEP_COUNT(pages); i++) {
        if (strcmp(pages[i].command, command) == 0) {
            return pages[i].text;
        }
    }
    return NULL;
}
