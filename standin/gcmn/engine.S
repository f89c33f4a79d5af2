/* The overlay's share of the functions that the recipe stubs, and its table of static constructors. */
#include "function.inc"

trap SetPosition__6FCOVERFiiiP5FIELDP8ccStreamPcf
trap SetClump__10FIELD_MESHFP8ccStreamPc
trap CalcQuadVertexNormal__5FIELDFv
trap CalcVertexColor__5FIELDFPfP14ccDistantLight
trap SetSmallMESH__5FIELDFiiP7ccModel
trap HitEnable__8FOBJECT2Fv
trap DeleteRoom__7DUNGEONFii
trap SetRoom__7DUNGEONFii

trap __sinit_world.cpp
        .section .ctors, "a"
        .word   __sinit_world.cpp
