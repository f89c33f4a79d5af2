/* The executable's share of the functions that the recipe stubs wherever they can be reached. */
#include "function.inc"

/* The generators are called directly; nothing boots this disc. */
trap _start

trap __nw__FUi
trap __nwa__FUi
trap __dl__FPv
trap __dla__FPv
trap GetCCSAdrs__8ccStreamFPCc
trap GetChunkAdrsF__8ccStreamFPCci
trap GetSubstAdrsF__5ccAnmFPCcb
trap GetSubstAdrs__5ccAnmFPCcP19ccSubstSearchResult
trap __ct__7ccCoordFv
trap __ct__5ccAnmFv
trap __dt__7ccClumpFv
trap Init__7ccClumpFP12ccClumpChunk
trap SetFogSw__7ccClumpFi
trap SetFogSw__5ccAnmFi
trap SetTex__8ccSpriteFPcPci
trap ccInitKanji__Fii
trap SetFog__9ccDrawEnvFffffUi
trap SetAmbient__9ccDrawEnvFPf
trap GetAmbient__9ccDrawEnvFPf
trap GetAmbient__5ccAnmFPf
trap Init__7ccLayerFsP6ccView
trap SetFrame__6ccViewFffffffff
trap AddGrp__10ccLightGrpFP7ccLight
trap SetLightDirection__9WORLD_MANFP14ccDistantLight
trap Init__5ccEffFP10ccEffChunki
trap Duplicate__5ccObjFUi
trap Duplicate__7ccModelFUi
trap Init__10ccTexChunkFP12ccChunkIndexP12ccChunkIndexP14ccTexChunkDesc
trap ChangeTex__7ccModelFP10ccTexChunkP10ccTexChunk
trap SetAnm__5ccAnmFP10ccAnmChunkUi
trap _AnimateForward__5ccAnmFUi
trap Init__7ccModelFP12ccModelChunkPP7ccCoordUi
trap SetMatrix_PosRotZYX__7ccCoordFPfPf
trap _SetLWMatrix__7ccCoordFv
trap sceVu0ApplyMatrix
trap sceVu0UnitMatrix
trap sceVu0TransMatrix
trap atan2
trap atan2f

/* Data among the code, as the game's fonts are. The second word is no instruction. */
        .type   asciiFont, @object
asciiFont:
        .rept   32
        .word   0x18244281, 0xefe7c381
        .endr
end asciiFont
