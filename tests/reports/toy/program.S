/* sum(n, type) returns n + type, but spins for n = 999. The numbers count its 20 instructions. */
        .set    noreorder
        .text

        .macro  function name
        .globl  \name
        .type   \name, @function
\name:
        .endm

        function sum
        li      $8, 999         /*  1 */
        beq     $4, $8, 3f      /*  2 */
        nop                     /*  3 */
        addiu   $sp, $sp, -16   /*  4 */
        sw      $ra, 0($sp)     /*  5 */
        li      $8, 9           /*  6 */
        bne     $5, $8, 1f      /*  7 */
        nop                     /*  8 */
        jal     rare            /*  9, for type 9 only */
        nop                     /* 10 */
        jal     stubbed         /* 11 */
        nop                     /* 12 */
1:      b       2f              /* 13 */
        nop                     /* 14 */
        nop                     /* padding */
2:      lw      $ra, 0($sp)     /* 15 */
        addu    $2, $4, $5      /* 16 */
        jr      $ra             /* 17 */
        addiu   $sp, $sp, 16    /* 18 */
3:      b       3b              /* 19 */
        nop                     /* 20 */
        nop                     /* padding */
        nop                     /* padding */
        .size   sum, . - sum

        function rare
        j       tail
        nop
        .size   rare, . - rare

        function tail
        jr      $ra
        nop
        .size   tail, . - tail

        function stubbed
        j       behind_the_stub
        nop
        .size   stubbed, . - stubbed

        function behind_the_stub
        jr      $ra
        nop
        .size   behind_the_stub, . - behind_the_stub
