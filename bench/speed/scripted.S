/* The guest of against_unicorn.py, in instructions that the R5900 and a MIPS32 processor both have. */
        .set    noreorder
        .text

/* mix(a, b): a few steps of a hash. */
        .globl  mix
        .type   mix, @function
mix:
        sll     $2, $4, 13
        xor     $4, $4, $2
        srl     $2, $4, 17
        xor     $4, $4, $2
        sll     $2, $4, 5
        xor     $4, $4, $2
        jr      $31
        addu    $2, $4, $5
        .size   mix, . - mix

/* chain(a, n): a = mix(a, n) for n, n - 1 ... 1. */
        .globl  chain
        .type   chain, @function
chain:
        addu    $24, $31, $0
1:      jal     mix
        nop
        addiu   $5, $5, -1
        bnez    $5, 1b
        addu    $4, $2, $0
        jr      $24
        nop
        .size   chain, . - chain

/* Where Unicorn's calls return to. */
        .globl  finish
        .type   finish, @function
finish:
        nop
        .size   finish, . - finish
