find_program(EEP_MIPS_GCC mipsel-linux-gnu-gcc)
if(EEP_MIPS_GCC)
  add_custom_command(OUTPUT inlined.elf DEPENDS ${CMAKE_CURRENT_LIST_DIR}/fixtures/inlined.S VERBATIM
                     COMMAND ${EEP_MIPS_GCC} -march=r5900 -mabi=eabi -mgp64 -msingle-float -mno-abicalls -fno-pic -G0
                             -nostdlib -static -no-pie -e calls ${CMAKE_CURRENT_LIST_DIR}/fixtures/inlined.S
                             -o inlined.elf)
  add_library(inlined MODULE ${CMAKE_CURRENT_LIST_DIR}/fixtures/inlined.c inlined.elf)
  target_include_directories(inlined PRIVATE ${PROJECT_SOURCE_DIR}/include)
  set_target_properties(inlined PROPERTIES PREFIX "")
  add_dependencies(tests inlined)
endif()
