/* Numbers with a meaning in more than one generator. */
#ifndef EEP_PORT_HACK_RULES_H
#define EEP_PORT_HACK_RULES_H

enum {
    NO_EVENT = 0,
    TIME_SYMBOL_KEYWORD = 131, /* as an address's first keyword */
    FIELDLESS_TYPE = 4,        /* the field type that has a lake dungeon in place of a field */
};

#endif
