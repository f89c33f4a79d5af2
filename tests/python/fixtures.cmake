# guest.c in each calling convention, as tests/python/guest-eabi.elf and guest-n32.elf.
find_program(EEP_MIPS_GCC mipsel-linux-gnu-gcc)
if(EEP_MIPS_GCC)
  set(abi_eabi -mabi=eabi -mgp64 -mlong32)
  set(abi_n32 -mabi=n32)
  set(sources ${CMAKE_CURRENT_LIST_DIR}/fixtures/guest.c ${CMAKE_CURRENT_LIST_DIR}/fixtures/twin.S)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/python)
  foreach(abi eabi n32)
    add_custom_command(OUTPUT python/guest-${abi}.elf DEPENDS ${sources} VERBATIM
                       COMMAND ${EEP_MIPS_GCC} -march=r5900 ${abi_${abi}} -msingle-float -mhard-float -mno-abicalls
                               -fno-pic -ffreestanding -ffp-contract=off -G0 -O1 -fno-inline -fno-ipa-pure-const
                               -fno-ipa-ra -nostdlib -static -no-pie -Wl,-Ttext-segment=0x100000,-e,spin ${sources}
                               -o python/guest-${abi}.elf)
  endforeach()
  add_custom_target(python_guests DEPENDS python/guest-eabi.elf python/guest-n32.elf)
  add_dependencies(tests python_guests)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/chest.cmake)
