# The example game and a little more, in both conventions, for the tests of Python targets.
if(EEP_MIPS_GCC)
  set(chest_sources ${PROJECT_SOURCE_DIR}/examples/target/game.c ${CMAKE_CURRENT_LIST_DIR}/chest/melt.c
                    ${CMAKE_CURRENT_LIST_DIR}/chest/twin.c)
  foreach(abi eabi n32)
    add_custom_command(OUTPUT python/chest-${abi}.elf DEPENDS ${chest_sources} VERBATIM
                       COMMAND ${EEP_MIPS_GCC} -march=r5900 ${abi_${abi}} -msingle-float -mhard-float
                               -mno-abicalls -fno-pic -ffreestanding -ffp-contract=off -G0
                               -nostdlib -static -no-pie -Wl,-Ttext-segment=0x100000,-e,open_chest
                               -O2 -fno-inline -fno-ipa-cp -fno-ipa-sra -fno-optimize-sibling-calls
                               ${chest_sources} -o python/chest-${abi}.elf)
  endforeach()
  add_custom_target(chest_guests DEPENDS python/chest-eabi.elf python/chest-n32.elf)
  add_dependencies(chest_guests python)
  add_dependencies(tests chest_guests)
endif()
