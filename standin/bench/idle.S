/* The engine functions that the benchmark can do without. Each returns 0. */
#include "function.inc"

        .macro  idle name
function \name
        mtc1    $0, $f0
        move    $3, $0
        jr      $31
        move    $2, $0
end \name
        .endm

idle __dl__FPv
idle __dla__FPv
idle GetCCSAdrs__8ccStreamFPCc
idle _AnimateForward__5ccAnmFUi
idle SetFogSw__5ccAnmFi
idle SetMatrix_PosRotZYX__7ccCoordFPfPf
idle _SetLWMatrix__7ccCoordFv
idle Init__7ccClumpFP12ccClumpChunk
idle Init__5ccEffFP10ccEffChunki
idle SetAmbient__9ccDrawEnvFPf
idle AddGrp__10ccLightGrpFP7ccLight
idle SetLightDirection__9WORLD_MANFP14ccDistantLight
idle sceVu0UnitMatrix
idle sceVu0TransMatrix
idle sceVu0ApplyMatrix
idle atan2
idle atan2f
idle SetPosition__6FCOVERFiiiP5FIELDP8ccStreamPcf
idle CalcQuadVertexNormal__5FIELDFv
idle CalcVertexColor__5FIELDFPfP14ccDistantLight
idle HitEnable__8FOBJECT2Fv
idle DeleteRoom__7DUNGEONFii
idle SetRoom__7DUNGEONFii
