/* The vector library, in VU0 macro instructions. bench/vector.c is the same in C. */
#include "function.inc"

function sceVu0AddVector
        lqc2    $vf4, 0($5)
        lqc2    $vf5, 0($6)
        vadd.xyzw $vf6, $vf4, $vf5
        jr      $31
        sqc2    $vf6, 0($4)
end sceVu0AddVector

function sceVu0SubVector
        lqc2    $vf4, 0($5)
        lqc2    $vf5, 0($6)
        vsub.xyzw $vf6, $vf4, $vf5
        jr      $31
        sqc2    $vf6, 0($4)
end sceVu0SubVector

function sceVu0OuterProduct
        lqc2    $vf4, 0($5)
        lqc2    $vf5, 0($6)
        vmove.w $vf6, $vf0
        vopmula.xyz $ACC, $vf4, $vf5
        vopmsub.xyz $vf6, $vf5, $vf4
        jr      $31
        sqc2    $vf6, 0($4)
end sceVu0OuterProduct

/* Leaves the dot product of two registers in vf6.x. */
        .macro  dot a, b
        vmul.xyz $vf6, \a, \b
        vaddy.x $vf6, $vf6, $vf6y
        vaddz.x $vf6, $vf6, $vf6z
        .endm

function sceVu0InnerProduct
        lqc2    $vf4, 0($4)
        lqc2    $vf5, 0($5)
        dot     $vf4, $vf5
        qmfc2   $2, $vf6
        jr      $31
        mtc1    $2, $f0
end sceVu0InnerProduct

function sceVu0Normalize
        lqc2    $vf4, 0($5)
        dot     $vf4, $vf4
        vsqrt   $Q, $vf6x
        vwaitq
        vaddq.x $vf6, $vf0, $Q
        vdiv    $Q, $vf0w, $vf6x
        vwaitq
        vmulq.xyz $vf4, $vf4, $Q
        jr      $31
        sqc2    $vf4, 0($4)
end sceVu0Normalize
