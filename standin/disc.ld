/* Lays out the executable and the overlay as one program; tools/pack_disc.py then splits them. The overlay
 * is made of the objects named *.gcmn.o, and the build defines its address as overlay_start. */
ENTRY(_start)

SECTIONS
{
    main 0x00100000 : {
        *.main.o(.text*)
        *.main.o(.rodata* .data*)
        . = ALIGN(16);
        _gp = . + 0x7ff0;
        *(.sdata* .lit4 .lit8)
        . = ALIGN(16);
    }
    main.bss (NOLOAD) : { *(.sbss* .scommon) *.main.o(.bss*) . = ALIGN(16); }

    /* The overlay's header takes its first 0x40 bytes. */
    gcmn.text overlay_start + 0x40 : { *.gcmn.o(.text) . = ALIGN(16); }
    gcmn.data : { *.gcmn.o(.rodata* .data*) *.gcmn.o(.text.among_data) . = ALIGN(16); }
    gcmn.ctors : { *(.ctors) . = ALIGN(16); }
    gcmn.bss (NOLOAD) : { *.gcmn.o(.bss*) . = ALIGN(16); }

    /DISCARD/ : { *(*) }
}
