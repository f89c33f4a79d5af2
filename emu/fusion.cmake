# Which sequences of ops get a runner of their own in fused.c. Each fuse() takes one list of kinds for each
# position, and adds every combination. The lists are what compilers emit most, the commonest kinds in the
# longest sequences. Every runner costs build time, so a list is worth growing only for a measured gain.
set(sequences "")

function(fuse first)
  set(prefixes ${first})
  math(EXPR last "${ARGC} - 1")
  foreach(position RANGE 1 ${last})
    set(longer "")
    foreach(kind ${ARGV${position}})
      list(TRANSFORM prefixes APPEND ", ${kind}" OUTPUT_VARIABLE extended)
      list(APPEND longer ${extended})
    endforeach()
    set(prefixes ${longer})
  endforeach()
  list(TRANSFORM prefixes REPLACE ".+" "FUSE${ARGC}(\\0)")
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
fuse("FEQ;FLT;FLE" "${tests};${commonest}")

# Saving and restoring registers, and copying.
foreach(kind LD SD LQ SQ LW SW)
  fuse(${kind} "${kind};ADDIU")
  fuse(${kind} ${kind} ${kind} ${kind})
  fuse(${kind} ADDIU RETURN)
endforeach()
foreach(access LW LD SW SD)
  fuse("${access}L;${access}R" "${access}L;${access}R")
endforeach()

foreach(model "" _CONSOLE)
  set(floats FADD${model} FMUL${model})
  fuse("${floats};FMADD${model}" "${floats};FMADD${model};${commonest};RETURN")
  fuse("${commonest}" "${floats}")
  fuse("${floats};LW;SW" "${floats};LW;SW" "${floats};LW;SW;ADDIU")

  set(vectors VADD${model} VSUB${model} VMUL${model} VMADD${model} VMSUB${model})
  fuse(LQC2 "${vectors};LQC2;VMOVE")
  fuse(LQC2 LQC2 "${vectors};VMOVE")
  fuse("${vectors}" SQC2)
  fuse("${vectors}" SQC2 RETURN)
  fuse("VMUL${model};VMADD${model}" "VADD${model};VMADD${model};VMSUB${model}")
endforeach()

list(REMOVE_DUPLICATES sequences)
list(JOIN sequences "\n" sequences)
file(CONFIGURE OUTPUT generated/fused.inc CONTENT "${sequences}\n")
target_include_directories(eeparity_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# The same bodies are instrumented and have debugging information in dispatch.c. Here both would take minutes.
set_source_files_properties(fused.c TARGET_DIRECTORY eeparity_core PROPERTIES COMPILE_OPTIONS "-g0;-fno-sanitize=all")
