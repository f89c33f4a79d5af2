# Which sequences of ops get a runner of their own in fused.c. Each fuse() takes one list of kinds for each
# position, and adds every combination. The lists are what compilers emit most, the commonest kinds in the
# longest sequences. Every runner costs build time, so a list is worth growing only for a measured gain.
# They were fitted to the stand-in, so other code gains less.
set(sequences "")

function(fuse first)
  set(prefixes ${first})
  math(EXPR last "${ARGC} - 1")
  foreach(position RANGE 1 ${last})
    set(longer "")
    foreach(kind ${ARGV${position}})
      list(TRANSFORM prefixes APPEND " ${kind}" OUTPUT_VARIABLE extended)
      list(APPEND longer ${extended})
    endforeach()
    set(prefixes ${longer})
  endforeach()
  set(sequences ${sequences} ${prefixes} PARENT_SCOPE)
endfunction()

set(commonest ADDIU MOVE ADDU LW SW)
set(common ${commonest} SLL SUBU AND OR SLT SLTU LBU SB LD SD MULT)
set(tests BEQ BNE)
set(exits JUMP CALL RETURN)

fuse("${common};${tests};SRA;SRL;XOR;LB;LH;LHU;SH;MOVN;MOVZ;DIV;DIVU;FROM_INT;TO_INT"
     "${common};${tests};${exits}")
fuse("${commonest}" "SRA;SRL;XOR;LB;LH;LHU;SH;MOVN;MOVZ;DIV;DIVU;FROM_INT;BLTZ;BGEZ;BLEZ;BGTZ")
fuse("${commonest};SLL;BEQ" "${commonest};SLL" "${commonest};${tests};${exits}")
fuse("${commonest}" "SLT;SLTU;AND;LBU" "${tests}")
fuse("ADDIU;MOVE" "ADDIU;MOVE" "ADDIU;MOVE" "CALL")
fuse("DADDU;DSUBU;DSLL;DSRL;DSRA;OR" "DADDU;DSUBU;DSLL;DSRL;DSRA")
fuse("FEQ;FLT;FLE" "${tests};${commonest}")

# Saving and restoring registers, and copying.
foreach(kind LD SD LQ SQ LW SW)
  fuse(${kind} "${kind};ADDIU")
  fuse(${kind} ${kind} ${kind} ${kind})
  fuse(${kind} ADDIU RETURN)
endforeach()
set(copying LQ SQ LD SD LW SW LB LBU SB)
fuse("${copying}" "ADDIU;ADDU" "${tests}")
fuse(ADDIU "${copying}" "${tests}")
# A loop that ends in a branch-likely.
fuse("${tests}" "${copying};ADDIU;SLL" JUMP)
fuse(ADDIU "${tests}" "${copying};ADDIU" JUMP)
foreach(access LW LD SW SD)
  fuse("${access}L;${access}R" "${access}L;${access}R")
endforeach()

foreach(model "" _CONSOLE)
  set(floats FADD${model} FMUL${model})
  fuse("${floats};FMADD${model}" "${floats};FMADD${model};${commonest};RETURN")
  fuse("${commonest}" "${floats}")
  fuse("${floats};LW;SW" "${floats};LW;SW" "${floats};LW;SW;ADDIU")


  set(vectors VADD VSUB VMUL VADD_LANE VMUL_LANE VMADD_LANE VOPMULA VOPMSUB)
  list(TRANSFORM vectors APPEND "${model}")
  fuse(LQC2 "${vectors};LQC2;VMOVE")
  fuse(LQC2 LQC2 "${vectors};VMOVE")
  fuse("${vectors}" SQC2)
  fuse("${vectors}" SQC2 RETURN)
  fuse(VOPMULA${model} VOPMSUB${model})
  fuse(VOPMULA${model} VOPMSUB${model} SQC2 RETURN)
  fuse("VMUL_LANE${model};VMADD_LANE${model}" VMADD_LANE${model})
  fuse("VMUL${model};VADD_LANE${model}" VADD_LANE${model})
endforeach()

# What every vector library has: whole small functions, dot products and normalising.
fuse(LQC2 LQC2 "VADD;VSUB;VMUL" SQC2)
fuse(LQC2 LQC2 VOPMULA VOPMSUB)
fuse(VMUL_LANE VMADD_LANE VMADD_LANE VMADD_LANE)
fuse(VSQRT VADD_LANE VDIV)
fuse(VSQRT VADD_LANE VDIV VMUL_LANE)
fuse(LQC2 VMUL VADD_LANE VADD_LANE)
fuse("VADD_LANE;VSQRT;VDIV" "VADD_LANE;VMUL_LANE;VSQRT;VDIV")
fuse("FADD;FMUL;LW;FSQRT;FDIV" "FADD;FMUL;FSQRT;FDIV")

list(REMOVE_DUPLICATES sequences)
set(runners "")
foreach(sequence IN LISTS sequences)
  separate_arguments(kinds UNIX_COMMAND ${sequence})
  list(JOIN kinds _ name)
  set(count 0)
  set(key 1)
  set(steps "")
  foreach(kind ${kinds})
    set(key "THEN(${key}, OP_${kind})")
    string(APPEND steps " RUN(${kind}, ${count})")
    math(EXPR count "${count} + 1")
  endforeach()
  string(APPEND runners "FUSED(run_${name}, ${count}, ${key},${steps})\n")
endforeach()
file(CONFIGURE OUTPUT generated/fused.inc CONTENT "${runners}")
target_include_directories(eeparity_core PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/generated)

# The same bodies are instrumented and have debugging information in dispatch.c. Here both would take minutes.
set_source_files_properties(fused.c TARGET_DIRECTORY eeparity_core PROPERTIES COMPILE_OPTIONS "-g0;-fno-sanitize=all")
