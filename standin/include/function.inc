/* Assembler macros for hand-written functions. */
        .set    noreorder

        .macro  function name
        .text
        .balign 8
        .globl  \name
        .type   \name, @function
\name:
        .endm

        .macro  end name
        .size   \name, . - \name
        .endm

/* A function that must never run: a harness that misses its stub stops here, under its name. */
        .macro  trap name
function \name
        break
        nop
        jr      $31
        nop
end \name
        .endm
